"""Cuts a run of sentences out of a document, with all the annotation that lies within them."""

import dataclasses
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from corefio.model.coreference import Chain, Link, Markable
from corefio.model.descriptions import describe, describe_annotation, describe_link
from corefio.model.layers import Annotation, Markup, layer_aspect
from corefio.model.losses import LINK_ASPECTS, Aspect, Losses
from corefio.model.pointers import Pointers
from corefio.model.record import unvalidated_copy
from corefio.model.span import Span
from corefio.model.templates import Phrase, Template
from corefio.model.tokens import ROOT, Tokens
from corefio.support.errors import UsageError

if TYPE_CHECKING:
    from corefio.model.document import Document

_Item = TypeVar("_Item")
_TAG = re.compile(r"<(/?)([A-Za-z][^\s/>]*)")


class Cut(NamedTuple):
    """The point before a sentence, given as the number of things of each kind that come before it."""

    sentences: int
    words: int
    zeros: int
    characters: int
    tags: int


class Slicer:
    """Makes slices of one document. It indexes the document once, so that many slices cost little more than one."""

    def __init__(self, document: "Document") -> None:
        self._document = document
        self._markables = _BySentence(document.markables, self.sentences_of)
        self._layers = {name: _BySentence(layer, self.sentences_of) for name, layer in document.layers.items()}
        self._chain_index = {member: index for index, chain in enumerate(document.chains) for member in chain.members}
        self._member_index = {member: index for chain in document.chains for index, member in enumerate(chain.members)}
        self._link_indices: dict[str, list[int]] = {}
        for index, link in enumerate(document.links):
            for end in (link.source, link.target):
                self._link_indices.setdefault(end, []).append(index)
        self.pointers = Pointers(document.chains, document.links)
        self._closing_tags = _closing_tags(document.markup)
        self._open_tags = _open_tags(document.markup, self._closing_tags)

    def slice(self, first: int, last: int) -> "Document":
        """Returns the sentences from `first` up to, but not including, `last`."""
        document = self._document
        if not all(isinstance(number, Integral) for number in (first, last)) or not (
            0 <= first < last <= len(document.sentences)
        ):
            cause = f"{document.full_name} has no sentences from {first!r} to {last!r}"
            raise UsageError(cause, f"give whole numbers with 0 <= first < last <= {len(document.sentences)}")
        if last - first == len(document.sentences):
            return document
        start, end = self.cut_before(first), self.cut_before(last)
        losses = Losses("editing")
        tokens_from, tokens_to = (
            bisect_left(document.multiword_tokens, cut.words, key=lambda token: token.start) for cut in (start, end)
        )
        sliced = document.replace(
            tokens=_sliced_tokens(document.tokens, start, end),
            sentences=[shifted_range(sentence, -start.words) for sentence in document.sentences[first:last]],
            text=None if document.text is None else document.text[start.characters : end.characters],
            markup=self._markup(start, end),
            multiword_tokens=[
                shifted_range(token, -start.words) for token in document.multiword_tokens[tokens_from:tokens_to]
            ],
            zeros=[
                dataclasses.replace(zero, position=zero.position - start.words, sentence=zero.sentence - first)
                for zero in document.zeros[start.zeros : end.zeros]
            ],
            trees=document.trees[first:last],
            layers={name: self._layer(name, start, end, losses) for name in document.layers},
            templates=_sliced_templates(document.templates, start, end, losses),
            conventions=without_source_copies(document.conventions),
            **self._coreference(start, end, losses),
        )
        return sliced.with_losses(losses)

    def sentences_of(self, item: Markable | Annotation) -> tuple[int, int]:
        """Returns the indices of the first and the last sentence that a markable or an annotation reaches."""
        document = self._document
        indices = [document.zeros[zero].sentence for zero in item.zeros] if isinstance(item, Markable) else []
        if item.spans:
            indices += map(document.sentence_index, (item.spans[0].start, item.spans[-1].end - 1))
        return min(indices), max(indices)

    def annotation_indices(self, layer: str, first: int, last: int) -> list[int]:
        """Returns the indices of the layer's annotations that lie wholly in these sentences."""
        return self._layers[layer].indices_within(first, last)[0]

    def cut_before(self, sentence: int) -> Cut:
        """Returns the point before a sentence. White space and closing tags stay with the sentence before it."""
        document, tokens, markup = self._document, self._document.tokens, self._document.markup
        if sentence == 0:
            return Cut(0, 0, 0, 0, 0)
        if sentence == len(document.sentences):
            return Cut(sentence, len(tokens), len(document.zeros), len(document.text or ""), len(markup))
        word = document.sentences[sentence].start
        zeros = bisect_left(document.zeros, sentence, key=lambda zero: zero.sentence)
        character = tokens.start[word] if tokens.start and word < len(tokens) else len(document.text or "")
        gap_start = tokens.end[word - 1] if tokens.end and word else 0
        tag = bisect_left(markup, gap_start, key=lambda tag: tag.offset)
        while tag < len(markup) and markup[tag].offset <= character and markup[tag].tag.startswith("</"):
            tag += 1
        if tag < len(markup):
            character = min(character, markup[tag].offset)
        return Cut(sentence, word, zeros, character, tag)

    def open_tags(self, cut: Cut) -> tuple[int, ...]:
        """Returns the indices of the tags that are opened before the cut and closed after it, the outermost first."""
        indices = []
        innermost = self._open_tags[cut.tags]
        while innermost is not None:
            indices.append(innermost)
            innermost = self._open_tags[innermost]
        return tuple(reversed(indices))

    def _coreference(self, start: Cut, end: Cut, losses: Losses) -> dict[str, Any]:
        document = self._document
        inside, cut_through = self._markables.within(start.sentences, end.sentences)
        for markable in cut_through:
            losses.add(Aspect.CROSS_SENTENCE_MENTIONS, describe(document, markable))
        members: dict[int, list[str]] = {}
        for id in sorted((markable.id for markable in inside), key=self._member_index.__getitem__):
            members.setdefault(self._chain_index[id], []).append(id)
        chains = [Chain(document.chains[index].id, tuple(members[index])) for index in sorted(members)]
        links, lost = self.pointers.repair(
            self._links_of([*inside, *cut_through]), chains, lambda id: document.text_order(document.markable(id))
        )
        for link in lost:
            losses.add(LINK_ASPECTS[link.kind], describe_link(document, link))
        markables = [shifted_markable(markable, -start.words, -start.zeros) for markable in inside]
        return {"markables": markables, "chains": chains, "links": links}

    def _links_of(self, markables: Iterable[Markable]) -> list[Link]:
        indices = {index for markable in markables for index in self._link_indices.get(markable.id, ())}
        return [self._document.links[index] for index in sorted(indices)]

    def _layer(self, name: str, start: Cut, end: Cut, losses: Losses) -> list[Annotation]:
        inside, cut_through = self._layers[name].within(start.sentences, end.sentences)
        for annotation in cut_through:
            losses.add(layer_aspect(name), describe_annotation(self._document, name, annotation))
        return [shifted_annotation(annotation, -start.words) for annotation in inside]

    def _markup(self, start: Cut, end: Cut) -> list[Markup]:
        """Returns the tags of the slice. Elements that reach beyond it are opened at its start or closed at its end."""
        markup, length = self._document.markup, end.characters - start.characters
        return [
            *(Markup(0, markup[index].tag) for index in self.open_tags(start)),
            *(Markup(tag.offset - start.characters, tag.tag) for tag in markup[start.tags : end.tags]),
            *(Markup(length, markup[self._closing_tags[index]].tag) for index in reversed(self.open_tags(end))),
        ]


