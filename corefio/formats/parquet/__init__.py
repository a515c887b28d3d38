"""Hugging Face data sets as Parquet. A row is a record of one of the dialects of jsonlines."""

from collections.abc import Iterator
from importlib.util import find_spec

from corefio.formats import Aspect, Format, Writer, jsonlines, missing_extra
from corefio.formats.toolkit import Piece, Source


def _need_pyarrow() -> None:
    """The reader and the writer import it, so they are imported only when a run needs them."""
    if not find_spec("pyarrow"):
        raise missing_extra("the format parquet", "pyarrow", "data")


def _split(source: Source) -> Iterator[Piece]:
    _need_pyarrow()
    from corefio.formats.parquet.reader import records

    return records(source)


def _writer() -> Writer:
    _need_pyarrow()
    from corefio.formats.parquet.writer import ParquetWriter

    return ParquetWriter()


FORMAT = Format(
    name="parquet",
    description="Hugging Face data sets",
    suffixes=(".parquet",),
    holds=frozenset(
        {
            *(Aspect.MENTIONS, Aspect.ZERO_MENTIONS, Aspect.CROSSING_MENTIONS, Aspect.DOCUMENTS, Aspect.NAME),
            *(Aspect.WORDS, Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING, Aspect.TEXT, Aspect.EMPTY_NODES),
            *(Aspect.LEMMAS, Aspect.UPOS, Aspect.XPOS, Aspect.FEATURES, Aspect.DEPENDENCIES),
            *(Aspect.ENHANCED_DEPENDENCIES, Aspect.MISC, Aspect.SPEAKERS, Aspect.METADATA),
        }
    ),
    recognises_bytes=lambda head: head.startswith(b"PAR1") and not head[4:5].isalnum() and not head[4:5].isspace(),
    split=_split,
    parse=jsonlines.FORMAT.parse,
    options=jsonlines.FORMAT.options,
    writer=_writer,
    uses=frozenset(),
)
