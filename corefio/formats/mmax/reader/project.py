"""Loads the files of one document, without interpreting them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from lxml import etree
from pydantic import ValidationError

from corefio.formats.mmax.files import sources
from corefio.formats.mmax.files.common_paths import (
    COMMON_PATHS,
    CommonPaths,
    Listing,
    listed_levels,
    read_common_paths,
    with_slashes,
)
from corefio.formats.mmax.files.escapes import has_escape, legal, restored
from corefio.formats.mmax.files.paths import existing, files_named_after, find_file
from corefio.formats.mmax.files.schemes import DeclaredAttribute, read_scheme
from corefio.formats.mmax.files.settings import read_settings
from corefio.formats.mmax.reader.words import Basedata
from corefio.formats.mmax.vocabulary import HEADER, LEVEL, ProjectHeader
from corefio.formats.toolkit.readback import LastRead
from corefio.formats.toolkit.source import Report, printable
from corefio.formats.toolkit.xml import Element, local_name, parse_xml, read_bytes, text_of
from corefio.model.losses import Aspect
from corefio.support.errors import CorefioError

_XML_FILE_NAME = re.compile(r"""[^\s=<>"',;]+\.xml\b""", re.IGNORECASE)
_LEVEL_IN_FILE_NAME = re.compile(r"[_.-]?(.*?)(?:[_.-]?level)?\.xml", re.IGNORECASE | re.DOTALL)
_WORDS_IN_STEM = re.compile(r"(?<=.)[_.-]?words$", re.IGNORECASE)
_MMAX_1_UNITS = ("sentences", "turns")
LAST_READ: LastRead[tuple[Basedata, dict[str, list[Element]]]] = LastRead()
"""The words of the latest project, and the markables of each of its levels."""


@dataclass
class Level:
    """The markables of one level, as parallel lists. `attributes` has everything except the id, span and level."""

    name: str
    path: Path
    elements: list[Element]
    scheme: Mapping[str, DeclaredAttribute] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.attributes = [dict(element.items()) for element in self.elements]
        self.ids = [attributes.pop("id", "").strip() for attributes in self.attributes]
        self.spans = [attributes.pop("span", "") for attributes in self.attributes]
        for attributes in self.attributes:
            attributes.pop(LEVEL, None)

    @cached_property
    def names(self) -> list[str]:
        """Returns the names of the attributes that occur."""
        return sorted(set().union(*self.attributes))

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """Returns the indices of the markables that have each attribute."""
        holders: dict[str, list[int]] = {name: [] for name in self.names}
        for index, attributes in enumerate(self.attributes):
            for name in attributes:
                holders[name].append(index)
        return holders

    def values(self, name: str) -> Iterator[str]:
        return (self.attributes[index][name] for index in self.holders.get(name, ()))

    def line(self, index: int) -> int | None:
        return self.elements[index].sourceline


@dataclass(frozen=True)
class Project:
    """The loaded files. `levels` has those whose files exist. `header` is present if we wrote the project."""

    stem: str
    words: Basedata
    levels: dict[str, Level]
    header: ProjectHeader | None
    settings: Mapping[str, str]
    sources: Mapping[str, str] = field(default_factory=dict)
    """The conventions that hold copies of the files."""
    missing_levels: Mapping[str, str] = field(default_factory=dict)
    """The name of the file of each level that is listed, but has no file."""


def load(path: Path, report: Report, *, keeps_sources: bool) -> Project:
    return _ProjectLoader(path, report).project(keeps_sources=keeps_sources)


def project_root(path: Path) -> Element:
    """Returns the root of a project file. MMAX 1's files need not be XML, so only file names are taken from those."""
    data = read_bytes(path)
    if path.suffix.lower() == ".anno" and not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        root = etree.Element("anno")
        root.text = " ".join(filter(str.isprintable, _XML_FILE_NAME.findall(data.decode(errors="replace"))))
        return root
    return parse_xml(data, path)


