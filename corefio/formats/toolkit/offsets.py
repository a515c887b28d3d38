"""Converts offsets into a text: from UTF-16 units to characters, and from characters to words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Self

from corefio.model import END_CUT, START_CUT, Annotation, Markable, Span, joined
from corefio.model.coreference import cuts_in

Stretch = tuple[int, int]
"""Character offsets into a text, the end exclusive."""

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    """Converts between a text's characters and the UTF-16 units that Java and JavaScript count.

    An emoji is one character and two units. The object is false for a text in which the two counts never differ.
    """

    def __init__(self, text: str) -> None:
        self._characters = [] if text.isascii() else [found.start() for found in _TWO_UNITS.finditer(text)]
        self._units = [character + count for count, character in enumerate(self._characters)]

    def __bool__(self) -> bool:
        return bool(self._characters)

    def to_characters(self, units: Iterable[int]) -> list[int]:
        """Converts UTF-16 offsets to characters. An offset in the middle of a character moves to its start."""
        return [unit - bisect_left(self._units, unit) for unit in units] if self else list(units)

    def to_units(self, characters: Iterable[int]) -> list[int]:
        """Converts character offsets to UTF-16 units."""
        return [offset + bisect_left(self._characters, offset) for offset in characters] if self else list(characters)


class WordOffsets:
    """Converts between characters and words, given where each word starts and ends. The words must be in order."""

    def __init__(self, starts: Sequence[int], ends: Sequence[int]) -> None:
        self.starts, self.ends = starts, ends

    @classmethod
    def found_in(cls, text: str, words: Iterable[str]) -> Self | None:
        """Finds the words in the text. Returns None unless the text consists of these words and white space."""
        starts, ends, end = [], [], 0
        for word in words:
            start = text.find(word, end)
            if start != end and not text[end : max(start, 0)].isspace():
                return None
            starts.append(start)
            ends.append(end := start + len(word))
        return None if text[end:].strip() else cls(starts, ends)

    def span(self, start: int, end: int) -> Span | None:
        """Returns the words that these characters touch, or None. An empty stretch gets the word that it touches."""
        first = bisect_right(self.ends, start)
        if start != end:
            after = bisect_left(self.starts, end)
            return Span(first, after) if first < after and start < end else None
        if first < len(self.starts) and self.starts[first] <= start:
            return Span(first, first + 1)
        return Span(first - 1, first) if first and self.ends[first - 1] == start else None

    def place(self, stretches: Sequence[Stretch]) -> tuple[tuple[Span, ...], dict[str, str]]:
        """Returns the spans and the attributes of a mention on these characters. With no word there, it has no spans.

        A mention that starts or ends inside a word gets the whole word. Its attributes START_CUT and END_CUT then say
        how many characters of the word are outside the mention.
        """
        if len(stretches) == 1:
            start, end = stretches[0]
            spans: tuple[Span, ...] = (span,) if (span := self.span(start, end)) else ()
        else:
            spans = joined(span for stretch in stretches if (span := self.span(*stretch)))
            start, end = min(stretches, default=(0, 0))[0], max((end for _, end in stretches), default=0)
        cuts = {}
        if spans and start > self.starts[spans[0][0]]:
            cuts[START_CUT] = str(start - self.starts[spans[0][0]])
        if spans and end < self.ends[spans[-1][1] - 1]:
            cuts[END_CUT] = str(self.ends[spans[-1][1] - 1] - end)
        return spans, cuts

    def place_all(self, mentions: Iterable[Sequence[Stretch]]) -> list[tuple[Sequence[Stretch], dict[str, str]]]:
        """Returns the result of `place` for each mention, but faster. A span may be a plain tuple.

        The words must not be empty.
        """
        first_of = dict(zip(self.starts, count(), strict=False))
        after_of = dict(zip(self.ends, count(1), strict=False))
        results: list[tuple[Sequence[Stretch], dict[str, str]]] = []
        for stretches in mentions:
            if len(stretches) == 1:
                first, after = first_of.get(stretches[0][0], -1), after_of.get(stretches[0][1], 0)
                if 0 <= first < after:
                    results.append((((first, after),), {}))
                    continue
            results.append(self.place(stretches))
        return results

    def markable(
        self, id: str, stretches: Sequence[Stretch], attributes: Mapping[str, str] | None = None
    ) -> Markable | None:
        """Returns the markable on these characters, with these attributes, or None if they touch no word."""
        spans, cuts = self.place(stretches)
        return Markable(id, spans, attributes={**(attributes or {}), **cuts}) if spans else None

    def stretch(self, markable: Markable | Annotation) -> Stretch:
        """Returns the characters from the mention's first word to its last.

        START_CUT and END_CUT are applied, unless they would cut off a whole word.
        """
        first, last = markable.spans[0][0], markable.spans[-1][1] - 1
        start, end = self.starts[first], self.ends[last]
        if START_CUT not in markable.attributes and END_CUT not in markable.attributes:
            return start, end
        before, after = cuts_in(markable.attributes)
        is_valid = self.span(start + before, end - after) == (first, last + 1)
        return (start + before, end - after) if is_valid else (start, end)
