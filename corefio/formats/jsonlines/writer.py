"""Writes a document as one line. A document that was read from a line keeps its dialect, unless the user names one."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from corefio.formats import Aspect, Losses, ParallelWriter, UsageError, unknown_name
from corefio.formats.jsonlines import conventions, indiscrim, ontonotes, word_lines
from corefio.formats.jsonlines.characters import text_line
from corefio.formats.jsonlines.clusters import CLUSTER_KEYS, SPAN_LIST_KEYS, recount_spans
from corefio.formats.jsonlines.dialects import dialect_of
from corefio.formats.jsonlines.names import language_in
from corefio.formats.jsonlines.source_keys import respell_as_source, source_keys, without_stale_spans
from corefio.formats.jsonlines.tools import exports
from corefio.formats.jsonlines.word_lines import Counting
from corefio.model import Document

DIALECT_OPTION, GENRE_OPTION = "dialect", "genre"

_CHOICES = ("e2e", "wl-coref", "fastcoref", "characters")
"""The dialects that a user can ask for. The others are written only for documents that were read from them."""
_STARTS_WITH_GENRE = re.compile(r"(?:bc|bn|mz|nw|pt|tc|wb)[/:]")
# Programs that split lines with Python's str.splitlines would break a line at these characters.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@dataclass(frozen=True)
class OutputDialect:
    """How to write one dialect.

    `line` returns the keys that the dialect defines. Metadata under one of those keys, or under a `reserved` key, would
    be misread, so it is a loss. `counting` returns the function that converts word spans to the dialect's offsets. It
    is None if the dialect counts characters.
    """

    line: Callable[[Document, Losses], dict[str, Any]]
    holds: frozenset[Aspect]
    reserved: frozenset[str]
    counting: Callable[[Document], Counting] | None


class JsonlinesWriter(ParallelWriter):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        options = options or {}
        self._chosen_dialect, self._genre = options.get(DIALECT_OPTION), options.get(GENRE_OPTION)
        if self._chosen_dialect not in (None, *_CHOICES):
            raise unknown_name("dialect of jsonlines", self._chosen_dialect or "", _CHOICES)
        if self._genre is not None and not re.fullmatch("[a-z]{2}", self._genre):
            raise UsageError(f"the genre {self._genre!r} is not two letters", "choose bc, bn, mz, nw, pt, tc or wb")
        self.holds = DIALECTS[self._chosen_dialect or "e2e"].holds | {Aspect.LANGUAGE}
        self._is_array: bool | None = None

    def holds_for(self, document: Document) -> frozenset[Aspect]:
        return DIALECTS[self._dialect_for(document)].holds | {Aspect.LANGUAGE}

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, bool]:
        """Returns the line, and whether its dialect wants the lines of a file to form a JSON array."""
        name = self._dialect_for(document)
        is_source_dialect = name == document.conventions.get(conventions.DIALECT)
        document = without_stale_spans(self._with_genre(document), losses)
        fields = DIALECTS[name].line(document, losses)
        if is_source_dialect and not self._chosen_dialect:
            respell_as_source(fields, document, losses)
        metadata = _writable_metadata(document, name, fields, losses)
        record = metadata | fields if DIALECTS[name].counting is None else fields | metadata
        if name == "characters":
            _mark_as_characters(record)
        if is_source_dialect:
            record = {key: record[key] for key in source_keys(document) if key in record} | record
        line = json.dumps(record, ensure_ascii=False, check_circular=False)
        if any(chr(code) in line for code in _LINE_ENDS):
            line = line.translate(_LINE_ENDS)
        return line, name == "label-studio"

    def complete(self, draft: tuple[str, bool], losses: Losses) -> str:
        line, wants_array = draft
        if self._is_array is None:
            self._is_array = wants_array
            return f"[{line}" if wants_array else f"{line}\n"
        return f",\n{line}" if self._is_array else f"{line}\n"

    def finish(self) -> str:
        was_array, self._is_array = self._is_array, None
        return "]\n" if was_array else ""

    def _dialect_for(self, document: Document) -> str:
        name = self._chosen_dialect or document.conventions.get(conventions.DIALECT, "e2e")
        if name not in DIALECTS or (name == "word-pieces" and not word_lines.has_source_pieces(document)):
            return "e2e"
        return name

    def _with_genre(self, document: Document) -> Document:
        """Puts the genre before the name. The trainers of e2e-coref and wl-coref look up its first two letters."""
        if not self._genre or _STARTS_WITH_GENRE.match(document.name) or document.name.startswith(f"{self._genre}/"):
            return document
        return document.replace(name=f"{self._genre}/{document.name}", name_is_stem=False)


def _writable_metadata(document: Document, name: str, fields: dict[str, Any], losses: Losses) -> dict[str, Any]:
    """Returns the metadata that can stand beside these keys in the dialect `name`, and counts the rest as lost."""
    dialect, metadata = DIALECTS[name], dict(document.metadata)
    if name == document.conventions.get(conventions.DIALECT):
        if dialect.counting and conventions.RECOUNTED in document.conventions:
            recount_spans(metadata, json.loads(document.conventions[conventions.RECOUNTED]), dialect.counting(document))
        lost = {key for key in metadata if key in dialect.reserved and key not in source_keys(document)}
    else:
        lost = metadata.keys() & dialect.reserved
        spans_count_characters = conventions.RAW_TEXT in document.conventions
        if name == "wl-coref" or spans_count_characters != (dialect.counting is None):
            lost |= metadata.keys() & (CLUSTER_KEYS | SPAN_LIST_KEYS)
    if name not in exports.TOOLS:  # A tool's line is built from the metadata, so it overwrites nothing.
        lost |= {key for key in metadata.keys() & fields.keys() if fields[key] != metadata[key]}
    for key in sorted(lost):
        losses.add(Aspect.METADATA, key)
        del metadata[key]
    if conventions.JOINED_PIECES in document.conventions and name != "word-pieces":
        losses.add(Aspect.METADATA, "subtoken_map, since word pieces are written as words")
    if document.language and document.language != language_in(metadata):
        losses.add(Aspect.LANGUAGE, document.language)
    return metadata


def _mark_as_characters(record: dict[str, Any]) -> None:
    """Quotes the mentions if a reader would otherwise take the user's own `tokens` or `sentences` for the words."""
    if "clusters" in record and dialect_of(record, {}):
        text = record["text"]
        record["clusters_strings"] = [[text[start:end] for start, end in cluster] for cluster in record["clusters"]]