class _ProjectLoader:
    def __init__(self, path: Path, report: Report) -> None:
        self._path, self._report = path, report
        self._root = project_root(path)
        if local_name(self._root) == "words":
            # Some corpora have no project files. The words file then stands for a project that names only it.
            self._path = path.with_name(f"{_WORDS_IN_STEM.sub('', path.stem)}.mmax")
            self._root = etree.Element("mmax_project")
            etree.SubElement(self._root, "words").text = legal(printable(path.name))
        self._header = self._read_header()
        common = existing(path.parent, COMMON_PATHS)
        self._common = read_common_paths(common) if common and common.is_file() else CommonPaths()
        self._levels: dict[str, Level] = {}
        self._missing_levels: dict[str, str] = {}
        self._has_escapes = False
        self._common_path = common
        self._data: dict[Path, bytes] = {}

    def project(self, *, keeps_sources: bool) -> Project:
        listings = self._common.levels or listed_levels(self._root)
        named = {} if listings and self._root.find(".//{*}words") is not None else self._named_files()
        for listing in listings or ():
            self._add_listed(listing)
        with self._reporting():
            words_path, words_root = self._words(named)
        self._report.check()
        for unit in _MMAX_1_UNITS:
            if listings and (name := text_of(self._root.find(unit))) and (path := self._find("basedata", name)):
                named[path] = self._parse(path)
        for path, root in named.items():
            self._add_unlisted(path, root)
        if not listings and "markables" not in map(local_name, named.values()):
            self._add_named_after(words_path, named)
        self._report.check()
        if not self._levels:
            self._report.warn(1, "no file of markables was found", f"check the paths and levels in {COMMON_PATHS}")
        self._repair_names()
        words = Basedata(words_root, words_path, self._report, has_escapes=self._has_escapes)
        settings = read_settings(self._path, replace(self._common, levels=listings))
        self._report_unread_files()
        copies = self._sources(words_path) if keeps_sources and not self._has_escapes else {}
        elements = {name: self._levels[name].elements for name in sources.level_sources(copies)}
        LAST_READ.put(sources.document_files(copies), (words, elements))
        return Project(
            printable(self._path.stem), words, self._levels, self._header, settings, copies, self._missing_levels
        )

    def _report_unread_files(self) -> None:
        """Records MMAX 1's gestures and key actions as losses. They annotate a recording, and not the words."""
        for name in ("gestures", "keyactions"):
            file = text_of(self._root.find(name))
            if file and (path := self._find("basedata", file)) and path not in self._data:
                self._report.passed_over(Aspect.LAYERS, f"the {name} in {file}")

    def _sources(self, words_path: Path) -> dict[str, str]:
        """Returns the conventions with copies of the files. A level among the units of MMAX 1's text file has none."""
        files = {sources.WORDS_SOURCE: self._data[words_path]}
        for name, level in self._levels.items():
            if all(local_name(element) == "markable" for element in level.elements[:1]):
                files[sources.level_key(name)] = self._data[level.path]
        copies = {}
        if self._common_path and self._common.levels and self._path.suffix.lower() == ".mmax" and self._path.is_file():
            files[sources.PROJECT_SOURCE] = read_bytes(self._path)
            copies[sources.SHARED_SOURCE] = sources.read_shared_files(self._common_path, self._common)
        return copies | {key: text for key, data in files.items() if (text := sources.as_text(data))}

    def _read_header(self) -> ProjectHeader | None:
        element = self._root.find(HEADER)
        if element is None:
            return None
        try:
            return ProjectHeader.model_validate_json(restored(text_of(element)))
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"<{HEADER}> cannot be read ({': '.join((*map(str, first['loc'][:1]), first['msg']))})"
            raise self._report.fatal(element.sourceline, cause, "upgrade corefio, or remove that element") from error

    def _text(self, text: str) -> str:
        return restored(text) if self._header else text

    def _find(self, role: str, name: str) -> Path | None:
        return find_file(self._path, role, self._common.folders.get(role, ""), with_slashes(name))

    def _parse(self, path: Path) -> Element:
        data = self._data[path] = read_bytes(path)
        self._has_escapes |= bool(self._header) and has_escape(data)
        return parse_xml(data, path)

    def _named_files(self) -> dict[Path, Element]:
        """Returns the files that a project file without levels names anywhere. Their roots show what each is."""
        named: dict[Path, Element] = {}
        for element in self._root.iter():
            texts = (text_of(element), *element.values()) if local_name(element) != "words" else ()
            for name in _XML_FILE_NAME.findall(" ".join(texts)):
                if path := self._find("markable", name) or self._find("basedata", name):
                    named[path] = self._parse(path)
                elif not re.search(
                    "scheme|style|custom|colou?r|attrib", f"{local_name(element)} {name}", re.IGNORECASE
                ):
                    self._report.warn(element.sourceline, f"the file {name} is missing", "put it beside this one")
        return named

    def _words(self, named: dict[Path, Element]) -> tuple[Path, Element]:
        element = self._root.find(".//{*}words")
        if element is None:
            for path, root in named.items():
                if local_name(root) == "words":
                    return path, named.pop(path)
            cause = "the project names no words file that exists"
            raise CorefioError(
                cause, "give the .mmax or .anno file, with <words>FILE</words> in it", self._report.file, 1
            )
        name = text_of(element) or next(iter(element.values()), "")
        found = self._find("basedata", name)
        if not found:
            remedy = f"put it beside this file, or correct <basedata_path> in {COMMON_PATHS}"
            raise CorefioError(f"the words file {name!r} is missing", remedy, self._report.file, element.sourceline)
        return found, self._parse(found)

    def _add_listed(self, listing: Listing) -> None:
        path = self._find("markable", listing.file.replace("$", self._path.stem))
        if not path:
            self._missing_levels[listing.name or ""] = listing.file.replace("$", self._path.stem)
            return
        with self._reporting():
            root = self._parse(path)
            scheme = self._find("scheme", listing.scheme) if listing.scheme else None
            name = self._level_name(path, root) if listing.name is None else self._text(listing.name)
            self._add(Level(name, path, markable_elements(root, path), self._scheme(scheme)))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Reports an error and continues, so that one bad file does not hide the faults of the next."""
        try:
            yield
        except CorefioError as error:
            for problem in error.problems:
                self._report.error(problem.line, problem.cause, problem.remedy, file=problem.file)

    def _scheme(self, path: Path | None) -> Mapping[str, DeclaredAttribute]:
        """Returns the attributes of a scheme. A scheme is only an aid, so a broken one gives a warning."""
        try:
            return read_scheme(path) if path and not self._header else {}
        except CorefioError as error:
            problem = error.problems[0]
            self._report.warn(problem.line, f"{problem.cause}, so it is not used", problem.remedy, file=problem.file)
            return {}

    def _add_named_after(self, words: Path, named: Mapping[Path, Element]) -> None:
        for stem in (self._path.stem, _WORDS_IN_STEM.sub("", words.stem)):
            count = len(self._levels)
            for path in files_named_after(self._path, self._common.folders.get("markable", ""), stem):
                if path not in named and path.name != words.name and path.is_file():
                    self._add_unlisted(path, self._parse(path))
            if len(self._levels) > count:
                return

    def _add_unlisted(self, path: Path, root: Element) -> None:
        """Adds a file of markables as a level. In MMAX 1's text file, each kind of unit, such as turn, is a level."""
        if local_name(root) == "markables":
            name = self._level_name(path, root)
            scheme = self._scheme(self._find("scheme", f"{name}_scheme.xml"))
            self._add(Level(name, path, markable_elements(root, path), scheme))
            return
        units: dict[str, list[Element]] = {}
        for element in root.iterfind(".//*[@span]"):
            units.setdefault(local_name(element), []).append(element)
        for name, elements in units.items():
            self._add(Level(name, path, elements))

    def _level_name(self, path: Path, root: Element) -> str:
        in_file_name = _LEVEL_IN_FILE_NAME.fullmatch(path.name.removeprefix(self._path.stem))
        from_namespace = unquote((etree.QName(root).namespace or "").rpartition("/")[2])
        names = (from_namespace, in_file_name and in_file_name[1])
        return next((name for name in names if name and name not in self._levels), path.stem)

    def _add(self, level: Level) -> None:
        if (known := self._levels.setdefault(level.name, level)).path != level.path:
            cause = f"both {known.path.name} and {level.path.name} are the level {level.name!r}"
            self._report.error(1, cause, f"give each level its own name in {COMMON_PATHS}")

    def _repair_names(self) -> None:
        """Undoes our escapes. In the projects of others, unifies attribute names that differ only in case."""
        spellings: dict[str, str] = {}
        for level in self._levels.values():
            if self._has_escapes:
                level.attributes = [
                    {restored(name): restored(value) for name, value in row.items()} for row in level.attributes
                ]
            elif not self._header:
                same = {name: spellings.setdefault(name.lower(), name) for name in level.names}
                if list(same) != list(same.values()):
                    level.attributes = [{same[name]: value for name, value in row.items()} for row in level.attributes]
                    del level.names


def markable_elements(root: Element, path: Path) -> list[Element]:
    elements = list(root.iter("{*}markable"))
    if len(root) > len(elements) or local_name(root) != "markables":
        stray = next((child for child in root if not str(child.tag).endswith("markable")), root)
        cause = f"<{etree.QName(stray).localname}> does not belong in a file of markables"
        raise CorefioError(cause, "it should hold <markable> elements in <markables>", path, stray.sourceline)
    return elements
