"""Spells MISC as the source did, wherever the source's cell means the same as ours.

Programs differ in the order of a cell's items and brackets, and in how they pad and escape fields.
"""

from collections.abc import Sequence
from itertools import compress, count
from operator import itemgetter, ne

from corefio.formats.conllu.entity_fields import FIELDS_CONVENTION, fields_parser
from corefio.formats.conllu.misc import ENTITY, LINK_KEYS, MISC_CONVENTION, NO_SPACE
from corefio.formats.conllu.notations import BRACKET, BRACKETS
from corefio.model import Document

_SORTED_KEYS = (NO_SPACE, *LINK_KEYS.values())


def as_in_source(cells: list[str], document: Document) -> list[str]:
    """Returns the MISC cells of the words and then the zeros, each as the source spelled it if it is unchanged."""
    text = document.conventions.get(MISC_CONVENTION, "")
    if text == "\t".join(cells):
        return cells
    source_cells = text.split("\t")
    if len(source_cells) != len(cells) or any(character in text for character in "\n\r\0"):
        return cells
    names = document.conventions.get(FIELDS_CONVENTION, "").split("-")[1:]
    for row in list(compress(count(), map(ne, cells, source_cells))):
        if _meaning(cells[row], names) == _meaning(source_cells[row], names):
            cells[row] = source_cells[row]
    return cells


def _meaning(cell: str, names: Sequence[str]) -> object:
    """Returns a value that is equal for cells that are read alike."""
    brackets, unordered, ordered = [], [], []
    for item in (cell.strip(" ") or "_").split("|"):
        if item.startswith(ENTITY):
            brackets.append(_meaning_of_brackets(item.removeprefix(ENTITY), names))
        elif item.startswith(_SORTED_KEYS):
            key, _, values = item.partition("=")
            unordered += [(key, value) for value in values.split(",")]
        else:
            ordered.append(item)
    return brackets, sorted(unordered), ordered


def _meaning_of_brackets(value: str, names: Sequence[str]) -> object:
    """Returns the brackets sorted by entity. Their order matters only within an entity, which has its own stack."""
    if not BRACKETS.fullmatch(value):
        return value
    whole: list[tuple[str, str, object]] = []
    parts: list[tuple[str, str, object]] = []
    for opens, label, text, closes in BRACKET.findall(value):
        fields = fields_parser(*names)(text)
        # A mention with gaps takes its fields from its first piece.
        is_later_piece = label.endswith("]") and "[1/" not in label
        meaning = (fields.attributes, fields.head_text, fields.minimal) if opens and not is_later_piece else None
        (whole if opens and closes else parts).append((label, opens, meaning))
    return sorted(whole, key=itemgetter(0)), sorted(parts, key=itemgetter(0))
