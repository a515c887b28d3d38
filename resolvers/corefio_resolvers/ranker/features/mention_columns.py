"""What the ranker knows about each span: the SDK's properties, its words, and its position in the sentence."""

import re
from functools import cached_property

import numpy as np

from corefio.sdk import Mentions, text_hash
from corefio_resolvers.ranker.arrays import Array, among, combined, masked, prefix_sums, ranges, run_starts
from corefio_resolvers.ranker.features.dialogue import DialogueColumns
from corefio_resolvers.ranker.features.spans import SpanArrays, first_conjuncts
from corefio_resolvers.ranker.features.word_columns import WordColumns


class SpanColumns:
    """Columns with one cell for each span. Spans with the same words have the same codes.

    `text` covers all words of a span, `bare` its content words, and `core` its content words up to the head. `family`
    is the pronoun family of the lexicon, or 0 for a span that is not a pronoun.
    """

    def __init__(self, words: WordColumns, spans: SpanArrays) -> None:
        self.words, self.spans = words, spans
        start, end, head = spans.start, spans.end, spans.head
        self.family = np.where(end - start <= 2, words.family[head], 0)
        self.coordinated = end > first_conjuncts(words)[head]
        self.family[self.coordinated] = 0
        self.last_name = np.where(words.last_name[head] < end, words.last_name[head], head)
        apposition = words.other_name[head]
        self.apposition = np.where((apposition >= start) & (apposition < end), apposition, -1)
        determiner = words.determiner[head]
        self.determiner = np.where((determiner >= start) & (determiner != head), determiner, -1)
        content = np.where(words.content, combined(words.lemma, words.lemma), 0)
        self.text = _total(combined(words.word, words.word), start, end)
        self.bare = np.where(words.content[head], _total(content, start, end), words.word[head])
        self.core = np.where(words.content[head], _total(content, start, self.last_name + 1), words.word[head])
        self.lemma = np.where(self.family > 0, self.family, words.lemma[head])
        pointing = among(words.word[self.determiner], "the this that these those")
        possessed = among(words.label[self.determiner], "nmod:poss")
        self.definite = pointing | possessed | words.proper[head] | (self.family > 0)
        self.kind = np.where(self.family > 0, self.family, words.upos[head])
        self.site = words.site[head]
        self.modifying = among(words.relation[head], "compound amod")


class MentionColumns(SpanColumns):
    """Columns with one cell for each mention.

    A set of words is stored as a signature: two integers of 64 bits, in each of which a word sets one bit.
    """

    def __init__(self, dialogue: DialogueColumns, mentions: Mentions, detection: Array | None) -> None:
        """Takes the detector's log-odds as `detection`, or None for gold mentions."""
        super().__init__(dialogue.words, SpanArrays.of(mentions))
        self.dialogue, self.mentions, self.detection = dialogue, mentions, detection
        self.source = "given" if detection is None else "found"
        self.index = np.arange(len(mentions))

    def __getitem__(self, name: str) -> Array:
        """Returns one of the SDK's properties of the mentions."""
        return self.mentions.array(name)

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def all_words(self) -> Array:
        return self._signature(self.words.content, self.spans.start, self.spans.end)

    @cached_property
    def head_words(self) -> Array:
        return self._signature(self.words.content, self.spans.head, self.last_name + 1)

    @cached_property
    def modifiers(self) -> Array:
        return self._signature(self.words.content, self.spans.start, self.spans.head)

    @cached_property
    def complements(self) -> Array:
        return self._signature(self.words.content, self.last_name + 1, self.spans.end)

    @cached_property
    def numbers(self) -> Array:
        return self._signature(among(self.words.upos, "NUM"), self.spans.start, self.spans.end)

    @cached_property
    def names(self) -> Array:
        return self._signature(self.words.proper, self.spans.start, self.last_name + 1)

    @cached_property
    def apposed(self) -> Array:
        end = np.where(self.apposition < 0, -1, self.words.last_name[self.apposition] + 1)
        return self._signature(self.words.content, self.apposition, end)

    @cached_property
    def sentence_words(self) -> Array:
        """The nouns and verbs near the span in its sentence, which hint at its topic."""
        words, head = self.words, self.spans.head
        low, high = np.maximum(words.sentence_start[head], head - 10), np.minimum(words.sentence_end[head], head + 10)
        return self._signature(among(words.upos, "NOUN PROPN VERB"), low, high) & ~self.all_words

    @cached_property
    def aliases(self) -> Array:
        """Rows of codes for each mention: its head or pronoun, its last name, and the same two for an apposition."""
        words, head, apposed = self.words, self.spans.head, self.apposition
        last, its_last = self.last_name, words.last_name[apposed]
        other_names = masked(
            words.meaning[[last, apposed, its_last]], np.array([last != head, apposed >= 0, its_last != apposed])
        )
        return np.vstack([np.where(self.family > 0, self.family, words.meaning[head]), other_names])

    @cached_property
    def voice_alias(self) -> Array:
        """The pronoun or last name of the speaker of the quotation around each mention, or 0."""
        words, voice = self.words, self.dialogue.voice[self.spans.head]
        name: Array = np.where(words.family[voice] > 0, words.family[voice], words.meaning[words.last_name[voice]])
        return name

    @cached_property
    def initials(self) -> Array:
        """The value of `WordColumns.letters` for an abbreviation of the span up to its head, and of the whole span."""
        words, spans = self.words, self.spans
        initial = masked(words.initial, words.content)
        return np.array([_total(initial, spans.start, end) for end in (self.last_name + 1, spans.end)])

    @cached_property
    def owner(self) -> Array:
        """The mention that possesses each mention, or -1."""
        owner = self.words.owner[self.spans.head]
        return np.where((owner >= self.spans.start) & (owner < self.spans.end), self.headed_by[owner], -1)

    @cached_property
    def headed_by(self) -> Array:
        """For each word, the narrowest mention that it heads, or -1."""
        mentions = np.full(self.words.count + 1, -1)
        np.maximum.at(mentions, self.spans.head, self.index)
        return mentions

    @cached_property
    def speaker_names(self) -> Array:
        """The code of the speaker whose name is in the span, or 0."""
        words = self.words
        named = np.zeros(len(self), np.uint32)
        for speaker in dict.fromkeys(words.syntax.speaker):
            parts = " ".join(re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+", speaker)).lower()
            calls = among(words.word[self.spans.head], parts) | among(words.word[self.last_name], parts)
            named[calls & words.proper[self.spans.head]] = text_hash(speaker)
        return named

    def _signature(self, counted: Array, start: Array, end: Array) -> Array:
        owners, inside = ranges(start, end)
        owners, inside = owners[counted[inside]], inside[counted[inside]]
        meaning = self.words.meaning[inside].astype(np.uint64)
        bits = np.uint64(1) << (np.array([meaning, meaning >> 8]) & 63)
        signature, starts = np.zeros((2, len(self)), np.uint64), run_starts(owners)
        signature[:, owners[starts]] = np.bitwise_or.reduceat(bits, starts, axis=1)
        return signature


def _total(values: Array, start: Array, end: Array) -> Array:
    sums = prefix_sums(values.astype(np.int64))
    total: Array = (sums[end] - sums[start]).astype(np.uint32)
    return total
