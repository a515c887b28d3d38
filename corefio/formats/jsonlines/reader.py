"""Turns one line's object into a document. Keys that corefio does not know are kept as metadata."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from corefio.formats.jsonlines import conventions
from corefio.formats.jsonlines.characters import read_text
from corefio.formats.jsonlines.clusters import (
    CLUSTER_KEYS,
    PRECO_KEY,
    SPAN_LIST_KEYS,
    coreference_of,
    recount_spans,
    take_clusters,
)
from corefio.formats.jsonlines.dialects import CountedWords, Dialect, WordPieces, dialect_of
from corefio.formats.jsonlines.indiscrim import is_indiscrim, read_indiscrim
from corefio.formats.jsonlines.names import id_and_part, language_in, name_and_part, name_in
from corefio.formats.jsonlines.ontonotes import is_ontonotes, read_ontonotes, split_parts
from corefio.formats.jsonlines.tools.exports import read_export, tool_of
from corefio.formats.toolkit import Piece, Report, Source, json_object, split_json
from corefio.model import Document, Span, Tokens


def split(source: Source) -> Iterator[Piece]:
    """Yields a piece for each object, or for each part if an object holds several parts of an OntoNotes document."""
    for piece in split_json(source):
        fields = None
        if '"part_id"' in piece.text and '"words"' in piece.text:
            with suppress(ValueError):  # `parse` will report what is wrong.
                fields = from_json(piece.text.lstrip("\ufeff"))
        if isinstance(fields, dict) and is_ontonotes(fields):
            yield from (replace(piece, text="", data=part) for part in split_parts(fields))
        else:
            yield piece


def parse(piece: Piece, report: Report) -> Document:
    fields = json_object(piece, report) if piece.data is None else dict(piece.data)
    return parse_record(fields, piece, report, records_dialect=True)


def parse_record(fields: dict[str, Any], piece: Piece, report: Report, *, records_dialect: bool) -> Document:
    """Returns the document of a record in any dialect. With `records_dialect`, it is written in that dialect again."""
    keys, language = list(fields), language_in(fields)
    dialect, content = _read_content(fields, piece, report)
    report.check()
    spelling = content.pop("conventions", {})
    if records_dialect:
        length = len(content["text" if conventions.RAW_TEXT in spelling else "tokens"])
        spelling |= {conventions.DIALECT: dialect, conventions.KEYS: json.dumps(keys), conventions.LENGTH: str(length)}
    name, part = _take_name(fields, dialect, spelling)
    return Document(
        name=name or piece.default_name,
        part=part,
        name_is_stem=not name,
        language=language,
        metadata=fields,
        conventions=spelling,
        **content,
    )


def _read_content(fields: dict[str, Any], piece: Piece, report: Report) -> tuple[str, dict[str, Any]]:
    """Returns the name of the dialect and the fields of the Document. The keys that were read leave `fields`."""
    if is_indiscrim(fields):
        report.layout = "indiscrim records"
        return "indiscrim", read_indiscrim(fields, piece, report)
    if is_ontonotes(fields):
        report.layout = "OntoNotes records"
        return "ontonotes", read_ontonotes(fields, piece, report)
    if tool := tool_of(fields):
        return tool.name, read_export(tool, fields, piece, report)
    if dialect := dialect_of(fields, piece.source.options):
        return _read_words(dialect, fields, piece, report)
    if isinstance(fields.get("text"), str):
        report.layout = "text, with mentions in characters"
        return "characters", read_text(fields, piece, report)
    cause = f"there is no text and there are no words; the keys are {', '.join(fields)[:200] or 'none'}"
    raise report.fatal(piece.line, cause, "give text, a string, or sentences, a list of lists of words")


def _read_words(
    dialect: type[Dialect], fields: dict[str, Any], piece: Piece, report: Report
) -> tuple[str, dict[str, Any]]:
    words = dialect.model_validate(fields).words()
    spelling = _speaker_conventions(fields.get("speaker" if "cased_words" in fields else "speakers"))
    word_keys = list(dialect.model_fields)
    if dialect is WordPieces:
        spelling[conventions.JOINED_PIECES] = "joined"
        spelling[conventions.PIECES] = json.dumps({key: fields[key] for key in word_keys if key in fields})
        word_keys.remove("tokens")
    for key in word_keys:
        fields.pop(key, None)
    chains = take_clusters(fields, words.cluster_keys, piece, report)
    report.layout = f"words in {word_keys[0]}, chains in {chains.key}"
    if recounted := recount_spans(fields, CLUSTER_KEYS | SPAN_LIST_KEYS, words.inclusive_offsets):
        spelling[conventions.RECOUNTED] = json.dumps(recounted)
    spans = [[_word_span(mention, words, piece, report) for mention in cluster] for cluster in chains.clusters]
    is_preco = chains.key == PRECO_KEY and not any(len(cluster[0]) == 2 for cluster in chains.clusters if cluster)
    return "preco" if is_preco and dialect.name == "e2e" else dialect.name, {
        "tokens": Tokens(**words.columns),
        "sentences": tuple(words.sentences),
        "conventions": spelling | chains.conventions,
        **coreference_of(spans),
    }


def _word_span(mention: tuple[int, ...], words: CountedWords, piece: Piece, report: Report) -> Span | None:
    """Returns the words of a mention. A mention outside the document is reported as an error."""
    if len(mention) == 3:
        if not (span := words.span_in_sentence(*mention)):
            remedy = "write [sentence, start, end], counting from 0, with the end exclusive"
            report.error(piece.line, f"the mention {list(mention)} is not within its sentence", remedy)
    elif not (span := words.span(*mention)):
        cause = f"the mention {list(mention)} is not within the document's {len(words.word_at)} tokens"
        end = "exclusive" if words.past_end else "inclusive"
        report.error(piece.line, cause, f"count from 0 through the document, with the end {end}")
    return span


def _speaker_conventions(speakers: object) -> dict[str, str]:
    """Records whether the speakers are one flat list, and how the list says that a word has no speaker."""
    if not (isinstance(speakers, list) and speakers):
        return {}
    is_flat = not isinstance(speakers[0], list)
    spelling = {conventions.FLAT_SPEAKERS: "yes"} if is_flat else {}
    rows = [speakers] if is_flat else [row for row in speakers if isinstance(row, list)]
    for mark in ("_", None):
        if any(mark in row for row in rows):
            return spelling | {conventions.NO_SPEAKER: mark or ""}
    return spelling


def _take_name(fields: dict[str, Any], dialect: str, spelling: dict[str, str]) -> tuple[str, int]:
    """Returns the name and the part. Keys that say nothing else leave `fields`, and `spelling` records them."""
    if "doc_key" in fields:
        value = fields.pop("doc_key")
        spelling[conventions.DOC_KEY] = "" if value is None else str(value)
        return name_and_part(spelling[conventions.DOC_KEY])
    name, part, name_keys = name_in(fields), 0, []
    if dialect == "indiscrim":
        (name, part), name_keys = id_and_part(name), ["id"]
    elif conventions.RAW_TEXT not in spelling:
        name_keys = ["document_id"]
        if (given_part := _part_in(fields)) is not None:
            part = given_part
            name_keys.append("part_id")
    if taken := {key: fields.pop(key) for key in name_keys if key in fields}:
        if isinstance(taken.get("part_id"), list):
            taken["part_id"] = taken["part_id"][:1]
        spelling[conventions.SPELLINGS] = json.dumps({"name": name, "part": part, "keys": taken})
    return name, part


def _part_in(fields: dict[str, Any]) -> int | None:
    """Returns the number in `part_id`. It may be in quotes, and it may be repeated for each word."""
    value = fields.get("part_id")
    spellings = set(map(str, value if isinstance(value, list) else [value]))
    if len(spellings) == 1 and re.fullmatch("[0-9]{1,9}", part := spellings.pop()):
        return int(part)
    return None
