"""Sentences from a level, whose markables may overlap or leave words out."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from corefio.model import Span


def sentence_bounds(markables: Iterable[Sequence[Span]], word_count: int) -> list[tuple[int, int]]:
    """Every word in one sentence: the widest markable wins, and words between markables are a sentence too."""
    edges = [0]
    for start, negated_end in sorted((spans[0][0], -spans[-1][1]) for spans in markables):
        edges += [edge for edge in (start, -negated_end) if edge > edges[-1]]
    if edges[-1] < word_count:
        edges.append(word_count)
    return list(pairwise(edges))
