"""Mention overlap ratio (Žabokrtský et al., 2022)."""

from corefio.scoring.assignment import best_sum
from corefio.scoring.matching import Matching
from corefio.scoring.matching.spans import shared_lengths, total_length
from corefio.scoring.results import Counts


def mor(matching: Matching) -> Counts:
    """Recall = the best one-to-one sum of the words that mentions share, over the words of the key's mentions."""
    # Equal mentions can be set aside: no two other partners share more with them than they add by pairing up.
    equal = {key: response for key, response in matching.pairs.items() if key.spans == response.spans}
    taken = set(equal.values())
    key = [mention.spans for mention in matching.key if mention not in equal]
    response = [mention.spans for mention in matching.response if mention not in taken]
    settled = total_length(mention.spans for mention in equal)
    return Counts.shared(
        settled + best_sum(shared_lengths(key, response)), settled + total_length(key), settled + total_length(response)
    )
