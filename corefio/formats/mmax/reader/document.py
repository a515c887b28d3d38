"""Builds a document from an MMAX project."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from operator import attrgetter
from typing import Any

from corefio.formats.mmax.reader.inference import vocabulary_of, warn_of_missing_mentions
from corefio.formats.mmax.reader.mentions import MmaxMentions
from corefio.formats.mmax.reader.project import Level, Project, load
from corefio.formats.mmax.reader.words import Basedata, SpanError
from corefio.formats.mmax.vocabulary import (
    GOVERNOR,
    LABEL,
    NO,
    NO_VALUE,
    ROOT_ID,
    SENTENCE_IDS,
    SPACE_AFTER,
    TEXT_COLUMNS,
    VOCABULARY,
    WORD_FIELDS,
    WORD_IDS,
    WORD_LAYER,
    MmaxVocabulary,
    ProjectHeader,
    free_name,
    kind_of_link_type,
    sentence_bounds,
)
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import ROOT, Annotation, Document, Sentence, Span, Tokens
from corefio.model.losses import Aspect
from corefio.model.record import unvalidated_rows

# Token columns that corpora keep on a level: the level's name, and the attributes that may hold the cell.
_COLUMNS_ON_LEVELS = {
    "speaker": (re.compile("turns?|utterances?|sentences?", re.IGNORECASE), ("speaker", "who")),
    "xpos": (re.compile("pos", re.IGNORECASE), ("tag", "pos")),
    "lemma": (re.compile("lemmas?", re.IGNORECASE), ("tag", "lemma")),
}
_SENTENCE_ID = re.compile(r"alpsent|(sent|sentence|satz)[_-]?(id|no|nr|num|number)?|s[_-]?id", re.IGNORECASE)
_LAST_WORD_FLAG = re.compile(r"last[_-]?in[_-]?sent(?:ence)?", re.IGNORECASE)


def parse(piece: Piece, report: Report) -> Document:
    project = load(piece.source.path, report, keeps_sources=piece.wants(Aspect.LAYERS))
    vocabulary = vocabulary_of(project, piece.source.options, report)
    warn_of_missing_mentions(project, vocabulary, report)
    report.layout = _description(project, vocabulary)
    mentions = MmaxMentions(project, vocabulary, report)
    layers = {
        name: _annotations(level, vocabulary.name(LABEL), project.words, report)
        for name, level in project.levels.items()
        if name not in vocabulary.mention_levels
    }
    report.check()
    units = layers.get(vocabulary.sentence_level, ())
    bounds = sentence_bounds([unit.spans for unit in units] or sentences_on_words(project.words), len(project.words))
    if units and (vocabulary.sentences_are_layer or _hold_more_than(units, bounds)):
        vocabulary = vocabulary.model_copy(update={"sentences_are_layer": True})
    else:
        layers.pop(vocabulary.sentence_level, None)
    columns = {} if project.header else columns_on_levels(layers, len(project.words))
    columns |= _columns(project.words, vocabulary)
    if leftovers := _word_annotations(project.words, vocabulary):
        layers[free_name(WORD_LAYER, layers)] = leftovers
    header = project.header or ProjectHeader(version=1)
    return Document(
        name=header.name or project.stem,
        name_is_stem=not header.name,
        part=header.part,
        language=header.language,
        tokens=Tokens(form=project.words.forms, **columns),
        sentences=tuple(Sentence(start, end) for start, end in bounds),
        markables=tuple(mentions.markables),
        chains=mentions.chains(),
        links=tuple(mentions.links),
        layers=layers,
        metadata=header.metadata,
        conventions={**_conventions(project.words, units, vocabulary), **project.settings, **project.sources},
    )


def _description(project: Project, vocabulary: MmaxVocabulary) -> str:
    """Returns what made the chains, as `validate` prints it."""
    kind = "a pointer" if vocabulary.chains in vocabulary.pointers else "a set"
    description = f"mentions on {', '.join(vocabulary.mention_levels)}, chains by {vocabulary.chains} ({kind})"
    if not vocabulary.link_type or vocabulary.chains not in vocabulary.pointers:
        return description
    levels = (project.levels[name] for name in vocabulary.mention_levels if name in project.levels)
    rows = (row for level in levels for row in level.attributes if row.get(vocabulary.chains, "") not in NO_VALUE)
    types = {row.get(vocabulary.link_type) or "(none)" for row in rows}
    identity = sorted(link_type for link_type in types if not kind_of_link_type(link_type))
    return f"{description} where {vocabulary.link_type} is {', '.join(identity) or 'an identity relation'}"


def _annotations(level: Level, label: str, words: Basedata, report: Report) -> tuple[Annotation, ...]:
    """Returns the annotations of a level without mentions. A faulty one is left out, so the document still loads."""

    def leave_out(index: int, error: SpanError) -> None:
        cause = f"{level.ids[index] or 'a markable'} {error}, so it is left out"
        report.warn(level.line(index), cause, "correct its span", file=str(level.path))
        report.passed_over(Aspect.LAYERS, f"{level.ids[index] or 'a markable'} on the level {level.name}")

    spans, rows = words.all_spans(level.spans, leave_out), level.attributes
    labels = [attributes.pop(label) if attributes.get(label) else "" for attributes in rows]
    annotations = (fields for fields in zip(spans, labels, level.ids, rows, strict=True) if fields[0])
    return unvalidated_rows(Annotation, ("spans", "label", "id", "attributes"), annotations)


def sentences_on_words(words: Basedata) -> list[tuple[Span]]:
    """Returns the sentences that attributes of the words give, by flagging each last word or by numbering them."""
    flags = next((words.column(name) for name in sorted(words.names) if _LAST_WORD_FLAG.fullmatch(name)), ())
    flagged = [end for end, flag in enumerate(flags, 1) if flag.strip().lower() in ("true", "yes", "1")]
    ids = next((words.column(name) for name in sorted(words.names) if _SENTENCE_ID.fullmatch(name)), ())
    numbered = [end for end, (id, next_id) in enumerate(pairwise(ids), 1) if id != next_id]
    return [(Span(start, end),) for start, end in pairwise((0, *(flagged or numbered)))]


def _hold_more_than(units: Sequence[Annotation], bounds: list[tuple[int, int]]) -> bool:
    """Returns whether the markables of the sentence level hold more than these sentence bounds."""
    if any(unit.attributes or unit.label for unit in units):
        return True
    return sorted(unit.spans for unit in units) != [(span,) for span in bounds]


def _columns(words: Basedata, vocabulary: MmaxVocabulary) -> dict[str, Any]:
    """Returns the token columns that the attributes of the words hold."""
    columns: dict[str, Any] = {
        field: cells for field in TEXT_COLUMNS if (cells := words.column(vocabulary.name(field)))
    }
    if cells := words.column(vocabulary.name(GOVERNOR)):
        columns["head"] = tuple(map((words.indices | {ROOT_ID: ROOT}).get, cells))
    if cells := words.column(vocabulary.name(SPACE_AFTER)):
        columns["space_after"] = tuple(map(NO.__ne__, cells))
    return columns


def columns_on_levels(layers: Mapping[str, Sequence[Annotation]], word_count: int) -> dict[str, Any]:
    columns: dict[str, list[str]] = {}
    for column, (level, names) in _COLUMNS_ON_LEVELS.items():
        for annotation in chain.from_iterable(layers[name] for name in layers if level.fullmatch(name)):
            if cell := next(filter(None, map(annotation.attributes.get, names)), None):
                cells = columns.get(column) or columns.setdefault(column, [""] * word_count)
                for start, end in annotation.spans:
                    cells[start:end] = [cell] * (end - start)
    return {column: tuple(cells) for column, cells in columns.items()}


def _word_annotations(words: Basedata, vocabulary: MmaxVocabulary) -> tuple[Annotation, ...]:
    """Returns the attributes of the words that are not token columns."""
    names = words.names - set(map(vocabulary.name, WORD_FIELDS))
    rows = enumerate(words.attributes(names)) if names else ()
    annotations = (((Span(word, word + 1),), attributes) for word, attributes in rows if attributes)
    return unvalidated_rows(Annotation, ("spans", "attributes"), annotations)


def _conventions(words: Basedata, sentences: Sequence[Annotation], vocabulary: MmaxVocabulary) -> dict[str, str]:
    conventions = {VOCABULARY: vocabulary.model_dump_json(exclude_defaults=True)}
    if words.ids != [f"word_{number}" for number in range(1, len(words) + 1)]:
        conventions[WORD_IDS] = " ".join(words.ids)
    if sentences and not vocabulary.sentences_are_layer:
        conventions[SENTENCE_IDS] = " ".join(sentence.id for sentence in sorted(sentences, key=attrgetter("spans")))
    return conventions
