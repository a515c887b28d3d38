"""LEA (Moosavi and Strube, 2016)."""

from math import fsum

from corefio.scoring.matching.overlaps import Overlaps, links
from corefio.scoring.results import Counts


def lea(table: Overlaps) -> Counts:
    """Recall = Σ (|K| · links(K∩R) / links(K)) / the key's mentions. A singleton must be paired with a singleton."""
    return Counts.of(_recall(table), _recall(table.swapped))


def _recall(table: Overlaps) -> tuple[float, int]:
    sizes = table.key_sizes
    credits = [
        sizes[key] * shared / links(sizes[key]) for (key, _), shared in table.shared_links().items() if sizes[key] > 1
    ]
    singletons = [key for key, response in table.shared if sizes[key] == 1 == table.response_sizes[response]]
    return fsum([*credits, len(singletons)]), table.key_mentions
