"""The items of the MISC column that the model holds elsewhere: coreference and spacing."""

from bisect import insort
from collections.abc import Iterable, Sequence

from corefio.model import LinkKind

ENTITY = "Entity="
STANZA_CHAINS = "coref_chains="
NO_SPACE = "SpaceAfter=No"
LINK_KEYS = {LinkKind.BRIDGING: "Bridge=", LinkKind.SPLIT_ANTECEDENT: "SplitAnte="}
LINK_KINDS = {**{key: kind for kind, key in LINK_KEYS.items()}, "Split=": LinkKind.SPLIT_ANTECEDENT}
"""The keys that are read. `Split` is the name in older releases of GUM."""
COREFERENCE_KEYS = (ENTITY, *LINK_KINDS)

Items = list[tuple[int, str]]
"""The values of one key, each with its row."""


def take_items(cells: Iterable[str], *keys: str) -> tuple[list[str], dict[str, Items]]:
    """The cells less the items that have these keys, and those items by key. An empty cell is "".

    A key that ends in `=` takes any value, and another is a whole item.
    """
    rest: list[str] = []
    items: dict[str, Items] = {key: [] for key in keys}
    for row, cell in enumerate(cells):
        if cell == "_":
            rest.append("")
            continue
        kept = []
        for item in cell.strip(" ").split("|"):
            name, equals, value = item.partition("=")
            if (key := name + equals) in items or (key := item) in items:
                items[key].append((row, value))
            else:
                kept.append(item)
        rest.append("|".join(kept))
    return rest, items


def has_items(cells: Iterable[str], *keys: str) -> bool:
    text = f"|{'|'.join(cells)}|"
    return any(f"|{key}" in text if key.endswith("=") else f"|{key}|" in text for key in keys)


def with_items(cell: str, items: Sequence[str]) -> str:
    """The cell with these items too. Treebanks keep MISC in alphabetical order, so each goes back where it was."""
    parts = cell.split("|") if cell else []
    for item in items:
        insort(parts, item, key=str.lower)
    return "|".join(parts)
