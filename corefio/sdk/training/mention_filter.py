"""Learns which candidates a corpus marks as mentions, and where it puts their boundaries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from corefio.language.properties import Kind
from corefio.sdk.examples import NO_ENTITY, Example, TrainingData
from corefio.sdk.features.extended import LIKELIHOOD
from corefio.sdk.mentions.mention import Mentions
from corefio.support.arrays import Booleans, Floats, Integers, checked_array

_VERSION = 1
_BITS = 18
_FOLDS = 4
_INVERSE_PENALTY = 0.12
_MIXER = np.uint64(0x9E3779B97F4A7C15)

# Each line is one feature: the combination of these columns, hashed to a weight.
_TEMPLATES = [
    template.split()
    for template in """
    head_word
    head_word form
    head_word relation
    head_word same_heads
    head_word governor
    form relation
    form class number
    form length
    form first
    form same_strings
    form earlier_heads later_heads
    form earlier_strings later_strings number
    form same_heads modifiers_seen
    form relation governor_tag same_heads
    form role pronoun_ahead same_heads
    kind class pronoun_ahead role
    kind governor relation
    kind before
    kind after
    kind last
    kind before_tag after_tag
    first before_tag
    last_tag after
    tag relation governor_tag
    tag name_seen relation
    expletive coordination kind
    cut_left cut_right
    cut_right kind widest
    cut_right after last_tag
    widest coordination has_appositive role
    person quoted same_heads kind
    """.strip().splitlines()
]


@dataclass(frozen=True, eq=False)
class MentionFilter:
    """Logistic regression over hashed words and properties. Give it `candidate_spans(syntax, variants=True)`.

    It learns which candidates a corpus marks, and where the corpus puts their edges.
    """

    weights: Floats

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self:
        """Returns a filter that is trained on these examples."""
        return cls._fit([example.mentions.derived(_weight_indices) for example in examples], examples)

    @classmethod
    def fit_and_apply(cls, data: TrainingData, threshold: float) -> tuple[Self, TrainingData]:
        """Returns the trained filter, and the filtered data.

        Each training document is filtered by a model that has not seen it. A resolver that learns from the likelihoods
        then meets the same errors as it will in new text.
        """
        rows = [example.mentions.derived(_weight_indices) for example in data]
        full_model = cls._fit(rows, data.examples)
        folds = min(_FOLDS, len(data))
        filtered = list(data.examples)
        for fold in range(folds):
            model = full_model
            if training := [index for index in range(len(data)) if index % folds != fold]:
                model = cls._fit([rows[index] for index in training], [data.examples[index] for index in training])
            filtered[fold::folds] = [
                model._apply_to_example(example, threshold) for example in data.examples[fold::folds]
            ]
        rest = replace(data, examples=()).map(lambda example: full_model._apply_to_example(example, threshold))
        return full_model, replace(rest, examples=filtered)

    def probabilities(self, mentions: Mentions) -> Floats:
        """Returns the probability that the corpus would mark each mention."""
        odds = self.weights[mentions.derived(_weight_indices)].sum(axis=1, dtype=np.float64)
        return 0.5 + 0.5 * np.tanh(odds / 2)

    def apply(self, mentions: Mentions, threshold: float) -> Mentions:
        """Keeps the most likely span of each head, if it reaches the threshold, and adds the array "likelihood".

        Gold mentions are returned unchanged.
        """
        if mentions.given:
            return mentions
        likelihood, phrase = self.probabilities(mentions), _phrases(mentions)
        order = np.lexsort((-likelihood, phrase))
        best = np.sort(order[np.diff(phrase[order], prepend=-1) != 0])
        return mentions.with_array(LIKELIHOOD, likelihood).select(best[likelihood[best] >= threshold])

    def state(self) -> dict[str, Any]:
        """Returns the filter as plain data, for a model file."""
        return {"version": _VERSION, "weights": self.weights}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Restores a filter from the result of `state()`. Raises ValueError if that is invalid or outdated."""
        if state["version"] != _VERSION:
            raise ValueError(f"its mention filter is of version {state['version']}, and this one of {_VERSION}")
        return cls(checked_array(state["weights"], "f", 1 << _BITS))

    def _apply_to_example(self, example: Example, threshold: float) -> Example:
        return example.with_mentions(self.apply(example.mentions, threshold))

    @classmethod
    def _fit(cls, rows: Sequence[Integers], examples: Sequence[Example]) -> Self:
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        slots = np.concatenate(rows)
        marked = np.concatenate([example.entities != NO_ENTITY for example in examples])
        weights = np.zeros(1 << _BITS, np.float16)
        if marked.any() and not marked.all():
            used, columns = np.unique(slots, return_inverse=True)
            matrix = csr_matrix((np.ones(slots.size), columns.ravel(), np.arange(0, slots.size + 1, slots.shape[1])))
            learner = LogisticRegression(
                C=_INVERSE_PENALTY, solver="liblinear", dual=True, fit_intercept=False, tol=0.1, random_state=0
            )
            weights[used] = learner.fit(matrix, marked).coef_[0]
        return cls(weights)


def _phrases(mentions: Mentions) -> Integers:
    """Returns a number for each mention, which is the same for the variants of one phrase."""
    is_zero = mentions.array("start") == mentions.array("end")
    unique_numbers = 2 * len(mentions.syntax) + np.arange(len(mentions))
    return np.where(is_zero, unique_numbers, 2 * mentions.array("head") + mentions.array("is_coordination"))


