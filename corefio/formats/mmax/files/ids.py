"""Ids as MMAX2 wants them: a word, an underscore and a number."""

from collections.abc import Iterable, Iterator
from itertools import count


def free_ids(prefix: str, taken: Iterable[str]) -> Iterator[str]:
    known = set(taken)
    return (id for number in count(1) if (id := f"{prefix}_{number}") not in known)
