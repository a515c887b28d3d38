"""Finds the words of a document that stand between quotation marks."""

from collections.abc import Iterator
from itertools import pairwise

from corefio.model import Document, Span

# Each mark that can open a quotation, with the marks that can close it.
_CLOSING_MARKS = {
    '"': ('"', "”", "''"),
    "“": ("”", '"', "''"),
    "„": ("“", "”", '"'),
    "``": ("''", '"'),
    "«": ("»",),
    "»": ("«",),
    "「": ("」",),
    "『": ("』",),
    "‘": ("’", "'"),
    "‚": ("‘", "’", "'"),
    "'": ("'", "’"),
    "`": ("'",),
}
OPENING_MARKS = frozenset(_CLOSING_MARKS)
_ALL_MARKS = OPENING_MARKS.union(*_CLOSING_MARKS.values())
_TWO_WAY_MARKS = ('"', "'", "»")
"""These marks open some quotations and close others."""
_APOSTROPHES = ("'", "’")
_MOST_WORDS = 1000
"""A mark that is not closed within this many words is taken for a mistake."""


def quotations(document: Document) -> list[Span]:
    """Returns the outermost quotations, each with its marks.

    A quotation that is not closed ends with its paragraph, or where the same mark opens the next one.
    """
    # Imported here, so that scoring, which needs only the heads of the syntax view, does not load the tokenizer.
    from corefio.language.plain_text import paragraph_starts

    finder = _QuotationFinder(document)
    paragraphs = pairwise([*paragraph_starts(document), len(document.tokens)])
    return [quotation for start, end in paragraphs for quotation in finder.in_paragraph(start, end)]


def inside_marks(document: Document, quotation: Span) -> Span:
    """Returns the words of a quotation without its opening mark, and without its closing mark if it has one."""
    forms, (start, end) = document.tokens.form, quotation
    is_closed = end - start > 1 and forms[end - 1] in _CLOSING_MARKS[forms[start]]
    return Span(start + 1, end - 1 if is_closed else end)


class _QuotationFinder:
    def __init__(self, document: Document) -> None:
        self._tokens = document.tokens
        self._forms = document.tokens.form
        self._sentence_edges = {0, *(sentence.end for sentence in document.sentences)}

    def in_paragraph(self, start: int, end: int) -> Iterator[Span]:
        marks = [word for word in range(start, end) if self._forms[word] in _ALL_MARKS]
        next_free_word = start
        for index, mark in enumerate(marks):
            if mark < next_free_word or not self._can_open(mark):
                continue
            if quotation_end := self._find_end(mark, marks[index + 1 : index + _MOST_WORDS], end):
                yield Span(mark, quotation_end)
                next_free_word = quotation_end

    def _find_end(self, opening: int, later_marks: list[int], paragraph_end: int) -> int | None:
        """Returns the end of the quotation that this mark opens, or None if it opens none."""
        form = self._forms[opening]
        for mark in later_marks:
            if mark - opening > _MOST_WORDS:
                return None
            if self._forms[mark] == form and self._surely_opens(mark):
                # A speech of several paragraphs opens each of them, and closes only the last.
                if mark in self._sentence_edges:
                    return mark
            elif self._forms[mark] in _CLOSING_MARKS[form] and not self._is_apostrophe(mark, opening):
                return mark + 1
        # A single mark that is never closed is more often an apostrophe, as in "the '90s".
        return paragraph_end if paragraph_end - opening <= _MOST_WORDS and form != "'" else None

    def _can_open(self, mark: int) -> bool:
        form, spaces = self._forms[mark], self._tokens.space_after
        if form not in _TWO_WAY_MARKS:
            return form in OPENING_MARKS
        if mark + 1 in self._sentence_edges:
            return False
        if mark in self._sentence_edges:
            return True
        follows_word = self._forms[mark - 1][-1:].isalnum()
        if spaces is None:
            return form != "'" or not follows_word
        # An apostrophe, and the mark for inches, touch the word before them.
        touches_previous = not spaces[mark - 1]
        if spaces[mark]:
            return form == '"' and not touches_previous
        return not (touches_previous and follows_word)

    def _surely_opens(self, mark: int) -> bool:
        if self._forms[mark] not in _TWO_WAY_MARKS:
            return True
        return mark in self._sentence_edges and mark + 1 not in self._sentence_edges

    def _is_apostrophe(self, mark: int, opening: int) -> bool:
        """Returns whether the mark belongs to a word, as in "the otters' den" and "goin' home"."""
        forms, tokens = self._forms, self._tokens
        if forms[mark] not in _APOSTROPHES:
            return False
        if tokens.upos:
            return tokens.upos[mark] == "PART"
        is_before_word = mark + 1 < len(forms) and forms[mark + 1][:1].isalpha()
        return is_before_word and forms[mark - 1].endswith(("s", "in")) and mark - opening > 2
