"""Cuts long documents into segments at sentence ends."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from numbers import Integral

from corefio.corpus.inputs import Documents, as_documents
from corefio.corpus.segments.names import SegmentName
from corefio.corpus.segments.records import (
    SourceCoreference,
    SourceIndices,
    SourceLayout,
    chains_checksum,
    checksum,
    size_of,
)
from corefio.model import Document, Link
from corefio.model.coreference import SEGMENT_IDS, chain_number
from corefio.model.descriptions import describe, describe_annotation, describe_link
from corefio.model.history import History
from corefio.model.layers import layer_aspect
from corefio.model.losses import LINK_ASPECTS, Aspect, Losses
from corefio.model.slicing import Slicer
from corefio.support.errors import UsageError, warn


def segment(documents: Documents, max_words: int = 500, overlap: int = 0) -> Iterator[Document]:
    """Yields each document in segments of whole sentences, with at most `max_words` words each. `join` undoes this.

    A segment starts with as many of the previous segment's last sentences as fit into `overlap` words. Its name says
    where it belongs. A document that is short enough is yielded as it is. A link between two segments is a loss.

    A sentence that is longer than `max_words` is a segment of its own. A cut avoids the mentions that span sentences.

    The name `story__2of5-w480-o35-c1f03ab` is that of the second of five segments, which starts at word 480 and repeats
    35 words. The rest is a checksum of its chain ids. So segments work in any format that has names, or with a file for
    each.
    """
    check_segment_size(max_words, overlap)
    return chain.from_iterable(segments_of(document, max_words, overlap) for document in as_documents(documents))


def check_segment_size(max_words: object, overlap: object) -> None:
    if not isinstance(max_words, Integral) or int(max_words) < 1:
        raise UsageError(f"a segment cannot have at most {max_words!r} words", "give a whole number of 1 or more")
    if not isinstance(overlap, Integral) or not 0 <= int(overlap) < int(max_words):
        cause = f"an overlap of {overlap!r} words does not fit into segments of {max_words}"
        raise UsageError(cause, f"give a whole number from 0 to {int(max_words) - 1}")


def segments_of(document: Document, max_words: int, overlap: int) -> list[Document]:
    """Returns the segments of one document."""
    if len(document.tokens) <= max_words:
        return [document]
    longest = max(sentence.end - sentence.start for sentence in document.sentences)
    if longest > max_words:
        cause = f"{document.full_name} has a sentence of {longest:,} words, so a segment has more than {max_words:,}"
        warn(cause, "segments end only where a sentence does, so check the sentence boundaries or allow more words")
    # Without a history, the losses of each slice are only its own.
    slicer = Slicer(document.with_history(History()))
    ranges = _sentence_ranges(document, slicer, max_words, overlap)
    return [document] if len(ranges) == 1 else _Segmenter(document, slicer, ranges).segments()


def _sentence_ranges(document: Document, slicer: Slicer, max_words: int, overlap: int) -> list[tuple[int, int]]:
    """Returns each segment's first sentence, and the sentence after its last. It avoids cutting through a mention."""
    edges = [0, *(sentence.end for sentence in document.sentences)]
    changes = [0] * (len(edges) + 1)
    for first, last in map(slicer.sentences_of, document.markables):
        changes[first + 1] += 1
        changes[last + 1] -= 1
    mentions_across = list(accumulate(changes))
    ranges: list[tuple[int, int]] = []
    done = 0
    while done < len(document.sentences):
        # The repeated sentences must leave room for at least one new sentence.
        first = bisect_left(edges, max(edges[done] - overlap, edges[done + 1] - max_words))
        if not ranges or first >= done or edges[first] == edges[done]:
            first = done
        last = max(bisect_right(edges, edges[first] + max_words) - 1, done + 1)
        done = next((edge for edge in range(last, done, -1) if not mentions_across[edge]), last)
        ranges.append((first, done))
    return ranges


