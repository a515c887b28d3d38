"""From a document to a line, in one of four dialects."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from corefio.formats import Aspect, Losses, ParallelWriter, report_changes, unknown_name
from corefio.formats.jsonlines.characters import TEXT_CONVENTION
from corefio.formats.jsonlines.clusters import OTHER_CLUSTERS, SPAN_LISTS
from corefio.formats.jsonlines.dialects import dialect_of
from corefio.formats.jsonlines.reader import (
    KEY_CONVENTION,
    NO_SPEAKER_CONVENTION,
    PIECES_CONVENTION,
    language_in,
    name_and_part,
    name_in,
)
from corefio.formats.toolkit import WordOffsets, count_as_lost, standoff_text, tokenized
from corefio.model import ROOT, Document

DIALECT_OPTION = "dialect"

# Programs that split lines as Python's str.splitlines does would cut at these.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_ALWAYS_HELD = frozenset(
    {
        *(Aspect.MENTIONS, Aspect.CROSSING_MENTIONS, Aspect.CROSS_SENTENCE_MENTIONS),
        *(Aspect.DOCUMENTS, Aspect.NAME, Aspect.WORDS, Aspect.SPEAKERS, Aspect.METADATA),
    }
)


@dataclass(frozen=True)
class WrittenDialect:
    """`fields` gives a line's own keys. Metadata under those, or under a `reserved` one, would be misread."""

    fields: Callable[[Document, Losses], dict[str, Any]]
    holds: frozenset[Aspect]
    reserved: frozenset[str]


class JsonlinesWriter(ParallelWriter):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        self._name = (options or {}).get(DIALECT_OPTION, "e2e")
        if self._name not in DIALECTS:
            raise unknown_name("dialect of jsonlines", self._name, DIALECTS)
        self.holds = DIALECTS[self._name].holds | {Aspect.LANGUAGE}

    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        dialect, in_characters = DIALECTS[self._name], self._name == "characters"
        fields, metadata = dialect.fields(document, losses), dict(document.metadata)
        lost = {key for key in metadata if key in dialect.reserved or (key in fields and fields[key] != metadata[key])}
        if self._name == "wl-coref" or in_characters != (TEXT_CONVENTION in document.conventions):
            lost |= metadata.keys() & (OTHER_CLUSTERS | SPAN_LISTS)  # Their spans count in another way.
        if in_characters:
            lost |= {key for key, value in metadata.items() if dialect_of({"text": "", key: value})}
        for key in sorted(lost):
            losses.add(Aspect.METADATA, key)
            del metadata[key]
        if PIECES_CONVENTION in document.conventions:
            losses.add(Aspect.METADATA, "subtoken_map, as word pieces are written as words")
        if document.language and document.language != language_in(metadata):
            losses.add(Aspect.LANGUAGE, document.language)
        record = metadata | fields if in_characters else fields | metadata
        line = json.dumps(record, ensure_ascii=False, check_circular=False)
        return (line.translate(_LINE_ENDS) if any(chr(code) in line for code in _LINE_ENDS) else line) + "\n"


def _end_to_end(document: Document, losses: Losses) -> dict[str, Any]:
    return {
        "doc_key": _doc_key(document, losses),
        "sentences": _by_sentence(document, document.tokens.form),
        "speakers": _by_sentence(document, _speakers(document, losses)),
        "clusters": _clusters(document, past_end=0),
    }


def _fastcoref(document: Document, losses: Losses) -> dict[str, Any]:
    """Its loader takes flat tokens, but flattens `speakers` by itself."""
    fields = _end_to_end(document, losses)
    if len(document.sentences) > 1:
        losses.add(Aspect.SENTENCES, " ".join(fields["sentences"][0]), len(document.sentences))
    speakers = {"speakers": fields["speakers"]} if document.tokens.speaker else {}
    return {"doc_key": fields["doc_key"], "tokens": document.tokens.form, **speakers, "clusters": fields["clusters"]}


def _word_level(document: Document, losses: Losses) -> dict[str, Any]:
    """Its script that finds heads reads `clusters`, and its model `span_clusters`, so a line has both."""
    tokens, sentences = document.tokens, document.sentences
    losses.add(Aspect.SENTENCES, "a sentence with no words", sum(each.start == each.end for each in sentences))
    syntax: dict[str, Any] = {"pos": tokens.xpos, "deprel": tokens.deprel}
    if tokens.head and None in tokens.head:
        count_as_lost(document, Aspect.DEPENDENCIES, losses)
    elif tokens.head:
        syntax["head"] = [None if head == ROOT else head for head in tokens.head]
    clusters = _clusters(document, past_end=1)
    return {
        "document_id": document.name,
        "part_id": document.part,
        "cased_words": tokens.form,
        "sent_id": [number for number, each in enumerate(sentences) for _ in range(each.start, each.end)],
        "speaker": _speakers(document, losses),
        **{key: column for key, column in syntax.items() if column},
        "clusters": clusters,
        "span_clusters": clusters,
    }


