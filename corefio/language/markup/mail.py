"""The prose of plain text, which may be quoted as in a mail, and wrapped with hyphens at the ends of its lines."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from corefio.language.markup.prose import Prose, ProseBuilder, text_start, unchanged_prose

_LINE = re.compile(r"(?P<marks>(?:[ \t]{0,3}>)++ ?)?(?P<text>[^\r\n]*+)(?:\r\n?|\n|\Z)")
# A single line that starts with ">" in the middle of a paragraph is more likely a wrapped "greater than".
_QUOTING = re.compile(r"(?:\A\ufeff?|[\r\n] {0,3}>[^\r\n]*+\r?\n|(?::|\n\r?)\n|:\r\n) {0,3}>")
_HYPHEN_AT_LINE_END = re.compile(r"[-\xad](?<=[^\W\d_].)[ \t]*+[\r\n]")
_BROKEN_WORD_START = re.compile(r"(?P<word>(?:\w+-)*[^\W\d_]+)[-\xad][ \t]*\Z")
_BROKEN_WORD_END = re.compile(r"[ \t]*(?P<word>[^\W\d_]+(?:-\w+)*)")
_LONGEST_WORD = 40
_WORD = re.compile(r"\w+(?:-\w+)*")
# After these words a hyphen belongs to the spelling.
_COMPOUND_STARTS = """well self non half long short high low full ill cross best twenty thirty forty fifty sixty seventy
eighty ninety"""
# As in "pre- and post-war".
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "en", "og", "och", "et", "ou"})

_HEADER_BLOCK = re.compile(
    r"\A\ufeff?(?:From [^\n]*\n)?(?:[A-Za-z][\w-]*:[^\n]*\n(?:[ \t]+\S[^\n]*\n)*+){2,}+(?=\r?\n)"
)
_HEADER = re.compile(r"(?:^|(?<=\ufeff))(?P<name>[\w-]+):[^\n]*\n(?:[ \t][^\n]*\n)*", re.MULTILINE)
SHOWN_HEADERS = ("From", "To", "Cc", "Subject")
"""The headers of a mail that name people or a topic. The others are not prose."""


class Line(NamedTuple):
    """A line without its quoting marks. `text_end` is before the line end, and `end` after it."""

    depth: int
    """The number of ">" that quote it."""
    start: int
    text_end: int
    end: int


def lines_of(source: str, start: int = 0) -> Iterator[Line]:
    """Yields the lines of a text from this offset on. A byte order mark is in none of them."""
    for line in _LINE.finditer(source, max(start, text_start(source))):
        if line[0]:
            yield Line((line["marks"] or "").count(">"), *line.span("text"), line.end())


def wrapped_prose(source: str) -> Prose:
    """Returns a plain text without quoting marks, and with the words joined that were broken at a line's end."""
    is_quoted = ">" in source and bool(_QUOTING.search(source))
    if not (is_quoted or text_start(source) or _HYPHEN_AT_LINE_END.search(source)):
        return unchanged_prose(source)
    builder = ProseBuilder(source)
    lines = list(lines_of(source))
    if not is_quoted:
        starts = [text_start(source), *(line.end for line in lines)]
        lines = [line._replace(depth=0, start=start) for line, start in zip(lines, starts, strict=False)]
    _Unwrapper(builder).add(lines)
    return builder.build()


def mail_prose(source: str) -> Prose:
    """Returns a mail as `wrapped_prose` does, and without its technical headers."""
    builder, body_start = ProseBuilder(source), 0
    if headers := _HEADER_BLOCK.match(source):
        body_start = headers.end()
        for header in _HEADER.finditer(source, 0, body_start):
            if header["name"].title() in SHOWN_HEADERS:
                builder.copy(*header.span())
    _Unwrapper(builder).add(list(lines_of(source, body_start)))
    return builder.build()


class _Unwrapper:
    def __init__(self, builder: ProseBuilder) -> None:
        self._builder, self._source = builder, builder.source

    def add(self, lines: list[Line]) -> None:
        start = lines[0].start if lines else 0
        for line, following in zip(lines, [*lines[1:], None], strict=False):
            is_continued = following is not None and following.depth == line.depth
            if following and is_continued and (joint := self._joint(line, following)):
                self._builder.copy(start, joint[0])
                start = joint[1]
                continue
            self._builder.copy(start, line.end)
            if following:
                start = following.start
                if not is_continued:
                    self._builder.end_block()

    def _joint(self, line: Line, following: Line) -> tuple[int, int] | None:
        """Returns the characters to leave out if a word runs on from this line into the next."""
        if not self._source[line.start : line.text_end].rstrip().endswith(("-", "\xad")):
            return None
        first = _BROKEN_WORD_START.search(self._source, max(line.start, line.text_end - _LONGEST_WORD), line.text_end)
        second = _BROKEN_WORD_END.match(self._source, following.start, following.text_end)
        if not (first and second) or second["word"] in _CONJUNCTIONS:
            return None
        hyphen = first.end("word")
        keeps_hyphen = self._source[hyphen] == "-" and self._is_compound(first["word"], second["word"])
        return hyphen + 1 if keeps_hyphen else hyphen, second.start("word")

    def _is_compound(self, first: str, second: str) -> bool:
        """Returns whether the word has a hyphen here even on one line. The rest of the text serves as a dictionary."""
        if (first + second).lower() in self._words:
            return False
        if f"{first}-{second}".lower() in self._words or first.lower() in _COMPOUND_STARTS.split():
            return True
        return "-" in first + second or second.istitle()

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(self._source.lower()))
