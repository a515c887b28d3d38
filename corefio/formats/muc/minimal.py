"""MIN: the smallest part of a mention that a response must cover, given as a string to find in the mention."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from corefio.language.spacing import squeezed
from corefio.language.tokenizer import TokenizedText
from corefio.model import Span

MAX_ALTERNATIVES = 100
"""The limit on the alternatives in one MIN, because each needs a search of the mention."""

Minimal = tuple[tuple[Span, ...], ...]


def spelled(minimal: Minimal, words: TokenizedText) -> str:
    """Returns the value of MIN. MIN cannot have gaps, so each alternative runs from its first word to its last."""
    texts = [words.text[words.starts[spans[0].start] : words.ends[spans[-1].end - 1]] for spans in minimal]
    return "|".join([" ".join(text.split()) for text in texts])


def located(value: str, forms: Sequence[str], first: int) -> Minimal:
    """Returns the words of each alternative that is found in `forms`. The first of `forms` is word number `first`."""
    if value in forms:
        word = first + forms.index(value)
        return ((Span(word, word + 1),),)
    wanted = tuple(value.split())
    if wanted and forms.count(wanted[0]) == 1:
        start = forms.index(wanted[0])
        if forms[start : start + len(wanted)] == wanted:
            return ((Span(first + start, first + start + len(wanted)),),)
    parts = [squeezed(form) for form in forms]
    text, edges = "".join(parts), list(accumulate(map(len, parts), initial=0))
    alternatives = [value] if squeezed(value) in text else dict.fromkeys(value.split("|"))
    found = (_find(squeezed(alternative), text, edges) for alternative in alternatives)
    return tuple((Span(first + span[0], first + span[1]),) for span in found if span)


def _find(wanted: str, text: str, edges: list[int]) -> tuple[int, int] | None:
    """Returns the words that a MIN covers. It tries whole words first, then parts of words, then ignoring case."""
    if not wanted:
        return None
    start = text.find(wanted)
    if start >= 0:
        for edge in edges[bisect_left(edges, start) :]:
            last = bisect_left(edges, edge + len(wanted))
            if last < len(edges) and edges[last] == edge + len(wanted) and text.startswith(wanted, edge):
                start = edge
                break
    elif len(text.lower()) == len(text) and len(wanted.lower()) == len(wanted):
        start = text.lower().find(wanted.lower())
    return (bisect_right(edges, start) - 1, bisect_left(edges, start + len(wanted))) if start >= 0 else None
