"""Cohen's κ, and the tables from which it is computed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise

from corefio.scoring.matching import Matching, ScoredMention
from corefio.scoring.matching.overlaps import links

CrossTable = Counter[tuple[Hashable, Hashable]]
"""How many items the two annotations gave each pair of labels."""


def kappa(table: CrossTable) -> float | None:
    """Returns (observed − chance) / (1 − chance). It is None if there are no items, and 1 if all are agreed."""
    if not (items := table.total()):
        return None
    rows: Counter[Hashable] = Counter()
    columns: Counter[Hashable] = Counter()
    for (row, column), count in table.items():
        rows[row] += count
        columns[column] += count
    agreed = sum(table[label, label] for label in rows)
    chance = sum(count * columns[label] for label, count in rows.items())
    return 1.0 if agreed == items else (agreed * items - chance) / (items**2 - chance)


def confusion_matrix(table: CrossTable) -> dict[str, dict[str, int]]:
    """Returns the table as a square matrix, with a row for each of the first annotation's labels."""
    labels = sorted({label for pair in table for label in pair}, key=str)
    return {str(row): {str(column): table[row, column] for column in labels} for row in labels}


def span_table(matching: Matching) -> CrossTable:
    """Counts which sides mark each candidate: every run of words within a sentence, and any other marked span."""
    words = matching.key_side.text_positions()
    breaks = {0} | {
        side.of_word(sentence.start)[0][0]
        for side in (matching.key_side, matching.response_side)
        for sentence in side.document.sentences
        if sentence.start < sentence.end
    }
    starts = [bisect_left(words, position) for position in sorted(breaks)]
    runs = sum(links(end - start + 1) for start, end in pairwise([*starts, len(words)]))
    only_key, only_response = matching.unpaired()
    marked_runs = sum(
        1
        for mention in (*matching.key, *only_response)
        if len(mention.markable.spans) == 1 and breaks.isdisjoint(range(mention.spans[0][0] + 1, mention.spans[-1][1]))
    )
    return _yes_or_no(len(matching.pairs), len(only_key), len(only_response), max(0, runs - marked_runs))


def word_table(matching: Matching) -> CrossTable:
    """Counts which sides have each word inside a mention."""
    words = set(matching.key_side.text_positions())
    not_in_key, not_in_response = _outside(matching.key, words), _outside(matching.response, words)
    neither = len(not_in_key & not_in_response)
    only_key, only_response = len(not_in_response) - neither, len(not_in_key) - neither
    return _yes_or_no(len(words) - only_key - only_response - neither, only_key, only_response, neither)


def attribute_table(matching: Matching, name: str) -> CrossTable:
    """Counts an attribute's values on the mentions that both sides have. A missing attribute is a value too."""
    return Counter(
        (key.markable.attributes.get(name, ""), response.markable.attributes.get(name, ""))
        for key, response in matching.pairs.items()
    )


def _outside(mentions: Iterable[ScoredMention], words: set[int]) -> set[int]:
    return words.difference(*[range(start, end) for mention in mentions for start, end in mention.spans])


def _yes_or_no(both: int, only_a: int, only_b: int, neither: int) -> CrossTable:
    return Counter({(True, True): both, (True, False): only_a, (False, True): only_b, (False, False): neither})
