"""Turns a file into pieces, and a piece into its document. Workers do the second step."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from corefio.corpus.plausibility import warn_if_implausible
from corefio.corpus.selection import NameSelection
from corefio.formats.base import Format
from corefio.formats.table import format_named
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.language import limits
from corefio.model import Document
from corefio.model.document import CORPUS_NAME
from corefio.model.history import History, Origin
from corefio.model.losses import Loss, Losses
from corefio.support.collector import rare_collections
from corefio.support.errors import CorefioError, UsageError, quietly
from corefio.support.opened_files import watching_files
from corefio.support.streams import made_within

_Value = TypeVar("_Value")


class Task(NamedTuple):
    """A piece to parse. `origin` names its file, and `corpus_name` is the NAME of a source given as NAME=PATH."""

    piece: Piece
    origin: Origin
    corpus_name: str | None = None


@dataclass(frozen=True)
class Parsed(Generic[_Value]):
    """A function's value for one document, with the facts about how the document was read.

    `matched` has the entries of the selection that chose the document. `unread` counts the aspects that the reader left
    out because the job does not use them.
    """

    value: _Value
    origin: Origin
    matched: set[str]
    layout: str
    unread: tuple[Loss, ...]


@dataclass(frozen=True)
class DocumentParser:
    """The settings of a corpus that apply to each document."""

    language: str | None = None
    selection: NameSelection | None = None
    transforms: tuple[Callable[[Document], Document], ...] = ()
    counts_unread: bool = False

    @rare_collections()
    def parse(self, task: Task, function: Callable[[Document], _Value]) -> Parsed[_Value] | CorefioError | None:
        """Parses the piece and applies `function` to the document. Returns None if the document is not selected.

        An error in the input is returned, because the caller may skip it. An error in `function` is raised.
        """
        piece = task.piece
        report = Report(piece.source.label, Losses() if self.counts_unread else None)
        try:
            with watching_files() as opened:
                document = _document(task.origin.format, piece, report)
        except CorefioError as error:
            return error
        matched = set() if self.selection is None else self.selection.matching(document)
        if self.selection is not None and not matched:
            return None
        warn_if_implausible(document, piece, report)
        origin = _with_companions(task.origin, opened, task.origin.number)
        document = document.with_history(History((origin,))).with_losses((*document.losses, *report.losses))
        if self.language:
            document = document.replace(language=self.language)
        if task.corpus_name:
            document = document.replace(metadata={**document.metadata, CORPUS_NAME: task.corpus_name})
        for transform in self.transforms:
            document = transform(document)
        return Parsed(function(document), origin, matched, report.layout, tuple(report.unread or ()))


def unchanged(document: Document) -> Document:
    return document


def origin_of(source: Source, format: Format) -> Origin:
    return Origin(str(source.path.absolute()), format.name, source.encoding, source.options, source.language)


def tasks_of(source: Source, format: Format, corpus_name: str | None = None) -> Iterator[Task | CorefioError]:
    """Yields a task for each document of a file. If the file cannot be cut up any further, the last item says why."""
    origin = origin_of(source, format)
    pieces: Iterator[Piece] | None = None
    number = 0
    while True:
        try:
            # The block must end before the yield, or it would also watch the caller's work.
            with watching_files() as opened:
                pieces = pieces or iter(format.split(source))
                piece = next(pieces, None)
        except CorefioError as error:
            yield error
            return
        if piece is None:
            return
        number += 1
        origin = _with_companions(origin, opened, number)
        yield Task(piece, origin, corpus_name)


def read_again(origin: Origin, substitutes: Mapping[Path, Path] | None = None) -> Iterator[Document | CorefioError]:
    """Yields each document of a file, or the error in its place, without any warnings.

    `substitutes` maps real paths to the files that are read instead.
    """
    format = format_named(origin.format)
    source = Source(Path(origin.path), origin.path, origin.encoding, origin.options, language=origin.language)
    tasks = tasks_of(source, format) if format.parse else iter(())
    outcomes = (DocumentParser().parse(task, unchanged) if isinstance(task, Task) else task for task in tasks)
    for outcome in made_within(quietly, made_within(lambda: watching_files(substitutes or {}), outcomes)):
        assert outcome is not None, "no selection leaves a document out"
        yield outcome.value if isinstance(outcome, Parsed) else outcome


def _with_companions(origin: Origin, opened: Iterable[Path], number: int) -> Origin:
    companions = {*origin.companions, *(str(path.absolute()) for path in opened)} - {origin.path}
    return Origin(
        origin.path, origin.format, origin.encoding, origin.options, origin.language, number, tuple(companions)
    )


def _document(format: str, piece: Piece, report: Report) -> Document:
    parse, word_marker = format_named(format).parse, format_named(format).word_marker
    assert parse, "discovery finds only readable formats"
    piece.check_decoded()
    try:
        if word_marker and len(piece.text) > 2 * limits.MAX_WORDS:
            words = islice(word_marker.finditer(piece.text), limits.MAX_WORDS + 1)
            limits.check_word_count(sum(1 for _ in words))
        document = parse(piece, report)
        limits.check_word_count(len(document.tokens))
    except CorefioError as error:
        problem = error.problems[0]
        if problem.file or isinstance(error, UsageError):
            raise
        raise report.fatal(piece.line, problem.cause, problem.remedy) from error  # The tokenizer knows no file.
    except ValidationError as error:
        report.check()
        first = error.errors()[0]
        where = f" at {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
        cause = f"the document cannot be right{where}: {first['msg'].removeprefix('Value error, ')}"
        raise report.fatal(piece.line, cause, "correct it in the file") from error
    report.check()
    return document
