"""Reads and writes the records of Hugging Face's `conll2012_ontonotesv5`, whose sentences have CoNLL-2012's columns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from corefio.formats import Aspect, Losses
from corefio.formats.jsonlines.clusters import coreference_of
from corefio.formats.jsonlines.dialects import speaker_column
from corefio.formats.jsonlines.indiscrim import sentence_speakers
from corefio.formats.toolkit import Piece, Report, parsed_tree, sentences_of, tagged_spans
from corefio.model import ARGUMENTS, NAMED_ENTITIES, Annotation, Document, Sentence, Span, Tokens

HOLDS = frozenset({Aspect.XPOS, Aspect.LEMMAS, Aspect.SENSES, Aspect.TREES, Aspect.NAMED_ENTITIES, Aspect.ARGUMENTS})
"""What a record holds beside words, sentences, speakers and chains."""

# In the data set's numbering, 0 is O. Each of these types has the next two numbers, for B- and I-.
_ENTITY_TYPES = (
    "PERSON NORP FAC ORG GPE LOC PRODUCT DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL EVENT WORK_OF_ART LAW "
    "LANGUAGE"
)
_ENTITY_TAGS = dict(enumerate(["O", *(f"{prefix}-{name}" for name in _ENTITY_TYPES.split() for prefix in "BI")]))


class _Frame(BaseModel, defer_build=True):
    frames: list[str]


class _OntoNotesSentence(BaseModel, defer_build=True, extra="allow"):
    words: list[str]
    part_id: int = 0
    speaker: str | None = None
    pos_tags: list[str] | list[int] | None = None
    parse_tree: str | None = None
    predicate_lemmas: list[str | None] | None = None
    predicate_framenet_ids: list[str | None] | None = None
    word_senses: list[float | None] | None = None
    named_entities: list[str] | list[int] | None = None
    srl_frames: list[_Frame] | None = None
    coref_spans: list[tuple[int, int, int]] | None = None

    def column(self, cells: list[Any] | None) -> list[str]:
        """Returns the cells as strings. A column that the sentence lacks is blank."""
        if not cells:
            return [""] * len(self.words)
        return [f"{cell:g}" if isinstance(cell, float) else cell or "" for cell in cells]


class _Part(BaseModel, defer_build=True):
    sentences: list[_OntoNotesSentence]


def is_ontonotes(fields: dict[str, Any]) -> bool:
    match fields.get("sentences"):
        case [{"words": _} as sentence, *_]:
            # Beside a raw text, `sentences` may be the user's own data.
            return "coref_spans" in sentence or not isinstance(fields.get("text"), str)
    return False


def split_parts(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yields a record for each part of this record, because chain numbers restart in each part."""
    for _, run in groupby(fields["sentences"], lambda item: item.get("part_id") if isinstance(item, dict) else None):
        yield fields | {"sentences": list(run)}


def read_ontonotes(fields: dict[str, Any], piece: Piece, report: Report) -> dict[str, Any]:
    """Returns the fields of the Document, for a record that has one part."""
    records = _Part.model_validate({"sentences": fields.pop("sentences")}).sentences
    fields["part_id"] = records[0].part_id
    sentences = sentences_of(len(record.words) for record in records)
    columns: dict[str, list[str]] = {name: [] for name in ("form", "xpos", "lemma", "frameset", "sense", "speaker")}
    trees = []
    for number, record in enumerate(records, 1):
        parse = parsed_tree(record.parse_tree, len(record.words)) if record.parse_tree else None
        if record.parse_tree and not parse:
            report.warn(piece.line, f"the parse_tree of sentence {number} does not fit its words", "it is left out")
            report.passed_over(Aspect.TREES, record.parse_tree)
        tree, tags = parse or (None, None)
        # Without the data set's class labels, pos_tags are numbers. Then only a tree gives the names of the tags.
        if record.pos_tags and isinstance(record.pos_tags[0], str):
            tags = list(map(str, record.pos_tags))
        elif record.pos_tags and not tags:
            report.passed_over(Aspect.XPOS, "pos_tags that are numbers", len(record.pos_tags))
        for key, value in (record.model_extra or {}).items():
            if value:
                report.passed_over(Aspect.METADATA, f"the key {key} of a sentence")
        trees.append(tree)
        columns["form"] += record.words
        columns["xpos"] += record.column(tags)
        columns["lemma"] += record.column(record.predicate_lemmas)
        columns["frameset"] += record.column(record.predicate_framenet_ids)
        columns["sense"] += record.column(record.word_senses)
        columns["speaker"] += speaker_column([record.speaker] * len(record.words)) or ()
    if any(record.pos_tags for record in records) and not any(columns["xpos"]) and piece.number == 1:
        report.warn(piece.line, "pos_tags are numbers and are not read", "export the data set as Parquet to keep them")
    return {
        "tokens": Tokens(**columns),  # type: ignore[arg-type]
        "sentences": sentences,
        "trees": trees,
        "layers": _layers(records, sentences),
        **coreference_of(_clusters(records, sentences, piece, report)),
    }


