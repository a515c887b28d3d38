"""Turns the markables of one side into the mentions that are scored."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from corefio.model import APPOSITION_ONLY, Markable, Zero
from corefio.scoring.matching.alignment import Placement
from corefio.scoring.matching.heads import (
    SyntaxHeads,
    heading_zero,
    minimal_spans,
    needs_head,
    recorded_head,
)
from corefio.scoring.matching.sets import Sets, sets_of
from corefio.scoring.matching.spans import Spans, length
from corefio.scoring.settings import ScoringSettings
from corefio.support.errors import CorefioError, warn

Dependency = tuple[Hashable, str]
"""A zero's parent and its relation to that parent."""


@dataclass(slots=True, eq=False)
class ScoredMention:
    """A markable on the line of positions that both sides share. `chain` is an index into its document's chains.

    `dependencies` is None unless a zero heads the mention. `head` and `minimal` are filled in only if the way of
    matching needs them. A response mention that is a part of this one must contain one of `minimal`.
    """

    markable: Markable
    chain: int
    spans: Spans
    dependencies: frozenset[Dependency] | None = None
    head: Spans = ()
    minimal: Sequence[Spans] = ()

    def order(self) -> tuple[int, int, int]:
        """Returns the sort key that the official scorers use: first position, last position, length."""
        return self.spans[0][0], self.spans[-1][1], length(self.spans)


def identity_of(*, by_head: bool) -> Callable[[ScoredMention], Hashable]:
    """Returns a function whose value is the same for equal mentions."""
    return attrgetter("spans", "head") if by_head else attrgetter("spans")


@dataclass(frozen=True, slots=True)
class SideMentions:
    """All mentions of one side, singletons included. `repeats` are left out because an earlier one has their span."""

    mentions: list[ScoredMention]
    repeats: list[ScoredMention]
    sets: Sets = field(default_factory=dict)

    @classmethod
    def of(cls, mentions: Sequence[ScoredMention], settings: ScoringSettings) -> "SideMentions":
        """Keeps the first mention of each span. Under head matching, mentions with different heads are different."""
        identities = list(map(identity_of(by_head=settings.match == "head"), mentions))
        if len(set(identities)) == len(identities):
            return cls(list(mentions), [])
        firsts: dict[Hashable, ScoredMention] = {}
        repeats = [
            mention
            for identity, mention in zip(identities, mentions, strict=True)
            if firsts.setdefault(identity, mention) is not mention
        ]
        return cls(list(firsts.values()), repeats)

    def counted(self, singletons: bool) -> list[ScoredMention]:
        """Returns the mentions that count, with or without the singletons."""
        if singletons:
            return list(self.mentions)
        sizes = Counter([mention.chain for mention in self.mentions])
        return [mention for mention in self.mentions if sizes[mention.chain] > 1 or mention.chain in self.sets]

    def singletons(self) -> list[ScoredMention]:
        """Returns the mentions that the annotation leaves alone in their chain."""
        sizes = Counter([mention.chain for mention in self.mentions + self.repeats])
        return [mention for mention in self.mentions if sizes[mention.chain] == 1 and mention.chain not in self.sets]


def mentions_of(side: Placement, key: Placement, settings: ScoringSettings) -> SideMentions:
    """Returns a side's mentions, chain by chain. `settings.heads` must be decided, as by `choose_heads`."""
    mentions = _positioned(side, settings.appositions)
    if settings.match != "exact":
        _find_heads(mentions, side, key, settings)
    if settings.match in ("partial", "min"):
        _find_minimal_spans(mentions, side, settings)
    result = SideMentions.of(mentions, settings)
    _warn_of_repeats(result.repeats, side)
    if settings.anaphora != "identity":
        result = _with_sets(result, sets_of(side.document))
    if settings.heads == "recorded" and (settings.match == "head" or (settings.match == "partial" and side is key)):
        _warn_of_missing_heads(result.counted(settings.singletons), side)
    return result


def _positioned(side: Placement, appositions: bool) -> list[ScoredMention]:
    document = side.document
    markables = {
        markable.id: markable
        for markable in document.markables
        if appositions or APPOSITION_ONLY not in markable.attributes
    }
    mentions = [
        ScoredMention(markable, number, side.of_markable(markable))
        for number, chain in enumerate(document.chains)
        for id in chain.members
        if (markable := markables.get(id))
    ]
    if document.zeros:
        for mention in mentions:
            if mention.markable.zeros and (zero := heading_zero(mention.markable, side)) is not None:
                mention.dependencies = frozenset(_dependencies(document.zeros[zero], side))
    return mentions


def _dependencies(zero: Zero, side: Placement) -> Iterator[Dependency]:
    """Yields the zero's DEPS. A parent is named by its position, so parents in different sentences differ."""
    sentence = side.document.sentences[zero.sentence]
    for item in zero.deps.split("|"):
        parent, colon, relation = item.partition(":")
        number, _, ordinal = parent.partition(".")
        if colon and number.isdecimal():
            word = sentence.start + max(int(number) - 1, 0)
            position = side.of_word(word) if word < sentence.end else (zero.sentence, number)
            yield (position, number == "0", ordinal), relation


def _find_heads(mentions: list[ScoredMention], side: Placement, key: Placement, settings: ScoringSettings) -> None:
    syntax = SyntaxHeads(key) if settings.heads == "syntax" else None
    if syntax and not syntax.has_syntax and mentions and key.document.tokens:
        raise CorefioError(
            f"--heads syntax needs dependencies or trees, and {key.role} has none in {key.document.full_name}",
            "add them with corefio annotate, or use --heads recorded",
        )
    for mention in mentions:
        if syntax and mention.markable.spans and mention.markable.head_zero is None:
            mention.head, mention.dependencies = syntax.head(mention.spans), None
        else:
            mention.head = recorded_head(mention.markable, side)


def _find_minimal_spans(mentions: list[ScoredMention], side: Placement, settings: ScoringSettings) -> None:
    for mention in mentions:
        markable = mention.markable
        if settings.match == "partial":
            mention.minimal = [mention.head]
        else:
            has_real_head = markable.has_head or settings.heads == "syntax" or not markable.spans
            mention.minimal = minimal_spans(markable, side, mention.head if has_real_head else None)


def _with_sets(side: SideMentions, sets: Sets) -> SideMentions:
    """Adds the sets, without chains that have no mention left. Chains with equal sets are merged into the first."""
    chains = {mention.chain for mention in side.mentions}
    owner_of_set: dict[frozenset[int], int] = {}
    merged_into = {
        chain: owner_of_set.setdefault(members & chains, chain)
        for chain, members in sets.items()
        if chain in chains and members & chains
    }
    for mention in side.mentions:
        mention.chain = merged_into.get(mention.chain, mention.chain)
    return SideMentions(side.mentions, side.repeats, {chain: members for members, chain in owner_of_set.items()})


def _warn_of_missing_heads(mentions: Sequence[ScoredMention], side: Placement) -> None:
    if any(needs_head(mention.markable) for mention in mentions):
        warn(
            f"{side.role} has mentions with no recorded head, so their first word is taken, as in corefud-scorer",
            "use --match exact, or --heads syntax if the key has a parse, which corefio annotate can add",
        )


def _warn_of_repeats(repeats: Sequence[ScoredMention], side: Placement) -> None:
    if repeats:
        document, example = side.document, repeats[0].markable
        warn(
            f"{side.role} repeats {len(repeats):,} of its mentions in {document.full_name}, such as "
            f"{document.text_of(example)!r} at word {document.bounds(example).start + 1}",
            "each counts once, in the chain that starts first",
        )