def _weight_indices(mentions: Mentions) -> Integers:
    columns = {
        name: values.astype(np.uint64)
        for name, values in {**_word_columns(mentions), **_context_columns(mentions)}.items()
    }
    slots = np.empty((len(mentions), len(_TEMPLATES)), np.int64)
    for number, template in enumerate(_TEMPLATES):
        mixed = np.full(len(mentions), number + 1, np.uint64)
        for name in template:
            mixed = (mixed * _MIXER + columns[name] + np.uint64(1)) * _MIXER
        slots[:, number] = mixed >> np.uint64(64 - _BITS)
    return slots


def _word_columns(mentions: Mentions) -> dict[str, Integers]:
    """Returns the columns that describe each mention's words and their neighbours."""
    syntax, array = mentions.syntax, mentions.array
    # A 0 is appended, so that the word before the first, the word after the last and a root's governor are all 0.
    words, lemmas, tags, relations = (np.append(syntax.array(name), 0) for name in ("lower", "lemma", "upos", "deprel"))
    start, end, head = array("start"), array("end"), array("head")
    governors = syntax.array("head")
    is_word = np.array([tag != "PUNCT" for tag in syntax.upos], bool)
    dependents = np.flatnonzero(is_word & (governors >= 0))
    appositives = np.array([word for word, relation in enumerate(syntax.deprel) if relation == "appos"], np.int64)
    return {
        **{name: array(name) for name in ("head_word", "form", "kind", "number", "person", "role")},
        "class": array("semantic_class"),
        "expletive": array("is_expletive"),
        "coordination": array("is_coordination"),
        "quoted": array("quotation") > 0,
        "length": np.digitize(end - start, (2, 3, 4, 6, 9, 15, 25)),
        "first": words[start],
        "last": words[end - 1],
        "before": words[start - 1],
        "after": words[end],
        "tag": tags[head],
        "last_tag": tags[end - 1],
        "before_tag": tags[start - 1],
        "after_tag": tags[end],
        "relation": relations[head],
        "governor": lemmas[governors[head]],
        "governor_tag": tags[governors[head]],
        "has_appositive": np.isin(head, governors[appositives]),
        "cut_left": relations[_next_dependent(governors, dependents, head, start, -1)],
        "cut_right": relations[_next_dependent(governors, dependents, head, end, 0)],
    }


def _next_dependent(governors: Integers, dependents: Integers, head: Integers, edge: Integers, step: int) -> Integers:
    """Returns the head's first dependent at or after `edge`; with a step of -1, its last before `edge`; or else -1."""
    size = len(governors) + 1
    codes = np.append(np.sort(governors[dependents] * size + dependents), -1)
    found = codes[np.searchsorted(codes[:-1], head * size + edge) + step]
    return np.where(found // size == head, found % size, -1)


def _context_columns(mentions: Mentions) -> dict[str, Integers]:
    """Returns the columns about other candidates. A phrase that recurs or precedes a pronoun is more often marked."""
    array = mentions.array
    head, phrase = array("head"), _phrases(mentions)
    earlier_heads, later_heads = _repeats(array("head_word"), head)
    earlier_strings, later_strings = _repeats(array("string"), head)
    widest = np.zeros(len(mentions), np.int64)
    widest[np.unique(phrase, return_index=True)[1]] = 1
    return {
        "earlier_heads": earlier_heads,
        "later_heads": later_heads,
        "same_heads": np.minimum(earlier_heads + later_heads, 3),
        "earlier_strings": earlier_strings,
        "later_strings": later_strings,
        "same_strings": np.minimum(earlier_strings + later_strings, 3),
        "modifiers_seen": _two_bits(_recurs(array("head_word") ^ array("modifiers"), head), array("modifiers") > 0),
        "name_seen": _two_bits(_recurs(array("first_name"), head), _recurs(array("acronym"), head)),
        "pronoun_ahead": _pronoun_ahead(mentions),
        "widest": widest,
    }


def _two_bits(low: Booleans, high: Booleans) -> Integers:
    return np.where(low, 1, 0) + np.where(high, 2, 0)


def _recurs(keys: Integers, head: Integers) -> Booleans:
    earlier, later = _repeats(keys, head)
    return earlier + later > 0


def _repeats(keys: Integers, head: Integers) -> tuple[Integers, Integers]:
    """Counts, up to two, the earlier and the later head words that have a mention with the same key. 0 is no key."""
    size = head.max(initial=0) + 1
    group = np.unique(keys, return_inverse=True)[1] * size
    codes, index = np.unique(group + head, return_inverse=True)
    earlier, later = index - np.searchsorted(codes, group), np.searchsorted(codes, group + size) - index - 1
    return np.where(keys != 0, np.minimum(earlier, 2), 0), np.where(keys != 0, np.minimum(later, 2), 0)


def _pronoun_ahead(mentions: Mentions) -> Integers:
    """Returns the distance to the next third-person pronoun that agrees with each mention, as one of five bands."""
    array = mentions.array
    end, number, gender = array("end"), array("number"), array("gender")
    distance = np.full(len(mentions), 1000)
    pronouns = np.flatnonzero((array("kind") == Kind.PRONOUN) & (array("person") == 3) & (array("is_expletive") == 0))
    for code in np.unique(number[pronouns] * 8 + gender[pronouns]):
        starts = array("start")[pronouns[number[pronouns] * 8 + gender[pronouns] == code]]
        gap = np.append(starts, 1 << 40)[np.searchsorted(starts, end)] - end
        distance = np.where((number & code // 8 > 0) & (gender & code % 8 > 0), np.minimum(distance, gap), distance)
    return np.digitize(distance, (4, 10, 20, 40))
