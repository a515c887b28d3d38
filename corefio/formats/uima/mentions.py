"""Finds the coreference among the layers of a CAS: a chain layer, or a span layer with relations or entity ids."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise

from corefio.formats import Aspect
from corefio.formats.toolkit import (
    RELATION_OPTIONS,
    Report,
    describe_chain_relations,
    identity_labels,
    kind_of_relation,
    relation_meaning,
    warn_of_plain_link,
)
from corefio.formats.uima import project_export
from corefio.formats.uima.cas import (
    CHAIN_CONVENTION,
    DEPENDENCY,
    DKPRO,
    LABEL_CONVENTION,
    LINK_FEATURES,
    MENTION_CONVENTION,
    NAMED_ENTITY,
    RELATION_CONVENTION,
    Cas,
    Chains,
    Layer,
    Relations,
    short_name,
)
from corefio.model import ENTITY_TYPE, LinkKind, connected_groups

OPTIONS = {
    "layer": "the chain layer, or the span layer, that holds the mentions",
    "chain-attribute": "the feature of that span layer whose equal values make a chain",
    **RELATION_OPTIONS,
    **project_export.OPTIONS,
}

CHAIN_FEATURE = re.compile(r"(?i:(?:chain|cluster|coref)_?(?:id|n[or]|number)?|(?:entity|referent)_?id)|Entity")
"""Matches the name of a feature that says which chain a span is in."""
_MENTION_LAYER = re.compile(r"[ck]o-?ref|anaph|mention|markable|referent", re.IGNORECASE)
_LABEL_FEATURES = ("type", "label", "relation", "value")
_TYPE_FEATURES = (ENTITY_TYPE, "entitytype", "entityclass", "semanticclass", "entity", "category", "cat", "type")
"""The names of features that hold the entity type, in lower case and without `_`, in order of preference."""

CasLink = tuple[LinkKind, int, int, str]
"""A link's kind, the indices of its source and its target, and its label."""


@dataclass
class CasMentions:
    """Mentions with character offsets. `chains` and `links` refer to them by index. `layer` is where they were."""

    stretches: Sequence[Sequence[tuple[int, int]]] = ()
    attributes: Sequence[Mapping[str, str]] = ()
    chains: Sequence[Sequence[int]] = ()
    links: Sequence[CasLink] = ()
    line_of: Callable[[int], int | None] = lambda index: None
    layer: Layer | None = None
    conventions: dict[str, str] = field(default_factory=dict)
    type_attribute: str = ""


def find_mentions(cas: Cas, options: Mapping[str, str], report: Report) -> CasMentions:
    """Returns the coreference. Other chain layers and relation layers are not read, and count as lost."""
    relation_layers = [layer for layer in cas.relations if layer.type != DEPENDENCY and layer.sources]
    if "layer" in options:
        chosen = _named_layer(cas, relation_layers, options["layer"], report)
    else:
        chosen = _likeliest_layer(cas, relation_layers)
    _report_unread_layers(cas, relation_layers, chosen, report)
    if chosen is None:
        return CasMentions()
    if isinstance(chosen, Chains):
        report.layout = f"the chain layer {short_name(chosen.links.type)}"
        return _from_chains(chosen, options)
    return _from_spans(chosen, [layer for layer in relation_layers if layer.base is chosen], options, report)


def type_feature(layer: Layer) -> str:
    """Returns the feature of a span layer that holds the entity type, or "" if it has none."""
    if layer.type == NAMED_ENTITY:
        return "value"
    features = {name.lower().replace("_", ""): name for name in layer.features}
    return next((features[name] for name in _TYPE_FEATURES if name in features), "")


def _report_unread_layers(
    cas: Cas, relation_layers: list[Relations], chosen: Chains | Layer | None, report: Report
) -> None:
    unread: list[Layer | Relations] = [chains.links for chains in cas.chains if chains is not chosen and chains.members]
    unread += [layer for layer in relation_layers if layer.base is not chosen]
    for layer in unread:
        count = len(layer) if isinstance(layer, Layer) else len(layer.sources)
        report.passed_over(Aspect.LAYERS, f"the layer {short_name(layer.type)}", count)
    if chosen is None and not unread:
        # A span layer is kept as a layer, but the user may have expected mentions from it.
        unread += [layer for layer in cas.spans if len(layer) and not layer.type.startswith(DKPRO)][:1]
    for layer in unread:
        name = short_name(layer.type)
        cause = f"the layer {name} is not read as coreference"
        if chosen is None:
            cause += ", and no other layer is"
        report.warn(layer.line_of(0), cause, f"if it holds the coreference, add --read-option layer={name}")


def _named_layer(cas: Cas, relation_layers: list[Relations], name: str, report: Report) -> Chains | Layer | None:
    layers: dict[str, Chains | Layer] = {layer.type: layer for layer in cas.spans}
    layers |= {layer.type: layer.base for layer in relation_layers}
    for chains in cas.chains:
        layers[chains.links.type] = layers[chains.links.type.removesuffix("Link")] = chains
    for type, layer in layers.items():
        if name.lower() in (type.lower(), short_name(type).lower()):
            return layer
    # A file leaves out the layers on which it has no annotation, so this is not an error.
    known = ", ".join(map(short_name, layers)) or "none"
    report.warn(1, f"there is no layer {name}, so there are no mentions", f"check the name; the layers are {known}")
    return None


