"""Which column is which. The look-alikes agree only that coreference is last."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corefio.formats.conll.table import Table
from corefio.formats.toolkit.source import Report

_HEAD = re.compile(r"\d+|[-_]?")


@dataclass(frozen=True)
class Layout:
    """Column numbers from 0. `columns` gives, for each token column, the places to try in turn: gold, then predicted.

    So does `entities`. From `arguments` on, there is a column for each predicate of the sentence.
    """

    word: int
    columns: Mapping[str, tuple[int, ...]]
    parse_bit: int | None = None
    entities: tuple[int, ...] = ()
    arguments: int | None = None


_STANDARD_COLUMNS = {"xpos": (4,), "lemma": (6,), "frameset": (7,), "sense": (8,), "speaker": (9,)}
_UD_COLUMNS = {"lemma": (2,), "upos": (3,), "xpos": (4,), "feats": (5,), "head": (6,), "deprel": (7,), "deps": (8,)}
_SEMEVAL_COLUMNS = {"lemma": (2, 3), "xpos": (4, 5), "feats": (6, 7), "head": (8, 9), "deprel": (10, 11)}

_STANDARD = Layout(3, _STANDARD_COLUMNS, parse_bit=5, entities=(10,), arguments=11)
_UD = Layout(1, {**_UD_COLUMNS, "misc": (9,)})
_DEMOCRAT = Layout(1, {**_UD.columns, "speaker": (10,)}, entities=(12,))
_SEMEVAL = Layout(1, {**_SEMEVAL_COLUMNS, "frameset": (14, 15)}, entities=(12, 13))


def find_layout(table: Table, columns: Sequence[Sequence[str]], report: Report) -> Layout:
    """`columns` are those that every row has."""
    width = len(columns)
    if width <= 2:
        return Layout(0, {})
    # A first column that never changes names the document, even if the name is a number.
    is_named = len(table.rows) > 1 and len(set(columns[0])) == 1 and len(table.sentences) < len(table.rows)
    if width >= 5 and _are_numbers(columns[2]) and _are_numbers(columns[1]):
        return _STANDARD if width >= 12 else Layout(3, {})
    if width >= 4 and _counts_words(columns[1], table) and not _counts_words(columns[0], table):
        return Layout(2, {})
    if _are_numbers(columns[0]) and not is_named:
        return _numbered_layout(columns)
    if width == 3:
        return Layout(1 if is_named or _are_numbers(columns[1]) or _are_ids(columns[0]) else 0, {})
    if _are_numbers(columns[1]) and not any(row[2].isdecimal() for row in table.rows[:2]):
        return Layout(2, {})
    line = next((line for line, row in zip(table.lines, table.rows, strict=True) if not _is_standard(row)), None)
    remedy = "start each row with document, part, word number and word, or with word number and word"
    raise report.fatal(line or table.lines[0], "cannot tell which column holds the word", remedy)


def _numbered_layout(columns: Sequence[Sequence[str]]) -> Layout:
    if len(columns) >= 17 and _are_heads(columns[8]) and _are_heads(columns[9]) and not _are_numbers(columns[6]):
        return _SEMEVAL
    if len(columns) >= 11 and _are_heads(columns[6]):
        return _DEMOCRAT if len(columns) == 15 else _UD
    return Layout(1, {})


def _is_standard(row: list[str]) -> bool:
    return len(row) >= 5 and _are_numbers(row[1:3])


def _are_numbers(cells: Sequence[str]) -> bool:
    return all(map(str.isdecimal, set(cells)))


def _counts_words(cells: Sequence[str], table: Table) -> bool:
    """Whether the cells go up by one within each sentence, as no column of words or of sentence numbers does."""
    steps = ((cells[word - 1], cells[word]) for each in table.sentences for word in range(each.start + 1, each.end))
    return _are_numbers(cells) and all(len(one + other) < 20 and int(one) + 1 == int(other) for one, other in steps)


def _are_ids(cells: Sequence[str]) -> bool:
    return all(cell[:1].isdecimal() for cell in cells)


def _are_heads(cells: Sequence[str]) -> bool:
    return all(map(_HEAD.fullmatch, set(cells)))
