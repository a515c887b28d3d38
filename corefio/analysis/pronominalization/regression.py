"""Additive logistic regression on the factors, and its forward selection by AIC."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit
from sklearn.linear_model import LogisticRegression

Rows = NDArray[np.intp]

_WEAK_PENALTY = 1e5
"""This is scikit-learn's C. It moves no digit that is shown, but keeps a weight finite if a value never fails."""
_ALIASED = 1e-9


@dataclass(frozen=True)
class Column:
    """A factor over all expressions: indices into `levels`, or if there are none, numbers that count as such."""

    values: NDArray[np.intp]
    levels: tuple[str, ...] = ()

    @classmethod
    def of_levels(cls, values: Iterable[str]) -> "Column":
        levels, codes = np.unique(list(values), return_inverse=True)
        return cls(codes, tuple(map(str, levels)))


@dataclass(frozen=True)
class Fit:
    """`deviance` is -2 times the log-likelihood. `parameters` counts the intercept, and no term that others imply."""

    factors: tuple[str, ...]
    deviance: float
    parameters: int
    intercept: float
    weights: Mapping[tuple[str, int | None], float]
    """The weights by factor and level; the level of a numeric factor is None."""

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.parameters


@dataclass(frozen=True)
class Regression:
    """Models of `outcome` from some of the `columns`, fitted to some of the rows."""

    columns: Mapping[str, Column]
    outcome: NDArray[np.bool_]

    def fit(self, factors: Sequence[str], rows: Rows) -> Fit:
        # Expressions that are alike in every respect are one row with a count, which is far quicker and the same fit.
        rows, counts = self._distinct(factors, rows)
        outcome = self.outcome[rows]
        terms = [(factor, level) for factor in factors for level in self._levels(factor, rows, counts)]
        design = self._design(terms, rows)
        kept = _independent(design)
        if not kept or outcome.all() or not outcome.any():
            return _constant_fit(tuple(factors), int(counts[outcome].sum()), int(counts.sum()), len(kept) + 1)
        model = LogisticRegression(C=_WEAK_PENALTY, solver="newton-cholesky", tol=1e-8, max_iter=200)
        model.fit(design[:, kept], outcome, sample_weight=counts)
        scores = design[:, kept] @ model.coef_[0] + model.intercept_[0]
        deviance = -2 * float(counts @ log_expit(np.where(outcome, scores, -scores)))
        weights = {terms[place]: float(weight) for place, weight in zip(kept, model.coef_[0], strict=True)}
        return Fit(tuple(factors), deviance, len(kept) + 1, float(model.intercept_[0]), weights)

    def predict(self, fit: Fit, rows: Rows) -> NDArray[np.bool_]:
        """A level that the fit never saw counts as the factor's commonest."""
        scores = self._design(list(fit.weights), rows) @ np.array(list(fit.weights.values())) + fit.intercept
        return np.asarray(scores > 0)

    def select_forward(self, factors: Sequence[str], rows: Rows) -> list[Fit]:
        """The model of no factor, then each that adds the factor which lowers AIC most, until none lowers it."""
        steps = [self.fit((), rows)]
        while others := [factor for factor in factors if factor not in steps[-1].factors]:
            best = min((self.fit((*steps[-1].factors, factor), rows) for factor in others), key=lambda fit: fit.aic)
            if best.parameters == steps[-1].parameters or best.aic >= steps[-1].aic:
                break
            steps.append(best)
        return steps

    def named_weights(self, fit: Fit) -> dict[str, float]:
        names = (name if level is None else f"{name}={self.columns[name].levels[level]}" for name, level in fit.weights)
        return {"intercept": fit.intercept, **dict(zip(names, fit.weights.values(), strict=True))}

    def _distinct(self, factors: Sequence[str], rows: Rows) -> tuple[Rows, NDArray[np.intp]]:
        pattern = self.outcome[rows].astype(np.int64)
        for factor in factors:
            values = self.columns[factor].values[rows]
            pattern = pattern * (values.max() + 1) + values
        _, first, counts = np.unique(pattern, return_index=True, return_counts=True)
        return rows[first], counts

    def _levels(self, factor: str, rows: Rows, counts: NDArray[np.intp]) -> Sequence[int | None]:
        """The levels that get a weight: all that occur but the commonest, which the intercept stands for."""
        column = self.columns[factor]
        if not column.levels:
            return [None]
        totals = np.bincount(column.values[rows], counts)
        return [int(level) for level in np.flatnonzero(totals) if level != totals.argmax()]

    def _design(self, terms: Sequence[tuple[str, int | None]], rows: Rows) -> NDArray[np.float64]:
        design = np.empty((len(rows), len(terms)), order="F")
        for place, (factor, level) in enumerate(terms):
            values = self.columns[factor].values[rows]
            design[:, place] = values if level is None else values == level
        return design


def _constant_fit(factors: tuple[str, ...], successes: int, total: int, parameters: int) -> Fit:
    counts = np.array([successes, total - successes])
    deviance = 2 * sum(float(count * np.log(total / count)) for count in counts if count)
    log_odds = np.log(np.maximum(counts, 1 / _WEAK_PENALTY))
    return Fit(factors, deviance, parameters, float(log_odds[0] - log_odds[1]), {})


def _independent(design: NDArray[np.float64]) -> list[int]:
    """The columns that neither the intercept nor earlier ones imply, as having no antecedent is in three factors."""
    centred = design - design.mean(axis=0)
    remaining = centred.T @ centred
    kept = []
    for place, variation in enumerate(remaining.diagonal().copy()):
        if remaining[place, place] > _ALIASED * max(variation, 1):
            kept.append(place)
            remaining = remaining - np.outer(remaining[place], remaining[place]) / remaining[place, place]
    return kept
