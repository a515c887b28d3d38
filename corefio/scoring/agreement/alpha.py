"""Krippendorff's α over chains, with the MASI distance (Passonneau, 2006)."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import permutations
from math import fsum
from operator import add

_Label = frozenset[Hashable]


@dataclass(frozen=True, slots=True)
class Coincidences:
    """The sums that α needs. They add up over documents, since chains of two documents have nothing in common."""

    values: int = 0
    observed_distance: float = 0
    chance_likeness: float = 0

    @classmethod
    def of(cls, annotations: Sequence[Mapping[Hashable, int]]) -> "Coincidences":
        """The sums for one document, given each annotation's chain number for each mention.

        A mention's label is the set of mentions in its chain. One that a single annotation has cannot be compared.
        """
        labels: dict[_Label, int] = {}
        units: dict[Hashable, list[int]] = {}
        for chain_of in annotations:
            for chain in _chains(chain_of):
                label = labels.setdefault(chain, len(labels))
                for mention in chain:
                    units.setdefault(mention, []).append(label)
        likeness = _likenesses([len(label) for label in labels], units.values())
        compared = [given for given in units.values() if len(given) > 1]
        uses = Counter(label for given in compared for label in given)
        # Sets of mentions come in another order in each run, and only an exact sum ignores the order.
        return cls(
            values=uses.total(),
            observed_distance=fsum(
                (1 - likeness[pair]) / (len(given) - 1) for given in compared for pair in permutations(given, 2)
            ),
            chance_likeness=fsum(uses[one] * uses[other] * alike for (one, other), alike in likeness.items()),
        )

    def __add__(self, other: "Coincidences") -> "Coincidences":
        return Coincidences(*map(add, astuple(self), astuple(other)))

    @property
    def alpha(self) -> float | None:
        """1 − observed / expected disagreement. None if no mention can be compared; 1 if all have one label."""
        if not self.values:
            return None
        if not self.observed_distance:
            return 1.0
        return 1 - (self.values - 1) * self.observed_distance / (self.values**2 - self.chance_likeness)


def _chains(chain_of: Mapping[Hashable, int]) -> list[_Label]:
    chains: dict[int, list[Hashable]] = {}
    for mention, chain in chain_of.items():
        chains.setdefault(chain, []).append(mention)
    return [frozenset(chain) for chain in chains.values()]


def _likenesses(sizes: Sequence[int], units: Iterable[list[int]]) -> dict[tuple[int, int], float]:
    """1 − MASI for each two labels that share a mention; for all others it is 0."""
    shared = Counter((one, other) for given in map(set, units) for one in given for other in given)
    return {(one, other): _masi(sizes[one], sizes[other], count) for (one, other), count in shared.items()}


def _masi(one: int, other: int, shared: int) -> float:
    monotonicity = 1 if one == other == shared else 2 / 3 if shared == min(one, other) else 1 / 3
    return monotonicity * shared / (one + other - shared)
