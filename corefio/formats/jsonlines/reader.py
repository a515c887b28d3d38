"""From one line's object to a document. Keys that we do not know are kept as metadata."""

import re
from typing import Any

from corefio.formats.jsonlines.clusters import counted_in_words, take_coreference
from corefio.formats.jsonlines.dialects import WordPieces, dialect_of
from corefio.formats.toolkit.json_objects import json_object
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import Document, Tokens

KEY_CONVENTION = "jsonlines.doc_key"
NO_SPEAKER_CONVENTION = "jsonlines.no_speaker"
PIECES_CONVENTION = "jsonlines.pieces"

# Three digits at most: a longer number, as in wsj_0012, is the name's own.
_NAME_AND_PART = re.compile(r"(.+)_([0-9]{1,3})", re.DOTALL)


def name_and_part(key: str) -> tuple[str, int]:
    found = _NAME_AND_PART.fullmatch(key)
    return (found[1], int(found[2])) if found else (key, 0)


def parse(piece: Piece, report: Report) -> Document:
    fields = json_object(piece, report)
    if fields.keys().isdisjoint(("sentences", "cased_words")):
        cause = f"there are no words under sentences or cased_words; the keys are {', '.join(fields)[:200] or 'none'}"
        raise report.fatal(piece.line, cause, "give sentences, a list of lists of words")
    dialect = dialect_of(fields)
    words = dialect.model_validate(fields).words()
    conventions = {NO_SPEAKER_CONVENTION: "_"} if _first_speaker(fields) == "_" else {}
    if dialect is WordPieces:
        conventions[PIECES_CONVENTION] = "joined"
    for known in dialect.model_fields.keys() - {"tokens"}:
        fields.pop(known, None)
    if "doc_key" in fields:
        conventions[KEY_CONVENTION] = _as_name(fields.pop("doc_key"))
        name, part = name_and_part(conventions[KEY_CONVENTION])
    else:
        name, part = _as_name(fields.pop("document_id", fields.get("doc_id", fields.get("id")))), _take_part(fields)
    coreference = take_coreference(fields, words, piece, report)
    return Document(
        name=name or piece.default_name,
        part=part,
        name_is_stem=not name,
        tokens=Tokens(**words.columns),
        sentences=tuple(words.sentences),
        metadata=counted_in_words(fields, words),
        conventions=conventions,
        **coreference,
    )


def _as_name(value: object) -> str:
    return "" if value is None else str(value)


def _take_part(fields: dict[str, Any]) -> int:
    """A number, perhaps in quotes, perhaps once for each word."""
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
