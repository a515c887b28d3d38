"""From documents to Parquet, in the layout of Hugging Face's `coref-data/*_indiscrim`."""

import io
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from corefio.formats import Aspect, Losses, ParallelWriter
from corefio.formats.jsonlines.dialects import speaker_column
from corefio.formats.jsonlines.indiscrim import TEXT_COLUMNS, text_cells
from corefio.formats.jsonlines.reader import id_and_part
from corefio.formats.toolkit import Nodes, standoff_text
from corefio.model import ROOT, Document

_TOKEN = pa.struct(
    [
        ("id", pa.float64()),
        *((name, pa.string()) for name in ("text", *TEXT_COLUMNS)),
        *((name, pa.int64()) for name in ("head", "start_char", "end_char")),
    ]
)
_SENTENCE = pa.struct(
    [("id", pa.int64()), ("speaker", pa.string()), ("text", pa.string()), ("tokens", pa.list_(_TOKEN))]
)
_SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("text", pa.string()),
        ("sentences", pa.list_(_SENTENCE)),
        ("coref_chains", pa.list_(pa.list_(pa.list_(pa.int64())))),
        ("genre", pa.string()),
        ("meta_data", pa.struct([("comment", pa.string())])),
    ]
)
_ASPECTS = (
    *(Aspect.LEMMAS, Aspect.UPOS, Aspect.XPOS, Aspect.FEATURES),
    *(Aspect.DEPENDENCIES, Aspect.ENHANCED_DEPENDENCIES, Aspect.MISC),
)
_ROW_GROUP_BYTES = 1 << 23


class ParquetWriter(ParallelWriter):
    """Rows wait until they fill a row group. The file's bytes are handed on as pyarrow writes them."""

    def __init__(self) -> None:
        self._sink = io.BytesIO()
        self._file: parquet.ParquetWriter | None = None
        self._rows: list[pa.RecordBatch] = []
        self._size = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker only drafts, so its copy starts afresh."""
        return type(self), ()

    def draft(self, document: Document, stem: str, losses: Losses) -> pa.RecordBatch:
        return _row(document, losses)

    def complete(self, draft: pa.RecordBatch, losses: Losses) -> bytes:
        self._rows.append(draft)
        self._size += draft.get_total_buffer_size()
        if self._size > _ROW_GROUP_BYTES:
            self._write_rows()
        return self._written()

    def finish(self) -> bytes:
        self._write_rows().close()
        self._file = None
        return self._written()

    def _write_rows(self) -> parquet.ParquetWriter:
        self._file = self._file or parquet.ParquetWriter(self._sink, _SCHEMA)
        if self._rows:
            self._file.write_table(pa.Table.from_batches(self._rows))
        self._rows, self._size = [], 0
        return self._file

    def _written(self) -> bytes:
        data = self._sink.getvalue()
        self._sink.seek(0)
        self._sink.truncate()
        return data


def _row(document: Document, losses: Losses) -> pa.RecordBatch:
    page, nodes = standoff_text(document, losses), Nodes(len(document.tokens), document.zeros)
    zeros = Counter(zero.sentence for zero in document.zeros)
    lengths = (each.end - each.start + zeros[number] for number, each in enumerate(document.sentences))
    firsts = list(accumulate(lengths, initial=0))
    texts = [
        page.text[page.starts[each.start] : page.ends[each.end - 1]] if each.start < each.end else ""
        for each in document.sentences
    ]
    columns = (range(1, len(texts) + 1), _speakers(document, losses), texts)
    tokens = pa.ListArray.from_arrays(pa.array(firsts, pa.int32()), _tokens(document, nodes, page, losses))
    arrays = [*(pa.array(column, field.type) for column, field in zip(columns, _SENTENCE, strict=False)), tokens]
    sentences = pa.ListArray.from_arrays([0, len(texts)], pa.StructArray.from_arrays(arrays, fields=list(_SENTENCE)))
    places = {}
    for markable, (start, end) in zip(document.markables, nodes.ranges(document, losses), strict=True):
        sentence = bisect_right(firsts, start) - 1
        places[markable.id] = [sentence, start - firsts[sentence], end - 1 - firsts[sentence]]
    values = {
        "id": _id(document),
        "text": page.text,
        "coref_chains": [[places[id] for id in chain.members] for chain in document.chains],
        **_metadata(document, losses),
    }
    cells = [
        sentences if each.name == "sentences" else pa.array([values.get(each.name)], each.type) for each in _SCHEMA
    ]
    return pa.RecordBatch.from_arrays(cells, schema=_SCHEMA)


def _tokens(document: Document, nodes: Nodes, page: Any, losses: Losses) -> pa.StructArray:
    """A zero has a fractional id. Heads count from 1 within the sentence."""
    tokens, zeros, sentences = document.tokens, document.zeros, document.sentences
    nothing, heads = [None] * len(zeros), tokens.head or [None] * len(tokens)
    ids = [number for each in sentences for number in range(1, each.end - each.start + 1)]
    zero_ids = (zero.position - sentences[zero.sentence].start + min(max(zero.ordinal, 1), 9) / 10 for zero in zeros)
    columns = [nodes.interleaved(ids, zero_ids), nodes.interleaved(tokens.form, (zero.form or "_" for zero in zeros))]
    for name, aspect in zip(TEXT_COLUMNS, _ASPECTS, strict=True):
        cells = nodes.interleaved(getattr(tokens, name) or [""] * len(tokens), (getattr(zero, name) for zero in zeros))
        distinct = list(set(cells))
        for cell in sorted(
            cell for cell, back in zip(distinct, text_cells(name, distinct), strict=True) if cell != back
        ):
            losses.add(aspect, cell, cells.count(cell))
        columns.append([cell or None for cell in cells])
    counted = [
        None if head is None else 0 if head == ROOT else head - each.start + 1
        for each in sentences
        for head in heads[each.start : each.end]
    ]
    columns += [nodes.interleaved(column, nothing) for column in (counted, page.starts, page.ends)]
    arrays = [pa.array(column, field.type) for column, field in zip(columns, _TOKEN, strict=True)]
    return pa.StructArray.from_arrays(arrays, fields=list(_TOKEN))


def _speakers(document: Document, losses: Losses) -> list[str | None]:
    """A sentence has one speaker, that of its first word."""
    speakers: list[str | None] = []
    for sentence in document.sentences:
        own = (document.tokens.speaker or ())[sentence.start : sentence.end]
        (speaker,) = speaker_column(own[:1]) or [""]
        for other in (each for each in own if each != speaker):
            losses.add(Aspect.SPEAKERS, other or "nobody, within another's sentence")
        speakers.append(speaker or None)
    return speakers


def _id(document: Document) -> str:
    id = document.name
    return f"{id}/part_{document.part}" if document.part or id_and_part(id)[0] != id else id


def _metadata(document: Document, losses: Losses) -> dict[str, Any]:
    """The metadata for which the layout has a column."""
    kept: dict[str, Any] = {}
    for key, value in document.metadata.items():
        match key, value:
            case "genre", str():
                kept[key] = value
            case "meta_data", {"comment": str(), **others} if not others:
                kept[key] = value
            case _:
                losses.add(Aspect.METADATA, key)
    return kept
