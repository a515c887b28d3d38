"""Carries mentions, chains and links over to the frame's words."""

from bisect import bisect_right
from functools import partial
from operator import attrgetter
from typing import Any

from corefio.corpus.merging.alignment import Alignment
from corefio.corpus.merging.zeros import ZeroIndices
from corefio.formats import Aspect, Losses
from corefio.formats.losses.reduction import drop
from corefio.model import END_CUT, START_CUT, Document, Markable, joined
from corefio.model.coreference import cuts_in

_CUTS = (START_CUT, END_CUT)


def coreference(
    frame: Document,
    donor: Document,
    alignment: Alignment,
    frame_zeros: ZeroIndices,
    donor_zeros: ZeroIndices,
    losses: Losses,
) -> dict[str, Any]:
    """Returns the markables, chains and links of the side that has any, as fields of a document."""
    if not donor.markables:
        return {"markables": [markable.replace(**_zeros(markable, frame_zeros)) for markable in frame.markables]}
    moved = {markable.id: _moved(markable, alignment, donor_zeros) for markable in donor.markables}
    vanished = [markable for markable in donor.markables if not (moved[markable.id].spans or moved[markable.id].zeros)]
    donor = drop(donor, vanished, Aspect.MENTIONS, losses)
    for markable in donor.markables:
        if any(cuts_in(moved[markable.id].attributes)) and not any(cuts_in(markable.attributes)):
            losses.add(Aspect.TOKENIZATION, donor.text_of(markable))
    if frame.zeros and not any(zero.kind == "empty" for zero in donor.zeros):
        moved = {id: _with_inner_empty_nodes(markable, frame, frame_zeros) for id, markable in moved.items()}
    return {
        "markables": [moved[markable.id] for markable in donor.markables],
        "chains": donor.chains,
        "links": donor.links,
    }


def _with_inner_empty_nodes(markable: Markable, frame: Document, zero_indices: ZeroIndices) -> Markable:
    """Adds the empty nodes between a mention's words. A side that has no empty nodes cannot mean a gap there."""
    zeros_up_to = partial(bisect_right, frame.zeros, key=attrgetter("position"))
    inner = [
        zero_indices[zero]
        for start, end in markable.spans
        for zero in range(zeros_up_to(start), zeros_up_to(end - 1))
        if frame.zeros[zero].kind == "empty"
    ]
    return markable.replace(zeros=sorted({*markable.zeros, *inner})) if inner else markable


def _moved(markable: Markable, alignment: Alignment, zero_indices: ZeroIndices) -> Markable:
    if alignment.is_word_for_word:
        return markable.replace(**_zeros(markable, zero_indices)) if markable.zeros else markable
    spans, cuts = alignment.marked(markable.spans, cuts_in(markable.attributes))
    attributes = {name: value for name, value in markable.attributes.items() if name not in _CUTS}
    attributes |= {name: str(cut) for name, cut in zip(_CUTS, cuts, strict=True) if cut > 0}
    head = alignment.spans(joined([(markable.head, markable.head + 1)])) if markable.head is not None else ()
    words = {word for start, end in spans for word in range(start, end)}
    heads = (word for start, end in head for word in range(start, end) if word in words)
    minimal = (moved for moved in map(alignment.spans, markable.minimal) if moved and joined(spans + moved) == spans)
    return markable.replace(
        spans=spans,
        head=next(heads, None),
        minimal=tuple(minimal),
        attributes=attributes,
        **_zeros(markable, zero_indices),
    )


def _zeros(markable: Markable, zero_indices: ZeroIndices) -> dict[str, Any]:
    head = None if markable.head_zero is None else zero_indices.get(markable.head_zero)
    return {"zeros": sorted(zero_indices[zero] for zero in markable.zeros if zero in zero_indices), "head_zero": head}
