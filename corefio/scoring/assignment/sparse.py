"""A best assignment from the positive cells alone, for where it does not matter which of several is found."""

from collections.abc import Mapping
from heapq import heappop, heappush


class SparseAssignment:
    """The Hungarian method by shortest augmenting paths, whose search visits only the cells near each row.

    Every row holds the column at which its weight, less the column's potential, is greatest.
    """

    def __init__(self, weights: Mapping[tuple[int, int], float]) -> None:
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
