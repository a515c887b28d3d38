"""From one line's object to a document. Keys that we do not know are kept as metadata."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import StrictInt, TypeAdapter, ValidationError

from corefio.formats.json_objects import json_object
from corefio.formats.jsonlines.dialects import WordPieces, Words, dialect_of
from corefio.formats.source import Piece, Report
from corefio.model import Chain, Document, Markable, Tokens

CLUSTERS_OPTION = "clusters"
KEY_CONVENTION = "jsonlines.doc_key"
NO_SPEAKER_CONVENTION = "jsonlines.no_speaker"
PIECES_CONVENTION = "jsonlines.pieces"

_PRECO_KEY = "mention_clusters"
_CHAINS_KEY = re.compile("cluster|chain|coref", re.IGNORECASE)
_OTHER_CLUSTERS = frozenset(("clusters", "span_clusters", "predicted_clusters"))
_SPAN_LISTS = frozenset(("ner", "constituents", "pronouns", "top_spans"))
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


def _clusters_key(fields: dict[str, Any], words: Words, piece: Piece, report: Report) -> str:
    wanted = piece.source.options.get(CLUSTERS_OPTION)
    if wanted and wanted != "predicted":
        if wanted not in fields:
            raise report.fatal(piece.line, f"there is no key {wanted!r}", f"name one of {', '.join(fields)}")
        return wanted
    keys = ["predicted_clusters", *words.cluster_keys] if wanted else [*words.cluster_keys, "predicted_clusters"]
    key = next((key for key in (*keys, _PRECO_KEY) if key in fields), None)
    if key is None:
        for other in [name for name in fields if _CHAINS_KEY.search(name) and fields[name]][:1]:
            remedy = f"if it holds them, add --read-option {CLUSTERS_OPTION}={other}"
            report.warn(piece.line, f"no chains are read, and {other} is only carried along", remedy)
        return keys[0]
    if key != "predicted_clusters" and "predicted_clusters" in fields and piece.number == 1:
        cause = f"the chains are read from {key}, and predicted_clusters is only carried along"
        report.warn(piece.line, cause, f"to read those, add --read-option {CLUSTERS_OPTION}=predicted")
    return key


@cache
def _clusters_type() -> TypeAdapter[list[list[tuple[int, ...]]]]:
    return TypeAdapter(list[list[tuple[StrictInt, ...]]])


def _coreference(value: object, key: str, words: Words, piece: Piece, report: Report) -> dict[str, Any]:
    try:
        clusters = _clusters_type().validate_python([] if value is None else value)
    except ValidationError:
        clusters = None
    widths = (2, 3) if key == _PRECO_KEY else (2,)
    if clusters is None or any(len(mention) not in widths for cluster in clusters for mention in cluster):
        raise report.fatal(piece.line, f"{key} is not a list of lists of [start, end]", "correct it")
    markables: list[Markable] = []
    chains: list[Chain] = []
    for cluster in filter(None, clusters):
        first = len(markables)
        for mention in cluster:
            if span := words.span(*mention) if len(mention) == 2 else words.span_in_sentence(*mention):
                markables.append(Markable(f"m{len(markables) + 1}", (span,)))
            else:
                report.error(piece.line, *_out_of_bounds(mention, words))
        chains.append(Chain(str(len(chains)), tuple(markable.id for markable in markables[first:])))
    report.check()
    return {"markables": markables, "chains": chains}


def _out_of_bounds(mention: tuple[int, ...], words: Words) -> tuple[str, str]:
    if len(mention) == 3:
        cause = f"the mention {list(mention)} is not within its sentence"
        return cause, "write [sentence, start, end], counting from 0, with the end exclusive"
    cause = f"the mention {list(mention)} is not within the document's {len(words.word_at)} tokens"
    return cause, f"count from 0 through the document, with the end {'exclusive' if words.past_end else 'inclusive'}"


def _in_words(fields: dict[str, Any], words: Words) -> dict[str, Any]:
    """Other spans are carried along in the counting that we write, or they would point at other words."""
    for key in fields.keys() & _OTHER_CLUSTERS:
        with suppress(ValueError, TypeError):
            fields[key] = [_recounted(cluster, words) for cluster in fields[key]] or fields[key]
    for key in fields.keys() & _SPAN_LISTS:
        with suppress(ValueError, TypeError):
            fields[key] = _recounted(fields[key], words)
    return fields


def _recounted(spans: Any, words: Words) -> list[list[Any]]:
    """Raises ValueError or TypeError unless this is a list of spans, each of which may have a label after its end."""
    if not isinstance(spans, list):
        raise TypeError
    recounted = []
    for start, end, *rest in spans:
        if not (type(start) is type(end) is int and (span := words.span(start, end))):
            raise ValueError
        recounted.append([span.start, span.end - 1, *rest])
    return recounted
