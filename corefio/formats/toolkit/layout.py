"""Converts between a text and its words. Readers find the words of a text, and writers make a text of words."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from corefio.formats.toolkit.source import Piece, Report
from corefio.language import document_from_text, markup_of
from corefio.language.markup import MARKUP
from corefio.language.plain_text import TEXT_OPTIONS, text_fields
from corefio.language.spacing import text_and_edges
from corefio.language.tokenizer import TokenizedText
from corefio.model import Document
from corefio.model.losses import Aspect, Losses

TOKENIZER_OPTIONS = TEXT_OPTIONS
"""The read options of a format whose reader calls `tokenized`."""

_UNREADABLE = re.compile(r"\0|\A\ufeff")


def tokenized(
    text: str, edges: Iterable[int], options: Mapping[str, str], language: str | None = None
) -> dict[str, Any]:
    """Tokenizes a text, and returns the fields `text`, `tokens`, `sentences` and `conventions` of a Document.

    There will be a word boundary at each of the character offsets in `edges`. `options` are the source's read options.
    """
    return text_fields(text, language, None, edges, options)


def read_text(piece: Piece, report: Report, markup: str | None = None) -> Document:
    """Parses a file that is one text with no annotation. The read option `markup` overrides the argument."""
    source = piece.source
    markup = source.options.get(MARKUP, markup)
    document = document_from_text(
        piece.text, piece.default_name, language=source.language, markup=markup, options=source.options
    )
    if not document.tokens:
        report.warn(1, "the file holds no text", "check that it is the right one")
    return document.replace(name_is_stem=True)


def own_text(document: Document, losses: Losses) -> TokenizedText | None:
    """Returns the document's text if it consists only of the words, white space and markup that we know.

    Any other text would be read back as different words, so it counts as a loss and the result is None.
    """
    text, tokens = document.text, document.tokens
    if text is None:
        return None
    starts, ends = list(tokens.start or ()), list(tokens.end or ())
    forms = tuple(text[start:end] for start, end in zip(starts, ends, strict=True))
    between = "".join(text[end:start] for end, start in zip([0, *ends], [*starts, len(text)], strict=True))
    if markup_of(document) or (forms == tokens.form and not between.strip()):
        return TokenizedText(text, starts, ends)
    losses.add(Aspect.TEXT, text.strip())
    return None


def made_text(document: Document) -> TokenizedText:
    """Builds a text from the document's words and their spacing, with one sentence on each line."""
    return TokenizedText(*text_and_edges(document))


def plain_page(document: Document, losses: Losses) -> TokenizedText:
    """Returns the text for a format without escapes. A NUL or a leading BOM would not read back, so it is replaced."""
    return _replace_unsafe(own_text(document, losses) or made_text(document), _UNREADABLE, losses)


def standoff_text(document: Document, losses: Losses, unsafe: re.Pattern[str] | None = None) -> TokenizedText:
    """Returns the text for a format that locates words or mentions by character offsets.

    This is the document's own text if the words match it. Otherwise a text is built from the words. `unsafe` matches
    the single characters that the format cannot hold. Each of them becomes U+FFFD and counts as a loss.
    """
    text, tokens = document.text, document.tokens
    starts, ends = list(tokens.start or ()), list(tokens.end or ())
    if text is not None and tokens.form == tuple(map(text.__getitem__, map(slice, starts, ends))):
        page = TokenizedText(text, starts, ends)
    elif text is not None and markup_of(document):
        # The offsets must count in the user's source, even if a word then reads back as "&amp;".
        page = TokenizedText(text, starts, ends)
        for form, start, end in zip(tokens.form, starts, ends, strict=True):
            if form != text[start:end]:
                losses.add(Aspect.WORDS, form)
    else:
        page = made_text(document)
        if text is not None:
            losses.add(Aspect.TEXT, text.strip())
        for sentence in document.sentences:
            if sentence.start < sentence.end and not tokens[sentence.end - 1].space_after:
                losses.add(Aspect.SPACING, tokens.form[sentence.end - 1])
    if not (unsafe and unsafe.search(page.text)):
        return page
    between = "".join(page.text[end:start] for end, start in zip([0, *page.ends], [*page.starts, None], strict=True))
    losses.add(Aspect.TEXT, "a control character between words", len(unsafe.findall(between)))
    return _replace_unsafe(page, unsafe, losses)


def _replace_unsafe(page: TokenizedText, unsafe: re.Pattern[str], losses: Losses) -> TokenizedText:
    text = unsafe.sub("\ufffd", page.text)
    if text != page.text:
        for start, end in zip(page.starts, page.ends, strict=True):
            if text[start:end] != page.text[start:end]:
                losses.add(Aspect.WORDS, page.text[start:end])
    return TokenizedText(text, page.starts, page.ends)
