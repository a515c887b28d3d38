"""From the columns IDENTITY, BRIDGING and those after them to markables, chains, links and layers."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corefio.formats.conllua.fields import COLUMNS, DISCOURSE_DEIXIS, NON_REFERRING, read_fields
from corefio.formats.toolkit import Nodes, Report, chains_of, pair_brackets
from corefio.model import Annotation, Link, LinkKind, Span

_BRACKET = re.compile(r"(\()([^()]*+)(\)?)|([^()]*+)(\)?)")
_FIELDS = re.compile(r"(?<![^()@])[^()@=]*+=[^()]*+")
_MIN = re.compile(r"([0-9]{1,9})(?:[,-]([0-9]{1,9}))?")
_SEVERAL = re.compile("[,;]")


@dataclass(slots=True)
class _Marked:
    """What one MarkableID marks. `fields` are those that the reader has not yet taken."""

    entity: str
    fields: dict[str, str]
    pieces: list[tuple[int, int]]

    @property
    def refers(self) -> bool:
        return not self.entity.endswith(("-Pseudo", "_Pseudo"))


def read_anaphora(
    columns: Mapping[str, Sequence[str]], nodes: Nodes, lines: list[int], report: Report
) -> dict[str, Any]:
    """The Document's markables, chains, links and layers. `columns` and `lines` have an entry for each node."""
    identity, deixis = (_marked(columns.get(name, ()), lines, report) for name in ("IDENTITY", "DISCOURSE_DEIXIS"))
    for name in (name for name in columns if name not in COLUMNS[: COLUMNS.index("REFERENCE")]):
        _add_fields(name, columns[name], identity, lines, report)
    mentions = {id: each for id, each in identity.items() if each.refers}
    links = list(_Links(mentions, lines, report).all(columns.get("BRIDGING", ())))
    markables = [_markable(id, each, nodes, columns["ID"], lines, report) for id, each in mentions.items()]
    layers = {
        NON_REFERRING: [_annotation(each, "", nodes) for each in identity.values() if not each.refers],
        DISCOURSE_DEIXIS: [_annotation(each, each.entity, nodes) for each in deixis.values()],
    }
    return {
        "markables": markables,
        "chains": chains_of((each.entity for each in mentions.values()), mentions),
        "links": links,
        "layers": {name: kept for name, all in layers.items() if (kept := [each for each in all if each.spans])},
    }


def _filled(column: Sequence[str]) -> list[tuple[int, str]]:
    return [(node, cell) for node, cell in enumerate(column) if cell != "_"] if set(column) != {"_"} else []


def _marked(column: Sequence[str], lines: list[int], report: Report) -> dict[str, _Marked]:
    """The column's markables by id, in the order in which they open. A repeated id is a further piece."""
    openings: list[dict[str, str]] = []

    def brackets(node: int, cell: str) -> Iterator[tuple[str, str, str, str]]:
        for opens, text, closes_at_once, name, closes in _BRACKET.findall(cell):
            if opens:
                openings.append(fields := read_fields(text))
                if not fields.get("EntityID"):
                    report.error(lines[node], "a mention has no EntityID", "add one, as in (EntityID=1|MarkableID=m1")
                yield opens, fields.pop("MarkableID", "") or f"markable({len(openings)})", "", closes_at_once
            elif closes:
                yield "", name.strip("@|"), "", closes
            elif name.strip("-@"):
                report.error(lines[node], f"{name[:40]!r} is no bracket", "open a mention with ( and close it with )")

    paired = pair_brackets((node, brackets(node, cell)) for node, cell in _filled(column))
    paired.check(report, lines.__getitem__)
    report.check()
    marked: dict[str, _Marked] = {}
    for id, fields, start, end in zip(paired.labels, openings, paired.starts, paired.ends, strict=True):
        entity = fields.pop("EntityID")
        if id not in marked:
            marked[id] = _Marked(entity, fields, [(start, end)])
            continue
        if entity != marked[id].entity:
            cause = f"this piece of {id} is of the entity {entity}, and an earlier one of {marked[id].entity}"
            report.error(lines[start], cause, "give each mention its own MarkableID")
        marked[id].pieces.append((start, end))
        marked[id].fields = fields | marked[id].fields
    return marked


