"""Coordination as UD has it: later conjuncts depend on the first, and each conjunction on the conjunct after it."""

from collections.abc import Sequence

from corefio.spacy.ud.words import Word


def attach_conjuncts_to_first(words: Sequence[Word]) -> None:
    """Both ClearNLP and TIGER chain each conjunct to the one before."""
    for word in words:
        if word.relation == "cc" and word.head:
            following = [other for other in word.head.dependents("conj") if other.index > word.index]
            if following:
                word.attach(following[0])
    for word in words:
        while word.relation == "conj" and word.head and word.head.relation == "conj" and word.head.head:
            word.attach(word.head.head)