class _BySentence(Generic[_Item]):
    """Finds the markables or annotations in a run of sentences."""

    def __init__(self, items: Sequence[_Item], sentences_of: Callable[[_Item], tuple[int, int]]) -> None:
        self._items = items
        self._ranges = list(map(sentences_of, items))
        self._by_first = sorted(range(len(items)), key=lambda index: self._ranges[index][0])
        self._long = [index for index, (first, last) in enumerate(self._ranges) if first < last]

    def within(self, start: int, end: int) -> tuple[list[_Item], list[_Item]]:
        """Returns the items that lie wholly in these sentences, and those that lie partly in them."""
        inside, cut_through = self.indices_within(start, end)
        return [self._items[index] for index in inside], [self._items[index] for index in cut_through]

    def indices_within(self, start: int, end: int) -> tuple[list[int], list[int]]:
        ranges = self._ranges
        low = bisect_left(self._by_first, start, key=lambda index: ranges[index][0])
        high = bisect_right(self._by_first, end - 1, key=lambda index: ranges[index][0])
        starting_here = sorted(self._by_first[low:high])
        cut_through = [index for index in self._long if ranges[index][0] < start <= ranges[index][1]]
        cut_through += (index for index in starting_here if ranges[index][1] >= end)
        return [index for index in starting_here if ranges[index][1] < end], cut_through


def shifted_spans(spans: Iterable[Span], words: int) -> tuple[Span, ...]:
    return tuple([Span(start + words, end + words) for start, end in spans])


