"""The dialects that give a document as a list of words, and the ways in which their mentions count those words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, model_validator

from corefio.formats.jsonlines.clusters import chains_key, parse_clusters
from corefio.formats.jsonlines.offsets import count_misfits, from_units
from corefio.formats.toolkit import sentences_of
from corefio.model import ROOT, Sentence, Span

_MARKERS = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"))
NO_SPEAKER_MARKS = ("-", "_", "[SPL]")


@dataclass
class CountedWords:
    """A line's words, and how its mentions count them.

    Mentions count positions, which are words or word pieces. `word_at` holds the word at each position. `past_end` is 1
    if the ends of mentions are exclusive. `cluster_keys` are the keys that may hold the chains, in order of preference.
    """

    columns: dict[str, Any]
    sentences: list[Sentence]
    word_at: Sequence[int]
    past_end: int = 0
    cluster_keys: Sequence[str] = ("clusters",)

    def span(self, start: int, end: int) -> Span | None:
        """Returns the words of a mention, or None if it is not within the document."""
        last = end - self.past_end
        return Span(self.word_at[start], self.word_at[last] + 1) if 0 <= start <= last < len(self.word_at) else None

    def inclusive_offsets(self, start: int, end: int) -> tuple[int, int] | None:
        """Returns a mention as e2e-coref counts it: in words, with the end inclusive."""
        span = self.span(start, end)
        return (span.start, span.end - 1) if span else None

    def span_in_sentence(self, number: int, start: int, end: int) -> Span | None:
        """Returns the words of a mention that is counted as in PreCo: within a sentence, with the end exclusive."""
        if not 0 <= number < len(self.sentences):
            return None
        first, last = self.sentences[number].start, self.sentences[number].end
        return Span(first + start, first + end) if 0 <= start < end <= last - first else None


class Dialect(BaseModel):
    """The keys of a line that give its words. Each dialect is a subclass."""

    name: ClassVar[str]
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    def words(self) -> CountedWords:
        raise NotImplementedError


class EndToEnd(Dialect):
    """e2e-coref's dialect: a list of words for each sentence."""

    name = "e2e"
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
    """The dialect of BERT-based resolvers, in which `sentences` are segments of word pieces.

    A marker such as [CLS] has the word number of its neighbour, but it is not part of that word.
    """

    name = "word-pieces"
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
        groups = self.pieces_of_words()
        forms = ["".join(_without_mark(pieces[index], index == group[0]) for index in group) for group in groups]
        if self._has_whole_words():
            forms = [self.tokens[self.subtoken_map[group[0]]] for group in groups]
        speakers = list(chain.from_iterable(self.speakers or ()))
        columns = {"form": forms, "speaker": speaker_column([speakers[group[0]] for group in groups if speakers])}
        word_at: list[int] = []
        for word in range(len(groups)):
            next_word_start = groups[word + 1][0] if word + 1 < len(groups) else len(pieces)
            word_at += [word] * (next_word_start - len(word_at))
        for index in range(len(word_at) - 1):
            if pieces[index] in ("[CLS]", "<s>"):
                word_at[index] = word_at[index + 1]
        sentence_numbers = [(self.sentence_map or segments)[group[0]] for group in groups]
        return CountedWords(columns, _sentences_by_number(sentence_numbers), word_at)

    def pieces_of_words(self) -> list[list[int]]:
        """Returns the positions of each word's pieces."""
        pieces = enumerate(chain.from_iterable(self.sentences))
        positions = [index for index, piece in pieces if piece not in _MARKERS]
        return [list(group) for _, group in groupby(positions, self.subtoken_map.__getitem__)]

    def _has_whole_words(self) -> bool:
        """Tells whether `tokens` holds the words. Those are better than pieces, which may be lower-cased or [UNK]."""
        words, numbers = self.tokens, self.subtoken_map
        is_list = isinstance(words, list) and all(isinstance(word, str) for word in words)
        return is_list and numbers[:1] == [0] and len(words) == numbers[-1] + 1


class WordLevel(Dialect):
    """wl-coref's dialect: flat columns, and ends that are exclusive."""

    name = "wl-coref"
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
        sentences = _sentences_by_number(self.sent_id or [])
        return CountedWords(columns, sentences, range(len(self.cased_words)), 1, ("span_clusters", "clusters"))


