"""MUC (Vilain et al., 1995)."""

from math import fsum

from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.results import Counts


def muc(table: Overlaps) -> Counts:
    """Recall = Σ (|K∩R| − 1) / Σ (|K| − 1), where the first sum is over the chains that share a mention."""
    return Counts.of(_recall(table), _recall(table.swapped))


def _recall(table: Overlaps) -> tuple[float, int]:
    links_to_sets = fsum(table.set_weight(cell) for cell in table.set_weights if cell in table.shared)
    return table.pairs - len(table.shared) + links_to_sets, table.key_mentions - len(table.key_sizes)
