"""The iteration: from a weighted graph to a label for each vertex.

A round moves every vertex at once: h[i,l] ← h[i,l]·(1 + S[i,l]), normalised over l, where S[i,l] adds up each edge's
weight times the probability that all its other ends have the label l.

Ours: S is divided by the sum of the vertex's positive or of its negative weights, the larger, which brings it into
[-1, 1]; a vertex holds only the labels that positive edges lead to; and a long text is relaxed in blocks, each after
the ones before it have settled.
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
    """Edges are sorted by their highest vertex. The first `Edges` are those of pairs, which push the later one."""

    edges: Sequence[Edges]
    confidences: Floats
    """The probability that each pair corefers, which the informed state starts from."""
    is_pronoun: NDArray[np.bool_]


class _Terms(NamedTuple):
    """Each edge and label gives a term: the slot supported, the slots to multiply, and the weight."""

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
        """The vertex that starts each vertex's entity."""
        labels = np.arange(len(graph.is_pronoun))
        random = np.random.default_rng(self.seed)
        lasts = [each.ends.max(axis=1) for each in graph.edges]
        for start in range(0, len(labels), _BLOCK):
            stop = min(start + _BLOCK, len(labels))
            parts = [slice(*np.searchsorted(each, (start, stop))) for each in lasts]
            edges = [each.select(part) for each, part in zip(graph.edges, parts, strict=True)]
            block = _Block(edges, labels, start, stop)
            first = self._initial(block, graph.confidences[parts[0]], graph.is_pronoun, random)
            labels[start:stop] = block.likeliest(self._relaxed(block, block.normalised(first)))
        return labels

    def _initial(
        self, block: "_Block", confidences: Floats, is_pronoun: NDArray[np.bool_], random: np.random.Generator
    ) -> Floats:
        if self.initial == "new":
            return np.where(block.is_own & ~is_pronoun[block.vertices[block.row]], 2.0, 1.0)
        if self.initial == "random":
            return random.uniform(0.5, 1.5, len(block.row))
        if self.initial == "equiprobable":
            return np.ones(len(block.row))
        # A label is as likely as the surest pair that leads to it, and a new entity as likely as that pair is wrong.
        state = np.full(len(block.row), _LEAST_CONFIDENCE)
        np.maximum.at(state, block.terms[0].target, confidences[block.terms[0].edge])
        doubt = np.maximum(1 - np.maximum.reduceat(state, block.firsts), _LEAST_CONFIDENCE)
        return np.where(block.is_own, doubt[block.row], state)

    def _relaxed(self, block: "_Block", state: Floats) -> Floats:
        for _ in range(self.rounds):
            state, before = block.normalised(state * (1 + block.support(state))), state
            # A label on its way down a long chain is at first too unlikely for its moves to pass the tolerance.
            if np.abs(state - before).max() < self.tolerance and (state < _STILL_GAINING * before).all():
                break
        return state


class _Block:
    """The vertices from `start` to `stop`, and the settled ones that they point to. A slot is a vertex with a label."""

    def __init__(self, edges: Sequence[Edges], labels: Integers, start: int, stop: int) -> None:
        self.size = stop - start
        self.vertices = np.unique(np.concatenate([np.arange(start, stop), *(each.ends.ravel() for each in edges)]))
        self.labels, own = np.unique(labels[self.vertices], return_inverse=True)
        local = [Edges(np.searchsorted(self.vertices, each.ends), each.weights) for each in edges]
        reachable = _reachable(own, len(self.labels), local)
        self.row, self.column = np.nonzero(reachable)
        self.firsts = np.searchsorted(self.row, np.arange(len(own)))
        self.is_own = self.column == own[self.row]
        slots = (np.cumsum(reachable) - 1).reshape(reachable.shape)
        pushed = np.concatenate([each.ends[:, -1] for each in local])
        pulls = np.concatenate([each.weights for each in local])
        sums = [np.bincount(pushed, np.maximum(sign * pulls, 0), len(own)) for sign in (1, -1)]
        scale = np.maximum(*sums) + _OWN_SUPPORT
        self._own_support = self.is_own * _OWN_SUPPORT / scale[self.row]
        self.terms = []
        for ends, weights in local:
            edge, label = np.nonzero(reachable[ends].all(axis=1))
            members = np.ascontiguousarray(slots[ends[edge], label[:, None]].T)
            self.terms.append(_Terms(members[-1], members[:-1], (weights / scale[ends[:, -1]])[edge], edge))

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
        """The latest of equally likely labels wins, so a vertex with no reason to join starts an entity."""
        best = np.lexsort((-self.column, -state, self.row))[self.firsts]
        labels: Integers = self.labels[self.column[best[-self.size :]]]
        return labels


def _reachable(own: Integers, labels: int, edges: Sequence[Edges]) -> NDArray[np.bool_]:
    reachable: NDArray[np.bool_] = own[:, None] == np.arange(labels)
    attracting = [each.ends[each.weights > 0] for each in edges]
    # A label that several vertices share is one that the earliest of them can take.
    codes = np.unique(np.concatenate([ends[:, -1] * len(own) + ends.min(axis=1) for ends in attracting]))
    for code in codes.tolist():
        later, earlier = divmod(code, len(own))
        reachable[later] |= reachable[earlier]
    return reachable
