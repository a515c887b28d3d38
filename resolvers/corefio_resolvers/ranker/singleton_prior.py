"""The prior that no mention is a singleton, which holds of corpora that annotate none.

A mention that starts an entity must then be chosen by a later one. That couples the anaphors' choices, and a few rounds
of belief propagation settle them.
"""

import numpy as np

from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.network.optimiser import odds_of, probabilities

_ROUNDS = 6
_SINGLETON_WEIGHT = 0.1
_MOST_SINGLETON_SHARE = 0.25


def with_singleton_prior(count: int, i: Array, j: Array, scores: Array) -> Array:
    """The scores, revised. They stay as they are if so many mentions seem alone that singletons must be annotated."""
    probability = probabilities(scores, i)
    alone = (1 - np.bincount(i, probability, count)) * np.exp(np.bincount(j, _log_unless(probability), count))
    if alone.sum() > _MOST_SINGLETON_SHARE * count:
        return scores
    odds, pull, stay = odds_of(scores), np.ones(len(i)), np.ones(count)
    for _ in range(_ROUNDS):
        linked = np.bincount(i, odds * pull, count)
        passed_over = _log_unless(odds / ((linked + stay)[i] - odds * pull + odds))
        unchosen = np.bincount(j, passed_over, count)
        # Each new message is averaged with the last, which stops them from swinging.
        pull = np.sqrt(pull / (1 - (1 - _SINGLETON_WEIGHT) * np.exp(unchosen[j] - passed_over) / (1 + linked[j])))
        stay = np.sqrt(stay * (1 - (1 - _SINGLETON_WEIGHT) * np.exp(unchosen)))
    revised: Array = np.log(odds * pull / stay[i])
    return revised


def _log_unless(probability: Array) -> Array:
    logarithm: Array = np.log1p(-np.minimum(probability, 1 - 1e-9))
    return logarithm
