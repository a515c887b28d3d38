"""From the rows of a Parquet file to records. In a message, a row's number stands for a line's."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import pyarrow as pa
from pyarrow import parquet
from pydantic_core import to_jsonable_python

from corefio.formats import CorefioError
from corefio.formats.jsonlines.indiscrim import COLUMNS, TokenTable
from corefio.formats.jsonlines.ontonotes import is_ontonotes, parts
from corefio.formats.toolkit import MAX_DOCUMENT_CHARACTERS, Piece, Source

_ROWS_AT_ONCE = 16
_BUFFER_BYTES = 1 << 20
_LABELLED = ("pos_tags", "named_entities")


def records(source: Source) -> Iterator[Piece]:
    """A piece for each document, whose data is its record."""
    with source.open() as stream:
        try:
            file = parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            labels = _class_labels(file.schema_arrow)
            batches = file.iter_batches(_ROWS_AT_ONCE, use_threads=False)
            rows = (batch.slice(at, 1) for batch in batches for at in range(len(batch)))
            for number, row in zip(count(1), rows, strict=False):
                if row.get_total_buffer_size() > MAX_DOCUMENT_CHARACTERS < row.nbytes:
                    cause = f"a row is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} bytes"
                    raise CorefioError(cause, "divide it into several documents", source.label, number)
                record = _record(row)
                for each in parts(_with_labels(record, labels)) if is_ontonotes(record) else [record]:
                    yield source.piece("", number, number, data=each)
        except (pa.ArrowException, OSError, ValueError) as error:
            cause = f"this is not Parquet, or it is damaged ({' '.join(str(error).split())[:100]})"
            raise CorefioError(
                cause, "get the file again; a Git LFS pointer is not the file", source.label, 1
            ) from error


def _record(row: pa.RecordBatch) -> dict[str, Any]:
    """A column that is null in this row is no key of its record."""
    record = {}
    for name, column in zip(row.schema.names, row.columns, strict=True):
        value = (_token_table(column) if name == "sentences" else None) or column[0].as_py()
        if isinstance(value, TokenTable) or name in ("sentences", "coref_chains"):
            record[name] = value
        elif value is not None:
            record[name] = to_jsonable_python(value, bytes_mode="base64", fallback=str)
    return record


def _token_table(column: pa.Array) -> TokenTable | None:
    """Indiscrim sentences as columns, which is many times faster than making an object of each token."""
    sentences = _fields(column)
    if "tokens" not in sentences or "text" not in (tokens := _fields(sentences["tokens"])):
        return None
    lengths = [length or 0 for length in sentences["tokens"].value_lengths().to_pylist()]
    speakers = sentences["speaker"].cast(pa.string()).to_pylist() if "speaker" in sentences else []
    wanted = [name for name in COLUMNS if name in tokens and tokens[name].null_count < len(tokens[name])]
    return TokenTable(lengths, speakers, {name: _cells(tokens[name]) for name in wanted})


def _fields(lists: pa.Array) -> dict[str, pa.Array]:
    """The fields of all the items, if this is an array of lists of structs."""
    is_list = pa.types.is_list(lists.type) or pa.types.is_large_list(lists.type)
    if not (is_list and pa.types.is_struct(lists.type.value_type)):
        return {}
    return dict(zip((field.name for field in lists.type.value_type), lists.flatten().flatten(), strict=True))


def _cells(column: pa.Array) -> Sequence[Any]:
    """NumPy makes Python's objects faster than Arrow does, but turns a null among numbers into NaN."""
    is_plain = pa.types.is_string(column.type) or (pa.types.is_primitive(column.type) and not column.null_count)
    cells: list[Any] = column.to_numpy(zero_copy_only=False).tolist() if is_plain else column.to_pylist()
    return cells


def _class_labels(schema: pa.Schema) -> dict[str, dict[int, str]]:
    """The names that `datasets` stores for the numbers in each labelled column, wherever it has nested them."""
    labels: dict[str, dict[int, str]] = {}

    def note(described: dict[str, Any]) -> dict[str, Any]:
        for key in _LABELLED:
            match described.get(key):
                case {"feature": {"names": list(names)}} | [{"names": list(names)}]:
                    labels[key] = dict(enumerate(names))
        return described

    json.loads((schema.metadata or {}).get(b"huggingface", b"{}"), object_hook=note)
    return labels


def _with_labels(record: dict[str, Any], labels: dict[str, dict[int, str]]) -> dict[str, Any]:
    for sentence in filter(None, record["sentences"]):
        for key, names in labels.items():
            sentence[key] = [names.get(number, "") for number in sentence.get(key) or ()]
    return record
