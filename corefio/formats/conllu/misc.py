"""Taking coreference and spacing out of the MISC column."""

from collections.abc import Iterable

NO_SPACE = "SpaceAfter=No"
_LINK_KEYS = ("Bridge=", "SplitAnte=", "Split=")


class Misc:
    """Each `take` removes the items of a kind, and gives their rows. Few rows have any, so those are found first."""

    def __init__(self, cells: Iterable[str]) -> None:
        self._cells = [cell.strip(" ") if cell != "_" else "" for cell in cells]

    def take_entities(self) -> list[tuple[int, str]]:
        cells, taken = self._cells, []
        for row in self._rows_with("Entity="):
            before, found, after = f"|{cells[row]}".partition("|Entity=")
            while found:
                value, bar, after = after.partition("|")
                taken.append((row, value))
                before, found, after = f"{before}{bar}{after}".partition("|Entity=")
            cells[row] = before[1:]
        return taken

    def take_links(self) -> list[tuple[int, str]]:
        taken = []
        for row in [row for row, cell in enumerate(self._cells) if "Bridge=" in cell or "Split" in cell]:
            items = self._cells[row].split("|")
            taken += [(row, item) for item in items if item.startswith(_LINK_KEYS)]
            self._cells[row] = "|".join([item for item in items if not item.startswith(_LINK_KEYS)])
        return taken

    def take_no_space(self) -> list[int]:
        cells, taken = self._cells, []
        for row in self._rows_with(NO_SPACE):
            items = cells[row].split("|")
            while NO_SPACE in items:
                items.remove(NO_SPACE)
                taken.append(row)
            cells[row] = "|".join(items)
        return taken

    def rest(self) -> tuple[str, ...]:
        return tuple(self._cells)

    def _rows_with(self, text: str) -> list[int]:
        return [row for row, cell in enumerate(self._cells) if text in cell]
