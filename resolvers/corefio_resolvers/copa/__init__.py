"""Coreference by cutting a hypergraph, after COPA (Cai and Strube, 2010)."""

from corefio_resolvers.copa.resolver import Copa

__all__ = ["Copa"]
