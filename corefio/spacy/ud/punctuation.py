"""Punctuation as UD attaches it: to the phrase that it sets off, so that a subtree never ends in half a pair."""

from collections.abc import Iterator, Sequence

from corefio.spacy.ud.words import Word

_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"', "“": "”", "„": '“"', "‘": "’", "``": "''", "»": "«", "«": "»"}


def attach_punctuation(words: Sequence[Word]) -> None:
    """`words` are one whole tree, in text order."""
    marks = {word for word in words if word.relation == "punct" and word.head}
    for word in words:
        while word.head in marks:
            word.attach(word.head.head)
    root = next(word for word in words if not word.head)
    before = _neighbours(words, marks)
    after = _neighbours(words[::-1], marks)
    for mark in marks:
        left, right = before[mark], after[mark]
        mark.attach(_phrase_set_off(mark, left, right) if left and right else root)
    for opening, closing in _pairs(words, marks):
        inside = [word for word in words[opening + 1 : closing] if word not in marks]
        if inside:
            head = min(inside, key=lambda word: sum(1 for _ in word.lineage()))
            words[opening].attach(head)
            words[closing].attach(head)


def _neighbours(words: Sequence[Word], marks: set[Word]) -> dict[Word, Word | None]:
    """For each mark, the last other word before it."""
    found: dict[Word, Word | None] = {}
    last = None
    for word in words:
        if word in marks:
            found[word] = last
        else:
            last = word
    return found


def _phrase_set_off(mark: Word, left: Word, right: Word) -> Word:
    """Of the widest phrases that end before the mark and start after it, the one that depends on the other side."""
    above_left, above_right = list(left.lineage()), list(right.lineage())
    ending = [word for word in above_left if word not in above_right and word.index < mark.index]
    starting = [word for word in above_right if word not in above_left and word.index > mark.index]
    if ending and starting:
        common = next(word for word in above_left if word in above_right)
        return ending[-1] if common.index > mark.index else starting[-1]
    return (ending or starting or [left])[-1]


def _pairs(words: Sequence[Word], marks: set[Word]) -> Iterator[tuple[int, int]]:
    unclosed: list[int] = []
    for place, word in enumerate(words):
        if word not in marks:
            continue
        if unclosed and word.form in _CLOSERS[words[unclosed[-1]].form]:
            yield unclosed.pop(), place
        elif word.form in _CLOSERS:
            unclosed.append(place)
