"""From blind documents to predictions."""
