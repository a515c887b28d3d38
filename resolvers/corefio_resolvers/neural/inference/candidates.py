"""The mentions of a passage that are offered for linking: found by the head or given, and the file's zeros."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from corefio import Document, Markable, Span
from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.words import Words
from corefio_resolvers.neural.zeros import nominal_zeros, zero_anchor


class Found(NamedTuple):
    """A mention in the document's own offsets."""

    anchor: int
    markable: Markable
    probability: float


def supplied(document: Document, given: bool) -> list[Found]:
    """What the document itself offers. Until the head has seen a given mention, its anchor is its first word."""
    if given:
        markables = [markable.replace(id="") for markable in document.markables]
    else:
        markables = [Markable("", (), (index,), head_zero=index) for index in nominal_zeros(document)]
    found = []
    for markable in markables:
        anchor = markable.spans[0].start if markable.spans else zero_anchor(document, markable.zeros[0])
        # A zero that nothing links to is a mention only if it was given as one.
        found.append(Found(anchor, markable, 1.0 if given else 0.5))
    return sorted(found, key=lambda each: each.anchor)


def predicted(head: Head, vectors: Tensor, words: Words, logits: Tensor, first: int, origin: int) -> list[Found]:
    """The mentions anchored from the passage's word `first` on. `origin` is where the passage starts in the text."""
    anchors = head.candidates(logits)[first:].nonzero()[:, 0] + first
    anchors = anchors[logits[anchors].argsort(descending=True, stable=True)]
    spans, _, _ = head.spans(vectors, words, anchors)
    heads = torch.maximum(anchors - head.head_word(vectors, words, anchors).argmax(1), spans.start)
    rows = (torch.stack([anchors, spans.start, spans.end, heads], 1) + origin).tolist()
    found = [
        Found(anchor, Markable("", (Span(start, end),), head=head_word), probability)
        for (anchor, start, end, head_word), probability in zip(rows, logits[anchors].sigmoid().tolist(), strict=True)
    ]
    return list(_well_nested(found))


def anchored(
    head: Head, vectors: Tensor, words: Words, logits: Tensor, given: Sequence[Found], origin: int
) -> list[Found]:
    """The given mentions, each with its likeliest anchor and the head that goes with it."""
    overt = [each for each in given if each.markable.spans]
    if not overt:
        return list(given)
    bounds = [local_bounds(each, origin, len(vectors)) for each in overt]
    anchors = []
    for each, (start, end), scores in zip(overt, bounds, head.anchors(vectors, words, logits, bounds), strict=True):
        inside = [word - origin - start for word in each.markable.words if word - origin < end]
        anchors.append(start + inside[int(scores[inside].argmax())])
    back = head.head_word(vectors, words, torch.tensor(anchors, device=vectors.device)).argmax(1).tolist()
    found = [each for each in given if not each.markable.spans]
    for each, anchor, distance in zip(overt, anchors, back, strict=True):
        pointed_at = origin + anchor - distance
        word = pointed_at if pointed_at in each.markable.words else origin + anchor
        found.append(Found(origin + anchor, each.markable.replace(head=word), 1.0))
    return found


def local_bounds(found: Found, origin: int, length: int) -> tuple[int, int]:
    """A mention's outer bounds within a passage. A zero has those of its anchor."""
    spans = found.markable.spans or (Span(found.anchor, found.anchor + 1),)
    return spans[0].start - origin, min(spans[-1].end - origin, length)


def _well_nested(found: Sequence[Found]) -> Iterator[Found]:
    """Of mentions that repeat or cross one another, the first."""
    over: dict[int, list[Span]] = {}
    for each in found:
        start, end = span = each.markable.spans[0]
        others = [*over.get(start, ()), *over.get(end - 1, ())]
        if not any(
            other == span or other.start < start < other.end < end or start < other.start < end < other.end
            for other in others
        ):
            for word in range(start, end):
                over.setdefault(word, []).append(span)
            yield each
