"""ENAMEX, TIMEX and NUMEX: the named entities."""

from collections.abc import Iterator, Sequence

from corefio.formats.losses.reduction import crossing
from corefio.formats.toolkit.sgml import Element, Scan, from_sgml_names, to_sgml_names
from corefio.model import Annotation, Span

ELEMENTS = ("ENAMEX", "TIMEX", "NUMEX")

_ELEMENT = "ELEMENT"
"""The attribute of an entity whose element is not the one that its type implies."""
_ELEMENT_OF_TYPE = {
    **dict.fromkeys(("DATE", "TIME"), "TIMEX"),
    **dict.fromkeys(("MONEY", "PERCENT", "QUANTITY", "ORDINAL", "CARDINAL"), "NUMEX"),
}


def read_entities(scan: Scan, positions: Sequence[int]) -> list[Annotation]:
    entities = []
    for start, end in sorted(pair for name in ELEMENTS for pair in scan.elements(name)):
        name, given = scan.names[start], scan.attributes(start)
        label, id = given.pop("TYPE", ""), given.pop("ID", "")
        attributes = from_sgml_names(given)
        if name != _implied_element(label):
            attributes[_ELEMENT] = name
        if positions[start] < positions[end]:
            entities.append(Annotation((Span(positions[start], positions[end]),), label, id, attributes))
        else:
            scan.report.warn(scan.line(start), f"this {name} holds no word and is left out", "remove it")
    return entities


def entity_elements(entities: Sequence[Annotation]) -> Iterator[Element]:
    """The entities as elements, less those that cross another of the same name."""
    elements = list(map(_element, entities))
    left_out = set()
    for name in ELEMENTS:
        places = [place for place, element in enumerate(elements) if element.name == name]
        left_out |= {places[crossed] for crossed in crossing(elements[place][:2] for place in places)}
    return (element for place, element in enumerate(elements) if place not in left_out)


def _element(entity: Annotation) -> Element:
    attributes = dict(entity.attributes)
    name = _implied_element(entity.label)
    if attributes.get(_ELEMENT) in set(ELEMENTS) - {name}:
        name = attributes.pop(_ELEMENT)
    written = {"ID": entity.id} if entity.id else {}
    written |= {"TYPE": entity.label, **to_sgml_names(attributes, ("ID", "TYPE"))}
    return Element(entity.spans[0].start, entity.spans[-1].end, name, written)


def _implied_element(label: str) -> str:
    return _ELEMENT_OF_TYPE.get(label.upper(), "ENAMEX")
