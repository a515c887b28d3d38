"""The keys of a line that hold spans: which one has the chains, and how the others are carried along."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import StrictInt, TypeAdapter, ValidationError

from corefio.formats.jsonlines.dialects import Words
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import Chain, Markable

CLUSTERS_OPTION = "clusters"

_PRECO_KEY = "mention_clusters"
_CHAINS_KEY = re.compile("cluster|chain|coref", re.IGNORECASE)
_OTHER_CLUSTERS = frozenset(("clusters", "span_clusters", "predicted_clusters"))
_SPAN_LISTS = frozenset(("ner", "constituents", "pronouns", "top_spans"))


def take_coreference(fields: dict[str, Any], words: Words, piece: Piece, report: Report) -> dict[str, Any]:
    """The markables and chains. Their key is taken out of `fields`."""
    key = _clusters_key(fields, words, piece, report)
    return _coreference(fields.pop(key, None), key, words, piece, report)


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


def counted_in_words(fields: dict[str, Any], words: Words) -> dict[str, Any]:
    """Other spans are carried along in the counting that we write, or they would point at other words."""
    for key in fields.keys() & _OTHER_CLUSTERS:
        with suppress(ValueError, TypeError):
            if fields[key]:
                fields[key] = [_recounted(cluster, words) for cluster in fields[key]]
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
