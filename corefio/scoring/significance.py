"""How far a score can be trusted, by resampling the counts of whole documents."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from corefio.errors import CorefioError, UsageError, warn
from corefio.parallel import Workers
from corefio.scoring.pairing import Documents
from corefio.scoring.results import CONLL_METRICS, BlancCounts, Counts, Result, Score
from corefio.scoring.scorer import corpus_score, document_score, map_matchings
from corefio.scoring.settings import Options, Settings

_Array = NDArray[np.float64]

_FEW_DOCUMENTS = 10
_CELLS_AT_ONCE = 1_000_000
_ROUNDING = 1e-12


class Interval(Result):
    low: float
    high: float


class Intervals(Result):
    """Percentile intervals around the F1 of each metric, and around `conll`."""

    signature: str
    confidence: float
    f1: Mapping[str, Interval]


class Difference(Result):
    """One metric's F1 for both responses, A less B with its bootstrap interval, and the two-sided p-values."""

    a: float
    b: float
    difference: float
    interval: Interval
    p_bootstrap: float
    p_randomisation: float


class Comparison(Result):
    signature: str
    documents: int
    confidence: float
    conll: Difference
    metrics: Mapping[str, Difference]


def bootstrap(score: Score, *, samples: int = 10_000, seed: int = 0, confidence: float = 0.95) -> Intervals:
    """Where each F1 would lie on another sample of as many documents."""
    _check_sampling(samples, seed, confidence)
    _check_documents(score)
    counts = _Table(score)
    f1 = np.vstack([counts.f1(draws @ counts.rows) for draws in _batches(_redrawn, len(counts.rows), samples, seed)])
    return Intervals(
        signature=_signature(score, samples, seed),
        confidence=confidence,
        f1={name: _interval(column, confidence) for name, column in zip(counts.names, f1.T, strict=True)},
    )


