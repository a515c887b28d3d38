"""Ordered rules, the most precise first, each building on the entities that the earlier ones made.

After the idea of Stanford's multi-pass sieve; the rules are our own. It needs no training.
"""

from corefio_resolvers.sieve.features import SIEVE_FEATURES
from corefio_resolvers.sieve.resolver import Sieve

__all__ = ["SIEVE_FEATURES", "Sieve"]
