"""Rules for names and nominals."""

from collections.abc import Iterator
from functools import partial

from corefio.sdk import Form, Kind, Mention, Role, SemanticClass
from corefio_resolvers.sieve.entities import Entities, Link

_ANAPHORIC_FORMS = (Form.DEFINITE, Form.DEMONSTRATIVE)
_SENTENCES_IF_VAGUE = 4
_SENTENCES_TO_A_HEAD = 15


def same_string(entities: Entities) -> Iterator[Link]:
    """The same words but for determiners, where the later is a name or definite."""
    yield from entities.matches(_referring(entities), lambda each: each.string, partial(_may_be_anaphoric, entities))


def alias(entities: Entities) -> Iterator[Link]:
    """The same name but for titles and endings; an acronym; a person's first or last name alone."""
    names = [each for each in _referring(entities) if each.name and not each.is_coordination]

    def agree(anaphor: Mention, antecedent: Mention) -> bool:
        return entities.of[anaphor].agrees_with(entities.of[antecedent])

    def adds_nothing(anaphor: Mention, antecedent: Mention) -> bool:
        is_person = anaphor.semantic_class == SemanticClass.PERSON
        return agree(anaphor, antecedent) and (is_person or anaphor.modifiers <= entities.of[antecedent].modifiers)

    def abbreviates(anaphor: Mention, antecedent: Mention) -> bool:
        return (" " in anaphor.name) != (" " in antecedent.name)

    def shortens(anaphor: Mention, antecedent: Mention) -> bool:
        is_person = antecedent.semantic_class in (SemanticClass.PERSON, SemanticClass.UNKNOWN)
        is_part = set(anaphor.name.split()) < set(antecedent.name.split())
        return is_person and is_part and adds_nothing(anaphor, antecedent)

    yield from entities.matches(names, lambda each: each.name, adds_nothing)
    yield from entities.matches([each for each in names if each.acronym], lambda each: each.acronym, abbreviates)
    yield from entities.matches(names, lambda each: each.head_word, shortens)
    yield from entities.matches(names, lambda each: each.first_name, shortens)


def same_head(entities: Entities) -> Iterator[Link]:
    """A definite phrase with the head and number of an earlier one, and no modifier that its entity lacks."""

    def fits(anaphor: Mention, antecedent: Mention) -> bool:
        return (
            _may_be_anaphoric(entities, anaphor, antecedent)
            and anaphor.sentence - antecedent.sentence <= _SENTENCES_TO_A_HEAD
            and anaphor.modifiers <= entities.of[antecedent].modifiers
            and (entities.given or _possessor(entities, anaphor) in (None, _possessor(entities, antecedent)))
        )

    yield from entities.matches(_referring(entities), _head, fits)


def loose_head(entities: Entities) -> Iterator[Link]:
    """With gold mentions only: the same head and number, whatever the modifiers, unless both are names."""

    def fits(anaphor: Mention, antecedent: Mention) -> bool:
        return Kind.NOMINAL in (anaphor.kind, antecedent.kind) and anaphor.form != Form.INDEFINITE

    if entities.given:
        yield from entities.matches(entities.phrases, _head, fits)


def apposition(entities: Entities) -> Iterator[Link]:
    """An appositive and what it stands beside, as MUC and GUM have it, and OntoNotes does not."""
    for mention in entities.phrases:
        if mention.role == Role.APPOSITIVE and (other := entities.by_head.get(entities.syntax.head[mention.head])):
            yield mention, other


def predication(entities: Entities) -> Iterator[Link]:
    """A predicate noun and its subject, as MUC and GUM have it, and OntoNotes does not."""
    syntax = entities.syntax
    for mention in entities.phrases:
        if mention.role == Role.PREDICATE and not any(
            syntax.deprel[child] == "case" for child in syntax.children[mention.head]
        ):
            clause = syntax.head[mention.head] if syntax.deprel[mention.head] == "xcomp" else mention.head
            subjects = (word for word in syntax.children[clause] if syntax.deprel[word].startswith("nsubj"))
            if subject := entities.by_head.get(next(subjects, -1)):
                yield mention, subject


def _head(mention: Mention) -> object:
    return mention.head_word, mention.number, mention.is_coordination


def _referring(entities: Entities) -> list[Mention]:
    """A predicted phrase may not be an appositive, a part of a longer name, or a bare number or quantifier."""
    if entities.given:
        return entities.phrases
    upos, governor = entities.syntax.upos, entities.syntax.head
    return [
        each
        for each in entities.phrases
        if each.role != Role.APPOSITIVE
        and not (each.role == Role.MODIFIER and upos[governor[each.head]] == "PROPN")
        and (upos[each.head] in ("NOUN", "PROPN") or each.semantic_class == SemanticClass.DATE)
    ]


def _may_be_anaphoric(entities: Entities, anaphor: Mention, antecedent: Mention) -> bool:
    """A name or a definite phrase may refer back; a demonstrative points no further than a few sentences."""
    if entities.given or anaphor.form == Form.NAME:
        return True
    distance = anaphor.sentence - antecedent.sentence
    is_vague = anaphor.form == Form.DEMONSTRATIVE or antecedent.form == Form.BARE
    return anaphor.form in _ANAPHORIC_FORMS and (not is_vague or distance <= _SENTENCES_IF_VAGUE)


def _possessor(entities: Entities, mention: Mention) -> str | None:
    first = entities.by_head.get(mention.start)
    return first.string if first and first.form == Form.POSSESSIVE_PRONOUN else None
