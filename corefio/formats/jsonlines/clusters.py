"""The keys of a line that hold spans: which one has the chains, and how the others are carried along."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from pydantic import TypeAdapter, ValidationError

from corefio.formats.jsonlines.dialects import CountedWords
from corefio.formats.toolkit import Piece, Report, markable_ids
from corefio.model import Chain, Span

CLUSTERS_OPTION = "clusters"
OTHER_CLUSTERS = frozenset(("clusters", "span_clusters", "predicted_clusters"))
SPAN_LISTS = frozenset(("ner", "constituents", "pronouns", "top_spans"))

Clusters = list[list[tuple[int, ...]]]

_PRECO_KEY = "mention_clusters"
_CHAINS_KEY = re.compile("cluster|chain|coref", re.IGNORECASE)
# These say again what the chains say, and would be wrong beside any other chains.
_RESTATEMENTS = (
    *("clusters_strings", "clusters_text_mentions"),
    *("clusters_token_text", "clusters_char_text", "clusters_char_offsets"),
)


def take_clusters(fields: dict[str, Any], keys: Sequence[str], piece: Piece, report: Report) -> tuple[str, Clusters]:
    """The key that holds the chains, which is likely one of `keys`, and its value. It is taken out of `fields`."""
    key = _clusters_key(fields, keys, piece, report)
    value = fields.pop(key, None)
    for other in _RESTATEMENTS:
        fields.pop(other, None)
    if key == "span_clusters" and fields.get("clusters") == value:
        fields.pop("clusters", None)
    if not value:
        _warn_of_unread_chains(fields, piece, report)
    try:
        given = _clusters_type().validate_python([] if value is None else value)
    except ValidationError:
        given = [[()]]
    # fastcoref writes null for a mention that it could not place.
    clusters = [[mention for mention in cluster if mention is not None] for cluster in given]
    widths = (2, 3) if key == _PRECO_KEY else (2,)
    if any(len(mention) not in widths for cluster in clusters for mention in cluster):
        raise report.fatal(piece.line, f"{key} is not a list of lists of [start, end]", "correct it")
    return key, clusters


def _clusters_key(fields: dict[str, Any], own_keys: Sequence[str], piece: Piece, report: Report) -> str:
    wanted = piece.source.options.get(CLUSTERS_OPTION)
    if wanted and wanted != "predicted":
        if wanted not in fields:
            raise report.fatal(piece.line, f"there is no key {wanted!r}", f"name one of {', '.join(fields)}")
        return wanted
    keys = ["predicted_clusters", *own_keys] if wanted else [*own_keys, "predicted_clusters"]
    key = next((key for key in (*keys, _PRECO_KEY) if key in fields), keys[0])
    if key != "predicted_clusters" and "predicted_clusters" in fields and piece.number == 1:
        cause = f"the chains are read from {key}, and predicted_clusters is only carried along"
        report.warn(piece.line, cause, f"to read those, add --read-option {CLUSTERS_OPTION}=predicted")
    return key


def _warn_of_unread_chains(fields: dict[str, Any], piece: Piece, report: Report) -> None:
    for key, value in fields.items():
        match value:
            case [[[int(), int(), *_], *_], *_]:
                may_be_chains = True
            case _:
                may_be_chains = isinstance(value, list | dict) and bool(value and _CHAINS_KEY.search(key))
        if may_be_chains and key not in OTHER_CLUSTERS:
            remedy = f"if it holds them, add --read-option {CLUSTERS_OPTION}={key}"
            report.warn(piece.line, f"no chains are read, and {key} is only carried along", remedy)
            return


@cache
def _clusters_type() -> TypeAdapter[list[list[tuple[int, ...] | None]]]:
    return TypeAdapter(list[list[tuple[int, ...] | None]])


def numbered_chains(sizes: Iterable[int], ids: Iterable[str]) -> list[Chain]:
    """Chains of these sizes, less the empty ones, that take the markables' ids in order."""
    remaining = iter(ids)
    return [Chain(str(number), tuple(islice(remaining, size))) for number, size in enumerate(filter(None, sizes))]


def coreference_of(clusters: Sequence[Sequence[Span | None]]) -> dict[str, Any]:
    """A Document's markables and chains. A mention that is None is left out."""
    kept = [[span for span in cluster if span] for cluster in clusters]
    spans = [(span,) for cluster in kept for span in cluster]
    ids = markable_ids(len(spans))
    markables = [{"id": id, "spans": own} for id, own in zip(ids, spans, strict=True)]
    return {"markables": markables, "chains": numbered_chains(map(len, kept), ids)}


def word_spans(clusters: Clusters, words: CountedWords, piece: Piece, report: Report) -> list[list[Span | None]]:
    """Each mention's words. One that lies outside the document is an error."""

    def span(mention: tuple[int, ...]) -> Span | None:
        if not (found := words.span(*mention) if len(mention) == 2 else words.span_in_sentence(*mention)):
            report.error(piece.line, *_out_of_bounds(mention, words))
        return found

    return [list(map(span, cluster)) for cluster in clusters]


def _out_of_bounds(mention: tuple[int, ...], words: CountedWords) -> tuple[str, str]:
    if len(mention) == 3:
        cause = f"the mention {list(mention)} is not within its sentence"
        return cause, "write [sentence, start, end], counting from 0, with the end exclusive"
    cause = f"the mention {list(mention)} is not within the document's {len(words.word_at)} tokens"
    return cause, f"count from 0 through the document, with the end {'exclusive' if words.past_end else 'inclusive'}"


def counted_in_words(fields: dict[str, Any], words: CountedWords) -> dict[str, Any]:
    """The fields with their spans counted as e2e-coref does, since word pieces would point at other words."""
    for key in fields.keys() & OTHER_CLUSTERS:
        with suppress(ValueError, TypeError):
            if fields[key]:
                fields[key] = [_recounted(cluster, words) for cluster in fields[key]]
    for key in fields.keys() & SPAN_LISTS:
        with suppress(ValueError, TypeError):
            fields[key] = _recounted(fields[key], words)
    return fields


def _recounted(spans: Any, words: CountedWords) -> list[list[Any]]:
    """Raises ValueError or TypeError unless this is a list of spans, each of which may have a label after its end."""
    if not isinstance(spans, list):
        raise TypeError
    recounted = []
    for start, end, *rest in spans:
        if not (type(start) is type(end) is int and (span := words.span(start, end))):
            raise ValueError
        recounted.append([span.start, span.end - 1, *rest])
    return recounted
