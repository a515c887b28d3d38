"""A word-level resolver for any language, on a frozen pretrained encoder. Only running it imports torch."""

from corefio_resolvers.neural.resolver import Neural

__all__ = ["Neural"]
