"""Where the words of a model's copy of a text stand in the text itself, though the copy has drifted."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

# A word, or one character of a script that has no spaces, or one sign. Square brackets are left out.
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(rf"(?:[^\W_{_UNSPACED}][\u0300-\u036f]*)+|[^\s\[\]]")
_PLAIN_SIGNS = str.maketrans("‘’`“”„«»–—", '\'\'\'"""""--')
_LEAST_LIKENESS = 60
_REACH = 8


class _Run(NamedTuple):
    """Tokens that are the same in the copy and in the text: where they start in each, and how many they are."""

    copy: int
    text: int
    size: int


class Alignment:
    """The tokens of a copy, each with its token of the text or with none. `drift` counts the differences."""

    def __init__(self, copy: str, text: str) -> None:
        self._copy_spans, self._text_spans = ([each.span() for each in _TOKEN.finditer(one)] for one in (copy, text))
        copied = [_plain(copy[start:end]) for start, end in self._copy_spans]
        original = [_plain(text[start:end]) for start, end in self._text_spans]
        runs = _runs(copied, original)
        self._partner = {run.copy + step: run.text + step for run in runs for step in range(run.size)}
        same = len(self._partner)
        for before, after in pairwise([_Run(0, 0, 0), *runs, _Run(len(copied), len(original), 0)]):
            gaps = range(before.copy + before.size, after.copy), range(before.text + before.size, after.text)
            self._partner |= _alike(copied, original, *gaps)
        self.share_found = same / len(original) if original else 1.0
        self.drift = Counter(
            {
                "words changed": len(self._partner) - same,
                "words added": len(copied) - len(self._partner),
                "words left out": len(original) - len(set(self._partner.values())),
            }
        )

    def in_text(self, start: int, end: int) -> tuple[int, int] | None:
        """The characters of the text for these characters of the copy; None if the text has none of their words."""
        first = bisect_right(self._copy_spans, start, key=lambda span: span[1])
        last = bisect_left(self._copy_spans, end, key=lambda span: span[0])
        found = [self._text_spans[self._partner[token]] for token in range(first, last) if token in self._partner]
        return (found[0][0], found[-1][1]) if found else None

    def token_beside(self, offset: int, *, before: bool) -> tuple[int, int] | None:
        """The characters of the copy's last token before an offset, or of its first token after it."""
        token = bisect_left(self._copy_spans, offset, key=lambda span: span[0]) - before
        return self._copy_spans[token] if 0 <= token < len(self._copy_spans) else None


def _plain(token: str) -> str:
    return unicodedata.normalize("NFKC", token).casefold().translate(_PLAIN_SIGNS)


def _runs(copied: Sequence[str], original: Sequence[str]) -> list[_Run]:
    """A longest common subsequence. A short run that could as well adjoin a longer neighbour is moved there.

    Otherwise the "the" of "Here is the text: The boat…" might be taken for the text's first word.
    """
    runs = [_Run(*block) for block in Indel.editops(copied, original).as_matching_blocks() if block.size]
    for backwards in (False, True):
        joined: list[_Run] = []
        for run in runs:
            if joined and run.size < joined[-1].size:
                last = joined[-1]
                step = -run.size if backwards else last.size
                copy, text = last.copy + step, last.text + step
                if copied[copy : copy + run.size] == original[text : text + run.size]:
                    joined[-1] = _Run(min(copy, last.copy), min(text, last.text), last.size + run.size)
                    continue
            joined.append(run)
        runs = joined[::-1]
    return runs


def _alike(copied: Sequence[str], original: Sequence[str], copy_gap: range, text_gap: range) -> dict[int, int]:
    """Partners for the tokens between two runs: in turn if they are equally many, and else by their spelling."""
    if len(copy_gap) == len(text_gap) <= _REACH:
        return dict(zip(copy_gap, text_gap, strict=True))
    partners = {}
    for token in copy_gap:
        likeness = {other: fuzz.ratio(copied[token], original[other]) for other in text_gap[:_REACH]}
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= _LEAST_LIKENESS:
            partners[token], text_gap = best, range(best, text_gap.stop)
    return partners
