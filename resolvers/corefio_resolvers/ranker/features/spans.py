"""Candidate mentions from dependencies: which words may head one, and where it may begin and end.

Corpora differ over appositives, relative clauses, possessive markers and whole clauses, so a mention's edges are not
fixed here. Each dependent offers an edge, and a network learns the corpus's choice among them.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from corefio.sdk import Mentions
from corefio_resolvers.ranker.arrays import Array, among, firsts, magnitude, mixed, places, running
from corefio_resolvers.ranker.features.word_columns import RELATIONS, WordColumns, relation_bits
from corefio_resolvers.ranker.network.vocabulary import CategoricalFeatures


@dataclass(frozen=True)
class Spans:
    """Word offsets, the end exclusive."""

    start: Array
    end: Array
    head: Array

    @classmethod
    def of(cls, mentions: Mentions) -> Self:
        """A zero stands on the word beside it."""
        start, end, head = map(mentions.array, ("start", "end", "head"))
        return cls(np.minimum(start, head), np.maximum(end, head + 1), head)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(self.start[chosen], self.end[chosen], self.head[chosen])

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    def in_text_order(self) -> Self:
        """Each span once, the wider first where two begin together."""
        _, chosen = np.unique((self.start.astype(np.int64) << 32) - self.end, return_index=True)
        return self[chosen]

    def anchors(self, words: WordColumns) -> Array:
        """What a span is apart from its exact edges: its head, and whether it takes in the head's conjuncts."""
        anchors: Array = 2 * self.head + (self.end > first_conjuncts(words)[self.head])
        return anchors


def first_conjuncts(words: WordColumns) -> Array:
    """For each noun, the first word conjoined with it; otherwise a position past every word."""
    conjuncts = among(words.relation, "conj") & (words.parent < words.index)
    conjuncts &= among(words.upos, "NOUN PROPN PRON NUM X SYM")[words.parent]
    first = np.full(words.count + 1, words.count + 1)
    np.minimum.at(first, words.parent[conjuncts], words.index[conjuncts])
    return first


def _possible_heads(words: WordColumns) -> Array:
    nominal = among(words.upos, "NOUN PROPN PRON NUM X SYM") | (words.family > 0)
    argument = among(words.relation, "nsubj obj iobj obl nmod appos vocative")
    clausal = among(words.upos, "VERB") | among(words.relation, "cop root") | among(words.lemma, "be")
    other = (among(words.upos, "ADJ") & words.capitalised) | among(words.word, "here there today now")
    part = among(words.relation, "flat fixed goeswith") | words.punctuation
    return np.flatnonzero(((nominal | argument | clausal | other) & ~part)[:-1])


