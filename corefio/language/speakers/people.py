"""Finds the people who are named around the quotations of a text."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import combinations, pairwise, takewhile

from corefio.language.function_words import lexicon_of
from corefio.language.properties import Gender, SemanticClass
from corefio.language.syntax import Syntax
from corefio.model import Span

_LONGEST_NAME = 4
_MOST_WORDS_COMBINED = 3
_POSSESSIVE_ENDINGS = ("'s", "’s")
# The word lists lack these. Trained models depend on those lists, so they stand here.
_MORE_SPEECH_VERBS = """admitted agreed announced began called complained declared demanded echoed gasped inquired
insisted interrupted laughed murmured muttered observed pleaded protested remarked repeated responded retorted returned
screamed sighed snapped stammered suggested urged warned yelled flüsterte murmelte erwiderte entgegnete dit demanda
répondit dijo preguntó respondió disse chiese rispose zei vroeg antwoordde сказал сказала спросил спросила"""


class People:
    """Reads names and their genders from the words of a text. `quoted` has the words that are direct speech."""

    def __init__(self, syntax: Syntax, quoted: Collection[int]) -> None:
        self._syntax, self._quoted = syntax, quoted
        self._language, self._lexicon = syntax.language, lexicon_of(syntax.code)
        self._learned_genders: dict[str, Gender] = {}
        self._spellings = set(syntax.form)
        self._spellings_inside_sentences = {form for before, form in pairwise(syntax.form) if before.islower()}
        self.speech_verbs = self._language.words("speech_verbs").union(_MORE_SPEECH_VERBS.split())

    def name_from(self, start: int, end: int) -> Span | None:
        """Returns the name that starts at this word and ends by `end`. "Tom's father" does not name Tom."""
        words = list(takewhile(self._is_name_word, range(start, min(end, start + _LONGEST_NAME))))
        if not words or "".join(self._syntax.lower[words[-1] + 1 : words[-1] + 2]) in _POSSESSIVE_ENDINGS:
            return None
        return Span(start, words[-1] + 1)

    def name_until(self, start: int, end: int) -> Span | None:
        """Returns the name that ends at `end` and starts at `start` or later."""
        words = list(takewhile(self._is_name_word, reversed(range(max(start, end - _LONGEST_NAME), end))))
        return Span(words[-1], end) if words else None

    def full_name(self, name: Span) -> str:
        """Returns the fullest name that the text has for this person."""
        return self._full_names.of(self._text(name))

    def is_person(self, name: str) -> bool:
        """Returns whether the name starts with a known given name or a title, or is said to speak somewhere."""
        return self._starts_like_person(name) or name in self._speaking_names

    def acts(self, name: Span) -> bool:
        """Returns whether a name that the text uses inside sentences stands before an English verb in the past."""
        syntax = self._syntax
        verb = "".join(syntax.lower[name.end : name.end + 1])
        is_place = syntax.lower[name.end - 1] in self._language.words("places")
        is_name = syntax.form[name.start] in self._spellings_inside_sentences
        return is_name and not is_place and self._lexicon.is_past(verb)

    def gender(self, phrase: str) -> Gender:
        """Returns the gender of a name or noun, as far as the word lists know it."""
        genders = (self._language.genders.get(word.rstrip(".")) for word in phrase.lower().split()[:2])
        return next(filter(None, genders), self._learned_genders.get(phrase, Gender.MASCULINE_OR_FEMININE))

    def learn_gender(self, name: str, gender: Gender) -> None:
        """Records the gender of the pronoun that the text uses for a person."""
        self._learned_genders.setdefault(name, gender)

    def named_in(self, words: Span) -> list[str]:
        """Returns the full names of the people who are named in these words."""
        first, last = bisect_left(self._names, (words.start,)), bisect_left(self._names, (words.end,))
        return list(filter(self.is_person, map(self.full_name, self._names[first:last])))

    @cached_property
    def _names(self) -> list[Span]:
        """Every run of capitalised words that may be a name."""
        names: list[Span] = []
        for start, end in self._syntax.sentences:
            for word in range(start, end):
                if (not names or names[-1].end <= word) and (name := self.name_from(word, end)):
                    names.append(name)
        return names

    def _is_beside_speech_verb(self, name: Span) -> bool:
        lower = self._syntax.lower
        neighbours = [*lower[max(0, name.start - 1) : name.start], *lower[name.end : name.end + 1]]
        return name.start not in self._quoted and not self.speech_verbs.isdisjoint(neighbours)

    @cached_property
    def _speaking_names(self) -> set[str]:
        return {self.full_name(name) for name in self._names if self._is_beside_speech_verb(name)}

    @cached_property
    def _full_names(self) -> "FullNames":
        speaking_words = {
            word for name in self._names if self._is_beside_speech_verb(name) for word in self._text(name).split()
        }
        texts = {self._text(name) for name in self._names}
        narrated = {self._text(name) for name in self._names if name.start not in self._quoted}
        return FullNames(
            text
            for text in texts
            if self._starts_like_person(text) or (text in narrated and text.split()[-1] in speaking_words)
            # "Martin Street" is not the full name of Martin.
            if self._language.classes.get(text.split()[-1].lower(), SemanticClass.PERSON) == SemanticClass.PERSON
        )

    def _starts_like_person(self, name: str) -> bool:
        first_word = name.lower().partition(" ")[0]
        return first_word in self._language.words("given_names") or first_word in self._lexicon.titles

    def _is_name_word(self, word: int) -> bool:
        form, lower = self._syntax.form[word], self._syntax.lower[word]
        if not form[:1].isupper() or " " in form:
            return False
        if lower in self._language.words("given_names") or lower in self._language.words("titles"):
            return True
        is_common = lower in self._lexicon.function_words or lower in self._language.tags
        # A capital at the start of a sentence says nothing if elsewhere the text has the word only in lower case.
        is_first = word == 0 or not self._syntax.form[word - 1][-1:].isalpha()
        is_ordinary = is_first and lower in self._spellings and form not in self._spellings_inside_sentences
        return not (is_common or is_ordinary or lower in self.speech_verbs)

    def _text(self, name: Span) -> str:
        """Returns the name's words. A title is left out where a given name and a surname follow it."""
        start, end = name
        while end - start > 2 and self._syntax.lower[start] in self._lexicon.titles - self._lexicon.courtesy:
            start += 1
        return " ".join(self._syntax.form[start:end])


class FullNames:
    """Completes a name from a set of names: "Weil" and "Anton" both become "Anton Weil"."""

    def __init__(self, names: Iterable[str]) -> None:
        self._longer_names: dict[frozenset[str], set[str]] = {}
        for name in names:
            words = _words(name)
            for length in range(1, min(len(words), _MOST_WORDS_COMBINED + 1)):
                for part in combinations(sorted(words)[: 2 * _MOST_WORDS_COMBINED], length):
                    self._longer_names.setdefault(frozenset(part), set()).add(name)

    def of(self, name: str) -> str:
        """Returns the only longer name that has all the words of this one, or else the name itself."""
        longer_names = self._longer_names.get(_words(name), ())
        return next(iter(longer_names)) if len(longer_names) == 1 else name


def _words(name: str) -> frozenset[str]:
    return frozenset(name.lower().split())
