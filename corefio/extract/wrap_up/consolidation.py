"""Consolidation: the case frames that name one entity become that entity, which pools their evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from corefio.extract.badger.case_frames import CaseFrame
from corefio.extract.keys import Key
from corefio.extract.learners.stages import ANY, Stages
from corefio.extract.parsed_text import ParsedText
from corefio.model import Phrase

MERGE = "merge"

_MOST_RIVALS = 10
"""With how many of the likeliest strings of its role a string is compared."""


@dataclass(eq=False)
class Entity:
    """Case frames of one role, the best first. It is written as that one's string.

    `by_words` is the probability that it fills its role as its words alone suggest, and `probability` as the filter
    finds it. `types` has the probability of each type of template, if it is in any.
    """

    frames: list[CaseFrame]
    merges: list["Pair"] = field(default_factory=list)
    by_words: float = 0.0
    probability: float = 0.0
    types: dict[str, float] = field(default_factory=dict)

    @property
    def text(self) -> ParsedText:
        return self.frames[0].text

    @property
    def role(self) -> str:
        return self.frames[0].role

    @property
    def string(self) -> str:
        return self.frames[0].string

    @property
    def phrase(self) -> Phrase:
        return self.text.phrase(self.frames[0].span)

    @cached_property
    def weight(self) -> float:
        """The probability of the best frame, and a little for each further one."""
        return self.frames[0].probability + 0.1 * sum(frame.probability for frame in self.frames[1:])

    @cached_property
    def heads(self) -> set[int]:
        return {frame.instance.referent for frame in self.frames}

    @cached_property
    def chains(self) -> set[int]:
        return {self.text.chain[head] for head in self.heads if head in self.text.chain}

    @cached_property
    def sentences(self) -> set[int]:
        return {self.text.sentence[each.word] for frame in self.frames for each in frame.sources}


@dataclass(frozen=True, slots=True)
class Pair:
    """Two entities of one text."""

    one: Entity
    other: Entity

    @property
    def text(self) -> ParsedText:
        return self.one.text


def entities(stages: Stages, frames: Sequence[CaseFrame]) -> list[Entity]:
    """The entities of the frames, the best of each text and role first. Frames with one string are always one."""
    by_string: dict[tuple[ParsedText, str, str], list[CaseFrame]] = {}
    for frame in sorted(frames, key=lambda each: -each.probability):
        by_string.setdefault((frame.text, frame.role, frame.string), []).append(frame)
    strings = sorted(map(Entity, by_string.values()), key=lambda each: -each.weight)
    pairs = list(_pairs(strings))
    decided = zip(pairs, stages.decide(MERGE, stages.judge, pairs, _features, _answers), strict=True)
    # Each string joins the better one that most surely names the same thing.
    best = {pair.other: pair for pair, same in sorted(decided, key=lambda each: each[1][ANY]) if same[ANY] > 0.5}
    merged: dict[Entity, Entity] = {}
    for string in strings:
        if pair := best.get(string):
            merged[string] = merged[pair.one]
            merged[string].frames.extend(string.frames)
            merged[string].merges.append(pair)
        else:
            merged[string] = Entity(list(string.frames))
    return list(dict.fromkeys(merged.values()))


def _pairs(strings: Sequence[Entity]) -> Iterator[Pair]:
    better: dict[tuple[ParsedText, str], list[Entity]] = {}
    for string in strings:
        rivals = better.setdefault((string.text, string.role), [])
        yield from (Pair(rival, string) for rival in rivals[:_MOST_RIVALS])
        rivals.append(string)


def _answers(pair: Pair, key: Key) -> dict[str, bool]:
    """The key can tell only of two strings that it has."""
    role, one, other = pair.one.role, pair.one.string, pair.other.string
    return {ANY: key.are_one_entity(role, one, other)} if key.has(role, one) and key.has(role, other) else {}


def _features(pair: Pair) -> dict[str, float]:
    text, one, other = pair.text, pair.one, pair.other
    short, long = sorted((one.string.split(), other.string.split()), key=len)
    head, other_head = (each.frames[0].instance.referent for each in (one, other))
    relations = {text.deprel[word] for word in _attached(one, other)}
    return {
        f"role is {one.role}": 1,
        "same chain": not one.chains.isdisjoint(other.chains),
        "same head": text.lemma[head] == text.lemma[other_head],
        "one has all words of the other": set(short) <= set(long),
        "share of words in common": len(set(short) & set(long)) / len(set(short)),
        "one is the initials of the other": len(short) == 1 < len(long) and are_initials(short[0], long),
        "in apposition": "appos" in relations,
        "conjoined": "conj" in relations,
        "words apart": math.log(1 + min(abs(a - b) for a in one.heads for b in other.heads)),
        "same sentence": not one.sentences.isdisjoint(other.sentences),
        "same number": text.xpos[head].endswith("S") == text.xpos[other_head].endswith("S"),
        "proper nouns": (text.upos[head] == "PROPN") + (text.upos[other_head] == "PROPN"),
        "words of the shorter": len(short),
    }


def _attached(one: Entity, other: Entity) -> Iterator[int]:
    """The head words of either entity that depend on one of the other."""
    for first, second in ((one, other), (other, one)):
        yield from (word for word in first.heads if one.text.head[word] in second.heads)


def are_initials(short: str, words: Sequence[str]) -> bool:
    """Whether all but one of the letters of `short`, and two at least, start these words."""
    initials = {word[0] for word in words}
    return sum(letter in initials for letter in short) >= max(2, len(short) - 1) and len(short) <= len(words) + 1
