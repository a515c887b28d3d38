"""Reading and writing corpora, and what the author of a format plug-in imports."""

from corefio.formats.base import FolderWriter, Format, Writer
from corefio.formats.losses import Aspect, Loss, Losses
from corefio.formats.reading import Corpus, read
from corefio.formats.source import Piece, Report, Source
from corefio.formats.writing import LossError, write

__all__ = [
    "Aspect",
    "Corpus",
    "FolderWriter",
    "Format",
    "Loss",
    "LossError",
    "Losses",
    "Piece",
    "Report",
    "Source",
    "Writer",
    "read",
    "write",
]
