"""The hypergraph of a document. Each instance of a relation between mentions is a hyperedge."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from corefio.sdk import Form, Mentions, Pairs, candidate_pairs
from corefio_resolvers._arrays import Booleans, Floats, Integers, ranks
from corefio_resolvers.copa.relations import DISTANCES, GROUP_RELATIONS, PAIR_RELATIONS, pair_relations

KINDS = [
    *((relation, relation) for relation in GROUP_RELATIONS),
    *(
        (relation, f"{relation}, anaphor {form}, distance {distance}")
        for relation in PAIR_RELATIONS
        for form in Form
        for distance in DISTANCES
    ),
]
"""The relation and the name of each kind of edge. Each kind has its own weight."""


class Hypergraph(NamedTuple):
    """The hyperedges, stored as links from each member to the previous member, sorted by the `later` mention."""

    earlier: Integers
    later: Integers
    kind: Integers
    edge: Integers
    """A number that the links of one hyperedge share."""

    @classmethod
    def of(cls, mentions: Mentions) -> Self:
        """Builds the hypergraph of these mentions."""
        earlier, later, kind, key = map(np.concatenate, zip(*_groups(mentions), *_pairs(mentions), strict=True))
        edge = np.where(kind < len(GROUP_RELATIONS), key * len(GROUP_RELATIONS) + kind, -1 - np.arange(len(kind)))
        return cls(earlier, later, kind, edge).select(np.argsort(later, kind="stable"))

    def select(self, chosen: Booleans | Integers | slice) -> Self:
        return type(self)(*(column[chosen] for column in self))

    def thinned(self, weights: Floats, most: int) -> Self:
        """Keeps only the `most` heaviest two-member edges from each mention to earlier ones. Nearer ones win ties."""
        pairs = np.flatnonzero(self.kind >= len(GROUP_RELATIONS))
        pairs = pairs[np.argsort(-self.earlier[pairs], kind="stable")]
        is_kept = np.ones(len(self.kind), bool)
        is_kept[pairs] = ranks(self.later[pairs], -weights[self.kind[pairs]]) < most
        return self.select(is_kept)

    def links(self, mentions: Mentions) -> Pairs:
        return Pairs(mentions, self.earlier, self.later)


def _groups(mentions: Mentions) -> Iterator[tuple[Integers, ...]]:
    for kind, keys_of in enumerate(GROUP_RELATIONS.values()):
        keys = keys_of(mentions)
        order = np.argsort(keys, kind="stable")
        is_linked = (np.diff(keys[order]) == 0) & (keys[order[1:]] != 0)
        earlier, later = order[:-1][is_linked], order[1:][is_linked]
        yield earlier, later, np.full(len(later), kind), keys[later]


def _pairs(mentions: Mentions) -> Iterator[tuple[Integers, ...]]:
    for pairs in candidate_pairs(mentions).batches():
        relations, form = pair_relations(pairs), pairs.of_anaphor("form")
        for number, name in enumerate(PAIR_RELATIONS):
            holds, distance = relations[name]
            kind = len(GROUP_RELATIONS) + ((number * len(Form) + form) * len(DISTANCES) + distance)[holds]
            yield pairs.antecedent[holds], pairs.anaphor[holds], kind, np.zeros_like(kind)
