"""Writes a document as an .ann file and its text."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from corefio.formats.base import ParallelFolderWriter
from corefio.formats.brat.configuration import FILE_NAME, BratConfiguration
from corefio.formats.brat.edits import EditedLines, character_spans
from corefio.formats.brat.events import TRIGGER, write_events
from corefio.formats.brat.lines import NOTE
from corefio.formats.brat.reader import (
    EVENT,
    OPTIONS,
    SOURCE,
    TYPE,
    BratCoreference,
    parse,
    parse_with_lines,
    type_and_attributes,
)
from corefio.formats.brat.relations import SET_TYPE, type_of
from corefio.formats.brat.written_lines import WrittenLines
from corefio.formats.losses.reduction import drop
from corefio.formats.toolkit.layout import plain_page
from corefio.formats.toolkit.readback import read_back, report_changes
from corefio.formats.toolkit.source import Report, Source
from corefio.language.tokenizer import TokenizedText, segment
from corefio.model import Document, LinkKind, Markable, connected_groups
from corefio.model.losses import LINK_ASPECTS, Aspect, Losses
from corefio.support.errors import CorefioError, quietly

_CHECKED_IN_TEXT = (Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING)
_CHECKED = (*_CHECKED_IN_TEXT, Aspect.ATTRIBUTES, *LINK_ASPECTS.values())
_SPECIAL_ATTRIBUTES = frozenset({"", TYPE, NOTE, EVENT, TRIGGER})
_ARGUMENT_ID = re.compile(r":([TE]\d+)\b")


class BratWriter(ParallelFolderWriter):
    """Writes a document from brat as its own lines, changing only those that an edit has touched."""

    def __init__(self) -> None:
        self._configuration = BratConfiguration()
        self._is_configured = False

    def start(self, destination: Path) -> None:
        self._is_configured = (destination / FILE_NAME).exists()

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, str, str]:
        """Returns the stem, the text, and the lines of annotation."""
        if (stem, 0) != (document.name, document.part):
            losses.add(Aspect.NAME, document.full_name)
        if not all(map(str.strip, document.tokens.form)):
            blank = [markable for markable in document.markables if not document.text_of(markable).strip()]
            document = drop(document, blank, Aspect.MENTIONS, losses)
        page = plain_page(document, losses)
        lines = document.conventions.get(SOURCE, "")
        checked: tuple[Aspect, ...] = _CHECKED
        after, source = _read_again(document, lines, page.text) or (None, None)
        if after and not document.templates and any(EVENT in markable.attributes for markable in document.markables):
            # The document was stored as version 1 of json, which has events only as attributes.
            document = document.replace(templates=[template.for_text(document.text) for template in after.templates])
        if not (after and _is_unchanged(document, after)):
            edited = _edited_source(document, lines, source, page) if source else None
            if edited:
                lines, after = edited
            else:
                document = _without_event_attributes(document) if document.templates else document
                written = _generated_lines(document, page, losses)
                lines = str(written)
                if _has_plain_annotation(document):
                    after, checked = _text_as_read(page.text, written), _CHECKED_IN_TEXT
                else:
                    after = read_back(document, lines, parse, page.text)
        report_changes(document, after, checked, losses)
        return stem, page.text, lines

    def complete(self, draft: tuple[str, str, str], losses: Losses) -> Mapping[str, str]:
        stem, text, lines = draft
        self._configuration.add(lines)
        return {f"{stem}.txt": text, f"{stem}.ann": lines}

    def finish(self) -> Mapping[str, str]:
        return {} if self._is_configured else {FILE_NAME: self._configuration.text()}


def _has_plain_annotation(document: Document) -> bool:
    """Returns whether every attribute and link will be read as it is, so that the lines need not be read back."""
    if document.templates or any(link.kind == LinkKind.ANTECEDENT for link in document.links):
        return False
    return all(
        _SPECIAL_ATTRIBUTES.isdisjoint(markable.attributes) and (not markable.type_attribute or markable.type)
        for markable in document.markables
    )


def _text_as_read(text: str, lines: WrittenLines) -> Document:
    """Returns the words and sentences that the reader will find in a text with these lines."""
    words, sentences = segment(text, lines.edges(), {})
    return Document(name="written", text=text, tokens=words.tokens(), sentences=sentences)


def _read_again(document: Document, lines: str, text: str) -> tuple[Document, BratCoreference] | None:
    """Reads the lines with the options that the document was read with. Returns None if they do not fit the text."""
    if lines:
        with suppress(CorefioError, TypeError, ValueError), quietly():
            options = dict(json.loads(document.conventions.get(OPTIONS, "{}")))
            piece = Source(Path("written"), document.full_name, options=options).piece(lines, context=text)
            return parse_with_lines(piece, Report(document.full_name))
    return None


def _edited_source(
    document: Document, lines: str, source: BratCoreference, page: TokenizedText
) -> tuple[str, Document] | None:
    """Returns the source's lines with the document's edits, and what they are read as, unless that is not the same."""
    if {markable.id for markable in source.markables}.isdisjoint(markable.id for markable in document.markables):
        return None
    lines = str(EditedLines(lines, source, document, page))
    after, read = _read_again(document, lines, page.text) or (None, None)
    if after and read and after.templates == document.templates:
        return (lines, after) if _chain_characters(after, read.words) == _chain_characters(document, page) else None
    return None


def _chain_characters(document: Document, page: TokenizedText) -> list[list[tuple[tuple[int, int], ...]]]:
    pieces = WrittenLines(page.text).pieces
    return sorted(
        sorted(pieces(character_spans(markable, page)) for markable in map(document.markable, chain.members))
        for chain in document.chains
    )


def _is_unchanged(document: Document, source: Document) -> bool:
    fields = ("markables", "chains", "links", "templates")
    return all(getattr(source, name) == getattr(document, name) for name in fields)


def _without_event_attributes(document: Document) -> Document:
    """Returns the document without the attributes that its templates repeat. They hold the ids of another file."""
    of_events = {item for template in document.templates for item in template.attributes.items()}
    markables = list(document.markables)
    for index, markable in enumerate(markables):
        if EVENT in markable.attributes:
            kept = (item for item in markable.attributes.items() if item[0] != EVENT and item not in of_events)
            markables[index] = markable.replace(attributes=dict(kept))
    return document.replace(markables=markables)


def _generated_lines(document: Document, page: TokenizedText, losses: Losses) -> WrittenLines:
    lines = WrittenLines(page.text)
    in_order = sorted(document.markables, key=document.text_order)
    ids = {markable.id: _add_markable(markable, page, lines) for markable in in_order}
    for line in _relations(document, ids):
        lines.add(line)
    write_events([template.for_text(page.text) for template in document.templates], lines, losses)
    for markable in document.markables:
        event = markable.attributes.get(EVENT, "")
        if any(ids.get(id) != id for id in _ARGUMENT_ID.findall(event)):
            losses.add(Aspect.TEMPLATES, f"{event}, whose ids have changed")
    return lines


def _add_markable(markable: Markable, page: TokenizedText, lines: WrittenLines) -> str:
    """Adds the T line and the attributes of a markable, and returns the id of the T line."""
    pieces = lines.pieces(character_spans(markable, page))
    type, attributes = type_and_attributes(markable)
    id = lines.add_mention(type, pieces)
    for name, value in attributes.items():
        lines.add_attribute(id, name, value)
    return id


def _relations(document: Document, ids: Mapping[str, str]) -> Iterator[str]:
    """Yields a line for each link, and a set for each chain that its pointers do not connect."""
    chain_of = {id: chain.id for chain in document.chains for id in chain.members}
    links = [
        link
        for link in document.links
        if link.kind != LinkKind.ANTECEDENT or chain_of[link.source] == chain_of[link.target]
    ]
    for number, link in enumerate(links, 1):
        yield f"R{number}\t{type_of(link)} Arg1:{ids[link.source]} Arg2:{ids[link.target]}"
    pointers = [(link.source, link.target) for link in links if link.kind == LinkKind.ANTECEDENT]
    groups = connected_groups((id for pointer in pointers for id in pointer), pointers)
    size_of = {id: len(group) for group in groups for id in group}
    for chain in document.chains:
        if size_of.get(chain.members[0], 1) < len(chain.members):
            yield f"*\t{SET_TYPE} {' '.join(ids[member.id] for member in document.members(chain))}"
