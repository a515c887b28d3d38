"""What a relation means. Layers and labels are each project's own, so their names have to tell."""

import re
from collections.abc import Collection

from corefio.model import Link, LinkKind

SAYS_COREFERENCE = re.compile(r"[ck]o-?ref|anaph|[ck]ataph|antecedent|^ident|^same|^equiv|^ana$", re.IGNORECASE)

_PREFIXES = {
    LinkKind.BRIDGING: "bridge",
    LinkKind.SPLIT_ANTECEDENT: "split",
    LinkKind.APPOSITION: "apposition",
    LinkKind.PREDICATION: "predication",
    LinkKind.OTHER: "other",
}
_KINDS = {prefix: kind for kind, prefix in _PREFIXES.items()}
_GUM_SPLIT = "bridge:aggr"
# The first to match decides: "split antecedent" and "bridging anaphora" are not identity.
_NOT_IDENTITY = (
    (re.compile(r"split|aggr", re.IGNORECASE), LinkKind.SPLIT_ANTECEDENT),
    (re.compile(r"bridg|associat", re.IGNORECASE), LinkKind.BRIDGING),
    (
        re.compile(
            r"^(?:no[nt][-_ ]|near|quasi)|part.?of|whole|su(?:b|per).?set|member|element|meronym", re.IGNORECASE
        ),
        LinkKind.OTHER,
    ),
)


def kind_of_layer(name: str) -> LinkKind | None:
    """What the relations on a layer of this name are, unless their labels say otherwise."""
    found = next((kind for sign, kind in _NOT_IDENTITY if sign.search(name)), None)
    return found or (LinkKind.ANTECEDENT if SAYS_COREFERENCE.search(name) else None)


def meaning(label: str, default: LinkKind | None, identity: Collection[str] | None = None) -> tuple[LinkKind, str]:
    """The kind and label of a link. `identity` has the labels that make chains, in lower case, if the user gave any."""
    if identity is not None and label.lower() in identity:
        return LinkKind.ANTECEDENT, label
    prefix, _, rest = label.partition(":")
    if label == _GUM_SPLIT:
        return LinkKind.SPLIT_ANTECEDENT, ""
    if prefix in _KINDS:
        return _KINDS[prefix], rest
    kind = default if default not in (None, LinkKind.ANTECEDENT) else kind_of_layer(label) or default
    if kind is None or (kind == LinkKind.ANTECEDENT and identity is not None):
        return LinkKind.OTHER, label
    return kind, label


def label_of(link: Link) -> str:
    """The label to write for a link, in GUM's spelling where it has one."""
    if link.kind == LinkKind.ANTECEDENT:
        return link.label
    if link.kind == LinkKind.SPLIT_ANTECEDENT and not link.label:
        return _GUM_SPLIT
    return _PREFIXES[link.kind] + f":{link.label}" * bool(link.label)
