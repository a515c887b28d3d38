"""The words file, and the spans that point into it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from corefio.formats.mmax.escapes import restored
from corefio.formats.mmax.xml_files import Element, local_name
from corefio.formats.source import Report
from corefio.model import Span, joined

_ATTRIBUTE_COUNT = etree.XPath("count(*/@*)")
_HAS_INNER_ELEMENTS = etree.XPath("boolean(*/*)")


class SpanError(ValueError):
    """Says what is wrong with a span."""


class Words:
    """`attributes` has a dictionary for each word, less its id, or is empty if no word has more than an id."""

    def __init__(self, root: Element, path: Path, report: Report, *, is_ours: bool) -> None:
        self.path = path
        self._elements = elements = list(root.iter("{*}word"))
        is_flat = not _HAS_INNER_ELEMENTS(root)
        if (len(elements) < len(root) and is_flat) or (not elements and local_name(root) != "words"):
            stray = next((child for child in root if not str(child.tag).endswith("word")), root)
            cause = f"<{etree.QName(stray).localname}> does not belong in a words file"
            raise report.fatal(stray.sourceline, cause, "it should hold <word> elements in <words>", file=str(path))
        texts = [word.text or "" for word in elements] if is_flat else ["".join(word.itertext()) for word in elements]
        # Only XML's own white space is layout: a no-break space can be a word.
        self.forms = [text.strip(" \t\r\n") for text in texts]
        self.attributes: list[dict[str, str]] = []
        if is_flat and _ATTRIBUTE_COUNT(root) == len(elements):
            self.ids = [word.get("id", "") for word in elements]
        else:
            self.attributes = [dict(word.items()) for word in elements]
            self.ids = [attributes.pop("id", "") for attributes in self.attributes]
        self.places = dict(zip(self.ids, range(len(elements)), strict=True))
        if len(self.places) < len(elements) or "" in self.places:
            self._set_aside_unclear_ids(report)
        if is_ours:
            self.forms = list(map(restored, self.forms))
            self.attributes = [
                {restored(name): restored(value) for name, value in each.items()} for each in self.attributes
            ]

    def __len__(self) -> int:
        return len(self.forms)

    def spans(self, text: str) -> tuple[Span, ...]:
        """The words of `word_1..word_3,word_7`. A range runs in file order, and pieces that touch are one."""
        first, _, last = text.partition("..")
        start, end = self.places.get(first), self.places.get(last or first)
        if start is not None and end is not None and start <= end:
            return (Span(start, end + 1),)
        if not text.strip(", "):
            raise SpanError("has no span")
        return joined(self._pieces(text))

    def _pieces(self, text: str) -> Iterator[tuple[int, int]]:
        for piece in filter(str.strip, text.split(",")):
            first, dots, last = (part.strip() for part in piece.partition(".."))
            if last.isdigit() and last not in self.places:
                last = first.rstrip("0123456789.") + last
            start, end = self._place(first), self._place(last if dots else first)
            if end < start:
                raise SpanError(f"has the range {piece.strip()}, which runs backwards")
            yield start, end + 1

    def _place(self, id: str) -> int:
        if id not in self.places:
            raise SpanError(f"names {id[:40]!r}, which is not the id of exactly one word in {self.path.name}")
        return self.places[id]

    def _set_aside_unclear_ids(self, report: Report) -> None:
        """Such words are kept, and ranges run over them, but no span can name them."""
        counts = Counter(self.ids)
        unclear = [place for place, id in enumerate(self.ids) if not id or counts[id] > 1]
        for place in unclear:
            self.places.pop(self.ids[place], None)
        id, line = self.ids[unclear[-1]], self._elements[unclear[-1]].sourceline
        cause = f"several words have the id {id!r}" if id else "a word has no id"
        report.warn(line, cause, "give each word an id of its own", file=str(self.path))
