"""Writes documents as a project that MMAX2 opens."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from corefio.formats.base import ParallelFolderWriter
from corefio.formats.losses.reduction import without_wordless_sentences
from corefio.formats.mmax.files import settings, sources
from corefio.formats.mmax.files.escapes import as_content
from corefio.formats.mmax.vocabulary import HEADER, AttributeKind, MmaxVocabulary, ProjectHeader
from corefio.formats.mmax.writer.names import with_vocabulary
from corefio.formats.mmax.writer.rows import DocumentRows, MmaxIds, Row, markable_line
from corefio.formats.mmax.writer.shared_files import SharedFiles
from corefio.formats.mmax.writer.source import SourceProject
from corefio.formats.toolkit.xml import DECLARATION
from corefio.model import Document
from corefio.model.losses import Aspect, Losses

# A file name may contain these two characters, but XML may not. No stem contains a `$`.
_IN_A_FILE_NAME = str.maketrans({"\ufffe": "$E", "\uffff": "$F"})
_WORDS_ELEMENT = re.compile(r"<words>[^<]*</words>")


class _XmlFile(NamedTuple):
    """A file of words or markables, the names of its attributes, and those that it had in its source, if any."""

    data: bytes
    attributes: list[str]
    source_attributes: list[str] | None = None


class _ProjectDraft(NamedTuple):
    stem: str
    project: str
    words_name: str
    words: _XmlFile
    levels: dict[str, _XmlFile]
    vocabulary: MmaxVocabulary
    settings: Mapping[str, str]
    shared_source: str


class ProjectWriter(ParallelFolderWriter):
    def start(self, destination: Path) -> None:
        self._destination = destination
        self._shared: SharedFiles | None = None
        self._first_shared_source = ""
        """The shared files of the first document's source."""

    def __getstate__(self) -> None:
        """Gives a worker none of the shared files. It only drafts, and their XML cannot be pickled."""

    def draft(self, document: Document, stem: str, losses: Losses) -> _ProjectDraft:
        document, vocabulary = with_vocabulary(without_wordless_sentences(document, losses), losses)
        header = _header(document, stem, vocabulary)
        if source := SourceProject.of(document):
            project, words_name, words, levels = _edited_files(document, stem, vocabulary, header, source)
        else:
            rows, words_name = DocumentRows(document, vocabulary), _words_name(stem)
            project, words = _project_file(words_name, header), _new_words(document, rows)
            levels = {level: _new_level(level, markables) for level, markables in rows.levels().items()}
        shared_source = document.conventions.get(sources.SHARED_SOURCE, "")
        return _ProjectDraft(
            stem, project, words_name, words, levels, vocabulary, settings.settings_of(document), shared_source
        )

    def complete(self, draft: _ProjectDraft, losses: Losses) -> Mapping[str, bytes]:
        if self._shared is None:
            self._shared = SharedFiles(self._destination, sources.shared_files(draft.shared_source), draft.settings)
            self._first_shared_source = draft.shared_source
        stem, shared = draft.stem, self._shared
        is_in_own_project = (
            bool(draft.shared_source) and draft.shared_source == self._first_shared_source and shared.is_source_project
        )
        for level, file in draft.levels.items():
            names = _undeclared(file, is_in_own_project=is_in_own_project)
            _declare(shared, level, names, draft.vocabulary)
            shared.add_to_dtd("markable", [*file.attributes, *(file.source_attributes or ())], is_new=names is not None)
        for lost in shared.add_settings(draft.settings):
            losses.add(Aspect.METADATA, lost)
        words_name, files = shared.add_document(stem, draft.words_name, draft.words.data)
        is_new = _undeclared(draft.words, is_in_own_project=is_in_own_project) is not None
        shared.add_to_dtd("basedata", draft.words.attributes, is_new=is_new)
        project = draft.project
        if words_name != draft.words_name:
            project = _WORDS_ELEMENT.sub(lambda _: f"<words>{words_name.replace('&', '&amp;')}</words>", project)
        files[f"{stem}.mmax"] = sources.as_bytes(project)
        # Other levels of an earlier document with this name would point into words that are now gone.
        files |= {shared.level_path(level, stem): _new_level(level, ()).data for level in shared.levels_on_disk(stem)}
        return files | {shared.level_path(level, stem): file.data for level, file in draft.levels.items()}

    def finish(self) -> Mapping[str, bytes]:
        return (self._shared or SharedFiles(self._destination, {}, {})).files()