class _Segmenter:
    """Makes the segments of one document, with their names, their records and their losses."""

    def __init__(self, document: Document, slicer: Slicer, ranges: Sequence[tuple[int, int]]) -> None:
        self._document = document
        self._slicer = slicer
        self._ranges = ranges
        self._slices = [slicer.slice(first, last) for first, last in ranges]
        self._chain_indices = {chain.id: index for index, chain in enumerate(document.chains)}
        member_indices = {member: index for chain in document.chains for index, member in enumerate(chain.members)}
        self._markable_indices = {
            markable.id: SourceIndices(
                index, self._chain_indices[document.chain_of(markable).id], member_indices[markable.id]
            )
            for index, markable in enumerate(document.markables)
        }
        self._link_indices: dict[Link, list[int]] = {}
        for index, link in enumerate(document.links):
            self._link_indices.setdefault(link, []).append(index)

    def segments(self) -> list[Document]:
        document = self._document
        coreferences = list(map(self._coreference, self._slices))
        layouts = list(map(self._layout, range(len(self._slices))))
        # The first segment carries what no segment holds, and the losses of the whole document.
        losses = Losses("editing", document.full_name)
        self._add_cut_coreference(coreferences[0], losses)
        self._add_cut_layers(layouts, losses)
        layouts[0].losses = {loss.kind: loss.count for loss in losses}
        numbers_differ = len(set(map(chain_number, self._chain_indices))) == len(self._chain_indices)
        shared_ids = {SEGMENT_IDS: checksum((document.full_name, *document.tokens.form), 10)} if numbers_differ else {}
        history = replace(document.history, is_derived=True)
        segments = []
        for index, sliced in enumerate(self._slices):
            first_word = document.sentences[self._ranges[index][0]].start
            previous_end = document.sentences[self._ranges[index - 1][1] - 1].end if index else 0
            name = SegmentName(
                document.name,
                document.part,
                index + 1,
                len(self._slices),
                first_word,
                previous_end - first_word,
                chains_checksum(sliced, chain_number if numbers_differ else str),
            )
            records = coreferences[index].as_convention() | layouts[index].as_convention() | shared_ids
            named = sliced.replace(name=str(name), name_is_stem=False, conventions={**sliced.conventions, **records})
            segments.append(named.with_history(replace(history, losses=())))
        segments[0] = segments[0].with_losses((*history.losses, *losses))
        return segments

    def _coreference(self, sliced: Document) -> SourceCoreference:
        links = dict.fromkeys(sliced.links)
        return SourceCoreference(
            markables={markable.id: self._markable_indices[markable.id] for markable in sliced.markables},
            chains={chain.id: self._chain_indices[chain.id] for chain in sliced.chains},
            links=[(index, link) for link in links for index in self._link_indices.get(link, ())],
            added_pointers=[link for link in links if link not in self._link_indices],
        )

    def _layout(self, index: int) -> SourceLayout:
        slicer, sliced = self._slicer, self._slices[index]
        first, last = self._ranges[index]
        start = slicer.cut_before(first)
        new = slicer.cut_before(self._ranges[index - 1][1] if index else 0)
        repeated_tags = len(slicer.open_tags(start)) + new.tags - start.tags
        return SourceLayout(
            size=size_of(sliced),
            zero_count=len(sliced.zeros),
            new_from=(new.sentences - first, new.characters - start.characters, repeated_tags),
            closing_tags=len(slicer.open_tags(slicer.cut_before(last))),
            name_is_stem=self._document.name_is_stem,
            layers={name: slicer.annotation_indices(name, first, last) for name in sliced.layers},
            templates_checksum=checksum(sliced.templates),
        )

    def _add_cut_coreference(self, record: SourceCoreference, losses: Losses) -> None:
        document = self._document
        held_markables = {markable.id for sliced in self._slices for markable in sliced.markables}
        for markable in document.markables:
            if markable.id not in held_markables:
                chain_id = document.chain_of(markable).id
                record.cut_markables.append((markable, chain_id))
                record.markables[markable.id] = self._markable_indices[markable.id]
                record.chains[chain_id] = self._chain_indices[chain_id]
                losses.add(Aspect.CROSS_SENTENCE_MENTIONS, describe(document, markable))
        held_links = {link for sliced in self._slices for link in sliced.links}
        for index, link in enumerate(document.links):
            if link not in held_links:
                record.cut_links.append((index, link))
                if link.label or not self._slicer.pointers.is_pointer(link):
                    losses.add(LINK_ASPECTS[link.kind], describe_link(document, link))

    def _add_cut_layers(self, layouts: Sequence[SourceLayout], losses: Losses) -> None:
        document = self._document
        for name, layer in document.layers.items():
            held = {index for layout in layouts for index in layout.layers[name]}
            for index, annotation in enumerate(layer):
                if index not in held:
                    layouts[0].cut_annotations.append((name, index, annotation))
                    losses.add(layer_aspect(name), describe_annotation(document, name, annotation))
        layouts[0].templates = list(document.templates)
        for sliced in self._slices:
            losses.update(loss for loss in sliced.losses if loss.kind == Aspect.TEMPLATE_DETAILS)
