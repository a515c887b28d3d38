"""What tuning found."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any, Self

from pydantic import computed_field

from corefio.files import StrPath
from corefio.scoring.results import CONLL_METRICS, Report, Scored


class Trial(Scored):
    """The score of one combination of `settings`. In feature selection, `change` is the step taken: -name or +name."""

    settings: dict[str, Any]
    change: str = ""

    @classmethod
    def of(cls, settings: Mapping[str, Any], score: Scored, change: str = "") -> Self:
        return cls(settings=dict(settings), metrics=score.metrics, change=change)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recall(self) -> float:
        """The mean of MUC's, B³'s and CEAF-e's."""
        return fmean(self.metrics[name].recall for name in CONLL_METRICS)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def precision(self) -> float:
        return fmean(self.metrics[name].precision for name in CONLL_METRICS)


class Tuning(Report):
    """`trials` in the grid's order, and the steps of feature `selection`. `method` says what they were scored on."""

    resolver: str
    mentions: str
    method: str
    signature: str
    trials: list[Trial]
    selection: list[Trial]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def best(self) -> Trial:
        """By CoNLL F1; the first of equals."""
        return max([*self.trials, *self.selection], key=lambda trial: trial.conll)

    def plot(self, path: StrPath) -> None:
        """Draw recall, precision and F1 in a .png, .svg or .pdf file."""
        from corefio.sdk.training.tuning_plot import plot_tuning

        plot_tuning(self, path)
