"""Merges the empty nodes and traces of two versions of a text into one sequence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corefio.corpus.merging.alignment import Alignment
from corefio.formats import Losses
from corefio.model import Document, Zero
from corefio.model.descriptions import describe_zero
from corefio.model.losses import ZERO_ASPECTS
from corefio.support.streams import with_repeat_numbers

ZeroIndices = dict[int, int]
"""Maps the index of a zero on one side to its index in the merged sequence."""

_Place = tuple[int, str, int]
"""A zero's position among the words, its kind, and its number among the zeros of that position and kind."""
_PARENT = re.compile(r"([0-9]{1,9})(:[^|]*)")


def merged_zeros(
    frame: Document, donor: Document, alignment: Alignment, losses: Losses
) -> tuple[list[Zero], ZeroIndices, ZeroIndices]:
    """Returns the merged zeros, and the new indices of each side's.

    Zeros of one kind at one place are the same zero. The donor's are added if the frame has none of their kind.
    """
    frame_places = list(_places([(zero.position, zero.kind) for zero in frame.zeros]))
    donor_places = list(_places([(alignment.position(zero.position), zero.kind) for zero in donor.zeros]))
    if frame.zeros and not set(donor_places) <= set(frame_places):
        # CRAC's text for language models has each zero after its parent, wherever CoNLL-U had it.
        by_parent = dict(
            zip(_places([(_parent(zero, frame), zero.kind) for zero in frame.zeros]), frame_places, strict=True)
        )
        parents = _places([(alignment.position(_parent(zero, donor)), zero.kind) for zero in donor.zeros])
        donor_places = _preferring([by_parent.get(parent) for parent in parents], donor_places)
    zeros = dict(zip(frame_places, frame.zeros, strict=True))
    # A tree has a leaf for each trace, so none can be added beside it.
    settled = {zero.kind for zero in frame.zeros} | ({"trace"} if frame.trees else set())
    for place, zero in zip(donor_places, donor.zeros, strict=True):
        if zero.kind not in settled and frame.tokens:
            zeros[place] = _moved(zero, place[0], frame, donor, alignment)
        elif place not in zeros:
            losses.add(ZERO_ASPECTS[zero.kind], describe_zero(zero))
    order = sorted(zeros, key=lambda place: (zeros[place].sentence, zeros[place].position))
    number_of = {place: number for number, place in enumerate(order)}
    frame_indices, donor_indices = (
        {old: number_of[place] for old, place in enumerate(places) if place in number_of}
        for places in (frame_places, donor_places)
    )
    return [zeros[place] for place in order], frame_indices, donor_indices


def _places(gaps: list[tuple[int, str]]) -> Iterator[_Place]:
    return ((*gap, number) for gap, number in with_repeat_numbers(gaps))


def _preferring(matched: list[_Place | None], fallbacks: list[_Place]) -> list[_Place]:
    """Returns each zero's matched place, or else its fallback. If another zero took that, it gets an unused place."""
    taken = set(matched)
    free = (
        (position, kind, -count if (position, kind, count) in taken else count) for position, kind, count in fallbacks
    )
    return [found or place for found, place in zip(matched, free, strict=True)]


def _parent(zero: Zero, document: Document) -> int:
    """Returns the position just after the zero's parent, or the zero's own position if it has no parent."""
    sentence, found = document.sentences[zero.sentence], _PARENT.match(zero.deps)
    return min(sentence.start + int(found[1]), sentence.end) if found else zero.position


def _moved(zero: Zero, position: int, frame: Document, donor: Document, alignment: Alignment) -> Zero:
    opens_sentence = zero.position == donor.sentences[zero.sentence].start
    neighbour = position if opens_sentence else position - 1
    sentence = frame.sentence_index(min(max(neighbour, 0), len(frame.tokens) - 1))
    moved = replace(zero, position=position, sentence=sentence)
    # The zero's heads count words within its sentence, so they stay valid only if the sentence is unchanged.
    if alignment.sentences.get(sentence) == zero.sentence:
        return moved
    span, found = frame.sentences[sentence], _PARENT.match(zero.deps)
    parent = alignment.position(_parent(zero, donor))
    return replace(
        moved, head="", deps=f"{parent - span.start}{found[2]}" if found and span.start < parent <= span.end else ""
    )
