"""Explains each link by the constraints that support it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corefio.sdk import Pairs, Reason
from corefio_resolvers._arrays import Floats, Integers, Matrix
from corefio_resolvers.relaxation.constraints import ConstraintSet
from corefio_resolvers.relaxation.graph import WeighedEdges
from corefio_resolvers.relaxation.groups import Grouping
from corefio_resolvers.relaxation.model import RelaxationModel

_CONSTRAINTS_SHOWN = 3


@dataclass(frozen=True)
class LinkExplainer:
    """Explains one labelling. `balances` and `weighed` have one entry for each set of constraints in use."""

    model: RelaxationModel
    pairs: Pairs
    weighed: Sequence[WeighedEdges]
    balances: Sequence[float]
    labels: Integers

    def reasons(self) -> Iterator[Reason]:
        """Yields each linked mention's heaviest edge to an earlier member of its entity, and its heaviest group."""
        mentions, features = self.pairs.mentions, self.model.features
        edges = self._heaviest(0)
        links = self.pairs.select(edges)
        whys = self._described(0, features.matrix(links), self._weights(0)[edges])
        by_anaphor = dict(zip(links.anaphor.tolist(), zip(links.antecedent.tolist(), whys, strict=True), strict=True))
        groups = list(self._groups())
        first: dict[int, int] = {}
        for index, label in enumerate(self.labels.tolist()):
            if first.setdefault(label, index) != index:
                antecedent, why = by_anaphor.get(index, (first[label], "joined through other mentions of the entity"))
                more = [by_mention[index] for by_mention in groups if index in by_mention]
                yield Reason(mentions[index], mentions[antecedent], "\n".join([why, *more]))

    def _groups(self) -> Iterator[dict[int, str]]:
        """Yields, for each set of constraints over groups, the description of each mention's heaviest group."""
        mentions = self.pairs.mentions
        grouping = Grouping(self.pairs, self.weighed[0].confidences, self.model.features)
        for number in range(1, len(self.weighed)):
            edges = self._heaviest(number)
            ends = self.weighed[number].ends[edges]
            matrix = np.concatenate(list(grouping.matrices(np.sort(ends))))
            yield {
                row[-1]: f"in the group {', '.join(repr(mentions[index].text) for index in sorted(row))}: {why}"
                for row, why in zip(
                    ends.tolist(), self._described(number, matrix, self._weights(number)[edges]), strict=True
                )
            }

    def _weights(self, number: int) -> Floats:
        return self.weighed[number].weights(self.balances[number])

    def _heaviest(self, number: int) -> Integers:
        """Returns, for each mention that is pushed, the index of its heaviest edge inside its own entity."""
        ends, weights = self.weighed[number].ends, self._weights(number)
        edges = np.flatnonzero((self.labels[ends] == self.labels[ends[:, -1:]]).all(axis=1) & (weights > 0))
        edges = edges[np.lexsort((-weights[edges], ends[edges, -1]))]
        return edges[np.flatnonzero(np.diff(ends[edges, -1], prepend=-1))]

    def _described(self, number: int, matrix: Matrix, weights: Floats) -> Iterator[str]:
        constraints: ConstraintSet = self.model.sets[number]
        matched: list[list[int]] = [[] for _ in matrix]
        for rows, indices in constraints.matches(matrix):
            for row, index in zip(rows.tolist(), indices.tolist(), strict=True):
                matched[row].append(index)
        for weight, row_constraints in zip(weights, matched, strict=True):
            lines = list(constraints.lines(row_constraints, self.model.features.columns, self.balances[number]))
            noun = "constraint" if len(lines) == 1 else "constraints"
            heading = f"weight {weight:+.3f} from {len(lines)} {noun}"
            heading += ", the heaviest:" if len(lines) > _CONSTRAINTS_SHOWN else ":"
            yield "\n".join([heading, *lines[:_CONSTRAINTS_SHOWN]])
