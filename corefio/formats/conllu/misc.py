"""The items of the MISC column that the model holds elsewhere: coreference and spacing."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, repeat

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
    """The cells less the items that have these keys, and those items by key. An empty cell is ""."""
    text = "".join([f"\n|{cell.strip(' ')}" if cell != "_" else "\n" for cell in cells])
    parts = _item_pattern(keys).split(text)
    rest = parts[::3]
    items: dict[str, Items] = defaultdict(list)
    rows_so_far = accumulate(map(str.count, rest, repeat("\n")))
    for key, value, count in zip(parts[1::3], parts[2::3], rows_so_far, strict=False):
        items[key].append((count - 1, value))
    return "".join(rest).replace("\n|", "\n").split("\n")[1:], items


def has_items(cells: Iterable[str], *keys: str) -> bool:
    text = "|" + "|".join(cells)
    return any(key in text for key in keys) and bool(_item_pattern(keys).search(text))


@cache
def _item_pattern(keys: tuple[str, ...]) -> re.Pattern[str]:
    """A key that ends in `=` takes any value, and another is a whole item."""
    return re.compile(rf"\|({'|'.join(keys)})((?<==)[^|\n]*|(?![^|\n]))")


def with_items(cell: str, items: Sequence[str]) -> str:
    """The cell with these items too. Treebanks keep MISC in alphabetical order, so each goes back where it was."""
    parts = cell.split("|") if cell else []
    for item in items:
        insort(parts, item, key=str.lower)
    return "|".join(parts)
