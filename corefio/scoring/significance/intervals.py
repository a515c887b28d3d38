"""Confidence intervals, by the percentile bootstrap over documents."""

from collections.abc import Mapping

import numpy as np

from corefio.scoring.results import Result, Score
from corefio.scoring.significance.resampling import Array, Sampling, check_documents, redrawn_f1


class Interval(Result):
    low: float
    high: float


class Intervals(Result):
    """Percentile intervals around the F1 of each metric, and around `conll`."""

    signature: str
    confidence: float
    f1: Mapping[str, Interval]


def bootstrap(score: Score, *, samples: int = 10_000, seed: int = 0, confidence: float = 0.95) -> Intervals:
    """Where each F1 would lie on another sample of as many documents."""
    sampling = Sampling(samples, seed, confidence)
    check_documents(score)
    return Intervals(
        signature=sampling.signature(score),
        confidence=confidence,
        f1={name: interval(values, confidence) for name, values in redrawn_f1(score, sampling).items()},
    )


def interval(values: Array, confidence: float) -> Interval:
    """The middle `confidence` of the values."""
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(low=low, high=high)