def _characters(document: Document, losses: Losses) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    was_such_a_line = TEXT_CONVENTION in document.conventions and document.text is not None
    named = name_in(dict(document.metadata))
    if KEY_CONVENTION in document.conventions and was_such_a_line:
        fields["doc_key"] = _doc_key(document, losses)
    elif document.part or named not in ("", document.name):
        fields = {"doc_key": _doc_key(document, losses)} | ({} if named else {"id": document.full_name})
    elif not named and not (was_such_a_line and document.name_is_stem):
        fields["id"] = document.name
    if was_such_a_line:
        text, words = document.text or "", WordOffsets(document.tokens.start or (), document.tokens.end or ())
    else:
        text, words = _text_of(document, losses)
    clusters = [[words.stretch(document.markable(id)) for id in chain.members] for chain in document.chains]
    if not was_such_a_line:
        clusters = _as_read_back(document, text, words.starts, clusters, losses)
    if document.tokens.speaker and not (was_such_a_line and document.metadata.keys() & {"speaker", "speakers"}):
        runs = (list(run) for _, run in groupby(enumerate(document.tokens.speaker), lambda each: each[1]))
        fields["speakers"] = [(words.starts[run[0][0]], words.ends[run[-1][0]], run[0][1]) for run in runs if run[0][1]]
    return fields | {"text": text, "clusters": clusters}


def _text_of(document: Document, losses: Losses) -> tuple[str, WordOffsets]:
    """The text that came beside the words of a line, if it is those words, and else the document's."""
    given = document.metadata.get("text") if document.text is None else None
    if isinstance(given, str) and (found := WordOffsets.found_in(given, document.tokens.form)):
        return given, found
    page = standoff_text(document, losses)
    return page.text, WordOffsets(page.starts, page.ends)


def _as_read_back(
    document: Document, text: str, starts: Sequence[int], clusters: list[list[tuple[int, int]]], losses: Losses
) -> list[list[tuple[int, int]]]:
    """The clusters less mentions of white space alone. Words and sentences that a reader will not find are lost."""
    kept = [[(start, end) for start, end in cluster if text[start:end].strip()] for cluster in clusters]
    losses.add(Aspect.MENTIONS, "a mention of white space", sum(map(len, clusters)) - sum(map(len, kept)))
    edges = (edge for cluster in kept for mention in cluster for edge in mention)
    back = Document(name=document.name, **tokenized(text, edges, {}, language_in(dict(document.metadata))))
    report_changes(document, back, (Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING), losses)
    if speakers := document.tokens.speaker:
        found = set(back.tokens.start or ())
        for speaker, start in zip(speakers, starts, strict=True):
            losses.add(Aspect.SPEAKERS, speaker, bool(speaker) and start not in found)
    return list(filter(None, kept))


def _by_sentence(document: Document, cells: Sequence[str]) -> list[Sequence[str]]:
    return [cells[sentence.start : sentence.end] for sentence in document.sentences]


def _clusters(document: Document, past_end: int) -> list[list[tuple[int, int]]]:
    spans = {each.id: (each.spans[0][0], each.spans[0][1] - 1 + past_end) for each in document.markables}
    return [list(map(spans.__getitem__, chain.members)) for chain in document.chains]


def _doc_key(document: Document, losses: Losses) -> str:
    own = document.conventions.get(KEY_CONVENTION, "")
    if name_and_part(own) == (document.name, document.part):
        return own
    key = f"{document.name}_{document.part}"
    if name_and_part(key) != (document.name, document.part):
        losses.add(Aspect.NAME, key)
    return key


def _speakers(document: Document, losses: Losses) -> list[str]:
    nobody = "_" if document.conventions.get(NO_SPEAKER_CONVENTION) == "_" else "-"
    if not (speakers := document.tokens.speaker):
        return [nobody] * len(document.tokens)
    for mark in ("-", "_", "[SPL]"):
        losses.add(Aspect.SPEAKERS, mark, speakers.count(mark))
    return [speaker or nobody for speaker in speakers]


_WORDS_HELD = _ALWAYS_HELD | {Aspect.TOKENIZATION, Aspect.SENTENCES}
_RESERVED = frozenset(
    ("doc_key", "sentences", "speakers", "clusters", "cased_words", "subtoken_map", "clusters_strings")
)
DIALECTS = {
    "e2e": WrittenDialect(_end_to_end, _WORDS_HELD, _RESERVED),
    "wl-coref": WrittenDialect(
        _word_level, _WORDS_HELD | {Aspect.XPOS, Aspect.DEPENDENCIES}, _RESERVED | {"pos", "deprel", "head"}
    ),
    "fastcoref": WrittenDialect(_fastcoref, _WORDS_HELD - {Aspect.SENTENCES}, _RESERVED),
    "characters": WrittenDialect(
        _characters,
        _ALWAYS_HELD | {Aspect.TEXT, Aspect.SPACING},
        frozenset(("doc_key", "clusters", "clusters_strings")),
    ),
}
"""The dialects that we write."""
