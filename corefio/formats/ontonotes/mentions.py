"""COREF elements to markables: IDENT makes chains, and APPOS links."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from corefio.formats.toolkit.sgml import Scan, from_sgml_names
from corefio.model import APPOSITION_ONLY, END_CUT, START_CUT, Chain, Link, LinkKind, Markable, Span

IDENTITY, APPOSITION = "IDENT", "APPOS"
HEAD, ATTRIBUTE = "HEAD", "ATTRIB"
CARRIER = "yes"
APPOSITION_ID = "ontonotes.apposition."
"""Convention, followed by the id of a HEAD's markable: the ID that its apposition had."""


def characters(markable: Markable) -> Hashable:
    """The characters that a markable covers. Two elements that agree in them mark the same mention."""
    return markable.spans, markable.zeros, markable.attributes.get(START_CUT), markable.attributes.get(END_CUT)


class _Element(NamedTuple):
    tag: int
    group: str
    role: str | None
    """None in a chain."""
    markable: Markable


class Mentions:
    """The coreference of one part. An APPOS element on the characters of a chain's mention is that mention."""

    def __init__(self, scan: Scan, extent: Callable[[int, int], tuple[tuple[Span, ...], tuple[int, ...]]]) -> None:
        self.markables: list[Markable] = []
        self.links: list[Link] = []
        self.apposition_ids: dict[str, str] = {}
        self._scan = scan
        self._members: dict[str, list[str]] = {}
        self._carriers: list[str] = []
        elements = [each for tags in scan.elements("COREF") if (each := self._element(tags[0], *extent(*tags)))]
        known = {characters(each.markable): each.markable for each in reversed(elements) if each.role is None}
        groups: dict[str, list[_Element]] = {}
        for element in elements:
            if element.role is None:
                self.markables.append(element.markable)
                self._members.setdefault(element.group, []).append(element.markable.id)
                known[characters(element.markable)] = element.markable
            else:
                groups.setdefault(element.group, []).append(element._replace(markable=self._carrier(element, known)))
        for group in groups.values():
            self._link(group)

    def chains(self) -> Iterator[Chain]:
        yield from (Chain(id, tuple(members)) for id, members in self._members.items())
        for member in self._carriers:
            id = f"apposition-{member}"
            while id in self._members:
                id += "'"
            yield Chain(id, (member,))

    def _element(self, tag: int, spans: tuple[Span, ...], zeros: tuple[int, ...]) -> _Element | None:
        scan = self._scan
        given = scan.attributes(tag)
        group, kind = given.pop("ID", "").strip(), given.pop("TYPE", IDENTITY).strip().upper()
        if not group:
            scan.report.error(scan.line(tag), "this COREF has no ID", "add the ID of its chain")
        elif "REF" in given:
            scan.report.error(scan.line(tag), "this COREF has a REF, as in MUC", "read the file with --from muc")
        elif kind not in (IDENTITY, APPOSITION):
            scan.report.error(scan.line(tag), f'TYPE="{kind[:20]}" is unknown', f"write {IDENTITY} or {APPOSITION}")
        elif not spans and not zeros:
            scan.report.warn(
                scan.line(tag), "this COREF holds no word and is left out", "put words in it, or remove it"
            )
        else:
            role = given.pop("SUBTYPE", "").strip().upper() if kind == APPOSITION else None
            return _Element(tag, group, role, Markable(f"m{tag}", spans, zeros, attributes=from_sgml_names(given)))
        return None

    def _carrier(self, element: _Element, known: dict[Hashable, Markable]) -> Markable:
        markable = element.markable
        if (key := characters(markable)) not in known:
            known[key] = markable.replace(attributes={**markable.attributes, APPOSITION_ONLY: CARRIER})
            self.markables.append(known[key])
            self._carriers.append(markable.id)
        elif extra := sorted(markable.attributes.items() - known[key].attributes.items()):
            cause = f"the {extra[0][0].upper()} of this APPOS is passed over, as another COREF marks the same words"
            self._scan.report.warn(self._scan.line(element.tag), cause, "give it to that one")
        return known[key]

    def _link(self, group: list[_Element]) -> None:
        heads = [each for each in group if each.role == HEAD]
        head = (heads or group)[0]
        if len(heads) != 1 or len(group) == 1:
            cause = f'the apposition ID="{head.group[:20]}" is not one HEAD with its ATTRIBs'
            self._scan.report.warn(self._scan.line(head.tag), cause, "check each SUBTYPE")
        self.apposition_ids[APPOSITION_ID + head.markable.id] = head.group
        self.links += (
            Link(LinkKind.APPOSITION, each.markable.id, head.markable.id) for each in group if each is not head
        )
