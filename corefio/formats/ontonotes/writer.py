"""From documents to OntoNotes' SGML. Parts of one name that follow each other share a DOC."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from corefio.formats.base import ParallelWriter
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.inventory import describe
from corefio.formats.losses.reduction import crossing, drop
from corefio.formats.ontonotes import docno, leaves
from corefio.formats.ontonotes.mentions import APPOSITION, APPOSITION_ID, ATTRIBUTE, CARRIER, HEAD, IDENTITY, characters
from corefio.formats.ontonotes.reader import TRACE_TYPE, parse
from corefio.formats.toolkit.readback import read_back, report_changes
from corefio.formats.toolkit.sgml import WORD, Element, escape_value, start_tag, tags_by_token, to_sgml_names
from corefio.model import APPOSITION_ONLY, END_CUT, START_CUT, Document, LinkKind, Markable, Zero

_RESERVED = ("ID", "TYPE", "SUBTYPE", "REF")
_CHECKED = (Aspect.SENTENCES, Aspect.ATTRIBUTES, Aspect.APPOSITION)
_END = "</DOC>\n"


class OntoNotesWriter(ParallelWriter):
    def __init__(self) -> None:
        self._open_tag = ""

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, str]:
        """The tag that opens the document, which its parts share, and the text of this part."""
        doc_tag = start_tag("DOC", {"DOCNO": docno.docno_of(document)})
        page = _Leaves(document)
        crossed = crossing(map(page.range_of, document.markables))
        document = drop(document, [document.markables[place] for place in crossed], Aspect.CROSSING_MENTIONS, losses)
        document = _with_enclosed_traces(document, page, losses)
        text = f'<TEXT PARTNO="{document.part:03}">\n{page.text(list(_elements(document, page)))}</TEXT>\n'
        after = read_back(document, text, parse, json.dumps([doc_tag, None]))
        report_changes(document, after, _CHECKED, losses)
        if document.language and after.language != document.language:
            losses.add(Aspect.LANGUAGE, document.language)
        for zero in document.zeros:
            kept = Zero(zero.position, zero.sentence, "trace", zero.ordinal, zero.form, xpos=zero.xpos)
            if zero != kept or zero.xpos not in ("", leaves.TRACE_TAG):
                losses.add(Aspect.TRACES, f"the fields of {zero.form or 'a trace'} in sentence {zero.sentence + 1}")
        return doc_tag, text

    def complete(self, draft: tuple[str, str], losses: Losses) -> str:
        doc_tag, text = draft
        opening = "" if doc_tag == self._open_tag else f"{self.finish()}{doc_tag}\n"
        self._open_tag = doc_tag
        return opening + text

    def finish(self) -> str:
        was_open, self._open_tag = bool(self._open_tag), ""
        return _END * was_open


class _Leaves:
    """A document's words and traces, numbered together."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._positions = [zero.position for zero in document.zeros]
        self._traces = [position + number for number, position in enumerate(self._positions)]

    def range_of(self, markable: Markable) -> tuple[int, int]:
        """The leaves of a markable: its words, and those of its traces that touch them."""
        own = {self._traces[zero] for zero in markable.zeros}
        if markable.spans:
            start, end = self._of_word(markable.spans[0].start), self._of_word(markable.spans[0].end - 1) + 1
        else:
            start = end = min(own)
        while start - 1 in own:
            start -= 1
        while end in own:
            end += 1
        return start, end

    def traces_in(self, start: int, end: int) -> tuple[int, ...]:
        return tuple(range(bisect_left(self._traces, start), bisect_left(self._traces, end)))

    def text(self, elements: Sequence[Element]) -> str:
        before, after = tags_by_token(elements)
        lines, numbers = [], count()
        for line in self._lines():
            tagged = (before.get(number, "") + leaf + after.get(number, "") for leaf, number in zip(line, numbers))  # noqa: B905
            lines.append(" ".join(tagged) + "\n" * bool(line))
        return "".join(lines)

    def _of_word(self, word: int) -> int:
        return word + bisect_left(self._positions, word + 1)

    def _lines(self) -> Iterator[list[str]]:
        document = self._document
        spellings = {form: leaves.spelling(form) or _exact(form, False) for form in set(document.tokens.form)}
        spellings |= leaves.own_spellings(document.conventions)
        bare_nulls = leaves.BARE_NULLS in document.conventions
        zeros: dict[int, list[Zero]] = {}
        for zero in document.zeros:
            zeros.setdefault(zero.sentence, []).append(zero)
        for number, sentence in enumerate(document.sentences):
            line = [(form, False) for form in document.tokens.form[sentence.start : sentence.end]]
            for zero in reversed(zeros.get(number, ())):
                line.insert(zero.position - sentence.start, (zero.form, True))
            yield [_leaf(line, place, spellings, bare_nulls) for place in range(len(line))]


