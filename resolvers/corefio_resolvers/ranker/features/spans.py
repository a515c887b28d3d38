"""Finds candidate mentions in a dependency parse: which words may be a head, and where a mention may begin and end.

Corpora differ on appositives, relative clauses, possessive markers and whole clauses, so no rule fixes the edges of a
mention. Each dependent offers an edge, and a network learns which one the corpus prefers.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from corefio.sdk import Mentions
from corefio_resolvers.ranker.arrays import Array, among, combined, magnitude, prefix_sums, ranks_in_group, run_starts
from corefio_resolvers.ranker.features.word_columns import RELATIONS, WordColumns, relation_bits
from corefio_resolvers.ranker.network.vocabulary import CategoricalFeatures


@dataclass(frozen=True)
class SpanArrays:
    """Spans as parallel arrays of word offsets. The end is exclusive."""

    start: Array
    end: Array
    head: Array

    @classmethod
    def of(cls, mentions: Mentions) -> Self:
        """Returns the spans of the mentions. A zero gets the span of the word beside it."""
        start, end, head = map(mentions.array, ("start", "end", "head"))
        return cls(np.minimum(start, head), np.maximum(end, head + 1), head)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(self.start[chosen], self.end[chosen], self.head[chosen])

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    def in_text_order(self) -> Self:
        """Returns the distinct spans in text order. Of two that begin together, the wider comes first."""
        _, chosen = np.unique((self.start.astype(np.int64) << 32) - self.end, return_index=True)
        return self[chosen]

    def anchors(self, words: WordColumns) -> Array:
        """Identifies each span apart from its edges: twice its head, plus 1 if it includes the head's conjuncts."""
        anchors: Array = 2 * self.head + np.where(self.end > first_conjuncts(words)[self.head], 1, 0)
        return anchors


def first_conjuncts(words: WordColumns) -> Array:
    """Returns, for each noun, the first word that is conjoined with it, or else a position after all words."""
    conjuncts = among(words.relation, "conj") & (words.parent < words.index)
    conjuncts &= among(words.upos, "NOUN PROPN PRON NUM X SYM")[words.parent]
    first = np.full(words.count + 1, words.count + 1)
    np.minimum.at(first, words.parent[conjuncts], words.index[conjuncts])
    return first


def _possible_heads(words: WordColumns) -> Array:
    nominal = among(words.upos, "NOUN PROPN PRON NUM X SYM") | (words.family > 0)
    argument = among(words.relation, "nsubj obj iobj obl nmod appos vocative")
    clausal = among(words.upos, "VERB") | among(words.relation, "cop root") | among(words.lemma, "be")
    name_like = (among(words.upos, "ADJ") & words.capitalised) | among(words.word, "here there today now")
    part = among(words.relation, "flat fixed goeswith") | words.punctuation
    return np.flatnonzero(((nominal | argument | clausal | name_like) & ~part)[:-1])


