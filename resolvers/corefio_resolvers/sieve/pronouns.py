"""The rule of the sieve for third-person pronouns, which uses agreement and salience."""

from collections.abc import Iterator
from math import log2

from corefio.sdk import Form, Gender, Kind, Mention, Number, Role, SemanticClass
from corefio_resolvers.sieve.entities import AnaphoricLink, SieveEntities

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
_MOST_SALIENCE = max(_SALIENCE_OF_ROLE.values()) + _PER_DOUBLING_OF_ENTITY * log2(_LARGEST_ENTITY)
_CO_ARGUMENTS = frozenset({"obj", "iobj", "obl"})
_TIMES = (SemanticClass.DATE, SemanticClass.TIME)


def pronouns(entities: SieveEntities) -> Iterator[AnaphoricLink]:
    """Links a pronoun to the most salient mention that agrees. Subjects, recent and frequent entities are salient."""
    mentions = [mention for mention in entities.mentions if mention.person == 3]
    for index, pronoun in enumerate(mentions):
        if pronoun.is_pronoun and (entities.has_gold_mentions or pronoun.form != Form.DEMONSTRATIVE_PRONOUN):
            earlier = mentions[max(0, index - _MENTIONS_BACK) : index]
            if antecedent := _most_salient(entities, pronoun, earlier):
                yield pronoun, antecedent


def _most_salient(entities: SieveEntities, pronoun: Mention, earlier: list[Mention]) -> Mention | None:
    best, best_salience = None, 0.0
    pronoun_entity = entities.entity_of[pronoun]
    # "He" and "she" look further back than "it" and "they", which have more candidates nearby.
    reach = entities.reach * (4 if pronoun.semantic_class == SemanticClass.PERSON else 1)
    for distance, candidate in enumerate(reversed(earlier)):
        sentences_back = pronoun.sentence - candidate.sentence
        if sentences_back > reach:
            break
        # Most candidates are too far back to win, and need not be looked at.
        at_most = _MOST_SALIENCE + _PER_SENTENCE_BACK * sentences_back + _PER_MENTION_BACK * distance
        if best is not None and at_most < best_salience:
            continue
        if pronoun_entity.agrees_with(entities.entity_of[candidate]) and _may_bind(entities, pronoun, candidate):
            salience = _salience(entities, pronoun, candidate) + _PER_MENTION_BACK * distance
            if best is None or salience > best_salience:
                best, best_salience = candidate, salience
    return best


def _may_bind(entities: SieveEntities, pronoun: Mention, candidate: Mention) -> bool:
    """Returns whether syntax allows this antecedent.

    An antecedent never contains its pronoun. The antecedent of a reflexive is in the same sentence. The antecedent of
    any other pronoun is not the subject of that pronoun's verb.
    """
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


def _salience(entities: SieveEntities, pronoun: Mention, candidate: Mention) -> float:
    entity = entities.entity_of[candidate]
    doubts = 1 if entity.number == Number.UNKNOWN or candidate.semantic_class in _TIMES else 0
    if pronoun.semantic_class == SemanticClass.PERSON and entity.gender == Gender.UNKNOWN:
        doubts += 1 if candidate.kind == Kind.NAME else 3
    return (
        _SALIENCE_OF_ROLE[candidate.role]
        + _PER_DOUBLING_OF_ENTITY * log2(min(len(entity.members), _LARGEST_ENTITY))
        + _PER_SENTENCE_BACK * (pronoun.sentence - candidate.sentence)
        + _PER_DOUBT * doubts
    )
