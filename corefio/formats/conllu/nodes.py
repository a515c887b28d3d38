"""Words and zeros in one sequence, as CoNLL-U's brackets and head numbers count them."""

from collections.abc import Sequence
from typing import TypeVar

from corefio.model import Markable, Zero, joined

_Item = TypeVar("_Item")


class Nodes:
    """`word_at[node]` is the word there, or else `~zero`."""

    def __init__(self, word_count: int, zeros: Sequence[Zero]) -> None:
        self.of_zero = [zero.position + place for place, zero in enumerate(zeros)]
        self.word_at: Sequence[int] = range(word_count)
        self.of_word: Sequence[int] = range(word_count)
        if zeros:
            self.word_at = with_zeros(range(word_count), zeros, [~place for place in range(len(zeros))])
            self.of_word = [node for node, word in enumerate(self.word_at) if word >= 0]

    def pieces(self, markable: Markable) -> Sequence[tuple[int, int]]:
        """The markable's unbroken runs of nodes. A zero that it passes over and does not include is a gap."""
        spans, of_word = markable.spans, self.of_word
        if not self.of_zero:
            return spans
        if len(spans) == 1 and not markable.zeros:
            start, end = spans[0]
            if of_word[end - 1] - of_word[start] == end - 1 - start:
                return ((of_word[start], of_word[end - 1] + 1),)
        nodes = [*map(of_word.__getitem__, markable.words), *map(self.of_zero.__getitem__, markable.zeros)]
        return joined((node, node + 1) for node in nodes)


def with_zeros(of_words: Sequence[_Item], zeros: Sequence[Zero], of_zeros: Sequence[_Item]) -> list[_Item]:
    """An item for each node, from one for each word and one for each zero."""
    merged: list[_Item] = []
    done = 0
    for zero, item in zip(zeros, of_zeros, strict=True):
        merged += of_words[done : zero.position]
        merged.append(item)
        done = zero.position
    merged += of_words[done:]
    return merged
