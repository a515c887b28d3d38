"""English: which pronouns a name can replace, whether the two agree, and the name's article and possessive ending."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from corefio.language import Form, Gender, Number, SemanticClass
from corefio.language.names.candidates import Name, may_be_common_plural
from corefio.language.names.ranking import is_quantified
from corefio.language.names.referents import PRONOUN_CLASSES, Referent
from corefio.model import Span
from corefio.prediction.resolved_text.english_verbs import can_agree, verb_changes
from corefio.prediction.resolved_text.grammar import Anaphor, Grammar
from corefio.prediction.resolved_text.idioms import is_in_idiom, is_in_larger_phrase

_GENDERS = {"he": Gender.MASCULINE, "she": Gender.FEMININE}
_REFLEXIVES = {Gender.MASCULINE: "himself", Gender.FEMININE: "herself"}
_LEAST_MAJORITY = 0.8
"""The share of a chain's "he", "she" and "it" that one of them must have to be trusted."""
_LONGEST_SAFE_NAME = 8
_REACH_OF_PLURAL = 30
_DISFLUENCY = re.compile(r"u[mh]|erm?|\w+-")
# After these, "her" may be an object even if a noun or verb follows: "gave her flowers", "made her work".
_TWO_OBJECTS = re.compile(
    "g[ia]v(e[sn]?|ing)|t[eo]l[ld](s|ing)?|(show|offer|hand|ask|call|help|watch|hear)(s|e?d|ing)?|sen[dt]s?|bought"
    "|brought|taught|ma[kd](es?|ing)|let(s|ting)?|s(ee|aw|een)"
)
_AFTER_OBJECT = re.compile(
    "go|come|be|feel|know|think|say|do|get|take|see|stay|leave|cry|laugh|sit|understand|happy|angry|sad|today|tonight"
    "|tomorrow|yesterday|goodbye|aside|apart|afterwards|anymore|anyway|twice|upstairs|downstairs|forward"
)


