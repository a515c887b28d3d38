"""Turns a document into rows of attributes: one for each word, and one for each markable of each level."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, repeat, starmap
from typing import NamedTuple

from corefio.formats.mmax.files.escapes import as_name, as_value
from corefio.formats.mmax.vocabulary import (
    EMPTY,
    GOVERNOR,
    HEAD,
    LABEL,
    LEVEL,
    MINIMAL,
    NO,
    OPTIONAL,
    ROOT_ID,
    SENTENCE_IDS,
    SPACE_AFTER,
    TEXT_COLUMNS,
    WORD_IDS,
    WORD_LAYER,
    YES,
    MmaxVocabulary,
    free_ids,
)
from corefio.formats.mmax.writer.names import pointers_for, word_attributes
from corefio.model import ROOT, Annotation, Document, Markable, Span

Row = tuple[str, str, dict[str, str]]
"""A markable's id, its span and its other attributes."""

# MMAX2 reads what follows the underscore as a number, and fails if it is not one.
_MARKABLE_ID = re.compile("markable_[0-9]{1,9}")
_SET_ID = re.compile("set_[0-9]{1,9}")
_WORD_ID = re.compile(r"word_[0-9]{1,9}(?:\.[0-9]{1,9})?")


class MmaxIds(NamedTuple):
    words: list[str]
    markables: set[str]
    sets: set[str]


def markable_line(level: str, row: Row) -> str:
    id, span, attributes = row
    return f'<markable id="{as_value(id)}" span="{span}" {LEVEL}="{as_value(level)}"{attribute_text(attributes)}/>'


def attribute_text(attributes: Mapping[str, str]) -> str:
    return "".join(starmap(_attribute, attributes.items()))


@lru_cache(maxsize=16_384)
def _attribute(name: str, value: str) -> str:
    return f' {as_name(name)}="{as_value(value)}"'


