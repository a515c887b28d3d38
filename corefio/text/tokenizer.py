"""Words and sentences for formats that mark neither. The rules follow the Penn Treebank's, and suit English best."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from operator import ne
from typing import Self

from corefio.errors import unknown_name
from corefio.model import Sentence, Tokens, unchecked

GUESSED = {"tokens": "guessed"}
"""The `conventions` of a document whose words are our own guess."""

TOKENS_OPTION = "tokens"
OPTIONS = {TOKENS_OPTION: "`spaced` for text tokenised by spaces, a sentence a line; `raw` for any other"}

_TITLES = "Mr Mrs Ms Messrs Mme Mlle Dr Prof Rev Hon St Mt Ft Gen Col Maj Capt Lt Sgt Adm Gov Sen Rep Pres vs cf"
_ABBREVIATIONS = (
    "Jr Sr Esq Ph.D Inc Corp Co Cos Ltd Bros Dept Univ Ave Blvd Rd etc approx pp viz "
    "Jan Feb Apr Aug Sep Sept Oct Nov Dec Ala Ariz Calif Colo Conn Fla Ga Ky Md Mich Minn Neb Nev Okla Tenn Va Vt Wis"
)
_ABBREVIATED = "|".join(map(re.escape, f"{_TITLES} {_TITLES.upper()} {_ABBREVIATIONS} INC CORP CO LTD".split()))
# Whatever is not space or punctuation: \w would cut words at combining marks, as in Hindi or decomposed French.
_LETTER = r"[^\s!-/:-@\[-^`{-~¡-©«¬®-±¶»¿،؛؟।॥\u2010-\u205e\u20a0-\u20cf、。〈-】！（），：；？]"
_CLITIC = rf"['’](?i:s|d|m|ll|re|ve)(?!{_LETTER})"
_NOT = rf"(?i:n['’]t)(?!{_LETTER})"
_WORD = re.compile(
    rf"""( (?=\S) (?:
        (?![Cc]annot\b|gonna\b) [A-Za-z]++(?=[\s,])        # most words, at once
      | [Cc]an(?=not\b) | gon(?=na\b) | [A-Za-z]{{1,6}}?(?={_NOT}) | {_NOT} | {_CLITIC}
      | (?:https?://|www\.)[^\s<>"]*[\w/]
      | \w[\w.+-]{{0,63}}+@\w[\w-]*+(?:\.[\w-]++)++
      | (?=[A-Za-z.]{{2,6}}\.) (?:{_ABBREVIATED})\. | (?:No|Nos|Vol|Fig|p)\.(?=\ ?\d) | al\.(?<=et\ al\.)
      | (?:[^\W\d_]\.){{2,}}+(?:-{_LETTER}++)*+ | [A-HJ-Z]\.(?![.\w])
      | {_LETTER}++ (?: (?: [-‐‑/] | &(?!\w{{2,9}};) | (?!{_CLITIC})['’] | \.(?=[a-z\d]) | (?<=\d)[,:](?=\d) )
                        {_LETTER}++ )*+
      | -[LR][RSC]B- | &\w{{2,9}}; | \.++ | -++ | `` | '' | [?!]++ | \S
    ))""",
    re.VERBOSE,
)
_JOINER = re.compile(r"(?<=\w)[-‐‑/](?=\w)")
_SPACED_WORD = re.compile(r"(\S+)")
_LOOSE_PUNCTUATION = re.compile(r" [,.](?!\S)")
_ATTACHED_PUNCTUATION = re.compile(r"[^\W\d](?:,(?!\S)|\.[ \t]*+\r?$)", re.MULTILINE)

_CLOSERS = "\"'”’»)\\]」』"
_SENTENCE_END = re.compile(
    rf"[.?!…؟।](?<![.?!…].)[.?!…]*+[{_CLOSERS}]*+(?:\ (?:[”’)\]]|'')(?!\S))*+(?=\s++(\S)|\s*+\Z)"
    rf"|[。！？]++[{_CLOSERS}]*+"
)
_LINE_BREAK = re.compile(r"\n\s*+")
_FINISHED_LINE = re.compile(rf"[.?!…؟।。！？:{_CLOSERS}][ \t\r]*+$", re.MULTILINE)
_TITLE_WORDS = frozenset(f"{title}.".lower() for title in _TITLES.split()) | {"e.g.", "i.e."}
_OPENING_WORD = re.compile("The|An?|This|That|These|Its?|Her?|She|They|We|I|But|However|In|There|His")


@dataclass(slots=True)
class Words:
    """The character offsets of the words of a text."""

    text: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, text: str, *, spaced: bool = False) -> Self:
        """With `spaced`, the text is tokenised already."""
        edges = list(accumulate(map(len, (_SPACED_WORD if spaced else _WORD).split(text))))
        return cls(text, edges[0:-1:2], edges[1::2])

    def cut(self, offsets: Iterable[int]) -> list[int]:
        """Break any word that runs over one of these offsets, and return those that did."""
        unknown = set(offsets).difference(self.starts, self.ends)
        inside = [at for at in unknown if bisect_right(self.starts, at) > bisect_right(self.ends, at)]
        if inside:
            self.starts, self.ends = sorted(self.starts + inside), sorted(self.ends + inside)
        return inside

    def cut_at_annotation(self, offsets: Iterable[int]) -> None:
        """The same, and a hyphen or slash at the break stands alone: marking "Oslo" leaves no word "-based"."""
        if inside := self.cut(offsets):
            joiners = (_JOINER.search(self.text, at - 1, at + 2) for at in inside)
            self.cut(edge for found in joiners if found for edge in found.span())

    def fix(self, words: Iterable[tuple[int, int]]) -> None:
        """Make one word of each of these stretches, which are in order and have been `cut` at their edges."""
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end in words:
            first = bisect_left(self.starts, start)
            starts += (*self.starts[done:first], start)
            ends += (*self.ends[done:first], end)
            done = bisect_left(self.starts, end)
        self.starts, self.ends = starts + self.starts[done:], ends + self.ends[done:]

    def tokens(self) -> Tokens:
        text, starts, ends = self.text, self.starts, self.ends
        return unchecked.tokens(
            form=tuple([text[start:end] for start, end in zip(starts, ends, strict=True)]),
            space_after=tuple(map(ne, ends, [*starts[1:], -1])),
            start=tuple(starts),
            end=tuple(ends),
        )

    def sentence_starts(self, start: int, end: int) -> Iterator[int]:
        """The words between these character offsets that follow a sentence's last mark, or a blank line."""
        for found in _SENTENCE_END.finditer(self.text, start, end):
            word = bisect_left(self.starts, found.end())
            if 0 < word < len(self.starts) and self._ends_sentence(found, word):
                yield word
        for found in _LINE_BREAK.finditer(self.text, start, end):
            if found[0].count("\n") > 1:
                yield bisect_left(self.starts, found.end())

    def line_starts(self) -> list[int]:
        return [bisect_left(self.starts, found.end()) for found in _LINE_BREAK.finditer(self.text)]

    def _ends_sentence(self, marks: re.Match[str], following: int) -> bool:
        if marks[1] and (marks[1].islower() or marks[1] in ",;:.?!"):
            return False
        word = bisect_right(self.starts, marks.start()) - 1
        if self.starts[word] == marks.start():
            return True
        # An abbreviation keeps its full stop, so only what follows can tell.
        form = self._form(word)
        may_end = len(form) > 2 and form.lower() not in _TITLE_WORDS
        return may_end and bool(_OPENING_WORD.fullmatch(self._form(following)))

    def _form(self, word: int) -> str:
        start = self.starts[word]
        return self.text[start : min(self.ends[word], start + 20)]


def squeezed(text: str) -> str:
    return "".join(text.split())


def sentences_at(starts: Iterable[int], word_count: int) -> tuple[Sentence, ...]:
    edges = sorted({0, *starts, word_count})
    return unchecked.records(Sentence, len(edges) - 1, start=edges, end=edges[1:])


def segment(text: str, edges: Iterable[int], options: Mapping[str, str]) -> tuple[Words, tuple[Sentence, ...]]:
    """The words and sentences of a plain text, with a word's edge at each of `edges`."""
    told = options.get(TOKENS_OPTION)
    if told not in (None, "spaced", "raw"):
        raise unknown_name("kind of tokens", told or "", ("spaced", "raw"))
    spaced = told == "spaced" if told else _is_spaced(text)
    words = Words.of(text, spaced=spaced)
    (words.cut if spaced else words.cut_at_annotation)(edges)
    lines = set(words.line_starts())
    guessed = set(words.sentence_starts(0, len(text)))
    line_count = len(lines | {0, len(words.starts)}) - 1
    if spaced and (told or line_count > 2 * len(guessed - lines)):
        return words, sentences_at(lines, len(words.starts))
    # In text wrapped to a width, few lines happen to end where a sentence does.
    if 2 * len(_FINISHED_LINE.findall(text)) > line_count:
        guessed.update(word for word in lines - {len(words.starts)} if not text[words.starts[word]].islower())
    return words, sentences_at(guessed, len(words.starts))


def _is_spaced(text: str) -> bool:
    """Whether commas and full stops stand apart, as only a tokeniser leaves them."""
    return len(_LOOSE_PUNCTUATION.findall(text)) > 10 * len(_ATTACHED_PUNCTUATION.findall(text))
