"""The ways in which jsonlines files give words, and count them in mentions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from corefio.model import ROOT, Sentence, Span

_MARKERS = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"))
_NO_SPEAKER = frozenset(("-", "_", "[SPL]"))


@dataclass
class CountedWords:
    """A line's words, and how its mentions count them.

    `word_at` gives the word of each position that they count, and `past_end` is 1 if their ends are exclusive.
    `cluster_keys` are the keys that may hold the chains, the likeliest first.
    """

    columns: dict[str, Any]
    sentences: list[Sentence]
    word_at: Sequence[int]
    past_end: int = 0
    cluster_keys: Sequence[str] = ("clusters",)

    def span(self, start: int, end: int) -> Span | None:
        last = end - self.past_end
        return Span(self.word_at[start], self.word_at[last] + 1) if 0 <= start <= last < len(self.word_at) else None

    def span_in_sentence(self, number: int, start: int, end: int) -> Span | None:
        """The span as PreCo counts it: within a sentence, with the end exclusive."""
        if not 0 <= number < len(self.sentences):
            return None
        first, last = self.sentences[number].start, self.sentences[number].end
        return Span(first + start, first + end) if 0 <= start < end <= last - first else None


class Dialect(BaseModel):
    """The keys of a line that give its words."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    def words(self) -> CountedWords:
        raise NotImplementedError


class EndToEnd(Dialect):
    """e2e-coref's dialect: a list of words for each sentence."""

    sentences: list[list[str]]
    speakers: list[list[str | None]] | None = None

    @model_validator(mode="after")
    def _a_speaker_for_each_word(self) -> Self:
        if any(self.speakers or ()) and list(map(len, self.speakers or ())) != list(map(len, self.sentences)):
            raise ValueError("speakers and sentences differ in length")
        return self

    def words(self) -> CountedWords:
        forms = list(chain.from_iterable(self.sentences))
        columns = {"form": forms, "speaker": speaker_column(list(chain.from_iterable(self.speakers or ())))}
        return CountedWords(columns, sentences_of(map(len, self.sentences)), range(len(forms)))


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

    def words(self) -> CountedWords:
        pieces = list(chain.from_iterable(self.sentences))
        segments = [number for number, segment in enumerate(self.sentences) for _ in segment]
        real = [place for place, piece in enumerate(pieces) if piece not in _MARKERS]
        groups = [list(places) for _, places in groupby(real, self.subtoken_map.__getitem__)]
        forms = ["".join(_bare(pieces[place], place == group[0]) for place in group) for group in groups]
        if self._has_whole_words():
            forms = [self.tokens[self.subtoken_map[group[0]]] for group in groups]
        speakers = list(chain.from_iterable(self.speakers or ()))
        columns = {"form": forms, "speaker": speaker_column([speakers[group[0]] for group in groups if speakers])}
        firsts = {group[0] for group in groups[1:]}
        word_at = list(accumulate(int(place in firsts) for place in range(len(pieces) if forms else 0)))
        for place in range(len(word_at) - 1):
            if pieces[place] in ("[CLS]", "<s>"):
                word_at[place] = word_at[place + 1]
        return CountedWords(columns, _runs([(self.sentence_map or segments)[group[0]] for group in groups]), word_at)

    def _has_whole_words(self) -> bool:
        """Whether the words stand under `tokens`, free of the lower case and `[UNK]` that pieces may have."""
        words, numbers = self.tokens, self.subtoken_map
        is_list = isinstance(words, list) and all(isinstance(word, str) for word in words)
        return is_list and numbers[:1] == [0] and len(words) == numbers[-1] + 1


class WordLevel(Dialect):
    """wl-coref's dialect: flat columns, and ends that are exclusive."""

    cased_words: list[str]
    sent_id: list[int] | None = None
    speaker: list[str | None] | None = None
    pos: list[str] | None = None
    deprel: list[str] | None = None
    head: list[int | None] | None = None

    def words(self) -> CountedWords:
        columns = {
            "form": self.cased_words,
            "speaker": speaker_column(self.speaker or []),
            "xpos": self.pos or None,
            "deprel": self.deprel or None,
            "head": [ROOT if head is None else head for head in self.head] if self.head else None,
        }
        return CountedWords(
            columns, _runs(self.sent_id or []), range(len(self.cased_words)), 1, ("span_clusters", "clusters")
        )


class FlatTokens(Dialect):
    """The dialect of fastcoref's data and Maverick's output: one list of words, with no sentences."""

    tokens: list[str]
    speakers: list[str | None] | list[list[str | None]] | None = None

    def words(self) -> CountedWords:
        speakers = [name for each in self.speakers or () for name in (each if isinstance(each, list) else [each])]
        columns = {"form": self.tokens, "speaker": speaker_column(speakers)}
        return CountedWords(columns, [], range(len(self.tokens)), 0, ("clusters", "clusters_token_offsets"))


class AllenNlp(Dialect):
    """The dialect of AllenNLP's output."""

    document: list[str]

    def words(self) -> CountedWords:
        return CountedWords({"form": self.document}, [], range(len(self.document)))


class SplitText(Dialect):
    """The dialect of fastcoref's output for a text that it was given as words. Ends are exclusive."""

    text: list[str]

    def words(self) -> CountedWords:
        return CountedWords({"form": self.text}, [], range(len(self.text)), 1)


def dialect_of(fields: dict[str, Any]) -> type[Dialect] | None:
    """The dialect in which this line gives its words, or None if it gives none."""
    if "cased_words" in fields:
        return WordLevel
    has_text = isinstance(fields.get("text"), str)
    if has_text and "clusters_strings" in fields:
        return None
    # Beside a text, a key such as `sentences` or `tokens` may be the user's own, and hold anything.
    if "sentences" in fields and (not has_text or _is_list_of(list, fields["sentences"])):
        return WordPieces if "subtoken_map" in fields else EndToEnd
    for key, dialect in (("tokens", FlatTokens), ("document", AllenNlp), ("text", SplitText)):
        if _is_list_of(str, fields.get(key)) or (fields.get(key) == [] and not has_text):
            return dialect
    return None


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], kind)


def _bare(piece: str, starts_word: bool) -> str:
    """BERT marks the pieces that continue a word; SentencePiece and byte-level BPE mark those that start one."""
    return piece.removeprefix("▁").removeprefix("Ġ") if starts_word else piece.removeprefix("##")


def speaker_column(cells: Sequence[str | None]) -> list[str] | None:
    """The speakers, with nothing for each mark that means nobody."""
    return ["" if cell is None or cell in _NO_SPEAKER else cell for cell in cells] or None


def sentences_of(lengths: Iterable[int]) -> list[Sentence]:
    """Sentences of these numbers of words."""
    return [Sentence(start, end) for start, end in pairwise(accumulate(lengths, initial=0))]


def _runs(numbers: list[int]) -> list[Sentence]:
    return sentences_of(len(list(run)) for _, run in groupby(numbers))
