"""Additive logistic regression on the factors, and its forward selection by AIC."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit
from sklearn.linear_model import LogisticRegression

Rows = NDArray[np.intp]

_WEAK_PENALTY = 1e5
"""scikit-learn's C. It changes no digit that is shown, but keeps a weight finite if a level predicts perfectly."""
_ALIASED = 1e-9


@dataclass(frozen=True)
class FactorColumn:
    """One factor for all expressions. `values` are indices into `levels`, or plain numbers if there are no levels."""

    values: NDArray[np.intp]
    levels: tuple[str, ...] = ()

    @classmethod
    def of_levels(cls, values: Iterable[str]) -> "FactorColumn":
        levels, codes = np.unique(list(values), return_inverse=True)
        return cls(codes, tuple(map(str, levels)))


@dataclass(frozen=True)
class RegressionFit:
    """A fitted model.

    `deviance` is -2 times the log-likelihood. `parameters` includes the intercept, but no term that other terms imply.
    """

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
    """Fits models that predict `outcome` from some of the `columns`, on some of the rows."""

    columns: Mapping[str, FactorColumn]
    outcome: NDArray[np.bool_]

    def fit(self, factors: Sequence[str], rows: Rows) -> RegressionFit:
        # Identical expressions become one row with a count. That gives the same fit, much faster.
        rows, counts = self._distinct(factors, rows)
        outcome = self.outcome[rows]
        terms = [(factor, level) for factor in factors for level in self._levels(factor, rows, counts)]
        design = self._design(terms, rows)
        independent = _independent(design)
        if not independent or outcome.all() or not outcome.any():
            return _constant_fit(tuple(factors), int(counts[outcome].sum()), int(counts.sum()), len(independent) + 1)
        model = LogisticRegression(C=_WEAK_PENALTY, solver="newton-cholesky", tol=1e-8, max_iter=200)
        model.fit(design[:, independent], outcome, sample_weight=counts)
        scores = design[:, independent] @ model.coef_[0] + model.intercept_[0]
        deviance = -2 * float(counts @ log_expit(np.where(outcome, scores, -scores)))
        weights = {terms[index]: float(weight) for index, weight in zip(independent, model.coef_[0], strict=True)}
        return RegressionFit(tuple(factors), deviance, len(independent) + 1, float(model.intercept_[0]), weights)

    def predict(self, fit: RegressionFit, rows: Rows) -> NDArray[np.bool_]:
        """Predicts the outcome of the rows. A level that the fit never saw counts as the factor's most common level."""
        scores = self._design(list(fit.weights), rows) @ np.array(list(fit.weights.values())) + fit.intercept
        return np.asarray(scores > 0)

    def select_forward(self, factors: Sequence[str], rows: Rows) -> list[RegressionFit]:
        """Starts with no factor, and keeps adding the one that lowers AIC most. Returns the model after each step."""
        steps = [self.fit((), rows)]
        while unused := [factor for factor in factors if factor not in steps[-1].factors]:
            best = min((self.fit((*steps[-1].factors, factor), rows) for factor in unused), key=lambda fit: fit.aic)
            if best.parameters == steps[-1].parameters or best.aic >= steps[-1].aic:
                break
            steps.append(best)
        return steps

    def named_weights(self, fit: RegressionFit) -> dict[str, float]:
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
        """Returns the levels that get a weight. The most common one gets none, because the intercept represents it."""
        column = self.columns[factor]
        if not column.levels:
            return [None]
        totals = np.bincount(column.values[rows], counts)
        return [int(level) for level in np.flatnonzero(totals) if level != totals.argmax()]

    def _design(self, terms: Sequence[tuple[str, int | None]], rows: Rows) -> NDArray[np.float64]:
        design = np.empty((len(rows), len(terms)), order="F")
        for index, (factor, level) in enumerate(terms):
            values = self.columns[factor].values[rows]
            design[:, index] = values if level is None else values == level
        return design


def _constant_fit(factors: tuple[str, ...], successes: int, total: int, parameters: int) -> RegressionFit:
    counts = np.array([successes, total - successes])
    deviance = 2 * sum(float(count * np.log(total / count)) for count in counts if count)
    log_odds = np.log(np.maximum(counts, 1 / _WEAK_PENALTY))
    return RegressionFit(factors, deviance, parameters, float(log_odds[0] - log_odds[1]), {})


def _independent(design: NDArray[np.float64]) -> list[int]:
    """Returns the columns that are not implied by the intercept and the earlier columns.

    For example, three different factors each have a level that means "no antecedent".
    """
    centred = design - design.mean(axis=0)
    remaining = centred.T @ centred
    columns = []
    for index, variation in enumerate(remaining.diagonal().copy()):
        if remaining[index, index] > _ALIASED * max(variation, 1):
            columns.append(index)
            remaining = remaining - np.outer(remaining[index], remaining[index]) / remaining[index, index]
    return columns
