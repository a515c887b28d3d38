"""Gives a line the keys that its source had, as far as they are still true of the document."""

import json
from itertools import chain
from typing import Any

from corefio.formats import Aspect, Losses
from corefio.formats.jsonlines import conventions
from corefio.formats.jsonlines.characters import as_source_counted
from corefio.formats.jsonlines.clusters import CLUSTER_KEYS, PRECO_KEY, parse_clusters, without_stored_chains
from corefio.formats.jsonlines.names import doc_key, name_in
from corefio.model import Document


def source_keys(document: Document) -> list[str]:
    """Returns the keys of the line that the document was read from, in their order."""
    keys: list[str] = json.loads(document.conventions.get(conventions.KEYS, "[]"))
    return keys


def without_stale_spans(document: Document, losses: Losses) -> Document:
    """Removes the source's lists of spans if they no longer fit, as in a segment or after a change of the words."""
    length = str(len(document.text or "") if conventions.RAW_TEXT in document.conventions else len(document.tokens))
    if document.conventions.get(conventions.LENGTH, length) == length:
        return document
    without_chains = without_stored_chains(document).metadata
    stale = [
        key
        for key in source_keys(document)
        if (value := document.metadata.get(key)) and (_is_span_list(value) or without_chains.get(key) != value)
    ]
    for key in stale:
        if not (key == "speakers" and document.tokens.speaker):  # The writer makes the turns again from the words.
            losses.add(Aspect.METADATA, f"{key}, whose offsets no longer fit")
    return document.replace(metadata={key: value for key, value in document.metadata.items() if key not in stale})


def _is_span_list(value: object) -> bool:
    match value:
        case [[int(), int(), *_] | {"start": int(), "end": int()} | {"start_offset": int()}, *_]:
            return True
    return False


def respell_as_source(fields: dict[str, Any], document: Document, losses: Losses) -> None:
    """Changes the keys of a line to those of the document's source. A key is added only if it has something to say."""
    keys = source_keys(document)
    if conventions.RAW_TEXT not in document.conventions:
        _respell_name(fields, keys, document, losses)
    _respell_chains(fields, keys, document, losses)
    redundant = ["sent_id"] if len(document.sentences) <= 1 else []
    if not document.tokens.speaker:
        redundant += ["speaker", "speakers"]
    for key in set(redundant).difference(keys):
        fields.pop(key, None)
    if conventions.FLAT_SPEAKERS in document.conventions and "speakers" in fields:
        fields["speakers"] = list(chain.from_iterable(fields["speakers"]))


def _respell_name(fields: dict[str, Any], keys: list[str], document: Document, losses: Losses) -> None:
    """Names the line with the source's keys. If the document was renamed, the dialect's usual keys stay."""
    spelled = json.loads(document.conventions.get(conventions.SPELLINGS, "{}"))
    if "doc_key" in keys:
        name_fields = {"doc_key": doc_key(document, losses)}
    elif spelled and document.part == spelled["part"] and (document.name == spelled["name"] or document.name_is_stem):
        name_fields = spelled["keys"]
    elif not document.part and (document.name_is_stem or name_in(document.metadata) == document.name):
        name_fields = {}
    else:
        return
    if isinstance(name_fields.get("part_id"), list):
        name_fields["part_id"] *= len(document.tokens)
    if document.conventions[conventions.DIALECT] == "ontonotes":  # There, each sentence has the part.
        name_fields.pop("part_id", None)
    for key in ("doc_key", "document_id", "part_id", "id"):
        fields.pop(key, None)
    fields |= name_fields


def _respell_chains(fields: dict[str, Any], keys: list[str], document: Document, losses: Losses) -> None:
    usual_keys = fields.keys() & (CLUSTER_KEYS | {PRECO_KEY})
    source_key = document.conventions.get(conventions.CHAINS_KEY)
    if not usual_keys or source_key is None or (not source_key and document.chains):
        return
    clusters = fields[min(usual_keys)]
    for key in usual_keys:
        if key not in keys or key in document.metadata:
            del fields[key]
    if source_key:
        if conventions.RAW_TEXT in document.conventions:
            clusters = as_source_counted(clusters, source_key, fields["text"], document)
        fields[source_key] = clusters
    if stored := json.loads(document.conventions.get(conventions.QUOTES, "{}")):
        if parse_clusters(stored["chains"]) == parse_clusters(clusters):
            fields |= stored["quotes"]
        else:
            losses.add(Aspect.METADATA, f"{', '.join(stored['quotes'])}, since the chains have changed")