def compare(
    key: Documents,
    a: Documents,
    b: Documents,
    *,
    samples: int = 10_000,
    seed: int = 0,
    confidence: float = 0.95,
    workers: Workers | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Is response A better than B, and how surely? The other keywords are those of `score`."""
    _check_sampling(samples, seed, confidence)
    settings = Settings.of(**options)
    one, other = (
        corpus_score(each, settings) for each in map_matchings(document_score, key, [a, b], settings, workers, "AB")
    )
    return compare_scores(one, other, samples=samples, seed=seed, confidence=confidence)


def compare_scores(a: Score, b: Score, *, samples: int = 10_000, seed: int = 0, confidence: float = 0.95) -> Comparison:
    """The paired bootstrap and approximate randomisation, for two scores on the same documents."""
    _check_sampling(samples, seed, confidence)
    if _basis(a) != _basis(b):
        raise UsageError("the two scores differ in settings or documents", "score both against one key, in one way")
    _check_documents(a)
    redrawn, shuffled = _resampled_differences(_Table(a), _Table(b), samples, seed)
    differences = {}
    for name, bootstrapped, by_chance in zip(_Table(a).names, redrawn.T, shuffled.T, strict=True):
        observed = a.f1(name) - b.f1(name)
        differences[name] = Difference(
            a=a.f1(name),
            b=b.f1(name),
            difference=observed,
            interval=_interval(bootstrapped, confidence),
            # Centred on the observed difference, the bootstrap shows what chance alone does. One document never varies.
            p_bootstrap=_p_value(bootstrapped - observed, observed) if len(a.documents) > 1 else 1,
            p_randomisation=_p_value(by_chance, observed),
        )
    return Comparison(
        signature=_signature(a, samples, seed),
        documents=len(a.documents),
        confidence=confidence,
        conll=differences.pop("conll"),
        metrics=differences,
    )


class _Table:
    """A row of counts for each document, and every F1 for many sums of such rows at once."""

    def __init__(self, score: Score) -> None:
        self._half_counts = [len(_halves(counts)) for counts in score.metrics.values()]
        self.names = [*score.metrics, "conll"]
        self.rows: _Array = np.array(
            [
                [count for name in score.metrics for half in _halves(each.metrics[name]) for _, count in half]
                for each in score.documents
            ],
            dtype=float,
        )

    def f1(self, sums: _Array) -> _Array:
        found, in_key, correct, in_response = sums.reshape(len(sums), -1, 4).transpose(2, 1, 0)
        recall, precision = _ratio(found, in_key), _ratio(correct, in_response)
        halves = _ratio(2 * precision * recall, precision + recall)
        starts = np.cumsum([0, *self._half_counts[:-1]])
        f1 = _ratio(np.add.reduceat(halves, starts), np.add.reduceat(np.sign(in_key), starts))
        conll = f1[[self.names.index(name) for name in CONLL_METRICS]].mean(axis=0)
        return np.vstack([f1, conll]).T


def _resampled_differences(a: _Table, b: _Table, samples: int, seed: int) -> tuple[_Array, _Array]:
    """A less B, with the documents drawn anew, and with each document's two responses swapped at random."""
    size = len(a.rows)
    redrawn = [a.f1(draws @ a.rows) - b.f1(draws @ b.rows) for draws in _batches(_redrawn, size, samples, seed)]
    shuffled = [
        a.f1(keep @ a.rows + (1 - keep) @ b.rows) - b.f1(keep @ b.rows + (1 - keep) @ a.rows)
        for keep in _batches(_coin_tosses, size, samples, seed)
    ]
    return np.vstack(redrawn), np.vstack(shuffled)


def _batches(
    draw: Callable[[np.random.Generator, int, int], _Array], documents: int, samples: int, seed: int
) -> Iterator[_Array]:
    generator = np.random.default_rng(seed)
    step = max(1, _CELLS_AT_ONCE // documents)
    return (draw(generator, min(step, samples - done), documents) for done in range(0, samples, step))


def _redrawn(generator: np.random.Generator, samples: int, documents: int) -> _Array:
    """How often each document comes up when as many are drawn with replacement."""
    return generator.multinomial(documents, np.full(documents, 1 / documents), samples).astype(float)


def _coin_tosses(generator: np.random.Generator, samples: int, documents: int) -> _Array:
    return generator.integers(2, size=(samples, documents)).astype(float)


def _halves(counts: Counts | BlancCounts) -> Sequence[Counts]:
    return (counts.links, counts.non_links) if isinstance(counts, BlancCounts) else (counts,)


def _ratio(numerator: _Array, denominator: _Array) -> _Array:
    return numerator / np.where(denominator == 0, np.inf, denominator)


def _interval(values: _Array, confidence: float) -> Interval:
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(low=low, high=high)


def _p_value(by_chance: _Array, observed: float) -> float:
    """The observed difference counts as one of the samples, so this is never 0."""
    return (1 + int(np.count_nonzero(abs(by_chance) >= abs(observed) - _ROUNDING))) / (1 + len(by_chance))


def _basis(score: Score) -> object:
    return score.signature, list(score.metrics), [(each.name, each.part) for each in score.documents]


def _signature(score: Score, samples: int, seed: int) -> str:
    return f"{score.signature}|samples:{samples}|seed:{seed}"


def _check_sampling(samples: int, seed: int, confidence: float) -> None:
    if samples < 1:
        raise UsageError(f"{samples} is not a number of samples", "give 1 or more, such as 10000")
    if seed < 0:
        raise UsageError(f"the seed {seed} is negative", "give 0 or more")
    if not 0 < confidence < 1:
        raise UsageError(f"the confidence {confidence} is not between 0 and 1", "give a fraction, such as 0.95")


def _check_documents(score: Score) -> None:
    if not score.documents:
        raise CorefioError("there are no documents to resample", "check the key")
    if len(score.documents) < _FEW_DOCUMENTS:
        cause = f"whole documents are resampled, and the key has only {len(score.documents)}"
        warn(cause, f"do not rely on intervals or bootstrap p-values from fewer than {_FEW_DOCUMENTS}")
