"""Mention ranking (Durrett and Klein 2013; Wiseman et al. 2015) with learned mention detection, in numpy.

`pipeline` has the steps from a document to its links, `training` fits them, and `resolver` joins them to the SDK.
The ranker is frozen: it is kept for the models that users have stored.
"""

from corefio_resolvers.ranker.resolver import Ranker

__all__ = ["Ranker"]
