"""Lists what a document has of each aspect, with one example for each thing that a format without it would lose."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from operator import attrgetter

from corefio.language import running_text, sentence_texts
from corefio.model import APPOSITION_ONLY, Document, Link, LinkKind, Markable
from corefio.model.descriptions import describe, describe_annotation, describe_link, describe_zero
from corefio.model.layers import LAYER_ASPECTS, layer_aspect
from corefio.model.losses import ASPECT_COLUMNS, LINK_ASPECTS, ZERO_ASPECTS, Aspect

_DERIVED_COMMENT = re.compile(r"#\s*(sent_id|text|speaker)\s*=\s*(.*)\s*")


def telling_links(document: Document, kind: LinkKind) -> list[Link]:
    """Returns the links of this kind, except plain pointers to the previous mention, which the chain implies."""
    links = [link for link in document.links if link.kind == kind]
    if not links or kind != LinkKind.ANTECEDENT:
        return links
    chains = [chain for chain in document.chains if len(chain.members) > 1]
    implied = {(later.id, earlier.id, "") for chain in chains for earlier, later in pairwise(document.members(chain))}
    return [link for link in links if (link.source, link.target, link.label) not in implied]


def _column(*names: str) -> Callable[[Document], Iterable[str]]:
    return lambda document: [cell for name in names for cell in getattr(document.tokens, name) or () if cell]


def _markables(test: Callable[[Markable], object]) -> Callable[[Document], Iterable[str]]:
    return lambda document: (describe(document, markable) for markable in document.markables if test(markable))


def _attributes(document: Document) -> Iterator[str]:
    filled = filter(None, map(attrgetter("attributes"), document.markables))
    return (f"{name}={value}" for attributes in filled for name, value in attributes.items() if name != APPOSITION_ONLY)


def _links(kind: LinkKind, document: Document) -> Iterator[str]:
    return (describe_link(document, link) for link in telling_links(document, kind))


def _dependencies(document: Document) -> Iterator[str]:
    tokens = document.tokens
    if not (tokens.head or tokens.deprel):
        return
    blank = (None,) * len(tokens)
    for form, head, relation in zip(tokens.form, tokens.head or blank, tokens.deprel or blank, strict=True):
        if head is not None or relation:
            yield f"{form} ({relation})" if relation else form


def _spacing(document: Document) -> list[str]:
    form = (*document.tokens.form, "")
    return [form[word] + form[word + 1] for word, space in enumerate(document.tokens.space_after or ()) if not space]


def _layout(document: Document) -> list[str]:
    """Returns the start of the text if the text says more than its words, their spacing and the sentence breaks."""
    is_implied = document.text is None or document.text.strip() == running_text(document)[0].strip()
    return [] if is_implied else [(document.text or "").strip()[:100]]


def _zeros(kind: str, document: Document) -> Iterator[str]:
    return (describe_zero(zero) for zero in document.zeros if zero.kind == kind)


def _layers(aspect: Aspect, document: Document) -> Iterator[str]:
    for name, layer in document.layers.items():
        if layer_aspect(name) == aspect:
            yield from (describe_annotation(document, name, annotation) for annotation in layer)


def _comments(document: Document) -> list[str]:
    """Returns the comments, except those that the CoNLL-U writer would make again, and the speaker, a column."""
    if not any(sentence.comments for sentence in document.sentences):
        return []
    derived = {"sent_id": sentence_ids(document), "text": sentence_texts(document)}
    return [
        comment
        for number, sentence in enumerate(document.sentences)
        for comment in sentence.comments
        if not (found := _DERIVED_COMMENT.fullmatch(comment))
        or (found[1] != "speaker" and found[2].rstrip() != derived[found[1]][number])
    ]


def sentence_ids(document: Document) -> list[str]:
    """Returns the ids that corefio gives the sentences. CoNLL-U allows no white space or `/` in them."""
    name = re.sub(r"[\s/]", "_", document.full_name)
    return [f"{name}-{number}" for number in range(1, len(document.sentences) + 1)]


INVENTORY: dict[Aspect, Callable[[Document], Iterable[str]]] = {
    Aspect.HEADS: _markables(lambda markable: markable.has_head),
    Aspect.MINIMAL_SPANS: _markables(lambda markable: markable.minimal),
    Aspect.OPTIONAL_STATUS: _markables(lambda markable: markable.optional),
    Aspect.ATTRIBUTES: _attributes,
    **{aspect: partial(_links, kind) for kind, aspect in LINK_ASPECTS.items()},
    Aspect.TEMPLATES: lambda document: map(str, document.templates),
    Aspect.LANGUAGE: lambda document: [document.language] if document.language else [],
    Aspect.SPACING: _spacing,
    Aspect.TEXT: _layout,
    Aspect.MARKUP: lambda document: (tag.tag for tag in document.markup),
    Aspect.MULTIWORD_TOKENS: lambda document: (token.form for token in document.multiword_tokens),
    **{aspect: partial(_zeros, kind) for kind, aspect in ZERO_ASPECTS.items()},
    **{aspect: _column(*columns) for aspect, columns in ASPECT_COLUMNS.items()},
    Aspect.DEPENDENCIES: _dependencies,  # A head and its relation count as one.
    Aspect.TREES: lambda document: (tree.brackets for tree in document.trees if tree),
    **{aspect: partial(_layers, aspect) for aspect in LAYER_ASPECTS},
    Aspect.COMMENTS: _comments,
    Aspect.METADATA: lambda document: document.metadata.keys(),
}
"""The aspects that a format holds or lacks as a whole. `fit` or the writer counts the others one by one."""
