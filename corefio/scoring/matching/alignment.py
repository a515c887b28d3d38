"""Puts several annotations of a text on one line of positions, so that mentions can be compared as sets of numbers.

If all sides have the same number of words, a position is a word. Otherwise the text is cut wherever any side starts a
word, and a position is one of those pieces. Every zero of every side has a position too.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from corefio.language.alignment import common_spelling, same_word
from corefio.model import Document, Markable, joined
from corefio.model.coreference import cuts_in
from corefio.scoring.matching.spans import Spans, positions
from corefio.support.errors import warn

# The zeros at one offset come in this order.
_ZERO_AFTER_A_WORD, _ZERO_OPENING_A_SENTENCE = range(2)
_ZeroKey = tuple[int, int, int]
"""A zero's offset, whether it opens a sentence, and its number among the zeros there."""


@dataclass(frozen=True, slots=True)
class _Offsets:
    """Where each word starts and ends, counted in words or in characters."""

    starts: Sequence[int]
    ends: Sequence[int]

    def before(self, word: int) -> int:
        return self.ends[word - 1] if word else 0

    def of(self, spans: Spans) -> list[tuple[int, int]]:
        return [(self.starts[start], self.ends[end - 1]) for start, end in spans]

    def of_markable(self, markable: Markable) -> list[tuple[int, int]]:
        stretches = self.of(markable.spans)
        if stretches and markable.attributes:
            before, after = cuts_in(markable.attributes)
            start, end = stretches[0][0] + before, stretches[-1][1] - after
            return [(max(first, start), min(last, end)) for first, last in stretches] if start < end else stretches
        return stretches


class Placement:
    """Where one document's words and zeros are on the line. In this base class, the positions are the words.

    `role` is what messages call the side, such as "the key".
    """

    def __init__(self, document: Document, role: str) -> None:
        self.document = document
        self.role = role

    def of_words(self, spans: Spans) -> Spans:
        return spans

    def of_word(self, word: int) -> Spans:
        return ((word, word + 1),)

    def of_markable(self, markable: Markable) -> Spans:
        return markable.spans

    def of_zero(self, zero: int) -> Spans:
        raise IndexError(zero)

    def zeros_of(self, markable: Markable) -> Sequence[int]:
        """Returns the markable's zeros that count as part of it."""
        return ()

    def words_at(self, spans: Spans) -> list[int]:
        """Returns the document's words that lie at these positions, in whole or in part."""
        return [word for start, end in spans for word in range(start, end)]

    def text_positions(self) -> Sequence[int]:
        """Returns all positions but those of zeros, in order."""
        return range(len(self.document.tokens))


class _PlacementWithZeros(Placement):
    """The positions are the words and, between them, the zeros of all sides."""

    def __init__(
        self,
        document: Document,
        role: str,
        offsets: _Offsets,
        zeros: Iterable[_ZeroKey],
        line: "_PieceNumbers",
        counts_empty_nodes: bool,
    ) -> None:
        super().__init__(document, role)
        self._offsets = offsets
        self._line = line
        self._counts_empty_nodes = counts_empty_nodes
        self._zeros = [line.of_zero[zero] for zero in zeros]

    def of_words(self, spans: Spans) -> Spans:
        if len(spans) == 1:
            [(start, end)] = spans
            return self._line.of_pieces(start, end)
        return joined(span for words in spans for span in self._line.of_pieces(*words))

    def of_word(self, word: int) -> Spans:
        position = self._line.of_piece[word]
        return ((position, position + 1),)

    def of_markable(self, markable: Markable) -> Spans:
        if markable.zeros:
            return self._with_zeros(self.of_words(markable.spans) if markable.spans else (), markable)
        return self.of_words(markable.spans)

    def of_zero(self, zero: int) -> Spans:
        return ((self._zeros[zero], self._zeros[zero] + 1),)

    def zeros_of(self, markable: Markable) -> Sequence[int]:
        if not (markable.spans and markable.zeros):
            return markable.zeros
        zeros = self.document.zeros
        return [zero for zero in markable.zeros if self._counts_empty_nodes and zeros[zero].kind == "empty"]

    def words_at(self, spans: Spans) -> list[int]:
        return self._line.pieces_at(spans)

    def text_positions(self) -> Sequence[int]:
        return self._line.of_piece

    def _with_zeros(self, text: Spans, markable: Markable) -> Spans:
        spans = [*text]
        for zero in self.zeros_of(markable):
            spans += self.of_zero(zero)
        return joined(spans) if len(spans) > 1 else tuple(spans)


class _PlacementByCharacters(_PlacementWithZeros):
    """The sides cut the text into different words, so the positions are pieces of words, and the zeros."""

    def of_words(self, spans: Spans) -> Spans:
        return self._line.of_stretches(self._offsets.of(spans))

    def of_word(self, word: int) -> Spans:
        return self.of_words(((word, word + 1),))

    def of_markable(self, markable: Markable) -> Spans:
        return self._with_zeros(self._line.of_stretches(self._offsets.of_markable(markable)), markable)

    def words_at(self, spans: Spans) -> list[int]:
        starts, ends = self._offsets.starts, self._offsets.ends
        cuts = map(self._line.cuts.__getitem__, self._line.pieces_at(spans))
        return sorted(set().union(*(range(bisect_right(ends, cut), bisect_right(starts, cut)) for cut in cuts)))

    def text_positions(self) -> Sequence[int]:
        count = len(self.document.tokens)
        return positions(self.of_words(((0, count),))) if count else ()


