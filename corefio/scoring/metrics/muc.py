"""MUC (Vilain et al., 1995)."""

from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.results import Counts


def muc(table: Overlaps) -> Counts:
    """Recall = Σ (|K∩R| − 1) over chains that meet, / Σ (|K| − 1)."""
    return Counts.shared(
        table.pairs - len(table.shared),
        table.key_mentions - len(table.key_sizes),
        table.response_mentions - len(table.response_sizes),
    )
