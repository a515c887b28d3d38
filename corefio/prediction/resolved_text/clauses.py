"""Splits a text into clauses without a parse. A clause here is a main clause with its subordinate clauses."""

from collections.abc import Sequence
from itertools import accumulate

from corefio.language.function_words import ENGLISH_SUBJECTS
from corefio.language.names.columns import Columns
from corefio.model import Span

_COORDINATORS = frozenset({"and", "but", "so", "yet", "or"})
_SUBJECTS = ENGLISH_SUBJECTS | {"it"}
_LONGEST_LIST_ITEM = 4
_COMMAS = frozenset({",", "，", "、", "—", "–"})
_NEAR = 10
"""In words. A reader does not mind a name that comes again after more words than this and a comma."""
_REACH = 60


class Clauses:
    """Numbers the clauses of a text, and says which words are too close together for a name to be repeated."""

    def __init__(self, columns: Columns, quotations: Sequence[Span]) -> None:
        self._columns = columns
        starts = {sentence.start for sentence in columns.document.sentences}
        # A quoted word or two is a part of the clause around it.
        starts.update(edge for span in quotations if columns.is_punctuation(span.end - 2) for edge in span)
        steps = (1 if word in starts or _starts_clause(word, columns) else 0 for word in range(len(columns)))
        self.numbers = list(accumulate(steps))

    def are_close(self, earlier: int, later: int) -> bool:
        """Returns whether two words are in one clause. In a long clause, a comma and many words separate them too."""
        if self.numbers[earlier] != self.numbers[later]:
            return False
        return later - earlier <= _NEAR or _COMMAS.isdisjoint(self._columns.lower[earlier:later])

    def close_words(self, word: int) -> list[int]:
        """Returns the words that are close before this word, and the rest of its clause."""
        before = range(max(0, word - _REACH), word)
        after = range(word, min(len(self.numbers), word + _REACH))
        close = [earlier for earlier in before if self.are_close(earlier, word)]
        return close + [later for later in after if self.numbers[later] == self.numbers[word]]


def _starts_clause(word: int, columns: Columns) -> bool:
    if columns.lower[word] in (";", ":"):
        return True
    if columns.lower[word] not in _COORDINATORS or columns.code != "en":
        return False
    if columns.at(word - 1) != ",":
        return columns.at(word + 1) in _SUBJECTS and columns.lower[word] in ("and", "but")
    ends_list = "," in columns.lower[max(0, word - _LONGEST_LIST_ITEM - 2) : word - 1]
    return columns.at(word + 1) in _SUBJECTS or (not ends_list and _has_subject(word + 1, columns))


def _has_subject(word: int, columns: Columns) -> bool:
    """Returns whether a noun phrase starts here, rather than a further verb of the same subject."""
    return word < len(columns) and (columns.lower[word] in columns.lexicon.determiners or columns.form[word].istitle())
