"""Short descriptions of a document's parts, which serve as examples in losses and messages."""

from typing import TYPE_CHECKING

from corefio.model.coreference import Link, Markable
from corefio.model.layers import Annotation
from corefio.model.tokens import Zero

if TYPE_CHECKING:
    from corefio.model.document import Document

_LONGEST_LINK_END = 28


def describe(document: "Document", markable: Markable) -> str:
    """Returns the markable's words, or a description of its zero if it has no words."""
    return document.text_of(markable) if markable.spans else describe_zero(document.zeros[markable.zeros[0]])


def describe_zero(zero: Zero) -> str:
    return f"{zero.form or 'a zero'} in sentence {zero.sentence + 1}"


def describe_annotation(document: "Document", layer: str, annotation: Annotation) -> str:
    return f"{annotation.label or layer}: {document.text_of(annotation)}"


def describe_link(document: "Document", link: Link) -> str:
    """Returns the words at both ends of a link, as an example for a loss."""
    ends = (describe(document, document.markable(id)) for id in (link.source, link.target))
    return " -> ".join(end[:_LONGEST_LINK_END] for end in ends)
