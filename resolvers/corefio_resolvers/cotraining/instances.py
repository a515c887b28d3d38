"""The labelled, held-out and unlabelled pairs of one kind of anaphor, as rows of features."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from corefio.sdk import FeatureSet, Pairs
from corefio_resolvers._arrays import Booleans, Integers, Matrix

_STRETCHES = 20


class Labelled(NamedTuple):
    """The rows are in text order, so that a stretch of rows comes from a stretch of text."""

    matrix: Matrix
    labels: Booleans

    def select(self, chosen: Booleans | Integers | slice) -> Self:
        return type(self)(self.matrix[chosen], self.labels[chosen])

    def joined(self, other: "Labelled") -> Self:
        return type(self)(np.concatenate([self.matrix, other.matrix]), np.concatenate([self.labels, other.labels]))

    def drawn(self, most: int, random: np.random.Generator) -> Self:
        return self.select(np.sort(random.permutation(len(self.labels))[:most]))

    def split(self, folds: int) -> tuple[Self, Self]:
        """The training pairs, and one held-out part in so many. Parts are long stretches, as near pairs are alike."""
        size = len(self.labels)
        is_held = np.arange(size) * _STRETCHES // max(size, 1) % folds == folds - 1
        return self.select(~is_held), self.select(is_held)


def drawn_rows(documents: Sequence[Pairs], features: FeatureSet, most: int, random: np.random.Generator) -> Matrix:
    """The features of so many random pairs, in random order. Those of the others are never computed."""
    starts = np.cumsum([0, *map(len, documents)])
    places = np.sort(random.choice(starts[-1], min(most, starts[-1]), replace=False))
    chosen = np.split(places, np.searchsorted(places, starts[1:]))
    rows = [
        features.matrix(pairs.select(own - start))
        for pairs, own, start in zip(documents, chosen, starts, strict=False)
        if len(own)
    ]
    return random.permutation(np.concatenate([np.empty((0, len(features.columns)), np.float32), *rows]))
