"""Choosing each mention's one REF so that the connected groups are the chains."""

from corefio.model import Document, LinkKind, connected_groups


def pointers(document: Document) -> dict[str, str]:
    """The annotated antecedents where they can stand, and otherwise the previous mention of the chain."""
    chosen: dict[str, str] = {}
    for link in document.links:
        source, target = document.markable(link.source), document.markable(link.target)
        if link.kind == LinkKind.ANTECEDENT and document.chain_of(source) is document.chain_of(target):
            chosen.setdefault(link.source, link.target)
    for chain in document.chains:
        if len(chain) > 1:
            _connect([markable.id for markable in document.members(chain)], chosen)
    return chosen


def _connect(members: list[str], chosen: dict[str, str]) -> None:
    """Point each group that the chosen pointers form at an earlier one."""
    groups = connected_groups(members, ((id, chosen[id]) for id in members if id in chosen))
    previous = dict(zip(members[1:], members, strict=False))
    for group in groups[1:]:
        # Follow the pointers to the mention that has none, or round a circle, one of whose pointers must give way.
        id, seen = group[0], set()
        while id in chosen and id not in seen:
            seen.add(id)
            id = chosen[id]
        chosen[id] = previous[group[0]]
