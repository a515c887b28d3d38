"""The one check that keeps a run from destroying its own input.

Reading tells the guard which files the run has read. Before any output replaces a file, the guard reads the old file
and the new output, and refuses unless all that the old file held survives.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path

from corefio.corpus.parser import read_again
from corefio.formats.base import Format
from corefio.formats.table import formats_for
from corefio.formats.toolkit.source import DEFAULT_ENCODING, plain_name
from corefio.model import Document
from corefio.model.history import History, Origin
from corefio.model.losses import Aspect, Losses
from corefio.support.errors import CorefioError
from corefio.support.files import StrPath, checking_replacements, real_path

_REMEDY = "write to another place, or add --force (force=True in Python) to replace it anyway"
_MENTION_LOSSES = (
    Aspect.ZERO_MENTIONS,
    Aspect.CROSSING_MENTIONS,
    Aspect.CROSS_SENTENCE_MENTIONS,
    Aspect.APPOSITION_MARKABLES,
    Aspect.GAPS,
)
_CURRENT: ContextVar["OutputGuard | None"] = ContextVar("output_guard", default=None)

_FileIdentity = tuple[int, int] | Path


@dataclass
class _Input:
    """A corpus file that the guard protects, with the paths of all the files that its documents consist of."""

    origin: Origin
    paths: set[str] = field(default_factory=set)
    was_read: bool = True
    """False for a file that looks like an earlier output of the same command, and so was not read."""
    is_annotated: bool | None = None


@dataclass
class WrittenDocuments:
    """What one call of a writer has written so far."""

    destination: Path
    format: Format
    losses: Losses
    has_predictions: bool = False
    edited: set[tuple[str, int]] = field(default_factory=set)
    """The file and number of each document whose only changes are the user's own edits."""


class OutputGuard:
    """Knows the input of one run, which is a command or a call of `write`.

    In a command, nothing may be lost. In Python the user may edit a document and write it back, so only what the reader
    or the writer loses counts there.
    """

    def __init__(self, *, force: bool = False, is_command: bool = False) -> None:
        self.force = force
        self.is_command = is_command
        self.written: WrittenDocuments | None = None
        self._inputs: dict[tuple[str, str], _Input] = {}
        self._inputs_by_file: dict[_FileIdentity, list[_Input]] = {}
        self._other_inputs: set[_FileIdentity] = set()
        self._reports: set[_FileIdentity] = set()

    def add_input(self, origin: Origin, *, was_read: bool = True) -> None:
        """Protects a corpus file and its companions."""
        known = self._inputs.setdefault((origin.path, origin.format), _Input(origin, was_read=was_read))
        known.was_read |= was_read
        for path in {origin.path, *origin.companions} - known.paths:
            known.paths.add(path)
            if identity := _identity(path):
                self._inputs_by_file.setdefault(identity, []).append(known)
                self._refuse_report_over_input(identity, path)

    def add_other_input(self, path: StrPath) -> None:
        """Protects an input that is not a corpus, such as a model or a list of names."""
        if identity := _identity(path):
            self._other_inputs.add(identity)
            self._refuse_report_over_input(identity, path)

    def expect_report(self, path: StrPath) -> None:
        """Announces output that is not a corpus, such as a model, so that it can be refused before any long work."""
        if identity := _identity(path):
            self._reports.add(identity)
            self._refuse_report_over_input(identity, path)

    def add_written(self, history: History) -> None:
        """Records that a document with this history is being written."""
        assert self.written, "only a writer has documents"
        self.written.has_predictions |= history.is_prediction
        for origin in history.origins:
            self.add_input(origin)
            if not (history.is_derived or self.is_command):
                self.written.edited.add((origin.path, origin.number))

    def refuse_predictions_over(self, path: Path) -> None:
        """Refuses to put a system's output over annotated input. A writer asks as soon as it knows a file's name."""
        if self.force or not (self.written and self.written.has_predictions):
            return
        for input_file in self._inputs_at(path):
            if input_file.was_read and input_file.is_annotated is None:
                input_file.is_annotated = any(
                    isinstance(document, Document) and (document.markables or document.templates)
                    for document in read_again(input_file.origin)
                )
            if input_file.is_annotated:
                raise CorefioError("the result would replace this annotated input", _REMEDY, _shown(path))

    def check(self, replacements: Mapping[Path, Path]) -> None:
        """Raises CorefioError unless each path may be replaced by the staged file that it maps to."""
        if self.force:
            return
        affected: dict[int, tuple[_Input, Path]] = {}
        substitutes = {real_path(path): staged for path, staged in replacements.items()}
        for path, staged in replacements.items():
            if not (identity := _identity(path)):
                continue
            if identity in self._other_inputs:
                raise CorefioError("the output would replace this input", _REMEDY, _shown(path))
            self.refuse_predictions_over(path)
            if (inputs := self._inputs_at(path)) and not _same_bytes(path, staged):
                for input_file in inputs:
                    affected.setdefault(id(input_file), (input_file, path))
                    # The reader may know the file by another path, as on a file system that ignores case.
                    aliases = (alias for alias in input_file.paths if _identity(alias) == identity)
                    substitutes.update({real_path(alias): staged for alias in aliases})
        for input_file, path in affected.values():
            if lost := self._first_loss(input_file.origin, substitutes):
                raise CorefioError(f"the output would replace this input, and {lost}", _REMEDY, _shown(path))

    def _refuse_report_over_input(self, identity: _FileIdentity, path: StrPath) -> None:
        is_input = identity in self._inputs_by_file or identity in self._other_inputs
        if is_input and identity in self._reports and not self.force:
            raise CorefioError("the output would replace its own input", _REMEDY, _shown(path))

    def _inputs_at(self, path: Path) -> list[_Input]:
        """Returns the inputs that this file belongs to. The `.ann` beside a `.txt` that was read counts as an input."""
        if not (identity := _identity(path)):
            return []
        if identity not in self._inputs_by_file:
            plain = plain_name(path)
            suffix = plain.suffix.lower()
            owners = (format for format in formats_for(suffix) if format.parse and suffix in format.suffixes)
            if format := next(owners, None):
                namesakes = (_identity(plain.with_suffix(companion)) for companion in format.companions)
                for partner in (found for key in namesakes if key for found in self._inputs_by_file.get(key, ())):
                    origin = replace(partner.origin, path=str(path), format=format.name, companions=())
                    self.add_input(origin, was_read=partner.was_read)
        return self._inputs_by_file.get(identity, [])

    def _first_loss(self, origin: Origin, substitutes: Mapping[Path, Path]) -> str | None:
        """Describes the first thing that the input holds and would no longer hold, or returns None."""
        new_origin = origin
        if real_path(origin.path) in substitutes:
            format = self.written.format.name if self.written else origin.format
            new_origin = replace(origin, format=format, encoding=DEFAULT_ENCODING)
        new_documents = _DocumentsByName(read_again(new_origin, substitutes))
        number = 0
        for number, old in enumerate(read_again(origin), 1):
            if isinstance(old, CorefioError):
                return f"a part of it cannot be read and would be lost ({old.problems[0].cause})"
            new = new_documents.take(old)
            is_edited = self.written is not None and (origin.path, number) in self.written.edited
            if new is None and not (is_edited and new_documents.has_any):
                return f"its document {old.full_name} would be lost"
            if lost := self._lost_aspects(old, new or Document(name=old.name), is_edited):
                return f"{old.full_name} would lose {', '.join(lost)}"
        if not number and os.path.getsize(origin.path):  # noqa: PTH202
            return "no document was found in it, so all that it holds would be lost"
        return None

    def _lost_aspects(self, old: Document, new: Document, is_edited: bool) -> list[Aspect]:
        from corefio.corpus.survival import lost_aspects  # It is slow to import, and few runs replace their input.

        lost = lost_aspects(old, new)
        if is_edited and self.written:
            # Any other difference is the user's own edit.
            not_written = {loss.kind for loss in self.written.losses if loss.step == "writing"}
            if not not_written.isdisjoint(_MENTION_LOSSES):
                not_written.add(Aspect.MENTIONS)
            lost = [aspect for aspect in lost if aspect in not_written]
        # Some writers copy lines that the reader passes over. Then the reader passes over them again.
        passed_over = [loss.kind for loss in old.losses if loss not in new.losses]
        return list(dict.fromkeys([*lost, *passed_over]))


