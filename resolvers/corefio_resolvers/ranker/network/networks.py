"""Two small networks, with explicit formulas for their gradients.

Both give scores to options, and the option "none of these" always has the score 0. `ItemNetwork` sees an option as a
bag of categorical features. `PairNetwork` sees the bags of two mentions, and the features of the pair.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from scipy.sparse import csc_array, csr_array

from corefio_resolvers.ranker.arrays import Array, masked
from corefio_resolvers.ranker.network.pair_inputs import PairInputs

Weights = dict[str, Array]
Shapes = dict[str, tuple[int, ...]]

EMBEDDINGS = "symbols"
"""The key under which model files keep the embeddings. Their gradient has only the rows that a batch uses."""


@dataclass(frozen=True)
class Items:
    """Each item is a row of its categorical features, as the vocabulary numbers them."""

    features: Array

    @cached_property
    def used(self) -> tuple[Array, Array]:
        """The distinct features in the batch, and `features` as indices into that list."""
        rows, local = np.unique(self.features, return_inverse=True)
        return rows, local.astype(np.int32)


@dataclass(frozen=True)
class ItemPairs(Items):
    """Pairs of indices into the items."""

    anaphor: Array
    antecedent: Array
    pair_inputs: PairInputs


Inputs = TypeVar("Inputs", bound=Items)


class NumpyNetwork(Generic[Inputs]):
    """The base of both networks. Given a generator, `forward` applies dropout and saves values for `backward`."""

    _FEATURE_DROPOUT = 0.15
    _UNIT_DROPOUT = 0.2

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._saved: dict[str, Array] = {}

    @staticmethod
    def initial(shapes: Shapes, random: np.random.Generator) -> Weights:
        def scale(name: str, shape: tuple[int, ...]) -> float:
            if name == EMBEDDINGS:
                return 0.03
            return 0 if name.endswith("bias") else float(shape[0] ** -0.5)

        return {name: random.normal(0, scale(name, shape), shape).astype(np.float32) for name, shape in shapes.items()}

    def forward(self, batch: Inputs, random: np.random.Generator | None = None) -> Array:
        raise NotImplementedError

    def backward(self, batch: Inputs, upstream: Array) -> Weights:
        """Returns the gradient of the weights, given the gradient of the scores of the last `forward`."""
        raise NotImplementedError

    def _encode(self, batch: Inputs, random: np.random.Generator | None) -> Array:
        table = self.weights[EMBEDDINGS]
        if random is None:
            present = np.ones(batch.features.shape, table.dtype)
            return _rectified(_bags(batch.features, present, len(table)) @ table)
        present = _dropout(batch.features.shape, self._FEATURE_DROPOUT, random)
        summed = _bags(batch.features, present, len(table)) @ table
        gate = masked(_dropout(summed.shape, self._UNIT_DROPOUT, random), summed > 0)
        self._saved = {"present": present, "gate": gate}
        encoded: Array = summed * gate
        return encoded

    def _embedding_gradient(self, batch: Inputs, upstream: Array) -> Array:
        rows, local = batch.used
        gradient: Array = _bags(local, self._saved["present"], len(rows)).T @ (upstream * self._saved["gate"])
        return gradient

    def _head(self, name: str, inputs: Array, keep: bool) -> Array:
        """Applies a hidden layer and an output layer, and returns the scores."""
        hidden = inputs @ self.weights[name]
        hidden += self.weights[f"{name}_bias"]
        _rectified(hidden)
        if keep:
            self._saved |= {f"{name}_in": inputs, name: hidden}
        scores: Array = hidden @ self.weights[f"{name}_out"]
        return scores

    def _head_backward(self, name: str, upstream: Array, gradient: Weights) -> Array:
        hidden = self._saved[name]
        inner = masked(np.outer(upstream, self.weights[f"{name}_out"]), hidden > 0)
        gradient[f"{name}_out"] = upstream @ hidden
        gradient[f"{name}_bias"] = inner.sum(axis=0)
        gradient[name] = self._saved[f"{name}_in"].T @ inner
        outer: Array = inner @ self.weights[name].T
        return outer


class ItemNetwork(NumpyNetwork[Items]):
    @staticmethod
    def shapes(features: int, width: int) -> Shapes:
        return {EMBEDDINGS: (features, width), **_head_shapes("item", width, width)}

    def forward(self, batch: Items, random: np.random.Generator | None = None) -> Array:
        return self._head("item", self._encode(batch, random), random is not None)

    def backward(self, batch: Items, upstream: Array) -> Weights:
        gradient: Weights = {}
        gradient[EMBEDDINGS] = self._embedding_gradient(batch, self._head_backward("item", upstream, gradient))
        return gradient


class PairNetwork(NumpyNetwork[ItemPairs]):
    """score(i, j) = link(relu(A·mᵢ + B·mⱼ + C·(U·mᵢ ∘ V·mⱼ) + D·xᵢⱼ)) − new(mᵢ), for encoded mentions m."""

    _FEATURE_DROPOUT = 0.35
    _UNIT_DROPOUT = 0.3

    @staticmethod
    def shapes(features: int, inputs: int, width: int) -> Shapes:
        narrow, products = width // 2, math.ceil(width / 4)
        return {
            EMBEDDINGS: (features, narrow),
            "anaphor": (narrow, width),
            "antecedent": (narrow, width),
            "anaphor_factor": (narrow, products),
            "antecedent_factor": (narrow, products),
            "product": (products, width),
            "inputs": (inputs, width),
            "pair_bias": (width,),
            **_head_shapes("link", width, narrow),
            **_head_shapes("new", narrow, narrow),
        }

    def forward(self, batch: ItemPairs, random: np.random.Generator | None = None) -> Array:
        weights, training = self.weights, random is not None
        mentions, inputs = self._encode(batch, random), batch.pair_inputs.inputs()
        left = (mentions @ weights["anaphor_factor"]).take(batch.anaphor, axis=0)
        right = (mentions @ weights["antecedent_factor"]).take(batch.antecedent, axis=0)
        hidden = inputs @ weights["inputs"]
        hidden += (left * right) @ weights["product"]
        hidden += (mentions @ weights["anaphor"] + weights["pair_bias"]).take(batch.anaphor, axis=0)
        hidden += (mentions @ weights["antecedent"]).take(batch.antecedent, axis=0)
        if training:
            self._saved |= {"inputs": inputs, "left": left, "right": right}
        link = self._head("link", _rectified(hidden), training)
        scores: Array = link - self._head("new", mentions, training)[batch.anaphor]
        return scores

    def backward(self, batch: ItemPairs, upstream: Array) -> Weights:
        weights, saved, mentions = self.weights, self._saved, self._saved["new_in"]
        by_anaphor, by_antecedent = _summing(batch.anaphor, len(mentions)), _summing(batch.antecedent, len(mentions))
        gradient: Weights = {}
        hidden = masked(self._head_backward("link", upstream, gradient), saved["link_in"] > 0)
        product = hidden @ weights["product"].T
        projections = {
            "anaphor": by_anaphor @ hidden,
            "antecedent": by_antecedent @ hidden,
            "anaphor_factor": by_anaphor @ (product * saved["right"]),
            "antecedent_factor": by_antecedent @ (product * saved["left"]),
        }
        gradient["inputs"] = saved["inputs"].T @ hidden
        gradient["product"] = (saved["left"] * saved["right"]).T @ hidden
        gradient["pair_bias"] = projections["anaphor"].sum(axis=0)
        encoded = self._head_backward("new", -(by_anaphor @ upstream), gradient)
        for name, projected in projections.items():
            gradient[name] = mentions.T @ projected
            encoded += projected @ weights[name].T
        gradient[EMBEDDINGS] = self._embedding_gradient(batch, encoded)
        return gradient


def _head_shapes(name: str, inputs: int, width: int) -> Shapes:
    return {name: (inputs, width), f"{name}_bias": (width,), f"{name}_out": (width,)}


def _rectified(values: Array) -> Array:
    rectified: Array = np.maximum(values, 0, out=values)
    return rectified


def _dropout(shape: tuple[int, ...], rate: float, random: np.random.Generator) -> Array:
    """Returns 0 for each dropped unit, and for the others a factor that makes up for them."""
    is_kept = random.random(shape, np.float32) >= rate
    return masked(np.array(1 / (1 - rate), np.float32), is_kept)


def _bags(features: Array, values: Array, vocabulary: int) -> csr_array:
    count, length = features.shape
    starts = np.arange(count + 1, dtype=np.int32) * length
    return csr_array((values.ravel(), features.ravel(), starts), shape=(count, vocabulary))


def _summing(targets: Array, count: int) -> csc_array:
    """Returns a matrix that adds up rows: row k of the other factor is added to row `targets[k]` of the product."""
    pairs = len(targets)
    return csc_array((np.ones(pairs, np.float32), targets, np.arange(pairs + 1)), shape=(count, pairs))
