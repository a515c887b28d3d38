"""The tokens of a line: words in the Treebank's spelling, and traces among them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from corefio.formats.toolkit.sgml import TAG, decode
from corefio.language.treebank_escapes import BRACKETS, unescape
from corefio.model.tokens import TRACE_TAG

NULL = "0"
"""The null complementiser, or the number."""
AMBIGUOUS = frozenset({NULL, "*"})
"""The leaves that can be either traces or words. Only a tree shows which for certain."""
SPELLINGS = "ontonotes.spellings"
"""A convention that lists the leaves that a file spelled differently from us, such as `AT&T`, separated by spaces."""
BARE_NULLS = "ontonotes.nulls"
"""A convention that is present if the file left its `0` traces unmarked, as OntoNotes does."""
NO_BREAK_SPACE = "\xa0"
"""This space is part of a word, as in `40 000`."""
LEAF = re.compile(r"[^ \t\n]+")
TRACE = re.compile(r"\*(?:(?:PRO|pro|T|OP|U|\?|EXP|ICH|RNR|PPA|NOT|0)\*)?(?:[-=]\d+)*+", re.ASCII)

_BRACKETS = {bracket: escape for escape, bracket in BRACKETS.items()}
_ESCAPES = {**_BRACKETS, "<": "-LAB-", ">": "-RAB-", "&": "-AMP-", "*": "\\*"}
_ESCAPING = str.maketrans(_ESCAPES)
_SGML_MEANINGS = {_ESCAPES[character]: character for character in "<>&"}
_SGML_ESCAPE = re.compile("|".join(_SGML_MEANINGS))
_AMBIGUOUS_IN_A_TREE = re.compile(r"\(([^\s()]++)\s++[0*]\s*+\)")
_BEFORE_A_NUMBER = frozenset({"", "$", "#", "-", "--", "–", ":", "/", "=", "to", "from", "of", "at", "between"})
_AFTER_A_NUMBER = frozenset({"", "%", "percent", "degrees", "-", "--", "–", ":", "/", ".", ",", "to"})


@lru_cache(maxsize=4096)
def word(leaf: str) -> str:
    return _SGML_ESCAPE.sub(lambda found: _SGML_MEANINGS[found[0]], unescape(decode(leaf)))


def spelling(form: str) -> str | None:
    """Returns the leaf for a word, or None if no plain leaf would be read back as that word."""
    if form.isalnum():
        return form
    leaf = form.translate(_ESCAPING)
    return (
        leaf if LEAF.fullmatch(leaf) and word(leaf) == form and not {"\0", "\r", NO_BREAK_SPACE} & set(leaf) else None
    )


def source_spellings(conventions: Mapping[str, str]) -> dict[str, str]:
    """Returns the recorded leaf of each word, except leaves that could be mistaken for a tag or a trace."""
    recorded = LEAF.findall(conventions.get(SPELLINGS, ""))
    return {
        word(leaf): leaf for leaf in recorded if leaf.isprintable() and "<" not in leaf and not TRACE.fullmatch(leaf)
    }


def seems_a_trace(before: str, after: str) -> bool:
    """Returns whether a `0` between these two leaves is likely to stand for an unspoken "that"."""
    return before not in _BEFORE_A_NUMBER and after not in _AFTER_A_NUMBER


def count_ambiguous(sgml: str) -> int:
    return sum(map(AMBIGUOUS.__contains__, LEAF.findall(TAG.sub(" ", sgml))))


def traces_in_trees(brackets: str) -> list[bool]:
    """Returns, for each ambiguous leaf of these trees, whether it is a trace."""
    return [tag == TRACE_TAG for tag in _AMBIGUOUS_IN_A_TREE.findall(brackets)]
