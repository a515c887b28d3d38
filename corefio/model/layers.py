"""Annotation other than coreference."""

import dataclasses
from collections.abc import Mapping

from pydantic.dataclasses import dataclass

from corefio.model.losses import Aspect
from corefio.model.record import RECORD
from corefio.model.span import Span

NAMED_ENTITIES = "named_entities"
"""The layer of names, times and numbers, labelled with their type."""
ARGUMENTS = "arguments"
"""The layer of semantic roles. The attribute "predicate" numbers the predicates of a sentence from 0."""


LAYER_ASPECTS = (Aspect.NAMED_ENTITIES, Aspect.ARGUMENTS, Aspect.LAYERS)


def layer_aspect(name: str) -> Aspect:
    """Returns the kind of loss under which the annotations of this layer are counted."""
    return {NAMED_ENTITIES: Aspect.NAMED_ENTITIES, ARGUMENTS: Aspect.ARGUMENTS}.get(name, Aspect.LAYERS)


@dataclass(frozen=True, slots=True, config=RECORD)
class Annotation:
    """A labelled span of words on some layer. It has several spans if it has gaps."""

    spans: tuple[Span, ...]
    label: str = ""
    id: str = ""
    attributes: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True, config=RECORD)
class Markup:
    """A structural SGML tag as it was written, such as `<HL>`, and the offset in the text at which it stood."""

    offset: int
    tag: str
