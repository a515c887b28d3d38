"""Joins the words of a document into a text."""

from collections.abc import Collection
from itertools import accumulate
from operator import add

from corefio.model import Document


def running_text(
    document: Document, *, between_sentences: str = "\n", paragraphs: Collection[int] = ()
) -> tuple[str, list[tuple[int, int]]]:
    """Returns the words as one text, and the character offsets of each word in it.

    Within a sentence the words have their own spacing. `between_sentences` follows each sentence, but a blank line
    stands before each word in `paragraphs`.
    """
    text, starts, ends = text_and_edges(document, between_sentences, paragraphs)
    return text, list(zip(starts, ends, strict=True))


def text_and_edges(
    document: Document, between_sentences: str = "\n", paragraphs: Collection[int] = ()
) -> tuple[str, list[int], list[int]]:
    """Returns the text of `running_text`, the start of each word in it, and the end of each."""
    forms, gaps = document.tokens.form, _gaps(document)
    for sentence in document.sentences:
        if sentence.start < sentence.end:
            gaps[sentence.end - 1] = between_sentences
    for word in paragraphs:
        if word > 0:
            gaps[word - 1] = "\n\n"
    pieces = list(map(add, forms, gaps))
    starts = list(accumulate(map(len, pieces), initial=0))[:-1]
    return "".join(pieces), starts, list(map(add, starts, map(len, forms)))


def sentence_texts(document: Document) -> list[str]:
    """Returns each sentence as it was written, with a multiword token such as "del" in place of its words."""
    forms, gaps = list(document.tokens.form), _gaps(document)
    for token in document.multiword_tokens:
        blanks = [""] * (token.end - token.start - 1)
        forms[token.start : token.end] = [token.form, *blanks]
        gaps[token.start : token.end - 1] = blanks
    pieces = list(map(add, forms, gaps))
    return ["".join(pieces[sentence.start : sentence.end]).strip() for sentence in document.sentences]


def _gaps(document: Document) -> list[str]:
    """Returns what follows each word: a space or nothing."""
    tokens = document.tokens
    if tokens.space_after is None:
        return [" "] * len(tokens)
    return [" " if has_space else "" for has_space in tokens.space_after]


def squeezed(text: str) -> str:
    """Returns the text without its white space."""
    return "".join(text.split())
