"""The steps from a document to its links, which training and resolving share.

A `margin` raises the log-odds that a candidate needs to pass on to the next step.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from corefio.model import Document, Sentence, Tokens
from corefio.sdk import Syntax, describe
from corefio_resolvers.ranker.antecedents import candidate_pairs
from corefio_resolvers.ranker.arrays import Array, among, ranks_in_group
from corefio_resolvers.ranker.features.dialogue import DialogueColumns
from corefio_resolvers.ranker.features.draft_entities import DraftEntities
from corefio_resolvers.ranker.features.mention_columns import MentionColumns, SpanColumns
from corefio_resolvers.ranker.features.mentions import mention_features, span_features
from corefio_resolvers.ranker.features.pairs import first_features
from corefio_resolvers.ranker.features.shortlisted_pairs import shortlist_features
from corefio_resolvers.ranker.features.spans import SpanArrays
from corefio_resolvers.ranker.features.word_columns import WordColumns
from corefio_resolvers.ranker.network.networks import ItemPairs
from corefio_resolvers.ranker.network.optimiser import probabilities
from corefio_resolvers.ranker.network.pair_inputs import PairInputs
from corefio_resolvers.ranker.network.vocabulary import Vocabulary, hashed

_LEAST_DETECTION = -3.4
_LEAST_DETECTION_OF_VERBS = -4.2
_MOST_SURVIVORS = 12
_LEAST_SURVIVAL = 0.003


@dataclass(frozen=True)
class CandidateSpans:
    """Spans that may be mentions, with the hashes of their features."""

    dialogue: DialogueColumns
    spans: SpanArrays
    hashes: Array

    @classmethod
    def of(cls, dialogue: DialogueColumns, spans: SpanArrays) -> Self:
        return cls(dialogue, spans, hashed(span_features(SpanColumns(dialogue.words, spans), dialogue)))

    def likely(self, detection: Array, margin: float = 0) -> MentionColumns:
        """Returns the candidates whose detection score is high enough, as mentions."""
        verbs = among(self.dialogue.words.upos[self.spans.head], "VERB AUX")
        is_likely = detection - margin > np.where(verbs, _LEAST_DETECTION_OF_VERBS, _LEAST_DETECTION)
        mentions = describe(self.dialogue.words.syntax, self.spans[is_likely].pairs())
        return MentionColumns(self.dialogue, mentions, detection[is_likely])


@dataclass(frozen=True)
class CandidateLinks:
    """The links under consideration, from the anaphors `i` (in ascending order) to the antecedents `j`."""

    columns: MentionColumns
    hashes: Array
    i: Array
    j: Array
    pair_inputs: PairInputs

    @classmethod
    def of(cls, columns: MentionColumns) -> Self:
        i, j = candidate_pairs(columns)
        return cls(columns, hashed(mention_features(columns)), i, j, PairInputs.of(first_features(columns, i, j)))

    def shortlisted(self, scores: Array, margin: float = 0) -> tuple[Self, Array]:
        """Returns the best few links of each anaphor, with the features of the second pass, and their scores."""
        probability = probabilities(scores, self.i)
        best = np.flatnonzero(probability > _LEAST_SURVIVAL * np.exp(margin))
        best = best[ranks_in_group(self.i[best], probability[best]) < _MOST_SURVIVORS]
        i, j = self.i[best], self.j[best]
        features = (
            shortlist_features(self.columns, i, j) | DraftEntities(self.columns, i, j, probability[best]).features()
        )
        pair_inputs = self.pair_inputs[best] + PairInputs.of(features)
        return replace(self, i=i, j=j, pair_inputs=pair_inputs), scores[best]

    def batches(self, vocabulary: Vocabulary, anaphors: int) -> Iterator[tuple[slice, ItemPairs]]:
        """Yields the links in batches. A batch has all links of its anaphors, and only the mentions that it needs."""
        features = vocabulary.numbers(self.hashes)
        count = math.ceil(len(features) / anaphors)
        cuts = np.unique(np.searchsorted(self.i, np.linspace(0, len(features), count + 1))).tolist()
        for stretch in map(slice, cuts, cuts[1:]):
            involved, (i, j) = np.unique([self.i[stretch], self.j[stretch]], return_inverse=True)
            yield stretch, ItemPairs(features[involved], i, j, self.pair_inputs[stretch])


def sample_pair_inputs() -> tuple[PairInputs, PairInputs]:
    """Returns the inputs of both passes for a tiny text. They show the names and the steps of the features."""
    syntax = Syntax(
        Document(name="probe", language="en", tokens=Tokens(form=("it", "it")), sentences=(Sentence(0, 2),))
    )
    links = CandidateLinks.of(
        MentionColumns(DialogueColumns(WordColumns(syntax)), describe(syntax, [(0, 1), (1, 2)]), None)
    )
    return links.pair_inputs, links.shortlisted(np.zeros(len(links.i)))[0].pair_inputs
