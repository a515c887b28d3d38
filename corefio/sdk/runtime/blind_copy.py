"""What a resolver may see of a document."""

from collections.abc import Collection

from corefio.errors import CorefioError
from corefio.model import (
    APPOSITION_ONLY,
    NAMED_ENTITIES,
    Annotation,
    Document,
    Markable,
    MultiwordToken,
    Sentence,
    Tokens,
    Zero,
)

# What is kept is listed, not what is dropped, so that a field that the model gains is hidden until it is named here.
_COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "speaker", "space_after")
_OF_ZEROS = ("position", "sentence", "kind", "ordinal", "form", "lemma", "upos", "xpos", "feats")


def blind(document: Document) -> Document:
    """The document with only what cannot give its chains away.

    That is words, lemmas, tags, features, basic dependencies, trees, named entities, speakers, spacing, zeros, name and
    language. MISC, DEPS, comments and other layers go with the chains.
    """
    if 2 * document.tokens.form.count("[WORD]") > len(document.tokens):
        raise CorefioError(
            f"the words of {document.full_name} are masked as [WORD], so there is nothing to resolve",
            "fill the skeleton files from the licensed OntoNotes text first",
        )
    entities = [Annotation(each.spans, each.label) for each in document.layers.get(NAMED_ENTITIES, ())]
    return Document(
        name=document.name,
        part=document.part,
        language=document.language,
        tokens=Tokens(**{name: getattr(document.tokens, name) for name in _COLUMNS}),
        sentences=tuple(Sentence(sentence.start, sentence.end) for sentence in document.sentences),
        multiword_tokens=tuple(MultiwordToken(each.start, each.end, each.form) for each in document.multiword_tokens),
        zeros=tuple(Zero(**{name: getattr(zero, name) for name in _OF_ZEROS}) for zero in document.zeros),
        trees=document.trees,
        layers={NAMED_ENTITIES: tuple(entities)} if entities else {},
    )


def gold_spans(document: Document, attributes: Collection[str] = ()) -> list[Markable]:
    """The annotated mentions with no id, head or minimal span, and only the attributes named."""
    return [
        Markable(
            "",
            markable.spans,
            markable.zeros,
            attributes={name: markable.attributes[name] for name in attributes if name in markable.attributes},
        )
        for markable in document.markables
        if APPOSITION_ONLY not in markable.attributes and len(document.tokens)
    ]
