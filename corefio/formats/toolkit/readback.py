"""Finds a writer's losses by reading its output back. This is for formats whose reader has to guess."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, partial
from itertools import accumulate, compress
from operator import not_
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from corefio import language
from corefio.formats.losses.inventory import telling_links
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.language.spacing import squeezed
from corefio.model import NAMED_ENTITIES, Document, LinkKind, Span, joined
from corefio.model.descriptions import describe, describe_link
from corefio.model.losses import LINK_ASPECTS, Aspect, Losses
from corefio.support.errors import quietly

_Result = TypeVar("_Result")


class _Facts(NamedTuple):
    """The facts of one aspect of a document, as values to compare. `describe` takes the index of a value."""

    values: list[Hashable]
    describe: Callable[[int], str]


class LastRead(Generic[_Result]):
    """Remembers what a reader made of its latest text, so that a writer need not read that source again.

    A conversion writes each document right after reading it, so one entry is enough.
    """

    def __init__(self) -> None:
        self._entry: tuple[Hashable, _Result] | None = None

    def put(self, key: Hashable, result: _Result) -> None:
        self._entry = key, result

    def get(self, key: Hashable) -> _Result | None:
        entry = self._entry
        return entry[1] if entry and entry[0] == key else None


def read_back(document: Document, text: str, parse: Callable[[Piece, Report], Document], context: str = "") -> Document:
    """Parses the text that a writer made of the document. Warnings are ignored."""
    piece = Source(Path("written"), document.full_name).piece(text, context=context)
    with quietly():
        return parse(piece, Report(document.full_name))


def report_changes(before: Document, after: Document, aspects: Iterable[Aspect], losses: Losses) -> None:
    """Counts as lost the facts of these aspects that `before` has and `after` lacks."""
    by_characters = before.tokens.form != after.tokens.form
    positions = _in_characters if by_characters else _in_words
    # Markup, such as the ">" of a quoted mail, may be read back as words. It must not shift the words after it.
    if by_characters and language.markup_of(before) and squeezed(before.text or "") == squeezed(after.text or ""):
        positions = _in_text
    old, new = _DocumentFacts(before, positions), _DocumentFacts(after, positions)
    for aspect in aspects:
        if aspect == Aspect.WORDS:
            if by_characters:
                _count_lost_characters(before, after, losses)
        elif by_characters or aspect != Aspect.TOKENIZATION:
            written, read = _FACTS[aspect](old), _FACTS[aspect](new)
            if lost := _lacking(written.values, read.values):
                losses.add(aspect, written.describe(lost[0]), len(lost))
            elif aspect == Aspect.ANTECEDENTS and (made_up := _lacking(read.values, written.values)):
                # To hold a chain together, a format may have to make up a pointer.
                losses.add(aspect, read.describe(made_up[0]), len(made_up))


def has_visible_edges(document: Document) -> bool:
    """Returns whether the document has words, no sentence or word is empty, and no word has white space at an edge."""
    forms = document.tokens.form
    has_empty_sentence = any(sentence.start == sentence.end for sentence in document.sentences)
    return bool(forms) and not has_empty_sentence and all(forms) and tuple(map(str.strip, forms)) == forms


def _count_lost_characters(before: Document, after: Document, losses: Losses) -> None:
    """Counts the characters that are in no word any more. A reader takes `>` at the start of a line for markup."""
    old_text, new_text = (squeezed("".join(document.tokens.form)) for document in (before, after))
    if old_text == new_text:
        return
    old, new = Counter(old_text), Counter(new_text)
    # The writer has already counted the characters that it replaced by U+FFFD.
    missing = old - new
    if (count := missing.total() - (new - old).total()) > 0:
        losses.add(Aspect.WORDS, next(iter(missing)), count)


def _lacking(facts: list[Hashable], available: list[Hashable]) -> list[int]:
    """Returns the indices of the facts that are not available, or not as often."""
    if facts == available:
        return []
    if len(distinct := set(facts)) == len(facts):
        return list(compress(range(len(facts)), map(distinct.difference(available).__contains__, facts)))
    unmatched = dict(Counter(available))
    lacking = []
    for index, fact in enumerate(facts):
        if remaining := unmatched.get(fact):
            unmatched[fact] = remaining - 1
        else:
            lacking.append(index)
    return lacking


class _Positions(NamedTuple):
    """Where a span lies: from `starts[span.start]` to `ends[span.end]`."""

    starts: Sequence[int]
    ends: Sequence[int]


def _in_words(document: Document) -> _Positions:
    edges = range(len(document.tokens) + 1)
    return _Positions(edges, edges)


def _in_characters(document: Document) -> _Positions:
    """Counts the characters of the words, except white space. So documents with different words can be compared."""
    forms: Iterable[str] = document.tokens.form
    if squeezed(characters := "".join(forms)) != characters:
        forms = map(squeezed, forms)
    edges = list(accumulate(map(len, forms), initial=0))
    return _Positions(edges, edges)


def _in_text(document: Document) -> _Positions:
    """Counts the characters of the text, except white space."""
    before = list(accumulate((not character.isspace() for character in document.text or ""), initial=0))
    starts, ends = document.tokens.start or (), document.tokens.end or ()
    return _Positions([*(before[start] for start in starts), before[-1]], [0, *(before[end] for end in ends)])


class _DocumentFacts:
    """Lists a document's facts, with positions that the function `positions` counts."""

    def __init__(self, document: Document, positions: Callable[[Document], _Positions]) -> None:
        self.document, self._counts_words = document, positions is _in_words
        self._starts, self._ends = positions(document)

    def words(self) -> _Facts:
        """Returns the words with their lengths. The length shows when white space at a word's edge was lost."""
        forms = self.document.tokens.form
        return _Facts(list(zip(self._starts[:-1], self._ends[1:], map(len, forms), strict=True)), forms.__getitem__)

    def sentences(self) -> _Facts:
        sentences = self.document.sentences
        return _Facts(
            [(self._starts[sentence.start], self._ends[sentence.end]) for sentence in sentences],
            lambda index: self._words(sentences[index].start, sentences[index].end),
        )

    def spacing(self) -> _Facts:
        spaces = self.document.tokens.space_after or ()
        unspaced = list(compress(range(len(spaces)), map(not_, spaces)))
        return _Facts(
            [self._ends[word + 1] for word in unspaced],
            lambda index: self._words(unspaced[index], unspaced[index] + 2),
        )

    def markup(self) -> _Facts:
        markup = self.document.markup
        return _Facts([(item.offset, item.tag) for item in markup], lambda index: markup[index].tag)

    def minimal_spans(self) -> _Facts:
        markables = [markable for markable in self.document.markables if markable.minimal]
        return _Facts(
            [(self._extents[markable.id], *map(self._extent, markable.minimal)) for markable in markables],
            lambda index: describe(self.document, markables[index]),
        )

    def attributes(self) -> _Facts:
        markables = [markable for markable in self.document.markables if markable.attributes]
        values: list[Hashable] = []
        for markable in markables:
            extent, type_attribute = self._extents[markable.id], markable.find_type_attribute()
            # The entity type is the same fact under any name.
            for name, value in markable.attributes.items():
                values.append((extent, None if name == type_attribute else name, value))
        return _Facts(
            values,
            lambda index: "=".join([item for markable in markables for item in markable.attributes.items()][index]),
        )

    def links(self, kind: LinkKind) -> _Facts:
        links = telling_links(self.document, kind)
        return _Facts(
            [(self._extents[link.source], self._extents[link.target], link.label) for link in links],
            lambda index: describe_link(self.document, links[index]),
        )

    def named_entities(self) -> _Facts:
        entities = self.document.layers.get(NAMED_ENTITIES, ())
        return _Facts(
            [
                (self._extent(entity.spans), entity.label, entity.id, frozenset(entity.attributes.items()))
                for entity in entities
            ],
            lambda index: self.document.text_of(entities[index]),
        )

    @cached_property
    def _extents(self) -> dict[str, Hashable]:
        return {markable.id: self._extent(markable.spans) or markable.zeros for markable in self.document.markables}

    def _extent(self, spans: tuple[Span, ...]) -> tuple[tuple[int, int], ...]:
        if self._counts_words:
            return spans
        starts, ends = self._starts, self._ends
        pieces = [(starts[start], ends[end]) for start, end in spans if starts[start] < ends[end]]
        return joined(pieces) if len(pieces) > 1 else tuple(pieces)

    def _words(self, start: int, end: int) -> str:
        return self.document.text_of(Span(start, min(end, len(self.document.tokens)))) or "a sentence with no words"


_FACTS: dict[Aspect, Callable[[_DocumentFacts], _Facts]] = {
    Aspect.TOKENIZATION: _DocumentFacts.words,
    Aspect.SENTENCES: _DocumentFacts.sentences,
    Aspect.SPACING: _DocumentFacts.spacing,
    Aspect.MARKUP: _DocumentFacts.markup,
    Aspect.MINIMAL_SPANS: _DocumentFacts.minimal_spans,
    Aspect.ATTRIBUTES: _DocumentFacts.attributes,
    Aspect.NAMED_ENTITIES: _DocumentFacts.named_entities,
    **{aspect: partial(_DocumentFacts.links, kind=kind) for kind, aspect in LINK_ASPECTS.items()},
}
