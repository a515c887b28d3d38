"""From a TSV file's columns to the layers of a CAS, and so to a document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress, count, islice

from corefio.formats.toolkit import Piece, Report, Source
from corefio.formats.uima.cas import DEPENDENCY, SENTENCE, TOKEN, WORD_FEATURES, Cas, Chains, Layer, Relations
from corefio.formats.uima.mentions import find_mentions
from corefio.formats.uima.to_document import document_of
from corefio.formats.webanno.escapes import unescaped_value
from corefio.formats.webanno.rows import Declaration, Rows
from corefio.model import Document

_BLANK = "_"
_FORMAT_LINE = re.compile(r"#FORMAT=(?<![^\n\ufeff]#FORMAT=)")
_ITEM = re.compile(r"(?:\A|\|)((?:[^\\|\[]++|\\.?|\[(?![0-9_]++\](?:\||\Z)))*+)(?:\[([0-9_]++)\])?", re.DOTALL)
_HAS_A_VALUE = re.compile(r"\|(?![*_](?:[\[|]|\Z))")
_CHAIN_LINK = re.compile(r"(.*)->([0-9]{1,9})-([0-9]{1,9})", re.DOTALL)

_Columns = Mapping[str, Sequence[str]]
_Place = tuple[int, int, str]
"""Where an annotation first stands: its row, its place among those stacked in the cell, and its id if it has one."""


def split(source: Source) -> Iterator[Piece]:
    """A file is one document, unless several were joined."""
    sections = ((line, text) for line, text in source.sections(_FORMAT_LINE) if text.strip("\ufeff \t\n"))
    return (source.piece(text, line, number) for number, (line, text) in enumerate(sections, 1))


def parse(piece: Piece, report: Report) -> Document:
    rows = Rows(piece, report)
    cas = _Layers(rows, report).cas()
    report.check()
    return document_of(cas, find_mentions(cas, piece.source.options, report), piece, report, metadata=rows.notes)


class _Layers:
    def __init__(self, rows: Rows, report: Report) -> None:
        self.rows, self.report = rows, report
        self.items = cache(_ITEM.findall)
        self.value = cache(unescaped_value)
        self.places: dict[str, list[_Place]] = {}

    def cas(self) -> Cas:
        rows, columns = self.rows, iter(self.rows.columns)
        sentences = self._layer(SENTENCE, rows.sentence_rows, rows.sentence_rows, {})
        cas = Cas(rows.text, self._layer(TOKEN, rows.words, rows.words, {}), sentences)
        declared = [
            (each, dict(zip(each.features, islice(columns, len(each.features)), strict=True)))
            for each in rows.declarations
        ]
        cas.spans = [self._spans(layer, own) for layer, own in declared if layer.kind == "SP"]
        cas.chains = [self._chains(layer, own) for layer, own in declared if layer.kind == "CH"]
        relations = (self._relations(layer, own, cas) for layer, own in declared if layer.kind == "RL")
        cas.relations = [each for each in relations if each]
        return cas

    def _layer(self, type: str, firsts: Sequence[int], lasts: Sequence[int], features: _Columns) -> Layer:
        rows = self.rows
        starts, ends = list(map(rows.starts.__getitem__, firsts)), list(map(rows.ends.__getitem__, lasts))
        return Layer(type, starts, ends, features, lambda index: rows.lines[firsts[index]] if firsts else None)

    def _spans(self, layer: Declaration, columns: _Columns) -> Layer:
        if layer.type in WORD_FEATURES and (wanted := columns.keys() & WORD_FEATURES[layer.type]):
            words = self.rows.words
            each = [(row, 0, "") for row in words]
            return self._layer(layer.type, words, words, {name: self._values(columns[name], each) for name in wanted})
        # A slot feature has a column of roles, then one of targets, which is headed by their type.
        for name in [name for name in columns if name.startswith("ROLE_") and set(columns[name]) - {_BLANK}]:
            cause = f"the link feature {name.partition(':')[2].partition('_')[0]} is not read"
            self.report.warn(layer.line, cause, "if it holds coreference, annotate that as relations")
        plain = {name: column for name, column in columns.items() if name and "." not in name}
        places: list[_Place] = []
        lasts: list[int] = []
        known: dict[str, int] = {}
        marked = _first_filled(list(plain.values() or columns.values()))
        for row in _filled(marked):
            for stacked, (_, id) in enumerate(self.items(marked[row])):
                if id in known:
                    lasts[known[id]] = row
                    continue
                if id:
                    known[id] = len(places)
                places.append((row, stacked, id))
                lasts.append(row)
        self.places[layer.type] = places
        features = {name: self._values(column, places) for name, column in plain.items()}
        return self._layer(layer.type, [row for row, _, _ in places], lasts, features)

    def _values(self, column: Sequence[str], places: Sequence[_Place]) -> list[str]:
        """Each annotation's value in this column. Some scripts leave out those that have none, so ids come first."""
        cells = set(column)
        if not any(stacked or id for _, stacked, id in places):
            firsts = {cell: self.value(self._stacked(cell, 0)) for cell in cells}
            return [firsts[column[row]] for row, _, _ in places]
        by_id = {id: value for value, id in _ITEM.findall("|".join(cells))}
        raw = [by_id.get(id, _BLANK) if id else self._stacked(column[row], place) for row, place, id in places]
        return list(map(self.value, raw))

    def _stacked(self, cell: str, place: int) -> str:
        items = self.items(cell)
        return items[place][0] if place < len(items) else _BLANK

    def _chains(self, layer: Declaration, columns: _Columns) -> Chains:
        """A link has `label->chain-number` on each of its rows."""
        name = "referenceRelation" if "referenceRelation" in columns else layer.features[0]
        links: dict[tuple[int, int], int] = {}
        places: list[_Place] = []
        lasts: list[int] = []
        labels: list[str] = []
        by_item: dict[str, int] = {}
        for row in _filled(column := columns[name]):
            cell = column[row]
            for stacked, item in enumerate([each for each, _ in self.items(cell)] if "\\" in cell else cell.split("|")):
                if item in by_item:
                    lasts[by_item[item]] = row
                elif not (found := _CHAIN_LINK.fullmatch(item)):
                    remedy = "write it as in *->3-1, for the first link of chain 3"
                    self.report.error(self.rows.lines[row], f"{item[:40]!r} is no link of a chain", remedy)
                elif (index := links.setdefault((int(found[2]), int(found[3])), len(places))) < len(places):
                    lasts[index] = row
                else:
                    by_item[item] = index
                    places.append((row, stacked, ""))
                    lasts.append(row)
                    labels.append(self.value(found[1]))
        members: dict[int, list[int]] = {}
        for (chain, _), index in sorted(links.items()):
            members.setdefault(chain, []).append(index)
        # Most projects give their links no type.
        used = [
            other for other in columns if other != name and _HAS_A_VALUE.search("|".join(["", *set(columns[other])]))
        ]
        features = {other: self._values(columns[other], places) for other in used}
        firsts = [row for row, _, _ in places]
        return Chains(self._layer(layer.type, firsts, lasts, {name: labels, **features}), list(members.values()))

    def _relations(self, layer: Declaration, columns: _Columns, cas: Cas) -> Relations | None:
        """A relation stands on its target's first row, as `source's row[source's id_target's id]`."""
        name = next((name for name in columns if name.startswith("BT_")), layer.features[-1])
        bases = [each for each in cas.spans if each.type in self.places]
        bases = [each for each in bases if each.type == name.removeprefix("BT_")] or bases
        if layer.type == DEPENDENCY:
            base = cas.tokens
            index = dict(zip(map(self.rows.ids.__getitem__, self.rows.words), count(), strict=False))
        elif len(bases) == 1:
            base, places = bases[0], list(enumerate(self.places[bases[0].type]))
            # Where a relation gives no id, the annotation is the only one that starts on the row.
            index = {self.rows.ids[row]: at for at, (row, _, _) in sorted(places, key=lambda each: not each[1][2])}
            index |= {id: at for at, (_, _, id) in places if id}
        else:
            if _filled(columns[name]):
                cause = f"the layer {layer.type} does not say which layer it joins, and is not read"
                self.report.warn(layer.line, cause, "end its line with |BT_ and that layer's type")
            return None
        kept, sources, targets = self._ends(columns[name], index, has_ids=base is not cas.tokens)
        features = {other: self._values(columns[other], kept) for other in columns if other != name}
        return Relations(layer.type, base, sources, targets, features, lambda at: self.rows.lines[kept[at][0]])

    def _ends(
        self, column: Sequence[str], index: Mapping[str, int], *, has_ids: bool
    ) -> tuple[list[_Place], list[int], list[int]]:
        """The relations' places, sources and targets. `index` finds an annotation by its id or its row's."""
        ids, filled = self.rows.ids, _filled(column)
        with suppress(KeyError):  # Most often each cell is just a row's id.
            sources, targets = [index[column[row]] for row in filled], [index[ids[row]] for row in filled]
            return [(row, 0, "") for row in filled], sources, targets
        kept, sources, targets = [], [], []
        for row in filled:
            for stacked, (source_row, both) in enumerate(self.items(column[row])):
                source_id, _, target_id = both.partition("_") if both and has_ids else ("0", "", "0")
                source = index.get(source_row if source_id == "0" else source_id)
                target = index.get(ids[row] if target_id in ("0", "") else target_id)
                if source is None or target is None:
                    cause = f"the relation from {source_row[:20]} does not join two annotations, and is left out"
                    self.report.warn(self.rows.lines[row], cause, "correct its row and ids")
                else:
                    kept.append((row, stacked, ""))
                    sources.append(source)
                    targets.append(target)
        return kept, sources, targets


def _filled(column: Sequence[str]) -> list[int]:
    """The rows on which this column has an annotation."""
    return [row for row, cell in enumerate(column) if cell != _BLANK and cell]


def _first_filled(columns: list[Sequence[str]]) -> Sequence[str]:
    """On each row, the first of these columns' cells that is not blank."""
    merged = columns[0]
    for column in columns[1:]:
        if set(compress(column, map(_BLANK.__eq__, merged))) - {_BLANK}:
            merged = [other if cell == _BLANK else cell for cell, other in zip(merged, column, strict=True)]
    return merged