def _layers(records: list[_OntoNotesSentence], sentences: list[Sentence]) -> dict[str, list[Annotation]]:
    layers: dict[str, list[Annotation]] = {NAMED_ENTITIES: [], ARGUMENTS: []}
    for record, sentence in zip(records, sentences, strict=True):
        cells = record.named_entities or ()
        tags = (tag if isinstance(tag, str) else _ENTITY_TAGS.get(tag, f"B-{tag}") for tag in cells)
        layers[NAMED_ENTITIES] += tagged_spans(tags, sentence.start)
        for number, frame in enumerate(record.srl_frames or ()):
            layers[ARGUMENTS] += tagged_spans(frame.frames, sentence.start, {"predicate": str(number)})
    return {name: annotations for name, annotations in layers.items() if annotations}


def _clusters(
    records: list[_OntoNotesSentence], sentences: list[Sentence], piece: Piece, report: Report
) -> list[list[Span]]:
    clusters: dict[int, list[Span]] = {}
    for number, (record, sentence) in enumerate(zip(records, sentences, strict=True), 1):
        for chain, first, last in sorted(record.coref_spans or (), key=lambda span: (span[1], -span[2])):
            if 0 <= first <= last < len(record.words):
                clusters.setdefault(chain, []).append(Span(sentence.start + first, sentence.start + last + 1))
            else:
                cause = f"the span {[chain, first, last]} is not within sentence {number}"
                report.error(piece.line, cause, "write [chain, first, last], counting from 0 in the sentence")
    return list(clusters.values())


def ontonotes_line(document: Document, losses: Losses) -> dict[str, Any]:
    """Returns the keys of a record with one part. Tags are written as their names, not as the data set's numbers."""
    tokens = document.tokens
    coref_spans = defaultdict(list)
    for number, chain in enumerate(document.chains):
        for start, end in map(document.bounds, document.members(chain)):
            index = document.sentence_index(start)
            offset = document.sentences[index].start
            coref_spans[index].append([number, start - offset, end - 1 - offset])
    entities, arguments = (_by_sentence(document, layer) for layer in (NAMED_ENTITIES, ARGUMENTS))
    columns = {
        "pos_tags": tokens.xpos,
        "predicate_lemmas": [lemma or None for lemma in tokens.lemma or ()],
        "predicate_framenet_ids": [frameset or None for frameset in tokens.frameset or ()],
        "word_senses": [_sense_number(sense, losses) for sense in tokens.sense or ()],
    }
    records = []
    speakers = sentence_speakers(document, losses)
    for index, sentence in enumerate(document.sentences):
        words = slice(sentence.start, sentence.end)
        records.append(
            {
                "part_id": document.part,
                "words": tokens.form[words],
                **{key: column[words] for key, column in columns.items() if column},
                "parse_tree": _parse_tree(document, index),
                "speaker": speakers[index],
                "named_entities": _tags(entities[index], sentence, Aspect.NAMED_ENTITIES, losses),
                "srl_frames": _frames(arguments[index], sentence, tokens, losses),
                "coref_spans": coref_spans[index],
            }
        )
    return {"document_id": document.name, "sentences": records}


def _sense_number(sense: str, losses: Losses) -> float | None:
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", sense):
        return float(sense)
    if sense:
        losses.add(Aspect.SENSES, sense)
    return None


def _by_sentence(document: Document, layer: str) -> dict[int, list[Annotation]]:
    annotations = defaultdict(list)
    for annotation in document.layers.get(layer, ()):
        annotations[document.sentence_index(annotation.spans[0].start)].append(annotation)
    return annotations


def _parse_tree(document: Document, index: int) -> str | None:
    if not (document.trees and (tree := document.trees[index])):
        return None
    sentence = document.sentences[index]
    leaves = (
        f" ({_escaped(token.xpos or 'XX')} {_escaped(token.form)})"
        for token in document.tokens[sentence.start : sentence.end]
    )
    return re.sub(r" \*", lambda _: next(leaves), tree.brackets)


def _escaped(text: str) -> str:
    return text.replace("(", "-LRB-").replace(")", "-RRB-")


def _frames(arguments: Sequence[Annotation], sentence: Sentence, tokens: Tokens, losses: Losses) -> list[Any]:
    by_predicate = defaultdict(list)
    for argument in arguments:
        by_predicate[argument.attributes.get("predicate")].append(argument)
    frames = []
    for roles in by_predicate.values():
        verb = next((tokens.form[role.spans[0].start] for role in roles if role.label == "V"), "")
        frames.append({"verb": verb, "frames": _tags(roles, sentence, Aspect.ARGUMENTS, losses)})
    return frames


def _tags(annotations: Sequence[Annotation], sentence: Sentence, aspect: Aspect, losses: Losses) -> list[str]:
    """Returns a tag such as B-PERSON for each word. An annotation that overlaps an earlier one is a loss."""
    tags = ["O"] * (sentence.end - sentence.start)
    for annotation in annotations:
        start, end = (edge - sentence.start for edge in annotation.spans[0])
        if len(annotation.spans) == 1 and annotation.label and tags[start:end] == ["O"] * (end - start):
            tags[start:end] = [f"B-{annotation.label}"] + [f"I-{annotation.label}"] * (end - start - 1)
        else:
            losses.add(aspect, annotation.label)
    return tags
