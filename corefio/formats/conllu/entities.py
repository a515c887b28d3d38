"""Reading CorefUD's Entity, Bridge and SplitAnte."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from corefio.formats.conllu.fields import DEFAULT_FIELDS, HEAD, ID_FIELDS, MINSPAN, OTHER, parse_other, unescape
from corefio.formats.conllu.nodes import Nodes
from corefio.formats.limits import MAX_NESTING
from corefio.formats.source import Report
from corefio.model import Chain, Link, LinkKind, Markable, Span, Zero, spans_of

_BRACKET = re.compile(r"(\(?)([^()]+)(\)?)|[()]")
_PIECE = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")
_LINKS = re.compile(r"\|(Bridge|SplitAnte|Split)=([^|]*)")
_LINK = re.compile(r"([^<]+)<([^:<]+)(?::(.*))?")
_POSITIONS = re.compile(r"\d{1,9}(?:,\d{1,9})*")


class _Mention:
    """A mention while it is read. `edges` has the first node of each piece and the one after its last."""

    __slots__ = ("edges", "entity", "missing_pieces", "values")

    def __init__(self, entity: str, values: list[str], node: int) -> None:
        self.entity, self.values, self.edges, self.missing_pieces = entity, values, [node], 0


def read_coreference(
    misc: Sequence[str],
    word_count: int,
    zeros: Sequence[Zero],
    fields: str,
    report: Report,
    line_of: Callable[[int], int],
) -> dict[str, Any]:
    """The markables, chains and links in the MISC of each node, which has a bar at each end."""
    annotated = [(node, cell) for node, cell in enumerate(misc) if "|Entity=" in cell]
    if annotated and not fields:
        cause = f"no `# global.Entity` names the fields of Entity, so they are read as {DEFAULT_FIELDS}"
        report.warn(line_of(annotated[0][0]), cause, "add that comment above the first sentence")
    reader = _Reader((fields or DEFAULT_FIELDS).split("-"), Nodes(word_count, zeros), report, line_of)
    reader.read_brackets(annotated)
    report.check()
    markables = tuple(map(reader.markable, range(1, len(reader.mentions) + 1), reader.mentions))
    members = defaultdict(list)
    for mention, markable in zip(reader.mentions, markables, strict=True):
        members[mention.entity].append(markable.id)
    linked = [(node, cell) for node, cell in enumerate(misc) if "|Bridge=" in cell or "|Split" in cell]
    return {
        "markables": markables,
        "chains": tuple(Chain(entity, tuple(ids)) for entity, ids in members.items()),
        "links": reader.links(linked, members),
    }


def link_ends(starts_of_source: Sequence[int], starts_of_target: Sequence[int], node: int) -> tuple[int, int]:
    """Links name entities. This picks their mentions: the last to open by this node, and the last before it."""
    return max(bisect_right(starts_of_source, node) - 1, 0), max(bisect_left(starts_of_target, node) - 1, 0)


class _Reader:
    def __init__(self, fields: list[str], nodes: Nodes, report: Report, line_of: Callable[[int], int]) -> None:
        self.fields, self.nodes, self.report, self.line_of = fields, nodes, report, line_of
        self.id_place = next((place for place, name in enumerate(fields) if name in ID_FIELDS), None)
        self.mentions: list[_Mention] = []
        self.unfinished: dict[str, list[_Mention]] = defaultdict(list)

    def read_brackets(self, annotated: list[tuple[int, str]]) -> None:
        """Left to right, with a stack for each id."""
        if not annotated:
            return
        if (id_place := self.id_place) is None:
            raise self.report.fatal(self.line_of(annotated[0][0]), "global.Entity names no id", "add eid or GRP to it")
        stacks: dict[str, list[_Mention]] = defaultdict(list)
        depth = 0
        for node, cell in annotated:
            for opens, text, closes in _BRACKET.findall(cell.partition("|Entity=")[2].partition("|")[0]):
                if opens:
                    values = text.split("-")
                    label = values[id_place] if id_place < len(values) else ""
                    if label and label[-1] != "]":
                        mention = _Mention(label, values, node)
                        self.mentions.append(mention)
                    else:
                        mention = self._piece(label, values, node)
                    if closes:
                        mention.edges.append(node + 1)
                    else:
                        stacks[label].append(mention)
                        depth += 1
                elif closes and (stack := stacks.get(text) or self._stack_by_fields(text, stacks)):
                    stack.pop().edges.append(node + 1)
                    depth -= 1
                else:
                    cause = f"mention {text} closes but was not opened" if closes else f"{text!r} is no Entity bracket"
                    self._error(node, cause, "write (ID where a mention starts and ID) where it ends")
            if depth > MAX_NESTING:
                cause = f"more than {MAX_NESTING} mentions are open at once"
                raise self.report.fatal(self.line_of(node), cause, "close each mention")
        self._check_finished()

    def _stack_by_fields(self, text: str, stacks: dict[str, list[_Mention]]) -> list[_Mention] | None:
        """Older releases of GUM repeat the fields up to the id in a closing bracket."""
        return stacks.get("".join(text.split("-")[self.id_place :][:1]))

    def _piece(self, label: str, values: list[str], node: int) -> _Mention:
        """The gapped mention that this piece starts or continues."""
        found = _PIECE.fullmatch(label)
        entity, number, total = (found[1], int(found[2]), int(found[3])) if found else (label, 0, 0)
        mention = _Mention(entity, values, node)
        if 1 == number <= total:
            mention.missing_pieces = total - 1
            self.mentions.append(mention)
        else:
            waiting = self.unfinished[f"{entity}[{number}/{total}]"]
            closed = [each for each in waiting[-MAX_NESTING:] if len(each.edges) % 2 == 0]
            if not closed:
                cause = f"the piece {label} follows no piece before it" if found else f"{label!r} is no entity id"
                self._error(node, cause, "write ID, or ID[1/2] and then ID[2/2] for a mention with a gap")
                return mention
            mention = closed[-1]
            waiting.remove(mention)
            mention.edges.append(node)
            mention.missing_pieces -= 1
            if len(values) > len(mention.values):
                mention.values = values
        self.unfinished[f"{entity}[{number + 1}/{total}]"].append(mention)
        return mention

    def _check_finished(self) -> None:
        for mention in self.mentions:
            if len(mention.edges) % 2:
                cause = f"a mention of {mention.entity} opens here and never closes"
                self._error(mention.edges[-1], cause, f"add {mention.entity}) to its last word")
            elif mention.missing_pieces:
                self._error(mention.edges[0], f"a gapped mention of {mention.entity} lacks a piece", "add the piece")

    def markable(self, number: int, mention: _Mention) -> Markable:
        edges, word_at = mention.edges, self.nodes.word_at
        first, last = word_at[edges[0]], word_at[edges[1] - 1]
        if len(edges) == 2 and first >= 0 and last - first == edges[1] - 1 - edges[0]:
            members: Sequence[int] = range(first, last + 1)
            spans: tuple[Span, ...] = (Span(first, last + 1),)
            zeros: tuple[int, ...] = ()
        else:
            nodes = {node for start, end in zip(edges[::2], edges[1::2], strict=True) for node in range(start, end)}
            members = [word_at[node] for node in sorted(nodes)]
            spans, zeros = spans_of(word for word in members if word >= 0), tuple(~word for word in members if word < 0)
        if len(mention.values) == 1:
            return Markable(f"m{number}", spans, zeros)
        attributes = self._attributes(mention)
        head = self._head(attributes.pop(HEAD), members, mention) if HEAD in attributes else None
        minimal = _minimal(attributes, members) if MINSPAN in attributes else ()
        if OTHER in attributes:
            attributes.update(parse_other(attributes.pop(OTHER)))
        if head is not None and head < 0:
            return Markable(f"m{number}", spans, zeros, None, ~head, minimal, False, attributes)
        return Markable(f"m{number}", spans, zeros, head, None, minimal, False, attributes)

    def _attributes(self, mention: _Mention) -> dict[str, str]:
        fields, values = self.fields, mention.values
        if len(values) > len(fields) and any(values[len(fields) :]):
            cause = f"a mention of {mention.entity} has more fields than global.Entity names; the last takes the rest"
            self.report.warn(self.line_of(mention.edges[0]), cause, "write a hyphen in a value as %2D")
            values = [*values[: len(fields) - 1], "%2D".join(values[len(fields) - 1 :])]
            if len(fields) == 1:
                return {OTHER: "%2D".join(mention.values[1:])}
        attributes = {
            name: unescape(value) if "%" in value and name != OTHER else value
            for name, value in zip(fields, values, strict=False)
            if value
        }
        del attributes[fields[self.id_place or 0]]
        return attributes

    def _head(self, text: str, members: Sequence[int], mention: _Mention) -> int | None:
        if text.isdecimal() and len(text) < 10 and 1 <= int(text) <= len(members):
            return members[int(text) - 1]
        cause = f"the head {text!r} of a mention of {mention.entity} is not one of its {len(members)} words"
        if len(members) > 1:
            self.report.warn(self.line_of(mention.edges[0]), f"{cause}, and is left out", "count it from 1")
        return members[0] if len(members) == 1 else None

    def links(self, linked: list[tuple[int, str]], members: dict[str, list[str]]) -> tuple[Link, ...]:
        starts = defaultdict(list)
        for mention in self.mentions if linked else ():
            starts[mention.entity].append(mention.edges[0])
        links = []
        for node, cell in linked:
            for key, item in ((key, item) for key, value in _LINKS.findall(cell) for item in value.split(",")):
                found = _LINK.fullmatch(item.strip())
                if not (found and found[1] in starts and found[2] in starts):
                    cause = f"{key}={item} does not join two entities of this document, and is left out"
                    self.report.warn(self.line_of(node), cause, "write ANTECEDENT<ANAPHOR with their ids")
                    continue
                source, target = link_ends(starts[found[2]], starts[found[1]], node)
                kind = LinkKind.BRIDGING if key == "Bridge" else LinkKind.SPLIT_ANTECEDENT
                links.append(Link(kind, members[found[2]][source], members[found[1]][target], unescape(found[3] or "")))
        return tuple(links)

    def _error(self, node: int, cause: str, remedy: str) -> None:
        self.report.error(self.line_of(node), cause, remedy)


def _minimal(attributes: dict[str, str], members: Sequence[int]) -> tuple[tuple[Span, ...], ...]:
    """Take GUM's minspan out of the attributes, unless it names something other than words of the mention."""
    text = attributes[MINSPAN]
    if not _POSITIONS.fullmatch(text):
        return ()
    words = [members[position - 1] if 1 <= position <= len(members) else -1 for position in map(int, text.split(","))]
    if min(words) < 0:
        return ()
    del attributes[MINSPAN]
    return ((Span(words[0], words[0] + 1),) if len(words) == 1 else spans_of(words),)
