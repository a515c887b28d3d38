"""Reads the documents of files and folders."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from corefio.corpus.discovery import SearchRules, discover, taken_in
from corefio.corpus.guard import OutputGuard, current_guard
from corefio.corpus.parser import DocumentParser, Parsed, Task, origin_of, tasks_of, unchanged
from corefio.corpus.pipes import PipeCopy
from corefio.corpus.selection import NameSelection
from corefio.formats.base import Format
from corefio.formats.table import all_formats
from corefio.formats.toolkit.source import DEFAULT_ENCODING, Piece, Source
from corefio.model import Document
from corefio.model.losses import Aspect, Loss
from corefio.support.errors import CorefioError, UsageError, quietly, unknown_name, warn
from corefio.support.files import STANDARD_STREAM, StrPath, real_path
from corefio.support.parallel import Workers

_STANDARD_INPUT = "<stdin>"
_NAMED_SOURCE = re.compile(r"(\w[\w.+-]*)=(.+)", re.DOTALL)

_Value = TypeVar("_Value")
_Item = Task | CorefioError
"""A piece to parse, or the error that came in its place."""


class Corpus:
    """The documents of some files and folders. Each pass reads them again, and holds one document in memory at a time.

    A source may be written NAME=PATH, which gives its documents that name as `metadata["corpus"]`. `documents` selects
    documents by name (or `name_part`), with `*` and `?` as wildcards. `language` overrides what the files say.
    `options` go to the reader. A document that cannot be read raises CorefioError, unless `on_invalid` is given: that
    function then gets the error, and the document is left out.

    In `documents`, `name` selects all parts of a document and `name_2` selects one. An accent matches whether it is
    composed or not. An entry that selects nothing is a warning, and a list that selects nothing at all is an error.

    A folder is searched in sorted order, without its hidden entries and checkpoints. These files are passed over, and a
    warning counts them:

    - what editors leave, such as `x.bak`, `x~`, `~$x` and `#x#`;
    - `.json`, `.xml`, `.tsv` and `.csv` files whose content no format recognises;
    - plain text, Markdown, HTML and mail, unless there is nothing else (see `with_all_texts`);
    - a page that `view` wrote, and a `README.md` beside `.txt` files;
    - whatever lies where the run writes, unless there is nothing else. It is still protected like an input;
    - a lesser file of a document that is read from a fuller one: OntoNotes' `_skel` beside `_conll`, and `.parse` or
      `.name` beside `.coref`.

    A reading that is probably wrong gets a warning. That is so if every word is a placeholder such as `_`; if there are
    no mentions, though a column, key or tag looks like annotation; or if XML, JSON or a table is taken for plain text.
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
        self._sources = list(map(named_source, _checked_paths(sources)))
        self._format = format
        self._encoding = _checked_encoding(encoding)
        self._options = _checked_options(options or {})
        self._uses: frozenset[Aspect] | None = None
        self._wants_all_texts = False
        self._parser = DocumentParser(language, None if documents is None else NameSelection(documents))
        self._on_invalid = on_invalid
        self.workers = workers or Workers()
        self._pipes: dict[Path | None, PipeCopy] = {}

    def __iter__(self) -> Iterator[Document]:
        return self.map(unchanged)

    def map(self, function: Callable[[Document], _Value]) -> Iterator[_Value]:
        """Yields the function's value for each document, in order. The workers parse and apply the function."""
        return (result.value for result in results(self, function))

    def using(self, aspects: Iterable[Aspect]) -> Self:
        """Returns the same corpus for a job that looks only at these aspects, so that a reader may skip the others.

        Words, sentences, zeros, mentions and chains are always read. A transformed corpus is read completely.
        """
        narrowed = copy(self)
        if not self._parser.transforms:
            narrowed._uses = frozenset(aspects)
        return narrowed

    def transformed(self, function: Callable[[Document], Document]) -> Self:
        """Returns the corpus with each document changed by `function`, which runs in the workers."""
        changed = copy(self)
        changed._parser = replace(self._parser, transforms=(*self._parser.transforms, function))
        return changed

    def with_default_options(self, options: Mapping[str, str]) -> Self:
        """Returns the same corpus with these reader options too. An option that it already has keeps its value."""
        changed = copy(self)
        changed._options = {**options, **self._options}
        return changed

    def with_all_texts(self) -> Self:
        """Returns the same corpus for a job that annotates raw text, such as resolving.

        Plain texts in a folder are normally passed over if annotated files lie beside them. But if those files hold
        some of the texts, as an earlier output does, this corpus also reads the rest of the texts.
        """
        widened = copy(self)
        widened._wants_all_texts = True
        return widened

    def would_wait(self) -> bool:
        """Returns whether the next document must come from a pipe that may have no more input yet."""
        return any(pipe.would_wait() for pipe in self._pipes.values())

    def format_names(self) -> set[str]:
        """Returns the names of the formats of the corpus's files, without parsing them and without any warnings."""
        with quietly():
            return {file[1].name for file in self._files(None) if isinstance(file, tuple)}

    def _items(self, guard: OutputGuard | None, on_file: Callable[[str, str], object] | None) -> Iterator[_Item]:
        found = list(self._files(guard))
        files = [(source, format) for source, format, _ in (file for file in found if isinstance(file, tuple))]
        if guard:
            for source, format in files:
                guard.add_input(origin_of(source, format))
                # A shell may have redirected standard input from a file, as in `convert - -o x < x`.
                if source.label == _STANDARD_INPUT and (redirected := real_path("/dev/stdin")).is_file():
                    guard.add_input(origin_of(source.beside(redirected), format))
        read_with_another = taken_in(files)
        for file in found:
            if isinstance(file, CorefioError):
                yield file
                continue
            source, format, corpus_name = file
            if source.path in read_with_another:
                continue
            if on_file:
                on_file(source.label, format.name)
            is_empty = True
            for item in tasks_of(source, format, corpus_name):
                is_empty = False
                yield item
            if is_empty:
                warn("the file holds no document", "check that it is the right one", source.label, 1)

    def _files(self, guard: OutputGuard | None) -> Iterator[tuple[Source, Format, str | None] | CorefioError]:
        rules = SearchRules(wants_all_texts=self._wants_all_texts)
        if guard and guard.written:
            rules = replace(
                rules,
                destination=guard.written.destination,
                output_format=guard.written.format,
                on_earlier_output=lambda source, format: guard.add_input(origin_of(source, format), was_read=False),
            )
        cache: dict[object, object] = {}
        for name, path in self._sources:
            try:
                files = discover(replace(self._source(path), cache=cache), self._format, rules)
                yield from [(source, format, name) for source, format in files]
            except UsageError:
                raise
            except CorefioError as error:
                yield error

    def _source(self, path: StrPath) -> Source:
        source = Source(Path(path), str(path), self._encoding, self._options, self._uses, self._parser.language)
        try:
            if path == STANDARD_STREAM:
                return self._piped(replace(source, label=_STANDARD_INPUT), None)
            if not source.path.exists():
                raise CorefioError("there is no such file or folder", "check the path", path)
            return self._piped(source, source.path) if source.path.is_fifo() else source
        except OSError as error:
            raise CorefioError(f"cannot read this ({error.strerror})", "check the path", path) from error

    def _piped(self, source: Source, pipe: Path | None) -> Source:
        if pipe not in self._pipes:
            self._pipes[pipe] = PipeCopy(pipe)
        pipe_copy = self._pipes[pipe]
        return replace(source, path=pipe_copy.path, is_piped=True, pipe=pipe_copy if pipe_copy.has_json_lines else None)


