"""Reads and writes lines with a raw `text`, whose mentions are character offsets.

These are users' own texts, and the output of fastcoref.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

from corefio.formats import Aspect, Losses, report_changes
from corefio.formats.jsonlines import conventions
from corefio.formats.jsonlines.clusters import Clusters, coreference_of, take_clusters
from corefio.formats.jsonlines.names import doc_key, language_in, name_in
from corefio.formats.jsonlines.offsets import (
    HOW_TO_COUNT,
    Mention,
    as_annotated,
    check_bounds,
    detect_offsets,
    from_units,
    is_inside_a_word,
    misquoted,
    word_span,
)
from corefio.formats.toolkit import Piece, Report, Utf16Offsets, WordOffsets, standoff_text, tokenized
from corefio.model import Document

MAVERICK_KEY = "clusters_char_offsets"
"""Maverick's key for character offsets. Its ends are inclusive."""

_WORD = re.compile(r"\w+|\S")


def read_text(fields: dict[str, Any], piece: Piece, report: Report) -> dict[str, Any]:
    """Returns the fields of the Document. Only the text and the chains are removed from `fields`."""
    text, strings = fields.pop("text"), fields.get("clusters_strings")
    chains = take_clusters(fields, ("clusters", MAVERICK_KEY), piece, report)
    mentions: list[Mention] = list(chain.from_iterable(chains.clusters))
    if chains.key == MAVERICK_KEY:
        mentions = [(start, last + 1) for start, last in mentions]
    quotes = _quotes(strings) if chains.key == "clusters" else None
    if quotes is None:
        text = as_annotated(text, mentions, piece, report)
    offsets = detect_offsets(text, mentions, quotes or ())
    if offsets == conventions.UTF_16:
        mentions = from_units(text, mentions)
        if quotes is None:
            cause = "the offsets count an emoji as two UTF-16 units, as JavaScript does"
            report.warn(piece.line, cause, "the text is read that way")
    if quotes is not None and (len(quotes) != len(mentions) or misquoted(text, mentions, quotes)):
        raise report.fatal(piece.line, "the offsets in clusters do not give clusters_strings", HOW_TO_COUNT)
    check_bounds(text, mentions, piece, report)
    if not mentions:
        _warn_of_unread_spans(fields, piece, report)
    elif quotes is None:
        _warn_of_other_counting(mentions, text, piece, report)
    content = tokenized(text, chain.from_iterable(mentions), piece.source.options, language_in(fields))
    words = WordOffsets(content["tokens"].start or (), content["tokens"].end or ())
    if speakers := _speakers(fields, words):
        content["tokens"] = content["tokens"].replace(speaker=speakers)
    content["conventions"] |= {conventions.RAW_TEXT: "raw", conventions.OFFSETS: offsets, **chains.conventions}
    spans = (word_span(mention, words, piece, report) for mention in mentions)
    return content | coreference_of([list(islice(spans, len(cluster))) for cluster in chains.clusters])


def _quotes(strings: object) -> list[str] | None:
    if not (isinstance(strings, list) and all(isinstance(cluster, list) for cluster in strings)):
        return None
    return [str(string) for cluster in strings for string in cluster if string is not None]


def _warn_of_unread_spans(fields: dict[str, Any], piece: Piece, report: Report) -> None:
    """Warns about an annotation tool's export that has no relations. Its spans would all be read as singletons."""
    for key, value in fields.items():
        match key, value:
            case ("label" | "labels", [[int(), int(), str()], *_]) | (_, [{"start_offset": int()}, *_]):
                remedy = "if they are mentions, export the project from doccano as JSONL with relations"
            case _, [{"start": int(), "labels": list()}, *_]:
                remedy = "if they are mentions, export the project from Label Studio as JSON, and not as JSON-MIN"
            case "spans", [{"token_start": int()}, *_]:
                remedy = "if they are mentions, link them with Prodigy's coref.manual or rel.manual"
            case _:
                continue
        cause = f"no mentions are read: the spans in {key} have no relations, and are only kept as metadata"
        report.warn(piece.line, cause, remedy)
        return


def _warn_of_other_counting(mentions: list[Mention], text: str, piece: Piece, report: Report) -> None:
    """Warns if most mentions cut a word, and would not do so if their ends were inclusive or if they counted words."""
    cutting = [mention for mention in mentions if any(is_inside_a_word(text, edge) for edge in mention)]
    if 2 * len(cutting) <= len(mentions):
        return
    look_inclusive = not any(is_inside_a_word(text, edge) for start, end in mentions for edge in (start, end + 1))
    if look_inclusive or max(end for _, end in mentions) <= len(_WORD.findall(text)):
        cause = f"most mentions start or end inside a word, such as {text[slice(*cutting[0])][:40]!r}"
        report.warn(piece.line, cause, HOW_TO_COUNT)


