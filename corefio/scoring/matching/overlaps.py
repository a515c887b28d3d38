"""The sparse table from which every metric over chains follows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Overlaps:
    """The size of each chain by its number, and how many paired mentions each key and response chain share."""

    key_sizes: Mapping[int, int]
    response_sizes: Mapping[int, int]
    shared: Mapping[tuple[int, int], int]

    @classmethod
    def of(cls, key: Iterable[int], response: Iterable[int], pairs: Iterable[tuple[int, int]]) -> Self:
        """The table for the chain number of each mention, and the two chain numbers of each pair."""
        return cls(Counter(key), Counter(response), Counter(pairs))

    @property
    def key_mentions(self) -> int:
        return sum(self.key_sizes.values())

    @property
    def response_mentions(self) -> int:
        return sum(self.response_sizes.values())

    @property
    def pairs(self) -> int:
        return sum(self.shared.values())

    def swapped(self) -> "Overlaps":
        """The table in which recall is this one's precision."""
        shared = {(response, key): count for (key, response), count in self.shared.items()}
        return Overlaps(self.response_sizes, self.key_sizes, shared)


def links(mentions: int) -> int:
    """The number of pairs among so many mentions."""
    return mentions * (mentions - 1) // 2
