"""The headings of a document, and which of its words may be edited."""

import html
import re
from bisect import bisect_left
from functools import cached_property
from itertools import pairwise

from corefio.language.markup import find_prose, markup_of
from corefio.language.markup.prose import Range
from corefio.language.plain_text import paragraph_starts
from corefio.language.spacing import squeezed
from corefio.language.word_pattern import ADDRESS
from corefio.model import Document, Span

_MOST_WORDS_IN_HEADING = 14
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)")


class TextLayout:
    """The headings and the protected words of a document, which the markup of its text shows."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._markup = markup_of(document)

    @cached_property
    def headings(self) -> list[Span]:
        """The words of each heading. In plain text that is a short paragraph with no punctuation at its end."""
        document = self._document
        if self._markup in ("markdown", "html"):
            spans = map(self._words_in, find_prose(document.text or "", self._markup).headings)
            return [span for span in spans if span.start < span.end]
        paragraphs = (Span(start, end) for start, end in pairwise(paragraph_starts(document)))
        return [paragraph for paragraph in paragraphs if self._looks_like_heading(paragraph)]

    @cached_property
    def verbatim(self) -> frozenset[int]:
        """The words that are code, URLs or mail addresses. They are never resolved or edited."""
        document = self._document
        forms = document.tokens.form
        words = {word for word, form in enumerate(forms) if ("." in form or ":" in form) and ADDRESS.fullmatch(form)}
        if self._markup:
            for code in find_prose(document.text or "", self._markup).code:
                words.update(range(*self._words_in(code)))
        return frozenset(words)

    def is_editable(self, start: int, end: int) -> bool:
        """Returns whether these words can be replaced: none is verbatim, and no markup stands among them."""
        if not self.verbatim.isdisjoint(range(start, end)):
            return False
        if not self._markup or start >= end:
            return True
        tokens = self._document.tokens
        source = (self._document.text or "")[(tokens.start or ())[start] : (tokens.end or ())[end - 1]]
        return squeezed(html.unescape(source)) == squeezed("".join(tokens.form[start:end]))

    def escape(self, text: str) -> str:
        """Returns the text as it must be written in the source, so that none of it is read as markup."""
        if self._markup == "html":
            return html.escape(text, quote=False)
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text) if self._markup == "markdown" else text

    def _words_in(self, source_range: Range) -> Span:
        starts = self._document.tokens.start or ()
        return Span(bisect_left(starts, source_range[0]), bisect_left(starts, source_range[1]))

    def _looks_like_heading(self, paragraph: Span) -> bool:
        document, (start, end) = self._document, paragraph
        is_one_sentence = document.sentence_index(start) == document.sentence_index(end - 1)
        last_character = document.tokens.form[end - 1][-1:]
        is_unpunctuated = last_character.isalnum() or last_character == ")"
        return is_one_sentence and is_unpunctuated and end - start <= _MOST_WORDS_IN_HEADING