_ALWAYS_HELD = frozenset(
    {
        *(Aspect.MENTIONS, Aspect.CROSSING_MENTIONS, Aspect.CROSS_SENTENCE_MENTIONS),
        *(Aspect.DOCUMENTS, Aspect.NAME, Aspect.WORDS, Aspect.METADATA),
    }
)
_FLAT_WORDS = _ALWAYS_HELD | {Aspect.TOKENIZATION}
_SENTENCES = _FLAT_WORDS | {Aspect.SENTENCES, Aspect.SPEAKERS}
_RAW_TEXT = _ALWAYS_HELD | {Aspect.TEXT, Aspect.SPACING}
_WITHIN_SENTENCES = _SENTENCES - {Aspect.CROSS_SENTENCE_MENTIONS}
_TEXT_KEYS = frozenset(("doc_key", "clusters", "clusters_strings", "cased_words", "subtoken_map"))
_WORD_KEYS = _TEXT_KEYS | {"sentences", "speakers"}


def _inclusive(document: Document) -> Counting:
    return word_lines.inclusive


def _exclusive(document: Document) -> Counting:
    return word_lines.exclusive


DIALECTS = {
    "e2e": OutputDialect(word_lines.e2e_line, _SENTENCES, _WORD_KEYS, _inclusive),
    "word-pieces": OutputDialect(word_lines.word_pieces_line, _SENTENCES, _WORD_KEYS, word_lines.counting_in_pieces),
    "preco": OutputDialect(word_lines.preco_line, _WITHIN_SENTENCES, _WORD_KEYS, _inclusive),
    "wl-coref": OutputDialect(
        word_lines.wl_coref_line,
        _SENTENCES | {Aspect.XPOS, Aspect.DEPENDENCIES},
        _WORD_KEYS | {"pos", "deprel", "head"},
        _exclusive,
    ),
    "fastcoref": OutputDialect(word_lines.fastcoref_line, _FLAT_WORDS | {Aspect.SPEAKERS}, _WORD_KEYS, _inclusive),
    "allennlp": OutputDialect(word_lines.allennlp_line, _FLAT_WORDS, _WORD_KEYS, _inclusive),
    "split-text": OutputDialect(word_lines.split_text_line, _FLAT_WORDS, _WORD_KEYS, _exclusive),
    "indiscrim": OutputDialect(indiscrim.indiscrim_line, indiscrim.HOLDS, _WORD_KEYS, _inclusive),
    "ontonotes": OutputDialect(ontonotes.ontonotes_line, _WITHIN_SENTENCES | ontonotes.HOLDS, _WORD_KEYS, _inclusive),
    "characters": OutputDialect(text_line, _RAW_TEXT | {Aspect.SPEAKERS}, _TEXT_KEYS, None),
    **{
        name: OutputDialect(partial(exports.export_line, tool), _RAW_TEXT | exports.HOLDS, _TEXT_KEYS, None)
        for name, tool in exports.TOOLS.items()
    },
}
