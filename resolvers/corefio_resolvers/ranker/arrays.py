"""Operations on whole columns, which keep Python loops out of the features."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefio.sdk import text_hash

Array = NDArray[Any]

_ODD = np.uint32(0x9E3779B1)


def codes(texts: Iterable[str]) -> Array:
    return np.fromiter(map(text_hash, texts), np.uint32)


def among(column: Array, words: str) -> Array:
    """Where the column holds the code of one of these few words, which spaces separate."""
    found: Array = (column == _listed(words)).any(axis=0)
    return found


@lru_cache
def _listed(words: str) -> Array:
    return codes(words.split())[:, None]


def mixed(first: Array, *others: Array) -> Array:
    """One code for each combination of values."""
    result = first.astype(np.uint32)
    for other in others:
        result ^= result >> 15
        result *= _ODD
        result += other.astype(np.uint32, copy=False)
    return result


def magnitude(counts: Array) -> Array:
    """0 for 0, 1 for 1, 2 for 2 and 3, 3 for 4 to 7, and so on."""
    exponents: Array = np.frexp(np.maximum(counts, 0))[1]
    return exponents


def running(values: Array) -> Array:
    """Sums such that `sums[end] - sums[start]` is that of a slice."""
    return np.concatenate([[0], np.cumsum(values)])


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every position in these ranges, after the number of the range that it lies in."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - running(lengths)[:-1])[owners]


def firsts(groups: Array) -> Array:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.concatenate([np.ones(min(len(groups), 1), bool), groups[1:] != groups[:-1]]))


def places(groups: Array, scores: Array) -> Array:
    """The place of each score within its group, 0 for the highest. `groups` ascend."""
    result = np.empty(len(groups), np.intp)
    result[np.lexsort((-scores, groups))] = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return result


def latest(flags: Array) -> Array:
    """For each position, the last one up to it that is flagged, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))


def soonest(flags: Array) -> Array:
    """For each position, the first one from it on that is flagged, or the length."""
    return len(flags) - 1 - latest(flags[::-1])[::-1]


class Occurrences:
    """Where each value of a column occurs, for counting and finding its occurrences before a position."""

    def __init__(self, values: Array, positions: Array | None = None) -> None:
        self._sorted = np.sort(self._keys(values, np.arange(len(values)) if positions is None else positions))
        self.positions = (self._sorted & 0xFFFFFFFF).astype(np.intp)

    @staticmethod
    def _keys(values: Array, positions: Array | int) -> Array:
        keys: Array = (values.astype(np.uint64) << 32) | np.asarray(positions, np.uint64)
        return keys

    def slot(self, values: Array, position: Array | int) -> Array:
        """The index in `positions` of each value's first occurrence from `position` on."""
        return np.searchsorted(self._sorted, self._keys(values, position))

    def count(self, values: Array, start: Array | int = 0, end: Array | int = 0xFFFFFFFF) -> Array:
        counts: Array = self.slot(values, end) - self.slot(values, start)
        return counts

    def before(self, values: Array, position: Array, most: int) -> tuple[Array, Array]:
        """Pairs of an index into `values` and one of the `most` last places of that value before its position."""
        ends = self.slot(values, position)
        owners, slots = ranges(np.maximum(self.slot(values, 0), ends - most), ends)
        return owners, self.positions[slots]
