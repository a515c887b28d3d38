"""The assignment problem: pairing rows with columns, one to one, for the greatest total weight.

scipy solves it. Importing scipy takes as long as scoring a whole corpus, and in coreference nearly every pair is
obvious, so scipy is imported only for what remains when the obvious pairs are taken.
"""

from collections.abc import Iterable, Mapping
from mmap import ACCESS_COPY, mmap
from operator import itemgetter

from corefio.model import connected_groups
from corefio.support.errors import warn

Cell = tuple[int, int]
"""A row and a column."""
Weights = Mapping[Cell, float]
"""The positive cells of a sparse matrix."""

_MOST_CELLS_TO_ENUMERATE = 14
_MOST_DENSE_CELLS = 500_000_000
_ROUNDING = 1e-9


def best_sum(weights: Weights) -> float:
    """Returns the total weight of the best pairs."""
    return sum(map(weights.__getitem__, best_pairs(weights)))


def best_pairs(weights: Weights) -> list[Cell]:
    """Returns the cells of a best assignment. If several are equally good, it may be any of them."""
    pairs, remaining = _take_obvious_pairs(weights, margin=0)
    for group in _connected_cells(remaining) if remaining else ():
        if len(group) <= _MOST_CELLS_TO_ENUMERATE:
            pairs += _best_of_all_choices(list(group), group)
        else:
            pairs += _solve_sparse(group)
    return sorted(pairs)


def official_pairs(weights: Weights, rows: int, columns: int) -> list[Cell]:
    """Returns the best assignment that corefud-scorer finds, whose ties depend on the whole matrix of this size."""
    pairs, remaining = _take_obvious_pairs(weights, margin=_ROUNDING)
    if not remaining:
        return sorted(pairs)
    if rows * columns > _MOST_DENSE_CELLS:
        cause = "a document has too many unpaired mentions to break ties between them as corefud-scorer does"
        warn(cause, "to get exactly its figure, split the document")
        return best_pairs(weights)
    if rows > columns:
        # scipy would transpose the matrix too, but it would make a dense copy.
        transposed = {(column, row): weight for (row, column), weight in weights.items()}
        return sorted((row, column) for column, row in _solve_dense(transposed, columns, rows))
    return _solve_dense(weights, rows, columns)


def _take_obvious_pairs(weights: Weights, margin: float) -> tuple[list[Cell], Weights]:
    """Returns the cells that surely belong to a best assignment, and the cells that are still open.

    A cell is obvious if it outweighs, by `margin`, the best other cell of its row plus the best other cell of its
    column. With a positive margin, such a cell belongs to every best assignment.
    """
    pairs: list[Cell] = []
    while weights:
        row_best, row_second = _two_heaviest(map(itemgetter(0), weights), weights.values())
        column_best, column_second = _two_heaviest(map(itemgetter(1), weights), weights.values())
        for cell, weight in weights.items():
            row, column = cell
            is_heaviest = weight == row_best.get(row) == column_best.get(column)
            if is_heaviest and weight >= row_second.get(row, 0) + column_second.get(column, 0) + margin:
                pairs.append(cell)
                del row_best[row], column_best[column]
        count_before = len(weights)
        weights = {cell: weight for cell, weight in weights.items() if cell[0] in row_best and cell[1] in column_best}
        # Many rounds that each remove only a few cells would take quadratic time.
        if len(weights) > 0.9 * count_before:
            break
    return pairs, weights


def _two_heaviest(lines: Iterable[int], weights: Iterable[float]) -> tuple[dict[int, float], dict[int, float]]:
    """Returns the greatest weight in each row or column, and the next greatest in each that has several."""
    best: dict[int, float] = {}
    second: dict[int, float] = {}
    for line, weight in zip(lines, weights, strict=True):
        if line not in best:
            best[line] = weight
        elif weight > best[line]:
            best[line], second[line] = weight, best[line]
        elif weight > second.get(line, 0):
            second[line] = weight
    return best, second


def _connected_cells(weights: Weights) -> list[Weights]:
    """Divides the cells into groups that share no row and no column, and so can be solved separately."""
    first_in_row: dict[int, Cell] = {}
    first_in_column: dict[int, Cell] = {}
    neighbours = [(cell, first_in_row.setdefault(cell[0], cell)) for cell in weights]
    neighbours += [(cell, first_in_column.setdefault(cell[1], cell)) for cell in weights]
    return [{cell: weights[cell] for cell in group} for group in connected_groups(weights, neighbours)]


def _best_of_all_choices(cells: list[Cell], weights: Weights) -> list[Cell]:
    if not cells:
        return []
    first, *others = cells
    compatible = [cell for cell in others if cell[0] != first[0] and cell[1] != first[1]]
    choices = [first, *_best_of_all_choices(compatible, weights)], _best_of_all_choices(others, weights)
    return max(choices, key=lambda choice: sum(weights[cell] for cell in choice))


def _solve_sparse(weights: Weights) -> list[Cell]:
    """Solves the problem in memory that grows with the number of cells."""
    import numpy as np
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, row_indices = np.unique([row for row, _ in weights], return_inverse=True)
    columns, column_indices = np.unique([column for _, column in weights], return_inverse=True)
    # scipy pairs every row. So each row gets an extra column of weight 1 that means "unpaired", and 1 is added to the
    # real weights too.
    indices = row_indices.astype(np.int32), column_indices.astype(np.int32)
    real = csr_array((np.fromiter(weights.values(), float) + 1, indices))
    matrix = hstack([real, eye_array(len(rows))], format="csr")
    chosen = zip(*min_weight_full_bipartite_matching(matrix, maximize=True), strict=True)
    return [(int(rows[row]), int(columns[column])) for row, column in chosen if column < len(columns)]


def _solve_dense(weights: Weights, rows: int, columns: int) -> list[Cell]:
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    # Pages that are mapped but never written take no memory, and few cells are written.
    costs = np.frombuffer(mmap(-1, 8 * rows * columns, access=ACCESS_COPY)).reshape(rows, columns)
    for cell, weight in weights.items():
        costs[cell] = -weight
    chosen_rows, chosen_columns = linear_sum_assignment(costs)
    return [cell for cell in zip(chosen_rows.tolist(), chosen_columns.tolist(), strict=True) if cell in weights]
