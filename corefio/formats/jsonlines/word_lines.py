"""Writes the lines of the dialects that give a document as a list of words."""

import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from corefio.formats import Aspect, Losses
from corefio.formats.jsonlines import conventions
from corefio.formats.jsonlines.clusters import PRECO_KEY
from corefio.formats.jsonlines.dialects import NO_SPEAKER_MARKS, WordPieces
from corefio.formats.jsonlines.names import doc_key
from corefio.formats.jsonlines.source_keys import source_keys
from corefio.formats.toolkit import count_as_lost
from corefio.model import ROOT, Document, Tokens

Counting = Callable[[int, int], Sequence[int] | None]
"""Converts the first and the last word of a mention to the offsets that a dialect writes."""
_Cell = TypeVar("_Cell")


def inclusive(first: int, last: int) -> tuple[int, int]:
    return first, last


def exclusive(first: int, last: int) -> tuple[int, int]:
    return first, last + 1


def e2e_line(document: Document, losses: Losses) -> dict[str, Any]:
    return {
        "doc_key": doc_key(document, losses),
        "sentences": _by_sentence(document, document.tokens.form),
        "speakers": _by_sentence(document, _speakers(document, losses)),
        "clusters": _clusters(document, inclusive),
    }


def preco_line(document: Document, losses: Losses) -> dict[str, Any]:
    def within_sentence(first: int, last: int) -> tuple[int, int, int]:
        number = document.sentence_index(first)
        start = document.sentences[number].start
        return number, first - start, last + 1 - start

    fields = e2e_line(document, losses)
    del fields["clusters"]
    return fields | {PRECO_KEY: _clusters(document, within_sentence)}


def fastcoref_line(document: Document, losses: Losses) -> dict[str, Any]:
    """fastcoref's loader wants the tokens as one flat list, but the speakers as a list for each sentence."""
    fields = _flat_line(document, "tokens", inclusive, losses)
    if document.tokens.speaker or "speakers" in source_keys(document):
        clusters = fields.pop("clusters")
        fields |= {"speakers": _by_sentence(document, _speakers(document, losses)), "clusters": clusters}
    return fields


def allennlp_line(document: Document, losses: Losses) -> dict[str, Any]:
    return _flat_line(document, "document", inclusive, losses)


def split_text_line(document: Document, losses: Losses) -> dict[str, Any]:
    return _flat_line(document, "text", exclusive, losses)


def wl_coref_line(document: Document, losses: Losses) -> dict[str, Any]:
    """wl-coref's script that finds heads reads `clusters`, but its model reads `span_clusters`. So a line has both."""
    tokens, sentences = document.tokens, document.sentences
    wordless = [sentence for sentence in sentences if sentence.start == sentence.end]
    losses.add(Aspect.SENTENCES, "a sentence with no words", len(wordless))
    syntax: dict[str, Any] = {"pos": tokens.xpos, "deprel": tokens.deprel}
    if tokens.head and None in tokens.head:
        count_as_lost(document, Aspect.DEPENDENCIES, losses)
    elif tokens.head:
        syntax["head"] = [None if head == ROOT else head for head in tokens.head]
    clusters = _clusters(document, exclusive)
    return {
        "document_id": document.name,
        "part_id": document.part,
        "cased_words": tokens.form,
        "sent_id": [number for number, sentence in enumerate(sentences) for _ in range(sentence.start, sentence.end)],
        "speaker": _speakers(document, losses),
        **{key: column for key, column in syntax.items() if column},
        "clusters": clusters,
        "span_clusters": clusters,
    }


def has_source_pieces(document: Document) -> bool:
    """Tells whether the word pieces of the document's line still give its words, sentences and speakers."""
    if conventions.PIECES not in document.conventions:
        return False
    words = WordPieces.model_validate_json(document.conventions[conventions.PIECES]).words()
    tokens = Tokens(**words.columns)
    same_words = (tokens.form, tokens.speaker) == (document.tokens.form, document.tokens.speaker)
    return same_words and tuple(words.sentences) == document.sentences


def counting_in_pieces(document: Document) -> Counting:
    pieces = WordPieces.model_validate_json(document.conventions[conventions.PIECES]).pieces_of_words()
    return lambda first, last: (pieces[first][0], pieces[last][-1]) if 0 <= first <= last < len(pieces) else None


def word_pieces_line(document: Document, losses: Losses) -> dict[str, Any]:
    """Writes the source's own pieces again. The caller has checked them with `has_source_pieces`."""
    pieces = json.loads(document.conventions[conventions.PIECES])
    clusters = _clusters(document, counting_in_pieces(document))
    return {"doc_key": doc_key(document, losses), **pieces, "clusters": clusters}


def _flat_line(document: Document, words_key: str, counting: Counting, losses: Losses) -> dict[str, Any]:
    if len(document.sentences) > 1:
        first = document.sentences[0]
        losses.add(Aspect.SENTENCES, " ".join(document.tokens.form[first.start : first.end]), len(document.sentences))
    clusters = _clusters(document, counting)
    return {"doc_key": doc_key(document, losses), words_key: document.tokens.form, "clusters": clusters}


def _by_sentence(document: Document, cells: Sequence[_Cell]) -> list[Sequence[_Cell]]:
    return [cells[sentence.start : sentence.end] for sentence in document.sentences]


def _clusters(document: Document, counting: Counting) -> list[list[Sequence[int] | None]]:
    offsets = {markable.id: counting(markable.spans[0][0], markable.spans[0][1] - 1) for markable in document.markables}
    return [list(map(offsets.__getitem__, chain.members)) for chain in document.chains]


def _speakers(document: Document, losses: Losses) -> list[str | None]:
    nobody = document.conventions.get(conventions.NO_SPEAKER, "-") or None
    if not (speakers := document.tokens.speaker):
        return [nobody] * len(document.tokens)
    for mark in NO_SPEAKER_MARKS:
        losses.add(Aspect.SPEAKERS, mark, speakers.count(mark))
    return [speaker or nobody for speaker in speakers]
