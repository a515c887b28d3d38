"""Markables, chains and links from the levels that hold mentions."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from corefio.formats.mmax.project import Level, Project
from corefio.formats.mmax.vocabulary import (
    LEVEL,
    MENTION_FIELDS,
    NO_VALUE,
    YES,
    Vocabulary,
    pointer_targets,
)
from corefio.formats.mmax.words import SpanError
from corefio.formats.source import Report
from corefio.model import Chain, Link, LinkKind, Markable, Span, connected_groups, joined


class Mentions:
    """A mention keeps its MMAX id, with the level before it (`groups:markable_4`) unless that is the first."""

    def __init__(self, project: Project, vocabulary: Vocabulary, report: Report) -> None:
        self._words, self._vocabulary, self._report = project.words, vocabulary, report
        self._levels = [
            project.levels[name] for name in dict.fromkeys(vocabulary.mention_levels) if name in project.levels
        ]
        self._field_names = [vocabulary.name(field) for field in MENTION_FIELDS]
        self._repeated: set[tuple[str, str]] = set()
        self._ids = {level.name: self._distinct_ids(level) for level in self._levels}
        self._known = {level.name: dict(zip(level.ids, self._ids[level.name], strict=True)) for level in self._levels}
        self._sets: dict[str, list[str]] = {}
        self._joins: list[tuple[str, str]] = []
        self.links: list[Link] = []
        self.markables: list[Markable] = []
        for level in self._levels:
            self._take_links(level)
            self._take_sets(level)
            self.markables += self._markables(level)
        self._warn_of_repeated_ids()

    def chains(self) -> tuple[Chain, ...]:
        """Sets keep their names. Whatever is in none is joined by pointers, if those make the chains."""
        in_sets = {id for members in self._sets.values() for id in members}
        others = connected_groups((each.id for each in self.markables if each.id not in in_sets), self._joins)
        names = (name for number in count(1) if (name := f"e{number}") not in self._sets)
        groups = (*self._sets.items(), *zip(names, others, strict=False))
        return tuple(Chain(name, tuple(members)) for name, members in groups)

    def _distinct_ids(self, level: Level) -> list[str]:
        prefix = "" if level.name == self._vocabulary.mention_levels[0] else f"{level.name}:"
        ids = list(level.ids)
        taken = set(ids)
        if len(taken) < len(ids) or "" in taken:
            self._repeated.update((level.name, id) for id, uses in Counter(ids).items() if uses > 1 and id)
            fresh = (id for number in count(1) if (id := f"markable_{number}") not in taken)
            seen = {""}
            for place, id in enumerate(level.ids):
                ids[place] = next(fresh) if id in seen else id
                seen.add(id)
        return [prefix + id for id in ids] if prefix else ids

    def _take_links(self, level: Level) -> None:
        vocabulary, ids = self._vocabulary, self._ids[level.name]
        for pointer in filter(vocabulary.pointers.__contains__, level.names):
            for place, attributes in enumerate(level.attributes):
                value = attributes.pop(pointer, "")
                if value in NO_VALUE:
                    continue
                kind, label = vocabulary.meaning(pointer, attributes.get(vocabulary.link_type, ""))
                targets = list(self._targets(value, level, place))
                self.links += [Link(kind, ids[place], target, label) for target in targets]
                # Further targets are mostly rival readings, so only the first joins the chain.
                if targets and pointer == vocabulary.chains and kind == LinkKind.ANTECEDENT:
                    self._joins.append((ids[place], targets[0]))

    def _targets(self, value: str, level: Level, place: int) -> Iterator[str]:
        for other, id in pointer_targets(value, level.name):
            if (other, id) in self._repeated:
                cause = f"a pointer names {id}, which several markables of {other} have as their id"
                self._report.error(level.line(place), cause, "give each an id of its own", file=str(level.path))
            elif target := self._known.get(other, {}).get(id):
                yield target
            else:
                cause = f"{level.ids[place]} points at {id[:40]} on the level {other[:40]}, which is no mention"
                self._report.warn(level.line(place), cause, "the pointer is left out", file=str(level.path))

    def _take_sets(self, level: Level) -> None:
        name = self._vocabulary.chains
        if name not in self._vocabulary.pointers:
            for id, attributes in zip(self._ids[level.name], level.attributes, strict=True):
                if (value := attributes.pop(name, "").strip()) not in NO_VALUE:
                    self._sets.setdefault(value, []).append(id)

    def _markables(self, level: Level) -> Iterator[Markable]:
        has_fields = not set(self._field_names).isdisjoint(level.names)
        is_first = level.name == self._vocabulary.mention_levels[0]
        for place, (id, attributes) in enumerate(zip(self._ids[level.name], level.attributes, strict=True)):
            try:
                spans = self._words.spans(level.spans[place])
            except SpanError as error:
                cause = f"{level.ids[place] or 'a markable'} {error}"
                self._report.error(level.line(place), cause, "correct its span", file=str(level.path))
                continue
            if not is_first:
                attributes[LEVEL] = level.name
            if has_fields:
                yield self._with_fields(id, spans, attributes)
            else:
                yield Markable(id, spans, (), None, None, (), False, attributes)

    def _with_fields(self, id: str, spans: tuple[Span, ...], attributes: dict[str, str]) -> Markable:
        """A head or minimal span that is not inside the markable stays an attribute."""
        head_name, minimal_name, optional_name = self._field_names
        head = self._words.places.get(attributes.get(head_name, ""))
        if head is not None and _is_inside((Span(head, head + 1),), spans):
            del attributes[head_name]
        else:
            head = None
        minimal: tuple[tuple[Span, ...], ...] = ()
        if minimal_name in attributes:
            with suppress(SpanError):
                stated = tuple(map(self._words.spans, attributes[minimal_name].split("|")))
                if all(_is_inside(each, spans) for each in stated):
                    minimal = stated
                    del attributes[minimal_name]
        if optional := attributes.get(optional_name) == YES:
            del attributes[optional_name]
        return Markable(id, spans, (), head, None, minimal, optional, attributes)

    def _warn_of_repeated_ids(self) -> None:
        for level in self._levels if self._repeated else ():
            for place, (id, kept) in enumerate(zip(level.ids, self._ids[level.name], strict=True)):
                if id and id != kept.rpartition(":")[2]:
                    cause = f"an earlier markable has the id {id}, so this one is renumbered"
                    self._report.warn(level.line(place), cause, "give each an id of its own", file=str(level.path))


def _is_inside(inner: tuple[Span, ...], outer: tuple[Span, ...]) -> bool:
    if len(outer) == 1:
        return outer[0][0] <= inner[0][0] and inner[-1][1] <= outer[0][1]
    return joined((*inner, *outer)) == outer
