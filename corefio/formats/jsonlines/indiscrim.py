"""Reads and writes the records of Hugging Face's `coref-data/*_indiscrim`. A token's keys are CoNLL-U's columns."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, compress, pairwise
from typing import Any

from pydantic import BaseModel, InstanceOf

from corefio.formats import COLUMN_ASPECTS, Aspect, Losses
from corefio.formats.jsonlines.clusters import numbered_chains
from corefio.formats.jsonlines.dialects import speaker_column
from corefio.formats.jsonlines.names import record_id
from corefio.formats.toolkit import (
    Nodes,
    Piece,
    Report,
    WordOffsets,
    break_cycles,
    leave_out_head,
    markable_ids,
    sentences_of,
    standoff_text,
)
from corefio.model import ROOT, Document, Markable, Sentence, Tokens, Zero

TEXT_COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel", "deps", "misc")
COLUMNS = ("id", "text", *TEXT_COLUMNS, "head", "start_char", "end_char")
SENTENCE_KEYS = ("id", "speaker", "text", "tokens")

HOLDS = frozenset(
    {
        *(Aspect.MENTIONS, Aspect.ZERO_MENTIONS, Aspect.CROSSING_MENTIONS, Aspect.DOCUMENTS, Aspect.NAME),
        *(Aspect.WORDS, Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING, Aspect.TEXT, Aspect.EMPTY_NODES),
        *(Aspect.SPEAKERS, Aspect.METADATA),
        *(COLUMN_ASPECTS[name] for name in TEXT_COLUMNS),
    }
)

_NOT_FOR_MISC = re.compile(r"(?:Entity|Bridge|SplitAnte|SpaceAfter)=")


@dataclass
class TokenTable:
    """A record's sentences as columns that run through the document. Zeros count as tokens, in `lengths` too."""

    lengths: Sequence[int]
    speakers: Sequence[str | None]
    columns: Mapping[str, Sequence[Any]]
    unread_keys: Sequence[str] = ()
    """The keys of sentences and tokens that have a value which is not in this table."""


class _InputSentence(BaseModel, defer_build=True, extra="allow"):
    tokens: list[InstanceOf[dict]]  # type: ignore[type-arg]
    speaker: str | None = None


class _InputRecord(BaseModel, defer_build=True):
    sentences: list[_InputSentence] | InstanceOf[TokenTable]
    coref_chains: list[list[tuple[int, int, int]]] | None = None


def is_indiscrim(fields: dict[str, Any]) -> bool:
    match fields.get("sentences"):
        case TokenTable():
            return True
        case [{"tokens": _}, *_]:
            # Beside a raw text, `sentences` may be the user's own data.
            return "coref_chains" in fields or not isinstance(fields.get("text"), str)
    return False


def read_indiscrim(fields: dict[str, Any], piece: Piece, report: Report) -> dict[str, Any]:
    """Returns the fields of the Document. `sentences` may already be a TokenTable, which Parquet can give faster."""
    record = _InputRecord(sentences=fields.pop("sentences"), coref_chains=fields.pop("coref_chains", None))
    table = record.sentences if isinstance(record.sentences, TokenTable) else _table(record.sentences)
    for key in table.unread_keys:
        report.passed_over(Aspect.METADATA, f"the key {key} of sentences or tokens")
    for key in [key for key in ("genre", "meta_data", "text") if key in fields and fields[key] is None]:
        del fields[key]
    cells = {name: text_cells(name, table.columns[name]) for name in TEXT_COLUMNS if name in table.columns}
    columns = {**table.columns, **cells, "text": table.columns.get("text", [None] * sum(table.lengths))}
    is_word = [type(id) is not float or id.is_integer() for id in columns.get("id", ())]
    zeros, lengths = [], table.lengths
    if not all(is_word):
        zeros = _zeros(columns, is_word, lengths)
        lengths = [sum(is_word[start:end]) for start, end in pairwise(accumulate(lengths, initial=0))]
        columns = {name: list(compress(column, is_word)) for name, column in columns.items()}
    sentences = sentences_of(lengths)
    speakers = zip(speaker_column(table.speakers) or (), lengths, strict=False)
    tokens = Tokens(
        form=tuple(columns["text"]),
        head=_heads(columns.get("head"), sentences, piece, report),
        speaker=tuple(chain.from_iterable([name] * length for name, length in speakers)),
        **{name: columns[name] for name in cells},  # type: ignore[arg-type]
    )
    return {
        **_with_text(tokens, columns, fields),
        "sentences": sentences,
        "zeros": zeros,
        **_coreference(record.coref_chains or [], table.lengths, Nodes(len(tokens), zeros), piece, report),
    }


