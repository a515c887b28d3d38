"""Works out what the offsets into a raw text count. Python counts characters, but JavaScript counts UTF-16 units."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from corefio.formats import Aspect
from corefio.formats.jsonlines import conventions
from corefio.formats.toolkit import Piece, Report, Utf16Offsets, WordOffsets
from corefio.model import Span

Mention = tuple[int, ...]
"""The start and the end of a mention."""

HOW_TO_COUNT = "count the characters of text from 0, with the end exclusive"

# Only scripts that put spaces between words can show that an offset lies inside a word. An accent may be a
# character of its own.
_SPACED_LETTER = r"(?:[^\W_\u0e00-\u109f\u1780-\u17ff\u2e80-\U0010ffff]|[\u0300-\u036f])"
_INSIDE_A_WORD = re.compile(f"(?<={_SPACED_LETTER}){_SPACED_LETTER}")
_SEPARATORS = ",;:，。、；：！？"


def is_inside_a_word(text: str, offset: int) -> bool:
    return _INSIDE_A_WORD.match(text, offset) is not None


def count_misfits(text: str, mentions: Sequence[Mention]) -> int:
    """Counts the mentions that leave the text, cut a word, or start or end with a space or a comma."""
    return len([mention for mention in mentions if not _fits(text, mention[0], mention[-1])])


def _fits(text: str, start: int, end: int) -> bool:
    if not 0 <= start < end <= len(text) or is_inside_a_word(text, start) or is_inside_a_word(text, end):
        return False
    return not any(edge.isspace() or edge in _SEPARATORS for edge in (text[start], text[end - 1]))


def from_units(text: str, mentions: Sequence[Mention]) -> list[Mention]:
    """Converts mentions from UTF-16 units to characters."""
    units = Utf16Offsets(text)
    return [tuple(units.to_characters(mention)) for mention in mentions]


def as_annotated(text: str, mentions: Sequence[Mention], piece: Piece, report: Report) -> str:
    """Returns the text with its accents as they were when it was annotated. Normalising them shifts all later offsets.

    The text changes only if a mention cuts a word or leaves the text, and every mention fits the other form.
    """
    if text.isascii() or not all(_cuts_a_word(text, reading) for reading in (mentions, from_units(text, mentions))):
        return text
    for form, earlier in (("NFC", normalize("NFC", text)), ("NFD", normalize("NFD", text))):
        if not (count_misfits(earlier, mentions) and count_misfits(earlier, from_units(earlier, mentions))):
            cause = f"the offsets count accented letters as Unicode's {form} spells them, unlike the text"
            report.warn(piece.line, cause, "the text is read that way")
            report.passed_over(Aspect.TEXT, f"the spelling of accents, which is changed to {form}")
            return earlier
    return text


def _cuts_a_word(text: str, mentions: Sequence[Mention]) -> bool:
    return any(not 0 <= edge <= len(text) or is_inside_a_word(text, edge) for mention in mentions for edge in mention)


def detect_offsets(
    text: str, mentions: Sequence[Mention], quotes: Sequence[str | None], default: str = conventions.CHARACTERS
) -> str:
    """Returns what the mentions count: CHARACTERS or UTF_16. It is `default` unless the other clearly fits better.

    `quotes` holds the text of each mention, where the line gives it. Quotes decide before anything else.
    """
    if not Utf16Offsets(text):
        return default
    readings = {conventions.CHARACTERS: mentions, conventions.UTF_16: from_units(text, mentions)}
    (alternative,) = readings.keys() - {default}
    if any(quotes):
        misfits = {name: len(misquoted(text, reading, quotes)) for name, reading in readings.items()}
    else:
        misfits = {name: count_misfits(text, reading) for name, reading in readings.items()}
    is_better = misfits[alternative] < misfits[default] and 2 * misfits[alternative] <= misfits[default]
    return alternative if is_better else default


def misquoted(text: str, mentions: Sequence[Mention], quotes: Sequence[str | None]) -> list[tuple[str, str]]:
    """Returns each quote that differs from the text at its mention's offsets, together with that text."""
    pairs = ((quote, text[mention[0] : mention[-1]]) for mention, quote in zip(mentions, quotes, strict=False))
    # Label Studio spells a line end in a quote as a backslash and an n.
    return [
        (quote, marked)
        for quote, marked in pairs
        if quote is not None and quote.replace("\\n", " ").split() != marked.replace("\\n", " ").split()
    ]


def check_bounds(text: str, mentions: Sequence[Mention], piece: Piece, report: Report) -> None:
    """Raises an error that names each mention which is not within the text."""
    for mention in mentions:
        if len(mention) != 2 or not 0 <= mention[0] < mention[1] <= len(text):
            cause = f"the mention {list(mention)} is not within the {len(text):,} characters of text"
            report.error(piece.line, cause, f"{HOW_TO_COUNT}; for offsets in words, give the words as tokens")
    report.check()


def word_span(mention: Mention, words: WordOffsets, piece: Piece, report: Report) -> Span | None:
    """Returns the words of a mention. A mention of white space alone is reported and left out."""
    span = words.span(*mention)
    if span is None:
        report.warn(piece.line, f"the mention {list(mention)} holds no word and is left out", HOW_TO_COUNT)
        report.passed_over(Aspect.MENTIONS, f"the white space at {list(mention)}")
    return span
