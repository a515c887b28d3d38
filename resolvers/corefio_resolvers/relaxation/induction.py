"""Constraints induced from labelled groups: the paths of decision trees, less the conditions that do not help."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefio.sdk import Condition, DecisionTree
from corefio_resolvers.relaxation.constraints import Bits, Constraint, count, packed

_PAIRS_COMPARED = 5000
_LEAST_GAIN = 10.0
"""What each split of a tree must be worth, in bits over all the rows that the tree sees."""


@dataclass(frozen=True)
class Induction:
    """One tree sees all the rows and columns. Of several, each sees a random part, and has that share of the vote."""

    trees: int
    min_leaf: int
    generalising: float
    seed: int
    rows_seen: float = 0.5
    columns_tried: float = 0.3

    def constraints(
        self, matrix: NDArray[Any], labels: NDArray[np.bool_], grown_on: NDArray[np.bool_] | None = None
    ) -> Iterator[Constraint]:
        """The trees see only the rows `grown_on`, but a constraint is weighed on all that match it."""
        matrix = np.asfortranarray(matrix)
        evidence = Evidence(matrix, labels)
        rows = np.arange(len(labels)) if grown_on is None else np.flatnonzero(grown_on)
        votes = Counter(
            tuple(sorted(evidence.generalised(path, self.generalising))) for path in self._paths(matrix, labels, rows)
        )
        for conditions, trees in votes.items():
            yield evidence.weighed(conditions, trees / self.trees)

    def _paths(self, matrix: NDArray[Any], labels: NDArray[np.bool_], rows: NDArray[Any]) -> Iterator[list[Condition]]:
        random = np.random.default_rng(self.seed)
        seen, tried = (1.0, 1.0) if self.trees == 1 else (self.rows_seen, self.columns_tried)
        for _ in range(self.trees if len(rows) else 0):
            some = np.sort(random.choice(rows, int(np.ceil(seen * len(rows))), replace=False))
            tree = DecisionTree.fit(
                rows_of(matrix, some),
                labels[some],
                min_leaf=self.min_leaf,
                pruning=_LEAST_GAIN / len(some),
                columns_tried=tried,
                seed=int(random.integers(2**32)),
            )
            # Rounded, so that many constraints share a test, and each reads as it works.
            for rule in tree.rules():
                yield [each._replace(threshold=round(each.threshold, 2)) for each in rule.conditions]


class Evidence:
    """Counts the rows that meet conditions, and how many of them corefer."""

    def __init__(self, matrix: NDArray[Any], labels: NDArray[np.bool_]) -> None:
        self._matrix = np.asfortranarray(matrix)
        self._positive = packed(labels)
        self._everything = packed(np.ones(len(labels), bool))
        self._holding: dict[Condition, Bits] = {}

    def weighed(self, conditions: Sequence[Condition], vote: float) -> Constraint:
        positives, matches = map(int, self._counts(np.bitwise_and.reduce(self._stacked(conditions))))
        return Constraint(tuple(conditions), positives, matches, vote * positives / max(matches, 1), vote)

    def generalised(self, conditions: Sequence[Condition], growth: float) -> list[Condition]:
        """Drops conditions that do not help, first the one that keeps out the fewest rows.

        The precision stays within a standard error of the whole path's. The rows matched grow by at most the share
        `growth`: since all rules count, a few wide ones of middling precision would drown out the narrow and sure.
        """
        stacked = self._stacked(conditions)
        positives, matches = self._counts(np.bitwise_and.reduce(stacked))
        share = (positives + 0.5) / (matches + 1)
        error, most = np.sqrt(share * (1 - share) / (matches + 1)), matches * (1 + growth)
        # What alone keeps out too many rows will stay, so only the few words that it lets through matter from here on.
        is_needed = count(_without_each(stacked) & self._everything) > most
        needed = np.bitwise_and.reduce(stacked[is_needed]) & self._everything
        words, doubtful = np.flatnonzero(needed), np.flatnonzero(~is_needed)
        stacked, positive = stacked[np.ix_(doubtful, words)] & needed[words], self._positive[words]
        dropped = set()
        while len(doubtful):
            matched = _without_each(stacked) & needed[words]
            positives, matches = count(matched & positive), count(matched)
            is_idle = (matches <= most) & (np.abs(positives / np.maximum(matches, 1) - share) <= error)
            if not is_idle.any():
                break
            place = np.where(is_idle, matches, np.inf).argmin()
            dropped.add(doubtful[place])
            stacked, doubtful = np.delete(stacked, place, axis=0), np.delete(doubtful, place)
        return [each for place, each in enumerate(conditions) if place not in dropped]

    def _stacked(self, conditions: Sequence[Condition]) -> Bits:
        """The rows that meet each condition."""
        for condition in conditions:
            if condition not in self._holding:
                self._holding[condition] = packed(condition.holds(self._matrix))
        return np.array([self._holding[each] for each in conditions], np.uint64).reshape(
            len(conditions), len(self._everything)
        )

    def _counts(self, matched: Bits) -> tuple[Any, Any]:
        return count(matched & self._positive), count(matched & self._everything)


def _without_each(stacked: Bits) -> Bits:
    """The bits that all lines but one have, for each line left out."""
    others = np.empty_like(stacked)
    running = np.full(stacked.shape[1], np.iinfo(np.uint64).max, np.uint64)
    for place, line in enumerate(stacked):
        others[place] = running
        running &= line
    running[:] = np.iinfo(np.uint64).max
    for place in reversed(range(len(stacked))):
        others[place] &= running
        running &= stacked[place]
    return others


def rows_of(matrix: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    """`matrix[rows]`, stored by column as the matrix is, which is several times quicker to make and to test."""
    return matrix.T.take(rows, axis=1).T


def near_a_positive(
    matrix: NDArray[Any], labels: NDArray[np.bool_], columns: Sequence[str], most: int
) -> NDArray[np.bool_]:
    """The rows that differ in at most so many features from a positive row of the same stretch of text.

    Numbers differ if they lie on either side of their median.
    """
    is_choice = np.array(["=" in name for name in columns])
    is_binary = ((matrix == 0) | (matrix == 1)).all(axis=0)
    middle = np.where(is_binary, 0.5, np.median(matrix, axis=0))
    # Two values of one feature differ in two of its columns.
    worth = np.where(is_choice, 0.5, 1).astype(np.float32)
    near = np.zeros(len(matrix), bool)
    for start in range(0, len(matrix), _PAIRS_COMPARED):
        rows = slice(start, start + _PAIRS_COMPARED)
        bits = (matrix[rows] > middle).astype(np.float32)
        positive = bits[labels[rows]]
        distances = (bits * worth) @ (1 - positive).T + ((1 - bits) * worth) @ positive.T
        near[rows] = (distances <= most).any(axis=1)
    return near
