"""Co-training the model of one kind of anaphor, and its learning curve."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefio import sdk
from corefio.sdk import Curve, Example, FeatureSet, Mentions, Pairs, TrainingData
from corefio_resolvers.cotraining.anaphors import Anaphors
from corefio_resolvers.cotraining.instances import Labelled, drawn_rows
from corefio_resolvers.cotraining.loop import Loop, pair_f1s
from corefio_resolvers.cotraining.settings import CoTrainingSettings
from corefio_resolvers.cotraining.views import Classifier, Learner

_PAIRS_FOR_VIEWS = 8000
_FOLDS = 5


class Instances(NamedTuple):
    """What one kind of anaphor has to learn from."""

    anaphors: Anaphors
    labelled: Labelled
    dev: Labelled | None
    unlabelled: Sequence[Pairs]


class Outcome(NamedTuple):
    classifier: Classifier
    curve: Curve
    facts: dict[str, int | float | str]


def pairs_of(mentions: Mentions, settings: CoTrainingSettings) -> Pairs:
    return sdk.filter_pairs(sdk.candidate_pairs(mentions, settings.near, settings.far), settings.filters)


def instances_of(
    kinds: Sequence[Anaphors], data: TrainingData, features: FeatureSet, settings: CoTrainingSettings
) -> list[Instances]:
    """The material of each kind of anaphor that the labelled documents have pairs of."""

    def labelled(examples: Sequence[Example]) -> list[Labelled]:
        sampled = [sdk.sample(pairs_of(each.mentions, settings), each.entities, settings.sampling) for each in examples]
        labels = [sdk.corefer(pairs, each.entities) for pairs, each in zip(sampled, examples, strict=True)]
        whole = Labelled(np.concatenate(list(map(features.matrix, sampled))), np.concatenate(labels))
        return [whole.select(np.concatenate(list(map(kind.among, sampled)))) for kind in kinds]

    dev = labelled(data.dev) if data.dev else [None] * len(kinds)
    unlabelled = [pairs_of(each.mentions, settings) for each in data.unlabelled]
    return [
        Instances(kind, own, own_dev, [pairs.select(kind.among(pairs)) for pairs in unlabelled])
        for kind, own, own_dev in zip(kinds, labelled(data.examples), dev, strict=True)
        if len(own.labels)
    ]


def cotrain(instances: Instances, features: FeatureSet, settings: CoTrainingSettings) -> Outcome:
    """Without dev pairs, a fifth of the labelled ones is held out for the curve, and joins only the saved trees."""
    random = np.random.default_rng(settings.seed)
    learner, schedule = Learner(settings.min_leaf, settings.seed), instances.anaphors.schedule
    chosen = settings.model_dump(include=set(schedule._fields), exclude_none=True)
    loop = Loop(learner, schedule._replace(**chosen), settings.rounds)
    labelled = instances.labelled.drawn(settings.labels, random)
    first, held_out = labelled.split(_FOLDS) if instances.dev is None else (labelled, instances.dev)
    views = learner.views(first.drawn(_PAIRS_FOR_VIEWS, random), features)
    unlabelled = drawn_rows(instances.unlabelled, features, loop.pairs_needed, random)
    f1s: list[list[float]] = []
    for number, each in enumerate(loop.run(views, first, unlabelled)):
        f1s.append(pair_f1s(each.classifier, held_out))
        if not number or settings.keep == "last" or f1s[-1][0] > max(row[0] for row in f1s[:-1]):
            kept, kept_number = each, number
    classifier = kept.classifier
    if instances.dev is None:
        rest = (Labelled(held_out.matrix[:, view.columns], held_out.labels) for view in views)
        trees = [learner.tree(own.joined(more)) for own, more in zip(kept.training_sets, rest, strict=True)]
        classifier = Classifier(views, trees)
    facts: dict[str, int | float | str] = {
        "labelled pairs": len(labelled.labels),
        "pairs that the trees labelled": sum(len(own.labels) - len(first.labels) for own in each.training_sets),
        **{f"view {side}": ", ".join(view.features) for side, view in enumerate(views, 1)},
        "round kept": kept_number,
        "pair F1 at round 0": f1s[0][0],
        "pair F1 at the last round": f1s[-1][0],
    }
    return Outcome(classifier, _curve(instances, f1s), facts)


def _curve(instances: Instances, f1s: Sequence[Sequence[float]]) -> Curve:
    both, one, other = map(list, zip(*f1s, strict=True))
    return Curve(
        title=instances.anaphors.name,
        x_label="round",
        y_label="pair F1 on held-out pairs" if instances.dev is None else "pair F1 on dev",
        x=list(range(len(f1s))),
        series={"co-training": both, "round 0": both[:1] * len(both), "view 1": one, "view 2": other},
    )
