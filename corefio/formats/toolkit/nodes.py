"""Numbers words and zeros in one sequence, for formats in which a zero has its own row or token."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TypeVar

from corefio.model import Document, Markable, Span, Zero, joined, spans_of
from corefio.model.descriptions import describe
from corefio.model.losses import Aspect, Losses

Pieces = Sequence[tuple[int, int]]
"""Unbroken runs of nodes, each with its end exclusive."""
_Cell = TypeVar("_Cell")


class Nodes:
    """A document's words and zeros, numbered together from 0.

    `of_word[word]` and `of_zero[zero]` are node numbers. `word_at[node]` is the node's word, or `~zero` for a zero.
    """

    def __init__(self, word_count: int, zeros: Sequence[Zero]) -> None:
        self.of_zero = [zero.position + index for index, zero in enumerate(zeros)]
        self.word_at: Sequence[int] = range(word_count)
        self.of_word: Sequence[int] = range(word_count)
        if zeros:
            word_at: list[int] = []
            of_word: list[int] = []
            for index, position in enumerate([*(zero.position for zero in zeros), word_count]):
                word_at += (*range(len(of_word), position), ~index)
                of_word += range(len(of_word) + index, position + index)
            self.word_at, self.of_word = word_at[:-1], of_word

    def __len__(self) -> int:
        return len(self.word_at)

    def interleaved(self, of_words: Iterable[_Cell], of_zeros: Iterable[_Cell]) -> list[_Cell]:
        """Merges the cells of the words and the cells of the zeros into one column, in the order of the nodes."""
        cells = [*of_words, *reversed(list(of_zeros))]
        return [cells[word] for word in self.word_at] if self.of_zero else cells

    def merged(self, of_words: list[tuple[int, str]], of_zeros: list[tuple[int, str]]) -> list[tuple[int, str]]:
        """Merges items that are numbered by word and items that are numbered by zero into one list numbered by node."""
        if not self.of_zero:
            return of_words
        items = [(self.of_word[word], item) for word, item in of_words]
        return sorted(items + [(self.of_zero[zero], item) for zero, item in of_zeros], key=itemgetter(0))

    def members(self, pieces: Pieces) -> tuple[tuple[Span, ...], tuple[int, ...]]:
        """Returns the spans and the zeros of the markable that covers these nodes."""
        word_at = self.word_at
        if len(pieces) == 1:
            start, end = pieces[0]
            first, last = word_at[start], word_at[end - 1]
            if first >= 0 and last - first == end - 1 - start:
                return (Span(first, last + 1),), ()
        inside = [word for start, end in joined(pieces) for word in word_at[start:end]]
        return spans_of(word for word in inside if word >= 0), tuple(~word for word in inside if word < 0)

    def pieces(self, markables: Sequence[Markable]) -> list[Pieces]:
        """Returns each markable's unbroken runs of nodes. A zero between its words that it does not hold is a gap."""
        return list(map(self._pieces, markables)) if self.of_zero else [markable.spans for markable in markables]

    def ranges(self, document: Document, losses: Losses) -> list[tuple[int, int]]:
        """Returns one run of nodes for each markable. The markables must have no gaps between their words.

        If the run includes a zero that the markable does not hold, that counts as a loss.
        """
        ranges = [(pieces[0][0], pieces[-1][1]) for pieces in self.pieces(document.markables)]
        if not self.of_zero:
            return ranges
        for markable, run in zip(document.markables, ranges, strict=True):
            if self.members([run]) != (markable.spans, markable.zeros):
                losses.add(Aspect.ZERO_MENTIONS, f"a zero in or near: {describe(document, markable)}")
        return ranges

    def run(self, spans: Sequence[Span], zeros: Iterable[int]) -> tuple[int, int]:
        """Returns the nodes of a mention without gaps: its words, or else its first zero, and its zeros beside them."""
        zero_nodes = {self.of_zero[zero] for zero in zeros}
        if spans:
            start, end = self.of_word[spans[0].start], self.of_word[spans[0].end - 1] + 1
        else:
            start = end = min(zero_nodes)
        while start - 1 in zero_nodes:
            start -= 1
        while end in zero_nodes:
            end += 1
        return start, end

    def _pieces(self, markable: Markable) -> Pieces:
        spans, of_word = markable.spans, self.of_word
        if len(spans) == 1 and not markable.zeros:
            start, end = spans[0]
            if of_word[end - 1] - of_word[start] == end - 1 - start:
                return ((of_word[start], of_word[end - 1] + 1),)
        nodes = [*map(of_word.__getitem__, markable.words), *map(self.of_zero.__getitem__, markable.zeros)]
        return joined((node, node + 1) for node in nodes)
