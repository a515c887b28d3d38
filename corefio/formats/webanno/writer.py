"""From a document to TSV 3.3."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count, pairwise

from corefio.formats import Aspect, Losses, ParallelWriter
from corefio.formats.toolkit import Utf16Offsets, WordOffsets, count_lost_name
from corefio.formats.uima.cas import POS, WORD_FEATURES, Cas, Chains, Layer, Relations
from corefio.formats.uima.from_document import cas_of, chosen_layout
from corefio.formats.webanno.escapes import escaped_text, escaped_value
from corefio.model import Document

_UNSAFE = re.compile("\0")
_BREAKS_A_ROW = re.compile(r"[\t\n\r]")

_Row = tuple[int, int]
"""A row: its word, and its number among that word's parts, or 0 for the word itself."""


class WebannoWriter(ParallelWriter):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        self._layout = chosen_layout(options)

    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        count_lost_name(document, stem, losses)
        cas = cas_of(document, self._layout, _UNSAFE, losses)
        if document.text == cas.text:
            starts, ends = cas.sentences.starts, cas.sentences.ends
            between = [cas.text[end:start].strip("\n") for end, start in zip(ends, starts[1:], strict=False)]
            outside = cas.text[: starts[0]] + cas.text[ends[-1] :] if starts else cas.text
            losses.add(Aspect.TEXT, "what stands between sentences", sum(map(bool, [*between, outside.strip()])))
        return _Table(cas).text()


class _Table:
    """The header and the cells. Span layers come first, then chains, then relations, as INCEpTION reads them."""

    def __init__(self, cas: Cas) -> None:
        self.cas, self.words = cas, WordOffsets(cas.tokens.starts, cas.tokens.ends)
        self.firsts = [*(bisect_left(self.words.starts, start) for start in cas.sentences.starts), len(cas.tokens)]
        lengths = enumerate((end - start for start, end in pairwise(self.firsts)), 1)
        self.word_ids = [f"{sentence}-{word}" for sentence, length in lengths for word in range(1, length + 1)]
        self.header = ["#FORMAT=WebAnno TSV 3.3"]
        self.columns: list[dict[_Row, list[str]]] = []
        self.parts: dict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        self.anchors = {cas.tokens.type: [((word, 0), 0) for word in range(len(cas.tokens))]}
        self.ids, self.escaped = count(1), cache(escaped_value)
        for layer in filter(len, cas.spans):
            self._add_spans(layer)
        for chains in cas.chains:
            self._add_chains(chains)
        for relations in (each for each in cas.relations if each.sources):
            self._add_relations(relations)

    def _declare(self, kind: str, type: str, features: Sequence[str]) -> list[dict[_Row, list[str]]]:
        self.header.append(f"#T_{kind}={type}|{'|'.join(features)}")
        columns: list[dict[_Row, list[str]]] = [defaultdict(list) for _ in features]
        self.columns += columns
        return columns

    def _rows(self, start: int, end: int) -> Iterator[_Row]:
        """The rows of an annotation. A word that it covers only in part gets a further row."""
        starts, ends = self.words.starts, self.words.ends
        for word in range(*self.words.span(start, end) or (0, 0)):
            if start <= starts[word] and ends[word] <= end:
                yield word, 0
            else:
                parts = self.parts[word]
                yield word, parts.setdefault((max(start, starts[word]), min(end, ends[word])), len(parts) + 1)

    def _add_spans(self, layer: Layer) -> None:
        features = dict(sorted(layer.features.items())) or {"": [""] * len(layer)}
        columns = self._declare("SP", layer.type, list(features))
        anchors = self.anchors[layer.type] = []
        for start, end, *values in zip(layer.starts, layer.ends, *features.values(), strict=True):
            id, rows = 0 if layer.type in WORD_FEATURES else next(self.ids), list(self._rows(start, end))
            anchors.append((rows[0], id))
            for column, value in zip(columns, map(self.escaped, values), strict=True):
                for row in rows:
                    column[row].append(f"{value}[{id}]" if id else value)

    def _add_chains(self, chains: Chains) -> None:
        if not chains.members:
            return
        links = chains.links
        relations, kinds = self._declare("CH", links.type, ("referenceRelation", "referenceType"))
        for chain, members in enumerate(chains.members, 1):
            for number, index in enumerate(members, 1):
                relation = f"{self.escaped(links.features['referenceRelation'][index])}->{chain}-{number}"
                kind = f"{self.escaped(links.features['referenceType'][index])}[{chain}]"
                for row in self._rows(links.starts[index], links.ends[index]):
                    relations[row].append(relation)
                    kinds[row].append(kind)

    def _add_relations(self, relations: Relations) -> None:
        base = POS if relations.base is self.cas.tokens else relations.base.type
        *columns, pointers = self._declare("RL", relations.type, [*relations.features, f"BT_{base}"])
        anchors = self.anchors[relations.base.type]
        for source, target, *values in zip(
            relations.sources, relations.targets, *relations.features.values(), strict=True
        ):
            (source_row, source_id), (row, target_id) = anchors[source], anchors[target]
            pointers[row].append(self._id(source_row) + f"[{source_id}_{target_id}]" * bool(source_id))
            for column, value in zip(columns, values, strict=True):
                column[row].append(self.escaped(value))

    def _id(self, row: _Row) -> str:
        return f"{self.word_ids[row[0]]}.{row[1]}" if row[1] else self.word_ids[row[0]]

    def text(self) -> str:
        text, starts, ends = self.cas.text, self.words.starts, self.words.ends
        units, lines = Utf16Offsets(text), [*self.header, ""]
        for first, after in pairwise(self.firsts):
            lines += [
                "",
                *(f"#Text={escaped_text(line)}" for line in text[starts[first] : ends[after - 1]].split("\n")),
            ]
            for word in range(first, after):
                for part, (start, end) in enumerate([(starts[word], ends[word]), *self.parts.get(word, ())]):
                    row, form = (word, part), text[start:end]
                    form = escaped_text(form) if _BREAKS_A_ROW.search(form) else form
                    cells = ["|".join(column.get(row, "_")) for column in self.columns]
                    offsets = "{}-{}".format(*units.to_units((start, end)))
                    lines.append("\t".join([self._id(row), offsets, form, *cells, ""]))
        return "\n".join(lines) + "\n"
