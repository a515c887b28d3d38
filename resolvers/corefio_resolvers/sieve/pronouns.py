"""Third-person pronouns, by agreement and salience."""

from collections.abc import Iterator
from math import log2

from corefio.sdk import Form, Gender, Kind, Mention, Number, Role, SemanticClass
from corefio_resolvers.sieve.entities import Entities, Link

_MENTIONS_BACK = 50
_SALIENCE_OF_ROLE = {
    Role.SUBJECT: 3.0,
    Role.OBJECT: 1.6,
    Role.POSSESSOR: 1.6,
    Role.OBLIQUE: 0.4,
    Role.PREDICATE: 0.4,
    Role.MODIFIER: -3.0,
    Role.APPOSITIVE: -3.0,
    Role.OTHER: 0.0,
}
_PER_SENTENCE_BACK = -1.6
_PER_MENTION_BACK = -0.2
_PER_DOUBLING_OF_ENTITY = 0.55
_LARGEST_ENTITY = 8
_PER_DOUBT = -2.0
_CO_ARGUMENTS = frozenset({"obj", "iobj", "obl"})
_TIMES = (SemanticClass.DATE, SemanticClass.TIME)


def pronouns(entities: Entities) -> Iterator[Link]:
    """A pronoun takes the most salient earlier mention that agrees: a subject, recent, and often mentioned."""
    mentions = [each for each in entities.mentions if each.person == 3]
    for place, pronoun in enumerate(mentions):
        if pronoun.is_pronoun and (entities.given or pronoun.form != Form.DEMONSTRATIVE_PRONOUN):
            earlier = mentions[max(0, place - _MENTIONS_BACK) : place]
            if antecedent := _most_salient(entities, pronoun, earlier):
                yield pronoun, antecedent


def _most_salient(entities: Entities, pronoun: Mention, earlier: list[Mention]) -> Mention | None:
    best, most = None, 0.0
    own = entities.of[pronoun]
    # "He" and "she" reach further than "it" and "they", which have more candidates.
    reach = entities.reach * (4 if pronoun.semantic_class == SemanticClass.PERSON else 1)
    for distance, candidate in enumerate(reversed(earlier)):
        if pronoun.sentence - candidate.sentence > reach:
            break
        if own.agrees_with(entities.of[candidate]) and _may_bind(entities, pronoun, candidate):
            salience = _salience(entities, pronoun, candidate) + _PER_MENTION_BACK * distance
            if best is None or salience > most:
                best, most = candidate, salience
    return best


def _may_bind(entities: Entities, pronoun: Mention, candidate: Mention) -> bool:
    """No antecedent surrounds its pronoun. A reflexive's is in its sentence, and no other's is its verb's subject."""
    if candidate.end > pronoun.start:
        return False
    syntax = entities.syntax
    is_co_argument = (
        candidate.role == Role.SUBJECT
        and syntax.deprel[pronoun.head] in _CO_ARGUMENTS
        and syntax.head[candidate.head] == syntax.head[pronoun.head] >= 0
    )
    if pronoun.form == Form.REFLEXIVE_PRONOUN:
        return candidate.sentence == pronoun.sentence and candidate.role <= Role.OBJECT
    return not is_co_argument


def _salience(entities: Entities, pronoun: Mention, candidate: Mention) -> float:
    entity = entities.of[candidate]
    doubts = int(entity.number == Number.UNKNOWN or candidate.semantic_class in _TIMES)
    if pronoun.semantic_class == SemanticClass.PERSON and entity.gender == Gender.UNKNOWN:
        doubts += 1 if candidate.kind == Kind.NAME else 3
    return (
        _SALIENCE_OF_ROLE[candidate.role]
        + _PER_DOUBLING_OF_ENTITY * log2(min(len(entity.members), _LARGEST_ENTITY))
        + _PER_SENTENCE_BACK * (pronoun.sentence - candidate.sentence)
        + _PER_DOUBT * doubts
    )
