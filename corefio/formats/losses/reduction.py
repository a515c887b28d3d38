"""Reduces a document to what a format holds, and counts the losses."""

from collections.abc import Iterable, Set
from dataclasses import replace
from heapq import heappop, heappush

from corefio.formats.losses.inventory import INVENTORY, count_as_lost
from corefio.model import APPOSITION_ONLY, Document, Markable, Span
from corefio.model.descriptions import describe
from corefio.model.losses import ZERO_ASPECTS, Aspect, Losses


def fit(document: Document, holds: Set[Aspect], losses: Losses) -> Document:
    """Counts each aspect that the format lacks, and returns the document with only the markables that it can hold.

    Zeros that the format lacks are removed, and gaps are closed. Everything else stays, and the writer ignores it.
    """
    for aspect in INVENTORY:
        if aspect not in holds:
            count_as_lost(document, aspect, losses)
    if Aspect.MENTIONS not in holds:
        document = drop(document, document.markables, Aspect.MENTIONS, losses)
    if Aspect.APPOSITION_MARKABLES not in holds:
        carriers = [markable for markable in document.markables if APPOSITION_ONLY in markable.attributes]
        document = drop(document, carriers, Aspect.APPOSITION_MARKABLES, losses)
    if document.zeros:
        document = _fit_zeros(document, holds, losses)
    if Aspect.GAPS not in holds:
        document = _close_gaps(document, losses)
    if Aspect.CROSS_SENTENCE_MENTIONS not in holds:
        document = drop(document, _across_sentences(document), Aspect.CROSS_SENTENCE_MENTIONS, losses)
    return document


def drop(document: Document, markables: Iterable[Markable], kind: Aspect, losses: Losses) -> Document:
    """Returns the document without these markables, and counts each as a loss."""
    dropped = list(markables)
    if dropped:
        losses.add(kind, describe(document, dropped[0]), len(dropped))
    return document.without_markables(markable.id for markable in dropped)


def crossing(spans: Iterable[tuple[int, int]]) -> list[int]:
    """Returns the indices of the spans to leave out so that the rest nest. Of two that cross, the later one goes."""
    left_out = []
    open_ends: list[int] = []
    for start, negated_end, index in sorted((start, -end, index) for index, (start, end) in enumerate(spans)):
        while open_ends and open_ends[0] <= start:
            heappop(open_ends)
        if open_ends and open_ends[0] < -negated_end:
            left_out.append(index)
        else:
            heappush(open_ends, -negated_end)
    return left_out


def keep_zeros(document: Document, kept_indices: Iterable[int], losses: Losses) -> Document:
    """Returns the document with only these zeros. Either all traces stay or none do, because the trees hold them."""
    renumbered = {old: new for new, old in enumerate(kept_indices)}
    if len(renumbered) == len(document.zeros):
        return document
    document = _strip_markables(document, renumbered.keys(), losses)
    zeros = [document.zeros[old] for old in renumbered]
    markables = [
        markable.replace(
            zeros=[renumbered[zero] for zero in markable.zeros],
            head_zero=None if markable.head_zero is None else renumbered[markable.head_zero],
        )
        if markable.zeros
        else markable
        for markable in document.markables
    ]
    has_traces = any(zero.kind == "trace" for zero in zeros)
    trees = [tree.without_traces() if tree and tree.trace_count and not has_traces else tree for tree in document.trees]
    return document.replace(zeros=zeros, markables=markables, trees=trees)


def _fit_zeros(document: Document, holds: Set[Aspect], losses: Losses) -> Document:
    held = [index for index, zero in enumerate(document.zeros) if ZERO_ASPECTS[zero.kind] in holds]
    document = keep_zeros(document, held, losses)
    return document if Aspect.ZERO_MENTIONS in holds else _strip_markables(document, set(), losses)


def _strip_markables(document: Document, kept_indices: Set[int], losses: Losses) -> Document:
    """Removes all other zeros from the markables, and drops the markables that become empty."""
    emptied = [
        markable for markable in document.markables if not markable.spans and kept_indices.isdisjoint(markable.zeros)
    ]
    document = drop(document, emptied, Aspect.ZERO_MENTIONS, losses)
    stripped = {}
    for markable in document.markables:
        if markable.zeros and not all(zero in kept_indices for zero in markable.zeros):
            losses.add(Aspect.ZERO_MENTIONS, f"the zero in: {describe(document, markable)}")
            stripped[markable.id] = markable.replace(
                zeros=[zero for zero in markable.zeros if zero in kept_indices],
                head_zero=markable.head_zero if markable.head_zero in kept_indices else None,
            )
    if not stripped:
        return document
    return document.replace(markables=[stripped.get(markable.id, markable) for markable in document.markables])


def _close_gaps(document: Document, losses: Losses) -> Document:
    gapped = [markable for markable in document.markables if len(markable.spans) > 1]
    if not gapped:
        return document
    losses.add(Aspect.GAPS, " … ".join(map(document.text_of, gapped[0].spans)), len(gapped))
    whole = {markable.id: markable.replace(spans=[Span(*document.bounds(markable))]) for markable in gapped}
    return document.replace(markables=[whole.get(markable.id, markable) for markable in document.markables])


def _across_sentences(document: Document) -> list[Markable]:
    sentence_of: list[int] = []
    for number, sentence in enumerate(document.sentences):
        sentence_of += [number] * (sentence.end - sentence.start)

    def sentences(markable: Markable) -> set[int]:
        of_words = {sentence_of[edge] for start, end in markable.spans for edge in (start, end - 1)}
        return of_words.union(document.zeros[zero].sentence for zero in markable.zeros)

    return [
        markable
        for markable in document.markables
        if (
            len(sentences(markable)) > 1
            if markable.zeros
            else sentence_of[markable.spans[0][0]] != sentence_of[markable.spans[-1][1] - 1]
        )
    ]


def without_wordless_sentences(document: Document, losses: Losses) -> Document:
    """Removes the sentences that have no words, and their zeros, for formats that store a sentence as rows."""
    kept_indices = [index for index, sentence in enumerate(document.sentences) if sentence.end > sentence.start]
    if len(kept_indices) == len(document.sentences):
        return document
    losses.add(Aspect.SENTENCES, "a sentence with no words", len(document.sentences) - len(kept_indices))
    renumbered = {old: new for new, old in enumerate(kept_indices)}
    for zero in document.zeros:
        if zero.sentence not in renumbered:
            losses.add(ZERO_ASPECTS[zero.kind], zero.form)
    trees = document.trees
    zeros = [index for index, zero in enumerate(document.zeros) if zero.sentence in renumbered]
    document = keep_zeros(document.replace(trees=()), zeros, losses)
    return document.replace(
        sentences=[document.sentences[index] for index in kept_indices],
        trees=[trees[index] for index in kept_indices] if trees else (),
        zeros=[replace(zero, sentence=renumbered[zero.sentence]) for zero in document.zeros],
    )
