"""From documents to a project that MMAX2 opens."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.parse import quote

from corefio.formats.base import FolderWriter
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.reduction import without_wordless_sentences
from corefio.formats.mmax.files import settings
from corefio.formats.mmax.files.escapes import as_content, as_name, as_value
from corefio.formats.mmax.files.schemes import Kind
from corefio.formats.mmax.vocabulary import HEADER, LEVEL, Header, Vocabulary
from corefio.formats.mmax.writer.names import vocabulary_for
from corefio.formats.mmax.writer.rows import Row, Rows
from corefio.formats.mmax.writer.shared_files import SharedFiles
from corefio.formats.toolkit.xml import DECLARATION
from corefio.model import Document

# A file's name may hold these two characters, and XML may not. No stem has a `$`.
_IN_A_FILE_NAME = str.maketrans({"\ufffe": "$E", "\uffff": "$F"})


class ProjectWriter(FolderWriter):
    def start(self, destination: Path) -> None:
        self._shared = SharedFiles(destination)

    def render(self, document: Document, stem: str, losses: Losses) -> Mapping[str, str]:
        document = without_wordless_sentences(document, losses)
        vocabulary, shared = vocabulary_for(document), self._shared
        rows = Rows(document, vocabulary)
        words, levels = rows.words(), rows.levels()
        for level, markables in levels.items():
            _declare(shared, level, _names(attributes for _, _, attributes in markables), vocabulary)
        for lost in shared.add_settings(settings.settings_of(document)):
            losses.add(Aspect.METADATA, lost)
        words_file = f"{stem.translate(_IN_A_FILE_NAME)}_words.xml"
        shared.add_document(stem, words_file, _names(words))
        files = {
            f"{stem}.mmax": _project_file(words_file, _header(document, stem, vocabulary)),
            shared.path("basedata", words_file): _words_file(rows.word_ids, words, document.tokens.form),
        }
        # What a namesake left on other levels points into words that are gone.
        for level in (*shared.levels_on_disk(stem), *levels):
            files[shared.level_path(level, stem)] = _level_file(level, levels.get(level, ()))
        return files

    def finish(self) -> Mapping[str, str]:
        return self._shared.files()


def _names(rows: Iterable[Mapping[str, str]]) -> list[str]:
    return sorted(set().union(*rows))


def _declare(shared: SharedFiles, level: str, names: list[str], vocabulary: Vocabulary) -> None:
    if level not in vocabulary.mention_levels:
        shared.add_level(level, dict.fromkeys(names, Kind.TEXT), is_shown=level == vocabulary.sentence_level)
        return
    relations = {vocabulary.chains: Kind.SET} | dict.fromkeys(vocabulary.pointers, Kind.POINTER)
    kinds = {name: relations.get(name, Kind.TEXT) for name in (vocabulary.chains, *names)}
    shared.add_level(level, kinds, is_shown=True, targets=vocabulary.mention_levels)


def _header(document: Document, stem: str, vocabulary: Vocabulary) -> Header:
    return Header(
        version=1,
        name="" if document.name_is_stem and document.name == stem else document.name,
        part=document.part,
        language=document.language,
        metadata=dict(document.metadata),
        vocabulary=None if vocabulary == Vocabulary() else vocabulary,
    )


def _project_file(words_file: str, header: Header) -> str:
    json = as_content(header.model_dump_json(exclude_defaults=True))
    words = words_file.replace("&", "&amp;")
    return f"{DECLARATION}<mmax_project>\n<words>{words}</words>\n<{HEADER}>{json}</{HEADER}>\n</mmax_project>\n"


def _words_file(ids: Iterable[str], rows: Iterable[Mapping[str, str]], forms: Iterable[str]) -> str:
    words = zip(ids, map(_attributes, rows), map(as_content, forms), strict=True)
    lines = "".join([f'<word id="{id}"{attributes}>{form}</word>\n' for id, attributes, form in words])
    return f'{DECLARATION}<!DOCTYPE words SYSTEM "words.dtd">\n<words>\n{lines}</words>\n'


def _level_file(level: str, rows: Iterable[Row]) -> str:
    on_level = f'{LEVEL}="{as_value(level)}"'
    lines = "".join([f'<markable id="{id}" span="{span}" {on_level}{_attributes(rest)}/>\n' for id, span, rest in rows])
    root = f'<markables xmlns="www.eml.org/NameSpaces/{quote(level, safe="")}">'
    return f'{DECLARATION}<!DOCTYPE markables SYSTEM "markables.dtd">\n{root}\n{lines}</markables>\n'


def _attributes(row: Mapping[str, str]) -> str:
    return "".join([f' {as_name(name)}="{as_value(value)}"' for name, value in row.items()])