def _table(sentences: list[_InputSentence]) -> TokenTable:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    keys = set().union(*tokens)
    columns = {name: [token.get(name) for token in tokens] for name in COLUMNS if name in keys}
    unread = {key for key in keys.difference(COLUMNS) if any(token.get(key) for token in tokens)}
    for sentence in sentences:
        unread.update(key for key, value in (sentence.model_extra or {}).items() if value and key not in SENTENCE_KEYS)
    lengths = [len(sentence.tokens) for sentence in sentences]
    return TokenTable(lengths, [sentence.speaker for sentence in sentences], columns, sorted(unread))


def text_cells(name: str, column: Sequence[Any]) -> list[str]:
    """Returns the cells without CoNLL-U's `_`. MISC also loses its coreference, which must not reach a resolver."""
    blank = "" if name == "lemma" else "_"
    cells = [cell if type(cell) is str and cell != blank else "" for cell in column]
    if name != "misc":
        return cells
    marked = filter(_NOT_FOR_MISC.search, set(cells))
    cleaned = {cell: "|".join(item for item in cell.split("|") if not _NOT_FOR_MISC.match(item)) for cell in marked}
    return list(map(cleaned.get, cells, cells))


def _zeros(columns: Mapping[str, Sequence[Any]], is_word: Sequence[bool], lengths: Sequence[int]) -> list[Zero]:
    zeros: list[Zero] = []
    for sentence, (start, end) in enumerate(pairwise(accumulate(lengths, initial=0))):
        for node in (node for node in range(start, end) if not is_word[node]):
            ordinal = zeros[-1].ordinal + 1 if node > start and not is_word[node - 1] else 1
            cells = {name: columns[name][node] for name in TEXT_COLUMNS if name in columns}
            form = "" if columns["text"][node] in (None, "_") else columns["text"][node]
            zeros.append(Zero(node - len(zeros), sentence, "empty", ordinal, form, **cells))
    return zeros


def _heads(cells: Sequence[Any] | None, sentences: list[Sentence], piece: Piece, report: Report) -> Any:
    if not cells:
        return None

    fault = partial(leave_out_head, report, piece.line)
    heads: list[int | None] = []
    for start, end in ((sentence.start, sentence.end) for sentence in sentences):
        offsets = {0: ROOT, **dict(enumerate(range(start, end), 1))}
        heads += [offsets.get(cell) if type(cell) in (int, float) else None for cell in cells[start:end]]
    if heads.count(None) > cells.count(None):
        first = next(word for word, head in enumerate(heads) if head is None and cells[word] is not None)
        fault(first, "the head is not a word of the sentence")
    break_cycles(heads, fault)
    return heads


def _with_text(tokens: Tokens, columns: Mapping[str, Sequence[Any]], fields: dict[str, Any]) -> dict[str, Any]:
    """Returns the fields `tokens` and `text`. A text that does not consist of these words stays in the metadata."""
    if not isinstance(text := fields.get("text"), str):
        return {"tokens": tokens}
    starts, ends = columns.get("start_char", ()), columns.get("end_char", ())
    edges = [0, *chain.from_iterable(zip(starts, ends, strict=False)), len(text)]
    are_valid = set(map(type, edges)) == {int} and edges == sorted(edges)
    if not (are_valid and tuple(map(text.__getitem__, map(slice, starts, ends))) == tokens.form):
        if not (found := WordOffsets.found_in(text, tokens.form)):
            return {"tokens": tokens}
        starts, ends = found.starts, found.ends
    spaces = list(map(int.__ne__, ends, [*starts[1:], -1]))
    return {"tokens": tokens.replace(start=starts, end=ends, space_after=spaces), "text": fields.pop("text")}


def _coreference(
    clusters: list[list[tuple[int, int, int]]], lengths: Sequence[int], nodes: Nodes, piece: Piece, report: Report
) -> dict[str, Any]:
    starts = list(accumulate(lengths, initial=0))
    mentions = list(chain.from_iterable(clusters))
    for sentence, first, last in mentions:
        if not (0 <= sentence < len(lengths) and 0 <= first <= last < lengths[sentence]):
            cause = f"the mention {[sentence, first, last]} is not within its sentence"
            report.error(piece.line, cause, "write [sentence, first, last], counting from 0, with the last included")
    report.check()
    ids = markable_ids(len(mentions))
    markables = [
        Markable(id, *nodes.members([(starts[sentence] + first, starts[sentence] + last + 1)]))
        for id, (sentence, first, last) in zip(ids, mentions, strict=True)
    ]
    return {"markables": markables, "chains": numbered_chains(map(len, clusters), ids)}


