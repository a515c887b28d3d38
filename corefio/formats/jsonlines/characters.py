"""Lines with a raw `text`, whose mentions are character offsets: users' own texts, and fastcoref's output."""

import re
from collections.abc import Iterator
from typing import Any

from corefio.formats.jsonlines.clusters import Clusters, coreference_of, take_clusters
from corefio.formats.toolkit import Piece, Report, Utf16Offsets, WordOffsets, tokenized
from corefio.model import Span

TEXT_CONVENTION = "jsonlines.text"
"""The convention of a document that was read from such a line. The spans in its metadata count characters."""

_MAVERICK_KEY = "clusters_char_offsets"
_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z])[A-Za-z]")
_WORD = re.compile(r"\w+|\S")
_COUNTING = "count the characters of text from 0, with the end exclusive"


def read_text(fields: dict[str, Any], language: str | None, piece: Piece, report: Report) -> dict[str, Any]:
    """The Document's fields. Only the text and the chains are taken out of `fields`."""
    text, strings = fields.pop("text"), fields.get("clusters_strings")
    key, clusters = take_clusters(fields, ("clusters", _MAVERICK_KEY), piece, report)
    if key == _MAVERICK_KEY:
        clusters = [[(start, last + 1) for start, last in cluster] for cluster in clusters]
    clusters = _checked(clusters, strings if key == "clusters" else None, text, piece, report)
    edges = [edge for cluster in clusters for mention in cluster for edge in mention]
    document = tokenized(text, edges, piece.source.options, language)
    words = WordOffsets(document["tokens"].start or (), document["tokens"].end or ())

    def span(mention: tuple[int, ...]) -> Span | None:
        if not (found := words.span(*mention)):
            report.warn(piece.line, f"the mention {list(mention)} holds no word and is left out", _COUNTING)
        return found

    if speakers := _speakers(fields, words):
        document["tokens"] = document["tokens"].replace(speaker=speakers)
    document["conventions"][TEXT_CONVENTION] = "raw"
    return document | coreference_of([list(map(span, cluster)) for cluster in clusters])


def _checked(clusters: Clusters, strings: object, text: str, piece: Piece, report: Report) -> Clusters:
    """The clusters in characters. Where the line quotes its mentions, that settles how they were counted."""
    if isinstance(strings, list) and _quoted(clusters, text) != strings:
        units = Utf16Offsets(text)
        clusters = [[tuple(units.to_characters(mention)) for mention in cluster] for cluster in clusters]
        if _quoted(clusters, text) != strings:
            raise report.fatal(piece.line, "the offsets in clusters do not give clusters_strings", _COUNTING)
    mentions = [mention for cluster in clusters for mention in cluster]
    for mention in mentions:
        if len(mention) != 2 or not 0 <= mention[0] < mention[1] <= len(text):
            cause = f"the mention {list(mention)} is not within the {len(text):,} characters of text"
            report.error(piece.line, cause, f"{_COUNTING}; for offsets in words, give the words as tokens")
    report.check()
    if strings is None:
        _warn_of_other_counting(mentions, text, piece, report)
    return clusters


def _warn_of_other_counting(mentions: list[tuple[int, ...]], text: str, piece: Piece, report: Report) -> None:
    """Most mentions cut a word, and would not if their ends were inclusive, or if they counted words."""
    cut = [(start, end) for start, end in mentions if any(_INSIDE_A_WORD.match(text, at) for at in (start, end))]
    if 2 * len(cut) > len(mentions):
        look_inclusive = not any(_INSIDE_A_WORD.match(text, at) for start, end in mentions for at in (start, end + 1))
        if look_inclusive or max(end for _, end in mentions) <= len(_WORD.findall(text)):
            cause = f"most mentions start or end inside a word, such as {text[slice(*cut[0])][:40]!r}"
            report.warn(piece.line, cause, _COUNTING)


def _quoted(clusters: Clusters, text: str) -> list[list[str]]:
    return [[text[mention[0] : mention[-1]] for mention in cluster] for cluster in clusters]


def _speakers(fields: dict[str, Any], words: WordOffsets) -> list[str] | None:
    """Each word's speaker, if the line has keys of these shapes. Any other key is the user's own business."""
    whole = fields.get("speaker")
    speakers = [whole if isinstance(whole, str) else ""] * len(words.starts)
    done = 0
    for start, end, name in sorted(_turns(fields.get("speakers"))):
        if start < end and (span := words.span(start, end)) and span.end > done:
            first, done = max(span.start, done), span.end
            speakers[first:done] = [name] * (done - first)
    return speakers if any(speakers) else None


def _turns(given: object) -> Iterator[tuple[int, int, str]]:
    for turn in given if isinstance(given, list) else ():
        match turn:
            case [int(start), int(end), str(name)] | {"start": int(start), "end": int(end), "speaker": str(name)}:
                yield start, end, name
