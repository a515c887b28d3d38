"""From documents to files."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from corefio.errors import CorefioError, UsageError
from corefio.files import STANDARD_STREAM, StrPath, whole_file, whole_folder
from corefio.formats.base import FolderWriter, Format, Writer
from corefio.formats.io.discovery import suffix_of
from corefio.formats.losses.account import Loss, Losses
from corefio.formats.losses.reduction import fit
from corefio.formats.table import all_formats, format_named
from corefio.formats.toolkit.source import plain_name, printable
from corefio.model import Document

_UNSAFE_IN_FILE_NAME = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|$]|^[.\s-]|[.\s]$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_STEM_BYTES = 160


class LossError(CorefioError):
    """A strict write was refused. `losses` is what it would have lost."""

    losses: tuple[Loss, ...] = ()


def write(
    documents: Document | Iterable[Document], destination: StrPath, format: str | None = None, *, strict: bool = False
) -> list[Loss]:
    """Write to a file, `-`, or a folder (a file for each document), and return what the format could not hold.

    Output appears whole or not at all. With `strict`, any loss raises LossError and nothing is written.
    """
    target = output_format(destination, format)
    assert target.writer, "output_format gives only writable formats"
    writer, losses = target.writer(), Losses()
    fitted = _fitted([documents] if isinstance(documents, Document) else documents, target, losses)
    with ExitStack() as output:
        if isinstance(writer, FolderWriter) or _is_folder(destination):
            if destination == STANDARD_STREAM:
                raise UsageError(f"{target.name} needs several files", "give -o a folder")
            folder = output.enter_context(whole_folder(destination))
            for name, text in _files(fitted, writer, target, losses, Path(destination)):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text.encode())
        else:
            stem = "stdin" if destination == STANDARD_STREAM else printable(plain_name(Path(destination)).stem)
            stream = output.enter_context(whole_file(destination))
            for document in fitted:
                stream.write(writer.render(document, stem, losses).encode())
            stream.write(writer.finish().encode())
        if strict:
            _refuse_losses(losses, target, destination)
    return list(losses)


def output_format(destination: StrPath, format: str | None) -> Format:
    """The format named, or else the one that the destination's name tells."""
    if format:
        if not (named := format_named(format)).writer:
            raise UsageError(f"{named.name} is only read, never written", "name another format with --to")
        return named
    suffix = suffix_of(Path(destination))
    for candidate in all_formats(first=suffix[1:]) if suffix else ():
        if candidate.writer and suffix in candidate.suffixes:
            return candidate
    names = ", ".join(candidate.name for candidate in all_formats() if candidate.writer)
    raise UsageError("the name does not tell the output format", f"add --to with one of {names}", destination)


def _refuse_losses(losses: Losses, target: Format, destination: StrPath) -> None:
    if lost := tuple(losses):
        cause = f"{target.name} cannot hold {', '.join(loss.kind for loss in lost)}, so nothing was written"
        error = LossError(cause, "choose a format that can, such as json, or drop --strict", destination)
        error.losses = lost
        raise error


def _fitted(documents: Iterable[Document], target: Format, losses: Losses) -> Iterator[Document]:
    for document in documents:
        losses.document = document.full_name
        yield fit(document, target.holds, losses)


def _is_folder(destination: StrPath) -> bool:
    return destination != STANDARD_STREAM and (
        os.fspath(destination).endswith(("/", os.sep)) or Path(destination).is_dir()
    )


def _files(
    documents: Iterable[Document], writer: Writer | FolderWriter, target: Format, losses: Losses, destination: Path
) -> Iterator[tuple[str, str]]:
    stems = _Stems()
    if isinstance(writer, FolderWriter):
        writer.start(destination)
    for document in documents:
        stem = stems.for_document(document)
        if isinstance(writer, FolderWriter):
            yield from writer.render(document, stem, losses).items()
        else:
            yield stem + target.suffixes[0], writer.render(document, stem, losses) + writer.finish()
    if isinstance(writer, FolderWriter):
        yield from writer.finish().items()


class _Stems:
    """File names that stay in the folder and differ from each other, even where case is ignored."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def for_document(self, document: Document) -> str:
        short = document.full_name.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        stem = first = "_" * bool(_WINDOWS_DEVICE.match(short)) + _UNSAFE_IN_FILE_NAME.sub("_", short)
        while stem.casefold() in self._uses:
            self._uses[first.casefold()] += 1
            stem = f"{first}-{self._uses[first.casefold()]}"
        self._uses[stem.casefold()] = 1
        return stem
