"""Groups of three or more mentions for the entity-mention model, and their features. The details are our own."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from corefio.sdk import FeatureSet, Pairs
from corefio_resolvers._arrays import Floats, Integers, Matrix, ranks

LARGEST_GROUP = 5
CONFIDENCE = "confidence"
"""An extra column: the probability that two mentions corefer, according to the constraints over pairs."""

_NONE = -1
_LEAST_CONFIDENCE = 0.1
_ANTECEDENTS_OF_THE_LAST = 3
_ANTECEDENTS_OF_THE_REST = 2
_GROUPS_AT_ONCE = 20_000


def group_columns(columns: Sequence[str], size: int) -> list[str]:
    """Returns the names of the columns for groups of `size` mentions, which are numbered from 0 in text order."""
    if size == 2:
        return list(columns)
    return [
        f"{name}({first},{second})" for first, second in combinations(range(size), 2) for name in (*columns, CONFIDENCE)
    ]


class Grouping:
    """Finds likely groups. A group starts from its last mention, and each step adds a likely antecedent of a member."""

    def __init__(self, pairs: Pairs, confidences: Floats, features: FeatureSet) -> None:
        self._mentions, self._features = pairs.mentions, features
        codes = self._codes(pairs.antecedent, pairs.anaphor)
        order = np.argsort(codes)
        self._known = np.append(codes[order], np.iinfo(np.int64).max)
        self._confidences = np.append(confidences[order], 0)
        rank = ranks(pairs.anaphor, -confidences)
        is_likely = (rank < _ANTECEDENTS_OF_THE_LAST) & (confidences >= _LEAST_CONFIDENCE)
        self._likeliest = np.full((len(pairs.mentions), _ANTECEDENTS_OF_THE_LAST), _NONE)
        self._likeliest[pairs.anaphor[is_likely], rank[is_likely]] = pairs.antecedent[is_likely]

    def groups(self, size: int) -> Integers:
        """Returns one row of mentions for each group, in text order."""
        groups = np.arange(len(self._mentions))[:, None]
        for _ in range(size - 1):
            of_earlier_members = self._likeliest[groups[:, :-1], :_ANTECEDENTS_OF_THE_REST]
            offered = np.hstack([self._likeliest[groups[:, -1]], *of_earlier_members.swapaxes(0, 1)])
            rows, columns = np.nonzero((offered != _NONE) & (offered[:, :, None] != groups[:, None, :]).all(axis=2))
            groups = np.unique(np.sort(np.column_stack([groups[rows], offered[rows, columns]])), axis=0)
        return groups

    def matrices(self, groups: Integers) -> Iterator[Matrix]:
        """Yields the features of the groups, with the `group_columns`, in one or more batches."""
        for start in range(0, len(groups) or 1, _GROUPS_AT_ONCE):
            yield self._matrix(groups[start : start + _GROUPS_AT_ONCE])

    def _matrix(self, groups: Integers) -> Matrix:
        first, second = np.array(list(combinations(range(groups.shape[1]), 2))).T
        codes, which = np.unique(self._codes(groups[:, first], groups[:, second]), return_inverse=True)
        anaphor, distance = np.divmod(codes, max(len(self._mentions), 1))
        indices = np.searchsorted(self._known, codes)
        confidences = np.where(self._known[indices] == codes, self._confidences[indices], 0).astype(np.float32)
        values = np.column_stack(
            [self._features.matrix(Pairs(self._mentions, anaphor - distance, anaphor)), confidences]
        )
        by_column = np.ascontiguousarray(values.T)
        return np.concatenate([by_column.take(rows, axis=1) for rows in which.reshape(len(groups), len(first)).T]).T

    def _codes(self, antecedent: Integers, anaphor: Integers) -> Integers:
        """Returns one integer for each pair, so that pairs can be sorted and looked up."""
        return anaphor * len(self._mentions) + anaphor - antecedent
