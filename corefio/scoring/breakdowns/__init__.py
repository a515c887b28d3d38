"""A score in parts: by groups of documents, or by groups of mentions."""

from corefio.scoring.breakdowns.scorer import Breakdown, score_by

__all__ = ["Breakdown", "score_by"]
