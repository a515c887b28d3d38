"""From an .ann file and its text to a document."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from corefio.errors import CorefioError
from corefio.formats.brat.lines import Bound, Lines, Relation
from corefio.formats.brat.offsets import annotated_text
from corefio.formats.brat.relations import IDENTITY_OPTION, meaning
from corefio.formats.toolkit.escapes import hex_unescaped
from corefio.formats.toolkit.source import Piece, Report, Source, plain_name
from corefio.model import Chain, Document, Link, LinkKind, Markable, Span, connected_groups, joined
from corefio.text.tokenizer import GUESSED, Words, segment

SOURCE = "brat.source"
"""Convention: the .ann file itself, to be written again for as long as it says what the document does."""
TYPE = "type"
PLAIN_TYPE = "Markable"
NAMES_A_CHAIN = re.compile(r".+-\d+")


def split(source: Source) -> Iterator[Piece]:
    """One piece, whose context is the text. Its line ends stay as they are, since offsets count them."""
    path = plain_name(source.path)
    names = (path.stem + suffix for suffix in (".txt", ".TXT", ".txt.gz"))
    found = next(filter(Path.is_file, map(path.with_name, names)), None)
    if found is None or found == source.path:
        cause = f"its text, {path.stem}.txt, is not beside it"
        raise CorefioError(cause, "keep each .ann file with the .txt of its name", source.label, 1)
    beside = source.beside(found)
    text = beside.text(newline="")
    beside.piece(text).check_decoded()
    yield source.piece(source.text(), context=text)


def parse(piece: Piece, report: Report) -> Document:
    lines = Lines(piece.text, report)
    text = annotated_text(piece.context, lines.bounds, report)
    edges = (edge for bound in lines.bounds for stretch in bound.stretches for edge in stretch)
    words, sentences = segment(text, edges, piece.source.options)
    graph = _Graph(lines, words, piece.source.options, report)
    report.check()
    return Document(
        name=piece.default_name,
        name_is_stem=True,
        tokens=words.tokens(),
        sentences=sentences,
        text=text,
        markables=tuple(graph.markables),
        chains=tuple(graph.chains()),
        links=tuple(graph.links),
        conventions={**GUESSED, SOURCE: piece.text},
    )


class _Graph:
    """The markables and what joins them."""

    def __init__(self, lines: Lines, words: Words, options: Mapping[str, str], report: Report) -> None:
        self.links: list[Link] = []
        self._report, self._options, self._left_out = report, options, set(lines.malformed)
        self._identical: list[tuple[str, str]] = []
        self._chain_names, doubles = _named_chains(lines.bounds)
        self._stands_for = lines.stands_for | doubles
        bounds = [bound for bound in lines.bounds if bound.id not in doubles]
        placed = [(spans, bound) for bound in bounds if (spans := self._spans(bound, words))]
        placed.sort(key=lambda each: (each[0][0].start, -each[0][-1].end))
        self._attributes = {bound.id: self._type(bound) for _, bound in placed}
        for line, target, name, value in lines.remarks:
            if id := self._markable(target, line):
                self._attributes[id].setdefault(name, []).append(value)
        for relation in lines.relations:
            self._relate(relation)
        self.markables = [
            Markable(
                bound.id, spans, attributes={name: "|".join(all) for name, all in self._attributes[bound.id].items()}
            )
            for spans, bound in placed
        ]
        self._warn_if_chainless(lines.relations)

    def chains(self) -> Iterator[Chain]:
        first: dict[str, str] = {}
        names = {id: name for id, name in self._chain_names.items() if id in self._attributes}
        named = [(id, first.setdefault(name, id)) for id, name in names.items()]
        for number, group in enumerate(connected_groups(self._attributes, [*self._identical, *named]), 1):
            yield Chain(names.get(group[0], f"e{number}"), tuple(group))

    def _spans(self, bound: Bound, words: Words) -> tuple[Span, ...]:
        found = ((bisect_left(words.starts, start), bisect_right(words.ends, end)) for start, end in bound.stretches)
        if not (spans := joined(span for span in found if span[0] < span[1])):
            if all(start <= end <= len(words.text) for start, end in bound.stretches):
                self._report.warn(bound.line, f"{bound.id} holds no word and is left out", "correct its offsets")
            self._left_out.add(bound.id)
        return spans

    def _type(self, bound: Bound) -> dict[str, list[str]]:
        says_nothing = bound.type in (PLAIN_TYPE, self._chain_names.get(bound.id))
        return {} if says_nothing else {TYPE: [hex_unescaped(bound.type)]}

    def _markable(self, id: str, line: int) -> str | None:
        """At most: from a relation to an event, to its trigger, to the line that this doubles."""
        found = id
        for _ in range(3):
            found = self._stands_for.get(found, found)
        if found in self._attributes:
            return found
        if found not in self._left_out:
            self._report.warn(
                line, f"{id} names no mention, so it is passed over", "correct the id, or remove the line"
            )
        return None

    def _relate(self, relation: Relation) -> None:
        kind, label = meaning(relation.type, self._options, is_set=relation.is_set)
        ids = [found for id in relation.ids if (found := self._markable(id, relation.line))]
        pairs = list(pairwise(ids))
        if kind == LinkKind.ANTECEDENT:
            self._identical += pairs
        if kind != LinkKind.ANTECEDENT or not relation.is_set:
            self.links += (Link(kind, source, target, label) for source, target in pairs)

    def _warn_if_chainless(self, relations: Sequence[Relation]) -> None:
        unknown = {link.label for link in self.links if link.kind == LinkKind.OTHER}
        if unknown and not (self._identical or self._chain_names or IDENTITY_OPTION in self._options):
            for relation in [each for each in relations if each.type in unknown][:1]:
                remedy = f"if it means coreference, add --read-option {IDENTITY_OPTION}={relation.type}"
                self._report.warn(
                    relation.line, f"no chain is made, as {relation.type} is read as a plain link", remedy
                )


def _named_chains(bounds: Sequence[Bound]) -> tuple[dict[str, str], dict[str, str]]:
    """LitBank's layout, where a second line on a mention's span has its chain's name as type, such as `Ida-3`.

    Gives the chain's name by the id of each mention, and the mention by the id of each second line.
    """
    waiting: dict[tuple[tuple[int, int], ...], list[str]] = {}
    for bound in reversed(bounds):
        if not NAMES_A_CHAIN.fullmatch(bound.type):
            waiting.setdefault(bound.stretches, []).append(bound.id)
    naming = [bound for bound in bounds if NAMES_A_CHAIN.fullmatch(bound.type)]
    doubles = {bound.id: waiting[bound.stretches].pop() for bound in naming if waiting.get(bound.stretches)}
    if 2 * len(doubles) <= len(naming):
        return {}, {}
    return {doubles.get(bound.id, bound.id): bound.type for bound in naming}, doubles
