"""BLANC (Recasens and Hovy, 2011), for predicted mentions (Luo et al., 2014). Pairs are counted and never listed."""

from collections.abc import Iterable, Mapping
from math import fsum

from corefio.scoring.matching.overlaps import Overlaps, links
from corefio.scoring.results import BlancCounts, Counts


def blanc(table: Overlaps) -> BlancCounts:
    """Scores the pairs of mentions that corefer, and the pairs that do not."""
    return BlancCounts(links=coreference_links(table), non_links=non_links(table))


def coreference_links(table: Overlaps) -> Counts:
    """Recall = the pairs that both sides link / the pairs that the key links."""
    return Counts.shared(fsum(table.shared_links().values()), _links(table.key_sizes), _links(table.response_sizes))


def non_links(table: Overlaps) -> Counts:
    """Recall = the pairs that both sides have and keep apart / the pairs that the key keeps apart."""
    shared = table.shared_with_sets()
    linked_in_key = _pairs_within(paired_by_chain(table).values())
    linked_in_response = _pairs_within(paired_by_chain(table.swapped).values())
    linked_in_either = linked_in_key + linked_in_response - _pairs_within(shared.values())
    # Fractional weights of sets leave rounding errors where the true count is 0.
    correct = round(_pairs_within([sum(shared.values())]) - linked_in_either, 11)
    in_key = links(table.key_mentions) - _links(table.key_sizes)
    return Counts.shared(correct, in_key, links(table.response_mentions) - _links(table.response_sizes))


def paired_by_chain(table: Overlaps) -> dict[int, float]:
    """Counts the paired mentions of each key chain."""
    paired: dict[int, float] = {}
    for (key, _), count in table.shared_with_sets().items():
        paired[key] = paired.get(key, 0) + count
    return paired


def _links(sizes: Mapping[int, int]) -> int:
    return sum([links(size) for size in sizes.values() if size > 1])


def _pairs_within(group_sizes: Iterable[float]) -> float:
    return sum([size * (size - 1) for size in group_sizes]) / 2
