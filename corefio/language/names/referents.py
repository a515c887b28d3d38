"""Collects what a chain's pronouns and entity types show about the thing that it refers to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corefio.language.names.columns import Columns, remembered
from corefio.language.pronouns import pronouns_of
from corefio.language.properties import Form, Gender
from corefio.model import Markable

_SUBJECT_OF_GENDER = {Gender.MASCULINE: "he", Gender.FEMININE: "she", Gender.NEUTER: "it", Gender.UNKNOWN: "they"}
PRONOUN_CLASSES = {
    word: _SUBJECT_OF_GENDER[pronoun.gender]
    for word, pronoun in pronouns_of("en").items()
    if pronoun.person == 3 and pronoun.form != Form.DEMONSTRATIVE_PRONOUN
}
"""Each English third-person pronoun, and its subject form."""
_PARTICLES = frozenset("的のはがをにもと")
"""Chinese and Japanese particles, which a resolver may take into the mention before them."""
_SPEAKER = frozenset({"i", "me", "my"})


@dataclass(frozen=True)
class Referent:
    """The evidence of one chain. `classes` counts its pronouns by `PRONOUN_CLASSES`, and `pronouns` are their words."""

    pronouns: frozenset[int]
    classes: Counter[str]
    is_one_person: bool
    is_thing: bool
    entity_type: str
    """The commonest of the mentions' types, such as "person", or "" if they have none."""

    @classmethod
    def of(cls, mentions: Sequence[Markable], columns: Columns) -> "Referent":
        words = [word for mention in mentions if (word := pronoun_word(mention, columns)) is not None]
        forms = [columns.lower[word] for word in words] if columns.code == "en" else []
        classes = Counter([PRONOUN_CLASSES[form] for form in forms if form in PRONOUN_CLASSES] or None)
        personal = classes.get("he", 0) + classes.get("she", 0) + len([form for form in forms if form in _SPEAKER])
        types = [type for mention in mentions if mention.attributes and (type := mention.type)]
        is_one_person = personal > classes.get("it", 0) + classes.get("they", 0)
        is_thing = not is_one_person and ("it" in classes or 2 * types.count("person") < len(types))
        entity_type = max(dict.fromkeys(types), key=types.count) if types else ""
        return cls(frozenset(words), classes, is_one_person, is_thing, entity_type)

    @property
    def is_person(self) -> bool:
        """Whether its pronouns or its entity type show a person. The type alone does not say how many."""
        return self.is_one_person or (self.entity_type == "person" and not self.classes["they"])

    @property
    def is_singular(self) -> bool:
        return self.is_one_person or self.classes["it"] > self.classes["they"]


@remembered
def pronoun_word(mention: Markable, columns: Columns) -> int | None:
    """Returns the pronoun's index if the mention is a single pronoun, without punctuation, preposition or particle."""
    if not mention.spans or mention.spans[-1].end - mention.spans[0].start > 3:
        return None
    words = [word for word in mention.words if not columns.is_punctuation(word)]
    if len(words) == 2 and columns.form[words[1]] in _PARTICLES:
        del words[1]
    if len(words) == 2 and (columns.upos[words[0]] == "ADP" or columns.lower[words[0]] in columns.lexicon.prepositions):
        del words[0]
    return words[0] if len(words) == 1 and columns.is_pronoun(words[0]) else None