def _leaf(line: Sequence[tuple[str, bool]], place: int, spellings: Mapping[str, str], bare_nulls: bool) -> str:
    form, is_trace = line[place]
    if form == leaves.NULL:
        before, after = (line[at][0] if 0 <= at < len(line) else "" for at in (place - 1, place + 1))
        is_clear = leaves.seems_a_trace(before, after) == is_trace and (bare_nulls or not is_trace)
        return form if is_clear else _exact(form, is_trace)
    if is_trace:
        return form if leaves.TRACE.fullmatch(form) else _exact(form, is_trace)
    return spellings[form]


def _exact(form: str, is_trace: bool) -> str:
    return f"{start_tag(WORD, {'TYPE': TRACE_TYPE} if is_trace else {})}{escape_value(form)}</{WORD}>"


def _with_enclosed_traces(document: Document, page: _Leaves, losses: Losses) -> Document:
    """An element holds exactly the traces between its tags."""
    if not document.zeros:
        return document
    markables = list(document.markables)
    for place, markable in enumerate(markables):
        if (enclosed := page.traces_in(*page.range_of(markable))) != markable.zeros:
            losses.add(Aspect.ZERO_MENTIONS, f"the zero in: {describe(document, markable)}")
            markables[place] = markable.replace(zeros=enclosed, head_zero=None)
    return document.replace(markables=markables)


def _elements(document: Document, page: _Leaves) -> Iterator[Element]:
    """Each mention's APPOS elements come just inside its IDENT, which is how the reader knows whose they are."""
    ids = _chain_ids(document)
    roles = _appositions(document, set(ids.values()))
    alike = Counter(map(characters, document.markables))
    for markable in sorted(document.markables, key=document.text_order):
        start, end = page.range_of(markable)
        chain, attributes = document.chain_of(markable), dict(markable.attributes)
        is_alone = len(chain) == 1 and alike[characters(markable)] == 1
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
    """A file's own are kept. Others become numbers, as most programs expect."""
    is_own = docno.TAIL in document.conventions
    keeps_ids = all(
        chain.id.isdecimal() or (is_own and chain.id == chain.id.strip() != "") for chain in document.chains
    )
    return {chain.id: chain.id if keeps_ids else str(number) for number, chain in enumerate(document.chains, 1)}


def _appositions(document: Document, used: set[str]) -> dict[str, list[tuple[str, str]]]:
    """The ID and SUBTYPE that each markable has in each of its appositions."""
    unused = (id for id in map(str, count(1)) if id not in used)
    roles: dict[str, list[tuple[str, str]]] = {}
    group_of: dict[str, str] = {}
    for link in document.links:
        if link.kind == LinkKind.APPOSITION:
            if link.target not in group_of:
                own = document.conventions.get(APPOSITION_ID + link.target, "").strip()
                group_of[link.target] = own if own and own not in used else next(unused)
                used.add(group_of[link.target])
                roles.setdefault(link.target, []).append((group_of[link.target], HEAD))
            roles.setdefault(link.source, []).append((group_of[link.target], ATTRIBUTE))
    return roles
