"""Relaxation labelling: finds a label for each vertex of a weighted graph.

A round updates all vertices at once: h[i,l] ← h[i,l]·(1 + S[i,l]), normalised over l. The support S[i,l] is the sum,
over the edges of vertex i, of the edge's weight times the probability that all its other ends have the label l.

We differ from the papers in three ways:

- S is divided by the larger of the sums of the vertex's positive and negative weights, so that it lies in [-1, 1].
- A vertex can take only the labels that positive edges lead to.
- A long text is relaxed in blocks, each after the earlier blocks have settled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefio_resolvers._arrays import Floats, Integers

InitialState = Literal["new", "equiprobable", "random", "informed"]

_BLOCK = 256
_OWN_SUPPORT = 1e-3
_LEAST_CONFIDENCE = 0.01
_FLOOR = 1e-4
_STILL_GAINING = 1.05


class Edges(NamedTuple):
    """Each row of `ends` pushes its last vertex towards the label that the others share, or away from it."""

    ends: Integers
    weights: Floats

    def select(self, chosen: NDArray[np.bool_] | Integers | slice) -> "Edges":
        return Edges(self.ends[chosen], self.weights[chosen])


class Graph(NamedTuple):
    """A weighted graph. The first item of `edges` holds the pairs. All edges are sorted by their highest vertex."""

    edges: Sequence[Edges]
    confidences: Floats
    """The probability that each pair corefers, which the informed state starts from."""
    is_pronoun: NDArray[np.bool_]


class _SupportTerms(NamedTuple):
    """The terms of the support: for each edge and label, the slot it supports, the slots to multiply and a weight."""

    target: Integers
    sources: Integers
    weights: Floats
    edge: Integers


@dataclass(frozen=True)
class Labelling:
    initial: InitialState = "new"
    rounds: int = 2000
    tolerance: float = 0.001
    seed: int = 0

    def labels(self, graph: Graph) -> Integers:
        """Returns, for each vertex, the vertex that starts its entity."""
        labels = np.arange(len(graph.is_pronoun))
        random = np.random.default_rng(self.seed)
        lasts = [edge_set.ends.max(axis=1) for edge_set in graph.edges]
        for start in range(0, len(labels), _BLOCK):
            stop = min(start + _BLOCK, len(labels))
            parts = [slice(*np.searchsorted(highest, (start, stop))) for highest in lasts]
            edges = [edge_set.select(part) for edge_set, part in zip(graph.edges, parts, strict=True)]
            block = _VertexBlock(edges, labels, start, stop)
            first = self._initial(block, graph.confidences[parts[0]], graph.is_pronoun, random)
            labels[start:stop] = block.likeliest(self._relaxed(block, block.normalised(first)))
        return labels

    def _initial(
        self, block: "_VertexBlock", confidences: Floats, is_pronoun: NDArray[np.bool_], random: np.random.Generator
    ) -> Floats:
        if self.initial == "new":
            return np.where(block.is_own & ~is_pronoun[block.vertices[block.row]], 2.0, 1.0)
        if self.initial == "random":
            return random.uniform(0.5, 1.5, len(block.row))
        if self.initial == "equiprobable":
            return np.ones(len(block.row))
        # A label starts with the confidence of the best pair that leads to it. A new entity gets the remainder.
        state = np.full(len(block.row), _LEAST_CONFIDENCE)
        np.maximum.at(state, block.terms[0].target, confidences[block.terms[0].edge])
        doubt = np.maximum(1 - np.maximum.reduceat(state, block.firsts), _LEAST_CONFIDENCE)
        return np.where(block.is_own, doubt[block.row], state)

    def _relaxed(self, block: "_VertexBlock", state: Floats) -> Floats:
        for _ in range(self.rounds):
            state, before = block.normalised(state * (1 + block.support(state))), state
            # A label that spreads along a long chain starts so small that its growth is below the tolerance.
            if np.abs(state - before).max() < self.tolerance and (state < _STILL_GAINING * before).all():
                break
        return state


class _VertexBlock:
    """The vertices from `start` to `stop`, and the settled earlier vertices that they have edges to.

    A slot is a pair of a vertex (`row`) and a label that it can take (`column`). A state has one probability per slot.
    """

    def __init__(self, edges: Sequence[Edges], labels: Integers, start: int, stop: int) -> None:
        self.size = stop - start
        self.vertices = np.unique(
            np.concatenate([np.arange(start, stop), *(edge_set.ends.ravel() for edge_set in edges)])
        )
        self.labels, current = np.unique(labels[self.vertices], return_inverse=True)
        local = [Edges(np.searchsorted(self.vertices, edge_set.ends), edge_set.weights) for edge_set in edges]
        reachable = _reachable(current, len(self.labels), local)
        self.row, self.column = np.nonzero(reachable)
        self.firsts = np.searchsorted(self.row, np.arange(len(current)))
        self.is_own = self.column == current[self.row]
        slots = (np.cumsum(reachable) - 1).reshape(reachable.shape)
        pushed = np.concatenate([edge_set.ends[:, -1] for edge_set in local])
        pulls = np.concatenate([edge_set.weights for edge_set in local])
        sums = [np.bincount(pushed, np.maximum(sign * pulls, 0), len(current)) for sign in (1, -1)]
        scale = np.maximum(*sums) + _OWN_SUPPORT
        self._own_support = np.where(self.is_own, _OWN_SUPPORT, 0.0) / scale[self.row]
        self.terms = []
        for ends, weights in local:
            edge, label = np.nonzero(reachable[ends].all(axis=1))
            members = np.ascontiguousarray(slots[ends[edge], label[:, None]].T)
            self.terms.append(_SupportTerms(members[-1], members[:-1], (weights / scale[ends[:, -1]])[edge], edge))

    def support(self, state: Floats) -> Floats:
        support: Floats = self._own_support.copy()
        for target, sources, influence, _ in self.terms:
            for source in sources:
                influence = influence * state[source]
            support += np.bincount(target, influence, len(state))
        return support

    def normalised(self, state: Floats) -> Floats:
        # The floor lets a label that has lost for many rounds come back soon.
        normalised: Floats = np.maximum(state / np.add.reduceat(state, self.firsts)[self.row], _FLOOR)
        return normalised

    def likeliest(self, state: Floats) -> Integers:
        """Returns each vertex's likeliest label. The latest wins a tie, so an unsupported vertex starts an entity."""
        best = np.lexsort((-self.column, -state, self.row))[self.firsts]
        labels: Integers = self.labels[self.column[best[-self.size :]]]
        return labels


def _reachable(current: Integers, labels: int, edges: Sequence[Edges]) -> NDArray[np.bool_]:
    """Returns which labels (columns) each vertex (row) can take."""
    reachable: NDArray[np.bool_] = current[:, None] == np.arange(labels)
    attracting = [edge_set.ends[edge_set.weights > 0] for edge_set in edges]
    # A label that several vertices share is one that the earliest of them can take.
    codes = np.unique(np.concatenate([ends[:, -1] * len(current) + ends.min(axis=1) for ends in attracting]))
    for code in codes.tolist():
        later, earlier = divmod(code, len(current))
        reachable[later] |= reachable[earlier]
    return reachable
