"""Converts the columns of a TSV file to the layers of a CAS, and that to a document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress, count, islice

from corefio.formats import COLUMN_ASPECTS, Aspect
from corefio.formats.toolkit import Piece, Report, Source
from corefio.formats.uima.cas import DEPENDENCY, SENTENCE, TOKEN, WORD_FEATURES, Cas, Chains, Layer, Relations
from corefio.formats.uima.mentions import find_mentions
from corefio.formats.uima.to_document import document_of
from corefio.formats.webanno.escapes import unescaped_value
from corefio.formats.webanno.rows import Declaration, TsvRows
from corefio.formats.webanno.writer import NOTES_CONVENTION
from corefio.model import Document

_BLANK = "_"
_FORMAT_LINE = re.compile(r"#FORMAT=(?<![^\n\ufeff]#FORMAT=)")
_ITEM = re.compile(r"(?:\A|\|)((?:[^\\|\[]++|\\.?|\[(?![0-9_]++\](?:\||\Z)))*+)(?:\[([0-9_]++)\])?", re.DOTALL)
_HAS_A_VALUE = re.compile(r"\|(?![*_](?:[\[|]|\Z))")
_CHAIN_LINK = re.compile(r"(.*)->([0-9]{1,9})-([0-9]{1,9})", re.DOTALL)

_Columns = Mapping[str, Sequence[str]]
_Position = tuple[int, int, str]
"""Where an annotation starts: its row, its index among the annotations stacked in the cell, and its id, if any."""


def split(source: Source) -> Iterator[Piece]:
    """Yields the file as one piece, or as several if several files were joined."""
    sections = ((line, text) for line, text in source.sections(_FORMAT_LINE) if text.strip("\ufeff \t\n"))
    return (source.piece(text, line, number) for number, (line, text) in enumerate(sections, 1))


def parse(piece: Piece, report: Report) -> Document:
    rows = TsvRows(piece, report)
    cas = _LayerReader(rows, report).cas()
    report.check()
    mentions = find_mentions(cas, piece.source.options, report)
    conventions = {NOTES_CONVENTION: "read"} if rows.notes else {}
    return document_of(cas, mentions, piece, report, metadata=rows.notes, conventions=conventions)


class _LayerReader:
    def __init__(self, rows: TsvRows, report: Report) -> None:
        self.rows, self.report = rows, report
        self.items = cache(_ITEM.findall)
        self.value = cache(unescaped_value)
        self.positions: dict[str, list[_Position]] = {}

    def cas(self) -> Cas:
        rows, columns = self.rows, iter(self.rows.columns)
        sentence_ids = [rows.sentence_ids.get(row, "") for row in rows.sentence_rows]
        sentences = self._layer(SENTENCE, rows.sentence_rows, rows.sentence_rows, {"id": sentence_ids})
        cas = Cas(rows.text, self._layer(TOKEN, rows.words, rows.words, {}), sentences)
        declared = [
            (layer, dict(zip(layer.features, islice(columns, len(layer.features)), strict=True)))
            for layer in rows.declarations
        ]
        cas.spans = [self._spans(layer, cells) for layer, cells in declared if layer.kind == "SP"]
        cas.chains = [self._chains(layer, cells) for layer, cells in declared if layer.kind == "CH"]
        relations = (self._relations(layer, cells, cas) for layer, cells in declared if layer.kind == "RL")
        cas.relations = [layer for layer in relations if layer]
        return cas

    def _layer(self, type: str, firsts: Sequence[int], lasts: Sequence[int], features: _Columns) -> Layer:
        rows = self.rows
        starts, ends = list(map(rows.starts.__getitem__, firsts)), list(map(rows.ends.__getitem__, lasts))
        return Layer(type, starts, ends, features, lambda index: rows.lines[firsts[index]] if firsts else None)

    def _spans(self, layer: Declaration, columns: _Columns) -> Layer:
        if layer.type in WORD_FEATURES and (wanted := columns.keys() & WORD_FEATURES[layer.type]):
            return self._word_layer(layer, columns, wanted)
        # A slot feature has a column of roles, then one of targets, which is headed by their type.
        for name in [name for name in columns if name.startswith("ROLE_") and set(columns[name]) - {_BLANK}]:
            cause = f"the link feature {name.partition(':')[2].partition('_')[0]} is not read"
            self.report.warn(layer.line, cause, "if it holds coreference, annotate that as relations")
            self.report.passed_over(Aspect.LAYERS, cause.removesuffix(" is not read"), len(_filled(columns[name])))
        plain = {name: column for name, column in columns.items() if name and "." not in name}
        positions: list[_Position] = []
        lasts: list[int] = []
        known: dict[str, int] = {}
        marked = _first_filled(list(plain.values() or columns.values()))
        for row in _filled(marked):
            for stacked, (_, id) in enumerate(self.items(marked[row])):
                if id in known:
                    lasts[known[id]] = row
                    continue
                if id:
                    known[id] = len(positions)
                positions.append((row, stacked, id))
                lasts.append(row)
        self.positions[layer.type] = positions
        features = {name: self._values(column, positions) for name, column in plain.items()}
        return self._layer(layer.type, [row for row, _, _ in positions], lasts, features)

    def _word_layer(self, layer: Declaration, columns: _Columns, wanted: set[str]) -> Layer:
        """Reads a layer such as the tags, of which a document has one for each word."""
        words = self.rows.words
        features = {name: self._first_values(columns[name], words) for name in wanted}
        for name in sorted(wanted):
            aspect = COLUMN_ASPECTS[WORD_FEATURES[layer.type][name]]
            if stacked := {cell for cell in set(columns[name]) if "|" in cell and len(self.items(cell)) > 1}:
                self.report.passed_over(aspect, min(stacked), len([cell for cell in columns[name] if cell in stacked]))
        # Morphology has a column for each category, which `value` repeats.
        if not any(map(any, features.values())):
            for name, column in columns.items():
                self.report.passed_over(Aspect.FEATURES, name, len(list(filter(None, map(self.value, column)))))
        return self._layer(layer.type, words, words, features)

    def _values(self, column: Sequence[str], positions: Sequence[_Position]) -> list[str]:
        """Returns each annotation's value in this column. Ids are preferred, as some scripts leave out empty values."""
        if not any(stacked or id for _, stacked, id in positions):
            return self._first_values(column, [row for row, _, _ in positions])
        by_id = {id: value for value, id in _ITEM.findall("|".join(set(column)))}
        raw = [by_id.get(id, _BLANK) if id else self._stacked(column[row], index) for row, index, id in positions]
        return list(map(self.value, raw))

    def _first_values(self, column: Sequence[str], rows: Sequence[int]) -> list[str]:
        """Returns the first of the values that are stacked in each of these rows."""
        firsts = {cell: cell if cell.isalnum() else self.value(self._stacked(cell, 0)) for cell in set(column)}
        return list(map(firsts.__getitem__, map(column.__getitem__, rows)))

    def _stacked(self, cell: str, index: int) -> str:
        items = self.items(cell)
        return items[index][0] if index < len(items) else _BLANK

    def _chains(self, layer: Declaration, columns: _Columns) -> Chains:
        """Reads a chain layer. A link has `label->chain-number` on each of its rows."""
        name = "referenceRelation" if "referenceRelation" in columns else layer.features[0]
        links: dict[tuple[int, int], int] = {}
        positions: list[_Position] = []
        lasts: list[int] = []
        labels: list[str] = []
        by_item: dict[str, int] = {}
        for row in _filled(column := columns[name]):
            cell = column[row]
            items = [value for value, _ in self.items(cell)] if "\\" in cell else cell.split("|")
            for stacked, item in enumerate(items):
                if item in by_item:
                    lasts[by_item[item]] = row
                elif not (found := _CHAIN_LINK.fullmatch(item)):
                    remedy = "write it as in *->3-1, for the first link of chain 3"
                    self.report.error(self.rows.lines[row], f"{item[:40]!r} is not a link of a chain", remedy)
                elif (index := links.setdefault((int(found[2]), int(found[3])), len(positions))) < len(positions):
                    lasts[index] = row
                else:
                    by_item[item] = index
                    positions.append((row, stacked, ""))
                    lasts.append(row)
                    labels.append(self.value(found[1]))
        members: dict[int, list[int]] = {}
        for (chain, _), index in sorted(links.items()):
            members.setdefault(chain, []).append(index)
        # Most projects give their links no type.
        features = {
            feature: self._values(cells, positions)
            for feature, cells in columns.items()
            if feature != name and _HAS_A_VALUE.search("|".join(["", *set(cells)]))
        }
        firsts = [row for row, _, _ in positions]
        return Chains(self._layer(layer.type, firsts, lasts, {name: labels, **features}), list(members.values()))

    def _relations(self, layer: Declaration, columns: _Columns, cas: Cas) -> Relations | None:
        """Reads a relation layer. A target's first row has `source's row[source's id_target's id]`."""
        name = next((name for name in columns if name.startswith("BT_")), layer.features[-1])
        bases = [spans for spans in cas.spans if spans.type in self.positions]
        bases = [spans for spans in bases if spans.type == name.removeprefix("BT_")] or bases
        if layer.type == DEPENDENCY:
            base = cas.tokens
            index = dict(zip(map(self.rows.ids.__getitem__, self.rows.words), count(), strict=False))
        elif len(bases) == 1:
            base, positions = bases[0], list(enumerate(self.positions[bases[0].type]))
            # Where a relation gives no id, the annotation is the only one that starts on the row.
            index = {self.rows.ids[row]: number for number, (row, _, id) in positions if id}
            index |= {self.rows.ids[row]: number for number, (row, _, id) in positions if not id}
            index |= {id: number for number, (_, _, id) in positions if id}
        else:
            if _filled(columns[name]):
                cause = f"the layer {layer.type} does not say which layer it joins, and is not read"
                self.report.warn(layer.line, cause, "end its line with |BT_ and that layer's type")
                self.report.passed_over(Aspect.LAYERS, f"the layer {layer.type}", len(_filled(columns[name])))
            return None
        starts, sources, targets = self._ends(columns[name], index, has_ids=base is not cas.tokens)
        features = {feature: self._values(cells, starts) for feature, cells in columns.items() if feature != name}
        return Relations(
            layer.type, base, sources, targets, features, lambda number: self.rows.lines[starts[number][0]]
        )

    def _ends(
        self, column: Sequence[str], index: Mapping[str, int], *, has_ids: bool
    ) -> tuple[list[_Position], list[int], list[int]]:
        """Returns the relations' positions, sources and targets. `index` finds an annotation by its id or row id."""
        ids, filled = self.rows.ids, _filled(column)
        with suppress(KeyError):  # Most often each cell is just a row's id.
            sources, targets = [index[column[row]] for row in filled], [index[ids[row]] for row in filled]
            return [(row, 0, "") for row in filled], sources, targets
        starts, sources, targets = [], [], []
        for row in filled:
            for stacked, (source_row, both) in enumerate(self.items(column[row])):
                source_id, _, target_id = both.partition("_") if both and has_ids else ("0", "", "0")
                source = index.get(source_row if source_id == "0" else source_id)
                target = index.get(ids[row] if target_id in ("0", "") else target_id)
                if source is None or target is None:
                    cause = f"the relation from {source_row[:20]} does not join two annotations, and is left out"
                    self.report.warn(self.rows.lines[row], cause, "correct its row and ids")
                    aspect = Aspect.OTHER_LINKS if has_ids else Aspect.DEPENDENCIES
                    self.report.passed_over(aspect, f"the relation from {source_row[:20]}")
                else:
                    starts.append((row, stacked, ""))
                    sources.append(source)
                    targets.append(target)
        return starts, sources, targets


def _filled(column: Sequence[str]) -> list[int]:
    """Returns the rows on which this column has an annotation."""
    return [row for row, cell in enumerate(column) if cell != _BLANK and cell]


def _first_filled(columns: list[Sequence[str]]) -> Sequence[str]:
    """Returns, for each row, the first cell of these columns that is not blank."""
    merged = columns[0]
    for column in columns[1:]:
        if set(compress(column, map(_BLANK.__eq__, merged))) - {_BLANK}:
            merged = [later if cell == _BLANK else cell for cell, later in zip(merged, column, strict=True)]
    return merged
