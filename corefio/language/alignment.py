"""Aligns documents that have the same text but split it into different words."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from corefio.language.markup import markup_of
from corefio.language.spacing import squeezed
from corefio.language.treebank_escapes import ESCAPES
from corefio.model import Document
from corefio.support.errors import CorefioError

_CONTEXT = 4
_TREEBANK_SPELLINGS = {
    **ESCAPES,
    "-LAB-": "<",
    "-RAB-": ">",
    "-AMP-": "&",
    **dict.fromkeys(("``", '"', "“", "”", "„"), "''"),
    **dict.fromkeys("`‘’", "'"),
}
_TREEBANK_SPELLING = re.compile("|".join(map(re.escape, _TREEBANK_SPELLINGS)))


class MismatchError(CorefioError):
    """Two annotations should be of the same text, and are not."""


@dataclass(frozen=True, slots=True)
class Spelling:
    """A document's text without spaces. Each word covers the characters from `starts[word]` to `ends[word]`."""

    text: str
    starts: list[int]
    ends: list[int]


def common_spelling(documents: Sequence[Document], roles: Sequence[str]) -> list[Spelling]:
    """Returns a spelling of each document such that all have the same text.

    If there is none, the error shows the first difference. `roles` names the documents in it, as "the key" does.
    """
    attempts: list[tuple[int, int, Spelling, Spelling]] = []
    for spell in (squeezed, _unescaped):
        first, *others = [_spellings(document, spell) for document in documents]
        for wanted in first:
            closest = [max(choices, key=lambda choice: _agreement(wanted, choice)) for choices in others]
            differing = [(side, spelling) for side, spelling in enumerate(closest, 1) if spelling.text != wanted.text]
            if not differing:
                return [wanted, *closest]
            side, found = differing[0]
            attempts.append((_agreement(wanted, found), side, wanted, found))
    offset, side, wanted, found = max(attempts, key=lambda attempt: attempt[0])
    raise MismatchError(
        f"the texts of {documents[0].full_name} differ: {roles[0]} has {_around(documents[0], wanted, offset)} where "
        f"{roles[side]} has {_around(documents[side], found, offset)}",
        "give both sides the same text; only its tokens and spacing may differ",
    )


def same_word(first: str, second: str) -> bool:
    """Returns whether two words are the same, apart from Treebank escapes and the style of quotation marks."""
    return first == second or _unescaped(first) == _unescaped(second)


def _unescaped(form: str) -> str:
    plain = _TREEBANK_SPELLING.sub(lambda found: _TREEBANK_SPELLINGS[found[0]], squeezed(form))
    return unicodedata.normalize("NFD", plain)


def _spellings(document: Document, spell: Callable[[str], str]) -> list[Spelling]:
    """Returns the ways to spell a document: word by word, with its multiword tokens, and with its markup."""
    forms = [spell(form) for form in document.tokens.form]
    spellings = [_joined(forms)]
    multiword_tokens = document.multiword_tokens
    if fused := [token for token in multiword_tokens if spell(token.form) != "".join(forms[token.start : token.end])]:
        for token in fused:
            forms[token.start : token.end] = [spell(token.form)] + [""] * (token.end - token.start - 1)
        surface = _joined(forms)
        for token in fused:
            # "del" cannot be divided between "de" and "el", so each word covers all of it.
            surface.starts[token.start : token.end] = [surface.starts[token.start]] * (token.end - token.start)
        spellings.append(surface)
    if markup_of(document):
        text, tokens = document.text or "", document.tokens
        edges = [edge for word in zip(tokens.start or (), tokens.end or (), strict=True) for edge in word]
        gaps_and_words = _joined([spell(text[start:end]) for start, end in pairwise([0, *edges, len(text)])])
        spellings.append(Spelling(gaps_and_words.text, gaps_and_words.starts[1::2], gaps_and_words.ends[1::2]))
    return spellings


def _joined(forms: Sequence[str]) -> Spelling:
    offsets = [0, *accumulate(map(len, forms))]
    return Spelling("".join(forms), offsets[:-1], offsets[1:])


def _agreement(first: Spelling, second: Spelling) -> int:
    """Returns the offset of the first difference. If there is none, it is past the end of the text."""
    if first.text == second.text:
        return len(first.text) + 1
    pairs = enumerate(zip(first.text, second.text, strict=False))
    return next((offset for offset, (left, right) in pairs if left != right), min(len(first.text), len(second.text)))


def _around(document: Document, spelling: Spelling, offset: int) -> str:
    """Describes the word at this offset for an error message."""
    forms = document.tokens.form
    word = next((word for word, end in enumerate(spelling.ends) if end > offset), len(forms))
    context = " ".join(forms[max(0, word - _CONTEXT) : word + _CONTEXT + 1])
    if word == len(forms):
        return f"nothing more (after {context!r})"
    return f"{forms[word]!r} (word {word + 1}, in {context!r})"
