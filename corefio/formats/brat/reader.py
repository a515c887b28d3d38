"""Reads an .ann file and its text as a document."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from corefio.formats.brat.events import FILL_TYPE, TRIGGER, only_in_templates, templates_of
from corefio.formats.brat.lines import AnnotationLines, RelationLine, TextBound
from corefio.formats.brat.names import as_name
from corefio.formats.brat.offsets import as_annotated
from corefio.formats.brat.relations import meaning
from corefio.formats.toolkit.entity_types import type_attribute_among
from corefio.formats.toolkit.escapes import hex_unescaped
from corefio.formats.toolkit.relations import IDENTITY_OPTION, describe_chain_relations, warn_of_plain_link
from corefio.formats.toolkit.source import Piece, Report, Source, plain_name
from corefio.language.tokenizer import GUESSED, TokenizedText, segment
from corefio.model import (
    ENTITY_TYPE,
    TYPE_ATTRIBUTES,
    Chain,
    Document,
    Link,
    LinkKind,
    Markable,
    Span,
    connected_groups,
    joined,
)
from corefio.model.losses import LINK_ASPECTS, Aspect
from corefio.model.record import unvalidated_rows
from corefio.support.errors import CorefioError

SOURCE = "brat.source"
"""A convention that holds the .ann file itself, so that its unchanged lines are written back as they were."""
OPTIONS = "brat.options"
"""A convention that holds the read options as JSON, if there were any. The source cannot be read again without them."""
TYPE = "type"
EVENT = "event"
"""An attribute of a trigger: its event as the file writes it. The templates say the same, without ids."""
PLAIN_TYPE = "Markable"
NAMES_A_CHAIN = re.compile(r".+-\d+")
"""The type of LitBank's second line on a mention, such as `Ida-3`."""
TYPE_NAMES_A_CHAIN = re.compile(r"(?:cluster|chain|coref[a-z]*|entity|referent|set)[-_]?\d+", re.IGNORECASE)
"""A type such as `Cluster1`, which names the chain of its mention in a file without coreference relations."""


def type_and_attributes(markable: Markable) -> tuple[str, dict[str, str]]:
    """Returns the type of a markable's T line, which is its entity type if possible, and its remaining attributes."""
    type_attribute = markable.find_type_attribute()
    if type_attribute is None or not _is_usable_type(markable.attributes[type_attribute]):
        return PLAIN_TYPE, attributes_with_type(markable)
    attributes = dict(markable.attributes)
    return as_name(attributes.pop(type_attribute)), attributes


def attributes_with_type(markable: Markable) -> dict[str, str]:
    """Returns all attributes of a markable, with the entity type under a name that reads back from an A line."""
    if markable.find_type_attribute() in (None, *TYPE_ATTRIBUTES):
        return dict(markable.attributes)
    return dict(markable.with_type(markable.type, ENTITY_TYPE).attributes)


@lru_cache(maxsize=256)
def _is_usable_type(type: str) -> bool:
    """Returns whether a T line can have this entity type, and be read back with it."""
    name = as_name(type)
    return type not in ("", PLAIN_TYPE, FILL_TYPE) and not (
        NAMES_A_CHAIN.fullmatch(name) or TYPE_NAMES_A_CHAIN.fullmatch(name)
    )


def split(source: Source) -> Iterator[Piece]:
    """Yields one piece, whose context is the text. Its line ends are kept, because offsets count them."""
    path = plain_name(source.path)
    found = next(filter(Path.is_file, _text_files(path)), None)
    if found is None or found == source.path:
        cause = f"its text, {path.stem}.txt, is not beside it"
        raise CorefioError(cause, "keep each .ann file with the .txt of its name", source.label, 1)
    beside = source.beside(found)
    text = beside.text(newline="")
    beside.piece(text).check_decoded()
    yield source.piece(source.text(), context=text)


def _text_files(path: Path) -> Iterator[Path]:
    """Yields the paths where the text of this .ann file may be: its exact name first, then in another case."""
    names = [path.stem + ".txt", path.stem + ".txt.gz"]
    yield from map(path.with_name, names)
    folded = {name.casefold() for name in names}
    yield from sorted(entry for entry in path.parent.iterdir() if entry.name.casefold() in folded)


def parse(piece: Piece, report: Report) -> Document:
    return parse_with_lines(piece, report)[0]


