"""Sets of positions, stored as sorted spans."""

from collections.abc import Iterable, Sequence

Spans = tuple[tuple[int, int], ...]

_ROW, _COLUMN = 0, 1


def length(spans: Spans) -> int:
    return spans[0][1] - spans[0][0] if len(spans) == 1 else sum(end - start for start, end in spans)


def total_length(mentions: Iterable[Spans]) -> int:
    return sum([end - start for spans in mentions for start, end in spans])


def positions(spans: Iterable[tuple[int, int]]) -> list[int]:
    return [position for start, end in spans for position in range(start, end)]


def shifted(spans: Spans, offset: int) -> Spans:
    return tuple([(start + offset, end + offset) for start, end in spans]) if spans else ()


def holds(outer: Spans, inner: Spans) -> bool:
    return all(any(first <= start and end <= last for first, last in outer) for start, end in inner)


def shared_lengths(rows: Sequence[Spans], columns: Sequence[Spans]) -> dict[tuple[int, int], int]:
    """Counts the positions that each row shares with each column that it overlaps, in one sweep along the text."""
    pieces = sorted(
        (start, end, side, index)
        for side, mentions in ((_ROW, rows), (_COLUMN, columns))
        for index, spans in enumerate(mentions)
        for start, end in spans
    )
    shared: dict[tuple[int, int], int] = {}
    open_pieces: list[list[tuple[int, int]]] = [[], []]
    for start, end, side, index in pieces:
        opposite = _COLUMN if side == _ROW else _ROW
        open_pieces[opposite] = [piece for piece in open_pieces[opposite] if piece[0] > start]
        for opposite_end, opposite_index in open_pieces[opposite]:
            cell = (index, opposite_index) if side == _ROW else (opposite_index, index)
            shared[cell] = shared.get(cell, 0) + min(end, opposite_end) - start
        open_pieces[side].append((end, index))
    return shared
