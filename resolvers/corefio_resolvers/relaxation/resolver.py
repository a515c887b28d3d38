"""The relaxation resolver. It weighs pairs and groups by the constraints that they match, and labels the graph."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from corefio import Document, sdk
from corefio.sdk import FeatureSet, Mentions, Pairs, Reason, TrainingData, TrainingReport
from corefio_resolvers._arrays import Integers
from corefio_resolvers._filtering import FilteringResolver, groups_by_label
from corefio_resolvers.relaxation.constraint_files import read_constraints
from corefio_resolvers.relaxation.explanations import LinkExplainer
from corefio_resolvers.relaxation.graph import WeighedEdges, graph_of, vertex_order
from corefio_resolvers.relaxation.labelling import Labelling
from corefio_resolvers.relaxation.model import RelaxationModel
from corefio_resolvers.relaxation.settings import RelaxationSettings
from corefio_resolvers.relaxation.training import KINDS, ConstraintLearner
from corefio_resolvers.sieve import SIEVE_FEATURES


class Relaxation(FilteringResolver):
    """Relaxation labelling of a graph that weighted constraints define, after RelaxCor.

    Each path of a decision tree becomes a constraint, without the conditions that do not help. Its weight is its
    precision in training minus `balance`. An edge between two mentions weighs the sum of the constraints that they
    match, and relaxation labelling then gives each mention an entity. Each of several trees has that share of the vote.

    These parts are our own: how groups of mentions are chosen and weighed, how support is scaled into [−1, 1], and that
    a long text is relaxed in blocks of 256 mentions.

    `tune` learns the constraints once for a whole grid of `balance` and `pruning`. By default it tries the paper's
    grid, which is 0 to 1 by 0.05 and 2 to 14 by 2.
    """

    Settings = RelaxationSettings
    settings: RelaxationSettings
    resolving_settings = ("balance", "group_balance", "pruning", "reordering", "initial", "entity_mention", "rounds")
    feature_sets: ClassVar = {"sieve": SIEVE_FEATURES}
    default_grid: ClassVar = {"balance": [step / 20 for step in range(21)], "pruning": list(range(2, 15, 2))}
    presets: ClassVar = {
        "relaxcor": {"trees": 1, "min_leaf": 40, "thinning": 5, "pruning": 6, "reordering": True, "initial": "new"}
    }

    _model: RelaxationModel

    def fit(self, data: TrainingData) -> TrainingReport:
        path, everything = self.settings.constraints, self._all_features()
        written = read_constraints(path, everything.columns) if path else []
        tested = {name.partition("(")[0] for constraint in written for name, _ in constraint.conditions}
        for_trees = FeatureSet([*KINDS, *self.features])
        features = FeatureSet(
            [*for_trees, *(feature for feature in everything if tested.intersection(feature.columns))]
        )
        data = self._fit_filter(data)
        sets = ConstraintLearner(self.settings, features, len(for_trees.columns), written).constraints(data.examples)
        self._model = RelaxationModel(features, sets)
        return TrainingReport(
            facts={
                "mentions": sum(len(example.mentions) for example in data),
                "constraints over pairs": len(sets[0].members),
                "constraints over groups": sum(len(constraint_set.members) for constraint_set in sets[1:]),
                **({"constraints in your file": len(written)} if written else {}),
            }
        )

    def resolve(self, document: Document, mentions: Mentions) -> sdk.Groups:
        pairs, weighed = self._weighed(mentions)
        return groups_by_label(pairs.mentions, self._labels(pairs.mentions, weighed))

    def rules(self) -> Iterator[str]:
        for constraints, balance in zip(self._model.sets, self._balances, strict=True):
            count = len(constraints.members)
            yield f"# {count:,} constraints over {constraints.size} mentions, at a balance of {balance:g}"
            yield from constraints.lines(range(count), self._model.features.columns, balance)

    def reasons(self, document: Document, mentions: Mentions) -> Iterator[Reason]:
        pairs, weighed = self._weighed(mentions)
        labels = self._labels(pairs.mentions, weighed)
        return LinkExplainer(self._model, pairs, weighed, self._balances, labels).reasons()

    def state(self) -> dict[str, Any]:
        return {**super().state(), **self._model.state()}

    def load_state(self, state: Mapping[str, Any]) -> None:
        super().load_state(state)
        self._model = RelaxationModel.from_state(state, self._all_features())

    def _all_features(self) -> FeatureSet:
        return FeatureSet(["all"], [*KINDS, *self.own_features], self.feature_sets)

    @property
    def _balances(self) -> list[float]:
        """The balance of each set of constraints."""
        return [self.settings.balance] + [self.settings.group_balance] * (len(self._model.sets) - 1)

    def _weighed(self, mentions: Mentions) -> tuple[Pairs, list[WeighedEdges]]:
        """Returns the pairs and their weights. They are cached, so that `tune` matches the constraints only once."""
        memory = mentions.derived(_memory)
        if self._model not in memory:
            pairs = sdk.candidate_pairs(self._filtered(mentions), self.settings.near, self.settings.far)
            memory.clear()
            memory[self._model] = pairs, self._model.weighed(pairs)
        pairs, weighed = memory[self._model]
        return pairs, weighed if self.settings.entity_mention else weighed[:1]

    def _labels(self, mentions: Mentions, weighed: list[WeighedEdges]) -> Integers:
        settings = self.settings
        order = vertex_order(mentions, settings.reordering)
        graph = graph_of(mentions, weighed, order, self._balances, settings.pruning)
        return Labelling(settings.initial, settings.rounds, seed=settings.seed).labels(graph)[np.argsort(order)]


def _memory(mentions: Mentions) -> dict[RelaxationModel, tuple[Pairs, list[WeighedEdges]]]:
    return {}