@dataclass
class IndiscrimRecord:
    """A document in this layout. `first_tokens` holds the first token of each sentence, and then the token count."""

    text: str
    sentence_texts: list[str]
    speakers: list[str | None]
    first_tokens: list[int]
    columns: dict[str, Sequence[Any]]
    chains: list[list[list[int]]]


def indiscrim_record(document: Document, losses: Losses) -> IndiscrimRecord:
    """Converts a document to the columns that both JSON lines and Parquet write."""
    page, nodes = standoff_text(document, losses), Nodes(len(document.tokens), document.zeros)
    zero_counts = Counter(zero.sentence for zero in document.zeros)
    bounds = [(sentence.start, sentence.end) for sentence in document.sentences]
    firsts = list(accumulate((end - start + zero_counts[n] for n, (start, end) in enumerate(bounds)), initial=0))
    texts = [page.text[page.starts[start] : page.ends[end - 1]] if start < end else "" for start, end in bounds]
    columns = _token_columns(document, nodes, losses)
    no_offsets = [None] * len(document.zeros)
    columns["start_char"] = nodes.interleaved(page.starts, no_offsets)
    columns["end_char"] = nodes.interleaved(page.ends, no_offsets)
    mentions = {}
    for markable, (start, end) in zip(document.markables, nodes.ranges(document, losses), strict=True):
        number = bisect_right(firsts, start) - 1
        mentions[markable.id] = [number, start - firsts[number], end - 1 - firsts[number]]
    chains = [[mentions[id] for id in chain.members] for chain in document.chains]
    return IndiscrimRecord(page.text, texts, sentence_speakers(document, losses), firsts, columns, chains)


def indiscrim_line(document: Document, losses: Losses) -> dict[str, Any]:
    """Returns the keys of a JSON line. Its tokens have only the columns that the document fills."""
    record = indiscrim_record(document, losses)
    columns = {name: column for name, column in record.columns.items() if column.count(None) < len(column)}
    tokens = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    rows = zip(record.speakers, record.sentence_texts, pairwise(record.first_tokens), strict=True)
    sentences = [
        {"id": id, "speaker": speaker, "text": text, "tokens": tokens[start:end]}
        for id, (speaker, text, (start, end)) in enumerate(rows, 1)
    ]
    # A text that does not consist of the words is in the metadata, and is written from there.
    text = {} if "text" in document.metadata else {"text": record.text}
    return {"id": record_id(document), **text, "sentences": sentences, "coref_chains": record.chains}


def _token_columns(document: Document, nodes: Nodes, losses: Losses) -> dict[str, Sequence[Any]]:
    """Returns the tokens' columns. A zero has a fractional id, and heads count from 1 within the sentence."""
    tokens, zeros, sentences = document.tokens, document.zeros, document.sentences
    ids = [number for sentence in sentences for number in range(1, sentence.end - sentence.start + 1)]
    zero_ids = (zero.position - sentences[zero.sentence].start + min(max(zero.ordinal, 1), 9) / 10 for zero in zeros)
    columns: dict[str, Sequence[Any]] = {
        "id": nodes.interleaved(ids, zero_ids),
        "text": nodes.interleaved(tokens.form, (zero.form or "_" for zero in zeros)),
    }
    for name in TEXT_COLUMNS:
        cells = nodes.interleaved(getattr(tokens, name) or [""] * len(tokens), (getattr(zero, name) for zero in zeros))
        distinct = sorted(set(cells))
        for cell, read_back in zip(distinct, text_cells(name, distinct), strict=True):
            if cell != read_back:
                losses.add(COLUMN_ASPECTS[name], cell, cells.count(cell))
        columns[name] = [cell or None for cell in cells]
    heads: list[int | None] = [None] * len(tokens)
    for sentence in sentences:
        for word, head in enumerate((tokens.head or ())[sentence.start : sentence.end], sentence.start):
            if head is not None:
                heads[word] = 0 if head == ROOT else head - sentence.start + 1
    columns["head"] = nodes.interleaved(heads, [None] * len(zeros))
    return columns


def sentence_speakers(document: Document, losses: Losses) -> list[str | None]:
    """Returns the speaker of each sentence's first word. A change of speaker inside a sentence is a loss."""
    speakers: list[str | None] = []
    for sentence in document.sentences:
        word_speakers = (document.tokens.speaker or ())[sentence.start : sentence.end]
        (first_speaker,) = speaker_column(word_speakers[:1]) or [""]
        for speaker in word_speakers:
            if speaker != first_speaker:
                losses.add(Aspect.SPEAKERS, speaker or "a word with no speaker, in a sentence that has one")
        speakers.append(first_speaker or None)
    return speakers
