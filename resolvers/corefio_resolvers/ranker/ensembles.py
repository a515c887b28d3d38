"""Ensembles: networks that share a vocabulary and whose scores are averaged."""

from dataclasses import dataclass

import numpy as np

from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.network.networks import ItemNetwork, Items, PairNetwork
from corefio_resolvers.ranker.network.vocabulary import Vocabulary
from corefio_resolvers.ranker.pipeline import Links

_ANAPHORS_AT_ONCE = 512


@dataclass(frozen=True)
class ItemEnsemble:
    vocabulary: Vocabulary
    networks: list[ItemNetwork]

    def scores(self, hashes: Array) -> Array:
        batch = Items(self.vocabulary.numbers(hashes))
        scores: Array = np.mean([network.forward(batch) for network in self.networks], axis=0)
        return scores


@dataclass(frozen=True)
class LinkEnsemble:
    vocabulary: Vocabulary
    networks: list[PairNetwork]

    def scores(self, links: Links) -> Array:
        scores = np.empty(len(links.i), np.float32)
        for stretch, batch in links.batches(self.vocabulary, _ANAPHORS_AT_ONCE):
            scores[stretch] = np.mean([network.forward(batch) for network in self.networks], axis=0)
        return scores
