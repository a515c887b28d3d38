"""Collects the lines of an .ann file as they are written, and gives them their ids."""

import re
from collections.abc import Iterable
from itertools import count

from corefio.formats.brat.lines import NOTE, NOTE_TYPE
from corefio.formats.brat.names import as_name, as_value
from corefio.formats.toolkit.offsets import Utf16Offsets

_Pieces = tuple[tuple[int, int], ...]
_WITHIN_A_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


class WrittenLines:
    """An .ann file for this text, which grows one line at a time."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines: list[str] = []
        self._bound_numbers, self._remark_numbers = count(1), count(1)
        self._mentions: dict[tuple[_Pieces, str], str] = {}
        self._first_bounds: dict[_Pieces, str] = {}

    def __str__(self) -> str:
        return "\n".join([*self._lines, ""])

    def pieces(self, stretches: Iterable[tuple[int, int]]) -> _Pieces:
        """Returns these stretches cut at line ends, as brat requires, and without white space at their edges."""
        return tuple([piece.span() for stretch in stretches for piece in _WITHIN_A_LINE.finditer(self._text, *stretch)])

    def edges(self) -> list[int]:
        """Returns the offsets at which the T lines of markables and fillers start and end."""
        return [edge for pieces in self._first_bounds for piece in pieces for edge in piece]

    def first_word(self) -> _Pieces:
        return (found.span(),) if (found := re.search(r"\S+", self._text)) else ()

    def add(self, line: str) -> None:
        self._lines.append(line)

    def add_bound(self, type: str, pieces: _Pieces) -> str:
        """Adds a T line, and returns its id."""
        id = f"T{next(self._bound_numbers)}"
        self.add(f"{id}\t{bound_fields(type, pieces, self._text)}")
        return id

    def add_mention(self, type: str, pieces: _Pieces) -> str:
        """Adds the T line of a markable, and returns its id."""
        id = self.add_bound(type, pieces)
        self._mentions.setdefault((pieces, type), id)
        self._first_bounds.setdefault(pieces, id)
        return id

    def mention_at(self, pieces: _Pieces, type: str) -> str | None:
        """Returns the id of the markable of this type on these characters, if there is one."""
        return self._mentions.get((pieces, type))

    def bound_at(self, pieces: _Pieces, type: str) -> str:
        """Returns the id of a markable on these characters. If there is none, adds a T line of this type."""
        if pieces not in self._first_bounds:
            self._first_bounds[pieces] = self.add_bound(type, pieces)
        return self._first_bounds[pieces]

    def add_attribute(self, id: str, name: str, value: str) -> None:
        if name:
            self.add(attribute_line(next(self._remark_numbers), id, name, value))


def bound_fields(type: str, pieces: _Pieces, text: str, *, counts_units: bool = False) -> str:
    """Returns what follows the id in a T line. With `counts_units`, the offsets count UTF-16 units."""
    counted = map(Utf16Offsets(text).to_units, pieces) if counts_units else pieces
    offsets = ";".join([f"{start} {end}" for start, end in counted])
    return f"{type} {offsets}\t{' '.join([text[start:end] for start, end in pieces])}"


def attribute_line(number: int, id: str, name: str, value: str) -> str:
    if name == NOTE and value.isprintable() and value == value.strip():
        return f"#{number}\t{NOTE_TYPE} {id}\t{value}"
    return f"A{number}\t{as_name(name)} {id} {as_value(value)}".rstrip()
