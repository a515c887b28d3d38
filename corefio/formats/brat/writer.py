"""From a document to an .ann file and its text."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from corefio.errors import CorefioError
from corefio.formats.base import FolderWriter
from corefio.formats.brat.configuration import FILE_NAME, Configuration
from corefio.formats.brat.lines import NOTE, NOTE_TYPE
from corefio.formats.brat.names import as_name, as_value
from corefio.formats.brat.reader import NAMES_A_CHAIN, PLAIN_TYPE, SOURCE, TYPE, parse
from corefio.formats.brat.relations import SET_TYPE, type_of
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.inventory import LINK_ASPECTS
from corefio.formats.losses.readback import read_back, report_changes
from corefio.formats.losses.reduction import drop
from corefio.formats.toolkit.layout import plain_page
from corefio.model import Document, LinkKind, Markable, connected_groups
from corefio.text.tokenizer import Words

_CHECKED = (Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING, Aspect.ATTRIBUTES, *LINK_ASPECTS.values())
_WITHIN_A_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


class BratWriter(FolderWriter):
    def __init__(self) -> None:
        self._configuration = Configuration()
        self._is_configured = False

    def start(self, destination: Path) -> None:
        self._is_configured = (destination / FILE_NAME).exists()

    def render(self, document: Document, stem: str, losses: Losses) -> Mapping[str, str]:
        if (stem, 0) != (document.name, document.part):
            losses.add(Aspect.NAME, document.full_name)
        blank = [markable for markable in document.markables if not document.text_of(markable).strip()]
        document = drop(document, blank, Aspect.MENTIONS, losses)
        page = plain_page(document, losses)
        lines, after = _own_lines(document, page.text) or _made_lines(document, page)
        report_changes(document, after, _CHECKED, losses)
        self._configuration.add(lines)
        return {f"{stem}.txt": page.text, f"{stem}.ann": lines}

    def finish(self) -> Mapping[str, str]:
        return {} if self._is_configured else {FILE_NAME: self._configuration.text()}


def _own_lines(document: Document, text: str) -> tuple[str, Document] | None:
    """The file that the document came from, which keeps its ids, events and notes, unless the document has changed."""
    if lines := document.conventions.get(SOURCE):
        with suppress(CorefioError):
            after = read_back(document, lines, parse, text)
            if all(getattr(after, name) == getattr(document, name) for name in ("markables", "chains", "links")):
                return lines, after
    return None


def _made_lines(document: Document, page: Words) -> tuple[str, Document]:
    markables = sorted(document.markables, key=document.text_order)
    ids = {markable.id: f"T{number}" for number, markable in enumerate(markables, 1)}
    numbers = count(1)
    mentions = (line for each in markables for line in _mention(each, ids[each.id], page, numbers))
    lines = "".join(f"{line}\n" for line in (*mentions, *_relations(document, ids)))
    return lines, read_back(document, lines, parse, page.text)


def _mention(markable: Markable, id: str, page: Words, numbers: Iterator[int]) -> Iterator[str]:
    """brat keeps a stretch within a line, so a mention is cut at line ends."""
    pieces = [
        piece
        for start, end in markable.spans
        for piece in _WITHIN_A_LINE.finditer(page.text, page.starts[start], page.ends[end - 1])
    ]
    attributes = dict(markable.attributes)
    type = attributes.get(TYPE, "")
    is_usable = type not in ("", PLAIN_TYPE) and not NAMES_A_CHAIN.fullmatch(as_name(type))
    offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
    quoted = " ".join(piece[0] for piece in pieces)
    yield f"{id}\t{as_name(attributes.pop(TYPE)) if is_usable else PLAIN_TYPE} {offsets}\t{quoted}"
    for name, value in attributes.items():
        if name == NOTE and value.isprintable() and value == value.strip():
            yield f"#{next(numbers)}\t{NOTE_TYPE} {id}\t{value}"
        elif name:
            yield f"A{next(numbers)}\t{as_name(name)} {id} {as_value(value)}".rstrip()


def _relations(document: Document, ids: Mapping[str, str]) -> Iterator[str]:
    """The links, and a set for each chain that its pointers do not make."""
    chain_of = {id: chain.id for chain in document.chains for id in chain.members}
    links = [
        link
        for link in document.links
        if link.kind != LinkKind.ANTECEDENT or chain_of[link.source] == chain_of[link.target]
    ]
    for number, link in enumerate(links, 1):
        yield f"R{number}\t{type_of(link)} Arg1:{ids[link.source]} Arg2:{ids[link.target]}"
    pointers = [(link.source, link.target) for link in links if link.kind == LinkKind.ANTECEDENT]
    size_of = {id: len(group) for group in connected_groups(ids, pointers) for id in group}
    for chain in document.chains:
        if size_of[chain.members[0]] < len(chain):
            yield f"*\t{SET_TYPE} {' '.join(ids[member.id] for member in document.members(chain))}"
