"""Splits a text into words and sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from operator import ne
from typing import Self

from corefio.language.limits import check_text_length, check_word_count
from corefio.language.orthography import Orthography, orthography_of
from corefio.language.word_pattern import word_pattern
from corefio.model import Sentence, Tokens
from corefio.support.errors import unknown_name

GUESSED = {"tokens": "guessed"}
"""The `conventions` of a document whose words were found by this tokenizer, because its file marks none."""

TOKENS_OPTION = "tokens"
OPTIONS = {TOKENS_OPTION: "`spaced` if spaces separate the words and each line is a sentence; `raw` for ordinary text"}

LINE_END = re.compile(r"\r\n|[\n\r\v\x85\u2028]")
PARAGRAPH_BREAK = re.compile(rf"(?>{LINE_END.pattern})[^\S\n\r]*?(?:{LINE_END.pattern})|[\f\u2029]")
"""A blank line, a page break or Unicode's paragraph separator."""

_JOINER = re.compile(r"(?<=\w)[-‐‑/](?=\w)")
_SPACED_WORD = re.compile(r"(\S+)")
_LOOSE_PUNCTUATION = re.compile(r" [,.](?!\S)")
_ATTACHED_PUNCTUATION = re.compile(r"[,.](?<=[^\W\d].)(?:(?<=,)(?!\S)|(?<=\.)[ \t]*+\r?$)", re.MULTILINE)

_STOPS = ".?!…؟۔।։።"
_CLOSERS = "\"'”’»)\\]」』“‘«"
_SENTENCE_END = re.compile(
    rf"[{_STOPS}](?<![.?!…].)[.?!…]*+[{_CLOSERS}]*+(?:[ \xa0\u202f](?:[”’»)\]]|'')(?!\S))*+"
    r"(?: ?\[\d{1,3}\])*+"  # a footnote's number
    r"(?=\s++(?:[-–—]\s)?(?P<next>\S)|\s*+\Z)"
    r"|[。！？]++[\"'”’»)\]」』）]*+"
)
_LINE_BREAK = re.compile(rf"(?:{LINE_END.pattern})\s*+")
_FINISHED_LINE = re.compile(rf"[{_STOPS}。！？:{_CLOSERS}][ \t]*+(?:{LINE_END.pattern}|\Z)")
_LABEL_OR_BULLET = re.compile(r"[^\W\d_a-z][\w.-]{0,20}(?: [^\W_a-z][\w.-]{0,20}){0,2}:\s|[•*] |\[\d+:\d\d")
_NARROWEST_WRAP, _WIDEST_WRAP = 60, 130
"""The range of widths, in characters, to which people wrap text."""
_ENGLISH_OPENING_WORD = re.compile("The|An?|This|That|These|Its?|Her?|She|They|We|I|But|However|In|There|His")


