"""B³ (Bagga and Baldwin, 1998), with no mention added to either side (Pradhan et al., 2014)."""

from math import fsum

from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.results import Counts


def bcub(table: Overlaps) -> Counts:
    """Recall = Σ (|K∩R|² / |K|) / the key's mentions."""
    return Counts.of(_recall(table), _recall(table.swapped))


def _recall(table: Overlaps) -> tuple[float, int]:
    credits = (count**2 / table.key_sizes[key] for (key, _), count in table.shared_with_sets().items())
    return fsum(credits), table.key_mentions
