"""Choosing the vocabulary in which a document is written."""

from collections.abc import Iterator
from functools import cache

from corefio.formats.mmax.sentences import sentence_bounds
from corefio.formats.mmax.vocabulary import (
    HEAD,
    LABEL,
    MENTION_FIELDS,
    MINIMAL,
    OPTIONAL,
    POINTER_NAMES,
    WORD_FIELDS,
    WORD_LAYER,
    Vocabulary,
    free_name,
)
from corefio.model import Annotation, Document, Link, LinkKind, connected_groups


def vocabulary_for(document: Document) -> Vocabulary:
    """The vocabulary of the document's own project if that can say all that it holds, and else ours."""
    source = Vocabulary.of(document)
    return source if source and _serves(source, document) else _made_for(document)


def pointers_for(document: Document, vocabulary: Vocabulary) -> Iterator[tuple[Link, str | None]]:
    """Each link, with the first pointer that means it."""

    @cache
    def by_meaning(link_type: str) -> dict[tuple[LinkKind, str], str]:
        return {vocabulary.meaning(name, link_type): name for name in reversed(vocabulary.pointers)}

    for link in document.links:
        attributes = document.markable(link.source).attributes if vocabulary.link_type else {}
        yield link, by_meaning(attributes.get(vocabulary.link_type, "")).get((link.kind, link.label))


def word_attributes(document: Document) -> tuple[Annotation, ...]:
    """The layer that goes back on the words. One that does not fit there is written as a level, like any other."""
    layer, last = document.layers.get(WORD_LAYER, ()), -1
    for annotation in layer:
        word = annotation.spans[0].start
        if annotation.spans != ((word, word + 1),) or word <= last or annotation.label or not annotation.attributes:
            return ()
        last = word
    return layer


def _made_for(document: Document) -> Vocabulary:
    """Our usual names, each with underscores added while the document uses it for something else."""
    usual = Vocabulary()
    on_mentions = {name for markable in document.markables for name in markable.attributes}
    on_words = {name for annotation in word_attributes(document) for name in annotation.attributes}
    on_layers = {name for layer in document.layers.values() for each in layer for name in each.attributes}
    rivals = {**dict.fromkeys(MENTION_FIELDS, on_mentions), **dict.fromkeys(WORD_FIELDS, on_words), LABEL: on_layers}
    pointers = {free_name(name, on_mentions): meaning for name, meaning in usual.pointers.items()}
    for kind, label in dict.fromkeys((link.kind, link.label) for link in document.links if link.label):
        pointers[free_name(free_name(f"{POINTER_NAMES[kind]}.{label}", on_mentions), pointers)] = kind, label
    return Vocabulary(
        mention_levels=(free_name(usual.mention_levels[0], document.layers),),
        sentence_level=free_name(usual.sentence_level, document.layers),
        chains=free_name(usual.chains, on_mentions),
        pointers=pointers,
        renamed={field: free_name(field, taken) for field, taken in rivals.items() if field in taken},
    )


def _serves(vocabulary: Vocabulary, document: Document) -> bool:
    return (
        document.layers.keys().isdisjoint(vocabulary.mention_levels)
        and _has_the_sentences(vocabulary, document)
        and not any(_clashes(vocabulary, document))
        and all(pointer is not None for _, pointer in pointers_for(document, vocabulary))
        and (vocabulary.chains not in vocabulary.pointers or _pointers_make_the_chains(vocabulary, document))
    )


def _has_the_sentences(vocabulary: Vocabulary, document: Document) -> bool:
    """A layer that stands for the sentences must still give them."""
    layer = document.layers.get(vocabulary.sentence_level)
    if not layer:
        return not vocabulary.sentences_are_layer
    bounds = sentence_bounds([unit.spans for unit in layer], len(document.tokens))
    return vocabulary.sentences_are_layer and bounds == [(each.start, each.end) for each in document.sentences]


def _clashes(vocabulary: Vocabulary, document: Document) -> Iterator[bool]:
    """Whether an attribute has a name that the vocabulary needs, for each place where that can happen."""
    relations = {vocabulary.chains, *vocabulary.pointers}
    for markable in document.markables:
        fields = {HEAD: markable.head is not None, MINIMAL: markable.minimal, OPTIONAL: markable.optional}
        yield not relations.isdisjoint(markable.attributes)
        yield any(vocabulary.name(field) in markable.attributes for field, is_used in fields.items() if is_used)
    columns, label = set(map(vocabulary.name, WORD_FIELDS)), vocabulary.name(LABEL)
    yield from (not columns.isdisjoint(each.attributes) for each in word_attributes(document))
    for name, layer in document.layers.items():
        if name != WORD_LAYER:
            yield from (bool(each.label or each.attributes[label]) for each in layer if label in each.attributes)


def _pointers_make_the_chains(vocabulary: Vocabulary, document: Document) -> bool:
    first_targets: dict[str, str] = {}
    for link, pointer in pointers_for(document, vocabulary):
        if link.kind == LinkKind.ANTECEDENT and pointer == vocabulary.chains:
            first_targets.setdefault(link.source, link.target)
    groups = connected_groups((markable.id for markable in document.markables), first_targets.items())
    return set(map(frozenset, groups)) == {frozenset(chain.members) for chain in document.chains}
