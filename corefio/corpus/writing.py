"""Writes documents to files."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from corefio.corpus.discovery import suffix_of
from corefio.corpus.drafts import Draft, Drafter
from corefio.corpus.guard import OutputGuard, WrittenDocuments, guarding
from corefio.corpus.inputs import Documents, as_documents
from corefio.corpus.shared_entities import SharedEntities
from corefio.corpus.stems import Stems
from corefio.formats.base import FolderWriter, Format, Writer
from corefio.formats.table import all_formats, format_named, formats_for
from corefio.formats.toolkit.source import plain_name, printable
from corefio.model.losses import Loss, Losses
from corefio.support.errors import CorefioError, UsageError, unknown_name, warn
from corefio.support.files import STANDARD_STREAM, StrPath, is_stream, whole_file, whole_files, whole_stream


class LossError(CorefioError):
    """A strict write was refused. `losses` is what it would have lost, and `format` is the output format."""

    losses: tuple[Loss, ...] = ()
    format: str = ""


def write(
    documents: Documents,
    destination: StrPath | IO[str] | IO[bytes],
    format: str | None = None,
    *,
    strict: bool = False,
    force: bool = False,
    options: Mapping[str, str] | None = None,
) -> list[Loss]:
    """Writes the documents to a file, to `-`, to an open file, or to a folder, which gets one file for each document.

    Returns the losses: what the reader passed over, what edits had to remove, and what the format cannot hold. With
    `strict`, any loss raises LossError. The output appears completely or not at all.

    A file that the documents were read from is replaced only if all that it held survives, apart from the user's own
    edits. `force` replaces it anyway. `options` go to the writer. A Corpus renders the documents in its workers.

    Until the run succeeds, the bytes wait in a temporary file, so for a moment they take twice their space. A read-only
    file is never replaced. Of a Corpus, only the layers that the target uses are read.

    In a folder, only files with the names that corefio writes are replaced. Characters that are unsafe in a file name
    become `_`, and a second document of one name gets `-2`. If another run writes one of those files meanwhile, such as
    an MMAX project's `common_paths.xml`, the later run is refused and can be repeated.
    """
    return Output(destination, format, options or {}).write(documents, strict=strict, force=force)


class Output:
    """One run of a writer. The constructor checks the request, so that a wrong one fails before any long work."""

    def __init__(self, destination: StrPath | IO[Any], format: str | None, options: Mapping[str, str]) -> None:
        if isinstance(destination, str | os.PathLike):
            self._file, self._destination = None, destination
        elif hasattr(destination, "write"):
            name = getattr(destination, "name", None)
            self._file, self._destination = destination, name if isinstance(name, str) else STANDARD_STREAM
            if not (format or suffix_of(Path(self._destination))):
                raise UsageError("the open file has no suffix that names a format", 'give one, as in format="conllu"')
        else:
            raise UsageError(f"cannot write to {type(destination).__name__}", "give a path or an open file")
        self.format = output_format(self._destination, format)
        implied = self.format.suffix_options.get(suffix_of(Path(self._destination)), {})
        self._writer = _writer(self.format, {**implied, **options})
        self._is_stream = self._file is not None or is_stream(self._destination)
        self._losses = Losses()
        self._shared_entities = SharedEntities()
        if isinstance(self._writer, FolderWriter) and self._is_stream:
            raise UsageError(f"{self.format.name} needs several files", "give -o a folder")

    def write(
        self,
        documents: Documents,
        *,
        strict: bool,
        force: bool = False,
        watch: Callable[[Iterable[Draft]], Iterable[Draft]] = iter,
        at_once: bool = False,
    ) -> list[Loss]:
        """Writes the documents and returns the losses. A draft of each passes through `watch`, to show progress.

        With `at_once`, standard output gets each document as soon as it is ready, unless the write is `strict`.
        """
        writer, path = self._writer, Path(self._destination)
        is_folder = not self._is_stream and (isinstance(writer, FolderWriter) or _is_folder(self._destination))
        stem = "stdin" if self._destination == STANDARD_STREAM else printable(plain_name(path).stem)
        drafter = Drafter(self.format, writer, None if is_folder else stem)
        with ExitStack() as stack:
            guard = stack.enter_context(
                guarding(force=force, written=WrittenDocuments(path, self.format, self._losses))
            )
            drafts = self._guarded(watch(drafter.drafts(as_documents(documents))), guard)
            if is_folder or isinstance(writer, FolderWriter):
                add = stack.enter_context(whole_files(self._destination))
                for name, content in self._files(drafter, drafts):
                    guard.refuse_predictions_over(path / name)
                    add(name, _encoded(content))
            elif at_once and not strict and self._file is None and self._destination == STANDARD_STREAM:
                for content in self._one_file(writer, drafter, drafts, stem):
                    with whole_file(STANDARD_STREAM) as stream:
                        stream.write(_encoded(content))
            else:
                opened = whole_file(self._destination) if self._file is None else whole_stream(self._file)
                # The companions appear after the main file, so that they do not appear if that is refused.
                companions = stack.enter_context(ExitStack())
                stack.enter_context(opened).writelines(map(_encoded, self._one_file(writer, drafter, drafts, stem)))
                for name, content in self._companions(writer, path.parent):
                    companions.enter_context(whole_file(path.parent / name)).write(content)
            if strict:
                refuse_losses(self._losses, self.format, self._destination)
        return list(self._losses)

    def _guarded(self, drafts: Iterable[Draft], guard: OutputGuard) -> Iterator[Draft]:
        for draft in drafts:
            guard.add_written(draft.history)
            if not self._is_stream:
                guard.refuse_predictions_over(Path(self._destination))
            yield draft

    def _one_file(self, writer: Writer, drafter: Drafter, drafts: Iterable[Draft], stem: str) -> Iterator[str | bytes]:
        for number, draft in enumerate(drafts):
            if number and self.format.one_document_a_file:
                cause = f"a file of {self.format.name} holds one document, and there are more"
                raise UsageError(cause, "give -o a folder, ending in /", self._destination)
            yield self._rendered(drafter, draft, stem)
        yield from _ending(writer)

    def _files(self, drafter: Drafter, drafts: Iterable[Draft]) -> Iterator[tuple[str, str | bytes]]:
        writer, stems, folder = self._writer, Stems(), Path(self._destination)
        if isinstance(writer, FolderWriter):
            writer.start(folder)
            for draft in drafts:
                yield from self._rendered(drafter, draft, stems.take(draft.name)).items()
            yield from writer.finish().items()
        else:
            for draft in drafts:
                stem = stems.take(draft.name)
                content = _encoded(self._rendered(drafter, draft, stem))
                suffix = draft.suffix or writer.suffix or self.format.suffixes[0]
                yield stem + suffix, content + b"".join(_ending(writer))
            yield from self._companions(writer, folder)

    def _rendered(self, drafter: Drafter, draft: Draft, stem: str) -> Any:
        content = drafter.completed(draft, stem, self._losses)
        if draft.endangered_ids:
            self._shared_entities.count(draft.endangered_ids, self._losses)
        return content if drafter.renders else self._writer.render(content, stem, self._losses)

    def _companions(self, writer: Writer, folder: Path) -> Iterator[tuple[str, bytes]]:
        """Yields the writer's companion files that the folder lacks. Other files may depend on one that is there."""
        for name, content in writer.companions().items():
            if self._is_stream:
                warn(f"{name}, which goes with {self.format.name}, is not written", "to get it, write to a file")
            elif not (folder / name).exists():
                yield name, _encoded(content)
            elif (folder / name).read_bytes() != _encoded(content):
                warn("this is kept, though ours differs", "to get ours, write to another folder", folder / name)


