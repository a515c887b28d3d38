"""Training a network to choose: a softmax over each group of options and "none", optimised by Adam."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.network import SYMBOLS, Batch, Network, Weights

_RATE = 0.004
_DECAY = 0.05
_MOMENTUM = 0.9
_SMOOTHING = 0.99
_TYPICAL_GROUPS = 200
_EPSILON = 1e-4


@dataclass(frozen=True)
class Lesson(Generic[Batch]):
    """A batch of options, the group of each (ascending), and which are right. If none in a group is, "none" is."""

    batch: Batch
    groups: Array
    right: Array


Course = Sequence[Sequence[Sequence[Lesson[Batch]]]]
"""For each text, for each of its versions, the lessons."""


def probabilities(scores: Array, groups: Array) -> Array:
    """The softmax within each group. What its options leave of 1 is the probability of "none"."""
    odds = np.exp(np.clip(scores, -40, 40), dtype=np.float64)
    shares: Array = odds / (1 + np.bincount(groups, odds))[groups]
    return shares


def slope(scores: Array, groups: Array, right: Array) -> Array:
    """The gradient of −log P(any right option), summed over the groups."""
    odds = np.exp(np.clip(scores, -40, 40), dtype=np.float64) * right
    wanted = odds / np.maximum(np.bincount(groups, odds), 1e-30)[groups]
    gradient: Array = (probabilities(scores, groups) - wanted).astype(scores.dtype)
    return gradient


def teach(network: Network[Batch], course: Course[Batch], epochs: int, random: np.random.Generator) -> None:
    """Each epoch shows one version of every text, taking a text's versions in turn."""
    turns = [random.permutation(len(versions)) for versions in course]
    plan: list[Lesson[Batch]] = []
    for epoch in range(epochs):
        chosen = (versions[turn[epoch % len(turn)]] for versions, turn in zip(course, turns, strict=True))
        lessons = [lesson for version in chosen for lesson in version]
        plan += [lessons[index] for index in random.permutation(len(lessons))]
    optimiser = _Adam(network.weights)
    for step, lesson in enumerate(plan):
        scores = network.forward(lesson.batch, random)
        gradient = network.backward(lesson.batch, slope(scores, lesson.groups, lesson.right) / _TYPICAL_GROUPS)
        warming, cooling = (step + 1) / (0.05 * len(plan)), 1 - step / len(plan)
        optimiser.step(gradient, lesson.batch.used[0], _RATE * min(warming, cooling))


class _Adam:
    """Adam with decoupled weight decay. Of the symbols' embeddings, only the rows in use are touched."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._means = {name: np.zeros_like(array) for name, array in weights.items()}
        self._squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self._steps = 0

    def step(self, gradient: Weights, symbols: Array, rate: float) -> None:
        self._steps += 1
        correction = (1 - _SMOOTHING**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for name, change in gradient.items():
            rows = symbols if name == SYMBOLS else slice(None)
            # The tiny terms keep the averages of dead units from becoming subnormal, which is very slow.
            mean = self._means[name][rows] * _MOMENTUM + (change + 1e-20) * (1 - _MOMENTUM)
            square = self._squares[name][rows] * _SMOOTHING + (change * change + 1e-20) * (1 - _SMOOTHING)
            self._means[name][rows], self._squares[name][rows] = mean, square
            update = mean * (rate * correction) / (np.sqrt(square) + _EPSILON)
            self._weights[name][rows] = self._weights[name][rows] * (1 - rate * _DECAY) - update
