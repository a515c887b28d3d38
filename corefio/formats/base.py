"""The one signature through which every format meets the model."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.model import Document


class Writer:
    """Turns documents into text. One writer serves a whole run, which may be several files.

    Documents arrive fitted to what the format `holds`, and those losses are already counted. The writer adds the
    finer ones: whatever else would not read back as it is.
    """

    def render(self, document: Document, stem: str, losses: Losses) -> str:
        """The document's text. `stem` is the name that a reader of this file gives a nameless first document."""
        raise NotImplementedError

    def finish(self) -> str:
        """What ends the current file."""
        return ""


class FolderWriter:
    """The writer of a format that needs several files. It gives their texts by path within the folder."""

    def start(self, destination: Path) -> None:
        """A look at the folder as it is before the run, if it exists."""

    def render(self, document: Document, stem: str, losses: Losses) -> Mapping[str, str]:
        """The document's files. `stem` is safe as a file name, and is this document's alone."""
        raise NotImplementedError

    def finish(self) -> Mapping[str, str]:
        """The files that all documents share."""
        return {}


def _one_piece(source: Source) -> Iterator[Piece]:
    yield source.piece(source.text())


@dataclass(frozen=True, kw_only=True)
class Format:
    """A format: how to know it, read it and write it, and what it can hold.

    Reading has two steps. `split` cuts a file into one piece a document, cheaply and streaming; `parse` turns a piece
    into a document, perhaps in another process. So one bad document spoils no other.
    """

    name: str
    description: str
    suffixes: tuple[str, ...]
    """In lower case. The first is given to the files that we write."""
    holds: frozenset[Aspect]
    recognises: Callable[[str], object] = lambda head: False
    """Whether a file that starts with this text is surely of this format."""
    split: Callable[[Source], Iterator[Piece]] = _one_piece
    parse: Callable[[Piece, Report], Document] | None = None
    writer: Callable[[], Writer | FolderWriter] | None = None
    companions: tuple[str, ...] = ()
    """Suffixes of files that the reader finds by itself, and so are not reported as passed over."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The reader's options, each with what it settles."""
