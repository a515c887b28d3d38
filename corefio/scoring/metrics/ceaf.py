"""CEAF (Luo, 2005): chains are paired one to one, so as to be most alike."""

from corefio.scoring.assignment import Weights, best_sum
from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.results import Counts


def ceafm(table: Overlaps) -> Counts:
    """Recall = the best sum of |K∩R|, over the key's mentions."""
    return Counts.shared(best_sum(table.shared), table.key_mentions, table.response_mentions)


def ceafe(table: Overlaps) -> Counts:
    """Recall = the best sum of 2 |K∩R| / (|K| + |R|), over the key's chains."""
    return Counts.shared(best_sum(likenesses(table)), len(table.key_sizes), len(table.response_sizes))


def likenesses(table: Overlaps) -> Weights:
    """CEAF-e's likeness of each key chain and response chain that meet."""
    return {
        (key, response): 2 * count / (table.key_sizes[key] + table.response_sizes[response])
        for (key, response), count in table.shared.items()
    }
