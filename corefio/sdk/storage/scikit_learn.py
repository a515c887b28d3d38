"""Converts a fitted scikit-learn estimator to plain arrays.

skops is not used: its files differ from run to run, and hold scikit-learn's private types, which later versions change.
"""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import ensemble, svm, tree
from sklearn.base import is_classifier
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from corefio.sdk.storage.stored_estimator import StoredEstimator
from corefio.sdk.storage.tree_nodes import LEAF

_TEST_ROWS = 32
_MOST_TEST_CELLS = 1 << 22
_TREES = (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor)
_FORESTS = (
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
)
_BOOSTING = (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor)
_HISTOGRAM_BOOSTING = (ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor)


class _TreeColumns(NamedTuple):
    """The nodes of one tree as columns. `values` has a row for each node and a column for each output."""

    left: NDArray[Any]
    right: NDArray[Any]
    feature: NDArray[Any]
    threshold: NDArray[Any]
    missing_left: NDArray[Any]
    values: NDArray[Any]


def is_supported(estimator: Any) -> bool:
    """Tells whether estimators of this kind can be stored. The estimator need not be fitted."""
    *earlier_steps, final = _steps(estimator)
    is_linear = (
        any(ancestor.__module__.startswith("sklearn.linear_model") for ancestor in type(final).__mro__)
        or isinstance(final, (LinearDiscriminantAnalysis, svm.LinearSVC, svm.LinearSVR))
        or getattr(final, "kernel", None) == "linear"
    )
    is_known = is_linear or isinstance(final, _TREES + _FORESTS + _BOOSTING + _HISTOGRAM_BOOSTING)
    return is_known and len(earlier_steps) <= 1 and all(isinstance(step, StandardScaler) for step in earlier_steps)


def describe(estimator: Any) -> str:
    """Names the estimator's class, or each step of a pipeline, for a message."""
    names = " + ".join(type(step).__name__ for step in _steps(estimator))
    return f"the pipeline {names}" if isinstance(estimator, Pipeline) else f"the estimator {names}"


def _steps(estimator: Any) -> list[Any]:
    return [step for _, step in estimator.steps] if isinstance(estimator, Pipeline) else [estimator]


def stored(estimator: Any) -> StoredEstimator:
    """Returns the estimator as arrays. Raises TypeError if it is of another kind, or would then predict differently."""
    refusal = TypeError(f"a {type(estimator).__name__} that is not a fitted linear model, tree, forest or boosting")
    with warnings.catch_warnings(action="ignore"):  # The test rows have no column names.
        try:
            result = _converted(estimator)
            is_faithful = _predicts_the_same(estimator, result)
        except (AttributeError, ValueError, IndexError) as error:
            raise refusal from error
    if not is_faithful:
        raise refusal
    return result


def _converted(estimator: Any) -> StoredEstimator:
    *scalers, final = _steps(estimator)
    shift, scale = np.zeros(final.n_features_in_), np.ones(final.n_features_in_)
    if scalers:
        [scaler] = scalers
        if not isinstance(scaler, StandardScaler):
            raise ValueError("only a StandardScaler may come first")
        if scaler.with_mean:
            shift = scaler.mean_
        if scaler.with_std:
            scale = scaler.scale_
    classes = final.classes_.tolist() if is_classifier(final) else None
    parts = {"shift": shift, "scale": scale, "classes": classes, **_weights_or_trees(final)}
    if isinstance(final, _BOOSTING + _HISTOGRAM_BOOSTING):
        # Boosting starts from a constant, which is what the trees leave unexplained on any row.
        row = shift[None]
        scores = estimator.decision_function(row) if classes else estimator.predict(row)
        parts["bias"] = np.ravel(scores - StoredEstimator(parts).decision_function(row))
    return StoredEstimator(parts)


