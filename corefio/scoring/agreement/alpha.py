"""Krippendorff's α over chains, with the MASI distance (Passonneau, 2006)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from math import fsum

_Label = tuple[int, int]
"""An annotator, and the number of a chain in that annotator's work."""


@dataclass(frozen=True, slots=True)
class Coincidences:
    """The sums that α needs. They can be added over documents, because two documents share no chain."""

    values: int = 0
    observed_distance: float = 0
    chance_similarity: float = 0

    @classmethod
    def of(cls, units: Iterable[tuple[_Label, ...]]) -> "Coincidences":
        """Computes the sums for one document from the labels of each mention, in the order of the annotators.

        A label stands for the set of mentions in its chain. A mention that only one annotation has is not compared.
        """
        sizes: defaultdict[_Label, int] = defaultdict(int)
        uses: defaultdict[_Label, int] = defaultdict(int)
        shared: defaultdict[tuple[_Label, _Label], int] = defaultdict(int)
        coincidences: defaultdict[tuple[_Label, _Label], float] = defaultdict(float)
        # A fixed order makes the rounding the same, however the mentions are listed.
        for labels, count in sorted(Counter(units).items()):
            for label in labels:
                sizes[label] += count
                uses[label] += count if len(labels) > 1 else 0
            for pair in combinations(labels, 2):
                shared[pair] += count
                coincidences[pair] += count / (len(labels) - 1)
        # Two labels that share no mention have the similarity 0, and each label has the similarity 1 with itself.
        similarity = {(a, b): _masi_similarity(sizes[a], sizes[b], count) for (a, b), count in shared.items()}
        between_labels = fsum([uses[a] * uses[b] * value for (a, b), value in similarity.items()])
        return cls(
            values=sum(uses.values()),
            observed_distance=2 * fsum([coincidences[pair] * (1 - value) for pair, value in similarity.items()]),
            chance_similarity=sum([count**2 for count in uses.values()]) + 2 * between_labels,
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
