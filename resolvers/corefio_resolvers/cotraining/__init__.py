"""Two decision trees that label pairs for each other, after Müller, Rapp and Strube (2002)."""

from corefio_resolvers.cotraining.resolver import CoTraining

__all__ = ["CoTraining"]
