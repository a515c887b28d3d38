"""Relaxation labelling over weighted constraints, after RelaxCor (Sapena, Padró and Turmo, 2010 to 2013)."""

from corefio_resolvers.relaxation.resolver import Relaxation

__all__ = ["Relaxation"]
