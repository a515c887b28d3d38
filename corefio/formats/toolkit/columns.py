"""Helpers for formats with a row for each word: they turn cells into tokens, heads and chains."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise, repeat
from typing import Any

from corefio.formats.toolkit.source import Report
from corefio.model import ROOT, Chain, Sentence, Span, Tokens
from corefio.model.losses import Aspect
from corefio.model.record import unvalidated
from corefio.model.validation import words_without_root

Fault = Callable[[int, str], object]
"""A callback that receives the offset of a word and a message that says what is wrong with it."""

CONLL_UA_HEADER = re.compile(r"#\s*+global\.columns\s*+=.*\bIDENTITY\b")
"""The line that tells CoNLL-UA from CoNLL and CoNLL-U."""
_HEAD_NUMBERS = {str(number): number for number in range(1000)}


class Cells(dict[str, str]):
    """Saves memory by keeping one copy of each distinct cell. It also turns the placeholders into empty cells."""

    def __init__(self, *placeholders: str) -> None:
        super().__init__(dict.fromkeys(placeholders, ""))

    def column(self, cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(self.setdefault, cells, cells))


def head_offsets(cells: Sequence[str], sentences: Iterable[Sentence], fault: Fault) -> list[int | None]:
    """Converts HEAD cells, which count from 1 in each sentence, to word offsets in the document."""
    heads: list[int | None] = []
    numbers: list[Any] = list(map(_HEAD_NUMBERS.get, cells))
    for sentence in sentences:
        start, end = sentence.start, sentence.end
        offsets = [ROOT, *range(start, end)]
        try:
            heads += [offsets[number] for number in numbers[start:end]]
        except (IndexError, TypeError):
            checked = [_head_number(cells[word], end - start, word, fault) for word in range(start, end)]
            heads += [None if number is None else offsets[number] for number in checked]
    return heads


def _head_number(cell: str, length: int, word: int, fault: Fault) -> int | None:
    cell = cell.strip()
    if cell.isdecimal() and len(cell) < 10 and int(cell) <= length:
        return int(cell)
    if cell not in ("_", "-", ""):
        fault(word, f"the head {cell!r} is not one of the sentence's {length} words")
    return None


def break_cycles(heads: list[int | None], fault: Fault) -> None:
    """Sets the heads that lead into a cycle to None. It reports the first word of each run of such words."""
    last = None
    for word in words_without_root(heads):
        if word - 1 != last:
            fault(word, "the heads run in a circle from this word on")
        heads[word], last = None, word


def leave_out_head(report: Report, line: int, word: int, cause: str) -> None:
    """Warns of a faulty head and counts it as lost, in a format that has no line for each word.

    `partial(leave_out_head, report, line)` can be the `fault` of `head_offsets` and `break_cycles`.
    """
    report.warn(line, f"at word {word + 1}, {cause}", "that head is left out")
    report.passed_over(Aspect.DEPENDENCIES, f"the head of word {word + 1}")


def sentences_of(lengths: Iterable[int]) -> list[Sentence]:
    """Returns consecutive sentences that have these numbers of words."""
    return [Sentence(start, end) for start, end in pairwise(accumulate(lengths, initial=0))]


def lemmas_with_marks(lemmas: tuple[str, ...], forms: Sequence[str], marks: str) -> tuple[str, ...]:
    """Restores the lemma of each word that is itself a placeholder, such as `_`.

    In the lemma column, each character of `marks` means "no lemma". But if other words have lemmas, the word `_` has
    the lemma `_`.
    """
    if any(mark in forms for mark in marks) and any(lemmas):
        placeholders, pairs = set(marks), zip(forms, lemmas, strict=True)
        return tuple(form if form in placeholders and not lemma else lemma for form, lemma in pairs)
    return lemmas


def lemmas_less_marks(tokens: Tokens, marks: str) -> Sequence[str] | None:
    """Returns the lemmas without those that `lemmas_with_marks` restores when the file is read."""
    lemmas, placeholders = tokens.lemma, set(marks)
    if lemmas and any(mark in lemmas for mark in marks) and set(lemmas) - placeholders - {""}:
        pairs = zip(tokens.form, lemmas, strict=True)
        return ["" if form == lemma and form in placeholders else lemma for form, lemma in pairs]
    return lemmas


def markable_ids(count: int) -> list[str]:
    """Returns the ids m1, m2 and so on, for a format in which mentions have no ids."""
    return [f"m{number}" for number in range(1, count + 1)]


def spans_from(starts: Iterable[int], ends: Iterable[int]) -> list[Span]:
    """Returns a span for each start and end. It is fast because it avoids Span's constructor, which is in Python."""
    return list(map(tuple.__new__, repeat(Span), zip(starts, ends, strict=True)))


def tokens_of(**columns: Iterable[object] | None) -> Tokens:
    """Builds Tokens without checking the type of each cell. The reader must make sure that the types are right."""
    (tokens,) = unvalidated(Tokens, 1, **{name: [tuple(cells)] for name, cells in columns.items() if cells is not None})
    tokens.__post_init__()
    return tokens


def chains_of(labels: Iterable[str], ids: Iterable[str]) -> tuple[Chain, ...]:
    """Returns one chain for each label. Its members are the markables that have that label."""
    members = defaultdict(list)
    for label, id in zip(labels, ids, strict=True):
        members[label].append(id)
    return unvalidated(Chain, len(members), id=map(str, members), members=map(tuple, members.values()))
