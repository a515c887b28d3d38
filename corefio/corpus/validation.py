"""Finds every problem of a corpus in one run."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from corefio.corpus.inputs import Documents
from corefio.corpus.reading import Corpus, one_or_many, results
from corefio.model import Document
from corefio.model.coreference import exact_extent
from corefio.model.descriptions import describe
from corefio.support.errors import CorefioError, CorefioWarning, Problem, one_line

_Warning = tuple[str, str]
"""A cause and a remedy."""


@dataclass(frozen=True)
class FileFormat:
    """The format that a file was read as, and the layout where the format has several."""

    file: str
    format: str
    layout: str = ""

    def __str__(self) -> str:
        return one_line(f"{self.file}: read as {self.format}" + (f" ({self.layout})" if self.layout else ""))


@dataclass(frozen=True)
class Validation:
    """`sound` documents could be read, and `invalid` ones (or whole files) could not.

    `files` has an entry for each file, or for each layout among its documents.
    """

    sound: int
    invalid: int
    problems: tuple[Problem, ...]
    files: tuple[FileFormat, ...] = ()


def validate(sources: Documents, format: str | None = None, **reading: Any) -> Validation:
    """Collects the errors and warnings of reading, and warns about valid content that troubles scorers.

    `reading` takes the keyword arguments of Corpus. Documents that have already been read get only the second check.

    The second check warns of a span that is marked twice, and of two documents with one name.
    """
    problems: list[Problem] = []
    invalid: list[CorefioError] = []
    first_locations: dict[str, str] = {}
    layouts: dict[tuple[str, str], dict[str, None]] = {}
    sound = 0

    def checked() -> Iterator[tuple[str | None, int | None, tuple[str, list[_Warning]]]]:
        for are_documents, items in groupby(one_or_many(sources), lambda item: isinstance(item, Document)):
            if are_documents:
                yield from ((None, None, _name_and_warnings(document)) for document in items)
                continue
            corpus = Corpus(items, format, on_invalid=invalid.append, **reading)
            for result in results(corpus, _name_and_warnings, on_file=lambda *file: layouts.setdefault(file, {})):
                layouts[result.piece.source.label, result.format][result.layout] = None
                yield result.piece.source.label, result.piece.line, result.value

    with warnings.catch_warnings():
        warnings.simplefilter("always", CorefioWarning)
        warnings.showwarning = lambda message, *_, **__: _keep(message, problems)
        for file, line, (name, found_warnings) in checked():
            sound += 1
            if name in first_locations:
                found_warnings.append((f"the document at {first_locations[name]} is also named {name}", "rename one"))
            first_locations.setdefault(name, f"{file}:{line}" if file else f"position {sound}")
            problems += (Problem(*warning, file, line, "warning") for warning in found_warnings)
    problems += (problem for error in invalid for problem in error.problems)
    problems.sort(key=lambda problem: (problem.file or "", problem.line or 0))
    files = (FileFormat(*file, layout) for file, found in layouts.items() for layout in found or [""])
    return Validation(sound, len(invalid), tuple(problems), tuple(files))


def _keep(message: Warning | str, problems: list[Problem]) -> None:
    if isinstance(message, CorefioWarning):
        problems.append(message.problem)


def _name_and_warnings(document: Document) -> tuple[str, list[_Warning]]:
    passed_over = [
        (f"the reader passes over {loss}", "keep this file, because a converted copy will lack that content")
        for loss in document.losses
        if loss.step == "reading"
    ]
    return document.full_name, [*passed_over, *_repeated_mentions(document)]


def _repeated_mentions(document: Document) -> Iterator[_Warning]:
    counts = Counter(map(exact_extent, document.markables))
    for markable in document.markables:
        if (count := counts.pop(exact_extent(markable), 1)) > 1:
            sentence = document.sentence_index(document.bounds(markable).start) + 1
            where = f"in sentence {sentence} of {document.full_name}"
            cause = f"{where}, {describe(document, markable)[:60]!r} is marked {count} times"
            yield cause, "keep one, since scorers differ on a repeated mention"
