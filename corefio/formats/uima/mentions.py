"""Finding the coreference among a CAS's layers: a chain layer, or a span layer with relations or entity ids."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from corefio.formats.toolkit import Report
from corefio.formats.uima.cas import (
    CHAIN_CONVENTION,
    DEPENDENCY,
    DKPRO,
    LABEL_CONVENTION,
    LINK_FEATURES,
    MENTION_CONVENTION,
    RELATION_CONVENTION,
    Cas,
    Chains,
    Layer,
    Relations,
    short_name,
)
from corefio.formats.uima.labels import SAYS_COREFERENCE, kind_of_layer, meaning
from corefio.model import LinkKind, connected_groups

OPTIONS = {
    "layer": "the chain layer, or the span layer, that holds the mentions",
    "chain-attribute": "the feature of that span layer whose equal values make a chain",
    "identity": "the labels of the relations that make chains, parted by commas",
}

_SAYS_MENTIONS = re.compile(r"[ck]o-?ref|anaph|mention|markable|referent", re.IGNORECASE)
SAYS_CHAIN = re.compile(r"(?i:(?:chain|cluster|coref)_?(?:id|n[or]|number)?|(?:entity|referent)_?id)|Entity")
_LABEL_FEATURES = ("type", "label", "relation", "value")


@dataclass
class Mentions:
    """Mentions by their characters. `chains` and `links` name them by index. `layer` is the one that held them."""

    stretches: Sequence[Sequence[tuple[int, int]]] = ()
    attributes: Sequence[Mapping[str, str]] = ()
    chains: Sequence[Sequence[int]] = ()
    links: Sequence[tuple[LinkKind, int, int, str]] = ()
    line_of: Callable[[int], int | None] = lambda index: None
    layer: Layer | None = None
    conventions: dict[str, str] = field(default_factory=dict)


def find_mentions(cas: Cas, options: Mapping[str, str], report: Report) -> Mentions:
    """The coreference. A layer that might have held it, and is not read, gets a warning."""
    relations = [each for each in cas.relations if each.type != DEPENDENCY and each.sources]
    chosen = _named(cas, relations, options["layer"], report) if "layer" in options else _likeliest(cas, relations)
    unread = [each.links for each in cas.chains if each is not chosen and len(each.links)]
    unread += [each for each in relations if each.base is not chosen]  # type: ignore[misc]
    if chosen is None and not unread:
        unread = [each for each in cas.spans if len(each) and not each.type.startswith(DKPRO)][:1]
    for each in unread:
        name = short_name(each.type)
        cause = f"the layer {name} is not read as coreference" + ", and no other is" * (chosen is None)
        report.warn(each.line_of(0), cause, f"if it holds that, add --read-option layer={name}")
    if chosen is None:
        return Mentions()
    if isinstance(chosen, Chains):
        report.layout = f"the chain layer {short_name(chosen.links.type)}"
        return _of_chains(chosen)
    report.layout = f"the span layer {short_name(chosen.type)}"
    return _of_spans(chosen, [each for each in relations if each.base is chosen], options, report)


def _named(cas: Cas, relations: list[Relations], name: str, report: Report) -> Chains | Layer | None:
    layers: dict[str, Chains | Layer] = {each.type: each for each in cas.spans}
    layers |= {each.type: each.base for each in relations}
    layers |= {type: each for each in cas.chains for type in (each.links.type, each.links.type.removesuffix("Link"))}
    for type, layer in layers.items():
        if name.lower() in (type.lower(), short_name(type).lower()):
            return layer
    # A file leaves out the layers on which it has no annotation, so this is no error.
    known = ", ".join(map(short_name, layers)) or "none"
    report.warn(1, f"there is no layer {name}, so there are no mentions", f"check the name; the layers are {known}")
    return None


def _likeliest(cas: Cas, relations: list[Relations]) -> Chains | Layer | None:
    chains = [each for each in cas.chains if len(each.links)]
    candidates: Iterator[Chains | Layer] = (
        layer
        for some in (
            [each for each in chains if _SAYS_MENTIONS.search(short_name(each.links.type))],
            [each.base for each in relations if _is_coreference(each)],
            chains,
            [each for each in cas.spans if _SAYS_MENTIONS.search(short_name(each.type)) or _chain_feature(each)],
        )
        for layer in some
    )
    return next(candidates, None)


def _is_coreference(relations: Relations) -> bool:
    names = (short_name(relations.type), *set(relations.features.get(_label_feature(relations), ())))
    return any(map(SAYS_COREFERENCE.search, names))


def _label_feature(relations: Relations) -> str:
    used = [name for name, values in relations.features.items() if any(values)] or list(relations.features)
    return min(used, key=lambda name: name.lower() not in _LABEL_FEATURES, default="")


def _chain_feature(layer: Layer) -> str | None:
    return None if layer.type.startswith(DKPRO) else next(filter(SAYS_CHAIN.fullmatch, layer.features), None)


def _of_chains(chains: Chains) -> Mentions:
    links = chains.links
    features = {LINK_FEATURES.get(name, name): values for name, values in links.features.items() if any(values)}
    attributes = Layer(links.type, links.starts, links.ends, features).attributes()
    stretches = list(zip(zip(links.starts, links.ends, strict=True)))
    return Mentions(stretches, attributes, chains.members, (), links.line_of, links, {CHAIN_CONVENTION: links.type})


def _of_spans(layer: Layer, relations: list[Relations], options: Mapping[str, str], report: Report) -> Mentions:
    conventions = {MENTION_CONVENTION: layer.type}
    links = [link for each in relations for link in _links(each, len(relations) == 1, options, report)]
    pairs = [(source, target) for kind, source, target, _ in links if kind == LinkKind.ANTECEDENT]
    if relations:
        main = max(relations, key=_is_coreference)
        conventions |= {RELATION_CONVENTION: main.type, LABEL_CONVENTION: _label_feature(main)}
    feature = options.get("chain-attribute") or (None if pairs else _chain_feature(layer))
    if feature and feature not in layer.features:
        cause = f"the layer {short_name(layer.type)} has no feature {feature}"
        report.warn(layer.line_of(0), cause, f"check the name; it has {', '.join(layer.features) or 'none'}")
    firsts: dict[str, int] = {}
    values = layer.features.get(feature or "", ())
    pairs += [(index, firsts.setdefault(value, index)) for index, value in enumerate(values) if value]
    is_in_doubt = not (pairs or "identity" in options or any(map(_is_coreference, relations)))
    if is_in_doubt and (other := [each for each in links if each[0] == LinkKind.OTHER]):
        remedy = f"if it means coreference, add --read-option identity={other[0][3]}"
        report.warn(relations[0].line_of(0), f"no chain is made, as {other[0][3]!r} is read as a plain link", remedy)
    stretches = list(zip(zip(layer.starts, layer.ends, strict=True)))
    # The chains say what that feature said, and it would go stale when they change.
    rest = {name: values for name, values in layer.features.items() if name != feature}
    attributes = Layer(layer.type, layer.starts, layer.ends, rest).attributes()
    chains = connected_groups(range(len(layer)), pairs)
    return Mentions(stretches, attributes, chains, links, layer.line_of, layer, conventions)


def _links(
    relations: Relations, is_alone: bool, options: Mapping[str, str], report: Report
) -> Iterator[tuple[LinkKind, int, int, str]]:
    name, feature = short_name(relations.type), _label_feature(relations)
    for other in [each for each, values in relations.features.items() if each != feature and any(values)]:
        report.warn(relations.line_of(0), f"the feature {other} of {name} is not read", f"links keep {feature} alone")
    labels = relations.features.get(feature) or [""] * len(relations.sources)
    is_named = options.get("layer", "").lower() in (name.lower(), relations.type.lower())
    default = LinkKind.ANTECEDENT if is_named or (is_alone and not any(labels)) else None
    identity = {each.strip().lower() for each in options["identity"].split(",")} if "identity" in options else None
    meaning_of = cache(partial(meaning, default=kind_of_layer(name) or default, identity=identity))
    for source, target, label in zip(relations.sources, relations.targets, labels, strict=True):
        kind, own_label = meaning_of(label)
        yield kind, source, target, own_label