class FlatTokens(Dialect):
    """The dialect of fastcoref's data and Maverick's output: one list of words, with no sentences."""

    name = "fastcoref"
    tokens: list[str]
    speakers: list[str | None] | list[list[str | None]] | None = None

    def words(self) -> CountedWords:
        speakers: list[str | None] = []
        for item in self.speakers or ():
            speakers += item if isinstance(item, list) else [item]
        columns = {"form": self.tokens, "speaker": speaker_column(speakers)}
        return CountedWords(columns, [], range(len(self.tokens)), 0, ("clusters", "clusters_token_offsets"))


class AllenNlp(Dialect):
    """The dialect of AllenNLP's output."""

    name = "allennlp"
    document: list[str]

    def words(self) -> CountedWords:
        return CountedWords({"form": self.document}, [], range(len(self.document)))


class SplitText(Dialect):
    """The dialect of fastcoref's output for a text that it was given as words. Ends are exclusive."""

    name = "split-text"
    text: list[str]

    def words(self) -> CountedWords:
        return CountedWords({"form": self.text}, [], range(len(self.text)), 1)


def dialect_of(fields: Mapping[str, Any], options: Mapping[str, str]) -> type[Dialect] | None:
    """Returns the dialect in which this line gives its words, or None if the line is a raw text or has no words."""
    if "cased_words" in fields:
        return WordLevel
    has_text = isinstance(fields.get("text"), str)
    if "sentences" in fields and (not has_text or _is_list_of_word_lists(fields["sentences"])):
        if "subtoken_map" in fields:
            return WordPieces
        if not has_text or _words_outrank_text(fields, list(chain.from_iterable(fields["sentences"])), options):
            return EndToEnd
    for key, dialect in (("tokens", FlatTokens), ("document", AllenNlp), ("text", SplitText)):
        words = fields.get(key)
        if has_text:
            if _is_word_list(words) and _words_outrank_text(fields, fields[key], options):
                return dialect
        elif _is_word_list(words) or words == []:
            return dialect
    return None


def _words_outrank_text(fields: Mapping[str, Any], words: Sequence[str], options: Mapping[str, str]) -> bool:
    """Decides for a line that has both a raw text and a list of words, since that list may be the user's own data.

    The words are used only if the line has chains and they count words, or if it is part of a resolver's data set.
    """
    if "clusters_strings" in fields:
        return False
    text, key = fields["text"], chains_key(fields, ("clusters", "clusters_token_offsets"), options)
    mentions = list(chain.from_iterable(parse_clusters(fields.get(key), widths=(2, 3)) or ()))
    if not mentions:
        spell_the_text = "".join("".join(map(str, words)).split()) == "".join(text.split())
        has_doc_key = "doc_key" in fields
        return (key in fields and has_doc_key) or (spell_the_text and (key in fields or has_doc_key))
    if key == "clusters_token_offsets" or len(mentions[0]) == 3:
        return True
    misfits = min(count_misfits(text, mentions), count_misfits(text, from_units(text, mentions)))
    if max(end for *_, end in mentions) >= len(words):
        return 2 * misfits > len(mentions)
    # In a text without spaces almost any offsets fit, so that is no evidence for characters.
    return misfits > 0 or " " not in text


def _is_word_list(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _is_list_of_word_lists(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, list) for item in value) and any(map(_is_word_list, value))


def _without_mark(piece: str, starts_word: bool) -> str:
    """BERT marks the pieces that continue a word. SentencePiece and byte-level BPE mark those that start one."""
    return piece.removeprefix("▁").removeprefix("Ġ") if starts_word else piece.removeprefix("##")


def speaker_column(cells: Sequence[str | None]) -> list[str] | None:
    """Returns the speakers, with an empty string for each mark that means nobody."""
    return ["" if cell is None or cell in NO_SPEAKER_MARKS else cell for cell in cells] or None


def _sentences_by_number(numbers: list[int]) -> list[Sentence]:
    return sentences_of(len(list(run)) for _, run in groupby(numbers))
