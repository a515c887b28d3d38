"""Tests whether one response is better than another, by the paired bootstrap and approximate randomisation."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Unpack

import numpy as np

from corefio.corpus.inputs import Documents
from corefio.scoring.metrics import LABELS
from corefio.scoring.responses import score_responses
from corefio.scoring.results import Score
from corefio.scoring.settings import ScoringOptions, common_signature
from corefio.scoring.significance.intervals import interval
from corefio.scoring.significance.resampling import Array, check_documents, resampled_differences
from corefio.scoring.significance.results import Comparison, Difference, Sampling
from corefio.support.errors import UsageError, unknown_name
from corefio.support.parallel import Workers

_ROUNDING = 1e-12


def compare(
    key: Documents,
    a: Documents,
    b: Documents,
    *,
    metrics: str | Iterable[str] | None = None,
    samples: int = 10_000,
    seed: int = 0,
    confidence: float = 0.95,
    across_documents: bool = False,
    workers: Workers | None = None,
    **options: Unpack[ScoringOptions],
) -> Comparison:
    """Tests whether response A is better than B. For more than two responses, see `corefio.rank`.

    `metrics` selects metrics by name; the result always has `conll`. The other keywords are those of `score`.

    Each difference gets a bootstrap interval and two two-sided p-values. Both tests resample each document's counts, so
    nothing is scored twice, and the same `seed` gives the same figures.

    - In the paired bootstrap, documents are drawn with replacement, the same for A and B. p is the share of samples
      whose difference lies at least as far from the observed one as that lies from 0.
    - In approximate randomisation, each document's two responses are swapped at random. p is the share of samples whose
      difference is at least as large as the observed one.

    Fewer than 10 documents bring a warning. The command's verdict rests on `conll` alone or, if that is not shown, on
    the first metric.

    With `across_documents`, each document's share of the counts is resampled, and documents that the key's entities
    connect are drawn together. If that leaves fewer than 10 groups, single documents are drawn, and a warning says that
    the intervals are too narrow.
    """
    sampling, names = Sampling(samples, seed, confidence), metric_names(metrics)
    first, second = score_responses(
        key, {"A": a, "B": b}, options, across_documents=across_documents, details=False, workers=workers
    )
    check_documents(first.score)
    return comparison(first.score, second.score, sampling, names)


def metric_names(metrics: str | Iterable[str] | None) -> list[str]:
    """Returns the names of the metrics in a list or in a string such as "muc,conll", and refuses unknown ones."""
    listed = metrics.split(",") if isinstance(metrics, str) else metrics or ()
    names = list(dict.fromkeys(name.strip().lower() for name in listed))
    check_metric_names(names, LABELS)
    return names


def check_metric_names(names: Iterable[str], available: Collection[str]) -> None:
    for name in names:
        if name not in available and name in LABELS:
            raise UsageError(f"these settings do not give the metric {name}", f"choose from {', '.join(available)}")
        if name not in available:
            raise unknown_name("metric", name, available)


def comparison(a: Score, b: Score, sampling: Sampling, metrics: Sequence[str] = ()) -> Comparison:
    """Compares two scores of the same documents, in the named metrics or else in all."""
    if _basis(a) != _basis(b):
        raise UsageError("the two scores differ in settings or documents", "score both against one key, in one way")
    check_metric_names(metrics, [*a.metrics, "conll"])
    return comparison_from(differences([a], [b], sampling), a, b, sampling, metrics)


def comparison_from(
    by_metric: Mapping[str, Difference], a: Score, b: Score, sampling: Sampling, metrics: Sequence[str]
) -> Comparison:
    """Builds the comparison of two scores whose differences are known."""
    return Comparison(
        signature=sampling.added_to(common_signature([a.signature, b.signature])),
        documents=len(a.documents),
        confidence=sampling.confidence,
        conll=by_metric["conll"],
        metrics={name: by_metric[name] for name in metrics or a.metrics if name != "conll"},
    )


def differences(a: Sequence[Score], b: Sequence[Score], sampling: Sampling) -> dict[str, Difference]:
    """Returns, for each metric, the difference between the means of A's and B's scores on some groups of documents.

    Each group is resampled separately, so that it keeps its size.
    """
    by_group = [
        resampled_differences(score_a, score_b, replace(sampling, seed=sampling.seed + number))
        for number, (score_a, score_b) in enumerate(zip(a, b, strict=True))
    ]
    # Every bootstrap sample of a single document is the same.
    can_vary = any(len(score.documents) > 1 for score in a)
    by_metric = {}
    for name in by_group[0]:
        redrawn, shuffled = np.mean([group[name] for group in by_group], axis=0)
        f1_a, f1_b = (fmean(score.f1(name) for score in scores) for scores in (a, b))
        observed = f1_a - f1_b
        by_metric[name] = Difference(
            a=f1_a,
            b=f1_b,
            difference=observed,
            interval=interval(redrawn, sampling.confidence),
            # With the observed difference subtracted, the bootstrap shows what chance alone does.
            p_bootstrap=_p_value(redrawn - observed, observed) if can_vary else 1,
            p_randomisation=_p_value(shuffled, observed),
        )
    return by_metric


def _p_value(by_chance: Array, observed: float) -> float:
    """The observed difference counts as one of the samples, so the result is never 0."""
    return (1 + int(np.count_nonzero(abs(by_chance) >= abs(observed) - _ROUNDING))) / (1 + len(by_chance))


def _basis(score: Score) -> object:
    settings = score.signature.partition("|heads:")[0]
    return settings, list(score.metrics), [(document.name, document.part) for document in score.documents]
