"""The empty nodes and traces of two annotations as one sequence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from corefio.analysis.merging.alignment import Alignment
from corefio.formats import Aspect, Losses
from corefio.formats.losses.inventory import describe_zero
from corefio.model import Document, Zero

Numbers = dict[int, int]
"""Where each zero of one side is in the merged sequence."""

_Place = tuple[int, str, int]


def merged_zeros(
    frame: Document, other: Document, alignment: Alignment, losses: Losses
) -> tuple[list[Zero], Numbers, Numbers]:
    """Zeros of one kind at one place are the same. The other's are added if the frame has none of their kind."""
    ours = list(_places((zero.position, zero.kind) for zero in frame.zeros))
    theirs = list(_places((alignment.position(zero.position), zero.kind) for zero in other.zeros))
    zeros = dict(zip(ours, frame.zeros, strict=True))
    # A tree has a leaf for each trace, so none can be added beside it.
    settled = {zero.kind for zero in frame.zeros} | ({"trace"} if frame.trees else set())
    for place, zero in zip(theirs, other.zeros, strict=True):
        if zero.kind not in settled and frame.tokens:
            zeros[place] = _moved(zero, place[0], frame, other, alignment)
        elif place not in zeros:
            aspect = Aspect.TRACES if zero.kind == "trace" else Aspect.EMPTY_NODES
            losses.add(aspect, describe_zero(zero))
    order = sorted(zeros, key=lambda place: (zeros[place].sentence, zeros[place].position))
    number_of = {place: number for number, place in enumerate(order)}
    of_frame, of_other = (
        {old: number_of[place] for old, place in enumerate(places) if place in number_of} for places in (ours, theirs)
    )
    return [zeros[place] for place in order], of_frame, of_other


def _places(gaps: Iterable[tuple[int, str]]) -> Iterator[_Place]:
    seen: Counter[tuple[int, str]] = Counter()
    for gap in gaps:
        seen[gap] += 1
        yield *gap, seen[gap]


def _moved(zero: Zero, position: int, frame: Document, other: Document, alignment: Alignment) -> Zero:
    opens_sentence = zero.position == other.sentences[zero.sentence].start
    neighbour = position if opens_sentence else position - 1
    sentence = frame.sentence_index(min(max(neighbour, 0), len(frame.tokens) - 1))
    moved = replace(zero, position=position, sentence=sentence)
    # Its heads are numbers of words within the sentence.
    return moved if alignment.sentences.get(sentence) == zero.sentence else replace(moved, head="", deps="")
