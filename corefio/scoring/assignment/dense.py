"""The very assignment that scipy finds on the whole matrix, where several are equally good."""

from collections.abc import Mapping
from math import inf
from mmap import ACCESS_COPY, mmap

_MOST_CELLS_WITHOUT_SCIPY = 10_000
"""Importing scipy takes as long as scoring 100,000 words, and the matrices of most corpora are all smaller."""


def dense_pairs(weights: Mapping[tuple[int, int], float], rows: int, columns: int) -> list[tuple[int, int]]:
    """The pairs of `linear_sum_assignment` that have a weight."""
    if rows > columns:
        # scipy would transpose the matrix too, but in a dense copy.
        transposed = {(column, row): weight for (row, column), weight in weights.items()}
        return sorted((row, column) for column, row in dense_pairs(transposed, columns, rows))
    if rows * columns <= _MOST_CELLS_WITHOUT_SCIPY:
        pairs = _SmallAssignment(weights, rows, columns).pairs()
    else:
        pairs = _by_scipy(weights, rows, columns)
    return [pair for pair in pairs if pair in weights]


def _by_scipy(weights: Mapping[tuple[int, int], float], rows: int, columns: int) -> list[tuple[int, int]]:
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    # Pages that are mapped but never written take no memory, and few cells are written.
    costs = np.frombuffer(mmap(-1, 8 * rows * columns, access=ACCESS_COPY)).reshape(rows, columns)
    for cell, weight in weights.items():
        costs[cell] = -weight
    chosen_rows, chosen_columns = linear_sum_assignment(costs)
    return list(zip(chosen_rows.tolist(), chosen_columns.tolist(), strict=True))


class _SmallAssignment:
    """Shortest augmenting paths (Crouse, 2016), which is scipy's method, for no more rows than columns.

    Ties fall by the order of the search and by the rounding of the sums, so both must stay as they are. A test compares
    the result with scipy's.
    """

    def __init__(self, weights: Mapping[tuple[int, int], float], rows: int, columns: int) -> None:
        self._costs = [[0.0] * columns for _ in range(rows)]
        for (row, column), weight in weights.items():
            self._costs[row][column] = -weight
        self._row_potential, self._column_potential = [0.0] * rows, [0.0] * columns
        self._column_of: dict[int, int] = {}
        self._row_of: dict[int, int] = {}

    def pairs(self) -> list[tuple[int, int]]:
        for row in range(len(self._costs)):
            self._augment(row)
        return sorted(self._column_of.items())

    def _augment(self, new_row: int) -> None:
        visited, predecessor, distance = self._shortest_path(new_row)
        column = visited.pop()
        self._row_potential[new_row] += distance[column]
        for taken in visited:
            self._row_potential[self._row_of[taken]] += distance[column] - distance[taken]
            self._column_potential[taken] -= distance[column] - distance[taken]
        while True:
            row = self._row_of[column] = predecessor[column]
            self._column_of[row], column = column, self._column_of.get(row, column)
            if row == new_row:
                return

    def _shortest_path(self, row: int) -> tuple[list[int], dict[int, int], list[float]]:
        """Dijkstra's search: the columns visited, of which the last is free, and their predecessors and distances."""
        unvisited = list(reversed(range(len(self._column_potential))))
        visited: list[int] = []
        predecessor: dict[int, int] = {}
        distance = [inf] * len(unvisited)
        so_far = 0.0
        while True:
            for column in unvisited:
                length = so_far + self._costs[row][column] - self._row_potential[row] - self._column_potential[column]
                if length < distance[column]:
                    predecessor[column], distance[column] = row, length
            so_far = min(map(distance.__getitem__, unvisited))
            nearest = [column for column in unvisited if distance[column] == so_far]
            free = [column for column in nearest if column not in self._row_of]
            visited.append(free[-1] if free else nearest[0])
            if free:
                return visited, predecessor, distance
            # The last unvisited column takes the place of the one that leaves.
            unvisited[unvisited.index(nearest[0])] = unvisited[-1]
            unvisited.pop()
            row = self._row_of[nearest[0]]