class _DocumentsByName:
    """Hands out the documents of a stream by name. It holds only those that come earlier than they are asked for."""

    def __init__(self, documents: Iterable[Document | CorefioError]) -> None:
        self._documents = (document for document in documents if isinstance(document, Document))
        self._waiting: dict[str, list[Document]] = {}
        self.has_any = False

    def take(self, old: Document) -> Document | None:
        """Returns the next document with the name of `old`, or None if there is none."""
        if waiting := self._waiting.get(old.full_name):
            return waiting.pop(0)
        for document in self._documents:
            self.has_any = True
            if document.full_name == old.full_name:
                return document
            self._waiting.setdefault(document.full_name, []).append(document)
        return None


def current_guard() -> OutputGuard | None:
    """Returns the guard of the command or the call of `write` that is running, if there is one."""
    return _CURRENT.get()


@contextmanager
def guarding(
    *, force: bool = False, is_command: bool = False, written: WrittenDocuments | None = None
) -> Iterator[OutputGuard]:
    """Guards all output within the block. Within a command, the command's guard goes on serving."""
    outer = current_guard()
    guard = outer if outer and outer.is_command and not is_command else OutputGuard(is_command=is_command)
    before = guard.force, guard.written
    guard.force, guard.written = guard.force or force, written
    token = _CURRENT.set(guard)
    try:
        with checking_replacements(guard.check):
            yield guard
    finally:
        _CURRENT.reset(token)
        guard.force, guard.written = before


def _identity(path: StrPath) -> _FileIdentity | None:
    """Returns a key that is the same for all paths of one file, or None if there is no such file."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        # Some network file systems have no inode numbers.
        return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)
    return None


def _same_bytes(first: Path, second: Path) -> bool:
    from filecmp import clear_cache, cmp

    clear_cache()
    return cmp(first, second, shallow=False)


def _shown(path: StrPath) -> Path:
    """Returns the path as a message shows it: relative to the current folder if it lies there."""
    path = Path(path)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
