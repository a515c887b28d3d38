"""The marks that we append to the label of a phrase, like a function tag: `NP-SBJ-COREF:e4@0:2`.

A mark is `-KEY:value`, optionally followed by `@` and ranges of leaves. Leaves are both words and traces. They are
counted from the first leaf of the phrase, and the end is exclusive. A mark without ranges covers the whole phrase. So a
mention need not be a constituent or end in its sentence, and neither the brackets nor the tags change.
"""

import re
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote

NO_TAG = "_"
FLAT = "flat"
"""The value of TREE on a tree that only holds the words of an unparsed sentence."""
ABSENT = "absent"
"""The value of TREE on a bracket that only holds the name of a document without sentences."""

BANNER = "ptb.banner"
"""A convention that holds the `*x*` lines at the start of the file."""
SPELLINGS = "ptb.spellings"
"""A convention that lists the words that the file escaped more than it had to, one on each line."""
SOURCE = "ptb.source"
"""A convention that holds the text that the document was read from, so that it can be written back as it was."""
LONE_LEAF = ("( *)", "( 0)")
"""The trees that have one leaf and no labelled phrase. Their marks are on the tag of that leaf."""


class Key(StrEnum):
    DOC = "DOC"
    PART = "PART"
    TREE = "TREE"
    COREF = "COREF"
    WORD = "WORD"
    TAG = "TAG"


MARK_START = re.compile(f"-(?:{'|'.join(Key)}):")
_RANGE = "[0-9]{1,9}:[0-9]{1,9}"
_MARK = re.compile(rf"([A-Z]+):([^@]*)(?:@({_RANGE}(?:,{_RANGE})*))?")
_NEEDS_QUOTING = re.compile(r"[^\w./]")


class LabelMark(NamedTuple):
    key: Key
    value: str
    ranges: tuple[tuple[int, int], ...] = ()

    def __str__(self) -> str:
        value = _NEEDS_QUOTING.sub(lambda found: "%" + found[0].encode().hex("%").upper(), self.value)
        ranges = ",".join(f"{start}:{end}" for start, end in self.ranges)
        return f"-{self.key}:{value}@{ranges}" if ranges else f"-{self.key}:{value}"


def split_label(label: str) -> tuple[str, list[LabelMark]]:
    """Returns the label without its marks, and the marks. Raises ValueError if one is misspelled."""
    found = MARK_START.search(label)
    if not found:
        return label, []
    return label[: found.start()], [_parsed(text) for text in label[found.start() + 1 :].split("-")]


def _parsed(text: str) -> LabelMark:
    found = _MARK.fullmatch(text)
    if not found:
        raise ValueError(text)
    edges = [int(edge) for edge in re.split("[:,]", found[3])] if found[3] else []
    return LabelMark(
        Key(found[1]), unquote(found[2], errors="strict"), tuple(zip(edges[::2], edges[1::2], strict=True))
    )
