"""Divides each metric's counts among the mentions, so that the counts of any groups of mentions add up to the whole."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from math import fsum
from typing import NamedTuple, TypeVar

from corefio.scoring.assignment import Cell, best_pairs
from corefio.scoring.matching import MentionPairs, ScoredMention
from corefio.scoring.matching.overlaps import Overlaps
from corefio.scoring.metrics.blanc import paired_by_chain
from corefio.scoring.metrics.ceaf import similarities
from corefio.scoring.metrics.set_alignment import SetAlignment
from corefio.scoring.results import Counts

SHARED_METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea")
_METRICS_WITH_SETS = SHARED_METRICS[1:]
_DECIMALS = 11

_Group = TypeVar("_Group", bound=Hashable)


class _Amounts(NamedTuple):
    """A number for each metric, and for each half of BLANC."""

    mentions: float = 0
    muc: float = 0
    bcub: float = 0
    ceafm: float = 0
    ceafe: float = 0
    lea: float = 0
    links: float = 0
    non_links: float = 0


_NOTHING = _Amounts()


def counts_by_group(
    paired: MentionPairs, group_of: Mapping[ScoredMention, _Group], names: Sequence[str] = SHARED_METRICS
) -> dict[_Group, dict[str, Counts]]:
    """Returns the counts of the named metrics for each group that has a mention on either side.

    A set of split antecedents counts in the group of its chain's first mention. The names may include the halves of
    BLANC, if there are no sets.
    """
    sets = SetAlignment(paired)
    tables = {name: sets.table(name) for name in _METRICS_WITH_SETS}
    ceafm_pairs = set(best_pairs(tables["ceafm"].shared_with_sets()))
    ceafe_pairs = set(best_pairs(similarities(tables["ceafe"])))
    recall = _RecallShares(tables, ceafm_pairs, ceafe_pairs)
    partners_in_key = {partner: mention for mention, partner in paired.pairs.items()}
    sides = (
        recall.of_mentions(paired.key, paired.pairs, paired.all_key.sets.keys()),
        recall.swapped().of_mentions(paired.response, partners_in_key, paired.all_response.sets.keys()),
    )
    # For each group: what goes into the numerators and the denominators of recall, and then into those of precision.
    addends: defaultdict[_Group, list[list[_Amounts]]] = defaultdict(lambda: [[_NOTHING] for _ in range(4)])
    for offset, shares in zip((0, 2), sides, strict=True):
        for mention, earned, possible in shares:
            of_group = addends[group_of[mention]]
            of_group[offset].append(earned)
            of_group[offset + 1].append(possible)
    sums = {group: list(map(_total, of_group)) for group, of_group in addends.items()}
    return {
        group: {name: _as_counts([getattr(total, name) for total in totals]) for name in names}
        for group, totals in sums.items()
    }


class _RecallShares:
    """What each key mention adds to the numerators and denominators of recall. Swapped, it does so for precision."""

    def __init__(self, tables: Mapping[str, Overlaps], ceafm_pairs: Set[Cell], ceafe_pairs: Set[Cell]) -> None:
        self._tables, self._ceafm_pairs, self._ceafe_pairs = tables, ceafm_pairs, ceafe_pairs
        # The tables differ only in the weights of their sets.
        self._table = table = tables["muc"]
        self._mention_count, self._pair_count = table.key_mentions, table.pairs
        self._paired_in_key, self._paired_in_response = paired_by_chain(table), paired_by_chain(table.swapped)
        self._aligned_set = {name: {cell[0]: cell for cell in tables[name].set_weights} for name in tables}

    def swapped(self) -> "_RecallShares":
        tables = {name: table.swapped for name, table in self._tables.items()}
        ceafm, ceafe = ({(column, row) for row, column in pairs} for pairs in (self._ceafm_pairs, self._ceafe_pairs))
        return _RecallShares(tables, ceafm, ceafe)

    def of_mentions(
        self, mentions: Sequence[ScoredMention], partners: Mapping[ScoredMention, ScoredMention], with_sets: Set[int]
    ) -> Iterator[tuple[ScoredMention, _Amounts, _Amounts]]:
        """Yields each mention with what it earns and the most that it could earn."""
        chains_begun: set[int] = set()
        chains_that_met: set[Cell] = set()
        for mention in sorted(mentions, key=ScoredMention.order):
            chain, earned = mention.chain, _NOTHING
            if partner := partners.get(mention):
                cell = chain, partner.chain
                earned = self._earned(cell, is_first=cell not in chains_that_met)
                chains_that_met.add(cell)
            if chain in with_sets and chain not in chains_begun:
                yield mention, self._earned_by_set(chain), self._possible(chain, is_first=False)._replace(mentions=0)
            yield mention, earned, self._possible(chain, is_first=chain not in chains_begun)
            chains_begun.add(chain)

    def _possible(self, chain: int, *, is_first: bool) -> _Amounts:
        size = self._table.key_sizes[chain]
        mentions = bcub = ceafm = lea = 1
        muc, ceafe = 0 if is_first else 1, 1 / size
        links, non_links = (size - 1) / 2, (self._mention_count - size) / 2
        return _Amounts(mentions, muc, bcub, ceafm, ceafe, lea, links, non_links)

    def _earned(self, cell: Cell, *, is_first: bool) -> _Amounts:
        key, response = cell
        shared, (size, response_size) = self._table.shared[cell], self._sizes(cell)
        mentions, muc = 1, 0 if is_first else 1
        bcub = (shared + self._tables["bcub"].set_weight(cell)) / size
        ceafm = 1 if cell in self._ceafm_pairs else 0
        ceafe = 2 / (size + response_size) if cell in self._ceafe_pairs else 0
        if size > 1:
            lea = (shared - 1 + self._tables["lea"].set_weight(cell)) / (size - 1)
        else:
            lea = 1 if response_size == 1 else 0
        in_other_chains = self._pair_count - self._paired_in_key[key] - self._paired_in_response[response] + shared
        links, non_links = (shared - 1) / 2, in_other_chains / 2
        return _Amounts(mentions, muc, bcub, ceafm, ceafe, lea, links, non_links)

    def _earned_by_set(self, chain: int) -> _Amounts:
        earned = {}
        for name, table in self._tables.items():
            if cell := self._aligned_set[name].get(chain):
                weight, shared = table.set_weight(cell), table.shared.get(cell, 0)
                size, response_size = self._sizes(cell)
                at_full_weight = {
                    "muc": 1 if shared else 0,
                    "bcub": (shared + weight) / size,
                    "ceafm": 1 if cell in self._ceafm_pairs else 0,
                    "ceafe": 2 / (size + response_size) if cell in self._ceafe_pairs else 0,
                    "lea": shared / (size - 1),
                }
                earned[name] = weight * at_full_weight[name]
        return _Amounts(**earned)

    def _sizes(self, cell: Cell) -> tuple[int, int]:
        return self._table.key_sizes[cell[0]], self._table.response_sizes[cell[1]]


def _total(addends: Sequence[_Amounts]) -> _Amounts:
    return _Amounts(*map(fsum, zip(*addends, strict=True)))


def _as_counts(sums: Sequence[float]) -> Counts:
    rounded = [round(value, _DECIMALS) for value in sums]
    found, in_key, correct, in_response = (int(value) if value.is_integer() else value for value in rounded)
    return Counts.of((found, in_key), (correct, in_response))
