"""Mentions with their properties, and the ways of finding candidates for them."""