def shifted_markable(markable: Markable, words: int, zeros: int) -> Markable:
    """Returns the markable with these numbers added to its word offsets and to the indices of its zeros."""
    return unvalidated_copy(
        markable,
        spans=shifted_spans(markable.spans, words),
        zeros=tuple(zero + zeros for zero in markable.zeros),
        head=None if markable.head is None else markable.head + words,
        head_zero=None if markable.head_zero is None else markable.head_zero + zeros,
        minimal=tuple(shifted_spans(spans, words) for spans in markable.minimal),
    )


def shifted_annotation(annotation: Annotation, words: int) -> Annotation:
    return dataclasses.replace(annotation, spans=shifted_spans(annotation.spans, words))


def shifted_range(item: Any, words: int) -> Any:
    """Returns a sentence or a multiword token with this number added to its word offsets."""
    return dataclasses.replace(item, start=item.start + words, end=item.end + words)


def shifted_heads(heads: Iterable[int | None], words: int) -> tuple[int | None, ...]:
    return tuple(head if head is None or head == ROOT else head + words for head in heads)


def without_source_copies(conventions: Mapping[str, str]) -> dict[str, str]:
    """Returns the conventions without the copies of source text, which fit only a document with the same words."""
    return {key: value for key, value in conventions.items() if not key.endswith(".source")}


def _sliced_tokens(tokens: Tokens, start: Cut, end: Cut) -> Tokens:
    columns = {field.name: getattr(tokens, field.name) for field in dataclasses.fields(tokens)}
    sliced = {name: column[start.words : end.words] for name, column in columns.items() if column is not None}
    if tokens.head:
        sliced["head"] = shifted_heads(sliced["head"], -start.words)
    if tokens.start:
        for name in ("start", "end"):
            sliced[name] = [offset - start.characters for offset in sliced[name]]
    return Tokens(**sliced)


def _sliced_templates(templates: Sequence[Template], start: Cut, end: Cut, losses: Losses) -> list[Template]:
    """Returns the templates that have a phrase in the slice or none with offsets, and those that they refer to.

    A phrase that lies outside the slice keeps its string and loses its offsets.
    """

    def is_inside(phrase: Phrase) -> bool:
        return all(start.characters <= first and last <= end.characters for first, last in phrase.offsets)

    def shifted(phrase: Phrase) -> Phrase:
        if not is_inside(phrase):
            losses.add(Aspect.TEMPLATE_DETAILS, f"the offsets of {phrase.text}")
            return Phrase(phrase.text)
        offsets = tuple((first - start.characters, last - start.characters) for first, last in phrase.offsets)
        return Phrase(phrase.text, offsets)

    def belongs_here(template: Template) -> bool:
        located = [phrase for phrase in template.phrases() if phrase.offsets]
        return not located or any(
            first < end.characters and start.characters < last for phrase in located for first, last in phrase.offsets
        )

    index_of = {template.id: index for index, template in enumerate(templates) if template.id}
    chosen_indices: set[int] = set()
    waiting = [index for index, template in enumerate(templates) if belongs_here(template)]
    while waiting:
        if (index := waiting.pop()) not in chosen_indices:
            chosen_indices.add(index)
            waiting += (index_of[filler.template] for _, filler in templates[index].fills() if filler.template)
    return [templates[index].with_phrases(shifted) for index in sorted(chosen_indices)]


def _closing_tags(markup: Sequence[Markup]) -> dict[int, int]:
    """Returns the index of the closing tag for each opening tag that has one."""
    closing: dict[int, int] = {}
    opened: list[tuple[str, int]] = []
    open_counts: dict[str, int] = {}
    for index, tag in enumerate(markup):
        if not (found := _TAG.match(tag.tag)):
            continue
        name = found[2].lower()
        if not found[1]:
            opened.append((name, index))
            open_counts[name] = open_counts.get(name, 0) + 1
            continue
        # SGML may leave out closing tags, so any elements that were opened later end here too.
        while open_counts.get(name):
            opened_name, opened_index = opened.pop()
            open_counts[opened_name] -= 1
            if opened_name == name:
                closing[opened_index] = index
                break
    return closing


def _open_tags(markup: Sequence[Markup], closing: Mapping[int, int]) -> list[int | None]:
    """Returns the index of the innermost open tag before each tag, and after the last one."""
    innermost: list[int | None] = [None]
    for index in range(len(markup)):
        current = innermost[index]
        if index in closing:
            innermost.append(index)
        elif current is not None and closing[current] == index:
            innermost.append(innermost[current])
        else:
            innermost.append(current)
    return innermost
