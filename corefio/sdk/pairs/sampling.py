"""Which pairs to discard, how to label the rest, and which of them to learn from."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import AfterValidator

from corefio.errors import unknown_name
from corefio.sdk.arrays import Booleans, Integers
from corefio.sdk.features import extended, muller
from corefio.sdk.mentions.properties import Form, Kind, Property
from corefio.sdk.pairs.pair_arrays import Pairs
from corefio.sdk.settings import Names
from corefio.sdk.training.examples import NO_ENTITY

Sampling = Literal["all", "soon", "muller"]


class PairLabel(Property):
    """The labels of Müller, Rapp and Strube (2002)."""

    N = 0
    """Not coreferent, and nearer than the closest antecedent, or there is none."""
    DN = 1
    """Not coreferent, and beyond the closest antecedent."""
    P = 2
    """The closest antecedent."""
    TP = 3
    """An earlier member of the chain."""


def corefer(pairs: Pairs, entities: Integers) -> Booleans:
    """Whether each pair is of one entity. `entities` is that of the `Example`."""
    return np.equal(entities[pairs.antecedent], entities[pairs.anaphor]) & np.not_equal(
        entities[pairs.anaphor], NO_ENTITY
    )


def pair_labels(pairs: Pairs, entities: Integers) -> Integers:
    """The `PairLabel` of each pair. The closest antecedent is the closest among these pairs."""
    positive = corefer(pairs, entities)
    is_beyond = pairs.antecedent < _closest(pairs, positive)
    return np.where(positive, int(PairLabel.P), int(PairLabel.N)) + is_beyond


def sample(pairs: Pairs, entities: Integers, sampling: Sampling) -> Pairs:
    """The pairs to learn from.

    "soon" keeps each anaphor's closest antecedent and the mentions in between. "muller" keeps P and N: the same, and
    also the pairs of mentions that have no antecedent.
    """
    if sampling not in get_args(Sampling):
        raise unknown_name("way of sampling", sampling, get_args(Sampling))
    if sampling == "all":
        return pairs
    closest = _closest(pairs, corefer(pairs, entities))
    return pairs.select((pairs.antecedent >= closest) & ((closest >= 0) | (sampling == "muller")))


def _closest(pairs: Pairs, positive: Booleans) -> Integers:
    closest = np.full(len(pairs.mentions), -1)
    np.maximum.at(closest, pairs.anaphor[positive], pairs.antecedent[positive])
    return closest[pairs.anaphor]


def _indefinite_anaphor(pairs: Pairs) -> Booleans:
    return np.isin(pairs.of_anaphor("form"), (Form.INDEFINITE, Form.BARE))


def _class_clash(pairs: Pairs) -> Booleans:
    classes = pairs.mentions.derived(muller.broad_classes)
    one, other = classes[pairs.antecedent], classes[pairs.anaphor]
    are_known = np.minimum(one, other) != muller.BroadClass.UNKNOWN
    result: Booleans = are_known & (one != other) & (np.maximum(*pairs.both("kind")) != Kind.PRONOUN)
    return result


def _not_third_person(pairs: Pairs) -> Booleans:
    return np.less(np.minimum(*pairs.both("person")), 3)


def _pronoun_disagreement(pairs: Pairs) -> Booleans:
    return np.equal(pairs.of_anaphor("kind"), Kind.PRONOUN) & np.logical_not(extended.agrees(pairs))


PAIR_FILTERS: Mapping[str, Callable[[Pairs], Booleans]] = {
    "indefinite_anaphor": _indefinite_anaphor,
    "nested": extended.nested,
    "class_clash": _class_clash,
    "not_third_person": _not_third_person,
    "pronoun_disagreement": _pronoun_disagreement,
}
"""Müller, Rapp and Strube's five reasons to discard a pair. "muller" names them all."""


def _known_filters(names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if name != "muller" and name not in PAIR_FILTERS:
            raise unknown_name("pair filter", name, ["muller", *PAIR_FILTERS])
    return names


FilterNames = Annotated[Names, AfterValidator(_known_filters)]
"""The type of a setting that lists pair filters."""


def filter_pairs(pairs: Pairs, filters: Iterable[str]) -> Pairs:
    """The pairs that none of the named `PAIR_FILTERS` discards."""
    for name in _known_filters(tuple(filters)):
        for discards in PAIR_FILTERS.values() if name == "muller" else [PAIR_FILTERS[name]]:
            pairs = pairs.select(~discards(pairs))
    return pairs
