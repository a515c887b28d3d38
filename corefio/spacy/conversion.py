"""Converts between our documents and spaCy's `Doc`."""

import re
from collections.abc import Sequence
from itertools import pairwise

import spacy
from spacy.parts_of_speech import IDS as POS_IDS  # type: ignore[import-not-found]
from spacy.tokens import Doc
from spacy.tokens import Span as SpacySpan
from spacy.vocab import Vocab

from corefio.language import language_code
from corefio.model import NAMED_ENTITIES, ROOT, Document, Sentence, Tokens
from corefio.spacy.analysis import Analysis, span_of
from corefio.spacy.pipeline import ANY_LANGUAGE
from corefio.spacy.span_groups import CHAIN_PREFIX, chains_of, put_chains

_FEATURES = re.compile(r"[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")


def from_spacy(doc: Doc, name: str = "document", *, prefix: str = CHAIN_PREFIX) -> Document:
    """Converts a `Doc` to a document with Universal Dependencies. The span groups `PREFIX_1`… become its chains.

    spaCy's white space tokens are not words, so the word offsets may be lower than the token indices.
    """
    analysis = Analysis({token.dep_ for token in doc})
    offsets = analysis.add(doc)
    tokens = Tokens.from_text(doc.text, [(doc[index].idx, doc[index].idx + len(doc[index])) for index in offsets])
    columns = {column: getattr(analysis, column) for column in ("lemma", "upos", "xpos", "feats", "head", "deprel")}
    document = Document(
        name=name,
        language=doc.lang_ if doc.lang_ not in ("", ANY_LANGUAGE) else None,
        text=doc.text,
        tokens=tokens.replace(**columns),
        sentences=tuple(Sentence(*edges) for edges in pairwise([*analysis.sentence_starts, len(analysis)])),
        layers={NAMED_ENTITIES: tuple(analysis.entities)} if analysis.entities else {},
    )
    chains = chains_of(doc, prefix=prefix)
    spans = ([span_of(range(mention.start, mention.end), offsets) for mention in chain] for chain in chains)
    # Two mentions are the same span if their tokens were merged.
    return document.with_chains(dict.fromkeys(filter(None, chain)) for chain in spans)


def to_spacy(document: Document, vocab: Vocab | None = None, *, prefix: str = CHAIN_PREFIX) -> Doc:
    """Converts a document to a `Doc` with a token for each word. Give a pipeline's `vocab` to run it on the result.

    spaCy has no place for zeros, links or attributes. A mention with gaps becomes its outer bounds, and of named
    entities that overlap, the longest is kept. Relations keep their names, so a root is UD's `root`.
    """
    tokens = document.tokens
    starts = {sentence.start for sentence in document.sentences}
    heads = _heads(document)
    doc = Doc(
        vocab if vocab is not None else _vocab(document.language),
        words=[form or "_" for form in tokens.form],
        spaces=[token.space_after and token.index + 1 < len(tokens) for token in tokens],
        lemmas=_listed(tokens.lemma),
        pos=_listed(tokens.upos and [tag if tag in POS_IDS else "" for tag in tokens.upos]),
        tags=_listed(tokens.xpos),
        morphs=_listed(tokens.feats and [cell if _FEATURES.fullmatch(cell) else "" for cell in tokens.feats]),
        heads=heads,
        deps=["root" if token.head == ROOT else token.deprel or "dep" for token in tokens] if heads else None,
        sent_starts=None if heads else [word in starts for word in range(len(tokens))],
    )
    if entities := document.layers.get(NAMED_ENTITIES):
        spans = (SpacySpan(doc, name.spans[0].start, name.spans[-1].end, name.label or "ENTITY") for name in entities)
        doc.set_ents(spacy.util.filter_spans(spans))
    chains = ([document.bounds(member) for member in document.members(chain)] for chain in document.chains)
    put_chains(doc, ([doc[start:end] for start, end in chain if start < end] for chain in chains), prefix)
    return doc


def _vocab(language: str | None) -> Vocab:
    try:
        return spacy.blank(language_code(language or ANY_LANGUAGE)).vocab
    except ImportError:
        return spacy.blank(ANY_LANGUAGE).vocab


def _listed(column: Sequence[str] | None) -> list[str] | None:
    return list(column) if column else None


def _heads(document: Document) -> list[int] | None:
    """Returns the heads for spaCy. It takes each tree for a sentence, so all words are put under the first root."""
    if not document.tokens.head:
        return None
    heads: list[int] = []
    for sentence in document.sentences:
        given = document.tokens.head[sentence.start : sentence.end]
        if given:
            root = sentence.start + given.index(ROOT if ROOT in given else None)
            heads += [root if head is None or head == ROOT else head for head in given]
    return heads
