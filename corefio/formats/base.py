"""The contract between a format and the rest of corefio."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.model import Document
from corefio.model.losses import Aspect, Losses


class Writer:
    """Turns documents into text, or into bytes. One writer serves a whole run, which may be several files.

    Each document arrives already reduced to what the format `holds`, and those losses are counted. The writer adds
    the remaining losses: anything else that would not be read back as it is.
    """

    holds: frozenset[Aspect] | None = None
    """What the format holds with this writer's options, if that differs from what the format declares."""
    suffix: str | None = None
    """The suffix of the files in a folder, if this writer's options need another than the format's first."""

    def render(self, document: Document, stem: str, losses: Losses) -> str | bytes:
        """Returns the document's text. `stem` is the name that a reader would give a first document that has none."""
        raise NotImplementedError

    def finish(self) -> str | bytes | Iterable[str | bytes]:
        """Returns the end of the current file. A long ending may come in pieces."""
        return ""

    def companions(self) -> Mapping[str, str | bytes]:
        """Returns the files, by name, that go beside the output when the run ends. An existing file is kept."""
        return {}


class ParallelWriter(Writer):
    """A writer that does its work in the workers, in two steps. One that keeps no state needs only `draft`."""

    def holds_for(self, document: Document) -> frozenset[Aspect] | None:
        """Returns what the writer holds of this document, if that differs, as it may in the document's own dialect."""
        return None

    def suffix_for(self, document: Document) -> str | None:
        """Returns the suffix of this document's file in a folder, if that differs from the suffix of the others."""
        return None

    def draft(self, document: Document, stem: str, losses: Losses) -> Any:
        """Returns the document's text, except for what depends on earlier documents, such as corpus-wide ids.

        A worker calls this on its own copy of the writer, so the writer's state is at best a guess.
        """
        raise NotImplementedError

    def complete(self, draft: Any, losses: Losses) -> str | bytes | None:
        """Returns the finished text. The main process calls this for each draft in order, so it must be quick.

        If the draft rests on a wrong guess, it returns None and adds no loss. This writer then drafts the document
        again, and the workers get a new copy of the writer. That is slow, so it must be rare.
        """
        assert isinstance(draft, str | bytes), "a writer whose drafts are not text must complete them"
        return draft

    def render(self, document: Document, stem: str, losses: Losses) -> str | bytes:
        """Drafts and completes the document in one process."""
        text = self.complete(self.draft(document, stem, losses), losses)
        assert text is not None, "a writer must accept a draft that it has just made"
        return text


class FolderWriter:
    """The writer of a format that needs several files. It returns their contents by their paths in the folder."""

    def start(self, destination: Path) -> None:
        """Inspects the output folder, which may not exist yet, before anything is written."""

    def render(self, document: Document, stem: str, losses: Losses) -> Mapping[str, str | bytes]:
        """Returns the document's files. `stem` is safe as a file name, and no other document has it."""
        raise NotImplementedError

    def finish(self) -> Mapping[str, str | bytes]:
        """Returns the files that all documents share."""
        return {}


class ParallelFolderWriter(FolderWriter):
    """A folder's writer that does its work in the workers, in the two steps of a ParallelWriter."""

    def draft(self, document: Document, stem: str, losses: Losses) -> Any:
        """Returns what the document's files will hold. A worker calls this on its own copy of the writer."""
        raise NotImplementedError

    def complete(self, draft: Any, losses: Losses) -> Mapping[str, str | bytes]:
        """Returns the document's files. The main process calls this for each draft, in order."""
        raise NotImplementedError

    def render(self, document: Document, stem: str, losses: Losses) -> Mapping[str, str | bytes]:
        return self.complete(self.draft(document, stem, losses), losses)


def _one_piece(source: Source) -> Iterator[Piece]:
    yield source.piece(source.text())


@dataclass(frozen=True, kw_only=True)
class Format:
    """A file format: how to detect, read and write it, and what it can hold.

    Reading has two steps. `split` streams through a file and cuts it into one piece for each document. `parse` turns
    a piece into a document, perhaps in another process. So one bad document does not affect the others.
    """

    name: str
    description: str
    suffixes: tuple[str, ...]
    """The suffixes of its files, in lower case. The first is given to the files that we write."""
    holds: frozenset[Aspect]

    recognises: Callable[[str], object] = lambda head: False
    """Whether a file that starts with this text is surely of this format."""
    recognises_bytes: Callable[[bytes], object] = lambda head: False
    """The same test for a binary format, on the file's first bytes."""
    recognises_anywhere: Callable[[str], object] | None = None
    """The same test on the whole text, for a format whose files may look like plain text for a long time."""
    stands_in: Callable[[str], object] = lambda head: False
    """Whether such a file can serve as a proper one, if the user names it or no proper file is near it."""
    companions: tuple[str, ...] = ()
    """The suffixes of files that the reader finds by itself. They are not reported as passed over."""
    takes_in: Callable[[Source], Iterable[Path]] = lambda source: ()
    """Returns the other files of this format that are read together with this one. A run reads them only once."""
    yields_to: Mapping[str, str] = field(default_factory=dict)
    """In a folder, a file whose name ends in a key is passed over if its namesake that ends in the value is read."""
    last_resort: bool = False
    """Whether its files in a folder are read only if there is no other format. They may be notes."""

    split: Callable[[Source], Iterator[Piece]] = _one_piece
    parse: Callable[[Piece, Report], Document] | None = None
    word_marker: re.Pattern[str] | None = None
    """Matches once for each word of a piece, so that a document with too many is refused before it is parsed."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The reader's options, each with a description."""

    writer: Callable[..., Writer | FolderWriter] | None = None
    """Makes the writer of a run. It gets the write options if the user gave any, and otherwise no argument."""
    write_options: Mapping[str, str] = field(default_factory=dict)
    """The writer's options, each with a description."""
    suffix_options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The write options that a suffix of the destination implies."""
    uses: frozenset[Aspect] | None = None
    """The aspects that the writer looks at, so that a reader need build no others. None stands for all."""
    keeps_chain_numbers: bool = False
    """Whether chain ids that are numbers stay as they are, so that documents can share an entity by them."""
    one_document_a_file: bool = False
    """Whether several documents need a folder."""
