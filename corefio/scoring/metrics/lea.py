"""LEA (Moosavi and Strube, 2016)."""

from math import fsum

from corefio.scoring.matching.overlaps import Overlaps, links
from corefio.scoring.results import Counts


def lea(table: Overlaps) -> Counts:
    """Recall = Σ |K| · links(K∩R) / links(K), over the key's mentions. A singleton must meet a singleton."""
    return Counts.of(_recall(table), _recall(table.swapped()))


def _recall(table: Overlaps) -> tuple[float, int]:
    credits = (
        size * links(count) / links(size) if (size := table.key_sizes[key]) > 1 else table.response_sizes[response] == 1
        for (key, response), count in table.shared.items()
    )
    return fsum(credits), table.key_mentions