def _likeliest_layer(cas: Cas, relation_layers: list[Relations]) -> Chains | Layer | None:
    chain_layers = [chains for chains in cas.chains if len(chains.links)]
    candidates: list[Chains | Layer] = [
        *(chains for chains in chain_layers if _MENTION_LAYER.search(short_name(chains.links.type))),
        *(layer.base for layer in relation_layers if _is_coreference(layer)),
        *chain_layers,
        *(layer for layer in cas.spans if _MENTION_LAYER.search(short_name(layer.type)) or _chain_feature(layer)),
    ]
    return candidates[0] if candidates else None


def _is_coreference(relations: Relations) -> bool:
    names = (short_name(relations.type), *set(relations.features.get(_label_feature(relations), ())))
    return any(kind_of_relation(name) == LinkKind.ANTECEDENT or "anaph" in name.lower() for name in names)


def _label_feature(relations: Relations) -> str:
    used = [name for name, values in relations.features.items() if any(values)] or list(relations.features)
    labels = [name for name in used if name.lower() in _LABEL_FEATURES]
    return next(iter(labels or used), "")


def _chain_feature(layer: Layer) -> str | None:
    return None if layer.type.startswith(DKPRO) else next(filter(CHAIN_FEATURE.fullmatch, layer.features), None)


def _stretches(layer: Layer) -> list[tuple[tuple[int, int]]]:
    return [(stretch,) for stretch in zip(layer.starts, layer.ends, strict=True)]


def _from_chains(chains: Chains, options: Mapping[str, str]) -> CasMentions:
    """Reads a chain layer. `referenceRelation` labels the arc to the next link; any but identity divides the chain."""
    layer = chains.links
    features = {LINK_FEATURES.get(name, name): values for name, values in layer.features.items() if any(values)}
    attributes = Layer(layer.type, layer.starts, layer.ends, features).attributes()
    groups, links = chains.members, []
    if "relation" in features:
        meaning_of = cache(partial(relation_meaning, default=LinkKind.ANTECEDENT, identity=identity_labels(options)))
        identity_arcs = []
        for arc in (arc for members in chains.members for arc in pairwise(members)):
            arc_label = features["relation"][arc[0]]
            kind, label = meaning_of(arc_label) if arc_label else (LinkKind.ANTECEDENT, "")
            if kind == LinkKind.ANTECEDENT:
                identity_arcs.append(arc)
            else:
                antecedent, anaphor = sorted(arc, key=layer.starts.__getitem__)
                links.append((kind, anaphor, antecedent, label))
                del attributes[arc[0]]["relation"]
        groups = connected_groups((index for members in chains.members for index in members), identity_arcs)
    conventions = {CHAIN_CONVENTION: layer.type}
    return CasMentions(_stretches(layer), attributes, groups, links, layer.line_of, layer, conventions)


def _from_spans(
    layer: Layer, relation_layers: list[Relations], options: Mapping[str, str], report: Report
) -> CasMentions:
    conventions = {MENTION_CONVENTION: layer.type}
    links, chain_labels = [], set()
    for relations in relation_layers:
        for link in _links(relations, len(relation_layers) == 1, options, report):
            links.append(link)
            if link[0] == LinkKind.ANTECEDENT:
                chain_labels.add(link[3] or short_name(relations.type))
    pairs = [(source, target) for kind, source, target, _ in links if kind == LinkKind.ANTECEDENT]
    if relation_layers:
        main = max(relation_layers, key=_is_coreference)
        conventions |= {RELATION_CONVENTION: main.type, LABEL_CONVENTION: _label_feature(main)}
    feature = options.get("chain-attribute") or (None if pairs else _chain_feature(layer))
    source_of_chains = f"chains from the feature {feature}" if feature else describe_chain_relations(chain_labels)
    report.layout = f"the span layer {short_name(layer.type)}, {source_of_chains}"
    if feature and feature not in layer.features:
        cause = f"the layer {short_name(layer.type)} has no feature {feature}"
        report.warn(layer.line_of(0), cause, f"check the name; it has {', '.join(layer.features) or 'none'}")
    first_with_value: dict[str, int] = {}
    values = layer.features.get(feature or "", ())
    pairs += [(index, first_with_value.setdefault(value, index)) for index, value in enumerate(values) if value]
    is_in_doubt = not (pairs or "identity" in options or any(map(_is_coreference, relation_layers)))
    if is_in_doubt and (labels := [label for kind, _, _, label in links if kind == LinkKind.OTHER]):
        warn_of_plain_link(labels[0], relation_layers[0].line_of(0), report)
    # The chains now say what that feature said, and it would be wrong once they change.
    features = {name: values for name, values in layer.features.items() if name != feature}
    spans = Layer(layer.type, layer.starts, layer.ends, features)
    chains = connected_groups(range(len(layer)), pairs)
    return CasMentions(
        _stretches(layer), spans.attributes(), chains, links, layer.line_of, layer, conventions, type_feature(spans)
    )


def _links(relations: Relations, is_only_layer: bool, options: Mapping[str, str], report: Report) -> Iterator[CasLink]:
    name, label_feature = short_name(relations.type), _label_feature(relations)
    for feature, values in relations.features.items():
        if feature != label_feature:
            report.passed_over(Aspect.LAYERS, f"the feature {feature} of {name}", len(list(filter(None, values))))
    labels = relations.features.get(label_feature) or [""] * len(relations.sources)
    is_named = options.get("layer", "").lower() in (name.lower(), relations.type.lower())
    default = LinkKind.ANTECEDENT if is_named or (is_only_layer and not any(labels)) else None
    identity = identity_labels(options)
    meaning_of = cache(partial(relation_meaning, default=kind_of_relation(name) or default, identity=identity))
    for source, target, label in zip(relations.sources, relations.targets, labels, strict=True):
        kind, link_label = meaning_of(label)
        yield kind, source, target, link_label
