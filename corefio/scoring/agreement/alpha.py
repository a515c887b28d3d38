"""Krippendorff's α over chains, with the MASI distance (Passonneau, 2006)."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from math import fsum

Label = int
"""A number for one chain of one annotation. It stands for the set of that chain's mentions."""


@dataclass(frozen=True, slots=True)
class Coincidences:
    """The sums that α needs. They can be added over documents, because two documents share no chain."""

    values: int = 0
    observed_distance: float = 0
    chance_similarity: float = 0

    @classmethod
    def of(cls, units: Iterable[tuple[Label, ...]], sizes: Mapping[Label, int]) -> "Coincidences":
        """Computes the sums for one document from the size of each label, and the labels of each mention.

        Those are in the order of the annotations. A mention that only one annotation has is not compared.
        """
        counts = [(labels, count) for labels, count in Counter(units).items() if len(labels) > 1]
        uses: dict[Label, int] = {}
        shared: dict[tuple[Label, Label], int] = {}
        for labels, count in counts:
            for label in labels:
                uses[label] = uses.get(label, 0) + count
            for pair in combinations(labels, 2):
                shared[pair] = shared.get(pair, 0) + count
        # Two labels that share no mention have the similarity 0, and each label has the similarity 1 with itself.
        similarity = {pair: _masi_similarity(sizes[pair[0]], sizes[pair[1]], count) for pair, count in shared.items()}
        between_labels = fsum([uses[a] * uses[b] * value for (a, b), value in similarity.items()])
        distances = [
            count * (1 - similarity[pair]) / (len(labels) - 1)
            for labels, count in counts
            for pair in combinations(labels, 2)
        ]
        return cls(
            values=sum(uses.values()),
            observed_distance=2 * fsum(distances),
            chance_similarity=sum([count * count for count in uses.values()]) + 2 * between_labels,
        )

    def __add__(self, other: "Coincidences") -> "Coincidences":
        return Coincidences(
            self.values + other.values,
            self.observed_distance + other.observed_distance,
            self.chance_similarity + other.chance_similarity,
        )

    @property
    def alpha(self) -> float | None:
        """1 − observed / expected disagreement. It is None if no mention can be compared."""
        if not self.values:
            return None
        if not self.observed_distance:
            return 1.0
        return 1 - (self.values - 1) * self.observed_distance / (self.values**2 - self.chance_similarity)


def _masi_similarity(size_a: int, size_b: int, shared: int) -> float:
    """Returns 1 − MASI for two sets that share a mention."""
    if size_a == size_b == shared:
        return 1
    is_subset = shared == min(size_a, size_b)
    return (2 / 3 if is_subset else 1 / 3) * shared / (size_a + size_b - shared)
