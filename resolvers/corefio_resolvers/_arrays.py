"""The types of array, and the operations on them, that several resolvers use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Booleans = NDArray[np.bool_]
Integers = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Matrix = NDArray[np.float32]


def ranks(owners: Integers, values: Floats) -> Integers:
    """The place of each value among those of its owner, from 0 for the least. Equals keep their order."""
    order = np.lexsort((values, owners))
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    return places
