"""The anaphor-decomposable score for zeros (Žabokrtský et al., 2022)."""

from collections.abc import Iterator, Sequence

from corefio.scoring.matching import Matching
from corefio.scoring.matching.mentions import ScoredMention
from corefio.scoring.results import Counts


def zero(matching: Matching) -> Counts:
    """Of the zeros that are not first in their chain, those that the response links to an earlier mention of it."""
    key_anaphors = set(_anaphoric_zeros(matching.key))
    response_anaphors = set(_anaphoric_zeros(matching.response))
    right = wrong = 0
    if key_anaphors:
        response_firsts = set(_firsts(matching.response).values())
        met: set[tuple[int, int]] = set()
        for key, partner in sorted(matching.pairs.items(), key=lambda pair: pair[0].order()):
            chains = key.chain, partner.chain
            if key in key_anaphors and partner not in response_firsts:
                right += chains in met
                wrong += chains not in met
            met.add(chains)
    spurious = response_anaphors - {matching.pairs.get(key) for key in key_anaphors}
    return Counts.shared(right, len(key_anaphors), right + wrong + len(spurious))


def _anaphoric_zeros(mentions: Sequence[ScoredMention]) -> Iterator[ScoredMention]:
    if zeros := [mention for mention in mentions if mention.zero]:
        firsts = _firsts(mentions)
        yield from (mention for mention in zeros if firsts[mention.chain] is not mention)


def _firsts(mentions: Sequence[ScoredMention]) -> dict[int, ScoredMention]:
    return {mention.chain: mention for mention in sorted(mentions, key=ScoredMention.order)[::-1]}
