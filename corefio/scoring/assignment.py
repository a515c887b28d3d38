"""One-to-one pairings of the greatest total weight."""

from collections.abc import Mapping
from heapq import heappop, heappush
from mmap import ACCESS_COPY, mmap

from corefio.errors import warn

Weights = Mapping[tuple[int, int], float]
"""The positive cells of a sparse matrix, by row and column."""

_MOST_CELLS = 500_000_000


def best_sum(weights: Weights) -> float:
    return sum(weights[pair] for pair in best_pairs(weights))


def best_pairs(weights: Weights) -> list[tuple[int, int]]:
    """The Hungarian method with Dijkstra's search, which visits only the cells near each row.

    A novel's chains would fill hundreds of megabytes as a dense matrix, and importing scipy takes longer than solving
    a whole corpus this way.
    """
    rows: dict[int, dict[int, float]] = {}
    for (row, column), weight in weights.items():
        # Each row gets a column of its own, negative and worth nothing, that stands for staying unpaired.
        rows.setdefault(row, {~row: 0})[column] = weight
    market = _Market(rows)
    for row in rows:
        market.add(row)
    return sorted((row, column) for row, column in market.column_of.items() if column >= 0)


class _Market:
    """Every row holds the column that gives it the most profit, weight less price. Free columns cost nothing."""

    def __init__(self, rows: Mapping[int, Mapping[int, float]]) -> None:
        self.rows = rows
        self.column_of: dict[int, int] = {}
        self.row_of: dict[int, int] = {}
        self.price: dict[int, float] = {}

    def add(self, newcomer: int) -> None:
        column, bidder, loss = self._cheapest_way(newcomer)
        for passed, cost in loss.items():
            self.price[passed] = self.price.get(passed, 0) + loss[column] - cost
        while True:
            row = self.row_of[column] = bidder[column]
            self.column_of[row], column = column, self.column_of.get(row, column)
            if row == newcomer:
                return

    def _cheapest_way(self, row: int) -> tuple[int, dict[int, int], dict[int, float]]:
        """The free column that the cheapest series of moves ends in, who moves to each column, and at what loss."""
        bidder: dict[int, int] = {}
        loss: dict[int, float] = {}
        waiting: list[tuple[float, bool, int, int]] = []
        so_far = 0.0
        while True:
            for column, weight in self.rows[row].items():
                if column not in loss:
                    cost = so_far - weight + self.price.get(column, 0)
                    heappush(waiting, (cost, column in self.row_of, column, row))
            cost, is_taken, column, row = heappop(waiting)
            while column in loss:
                cost, is_taken, column, row = heappop(waiting)
            bidder[column], loss[column] = row, cost
            if not is_taken:
                return column, bidder, loss
            row = self.row_of[column]
            so_far = cost + self.rows[row][column] - self.price.get(column, 0)


def official_pairs(weights: Weights, rows: int, columns: int) -> list[tuple[int, int]]:
    """The best pairs, with ties broken as corefud-scorer does: by scipy on the whole matrix, empty rows and all."""
    if len({row for row, _ in weights}) == len({column for _, column in weights}) == len(weights):
        return sorted(weights)
    if rows * columns > _MOST_CELLS:
        cause = "a document has too many unpaired mentions to break ties between them as corefud-scorer does"
        warn(cause, "for its very figure, split the document")
        return best_pairs(weights)
    if rows > columns:
        # scipy would turn the matrix too, but in a dense copy.
        turned = {(column, row): weight for (row, column), weight in weights.items()}
        return sorted((row, column) for column, row in official_pairs(turned, columns, rows))

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    # Pages that are mapped but never written take no memory, and few cells are written.
    costs = np.frombuffer(mmap(-1, 8 * rows * columns, access=ACCESS_COPY)).reshape(rows, columns)
    for cell, weight in weights.items():
        costs[cell] = -weight
    chosen_rows, chosen_columns = linear_sum_assignment(costs)
    return [pair for pair in zip(chosen_rows.tolist(), chosen_columns.tolist(), strict=True) if pair in weights]
