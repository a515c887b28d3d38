"""The sparse table from which every metric over chains is computed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from corefio.scoring.assignment import Cell


@dataclass(frozen=True)
class Overlaps:
    """The size of each chain by its number, and how many paired mentions each key chain and response chain share.

    Under Universal Anaphora, a chain's set of split antecedents counts as one more mention in its size. If the sets of
    two chains are aligned, `set_weights` says how far they count as a shared mention, for recall and for precision.
    """

    key_sizes: Mapping[int, int]
    response_sizes: Mapping[int, int]
    shared: Mapping[Cell, int]
    set_weights: Mapping[Cell, tuple[float, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, key: Iterable[int], response: Iterable[int], pairs: Iterable[Cell]) -> Self:
        """Builds the table from the chain number of each mention, and the two chain numbers of each pair."""
        return cls(Counter(key), Counter(response), Counter(pairs))

    @property
    def key_mentions(self) -> int:
        return sum(self.key_sizes.values())

    @property
    def response_mentions(self) -> int:
        return sum(self.response_sizes.values())

    @property
    def pairs(self) -> int:
        return sum(self.shared.values())

    def set_weight(self, cell: Cell) -> float:
        """Returns the weight, for recall, of the sets of these two chains. It is 0 unless they are aligned."""
        return self.set_weights[cell][0] if cell in self.set_weights else 0

    def shared_with_sets(self) -> Mapping[Cell, float]:
        """Returns `shared` with the weights of the aligned sets added."""
        if not self.set_weights:
            return self.shared
        return {**self.shared, **{cell: self.shared.get(cell, 0) + self.set_weight(cell) for cell in self.set_weights}}

    def shared_links(self) -> Mapping[Cell, float]:
        """Counts the links that each two chains share: among their shared mentions, and from those to their sets."""
        counts: dict[Cell, float] = {cell: links(count) for cell, count in self.shared.items() if count > 1}
        for cell in self.set_weights:
            if cell in self.shared:
                counts[cell] = counts.get(cell, 0) + self.shared[cell] * self.set_weight(cell)
        return counts

    @cached_property
    def swapped(self) -> "Overlaps":
        """The table with its sides exchanged, so that its recall is this table's precision."""
        shared = {(response, key): count for (key, response), count in self.shared.items()}
        weights = {(response, key): pair[::-1] for (key, response), pair in self.set_weights.items()}
        return Overlaps(self.response_sizes, self.key_sizes, shared, weights)


def links(mentions: int) -> int:
    """Returns the number of pairs that this many mentions can form."""
    return mentions * (mentions - 1) // 2
