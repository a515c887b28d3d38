"""The metrics by name. Each is a function that returns counts, in the module of that name."""

from collections.abc import Callable

from corefio.scoring.matching import Matching
from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.metrics import bcub, blanc, ceaf, lea, mentions, mor, muc, zero
from corefio.scoring.results import BlancCounts, Counts, Metrics

_OVER_CHAINS: dict[str, Callable[[Overlaps], Counts | BlancCounts]] = {
    "mentions": mentions.mentions,
    "muc": muc.muc,
    "bcub": bcub.bcub,
    "ceafm": ceaf.ceafm,
    "ceafe": ceaf.ceafe,
    "blanc": blanc.blanc,
    "lea": lea.lea,
}
_OVER_MENTIONS: dict[str, Callable[[Matching], Counts]] = {"mor": mor.mor, "zero": zero.zero}

LABELS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "mor": "Mention overlap",
    "zero": "Zeros",
    "conll": "CoNLL",
}


def chain_metrics(overlaps: Overlaps) -> Metrics:
    return {name: metric(overlaps) for name, metric in _OVER_CHAINS.items()}


def all_metrics(matching: Matching) -> Metrics:
    return {**chain_metrics(matching.overlaps()), **{name: metric(matching) for name, metric in _OVER_MENTIONS.items()}}


def shown_metrics(metrics: Metrics) -> Metrics:
    """The metrics for a table. Where neither side has an anaphoric zero, a score of 0 for them would only alarm."""
    return {name: counts for name, counts in metrics.items() if name != "zero" or counts != Counts()}
