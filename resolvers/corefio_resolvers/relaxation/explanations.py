"""The constraints behind each link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corefio.sdk import Pairs, Reason
from corefio_resolvers._arrays import Floats, Integers, Matrix
from corefio_resolvers.relaxation.constraints import ConstraintSet
from corefio_resolvers.relaxation.graph import Weighed
from corefio_resolvers.relaxation.groups import Grouping
from corefio_resolvers.relaxation.model import Model

_CONSTRAINTS_SHOWN = 3


@dataclass(frozen=True)
class Explanation:
    """`balances` and `weighed` have one entry for each set of constraints in use."""

    model: Model
    pairs: Pairs
    weighed: Sequence[Weighed]
    balances: Sequence[float]
    labels: Integers

    def reasons(self) -> Iterator[Reason]:
        """A mention's reasons are its heaviest edge to an earlier member of its entity, and its heaviest group."""
        mentions, features = self.pairs.mentions, self.model.features
        places = self._heaviest(0)
        links = self.pairs.select(places)
        whys = self._described(0, features.matrix(links), self._weights(0)[places])
        found = dict(zip(links.anaphor.tolist(), zip(links.antecedent.tolist(), whys, strict=True), strict=True))
        groups = list(self._groups())
        first: dict[int, int] = {}
        for place, label in enumerate(self.labels.tolist()):
            if first.setdefault(label, place) != place:
                antecedent, why = found.get(place, (first[label], "joined through other mentions of the entity"))
                more = [each[place] for each in groups if place in each]
                yield Reason(mentions[place], mentions[antecedent], "\n".join([why, *more]))

    def _groups(self) -> Iterator[dict[int, str]]:
        mentions = self.pairs.mentions
        grouping = Grouping(self.pairs, self.weighed[0].confidences, self.model.features)
        for number in range(1, len(self.weighed)):
            places = self._heaviest(number)
            ends = self.weighed[number].ends[places]
            matrix = np.concatenate(list(grouping.matrices(np.sort(ends))))
            yield {
                row[-1]: f"in the group {', '.join(repr(mentions[each].text) for each in sorted(row))}: {why}"
                for row, why in zip(
                    ends.tolist(), self._described(number, matrix, self._weights(number)[places]), strict=True
                )
            }

    def _weights(self, number: int) -> Floats:
        return self.weighed[number].weights(self.balances[number])

    def _heaviest(self, number: int) -> Integers:
        """The heaviest edge within the entity of each mention that is pushed."""
        ends, weights = self.weighed[number].ends, self._weights(number)
        places = np.flatnonzero((self.labels[ends] == self.labels[ends[:, -1:]]).all(axis=1) & (weights > 0))
        places = places[np.lexsort((-weights[places], ends[places, -1]))]
        return places[np.flatnonzero(np.diff(ends[places, -1], prepend=-1))]

    def _described(self, number: int, matrix: Matrix, weights: Floats) -> Iterator[str]:
        constraints: ConstraintSet = self.model.sets[number]
        matched: list[list[int]] = [[] for _ in matrix]
        for rows, places in constraints.matches(matrix):
            for row, place in zip(rows.tolist(), places.tolist(), strict=True):
                matched[row].append(place)
        for weight, own in zip(weights, matched, strict=True):
            lines = list(constraints.lines(own, self.model.features.columns, self.balances[number]))
            heading = f"weight {weight:+.3f} from {len(lines)} constraint{'s' * (len(lines) != 1)}"
            heading += ", the heaviest:" if len(lines) > _CONSTRAINTS_SHOWN else ":"
            yield "\n".join([heading, *lines[:_CONSTRAINTS_SHOWN]])
