"""The records of Hugging Face's `coref-data/*_indiscrim`: sentences of tokens whose keys are CoNLL-U's columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress, pairwise
from typing import Any

from pydantic import BaseModel, InstanceOf

from corefio.formats.jsonlines.clusters import numbered_chains
from corefio.formats.jsonlines.dialects import sentences_of, speaker_column
from corefio.formats.toolkit import Nodes, Piece, Report, WordOffsets, break_cycles, markable_ids
from corefio.model import ROOT, Markable, Sentence, Tokens, Zero

TEXT_COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel", "deps", "misc")
COLUMNS = ("id", "text", *TEXT_COLUMNS, "head", "start_char", "end_char")

_NOT_FOR_MISC = re.compile(r"(?:Entity|Bridge|SplitAnte|SpaceAfter)=")


@dataclass
class TokenTable:
    """A record's sentences as columns. `columns` run through the document, and count zeros as `lengths` do."""

    lengths: Sequence[int]
    speakers: Sequence[str | None]
    columns: Mapping[str, Sequence[Any]]


class _Sentence(BaseModel, defer_build=True):
    tokens: list[InstanceOf[dict]]  # type: ignore[type-arg]
    speaker: str | None = None


class _Record(BaseModel, defer_build=True):
    sentences: list[_Sentence] | InstanceOf[TokenTable]
    coref_chains: list[list[tuple[int, int, int]]] | None = None


def is_indiscrim(fields: dict[str, Any]) -> bool:
    match fields.get("sentences"):
        case TokenTable() | [{"tokens": _}, *_]:
            return True
    return False


def read_indiscrim(fields: dict[str, Any], piece: Piece, report: Report) -> dict[str, Any]:
    """The Document's fields. `sentences` may be a TokenTable already, as Parquet gives it faster."""
    record = _Record(sentences=fields.pop("sentences"), coref_chains=fields.pop("coref_chains", None))
    table = record.sentences if isinstance(record.sentences, TokenTable) else _table(record.sentences)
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


def _table(sentences: list[_Sentence]) -> TokenTable:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    keys = set().union(*tokens)
    columns = {name: [token.get(name) for token in tokens] for name in COLUMNS if name in keys}
    return TokenTable([len(each.tokens) for each in sentences], [each.speaker for each in sentences], columns)


def text_cells(name: str, column: Sequence[Any]) -> list[str]:
    """The cells less CoNLL-U's `_`, and MISC less the chains, which must not reach a resolver."""
    blank = "" if name == "lemma" else "_"
    cells = [cell if type(cell) is str and cell != blank else "" for cell in column]
    if name != "misc":
        return cells
    marked = filter(_NOT_FOR_MISC.search, set(cells))
    less = {cell: "|".join(item for item in cell.split("|") if not _NOT_FOR_MISC.match(item)) for cell in marked}
    return list(map(less.get, cells, cells))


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

    def fault(word: int, cause: str) -> None:
        report.warn(piece.line, f"at word {word + 1}, {cause}", "that head is left out")

    heads: list[int | None] = []
    for each in sentences:
        offsets = {0: ROOT, **dict(enumerate(range(each.start, each.end), 1))}
        heads += [offsets.get(cell) if type(cell) in (int, float) else None for cell in cells[each.start : each.end]]
    if heads.count(None) > cells.count(None):
        first = next(word for word, head in enumerate(heads) if head is None and cells[word] is not None)
        fault(first, "the head is no word")
    break_cycles(heads, fault)
    return heads


def _with_text(tokens: Tokens, columns: Mapping[str, Sequence[Any]], fields: dict[str, Any]) -> dict[str, Any]:
    """The tokens and their text. A text that is not made of these words stays among the fields."""
    if not isinstance(text := fields.get("text"), str):
        return {"tokens": tokens}
    starts, ends = columns.get("start_char", ()), columns.get("end_char", ())
    edges = [0, *chain.from_iterable(zip(starts, ends, strict=False)), len(text)]
    are_sound = set(map(type, edges)) == {int} and edges == sorted(edges)
    if not (are_sound and tuple(map(text.__getitem__, map(slice, starts, ends))) == tokens.form):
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
