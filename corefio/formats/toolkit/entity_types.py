"""Keeps the entity type of a mention when it moves between formats that have different names for it."""

from collections.abc import Collection, Mapping

from corefio.model import ENTITY_TYPE, TYPE_ATTRIBUTES, Document, Markable
from corefio.model.record import unvalidated_copies, unvalidated_copy


def type_attribute_among(attributes: Mapping[str, str]) -> str:
    """Returns the `type_attribute` of a markable, in a format where an attribute `type` is not the entity type."""
    if "type" not in attributes:
        return ""
    return next((name for name in TYPE_ATTRIBUTES if attributes.get(name)), ENTITY_TYPE)


def keeps_type_attribute(markable: Markable) -> bool:
    """Returns whether a reader that calls `type_attribute_among` finds the entity type where the markable has it."""
    read_name = type_attribute_among(markable.attributes)
    if read_name == markable.type_attribute:
        return True
    return unvalidated_copy(markable, type_attribute=read_name).find_type_attribute() == markable.find_type_attribute()


def with_type_attribute(document: Document, name: str, keep: Collection[str] = ()) -> Document:
    """Returns the document with each entity type in the attribute `name`, unless it is in one of those in `keep`."""
    unchanged = {None, name, *keep}
    attributes = [markable.attributes for markable in document.markables]
    type_attributes = [markable.type_attribute for markable in document.markables]
    is_changed = False
    for index, markable in enumerate(document.markables):
        old_name = markable.find_type_attribute() if markable.attributes else None
        if old_name not in unchanged and name not in markable.attributes:
            attributes[index] = {name if key == old_name else key: value for key, value in markable.attributes.items()}
            type_attributes[index], is_changed = name, True
    if not is_changed:
        return document
    return document.replace(
        markables=unvalidated_copies(document.markables, attributes=attributes, type_attribute=type_attributes)
    )
