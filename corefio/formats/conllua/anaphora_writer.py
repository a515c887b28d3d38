"""Writes a document's markables, chains, links and anaphora layers into the five columns after CoNLL-U's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, repeat

from corefio.formats import Aspect, Losses, crossing, describe, describe_link
from corefio.formats.conllua.fields import CLOSES_CONVENTION, COLUMNS, IDS_CONVENTION, opening, usual_spelling
from corefio.formats.toolkit import Nodes, count_as_lost, order_brackets
from corefio.model import (
    DISCOURSE_DEIXIS,
    NON_REFERRING,
    NON_REFERRING_LINKS,
    PSEUDO_ENDINGS,
    Annotation,
    Document,
    LinkKind,
    Markable,
    Span,
    is_about_ids,
    non_referring_links,
)

NAME_MARK = "\0"
"""Stands on both sides of the name in a closing bracket, until it is known whether the file needs those names."""

_SAFE_ID = re.compile(r"[^\s\0%()|=@,;]+")
_RESERVED_KEYS = ("EntityID", "MarkableID", "Min", "ElementOf")
_ATTRIBUTE_COLUMNS = ("REFERENCE", "NOM_SEM")
_OWN_LAYERS = (NON_REFERRING, NON_REFERRING_LINKS, DISCOURSE_DEIXIS)


@dataclass(slots=True)
class _WrittenMarkable:
    """A markable as it is written: the fields of its opening bracket, and its runs of nodes."""

    fields: dict[str, str]
    pieces: Sequence[tuple[int, int]]

    @property
    def first_node(self) -> int:
        return self.pieces[0][0]


class AnaphoraWriter:
    """Fills the columns of one document. `needs_named_closes` then says whether its closing brackets must be named."""

    def __init__(self, document: Document, nodes: Nodes, losses: Losses) -> None:
        self._document, self._nodes, self._losses = document, nodes, losses
        self._cells: dict[str, dict[int, str]] = {name: defaultdict(str) for name in COLUMNS[-5:]}
        self.needs_named_closes = CLOSES_CONVENTION in document.conventions
        pieces = {markable.id: self._pieces(markable) for markable in document.markables}
        in_reading_order = sorted(pieces, key=lambda id: (pieces[id][0][0], -pieces[id][0][1]))
        non_referring = document.layers.get(NON_REFERRING, ())
        ids = self._markable_ids([*in_reading_order, *(annotation.id for annotation in non_referring)], "markable")
        entities = _entity_ids(document)
        self._mentions = {
            id: _WrittenMarkable({"EntityID": entities[id], "MarkableID": next(ids)}, pieces[id])
            for id in in_reading_order
        }
        self._non_referring = [
            _WrittenMarkable({"EntityID": entity, "MarkableID": next(ids)}, self._runs(annotation.spans))
            for annotation, entity in zip(non_referring, self._pseudo_ids(non_referring), strict=True)
        ]

    def columns(self) -> list[list[str]]:
        """Returns the five columns, each with a cell for every word and zero."""
        document = self._document
        for id, entry in self._mentions.items():
            markable = document.markable(id)
            self._add_minimal_span(markable, entry)
            self._add_attributes(markable, entry)
        for annotation, entry in zip(document.layers.get(NON_REFERRING, ()), self._non_referring, strict=True):
            self._add_attributes(annotation, entry)
        self._add_split_antecedents()
        self._add_bridging()
        self._add_brackets("IDENTITY", [*self._mentions.values(), *self._non_referring])
        self._add_brackets("DISCOURSE_DEIXIS", list(self._deixis()))
        if other_layers := {name: layer for name, layer in document.layers.items() if name not in _OWN_LAYERS}:
            count_as_lost(document.replace(layers=other_layers), Aspect.LAYERS, self._losses)
        return [list(map(cells.get, range(len(self._nodes)), repeat("_"))) for cells in self._cells.values()]

    def _markable_ids(self, ids: Sequence[str], prefix: str) -> Iterator[str]:
        """Yields the ids that came from a CoNLL-UA file if they are still usable, and otherwise new ones."""
        are_usable = len(set(ids)) == len(ids) and all(map(_SAFE_ID.fullmatch, ids))
        if IDS_CONVENTION in self._document.conventions and are_usable:
            return iter(ids)
        return (f"{prefix}_{number}" for number in count(1))

    def _pseudo_ids(self, annotations: Sequence[Annotation]) -> Iterator[str]:
        labels = {annotation.label for annotation in annotations}
        candidates = (f"{number}-Pseudo" for number in count(len(self._document.chains) + 1))
        unused = (id for id in candidates if id not in labels)
        for annotation in annotations:
            if annotation.label.endswith(PSEUDO_ENDINGS):
                yield annotation.label
                continue
            if annotation.label:
                self._losses.add(Aspect.LAYERS, f"the label {annotation.label} of a non-referring expression")
            yield next(unused)

    def _runs(self, spans: Sequence[Span]) -> list[tuple[int, int]]:
        return [(self._nodes.of_word[start], self._nodes.of_word[end - 1] + 1) for start, end in spans]

    def _pieces(self, markable: Markable) -> list[tuple[int, int]]:
        """The official scorer does not allow a mention of several nodes to start or end on a zero."""
        if not self._nodes.of_zero:
            return list(markable.spans)
        zero_nodes = (self._nodes.of_zero[zero] for zero in markable.zeros)
        pieces = self._runs(markable.spans) or [(node, node + 1) for node in zero_nodes]
        if self._nodes.members(pieces)[1] != markable.zeros:
            self._losses.add(Aspect.ZERO_MENTIONS, f"a zero in or near: {describe(self._document, markable)}")
        return pieces

    def _deixis(self) -> Iterator[_WrittenMarkable]:
        annotations = self._document.layers.get(DISCOURSE_DEIXIS, ())
        ids = self._markable_ids([annotation.id for annotation in annotations], "dd_markable")
        for number, annotation in enumerate(annotations, 1):
            fields = {"EntityID": annotation.label or f"unlabelled-{number}-DD", "MarkableID": next(ids)}
            entry = _WrittenMarkable(fields, self._runs(annotation.spans))
            self._add_attributes(annotation, entry, attribute_columns=())
            yield entry

    def _add_minimal_span(self, markable: Markable, entry: _WrittenMarkable) -> None:
        if not markable.minimal:
            return
        minimal = markable.minimal[0]
        start, end = minimal[0].start, minimal[-1].end
        entry.fields["Min"] = str(end) if start + 1 == end else f"{start + 1},{end}"
        if len(markable.minimal) > 1 or (len(minimal) > 1 and _has_words_between(markable, minimal)):
            self._losses.add(Aspect.MINIMAL_SPANS, describe(self._document, markable))

    def _add_attributes(
        self,
        item: Markable | Annotation,
        entry: _WrittenMarkable,
        attribute_columns: Sequence[str] = _ATTRIBUTE_COLUMNS,
    ) -> None:
        """An attribute such as `NOM_SEM.Genericity` goes into the column that it names. Others go in the bracket."""
        # In a layer, Min and ElementOf are ordinary attributes.
        reserved = _RESERVED_KEYS if isinstance(item, Markable) else _RESERVED_KEYS[:2]
        by_column: dict[str, dict[str, str]] = {}
        for name, value in item.attributes.items():
            column, _, key = name.partition(".")
            if column in attribute_columns and key != "MarkableID":
                by_column.setdefault(column, {"MarkableID": entry.fields["MarkableID"]})[key] = value
            elif name in reserved or usual_spelling(name.replace("%", "%25")) != name:
                self._losses.add(Aspect.ATTRIBUTES if isinstance(item, Markable) else Aspect.LAYERS, f"{name}={value}")
            else:
                entry.fields[name] = value
        for column, fields in by_column.items():
            self._cells[column][entry.first_node] += opening(fields) + ")"

    def _add_split_antecedents(self) -> None:
        """The file names only the anaphor's entity, so a reader takes that entity's first mention for the anaphor."""
        first_mentions = {entry.fields["EntityID"]: entry for entry in reversed(self._mentions.values())}
        for link in self._document.links:
            if link.kind == LinkKind.SPLIT_ANTECEDENT:
                anaphor, fields = self._mentions[link.source], self._mentions[link.target].fields
                entity = anaphor.fields["EntityID"]
                fields["ElementOf"] = f"{fields['ElementOf']},{entity}" if "ElementOf" in fields else entity
                if link.label or first_mentions[entity].pieces != anaphor.pieces:
                    self._losses.add(Aspect.SPLIT_ANTECEDENTS, describe_link(self._document, link))

    def _add_bridging(self) -> None:
        links_by_anaphor: dict[str, list[tuple[_WrittenMarkable, _WrittenMarkable, str]]] = defaultdict(list)
        for link in self._document.links:
            if link.kind == LinkKind.BRIDGING:
                anaphor = self._mentions[link.source]
                links_by_anaphor[anaphor.fields["MarkableID"]].append(
                    (anaphor, self._mentions[link.target], link.label)
                )
        for anaphor, anchor, label, index in self._non_referring_links():
            links_by_anaphor[anaphor.fields["MarkableID"]].insert(index, (anaphor, anchor, label))
        for id, links in links_by_anaphor.items():
            for anaphor, anchor, label in links:
                fields = {"MarkableID": id, "Rel": label} if label else {"MarkableID": id}
                fields |= {"MentionAnchor": anchor.fields["MarkableID"], "EntityAnchor": anchor.fields["EntityID"]}
                self._cells["BRIDGING"][anaphor.first_node] += opening(fields) + ")"

    def _non_referring_links(self) -> Iterator[tuple[_WrittenMarkable, _WrittenMarkable, str, int]]:
        """Finds the two markables of each link with a non-referring end, by their words."""
        if not (links := list(non_referring_links(self._document))):
            return
        by_pieces = {tuple(entry.pieces): entry for entry in (*self._mentions.values(), *self._non_referring)}
        for link in links:
            anaphor, anchor = (by_pieces.get(tuple(self._runs(spans))) for spans in (link.anaphor, link.anchor))
            if anaphor and anchor:
                yield anaphor, anchor, link.label, link.index
            else:
                self._losses.add(Aspect.BRIDGING, f"from {self._document.text_of(link.anaphor[0])}")

    def _add_brackets(self, column: str, entries: Sequence[_WrittenMarkable]) -> None:
        """Closing brackets come first in a cell."""
        runs = [run for entry in entries for run in entry.pieces]
        fields = [entry.fields for entry in entries for _ in entry.pieces]
        if crossing(runs):
            self.needs_named_closes = True
        order = order_brackets(runs)
        for node in order.positions:
            closes = [f"{NAME_MARK}{fields[run]['MarkableID']}{NAME_MARK})" for run in order.closing.get(node, ())]
            opens = [opening(fields[run]) for run in order.opening.get(node, ())]
            singles = [opening(fields[run]) + ")" for run in order.single.get(node, ())]
            self._cells[column][node] = "".join([*closes, *opens, *singles])


def _has_words_between(markable: Markable, minimal: Sequence[Span]) -> bool:
    """Returns whether the markable has a word in a gap of the minimal span. A reader would take that word in."""
    start, end = minimal[0].start, minimal[-1].end
    words_read_back = sum(max(min(span.end, end) - max(span.start, start), 0) for span in markable.spans)
    return words_read_back > sum(span.end - span.start for span in minimal)


def _entity_ids(document: Document) -> dict[str, str]:
    """Returns the EntityID of each markable. Ids from a file are kept, because other documents may share them."""
    ids = [chain.id for chain in document.chains]
    are_from_file = any(map(is_about_ids, document.conventions))
    if not (are_from_file and all(_SAFE_ID.fullmatch(id) and not id.endswith(PSEUDO_ENDINGS) for id in ids)):
        ids = [str(number) for number in range(1, len(ids) + 1)]
    return {member: id for id, chain in zip(ids, document.chains, strict=True) for member in chain.members}