def _speakers(fields: Mapping[str, Any], words: WordOffsets) -> list[str] | None:
    """Returns each word's speaker, from `speaker` and `speakers`. Values of another shape are the user's own data."""
    default = fields.get("speaker")
    speakers = [default if isinstance(default, str) else ""] * len(words.starts)
    done = 0
    for start, end, name in sorted(_turns(fields.get("speakers"))):
        if start < end and (span := words.span(start, end)) and span.end > done:
            first, done = max(span.start, done), span.end
            speakers[first:done] = [name] * (done - first)
    return speakers if any(speakers) else None


def _turns(value: object) -> Iterator[tuple[int, int, str]]:
    if not isinstance(value, list):
        return
    for turn in value:
        match turn:
            case [int(start), int(end), str(name)] | {"start": int(start), "end": int(end), "speaker": str(name)}:
                yield start, end, name


def text_line(document: Document, losses: Losses) -> dict[str, Any]:
    """Returns the keys of a line in the dialect `characters`."""
    was_raw_text = conventions.RAW_TEXT in document.conventions and document.text is not None
    fields = _name_fields(document, was_raw_text, losses)
    if was_raw_text:
        text, words = document.text or "", WordOffsets(document.tokens.start or (), document.tokens.end or ())
    else:
        text, words = _text_of(document, losses)
    clusters: Clusters = [[words.stretch(document.markable(id)) for id in chain.members] for chain in document.chains]
    if not was_raw_text:
        clusters = _without_blank_mentions(clusters, text, losses)
        _count_lost_boundaries(document, text, words.starts, clusters, losses)
    speakers = document.tokens.speaker
    if speakers and not (was_raw_text and _speakers(document.metadata, words) == list(speakers)):
        fields["speakers"] = list(_turns_of(speakers, words))
    return fields | {"text": text, "clusters": clusters}


def as_source_counted(clusters: Clusters, key: str, text: str, document: Document) -> Clusters:
    """Converts character offsets to the counting that the document's line used under this key."""
    if document.conventions.get(conventions.OFFSETS) == conventions.UTF_16:
        units = Utf16Offsets(text)
        clusters = [[tuple(units.to_units(mention)) for mention in cluster] for cluster in clusters]
    if key == MAVERICK_KEY:
        clusters = [[(start, end - 1) for start, end in cluster] for cluster in clusters]
    return clusters


def _name_fields(document: Document, was_raw_text: bool, losses: Losses) -> dict[str, Any]:
    """Returns the keys that name the line. It needs none if the metadata has the name, or if it never had a name."""
    name_in_metadata = name_in(document.metadata)
    if was_raw_text and conventions.DOC_KEY in document.conventions:
        return {"doc_key": doc_key(document, losses)}
    if name_in_metadata and (document.part or name_in_metadata != document.name):
        return {"doc_key": doc_key(document, losses)}
    if document.part:
        return {"doc_key": doc_key(document, losses), "id": document.full_name}
    if name_in_metadata or (was_raw_text and document.name_is_stem):
        return {}
    return {"id": document.name}


def _text_of(document: Document, losses: Losses) -> tuple[str, WordOffsets]:
    """Returns the text and its words. A line of words may have had its text beside them, in the metadata."""
    text = document.metadata.get("text") if document.text is None else None
    if isinstance(text, str) and (words := WordOffsets.found_in(text, document.tokens.form)):
        return text, words
    page = standoff_text(document, losses)
    return page.text, WordOffsets(page.starts, page.ends)


def _turns_of(speakers: Sequence[str], words: WordOffsets) -> Iterator[tuple[int, int, str]]:
    for speaker, run in groupby(enumerate(speakers), itemgetter(1)):
        if speaker:
            indices = [word for word, _ in run]
            yield words.starts[indices[0]], words.ends[indices[-1]], speaker


def _without_blank_mentions(clusters: Clusters, text: str, losses: Losses) -> Clusters:
    with_words = [[mention for mention in cluster if text[mention[0] : mention[1]].strip()] for cluster in clusters]
    losses.add(Aspect.MENTIONS, "a mention of white space", sum(map(len, clusters)) - sum(map(len, with_words)))
    return list(filter(None, with_words))


def _count_lost_boundaries(
    document: Document, text: str, starts: Sequence[int], clusters: Clusters, losses: Losses
) -> None:
    """Counts as lost the words, sentences and speakers that a reader will not find in the text."""
    edges = (edge for cluster in clusters for mention in cluster for edge in mention)
    read_back = Document(name=document.name, **tokenized(text, edges, {}, language_in(document.metadata)))
    report_changes(document, read_back, (Aspect.WORDS, Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING), losses)
    if speakers := document.tokens.speaker:
        found_starts = set(read_back.tokens.start or ())
        for speaker, start in zip(speakers, starts, strict=True):
            if speaker and start not in found_starts:
                losses.add(Aspect.SPEAKERS, speaker)
