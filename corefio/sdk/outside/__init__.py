"""Answers of outside models, in characters or in bracketed text, made into predictions."""
