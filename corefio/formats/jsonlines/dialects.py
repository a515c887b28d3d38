"""The ways in which jsonlines files give words, and count them in mentions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from corefio.model import ROOT, Sentence, Span

_MARKERS = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"))
_NO_SPEAKER = frozenset(("-", "_", "[SPL]"))


@dataclass
class Words:
    """`word_at` gives the word of each position that mentions count; `past_end` is 1 if their ends are exclusive."""

    columns: dict[str, Any]
    sentences: list[Sentence]
    word_at: Sequence[int]
    past_end: int = 0
    cluster_keys: Sequence[str] = ("clusters",)

    def span(self, start: int, end: int) -> Span | None:
        last = end - self.past_end
        return Span(self.word_at[start], self.word_at[last] + 1) if 0 <= start <= last < len(self.word_at) else None

    def span_in_sentence(self, number: int, start: int, end: int) -> Span | None:
        """PreCo's counting, with the end exclusive."""
        if not 0 <= number < len(self.sentences):
            return None
        first, last = self.sentences[number].start, self.sentences[number].end
        return Span(first + start, first + end) if 0 <= start < end <= last - first else None


class Dialect(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    def words(self) -> Words:
        raise NotImplementedError


class EndToEnd(Dialect):
    sentences: list[list[str]]
    speakers: list[list[str | None]] | None = None

    @model_validator(mode="after")
    def _a_speaker_for_each_word(self) -> Self:
        if any(self.speakers or ()) and list(map(len, self.speakers or ())) != list(map(len, self.sentences)):
            raise ValueError("speakers and sentences differ in length")
        return self

    def words(self) -> Words:
        forms = list(chain.from_iterable(self.sentences))
        columns = {"form": forms, "speaker": _speakers(list(chain.from_iterable(self.speakers or ())))}
        return Words(columns, _sentences(list(map(len, self.sentences))), range(len(forms)))


class WordPieces(EndToEnd):
    """`sentences` are segments of pieces. A marker borrows a neighbour's word number, and is no part of the word."""

    subtoken_map: list[int]
    sentence_map: list[int] | None = None
    tokens: Any = None

    @model_validator(mode="after")
    def _an_entry_for_each_piece(self) -> Self:
        count = sum(map(len, self.sentences))
        if len(self.subtoken_map) != count or len(self.sentence_map or self.subtoken_map) < count:
            raise ValueError(f"subtoken_map and sentence_map need an entry for each of the {count} pieces")
        if any(before > after for before, after in pairwise(self.subtoken_map)):
            raise ValueError("subtoken_map runs backwards")
        return self

    def words(self) -> Words:
        pieces = list(chain.from_iterable(self.sentences))
        segments = [number for number, segment in enumerate(self.sentences) for _ in segment]
        real = [place for place, piece in enumerate(pieces) if piece not in _MARKERS]
        groups = [list(places) for _, places in groupby(real, self.subtoken_map.__getitem__)]
        forms = ["".join(_bare(pieces[place], place == group[0]) for place in group) for group in groups]
        if self._has_whole_words():
            forms = [self.tokens[self.subtoken_map[group[0]]] for group in groups]
        speakers = list(chain.from_iterable(self.speakers or ()))
        columns = {"form": forms, "speaker": _speakers([speakers[group[0]] for group in groups if speakers])}
        firsts = {group[0] for group in groups[1:]}
        word_at = list(accumulate(int(place in firsts) for place in range(len(pieces) if forms else 0)))
        for place in range(len(word_at) - 1):
            if pieces[place] in ("[CLS]", "<s>"):
                word_at[place] = word_at[place + 1]
        return Words(columns, _runs([(self.sentence_map or segments)[group[0]] for group in groups]), word_at)

    def _has_whole_words(self) -> bool:
        """Some files have them under `tokens`, free of the lower case and `[UNK]` that pieces may have."""
        words, numbers = self.tokens, self.subtoken_map
        is_list = isinstance(words, list) and all(isinstance(word, str) for word in words)
        return is_list and numbers[:1] == [0] and len(words) == numbers[-1] + 1


class WordLevel(Dialect):
    """wl-coref: flat columns, and ends that are exclusive."""

    cased_words: list[str]
    sent_id: list[int] | None = None
    speaker: list[str | None] | None = None
    pos: list[str] | None = None
    deprel: list[str] | None = None
    head: list[int | None] | None = None

    def words(self) -> Words:
        columns = {
            "form": self.cased_words,
            "speaker": _speakers(self.speaker or []),
            "xpos": self.pos or None,
            "deprel": self.deprel or None,
            "head": [ROOT if head is None else head for head in self.head] if self.head else None,
        }
        return Words(columns, _runs(self.sent_id or []), range(len(self.cased_words)), 1, ("span_clusters", "clusters"))


def dialect_of(fields: dict[str, Any]) -> type[Dialect]:
    return WordLevel if "cased_words" in fields else WordPieces if "subtoken_map" in fields else EndToEnd


def _bare(piece: str, starts_word: bool) -> str:
    """BERT marks the pieces that continue a word; SentencePiece and byte-level BPE mark those that start one."""
    return piece.removeprefix("▁").removeprefix("Ġ") if starts_word else piece.removeprefix("##")


def _speakers(cells: Sequence[str | None]) -> list[str] | None:
    return ["" if cell is None or cell in _NO_SPEAKER else cell for cell in cells] or None


def _sentences(lengths: list[int]) -> list[Sentence]:
    return [Sentence(start, end) for start, end in pairwise(accumulate(lengths, initial=0))]


def _runs(numbers: list[int]) -> list[Sentence]:
    return _sentences([len(list(run)) for _, run in groupby(numbers)])