def _weights_or_trees(estimator: Any) -> dict[str, Any]:
    link = "softmax" if hasattr(estimator, "predict_proba") else "none"
    if isinstance(estimator, _TREES + _FORESTS):
        members = [estimator] if isinstance(estimator, _TREES) else estimator.estimators_
        return _joined_trees([_tree(member.tree_, member.tree_.value[:, 0]) for member in members], "mean")
    if isinstance(estimator, _BOOSTING):
        rates = np.eye(estimator.estimators_.shape[1]) * estimator.learning_rate
        stages = (zip(stage, rates, strict=True) for stage in estimator.estimators_)
        trees = [_tree(member.tree_, member.tree_.value[:, 0] * rate) for stage in stages for member, rate in stage]
        return _joined_trees(trees, link)
    if isinstance(estimator, _HISTOGRAM_BOOSTING):
        # These trees have no public name. `_predicts_the_same` finds out if their form has changed.
        outputs = np.eye(estimator.n_trees_per_iteration_)
        stages = (zip(stage, outputs, strict=True) for stage in estimator._predictors)
        trees = [_histogram_tree(member.nodes, output) for stage in stages for member, output in stage]
        return {**_joined_trees(trees, link), "single_precision": False}
    weights = np.atleast_2d(np.asarray(estimator.coef_, float)).T
    if link == "softmax" and not isinstance(estimator, LogisticRegression):
        link = "one against the rest"
    return {"link": link, "weights": weights, "bias": np.zeros(weights.shape[1]) + estimator.intercept_}


def _tree(nodes: Any, values: NDArray[Any]) -> _TreeColumns:
    return _TreeColumns(
        nodes.children_left, nodes.children_right, nodes.feature, nodes.threshold, nodes.missing_go_to_left, values
    )


def _histogram_tree(nodes: NDArray[Any], output: NDArray[Any]) -> _TreeColumns:
    if nodes["is_categorical"].any():
        raise ValueError("categorical splits are not stored")
    left = np.where(nodes["is_leaf"], LEAF, nodes["left"].astype(np.int64))
    values = nodes["value"][:, None] * output
    return _TreeColumns(
        left, nodes["right"], nodes["feature_idx"], nodes["num_threshold"], nodes["missing_go_to_left"], values
    )


def _joined_trees(trees: Sequence[_TreeColumns], link: str) -> dict[str, Any]:
    """Returns the parts of a StoredEstimator that has these trees, as one list of nodes."""
    sizes = [len(member.left) for member in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes = _TreeColumns(*map(np.concatenate, zip(*trees, strict=True)))
    root_of_node = np.repeat(roots, sizes)
    return {
        "link": link,
        "bias": np.zeros(nodes.values.shape[1]),
        "single_precision": True,
        "roots": roots,
        "left": np.where(nodes.left == LEAF, LEAF, nodes.left + root_of_node).astype(np.int32),
        "right": np.where(nodes.left == LEAF, LEAF, nodes.right + root_of_node).astype(np.int32),
        "feature": nodes.feature.astype(np.int32),
        "threshold": np.nan_to_num(nodes.threshold),  # A split of missing values from all others is at infinity.
        "missing_left": nodes.missing_left.astype(bool),
        "values": nodes.values,
    }


def _predicts_the_same(estimator: Any, result: StoredEstimator) -> bool:
    """Tells whether both predict the same for some random rows. For trees, the values lie near the thresholds."""
    parts, random = result.parts, np.random.default_rng(0)
    count = max(2, min(_TEST_ROWS, _MOST_TEST_CELLS // result.n_features_in_))
    rows = random.normal(size=(count, result.n_features_in_))
    if "roots" in parts:
        splits = np.flatnonzero((parts["left"] != LEAF) & (np.abs(parts["threshold"]) < np.finfo(np.float32).max))
        for row in rows:
            chosen = random.permutation(splits)
            row[parts["feature"][chosen]] = parts["threshold"][chosen] + row[parts["feature"][chosen]] / 10
    rows = rows * parts["scale"] + parts["shift"]
    method = next(name for name in ("predict_proba", "decision_function", "predict") if hasattr(estimator, name))
    expected, given = getattr(estimator, method)(rows), getattr(result, method)(rows)
    return bool(expected.shape == given.shape and np.allclose(expected, given, atol=1e-5))
