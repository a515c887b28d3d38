"""Turns COREF elements into markables. IDENT elements make chains, and APPOS elements make links."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from corefio.formats.toolkit.entity_types import type_attribute_among
from corefio.formats.toolkit.sgml import Scan, from_sgml_names
from corefio.model import APPOSITION_ONLY, Chain, Link, LinkKind, Markable, Span
from corefio.model.coreference import exact_extent
from corefio.model.losses import Aspect
from corefio.model.record import unvalidated_copy

IDENTITY, APPOSITION = "IDENT", "APPOS"
HEAD, ATTRIBUTE = "HEAD", "ATTRIB"
CARRIER = "yes"
APPOSITION_ID = "ontonotes.apposition."
"""A convention, followed by the id of a HEAD's markable. It holds the ID that the apposition had."""

_BLANK = Markable("", ())


class _CorefElement(NamedTuple):
    tag: int
    group: str
    role: str | None
    """The SUBTYPE in an apposition, or None for a member of a chain."""
    markable: Markable


class OntoNotesMentions:
    """The coreference of one part. An APPOS element on the same characters as an IDENT is the same mention."""

    def __init__(self, scan: Scan, extent: Callable[[int, int], tuple[tuple[Span, ...], tuple[int, ...]]]) -> None:
        self.markables: list[Markable] = []
        self.links: list[Link] = []
        self.apposition_ids: dict[str, str] = {}
        self._scan = scan
        self._members: dict[str, list[str]] = {}
        self._carriers: list[str] = []
        found = (self._element(start, *extent(start, end)) for start, end in scan.elements("COREF"))
        elements = [element for element in found if element]
        in_chains = [element.markable for element in elements if element.role is None]
        known = {exact_extent(markable): markable for markable in reversed(in_chains)}
        groups: dict[str, list[_CorefElement]] = {}
        for element in elements:
            if element.role is None:
                self.markables.append(element.markable)
                self._members.setdefault(element.group, []).append(element.markable.id)
                known[exact_extent(element.markable)] = element.markable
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

    def _element(self, tag: int, spans: tuple[Span, ...], zeros: tuple[int, ...]) -> _CorefElement | None:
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
            scan.report.passed_over(Aspect.MENTIONS, scan.tags[tag])
        else:
            role = given.pop("SUBTYPE", "").strip().upper() if kind == APPOSITION else None
            attributes = from_sgml_names(given)
            type_attribute = type_attribute_among(attributes)
            markable = unvalidated_copy(
                _BLANK, id=f"m{tag}", spans=spans, zeros=zeros, attributes=attributes, type_attribute=type_attribute
            )
            return _CorefElement(tag, group, role, markable)
        return None

    def _carrier(self, element: _CorefElement, known: dict[Hashable, Markable]) -> Markable:
        """Returns the markable of an APPOS element, adding one if no other element marks the same characters."""
        markable = element.markable
        if (key := exact_extent(markable)) not in known:
            known[key] = markable.replace(attributes={**markable.attributes, APPOSITION_ONLY: CARRIER})
            self.markables.append(known[key])
            self._carriers.append(markable.id)
        elif extra := sorted(markable.attributes.items() - known[key].attributes.items()):
            cause = f"the {extra[0][0].upper()} of this APPOS is passed over, as another COREF marks the same words"
            self._scan.report.warn(self._scan.line(element.tag), cause, "give it to that one")
            self._scan.report.passed_over(Aspect.ATTRIBUTES, "=".join(extra[0]), len(extra))
        return known[key]

    def _link(self, group: list[_CorefElement]) -> None:
        heads = [element for element in group if element.role == HEAD]
        head = (heads or group)[0]
        if len(heads) != 1 or len(group) == 1:
            cause = f'the apposition ID="{head.group[:20]}" is not one HEAD with its ATTRIBs'
            self._scan.report.warn(self._scan.line(head.tag), cause, "check each SUBTYPE")
        self.apposition_ids[APPOSITION_ID + head.markable.id] = head.group
        self.links += (
            Link(LinkKind.APPOSITION, element.markable.id, head.markable.id) for element in group if element is not head
        )