def _edited_files(
    document: Document, stem: str, vocabulary: MmaxVocabulary, header: ProjectHeader, source: SourceProject
) -> tuple[str, str, _XmlFile, dict[str, _XmlFile]]:
    """Returns the project file, the name of the words file, the words and the levels, changed as little as possible."""
    markable_ids = {id for level in source.levels.values() for id in level.ids if id}
    rows = DocumentRows(document, vocabulary, MmaxIds(source.words.ids, markable_ids, source.set_names(vocabulary)))
    level_rows, word_rows = rows.levels(), rows.words()
    if not vocabulary.sentences_are_layer and source.needs_no_sentence_level(vocabulary):
        del level_rows[vocabulary.sentence_level]
    texts = source.level_texts(level_rows, vocabulary)
    levels = {}
    for name in [*level_rows, *(name for name in texts if name not in level_rows)]:
        markables = level_rows.get(name, ())
        if name in texts:
            names = _names(attributes for _, _, attributes in markables)
            # Every mention's row has the attribute of the chains, even where the file leaves it out.
            known = [*source.levels[name].names, vocabulary.chains]
            levels[name] = _XmlFile(sources.as_bytes(texts[name]), names, known)
        elif markables or name in source.levels or name in document.layers:
            levels[name] = _new_level(name, markables)
    is_named_by_file = document.name_is_stem and document.name == stem
    needs_header = not (
        header.model_dump(exclude_defaults=True).keys() <= {"version", "vocabulary"}
        and levels.keys() == texts.keys()
        and source.is_read_as(vocabulary, texts)
        and source.has_word_attributes(word_rows, vocabulary, has_header=False)
    )
    if needs_header and not source.has_word_attributes(word_rows, vocabulary, has_header=True):
        words = _new_words(document, rows)
    else:
        words = _XmlFile(source.words_data, sorted(source.words.names), sorted(source.words.names))
    words_name = (source.words_name if is_named_by_file else "") or _words_name(stem)
    return _project_file(words_name, header) if needs_header else source.project_text, words_name, words, levels


def _new_words(document: Document, rows: DocumentRows) -> _XmlFile:
    names, attributes = rows.word_attribute_texts()
    return _XmlFile(_words_file(rows.word_ids, attributes, document.tokens.form).encode(), names)


def _new_level(level: str, rows: Sequence[Row]) -> _XmlFile:
    return _XmlFile(_level_file(level, rows).encode(), _names(attributes for _, _, attributes in rows))


def _words_name(stem: str) -> str:
    return f"{stem.translate(_IN_A_FILE_NAME)}_words.xml"


def _names(rows: Iterable[Mapping[str, str]]) -> list[str]:
    return sorted(set().union(*rows))


def _undeclared(file: _XmlFile, *, is_in_own_project: bool) -> list[str] | None:
    """Returns the attributes to declare, or None if the file needs nothing that its own project does not give it."""
    if not is_in_own_project or file.source_attributes is None:
        return file.attributes
    known = {name.lower() for name in file.source_attributes}
    return [name for name in file.attributes if name.lower() not in known] or None


def _declare(shared: SharedFiles, level: str, names: list[str] | None, vocabulary: MmaxVocabulary) -> None:
    if names is None:
        return
    if level not in vocabulary.mention_levels:
        shared.add_level(level, dict.fromkeys(names, AttributeKind.TEXT), is_shown=level == vocabulary.sentence_level)
        return
    relations = {vocabulary.chains: AttributeKind.SET} | dict.fromkeys(vocabulary.pointers, AttributeKind.POINTER)
    kinds = {name: relations.get(name, AttributeKind.TEXT) for name in (vocabulary.chains, *names)}
    shared.add_level(level, kinds, is_shown=True, targets=vocabulary.mention_levels)


def _header(document: Document, stem: str, vocabulary: MmaxVocabulary) -> ProjectHeader:
    return ProjectHeader(
        version=1,
        name="" if document.name_is_stem and document.name == stem else document.name,
        part=document.part,
        language=document.language,
        metadata=dict(document.metadata),
        vocabulary=None if vocabulary == MmaxVocabulary() else vocabulary,
    )


def _project_file(words_file: str, header: ProjectHeader) -> str:
    json = as_content(header.model_dump_json(exclude_defaults=True))
    words = words_file.replace("&", "&amp;")
    return f"{DECLARATION}<mmax_project>\n<words>{words}</words>\n<{HEADER}>{json}</{HEADER}>\n</mmax_project>\n"


def _words_file(ids: Iterable[str], attribute_texts: Iterable[str], forms: Sequence[str]) -> str:
    contents = {form: as_content(form) for form in set(forms)}
    words = zip(ids, attribute_texts, map(contents.__getitem__, forms), strict=True)
    lines = "".join([f'<word id="{id}"{attributes}>{form}</word>\n' for id, attributes, form in words])
    return f'{DECLARATION}<!DOCTYPE words SYSTEM "words.dtd">\n<words>\n{lines}</words>\n'


def _level_file(level: str, rows: Iterable[Row]) -> str:
    lines = "".join([f"{markable_line(level, row)}\n" for row in rows])
    root = f'<markables xmlns="www.eml.org/NameSpaces/{quote(level, safe="")}">'
    return f'{DECLARATION}<!DOCTYPE markables SYSTEM "markables.dtd">\n{root}\n{lines}</markables>\n'
