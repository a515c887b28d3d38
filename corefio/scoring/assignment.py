"""The assignment problem: one-to-one pairings of the greatest total weight."""

from collections import Counter
from collections.abc import Mapping
from heapq import heappop, heappush
from mmap import ACCESS_COPY, mmap

from corefio.errors import warn

Weights = Mapping[tuple[int, int], float]
"""The positive cells of a sparse matrix, by row and column."""

_MOST_CELLS = 500_000_000
_MOST_SPARSE_STEPS = 1_000_000


def best_sum(weights: Weights) -> float:
    """The total weight of the best pairs."""
    return sum(weights[pair] for pair in best_pairs(weights))


def best_pairs(weights: Weights) -> list[tuple[int, int]]:
    """The rows and columns that pair up in a best assignment.

    Importing scipy takes longer than solving a whole corpus without it, so it gets only crowded matrices.
    """
    rows, columns = Counter(row for row, _ in weights), Counter(column for _, column in weights)
    if len(rows) == len(columns) == len(weights):
        return sorted(weights)
    # A search can meet every row that shares a column with its own.
    steps = sum(cells**2 for cells in columns.values())
    if steps > _MOST_SPARSE_STEPS and len(rows) * len(columns) <= _MOST_CELLS:
        return _dense_pairs(weights, max(rows) + 1, max(columns) + 1)
    return _SparseAssignment(weights).pairs()


def official_pairs(weights: Weights, rows: int, columns: int) -> list[tuple[int, int]]:
    """The best pairs, with ties broken as corefud-scorer does: by scipy on the whole matrix, empty rows and all."""
    if len({row for row, _ in weights}) == len({column for _, column in weights}) == len(weights):
        return sorted(weights)
    if rows * columns > _MOST_CELLS:
        cause = "a document has too many unpaired mentions to break ties between them as corefud-scorer does"
        warn(cause, "for its very figure, split the document")
        return best_pairs(weights)
    return _dense_pairs(weights, rows, columns)


def _dense_pairs(weights: Weights, rows: int, columns: int) -> list[tuple[int, int]]:
    if rows > columns:
        # scipy would transpose the matrix too, but in a dense copy.
        transposed = {(column, row): weight for (row, column), weight in weights.items()}
        return sorted((row, column) for column, row in _dense_pairs(transposed, columns, rows))

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    # Pages that are mapped but never written take no memory, and few cells are written.
    costs = np.frombuffer(mmap(-1, 8 * rows * columns, access=ACCESS_COPY)).reshape(rows, columns)
    for cell, weight in weights.items():
        costs[cell] = -weight
    chosen_rows, chosen_columns = linear_sum_assignment(costs)
    return [pair for pair in zip(chosen_rows.tolist(), chosen_columns.tolist(), strict=True) if pair in weights]


class _SparseAssignment:
    """The Hungarian method by shortest augmenting paths, whose search visits only the cells near each row.

    Every row holds the column at which its weight, less the column's potential, is greatest.
    """

    def __init__(self, weights: Weights) -> None:
        self._rows: dict[int, dict[int, float]] = {}
        for (row, column), weight in weights.items():
            # Each row gets a column of its own, negative and worth nothing, that stands for staying unpaired.
            self._rows.setdefault(row, {~row: 0})[column] = weight
        self._column_of: dict[int, int] = {}
        self._row_of: dict[int, int] = {}
        self._potential: dict[int, float] = {}

    def pairs(self) -> list[tuple[int, int]]:
        for row in self._rows:
            self._augment(row)
        return sorted((row, column) for row, column in self._column_of.items() if column >= 0)

    def _augment(self, new_row: int) -> None:
        column, predecessor, distance = self._shortest_path(new_row)
        for visited, length in distance.items():
            self._potential[visited] = self._potential.get(visited, 0) + distance[column] - length
        while True:
            row = self._row_of[column] = predecessor[column]
            self._column_of[row], column = column, self._column_of.get(row, column)
            if row == new_row:
                return

    def _shortest_path(self, row: int) -> tuple[int, dict[int, int], dict[int, float]]:
        """Dijkstra's search. It gives the nearest free column, and each visited column's predecessor and distance."""
        predecessor: dict[int, int] = {}
        distance: dict[int, float] = {}
        queue: list[tuple[float, bool, int, int]] = []
        so_far = 0.0
        while True:
            for column, weight in self._rows[row].items():
                if column not in distance:
                    length = so_far - weight + self._potential.get(column, 0)
                    heappush(queue, (length, column in self._row_of, column, row))
            length, is_taken, column, row = heappop(queue)
            while column in distance:
                length, is_taken, column, row = heappop(queue)
            predecessor[column], distance[column] = row, length
            if not is_taken:
                return column, predecessor, distance
            row = self._row_of[column]
            so_far = length + self._rows[row][column] - self._potential.get(column, 0)
