"""Writes a document as TSV 3.3."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import count, pairwise, zip_longest

from corefio.formats import Aspect, Losses, ParallelWriter
from corefio.formats.toolkit import Utf16Offsets, WordOffsets, count_lost_name
from corefio.formats.uima.cas import POS, WORD_FEATURES, Cas, Chains, Layer, Relations
from corefio.formats.uima.from_document import HOLDS, cas_of, chosen_layout, further_aspects
from corefio.formats.webanno.escapes import escaped_text, escaped_value
from corefio.model import Document

NOTES_CONVENTION = "webanno.notes"
"""Present if the document's metadata came from lines of the header, such as GUM's `#Summary=`."""

_NOTE = re.compile(r"#(?!\s*(?:T_..|Text|(?i:format|sentence.id))\s*=)[^=\n\r\0]+=[^\n\r\0]*")
_UNSAFE = re.compile("\0")
_BREAKS_A_ROW = re.compile(r"[\t\n\r]")

_BLANK = "_"


class WebannoWriter(ParallelWriter):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        self._layout = chosen_layout(options)

    def holds_for(self, document: Document) -> frozenset[Aspect]:
        holds = HOLDS | further_aspects(document)
        return holds | {Aspect.METADATA} if _notes(document) else holds

    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        count_lost_name(document, stem, losses)
        cas = cas_of(document, self._layout, _UNSAFE, losses)
        if document.text == cas.text:
            starts, ends = cas.sentences.starts, cas.sentences.ends
            between = [cas.text[end:start].strip("\n") for end, start in zip(ends, starts[1:], strict=False)]
            outside = cas.text[: starts[0]] + cas.text[ends[-1] :] if starts else cas.text
            losses.add(
                Aspect.TEXT, "what stands between sentences", len(list(filter(None, [*between, outside.strip()])))
            )
        return _TsvTable(cas).text(_notes(document))


def _notes(document: Document) -> list[str]:
    """Returns the metadata as lines of the header, if it came from such lines and can all be written there."""
    if NOTES_CONVENTION not in document.conventions:
        return []
    lines = [f"#{key}={value}" for key, value in document.metadata.items() if isinstance(value, str)]
    return lines if len(lines) == len(document.metadata) and all(map(_NOTE.fullmatch, lines)) else []


class _TsvTable:
    """Builds the header and the cells. INCEpTION expects span layers first, then chains, then relations.

    Rows are numbered: first comes one for each word, and then one for each part of a word that is annotated.
    """

    def __init__(self, cas: Cas) -> None:
        self.cas, self.words = cas, WordOffsets(cas.tokens.starts, cas.tokens.ends)
        self.firsts = [*(bisect_left(self.words.starts, start) for start in cas.sentences.starts), len(cas.tokens)]
        lengths = enumerate((end - start for start, end in pairwise(self.firsts)), 1)
        self.row_ids = [f"{sentence}-{word}" for sentence, length in lengths for word in range(1, length + 1)]
        self.stretches = list(zip(self.words.starts, self.words.ends, strict=True))
        self.header = ["#FORMAT=WebAnno TSV 3.3"]
        self.columns: list[list[str]] = []
        self.parts: dict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        """For a word, the row of each of its parts, by the part's characters."""
        self.word_rows = word_rows = list(zip(range(len(cas.tokens))))
        self.whole_words = {
            stretch: rows for stretch, rows in zip(self.stretches, word_rows, strict=True) if stretch[0] < stretch[1]
        }
        self.anchors: dict[str, tuple[Sequence[Sequence[int]], Sequence[int]]] = {
            cas.tokens.type: (word_rows, [0] * len(word_rows))
        }
        """For each layer, the rows and the id of each annotation. The id 0 is not written."""
        self.ids, self.escaped = count(1), cache(escaped_value)
        for layer in filter(len, cas.spans):
            self._add_spans(layer)
        for chains in cas.chains:
            self._add_chains(chains)
        for relations in cas.relations:
            if relations.sources:
                self._add_relations(relations)

    def _declare(self, kind: str, type: str, features: Sequence[str]) -> None:
        self.header.append(f"#T_{kind}={type}|{'|'.join(features)}")

    def _add_column(self, rows_by_annotation: Iterable[Iterable[int]], values: Iterable[str]) -> None:
        """Adds a column that has the value of each annotation in each of its rows."""
        if rows_by_annotation == self.word_rows:
            self.columns.append(list(values))
            return
        column = [_BLANK] * len(self.row_ids)
        for rows, value in zip(rows_by_annotation, values, strict=True):
            for row in rows:
                column[row] = value if column[row] == _BLANK else f"{column[row]}|{value}"
        self.columns.append(column)

    def _rows(self, start: int, end: int) -> list[int]:
        """Returns the rows of an annotation. A word that it covers only in part gets a further row."""
        starts, ends, rows = self.words.starts, self.words.ends, []
        for word in range(*self.words.span(start, end) or (0, 0)):
            if start <= starts[word] and ends[word] <= end:
                rows.append(word)
            else:
                rows.append(self._part_row(word, (max(start, starts[word]), min(end, ends[word]))))
        return rows

    def _part_row(self, word: int, stretch: tuple[int, int]) -> int:
        parts = self.parts[word]
        if stretch not in parts:
            parts[stretch] = len(self.row_ids)
            self.row_ids.append(f"{self.row_ids[word]}.{len(parts)}")
            self.stretches.append(stretch)
        return parts[stretch]

    def _add_spans(self, layer: Layer) -> None:
        features = dict(sorted(layer.features.items())) or {"": [""] * len(layer)}
        self._declare("SP", layer.type, list(features))
        stretches = zip(layer.starts, layer.ends, strict=True)
        covered: Sequence[Sequence[int]] = self.word_rows
        if (layer.starts, layer.ends) != (self.words.starts, self.words.ends):
            covered = [self.whole_words.get(stretch) or self._rows(*stretch) for stretch in stretches]
        has_ids = layer.type not in WORD_FEATURES
        ids = [next(self.ids) for _ in covered] if has_ids else [0] * len(layer)
        self.anchors[layer.type] = covered, ids
        for values in features.values():
            escaped = map(self.escaped, values)
            self._add_column(covered, map("{}[{}]".format, escaped, ids) if has_ids else escaped)

    def _add_chains(self, chains: Chains) -> None:
        if not chains.members:
            return
        links, covered, relations, kinds = chains.links, [], [], []
        self._declare("CH", links.type, ("referenceRelation", "referenceType"))
        for chain, members in enumerate(chains.members, 1):
            for number, index in enumerate(members, 1):
                covered.append(self._rows(links.starts[index], links.ends[index]))
                relations.append(f"{self.escaped(links.features['referenceRelation'][index])}->{chain}-{number}")
                kinds.append(f"{self.escaped(links.features['referenceType'][index])}[{chain}]")
        self._add_column(covered, relations)
        self._add_column(covered, kinds)

    def _add_relations(self, relations: Relations) -> None:
        base = POS if relations.base is self.cas.tokens else relations.base.type
        self._declare("RL", relations.type, [*relations.features, f"BT_{base}"])
        rows, ids = self.anchors[relations.base.type]
        covered = [(rows[target][0],) for target in relations.targets]
        pointers = [
            self.row_ids[rows[source][0]] + (f"[{ids[source]}_{ids[target]}]" if ids[source] else "")
            for source, target in zip(relations.sources, relations.targets, strict=True)
        ]
        for values in relations.features.values():
            self._add_column(covered, map(self.escaped, values))
        self._add_column(covered, pointers)

    def _lines(self) -> list[str]:
        """Returns the line of each row. A column is blank in the rows that were added after it."""
        text, units = self.cas.text, Utf16Offsets(self.cas.text)
        forms = [text[start:end] for start, end in self.stretches]
        if _BREAKS_A_ROW.search("".join(forms)):
            forms = [escaped_text(form) if _BREAKS_A_ROW.search(form) else form for form in forms]
        offsets = [
            f"{start}-{end}" for start, end in (map(units.to_units, self.stretches) if units else self.stretches)
        ]
        cells = zip_longest(self.row_ids, offsets, forms, *self.columns, [""] * len(forms), fillvalue=_BLANK)
        return list(map("\t".join, cells))

    def text(self, notes: Sequence[str]) -> str:
        text, starts, ends = self.cas.text, self.words.starts, self.words.ends
        word_lines, lines = self._lines(), [*self.header, *notes, ""]
        for word, parts in self.parts.items():
            word_lines[word] = "\n".join(word_lines[row] for row in (word, *parts.values()))
        sentence_ids = self.cas.sentences.features.get("id")
        for number, (first, after) in enumerate(pairwise(self.firsts)):
            lines.append("")
            if sentence_ids and sentence_ids[number]:
                lines.append(f"#Sentence.id={escaped_text(sentence_ids[number])}")
            lines += (f"#Text={escaped_text(line)}" for line in text[starts[first] : ends[after - 1]].split("\n"))
            lines += word_lines[first:after]
        return "\n".join(lines) + "\n"
