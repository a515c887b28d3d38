"""Annotation beside coreference."""

import dataclasses
from collections.abc import Mapping

from pydantic.dataclasses import dataclass

from corefio.model.record import RECORD
from corefio.model.span import Span

NAMED_ENTITIES = "named_entities"
"""The layer of names, times and numbers, labelled with their type."""
ARGUMENTS = "arguments"
"""The layer of semantic roles. The attribute "predicate" numbers the predicates of a sentence from 0."""


@dataclass(frozen=True, slots=True, config=RECORD)
class Annotation:
    """A labelled stretch of words on some layer."""

    spans: tuple[Span, ...]
    label: str = ""
    id: str = ""
    attributes: Mapping[str, str] = dataclasses.field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True, config=RECORD)
class Markup:
    """A structural SGML tag as it was written, such as `<HL>`, and the offset in the text at which it stood."""

    offset: int
    tag: str
