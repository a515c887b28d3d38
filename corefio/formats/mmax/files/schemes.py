"""Annotation schemes: what a level's attributes are declared to be, and the declarations that we add."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from lxml import etree

from corefio.formats.mmax.files.escapes import as_name, legal
from corefio.formats.mmax.files.ids import free_ids
from corefio.formats.toolkit.xml import Element, parse_xml, read_bytes

OUR_ID_PREFIX = "corefio"
"""Starts the id of each attribute that we add to a scheme."""


class Kind(StrEnum):
    """The types of attribute that we tell apart, by their names in a scheme."""

    SET = "markable_set"
    POINTER = "markable_pointer"
    TEXT = "freetext"


_LOOKS = {Kind.SET: {"style": "lcurve", "color": "green"}, Kind.POINTER: {"style": "rcurve", "color": "blue"}}


@dataclass(frozen=True)
class Declared:
    """An attribute in a scheme. `targets` are the levels that a pointer may reach."""

    name: str
    kind: Kind
    targets: tuple[str, ...] = ()
    is_ours: bool = False


@dataclass
class Needs:
    """What the documents of this run need of a level's scheme."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    targets: dict[str, None] = field(default_factory=dict)


def read_scheme(path: Path) -> Mapping[str, Declared]:
    """The attributes by their names in lower case, since MMAX2 ignores case in them."""
    return _scheme(read_bytes(path), path)


@lru_cache(maxsize=64)
def _scheme(data: bytes, path: Path) -> Mapping[str, Declared]:
    declared = {}
    for attribute in parse_xml(data, path).iter("{*}attribute"):
        name, spelled = attribute.get("name", ""), attribute.get("type", "").strip().lower()
        kind = next((kind for kind in Kind if spelled.startswith(kind)), Kind.TEXT)
        targets = tuple(attribute.get("target_domain", "").replace(",", " ").split())
        declared[name.lower()] = Declared(name, kind, targets, attribute.get("id", "").startswith(OUR_ID_PREFIX))
    return declared


def add_attributes(scheme: Element, level: Needs) -> bool:
    """Whether the scheme lacked any. MMAX2 drops an attribute that its scheme does not have."""
    known = {attribute.get("name", "").lower() for attribute in scheme.iter("{*}attribute")}
    ids, before = free_ids(OUR_ID_PREFIX, (each.get("id", "") for each in scheme.iter("{*}*"))), len(scheme)
    for name, kind in level.kinds.items():
        if as_name(name).lower() not in known:
            known.add(as_name(name).lower())
            attribute = etree.SubElement(scheme, "attribute", id=next(ids), name=as_name(name), type=kind.value)
            attribute.attrib.update(_LOOKS.get(kind, {}))
            if kind == Kind.POINTER and len(level.targets) > 1:
                attribute.set("target_domain", legal(",".join(level.targets)))
            etree.SubElement(attribute, "value", id=next(ids), name=as_name(name))
            attribute.tail = "\n"
    return len(scheme) > before
