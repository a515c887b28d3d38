"""From one line's object to a document. Keys that we do not know are kept as metadata."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from corefio.formats.jsonlines.characters import read_text
from corefio.formats.jsonlines.clusters import coreference_of, counted_in_words, take_clusters, word_spans
from corefio.formats.jsonlines.dialects import Dialect, WordPieces, dialect_of
from corefio.formats.jsonlines.indiscrim import is_indiscrim, read_indiscrim
from corefio.formats.jsonlines.ontonotes import is_ontonotes, parts, read_ontonotes
from corefio.formats.toolkit import Piece, Report, Source, json_object, split_json
from corefio.model import Document, Tokens

KEY_CONVENTION = "jsonlines.doc_key"
NO_SPEAKER_CONVENTION = "jsonlines.no_speaker"
PIECES_CONVENTION = "jsonlines.pieces"

# Three digits at most: a longer number, as in wsj_0012, is the name's own.
_NAME_AND_PART = re.compile(r"(.+)_([0-9]{1,3})", re.DOTALL)
_ID_AND_PART = re.compile(r"(.+)/part_([0-9]{1,9})", re.DOTALL)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z0-9]+)*")


def name_and_part(key: str) -> tuple[str, int]:
    """The name and the part that a `doc_key` gives."""
    found = _NAME_AND_PART.fullmatch(key)
    return (found[1], int(found[2])) if found else (key, 0)


def id_and_part(id: str) -> tuple[str, int]:
    """The name and the part that an indiscrim record's `id` gives."""
    found = _ID_AND_PART.fullmatch(id)
    return (found[1], int(found[2])) if found else (id, 0)


def name_in(fields: dict[str, Any]) -> str:
    """The name that a line with no `doc_key` gives, or "" if it gives none."""
    return next((str(fields[key]) for key in ("document_id", "doc_id", "id") if fields.get(key) is not None), "")


def language_in(fields: dict[str, Any]) -> str | None:
    """The language that the line gives as a code, such as `fr`."""
    value = fields.get("language", fields.get("lang"))
    return value if isinstance(value, str) and _LANGUAGE_CODE.fullmatch(value) else None


def split(source: Source) -> Iterator[Piece]:
    """A piece for each object, or for each part of one that holds all the parts of an OntoNotes document."""
    for piece in split_json(source):
        fields = None
        if '"part_id"' in piece.text and '"words"' in piece.text:
            with suppress(ValueError):  # Parsing it again will say what is wrong.
                fields = from_json(piece.text.lstrip("\ufeff"))
        if isinstance(fields, dict) and is_ontonotes(fields):
            yield from (replace(piece, text="", data=part) for part in parts(fields))
        else:
            yield piece


def parse(piece: Piece, report: Report) -> Document:
    fields = json_object(piece, report) if piece.data is None else dict(piece.data)
    language, is_record = language_in(fields), is_indiscrim(fields)
    if is_record:
        report.layout, content = "indiscrim records", read_indiscrim(fields, piece, report)
    elif is_ontonotes(fields):
        report.layout, content = "OntoNotes records", read_ontonotes(fields, piece, report)
    elif dialect := dialect_of(fields):
        content = _read_words(dialect, fields, piece, report)
    elif isinstance(fields.get("text"), str):
        report.layout, content = "text, with mentions in characters", read_text(fields, language, piece, report)
    else:
        cause = f"there is no text and there are no words; the keys are {', '.join(fields)[:200] or 'none'}"
        raise report.fatal(piece.line, cause, "give text, a string, or sentences, a list of lists of words")
    report.check()
    if "doc_key" in fields:
        key = "" if (value := fields.pop("doc_key")) is None else str(value)
        content.setdefault("conventions", {})[KEY_CONVENTION] = key
        name, part = name_and_part(key)
    elif is_record:
        name, part = id_and_part(name_in(fields))
        fields.pop("id", None)
    elif "text" in content:
        name, part = name_in(fields), 0
    else:
        name, part = name_in(fields), _take_part(fields)
        fields.pop("document_id", None)
    return Document(
        name=name or piece.default_name, part=part, name_is_stem=not name, language=language, metadata=fields, **content
    )


def _read_words(dialect: type[Dialect], fields: dict[str, Any], piece: Piece, report: Report) -> dict[str, Any]:
    words = dialect.model_validate(fields).words()
    conventions = {NO_SPEAKER_CONVENTION: "_"} if _first_speaker(fields) == "_" else {}
    known = list(dialect.model_fields)
    if dialect is WordPieces:
        conventions[PIECES_CONVENTION] = "joined"
        known.remove("tokens")
    for key in known:
        fields.pop(key, None)
    key, clusters = take_clusters(fields, words.cluster_keys, piece, report)
    report.layout = f"words in {known[0]}, chains in {key}"
    counted_in_words(fields, words)
    return {
        "tokens": Tokens(**words.columns),
        "sentences": tuple(words.sentences),
        "conventions": conventions,
        **coreference_of(word_spans(clusters, words, piece, report)),
    }


def _take_part(fields: dict[str, Any]) -> int:
    """The part, which is a number, perhaps in quotes, perhaps once for each word."""
    given = fields.get("part_id")
    spellings = set(map(str, given if isinstance(given, list) else [given]))
    if len(spellings) != 1 or not re.fullmatch("[0-9]{1,9}", part := spellings.pop()):
        return 0
    del fields["part_id"]
    return int(part)


def _first_speaker(fields: dict[str, Any]) -> object:
    match fields.get("speakers"):
        case [[speaker, *_], *_]:
            return speaker
    return None
