"""Scoring many variants of a resolver with as little training as their settings allow."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

from corefio.errors import UsageError
from corefio.parallel import Workers
from corefio.scoring import Score
from corefio.sdk.examples import Example, TrainingData
from corefio.sdk.loading import with_settings
from corefio.sdk.preparing import as_seen_by
from corefio.sdk.resolver import Resolver, TrainableResolver
from corefio.sdk.training import evaluate, fit, fresh


class Split(NamedTuple):
    training: Sequence[Example]
    held_out: Sequence[Example]


def folds_by_document(examples: Sequence[Example], count: int) -> list[Split]:
    """Documents are dealt out in turn, and the parts of one stay together."""
    names = list(dict.fromkeys(each.document.name for each in examples))
    if not 2 <= count <= len(names):
        cause = f"{count} folds cannot be made of {len(names)} document{'s' * (len(names) != 1)}"
        raise UsageError(cause, "give --folds from 2 to the number of documents, or --dev")
    fold_of = {name: place % count for place, name in enumerate(names)}
    return [
        Split(
            [each for each in examples if fold_of[each.document.name] != fold],
            [each for each in examples if fold_of[each.document.name] == fold],
        )
        for fold in range(count)
    ]


@dataclass(frozen=True)
class Bench:
    splits: Sequence[Split]
    unlabelled: Sequence[Example]
    singletons: bool
    workers: Workers
    on_progress: Callable[[int, int], object]

    def scores(self, variants: Sequence[Resolver]) -> list[Score]:
        """Of each untrained variant, over all the held-out documents."""
        groups: dict[object, list[int]] = {}
        for place, variant in enumerate(variants):
            groups.setdefault(_what_is_learned(variant), []).append(place)
        runs = [(split, places) for places in groups.values() for split in range(len(self.splits))]
        task = partial(_run, self.splits, self.unlabelled, self.singletons, variants)
        found: list[list[Score]] = [[] for _ in variants]
        self.on_progress(0, len(runs))
        for done, ((_, places), scores) in enumerate(zip(runs, self.workers.map(task, runs), strict=True), 1):
            for place, score in zip(places, scores, strict=True):
                found[place].append(score)
            self.on_progress(done, len(runs))
        return [reduce(operator.add, scores) for scores in found]


def _what_is_learned(variant: Resolver) -> str:
    """Equal for the variants that one training serves."""
    return repr(variant.settings.model_dump(exclude=set(getattr(variant, "resolving_settings", ()))))


def _run(
    splits: Sequence[Split],
    unlabelled: Sequence[Example],
    singletons: bool,
    variants: Sequence[Resolver],
    run: tuple[int, list[int]],
) -> list[Score]:
    (training, held_out), places = splits[run[0]], run[1]
    resolver = fresh(variants[places[0]], None)
    if isinstance(resolver, TrainableResolver):
        fit(resolver, TrainingData(as_seen_by(resolver, training), (), as_seen_by(resolver, unlabelled)))
    held_out = as_seen_by(resolver, held_out)
    changed = (with_settings(resolver, variants[place].settings.model_dump()) for place in places)
    return [evaluate(each, held_out, singletons=singletons) for each in changed]
