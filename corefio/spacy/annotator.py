"""Adds tags, parses and named entities from a spaCy pipeline to a corpus or to plain text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise

from spacy.language import Language

from corefio.formats.conllu.header import with_standard_fields
from corefio.language import document_language, language_code, markup_of
from corefio.model import NAMED_ENTITIES, Document, Sentence, Tokens
from corefio.spacy.analysis import Analysis
from corefio.spacy.pipeline import ANY_LANGUAGE, analyse, load_pipeline, word_offsets
from corefio.support.errors import warn

_LONGEST_SENTENCE = 150
"""A sentence with more words than this is probably several, so the parser may split it."""
_FEWEST_WORDS_TO_WARN = 80
"""The detected language of a shorter text is too unsure for a warning."""
_LINE_BREAK = re.compile(r"[\n\f\u2028\u2029]")
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]}”]+|''|-R[RSC]B-|['’](s|m|d|ll|re|ve)?|n['’]t", re.IGNORECASE)
_NO_SPACE_AFTER = re.compile(r"[(\[{„$£]|``|-L[RSC]B-")


@dataclass(frozen=True)
class Annotator:
    """Gives a document lemmas, tags, features, Universal Dependencies and named entities from the pipeline `model`.

    Plain text gets the pipeline's words and sentences, and any other document keeps its own. A layer that the document
    has is kept unless `replace` is set. If the source marks no sentences, the parser finds them. With `whole_mentions`
    no sentence ends inside a markable; do not set that before resolving, because it reveals the gold mentions.

    Markdown, HTML and quoted mail keep the words and sentences of their prose. In plain text, white space is not a
    word, and a paragraph always starts a sentence.

    spaCy's English pipelines give ClearNLP's relations, and its German ones TIGER's. Those trees are rebuilt as below,
    while those of a pipeline that was trained on Universal Dependencies stay as they are.

    - Prepositions, copulas and auxiliaries depend on the content word.
    - Each conjunct depends on the first, and a conjunction on the conjunct after it.
    - A person's name is flat, and headed by its first word.
    - In "it is clear that…" and "es ist schön, …", the pronoun is an expletive and the clause is the subject.
    - Punctuation depends on the phrase that it sets off.
    """

    model: str
    _: KW_ONLY
    replace: bool = False
    whole_mentions: bool = False

    def __call__(self, document: Document) -> Document:
        nlp = self._pipeline()
        document = with_standard_fields(self._with_language(document, nlp))
        if _is_plain_text(document):
            document, starts = _tokenised(document, nlp)
            analysis = analyse(nlp, document.tokens.form, _spaces(document.tokens), starts)
            return self._with_layers(self._with_sentences(document, analysis), analysis)
        lacks_breaks = _lacks_breaks(document)
        starts = [None] * len(document.tokens) if lacks_breaks else _known_starts(document.sentences)
        analysis = analyse(nlp, document.tokens.form, _spaces(document.tokens), starts)
        return self._with_layers(self._with_sentences(document, analysis) if lacks_breaks else document, analysis)

    def _pipeline(self) -> Language:
        return load_pipeline(self.model)

    def _with_language(self, document: Document, nlp: Language) -> Document:
        pipeline = f"{self.model} is a pipeline for {nlp.lang}"
        if not document.language:
            is_long = len(document.tokens) >= _FEWEST_WORDS_TO_WARN
            if is_long and nlp.lang != ANY_LANGUAGE and document_language(document) != language_code(nlp.lang or ""):
                warn(
                    f"{pipeline}, and a document seems to be in another language", "choose a pipeline for that language"
                )
            return document.replace(language=nlp.lang)
        if language_code(document.language) != language_code(nlp.lang or ""):
            cause = f"{pipeline}, and a document's language is {document.language}"
            warn(cause, "choose a pipeline for that language, or correct it with --language")
        return document

    def _with_sentences(self, document: Document, analysis: Analysis) -> Document:
        inside = {word for token in document.multiword_tokens for word in range(token.start + 1, token.end)}
        if self.whole_mentions:
            for start, end in map(document.bounds, document.markables):
                inside.update(range(start + 1, end))
        starts = [start for start in analysis.sentence_starts if start not in inside]
        return document.replace(sentences=[Sentence(*edges) for edges in pairwise([*starts, len(analysis)])])

    def _with_layers(self, document: Document, analysis: Analysis) -> Document:
        for sentence in document.sentences:
            analysis.join_trees(sentence.start, sentence.end)
        given = document.tokens
        if self.replace:
            # The enhanced dependencies go too, since they were built on the basic ones.
            given = given.replace(lemma=None, upos=None, xpos=None, feats=None, head=None, deprel=None, deps=None)
        elif given.head:
            cause = "the input has dependencies already, which are kept in place of spaCy's"
            warn(cause, "to parse it again, first run: corefio annotate --replace")
        tokens = given.replace(
            lemma=_filled(given.lemma, analysis.lemma),
            upos=_filled(given.upos, analysis.upos),
            xpos=_filled(given.xpos, analysis.xpos),
            feats=given.feats or analysis.feats,
        )
        layers = dict(document.layers)
        if self.replace or not layers.get(NAMED_ENTITIES):
            layers[NAMED_ENTITIES] = tuple(analysis.entities)
        layers = {name: layer for name, layer in layers.items() if layer or name != NAMED_ENTITIES}
        return document.replace(tokens=_with_dependencies(tokens, document.sentences, analysis), layers=layers)


@dataclass(frozen=True, kw_only=True)
class LoadedAnnotator(Annotator):
    """An annotator with a pipeline that is already loaded. The `corefio` component uses it for its own pipeline."""

    nlp: Language

    def _pipeline(self) -> Language:
        return self.nlp


def _is_plain_text(document: Document) -> bool:
    """Returns whether our tokenizer found the words and nothing depends on them, so that spaCy's can replace them."""
    is_bare = not (document.markables or document.markup or document.layers or document.tokens.head)
    # spaCy would make words of the markup.
    has_plain_text = document.text is not None and not markup_of(document)
    return is_bare and has_plain_text and document.conventions.get("tokens") == "guessed"


