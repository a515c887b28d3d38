"""One annotation from several, by majority vote."""

from corefio.analysis.adjudication.votes import Adjudication, adjudicate

__all__ = ["Adjudication", "adjudicate"]
