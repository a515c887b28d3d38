"""The words file, and the spans that point into it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import chain, repeat
from pathlib import Path

from lxml import etree

from corefio.formats.mmax.files.escapes import restored
from corefio.formats.toolkit.source import Report
from corefio.formats.toolkit.xml import Element, local_name
from corefio.model import Span, joined
from corefio.model.losses import Aspect

_HAS_INNER_ELEMENTS = etree.XPath("boolean(*/*)")

Spans = tuple[Span, ...]


class SpanError(ValueError):
    """Says what is wrong with a span."""


class Basedata:
    """The words of a document. `names` has their attributes except the id. `has_escapes` says to undo our escapes."""

    def __init__(self, root: Element, path: Path, report: Report, *, has_escapes: bool) -> None:
        self.path, self._has_escapes = path, has_escapes
        self._elements = elements = list(root.iter("{*}word"))
        is_flat = not _HAS_INNER_ELEMENTS(root)
        if (len(elements) < len(root) and is_flat) or (not elements and local_name(root) != "words"):
            stray = next((child for child in root if not str(child.tag).endswith("word")), root)
            cause = f"<{etree.QName(stray).localname}> does not belong in a words file"
            raise report.fatal(stray.sourceline, cause, "it should hold <word> elements in <words>", file=str(path))
        if not is_flat:
            others = [element for element in root.iterdescendants() if local_name(element) != "word"]
            report.passed_over(Aspect.MARKUP, f"<{local_name(others[0])}>" if others else "", len(others))
        texts = [word.text or "" for word in elements] if is_flat else ["".join(word.itertext()) for word in elements]
        # Only XML's own white space is layout: a no-break space can be a word.
        self.forms = self._unescaped(map(str.strip, texts, repeat(" \t\r\n")))
        spelled = set(chain.from_iterable(map(Element.keys, elements))) - {"id"}
        self._spellings = dict(zip(self._unescaped(spelled), spelled, strict=True))
        self.names = self._spellings.keys()
        self.ids = list(self._cells("id"))
        self.indices = dict(zip(self.ids, range(len(elements)), strict=True))
        if len(self.indices) < len(elements) or "" in self.indices:
            self._set_aside_unclear_ids(report)

    def column(self, name: str) -> tuple[str, ...]:
        """Returns each word's value of the attribute, or an empty tuple if no word has it."""
        return self._unescaped(self._cells(self._spellings[name])) if name in self.names else ()

    def attributes(self, names: Set[str]) -> Iterator[dict[str, str]]:
        """Yields each word's values of these attributes, where it has them."""
        by_spelling = {self._spellings[name]: name for name in names}
        for word in self._elements:
            found = {by_spelling[name]: value for name, value in word.items() if name in by_spelling}
            yield dict(zip(found, self._unescaped(found.values()), strict=True)) if self._has_escapes else found

    def _cells(self, spelled: str) -> Iterator[str]:
        return map(Element.get, self._elements, repeat(spelled.encode()), repeat(""))

    def _unescaped(self, texts: Iterable[str]) -> tuple[str, ...]:
        cells = tuple(texts)
        return tuple(map(restored, cells)) if self._has_escapes and "_x" in "".join(cells) else cells

    def __len__(self) -> int:
        return len(self.forms)

    def all_spans(self, texts: Sequence[str], fault: Callable[[int, SpanError], None]) -> list[Spans]:
        """Returns the spans of each text. A faulty text gives no spans, and `fault` is called with its index."""
        found: list[Spans] = []
        for text in texts:
            try:
                found.append(self.spans(text))
            except SpanError as error:
                fault(len(found), error)
                found.append(())
        return found

    def spans(self, text: str) -> Spans:
        """Returns the words of a span such as `word_1..word_3,word_7`. A range runs in file order."""
        first, _, last = text.partition("..")
        start, end = self.indices.get(first), self.indices.get(last or first)
        if start is not None and end is not None and start <= end:
            return (Span(start, end + 1),)
        if not text.strip(", "):
            raise SpanError("has no span")
        return joined(self._pieces(text))

    def _pieces(self, text: str) -> Iterator[tuple[int, int]]:
        for piece in filter(str.strip, text.split(",")):
            first, dots, last = (part.strip() for part in piece.partition(".."))
            if last.isdigit() and last not in self.indices:
                last = first.rstrip("0123456789.") + last
            start, end = self._index(first), self._index(last if dots else first)
            if end < start:
                raise SpanError(f"has the range {piece.strip()}, which runs backwards")
            yield start, end + 1

    def _index(self, id: str) -> int:
        if id not in self.indices:
            raise SpanError(f"names {id[:40]!r}, which is not the id of exactly one word in {self.path.name}")
        return self.indices[id]

    def _set_aside_unclear_ids(self, report: Report) -> None:
        """Warns of missing and repeated ids. Such a word is kept and ranges include it, but no span can name it."""
        counts = Counter(self.ids)
        for id, index in [(id, index) for id, index in self.indices.items() if not id or counts[id] > 1]:
            del self.indices[id]
            cause = f"several words have the id {id[:40]!r}" if id else "a word has no id"
            report.warn(self._elements[index].sourceline, cause, "give each an id of its own", file=str(self.path))
