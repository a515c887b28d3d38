"""Pairing the brackets of CorefUD's Entity, and joining the pieces of gapped mentions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.source import Report

_PIECE = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")
_OPEN = -1


class Openings:
    """A document's mentions as columns, in the order in which they open.

    A mention covers the nodes from its start to before its end, or those in `gapped`. Its tail is the fields after
    the id.
    """

    def __init__(self, id_place: int, report: Report, line_of: Callable[[int], int]) -> None:
        self.entities: list[str] = []
        self.tails: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.gapped: dict[int, set[int]] = {}
        self._id_place, self._report, self._line_of = id_place, report, line_of
        self._stacks: dict[str, list[int]] = defaultdict(list)
        self._depth = 0

    def read(self, annotated: Iterable[tuple[int, str]]) -> None:
        """Left to right, with a stack for each id."""
        entities, tails, starts, ends, id_place = self.entities, self.tails, self.starts, self.ends, self._id_place
        for node, value in annotated:
            closing, *openings = value.split("(")
            if closing:
                self._close(closing, node)
            for opening in openings:
                text, closes, closing = opening.partition(")")
                entity, _, tail = self._id_first(text).partition("-") if id_place else text.partition("-")
                if not closes:
                    self._stacks[entity].append(len(starts))
                    self._depth += 1
                entities.append(entity)
                tails.append(tail)
                starts.append(node)
                ends.append(node + 1 if closes else _OPEN)
                if closing:
                    self._close(closing, node)
            if self._depth > MAX_NESTING:
                cause = f"more than {MAX_NESTING} mentions are open at once"
                raise self._report.fatal(self._line_of(node), cause, "close each mention")
        self._check_ids_and_ends()
        if "]" in "".join(entities):
            self._join_pieces()

    def _id_first(self, text: str) -> str:
        """Older releases of GUM put the id second, and repeat the fields up to it in a closing bracket."""
        values = text.split("-")
        return "-".join([values.pop(self._id_place) if self._id_place < len(values) else "", *values])

    def _close(self, text: str, node: int) -> None:
        *labels, rest = text.split(")")
        for label in labels:
            if stack := self._stacks.get(label) or self._stacks.get(self._id_first(label).partition("-")[0]):
                self.ends[stack.pop()] = node + 1
                self._depth -= 1
            else:
                self._bad_bracket(node, f"mention {label} closes but was not opened")
        if rest:
            self._bad_bracket(node, f"{rest!r} is no Entity bracket")

    def _bad_bracket(self, node: int, cause: str) -> None:
        self._report.error(self._line_of(node), cause, "write (ID where a mention starts and ID) where it ends")

    def _check_ids_and_ends(self) -> None:
        if self._depth or "" in self.entities:
            for entity, start, end in zip(self.entities, self.starts, self.ends, strict=True):
                if not entity:
                    self._bad_bracket(start, "a mention has no entity id")
                elif end == _OPEN:
                    cause = f"a mention of {entity} opens here and never closes"
                    self._report.error(self._line_of(start), cause, f"add {entity}) to its last word")

    def _join_pieces(self) -> None:
        """`e1[2/3]` continues the latest `e1[1/3]` that has closed."""
        rows = list(zip(self.entities, self.tails, self.starts, self.ends, strict=True))
        self.entities, self.tails, self.starts, self.ends = [], [], [], []
        waiting: dict[tuple[str, int, int], list[int]] = defaultdict(list)
        for label, tail, start, end in rows:
            found = _PIECE.fullmatch(label)
            entity, number, total = (found[1], int(found[2]), int(found[3])) if found else (label, 1, 1)
            earlier = waiting[entity, number, total]
            if 1 == number <= total and (found or not label.endswith("]")):
                place = self._add(entity, tail, start, end)
            elif closed := [place for place in earlier[-MAX_NESTING:] if self.ends[place] <= start + 1]:
                earlier.remove(place := closed[-1])
                self._continue(place, tail, start, end)
            else:
                cause = f"the piece {label} follows no piece before it" if found else f"{label!r} is no entity id"
                remedy = "write ID, or ID[1/2] and then ID[2/2] for a mention with a gap"
                self._report.error(self._line_of(start), cause, remedy)
                continue
            if number < total:
                waiting[entity, number + 1, total].append(place)
        for place in (place for places in waiting.values() for place in places):
            cause = f"a gapped mention of {self.entities[place]} lacks a piece"
            self._report.error(self._line_of(self.starts[place]), cause, "add the piece")

    def _add(self, entity: str, tail: str, start: int, end: int) -> int:
        self.entities.append(entity)
        self.tails.append(tail)
        self.starts.append(start)
        self.ends.append(end)
        return len(self.starts) - 1

    def _continue(self, place: int, tail: str, start: int, end: int) -> None:
        if place not in self.gapped:
            self.gapped[place] = set(range(self.starts[place], self.ends[place]))
        self.gapped[place].update(range(start, end))
        self.ends[place] = end
        if tail and (not self.tails[place] or tail.count("-") > self.tails[place].count("-")):
            self.tails[place] = tail
