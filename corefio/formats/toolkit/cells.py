"""Helpers for the cells of a table: splitting rows into columns, and counting what a writer cannot write."""

import re
from collections.abc import Sequence
from itertools import repeat

from corefio.formats.losses.inventory import count_as_lost as count_as_lost  # It is public under the toolkit.
from corefio.model import Document
from corefio.model.losses import Aspect, Losses


def split_columns(rows: Sequence[str], width: int) -> list[list[str]] | None:
    """Returns the first `width` columns, or None if the rows differ in length or have text in further columns.

    The rows are joined and split once, which is much faster than splitting each row.
    """
    tabs = set(map(str.count, rows, repeat("\t"))) or {width - 1}
    if len(tabs) > 1 or (step := tabs.pop() + 1) < width:
        return None
    cells = "\t".join(rows).split("\t") if rows else []
    if any("".join(cells[extra::step]).strip() for extra in range(width, step)):
        return None
    return [cells[column::step] for column in range(width)]


def safe_cells(cells: Sequence[str], unsafe: re.Pattern[str], aspect: Aspect, losses: Losses) -> Sequence[str]:
    """Returns the cells with each match of `unsafe` replaced by `_`. Each changed cell counts as a loss."""
    changed = {cell: unsafe.sub("_", cell) for cell in filter(unsafe.search, set(cells))}
    if not changed:
        return cells
    lost = [cell for cell in cells if cell in changed]
    losses.add(aspect, lost[0], len(lost))
    return [changed.get(cell, cell) for cell in cells]


def count_lost_name(document: Document, read_back: str, losses: Losses) -> None:
    """Counts the document's name and part as lost, unless a reader will give it the same name, `read_back`."""
    if document.part or not (document.name_is_stem or document.name == read_back):
        losses.add(Aspect.NAME, document.full_name)