class English(Grammar):
    codes = ("en",)

    def pronoun(self, word: int) -> Anaphor | None:
        """Returns any pronoun except a relative pronoun, the "'s" of "let's", and a third-person reflexive."""
        lower = self.columns.lower[word]
        listed = self.pronouns.get(lower)
        if not listed or lower == "'s" or (listed.form == Form.REFLEXIVE_PRONOUN and listed.person == 3):
            return None
        if lower == "that" and self._is_relative(word):
            return None
        form = Form.POSSESSIVE_PRONOUN if lower == "her" and self._is_possessive_her(word) else listed.form
        return Anaphor(Span(word, word + 1), form, listed.person)

    def can_replace(self, name: Name, anaphor: Anaphor) -> bool:
        columns, word = self.columns, anaphor.word
        if anaphor.form == Form.DEFINITE:
            return self._is_plural_noun(anaphor.span.end - 1) == name.is_coordination
        # A description such as "a fool" is not a name for "I" or "you".
        if (anaphor.person < 3 and not name.is_proper) or is_in_larger_phrase(word, columns):
            return False
        if columns.lower[word] == "her" and self._is_unclear_her(word):
            return False
        return not self._changes_verb(name, anaphor) or can_agree(
            word, columns, is_plural=self._is_plural(name, anaphor)
        )

    def is_idiom(self, anaphor: Anaphor) -> bool:
        return anaphor.form != Form.DEFINITE and is_in_idiom(anaphor.word, self.columns)

    def is_safe_name(self, name: Name) -> bool:
        columns = self.columns
        is_halting = any(_DISFLUENCY.fullmatch(columns.form[word]) for word in name.words)
        # "My two" and "telling" are the starts of longer phrases.
        is_number = columns.language.tags.get(columns.lower[name.head]) == "NUM"
        is_gerund = len(name.words) == 1 and columns.lower[name.head].endswith("ing")
        is_partial = (is_number or is_gerund) and not name.is_proper and not columns.upos[name.head]
        return not (is_quantified(name, columns) or is_halting or is_partial or len(name.words) > _LONGEST_SAFE_NAME)

    def is_name(self, name: Name) -> bool:
        columns, first = self.columns, name.words[0]
        if columns.upos[name.head] in ("VERB", "AUX") or columns.lower[first] == "to":
            return False
        if name.is_proper or columns.upos[first] or columns.lower[first] in columns.lexicon.determiners:
            return True
        if name.mention.type == "event" and not columns.opens_sentence(first):
            return False  # The model marks verbs too, as in "keeps rebooting".
        if len(name.words) > 1 or self._is_plural_noun(first):
            return True
        # A word alone may be a verb ("sales grew, and it helped") or a modifier ("the city council").
        before, lexicon = columns.at(first - 1), columns.lexicon
        if (
            before in lexicon.determiners
            or before in lexicon.auxiliaries
            or before in lexicon.pronouns
            or before == "to"
        ):
            return False
        is_command = columns.at(first + 1) in lexicon.determiners or columns.at(first + 1) in self.pronouns
        is_subject = columns.at(first + 1) in lexicon.auxiliaries or (columns.opens_sentence(first) and not is_command)
        is_object = before in lexicon.prepositions or lexicon.is_past(before)
        return is_subject or (is_object and self._ends_phrase(first + 1))

    def agrees(self, name: Name, anaphor: Anaphor, referent: Referent) -> bool:
        columns, word = self.columns, anaphor.word
        if anaphor.form == Form.DEMONSTRATIVE_PRONOUN:
            return False
        if anaphor.form == Form.DEFINITE or anaphor.person < 3:
            return True
        kind = PRONOUN_CLASSES.get(columns.lower[word], "")
        if kind == "they":
            is_body = name.is_proper or self._class_of(name) == SemanticClass.ORGANIZATION
            is_collective = is_body and not referent.is_one_person and not self._is_person(name)
            return self._is_plural(name, anaphor) or (is_collective and not self._follows_plural(word))
        singular = sum(referent.classes[pronoun] for pronoun in ("he", "she", "it"))
        if referent.classes[kind] < _LEAST_MAJORITY * singular or self._is_plural(name, anaphor):
            return False
        if kind == "it":
            is_person = self._is_person(name) or (name.is_proper and referent.entity_type == "person")
            return not (is_person or may_be_common_plural(name.head, columns))
        may_be_person = name.is_proper or self._class_of(name) not in (SemanticClass.LOCATION, SemanticClass.ABSTRACT)
        return may_be_person and self._gender(name) in (None, _GENDERS.get(kind))

    def shortened(self, name: Name, anaphor: Anaphor) -> Name:
        """Shortens "the man at the door" to "the man" before a possessive ending."""
        if anaphor.form != Form.POSSESSIVE_PRONOUN or name.is_proper or name.is_coordination:
            return name
        prepositions = self.columns.lexicon.prepositions - {"of"}
        after_head = (index for index, word in enumerate(name.words) if word > name.head)
        end = next((index for index in after_head if self.columns.lower[name.words[index]] in prepositions), None)
        return replace(name, words=name.words[:end])

    def inflected(self, forms: list[str], name: Name, anaphor: Anaphor) -> list[str]:
        is_plural = self._is_plural(name, anaphor)
        if anaphor.form == Form.REFLEXIVE_PRONOUN:
            gender = None if is_plural else self._gender(name)
            return [_REFLEXIVES[gender] if gender else "themselves"]
        # What a pronoun refers to is known by now.
        if forms[0] in ("a", "an") and len(forms) > 1:
            forms[0] = "the"
        elif is_plural and not name.is_coordination and self.columns.language.tags.get(forms[0]) == "NUM":
            forms[0] = f"the {forms[0]}"
        if anaphor.form == Form.POSSESSIVE_PRONOUN:
            forms[-1] = re.sub(r"['’]s$|(?<=s)['’]$", "", forms[-1])
            is_plural_in_s = is_plural and forms[-1].endswith("s")
            forms[-1] += self._apostrophe if is_plural_in_s else f"{self._apostrophe}s"
        return forms

    def edits(self, text: str, name: Name, anaphor: Anaphor) -> Mapping[Span, str]:
        if anaphor.form not in (Form.PERSONAL_PRONOUN, Form.DEMONSTRATIVE_PRONOUN):
            return {anaphor.span: text}
        is_plural, must_agree = self._is_plural(name, anaphor), self._changes_verb(name, anaphor)
        verbs = verb_changes(anaphor.word, self.columns, is_plural=is_plural, must_agree=must_agree)
        return {anaphor.span: text, **{Span(verb, verb + 1): form for verb, form in verbs.items()}}

    def _changes_verb(self, name: Name, anaphor: Anaphor) -> bool:
        """Returns whether the name has another person or number than the pronoun, if that may be a subject."""
        if anaphor.form not in (Form.PERSONAL_PRONOUN, Form.DEMONSTRATIVE_PRONOUN):
            return False
        return anaphor.person < 3 or self._is_plural(name, anaphor) != self._is_plural_pronoun(anaphor)

    def _follows_plural(self, word: int) -> bool:
        """Returns whether the sentence has a plural noun before this word, which "they" is more likely to mean."""
        columns = self.columns
        start = max(columns.sentences[columns.sentence[word]][0], word - _REACH_OF_PLURAL)
        nouns = (
            earlier for earlier in range(start, word) if columns.lower[earlier] not in columns.lexicon.function_words
        )
        return any(columns.form[noun].islower() and self._is_plural_noun(noun) for noun in nouns)

    def has_rival(self, anaphor: Anaphor, previous: Span) -> bool:
        """Returns whether the last sentence lacks the pronoun's entity, and starts with another that would fit."""
        columns, kind = self.columns, PRONOUN_CLASSES.get(self.columns.lower[anaphor.word])
        sentence = columns.sentence[anaphor.word]
        if kind not in ("he", "she", "it") or columns.sentence[previous.end - 1] >= sentence - 1:
            return False
        start, end = columns.sentences[sentence - 1]
        if columns.lower[start] in columns.lexicon.determiners:
            nouns = columns.lower[start + 1 : min(end, start + 3)]
            is_person = any(columns.language.class_of(noun) == SemanticClass.PERSON for noun in nouns)
        elif columns.has_own_capital(start) and columns.is_punctuation(end - 1):
            # A name that the lists lack may be a person's or a thing's.
            nouns = [columns.lower[start]]
            is_person = kind != "it" or nouns[0] in columns.language.words("given_names")
        else:
            return False
        if kind == "it":
            return not is_person
        return is_person and all(columns.language.genders.get(noun) in (None, _GENDERS[kind]) for noun in nouns)

    def _is_relative(self, word: int) -> bool:
        columns = self.columns
        if columns.xpos[word] or columns.document.tokens[word].feats:
            return columns.xpos[word] == "WDT" or "PronType=Rel" in columns.document.tokens[word].feats
        return columns.at(word - 1) == "," or word in self._mention_ends

    def _is_possessive_her(self, word: int) -> bool:
        columns, following = self.columns, self.columns.at(word + 1)
        if columns.xpos[word] or columns.deprel[word]:
            return columns.xpos[word] == "PRP$" or columns.deprel[word].endswith(":poss")
        if word in self.phrase_ends or following in ("own", "very", "many", "most", "only"):
            return True
        is_small = following in columns.lexicon.function_words or columns.language.tags.get(following) in ("ADP", "ADV")
        is_adverb = following.endswith("ly") and not following.endswith(("mily", "elly"))
        is_last = columns.is_punctuation(word + 1) and following not in ("“", "$", "£")
        return not (
            is_small or is_last or _AFTER_OBJECT.fullmatch(following) or (is_adverb and self._ends_phrase(word + 2))
        )

    def _is_unclear_her(self, word: int) -> bool:
        columns = self.columns
        if columns.upos[word] or word in self.phrase_ends:
            return False
        if not self._is_possessive_her(word):
            return columns.at(word + 1) in ("back", "will", "past", "might")
        may_be_adverb = columns.at(word + 1) in ("first", "last", "next", "best") and self._ends_phrase(word + 2)
        return bool(_TWO_OBJECTS.fullmatch(columns.at(word - 1))) or may_be_adverb or columns.at(word + 1) == "home"

    def _ends_phrase(self, word: int) -> bool:
        return self.columns.is_punctuation(word) or self.columns.at(word) in self.columns.lexicon.function_words

    def _is_plural(self, name: Name, anaphor: Anaphor) -> bool:
        """Returns whether the name is plural. Without tags, only the pronoun separates "the Blaines" from "James"."""
        if name.is_coordination:
            return self._is_plural_pronoun(anaphor) or not name.is_proper
        if self.columns.xpos[name.head] in ("NNS", "NNPS") and not name.is_proper:
            return True
        is_plural = self._is_plural_noun(name.head)
        return is_plural and (self._is_plural_pronoun(anaphor) or not (name.is_proper or self.columns.xpos[name.head]))

    def _is_plural_noun(self, word: int) -> bool:
        language, lower = self.columns.language, self.columns.lower[word]
        has_ending = language.has_ending(lower, "plural") and not language.has_ending(lower, "not_plural")
        return has_ending or lower in language.words("irregular_plurals") or lower.endswith(("smen", "emen", "people"))

    def _is_plural_pronoun(self, anaphor: Anaphor) -> bool:
        listed = self.pronouns.get(self.columns.lower[anaphor.word])
        return listed is not None and listed.number == Number.PLURAL

    def _class_of(self, name: Name) -> SemanticClass:
        return self.columns.language.class_of(self.columns.lower[name.head])

    def _is_person(self, name: Name) -> bool:
        if name.is_proper:
            return self._gender(name) is not None and not self._class_of(name) and len(name.words) < 3
        return self._class_of(name) == SemanticClass.PERSON and self.columns.lower[name.head] not in ("baby", "child")

    def _gender(self, name: Name) -> Gender | None:
        """Returns the gender that a title, a given name or the head noun shows."""
        words = (*name.title, name.words[0]) if name.is_proper else (name.head,)
        return next(filter(None, (self.columns.language.genders.get(self.columns.lower[word]) for word in words)), None)

    @cached_property
    def _mention_ends(self) -> set[int]:
        return {mention.spans[-1].end for mention in self.columns.document.markables if mention.spans}

    @cached_property
    def _apostrophe(self) -> str:
        """The apostrophe that the text uses."""
        return max("'’", key=lambda mark: sum(mark in form for form in self.columns.form))
