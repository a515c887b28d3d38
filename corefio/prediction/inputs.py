"""Turns the arguments of `predict` into documents."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from numbers import Integral
from os import PathLike
from typing import Any, NamedTuple

from corefio.corpus.reading import Corpus
from corefio.language import document_language, running_text
from corefio.language.markup import MARKUP
from corefio.language.plain_text import document_from_text
from corefio.language.tokenizer import TokenizedText, sentences_at
from corefio.model import Document, Tokens
from corefio.support.errors import UsageError

Text = str | Document | PathLike[str]
Speakers = str | Sequence[str] | Sequence[Sequence[str]] | Sequence[tuple[int, int, str | None]]

_LINE = re.compile(r"\S[^\r\n]*")


class GivenText(NamedTuple):
    """A document to resolve, and the string whose characters its offsets count."""

    text: str
    document: Document


def given_texts(
    texts: object, words: object, speakers: Any, language: str | None, markup: str | None
) -> tuple[list[GivenText], bool]:
    """Returns the texts to resolve, and whether a single text was given rather than a list."""
    if (texts is None) == (words is None):
        raise UsageError("predict takes either texts or words", 'write predict("Ida sang.") or predict(words=[...])')
    if markup and words is not None:
        raise UsageError("markup does not apply to words", "give the text as a string, or leave out markup")
    items, is_one = _texts(texts, language, markup) if words is None else _tokenized_texts(words)
    turns = [None] * len(items) if speakers is None else [speakers] if is_one else list(speakers)
    if len(turns) != len(items) or (isinstance(speakers, str) and not is_one):
        raise UsageError(f"speakers does not have one entry for each of {len(items)} texts", "give None for unknown")
    inputs = []
    for number, (item, turn) in enumerate(zip(items, turns, strict=True), 1):
        text, document = _given(item, "text" if is_one else f"text-{number}", language, markup)
        document = document.replace(language=language or document.language or document_language(document) or None)
        inputs.append(GivenText(text, document if turn is None else _with_speakers(document, turn)))
    return inputs, is_one


def _texts(texts: object, language: str | None, markup: str | None) -> tuple[list[str | Document], bool]:
    if isinstance(texts, PathLike):
        # Every other markup is also the name of a format.
        format, options = (None, {MARKUP: markup}) if markup == "none" else (markup, None)
        documents = list(Corpus(texts, format, language=language, options=options))
        return [*documents], len(documents) == 1
    if isinstance(texts, str | Document):
        return [texts], True
    if isinstance(texts, bytes | Mapping) or not isinstance(texts, Iterable):
        raise UsageError(f"expected a text, and got {type(texts).__name__}", "give a string, or a list of strings")
    items: list[str | Document] = []
    for number, item in enumerate(texts, 1):
        if not isinstance(item, str | Document | PathLike):
            remedy = "give text that is cut into words as words=" if isinstance(item, list) else "give strings only"
            raise UsageError(f"text {number} is {item!r:.40}, which is not a string", remedy)
        items += _texts(item, language, markup)[0]
    return items, False


def _tokenized_texts(words: Any) -> tuple[list[str | Document], bool]:
    depth = _depth(words)
    if depth not in (1, 2, 3):
        raise UsageError("words is not a list of words or of sentences", 'write words=[["Ida", "sang", "."], ...]')
    texts = words if depth == 3 else [words]
    return [_from_words(text) for text in texts], depth < 3


def _depth(value: Any) -> int:
    """Returns how deeply lists are nested around strings, or -1 if the nesting is uneven or holds other values."""
    if isinstance(value, str):
        return 0
    if not isinstance(value, list | tuple):
        return -1
    depths = {_depth(item) for item in value if item not in ([], ())}
    if not depths:
        return 2 if value else 1  # Every sentence is empty, or there are no words.
    return depths.pop() + 1 if len(depths) == 1 and -1 not in depths else -1


def _from_words(words: Sequence[Any]) -> Document:
    """Makes a document whose text is the words joined by spaces. A flat list is split at its punctuation."""
    is_flat = all(isinstance(word, str) for word in words)
    forms: list[str] = list(words) if is_flat else [word for sentence in words for word in sentence]
    text, offsets = running_text(Document(name="text", tokens=Tokens(form=tuple(forms))), between_sentences="")
    if is_flat:
        starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
        breaks = TokenizedText(text, starts, ends).sentence_starts(0, len(text))
    else:
        breaks = accumulate(map(len, words))
    sentences = sentences_at(breaks, len(forms))
    return Document(name="text", text=text, tokens=Tokens.from_text(text, offsets), sentences=sentences)


def _given(item: str | Document, name: str, language: str | None, markup: str | None) -> GivenText:
    if isinstance(item, str):
        return GivenText(item, document_from_text(item, name, language=language, markup=markup))
    document = with_text(item)
    return GivenText(document.text or "", document)


def with_text(document: Document) -> Document:
    """Returns the document with a text and character offsets. One that has only words gets a line for each sentence."""
    if document.text is not None and (document.tokens.start is not None or not len(document.tokens)):
        return document
    text, offsets = running_text(document)
    tokens = document.tokens.replace(start=[start for start, _ in offsets], end=[end for _, end in offsets])
    return document.replace(text=text, tokens=tokens)


def _with_speakers(document: Document, speakers: Any) -> Document:
    """Gives each word its speaker, and starts a new sentence wherever the speaker changes."""
    starts = document.tokens.start or ()
    column = [""] * len(starts)
    for start, end, name in _turns(document, speakers):
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        column[first:last] = ["" if name is None else str(name)] * (last - first)
    document = document.replace(tokens=document.tokens.replace(speaker=column))
    if document.tokens.head or document.trees or document.zeros:
        return document
    changes = (word for word, (before, after) in enumerate(pairwise(column), 1) if before != after)
    breaks = [*changes, *(sentence.start for sentence in document.sentences)]
    return document.replace(sentences=sentences_at(breaks, len(column)))


def _turns(document: Document, speakers: Any) -> list[tuple[int, int, object]]:
    """Returns `(start, end, speaker)` for each turn, in characters."""
    text, starts, ends = document.text or "", document.tokens.start or (), document.tokens.end or ()
    if isinstance(speakers, str):
        return [(0, len(text), speakers)]
    names = list(speakers)
    if all(isinstance(entry, list | tuple) for entry in names):
        if all(map(_is_turn, names)):
            return names
        names = [name for sentence in names for name in sentence]
    units = {
        "lines": [line.span() for line in _LINE.finditer(text)],
        "sentences": [
            (starts[sentence.start], ends[sentence.end - 1])
            for sentence in document.sentences
            if sentence.start < sentence.end
        ],
        "words": list(zip(starts, ends, strict=True)),
    }
    for ranges in units.values():
        if len(ranges) == len(names):
            return [(start, end, name) for (start, end), name in zip(ranges, names, strict=True)]
    counts = ", ".join(f"{unit}: {len(ranges)}" for unit, ranges in units.items())
    raise UsageError(
        f"there are {len(names)} speakers for {document.name} ({counts})",
        "give one for each line, sentence or word, or (start, end, name) in characters",
    )


def _is_turn(entry: Sequence[object]) -> bool:
    """Returns whether this is `(start, end, name)`, and not the speakers of a sentence of three words."""
    return len(entry) == 3 and isinstance(entry[0], Integral) and isinstance(entry[2], str | None)
