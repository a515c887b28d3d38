"""Mention ranking (Durrett and Klein 2013; Wiseman et al. 2015) with learned mention detection, in numpy.

`stages` has the steps from a document to its links, `training` fits them, and `resolver` joins them to the SDK.
"""

from corefio_resolvers.ranker.resolver import Ranker

__all__ = ["Ranker"]
