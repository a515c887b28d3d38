"""Comparisons of a column's values for anaphors `i` and antecedents `j`."""

import numpy as np

from corefio_resolvers.ranker.arrays import Array, running


def same(column: Array, i: Array, j: Array) -> Array:
    """Equal, and not blank."""
    own = column[i]
    equal: Array = (own == column[j]) & (own != 0)
    return equal


def shared(one: Array, other: Array) -> Array:
    """How many words two signatures have in common. It may be too many, but never too few."""
    counts: Array = np.minimum(*np.bitwise_count(one & other))
    return counts


def both(signatures: Array, i: Array, j: Array) -> tuple[Array, Array]:
    return signatures.take(i, axis=1), signatures.take(j, axis=1)


def beyond(one: Array, other: Array) -> Array:
    """How many words of one signature the other lacks."""
    counts: Array = np.maximum(*np.bitwise_count(one & ~other))
    return counts


def between(flags: Array, i: Array, j: Array) -> Array:
    sums = running(flags)
    counts: Array = sums[i] - sums[1:][j]
    return counts


def alike_between(column: Array, i: Array, j: Array) -> tuple[Array, Array]:
    """How many mentions between the two have the anaphor's value, and how many the antecedent's."""
    order = np.argsort(column, kind="stable")
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    equal = column[i] == column[j]
    previous, following = np.full(len(order), -1), np.full(len(order), len(order))
    linked = column[order[1:]] == column[order[:-1]]
    previous[order[1:][linked]], following[order[:-1][linked]] = order[:-1][linked], order[1:][linked]
    steps = rank[i] - rank[j] - 1
    return np.where(equal, steps, previous[i] > j), np.where(equal, steps, following[j] < i)
