"""Mention detection."""

from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.results import Counts


def mentions(table: Overlaps) -> Counts:
    """The share of each side's mentions that are paired, whatever their chains."""
    return Counts.shared(table.pairs, table.key_mentions, table.response_mentions)
