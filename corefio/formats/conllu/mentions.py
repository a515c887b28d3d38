"""From paired brackets and their fields to markables, chains and links."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

from corefio.formats.conllu.entity_fields import MINSPAN, SKIPS_ZEROS, EntityFields, fields_parser, unescape
from corefio.formats.conllu.misc import LINK_KINDS, Items
from corefio.formats.conllu.notations import LineOf, Notation
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.inventory import describe
from corefio.formats.toolkit.brackets import PairedBrackets
from corefio.formats.toolkit.columns import chains_of, markable_ids, markables_of
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.nodes import Nodes
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import APPOSITION_ONLY, END_CUT, START_CUT, Chain, Document, Link, Markable, Span, spans_of

_PIECE = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")
_LINK = re.compile(r"([^<]+)<([^:<]+)(?::(.*))?")
# In older GUM the ends of a link may carry a Wikipedia title, with commas and colons of its own.
_TYPED_LINK_START = re.compile(r",(?=\s*(?:[A-Za-z_]+-)?\d+[-<])")
# These attributes say which characters are a mention, or whether it is one, so every job needs them.
_DECISIVE_ATTRIBUTES = (APPOSITION_ONLY, START_CUT, END_CUT)


def link_ends(starts_of_source: Sequence[int], starts_of_target: Sequence[int], node: int) -> tuple[int, int]:
    """The mentions that a link between entities joins: the last to open by this node, and the last before it."""
    return max(bisect_right(starts_of_source, node) - 1, 0), max(bisect_left(starts_of_target, node) - 1, 0)


class Mentions:
    """A document's mentions. One covers the nodes from its start to before its end, or else those in `_gapped`."""

    def __init__(
        self, paired: PairedBrackets, notation: Notation, nodes: Nodes, report: Report, line_of: LineOf
    ) -> None:
        self._notation, self._nodes, self._report, self._line_of = notation, nodes, report, line_of
        paired.check(report, line_of)
        if "" in paired.labels:
            line = line_of(paired.starts[paired.labels.index("")])
            report.error(line, "a mention has no entity id", "write (ID where a mention starts and ID) where it ends")
        self._gapped: dict[int, set[int]] = {}
        self._paired = self._join_pieces(paired) if "]" in "".join(paired.labels) else paired
        report.check()
        self._ids = markable_ids(len(self._paired.starts))
        self._fields = list(map(fields_parser(*notation.names), self._paired.fields))
        self._unread: dict[Aspect, list[Any]] = {}

    def _join_pieces(self, pieces: PairedBrackets) -> PairedBrackets:
        """The mentions with their pieces joined. `e1[2/3]` continues the latest `e1[1/3]` that has closed."""
        whole = PairedBrackets()
        waiting: dict[tuple[str, int, int], list[int]] = defaultdict(list)
        for label, fields, start, end in zip(pieces.labels, pieces.fields, pieces.starts, pieces.ends, strict=True):
            found = _PIECE.fullmatch(label)
            entity, number, total = (found[1], int(found[2]), int(found[3])) if found else (label, 1, 1)
            earlier = waiting[entity, number, total]
            if 1 == number <= total and (found or not label.endswith("]")):
                index = whole.add(entity, fields, start, end)
            elif closed := [index for index in earlier[-MAX_NESTING:] if whole.ends[index] <= start + 1]:
                earlier.remove(index := closed[-1])
                self._continue(whole, index, fields, range(start, end))
            else:
                cause = f"the piece {label} follows no piece before it" if found else f"{label!r} is no entity id"
                remedy = "write ID, or ID[1/2] and then ID[2/2] for a mention with a gap"
                self._report.error(self._line_of(start), cause, remedy)
                continue
            if number < total:
                waiting[entity, number + 1, total].append(index)
        for index in (index for indices in waiting.values() for index in indices):
            cause = f"a gapped mention of {whole.labels[index]} lacks a piece"
            self._report.error(self._line_of(whole.starts[index]), cause, "add the piece")
        return whole

    def _continue(self, whole: PairedBrackets, index: int, fields: str, nodes: range) -> None:
        if index not in self._gapped:
            self._gapped[index] = set(range(whole.starts[index], whole.ends[index]))
        self._gapped[index].update(nodes)
        whole.ends[index] = nodes.stop
        if fields and (not whole.fields[index] or fields.count("-") > whole.fields[index].count("-")):
            whole.fields[index] = fields

    def chains(self) -> tuple[Chain, ...]:
        return chains_of(self._paired.labels, self._ids)

    def markables(self, piece: Piece) -> tuple[Markable, ...]:
        """The markables, with the fields that the job uses. Nearly all are plain runs of words with sound fields."""
        spans = self._word_spans()
        attributes = [fields.attributes for fields in self._fields]
        minimal: list[Any] = [fields.minimal for fields in self._fields]
        rows: list[tuple[Any, ...]] = []
        for id, fields, span in zip(self._ids, self._fields, spans, strict=True):
            if not span or fields.nodes_needed > span[1] - span[0]:
                index = len(rows)
                row, attributes[index], minimal[index] = self._special_row(index)
                spans[index] = None
            elif fields.head:
                row = {"id": id, "spans": (span,), "head": span[0] + fields.head - 1}
            else:
                row = {"id": id, "spans": (span,)}
            rows.append(row)
        if piece.wants(Aspect.ATTRIBUTES) or self._has_decisive_attributes():
            for row, own in zip(rows, attributes, strict=True):
                row["attributes"] = own
        else:
            self._unread[Aspect.ATTRIBUTES] = attributes
        if piece.wants(Aspect.MINIMAL_SPANS):
            for row, relative, span in compress(zip(rows, minimal, spans, strict=True), minimal):
                first = span[0] if span else 0
                row["minimal"] = ([(first + start, first + end) for start, end in relative],)
        else:
            self._unread[Aspect.MINIMAL_SPANS] = minimal
        return markables_of(rows)

    def _has_decisive_attributes(self) -> bool:
        text = "\n".join([*self._notation.names, *self._paired.fields])
        return any(name in text for name in _DECISIVE_ATTRIBUTES)

    def _word_spans(self) -> list[tuple[int, int] | None]:
        """The words of each mention, or None for one that has gaps or zeros."""
        word_at, edges = self._nodes.word_at, zip(self._paired.starts, self._paired.ends, strict=True)
        spans: list[tuple[int, int] | None] = []
        if self._nodes.of_zero:
            for first, after in edges:
                start, end = word_at[first], word_at[after - 1] + 1
                spans.append((start, end) if start >= 0 and end - start == after - first else None)
        else:
            spans += edges
        for index in self._gapped:
            spans[index] = None
        return spans

    def _special_row(self, index: int) -> tuple[dict[str, Any], dict[str, str], tuple[Span, ...]]:
        """The words and head of a mention with gaps, zeros or a faulty field; its attributes; its minimal span."""
        fields, paired = self._fields[index], self._paired
        own = sorted(self._gapped.get(index) or range(paired.starts[index], paired.ends[index]))
        members = [self._nodes.word_at[node] for node in own]
        if fields.has_too_many:
            cause = "has more fields than global.Entity names; the last takes the rest"
            self._warn(index, cause, "write a hyphen in a value as %2D")
        attributes, minimal = dict(fields.attributes), []
        if fields.minimal and fields.minimal[-1].end <= len(members):
            minimal = [word for start, end in fields.minimal for word in members[start:end]]
        if fields.minimal and min(minimal, default=-1) < 0:
            attributes[MINSPAN], minimal = fields.minimal_text, []
        spans = spans_of(word for word in members if word >= 0)
        if index in self._gapped and self._skips_zeros(spans, self._gapped[index]):
            attributes[SKIPS_ZEROS] = "yes"
        head = self._head(index, fields, members)
        row = {
            "id": self._ids[index],
            "spans": spans,
            "zeros": [~word for word in members if word < 0],
            "head": None if head is None or head < 0 else head,
            "head_zero": None if head is None or head >= 0 else ~head,
        }
        return row, attributes, spans_of(minimal)

    def _skips_zeros(self, spans: Sequence[Span], nodes: set[int]) -> bool:
        of_word = self._nodes.of_word
        return not all(nodes.issuperset(range(of_word[start], of_word[end - 1])) for start, end in spans)

    def _head(self, index: int, fields: EntityFields, members: Sequence[int]) -> int | None:
        if fields.head and fields.head <= len(members):
            return members[fields.head - 1]
        if text := fields.head_text:
            if len(members) == 1:
                return members[0]
            cause = f"has the head {text!r}, which is not one of its {len(members)} words and is left out"
            self._warn(index, cause, "count it from 1")
        return None

    def _warn(self, index: int, cause: str, remedy: str) -> None:
        line = self._line_of(self._paired.starts[index])
        self._report.warn(line, f"a mention of {self._paired.labels[index]} {cause}", remedy)

    def count_unread(self, document: Document, losses: Losses) -> None:
        """Count what was left off the markables of `document`, as a writer would have."""
        if attributes := list(filter(None, self._unread.get(Aspect.ATTRIBUTES, ()))):
            losses.add(Aspect.ATTRIBUTES, "=".join(next(iter(attributes[0].items()))), sum(map(len, attributes)))
        if markables := list(compress(document.markables, self._unread.get(Aspect.MINIMAL_SPANS, ()))):
            losses.add(Aspect.MINIMAL_SPANS, describe(document, markables[0]), len(markables))

    def links(self, items: Mapping[str, Items]) -> tuple[Link, ...]:
        """The links in the items of each key of LINK_KINDS, in the order of their nodes."""
        in_order = sorted(((node, key, values) for key in items for node, values in items[key]), key=lambda at: at[0])
        links = (
            self._link(node, key, value.strip(" "))
            for node, key, values in in_order
            for value in (_TYPED_LINK_START.split(values) if self._notation.id_index else values.split(","))
        )
        return tuple(filter(None, links))

    def _link(self, node: int, key: str, value: str) -> Link | None:
        found, by_entity = _LINK.fullmatch(value), self._by_entity
        target, source, label = found.groups("") if found else ("", "", "")
        if self._notation.id_index:
            label = label if source.count("-") <= self._notation.id_index else ""
            target, source = self._notation.entity(target), self._notation.entity(source)
        if target not in by_entity or source not in by_entity:
            cause = f"{key}{value} does not join two entities of this document, and is left out"
            self._report.warn(self._line_of(node), cause, "write ANTECEDENT<ANAPHOR with their ids")
            return None
        (source_starts, source_ids), (target_starts, target_ids) = by_entity[source], by_entity[target]
        from_index, to_index = link_ends(source_starts, target_starts, node)
        return Link(LINK_KINDS[key], source_ids[from_index], target_ids[to_index], unescape(label))

    @cached_property
    def _by_entity(self) -> dict[str, tuple[list[int], list[str]]]:
        """The first nodes and the ids of each entity's mentions."""
        by_entity: dict[str, tuple[list[int], list[str]]] = {entity: ([], []) for entity in self._paired.labels}
        for entity, start, id in zip(self._paired.labels, self._paired.starts, self._ids, strict=True):
            by_entity[entity][0].append(start)
            by_entity[entity][1].append(id)
        return by_entity