class Edges:
    """The first words and the last words that each candidate may have.

    Group 2k holds the options for the first word of candidate k, and group 2k + 1 those for its last. A noun with
    conjuncts makes two candidates: one without them and one with.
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
        """The head itself, and the far edge of each dependent's subtree, with and without its outer punctuation."""
        words, heads = self._words, self.anchors // 2
        first, last = words.extent
        owners, dependents = words.dependents_of(heads)
        rightward = dependents > heads[owners]
        full = np.where(rightward, last[dependents], first[dependents])
        solid = ~words.punctuation
        trimmed = np.where(rightward, words.preceding(solid, full), words.following(solid, full))
        own, groups = np.repeat(heads, 2), 2 * owners + rightward
        return (
            np.concatenate([np.arange(len(own)), groups, groups]),
            np.concatenate([own, trimmed, full]),
            np.concatenate([own, dependents, dependents]),
        )

    def features(self) -> CategoricalFeatures:
        """The features of the options that are `open`, that is, have rivals."""
        words = self._words
        groups, edge, inner, head = (column[self.open] for column in (self.groups, self.edge, self._inner, self._head))
        side = groups % 2
        outward = 2 * side - 1
        outer = np.where(np.roll(groups, -1) == groups, np.roll(inner, -1), -1)
        inner = np.where(inner == head, -1, inner)
        low, high = np.minimum(edge, head), np.maximum(edge, head) + 1
        quotes = running(among(words.word, "\" “ ” `` ''"))
        clause = words.dependents[head] & relation_bits("cop nsubj")
        first, last = words.extent
        beside_outer = np.where(side, first[outer], last[outer])
        features = {
            "kind": mixed(words.upos[head], self.anchors[groups // 2] % 2, clause),
            "head tag": words.tag[head],
            "head label": words.label[head],
            "inner label": words.label[inner],
            "inner tags": mixed(words.label[inner], words.upos[inner], words.upos[head]),
            "inner marker": mixed(words.relation[inner], words.word[words.preposition[inner]]),
            "outer label": words.label[outer],
            "outer tags": mixed(words.label[outer], words.upos[outer], words.upos[head]),
            "outer marker": mixed(words.relation[outer], words.word[words.preposition[outer]]),
            "head": words.lemma[head],
            "head's place": mixed(words.relation[head], words.proper[head], words.proper[words.parent[head]]),
            "inner marker and head": mixed(words.word[words.preposition[inner]], words.upos[head], words.upos[inner]),
            "outer marker and head": mixed(words.word[words.preposition[outer]], words.upos[head], words.upos[outer]),
            "inner opening": mixed(words.label[inner], words.tag[np.where(side, first[inner], last[inner])]),
            "outer length": mixed(words.relation[outer], magnitude(last[outer] - first[outer])),
            "outer word": np.where(first[outer] == last[outer], words.word[outer], 0),
            "inner word": np.where(first[inner] == last[inner], words.word[inner], 0),
            "edge and next tags": mixed(words.tag[edge], words.tag[edge + outward]),
            "outer opening": mixed(words.relation[outer], words.tag[beside_outer]),
            "edge word": np.where(words.content[edge], 0, words.word[edge]),
            "edge tag": words.tag[edge],
            "next word": np.where(words.content[edge + outward], 0, words.word[edge + outward]),
            "next tag": words.tag[edge + outward],
            "length": magnitude(high - low - 1),
            "brackets": np.sign(words.bracket_depth[high] - words.bracket_depth[low]),
            "quotes": (quotes[high] - quotes[low]) % 2,
            "sentence edge": np.where(side, high == words.sentence_end[edge], low == words.sentence_start[edge]),
        }
        starts = firsts(groups)
        start_of, end_of = (starts[np.searchsorted(groups[starts], groups)], np.searchsorted(groups, groups, "right"))
        for name in ("case", "cop", "nsubj", "mark", "cc", "conj", "parataxis", "advcl", "obl", "advmod"):
            sums = running(words.relation_bit[inner] == 1 << RELATIONS.index(name))
            features[f"holds {name}"] = sums[1:] > sums[start_of]
        for name in ("det", "compound", "flat", "nmod", "acl", "appos"):
            sums = running(words.relation_bit[inner] == 1 << RELATIONS.index(name))
            features[f"leaves {name}"] = sums[end_of] > sums[1:]
        return {name: mixed(column, side) for name, column in features.items()}

    def best(self, scores: Array) -> Spans:
        """The candidates, given scores for the open options."""
        chosen = ~self.open
        chosen[self.open] = places(self.groups[self.open], scores) == 0
        edges = np.repeat(self.anchors // 2, 2)
        edges[self.groups[chosen]] = self.edge[chosen]
        return Spans(edges[::2], edges[1::2] + 1, self.anchors // 2).in_text_order()

    def judged(self, key: Spans) -> tuple[Array, Array]:
        """Two masks over the open options: their candidate is in the key, and they have its edge."""
        wanted = np.full((2 * self._words.count, 2), -1)
        wanted[key.anchors(self._words)] = np.column_stack([key.start, key.end - 1])
        edge = wanted[self.anchors].ravel()[self.groups[self.open]]
        return edge >= 0, edge == self.edge[self.open]
