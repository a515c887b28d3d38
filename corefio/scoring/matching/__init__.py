"""Which mention of the response stands for which mention of the key."""

from corefio.scoring.matching.matcher import ROLES, Matching, match, match_documents
from corefio.scoring.matching.mentions import ScoredMention

__all__ = ["ROLES", "Matching", "ScoredMention", "match", "match_documents"]
