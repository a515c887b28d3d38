"""English: possessive endings, contractions, and verbs whose subject has become a third person singular."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from corefio.analysis.resolved_text.grammar import Grammar
from corefio.analysis.resolved_text.naming import Name
from corefio.sdk import Form, Gender, Kind, Mention, Number

_FULL_FORMS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
_BEFORE_PARTICIPLE = {"'s": "has", "'d": "had"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "don't": "doesn't"}
_PLURAL = {"am": "are", "is": "are", "was": "were", "has": "have", "does": "do"}
_REFLEXIVES = {Gender.MASCULINE: "himself", Gender.FEMININE: "herself", Gender.NEUTER: "itself"}
_REACH_OF_VERB = 4


class English(Grammar):
    def replaces(self, name: Name, pronoun: Mention) -> bool:
        """Not the "'s" of "let's", nor "himself", whose subject stands beside it."""
        # What people call themselves or each other ("a fool", "you guys") is no name for "I" or "you".
        if pronoun.person < 3 and name.mention.kind != Kind.NAME:
            return False
        if pronoun.form == Form.REFLEXIVE_PRONOUN:
            return pronoun.person < 3
        return self._spelling(pronoun.head) != "'s"

    def inflected(self, forms: list[str], name: Name, pronoun: Mention) -> list[str]:
        is_plural = self._is_plural(name, pronoun)
        if pronoun.form == Form.REFLEXIVE_PRONOUN:
            return ["themselves" if is_plural else _REFLEXIVES.get(name.mention.gender, "themselves")]
        # What a pronoun refers to is known by now.
        if forms[0] in ("a", "an") and len(forms) > 1:
            forms[0] = "the"
        if pronoun.form == Form.POSSESSIVE_PRONOUN:
            forms[-1] = re.sub(r"['’]s$|(?<=s)['’]$", "", forms[-1])
            forms[-1] += self._apostrophe + "s" * (not (is_plural and forms[-1].endswith("s")))
        return forms

    def other_changes(self, name: Name, pronoun: Mention) -> Mapping[int, str]:
        if pronoun.form not in (Form.PERSONAL_PRONOUN, Form.DEMONSTRATIVE_PRONOUN):
            return {}
        following = pronoun.head + 1
        changes = {}
        if following < len(self.syntax) and self._spelling(following) in _FULL_FORMS:
            changes[following] = _cased_like(self.syntax.form[following], self._full_form(following))
        is_plural = self._is_plural(name, pronoun)
        if pronoun.person < 3 or is_plural != (pronoun.number == Number.PLURAL):
            for verb in self._finite_verbs(pronoun.head):
                form = changes.get(verb, self._spelling(verb)).lower()
                if (agreeing := self._agreeing(verb, form, is_plural)) != form:
                    changes[verb] = _cased_like(self.syntax.form[verb], agreeing)
        spaces = self.syntax.document.tokens.space_after
        if following in changes and spaces and not spaces[pronoun.head]:
            changes[following] = " " + changes[following]
        return changes

    def _is_plural(self, name: Name, pronoun: Mention) -> bool:
        """Without tags, only "they" tells that "the Blaines" are several and "James" is not."""
        if name.mention.number == Number.PLURAL:
            return True
        may_be = name.mention.number == Number.UNKNOWN or self.syntax.lower[name.mention.head].endswith("s")
        return pronoun.number == Number.PLURAL and pronoun.person == 3 and may_be

    @cached_property
    def _apostrophe(self) -> str:
        """The one that the text uses."""
        return max("'’", key=lambda mark: sum(mark in form for form in self.syntax.form))

    def _spelling(self, word: int) -> str:
        return self.syntax.lower[word].replace("’", "'")

    def _full_form(self, word: int) -> str:
        """ "He's" is "he has" before "been" and the like, and "he'd" is "he had" before any participle."""
        syntax, short = self.syntax, self._spelling(word)
        reach = range(word + 1, min(word + _REACH_OF_VERB, len(syntax)))
        verb = next((each for each in reach if syntax.upos[each] not in ("ADV", "PART")), word)
        is_participle = syntax.xpos[verb] in ("VBN", "VBD") or (
            not syntax.xpos[verb] and syntax.lower[verb][-2:] == "ed"
        )
        is_perfect = is_participle and (short == "'d" or syntax.deprel[word] == "aux")
        if short in _BEFORE_PARTICIPLE and (is_perfect or syntax.lower[verb] in ("been", "got", "had", "better")):
            return _BEFORE_PARTICIPLE[short] if syntax.lower[verb] != "better" or short == "'d" else "is"
        return _FULL_FORMS[short]

    def _finite_verbs(self, subject: int) -> Iterator[int]:
        """Those that agree with the word: the first verb of its clause, and of each joined to that with no subject."""
        syntax = self.syntax
        if syntax.source != "dependencies":
            is_subject = syntax.lower[subject] in (*syntax.language.words("subject_pronouns"), "you")
            yield from [subject + 1] if is_subject and subject + 1 < len(syntax) else []
        elif syntax.deprel[subject].startswith("nsubj") and not self._dependents(subject, "conj"):
            main = syntax.head[subject]
            joined = [each for each in self._dependents(main, "conj") if not self._dependents(each, "nsubj", "expl")]
            yield from (
                min([clause, *self._dependents(clause, "aux", "cop")], key=self._verbs_first)
                for clause in (main, *joined)
            )

    def _verbs_first(self, word: int) -> tuple[bool, int]:
        return self.syntax.upos[word] not in ("VERB", "AUX"), word

    def _dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.syntax.children[word] if self.syntax.deprel[child].startswith(relations)]

    def _agreeing(self, verb: int, form: str, is_plural: bool) -> str:
        tag = self.syntax.xpos[verb]
        # "Ain't" serves every person.
        if tag == "VB" or form == "ai":
            return form
        if is_plural:
            return _PLURAL.get(form, self.syntax.lemma[verb] if tag == "VBZ" else form)
        if form in _SINGULAR or tag != "VBP" or not form.isalpha() or self.syntax.upos[verb] == "AUX":
            return _SINGULAR.get(form, form)
        return re.sub(r"(?<=[^aeiou])y$", "ie", form) + (
            "es" if form.endswith(("s", "sh", "ch", "x", "z", "o")) else "s"
        )


def _cased_like(model: str, form: str) -> str:
    return form.upper() if model.isupper() else form.capitalize() if model[0].isupper() else form
