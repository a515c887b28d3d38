"""Array types and array operations that several resolvers use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Booleans = NDArray[np.bool_]
Integers = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Matrix = NDArray[np.float32]


def ranks(owners: Integers, values: Floats) -> Integers:
    """Returns the rank of each value among those of the same owner. The least has rank 0, and ties keep their order."""
    order = np.lexsort((values, owners))
    result = np.empty(len(order), np.int64)
    result[order] = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    return result
