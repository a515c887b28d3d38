"""Past these a reader refuses at once. Real corpora stay far below them."""

MAX_NESTING = 500
"""Brackets or tags open at one time."""
MAX_DOCUMENT_CHARACTERS = 200_000_000
"""The length of one document as it is written in its file. A file may hold any number of documents."""
MAX_PROBLEMS = 1000
"""Errors reported for one document before the reader gives it up."""
