"""The settings of the co-training resolver."""

from typing import Literal

from pydantic import Field

from corefio import sdk


class CoTrainingSettings(sdk.Settings):
    features: sdk.Names = Field(("extended", "sieve", "own"), min_length=1)
    """What the views choose from. Features, or their sets: resolve, soon, muller, extended, sieve, own, all."""
    filters: sdk.FilterNames = ()
    """Reasons to discard a pair: indefinite_anaphor, nested, class_clash, not_third_person, pronoun_disagreement; or
    muller for all five."""
    sampling: sdk.Sampling = "all"
    """The labelled pairs to learn from and to measure on. The unlabelled ones are all kept."""
    near: int = Field(20, ge=1, le=1000)
    """How many of the mentions just before it each one meets."""
    far: int = Field(6, ge=0, le=1000)
    """How many distant mentions it meets for each way of being alike."""
    mention_threshold: float = Field(0.25, ge=0, le=1)
    """The least likelihood of a predicted mention, by the learned filter."""
    by_kind: bool = True
    """A model for each of pronouns, names, definite noun phrases and other phrases; or one for all."""
    labels: int = Field(30_000, ge=1, le=10**9)
    """L, the most labelled pairs that a model starts from, drawn at random."""
    rounds: int = Field(100, ge=0, le=100_000)
    """The most rounds of co-training."""
    positives: int | None = Field(None, ge=0, le=10**6)
    """p, the positive pairs that each tree labels in a round. By default the paper's, 1."""
    negatives: int | None = Field(None, ge=0, le=10**6)
    """n, the negative ones. By default the paper's: 1 for pronouns, 33 for names, 30 for the rest."""
    pool: int | None = Field(None, ge=1, le=10**7)
    """The unlabelled pairs that the trees choose from. By default the paper's: 10 for pronouns, 120 for the rest."""
    keep: Literal["best", "last"] = "best"
    """The round whose trees are saved: the best on held-out pairs, which may be round 0, or the last."""
    min_leaf: int = Field(20, ge=1, le=10**9)
    """The fewest training pairs in a leaf."""
    seed: int = Field(0, ge=0, lt=2**32)
    """For the draws of labelled and unlabelled pairs."""
    linking: sdk.Linking = "best"
    """Link to the closest or the best antecedent above the threshold, or to all of them."""
    threshold: float = Field(0.25, ge=0, le=1)
    """The probability above which a pair may be linked."""
