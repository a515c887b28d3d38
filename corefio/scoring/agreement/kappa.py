"""Cohen's κ, and the tables that it is taken from."""

from collections import Counter
from collections.abc import Hashable, Set
from itertools import pairwise

from corefio.scoring.matching import Matching
from corefio.scoring.matching.overlaps import links
from corefio.scoring.matching.spans import positions

Table = Counter[tuple[Hashable, Hashable]]
"""How many items the two annotations gave each pair of labels."""


def kappa(table: Table) -> float | None:
    """(observed − chance) / (1 − chance). None if there are no items; 1 if all have one label."""
    if not (items := table.total()):
        return None
    rows: Counter[Hashable] = Counter()
    columns: Counter[Hashable] = Counter()
    for (one, other), count in table.items():
        rows[one] += count
        columns[other] += count
    agreed = sum(table[label, label] for label in rows)
    chance = sum(count * columns[label] for label, count in rows.items())
    return 1.0 if agreed == items else (agreed * items - chance) / (items**2 - chance)


def confusion_matrix(table: Table) -> dict[str, dict[str, int]]:
    """The table as a square matrix, with a row for each of the first annotation's labels."""
    labels = sorted({label for pair in table for label in pair}, key=str)
    return {str(row): {str(column): table[row, column] for column in labels} for row in labels}


def span_table(matching: Matching) -> Table:
    """Which sides take each run of words within a sentence, or whatever else either marked, for a mention."""
    words = _words(matching)
    breaks = {0} | {
        side.of_word(sentence.start)[0][0]
        for side in (matching.key_side, matching.response_side)
        for sentence in side.document.sentences
        if sentence.start < sentence.end
    }
    starts = [index for index, position in enumerate(sorted(words)) if position in breaks]
    runs = sum(links(end - start + 1) for start, end in pairwise([*starts, len(words)]))
    only_key, only_response = matching.unpaired()
    marked_runs = sum(
        len(mention.markable.spans) == 1 and breaks.isdisjoint(range(mention.spans[0][0] + 1, mention.spans[-1][1]))
        for mention in (*matching.key, *only_response)
    )
    return _yes_or_no(len(matching.pairs), len(only_key), len(only_response), max(0, runs - marked_runs))


def word_table(matching: Matching) -> Table:
    """Which sides have each word inside a mention."""
    words = _words(matching)
    key, response = (
        words & {position for mention in side for position in positions(mention.spans)}
        for side in (matching.key, matching.response)
    )
    return _yes_or_no(len(key & response), len(key - response), len(response - key), len(words - key - response))


def attribute_table(matching: Matching, name: str) -> Table:
    """The values of an attribute on the mentions that both sides have. To lack it is a value too."""
    return Counter(
        (key.markable.attributes.get(name, ""), response.markable.attributes.get(name, ""))
        for key, response in matching.pairs.items()
    )


def _words(matching: Matching) -> Set[int]:
    side = matching.key_side
    count = len(side.document.tokens)
    return set(positions(side.of_words(((0, count),)))) if count else set()


def _yes_or_no(both: int, only_one: int, only_other: int, neither: int) -> Table:
    return Counter({(True, True): both, (True, False): only_one, (False, True): only_other, (False, False): neither})
