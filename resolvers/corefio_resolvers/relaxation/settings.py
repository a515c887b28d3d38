"""The settings of the relaxation resolver."""

from typing import Literal

from pydantic import Field

from corefio import sdk
from corefio_resolvers.relaxation.groups import LARGEST_GROUP
from corefio_resolvers.relaxation.labelling import InitialState


class RelaxationSettings(sdk.Settings):
    features: sdk.Names = Field(("extended", "sieve", "own"), min_length=1)
    """Features, or their sets: resolve, soon, muller, extended, sieve, own, all. -name leaves one out."""
    constraints: str = ""
    """A file of your own constraints. The model keeps them."""
    near: int = Field(20, ge=1, le=1000)
    """How many of the mentions just before it each one meets."""
    far: int = Field(6, ge=0, le=1000)
    """How many distant mentions it meets for each way of being alike."""
    mention_threshold: float = Field(0.15, ge=0, le=1)
    """The least likelihood of a predicted mention, by the learned filter."""
    split: Literal["anaphor", "pair"] = "anaphor"
    """Grow trees for each kind of anaphor, or for each pair of kinds."""
    trees: int = Field(8, ge=0, le=1000)
    """How many trees for each. One is the paper's way; with none, only your own constraints count."""
    min_leaf: int = Field(20, ge=1, le=10**9)
    """The fewest training pairs in a leaf."""
    generalising: float = Field(0.1, ge=0)
    """By what share the pairs that a rule matches may grow, as it drops conditions that do not help its precision."""
    thinning: int | None = Field(None, ge=0)
    """Grow the trees only on negative pairs that differ from a positive one in at most so many features."""
    group_size: int = Field(3, ge=2, le=LARGEST_GROUP)
    """Learn constraints over groups of up to so many mentions."""
    seed: int = Field(0, ge=0, lt=2**32)
    """For the trees, and for the random initial state."""
    balance: float = Field(0.3, ge=0, le=1)
    """Taken off each constraint's precision: higher links less."""
    group_balance: float = Field(0.6, ge=0, le=1)
    """The same for constraints over groups. It is higher because the pairs in a group have already had their say."""
    pruning: int = Field(4, ge=0, le=10**6, multiple_of=2)
    """A mention keeps so many edges, half the most positive and half the most negative; 0 keeps all."""
    reordering: bool = False
    """Put names first, then other nouns, then pronouns, so that entities start from the most informative mentions."""
    initial: InitialState = "new"
    """The probabilities that the iteration starts from."""
    entity_mention: bool = True
    """Use the constraints over three or more mentions."""
    rounds: int = Field(2000, ge=1, le=10**6)
    """The most rounds of the iteration."""
