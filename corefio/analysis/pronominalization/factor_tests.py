"""Each factor alone against the outcome: χ², or Kruskal-Wallis for one that is a number."""

import numpy as np
from scipy.stats import chi2_contingency, kruskal

from corefio.analysis.pronominalization.regression import Regression
from corefio.analysis.pronominalization.results import FactorTest, Level


def factor_test(factor: str, regression: Regression) -> FactorTest:
    column, outcome = regression.columns[factor], regression.outcome
    totals = np.bincount(column.values)
    pronouns = np.bincount(column.values[outcome], minlength=len(totals))
    if column.levels:
        statistic, p, freedom, _ = chi2_contingency([pronouns, totals - pronouns], correction=False)
    else:
        (statistic, p), freedom = kruskal(column.values[outcome], column.values[~outcome]), 1
    rows = np.arange(len(outcome))
    return FactorTest(
        test="chi-squared" if column.levels else "kruskal-wallis",
        statistic=statistic,
        degrees_of_freedom=freedom,
        p=p,
        explained=1 - regression.fit([factor], rows).deviance / regression.fit([], rows).deviance,
        levels={
            str(name): Level(expressions=total, pronouns=count / total)
            for name, total, count in zip(column.levels or range(len(totals)), totals, pronouns, strict=True)
            if total
        },
    )
