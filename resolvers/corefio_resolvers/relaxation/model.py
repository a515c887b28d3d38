"""What was learned: the constraints, and the features that they test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from corefio.sdk import FeatureSet, Pairs
from corefio_resolvers.relaxation.constraints import ConstraintSet
from corefio_resolvers.relaxation.graph import Weighed
from corefio_resolvers.relaxation.groups import Grouping


@dataclass(frozen=True, eq=False)
class Model:
    features: FeatureSet
    sets: Sequence[ConstraintSet]
    """The sets of constraints, of which the first is over pairs."""

    def weighed(self, pairs: Pairs) -> list[Weighed]:
        """What the mentions match of each set of constraints."""
        over_pairs = Weighed.of_pairs(pairs, self.features, self.sets[0])
        grouping = Grouping(pairs, over_pairs.confidences, self.features)
        return [over_pairs, *(Weighed.of_groups(grouping, each) for each in self.sets[1:])]

    def state(self) -> dict[str, Any]:
        return {"features": list(self.features.versions.items()), "sets": [each.state() for each in self.sets]}

    @classmethod
    def from_state(cls, state: Mapping[str, Any], known: FeatureSet) -> Self:
        """Raises ValueError unless it holds constraints over features that are still as they were."""
        for name, version in state["features"]:
            if known.versions.get(name) != version:
                raise ValueError(f"the feature {name} has changed")
        features = FeatureSet([name for name, _ in state["features"]], list(known))
        sets = [ConstraintSet.from_state(each, features.columns) for each in state["sets"]]
        if [each.size == 2 for each in sets] != [True] + [False] * (len(sets) - 1):
            raise ValueError("its first constraints, and no others, should be over pairs")
        return cls(features, sets)
