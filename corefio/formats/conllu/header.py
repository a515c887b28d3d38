"""Writes `# global.Entity`, and the fields that it names for each mention."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, repeat
from operator import attrgetter
from typing import Self

from corefio import language
from corefio.formats.conllu.comments import OPENING_CONVENTION
from corefio.formats.conllu.entity_fields import (
    FIELDS_CONVENTION,
    HEAD,
    HEADLESS,
    ID_FIELDS,
    IDS_CONVENTION,
    MINSPAN,
    OTHER,
    OTHER_MINSPAN,
    SKIPS_ZEROS,
    STANDARD_FIELDS,
    escaped_column,
    format_other,
)
from corefio.formats.conllu.misc import MISC_CONVENTION
from corefio.formats.toolkit.nodes import Nodes, Pieces
from corefio.model import Document, Markable
from corefio.model.descriptions import describe
from corefio.model.losses import Aspect, Losses

EntityHeader = tuple[str, ...]
"""The names of the fields, starting with the id."""

_FIELD_NAME = re.compile(r"[^\s\0-]+")


@dataclass(frozen=True)
class HeaderNeeds:
    """The fields that the mentions of a document need. It is small, so it is cheap to send between processes."""

    source: EntityHeader
    """The fields other than the id in the CoNLL-U file that the document came from."""
    attributes: frozenset[str]
    needs_other: bool
    """Whether an attribute can only go into `other`: it is empty, or is named minspan beside a real minimal span."""
    source_id: str
    """The name of the id field, if the chains are still those of that file."""
    has_minimal: bool
    has_heads: bool
    lacks_heads: bool

    @classmethod
    def of(cls, document: Document, pieces: Sequence[Pieces], source_id: str) -> Self:
        markables = document.markables
        names = document.conventions.get(FIELDS_CONVENTION, "").split("-")
        attributes = [markable.attributes for markable in markables if markable.attributes]
        with_head = sum(map(attrgetter("has_head"), markables))
        return cls(
            source=tuple(
                dict.fromkeys(name for name in names if name not in ID_FIELDS and _FIELD_NAME.fullmatch(name))
            ),
            attributes=frozenset().union(*attributes) - {SKIPS_ZEROS},
            needs_other=not all(map(all, [values.values() for values in attributes]))
            or any(markable.minimal for markable in markables if MINSPAN in markable.attributes),
            source_id=source_id,
            has_minimal=any(markable.minimal for markable in markables),
            has_heads=with_head > 0
            or (not source_id and any(_udapi_needs_head(runs) for runs in pieces if len(runs) > 1)),
            lacks_heads=with_head < len(markables),
        )

    def header(self, earlier: EntityHeader) -> EntityHeader:
        """Returns the header for this document. `earlier` is the previous header in the same file, if there is one.

        UD's validator requires one header throughout a file, and udapi reads a whole file by its last header. So the
        earlier header is kept. It can only gain `other` or `head` at its end.
        """
        fields = earlier or self._first_header()
        has_head = self.has_heads or HEAD in fields
        needs_other = (
            not self.attributes <= _named(fields)
            or self.needs_other
            or (self.has_minimal and MINSPAN not in fields)
            or (has_head and self.lacks_heads and not (self.source_id and HEAD in self.source))
        )
        if needs_other and OTHER not in fields:
            fields += (OTHER,)
        if has_head and HEAD not in fields:
            fields += (HEAD,)
        return fields

    def _first_header(self) -> EntityHeader:
        """Returns the source's header if the chains are still its own. Otherwise the standard fields come first.

        The exception is mentions that fill the source's other fields and lack heads, as in GUM.
        """
        if self.source_id and (HEAD in self.source or not self.has_heads):
            return (self.source_id, *self.source)
        source = ("eid", *self.source)
        further = tuple(name for name in source if name not in STANDARD_FIELDS)
        in_use = not self.attributes.isdisjoint(further) or (self.has_minimal and MINSPAN in further)
        if source[: len(STANDARD_FIELDS)] == STANDARD_FIELDS or (in_use and self.lacks_heads):
            fields = source
        else:
            fields = STANDARD_FIELDS + (further if in_use else ())
        return (*fields, MINSPAN) if self.has_minimal and MINSPAN not in fields else fields


def with_standard_fields(document: Document) -> Document:
    """Returns a copy that is written with the standard fields first, followed by its source's own, such as GUM's."""
    document = document.replace(
        conventions={key: value for key, value in document.conventions.items() if key != OPENING_CONVENTION}
    )
    if not (names := document.conventions.get(FIELDS_CONVENTION)):
        return document
    fields = dict.fromkeys([*STANDARD_FIELDS, *(name for name in names.split("-") if name not in ID_FIELDS)])
    conventions = {**document.conventions, FIELDS_CONVENTION: "-".join(fields)}
    if conventions[FIELDS_CONVENTION] != names:
        conventions.pop(MISC_CONVENTION, None)
    if "eid" not in names.split("-"):
        conventions.pop(IDS_CONVENTION, None)
    return document.replace(conventions=conventions)


def _named(header: EntityHeader) -> set[str]:
    """Returns the attributes that have a field of their own."""
    return set(header[1:]) - {HEAD, OTHER}


def _udapi_needs_head(pieces: Pieces) -> bool:
    """Returns whether the mention has a gap and ends in a piece of one node. Without a head, udapi fails on it."""
    return len(pieces) > 1 and pieces[-1][1] - pieces[-1][0] == 1


def field_texts(
    document: Document, pieces: Sequence[Pieces], nodes: Nodes, header: EntityHeader, needs: HeaderNeeds, losses: Losses
) -> list[str]:
    """Returns the text after the id for each markable, with a hyphen before each field.

    It works one field at a time.
    """
    markables, named = document.markables, _named(header)
    attributes = [markable.attributes for markable in markables]
    minimal = _minimal(document, pieces, nodes, losses) if needs.has_minimal else [""] * len(markables)
    columns = {name: escaped_column([values.get(name, "") for values in attributes]) for name in named}
    if MINSPAN in named:
        columns[MINSPAN] = [
            numbers or value.replace("%2C", ",") for numbers, value in zip(minimal, columns[MINSPAN], strict=True)
        ]
    if OTHER in header:
        columns[OTHER] = list(map(_other, markables, minimal, repeat(named)))
    if HEAD in header:
        columns[HEAD] = _heads(markables, pieces, nodes)
        if needs.lacks_heads and OTHER in header:
            later = [columns[name] for name in header[header.index(HEAD) + 1 :]]
            syntax = None
            for index, (head, runs) in enumerate(zip(columns[HEAD], pieces, strict=True)):
                if not head and (_udapi_needs_head(runs) or any(column[index] for column in later)):
                    syntax = syntax or language.Syntax(document)  # It is slow to import, and rarely needed.
                    columns[HEAD][index] = _position(_required_head(syntax, markables[index], runs, nodes), runs)
                    columns[OTHER][index] = f"{columns[OTHER][index]},{HEADLESS}".removeprefix(",")
    rows: Iterable[tuple[str, ...]] = zip([""] * len(markables), *(columns[name] for name in header[1:]), strict=True)
    return list(map(str.rstrip, map("-".join, rows), repeat("-")))


def _other(markable: Markable, minimal: str, named: set[str]) -> str:
    """Returns the `other` field: the attributes without a field, and empty ones, since an empty field means none."""
    if not markable.attributes and not minimal:
        return ""
    fielded = named - {MINSPAN} if minimal else named
    rest = {name: value for name, value in markable.attributes.items() if not value or name not in fielded}
    rest.pop(SKIPS_ZEROS, None)
    if minimal and MINSPAN not in named:
        rest[OTHER_MINSPAN] = minimal
    return format_other(tuple(rest.items())) if rest else ""


def _heads(markables: Sequence[Markable], pieces: Sequence[Pieces], nodes: Nodes) -> list[str]:
    of_word = nodes.of_word
    return [
        f"{of_word[markable.head] - runs[0][0] + 1}"
        if markable.head is not None and len(runs) == 1
        else _head(markable, runs, nodes)
        for markable, runs in zip(markables, pieces, strict=True)
    ]


def _head(markable: Markable, pieces: Pieces, nodes: Nodes) -> str:
    if markable.head is not None:
        return _position(nodes.of_word[markable.head], pieces)
    return "" if markable.head_zero is None else _position(nodes.of_zero[markable.head_zero], pieces)


def _required_head(syntax: "language.Syntax", markable: Markable, pieces: Pieces, nodes: Nodes) -> int:
    """Returns the node to write for a mention that has no head, where the field cannot be left empty."""
    if markable.spans and language.has_syntax(syntax.document):
        return nodes.of_word[syntax.head_among(markable.words)]
    # A scorer takes the first node of a mention that has no head, so only a minimal span is a reason to differ.
    return nodes.of_word[markable.minimal[0][-1].end - 1] if markable.minimal else pieces[0][0]


def _minimal(document: Document, pieces: Sequence[Pieces], nodes: Nodes, losses: Losses) -> list[str]:
    """Returns the minimal span of each markable, as the numbers of its nodes within the mention."""
    texts = []
    for markable, runs in zip(document.markables, pieces, strict=True):
        minimal = markable.minimal
        first = markable.spans[0].start if minimal else 0
        if len(minimal) > 1:
            losses.add(Aspect.MINIMAL_SPANS, f"alternatives in: {describe(document, markable)}")
        if not minimal:
            texts.append("")
        elif len(minimal[0]) == len(runs) == 1 and runs[0][1] - runs[0][0] == markable.spans[0].end - first:
            start, end = minimal[0][0]
            texts.append(_numbers(start - first, end - first))
        else:
            words = [word for start, end in minimal[0] for word in range(start, end)]
            texts.append(",".join([_position(nodes.of_word[word], runs) for word in words]))
    return texts


@lru_cache(maxsize=256)
def _numbers(start: int, end: int) -> str:
    return ",".join(map(str, range(start + 1, end + 1)))


def _position(node: int, pieces: Pieces) -> str:
    """Returns the number of a node within its mention, counting from 1 through all pieces."""
    gaps = sum(start - end for (_, end), (start, _) in pairwise(pieces) if start <= node) if len(pieces) > 1 else 0
    return str(node - pieces[0][0] - gaps + 1)
