"""Writes documents as a CoNLL-U file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from operator import not_
from typing import NamedTuple

from corefio.formats.base import ParallelWriter
from corefio.formats.conllu.brackets import (
    count_enclosed_zeros,
    entity_items,
    link_items,
    mention_pieces,
    without_unwritable_mentions,
)
from corefio.formats.conllu.comments import BREAKS, OPENING_CONVENTION, Opening, opening, sentence_comments
from corefio.formats.conllu.entity_fields import FIELDS_CONVENTION, IDS_CONVENTION, type_field
from corefio.formats.conllu.entity_ids import EntityIds, SourceIds, source_ids
from corefio.formats.conllu.header import EntityHeader, HeaderNeeds, field_texts
from corefio.formats.conllu.misc import COREFERENCE_KEYS, NO_SPACE, STANZA_CHAINS, has_items, take_items, with_items
from corefio.formats.conllu.spelling import as_in_source
from corefio.formats.losses.reduction import without_wordless_sentences
from corefio.formats.toolkit.columns import lemmas_less_marks
from corefio.formats.toolkit.entity_types import with_type_attribute
from corefio.formats.toolkit.nodes import Nodes
from corefio.formats.toolkit.unnamed import UnnamedDocuments
from corefio.model import ENTITY_TYPE, ROOT, TYPE_ATTRIBUTES, Document, Zero
from corefio.model.losses import ZERO_ASPECTS, Aspect, Losses
from corefio.model.tokens import TRACE_TAG

_ODD_MISC = re.compile(r"\|(?: |_\|)")
_ID_MARK = "\0"
"""In a draft, this surrounds the index of a chain wherever its entity id will go. No cell can contain it."""


class _ConlluDraft(NamedTuple):
    """The text of a document, except what depends on earlier documents: its entity ids and its final header."""

    name: str
    stem: str
    opening: Opening
    header: EntityHeader
    needs: HeaderNeeds
    rest: bytes
    """The text after the opening. Workers encode it, so that the main process need not."""
    slots: list[int] | None
    """The index of the chain for each `%b` in `rest`, or None if `rest` already has the ids of its source."""
    chain_count: int
    source: SourceIds | None


class ConlluWriter(ParallelWriter):
    def __init__(self) -> None:
        self._header: EntityHeader = ()
        self._declared: EntityHeader = ()
        self._ids = EntityIds()
        self._may_replace_ids = False
        self._file = UnnamedDocuments()

    def draft(self, document: Document, stem: str, losses: Losses) -> _ConlluDraft | None:
        if not document.tokens:
            losses.add(Aspect.DOCUMENTS, "a document with no words")
            return None
        document = _with_types_in_their_field(without_wordless_sentences(document, losses))
        nodes = Nodes(len(document.tokens), document.zeros)
        pieces = mention_pieces(document, nodes)
        document = without_unwritable_mentions(document, pieces, losses)
        if len(document.markables) < len(pieces):
            pieces = mention_pieces(document, nodes)
        count_enclosed_zeros(document, nodes, losses)
        source = source_ids(document)
        needs = HeaderNeeds.of(document, pieces, source.field if source else "")
        header = needs.header(self._header) if pieces or FIELDS_CONVENTION in document.conventions else ()
        if source and source.field != "eid" and header[:1] == ("eid",):
            source = None  # Its ids count only within the document, and here they must count through the corpus.
        has_final_ids = source is not None and not (source.ranges and self._may_replace_ids)
        ids = [f"{_ID_MARK}{index}{_ID_MARK}" for index in range(len(document.chains))]
        ids = source.ids if source and has_final_ids else ids
        id_of = {member: id for chain, id in zip(document.chains, ids, strict=True) for member in chain.members}
        entities = [id_of[markable.id] for markable in document.markables]
        items = entity_items(pieces, entities, field_texts(document, pieces, nodes, header, needs, losses))
        rows = _RowWriter(document, nodes, items, link_items(document, pieces, entities, losses), losses)
        follows_source = {IDS_CONVENTION, OPENING_CONVENTION} <= document.conventions.keys()
        comments = list(sentence_comments(document, losses, follows_source=follows_source))
        start = opening(document, comments[0], losses, follows_source=follows_source)
        keeps_fields = has_final_ids and header[1 : len(needs.source) + 1] == needs.source
        rest, slots = "\n".join([*rows.lines(comments, keeps_spelling=keeps_fields), ""]).encode(), None
        if not has_final_ids:
            parts = rest.replace(b"%", b"%%").split(_ID_MARK.encode())
            rest, slots = b"%b".join(parts[::2]), list(map(int, parts[1::2]))
        return _ConlluDraft(document.name, stem, start, header, needs, rest, slots, len(ids), source)

    def complete(self, draft: _ConlluDraft | None, losses: Losses) -> bytes | None:
        if draft is None:
            return b""
        if draft.chain_count and draft.needs.header(self._header) != draft.header:
            return None
        if draft.source and draft.slots is None and not self._ids.can_keep(draft.source):
            self._may_replace_ids = True
            return None
        if draft.chain_count:
            self._header = draft.header
        rest, header = self._with_ids(draft), self._header or draft.header
        fields, is_declared, self._declared = "-".join(header), header == self._declared, header
        named = draft.opening.text(fields, is_declared=is_declared, is_named=True).encode() + rest
        unnamed = None
        if draft.opening.is_unnamed:
            unnamed = draft.opening.text(fields, is_declared=is_declared, is_named=False).encode() + rest
        return self._file.add(draft.name, draft.stem, named, unnamed, bool(draft.opening.source_newdoc))

    def _with_ids(self, draft: _ConlluDraft) -> bytes:
        ids = self._ids.for_source(draft.source) if draft.source else self._ids.new(draft.chain_count)
        if draft.slots is None:
            return draft.rest
        encoded = list(map(str.encode, ids))
        return draft.rest % tuple(map(encoded.__getitem__, draft.slots))

    def finish(self) -> bytes:
        self._header = self._declared = ()
        self._ids.start_file()
        return self._file.finish()


class _RowWriter:
    """Writes the comments and rows of a document. `entities` and `links` are the coreference items, by node."""

    def __init__(
        self, document: Document, nodes: Nodes, entities: dict[int, str], links: dict[int, list[str]], losses: Losses
    ) -> None:
        self.document, self.nodes, self.entities, self.links, self.losses = document, nodes, entities, links, losses
        self._reserved = [*COREFERENCE_KEYS, NO_SPACE]
        if not entities:
            # The reader would take Stanza's chains as the mentions of a document that has no others.
            self._reserved.append(STANZA_CHAINS)

    def lines(self, comments: Sequence[Sequence[str]], *, keeps_spelling: bool) -> list[str]:
        document = self.document
        space_after = list(document.tokens.space_after or [True] * len(document.tokens))
        range_rows = self._range_rows(space_after)
        misc = self._misc(space_after) + self._zero_misc()
        if keeps_spelling:
            misc = as_in_source(misc, document)
        rows = self._word_rows(misc[: len(document.tokens)])
        for word, row in range_rows.items():
            rows[word] = f"{row}\n{rows[word]}"
        for (number, position), zero_rows in self._zero_rows(misc[len(document.tokens) :]).items():
            if position == document.sentences[number].start:
                rows[position] = "\n".join([*zero_rows, rows[position]])
            else:
                rows[position - 1] = "\n".join([rows[position - 1], *zero_rows])
        lines: list[str] = []
        for sentence, above in zip(document.sentences, comments, strict=True):
            lines += above
            lines += rows[sentence.start : sentence.end]
            lines.append("")
        return lines

    def _word_rows(self, misc: list[str]) -> list[str]:
        tokens, sentences = self.document.tokens, self.document.sentences
        numbers = list(map(str, range(max(sentence.end - sentence.start for sentence in sentences) + 1)))
        ids: list[str] = []
        heads: list[str] = []
        all_heads = tokens.head or (None,) * len(tokens)
        for sentence in sentences:
            before = sentence.start - 1
            ids += numbers[1 : sentence.end - before]
            offsets = all_heads[sentence.start : sentence.end]
            heads += ["_" if head is None else "0" if head == ROOT else numbers[head - before] for head in offsets]
        columns = (
            ids,
            self._forms(),
            self._column(lemmas_less_marks(tokens, "_"), Aspect.LEMMAS),
            self._column(tokens.upos, Aspect.UPOS),
            self._column(tokens.xpos, Aspect.XPOS),
            self._column(tokens.feats, Aspect.FEATURES),
            heads,
            self._column(tokens.deprel, Aspect.DEPENDENCIES),
            self._column(tokens.deps, Aspect.ENHANCED_DEPENDENCIES),
            misc,
        )
        return list(map("\t".join, zip(*columns, strict=True)))

    def _forms(self) -> Sequence[str]:
        forms = self.document.tokens.form
        self.losses.add(Aspect.WORDS, "an empty word", forms.count(""))
        return self._column(forms, Aspect.WORDS, underscore_is_text=True)

    def _column(self, cells: Sequence[str] | None, kind: Aspect, *, underscore_is_text: bool = False) -> Sequence[str]:
        if cells is None:
            return ["_"] * len(self.document.tokens)
        text = "".join(cells)
        if "_" in text and not underscore_is_text:
            self.losses.add(kind, "_", cells.count("_"))
        if _has_breaks(text):
            return [self._cell(cell, kind) for cell in cells]
        return cells if all(cells) else [cell or "_" for cell in cells]

    def _cell(self, text: str, kind: Aspect) -> str:
        if BREAKS.search(text):
            self.losses.add(kind, text)
        return BREAKS.sub(" ", text) or "_"

    def _plain_misc(self, text: str, kind: Aspect) -> str:
        """Returns the MISC cell without the items that the reader would take for coreference or spacing."""
        (rest,), _ = take_items([BREAKS.sub(" ", text)], *self._reserved)
        written = rest.strip("|")
        if written != text:
            self.losses.add(kind, text)
        return written

    def _misc(self, space_after: list[bool]) -> list[str]:
        cells = list(self.document.tokens.misc or [""] * len(space_after))
        text = f"|{'|'.join(filter(None, cells))}|"
        if _has_breaks(text) or _ODD_MISC.search(text) or " |" in text or has_items([text], *self._reserved):
            cells = [cell and self._plain_misc(cell, Aspect.MISC) for cell in cells]
        word_at = self.nodes.word_at
        for node, item in self.entities.items():
            if (word := word_at[node]) >= 0:
                cells[word] = with_items(cells[word], [item]) if cells[word] else item
        for node, items in self.links.items():
            if (word := word_at[node]) >= 0:
                cells[word] = with_items(cells[word], items)
        for word in compress(range(len(cells)), map(not_, space_after)):
            cells[word] = with_items(cells[word], [NO_SPACE]) if cells[word] else NO_SPACE
        return [cell or "_" for cell in cells]

    def _range_rows(self, space_after: list[bool]) -> dict[int, str]:
        """Returns the rows of multiword tokens by first word, and removes from `space_after` what those rows imply."""
        rows, document = {}, self.document
        for token in document.multiword_tokens:
            first = token.start - document.sentences[document.sentence_index(token.start)].start + 1
            misc = token.misc and self._plain_misc(token.misc, Aspect.MULTIWORD_TOKENS)
            misc = misc if space_after[token.end - 1] else with_items(misc, [NO_SPACE])
            space_after[token.end - 1] = True
            if "".join(document.tokens.form[token.start : token.end]) == token.form:
                space_after[token.start : token.end] = [True] * (token.end - token.start)
            form, feats = (self._cell(text, Aspect.MULTIWORD_TOKENS) for text in (token.form, token.feats))
            rows[token.start] = (
                f"{first}-{first + token.end - token.start - 1}\t{form}\t_\t_\t_\t{feats}\t_\t_\t_\t{misc or '_'}"
            )
        return rows

    def _zero_rows(self, misc: Sequence[str]) -> dict[tuple[int, int], list[str]]:
        rows: dict[tuple[int, int], list[str]] = defaultdict(list)
        ordinals: dict[tuple[int, int], int] = {}
        for zero, cell in zip(self.document.zeros, misc, strict=True):
            location = (zero.sentence, zero.position)
            ordinals[location] = max(zero.ordinal, ordinals.get(location, 0) + 1)
            word = zero.position - self.document.sentences[zero.sentence].start
            rows[location].append("\t".join([f"{word}.{ordinals[location]}", *self._zero_cells(zero), cell]))
        return rows

    def _zero_cells(self, zero: Zero) -> list[str]:
        kind = ZERO_ASPECTS[zero.kind]
        xpos = TRACE_TAG if zero.kind == "trace" else zero.xpos
        cells = (zero.form, zero.lemma, zero.upos, xpos, zero.feats, zero.head, zero.deprel, zero.deps)
        return [self._cell(cell, kind) for cell in cells]

    def _zero_misc(self) -> list[str]:
        cells = []
        for zero, node in zip(self.document.zeros, self.nodes.of_zero, strict=True):
            items = [self.entities[node], *self.links.get(node, ())] if node in self.entities else []
            cells.append(with_items(BREAKS.sub(" ", zero.misc), items) or "_")
        return cells


def _has_breaks(text: str) -> bool:
    return "\t" in text or "\n" in text or "\r" in text or "\0" in text


def _with_types_in_their_field(document: Document) -> Document:
    """Returns the document with its entity types in `etype`, unless they are where a CoNLL-U source had them."""
    if FIELDS_CONVENTION not in document.conventions:
        return with_type_attribute(document, ENTITY_TYPE)
    source_field = type_field(document.conventions[FIELDS_CONVENTION].split("-"))
    return with_type_attribute(document, source_field or ENTITY_TYPE, keep=TYPE_ATTRIBUTES)
