"""Markables, the chains that they form, and the other links between them."""

import dataclasses
import re
from collections.abc import Hashable, Iterable, Mapping
from enum import StrEnum
from typing import Any, Self, TypeVar

from pydantic.dataclasses import dataclass

from corefio.model.record import RECORD, validated_copy
from corefio.model.span import Span

START_CUT = "s_off"
"""Attribute: how many characters of the markable's first word lie outside it."""
END_CUT = "e_off"
"""Attribute: how many characters of the markable's last word lie outside it."""
APPOSITION_ONLY = "apposition_only"
"""Attribute, "yes" on a markable that is there only to carry an apposition link, as in OntoNotes."""
CORPUS_WIDE_IDS = "corpus.ids"
"""Convention: the document's chain ids count through its corpus, so a writer must keep them."""
SEGMENT_IDS = "segment.source.ids"
"""Convention: a code that all segments of one document have. The numbers in their chain ids mean the same chains."""
ENTITY_TYPE = "etype"
"""Attribute: the entity type, such as "person". Read it through `Markable.type`, since corpora have other names too."""
TYPE_ATTRIBUTES = (ENTITY_TYPE, "entity_type", "Entity_Type", "NOM_SEM.Entity_Type", "semantic_class", "cat")
"""The usual names of the entity type. A plain `type` counts too, except in formats where it means something else."""

_USUAL_TYPE_ATTRIBUTES = (*TYPE_ATTRIBUTES, "type")
_NUMBER_AT_END = re.compile(r"[0-9]{1,18}\Z")


@dataclass(frozen=True, slots=True, config=RECORD)
class Markable:
    """An annotated mention.

    `spans` are in text order with a gap between each two. `zeros` index the document's zeros; a markable may have
    those alone. Its head, if recorded, is the word `head` or the zero `head_zero`. `minimal` lists alternatives for
    the least that a response must cover, each of which may have gaps.

    Attributes keep the names that their file gave them. `type_attribute` names the one that holds the entity type. A
    reader sets it where that name is unusual, or where a usual name means something else, as `type` does in MMAX.
    """

    id: str
    spans: tuple[Span, ...]
    zeros: tuple[int, ...] = ()
    head: int | None = None
    head_zero: int | None = None
    minimal: tuple[tuple[Span, ...], ...] = ()
    optional: bool = False
    attributes: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)
    type_attribute: str = ""

    @property
    def type(self) -> str:
        """The entity type, such as "person", whatever the file calls it. It is "" if the markable has none."""
        name = self.find_type_attribute()
        return self.attributes[name] if name else ""

    @property
    def has_head(self) -> bool:
        """Whether a word or a zero is recorded as its head."""
        return self.head is not None or self.head_zero is not None

    def find_type_attribute(self) -> str | None:
        """Returns the name of the attribute that holds the entity type, or None if the markable has no type."""
        names = (self.type_attribute, ENTITY_TYPE) if self.type_attribute else _USUAL_TYPE_ATTRIBUTES
        for name in names:
            if self.attributes.get(name):
                return name
        return None

    def with_type(self, entity_type: str, attribute: str | None = None) -> Self:
        """Returns a copy with this entity type. It is stored in `attribute`, or else where the old type was."""
        old_name = self.find_type_attribute()
        new_name = attribute or old_name or self.type_attribute or ENTITY_TYPE
        attributes = {new_name if name == old_name else name: value for name, value in self.attributes.items()}
        if entity_type:
            attributes[new_name] = entity_type
        else:
            attributes.pop(new_name, None)
        return self.replace(attributes=attributes, type_attribute=new_name)

    @property
    def words(self) -> list[int]:
        """The offsets of its words, in text order."""
        if len(self.spans) == 1:
            return list(range(*self.spans[0]))
        return [word for start, end in self.spans for word in range(start, end)]

    def replace(self, **changes: Any) -> Self:
        """Returns a copy with these fields changed."""
        return validated_copy(self, changes)


def cuts_in(attributes: Mapping[str, str]) -> tuple[int, int]:
    """Returns the numbers in START_CUT and END_CUT. One that is missing or is not a number counts as 0."""
    start, end = attributes.get(START_CUT, ""), attributes.get(END_CUT, "")
    return int(start[:9]) if start.isdecimal() else 0, int(end[:9]) if end.isdecimal() else 0


def exact_extent(markable: Markable) -> Hashable:
    """Returns a key that is equal for markables on the same characters and zeros."""
    return markable.spans, markable.zeros, markable.attributes.get(START_CUT), markable.attributes.get(END_CUT)


@dataclass(frozen=True, slots=True, config=RECORD)
class Chain:
    """The ids of the markables that name one entity. A singleton is a chain of one."""

    id: str
    members: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.members)


def is_about_ids(convention: str) -> bool:
    """Tells whether a key of `Document.conventions`, such as `conllu.ids`, says that the ids are those of a source."""
    return convention.endswith(".ids")


def chain_number(id: str) -> str:
    """Returns the number at the end of a chain's id, which is all that CoNLL can keep of it, or else the whole id."""
    number = _NUMBER_AT_END.search(id)
    return str(int(number[0])) if number else id


class LinkKind(StrEnum):
    """What a link says. An ANTECEDENT link is a pointer within a chain, as MUC's REF is."""

    ANTECEDENT = "antecedent"
    BRIDGING = "bridging"
    SPLIT_ANTECEDENT = "split_antecedent"
    APPOSITION = "apposition"
    PREDICATION = "predication"
    OTHER = "other"


@dataclass(frozen=True, slots=True, config=RECORD)
class Link:
    """A relation that is not chain membership, from the anaphor (or attribute) `source` to the markable `target`.

    `label` refines the kind, as "part" does bridging, or names a link of the kind OTHER.
    """

    kind: LinkKind
    source: str
    target: str
    label: str = ""


_Item = TypeVar("_Item", bound=Hashable)


def connected_groups(items: Iterable[_Item], pairs: Iterable[tuple[_Item, _Item]]) -> list[list[_Item]]:
    """Returns the groups that the pairs connect, in the order of `items`. This is how pointers become chains."""
    leader = {item: item for item in items}

    def find(item: _Item) -> _Item:
        while leader[item] != item:
            leader[item] = leader[leader[item]]
            item = leader[item]
        return item

    for first, second in pairs:
        leader[find(first)] = find(second)
    groups: dict[_Item, list[_Item]] = {}
    for item in leader:
        groups.setdefault(find(item), []).append(item)
    return list(groups.values())