def read(
    sources: StrPath | Iterable[StrPath],
    format: str | None = None,
    *,
    encoding: str | None = None,
    language: str | None = None,
    documents: Iterable[str] | None = None,
    options: Mapping[str, str] | None = None,
) -> Iterator[Document]:
    """Yields the documents of files, folders or `-`, one at a time. Bad input raises CorefioError.

    The arguments are those of `Corpus`.
    """
    return iter(Corpus(sources, format, encoding=encoding, language=language, documents=documents, options=options))


def named_source(source: StrPath) -> tuple[str | None, StrPath]:
    """Returns the name and the path of a source. It has a name if it is written NAME=PATH and is no file's name."""
    named = _NAMED_SOURCE.fullmatch(source) if isinstance(source, str) else None
    if named and not os.path.lexists(source):
        # A shell expands ~ only at the start of an argument.
        return named[1], os.path.expanduser(named[2])  # noqa: PTH111
    return None, source


@dataclass(frozen=True)
class ReadResult(Generic[_Value]):
    """A function's value for one document, with the facts about how the document was read.

    `unread` counts the aspects that the reader left out because the job does not use them.
    """

    value: _Value
    layout: str
    unread: tuple[Loss, ...]
    task: Task
    _parser: DocumentParser

    @property
    def format(self) -> str:
        return self.task.origin.format

    @property
    def piece(self) -> Piece:
        return self.task.piece

    def document(self) -> Document:
        """Parses the document once more, in this process."""
        with quietly():
            parsed = self._parser.parse(self.task, unchanged)
        assert isinstance(parsed, Parsed), "the piece was parsed before"
        return parsed.value


