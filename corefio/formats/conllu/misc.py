"""Taking items out of the MISC column, all rows at once."""

import re
from collections.abc import Iterable
from itertools import accumulate, repeat

ENTITY = re.compile(r"\|Entity=([^|]*)")
LINKS = re.compile(r"\|((?:Bridge|SplitAnte|Split)=[^|]*)")
NO_SPACE = re.compile(r"\|SpaceAfter=No()(?=\|)")


class Misc:
    """The cells as one text, a line each, with a bar on both sides of every item."""

    def __init__(self, cells: Iterable[str]) -> None:
        self._text = "|\n|".join(["", *map(str.strip, cells, repeat(" ")), ""])

    def take(self, item: re.Pattern[str]) -> list[tuple[int, str]]:
        """Remove each such item, and give its row and its value."""
        parts = item.split(self._text)
        between = parts[::2]
        self._text = "".join(between)
        rows = accumulate(map(str.count, between, repeat("\n")), initial=-1)
        next(rows)
        return list(zip(rows, parts[1::2], strict=False))

    def take_links(self) -> list[tuple[int, str]]:
        return self.take(LINKS) if "|Bridge=" in self._text or "|Split" in self._text else []

    def rest(self) -> tuple[str, ...]:
        cells = self._text.split("\n")[1:-1]
        return tuple([cell[1:-1] if cell != "|_|" else "" for cell in cells])
