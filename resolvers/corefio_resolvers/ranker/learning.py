"""Training a network to choose: a softmax over each group of options and "none"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.network import SYMBOLS, Batch, Network, Weights

_RATE = 0.008
_DECAY = 0.2
_MOMENTUM = 0.9
_SMOOTHING = 0.99
_TYPICAL_GROUPS = 200
_EPSILON = 1e-4
_EVIDENCE = 4e-3
_EVENNESS = 0.15


@dataclass(frozen=True)
class Lesson(Generic[Batch]):
    """A batch of options, the group of each (ascending), and which are right. If none in a group is, "none" is."""

    batch: Batch
    groups: Array
    right: Array


Course = Sequence[Sequence[Sequence[Lesson[Batch]]]]
"""For each text, for each of its versions, the lessons."""


def odds_of(scores: Array) -> Array:
    odds: Array = np.exp(np.clip(scores, -25, 25), dtype=np.float64)
    return odds


def probabilities(scores: Array, groups: Array) -> Array:
    """The softmax within each group. What its options leave of 1 is the probability of "none"."""
    odds = odds_of(scores)
    shares: Array = odds / (1 + np.bincount(groups, odds))[groups]
    return shares


def slope(scores: Array, groups: Array, right: Array) -> Array:
    """The gradient of −log P(any right option), mixed with that of the mean −log P(each right option).

    The first alone is content with the easiest antecedent, and learns nothing from the others.
    """
    odds = odds_of(scores) * right
    wanted = (1 - _EVENNESS) * odds / np.maximum(np.bincount(groups, odds), 1e-30)[groups]
    wanted += _EVENNESS * right / np.maximum(np.bincount(groups, right), 1)[groups]
    gradient: Array = (probabilities(scores, groups) - wanted).astype(scores.dtype)
    return gradient


def teach(
    network: Network[Batch], course: Course[Batch], epochs: int, random: np.random.Generator, pace: float = 1
) -> None:
    """Each epoch shows one version of every text, taking a text's versions in turn. `pace` scales the steps."""
    turns = [random.permutation(len(versions)) for versions in course]
    plan: list[Lesson[Batch]] = []
    for epoch in range(epochs):
        chosen = (versions[turn[epoch % len(turn)]] for versions, turn in zip(course, turns, strict=True))
        lessons = [lesson for version in chosen for lesson in version]
        plan += [lessons[index] for index in random.permutation(len(lessons))]
    optimiser = _Optimiser(network.weights)
    for step, lesson in enumerate(plan):
        scores = network.forward(lesson.batch, random)
        gradient = network.backward(lesson.batch, slope(scores, lesson.groups, lesson.right) / _TYPICAL_GROUPS)
        warming, cooling = (step + 1) / (0.05 * len(plan)), 1 - step / len(plan)
        optimiser.step(gradient, lesson.batch.used[0], pace * _RATE * min(warming, cooling))


class _Optimiser:
    """Adam with decoupled weight decay; for the symbols' embeddings, steps that grow with the evidence for a row.

    Adam would move a symbol that was seen once as far as one that was seen a hundred times, and so learn noise.
    """

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._means = {name: np.zeros_like(array) for name, array in weights.items() if name != SYMBOLS}
        self._squares = {name: np.zeros_like(array) for name, array in self._means.items()}
        self._steps = 0

    def step(self, gradient: Weights, symbols: Array, rate: float) -> None:
        self._steps += 1
        rows = gradient[SYMBOLS]
        size = np.sqrt(np.einsum("ij,ij->i", rows, rows) / rows.shape[1])
        self._weights[SYMBOLS][symbols] -= rows * (rate / (size + _EVIDENCE))[:, None]
        correction = (1 - _SMOOTHING**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for name, mean in self._means.items():
            change, square = gradient[name], self._squares[name]
            # The tiny terms keep the averages of dead units from becoming subnormal, which is very slow.
            mean += (change + 1e-20 - mean) * (1 - _MOMENTUM)
            square += (change * change + 1e-20 - square) * (1 - _SMOOTHING)
            self._weights[name] *= 1 - rate * _DECAY
            self._weights[name] -= mean * (rate * correction) / (np.sqrt(square) + _EPSILON)
