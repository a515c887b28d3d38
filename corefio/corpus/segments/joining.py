"""Joins segments into whole documents again."""

import dataclasses
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from corefio.corpus.inputs import Documents, as_documents
from corefio.corpus.segments.chains import JoinedChains
from corefio.corpus.segments.names import SegmentName
from corefio.corpus.segments.placement import PlacedSegment
from corefio.corpus.segments.records import SourceCoreference, SourceLayout, checksum
from corefio.model import (
    Annotation,
    Document,
    Markup,
    MultiwordToken,
    Sentence,
    Template,
    Tokens,
    Tree,
    Zero,
)
from corefio.model.coreference import SEGMENT_IDS, is_about_ids
from corefio.model.history import History, combined_history
from corefio.model.slicing import shifted_heads, shifted_range, without_source_copies
from corefio.model.tokens import BLANK_CELLS
from corefio.support.errors import CorefioError, warn
from corefio.support.streams import with_repeat_numbers

_Value = TypeVar("_Value")


def join(segments: Documents) -> Iterator[Document]:
    """Yields the whole documents that `segment` cut. The segments may come in any order; other documents pass through.

    Chains are reunited by their ids if those are still the source's, and wherever they share a mention in an overlap.

    The ids are still the source's in Python, and in unchanged `json`, `conll`, `conllu`, `conllua` and `ontonotes`. Ids
    that a resolver or another format gave never join chains. In Python and through `json`, the links between segments
    are restored too, and the result equals the document that was cut.
    """
    waiting: dict[tuple[str, int, int], dict[int, Document]] = {}
    unconnected: list[str] = []
    for document in as_documents(segments):
        # If segments were cut again, what is joined is itself a segment.
        joined = document
        while name := SegmentName.of(joined):
            key = name.name, name.part, name.count
            by_number = waiting.setdefault(key, {})
            if name.number in by_number:
                cause = f"segment {name.number} of {name.name} is there twice"
                raise CorefioError(cause, "join the segments of one corpus at a time")
            by_number[name.number] = joined
            if len(by_number) < name.count:
                break
            joiner = Joiner([segment for _, segment in sorted(waiting.pop(key).items())])
            if not joiner.can_connect_chains:
                unconnected.append(name.name)
            joined = joiner.document()
        else:
            yield joined
    for (source_name, _, count), by_number in waiting.items():
        missing = next(number for number in range(1, count + 1) if number not in by_number)
        cause = f"segment {missing} of the {count} segments of {source_name} is missing"
        raise CorefioError(cause, "give all segments of a document")
    if unconnected:
        warn(
            f"chains stay cut in {len(unconnected):,} of the documents, such as {unconnected[0]}, because the segments "
            "have new chain ids and do not overlap",
            "cut with --overlap, so that chains can be joined by the mentions that they share",
        )


