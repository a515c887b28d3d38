"""Lists what a document has of each aspect, which is what a format without that aspect would lose."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, count, pairwise
from operator import attrgetter, not_
from typing import Any, NamedTuple

from corefio.language import running_text, sentence_texts
from corefio.model import APPOSITION_ONLY, Annotation, Document, Link, LinkKind, Markable, Zero
from corefio.model.descriptions import describe, describe_annotation, describe_link, describe_zero
from corefio.model.layers import LAYER_ASPECTS, layer_aspect
from corefio.model.losses import ASPECT_COLUMNS, LINK_ASPECTS, ZERO_ASPECTS, Aspect, Losses

_DERIVED_COMMENT = re.compile(r"#\s*(sent_id|text|speaker)\s*=\s*(.*)\s*")


class _Stock(NamedTuple):
    """Finds a document's things of one aspect, and describes one of them. Only the first is ever shown."""

    find: Callable[[Document], Sequence[Any]]
    describe: Callable[[Document, Any], str] = lambda document, thing: str(thing)


def count_as_lost(document: Document, aspect: Aspect, losses: Losses) -> None:
    """Counts everything of this aspect in the document as lost."""
    stock = INVENTORY[aspect]
    if lost := stock.find(document):
        losses.add(aspect, stock.describe(document, lost[0]), len(lost))


def telling_links(document: Document, kind: LinkKind) -> list[Link]:
    """Returns the links of this kind, except plain pointers to the previous mention, which the chain implies."""
    links = [link for link in document.links if link.kind == kind]
    if not links or kind != LinkKind.ANTECEDENT:
        return links
    chains = [chain for chain in document.chains if len(chain.members) > 1]
    implied = {(later.id, earlier.id, "") for chain in chains for earlier, later in pairwise(document.members(chain))}
    return [link for link in links if (link.source, link.target, link.label) not in implied]


def _cells(columns: Sequence[str], document: Document) -> list[str]:
    cells: list[str] = []
    for name in columns:
        cells += filter(None, getattr(document.tokens, name) or ())
    return cells


def _markables_with(field: str, document: Document) -> list[Markable]:
    return list(filter(attrgetter(field), document.markables))


def _attributes(document: Document) -> list[tuple[str, str]]:
    filled = filter(None, map(attrgetter("attributes"), document.markables))
    return [item for attributes in filled for item in attributes.items() if item[0] != APPOSITION_ONLY]


def _dependents(document: Document) -> list[int]:
    """Returns the words that have a head or a relation."""
    heads, relations = document.tokens.head or (), document.tokens.deprel or ()
    if heads and None not in heads:
        return list(range(len(heads)))
    return sorted({*(word for word, head in enumerate(heads) if head is not None), *compress(count(), relations)})


def _describe_dependent(document: Document, word: int) -> str:
    token = document.tokens[word]
    return f"{token.form} ({token.deprel})" if token.deprel else token.form


def _unspaced_words(document: Document) -> list[int]:
    return list(compress(count(), map(not_, document.tokens.space_after or ())))


def _layout(document: Document) -> list[str]:
    """Returns the start of the text if the text says more than its words, their spacing and the sentence breaks."""
    is_implied = document.text is None or document.text.strip() == running_text(document)[0].strip()
    return [] if is_implied else [(document.text or "").strip()[:100]]


def _zeros(kind: str, document: Document) -> list[Zero]:
    return [zero for zero in document.zeros if zero.kind == kind]


def _annotations(aspect: Aspect, document: Document) -> list[tuple[str, Annotation]]:
    layers = document.layers
    return [(name, annotation) for name in layers if layer_aspect(name) == aspect for annotation in layers[name]]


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


INVENTORY: dict[Aspect, _Stock] = {
    Aspect.HEADS: _Stock(partial(_markables_with, "has_head"), describe),
    Aspect.MINIMAL_SPANS: _Stock(partial(_markables_with, "minimal"), describe),
    Aspect.OPTIONAL_STATUS: _Stock(partial(_markables_with, "optional"), describe),
    Aspect.ATTRIBUTES: _Stock(_attributes, lambda _, item: "=".join(item)),
    **{aspect: _Stock(partial(telling_links, kind=kind), describe_link) for kind, aspect in LINK_ASPECTS.items()},
    Aspect.TEMPLATES: _Stock(attrgetter("templates")),
    Aspect.LANGUAGE: _Stock(lambda document: [document.language] if document.language else []),
    Aspect.SPACING: _Stock(_unspaced_words, lambda document, word: "".join(document.tokens.form[word : word + 2])),
    Aspect.TEXT: _Stock(_layout),
    Aspect.MARKUP: _Stock(attrgetter("markup"), lambda _, markup: markup.tag),
    Aspect.MULTIWORD_TOKENS: _Stock(attrgetter("multiword_tokens"), lambda _, token: token.form),
    **{
        aspect: _Stock(partial(_zeros, kind), lambda _, zero: describe_zero(zero))
        for kind, aspect in ZERO_ASPECTS.items()
    },
    **{aspect: _Stock(partial(_cells, columns)) for aspect, columns in ASPECT_COLUMNS.items()},
    Aspect.DEPENDENCIES: _Stock(_dependents, _describe_dependent),  # A head and its relation count as one.
    Aspect.TREES: _Stock(lambda document: list(filter(None, document.trees)), lambda _, tree: tree.brackets),
    **{
        aspect: _Stock(partial(_annotations, aspect), lambda document, named: describe_annotation(document, *named))
        for aspect in LAYER_ASPECTS
    },
    Aspect.COMMENTS: _Stock(_comments),
    Aspect.METADATA: _Stock(lambda document: list(document.metadata)),
}
"""The aspects that a format holds or lacks as a whole. `fit` or the writer counts the others one by one."""