def parse_with_lines(piece: Piece, report: Report) -> tuple[Document, "BratCoreference"]:
    """Returns the document, and what each line of the file gave it."""
    lines = AnnotationLines(piece.text, report)
    text, bounds = as_annotated(piece.context, lines.bounds, report)
    lines.counts_units, lines.bounds = bounds is not lines.bounds, bounds
    edges = (edge for bound in lines.bounds for stretch in bound.stretches for edge in stretch)
    words, sentences = segment(text, edges, piece.source.options)
    coreference = BratCoreference(lines, words, piece.source.options, report)
    report.check()
    report.layout = coreference.description()
    options = {OPTIONS: json.dumps(dict(piece.source.options))} if piece.source.options else {}
    document = Document(
        name=piece.default_name,
        name_is_stem=True,
        tokens=words.tokens(),
        sentences=sentences,
        text=text,
        markables=tuple(coreference.markables),
        chains=coreference.chains(),
        links=tuple(coreference.links),
        templates=tuple(templates_of(lines, text, report)),
        conventions={**GUESSED, SOURCE: piece.text, **options},
    )
    return document, coreference


class ReadRelation(NamedTuple):
    """An R line or a set, with its meaning and the ids of the markables that it joins."""

    line: RelationLine
    kind: LinkKind
    label: str
    ids: list[str]

    @property
    def links(self) -> list[Link]:
        if self.kind == LinkKind.ANTECEDENT and self.line.is_set:
            return []
        return [Link(self.kind, source, target, self.label) for source, target in pairwise(self.ids)]


