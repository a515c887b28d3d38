"""Turns COREF elements into markables, and their pointers into chains."""

from collections.abc import Sequence

from corefio.formats.muc import minimal
from corefio.formats.toolkit.entity_types import type_attribute_among
from corefio.formats.toolkit.sgml import Scan, escape_value, from_sgml_names
from corefio.language.spacing import squeezed
from corefio.language.tokenizer import TokenizedText
from corefio.model import Chain, Link, LinkKind, Markable, Span, connected_groups
from corefio.model.losses import Aspect
from corefio.model.record import unvalidated_rows

KEPT_IDS = "muc.ids"
"""A convention that is present if the ids come from a MUC file, although they are not numbers."""
MIN_SPELLING = "muc.min."
"""A convention, followed by an id. It holds a MIN as it was written, if we would space or escape it differently."""

_FIELDS = ("id", "spans", "minimal", "optional", "attributes", "type_attribute")


class MucMentions:
    """The coreference of one document. `positions` gives the number of words before each tag.

    A MIN, STATUS or TYPE that fits no field of the model is kept as an attribute of that name, in upper case.
    """

    def __init__(self, scan: Scan, positions: Sequence[int], words: TokenizedText, forms: Sequence[str]) -> None:
        self.conventions: dict[str, str] = {}
        self._scan, self._words, self._forms = scan, words, forms
        self._tags: dict[str, int] = {}
        self._pointers: dict[str, str] = {}
        rows = [self._row(start, positions[start], positions[end]) for start, end in scan.elements("COREF")]
        self.markables = unvalidated_rows(Markable, _FIELDS, filter(None, rows))
        if not all(map(str.isdigit, self._tags)):
            self.conventions[KEPT_IDS] = "kept"

    def chains_and_links(self) -> tuple[tuple[Chain, ...], tuple[Link, ...]]:
        pointers = []
        for id, target in self._pointers.items():
            if target in self._tags:
                pointers.append((id, target))
            elif not self._scan.has_lost_tags:
                self._warn(self._tags[id], f'REF="{target}" names no ID, so it is passed over', "correct the REF")
                self._scan.report.passed_over(Aspect.ANTECEDENTS, f'REF="{target}"')
        groups = connected_groups(self._tags, pointers)
        if len(self.markables) < len(self._tags):
            kept = {markable.id for markable in self.markables}
            groups = [members for group in groups if (members := [id for id in group if id in kept])]
            pointers = [pointer for pointer in pointers if kept.issuperset(pointer)]
        ids = map("e{}".format, range(1, len(groups) + 1))
        return (
            unvalidated_rows(Chain, ("id", "members"), zip(ids, map(tuple, groups), strict=True)),
            unvalidated_rows(Link, ("source", "target", "kind"), [(*ends, LinkKind.ANTECEDENT) for ends in pointers]),
        )

    def _row(self, tag: int, start: int, end: int) -> tuple[object, ...] | None:
        """Returns the `_FIELDS` of the markable, or None if the element gives no markable."""
        given = self._scan.attributes(tag)
        id = given.pop("ID", "").strip() or f"unnamed-{tag}"
        if id in self._tags:
            cause = f'ID="{id}" is already used on line {self._scan.line(self._tags[id])}'
            self._scan.report.error(self._scan.line(tag), cause, "give each mention its own ID")
            return None
        self._tags[id] = tag
        if target := given.pop("REF", "").strip():
            self._pointers[id] = target
        if start == end:
            self._warn(tag, "this COREF holds no word and is left out", "put words in it, or remove it")
            self._scan.report.passed_over(Aspect.MENTIONS, self._scan.tags[tag])
            return None
        kind, minimal_value = given.pop("TYPE", "IDENT"), given.pop("MIN", None)
        status = given.pop("STATUS", None) if "STATUS" in given else given.pop("STAT", None)
        attributes = from_sgml_names(given) if given else {}
        optional = status is not None and status.strip().upper() == "OPT"
        if status is not None and not optional:
            attributes["STATUS"] = status
        if kind != "IDENT" and kind.strip().upper() != "IDENT":
            attributes["TYPE"] = kind
            if target:
                self._warn(tag, f'TYPE="{kind}" is read as identity, the only relation in MUC', "check the REF")
        spans = () if minimal_value is None else self._minimal(minimal_value, id, start, end, attributes)
        return id, (Span(start, end),), spans, optional, attributes, type_attribute_among(attributes)

    def _minimal(self, value: str, id: str, start: int, end: int, attributes: dict[str, str]) -> minimal.Minimal:
        forms, tag = self._forms[start:end], self._tags[id]
        written = self._scan.spelled_attributes(tag)["MIN"] if "&" in self._scan.bodies[tag] else value
        if not written.isalnum() and written != escape_value(value):
            self.conventions[MIN_SPELLING + id] = written
        if value in forms:
            return minimal.located(value, forms, start)
        if value.count("|") >= minimal.MAX_ALTERNATIVES:
            cause = f"this MIN lists more than {minimal.MAX_ALTERNATIVES} alternatives"
            raise self._scan.report.fatal(self._scan.line(tag), cause, "keep those that differ most")
        spans = minimal.located(value, forms, start)
        spelled = minimal.spelled(spans, self._words)
        if not spans and value.strip():
            self._warn(tag, f'MIN="{value[:60]}" is not in its mention', "correct the MIN")
        if not spans or (spelled != value and squeezed(spelled) != squeezed(value)):
            attributes["MIN"] = value
        elif spelled != value:
            self.conventions[MIN_SPELLING + id] = written
        return spans

    def _warn(self, tag: int, cause: str, remedy: str) -> None:
        self._scan.report.warn(self._scan.line(tag), cause, remedy)
