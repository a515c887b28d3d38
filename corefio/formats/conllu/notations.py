"""Reads the notations for coreference in MISC as brackets: those of CorefUD, older GUM and Stanza."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from corefio.formats.conllu.entity_fields import ID_FIELDS, STANDARD_FIELDS
from corefio.formats.conllu.misc import Items
from corefio.formats.toolkit.brackets import Bracket, PairedBrackets, pair_brackets
from corefio.formats.toolkit.source import Report

LineOf = Callable[[int], int]

BRACKET = re.compile(r"(?=.)(\(?+)([^()-]*+)-?+([^()]*+)(\)?+)")
BRACKETS = re.compile(r"(?:\([^()\n]*+\)?|[^()\n]++\)|\n)*+")
_NOT_TYPE_AND_NUMBER = re.compile(r"\((?![A-Za-z_]+-\d+(?:[-()\n]|$))")
_TYPE_AND_NUMBER_FIELDS = "etype-GRP-identity"
_STANZA_ITEM = re.compile(r"(start|middle|end|unit)-(repr-)?id(\d+)")
_REPRESENTATIVE = "representative"
_ANNOTATION_KEY = re.compile(
    r"coref|anteced|anaph|cluster|chain|mention|markable|referent|bridg|^(?:entity|entities|ante|eid)$", re.IGNORECASE
)
_NUMBERED_OPENING = re.compile(r"\([a-z]?\d+(?:$|[-()\[])")


@dataclass(frozen=True)
class Notation:
    """How a document writes its mentions. The id is the field at `id_index`, and `names` names the other fields."""

    description: str
    names: tuple[str, ...]
    id_index: int = 0
    id_has_type: bool = False

    def entity(self, text: str) -> str:
        """Returns the entity that a closing bracket or a link names. Older GUM repeats the opening's fields there."""
        values = text.split("-")
        if self.id_has_type:
            return "-".join(values[:2])
        return values[self.id_index] if self.id_index < len(values) else values[0]


def read_entities(items: Items, header: str, report: Report, line_of: LineOf) -> tuple[PairedBrackets, Notation]:
    """Returns the mentions in the values of Entity. `header` names their fields."""
    nodes, values = zip(*items, strict=True)
    text = "\n".join(values)
    notation = _entity_notation(text, header, report, line_of, items[0][0])
    if not BRACKETS.fullmatch(text):
        for node, value in items:
            if not BRACKETS.fullmatch(value):
                remedy = "write (ID where a mention starts and ID) where it ends"
                report.error(line_of(node), f"{value!r} is not an Entity bracket", remedy)
        report.check()
    if notation.id_index:
        return pair_brackets((node, _with_id_first(value, notation)) for node, value in items), notation
    return pair_brackets(zip(nodes, map(BRACKET.findall, values), strict=True)), notation


def _entity_notation(text: str, header: str, report: Report, line_of: LineOf, first_node: int) -> Notation:
    is_typed = not header and "(" in text and not _NOT_TYPE_AND_NUMBER.search(text)
    fields = header or (_TYPE_AND_NUMBER_FIELDS if is_typed else "-".join(STANDARD_FIELDS))
    if not header:
        cause = f"no `# global.Entity` names the fields of Entity, so they are read as {fields}"
        report.warn(line_of(first_node), cause, "add that comment above the first sentence")
    names = fields.split("-")
    id_index = next((index for index, name in enumerate(names) if name in ID_FIELDS), None)
    if id_index is None:
        raise report.fatal(line_of(first_node), "global.Entity names no id", "add eid or GRP to it")
    del names[id_index]
    return Notation(f"Entity with the fields {fields}", tuple(names), id_index, is_typed)


def _with_id_first(value: str, notation: Notation) -> Iterator[Bracket]:
    for opens, first, rest, closes in BRACKET.findall(value):
        values = [first, *rest.split("-")] if rest else [first]
        entity = notation.entity("-".join(values)) if not opens or notation.id_index < len(values) else ""
        del values[notation.id_index : notation.id_index + 1]
        yield opens, entity, "-".join(values), closes


def read_stanza_chains(items: Items, report: Report, line_of: LineOf) -> tuple[PairedBrackets, Notation]:
    """Returns the mentions in Stanza's notation, which marks every word, as in `start-repr-id0,unit-id3`."""
    cells = []
    for node, value in items:
        found = [item for text in value.split(",") if (item := _STANZA_ITEM.fullmatch(text.strip(" ")))]
        if len(found) <= value.count(","):
            remedy = "write start, middle, end or unit, and then the chain, as in start-id0"
            report.error(line_of(node), f"{value!r} is not Stanza's coref_chains", remedy)
        # An end never belongs to a start on the same word. The mark `repr` distinguishes nested mentions of a chain.
        brackets = [
            (role in ("start", "unit"), f"{mark or ''}id{chain}", "yes" if mark else "", role in ("end", "unit"))
            for role, mark, chain in map(re.Match.groups, found)
        ]
        cells.append((node, sorted(brackets, key=lambda bracket: (bracket[0], bracket[3]))))
    paired = pair_brackets(cells)
    paired.labels = [label.removeprefix("repr-") for label in paired.labels]
    return paired, Notation("Stanza's coref_chains", (_REPRESENTATIVE,))


def unknown_notation(cells: Sequence[str]) -> tuple[int, str] | None:
    """Returns the row and text of the first item that looks like coreference, for a document without mentions."""
    suspects = set(filter(_looks_like_coreference, set("|".join(set(cells)).split("|"))))
    if not suspects:
        return None
    for row, cell in enumerate(cells):
        for item in cell.split("|"):
            if item in suspects:
                return row, item
    return None


def _looks_like_coreference(item: str) -> bool:
    key, equals, value = item.partition("=")
    return bool((equals and _ANNOTATION_KEY.search(key)) or _NUMBERED_OPENING.match(value if equals else key))
