"""Relevancy signatures (Riloff and Lehnert 1994): rules of one feature each, with their counts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import NonNegativeInt

from corefio.extract.learners.classifier import Matrix, StageClassifier
from corefio.extract.settings import ExtractorSettings
from corefio.support.arrays import Booleans, Floats

_PRIOR_ROWS = 4
_BEST = 3
_SHOWN = 12


class Signatures(StageClassifier):
    """Gives a row the mean reliability of its three most reliable features.

    The reliability of a feature is the smoothed share of yes among the training rows that had it.
    """

    kind: Literal["signatures"] = "signatures"
    prior: float
    counts: list[tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]]
    """For each feature: its column, how many rows with it were answered yes, and how many rows had it."""

    @classmethod
    def fit(cls, matrix: Matrix, answers: Booleans, settings: ExtractorSettings) -> Self:
        seen, yeses = (np.bincount(rows.indices, minlength=matrix.shape[1]) for rows in (matrix, matrix[answers]))
        # A feature that was never seen with a yes tells little until it has been seen often.
        columns = np.flatnonzero((yeses > 0) | (seen > _PRIOR_ROWS))
        return cls(prior=answers.mean(), counts=np.column_stack([columns, yeses[columns], seen[columns]]).tolist())

    def probabilities(self, matrix: Matrix) -> Floats:
        lengths = np.diff(matrix.indptr)
        rows, reliabilities = np.repeat(np.arange(len(lengths)), lengths), self._reliability(matrix.indices)
        # Reliabilities lie between 0 and 1, so one sort puts each row's best first.
        ranked = reliabilities[np.argsort(2.0 * rows - reliabilities)]
        is_best = np.arange(len(rows)) - matrix.indptr[rows] < _BEST
        sums = np.bincount(rows[is_best], ranked[is_best], len(lengths))
        return np.where(lengths > 0, sums / np.clip(lengths, 1, _BEST), self.prior)

    def reason(self, row: Matrix, features: Sequence[str]) -> str:
        present = set(row.indices.tolist())
        counts = [(column, yeses, seen) for column, yeses, seen in self.counts if column in present]
        return "; ".join(self._ranked(counts, features)[:_BEST])

    def lines(self, features: Sequence[str]) -> Iterator[str]:
        shown = self._ranked([(column, yeses, seen) for column, yeses, seen in self.counts if yeses], features)[:_SHOWN]
        yield from shown
        if rest := len(self.counts) - len(shown):
            yield f"and {rest:,} less reliable"

    def columns(self) -> Sequence[int]:
        return [column for column, _, _ in self.counts]

    def _ranked(self, counts: Sequence[tuple[int, int, int]], features: Sequence[str]) -> list[str]:
        ranked = sorted(counts, key=lambda count: -self._reliabilities[count[0]])
        return [f"{features[column]} ({yeses:,} of {seen:,})" for column, yeses, seen in ranked]

    def _reliability(self, columns: np.ndarray) -> Floats:
        return self._reliabilities.take(columns, mode="clip")

    @cached_property
    def _reliabilities(self) -> Floats:
        """The reliability of each column. The last cell is used for all higher columns."""
        columns, yeses, seen = np.array(self.counts, int).reshape(-1, 3).T
        reliabilities = np.full(columns.max(initial=0) + 2, self.prior)
        reliabilities[columns] = (yeses + _PRIOR_ROWS * self.prior) / (seen + _PRIOR_ROWS)
        return reliabilities
