"""Sets of positions, held as sorted spans."""

from collections.abc import Iterable, Sequence

Spans = tuple[tuple[int, int], ...]


def length(spans: Spans) -> int:
    return spans[0][1] - spans[0][0] if len(spans) == 1 else sum(end - start for start, end in spans)


def total_length(each: Iterable[Spans]) -> int:
    return sum(end - start for spans in each for start, end in spans)


def positions(spans: Spans) -> list[int]:
    return [position for start, end in spans for position in range(start, end)]


def holds(outer: Spans, inner: Spans) -> bool:
    return all(any(first <= start and end <= last for first, last in outer) for start, end in inner)


def shared_lengths(rows: Sequence[Spans], columns: Sequence[Spans]) -> dict[tuple[int, int], int]:
    """How many positions each row shares with each column, where that is any. One sweep along the text."""
    pieces = sorted(
        (start, end, is_column, index)
        for is_column, side in enumerate((rows, columns))
        for index, spans in enumerate(side)
        for start, end in spans
    )
    shared: dict[tuple[int, int], int] = {}
    open_pieces: list[list[tuple[int, int]]] = [[], []]
    for start, end, is_column, index in pieces:
        opposite = open_pieces[1 - is_column] = [piece for piece in open_pieces[1 - is_column] if piece[0] > start]
        for other_end, other in opposite:
            cell = (other, index) if is_column else (index, other)
            shared[cell] = shared.get(cell, 0) + min(end, other_end) - start
        open_pieces[is_column].append((end, index))
    return shared
