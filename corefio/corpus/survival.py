"""Finds what an old version of a document holds and a new version lacks."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from corefio.formats.losses.inventory import INVENTORY, telling_links
from corefio.language.spacing import squeezed
from corefio.language.tokenizer import GUESSED
from corefio.model import Document, LinkKind, Markable
from corefio.model.layers import LAYER_ASPECTS, layer_aspect
from corefio.model.losses import ASPECT_COLUMNS, LINK_ASPECTS, ZERO_ASPECTS, Aspect

_Facts = Callable[[Document], Iterable[Hashable]]


def lost_aspects(old: Document, new: Document) -> list[Aspect]:
    """Returns the aspects of which `new` lacks something that `old` has. Additions and new ids are not losses."""
    has_guessed_words = GUESSED.items() <= old.conventions.items()
    lost = {aspect for aspect, facts in _FACTS.items() if Counter(facts(old)) - Counter(facts(new))}
    if squeezed("".join(old.tokens.form)) != squeezed("".join(new.tokens.form)):
        lost.add(Aspect.WORDS)
    elif old.tokens.form != new.tokens.form and not has_guessed_words:
        lost.add(Aspect.TOKENIZATION)
    if has_guessed_words:
        lost -= {Aspect.SENTENCES, Aspect.SPACING}
    if not _keeps_chains(old, new):
        lost.add(Aspect.MENTIONS)
    if any(INVENTORY[Aspect.TEXT].find(old)) and old.text != new.text:
        lost.add(Aspect.TEXT)
    if any(key not in new.metadata or new.metadata[key] != value for key, value in old.metadata.items()):
        lost.add(Aspect.METADATA)
    return [aspect for aspect in Aspect if aspect in lost]


def _extent(document: Document, markable: Markable) -> Hashable:
    zeros = (document.zeros[index] for index in markable.zeros)
    return markable.spans, tuple((zero.position, zero.kind, zero.ordinal) for zero in zeros)


def _keeps_chains(old: Document, new: Document) -> bool:
    """Tells whether the old mentions are all there, and are grouped as before."""
    old_chains, new_chains = (
        [frozenset(_extent(document, document.markable(id)) for id in chain.members) for chain in document.chains]
        for document in (old, new)
    )
    old_mentions = frozenset().union(*old_chains)
    return not Counter(old_chains) - Counter(chain & old_mentions for chain in new_chains)


def _of_markables(values: Callable[[Markable], Iterable[Hashable]]) -> _Facts:
    return lambda document: (
        (_extent(document, markable), value) for markable in document.markables for value in values(markable)
    )


def _heads(document: Document) -> Iterator[Hashable]:
    for markable in document.markables:
        if markable.head is not None:
            yield _extent(document, markable), markable.head
        elif markable.head_zero is not None:
            yield _extent(document, markable), "zero", markable.zeros.index(markable.head_zero)


def _links(kind: LinkKind, document: Document) -> Iterator[Hashable]:
    for link in telling_links(document, kind):
        yield *(_extent(document, document.markable(id)) for id in (link.source, link.target)), link.label


def _cells(*columns: str) -> _Facts:
    return lambda document: (
        (column, word, cell)
        for column in columns
        for word, cell in enumerate(getattr(document.tokens, column) or ())
        if cell not in ("", None)
    )


def _annotations(aspect: Aspect, document: Document) -> Iterator[Hashable]:
    for name, layer in document.layers.items():
        if layer_aspect(name) == aspect:
            for annotation in layer:
                yield name, annotation.spans, annotation.label
                yield from ((name, annotation.spans, attribute) for attribute in annotation.attributes.items())


def _zeros(kind: str, document: Document) -> Iterator[Hashable]:
    for zero in document.zeros:
        if zero.kind == kind:
            yield from ((zero.position, cell) for cell in dataclasses.asdict(zero).items() if cell[1] != "")


def _templates(document: Document) -> Iterator[Hashable]:
    return (repr(template.replace(id="")) for template in document.templates)


def _comments(document: Document) -> Iterator[Hashable]:
    return ((sentence.start, comment) for sentence in document.sentences for comment in sentence.comments)


def _spacing(document: Document) -> Iterator[Hashable]:
    return (word for word, has_space in enumerate(document.tokens.space_after or ()) if not has_space)


_FACTS: dict[Aspect, _Facts] = {
    Aspect.HEADS: _heads,
    Aspect.MINIMAL_SPANS: _of_markables(lambda markable: markable.minimal),
    Aspect.OPTIONAL_STATUS: _of_markables(lambda markable: [True] if markable.optional else []),
    Aspect.ATTRIBUTES: _of_markables(lambda markable: markable.attributes.items()),
    **{aspect: partial(_links, kind) for kind, aspect in LINK_ASPECTS.items()},
    Aspect.TEMPLATES: _templates,
    Aspect.LANGUAGE: INVENTORY[Aspect.LANGUAGE].find,
    Aspect.SENTENCES: lambda document: ((sentence.start, sentence.end) for sentence in document.sentences),
    Aspect.SPACING: _spacing,
    Aspect.MARKUP: lambda document: document.markup,
    Aspect.MULTIWORD_TOKENS: lambda document: document.multiword_tokens,
    **{aspect: partial(_zeros, kind) for kind, aspect in ZERO_ASPECTS.items()},
    **{aspect: _cells(*columns) for aspect, columns in ASPECT_COLUMNS.items()},
    Aspect.TREES: lambda document: ((index, tree) for index, tree in enumerate(document.trees) if tree),
    **{aspect: partial(_annotations, aspect) for aspect in LAYER_ASPECTS},
    Aspect.COMMENTS: _comments,
}
"""For each aspect, a function that lists what a document has of it, in a form that can be compared."""
