"""What the study finds. Shares and accuracies are fractions from 0 to 1."""

from typing import Literal

from corefio.scoring.results import Result


class Figures(Result):
    """`chains` are the entities with two mentions or more, and the median length is theirs."""

    expressions: int
    entities: int
    chains: int
    pronouns: float
    mentioned_once: float
    median_chain_length: float | None


class TextFigures(Figures):
    documents: int
    words: int
    units: int


class Level(Result):
    """The expressions with one value of a factor, and the share of pronouns among them."""

    expressions: int
    pronouns: float


class FactorTest(Result):
    """A factor alone against the outcome. `explained` is its share of the deviance of the model with no factor."""

    test: Literal["chi-squared", "kruskal-wallis"]
    statistic: float
    degrees_of_freedom: int
    p: float
    explained: float
    levels: dict[str, Level]


class Step(Result):
    """The model once `factor` has joined it. `explained` is the share of the null deviance that this took away."""

    factor: str
    parameters: int
    deviance: float
    aic: float
    explained: float


class Model(Result):
    """The outcome of forward selection. `fitted_accuracy` is on the very expressions that it was fitted to."""

    null_deviance: float
    steps: list[Step]
    aic: float
    explained: float
    fitted_accuracy: float
    weights: dict[str, float]
    """The weights in log odds, by "Factor=level", against each factor's commonest level."""


class Accuracy(Result):
    model: float
    algorithm_a: float
    algorithm_b: float


class Genre(Result):
    """`fit` is to this genre alone; `held_out` tests on it the model of all the others, if there are any."""

    figures: TextFigures
    fit: Model
    held_out: Accuracy | None


class Study(Result):
    """`accuracy` is cross-validated in `folds`, and `factors` are in the order chosen on the whole corpus.

    `without` has the model chosen without each of the first three factors, and without all three.
    """

    accuracy: Accuracy
    factors: list[str]
    left_out: dict[str, str]
    notes: list[str]
    folds: int
    corpus: TextFigures
    classes: dict[str, Figures]
    tests: dict[str, FactorTest]
    model: Model
    without: dict[str, Model]
    genres: dict[str, Genre]
