"""Features: named, versioned functions over arrays of pairs."""

from corefio.sdk.features.feature import Feature, feature
from corefio.sdk.features.sets import FEATURE_SETS, FEATURES, FeatureSet

__all__ = ["FEATURES", "FEATURE_SETS", "Feature", "FeatureSet", "feature"]
