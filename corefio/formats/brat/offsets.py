"""Checking the offsets of T lines against the text."""

from collections.abc import Iterator, Sequence
from itertools import chain

from corefio.formats.brat.lines import Bound
from corefio.formats.toolkit.source import Report
from corefio.text.tokenizer import squeezed


def annotated_text(text: str, bounds: Sequence[Bound], report: Report) -> str:
    """The text as it was when it was annotated, if saving it again has only changed its line ends or its BOM."""
    misfits = (bound for bound in bounds if not _fits(bound, text))
    if (first := next(misfits, None)) is None:
        return text
    for earlier, how in _earlier_forms(text):
        if all(_fits(bound, earlier) for bound in bounds):
            report.warn(first.line, f"the offsets count {how}, unlike the text file", "the text is read that way")
            return earlier
    for bound in chain([first], misfits):
        if _is_inside(bound, text):
            cause = f"{bound.id} quotes {bound.quoted[:60]!r}, but the text there is {_marked(bound, text)[:60]!r}"
        else:
            cause = f"the offsets of {bound.id} run backwards or past the text's {len(text):,} characters"
        report.error(bound.line, cause, "correct the offsets, or restore the text that was annotated")
    return text


def _earlier_forms(text: str) -> Iterator[tuple[str, str]]:
    yield text.replace("\r\n", "\n"), "each line end as one character"
    yield text.replace("\r\n", "\n").replace("\n", "\r\n"), "each line end as two characters"
    yield " " + text, "a byte-order mark as a character"


def _fits(bound: Bound, text: str) -> bool:
    if not _is_inside(bound, text):
        return False
    if not (quoted := squeezed(bound.quoted)):
        return True
    marked = squeezed(_marked(bound, text))
    # Pieces are quoted in the order in which they were listed, which need not be the text's.
    return marked == quoted or (len(bound.stretches) > 1 and sorted(marked) == sorted(quoted))


def _is_inside(bound: Bound, text: str) -> bool:
    return all(start <= end <= len(text) for start, end in bound.stretches)


def _marked(bound: Bound, text: str) -> str:
    return " ".join(text[start:end] for start, end in bound.stretches)
