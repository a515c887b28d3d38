"""Builds chains from the links that most annotations have."""

from collections.abc import Iterator, Sequence, Set
from itertools import combinations

from corefio.scoring.agreement.disagreements import Blocks

_MOST_CANDIDATES = 32


class MajorityChains:
    """Joins blocks of mentions into `chains`, taking the links with most votes first, and notes the `tied` blocks.

    Majorities can contradict each other. A link joins two chains unless the majority keeps more pairs of their
    mentions apart than it links.
    """

    def __init__(self, blocks: Blocks, voters: int) -> None:
        self._blocks, self._voters = blocks, voters
        self._sizes = blocks.sizes
        self._chain_of = [[block] for block in range(len(blocks.units))]
        # By a chain's first block: its size, and the annotations, each with its chain, that have all of it together.
        self._chain_sizes = list(blocks.sizes)
        self._supporters: list[Set[tuple[int, int]]] = [chains.items() for chains in blocks.chains]
        self.tied: set[int] = set()
        for first, second in self._majority_links():
            if self._chain_of[first] is not self._chain_of[second]:
                self._join(first, second)
        self.chains = list({chain[0]: chain for chain in self._chain_of}.values())
        self.tied.update(self._undecided())

    def _majority_links(self) -> list[tuple[int, int]]:
        """Lists the pairs of blocks that most annotations link, the strongest first."""
        # A majority has at least two voters, so only blocks on which two annotations agree need to be compared.
        together: dict[object, list[int]] = {}
        for block in self._blocks.largest_first:
            for two_chains in combinations(self._blocks.chains[block].items(), 2):
                together.setdefault(two_chains, []).append(block)
        # In a very large group, links to its largest blocks are enough to connect it, and keep the time linear.
        pairs = {
            (min(block, larger), max(block, larger))
            for blocks in together.values()
            for index, block in enumerate(blocks)
            for larger in blocks[: min(index, _MOST_CANDIDATES)]
        }
        votes = {pair: self._votes(*pair)[0] for pair in pairs}
        links = [pair for pair in pairs if self._is_majority(votes[pair])]
        return sorted(links, key=lambda pair: (-votes[pair], -self._mention_pairs(*pair), pair))

    def _join(self, first: int, second: int) -> None:
        shorter, longer = sorted((self._chain_of[first], self._chain_of[second]), key=len)
        supporters = self._supporters[shorter[0]] & self._supporters[longer[0]]
        balance = 1 if self._is_majority(len(supporters)) else self._balance(shorter, longer)
        if balance <= 0:
            self.tied.add(min(second, first, key=self._sizes.__getitem__))
        if balance >= 0:
            longer += shorter
            self._supporters[longer[0]] = supporters
            self._chain_sizes[longer[0]] += self._chain_sizes[shorter[0]]
            for block in shorter:
                self._chain_of[block] = longer

    def _balance(self, shorter: Sequence[int], longer: Sequence[int]) -> int:
        """Counts the pairs of mentions between two chains that the majority links, minus those that it keeps apart.

        It stops when the sign is certain. Large blocks join first, so that is soon, however long the chain grows.
        """
        balance, uncounted = 0, self._chain_sizes[shorter[0]] * self._chain_sizes[longer[0]]
        for block in longer:
            for other in shorter:
                together, apart = self._votes(block, other)
                pairs = self._mention_pairs(block, other)
                if self._is_majority(together):
                    balance += pairs
                elif self._is_majority(apart):
                    balance -= pairs
                uncounted -= pairs
            if abs(balance) > uncounted:
                break
        return balance

    def _undecided(self) -> Iterator[int]:
        """Yields the main block of each chain that at least half of its annotations attach to another chain."""
        in_chain = self._blocks.in_chain
        # An annotated chain of one block goes wherever that block does, so only the others can be elsewhere.
        hosts = {chain: self._main_chain(blocks) for chain, blocks in in_chain.items() if len(blocks) > 1}
        for chain in self.chains:
            main_block = max(sorted(chain), key=self._sizes.__getitem__) if len(chain) > 1 else chain[0]
            annotated = self._blocks.chains[main_block].items()
            elsewhere = [
                annotated_chain for annotated_chain in annotated if hosts.get(annotated_chain, chain) is not chain
            ]
            if 2 * len(elsewhere) >= len(annotated):
                yield main_block

    def _main_chain(self, blocks: Sequence[int]) -> list[int]:
        """Returns the chain that has most of these blocks' mentions. If several have as many, it is the earliest."""
        sizes: dict[int, int] = {}
        for block in sorted(blocks):
            chain = self._chain_of[block][0]
            sizes[chain] = sizes.get(chain, 0) + self._sizes[block]
        return self._chain_of[max(sizes, key=sizes.__getitem__)]

    def _votes(self, first: int, second: int) -> tuple[int, int]:
        """Counts the annotations that have two blocks in one chain, and those that have them in two."""
        first_chains, second_chains = self._blocks.chains[first], self._blocks.chains[second]
        together = len(first_chains.items() & second_chains.items())
        return together, len(first_chains.keys() & second_chains.keys()) - together

    def _is_majority(self, votes: int) -> bool:
        return 2 * votes > self._voters

    def _mention_pairs(self, first: int, second: int) -> int:
        return self._sizes[first] * self._sizes[second]