def _add_fields(name: str, column: Sequence[str], marked: dict[str, _Marked], lines: list[int], report: Report) -> None:
    """What a further column says of a markable becomes attributes such as `NOM_SEM.Genericity`."""
    unread = []
    for node, cell in _filled(column):
        for fields in map(read_fields, _FIELDS.findall(cell) or [cell] * (")" not in cell)):
            if found := marked.get(fields.pop("MarkableID", "")):
                found.fields |= {f"{name}.{key}": value for key, value in fields.items()}
            else:
                unread.append(node)
    if unread:
        cause = f"{len(unread)} of the entries in {name} name no markable of IDENTITY, and are left out"
        report.warn(lines[unread[0]], cause, "give each a MarkableID")


def _markable(
    id: str, marked: _Marked, nodes: Nodes, ids: Sequence[str], lines: list[int], report: Report
) -> dict[str, Any]:
    spans, zeros = nodes.members(marked.pieces)
    minimal: list[tuple[int, int]] = []
    if (given := marked.fields.pop("Min", None)) and spans:
        if found := _MIN.fullmatch(given):
            first, last = int(found[1]) - 1, int(found[2] or found[1])
            if not (minimal := _within(spans, first, last)):
                # Where IDs restart in each sentence, Min may count as they do.
                shift = spans[0].start + 1 - int(ids[nodes.of_word[spans[0].start]][-9:])
                minimal = _within(spans, first + shift, last + shift)
        if not minimal:
            cause = f"Min={given[:20]} is not inside {id}, and is left out"
            report.warn(lines[marked.pieces[0][0]], cause, "number words through the document, from 1")
    return {"id": id, "spans": spans, "zeros": zeros, "minimal": [minimal] * bool(minimal), "attributes": marked.fields}


def _within(spans: Sequence[Span], first: int, after: int) -> list[tuple[int, int]]:
    """The words from `first` to `after` that are in these spans."""
    clipped = ((max(start, first), min(end, after)) for start, end in spans)
    return [(start, end) for start, end in clipped if start < end]


def _annotation(marked: _Marked, label: str, nodes: Nodes) -> Annotation:
    return Annotation(nodes.members(marked.pieces)[0], label, attributes=marked.fields)


class _Links:
    def __init__(self, mentions: dict[str, _Marked], lines: list[int], report: Report) -> None:
        self.mentions, self.lines, self.report = mentions, lines, report
        self.by_entity: dict[str, list[str]] = {}
        for id, each in mentions.items():
            self.by_entity.setdefault(each.entity, []).append(id)

    def all(self, bridging: Sequence[str]) -> Iterator[Link]:
        """A split antecedent names the entity that it is part of, whose first mention is taken for the anaphor."""
        for id, each in self.mentions.items():
            for entity in (
                filter(None, _SEVERAL.split(each.fields.pop("ElementOf"))) if "ElementOf" in each.fields else ()
            ):
                if entity in self.by_entity:
                    yield Link(LinkKind.SPLIT_ANTECEDENT, self.by_entity[entity][0], id)
                else:
                    self._warn(each.pieces[0][0], f"ElementOf={entity} names no entity")
        for node, cell in _filled(bridging):
            for fields in map(read_fields, _FIELDS.findall(cell)):
                source, anchors = fields.get("MarkableID", ""), _SEVERAL.split(fields.get("MentionAnchor", ""))
                targets = [id for id in anchors if id in self.mentions] or self._last_before(node, fields)
                if source in self.mentions and targets:
                    yield from (Link(LinkKind.BRIDGING, source, target, fields.get("Rel", "")) for target in targets)
                else:
                    self._warn(node, "this bridging link does not join two referring mentions")

    def _last_before(self, node: int, fields: dict[str, str]) -> list[str]:
        ids = self.by_entity.get(fields.get("EntityAnchor", ""), [])
        place = max(bisect_left(ids, node, key=lambda id: self.mentions[id].pieces[0][0]) - 1, 0)
        return ids[place : place + 1]

    def _warn(self, node: int, cause: str) -> None:
        self.report.warn(self.lines[node], f"{cause}, and is left out", "correct its ids")