class BratCoreference:
    """The markables of a file, and the chains and links that join them."""

    def __init__(
        self, lines: AnnotationLines, words: TokenizedText, options: Mapping[str, str], report: Report
    ) -> None:
        self.lines, self.words = lines, words
        self.remarks: list[tuple[int, str, str]] = []
        """The line, the markable and the name of each attribute."""
        self.set_type = options.get(IDENTITY_OPTION, "").partition(",")[0].strip()
        self._report, self._options, self._left_out = report, options, set(lines.malformed)
        self._only_in_templates = unmarked = only_in_templates(lines)
        self._left_out |= unmarked
        meanings = [meaning(relation.type, options, is_set=relation.is_set) for relation in lines.relations]
        self.chain_names, second_lines = _named_chains(lines.bounds)
        if not self.chain_names and all(kind != LinkKind.ANTECEDENT for kind, _ in meanings):
            self.chain_names = {
                bound.id: bound.type for bound in lines.bounds if TYPE_NAMES_A_CHAIN.fullmatch(bound.type)
            }
        self.second_lines = second_lines
        self._stands_for = lines.stands_for | second_lines
        bounds = [bound for bound in lines.bounds if bound.id not in second_lines and bound.id not in unmarked]
        located = [(spans, bound) for bound in bounds if (spans := self._spans(bound, words))]
        located.sort(key=lambda pair: (pair[0][0].start, -pair[0][-1].end))
        self._attributes: dict[str, dict[str, list[str]]] = {bound.id: {} for _, bound in located}
        events = (
            (event.line, event.id, EVENT, " ".join([event.type, *map(":".join, event.arguments)]))
            for event in lines.events
        )
        for line, target, name, value in sorted([*lines.remarks, *events]):
            if (id := self._markable(target, line, Aspect.ATTRIBUTES)) and name != TRIGGER:
                self._attributes[id].setdefault(name, []).append(value)
                self.remarks.append((line, id, name))
        self.relations = [
            self._read_relation(relation, kind, label)
            for relation, (kind, label) in zip(lines.relations, meanings, strict=True)
        ]
        self.links = [link for relation in self.relations for link in relation.links]
        self._identity = [relation for relation in self.relations if relation.kind == LinkKind.ANTECEDENT]
        self._identical = [pair for relation in self._identity for pair in pairwise(relation.ids)]
        rows = [(bound.id, spans, *self._typed_attributes(bound)) for spans, bound in located]
        self.markables = unvalidated_rows(Markable, ("id", "spans", "attributes", "type_attribute"), rows)
        self._warn_if_chainless(lines.relations)

    def chains(self) -> tuple[Chain, ...]:
        first: dict[str, str] = {}
        names = {id: name for id, name in self.chain_names.items() if id in self._attributes}
        named = [(id, first.setdefault(name, id)) for id, name in names.items()]
        groups = connected_groups(self._attributes, [*self._identical, *named])
        rows = [(names.get(group[0], f"e{number}"), tuple(group)) for number, group in enumerate(groups, 1)]
        return unvalidated_rows(Chain, ("id", "members"), rows)

    def _spans(self, bound: TextBound, words: TokenizedText) -> tuple[Span, ...]:
        found = [(bisect_left(words.starts, start), bisect_right(words.ends, end)) for start, end in bound.stretches]
        if not (spans := joined([span for span in found if span[0] < span[1]])):
            if all(start <= end <= len(words.text) for start, end in bound.stretches):
                self._report.warn(bound.line, f"{bound.id} holds no word and is left out", "correct its offsets")
                self._report.passed_over(Aspect.MENTIONS, f"{bound.id}, which holds no word")
            self._left_out.add(bound.id)
        return spans

    def _typed_attributes(self, bound: TextBound) -> tuple[dict[str, str], str]:
        """Returns the `attributes` and the `type_attribute` of the markable.

        The T line's type is its entity type, named `type` unless an A line has that name.
        """
        attributes = {name: "|".join(values) for name, values in self._attributes[bound.id].items()}
        if bound.type in (PLAIN_TYPE, FILL_TYPE, self.chain_names.get(bound.id)):
            return attributes, type_attribute_among(attributes)
        name = next((name for name in (TYPE, ENTITY_TYPE) if name not in attributes), "brat_type")
        return {name: hex_unescaped(bound.type), **attributes}, name if attributes else ""

    def _markable(self, id: str, line: int, aspect: Aspect) -> str | None:
        """Returns the id of the markable that this id stands for. If there is none, the line is a loss of `aspect`."""
        if id in self._attributes and id not in self._stands_for:
            return id
        found = id
        # At most three steps are needed: from a relation to an event, to its trigger, to the first T line on that span.
        for _ in range(3):
            found = self._stands_for.get(found, found)
        if found in self._attributes:
            return found
        if found not in self._left_out:
            self._report.warn(
                line, f"{id} names no mention, so it is passed over", "correct the id, or remove the line"
            )
        if found not in self._only_in_templates:
            self._report.passed_over(aspect, f"line {line}, which names {id}")
        return None

    def _read_relation(self, relation: RelationLine, kind: LinkKind, label: str) -> ReadRelation:
        found = (self._markable(id, relation.line, LINK_ASPECTS[kind]) for id in relation.ids)
        return ReadRelation(relation, kind, label, [id for id in found if id])

    def description(self) -> str:
        """Returns what made the chains, as `validate` prints it."""
        by_relations = describe_chain_relations(relation.line.type for relation in self._identity)
        if not self.chain_names:
            return by_relations
        by_types = (
            "chains from the types of second T lines" if self.second_lines else "chains from the types of T lines"
        )
        return f"{by_types}, and {by_relations}" if self._identity else by_types

    def _warn_if_chainless(self, relations: Sequence[RelationLine]) -> None:
        unknown = {link.label for link in self.links if link.kind == LinkKind.OTHER}
        first = next((relation for relation in relations if relation.type in unknown), None)
        if first and not (self._identical or self.chain_names or IDENTITY_OPTION in self._options):
            warn_of_plain_link(first.type, first.line, self._report)


def _named_chains(bounds: Sequence[TextBound]) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the chain name for the id of each mention, and the mention's id for the id of each second line.

    This is LitBank's layout: a second T line on the span of a mention has the chain's name as its type, such as
    `Ida-3`.
    """
    waiting: dict[tuple[tuple[int, int], ...], list[str]] = {}
    for bound in reversed(bounds):
        if not NAMES_A_CHAIN.fullmatch(bound.type):
            waiting.setdefault(bound.stretches, []).append(bound.id)
    naming = [bound for bound in bounds if NAMES_A_CHAIN.fullmatch(bound.type)]
    second_lines = {bound.id: waiting[bound.stretches].pop() for bound in naming if waiting.get(bound.stretches)}
    if 2 * len(second_lines) <= len(naming):
        return {}, {}
    return {second_lines.get(bound.id, bound.id): bound.type for bound in naming}, second_lines
