"""spaCy's analyses as Universal Dependencies, which is what mentions are found in."""

from collections.abc import Callable, Collection, Sequence

from corefio.spacy.ud import clearnlp, tiger
from corefio.spacy.ud.punctuation import attach_punctuation
from corefio.spacy.ud.words import Word

__all__ = ["Word", "to_universal"]

_CONVERSIONS: dict[str, Callable[[Sequence[Word]], None]] = {"en": clearnlp.convert, "de": tiger.convert}
_ONLY_UNIVERSAL = frozenset({"root", "obj", "obl", "cop", "flat", "nmod:poss", "det:poss", "acl:relcl", "nsubj:pass"})


def to_universal(words: Sequence[Word], language: str, labels: Collection[str]) -> None:
    """Rearrange one whole tree, given the labels that its parser uses.

    Of spaCy's own pipelines, those for English and German are not trained on UD. Others' for them may be.
    """
    if language in _CONVERSIONS and _ONLY_UNIVERSAL.isdisjoint(labels):
        _CONVERSIONS[language](words)
        attach_punctuation(words)
    for word in words:
        if not word.head:
            word.relation = "root"
