"""From one line's object to a document. Keys that we do not know are kept as metadata."""

import re
from functools import cache
from typing import Any

from pydantic import StrictInt, TypeAdapter, ValidationError

from corefio.formats.json_objects import json_object
from corefio.formats.jsonlines.dialects import Words, dialect_of
from corefio.formats.source import Piece, Report
from corefio.model import Chain, Document, Markable, Tokens

CLUSTERS_OPTION = "clusters"
KEY_CONVENTION = "jsonlines.doc_key"
NO_SPEAKER_CONVENTION = "jsonlines.no_speaker"

# Three digits at most: a longer number, as in wsj_0012, is the name's own.
_NAME_AND_PART = re.compile(r"(.+)_([0-9]{1,3})", re.DOTALL)


def name_and_part(key: str) -> tuple[str, int]:
    found = _NAME_AND_PART.fullmatch(key)
    return (found[1], int(found[2])) if found else (key, 0)


def parse(piece: Piece, report: Report) -> Document:
    fields = json_object(piece, report)
    dialect = dialect_of(fields)
    words = dialect.model_validate(fields).words()
    conventions = {NO_SPEAKER_CONVENTION: "_"} if _first_speaker(fields) == "_" else {}
    for known in dialect.model_fields:
        fields.pop(known, None)
    if "doc_key" in fields:
        conventions[KEY_CONVENTION] = str(fields.pop("doc_key") or "")
        name, part = name_and_part(conventions[KEY_CONVENTION])
    else:
        name = str(fields.pop("document_id", ""))
        part = fields.pop("part_id") if type(fields.get("part_id")) is int else 0
    key = _clusters_key(fields, words, piece, report)
    coreference = _coreference(fields.pop(key, None), key, words, piece, report)
    return Document(
        name=name or piece.default_name,
        part=part,
        name_is_stem=not name,
        tokens=Tokens(**words.columns),
        sentences=tuple(words.sentences),
        metadata=_in_words(fields, words),
        conventions=conventions,
        **coreference,
    )


def _first_speaker(fields: dict[str, Any]) -> object:
    match fields.get("speakers"):
        case [[speaker, *_], *_]:
            return speaker
    return None


def _clusters_key(fields: dict[str, Any], words: Words, piece: Piece, report: Report) -> str:
    wanted = piece.source.options.get(CLUSTERS_OPTION)
    if wanted and wanted != "predicted":
        if wanted not in fields:
            raise report.fatal(piece.line, f"there is no key {wanted!r}", f"name one of {', '.join(fields)}")
        return wanted
    keys = ["predicted_clusters", *words.cluster_keys] if wanted else [*words.cluster_keys, "predicted_clusters"]
    key = next((key for key in keys if key in fields), keys[0])
    if key != "predicted_clusters" and "predicted_clusters" in fields and piece.number == 1:
        cause = f"the chains are read from {key}, and predicted_clusters is only carried along"
        report.warn(piece.line, cause, f"to read those, add --read-option {CLUSTERS_OPTION}=predicted")
    return key


@cache
def _clusters_type() -> TypeAdapter[list[list[tuple[int, int]]]]:
    return TypeAdapter(list[list[tuple[StrictInt, StrictInt]]])


def _coreference(value: object, key: str, words: Words, piece: Piece, report: Report) -> dict[str, Any]:
    try:
        clusters = _clusters_type().validate_python([] if value is None else value)
    except ValidationError:
        raise report.fatal(piece.line, f"{key} is not a list of lists of [start, end]", "correct it") from None
    markables: list[Markable] = []
    chains = []
    for cluster in filter(None, clusters):
        first = len(markables)
        for start, end in cluster:
            if span := words.span(start, end):
                markables.append(Markable(f"m{len(markables) + 1}", (span,)))
            else:
                cause = f"the mention [{start}, {end}] is not within the document's {len(words.word_at)} tokens"
                ends = "exclusive" if words.past_end else "inclusive"
                report.error(piece.line, cause, f"count from 0 through the document, with the end {ends}")
        chains.append(Chain(str(len(chains)), tuple(markable.id for markable in markables[first:])))
    report.check()
    return {"markables": markables, "chains": chains}


def _in_words(fields: dict[str, Any], words: Words) -> dict[str, Any]:
    """Other clusters are carried along in the counting that we write, or they would point at other words."""
    for key in fields.keys() & {"clusters", "span_clusters", "predicted_clusters"}:
        try:
            clusters = [
                [words.span(*each) for each in cluster] for cluster in _clusters_type().validate_python(fields[key])
            ]
        except ValidationError:
            continue
        if all(map(all, clusters)):
            fields[key] = [[[span.start, span.end - 1] for span in cluster if span] for cluster in clusters]
    return fields
