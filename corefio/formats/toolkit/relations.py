"""Works out what a relation means. Each annotation project names its own relations, so the name has to tell."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from corefio.formats.toolkit.source import Report
from corefio.model import Document, Link, LinkKind, connected_groups

IDENTITY_OPTION = "identity"
RELATION_OPTIONS = {IDENTITY_OPTION: "the labels of the relations that make chains, separated by commas"}
"""The read options of a format whose reader calls `identity_labels`."""

_PREFIXES = {
    LinkKind.BRIDGING: "bridge",
    LinkKind.SPLIT_ANTECEDENT: "split",
    LinkKind.APPOSITION: "apposition",
    LinkKind.PREDICATION: "predication",
    LinkKind.OTHER: "other",
}
_KINDS = {prefix: kind for kind, prefix in _PREFIXES.items()}
_GUM_SPLIT = "bridge:aggr"
# The first pattern that matches decides, so "split antecedent" and "bridging anaphora" are not identity.
_NAME_PATTERNS = {
    LinkKind.SPLIT_ANTECEDENT: r"split|aggr",
    LinkKind.BRIDGING: r"bridg|associat",
    LinkKind.OTHER: (
        r"^(?:no[nt][-_ ]|no[nt]?[-_ ]?(?=[ck]o-?ref|ident|anaph|same)|near|quasi)"
        r"|part.?of|whole|su(?:b|per).?set|member|element|meronym"
    ),
    LinkKind.APPOSITION: r"appos",
    LinkKind.PREDICATION: r"^(?:cop|pred)$|copul|predicati",
    LinkKind.ANTECEDENT: r"[ck]o-?ref|anaph|[ck]ataph|antecedent|^ident|^same|^equiv|^alias|^ana$",
}


@lru_cache(maxsize=256)
def kind_of_relation(name: str) -> LinkKind | None:
    """Returns the kind of link that a relation's name suggests, or None if it suggests none."""
    for kind, pattern in _NAME_PATTERNS.items():
        if re.search(pattern, name, re.IGNORECASE):
            return kind
    return None


def identity_labels(options: Mapping[str, str]) -> set[str] | None:
    """Returns the labels that the user wants to make chains, in lower case, or None if the user named none."""
    if IDENTITY_OPTION not in options:
        return None
    return {label.strip().lower() for label in options[IDENTITY_OPTION].split(",")}


def relation_meaning(
    label: str, default: LinkKind | None, identity: Collection[str] | None = None
) -> tuple[LinkKind, str]:
    """Returns the kind and the label of the link for a relation with this label.

    `default` is the kind that the relation's layer implies, if any. `identity` is the result of `identity_labels`.
    """
    if identity is not None and label.lower() in identity:
        return LinkKind.ANTECEDENT, label
    if label == _GUM_SPLIT:
        return LinkKind.SPLIT_ANTECEDENT, ""
    prefix, _, rest = label.partition(":")
    if prefix in _KINDS:
        return _KINDS[prefix], rest
    kind = kind_of_relation(label)
    # On a coreference layer, appositions and predications are members of the chain, as they are in GUM.
    if default is not None and (
        default != LinkKind.ANTECEDENT or kind in (None, LinkKind.APPOSITION, LinkKind.PREDICATION)
    ):
        kind = default
    if kind is None or (kind == LinkKind.ANTECEDENT and identity is not None):
        return LinkKind.OTHER, label
    return kind, label


def relation_label(link: Link) -> str:
    """Returns the label to write for a link. It uses GUM's spelling where GUM has one."""
    if link.kind == LinkKind.ANTECEDENT:
        return link.label
    if link.label:
        return f"{_PREFIXES[link.kind]}:{link.label}"
    return _GUM_SPLIT if link.kind == LinkKind.SPLIT_ANTECEDENT else _PREFIXES[link.kind]


def describe_chain_relations(labels: Iterable[str]) -> str:
    """Returns the words with which `validate` says which relations made a document's chains."""
    names = sorted({label or "(no label)" for label in labels})
    return f"chains from the relations {', '.join(names)}" if names else "no relation makes a chain"


def warn_of_plain_link(label: str, line: int | None, report: Report) -> None:
    """Warns that a document has no chains, though it has a relation with an unknown name."""
    remedy = f"if it means coreference, add --read-option {IDENTITY_OPTION}={label}"
    report.warn(line, f"no chain is made, because {label!r} is read as a plain link", remedy)


def with_chain_pointers(document: Document, links: Sequence[Link]) -> list[Link]:
    """Returns the links, plus the pointers to a previous mention that are needed to connect each chain."""
    chains = [[markable.id for markable in document.members(chain)] for chain in document.chains]
    pointers = [(link.source, link.target) for link in links if link.kind == LinkKind.ANTECEDENT]
    groups = connected_groups((id for chain in chains for id in chain), pointers)
    group_starts = {group[0] for group in groups}
    pairs = (pair for chain in chains for pair in pairwise(chain))
    return [*links, *(Link(LinkKind.ANTECEDENT, later, earlier) for earlier, later in pairs if later in group_starts)]
