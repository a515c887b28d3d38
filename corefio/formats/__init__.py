"""Reading and writing corpora, and what the author of a format plug-in imports."""

from corefio.formats.base import FolderWriter, Format, Writer
from corefio.formats.io.corpus import Corpus, read
from corefio.formats.io.output import LossError, write
from corefio.formats.losses.account import Aspect, Loss, Losses
from corefio.formats.toolkit.source import Piece, Report, Source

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
