"""Aligns the sets of split antecedents of two sides for each metric, as the Universal Anaphora scorer does."""

from collections import Counter
from collections.abc import Callable, Set
from functools import cache

from corefio.scoring.assignment import Cell, official_pairs
from corefio.scoring.matching import MentionPairs, ScoredMention, SideMentions
from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.matching.sets import Sets
from corefio.scoring.metrics import bcub, blanc, ceaf, lea, muc
from corefio.scoring.results import Counts


def _muc_with_singletons(table: Overlaps) -> Counts:
    """Computes MUC for two sets. A singleton member counts as one link, which the same singleton alone matches."""
    matched = sum(1 for key, response in table.shared if table.key_sizes[key] == table.response_sizes[response] == 1)
    in_key, in_response = (list(sizes.values()).count(1) for sizes in (table.key_sizes, table.response_sizes))
    return muc.muc(table) + Counts.shared(matched, in_key, in_response)


_SET_METRICS: dict[str, Callable[[Overlaps], Counts]] = {
    "muc": _muc_with_singletons,
    "bcub": bcub.bcub,
    "lea": lea.lea,
    "ceafm": ceaf.ceafm,
    "ceafe": ceaf.ceafe,
    "links": blanc.coreference_links,
    "non_links": blanc.non_links,
}
"""How each metric, and each half of BLANC, compares two sets."""
_WEIGHTED_BY_F1 = ("ceafm", "ceafe", "links", "non_links")
BLANC_HALVES = ("links", "non_links")


class SetAlignment:
    """The sets of one document. Two sets are compared as if their members were the only chains.

    A set is known by the number of the chain that has it.
    """

    def __init__(self, paired: MentionPairs) -> None:
        self._chains = paired.overlaps()
        self._key_sets, self._response_sets = paired.all_key.sets, paired.all_response.sets
        self._key_order, self._response_order = _in_text_order(paired.all_key), _in_text_order(paired.all_response)
        # A singleton stays a member of its set, even where singletons are not scored.
        has_sets = bool(self._key_sets or self._response_sets)
        self._members = paired.with_singletons(True).overlaps() if has_sets else self._chains
        self._comparisons = self._compare_overlapping_sets() if has_sets else {}
        self.aligned = cache(self._align)

    def table(self, metric: str) -> Overlaps:
        """Returns the table of the document's chains, with its sets as this metric aligns and weighs them."""
        if not (self._key_sets or self._response_sets):
            return self._chains
        weights = {
            cell: (counts.f1, counts.f1) if metric in _WEIGHTED_BY_F1 else (counts.recall, counts.precision)
            for cell, counts in self.aligned(metric).items()
        }
        if metric in BLANC_HALVES:
            weights |= dict.fromkeys(self._equal_sets_outside(weights.keys()), (1.0, 1.0))
        key_sizes = Counter(self._chains.key_sizes) + Counter(list(self._key_sets))
        response_sizes = Counter(self._chains.response_sizes) + Counter(list(self._response_sets))
        return Overlaps(key_sizes, response_sizes, self._chains.shared, weights)

    def denominators(self, metric: str) -> tuple[float, float]:
        """Returns the metric's denominators, summed over all sets of the key and over all sets of the response."""
        score, nothing = _SET_METRICS[metric], frozenset[int]()
        in_key = (score(self._member_table(members, nothing, {})) for members in self._key_sets.values())
        in_response = (score(self._member_table(nothing, members, {})) for members in self._response_sets.values())
        recall_denominator = sum(counts.recall_denominator for counts in in_key)
        return recall_denominator, sum(counts.precision_denominator for counts in in_response)

    def _align(self, metric: str) -> dict[Cell, Counts]:
        """Pairs the sets one to one for the greatest sum of F1, and returns the counts of each pair."""
        counts = {cell: _SET_METRICS[metric](table) for cell, table in self._comparisons.items()}
        row_of = {chain: row for row, chain in enumerate(self._key_order)}
        column_of = {chain: column for column, chain in enumerate(self._response_order)}
        weights = {
            (row_of[key], column_of[response]): pair.f1 for (key, response), pair in counts.items() if pair.f1 > 0
        }
        chosen = official_pairs(weights, len(row_of), len(column_of))
        cells = [(self._key_order[row], self._response_order[column]) for row, column in chosen]
        return {cell: counts[cell] for cell in cells}

    def _equal_sets_outside(self, aligned: Set[Cell]) -> list[Cell]:
        """Finds unaligned key sets with an equal response set. BLANC gives such a pair 0 if it has no links."""
        aligned_keys = {key for key, _ in aligned}
        return [
            cell
            for cell, table in self._comparisons.items()
            if cell[0] not in aligned_keys
            and table.pairs == table.key_mentions == table.response_mentions
            and len(table.shared) == len(table.key_sizes) == len(table.response_sizes)
        ]

    def _compare_overlapping_sets(self) -> dict[Cell, Overlaps]:
        """Builds a table for each key set and response set that share a mention. All other pairs have an F1 of 0."""
        key_owners, response_owners = _owners(self._key_sets), _owners(self._response_sets)
        shared: dict[Cell, dict[Cell, int]] = {}
        for (key_member, response_member), count in self._members.shared.items():
            for key in key_owners.get(key_member, ()):
                for response in response_owners.get(response_member, ()):
                    shared.setdefault((key, response), {})[key_member, response_member] = count
        return {
            (key, response): self._member_table(self._key_sets[key], self._response_sets[response], counts)
            for (key, response), counts in shared.items()
        }

    def _member_table(self, key: Set[int], response: Set[int], shared: dict[Cell, int]) -> Overlaps:
        key_sizes, response_sizes = self._members.key_sizes, self._members.response_sizes
        return Overlaps(
            {member: key_sizes[member] for member in key if member in key_sizes},
            {member: response_sizes[member] for member in response},
            shared,
        )


def _in_text_order(side: SideMentions) -> list[int]:
    """Lists the chains that have a set, in the order of their first mentions."""
    mentions = sorted((mention for mention in side.mentions if mention.chain in side.sets), key=ScoredMention.order)
    return list(dict.fromkeys(mention.chain for mention in mentions))


def _owners(sets: Sets) -> dict[int, list[int]]:
    """Returns, for each chain that is a member of some set, the chains that have those sets."""
    owners: dict[int, list[int]] = {}
    for chain, members in sets.items():
        for member in members:
            owners.setdefault(member, []).append(chain)
    return owners
