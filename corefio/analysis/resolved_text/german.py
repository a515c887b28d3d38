"""German: the name in the pronoun's case, and a possessive as a genitive before its noun, as in "Peters Haus"."""

import re

from corefio.analysis.resolved_text.grammar import Grammar
from corefio.analysis.resolved_text.naming import Name
from corefio.sdk import Form, Gender, Mention, Number

_CASES = ("Nom", "Acc", "Dat", "Gen")
_ARTICLES = {
    Gender.MASCULINE: ("der", "den", "dem", "des"),
    Gender.FEMININE: ("die", "die", "der", "der"),
    Gender.NEUTER: ("das", "das", "dem", "des"),
    None: ("die", "die", "den", "der"),
}
_CASE_OF_PRONOUN = {
    **dict.fromkeys(("ihn", "den"), "Acc"),
    **dict.fromkeys(("ihm", "ihr", "ihnen", "dem", "denen", "diesem"), "Dat"),
}


class German(Grammar):
    def replaces(self, name: Name, pronoun: Mention) -> bool:
        """Not "sich", nor the first and second person, whose verbs would have to be conjugated anew."""
        if pronoun.person < 3 or pronoun.form == Form.REFLEXIVE_PRONOUN:
            return False
        # Only an article or a proper name can show the genitive.
        is_proper = self.syntax.upos[name.words[-1]] == "PROPN"
        has_genitive = not name.mention.is_coordination and (self._has_article(name) or is_proper)
        return has_genitive or self._case(pronoun) != "Gen"

    def inflected(self, forms: list[str], name: Name, pronoun: Mention) -> list[str]:
        syntax, case = self.syntax, self._case(pronoun)
        if not self._has_article(name) or name.mention.is_coordination:
            if case == "Gen":
                forms[-1] += "’" if forms[-1].endswith(("s", "ß", "x", "z")) else "s"
            return forms
        gender = _gender(name.mention, pronoun)
        forms[0] = _ARTICLES[gender][_CASES.index(case)]
        head = name.words.index(name.mention.head)
        has_short_ending = gender and (case == "Nom" or (case == "Acc" and gender != Gender.MASCULINE))
        for place in range(1, head):
            if syntax.upos[name.words[place]] == "ADJ":
                forms[place] = re.sub(r"e[mnrs]?$", "e" if has_short_ending else "en", forms[place])
        forms[head] = self._noun(name.mention.head, forms[head], gender, case)
        return forms

    def _has_article(self, name: Name) -> bool:
        return (
            name.words[0] != name.mention.head and self.syntax.lower[name.words[0]] in self.syntax.language.determiners
        )

    def _case(self, pronoun: Mention) -> str:
        if pronoun.form == Form.POSSESSIVE_PRONOUN:
            return "Gen"
        tagged = self.syntax.features[pronoun.head].get("Case", "")
        return _CASE_OF_PRONOUN.get(self.syntax.lower[pronoun.head], tagged if tagged in _CASES else "Nom")

    def _noun(self, word: int, form: str, gender: Gender | None, case: str) -> str:
        """By the strong declension. A noun that stood in the genitive, or a dative plural, first loses its ending."""
        source_case = self.syntax.features[word].get("Case")
        if gender is None:
            if source_case == "Dat" and case != "Dat":
                return re.sub(r"(?<=e[rl])n$", "", form) if form[:-1].lower() == self.syntax.lemma[word] else form
            return form + "n" * (case == "Dat" and form.endswith(("e", "er", "el")))
        if source_case == "Gen" and form.endswith("s") and form.lower().startswith(self.syntax.lemma[word]):
            form = form[: len(self.syntax.lemma[word])]
        if case != "Gen" or gender == Gender.FEMININE or form.endswith(("ten", "gen")):
            return form
        return form + ("es" if form.endswith(("s", "ß", "x", "z", "nn")) else "s")


def _gender(name: Mention, pronoun: Mention) -> Gender | None:
    """None for a plural."""
    if Number.PLURAL in (name.number, name.number & pronoun.number):
        return None
    possible = name.gender & pronoun.gender or name.gender
    return next(gender for gender in _ARTICLES if gender and gender & possible)
