"""Which files to read, and in which format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from corefio.errors import CorefioError, UsageError, warn
from corefio.formats.base import Format
from corefio.formats.table import all_formats, format_named
from corefio.formats.toolkit.source import Source, plain_name

_BACKUP_ENDINGS = ("~", ".bak", ".orig", ".swp")


def discover(source: Source, format: str | None) -> Iterator[tuple[Source, Format]]:
    """The file, or the readable files below the folder in sorted order."""
    wanted = format_named(format) if format else None
    if wanted and not wanted.parse:
        raise UsageError(f"{wanted.name} is only written, never read", "name another format with --from")
    if source.path.is_dir():
        yield from _search(source, wanted)
    elif found := wanted or detect(source):
        yield source, found
    else:
        source.piece(source.head()).check_decoded()
        raise CorefioError("neither its name nor its content tells the format", "name it with --from", source.label, 1)


def detect(source: Source) -> Format | None:
    """Content settles it, the name choosing among formats that all recognise it; failing that, the name alone."""
    head, first_bytes, suffix = source.head(), source.head_bytes(), suffix_of(source.path)
    by_content = by_name = None
    for format in all_formats(first=suffix[1:]):
        if not format.parse:
            continue
        is_named = suffix in format.suffixes
        if format.recognises_bytes(first_bytes) or format.recognises(head):
            if is_named:
                return format
            by_content = by_content or format
        elif is_named:
            by_name = by_name or format
    return by_content or by_name


def suffix_of(path: Path) -> str:
    return plain_name(path).suffix.lower()


def _search(folder: Source, wanted: Format | None) -> Iterator[tuple[Source, Format]]:
    files = [path for path in _walk(folder.path, frozenset()) if path.is_file() or not path.exists()]
    found = _formats_of(files, folder, wanted)
    found = {path: format for path, format in found.items() if not format.last_resort} or found
    found = {path: format for path, format in found.items() if found.keys().isdisjoint(_fuller_files(path, format))}
    if not found:
        cause = f"no {wanted.name} file is in this folder" if wanted else "no file of a known format is in this folder"
        raise CorefioError(cause, "check the path, or name the files themselves", folder.label)
    companions = {suffix for format in found.values() for suffix in format.companions}
    if passed := [path for path in files if path not in found and suffix_of(path) not in companions]:
        cause = f"passed over {len(passed)} of its files, such as {passed[0].relative_to(folder.path)}"
        warn(cause, "to read one, name it, with --from if need be", folder.label)
    _warn_of_namesakes(found, folder)
    for path, format in found.items():
        yield folder.beside(path), format


def _fuller_files(path: Path, format: Format) -> Iterator[Path]:
    for ending, fuller in {"_skel": "_conll", **format.yields_to}.items():
        if path.name.endswith(ending):
            yield path.with_name(path.name.removesuffix(ending) + fuller)


def _warn_of_namesakes(files: Iterable[Path], folder: Source) -> None:
    """Such as `x.v4_gold_conll` and `x.v4_auto_conll`. Only known suffixes count: `ca.train` is not `ca.test`."""
    firsts: dict[Path, Path] = {}
    for path in files:
        if (
            _format_by_name(suffix_of(path))
            and (first := firsts.setdefault(plain_name(path).with_suffix(""), path)) != path
        ):
            cause = f"both {first.relative_to(folder.path)} and {path.name} are read, and may be the same text"
            warn(cause, f"to read one kind, name its files, as in *{first.suffix}", folder.label)
            return


def _formats_of(files: list[Path], folder: Source, wanted: Format | None) -> dict[Path, Format]:
    found: dict[Path, Format] = {}
    # A project's hundreds of companions, in or below the folder of the file that names them, need not be opened.
    spoken_for: set[tuple[Path, str]] = set()
    for path in sorted(files, key=lambda path: _format_by_name(suffix_of(path)) is None):
        suffix = suffix_of(path)
        is_companion = not _format_by_name(suffix) and any((above, suffix) in spoken_for for above in path.parents)
        if is_companion or path.name.lower().endswith(_BACKUP_ENDINGS):
            continue
        if format := _format_in_folder(folder, path, wanted):
            found[path] = format
            spoken_for.update((path.parent, companion) for companion in format.companions)
    return {path: found[path] for path in files if path in found}


@cache
def _format_by_name(suffix: str) -> Format | None:
    return next((each for each in all_formats(first=suffix[1:]) if each.parse and suffix in each.suffixes), None)


def _format_in_folder(folder: Source, path: Path, wanted: Format | None) -> Format | None:
    try:
        format = detect(replace(folder, path=path))
    except CorefioError:
        # Unreadable: if its name says that it is data, the reader will say why, in its turn.
        format = _format_by_name(suffix_of(path))
    if wanted and format is not wanted:
        return wanted if suffix_of(path) in wanted.suffixes else None
    return format


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Hidden entries are left out. Links to folders are followed, but not round in a circle."""
    if (real := folder.resolve()) in above:
        return
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise CorefioError(f"cannot list this folder ({error.strerror})", "check its permissions", folder) from error
    for path in entries:
        yield from _walk(path, above | {real}) if path.is_dir() else [path]
