"""The steps by which mentions pair one to one: zeros, then equal mentions, then near ones."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import partial

from corefio.model import Document, Zero, spans_of
from corefio.scoring.assignment import Weights, official_pairs
from corefio.scoring.matching.alignment import Placement, align
from corefio.scoring.matching.mentions import ScoredMention, has_recorded_head, mentions_of
from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.matching.spans import Spans, holds, length, positions, shared_lengths
from corefio.scoring.settings import Settings

ROLES = ("the key", "the response")
"""What messages call the two sides, unless the caller has names for them."""

_RELATION_WEIGHT = 10
_ARTICLES = ("the", "a", "an")
_Dependency = tuple[object, str]


@dataclass(frozen=True, slots=True)
class Matching:
    """The mentions of one document that count, and the partner in the response of each key mention that has one."""

    key_side: Placement
    response_side: Placement
    key: list[ScoredMention]
    response: list[ScoredMention]
    settings: Settings
    pairs: dict[ScoredMention, ScoredMention] = field(default_factory=dict)

    def overlaps(self) -> Overlaps:
        return Overlaps.of(
            [mention.chain for mention in self.key],
            [mention.chain for mention in self.response],
            [(key.chain, response.chain) for key, response in self.pairs.items()],
        )

    def unpaired(self) -> tuple[list[ScoredMention], list[ScoredMention]]:
        taken = set(self.pairs.values())
        key = [mention for mention in self.key if mention not in self.pairs]
        return key, [mention for mention in self.response if mention not in taken]


def match_documents(
    key: Document, response: Document | None, settings: Settings, roles: Sequence[str] = ROLES
) -> Matching:
    """The matching of two annotations of one text. A response that is missing has no mentions."""
    if response is None:
        response = key.replace(markables=(), chains=(), links=())
    key_side, response_side = align([key, response], roles)
    key_mentions = mentions_of(key_side, key_side, settings)
    response_mentions = mentions_of(response_side, key_side, settings)
    return match(Matching(key_side, response_side, key_mentions, response_mentions, settings))


def match(matching: Matching) -> Matching:
    """Fill in the pairs: zeros, then equal mentions, then near ones, each step taking what is left."""
    settings = matching.settings
    key_zeros, response_zeros = ([each for each in side if each.zero] for side in (matching.key, matching.response))
    matching.pairs.update(_best(key_zeros, response_zeros, partial(_zero_weights, matching)))
    matching.pairs.update(_equal(*matching.unpaired(), by_head=settings.match == "head"))
    if settings.match == "head":
        matching.pairs.update(_best(*matching.unpaired(), _same_head_weights))
    elif settings.match != "exact":
        cores = partial(_minimal_spans, matching) if settings.match == "min" else lambda mention: [mention.head]
        matching.pairs.update(_best(*matching.unpaired(), partial(_part_weights, cores)))
    if settings.match == "min":
        matching.key[:] = [each for each in matching.key if each in matching.pairs or not each.markable.optional]
    return matching


def _equal(
    key: list[ScoredMention], response: list[ScoredMention], by_head: bool
) -> dict[ScoredMention, ScoredMention]:
    found = {(each.spans, by_head and each.head): each for each in response}
    return {each: partner for each in key if (partner := found.get((each.spans, by_head and each.head)))}


def _best(
    key: list[ScoredMention],
    response: list[ScoredMention],
    weigh: Callable[[list[ScoredMention], list[ScoredMention]], Weights],
) -> dict[ScoredMention, ScoredMention]:
    key, response = sorted(key, key=ScoredMention.order), sorted(response, key=ScoredMention.order)
    return {key[row]: response[column] for row, column in official_pairs(weigh(key, response), len(key), len(response))}


def _same_head_weights(key: list[ScoredMention], response: list[ScoredMention]) -> Weights:
    shared = shared_lengths([each.spans for each in key], [each.spans for each in response])
    same_head = shared_lengths([each.head for each in key], [each.head for each in response])
    return {
        (row, column): count / length(key[row].spans)
        for (row, column), count in shared.items()
        if (row, column) in same_head
    }


def _part_weights(
    cores_of: Callable[[ScoredMention], Sequence[Spans]], key: list[ScoredMention], response: list[ScoredMention]
) -> Weights:
    """A response mention has weight if it lies within the key's and holds one of its cores: a head or a minimum."""
    cores = [cores_of(mention) for mention in key]
    shared = shared_lengths([each.spans for each in key], [each.spans for each in response])
    return {
        (row, column): count / length(key[row].spans)
        for (row, column), count in shared.items()
        if count == length(response[column].spans) and any(holds(response[column].spans, core) for core in cores[row])
    }


def _minimal_spans(matching: Matching, mention: ScoredMention) -> Sequence[Spans]:
    """A key mention's MIN, else its head. With neither, MUC-6 (section 4) asks for all of it but a leading article."""
    markable, side = mention.markable, matching.key_side
    if markable.minimal:
        return [side.of_words(spans) for spans in markable.minimal]
    if has_recorded_head(markable) or matching.settings.heads == "syntax" or not markable.spans:
        return [mention.head]
    first, *rest = markable.words
    if rest and side.document.tokens.form[first].lower() in _ARTICLES:
        article = positions(side.of_word(first))
        return [spans_of(position for position in positions(mention.spans) if position not in article)]
    return [mention.spans]


def _zero_weights(matching: Matching, key: list[ScoredMention], response: list[ScoredMention]) -> Weights:
    """Zeros weigh by how alike their dependencies are and, far less, by how alike their parents alone are."""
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
