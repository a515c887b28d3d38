"""Loads a spaCy pipeline, and runs it on a text of any length, one window of words at a time."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.errors import OLD_MODEL_SHORTCUTS
from spacy.language import Language
from spacy.tokens import Doc

from corefio.language.treebank_escapes import BRACKETS
from corefio.spacy.analysis import Analysis
from corefio.support.errors import CorefioError

ANY_LANGUAGE = "xx"
"""The code that spaCy gives a pipeline that is made for no particular language."""
_WINDOW_WORDS = 2_000
"""The parser needs about 10 kB of memory for each word, and a larger window does not make it faster."""
_PASSAGE = re.compile(r"\S.{0,20000}(?<=\S)(?!\S)|\S{1,20000}", re.DOTALL)
_STRAIGHT_QUOTES = str.maketrans("‘’“”„", '\'\'"""')


@cache
def load_pipeline(model: str) -> Language:
    """Loads an installed pipeline by its name, or a saved one from its folder. Each process loads it only once."""
    try:
        nlp = spacy.load(model)
    except OSError as error:
        if model in OLD_MODEL_SHORTCUTS:
            raise CorefioError(
                f"{model} is a language, not a pipeline", f"name {OLD_MODEL_SHORTCUTS[model]}"
            ) from error
        if not model.isidentifier() or Path(model).exists():
            raise CorefioError(
                f"{model!r} is not a spaCy pipeline", "name one such as en_core_web_sm, or a folder that holds one"
            ) from error
        remedy = f"run: python -m spacy download {model}"
        raise CorefioError(f"the spaCy pipeline {model} is not installed", remedy) from error
    except (ValueError, ImportError, AttributeError, TypeError) as error:
        cause = f"{model} does not load as a spaCy pipeline ({str(error).strip().partition(chr(10))[0]})"
        raise CorefioError(cause, "name a pipeline such as en_core_web_sm, or install what it needs") from error
    if not parser_labels(nlp):
        raise CorefioError(f"the spaCy pipeline {model} has no parser", "use one that has, such as en_core_web_sm")
    return nlp


def word_offsets(nlp: Language, text: str) -> Iterator[tuple[int, int]]:
    """Yields the character offsets of the pipeline's tokens. White space is left out, as it misleads the parser."""
    for passage in _PASSAGE.finditer(text):
        for token in nlp.make_doc(passage[0]):
            if not token.is_space:
                yield passage.start() + token.idx, passage.start() + token.idx + len(token)


def analyse(nlp: Language, forms: Sequence[str], spaces: Sequence[bool], starts: Sequence[bool | None]) -> Analysis:
    """Runs the pipeline on these words. `starts` says which of them start a sentence; None lets the parser decide."""
    analysis = Analysis(parser_labels(nlp))
    disabled = _needless_components(nlp)
    while (first := len(analysis)) < len(forms):
        end = min(first + _WINDOW_WORDS, len(forms))
        # Each known start begins a new Doc. Told of a break inside a Doc, the parser often adds one a word later.
        edges = [first, *(word for word in range(first + 1, end) if starts[word]), end]
        parts = [slice(*pair) for pair in pairwise(edges)]
        unparsed = (_unparsed(nlp, forms[part], spaces[part], starts[part]) for part in parts)
        *complete, last = nlp.pipe(unparsed, disable=disabled)
        if sum(map(len, (*complete, last))) != end - first:
            raise CorefioError("the spaCy pipeline merges or splits words", "use one without such a component")
        for doc in complete:
            analysis.add(doc)
        # The window may end inside a sentence. That sentence waits for the next window, unless it fills this one.
        if end == len(forms):
            analysis.add(last)
        elif not complete:
            analysis.add(last, last[-1].sent.start or None)
    return analysis


def _unparsed(nlp: Language, forms: Sequence[str], spaces: Sequence[bool], starts: Sequence[bool | None]) -> Doc:
    words = [BRACKETS.get(form, form.strip().translate(_STRAIGHT_QUOTES) or "_") for form in forms]
    doc = Doc(nlp.vocab, words, list(spaces), sent_starts=[True, *starts[1:]])
    # The models read each word's normal form, and only the tokenizer knows that "n't" is "not" and "wo" is "will".
    norms = {(token.idx, token.orth): token.norm_ for token in nlp.make_doc(doc.text)}
    for token in doc:
        token.norm_ = norms.get((token.idx, token.orth), token.norm_)
    return doc


def _needless_components(nlp: Language) -> list[str]:
    """Returns the components that merge words, our own component, and all that follow ours."""
    names = nlp.pipe_names
    our_index = next(
        (index for index, name in enumerate(names) if nlp.get_pipe_meta(name).factory == "corefio"), len(names)
    )
    return [name for name in names[:our_index] if nlp.get_pipe_meta(name).retokenizes] + names[our_index:]


def parser_labels(nlp: Language) -> set[str]:
    """Returns the relations that the pipeline's parsers know. The set is empty if it has no parser."""
    parsers = (pipe for name, pipe in nlp.pipeline if "token.dep" in nlp.get_pipe_meta(name).assigns)
    return {label for parser in parsers for label in getattr(parser, "labels", ["root"])}
