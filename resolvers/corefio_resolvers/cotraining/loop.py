"""The rounds of co-training, and the pair F1 after each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corefio_resolvers._arrays import Booleans, Floats, Integers, Matrix
from corefio_resolvers.cotraining.anaphors import Schedule
from corefio_resolvers.cotraining.instances import Labelled
from corefio_resolvers.cotraining.views import Classifier, Learner, View, combined


class Round(NamedTuple):
    """The trees after a round, and what each has learned from, in the columns of its view."""

    classifier: Classifier
    training_sets: Sequence[Labelled]


@dataclass(frozen=True)
class Loop:
    learner: Learner
    schedule: Schedule
    rounds: int

    @property
    def pairs_needed(self) -> int:
        """How many unlabelled pairs all the rounds would take into the pool."""
        return self.schedule.pool + max(self.rounds - 1, 0) * self._refill

    def run(self, views: Sequence[View], labelled: Labelled, unlabelled: Matrix) -> Iterator[Round]:
        """Round 0, which knows only the labelled pairs, and each later one. `unlabelled` is in random order."""
        sets = [Labelled(labelled.matrix[:, view.columns], labelled.labels) for view in views]
        pool, waiting = np.split(unlabelled, [self.schedule.pool])
        for number in range(self.rounds + 1):
            classifier = Classifier(views, list(map(self.learner.tree, sets)))
            yield Round(classifier, tuple(sets))
            if number == self.rounds or not len(pool):
                return
            size = len(pool)
            for teacher, pupil in ((0, 1), (1, 0)):
                opinion = classifier.trees[teacher].probabilities(pool[:, views[teacher].columns])
                places, labels = surest(opinion, self.schedule)
                sets[pupil] = sets[pupil].joined(Labelled(pool[places][:, views[pupil].columns], labels))
                pool = np.delete(pool, places, axis=0)
            if len(pool) == size and not len(waiting):
                return
            pool, waiting = np.concatenate([pool, waiting[: self._refill]]), waiting[self._refill :]

    @property
    def _refill(self) -> int:
        return 2 * (self.schedule.positives + self.schedule.negatives)


def surest(probabilities: Floats, schedule: Schedule) -> tuple[Integers, Booleans]:
    """The places and labels of a tree's surest positives and negatives. It never labels against its own verdict."""
    is_positive = probabilities > 0.5
    most, least = np.argsort(-probabilities, kind="stable"), np.argsort(probabilities, kind="stable")
    positives, negatives = most[is_positive[most]], least[~is_positive[least]]
    places = np.concatenate([positives[: schedule.positives], negatives[: schedule.negatives]])
    return places, is_positive[places]


def pair_f1s(classifier: Classifier, held_out: Labelled) -> list[float]:
    """The pair F1 of the two trees combined, and of each."""
    opinions = classifier.opinions(held_out.matrix)
    return [f1(each > 0.5, held_out.labels) for each in (combined(*opinions), *opinions)]


def f1(answers: Booleans, labels: Booleans) -> float:
    return float(2 * (answers & labels).sum() / max(answers.sum() + labels.sum(), 1))
