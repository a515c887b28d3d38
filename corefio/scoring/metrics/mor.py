"""Mention overlap ratio (Žabokrtský et al., 2022)."""

from collections.abc import Sequence

from corefio.scoring.assignment import best_sum
from corefio.scoring.matching import MentionPairs, ScoredMention
from corefio.scoring.matching.spans import shared_lengths, total_length
from corefio.scoring.results import Counts


def mor(paired: MentionPairs) -> Counts:
    """Recall = the best one-to-one sum of the words that mentions share / the words of the key's mentions."""
    return overlap_ratio(paired.key, paired.response, paired)


def overlap_ratio(key: Sequence[ScoredMention], response: Sequence[ScoredMention], paired: MentionPairs) -> Counts:
    """Computes `mor` for a part of the mentions, such as those of one document."""
    # Equal mentions always pair with each other in some best assignment, so they are counted first.
    partners = paired.pairs
    equal = {
        mention: partner for mention in key if (partner := partners.get(mention)) and mention.spans == partner.spans
    }
    taken = set(equal.values())
    key_spans = [mention.spans for mention in key if mention not in equal]
    response_spans = [mention.spans for mention in response if mention not in taken]
    in_equal = total_length([mention.spans for mention in equal])
    shared = in_equal + best_sum(shared_lengths(key_spans, response_spans))
    return Counts.shared(shared, in_equal + total_length(key_spans), in_equal + total_length(response_spans))
