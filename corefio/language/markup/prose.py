"""`Prose`: a text without its markup, and the way from its offsets to those of the source."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

Range = tuple[int, int]

_SPACE = re.compile(r"\s")


class _ProsePiece(NamedTuple):
    """Part of the prose, and the characters of the source that it stands for."""

    text: str
    source_start: int
    source_end: int

    @property
    def maps_each_character(self) -> bool:
        return len(self.text) == self.source_end - self.source_start


@dataclass(frozen=True)
class Prose:
    """The text that a reader sees. A blank line separates its blocks, such as paragraphs and list items.

    `headings` and `code` are ranges of characters in the source. `code` is the code inside sentences; blocks of code
    are not in the prose at all.
    """

    pieces: list[_ProsePiece]
    headings: list[Range]
    code: list[Range]

    @cached_property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def source_range(self, start: int, end: int) -> Range:
        """Returns the characters of the source that some characters of the prose come from."""
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        source_start, source_end = self.pieces[first].source_start, self.pieces[last].source_end
        if self.pieces[first].maps_each_character:
            source_start += start - self._starts[first]
        if self.pieces[last].maps_each_character:
            source_end = self.pieces[last].source_start + end - self._starts[last]
        return source_start, source_end

    def offset_of(self, source_offset: int) -> int:
        """Returns the offset in the prose for an offset in the source. Markup counts as the prose that follows it."""
        index = bisect_right(self._source_ends, source_offset)
        if index == len(self.pieces):
            return len(self.text)
        piece = self.pieces[index]
        inside = max(0, source_offset - piece.source_start) if piece.maps_each_character else 0
        return self._starts[index] + inside

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(piece.text) for piece in self.pieces), initial=0))

    @cached_property
    def _source_ends(self) -> list[int]:
        return [piece.source_end for piece in self.pieces]


class ProseBuilder:
    """Collects the prose of a source from left to right."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._pieces: list[_ProsePiece] = []
        self._headings: list[Range] = []
        self._code: list[Range] = []

    @property
    def position(self) -> int:
        """The offset in the source up to which the prose has been collected."""
        return self._pieces[-1].source_end if self._pieces else 0

    def copy(self, start: int, end: int) -> None:
        """Adds characters of the source as they are."""
        self.replace(start, end, self.source[start:end])

    def copy_on_one_line(self, start: int, end: int) -> None:
        """Adds characters of the source in which a line end is only a space."""
        self.replace(start, end, _SPACE.sub(" ", self.source[start:end]))

    def replace(self, start: int, end: int, text: str) -> None:
        """Adds the text that characters of the source stand for, such as "&" for "&amp;"."""
        if text:
            self._pieces.append(_ProsePiece(text, start, end))

    def insert(self, white_space: str) -> None:
        """Adds white space that the markup implies."""
        self.replace(self.position, self.position, white_space)

    def end_block(self) -> None:
        if self._pieces and self._pieces[-1].text != "\n\n":
            self.insert("\n\n")

    def mark_heading(self, start: int) -> None:
        """Marks the prose that was added since this offset of the source as a heading."""
        if start < self.position:
            self._headings.append((start, self.position))

    def mark_code(self, start: int) -> None:
        """Marks the prose that was added since this offset of the source as code."""
        if start < self.position:
            self._code.append((start, self.position))

    def build(self) -> Prose:
        return Prose(self._pieces, self._headings, self._code)


def text_start(source: str) -> int:
    """Returns the offset after the byte order mark, which Python leaves in a string that it reads as UTF-8."""
    return 1 if source.startswith("\ufeff") else 0


def unchanged_prose(source: str) -> Prose:
    """Returns the whole source as prose."""
    builder = ProseBuilder(source)
    builder.copy(0, len(source))
    return builder.build()
