"""People's names, which UD takes to have no inner structure."""

from collections.abc import Sequence

from corefio.spacy.ud.words import Word


def flatten_name(last: Word, parts: Sequence[Word]) -> None:
    """Make the first of `parts`, which depend on `last`, the head of the name."""
    first, *others = parts
    last.yield_to(first, "flat")
    for part in others:
        part.attach(first, "flat")
