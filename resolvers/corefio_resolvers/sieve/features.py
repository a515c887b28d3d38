"""What the sieve's rules conclude, as features. With them, a classifier of pairs sees whole entities.

Raise their version with any change to the usual rules.
"""

from typing import NamedTuple

import numpy as np

from corefio.sdk import Mentions, Pairs, feature
from corefio_resolvers._arrays import Booleans, Integers
from corefio_resolvers.sieve.resolver import Sieve


@feature
def sieve_links(pairs: Pairs) -> Booleans:
    """A rule links just these two."""
    return np.equal(pairs.mentions.derived(_verdicts).antecedent[pairs.anaphor], pairs.antecedent)


@feature
def sieve_same_entity(pairs: Pairs) -> Booleans:
    entity = pairs.mentions.derived(_verdicts).entity
    return np.equal(entity[pairs.antecedent], entity[pairs.anaphor])


@feature
def sieve_resolves_anaphor(pairs: Pairs) -> Booleans:
    """A rule links the anaphor, to this antecedent or to another."""
    return np.greater_equal(pairs.mentions.derived(_verdicts).antecedent[pairs.anaphor], 0)


@feature
def sieve_entity_size(pairs: Pairs) -> Integers:
    """How many mentions the antecedent's entity has."""
    entity = pairs.mentions.derived(_verdicts).entity
    return np.bincount(entity)[entity[pairs.antecedent]]


SIEVE_FEATURES = (sieve_links, sieve_same_entity, sieve_resolves_anaphor, sieve_entity_size)


class _Verdicts(NamedTuple):
    """The place of each mention's antecedent or -1, and of one member that stands for its entity."""

    antecedent: Integers
    entity: Integers


def _verdicts(mentions: Mentions) -> _Verdicts:
    entities, reasons = Sieve().sieved(mentions)
    place: dict[object, int] = {mention: number for number, mention in enumerate(mentions)}
    antecedent = np.full(len(mentions), -1)
    for reason in reasons:
        earlier, later = sorted((place[reason.anaphor], place[reason.antecedent]))
        antecedent[later] = earlier
    leaders = [place[entities.of[each].members[0] if each in entities.of else each] for each in mentions]
    return _Verdicts(antecedent, np.array(leaders, np.int64))