def output_format(destination: StrPath, format: str | None) -> Format:
    """Returns the named format, or else the format that has the destination's suffix."""
    if format:
        if not (named := format_named(format)).writer:
            raise UsageError(f"{named.name} is only read, never written", "name another format with --to")
        return named
    suffix = suffix_of(Path(destination))
    if suffix:
        for candidate in formats_for(suffix):
            if candidate.writer and suffix in candidate.suffixes:
                return candidate
    names = ", ".join(candidate.name for candidate in all_formats() if candidate.writer)
    raise UsageError("no suffix names the output format", f"add --to with one of {names}", destination)


def refuse_losses(losses: Losses, target: Format, destination: StrPath) -> None:
    """Raises LossError if there are any losses."""
    lost = tuple(losses)
    if not lost:
        return
    openings = {
        "reading": "the reader passes over",
        "editing": "the edits remove",
        "writing": f"{target.name} cannot hold",
    }
    causes = [
        f"{openings[step]} {', '.join(loss.kind for loss in losses_in_step)}"
        for step, losses_in_step in groupby(lost, lambda loss: loss.step)
    ]
    remedy = "drop --strict to accept the losses"
    if all(loss.step == "writing" for loss in lost):
        remedy = "choose a format that can, such as json, or drop --strict"
    error = LossError(f"{' and '.join(causes)}, so nothing was written", remedy, destination)
    error.losses, error.format = lost, target.name
    raise error


def _writer(format: Format, options: Mapping[str, str]) -> Writer | FolderWriter:
    assert format.writer, "output_format gives only writable formats"
    for name in options:
        if not format.write_options:
            raise UsageError(f"{format.name} has no write options", f"drop {name}, or name another format with --to")
        if name not in format.write_options:
            raise unknown_name(f"write option of {format.name}", name, format.write_options)
    return format.writer(dict(options)) if options else format.writer()


def _is_folder(destination: StrPath) -> bool:
    return os.fspath(destination).endswith(("/", os.sep)) or os.path.isdir(destination)  # noqa: PTH112


def _ending(writer: Writer) -> Iterator[bytes]:
    ending = writer.finish()
    return map(_encoded, [ending] if isinstance(ending, str | bytes) else ending)


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
