"""What column formats share: rows turned into columns, ids into offsets, and labels into chains."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import Any

from corefio.model import ROOT, Chain, Sentence, Span, Tokens
from corefio.model.record import unvalidated
from corefio.model.validation import words_without_root

__all__ = [
    "Cells",
    "Fault",
    "break_cycles",
    "chains_of",
    "head_offsets",
    "lemmas_less_marks",
    "lemmas_with_marks",
    "markable_ids",
    "spans_from",
    "tokens_of",
]

Fault = Callable[[int, str], object]
"""A function that is told the offset of a word and what is wrong with it."""

_HEAD_NUMBERS = {str(number): number for number in range(1000)}


class Cells(dict[str, str]):
    """Keeps one copy of each distinct cell of a document, and reads the placeholders as empty."""

    def __init__(self, *placeholders: str) -> None:
        super().__init__(dict.fromkeys(placeholders, ""))

    def column(self, cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(self.setdefault, cells, cells))


def head_offsets(cells: Sequence[str], sentences: Iterable[Sentence], fault: Fault) -> list[int | None]:
    """HEAD cells, which count from 1 in each sentence, as offsets through the document."""
    heads: list[int | None] = []
    numbers: list[Any] = list(map(_HEAD_NUMBERS.get, cells))
    for sentence in sentences:
        start, end = sentence.start, sentence.end
        offsets = [ROOT, *range(start, end)]
        try:
            heads += [offsets[number] for number in numbers[start:end]]
        except (IndexError, TypeError):
            own = [_head_number(cells[word], end - start, word, fault) for word in range(start, end)]
            heads += [None if number is None else offsets[number] for number in own]
    return heads


def _head_number(cell: str, length: int, word: int, fault: Fault) -> int | None:
    cell = cell.strip()
    if cell.isdecimal() and len(cell) < 10 and int(cell) <= length:
        return int(cell)
    if cell not in ("_", "-", ""):
        fault(word, f"the head {cell!r} is not one of the sentence's {length} words")
    return None


def break_cycles(heads: list[int | None], fault: Fault) -> None:
    """Blank the heads that lead into a cycle, naming the first of each run of such words."""
    last = None
    for word in words_without_root(heads):
        if word - 1 != last:
            fault(word, "the heads run in a circle from this word on")
        heads[word], last = None, word


def lemmas_with_marks(lemmas: tuple[str, ...], forms: Sequence[str], marks: str) -> tuple[str, ...]:
    """A mark such as `_` means no lemma. But where words have lemmas, a word that is such a mark is its own."""
    if any(mark in forms for mark in marks) and any(lemmas):
        own = set(marks)
        return tuple(form if form in own and not lemma else lemma for form, lemma in zip(forms, lemmas, strict=True))
    return lemmas


def lemmas_less_marks(tokens: Tokens, marks: str) -> Sequence[str] | None:
    """The lemmas less those that `lemmas_with_marks` gives back."""
    lemmas, own = tokens.lemma, set(marks)
    if lemmas and any(mark in lemmas for mark in marks) and set(lemmas) - own - {""}:
        return ["" if form == lemma and form in own else lemma for form, lemma in zip(tokens.form, lemmas, strict=True)]
    return lemmas


def markable_ids(count: int) -> list[str]:
    """The ids m1, m2 and so on, for a format that gives its mentions none."""
    return [f"m{number}" for number in range(1, count + 1)]


def spans_from(starts: Iterable[int], ends: Iterable[int]) -> list[Span]:
    """A span for each start and end, without a call of Span's constructor, which is in Python."""
    return list(map(tuple.__new__, repeat(Span), zip(starts, ends, strict=True)))


def tokens_of(**columns: Iterable[object] | None) -> Tokens:
    """The words with these columns, whose cells the reader vouches for: the constructor would check each one's type."""
    (tokens,) = unvalidated(Tokens, 1, **{name: [tuple(cells)] for name, cells in columns.items() if cells is not None})
    tokens.__post_init__()
    return tokens


def chains_of(labels: Iterable[str], ids: Iterable[str]) -> tuple[Chain, ...]:
    """A chain for each label, of the markables that bear it."""
    members = defaultdict(list)
    for label, id in zip(labels, ids, strict=True):
        members[label].append(id)
    return unvalidated(Chain, len(members), id=map(str, members), members=map(tuple, members.values()))
