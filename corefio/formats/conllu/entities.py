"""From CorefUD's Entity, Bridge and SplitAnte to markables, chains and links."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from corefio.formats.conllu.fields import DEFAULT_FIELDS, HEADLESS, ID_FIELDS, MINSPAN, Tail, tail_reader, unescape
from corefio.formats.conllu.nodes import Nodes
from corefio.formats.conllu.openings import Openings
from corefio.formats.toolkit.columns import chains_of, markable_ids
from corefio.formats.toolkit.source import Report
from corefio.model import Link, LinkKind, Markable, Span, spans_of, unchecked

_LINK = re.compile(r"([^<]+)<([^:<]+)(?::(.*))?")
_Items = Sequence[tuple[int, str]]
_new_tuple = tuple.__new__


def read_coreference(
    entities: _Items, links: _Items, nodes: Nodes, fields: str, report: Report, line_of: Callable[[int], int]
) -> dict[str, Any]:
    """A document's coreference, from its Entity values and its link items, each with its node."""
    if entities and not fields:
        cause = f"no `# global.Entity` names the fields of Entity, so they are read as {DEFAULT_FIELDS}"
        report.warn(line_of(entities[0][0]), cause, "add that comment above the first sentence")
    names = (fields or DEFAULT_FIELDS).split("-")
    id_place = next((place for place, name in enumerate(names) if name in ID_FIELDS), None)
    if entities and id_place is None:
        raise report.fatal(line_of(entities[0][0]), "global.Entity names no id", "add eid or GRP to it")
    del names[id_place or 0]
    openings = Openings(id_place or 0, report, line_of)
    openings.read(entities)
    report.check()
    reader = _Reader(openings, report, line_of)
    return {
        "markables": reader.markables(list(map(tail_reader(*names), openings.tails)), nodes),
        "chains": chains_of(openings.entities, reader.ids),
        "links": reader.links(links) if links else (),
    }


def link_ends(starts_of_source: Sequence[int], starts_of_target: Sequence[int], node: int) -> tuple[int, int]:
    """Links name entities. This picks their mentions: the last to open by this node, and the last before it."""
    return max(bisect_right(starts_of_source, node) - 1, 0), max(bisect_left(starts_of_target, node) - 1, 0)


class _Reader:
    def __init__(self, openings: Openings, report: Report, line_of: Callable[[int], int]) -> None:
        self.openings, self.report, self.line_of = openings, report, line_of
        self.ids = markable_ids(len(openings.starts))

    def markables(self, tails: list[Tail], nodes: Nodes) -> tuple[Markable, ...]:
        """Nearly all are unbroken runs of words with sound fields, and are made at once; the rest one by one."""
        if not tails:
            return ()
        starts, ends, odd = self._word_edges(nodes)
        attributes, heads, minimal, reach, *_ = zip(*tails, strict=True)
        odd.update([place for place, start in enumerate(starts) if start + reach[place] > ends[place]])
        markables = unchecked.records(
            Markable,
            len(tails),
            id=self.ids,
            spans=zip(unchecked.spans(starts, ends)),
            head=[head and start + head - 1 for head, start in zip(heads, starts, strict=True)],
            minimal=list(map(_minimal, minimal, starts)) if any(minimal) else minimal,
            attributes=map(dict.copy, attributes),
        )
        if not odd:
            return markables
        mended = list(markables)
        for place in sorted(odd):
            mended[place] = self._markable(place, tails[place], nodes)
        return tuple(mended)

    def _word_edges(self, nodes: Nodes) -> tuple[list[int], list[int], set[int]]:
        """Each mention's first word and the one after its last, and the mentions that have gaps or zeros."""
        openings, word_at = self.openings, nodes.word_at
        if not nodes.of_zero:
            return openings.starts, openings.ends, set(openings.gapped)
        starts, ends = [word_at[node] for node in openings.starts], [word_at[node - 1] + 1 for node in openings.ends]
        edges = enumerate(zip(starts, ends, openings.starts, openings.ends, strict=True))
        odd = {place for place, (start, end, first, after) in edges if start < 0 or end - start != after - first}
        return starts, ends, odd.union(openings.gapped)

    def _markable(self, place: int, tail: Tail, nodes: Nodes) -> Markable:
        openings = self.openings
        own = sorted(openings.gapped.get(place) or range(openings.starts[place], openings.ends[place]))
        members = [nodes.word_at[node] for node in own]
        if tail.overflows:
            cause = "has more fields than global.Entity names; the last takes the rest"
            self._warn(place, cause, "write a hyphen in a value as %2D")
        attributes, minimal = dict(tail.attributes), []
        if tail.minimal and tail.minimal[-1].end <= len(members):
            minimal = [word for start, end in tail.minimal for word in members[start:end]]
        if tail.minimal and min(minimal, default=-1) < 0:
            attributes[MINSPAN], minimal = tail.minimal_text, []
        head = self._head(place, tail, members) if attributes.pop(HEADLESS, None) is None else None
        return Markable(
            self.ids[place],
            spans_of(word for word in members if word >= 0),
            tuple(~word for word in members if word < 0),
            head=None if head is None or head < 0 else head,
            head_zero=None if head is None or head >= 0 else ~head,
            minimal=(spans_of(minimal),) if minimal else (),
            attributes=attributes,
        )

    def _head(self, place: int, tail: Tail, members: Sequence[int]) -> int | None:
        if tail.head and tail.head <= len(members):
            return members[tail.head - 1]
        if text := tail.head_text:
            if len(members) == 1:
                return members[0]
            cause = f"has the head {text!r}, which is not one of its {len(members)} words and is left out"
            self._warn(place, cause, "count it from 1")
        return None

    def _warn(self, place: int, cause: str, remedy: str) -> None:
        line = self.line_of(self.openings.starts[place])
        self.report.warn(line, f"a mention of {self.openings.entities[place]} {cause}", remedy)

    def links(self, items: _Items) -> tuple[Link, ...]:
        starts, members = defaultdict(list), defaultdict(list)
        for entity, start, id in zip(self.openings.entities, self.openings.starts, self.ids, strict=True):
            starts[entity].append(start)
            members[entity].append(id)
        links = []
        for node, item in items:
            key, _, values = item.partition("=")
            for value in values.split(","):
                found = _LINK.fullmatch(value.strip(" "))
                if not (found and found[1] in starts and found[2] in starts):
                    cause = f"{key}={value} does not join two entities of this document, and is left out"
                    self.report.warn(self.line_of(node), cause, "write ANTECEDENT<ANAPHOR with their ids")
                    continue
                source, target = link_ends(starts[found[2]], starts[found[1]], node)
                kind = LinkKind.BRIDGING if key == "Bridge" else LinkKind.SPLIT_ANTECEDENT
                links.append(Link(kind, members[found[2]][source], members[found[1]][target], unescape(found[3] or "")))
        return tuple(links)


def _minimal(relative: tuple[Span, ...], first: int) -> tuple[tuple[Span, ...], ...]:
    if len(relative) == 1:
        return ((_new_tuple(Span, (first + relative[0][0], first + relative[0][1])),),)
    return (tuple(Span(first + start, first + end) for start, end in relative),) if relative else ()
