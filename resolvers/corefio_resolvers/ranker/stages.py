"""The steps from a document to its links. Training and resolving take the same ones.

A `margin` raises the log-odds that a candidate needs to go on to the next step.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from corefio.model import Document, Sentence, Tokens
from corefio.sdk import Syntax, describe
from corefio_resolvers.ranker.antecedents import candidate_pairs
from corefio_resolvers.ranker.arrays import Array, among, places
from corefio_resolvers.ranker.closer_features import closer_features
from corefio_resolvers.ranker.dialogue import Dialogue
from corefio_resolvers.ranker.entities import Draft
from corefio_resolvers.ranker.learning import probabilities
from corefio_resolvers.ranker.measurements import Measurements
from corefio_resolvers.ranker.mention_features import mention_symbols, span_symbols
from corefio_resolvers.ranker.network import ItemPairs
from corefio_resolvers.ranker.pair_features import first_features
from corefio_resolvers.ranker.profiles import Profiles, Wording
from corefio_resolvers.ranker.spans import Spans
from corefio_resolvers.ranker.symbols import Vocabulary, hashed
from corefio_resolvers.ranker.words import Words

_LEAST_DETECTION = -3.4
_LEAST_DETECTION_OF_VERBS = -4.2
_MOST_SURVIVORS = 12
_LEAST_SURVIVAL = 0.003


@dataclass(frozen=True)
class Candidates:
    """Spans that may be mentions, with the hashes of their symbols."""

    dialogue: Dialogue
    spans: Spans
    hashes: Array

    @classmethod
    def of(cls, dialogue: Dialogue, spans: Spans) -> Self:
        return cls(dialogue, spans, hashed(span_symbols(Wording(dialogue.words, spans), dialogue)))

    def likely(self, detection: Array, margin: float = 0) -> Profiles:
        verbs = among(self.dialogue.words.upos[self.spans.head], "VERB AUX")
        kept = detection - margin > np.where(verbs, _LEAST_DETECTION_OF_VERBS, _LEAST_DETECTION)
        mentions = describe(self.dialogue.words.syntax, self.spans[kept].pairs())
        return Profiles(self.dialogue, mentions, detection[kept])


@dataclass(frozen=True)
class Links:
    """The links that are open: from the anaphors `i`, which ascend, to the antecedents `j`."""

    profiles: Profiles
    hashes: Array
    i: Array
    j: Array
    measurements: Measurements

    @classmethod
    def of(cls, profiles: Profiles) -> Self:
        i, j = candidate_pairs(profiles)
        return cls(profiles, hashed(mention_symbols(profiles)), i, j, Measurements.of(first_features(profiles, i, j)))

    def shortlisted(self, scores: Array, margin: float = 0) -> tuple[Self, Array]:
        """Each anaphor's best few links, measured more closely and against draft entities, and their scores."""
        probability = probabilities(scores, self.i)
        kept = np.flatnonzero(probability > _LEAST_SURVIVAL * np.exp(margin))
        kept = kept[places(self.i[kept], probability[kept]) < _MOST_SURVIVORS]
        i, j = self.i[kept], self.j[kept]
        features = closer_features(self.profiles, i, j) | Draft(self.profiles, i, j, probability[kept]).features()
        measurements = self.measurements[kept] + Measurements.of(features)
        return replace(self, i=i, j=j, measurements=measurements), scores[kept]

    def batches(self, vocabulary: Vocabulary, anaphors: int) -> Iterator[tuple[slice, ItemPairs]]:
        """Stretches of the links, each with whole anaphors and only the mentions that it involves."""
        symbols = vocabulary.numbers(self.hashes)
        count = -(-len(symbols) // anaphors)
        cuts = np.unique(np.searchsorted(self.i, np.linspace(0, len(symbols), count + 1))).tolist()
        for stretch in map(slice, cuts, cuts[1:]):
            involved, (i, j) = np.unique([self.i[stretch], self.j[stretch]], return_inverse=True)
            yield stretch, ItemPairs(symbols[involved], i, j, self.measurements[stretch])


def sample_measurements() -> tuple[Measurements, Measurements]:
    """Those of the first pass and of the second on a tiny text, for their names and steps."""
    syntax = Syntax(
        Document(name="probe", language="en", tokens=Tokens(form=("it", "it")), sentences=(Sentence(0, 2),))
    )
    links = Links.of(Profiles(Dialogue(Words(syntax)), describe(syntax, [(0, 1), (1, 2)]), None))
    return links.measurements, links.shortlisted(np.zeros(len(links.i)))[0].measurements
