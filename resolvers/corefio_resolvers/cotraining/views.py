"""Two views of a pair: disjoint sets of features chosen greedily, a tree on each, and the two combined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from corefio.sdk import DecisionTree, FeatureSet
from corefio_resolvers._arrays import Floats, Matrix
from corefio_resolvers.cotraining.instances import Labelled

_LEAST_GAIN = 0.002
_LEAF_ON_TRIAL = 3
_BITS_FOR_A_SPLIT = 5.0


class View(NamedTuple):
    features: tuple[str, ...]
    columns: list[int]

    @classmethod
    def of(cls, names: Sequence[str], features: FeatureSet) -> Self:
        return cls(tuple(names), features.columns_of(names))


@dataclass(frozen=True)
class Learner:
    min_leaf: int
    seed: int

    def tree(self, data: Labelled) -> DecisionTree:
        return DecisionTree.fit(data.matrix, data.labels, min_leaf=self.min_leaf, seed=self.seed)

    def views(self, data: Labelled, features: FeatureSet) -> tuple[View, View]:
        """In turn each view takes the feature that helps it most, until none is left or none helps either.

        Ours: help is a fall in the log loss of two-fold cross-validation. By F1, most single features would tie at 0.
        """
        halves = data.split(2)
        chosen: tuple[list[str], list[str]] = ([], [])
        losses, left, growing = [np.inf, np.inf], list(features.names), [0, 1]
        while left and growing:
            side = growing.pop(0)
            tried = [self._loss(halves, features.columns_of([*chosen[side], name])) for name in left]
            if min(tried) < losses[side] * (1 - _LEAST_GAIN):
                losses[side] = min(tried)
                chosen[side].append(left.pop(int(np.argmin(tried))))
                growing.append(side)
        return View.of(chosen[0], features), View.of(chosen[1], features)

    def _loss(self, halves: tuple[Labelled, Labelled], columns: list[int]) -> float:
        one, other = (Labelled(half.matrix[:, columns], half.labels) for half in halves)
        loss = 0.0
        for seen, unseen in ((one, other), (other, one)):
            if len(seen.labels):
                # Small leaves, or a rare and sure feature could not show; pruned, or a distance would only overfit.
                pruning = _BITS_FOR_A_SPLIT / len(seen.labels)
                tree = DecisionTree.fit(*seen, min_leaf=_LEAF_ON_TRIAL, pruning=pruning, seed=self.seed)
                probabilities = tree.probabilities(unseen.matrix)
                loss -= np.log(np.where(unseen.labels, probabilities, 1 - probabilities)).sum()
        return loss


class Classifier(NamedTuple):
    """A tree for each view."""

    views: Sequence[View]
    trees: Sequence[DecisionTree]

    def opinions(self, matrix: Matrix) -> list[Floats]:
        return [tree.probabilities(matrix[:, view.columns]) for view, tree in zip(self.views, self.trees, strict=True)]

    def probabilities(self, matrix: Matrix) -> Floats:
        return combined(*self.opinions(matrix))

    def state(self) -> dict[str, Any]:
        return {"views": [view.features for view in self.views], "trees": [tree.state() for tree in self.trees]}

    @classmethod
    def from_state(cls, state: Mapping[str, Any], features: FeatureSet) -> Self:
        """Raises ValueError unless it holds two trees over these features."""
        views = [View.of(names, features) for names in state["views"]]
        if len(views) != 2 or not all(set(view.features) <= set(features.names) for view in views):
            raise ValueError("it does not hold two views of its features")
        trees = zip(state["trees"], views, strict=True)
        return cls(views, [DecisionTree.from_state(tree, len(view.columns)) for tree, view in trees])


def combined(one: Floats, other: Floats) -> Floats:
    return (one + other) / 2
