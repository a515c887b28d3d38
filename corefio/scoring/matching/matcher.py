"""Pairs mentions one to one in three steps: zeros, then equal mentions, then similar ones."""

from collections.abc import Callable, Hashable, Sequence, Set
from dataclasses import dataclass, replace

from corefio.model import Document
from corefio.model.anaphora import with_deixis_as_chains
from corefio.scoring.assignment import Weights, official_pairs
from corefio.scoring.matching.alignment import Placement, align
from corefio.scoring.matching.heads import choose_heads
from corefio.scoring.matching.mentions import Dependency, ScoredMention, SideMentions, identity_of, mentions_of
from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.matching.spans import holds, length, shared_lengths
from corefio.scoring.settings import ScoringSettings

ROLES = ("the key", "the response")
"""What messages call the two sides, unless the caller has names for them."""

_RELATION_WEIGHT = 10
_Partners = dict[ScoredMention, ScoredMention]


@dataclass(frozen=True, slots=True)
class MentionPairs:
    """The mentions of `key` and `response` that count, and in `pairs` the partner of each key mention that has one.

    `all_key` and `all_response` also have the mentions that the settings leave out.
    """

    settings: ScoringSettings
    all_key: SideMentions
    all_response: SideMentions
    key: list[ScoredMention]
    response: list[ScoredMention]
    pairs: _Partners

    def overlaps(self) -> Overlaps:
        return Overlaps.of(
            [mention.chain for mention in self.key],
            [mention.chain for mention in self.response],
            [(key.chain, response.chain) for key, response in self.pairs.items()],
        )

    def unpaired(self) -> tuple[list[ScoredMention], list[ScoredMention]]:
        """Returns the key's mentions that have no partner, and the response's."""
        return _unpaired(self.key, self.response, self.pairs)

    def with_singletons(self, singletons: bool) -> "MentionPairs":
        """Returns the pairs that the same mentions form with, or without, the singletons."""
        if singletons == self.settings.singletons:
            return self
        return pair_mentions(self.all_key, self.all_response, self.settings.with_singletons(singletons))


@dataclass(frozen=True, slots=True)
class Matching(MentionPairs):
    """The paired mentions of one document, together with the two versions of that document."""

    key_side: Placement
    response_side: Placement


def match_documents(
    key: Document, response: Document | None, settings: ScoringSettings, roles: Sequence[str] = ROLES
) -> Matching:
    """Pairs the mentions of two annotations of one text. A response that is None has no mentions."""
    if response is None:
        response = key.replace(markables=(), chains=(), links=(), layers={})
    if settings.anaphora == "ua-deixis":
        key, response = with_deixis_as_chains(key), with_deixis_as_chains(response)
    settings = replace(settings, heads=choose_heads(key, [response], settings))
    key_side, response_side = align([key, response], roles)
    key_mentions = mentions_of(key_side, key_side, settings)
    return match(key_side, response_side, key_mentions, mentions_of(response_side, key_side, settings), settings)


def match(
    key_side: Placement, response_side: Placement, key: SideMentions, response: SideMentions, settings: ScoringSettings
) -> Matching:
    """Pairs the mentions of two documents that are already aligned."""
    paired = pair_mentions(key, response, settings)
    return Matching(settings, key, response, paired.key, paired.response, paired.pairs, key_side, response_side)


def pair_mentions(all_key: SideMentions, all_response: SideMentions, settings: ScoringSettings) -> MentionPairs:
    """Pairs the zeros, then equal mentions, then similar ones. Each step takes the mentions that are still unpaired."""
    key, response = all_key.counted(settings.singletons), all_response.counted(settings.singletons)
    pairs = _best_partners(_zeros(key), _zeros(response), _zero_weights)
    pairs |= _equal_partners(*_unpaired(key, response, pairs), by_head=settings.match == "head")
    if settings.match != "exact":
        weigh = _same_head_weights if settings.match == "head" else _part_weights
        pairs |= _best_partners(*_unpaired(key, response, pairs), weigh)
    if settings.match == "min":
        key = [mention for mention in key if mention in pairs or not mention.markable.optional]
    return MentionPairs(settings, all_key, all_response, key, response, pairs)


def _zeros(mentions: list[ScoredMention]) -> list[ScoredMention]:
    return [mention for mention in mentions if mention.dependencies is not None]


def _unpaired(
    key: list[ScoredMention], response: list[ScoredMention], pairs: _Partners
) -> tuple[list[ScoredMention], list[ScoredMention]]:
    if not pairs:
        return list(key), list(response)
    taken = set(pairs.values())
    unpaired_key = [mention for mention in key if mention not in pairs]
    return unpaired_key, [mention for mention in response if mention not in taken]


def _equal_partners(key: list[ScoredMention], response: list[ScoredMention], by_head: bool) -> _Partners:
    identity = identity_of(by_head=by_head)
    by_identity = dict(zip(map(identity, response), response, strict=True))
    return {mention: partner for mention in key if (partner := by_identity.get(identity(mention)))}


def _best_partners(
    key: list[ScoredMention],
    response: list[ScoredMention],
    weigh: Callable[[list[ScoredMention], list[ScoredMention]], Weights],
) -> _Partners:
    if not (key and response):
        return {}
    key, response = sorted(key, key=ScoredMention.order), sorted(response, key=ScoredMention.order)
    return {key[row]: response[column] for row, column in official_pairs(weigh(key, response), len(key), len(response))}


def _same_head_weights(key: list[ScoredMention], response: list[ScoredMention]) -> Weights:
    """Weighs each two mentions with the same head by the share of the key's mention that the response's covers."""
    shared = shared_lengths([mention.spans for mention in key], [mention.spans for mention in response])
    same_head = shared_lengths([mention.head for mention in key], [mention.head for mention in response])
    return {
        (row, column): count / length(key[row].spans)
        for (row, column), count in shared.items()
        if (row, column) in same_head
    }


def _part_weights(key: list[ScoredMention], response: list[ScoredMention]) -> Weights:
    """Weighs each response mention that lies within a key mention and contains one of its minimal spans."""
    shared = shared_lengths([mention.spans for mention in key], [mention.spans for mention in response])
    return {
        (row, column): count / length(key[row].spans)
        for (row, column), count in shared.items()
        if count == length(response[column].spans)
        and any(holds(response[column].spans, minimal) for minimal in key[row].minimal)
    }


def _zero_weights(key: list[ScoredMention], response: list[ScoredMention]) -> Weights:
    """Weighs zeros by how similar their dependencies are and, far less, by how similar their parents alone are."""
    in_key, in_response = ([zero.dependencies or frozenset() for zero in side] for side in (key, response))
    key_parents, response_parents = list(map(_parents, in_key)), list(map(_parents, in_response))
    columns_by_parent: dict[Hashable, list[int]] = {}
    for column, parents in enumerate(response_parents):
        for parent in parents:
            columns_by_parent.setdefault(parent, []).append(column)
    return {
        (row, column): _RELATION_WEIGHT * _f1(in_key[row], in_response[column]) + _f1(parents, response_parents[column])
        for row, parents in enumerate(key_parents)
        for parent in parents
        for column in columns_by_parent.get(parent, ())
    }


def _parents(dependencies: Set[Dependency]) -> set[Hashable]:
    return {parent for parent, _ in dependencies}


def _f1(key: Set[Hashable], response: Set[Hashable]) -> float:
    shared = len(key & response)
    precision, recall = shared / len(response), shared / len(key)
    return 2 * precision * recall / (precision + recall) if shared else 0.0