def _tokenised(document: Document, nlp: Language) -> tuple[Document, list[bool | None]]:
    """Returns the document with the pipeline's words, and for each word whether it surely starts a sentence.

    It does if it starts a line, and our tokenizer started a sentence there. Ours can recognize a wrapped line.
    """
    text = document.text or ""
    offsets = list(word_offsets(nlp, text))
    old_starts = document.tokens.start
    sentence_offsets = {old_starts[sentence.start] for sentence in document.sentences} if old_starts else set()
    gaps = pairwise([(0, 0), *offsets])
    starts = [
        True if start in sentence_offsets and _LINE_BREAK.search(text, end, start) else None
        for (_, end), (start, _) in gaps
    ]
    conventions = {key: value for key, value in document.conventions.items() if key != "tokens"}
    tokens = Tokens.from_text(text, offsets)
    if old_starts and (speakers := document.tokens.speaker):
        tokens = tokens.replace(speaker=[speakers[max(0, bisect_right(old_starts, start) - 1)] for start, _ in offsets])
    return document.replace(tokens=tokens, sentences=(), conventions=conventions), starts


def _lacks_breaks(document: Document) -> bool:
    """Returns whether the document is one sentence only because its source marks none."""
    if len(document.sentences) != 1 or document.sentences[0].comments:
        return False
    if document.trees or document.zeros or document.tokens.head:
        return False
    forms = document.tokens.form
    return len(forms) > _LONGEST_SENTENCE or not {".", "?", "!"}.isdisjoint(forms[:-2])


def _known_starts(sentences: Sequence[Sentence]) -> list[bool | None]:
    starts: list[bool | None] = []
    for sentence in sentences:
        if length := sentence.end - sentence.start:
            starts += [True] + [None if length > _LONGEST_SENTENCE else False] * (length - 1)
    return starts


def _spaces(tokens: Tokens) -> Sequence[bool]:
    """Returns the spacing of the words, guessed if need be. A parser does worse with a space before each comma."""
    return tokens.space_after or [
        not (_NO_SPACE_AFTER.fullmatch(form) or _NO_SPACE_BEFORE.fullmatch(following))
        for form, following in pairwise([*tokens.form, ""])
    ]


def _filled(given: Sequence[str] | None, predicted: Sequence[str]) -> Sequence[str]:
    """Returns the given column, with the predicted value in each blank cell."""
    return [cell or prediction for cell, prediction in zip(given, predicted, strict=True)] if given else predicted


def _with_dependencies(tokens: Tokens, sentences: Sequence[Sentence], analysis: Analysis) -> Tokens:
    """Gives the parser's tree to each sentence that has none. Two trees are never mixed, as that may make a cycle."""
    heads, relations = list(analysis.head), list(analysis.deprel)
    if tokens.head:
        for sentence in sentences:
            words = slice(sentence.start, sentence.end)
            given_heads = tokens.head[words]
            if any(head is not None for head in given_heads):
                heads[words] = given_heads
                relations[words] = tokens.deprel[words] if tokens.deprel else [""] * len(given_heads)
    return tokens.replace(head=heads, deprel=relations)