class _PieceNumbers:
    """Numbers the pieces of text and the zeros. A piece starts at a cut, and a zero comes before the piece there."""

    def __init__(self, cuts: Sequence[int], zeros: Iterable[_ZeroKey]) -> None:
        self.cuts = cuts
        self.of_zero: dict[_ZeroKey, int] = {}
        self.of_piece: list[int] = []
        for zero in sorted(set(zeros)):
            self._number_pieces(bisect_left(self.cuts, zero[0]))
            self.of_zero[zero] = len(self.of_piece) + len(self.of_zero)
        self._number_pieces(len(self.cuts))
        self._zero_positions = list(self.of_zero.values())

    def _number_pieces(self, end: int) -> None:
        """Gives positions to the pieces before `end`. They come after all the zeros that are numbered so far."""
        self.of_piece += range(len(self.of_piece) + len(self.of_zero), end + len(self.of_zero))

    def of_pieces(self, start: int, end: int) -> Spans:
        """Returns the positions of these pieces. Each zero between them leaves a gap."""
        if start >= end:
            return ()
        first, last = self.of_piece[start], self.of_piece[end - 1]
        zeros_before, zeros_up_to_last = first - start, last - (end - 1)
        if zeros_before == zeros_up_to_last:
            return ((first, last + 1),)
        outside = [first - 1, *self._zero_positions[zeros_before:zeros_up_to_last], last + 1]
        return tuple([(before + 1, after) for before, after in pairwise(outside) if before + 1 < after])

    def of_stretches(self, stretches: Sequence[tuple[int, int]]) -> Spans:
        """Returns the positions of the text between each two offsets."""
        # A word of no characters takes the piece that follows it, so that no mention is empty.
        found = [
            self.of_pieces(bisect_left(self.cuts, start), bisect_left(self.cuts, max(end, start + 1)))
            for start, end in stretches
        ]
        return found[0] if len(found) == 1 else joined(chain.from_iterable(found))

    def pieces_at(self, spans: Spans) -> list[int]:
        pieces: list[int] = []
        for start, end in spans:
            pieces += range(bisect_left(self.of_piece, start), bisect_left(self.of_piece, end))
        return pieces


def align(documents: Sequence[Document], roles: Sequence[str], *, require_same_text: bool = False) -> list[Placement]:
    """Returns a placement for each document, and refuses documents whose texts differ.

    As in the official scorers, documents with the same number of words are aligned word by word, and different words
    only cause a warning. `require_same_text` refuses those too.
    """
    count = len(documents[0].tokens)
    if _can_align_by_word(documents, require_same_text):
        plain = [Placement(document, role) for document, role in zip(documents, roles, strict=True)]
        for side in plain[1:]:
            _warn_of_different_words(plain[0], side)
        if not any(document.zeros for document in documents):
            return plain
        offsets = [_Offsets(range(count), range(1, count + 1))] * len(documents)
        placement, cuts = _PlacementWithZeros, list(range(count))
    else:
        offsets = [_Offsets(spelling.starts, spelling.ends) for spelling in common_spelling(documents, roles)]
        placement, cuts = _PlacementByCharacters, sorted(set().union(*map(_cuts, documents, offsets)))
    zeros = list(map(_zero_keys, documents, offsets))
    line = _PieceNumbers(cuts, chain.from_iterable(zeros))
    counts_empty_nodes = all(map(_follows_corefud, documents))
    return [placement(*side, line, counts_empty_nodes) for side in zip(documents, roles, offsets, zeros, strict=True)]


def _can_align_by_word(documents: Sequence[Document], require_same_text: bool) -> bool:
    first, *others = (document.tokens.form for document in documents)
    if any(len(words) != len(first) for words in others):
        return False
    differing = [words for words in others if words != first]
    if require_same_text:
        return all(all(map(same_word, first, words)) for words in differing)
    if all(document.text is None for document in documents):
        return True
    # Our tokenizer cut the words of an untokenised file, so their number may be equal by chance.
    return not differing or any("".join(words) != "".join(first) for words in differing)


def _follows_corefud(document: Document) -> bool:
    """Tells whether the document has empty nodes or recorded heads.

    One with neither may have come through a format without empty nodes, so its mentions need not contain the key's.
    """
    has_empty_nodes = any(zero.kind == "empty" for zero in document.zeros)
    return has_empty_nodes or any(markable.head is not None for markable in document.markables)


def _cuts(document: Document, offsets: _Offsets) -> Iterable[int]:
    edges = (edge for markable in document.markables for stretch in offsets.of_markable(markable) for edge in stretch)
    return chain(offsets.starts, edges)


def _zero_keys(document: Document, offsets: _Offsets) -> list[_ZeroKey]:
    """Identifies each zero. Among the zeros at one offset, an empty node goes by its id and a trace by its order."""
    keys = []
    seen: dict[tuple[int, int], int] = {}
    for zero in document.zeros:
        opens_sentence = zero.position == document.sentences[zero.sentence].start
        gap = offsets.before(zero.position), _ZERO_OPENING_A_SENTENCE if opens_sentence else _ZERO_AFTER_A_WORD
        seen[gap] = max(seen.get(gap, 0) + 1, zero.ordinal if zero.kind == "empty" else 0)
        keys.append((*gap, seen[gap]))
    return keys


def _warn_of_different_words(first: Placement, second: Placement) -> None:
    key, response = first.document, second.document
    if key.tokens.form == response.tokens.form:
        return
    words = enumerate(zip(key.tokens.form, response.tokens.form, strict=True), 1)
    if differing := [(number, forms) for number, forms in words if not same_word(*forms)]:
        number, (key_word, response_word) = differing[0]
        warn(
            f"the words of {key.full_name} differ in {len(differing):,} of {len(key.tokens):,} places, first at word "
            f"{number}, where {first.role} has {key_word!r} and {second.role} {response_word!r}",
            "mentions are paired by position, so check that both are the same text",
        )
