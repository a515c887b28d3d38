"""Agreement between annotations of the same texts."""
