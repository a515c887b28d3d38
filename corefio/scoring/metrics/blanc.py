"""BLANC (Recasens and Hovy, 2011), for predicted mentions (Luo et al., 2014)."""

from collections import Counter

from corefio.scoring.matching.overlaps import Overlaps, links
from corefio.scoring.results import BlancCounts, Counts


def blanc(table: Overlaps) -> BlancCounts:
    """The pairs of mentions that both sides link, and those that both have and keep apart, none of them listed."""
    in_both = sum(map(links, table.shared.values()))
    in_key = sum(map(links, table.key_sizes.values()))
    in_response = sum(map(links, table.response_sizes.values()))
    in_either = _links_among_paired(table) + _links_among_paired(table.swapped()) - in_both
    return BlancCounts(
        links=Counts.shared(in_both, in_key, in_response),
        non_links=Counts.shared(
            links(table.pairs) - in_either,
            links(table.key_mentions) - in_key,
            links(table.response_mentions) - in_response,
        ),
    )


def _links_among_paired(table: Overlaps) -> int:
    paired: Counter[int] = Counter()
    for (key, _), count in table.shared.items():
        paired[key] += count
    return sum(map(links, paired.values()))