@dataclass(slots=True)
class TokenizedText:
    """A text, and the character offsets of its words."""

    text: str
    starts: list[int]
    ends: list[int]
    orthography: Orthography = field(default_factory=Orthography)

    @classmethod
    def of(cls, text: str, *, spaced: bool = False, language: str | None = None) -> Self:
        """Finds the words. With `spaced`, only spaces separate them. If no language is given, it is detected."""
        check_text_length(text)
        orthography, edges = _word_edges(text, spaced, language)
        check_word_count(len(edges) // 2)
        return cls(text, edges[0:-1:2], edges[1::2], orthography)

    def cut(self, offsets: Iterable[int]) -> list[int]:
        """Splits every word that has one of these offsets inside it, and returns the offsets at which it split."""
        unknown = set(offsets).difference(self.starts, self.ends)
        inside = [offset for offset in unknown if bisect_right(self.starts, offset) > bisect_right(self.ends, offset)]
        if inside:
            self.starts, self.ends = sorted(self.starts + inside), sorted(self.ends + inside)
        return inside

    def cut_at_annotation(self, offsets: Iterable[int]) -> None:
        """Splits as `cut` does, and makes a hyphen or slash at a split a word: "Oslo", "-" and "based"."""
        if inside := self.cut(offsets):
            joiners = (_JOINER.search(self.text, offset - 1, offset + 2) for offset in inside)
            self.cut(edge for joiner in joiners if joiner for edge in joiner.span())

    def fix(self, words: Iterable[tuple[int, int]]) -> None:
        """Makes one word of each range of characters. The ranges must be in order, and `cut` at both ends."""
        starts: list[int] = []
        ends: list[int] = []
        next_word = 0
        for start, end in words:
            first = bisect_left(self.starts, start)
            starts += (*self.starts[next_word:first], start)
            ends += (*self.ends[next_word:first], end)
            next_word = bisect_left(self.starts, end)
        self.starts, self.ends = starts + self.starts[next_word:], ends + self.ends[next_word:]

    def tokens(self) -> Tokens:
        """Returns the words as the columns of a document."""
        text, starts, ends = self.text, self.starts, self.ends
        return Tokens(
            form=tuple([text[start:end] for start, end in zip(starts, ends, strict=True)]),
            space_after=tuple(map(ne, ends, [*starts[1:], -1])),
            start=tuple(starts),
            end=tuple(ends),
        )

    def sentence_starts(self, start: int, end: int) -> Iterator[int]:
        """Yields the words between these character offsets that follow the end of a sentence or a blank line."""
        has_capitals = not self.text[start:end].islower()
        for found in _SENTENCE_END.finditer(self.text, start, end):
            word = bisect_left(self.starts, found.end())
            following = found["next"] or "A"
            continues = following in ",;:.?!" or (has_capitals and following.islower())
            if 0 < word < len(self.starts) and not continues and self._ends_sentence(found.start(), word):
                yield word
        for found in PARAGRAPH_BREAK.finditer(self.text, start, end):
            yield bisect_left(self.starts, found.end())

    def line_starts(self) -> list[int]:
        """Returns the first word of each line except the first."""
        return [bisect_left(self.starts, found.end()) for found in _LINE_BREAK.finditer(self.text)]

    def unwrapped_line_starts(self) -> Iterator[int]:
        """Yields the first word of each line that the writer began on purpose, such as a heading or a list item."""
        lines = list(pairwise(sorted({0, *self.line_starts(), len(self.starts)})))
        widths = [self.ends[end - 1] - self.starts[start] for start, end in lines]
        # In text wrapped to a width, few lines happen to end where a sentence does.
        is_wrapped = 2 * len(_FINISHED_LINE.findall(self.text)) <= len(lines)
        full_width = min(max(widths, default=0), _NARROWEST_WRAP) * 2 / 3
        for (word, _), width_before in zip(lines[1:], widths, strict=False):
            was_not_wrapped = width_before + len(self._form(word)) < full_width or width_before > _WIDEST_WRAP
            is_item = _LABEL_OR_BULLET.match(self.text, self.starts[word])
            if (was_not_wrapped or is_item or not is_wrapped) and not self.text[self.starts[word]].islower():
                yield word

    def _ends_sentence(self, stop: int, following: int) -> bool:
        word = bisect_right(self.starts, stop) - 1
        if self.starts[word] == stop or self.text[stop] != ".":
            return True
        # An abbreviation keeps its full stop, so only what follows can tell.
        stem, opening = self._form(word).removesuffix("."), self._form(following)
        is_title = stem.lower() in ("e.g", "i.e", *map(str.lower, self.orthography.titles))
        if is_title or (len(stem) == 1 and stem.isupper()):
            return False
        if self.orthography.code in ("en", ""):
            return bool(_ENGLISH_OPENING_WORD.fullmatch(opening))
        return opening.istitle() and opening.lower().replace("’", "'") in self.orthography.common

    def _form(self, word: int) -> str:
        start = self.starts[word]
        return self.text[start : min(self.ends[word], start + 20)]


# A writer that has to know how its output will be read asks for the words of one text several times in a row.
@lru_cache(maxsize=1)
def _word_edges(text: str, spaced: bool, language: str | None) -> tuple[Orthography, list[int]]:
    """Returns the rules of the text's language, and the start and the end of each word in turn."""
    orthography = orthography_of(text, language)
    return orthography, list(accumulate(map(len, (_SPACED_WORD if spaced else word_pattern(orthography)).split(text))))


def sentences_at(starts: Iterable[int], word_count: int) -> tuple[Sentence, ...]:
    """Returns the sentences that start at these words and at word 0."""
    return tuple(Sentence(start, end) for start, end in pairwise(sorted({0, *starts, word_count})))


def segment(
    text: str, edges: Iterable[int], options: Mapping[str, str], language: str | None = None
) -> tuple[TokenizedText, tuple[Sentence, ...]]:
    """Returns the words and sentences of a text. A word starts or ends at each of the offsets `edges`."""
    chosen = options.get(TOKENS_OPTION)
    if chosen not in (None, "spaced", "raw"):
        raise unknown_name("kind of tokens", chosen or "", ("spaced", "raw"))
    spaced = chosen == "spaced" if chosen else _is_spaced(text)
    words = TokenizedText.of(text, spaced=spaced, language=language)
    if spaced:
        words.cut(edges)
    else:
        words.cut_at_annotation(edges)
    lines = set(words.line_starts())
    guessed = set(words.sentence_starts(0, len(text)))
    line_count = len(lines | {0, len(words.starts)}) - 1
    if spaced and (chosen or line_count > 2 * len(guessed - lines)):
        return words, sentences_at(lines, len(words.starts))
    return words, sentences_at(guessed.union(words.unwrapped_line_starts()), len(words.starts))


def _is_spaced(text: str) -> bool:
    """Returns whether commas and full stops have spaces around them, as they do only in tokenized text."""
    return len(_LOOSE_PUNCTUATION.findall(text)) > 10 * len(_ATTACHED_PUNCTUATION.findall(text))
