"""Ranks any number of responses: which is the best, and which are not significantly worse."""

from collections.abc import Iterable, Mapping, Sequence
from math import isclose
from os import PathLike
from statistics import fmean
from typing import Unpack

from corefio.corpus.document_groups import short_names
from corefio.corpus.inputs import Documents
from corefio.scoring.mention_groups import grouped_unit
from corefio.scoring.metrics import shown_metrics
from corefio.scoring.responses import Progress, ScoredResponse, score_responses
from corefio.scoring.results import Score
from corefio.scoring.settings import ScoringOptions, common_signature
from corefio.scoring.significance.comparison import check_metric_names, comparison_from, differences, metric_names
from corefio.scoring.significance.resampling import FEW_DOCUMENTS, check_documents
from corefio.scoring.significance.results import Difference, RankedSystem, Ranking, Sampling, Standing
from corefio.support.errors import UsageError, warn
from corefio.support.parallel import Workers

_Standings = list[dict[str, Standing]]
"""For each system, its standing in each metric."""


def rank(
    key: Documents,
    responses: Mapping[str, Documents] | Sequence[Documents],
    *,
    by: str | None = None,
    metrics: str | Iterable[str] | None = None,
    samples: int = 10_000,
    seed: int = 0,
    confidence: float = 0.95,
    across_documents: bool = False,
    workers: Workers | None = None,
    progress: Progress = iter,
    **options: Unpack[ScoringOptions],
) -> Ranking:
    """Tests each response against the best one. `responses` is a list, or a mapping that gives them names.

    `by` is as for `score_by`, and the other keywords are those of `compare`.

    A figure is significantly worse than the best if both tests of `compare` give p below 1 − `confidence`. For the
    macro-average, each group is resampled on its own. `corefio compare --json` prints the fields of the
    result and, for two responses, those of their `Comparison` too.
    """
    sampling, requested = Sampling(samples, seed, confidence), metric_names(metrics)
    named = responses if isinstance(responses, Mapping) else _named(responses)
    if not named:
        raise UsageError("there are no responses to rank", "give one or more")
    results = score_responses(
        key, named, options, by=by, across_documents=across_documents, workers=workers, progress=progress
    )
    scores = [result.score for result in results]
    check_documents(scores[0])
    check_metric_names(requested, [*scores[0].metrics, "conll"])
    with_counts = {name for score in scores for name in shown_metrics(score.metrics)}
    tests = _Tests([[score] for score in scores], sampling)
    systems = _ranked_systems(list(named), results, by, requested, tests)
    of_two = (
        comparison_from(tests.between(0, 1), scores[0], scores[1], sampling, requested) if len(scores) == 2 else None
    )
    return Ranking(
        signature=sampling.added_to(common_signature(score.signature for score in scores)),
        documents=len(scores[0].documents),
        confidence=confidence,
        systems=tuple(systems),
        shown_metrics=tuple(requested or [*(name for name in scores[0].metrics if name in with_counts), "conll"]),
        unscored=scores[0].unscored,
        comparison=of_two,
    )


class _Tests:
    """Tests systems against each other, each pair once. A system's figure is the mean of its scores."""

    def __init__(self, systems: Sequence[Sequence[Score]], sampling: Sampling) -> None:
        self._systems, self.sampling = systems, sampling
        self._by_pair: dict[tuple[int, int], dict[str, Difference]] = {}

    def between(self, earlier: int, later: int) -> dict[str, Difference]:
        if (earlier, later) not in self._by_pair:
            self._by_pair[earlier, later] = differences(self._systems[earlier], self._systems[later], self.sampling)
        return self._by_pair[earlier, later]

    def standings(self, metrics: Sequence[str]) -> _Standings:
        """Tests each system against the best one in each metric. The tests are two-sided, so order does not matter."""
        standings: _Standings = [{} for _ in self._systems]
        for metric in metrics:
            figures = [fmean(score.f1(metric) for score in scores) for scores in self._systems]
            best = figures.index(max(figures))
            for index, f1 in enumerate(figures):
                p = None if isclose(f1, figures[best]) else self.between(*sorted((best, index)))[metric].p
                is_worse = p is not None and p < 1 - self.sampling.confidence
                standings[index][metric] = Standing(f1=f1, best=p is None, significantly_worse=is_worse, p=p)
        return standings


def _ranked_systems(
    names: Sequence[str],
    results: Sequence[ScoredResponse],
    by: str | None,
    requested: Sequence[str],
    tests: _Tests,
) -> list[RankedSystem]:
    metrics = [name for name in requested or results[0].score.metrics if name != "conll"]
    overall = tests.standings([*metrics, "conll"])
    group_metrics = metrics if requested else []
    by_group, macro = _group_standings(results, by, [*group_metrics, "conll"], tests.sampling) if by else ({}, None)
    systems = []
    for index, (name, result) in enumerate(zip(names, results, strict=True)):
        in_groups = {
            metric: {group: standings[index][metric] for group, standings in by_group.items()}
            for metric in (*group_metrics, "conll")
        }
        without_singletons = result.score.without_singletons
        systems.append(
            RankedSystem(
                name=name,
                conll=overall[index]["conll"],
                metrics={metric: overall[index][metric] for metric in metrics},
                groups=in_groups.pop("conll"),
                macro=macro[index]["conll"] if macro else None,
                by_metric=in_groups if by else {},
                macro_by_metric={metric: macro[index][metric] for metric in group_metrics} if macro else {},
                conll_without_singletons=without_singletons.conll if without_singletons else None,
            )
        )
    return systems


def _group_standings(
    results: Sequence[ScoredResponse], by: str, metrics: Sequence[str], sampling: Sampling
) -> tuple[dict[str, _Standings], _Standings | None]:
    """Returns the standings within each group and, for groups of documents, in their macro-average."""
    groups = dict(results[0].groups)
    macro = None
    if grouped_unit(by) == "mentions":
        # In a group that the key lacks, there is nothing to find.
        groups = {
            name: score
            for name, score in groups.items()
            if all(name in result.groups and result.groups[name].key_mentions for result in results)
        }
        for score in groups.values():
            check_metric_names(metrics, [*score.metrics, "conll"])
    elif groups:
        _warn_of_small_groups(groups)
        macro = _Tests([list(result.groups.values()) for result in results], sampling).standings(metrics)
    by_group = {
        name: _Tests([[result.groups[name]] for result in results], sampling).standings(metrics) for name in groups
    }
    return by_group, macro


def _named(responses: Sequence[Documents]) -> dict[str, Documents]:
    if isinstance(responses, str) or not isinstance(responses, Sequence):
        raise UsageError("the responses are not a list or a mapping", "give a list, with an item for each system")
    labels = [
        str(response if isinstance(response, str | PathLike) else number)
        for number, response in enumerate(responses, 1)
    ]
    return dict(zip(short_names(labels), responses, strict=True))


def _warn_of_small_groups(groups: Mapping[str, Score]) -> None:
    if small := [name for name, score in groups.items() if len(score.documents) < FEW_DOCUMENTS]:
        cause = f"{len(small):,} of the groups have fewer than {FEW_DOCUMENTS} documents, such as {small[0]}"
        warn(cause, "within such a group, even a large difference may not be significant")
