"""The prose of HTML."""

import re
from html import unescape
from html.parser import HTMLParser

from corefio.language.markup.prose import Prose, ProseBuilder, text_start

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCK_NAMES = """address article aside blockquote body button caption center dd details dialog div dl dt fieldset
figcaption figure footer form header hr legend li main menu nav ol p pre section summary table td textarea th tr ul"""
_BLOCKS = _HEADINGS.union(_BLOCK_NAMES.split())
_NOT_PROSE = frozenset({"script", "style", "title", "pre", "template", "textarea", "select", "svg", "math"})
_CODE = frozenset({"code", "kbd", "samp", "tt", "var"})
_REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});?")


def html_prose(source: str) -> Prose:
    """Returns the text that a browser shows, without scripts and blocks of code."""
    builder = ProseBuilder(source)
    add_html(builder, text_start(source), len(source))
    return builder.build()


def add_html(builder: ProseBuilder, start: int, end: int) -> None:
    """Adds the prose of a part of the source that is HTML."""
    _Parser(builder, start, end).run()


class Elements:
    """Follows which elements are open, and adds what their tags mean to the prose."""

    def __init__(self, builder: ProseBuilder) -> None:
        self._builder = builder
        self._hidden_tags: list[str] = []
        self._code_start: int | None = None
        self._heading_start: int | None = None

    @property
    def is_prose(self) -> bool:
        return not self._hidden_tags

    def open(self, tag: str, offset: int) -> None:
        if tag in _NOT_PROSE and (self.is_prose or tag == self._hidden_tags[0]):
            self._hidden_tags.append(tag)
        if tag in _BLOCKS:
            self.end_block()
        if tag == "br":
            self._builder.insert("\n")
        elif tag in _HEADINGS:
            self._heading_start = offset
        elif tag in _CODE and self._code_start is None:
            self._code_start = offset

    def close(self, tag: str) -> None:
        if tag in self._hidden_tags:
            self._hidden_tags.pop()
        if tag in _BLOCKS:
            self.end_block()
        elif tag in _CODE:
            self._end_code()

    def end_block(self) -> None:
        self._end_code()
        if self._heading_start is not None:
            self._builder.mark_heading(self._heading_start)
            self._heading_start = None
        self._builder.end_block()

    def _end_code(self) -> None:
        if self._code_start is not None:
            self._builder.mark_code(self._code_start)
            self._code_start = None


class _Parser(HTMLParser):
    """The library tells only where something starts, so a text is added when the next thing starts."""

    def __init__(self, builder: ProseBuilder, start: int, end: int) -> None:
        super().__init__()
        self._builder, self._end = builder, end
        self._elements = Elements(builder)
        self._html = builder.source[start:end]
        self._line_starts = [start, *(start + line_end.end() for line_end in re.finditer("\n", self._html))]
        self._text_start: int | None = None
        self._last_comment_end = self._html.rfind("-->")

    def run(self) -> None:
        # The library waits for the end of a tag that is never closed, and searches the rest again after each "<".
        last_tag_end = self._html.rfind(">") + 1
        self.feed(self._html[:last_tag_end] + self._html[last_tag_end:].replace("<", " "))
        self.close()
        self._add_text(self._end)
        self._elements.end_block()

    def handle_data(self, data: str) -> None:
        if self._text_start is None and self._elements.is_prose:
            self._text_start = self._source_offset()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add_text(self._source_offset())
        self._elements.open(tag, self._source_offset())

    def handle_endtag(self, tag: str) -> None:
        self._add_text(self._source_offset())
        self._elements.close(tag)

    def handle_comment(self, data: str) -> None:
        self._add_text(self._source_offset())

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    def handle_pi(self, data: str) -> None:
        self.handle_comment(data)

    def unknown_decl(self, data: str) -> None:
        self.handle_comment(data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Reads "<![…>" as a comment, as browsers do. The library's own method can fail an assertion."""
        return self.parse_bogus_comment(i)

    def parse_comment(self, i: int, report: bool = True) -> int:
        """Ends a comment that is never closed at the next ">". The library would search the rest for each one."""
        return super().parse_comment(i, report) if i < self._last_comment_end else self.parse_bogus_comment(i)

    def _source_offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _add_text(self, end: int) -> None:
        if self._text_start is None:
            return
        start, self._text_start = self._text_start, None
        for reference in _REFERENCE.finditer(self._builder.source, start, end):
            character = unescape(reference[0])
            # What is left over, as of "&T" in "AT&T", shows that this was not a reference.
            if len(character) == 1:
                self._builder.copy_on_one_line(start, reference.start())
                self._builder.replace(*reference.span(), character.replace("\xad", ""))
                start = reference.end()
        self._builder.copy_on_one_line(start, end)