class Joiner:
    """Joins all the segments of one document, which are given in order."""

    def __init__(self, segments: Sequence[Document]) -> None:
        self._columns: dict[str, list[Any]] = {}
        self._forms: list[str] = []
        self._sentences: list[Sentence] = []
        self._trees: list[Tree | None] = []
        self._multiword_tokens: list[MultiwordToken] = []
        self._texts: list[str] = []
        self._text_length = 0
        self._markup: list[Markup] = []
        self._has_text = all(segment.text is not None for segment in segments)
        self._column_names = [
            name
            for name in BLANK_CELLS
            if any(getattr(segment.tokens, name) for segment in segments)
            and (self._has_text or name not in ("start", "end"))
        ]
        self._parts = [self._append(segment) for segment in segments]
        self._is_intact = all(part.layout and part.layout.zero_count == len(part.segment.zeros) for part in self._parts)
        self._whole = self._without_coreference()
        self._chains = JoinedChains(self._whole, restores_markables=self._is_intact)
        for part in self._parts:
            self._chains.add(part.segment, part.name, map(part.markable, part.segment.markables))

    @property
    def can_connect_chains(self) -> bool:
        """Whether the chains can be followed across the cuts, by their ids or through an overlap."""
        return self._chains.has_source_ids or any(part.name.overlap for part in self._parts)

    def document(self) -> Document:
        markables, chains, links = self._chains.result()
        conventions = without_source_copies(_merged(part.segment.conventions for part in self._parts))
        dropped = [SourceLayout.KEY, SourceCoreference.KEY, SEGMENT_IDS]
        if not self._chains.has_source_ids:
            dropped += filter(is_about_ids, conventions)
        conventions = {key: value for key, value in conventions.items() if key not in dropped}
        whole = self._whole.replace(markables=markables, chains=chains, links=links, conventions=conventions)
        return whole.with_history(self._history())

    def _without_coreference(self) -> Document:
        first = self._parts[0]
        text = "".join(self._texts) if self._has_text else None
        return Document(
            name=first.name.name,
            part=first.name.part,
            name_is_stem=bool(first.layout and first.layout.name_is_stem),
            language=first.segment.language,
            tokens=Tokens(form=tuple(self._forms), **{name: tuple(cells) for name, cells in self._columns.items()}),
            sentences=tuple(self._sentences),
            text=text,
            markup=tuple(self._markup),
            multiword_tokens=tuple(self._multiword_tokens),
            zeros=tuple(self._joined_zeros()),
            trees=tuple(self._trees),
            layers=self._layers(),
            templates=tuple(self._templates(text)),
            metadata=_merged(part.segment.metadata for part in self._parts),
        )

    def _append(self, segment: Document) -> PlacedSegment:
        """Appends the words, sentences and text of a segment, without those that repeat the previous one."""
        part = PlacedSegment(segment, self._forms, len(self._sentences))
        segment, cut = part.segment, part.cut
        if self._has_text:
            self._append_text(part)
        for name in self._column_names:
            column = getattr(segment.tokens, name) or [BLANK_CELLS[name]] * len(segment.tokens)
            cells = column[cut.words :]
            if name == "head":
                cells = shifted_heads(cells, part.word_shift)
            elif name in ("start", "end"):
                cells = [offset + part.character_shift for offset in cells]
            self._columns.setdefault(name, []).extend(cells)
        self._forms += segment.tokens.form[cut.words :]
        self._sentences += (shifted_range(sentence, part.word_shift) for sentence in segment.sentences[cut.sentences :])
        self._trees += (segment.trees or [None] * len(segment.sentences))[cut.sentences :]
        self._multiword_tokens += (
            shifted_range(token, part.word_shift) for token in segment.multiword_tokens if token.start >= cut.words
        )
        return part

    def _append_text(self, part: PlacedSegment) -> None:
        text, markup = (part.segment.text or "")[part.cut.characters :], part.segment.markup
        if part.layout:
            tags = markup[part.cut.tags : len(markup) - part.layout.closing_tags]
        else:
            # A format may have trimmed the white space between two segments.
            if self._texts and not (self._texts[-1][-1:].isspace() or text[:1].isspace()):
                self._texts.append("\n")
                self._text_length += 1
            reopened = (Markup(part.cut.characters, markup[index].tag) for index in part.open_tags)
            tags = (*reopened, *markup[part.cut.tags :])
        part.character_shift = self._text_length - part.cut.characters
        self._markup += (Markup(tag.offset + part.character_shift, tag.tag) for tag in tags)
        self._texts.append(text)
        self._text_length += len(text)

    def _joined_zeros(self) -> list[Zero]:
        """Returns the zeros of all segments, and tells each part the new indices of its own."""
        zeros: dict[Hashable, Zero] = {}
        keys_by_part = []
        for part in self._parts:
            moved = [part.zero(zero, self._sentences) for zero in part.segment.zeros]
            keys = list(with_repeat_numbers((zero.sentence, zero.position, zero.kind, zero.ordinal) for zero in moved))
            for key, zero in zip(keys, moved, strict=True):
                zeros.setdefault(key, zero)
            keys_by_part.append(keys)
        order = sorted(zeros, key=lambda key: (zeros[key].sentence, zeros[key].position))
        index_of = {key: index for index, key in enumerate(order)}
        for part, keys in zip(self._parts, keys_by_part, strict=True):
            part.zero_indices = [index_of[key] for key in keys]
        return [zeros[key] for key in order]

    def _layers(self) -> dict[str, tuple[Annotation, ...]]:
        # Each annotation is kept with its index in the source, if that is known, so that the old order comes back.
        layers: dict[str, dict[Hashable, tuple[float, Annotation]]] = {}
        for part in self._parts:
            for name, layer in part.segment.layers.items():
                moved = [dataclasses.replace(annotation, spans=part.spans(annotation.spans)) for annotation in layer]
                indices: Sequence[float] = part.layout.layers.get(name, []) if part.layout else []
                if len(indices) != len(moved):
                    indices = [float("inf")] * len(moved)
                keys = with_repeat_numbers((annotation.spans, annotation.label) for annotation in moved)
                known = layers.setdefault(name, {})
                for key, index, annotation in zip(keys, indices, moved, strict=True):
                    known.setdefault(key, (index, annotation))
        if self._is_intact and (layout := self._parts[0].layout):
            for name, index, annotation in layout.cut_annotations:
                if name in layers:
                    layers[name][index] = index, annotation
        return {
            name: tuple(annotation for _, annotation in sorted(known.values(), key=lambda entry: entry[0]))
            for name, known in layers.items()
        }

    def _templates(self, text: str | None) -> list[Template]:
        layouts = [part.layout for part in self._parts]
        if layouts[0] and all(
            layout and layout.templates_checksum == checksum(part.segment.templates)
            for part, layout in zip(self._parts, layouts, strict=True)
        ):
            return layouts[0].templates
        templates: dict[str, Template] = {}
        for part in self._parts:
            moved = [template.with_phrases(part.phrase).for_text(text) for template in part.segment.templates]
            taken = {template.id for template in templates.values() if template.id}
            if any(template.id in taken and repr(template) not in templates for template in moved):
                moved = [_with_id_prefix(template, f"{part.name.number}.") for template in moved]
            templates.update({repr(template): template for template in moved})
        return list(templates.values())

    def _history(self) -> History:
        """Combines the segments' histories. If all that the cuts took away is back, it is no longer a loss."""
        history = combined_history(part.segment.history for part in self._parts)
        layout = self._parts[0].layout
        if not (layout and self._is_intact and self._chains.restores_all):
            return history
        remaining = (
            dataclasses.replace(loss, count=loss.count - layout.losses.get(loss.kind, 0))
            if loss.step == "editing"
            else loss
            for loss in history.losses
        )
        return dataclasses.replace(history, losses=tuple(loss for loss in remaining if loss.count > 0))


def _merged(mappings: Iterable[Mapping[str, _Value]]) -> dict[str, _Value]:
    """Returns every key with the first value that it has."""
    merged: dict[str, _Value] = {}
    for mapping in mappings:
        merged |= {key: value for key, value in mapping.items() if key not in merged}
    return merged


def _with_id_prefix(template: Template, prefix: str) -> Template:
    roles = {
        role: [dataclasses.replace(filler, template=filler.template and prefix + filler.template) for filler in fillers]
        for role, fillers in template.roles.items()
    }
    return template.replace(id=template.id and prefix + template.id, roles=roles)
