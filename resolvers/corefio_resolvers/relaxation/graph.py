"""The graph to label, made from the constraints that the mentions match: balance, reordering and pruning."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from corefio.sdk import FeatureSet, Kind, Mentions, Pairs
from corefio_resolvers._arrays import Floats, Integers, ranks
from corefio_resolvers.relaxation.constraints import ConstraintSet
from corefio_resolvers.relaxation.groups import Grouping
from corefio_resolvers.relaxation.labelling import Edges, Graph


class Weighed(NamedTuple):
    """Rows of mentions, the pushed one last, and the sums over the constraints that each row matches."""

    ends: Integers
    gains: Floats
    costs: Floats

    @classmethod
    def of_pairs(cls, pairs: Pairs, features: FeatureSet, constraints: ConstraintSet) -> Self:
        gains, costs = np.hstack([constraints.sums(features.matrix(batch)) for batch in pairs.batches()])
        return cls(np.column_stack([pairs.antecedent, pairs.anaphor]), gains, costs)

    @classmethod
    def of_groups(cls, grouping: Grouping, constraints: ConstraintSet) -> Self:
        groups = grouping.groups(constraints.size)
        gains, costs = np.hstack([constraints.sums(matrix) for matrix in grouping.matrices(groups)])
        return cls(pushed_last(groups, constraints.pushed), gains, costs)

    @property
    def confidences(self) -> Floats:
        """The mean precision of the learned constraints, moved by those whose weight is given."""
        return np.clip(self.gains / np.maximum(self.costs, 1), 0, 1)

    def weights(self, balance: float) -> Floats:
        return self.gains - balance * self.costs


def pushed_last(groups: Integers, pushed: int) -> Integers:
    return np.column_stack([np.delete(groups, pushed, axis=1), groups[:, pushed]])


def vertex_order(mentions: Mentions, reordering: bool) -> Integers:
    """The mention at each vertex: in text order, or names, nominals and pronouns, each in text order."""
    return np.argsort(mentions.array("kind"), kind="stable") if reordering else np.arange(len(mentions))


def graph_of(
    mentions: Mentions, weighed: Sequence[Weighed], order: Integers, balances: Sequence[float], pruning: int
) -> Graph:
    """The first of `weighed` holds the pairs."""
    vertex = np.argsort(order)
    pairs, *groups = (
        Edges(vertex[each.ends], each.weights(balance)) for each, balance in zip(weighed, balances, strict=False)
    )
    pairs = pairs._replace(ends=np.sort(pairs.ends))
    kept = _kept(pairs, pruning)
    edges = [pairs.select(kept), *(each.select(_kept(each, pruning)) for each in groups)]
    return Graph(edges, weighed[0].confidences[kept], mentions.array("kind")[order] == Kind.PRONOUN)


def _kept(edges: Edges, pruning: int) -> Integers:
    """The places of the edges that pruning leaves, by their highest vertex."""
    pushed, weights = edges.ends[:, -1], edges.weights
    is_kept = weights != 0
    if pruning:
        is_kept &= np.where(weights > 0, ranks(pushed, -weights), ranks(pushed, weights)) < pruning // 2
    places = np.flatnonzero(is_kept)
    return places[np.argsort(edges.ends[places].max(axis=1), kind="stable")]