class BoundaryOptions:
    """The first words and the last words that each candidate mention may have.

    Group 2k holds the options for the first word of candidate k, and group 2k + 1 those for its last word. A noun with
    conjuncts gives two candidates: one without them and one with them.
    """

    def __init__(self, words: WordColumns) -> None:
        self._words = words
        conjunct, heads = first_conjuncts(words), _possible_heads(words)
        coordinated = heads[conjunct[heads] <= words.count]
        self.anchors = np.sort(np.concatenate([2 * heads, 2 * coordinated + 1]))
        groups, edge, inner = self._offers()
        anchor = self.anchors[groups // 2]
        fitting = (groups % 2 == 0) | ((edge >= conjunct[anchor // 2]) == (anchor % 2 == 1))
        groups, edge, inner, head = groups[fitting], edge[fitting], inner[fitting], anchor[fitting] // 2
        _, order = np.unique((groups.astype(np.int64) << 32) + abs(edge - head), return_index=True)
        self.groups, self.edge, self._inner, self._head = groups[order], edge[order], inner[order], head[order]
        self.open = np.bincount(self.groups)[self.groups] > 1

    def _offers(self) -> tuple[Array, Array, Array]:
        """Returns the options: the head itself, and the far edge of each dependent, with and without punctuation."""
        words, heads = self._words, self.anchors // 2
        first, last = words.extent
        owners, dependents = words.dependents_of(heads)
        rightward = dependents > heads[owners]
        full = np.where(rightward, last[dependents], first[dependents])
        solid = ~words.punctuation
        trimmed = np.where(rightward, words.preceding(solid, full), words.following(solid, full))
        head_alone, groups = np.repeat(heads, 2), 2 * owners + np.where(rightward, 1, 0)
        return (
            np.concatenate([np.arange(len(head_alone)), groups, groups]),
            np.concatenate([head_alone, trimmed, full]),
            np.concatenate([head_alone, dependents, dependents]),
        )

    def features(self) -> CategoricalFeatures:
        """Returns the features of the options that are `open`, which means that their group has other options."""
        words = self._words
        groups, edge, inner, head = (column[self.open] for column in (self.groups, self.edge, self._inner, self._head))
        side = groups % 2
        outward = 2 * side - 1
        outer = np.where(np.roll(groups, -1) == groups, np.roll(inner, -1), -1)
        inner = np.where(inner == head, -1, inner)
        low, high = np.minimum(edge, head), np.maximum(edge, head) + 1
        quotes = prefix_sums(among(words.word, "\" “ ” `` ''"))
        clause = words.dependents[head] & relation_bits("cop nsubj")
        first, last = words.extent
        beside_outer = np.where(side, first[outer], last[outer])
        features = {
            "kind": combined(words.upos[head], self.anchors[groups // 2] % 2, clause),
            "head tag": words.tag[head],
            "head label": words.label[head],
            "inner label": words.label[inner],
            "inner tags": combined(words.label[inner], words.upos[inner], words.upos[head]),
            "inner marker": combined(words.relation[inner], words.word[words.preposition[inner]]),
            "outer label": words.label[outer],
            "outer tags": combined(words.label[outer], words.upos[outer], words.upos[head]),
            "outer marker": combined(words.relation[outer], words.word[words.preposition[outer]]),
            "head": words.lemma[head],
            "head's place": combined(words.relation[head], words.proper[head], words.proper[words.parent[head]]),
            "inner marker and head": combined(
                words.word[words.preposition[inner]], words.upos[head], words.upos[inner]
            ),
            "outer marker and head": combined(
                words.word[words.preposition[outer]], words.upos[head], words.upos[outer]
            ),
            "inner opening": combined(words.label[inner], words.tag[np.where(side, first[inner], last[inner])]),
            "outer length": combined(words.relation[outer], magnitude(last[outer] - first[outer])),
            "outer word": np.where(first[outer] == last[outer], words.word[outer], 0),
            "inner word": np.where(first[inner] == last[inner], words.word[inner], 0),
            "edge and next tags": combined(words.tag[edge], words.tag[edge + outward]),
            "outer opening": combined(words.relation[outer], words.tag[beside_outer]),
            "edge word": np.where(words.content[edge], 0, words.word[edge]),
            "edge tag": words.tag[edge],
            "next word": np.where(words.content[edge + outward], 0, words.word[edge + outward]),
            "next tag": words.tag[edge + outward],
            "length": magnitude(high - low - 1),
            "brackets": np.sign(words.bracket_depth[high] - words.bracket_depth[low]),
            "quotes": (quotes[high] - quotes[low]) % 2,
            "sentence edge": np.where(side, high == words.sentence_end[edge], low == words.sentence_start[edge]),
        }
        starts = run_starts(groups)
        start_of, end_of = (starts[np.searchsorted(groups[starts], groups)], np.searchsorted(groups, groups, "right"))
        for name in ("case", "cop", "nsubj", "mark", "cc", "conj", "parataxis", "advcl", "obl", "advmod"):
            sums = prefix_sums(words.relation_bit[inner] == 1 << RELATIONS.index(name))
            features[f"holds {name}"] = sums[1:] > sums[start_of]
        for name in ("det", "compound", "flat", "nmod", "acl", "appos"):
            sums = prefix_sums(words.relation_bit[inner] == 1 << RELATIONS.index(name))
            features[f"leaves {name}"] = sums[end_of] > sums[1:]
        return {name: combined(column, side) for name, column in features.items()}

    def best(self, scores: Array) -> SpanArrays:
        """Returns the candidates with their best edges, given the scores of the open options."""
        chosen = ~self.open
        chosen[self.open] = ranks_in_group(self.groups[self.open], scores) == 0
        edges = np.repeat(self.anchors // 2, 2)
        edges[self.groups[chosen]] = self.edge[chosen]
        return SpanArrays(edges[::2], edges[1::2] + 1, self.anchors // 2).in_text_order()

    def judged(self, key: SpanArrays) -> tuple[Array, Array]:
        """Returns two masks over the open options: whether the key has the candidate, and whether it has that edge."""
        wanted = np.full((2 * self._words.count, 2), -1)
        wanted[key.anchors(self._words)] = np.column_stack([key.start, key.end - 1])
        edge = wanted[self.anchors].ravel()[self.groups[self.open]]
        return edge >= 0, edge == self.edge[self.open]
