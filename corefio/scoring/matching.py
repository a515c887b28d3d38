"""Which mention of the response stands for which of the key."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial

from corefio.model import Document, Zero
from corefio.scoring.alignment import Placement, align
from corefio.scoring.assignment import Weights, official_pairs
from corefio.scoring.mentions import Mention, mentions_of
from corefio.scoring.overlaps import Overlaps
from corefio.scoring.settings import Settings
from corefio.scoring.stretches import Spans, holds, length, shared_lengths

_RELATION_WEIGHT = 10
_Dependency = tuple[object, str]


@dataclass(frozen=True, slots=True)
class Matching:
    """The mentions of one document that count, and the partner in the response of each key mention that has one."""

    key_side: Placement
    response_side: Placement
    key: list[Mention]
    response: list[Mention]
    pairs: dict[Mention, Mention]

    def overlaps(self) -> Overlaps:
        return Overlaps.of(
            [mention.chain for mention in self.key],
            [mention.chain for mention in self.response],
            [(key.chain, response.chain) for key, response in self.pairs.items()],
        )

    def unpaired(self) -> tuple[list[Mention], list[Mention]]:
        taken = set(self.pairs.values())
        key = [mention for mention in self.key if mention not in self.pairs]
        return key, [mention for mention in self.response if mention not in taken]


def match_documents(
    key: Document, response: Document | None, settings: Settings, role: str = "the response"
) -> Matching:
    """A response that is missing has no mentions."""
    if response is None:
        response = key.replace(markables=(), chains=(), links=())
    key_side, response_side = align([key, response], ["the key", role])
    key_mentions = mentions_of(key_side, key_side, settings)
    response_mentions = mentions_of(response_side, key_side, settings)
    return match(Matching(key_side, response_side, key_mentions, response_mentions, {}), settings)


def match(matching: Matching, settings: Settings) -> Matching:
    """Fill in the pairs: zeros, then equal mentions, then near ones, each step taking what is left."""
    key_zeros, response_zeros = ([each for each in side if each.zero] for side in (matching.key, matching.response))
    matching.pairs.update(_best(key_zeros, response_zeros, partial(_zero_weights, matching)))
    matching.pairs.update(_equal(*matching.unpaired(), by_head=settings.match == "head"))
    if settings.match == "head":
        matching.pairs.update(_best(*matching.unpaired(), _same_head_weights))
    elif settings.match != "exact":
        weigh = partial(_part_weights, matching.key_side if settings.match == "min" else None)
        matching.pairs.update(_best(*matching.unpaired(), weigh))
    if settings.match == "min":
        matching.key[:] = [each for each in matching.key if each in matching.pairs or not each.markable.optional]
    return matching


def _equal(key: list[Mention], response: list[Mention], by_head: bool) -> dict[Mention, Mention]:
    found = {(each.spans, by_head and each.head): each for each in response}
    return {each: partner for each in key if (partner := found.get((each.spans, by_head and each.head)))}


def _best(
    key: list[Mention], response: list[Mention], weigh: Callable[[list[Mention], list[Mention]], Weights]
) -> dict[Mention, Mention]:
    key, response = sorted(key, key=Mention.order), sorted(response, key=Mention.order)
    return {key[row]: response[column] for row, column in official_pairs(weigh(key, response), len(key), len(response))}


def _same_head_weights(key: list[Mention], response: list[Mention]) -> Weights:
    shared = shared_lengths([each.spans for each in key], [each.spans for each in response])
    same_head = shared_lengths([each.head for each in key], [each.head for each in response])
    return {
        (row, column): count / length(key[row].spans)
        for (row, column), count in shared.items()
        if (row, column) in same_head
    }


def _part_weights(minimal_from: Placement | None, key: list[Mention], response: list[Mention]) -> Weights:
    """For a response mention that lies within the key's, and holds its head or else one of its minimal spans."""

    def cores(mention: Mention) -> Sequence[Spans]:
        if minimal_from and mention.markable.minimal:
            return [minimal_from.of_words(spans) for spans in mention.markable.minimal]
        return [mention.head]

    shared = shared_lengths([each.spans for each in key], [each.spans for each in response])
    return {
        (row, column): count / length(key[row].spans)
        for (row, column), count in shared.items()
        if count == length(response[column].spans)
        and any(holds(response[column].spans, core) for core in cores(key[row]))
    }


def _zero_weights(matching: Matching, key: list[Mention], response: list[Mention]) -> Weights:
    """For zeros of one sentence: how alike their dependencies are, and far less, their parents alone."""
    by_parent: dict[object, list[int]] = {}
    theirs = [set(_dependencies(each.zero, matching.response_side)) for each in response if each.zero]
    for column, dependencies in enumerate(theirs):
        for parent in _parents(dependencies):
            by_parent.setdefault(parent, []).append(column)
    ours = [set(_dependencies(each.zero, matching.key_side)) for each in key if each.zero]
    return {
        (row, column): _RELATION_WEIGHT * _f1(own, theirs[column]) + _f1(_parents(own), _parents(theirs[column]))
        for row, own in enumerate(ours)
        for parent in _parents(own)
        for column in by_parent.get(parent, ())
    }


def _dependencies(zero: Zero, side: Placement) -> Iterator[_Dependency]:
    """DEPS, each parent named by its place on the shared line, which also keeps sentences apart."""
    sentence = side.document.sentences[zero.sentence]
    for item in zero.deps.split("|"):
        parent, colon, relation = item.partition(":")
        number, _, ordinal = parent.partition(".")
        if colon and number.isdecimal():
            word = sentence.start + max(int(number) - 1, 0)
            place = side.of_word(word) if word < sentence.end else (zero.sentence, number)
            yield (place, number == "0", ordinal), relation


def _parents(dependencies: Set[_Dependency]) -> set[object]:
    return {parent for parent, _ in dependencies}


def _f1(key: Set[object], response: Set[object]) -> float:
    shared = len(key & response)
    precision, recall = shared / len(response), shared / len(key)
    return 2 * precision * recall / (precision + recall) if shared else 0.0
