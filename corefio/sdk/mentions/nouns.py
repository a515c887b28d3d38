"""Works out the semantic class, number and gender of names and nominals."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from corefio.language.properties import UD_GENDERS, UD_NUMBERS, Form, Gender, Kind, Number, SemanticClass
from corefio.language.syntax import Syntax
from corefio.model import ROOT
from corefio.sdk.mentions.mention import Mention
from corefio.sdk.mentions.specialists import entity_classes

_PENN_NUMBERS = {"NN": Number.SINGULAR, "NNP": Number.SINGULAR, "NNS": Number.PLURAL, "NNPS": Number.PLURAL}
_MAY_BE_PERSON = (SemanticClass.UNKNOWN, SemanticClass.PERSON)
_STEPS_TO_A_SUBJECT = 4


class NounProperties:
    """Gives the class, number and gender of one document's nouns.

    Call it in text order, because a surname on its own takes the gender of an earlier full name.
    """

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._language = syntax.language
        self._classes = entity_classes(syntax)
        self._bound_genders = {} if syntax.language.grammatical_gender else _genders_by_bound_pronouns(syntax)
        self._name_genders: dict[str, Gender] = {}

    def semantic_class(self, mention: Mention, last: int) -> SemanticClass:
        """Returns the semantic class of a mention. `last` is the last word of a name, or else the head."""
        if found := self._classes.get(last) or self._classes.get(mention.head):
            return found
        if mention.kind == Kind.NAME:
            if mention.head_word in self._bound_genders:
                return SemanticClass.PERSON
            return self._language.classes.get(mention.head_word, SemanticClass.UNKNOWN)
        if self._syntax.features[last].get("Animacy") == "Hum":
            return SemanticClass.PERSON
        if self._syntax.upos[last] == "VERB" and self._syntax.source != "words":
            return SemanticClass.ABSTRACT
        return self._language.class_of(mention.head_word)

    def is_in_name_of_thing(self, word: int) -> bool:
        """Tells whether the word is in a named entity that is not a person."""
        is_company = self._syntax.lower[word] in self._language.words("company_endings")
        return is_company or self._classes.get(word, SemanticClass.PERSON) != SemanticClass.PERSON

    def number(self, head: int) -> Number:
        syntax, language, word = self._syntax, self._language, self._syntax.lower[head]
        if found := UD_NUMBERS.get(syntax.features[head].get("Number", "")):
            return found
        if language.code != "en":
            if language.has_ending(word, "plural"):
                return Number.PLURAL
            return Number.SINGULAR if syntax.upos[head] == "PROPN" else Number.UNKNOWN
        if syntax.upos[head] == "NUM":
            return Number.SINGULAR if head in self._classes or word == "one" else Number.UNKNOWN
        if syntax.upos[head] in ("DET", "ADJ") and syntax.source != "words":
            return Number.UNKNOWN
        if found := _PENN_NUMBERS.get(syntax.xpos[head]):
            return found
        ends_as_plural = language.has_ending(word, "plural") and not language.has_ending(word, "not_plural")
        is_plural = (ends_as_plural and syntax.upos[head] != "PROPN") or word in language.words("irregular_plurals")
        return Number.PLURAL if is_plural else Number.SINGULAR

    def gender(self, mention: Mention, core_words: Sequence[int]) -> Gender:
        """Returns the gender of a mention. `core_words` are the words of a name with its titles, or else the head."""
        may_be_persons_name = mention.kind == Kind.NAME and mention.semantic_class in _MAY_BE_PERSON
        if may_be_persons_name and (found := self._gender_of_name(mention, core_words)):
            return found
        if self._language.grammatical_gender:
            return self._grammatical_gender(mention)
        if mention.semantic_class == SemanticClass.PERSON:
            return self._language.genders.get(mention.head_word, Gender.MASCULINE_OR_FEMININE)
        return Gender.NEUTER if mention.semantic_class else Gender.UNKNOWN

    def _gender_of_name(self, mention: Mention, core_words: Sequence[int]) -> Gender | None:
        listed = (self._language.genders.get(self._syntax.lower[word]) for word in core_words)
        if found := next(filter(None, listed), None):
            self._name_genders[mention.head_word] = found
        return found or self._name_genders.get(mention.name) or self._bound_genders.get(mention.head_word)

    def _grammatical_gender(self, mention: Mention) -> Gender:
        syntax, language, word = self._syntax, self._language, mention.head_word
        if found := UD_GENDERS.get(syntax.features[mention.head].get("Gender", "")) or language.genders.get(word):
            return found
        first = syntax.lower[mention.start]
        if first in language.determiners and first in language.genders:
            return language.genders[first]
        if language.endings and mention.kind == Kind.NOMINAL:
            for gender in (Gender.FEMININE, Gender.NEUTER, Gender.MASCULINE):
                if language.has_ending(word, str(gender)):
                    return gender
        return Gender.UNKNOWN


def _genders_by_bound_pronouns(syntax: Syntax) -> dict[str, Gender]:
    """Returns the gender of the words of names, judged by the pronouns that it binds, as in "Okoro sold her car"."""
    votes: defaultdict[str, Counter[Gender]] = defaultdict(Counter)
    pronouns = syntax.language.pronouns
    for word, lower in enumerate(syntax.lower):
        pronoun = pronouns.get(lower)
        if not pronoun or pronoun.gender not in (Gender.MASCULINE, Gender.FEMININE):
            continue
        is_bound = pronoun.form == Form.REFLEXIVE_PRONOUN or syntax.deprel[word].endswith(":poss")
        if is_bound and (subject := _subject_above(syntax, word)) is not None and syntax.upos[subject] == "PROPN":
            name_parts = [child for child in syntax.children[subject] if syntax.deprel[child].startswith("flat")]
            for part in (subject, *name_parts[-1:]):
                votes[syntax.lower[part]][pronoun.gender] += 1
    return {name: counts.most_common(1)[0][0] for name, counts in votes.items()}


def _subject_above(syntax: Syntax, word: int) -> int | None:
    """Returns the subject of the nearest clause above the word, unless the word is inside a subject."""
    for _ in range(_STEPS_TO_A_SUBJECT):
        if syntax.deprel[word].startswith("nsubj") or (word := syntax.head[word]) == ROOT:
            break
        for child in syntax.children[word]:
            if syntax.deprel[child].startswith("nsubj"):
                return child
    return None
