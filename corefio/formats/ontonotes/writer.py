"""Writes documents as OntoNotes' SGML. Consecutive parts with the same name share one DOC."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count, pairwise

from corefio.formats.base import ParallelWriter
from corefio.formats.losses.reduction import crossing, drop
from corefio.formats.ontonotes import docno, leaves
from corefio.formats.ontonotes.mentions import APPOSITION, APPOSITION_ID, ATTRIBUTE, CARRIER, HEAD, IDENTITY
from corefio.formats.ontonotes.reader import TRACE_TYPE, parse
from corefio.formats.toolkit.brackets import segment_chain_numbers
from corefio.formats.toolkit.entity_types import keeps_type_attribute, with_type_attribute
from corefio.formats.toolkit.nodes import Nodes
from corefio.formats.toolkit.readback import has_visible_edges, read_back, report_changes
from corefio.formats.toolkit.sgml import (
    WORD,
    Element,
    escape_value,
    nest_too_deeply,
    start_tag,
    tags_by_token,
    to_sgml_names,
)
from corefio.model import (
    APPOSITION_ONLY,
    END_CUT,
    ENTITY_TYPE,
    START_CUT,
    TYPE_ATTRIBUTES,
    Document,
    LinkKind,
    Markable,
    Zero,
)
from corefio.model.coreference import exact_extent
from corefio.model.descriptions import describe
from corefio.model.losses import Aspect, Losses
from corefio.model.tokens import TRACE_TAG

_RESERVED = ("ID", "TYPE", "SUBTYPE", "REF")
_CHECKED = (Aspect.SENTENCES, Aspect.ATTRIBUTES, Aspect.APPOSITION)
_END = "</DOC>\n"


class OntoNotesWriter(ParallelWriter):
    def __init__(self) -> None:
        self._open_tag = ""

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, str]:
        """Returns the DOC tag, which all parts of a text share, and the text of this part."""
        doc_tag = start_tag("DOC", {"DOCNO": docno.docno_of(document)})
        document = with_type_attribute(document, ENTITY_TYPE, keep=TYPE_ATTRIBUTES)
        layout = _LeafWriter(document)
        crossed = crossing(map(layout.range_of, document.markables))
        document = drop(document, [document.markables[index] for index in crossed], Aspect.CROSSING_MENTIONS, losses)
        document = _with_enclosed_traces(document, layout, losses)
        text = f'<TEXT PARTNO="{document.part:03}">\n{layout.text(list(_elements(document, layout)))}</TEXT>\n'
        if not _is_plain(document):
            after = read_back(document, text, parse, json.dumps([doc_tag, None]))
            report_changes(document, after, _CHECKED, losses)
            if document.language and after.language != document.language:
                losses.add(Aspect.LANGUAGE, document.language)
        for zero in document.zeros:
            kept = Zero(zero.position, zero.sentence, "trace", zero.ordinal, zero.form, xpos=zero.xpos)
            if zero != kept or zero.xpos not in ("", TRACE_TAG):
                losses.add(Aspect.TRACES, f"the fields of {zero.form or 'a trace'} in sentence {zero.sentence + 1}")
        return doc_tag, text

    def complete(self, draft: tuple[str, str], losses: Losses) -> str:
        doc_tag, text = draft
        opening = "" if doc_tag == self._open_tag else f"{self.finish()}{doc_tag}\n"
        self._open_tag = doc_tag
        return opening + text

    def finish(self) -> str:
        was_open, self._open_tag = bool(self._open_tag), ""
        return _END if was_open else ""


def _is_plain(document: Document) -> bool:
    """Returns whether the document has nothing that a reader could take differently, so it need not be read back."""
    if document.language or document.zeros or any(link.kind == LinkKind.APPOSITION for link in document.links):
        return False
    if not has_visible_edges(document) or nest_too_deeply(markable.spans[0] for markable in document.markables):
        return False
    return all(map(keeps_type_attribute, document.markables))


class _LeafWriter:
    """Writes the words and traces of a document, which it numbers together."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.nodes = Nodes(len(document.tokens), document.zeros)

    def range_of(self, markable: Markable) -> tuple[int, int]:
        """Returns the leaves of a markable: its words, and those of its traces that are next to them."""
        return self.nodes.run(markable.spans, markable.zeros) if self.nodes.of_zero else markable.spans[0]

    def text(self, elements: Sequence[Element]) -> str:
        before, after = tags_by_token(elements)
        lines = list(self._lines())
        tagged = [leaf for line in lines for leaf in line]
        for number, tags in before.items():
            tagged[number] = tags + tagged[number]
        for number, tags in after.items():
            tagged[number] += tags
        bounds = pairwise(accumulate(map(len, lines), initial=0))
        return "".join([" ".join(tagged[start:end]) + "\n" for start, end in bounds if start < end])

    def _lines(self) -> Iterator[list[str]]:
        document = self._document
        spellings = {form: leaves.spelling(form) or _exact(form, False) for form in set(document.tokens.form)}
        spellings |= leaves.source_spellings(document.conventions)
        bare_nulls = leaves.BARE_NULLS in document.conventions
        zeros: dict[int, list[Zero]] = {}
        for zero in document.zeros:
            zeros.setdefault(zero.sentence, []).append(zero)
        for number, sentence in enumerate(document.sentences):
            forms = document.tokens.form[sentence.start : sentence.end]
            if number not in zeros and leaves.NULL not in forms:
                yield [spellings[form] for form in forms]
                continue
            line = [(form, False) for form in forms]
            for zero in reversed(zeros.get(number, ())):
                line.insert(zero.position - sentence.start, (zero.form, True))
            yield [_leaf(line, index, spellings, bare_nulls) for index in range(len(line))]


