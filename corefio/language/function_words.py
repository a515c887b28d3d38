"""The function words of each language, by which phrases are read without a parse. They are in `function_words.toml`."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files

from corefio.language.pronouns import pronouns_of
from corefio.language.properties import Form
from corefio.language.word_lists import language_named

ENGLISH_SUBJECTS = frozenset({"i", "you", "he", "she", "we", "they"})
"""The pronouns for people that can be the subject of an English clause."""
_PASTS_IN_EED = frozenset({"agreed", "decreed", "disagreed", "freed", "guaranteed"})
_BASE_FORMS_IN_ED = frozenset({"bed", "embed", "shred"})


@dataclass(frozen=True)
class Lexicon:
    """The function words of one language, in lower case. `function_words.toml` explains the lists."""

    particles: frozenset[str] = frozenset()
    pronouns: frozenset[str] = frozenset()
    subjects: frozenset[str] = frozenset()
    """The third-person pronouns that can be a subject, so that a name can replace them as it is."""
    definite: frozenset[str] = frozenset()
    indefinite: frozenset[str] = frozenset()
    possessives: frozenset[str] = frozenset()
    quantifiers: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    genitives: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    relatives: frozenset[str] = frozenset()
    auxiliaries: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    courtesy: frozenset[str] = frozenset()
    masculine_titles: frozenset[str] = frozenset()
    feminine_titles: frozenset[str] = frozenset()
    unmarried_titles: frozenset[str] = frozenset()
    past_tenses: frozenset[str] = frozenset()
    participles: frozenset[str] = frozenset()

    @cached_property
    def determiners(self) -> frozenset[str]:
        """The articles, possessives and quantifiers."""
        return self.definite | self.indefinite | self.possessives | self.quantifiers

    @cached_property
    def function_words(self) -> frozenset[str]:
        """The determiners, pronouns, prepositions, conjunctions, relatives and auxiliaries."""
        linking_words = self.prepositions | self.conjunctions | self.relatives | self.auxiliaries
        return self.determiners | self.pronouns | linking_words

    def is_past(self, word: str) -> bool:
        """Returns whether the word is a listed past tense, or is spelled like a regular English one."""
        return word in self.past_tenses or is_regular_past(word)


def is_regular_past(word: str) -> bool:
    """Returns whether an English word is spelled like a regular past tense, as "agreed" is and "feed" is not."""
    return word in _PASTS_IN_EED or (word.endswith("ed") and not word.endswith("eed") and word not in _BASE_FORMS_IN_ED)


@cache
def lexicon_of(code: str) -> Lexicon:
    """Returns the function words of the language with this code. The lists are empty for a language that has none."""
    tables = tomllib.loads(files(__package__).joinpath("function_words.toml").read_text("utf-8"))
    lists = tables["any"] | tables.get(code, {})
    lexicon = Lexicon(**{name: frozenset(words.split()) for name, words in lists.items()})
    language, pronouns = language_named(code), pronouns_of(code)
    subjects = (
        word
        for word, pronoun in pronouns.items()
        if (pronoun.form, pronoun.person) == (Form.PERSONAL_PRONOUN, 3)
        and "Nom" in pronoun.cases
        and not (pronoun.is_clitic or pronoun.is_ambiguous)
    )
    return replace(
        lexicon,
        pronouns=lexicon.pronouns.union(pronouns),
        subjects=frozenset(subjects),
        titles=lexicon.titles | language.words("titles"),
        past_tenses=lexicon.past_tenses | language.words("irregular_pasts"),
    )
