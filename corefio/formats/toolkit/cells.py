"""Cells: rows cut into columns, and what a writer does about those that its format cannot hold."""

import re
from collections.abc import Sequence
from itertools import repeat

from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.inventory import INVENTORY
from corefio.model import Document


def split_columns(rows: Sequence[str], width: int) -> list[list[str]] | None:
    """The first `width` columns, if all rows have equally many tabs. One split is far faster than one a row."""
    tabs = set(map(str.count, rows, repeat("\t"))) or {width - 1}
    if len(tabs) > 1 or (step := tabs.pop() + 1) < width:
        return None
    cells = "\t".join(rows).split("\t") if rows else []
    if any("".join(cells[extra::step]).strip() for extra in range(width, step)):
        return None
    return [cells[column::step] for column in range(width)]


def safe_cells(cells: Sequence[str], unsafe: re.Pattern[str], aspect: Aspect, losses: Losses) -> Sequence[str]:
    """The cells with `_` for each match of `unsafe`. Each cell that this changes is a loss of this aspect."""
    changed = {cell: unsafe.sub("_", cell) for cell in filter(unsafe.search, set(cells))}
    if not changed:
        return cells
    lost = [cell for cell in cells if cell in changed]
    losses.add(aspect, lost[0], len(lost))
    return [changed.get(cell, cell) for cell in cells]


def count_as_lost(document: Document, aspect: Aspect, losses: Losses) -> None:
    """Count all that the document has of an aspect, for a format that holds it only for some documents."""
    if lost := list(INVENTORY[aspect](document)):
        losses.add(aspect, lost[0], len(lost))


def count_lost_name(document: Document, read_back: str, losses: Losses) -> None:
    """Count the document's name and part as lost, unless they are what a format with no names reads back."""
    if document.part or not (document.name_is_stem or document.name == read_back):
        losses.add(Aspect.NAME, document.full_name)
