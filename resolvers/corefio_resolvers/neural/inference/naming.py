"""What entities and resolved text need beyond the chains: probabilities of pairs, and names outside the chains."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from corefio import Annotation, Document
from corefio.language import pronouns_of
from corefio_resolvers.neural.encoding.word_encoder import Floats
from corefio_resolvers.neural.inference.candidates import MentionDetector
from corefio_resolvers.neural.inference.entities import Candidate, GrowingEntity

NAMED_TYPES = frozenset({"person", "organization", "place"})
_ENGLISH_SCALING = 0.61, 0.22
"""The slope and intercept for a pair's log odds (Platt scaling), fitted on OntoGUM dev with the model `english`."""
_OTHER_SCALING = 0.71, 0.29
"""The same for other languages, fitted with `multilingual` on samples of PCC, AnCora, OpenBoek and Democrat."""
_ADAPTED_SHIFT = -0.6
"""This is added to the intercept for an adapted encoder, which makes the head too sure.

That encoder has seen the head's training texts. The shift was fitted on OntoGUM dev with `english-small`.
"""
_SMOOTHING = 0.003
_LEAST_PROBABILITY = 0.2
_MOST_NAMES = 6

Ranking = tuple[Sequence[int], Sequence[float]]
"""The rows of a mention's likeliest antecedents, and the probabilities of "new" and then of each of them."""


class NameFinder:
    """Collects both for one document, passage by passage. It never changes a chain.

    `scheme` is a scheme that marks singletons, or None if the model has none. `types` are the model's entity types.
    """

    def __init__(
        self, document: Document, language: str, scheme: int | None, types: Sequence[str], is_adapted: bool = False
    ) -> None:
        self.scheme = scheme
        self.named_mentions: list[Annotation] = []
        self.name_probabilities: dict[Candidate, str] = {}
        self._document, self._types, self._pronouns = document, types, pronouns_of(language)
        slope, intercept = _ENGLISH_SCALING if language == "en" else _OTHER_SCALING
        self._scaling = slope, (intercept + _ADAPTED_SHIFT if is_adapted else intercept)
        self._pairs = np.zeros((0, 0), np.float32)

    def find_named_mentions(self, detector: MentionDetector, first: int, origin: int, type_logits: Floats) -> None:
        """Adds the passage's mentions of people, organisations and places that have a capital letter."""
        for mention in sorted(detector.predicted(first), key=lambda mention: mention.markable.spans):
            entity_type = self._types[int(type_logits[mention.anchor - origin].argmax())]
            has_capital = any(map(str.isupper, self._document.text_of(mention.markable)))
            if mention.probability > 0.5 and entity_type in NAMED_TYPES and has_capital:
                self.named_mentions.append(Annotation(mention.markable.spans, entity_type))

    def score_pairs(self, pool: Sequence[Candidate], rankings: Sequence[Ranking], kept: Sequence[int]) -> None:
        """Notes the likeliest names of the last mentions of `pool`, which have these `rankings` and are linked already.

        `kept` are the rows of `pool` that stay on for the next passage.
        """
        pairs = pair_probabilities(self._pairs, rankings)
        names_by_entity: dict[GrowingEntity, list[tuple[int, str]]] = defaultdict(list)
        for row, candidate in enumerate(pool):
            text = self._document.text_of(candidate.markable).lower()
            if text and text not in self._pronouns:
                names_by_entity[candidate.entity].append((row, text))
        for row in range(len(self._pairs), len(pool)):
            mention = pool[row]
            if mention.markable.spans:
                names = [
                    (pool[name], text, float(pairs[row, name]))
                    for name, text in names_by_entity[mention.entity]
                    if name != row
                ]
                self.name_probabilities[mention] = _listed(mention, names, self._scaling)
        self._pairs = pairs[np.ix_(kept, kept)]

    def note_name(self, mention: Candidate, name: Candidate) -> None:
        """Notes that a rule has linked the mention to this name, with the mention's own confidence."""
        self.name_probabilities[mention] = _entry(mention, name, mention.confidence)


def pair_probabilities(earlier_pairs: Floats, rankings: Sequence[Ranking]) -> Floats:
    """Extends the probabilities that two mentions corefer by a row and a column for each new mention.

    Each mention draws its antecedent independently. So a mention corefers with an earlier one as often as its
    antecedent does: P(i, j) is the sum of p(a | i) P(a, j) over the antecedents a, and P(j, j) is 1.
    """
    first = len(earlier_pairs)
    pairs = np.eye(first + len(rankings), dtype=np.float32)
    pairs[:first, :first] = earlier_pairs
    for row, (antecedents, (_, *probabilities)) in enumerate(rankings, first):
        pairs[row, :row] = pairs[:row, row] = np.array(probabilities, np.float32) @ pairs[antecedents, :row]
    return pairs


def _listed(mention: Candidate, names: Sequence[tuple[Candidate, str, float]], scaling: tuple[float, float]) -> str:
    """Returns the value of `NAME_PROBABILITIES`. Of several mentions with the same text, the likeliest is listed."""
    entries: dict[str, str] = {}
    for name, text, probability in sorted(names, key=lambda entry: -entry[2]):
        if probability < _LEAST_PROBABILITY or len(entries) == _MOST_NAMES:
            break
        entries.setdefault(text, _entry(mention, name, _calibrated(probability, *scaling)))
    return ",".join(entries.values()) or "none"


def _entry(mention: Candidate, name: Candidate, probability: float) -> str:
    return f"{mention.markable.spans[0].start - name.markable.spans[0].start}:{probability:.2f}"


def _calibrated(probability: float, slope: float, intercept: float) -> float:
    odds = ((probability + _SMOOTHING) / (1 - probability + _SMOOTHING)) ** slope * float(np.exp(intercept))
    return float(odds / (1 + odds))
