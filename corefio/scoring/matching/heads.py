"""The part of a mention that a near match must contain: its head, or its minimal span."""

from collections.abc import Sequence

from corefio.language import Syntax, has_syntax
from corefio.model import ROOT, Document, Markable, spans_of
from corefio.scoring.matching.alignment import Placement
from corefio.scoring.matching.spans import Spans, length, positions
from corefio.scoring.settings import Heads, ScoringSettings

_ARTICLES = ("the", "a", "an")


def choose_heads(key: Document, responses: Sequence[Document], settings: ScoringSettings) -> Heads:
    """Returns the user's choice. By default, it is the key's syntax if a side whose heads matter records none."""
    if settings.heads:
        return settings.heads
    if settings.match not in ("head", "partial") or not is_parsed(key):
        return "recorded"
    if not any(markable.has_head for markable in key.markables):
        return "syntax"
    return "syntax" if settings.match == "head" and any(map(_lacks_all_heads, responses)) else "recorded"


def is_parsed(document: Document) -> bool:
    """Tells whether the document has real syntax. Some files fill the column HEAD with 0 and have none."""
    return bool(document.trees) or any(head not in (None, ROOT) for head in document.tokens.head or ())


def needs_head(markable: Markable) -> bool:
    """Tells whether the markable has several words and does not record which is its head."""
    return not markable.has_head and length(markable.spans) > 1


def heading_zero(markable: Markable, side: Placement) -> int | None:
    """Returns the zero that is the markable's head. With no head recorded, that is a zero before all of its words."""
    if not markable.zeros or markable.head is not None or not (zeros := side.zeros_of(markable)):
        return None
    if markable.head_zero in zeros:
        return markable.head_zero
    comes_first = not markable.spans or side.document.zeros[zeros[0]].position <= markable.spans[0].start
    return zeros[0] if comes_first else None


def recorded_head(markable: Markable, side: Placement) -> Spans:
    """Returns the position of the recorded head or, if none is recorded, of the first word or zero."""
    if (zero := heading_zero(markable, side)) is not None:
        return side.of_zero(zero)
    return side.of_word(markable.spans[0].start if markable.head is None else markable.head)


def minimal_spans(markable: Markable, side: Placement, head: Spans | None) -> Sequence[Spans]:
    """Returns the markable's MIN, else `head`. With neither, it is all of the markable except a leading article.

    The last rule is that of section 4 of the MUC-6 task definition.
    """
    if markable.minimal:
        return [side.of_words(spans) for spans in markable.minimal]
    if head:
        return [head]
    whole = side.of_markable(markable)
    first, *rest = markable.words
    if rest and side.document.tokens.form[first].lower() in _ARTICLES:
        article = positions(side.of_word(first))
        return [spans_of(position for position in positions(whole) if position not in article)]
    return [whole]


class SyntaxHeads:
    """Finds the heads of either side's mentions in the syntax of one side."""

    def __init__(self, parsed: Placement) -> None:
        self._parsed = parsed
        self._syntax = Syntax(parsed.document, guess=False)
        self.has_syntax = has_syntax(parsed.document)
        self._head_words: dict[Spans, int | None] = {}

    def head_word(self, spans: Spans) -> int | None:
        """Returns the head among the words at these positions, or None if only zeros are there."""
        if spans not in self._head_words:
            words = self._parsed.words_at(spans)
            self._head_words[spans] = self._syntax.head_among(words) if words else None
        return self._head_words[spans]

    def head(self, spans: Spans) -> Spans:
        word = self.head_word(spans)
        return spans if word is None else self._parsed.of_word(word)


def _lacks_all_heads(document: Document) -> bool:
    return not any(markable.has_head for markable in document.markables) and any(map(needs_head, document.markables))