def results(
    corpus: Corpus,
    function: Callable[[Document], _Value],
    *,
    count_unread: bool = False,
    on_file: Callable[[str, str], object] | None = None,
    version: Callable[[], int] = lambda: 0,
) -> Iterator[ReadResult[_Value]]:
    """Yields the values of `corpus.map`, each with the facts about how its document was read.

    `on_file` gets each file's label and format. When `version` changes, the workers get a new copy of `function`.
    """
    parser = replace(corpus._parser, counts_unread=count_unread)
    guard = current_guard()
    matched: set[str] = set()
    has_errors = False
    process = partial(_process, parser, function)
    for item, outcome in _with_outcomes(corpus._items(guard, on_file), process, corpus.workers, version):
        if isinstance(outcome, CorefioError):
            if corpus._on_invalid is None:
                raise outcome
            has_errors = True
            corpus._on_invalid(outcome)
        elif outcome is not None and isinstance(item, Task):
            matched |= outcome.matched
            if guard:
                guard.add_input(outcome.origin)
            yield ReadResult(outcome.value, outcome.layout, outcome.unread, item, parser)
    if parser.selection is not None:
        parser.selection.check(matched, may_be_empty=has_errors)


def _with_outcomes(
    items: Iterator[_Item], process: Callable[[_Item], _Value], workers: Workers, version: Callable[[], int]
) -> Iterator[tuple[_Item, _Value]]:
    """Yields each item with its outcome. When `version` changes, the unfinished items are sent to new workers."""
    in_flight: deque[_Item] = deque()

    def items_to_send(unfinished: list[_Item]) -> Iterator[_Item]:
        yield from unfinished
        for item in items:
            in_flight.append(item)
            yield item

    version_at_start = None
    while version_at_start != version():
        version_at_start = version()
        for outcome in workers.map(process, items_to_send(list(in_flight))):
            yield in_flight.popleft(), outcome
            if version() != version_at_start:
                break


def _process(
    parser: DocumentParser, function: Callable[[Document], _Value], item: _Item
) -> Parsed[_Value] | CorefioError | None:
    return item if isinstance(item, CorefioError) else parser.parse(item, function)


def one_or_many(sources: Any) -> Iterable[Any]:
    """Returns an argument that may be one source or several as an iterable of sources."""
    is_single = isinstance(sources, str | PathLike | bytes | Document) or not isinstance(sources, Iterable)
    return [sources] if is_single else sources


def _checked_paths(sources: StrPath | Iterable[StrPath]) -> list[StrPath]:
    paths: list[StrPath] = []
    for source in one_or_many(sources):
        if not isinstance(source, str | PathLike):
            cause = f"expected a file or folder, and got {type(source).__name__}"
            raise UsageError(cause, "give a path, or a list of paths")
        paths.append(source)
    return paths


def _checked_encoding(encoding: str | None) -> str:
    try:
        is_utf8 = "é".encode(encoding or "utf-8", "replace") == "é".encode()
    except LookupError:
        raise UsageError(f"there is no encoding named {encoding!r}", "try utf-8, latin-1, cp1252 or utf-16") from None
    return encoding if encoding and not is_utf8 else DEFAULT_ENCODING


def _checked_options(options: Mapping[str, str]) -> dict[str, str]:
    for name in options:
        # Scoring always gives an option of jsonlines. Looking there first avoids importing the other formats.
        if not any(name in format.options for format in all_formats(first="jsonlines")):
            raise unknown_name("reader option", name, [known for format in all_formats() for known in format.options])
    return dict(options)
