"""The records of Hugging Face's `conll2012_ontonotesv5`: sentences with their CoNLL-2012 columns."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from corefio.formats.jsonlines.clusters import coreference_of
from corefio.formats.jsonlines.dialects import sentences_of, speaker_column
from corefio.formats.toolkit import Piece, Report, parsed_tree, tagged_spans
from corefio.model import ARGUMENTS, NAMED_ENTITIES, Annotation, Sentence, Span, Tokens

# In the data set's numbering 0 is O, and each of these has the next two numbers, for B- and I-.
_ENTITY_TYPES = (
    "PERSON NORP FAC ORG GPE LOC PRODUCT DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL EVENT WORK_OF_ART LAW "
    "LANGUAGE"
)
_ENTITY_TAGS = dict(enumerate(["O", *(f"{place}-{name}" for name in _ENTITY_TYPES.split() for place in "BI")]))


class _Frame(BaseModel, defer_build=True):
    frames: list[str]


class _Sentence(BaseModel, defer_build=True):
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
        """These cells as text. A column that the sentence lacks is blank."""
        if not cells:
            return [""] * len(self.words)
        return ["" if cell is None else f"{cell:g}" if isinstance(cell, float) else cell for cell in cells]


class _Part(BaseModel, defer_build=True):
    sentences: list[_Sentence]


def is_ontonotes(fields: dict[str, Any]) -> bool:
    match fields.get("sentences"):
        case [{"words": _}, *_]:
            return True
    return False


def parts(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A record for each part of this one, as chain numbers restart with the part."""
    for _, run in groupby(fields["sentences"], lambda each: each.get("part_id") if isinstance(each, dict) else None):
        yield fields | {"sentences": list(run)}


def read_ontonotes(fields: dict[str, Any], piece: Piece, report: Report) -> dict[str, Any]:
    """The Document's fields, for a record of one part."""
    given = _Part.model_validate({"sentences": fields.pop("sentences")}).sentences
    fields["part_id"] = given[0].part_id
    sentences = sentences_of(len(each.words) for each in given)
    parses = [parsed_tree(each.parse_tree, len(each.words)) if each.parse_tree else None for each in given]
    columns: dict[str, list[str]] = {name: [] for name in ("form", "xpos", "lemma", "frameset", "sense", "speaker")}
    for number, (each, parse) in enumerate(zip(given, parses, strict=True), 1):
        if each.parse_tree and not parse:
            report.warn(piece.line, f"the parse_tree of sentence {number} is no tree of its words", "it is left out")
        # Without the data set's class labels the tags are numbers, and only a tree names them.
        tags = each.pos_tags if each.pos_tags and isinstance(each.pos_tags[0], str) else parse[1] if parse else None
        columns["form"] += each.words
        columns["xpos"] += each.column(tags)
        columns["lemma"] += each.column(each.predicate_lemmas)
        columns["frameset"] += each.column(each.predicate_framenet_ids)
        columns["sense"] += each.column(each.word_senses)
        columns["speaker"] += speaker_column([each.speaker] * len(each.words)) or ()
    if any(each.pos_tags for each in given) and not any(columns["xpos"]) and piece.number == 1:
        report.warn(piece.line, "pos_tags are numbers and are not read", "export the data set as Parquet to keep them")
    return {
        "tokens": Tokens(**columns),  # type: ignore[arg-type]
        "sentences": sentences,
        "trees": [parse and parse[0] for parse in parses],
        "layers": _layers(given, sentences),
        **coreference_of(_clusters(given, sentences, piece, report)),
    }


def _layers(given: list[_Sentence], sentences: list[Sentence]) -> dict[str, list[Annotation]]:
    layers: dict[str, list[Annotation]] = {NAMED_ENTITIES: [], ARGUMENTS: []}
    for each, sentence in zip(given, sentences, strict=True):
        tags = (tag if isinstance(tag, str) else _ENTITY_TAGS.get(tag, f"B-{tag}") for tag in each.named_entities or ())
        layers[NAMED_ENTITIES] += tagged_spans(tags, sentence.start)
        for number, frame in enumerate(each.srl_frames or ()):
            layers[ARGUMENTS] += tagged_spans(frame.frames, sentence.start, {"predicate": str(number)})
    return {name: annotations for name, annotations in layers.items() if annotations}


def _clusters(given: list[_Sentence], sentences: list[Sentence], piece: Piece, report: Report) -> list[list[Span]]:
    clusters: dict[int, list[Span]] = {}
    for number, (each, sentence) in enumerate(zip(given, sentences, strict=True), 1):
        for chain, first, last in sorted(each.coref_spans or (), key=lambda span: (span[1], -span[2])):
            if 0 <= first <= last < len(each.words):
                clusters.setdefault(chain, []).append(Span(sentence.start + first, sentence.start + last + 1))
            else:
                cause = f"the span {[chain, first, last]} is not within sentence {number}"
                report.error(piece.line, cause, "write [chain, first, last], counting from 0 in the sentence")
    return list(clusters.values())
