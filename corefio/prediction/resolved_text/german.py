"""German: puts the name in the pronoun's case. A possessive becomes a genitive, as in "Peters Haus"."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from corefio.language import Form, Gender, Number, Syntax, pronouns_of
from corefio.language.names.candidates import Name
from corefio.language.names.columns import Columns
from corefio.language.names.referents import Referent
from corefio.model import Span
from corefio.prediction.resolved_text.grammar import Anaphor, Grammar

if TYPE_CHECKING:
    from corefio.sdk import Mention
    from corefio.sdk.mentions.description import Describer

_CASES = ("Nom", "Acc", "Dat", "Gen")
_ARTICLES = {
    Gender.MASCULINE: ("der", "den", "dem", "des"),
    Gender.FEMININE: ("die", "die", "der", "der"),
    Gender.NEUTER: ("das", "das", "dem", "des"),
    None: ("die", "die", "den", "der"),
}
_CASE_OF_PRONOUN = {
    word: case
    for word, pronoun in pronouns_of("de").items()
    for case in ("Acc", "Dat")
    if pronoun.cases == {case} and pronoun.person == 3 and word != "diesen"  # "diesen" is also the dative plural
}

_POSSESSIVE = re.compile("(?:sein|ihr)(e[mnrs]?)?")
_ARTICLE_OF_ENDING = {"e": "die", "em": "dem", "en": "den", "er": "der", "es": "des"}
_ADJECTIVE_ENDING = re.compile("e[mnrs]?$")
_WEAK_NOUN = re.compile(".*(?:en|ent|ant|ist|at|e|graf|mensch|herrn?)")
_LONGEST_POSSESSED = 3


class German(Grammar):
    codes = ("de",)

    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self.syntax = Syntax(columns.document.replace(language="de"))
        self._mentions: dict[tuple[int, int], Mention] = {}

    def pronoun(self, word: int) -> Anaphor | None:
        """Returns a third-person pronoun other than "sich" or a relative. Other persons would need a new verb form."""
        if (listed := self.pronouns.get(self.columns.lower[word])) and listed.person < 3:
            return None
        mention = self._mention(word, word + 1)
        if not mention.is_pronoun or mention.person < 3 or mention.form == Form.REFLEXIVE_PRONOUN:
            return None
        if self._is_relative(mention):
            return None
        if self.columns.lower[word] == "ihr" and not self.columns.upos[word]:
            # "Ihr Bruder" is a possessive and "mit ihr" a dative, but "gab ihr Brot" can be either.
            if word in self.phrase_ends or (self.columns.opens_sentence(word) and self._possessed_noun(word)):
                return Anaphor(Span(word, word + 1), Form.POSSESSIVE_PRONOUN)
            is_dative = not self._possessed_noun(word) and not self.columns.opens_sentence(word)
            return Anaphor(Span(word, word + 1), Form.PERSONAL_PRONOUN) if is_dative else None
        return Anaphor(Span(word, word + 1), mention.form)

    def is_name(self, name: Name) -> bool:
        """Accepts a proper name, or an article with adjectives and a noun. Other phrases cannot be declined."""
        forms = [self.columns.form[word] for word in name.words]
        if name.is_proper or self.columns.upos[name.head]:
            return True
        are_adjectives = all(form.islower() and _ADJECTIVE_ENDING.search(form) for form in forms[1:-1])
        return self._has_article(name) and are_adjectives and forms[-1][0].isupper()

    def is_safe_name(self, name: Name) -> bool:
        is_quantified = self.columns.lower[name.words[0]] in self.columns.lexicon.quantifiers
        return name.is_proper or (self._has_article(name) and not is_quantified)

    def can_replace(self, name: Name, anaphor: Anaphor) -> bool:
        columns, word = self.columns, anaphor.word
        if anaphor.form == Form.DEFINITE:
            return (
                not self._has_article(name)
                and columns.lower[word] in ("der", "die", "das")
                and not self._follows_noun(word)
            )
        if self._has_article(name) and not self._can_decline(name, anaphor):
            return False
        if anaphor.form != Form.POSSESSIVE_PRONOUN:
            return True
        if name.is_coordination or not self._possessed_noun(word) or not _POSSESSIVE.fullmatch(columns.lower[word]):
            return False
        if self._has_article(name):
            # A possessor with an article follows the noun, unless the gender of that noun is unknown.
            return bool(self._ending(word)) or self._possessed_noun(word) == word + 1
        # "Die Tochter seiner Schwester" needs the article that shows its genitive.
        is_genitive = self._ending(word) == "es" or (self._ending(word) == "er" and self._follows_noun(word))
        return name.is_proper and not is_genitive

    def agrees(self, name: Name, anaphor: Anaphor, referent: Referent) -> bool:
        columns, word = self.columns, anaphor.word
        # Inside a sentence, "Sie" and "Ihr" with a capital mean "you" and "your".
        if columns.form[word][0].isupper() and not columns.opens_sentence(word):
            return False
        if anaphor.form == Form.POSSESSIVE_PRONOUN:
            # "Des Lehrers Hund" is grammatical, but only poetry has it.
            return not self._has_article(name) or bool(self._ending(word))
        if columns.lower[word] == "es":
            return columns.lower[name.words[0]] in ("das", "ein", "dem", "einem", "dieses") or (
                name.is_proper and referent.is_thing
            )
        return anaphor.form != Form.DEMONSTRATIVE_PRONOUN

    def is_inline(self, anaphor: Anaphor) -> bool:
        return anaphor.form != Form.POSSESSIVE_PRONOUN

    def edits(self, text: str, name: Name, anaphor: Anaphor) -> Mapping[Span, str]:
        word, forms = anaphor.word, self.columns.form
        noun, ending = self._possessed_noun(word), self._ending(word)
        if anaphor.form != Form.POSSESSIVE_PRONOUN or not noun or not ending:
            return {anaphor.span: text}
        if self._has_article(name):
            return {Span(word, noun + 1): " ".join([_ARTICLE_OF_ENDING[ending], *forms[word + 1 : noun + 1], text])}
        # After a genitive, an adjective takes over the ending of the possessive.
        adjectives = [_ADJECTIVE_ENDING.sub(ending, form) for form in forms[word + 1 : noun]]
        return {Span(word, noun): " ".join([text, *adjectives])}

    def inflected(self, forms: list[str], name: Name, anaphor: Anaphor) -> list[str]:
        case = self._case(anaphor)
        if not self._has_article(name) or name.is_coordination:
            if case == "Gen":
                forms[-1] += "’" if forms[-1].endswith(("s", "ß", "x", "z")) else "s"
            return forms
        phrase = self._mention(name.words[0], name.words[-1] + 1)
        gender = _gender(phrase, self._mention(*anaphor.span))
        forms[0] = _ARTICLES[gender][_CASES.index(case)]
        head = name.words.index(phrase.head if phrase.head in name.words else name.head)
        has_short_ending = gender and (case == "Nom" or (case == "Acc" and gender != Gender.MASCULINE))
        for index in range(1, head):
            if self.columns.upos[name.words[index]] in ("ADJ", "") and forms[index].islower():
                forms[index] = _ADJECTIVE_ENDING.sub("e" if has_short_ending else "en", forms[index])
        forms[head] = self._noun(name.words[head], forms[head], gender, case)
        return forms

    def _can_decline(self, name: Name, anaphor: Anaphor) -> bool:
        """Returns whether the noun's ending in the new case is certain. A weak noun or a dative plural hides it."""
        article, noun = self.columns.lower[name.words[0]], self.columns.lower[name.head]
        if article in ("am", "ans", "beim", "im", "ins", "vom", "zum", "zur") and self._case(anaphor) == "Gen":
            return False
        gender = _gender(self._mention(name.words[0], name.words[-1] + 1), self._mention(*anaphor.span))
        if gender == Gender.FEMININE:
            return article not in ("den", "dem", "des", "das", "ein", "einen", "einem")
        if name.is_proper and self._case(anaphor) == "Gen":
            return False
        if self.columns.features[name.head] or (
            self._case(anaphor) == "Nom" and article in ("der", "ein", "das", "die")
        ):
            return True
        if article in ("des", "eines"):
            return False
        return article != "den" if gender is None else not (gender == Gender.MASCULINE and _WEAK_NOUN.fullmatch(noun))

    def _possessed_noun(self, word: int) -> int | None:
        """Returns the noun after a possessive, if only adjectives stand between them."""
        for following in range(word + 1, min(len(self.columns), word + 1 + _LONGEST_POSSESSED)):
            form = self.columns.form[following]
            if form[0].isupper():
                return following
            if not _ADJECTIVE_ENDING.search(form) or form in self.columns.lexicon.function_words:
                break
        return None

    def _ending(self, word: int) -> str:
        possessive = _POSSESSIVE.fullmatch(self.columns.lower[word])
        return (possessive and possessive[1]) or ""

    def _follows_noun(self, word: int) -> bool:
        return not self.columns.opens_sentence(word) and self.columns.form[word - 1][0].isupper()

    @cached_property
    def _describer(self) -> "Describer":
        from corefio.sdk.mentions.description import Describer  # It needs numpy, which other texts must not load.

        return Describer(self.syntax)

    def _mention(self, start: int, end: int) -> "Mention":
        if (start, end) not in self._mentions:
            self._mentions[start, end] = self._describer.span(start, end)
        return self._mentions[start, end]

    def _is_relative(self, pronoun: "Mention") -> bool:
        syntax, word = self.syntax, pronoun.head
        if pronoun.form == Form.DEMONSTRATIVE_PRONOUN and syntax.source == "words" and word:
            return syntax.form[word - 1] == "," or syntax.upos[word - 1] in ("NOUN", "PROPN", "ADP")
        return syntax.features[word].get("PronType") == "Rel" or syntax.xpos[word] in ("PRELS", "PRELAT")

    def _has_article(self, name: Name) -> bool:
        return len(name.words) > 1 and self.syntax.lower[name.words[0]] in self.syntax.language.determiners

    def _case(self, anaphor: Anaphor) -> str:
        if anaphor.form == Form.POSSESSIVE_PRONOUN:
            return "Gen"
        tagged = self.syntax.features[anaphor.word].get("Case", "")
        return _CASE_OF_PRONOUN.get(self.syntax.lower[anaphor.word], tagged if tagged in _CASES else "Nom")

    def _noun(self, word: int, form: str, gender: Gender | None, case: str) -> str:
        """Declines the noun in the strong declension. A genitive or a dative plural first loses its ending."""
        source_case = self.syntax.features[word].get("Case")
        if gender is None:
            if source_case == "Dat" and case != "Dat":
                return re.sub(r"(?<=e[rl])n$", "", form) if form[:-1].lower() == self.syntax.lemma[word] else form
            return f"{form}n" if case == "Dat" and form.endswith(("e", "er", "el")) else form
        if source_case == "Gen" and form.endswith("s") and form.lower().startswith(self.syntax.lemma[word]):
            form = form[: len(self.syntax.lemma[word])]
        if case != "Gen" or gender == Gender.FEMININE or form.endswith(("ten", "gen")):
            return form
        return form + ("es" if form.endswith(("s", "ß", "x", "z", "nn")) else "s")


def _gender(name: "Mention", pronoun: "Mention") -> Gender | None:
    """Returns the gender that the name and the pronoun share, or None for a plural."""
    if Number.PLURAL in (name.number, name.number & pronoun.number):
        return None
    possible = name.gender & pronoun.gender or name.gender
    return next(gender for gender in _ARTICLES if gender and gender & possible)
