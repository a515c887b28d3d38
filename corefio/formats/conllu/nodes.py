"""Words and zeros in one sequence, as CoNLL-U's brackets and head numbers count them."""

from collections.abc import Sequence
from operator import itemgetter

from corefio.model import Markable, Zero, joined

Pieces = Sequence[tuple[int, int]]


class Nodes:
    """`word_at[node]` is the word there, or else `~zero`."""

    def __init__(self, word_count: int, zeros: Sequence[Zero]) -> None:
        self.of_zero = [zero.position + place for place, zero in enumerate(zeros)]
        self.word_at: Sequence[int] = range(word_count)
        self.of_word: Sequence[int] = range(word_count)
        if zeros:
            word_at: list[int] = []
            of_word: list[int] = []
            for place, position in enumerate([*(zero.position for zero in zeros), word_count]):
                word_at += (*range(len(of_word), position), ~place)
                of_word += range(len(of_word) + place, position + place)
            self.word_at, self.of_word = word_at[:-1], of_word

    def merged(self, of_words: list[tuple[int, str]], of_zeros: list[tuple[int, str]]) -> list[tuple[int, str]]:
        """Items that are numbered by word and by zero, as one list numbered by node."""
        if not self.of_zero:
            return of_words
        items = [(self.of_word[word], item) for word, item in of_words]
        return sorted(items + [(self.of_zero[zero], item) for zero, item in of_zeros], key=itemgetter(0))

    def pieces(self, markables: Sequence[Markable]) -> list[Pieces]:
        """Each markable's unbroken runs of nodes. A zero that it passes over and does not include is a gap."""
        return list(map(self._pieces, markables)) if self.of_zero else [markable.spans for markable in markables]

    def _pieces(self, markable: Markable) -> Pieces:
        spans, of_word = markable.spans, self.of_word
        if len(spans) == 1 and not markable.zeros:
            start, end = spans[0]
            if of_word[end - 1] - of_word[start] == end - 1 - start:
                return ((of_word[start], of_word[end - 1] + 1),)
        nodes = [*map(of_word.__getitem__, markable.words), *map(self.of_zero.__getitem__, markable.zeros)]
        return joined((node, node + 1) for node in nodes)
