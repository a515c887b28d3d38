"""The anaphor-decomposable score for zeros (Žabokrtský et al., 2022)."""

from collections.abc import Iterator, Sequence, Set

from corefio.scoring.matching import Matching
from corefio.scoring.matching.mentions import ScoredMention
from corefio.scoring.results import Counts


def zero(matching: Matching) -> Counts:
    """Of the zeros that are not first in their chain, those that the response links to an earlier mention of it."""
    key_anaphors = set(_anaphoric_zeros(matching.key))
    response_anaphors = set(_anaphoric_zeros(matching.response))
    right = wrong = 0
    if key_anaphors:
        key_chains = {mention.chain for mention in key_anaphors}
        pairs = [(key, partner) for key, partner in matching.pairs.items() if key.chain in key_chains]
        response_firsts = _firsts(matching.response, {partner.chain for _, partner in pairs})
        met: set[tuple[int, int]] = set()
        for key, partner in sorted(pairs, key=lambda pair: pair[0].order()):
            chains = key.chain, partner.chain
            if key in key_anaphors and partner not in response_firsts:
                right += chains in met
                wrong += chains not in met
            met.add(chains)
    spurious = response_anaphors - {matching.pairs.get(key) for key in key_anaphors}
    return Counts.shared(right, len(key_anaphors), right + wrong + len(spurious))


def _anaphoric_zeros(mentions: Sequence[ScoredMention]) -> Iterator[ScoredMention]:
    if zeros := [mention for mention in mentions if mention.zero]:
        firsts = _firsts(mentions, {mention.chain for mention in zeros})
        yield from (mention for mention in zeros if mention not in firsts)


def _firsts(mentions: Sequence[ScoredMention], chains: Set[int]) -> set[ScoredMention]:
    """The first mention of each of these chains."""
    members = sorted([mention for mention in mentions if mention.chain in chains], key=ScoredMention.order)
    return set({mention.chain: mention for mention in reversed(members)}.values())
