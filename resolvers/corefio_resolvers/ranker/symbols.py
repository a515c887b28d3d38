"""Categorical features, and the vocabulary that numbers them. Only hashes are kept, never words."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from corefio_resolvers.ranker.arrays import Array, codes, mixed

Symbols = dict[str, Array]
"""For each feature's name, its value for each item."""


def hashed(symbols: Symbols) -> Array:
    """A row for each item, with a hash of each feature's name and value."""
    values = np.array([column.astype(np.uint32) for column in symbols.values()])
    return mixed(values, codes(symbols)[:, None]).T


class Vocabulary:
    """Numbers hashes from 1. Any that it does not know is 0."""

    def __init__(self, hashes: Array) -> None:
        self.hashes = hashes

    @classmethod
    def common_to(cls, texts: Iterable[Iterable[Array]], least: int) -> Self:
        """The hashes that occur in at least so many texts: what is peculiar to a text teaches nothing of others."""
        seen = [np.unique(np.concatenate([hashes.ravel() for hashes in text])) for text in texts]
        hashes, counts = np.unique(np.concatenate(seen), return_counts=True)
        return cls(hashes[counts >= min(least, 1 + len(seen) // 10)])

    def __len__(self) -> int:
        return len(self.hashes) + 1

    def numbers(self, hashes: Array) -> Array:
        # Column by column, successive searches take much the same path, which is far quicker.
        columns = hashes.T
        slots = np.searchsorted(self.hashes, columns, "right")
        known = np.concatenate([[0], self.hashes])[slots] == columns
        return np.ascontiguousarray((slots * known).T, np.int32)