def _leaf(line: Sequence[tuple[str, bool]], index: int, spellings: Mapping[str, str], bare_nulls: bool) -> str:
    form, is_trace = line[index]
    if form == leaves.NULL:
        before, after = (line[beside][0] if 0 <= beside < len(line) else "" for beside in (index - 1, index + 1))
        is_clear = leaves.seems_a_trace(before, after) == is_trace and (bare_nulls or not is_trace)
        return form if is_clear else _exact(form, is_trace)
    if is_trace:
        return form if leaves.TRACE.fullmatch(form) else _exact(form, is_trace)
    return spellings[form]


def _exact(form: str, is_trace: bool) -> str:
    return f"{start_tag(WORD, {'TYPE': TRACE_TYPE} if is_trace else {})}{escape_value(form)}</{WORD}>"


def _with_enclosed_traces(document: Document, layout: _LeafWriter, losses: Losses) -> Document:
    """Gives each markable exactly the traces that will stand between its tags, and counts any change as a loss."""
    if not document.zeros:
        return document
    markables = list(document.markables)
    for index, markable in enumerate(markables):
        if (enclosed := layout.nodes.members([layout.range_of(markable)])[1]) != markable.zeros:
            losses.add(Aspect.ZERO_MENTIONS, f"the zero in: {describe(document, markable)}")
            markables[index] = markable.replace(zeros=enclosed, head_zero=None)
    return document.replace(markables=markables)


def _elements(document: Document, layout: _LeafWriter) -> Iterator[Element]:
    """Yields the COREF elements.

    A mention's APPOS elements come just inside its IDENT, where the reader expects them.
    """
    ids = _chain_ids(document)
    roles = _appositions(document, set(ids.values()))
    alike = Counter(map(exact_extent, document.markables))
    for markable in sorted(document.markables, key=document.text_order):
        start, end = layout.range_of(markable)
        chain, attributes = document.chain_of(markable), dict(markable.attributes)
        is_alone = len(chain) == 1 and alike[exact_extent(markable)] == 1
        if markable.id in roles and is_alone and attributes.get(APPOSITION_ONLY) == CARRIER:
            del attributes[APPOSITION_ONLY]
        else:
            written = {"ID": ids[chain.id], "TYPE": IDENTITY} | to_sgml_names(attributes, _RESERVED)
            yield Element(start, end, "COREF", written)
            attributes = {name: attributes[name] for name in (START_CUT, END_CUT) if name in attributes}
        for id, role in roles.get(markable.id, ()):
            written = {"ID": id, "TYPE": APPOSITION, "SUBTYPE": role} | to_sgml_names(attributes, _RESERVED)
            yield Element(start, end, "COREF", written)


def _chain_ids(document: Document) -> dict[str, str]:
    """Returns the ID of each chain. IDs from OntoNotes are kept, and others become numbers, as most programs expect."""
    is_from_ontonotes = docno.TAIL in document.conventions
    keeps_ids = all(
        chain.id.isdecimal() or (is_from_ontonotes and chain.id == chain.id.strip() != "") for chain in document.chains
    )
    if keeps_ids:
        return {chain.id: chain.id for chain in document.chains}
    numbers = segment_chain_numbers(document) or map(str, range(1, len(document.chains) + 1))
    return {chain.id: number for chain, number in zip(document.chains, numbers, strict=True)}


def _appositions(document: Document, used: set[str]) -> dict[str, list[tuple[str, str]]]:
    """Returns the ID and SUBTYPE that each markable has in each of its appositions."""
    unused = (id for id in map(str, count(1)) if id not in used)
    roles: dict[str, list[tuple[str, str]]] = {}
    group_of: dict[str, str] = {}
    for link in document.links:
        if link.kind == LinkKind.APPOSITION:
            if link.target not in group_of:
                source_id = document.conventions.get(APPOSITION_ID + link.target, "").strip()
                group_of[link.target] = source_id if source_id and source_id not in used else next(unused)
                used.add(group_of[link.target])
                roles.setdefault(link.target, []).append((group_of[link.target], HEAD))
            roles.setdefault(link.source, []).append((group_of[link.target], ATTRIBUTE))
    return roles
