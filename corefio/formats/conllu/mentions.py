"""Turns paired brackets and their fields into markables, chains and links."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from corefio.formats.conllu.entity_fields import MINSPAN, SKIPS_ZEROS, EntityFields, fields_parser, type_field, unescape
from corefio.formats.conllu.misc import LINK_KINDS, Items
from corefio.formats.conllu.notations import LineOf, Notation
from corefio.formats.toolkit.brackets import PairedBrackets
from corefio.formats.toolkit.columns import chains_of, markable_ids, spans_from
from corefio.formats.toolkit.entity_types import type_attribute_among
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.nodes import Nodes
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import APPOSITION_ONLY, END_CUT, START_CUT, Chain, Document, Link, Markable, Span, spans_of
from corefio.model.descriptions import describe
from corefio.model.losses import LINK_ASPECTS, Aspect, Losses
from corefio.model.record import unvalidated

_PIECE = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")
_LINK = re.compile(r"([^<]+)<([^:<]+)(?::(.*))?")
# In older GUM the ends of a link may carry a Wikipedia title, with commas and colons of its own.
_COMMA = re.compile(",")
_TYPED_LINK_START = re.compile(r",(?=\s*(?:[A-Za-z_]+-)?\d+[-<])")
# These attributes say which characters are a mention, or whether it is one, so every job needs them.
_DECISIVE_ATTRIBUTES = (APPOSITION_ONLY, START_CUT, END_CUT)


def link_ends(starts_of_source: Sequence[int], starts_of_target: Sequence[int], node: int) -> tuple[int, int]:
    """Returns the indices of the two mentions that a link between entities joins.

    The anaphor is the last mention that starts at or before `node`. The antecedent is the last that starts before it.
    """
    return max(bisect_right(starts_of_source, node) - 1, 0), max(bisect_left(starts_of_target, node) - 1, 0)


class _IrregularMention(NamedTuple):
    """The fields of a mention with gaps, zeros or a faulty field. `head` is a word index, or `~index` of a zero."""

    spans: tuple[Span, ...]
    zeros: tuple[int, ...]
    head: int | None
    attributes: dict[str, str]
    minimal: tuple[Span, ...]


def _shifted(minimal: Sequence[tuple[Span, ...]], firsts: Sequence[int]) -> list[tuple[tuple[Span, ...], ...]]:
    """Returns minimal spans that count through the document, given ones that count from these first words."""
    shifted: list[tuple[tuple[Span, ...], ...]] = []
    for relative, first in zip(minimal, firsts, strict=True):
        spans: tuple[Span, ...] = ()
        for start, end in relative:
            spans += (tuple.__new__(Span, (first + start, first + end)),)  # Span's own constructor is slow.
        shifted.append((spans,) if spans else ())
    return shifted


class EntityMentions:
    """The mentions of a document. Each covers the nodes from its start up to its end, unless `_gapped` lists them."""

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
        """Returns the mentions with their pieces joined. `e1[2/3]` continues the latest `e1[1/3]` that has closed."""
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
                cause = f"the piece {label} follows no piece before it" if found else f"{label!r} is not an entity id"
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
            whole.fields[index], fields = fields, whole.fields[index]
        kept = whole.fields[index].split("-")
        if any(value not in ("", kept_value) for value, kept_value in zip(fields.split("-"), kept, strict=False)):
            self._report.passed_over(Aspect.ATTRIBUTES, f"the fields {fields} of a piece of {whole.labels[index]}")

    def chains(self) -> tuple[Chain, ...]:
        return chains_of(self._paired.labels, self._ids)

    def markables(self, piece: Piece) -> tuple[Markable, ...]:
        """Returns the markables, with the fields that the job uses. Nearly all take the fast path for plain spans."""
        starts, ends = self._word_edges()
        spans: list[tuple[Span, ...]] = list(zip(spans_from(starts, ends)))
        zeros: list[tuple[int, ...]] = [()] * len(spans)
        head_zeros: list[int | None] = [None] * len(spans)
        heads = [fields.head and start + fields.head - 1 for start, fields in zip(starts, self._fields, strict=True)]
        attributes = [fields.attributes for fields in self._fields]
        minimal = [fields.minimal for fields in self._fields]
        for index, fields in enumerate(self._fields):
            if fields.nodes_needed > ends[index] - starts[index]:
                spans[index], zeros[index], head, attributes[index], minimal[index] = self._irregular_mention(index)
                heads[index], head_zeros[index] = (head, None) if head is None or head >= 0 else (None, ~head)
                starts[index] = 0  # Its minimal span already counts through the document.
        columns: dict[str, Iterable[object]] = {"spans": spans, "zeros": zeros, "head": heads, "head_zero": head_zeros}
        if piece.wants(Aspect.ATTRIBUTES) or self._has_decisive_attributes():
            columns["attributes"] = map(dict.copy, attributes)
            field = type_field(self._notation.names)
            columns["type_attribute"] = repeat(field) if field else map(type_attribute_among, attributes)
        else:
            self._unread[Aspect.ATTRIBUTES] = attributes
        if piece.wants(Aspect.MINIMAL_SPANS):
            columns["minimal"] = _shifted(minimal, starts)
        else:
            self._unread[Aspect.MINIMAL_SPANS] = minimal
        return unvalidated(Markable, len(spans), id=self._ids, **columns)

    def _has_decisive_attributes(self) -> bool:
        text = "\n".join([*self._notation.names, *self._paired.fields])
        return any(name in text for name in _DECISIVE_ATTRIBUTES)

    def _word_edges(self) -> tuple[list[int], list[int]]:
        """Returns the first word of each mention, and the word after its last. One with gaps or zeros gets 0 and -1."""
        starts, ends = list(self._paired.starts), list(self._paired.ends)
        if self._nodes.of_zero:
            word_at = self._nodes.word_at
            for index, (first, after) in enumerate(zip(starts, ends, strict=True)):
                start, end = word_at[first], word_at[after - 1] + 1
                starts[index], ends[index] = (start, end) if start >= 0 and end - start == after - first else (0, -1)
        for index in self._gapped:
            starts[index], ends[index] = 0, -1
        return starts, ends

    def _irregular_mention(self, index: int) -> _IrregularMention:
        """Returns the fields of a mention with gaps, zeros or a faulty field."""
        fields, paired = self._fields[index], self._paired
        nodes = sorted(self._gapped.get(index) or range(paired.starts[index], paired.ends[index]))
        members = [self._nodes.word_at[node] for node in nodes]
        if fields.has_too_many:
            cause = "has more fields than global.Entity names, so the last field takes the rest"
            self._warn(index, cause, "write a hyphen in a value as %2D")
        attributes, minimal = dict(fields.attributes), []
        if fields.minimal and fields.minimal[-1].end <= len(members):
            minimal = [word for start, end in fields.minimal for word in members[start:end]]
        if fields.minimal and min(minimal, default=-1) < 0:
            attributes[MINSPAN], minimal = fields.minimal_text, []
        spans = spans_of(word for word in members if word >= 0)
        if index in self._gapped and self._skips_zeros(spans, self._gapped[index]):
            attributes[SKIPS_ZEROS] = "yes"
        zeros = tuple([~word for word in members if word < 0])
        return _IrregularMention(spans, zeros, self._head(index, fields, members), attributes, spans_of(minimal))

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
            self._report.passed_over(Aspect.HEADS, f"the head {text} of a mention of {self._paired.labels[index]}")
        return None

    def _warn(self, index: int, cause: str, remedy: str) -> None:
        line = self._line_of(self._paired.starts[index])
        self._report.warn(line, f"a mention of {self._paired.labels[index]} {cause}", remedy)

    def count_unread(self, document: Document, losses: Losses) -> None:
        """Counts the fields that were not built for the markables of `document`, as a writer would count them."""
        if attributes := list(filter(None, self._unread.get(Aspect.ATTRIBUTES, ()))):
            losses.add(Aspect.ATTRIBUTES, "=".join(next(iter(attributes[0].items()))), sum(map(len, attributes)))
        if markables := list(compress(document.markables, self._unread.get(Aspect.MINIMAL_SPANS, ()))):
            losses.add(Aspect.MINIMAL_SPANS, describe(document, markables[0]), len(markables))

    def links(self, items: Mapping[str, Items]) -> tuple[Link, ...]:
        """Returns the links in the items of each key of LINK_KINDS, in the order of their nodes."""
        in_order = sorted(((node, key, values) for key in items for node, values in items[key]), key=itemgetter(0))
        separator = _TYPED_LINK_START if self._notation.id_index else _COMMA
        links = (
            self._link(node, key, value.strip(" "))
            for node, key, values in in_order
            for value in separator.split(values)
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
            self._report.passed_over(LINK_ASPECTS[LINK_KINDS[key]], key + value)
            return None
        (source_starts, source_ids), (target_starts, target_ids) = by_entity[source], by_entity[target]
        from_index, to_index = link_ends(source_starts, target_starts, node)
        return Link(LINK_KINDS[key], source_ids[from_index], target_ids[to_index], unescape(label))

    @cached_property
    def _by_entity(self) -> dict[str, tuple[list[int], list[str]]]:
        """Returns the first nodes and the ids of each entity's mentions."""
        by_entity: dict[str, tuple[list[int], list[str]]] = {entity: ([], []) for entity in self._paired.labels}
        for entity, start, id in zip(self._paired.labels, self._paired.starts, self._ids, strict=True):
            by_entity[entity][0].append(start)
            by_entity[entity][1].append(id)
        return by_entity
