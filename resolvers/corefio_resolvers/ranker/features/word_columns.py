"""The words of a document as columns of numbers, with the facts that the ranker derives from their dependencies."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from corefio.sdk import Syntax, text_hash
from corefio_resolvers.ranker.arrays import Array, among, codes, last_flagged, next_flagged, prefix_sums, ranges
from corefio_resolvers.ranker.features.lexicon import FIELDS, NAME_FIELDS, PRONOUN_FAMILIES, SYNONYMS

RELATIONS = [
    "nsubj",
    "obj",
    "iobj",
    "obl",
    "ccomp",
    "xcomp",
    "csubj",
    "advcl",
    "expl",
    "cop",
    "aux",
    "mark",
    "case",
    "det",
    "amod",
    "nummod",
    "compound",
    "flat",
    "nmod",
    "acl",
    "appos",
    "conj",
    "cc",
    "parataxis",
    "advmod",
    "discourse",
    "vocative",
    "dep",
]
_RELATION_BITS = {relation: 1 << bit for bit, relation in enumerate(RELATIONS)}
_BRACKETS = {**dict.fromkeys(["(", "[", "{", "-lrb-"], 1), **dict.fromkeys([")", "]", "}", "-rrb-"], -1)}
_STEM_LETTERS = 4


class _SpellingCodes(NamedTuple):
    word: int
    stem: int
    suffix: int
    shape: int
    capitalised: int
    family: int
    initial: int
    letters: int
    """For an abbreviation in capitals, the sum of the `initial` codes of its letters. For any other word, 0."""


@lru_cache(maxsize=1 << 16)
def _spelling(form: str) -> _SpellingCodes:
    word = form.lower().replace("’", "'")
    capitalised = form[:1].isupper()
    traits = (capitalised, form.isupper() and len(form) > 1, any(map(str.isdigit, form)), len(form) < 3)
    shape = sum(1 << bit for bit, holds in enumerate(traits) if holds)
    family = 0 if form in ("US", "IT") else PRONOUN_FAMILIES.get(word, 0)
    letters = form.replace(".", "").removesuffix("s")
    abbreviated = sum(map(_letter, letters)) if 1 < len(letters) < 8 and letters.isupper() else 0
    hashes = map(text_hash, (word, word[:_STEM_LETTERS], word[-3:]))
    return _SpellingCodes._make((*hashes, shape, capitalised, family, _letter(word[:1]), abbreviated))


def _letter(letter: str) -> int:
    return text_hash(letter.lower()) >> 8


@lru_cache(maxsize=1 << 16)
def _sense(lemma: str) -> tuple[int, int, int]:
    return text_hash(lemma), FIELDS.get(lemma) or NAME_FIELDS.get(lemma, 0), text_hash(SYNONYMS.get(lemma, lemma))


@lru_cache(maxsize=1 << 10)
def _label(label: str) -> tuple[int, int, int]:
    relation = label.partition(":")[0]
    return text_hash(label), text_hash(relation), _RELATION_BITS.get(relation, 0)


@lru_cache
def relation_bits(names: str) -> int:
    return sum(_RELATION_BITS[name] for name in names.split())


class WordColumns:
    """Columns with one cell for each word, and a last cell that means "no word". Both -1 and `count` index it.

    Text is held as hash codes, and a missing layer as zeros. `parent` is -1 for a root. `field` is the semantic field
    from the lexicon, and `meaning` is a code that synonyms share.
    """

    def __init__(self, syntax: Syntax) -> None:
        self.syntax, self.count = syntax, len(syntax)
        spellings = np.array([*map(_spelling, syntax.form), _spelling("")], np.uint32).T.copy()
        self.word, self.stem, self.suffix, self.shape, capitalised, self.family, self.initial, self.letters = spellings
        self.capitalised = capitalised > 0
        self.lemma, self.field, self.meaning = np.array([*map(_sense, syntax.lemma), _sense("")], np.uint32).T.copy()
        labels = np.array([*map(_label, syntax.deprel), _label("")], np.uint32).T.copy()
        self.label, self.relation, self.relation_bit = labels
        self.upos = codes([*syntax.upos, ""])
        self.tag = codes([*syntax.xpos, ""]) if any(syntax.xpos) else self.upos
        self.speaker = codes([*syntax.speaker, ""])
        self.parent = np.array([*syntax.head, -1])
        self.index = np.arange(self.count + 1)
        starts = np.array([*(start for start, _ in syntax.sentences), self.count])
        self.sentence = np.searchsorted(starts, self.index, "right") - 1
        self.sentence_start = starts[self.sentence]
        self.sentence_end = np.append(starts[1:], self.count + 1)[self.sentence]

    @cached_property
    def punctuation(self) -> Array:
        return among(self.upos, "PUNCT")

    @cached_property
    def proper(self) -> Array:
        return among(self.upos, "PROPN")

    @cached_property
    def content(self) -> Array:
        return among(self.upos, "NOUN PROPN ADJ NUM VERB X")

    @cached_property
    def bracket_depth(self) -> Array:
        """How many brackets are open before each word."""
        return prefix_sums(np.array([*(_BRACKETS.get(form, 0) for form in self.syntax.lower), 0]))

    @cached_property
    def extent(self) -> tuple[Array, Array]:
        """The first and last word of each word's subtree."""
        starts, ends = self.syntax.extents
        first, last = np.array([*starts, self.count]), np.array([*ends, self.count + 1]) - 1
        return np.maximum(first, self.sentence_start), np.minimum(last, self.sentence_end - 1)

    @cached_property
    def dependents(self) -> Array:
        """The relations of each word's dependents, as bits."""
        bits = np.zeros(self.count + 1, np.uint32)
        np.bitwise_or.at(bits, self.parent, self.relation_bit)
        bits[-1] = 0
        return bits

    @cached_property
    def predicate(self) -> Array:
        """The nearest word at or above each word that is a verb or has a subject, or else the root of its tree."""
        stop = among(self.upos, "VERB") | (self.dependents & relation_bits("nsubj csubj expl cop") > 0)
        return self._climb(stop)

    @cached_property
    def root(self) -> Array:
        return self._climb(np.zeros(self.count + 1, bool))

    @cached_property
    def subject(self) -> Array:
        """The subject of each word's clause, or of the nearest clause above it that has one."""
        direct = self.dependent(among(self.relation, "nsubj"))
        subject: Array = direct[self._climb(direct >= 0)]
        return subject

    @cached_property
    def site(self) -> Array:
        """The word that represents each word in the tree: itself, or the clause's head for an auxiliary or copula."""
        return np.where(among(self.relation, "aux cop") & (self.parent >= 0), self.parent, self.index)

    @cached_property
    def depth(self) -> Array:
        """How many words lie above each word, up to 8."""
        depth, above = np.zeros(self.count + 1, np.intp), self.parent[self.site]
        for _ in range(8):
            depth[above >= 0] += 1
            above = self.parent[above]
        return depth

    @cached_property
    def last_name(self) -> Array:
        """The last word of the flat name that each word heads, or else the word itself."""
        return np.maximum(self.dependent(among(self.relation, "flat")), self.index)

    @cached_property
    def object(self) -> Array:
        return self.dependent(among(self.relation, "obj"))

    @cached_property
    def owner(self) -> Array:
        """The possessor of each word, or else the noun that follows it after "of"."""
        possessor = self.dependent(among(self.label, "nmod:poss"))
        of = among(self.relation, "nmod") & among(self.word[self.preposition], "of")
        return np.where(possessor >= 0, possessor, self.dependent(of))

    @cached_property
    def equated(self) -> tuple[Array, Array]:
        """Pairs of nouns that the text equates: "Oslo, the capital", "Oslo is a port", "the city of Oslo"."""
        noun = among(self.upos, "NOUN PROPN")
        copular = among(self.relation, "nsubj") & (self.dependents[self.parent] & relation_bits("cop") > 0)
        dependent = np.flatnonzero(copular | among(self.label, "nmod:desc"))
        left, right = np.hstack([[dependent, self.parent[dependent]], [self.index, self.other_name]])
        left, right = left[noun[left] & noun[right]], right[noun[left] & noun[right]]
        return np.concatenate([left, right]), np.concatenate([right, left])

    @cached_property
    def other_name(self) -> Array:
        """The noun in apposition to each word, as in "Oslo, the capital" or "a city called Oslo", or -1."""
        calling = self.dependent(among(self.relation, "acl") & among(self.lemma, "name call know title entitle dub"))
        called = self.dependent(among(self.relation, "xcomp obj obl") & among(self.upos, "NOUN PROPN"))[calling]
        is_place_name = (
            among(self.field, "settlement country land") & self.proper[self.owner] & (self.owner > self.index)
        )
        apposed = self.dependent(among(self.relation, "appos"))
        return np.select([apposed >= 0, called >= 0, is_place_name], [apposed, called, self.owner], -1)

    @cached_property
    def category(self) -> Array:
        """The semantic field of each word. A name without one takes that of the noun that the text equates it with."""
        left, right = self.equated
        told = self.proper[left] & (self.field[right] > 0)
        name = self.lemma[self.last_name]
        fields = dict(zip(name[left[told]].tolist()[::-1], self.field[right[told]].tolist()[::-1], strict=True))
        category: Array = self.field.copy()
        unknown = self.proper & (self.field == 0)
        category[unknown] = [fields.get(code, 0) for code in name[unknown].tolist()]
        return category

    @cached_property
    def determiner(self) -> Array:
        return self.dependent(among(self.label, "det nmod:poss"))

    @cached_property
    def preposition(self) -> Array:
        return self.dependent(among(self.relation, "case mark"))

    def dependent(self, wanted: Array) -> Array:
        """Returns, for each word, the last of its dependents that is `wanted`, or -1."""
        last = np.full(self.count + 1, -1)
        np.maximum.at(last, self.parent[wanted], self.index[wanted])
        last[-1] = -1
        return last

    def dependents_of(self, heads: Array) -> tuple[Array, Array]:
        """Lists all dependents of these words, as parallel arrays: the index into `heads`, and the dependent."""
        order = np.argsort(self.parent, kind="stable")
        parents = self.parent[order]
        owners, slots = ranges(np.searchsorted(parents, heads), np.searchsorted(parents, heads, "right"))
        return owners, order[slots]

    def following(self, flags: Array, positions: Array) -> Array:
        """Returns the first flagged word from each position on, or the cell for "no word"."""
        return np.minimum(next_flagged(flags), self.count)[positions]

    def preceding(self, flags: Array, positions: Array) -> Array:
        """Returns the last flagged word up to each position, or the cell for "no word"."""
        return np.append(last_flagged(flags)[:-1], -1)[positions]

    def _climb(self, stop: Array) -> Array:
        """Returns, for each word, the nearest word at or above it that is a `stop` or a root."""
        reached: Array = np.where(stop | (self.parent < 0), self.index, self.parent)
        for _ in range(min(self.count.bit_length(), 7)):
            reached = reached[reached]
        return reached
