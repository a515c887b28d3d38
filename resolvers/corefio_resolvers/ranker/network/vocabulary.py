"""Categorical features, and the vocabulary that numbers them. It stores only hashes, never words."""

from collections.abc import Iterable
from typing import Self

import numpy as np

from corefio_resolvers.ranker.arrays import Array, codes, combined, masked

CategoricalFeatures = dict[str, Array]
"""Each feature's value for each item, by the feature's name."""

_BITS_WITHIN_BUCKET = 15


def hashed(features: CategoricalFeatures) -> Array:
    """Returns a row for each item, with one hash for each feature. The hash covers the name and the value."""
    values = np.stack(list(features.values()), dtype=np.uint32, casting="unsafe")
    return combined(values, codes(features)[:, None]).T


class Vocabulary:
    """Gives each known hash a number, starting at 1. Unknown hashes get 0."""

    def __init__(self, hashes: Array) -> None:
        self.hashes = hashes
        buckets = np.bincount(hashes >> _BITS_WITHIN_BUCKET, minlength=1 << 32 - _BITS_WITHIN_BUCKET)
        self._last_in_bucket = np.cumsum(buckets, dtype=np.int32)

    @classmethod
    def common_to(cls, texts: Iterable[Iterable[Array]], least: int) -> Self:
        """Keeps the hashes that occur in at least `least` texts, because rarer ones do not generalise.

        In a small corpus, fewer texts are enough.
        """
        seen = [np.unique(np.concatenate([hashes.ravel() for hashes in text])) for text in texts]
        hashes, counts = np.unique(np.concatenate(seen), return_counts=True)
        return cls(hashes[counts >= min(least, 1 + len(seen) // 10)])

    def __len__(self) -> int:
        return len(self.hashes) + 1

    def numbers(self, hashes: Array) -> Array:
        # Most hashes are alone in their bucket, so only a few need the much slower binary search.
        flat, padded = hashes.ravel(), np.concatenate([np.zeros(1, np.uint32), self.hashes])
        slots = self._last_in_bucket.take(flat >> _BITS_WITHIN_BUCKET)
        unsure = np.flatnonzero(padded.take(slots) > flat)
        slots[unsure] = np.searchsorted(self.hashes, flat[unsure], "right")
        slots = masked(slots, padded.take(slots) == flat)
        return slots.reshape(hashes.shape)
