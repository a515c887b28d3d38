"""From paths to documents."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

from pydantic import ValidationError

from corefio.errors import CorefioError, UsageError, unknown_name, warn
from corefio.files import STANDARD_STREAM, StrPath
from corefio.formats.io.discovery import discover
from corefio.formats.table import all_formats, format_named
from corefio.formats.toolkit.source import DEFAULT_ENCODING, Piece, Report, Source
from corefio.model import Document
from corefio.parallel import Workers

_Result = TypeVar("_Result")
_NAMES_SHOWN = 5


class Corpus:
    """The documents of some files and folders, read anew on each pass, one in memory at a time.

    `documents` selects by name (or `name_part`). `language` overrides what the files say. `options` go to the reader.
    Given `on_invalid`, a document that cannot be read is handed to it as an error and left out; otherwise it raises.
    """

    def __init__(
        self,
        sources: StrPath | Iterable[StrPath],
        format: str | None = None,
        *,
        encoding: str | None = None,
        language: str | None = None,
        documents: Iterable[str] | None = None,
        options: Mapping[str, str] | None = None,
        on_invalid: Callable[[CorefioError], object] | None = None,
        workers: Workers | None = None,
    ) -> None:
        self._paths = [sources] if isinstance(sources, str | PathLike) else list(sources)
        self._format = format
        self._encoding = _checked_encoding(encoding)
        self._options = _checked_options(options or {})
        self._selection = _Selection(language, None if documents is None else frozenset(documents))
        self._on_invalid = on_invalid
        self._workers = workers or Workers()
        self._spool: TemporaryDirectory[str] | None = None

    def __iter__(self) -> Iterator[Document]:
        return self.map(_unchanged)

    def map(self, function: Callable[[Document], _Result]) -> Iterator[_Result]:
        """`function` of each document, in order. The workers do both the parsing and the function."""
        return (done.result for done in self._process_all(function))

    def _process_all(self, function: Callable[[Document], _Result]) -> Iterator["_Done[_Result]"]:
        unseen = set(self._selection.names or ())
        for outcome in self._workers.map(partial(_process, self._selection, function), self._pieces()):
            if isinstance(outcome, CorefioError):
                if self._on_invalid is None:
                    raise outcome
                self._on_invalid(outcome)
            elif outcome is not None:
                unseen -= outcome.names
                yield outcome
        if unseen:
            shown = ", ".join(sorted(unseen)[:_NAMES_SHOWN]) + ", …" * (len(unseen) > _NAMES_SHOWN)
            warn(f"{len(unseen)} of the selected documents were not found: {shown}", "check their names")

    def _pieces(self) -> Iterator[tuple[str, Piece] | CorefioError]:
        for path in self._paths:
            try:
                files = list(discover(self._source(path), self._format))
            except UsageError:
                raise
            except CorefioError as error:
                yield error
                continue
            for source, format in files:
                try:
                    count = 0
                    for count, piece in enumerate(format.split(source), 1):  # noqa: B007
                        yield format.name, piece
                    if not count:
                        warn("the file holds no document", "check that it is the right one", source.label, 1)
                except CorefioError as error:
                    yield error

    def _source(self, path: StrPath) -> Source:
        source = Source(Path(path), str(path), self._encoding, self._options)
        if path == STANDARD_STREAM:
            return replace(source, path=self._spooled(None, "stdin"), label="<stdin>")
        if not source.path.exists():
            raise CorefioError("there is no such file or folder", "check the path", path)
        if source.path.is_fifo():
            return replace(source, path=self._spooled(source.path, source.path.name))
        return source

    def _spooled(self, pipe: Path | None, name: str) -> Path:
        """A pipe can be read only once, and telling its format takes a first look."""
        self._spool = self._spool or TemporaryDirectory(prefix="corefio-")
        copy = Path(self._spool.name, name)
        if not copy.exists():
            with copy.open("wb") as sink, pipe.open("rb") if pipe else sys.stdin.buffer as stream:
                shutil.copyfileobj(stream, sink)
        return copy


def read(
    sources: StrPath | Iterable[StrPath],
    format: str | None = None,
    *,
    encoding: str | None = None,
    language: str | None = None,
    documents: Iterable[str] | None = None,
    options: Mapping[str, str] | None = None,
) -> Iterator[Document]:
    """The documents of files, folders or `-`, one in memory at a time. Bad input raises CorefioError."""
    return iter(Corpus(sources, format, encoding=encoding, language=language, documents=documents, options=options))


def placed(corpus: Corpus, function: Callable[[Document], _Result]) -> Iterator[tuple[str, int, _Result]]:
    """As `corpus.map`, each result with the file and line at which its document starts."""
    return ((done.file, done.line, done.result) for done in corpus._process_all(function))


@dataclass(frozen=True)
class _Selection:
    language: str | None
    names: frozenset[str] | None


@dataclass(frozen=True)
class _Done(Generic[_Result]):
    file: str
    line: int
    names: set[str]
    result: _Result


def _unchanged(document: Document) -> Document:
    return document


def _process(
    selection: _Selection, function: Callable[[Document], _Result], item: tuple[str, Piece] | CorefioError
) -> _Done[_Result] | CorefioError | None:
    """Bad input is returned, since it may be skipped; an error of `function` is raised, since it may not."""
    if isinstance(item, CorefioError):
        return item
    format, piece = item
    try:
        document = _parse(format, piece)
    except CorefioError as error:
        return error
    names = {document.name, f"{document.name}_{document.part}", f"{document.name}_{document.part:03}"}
    if selection.names is not None and selection.names.isdisjoint(names):
        return None
    if selection.language:
        document = document.replace(language=selection.language)
    return _Done(piece.source.label, piece.line, names, function(document))


def _parse(format: str, piece: Piece) -> Document:
    parse = format_named(format).parse
    assert parse, "discovery gives only readable formats"
    piece.check_decoded()
    report = Report(piece.source.label)
    try:
        document = parse(piece, report)
    except ValidationError as error:
        report.check()
        first = error.errors()[0]
        where = f" at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        cause = f"the document cannot be right{where}: {first['msg'].removeprefix('Value error, ')}"
        raise report.fatal(piece.line, cause, "correct it in the file") from error
    report.check()
    return document


def _checked_encoding(encoding: str | None) -> str:
    try:
        is_utf8 = "é".encode(encoding or "utf-8", "replace") == "é".encode()
    except LookupError:
        raise UsageError(f"there is no encoding named {encoding!r}", "try utf-8, latin-1, cp1252 or utf-16") from None
    return encoding if encoding and not is_utf8 else DEFAULT_ENCODING


def _checked_options(options: Mapping[str, str]) -> dict[str, str]:
    for name in options:
        if not any(name in format.options for format in all_formats()):
            raise unknown_name("reader option", name, [known for format in all_formats() for known in format.options])
    return dict(options)
