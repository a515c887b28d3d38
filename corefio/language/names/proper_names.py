"""Reads the proper name of a mention, and compares two names."""

from collections import Counter
from typing import NamedTuple

from corefio.language.names.candidates import name_in
from corefio.language.names.columns import Columns
from corefio.language.names.referents import Referent
from corefio.language.properties import Gender
from corefio.model import Document, Markable

_PERSON = Referent(frozenset(), Counter(), is_one_person=False, is_thing=False, entity_type="person")
_THING = Referent(frozenset(), Counter(), is_one_person=False, is_thing=True, entity_type="")


class ProperName(NamedTuple):
    """The words of a name in lower case, without titles and particles, and what its title says about a person."""

    words: tuple[str, ...]
    is_person: bool
    gender: Gender = Gender.MASCULINE_OR_FEMININE
    is_unmarried: bool = False
    """Whether the title is like "Miss", which tells a daughter from her mother."""

    @property
    def has_title(self) -> bool:
        """Whether the name came with a title that shows a gender, such as "Mr." or "Miss"."""
        return self.gender != Gender.MASCULINE_OR_FEMININE

    def is_within(self, other: "ProperName") -> bool:
        """Returns whether the other name has all the words of this one, as "Ida Hale" has those of "Miss Hale"."""
        return set(self.words) <= set(other.words)

    def excludes(self, other: "ProperName") -> bool:
        """Returns whether the names cannot be those of one entity: "Mr. Hale" and "Mrs. Hale", or two full names."""
        if self.is_person != other.is_person:
            return True
        titles_differ = (self.gender, self.is_unmarried) != (other.gender, other.is_unmarried)
        if self.has_title and other.has_title and titles_differ:
            return True
        are_full = len(self.words) > 1 and len(other.words) > 1
        return are_full and not (self.is_within(other) or other.is_within(self))


class ProperNames:
    """Finds names in the mentions of one document. It needs no tags or parse."""

    def __init__(self, document: Document) -> None:
        self._columns = columns = Columns(document)
        lexicon = columns.lexicon
        self._gendered_titles = lexicon.masculine_titles | lexicon.feminine_titles
        self._small_words = lexicon.function_words | lexicon.particles
        self._small_words_and_titles = self._small_words | lexicon.titles | self._gendered_titles

    def of(self, mention: Markable, is_person: bool) -> ProperName | None:
        """Returns the name of what the mention refers to. "Ida's boat" and "Ida and Tom" have none."""
        columns = self._columns
        if all(columns.form[word].islower() for word in mention.words):
            return None
        name = name_in(mention, _PERSON if is_person else _THING, columns)
        if name is None or not name.is_proper or name.is_coordination:
            return None
        forms = [columns.lower[word].removesuffix("'s") for word in name.words if not columns.is_punctuation(word)]
        left_out = self._small_words_and_titles if is_person else self._small_words
        words = tuple(form for form in forms if form not in left_out)
        if not words:
            return None
        before = [columns.lower[word] for word in mention.words if word <= name.words[0]]
        title = next((form for form in reversed(before[-2:]) if form in self._gendered_titles), None)
        if title is None or not is_person:
            return ProperName(words, is_person)
        gender = Gender.FEMININE if title in columns.lexicon.feminine_titles else Gender.MASCULINE
        return ProperName(words, is_person, gender, title in columns.lexicon.unmarried_titles)