class DocumentRows:
    """`source_ids` has the ids that the source's files gave its words, markables and sets. They are always kept."""

    def __init__(self, document: Document, vocabulary: MmaxVocabulary, source_ids: MmaxIds | None = None) -> None:
        self._document, self._vocabulary = document, vocabulary
        self._on_words = word_attributes(document)
        self._source_ids = source_ids or MmaxIds([], set(), set())
        self.word_ids = self._source_ids.words or _word_ids(document)
        self._sentences = _sentence_layer(document)
        levels: tuple[Sequence[Markable | Annotation], ...] = (
            document.markables,
            self._sentences,
            *document.layers.values(),
        )
        taken = {item.id.rpartition(":")[2] for level in levels for item in level}
        self._free_ids = free_ids("markable", taken | self._source_ids.markables)

    def words(self) -> list[dict[str, str]]:
        rows: list[dict[str, str]] = [{} for _ in self.word_ids]
        for field, cells in self._columns():
            name = self._vocabulary.name(field)
            for row, cell in zip(rows, cells, strict=True):
                if cell:
                    row[name] = cell
        for annotation in self._on_words:
            rows[annotation.spans[0].start].update(annotation.attributes)
        return rows

    def word_attribute_texts(self) -> tuple[list[str], Iterator[str]]:
        """Returns the names of the words' attributes, and the `attribute_text` of each word. It works by columns."""
        names = {name for annotation in self._on_words for name in annotation.attributes}
        columns = []
        for field, column in self._columns():
            name, cells = self._vocabulary.name(field), list(column)
            spelled_name = as_name(name)
            texts = {cell: f' {spelled_name}="{as_value(cell)}"' for cell in set(cells) if cell}
            columns.append(list(map(texts.get, cells, repeat(""))))
            if texts:
                names.add(name)
        further = [""] * len(self.word_ids)
        for annotation in self._on_words:
            further[annotation.spans[0].start] = attribute_text(annotation.attributes)
        return sorted(names), map("".join, zip(*columns, further, strict=True))

    def levels(self) -> dict[str, list[Row]]:
        levels, layers = self._mention_levels(), dict(self._document.layers)
        if self._on_words:
            del layers[WORD_LAYER]
        if not self._vocabulary.sentences_are_layer:
            layers[self._vocabulary.sentence_level] = self._sentences
        return levels | {name: self._layer(layer) for name, layer in layers.items()}

    def _columns(self) -> Iterator[tuple[str, Iterable[str]]]:
        tokens = self._document.tokens
        yield from ((field, cells) for field in TEXT_COLUMNS if (cells := getattr(tokens, field)))
        if tokens.head:
            ids: dict[int | None, str] = {None: "", ROOT: ROOT_ID}
            ids.update(enumerate(self.word_ids))
            yield GOVERNOR, map(ids.__getitem__, tokens.head)
        if tokens.space_after:
            yield SPACE_AFTER, ("" if space else NO for space in tokens.space_after)

    def _layer(self, layer: Sequence[Annotation]) -> list[Row]:
        label = self._vocabulary.name(LABEL)
        return [
            (id, self._span(item.spans), {label: item.label, **item.attributes} if item.label else {**item.attributes})
            for id, item in zip(self._ids(item.id for item in layer), layer, strict=True)
        ]

    def _mention_levels(self) -> dict[str, list[Row]]:
        first, *other_levels = self._vocabulary.mention_levels
        on_level: dict[str, list[Markable]] = {level: [] for level in (first, *other_levels)}
        for markable in self._document.markables:
            level = markable.attributes.get(LEVEL, first)
            on_level[level if level in on_level else first].append(markable)
        rows_by_id: dict[str, tuple[str, Row]] = {}
        for level, markables in on_level.items():
            ids = self._ids(markable.id.rpartition(":")[2] for markable in markables)
            for id, markable in zip(ids, markables, strict=True):
                rows_by_id[markable.id] = level, (id, self._span(markable.spans), self._attributes(markable, level))
        self._add_sets(rows_by_id)
        self._add_pointers(rows_by_id)
        return {level: [rows_by_id[markable.id][1] for markable in markables] for level, markables in on_level.items()}

    def _attributes(self, markable: Markable, level: str) -> dict[str, str]:
        name = self._vocabulary.name
        attributes = {self._vocabulary.chains: EMPTY, **markable.attributes}
        if level != self._vocabulary.mention_levels[0]:
            del attributes[LEVEL]
        if markable.head is not None:
            attributes[name(HEAD)] = self.word_ids[markable.head]
        if markable.minimal:
            attributes[name(MINIMAL)] = "|".join(map(self._span, markable.minimal))
        if markable.optional:
            attributes[name(OPTIONAL)] = YES
        return attributes

    def _add_sets(self, rows_by_id: dict[str, tuple[str, Row]]) -> None:
        """Gives each markable its set. As in MMAX2, a singleton is in no set unless its source had it in one."""
        name, chains = self._vocabulary.chains, self._document.chains
        free = free_ids("set", (chain.id for chain in chains))
        if name in self._vocabulary.pointers:
            return
        for chain in chains:
            value = chain.id
            if not (value in self._source_ids.sets or _SET_ID.fullmatch(value)):
                value = next(free) if len(chain) > 1 else EMPTY
            for member in chain.members:
                _, (_, _, attributes) = rows_by_id[member]
                attributes[name] = value

    def _add_pointers(self, rows_by_id: dict[str, tuple[str, Row]]) -> None:
        targets: dict[tuple[str, str], list[str]] = {}
        for link, pointer in pointers_for(self._document, self._vocabulary):
            assert pointer is not None, "the vocabulary was chosen to serve every link"
            level, (id, _, _) = rows_by_id[link.target]
            is_same_level = level == rows_by_id[link.source][0]
            targets.setdefault((link.source, pointer), []).append(id if is_same_level else f"{level}:{id}")
        for (source, pointer), ids in targets.items():
            _, (_, _, attributes) = rows_by_id[source]
            attributes[pointer] = ";".join(ids)

    def _ids(self, given: Iterable[str]) -> list[str]:
        """Returns the ids for one level. The given ones are kept where MMAX2 accepts them."""
        ids: dict[str, None] = {}
        for id in given:
            is_usable = id in self._source_ids.markables or _MARKABLE_ID.fullmatch(id)
            ids[id if is_usable and id not in ids else next(self._free_ids)] = None
        return list(ids)

    def _span(self, spans: Iterable[Span]) -> str:
        ids = self.word_ids
        return ",".join([ids[start] if end - start == 1 else f"{ids[start]}..{ids[end - 1]}" for start, end in spans])


def _sentence_layer(document: Document) -> tuple[Annotation, ...]:
    ids = document.conventions.get(SENTENCE_IDS, "").split(" ")
    pairs = zip(document.sentences, ids if len(ids) == len(document.sentences) else repeat(""), strict=False)
    return tuple(Annotation((Span(sentence.start, sentence.end),), id=id) for sentence, id in pairs)


def _word_ids(document: Document) -> list[str]:
    """Returns the ids of the source if they are rising numbers, as MMAX2 requires, and otherwise new ones."""
    ids = document.conventions.get(WORD_IDS, "").split(" ")
    if len(ids) == len(document.tokens) and all(map(_WORD_ID.fullmatch, ids)):
        numbers = map(float, map(str.removeprefix, ids, repeat("word_")))
        if all(before < after for before, after in pairwise(numbers)):
            return ids
    return [f"word_{number}" for number in range(1, len(document.tokens) + 1)]
