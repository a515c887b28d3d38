"""What a segment remembers about its source, so that `join` can undo `segment` exactly.

Both records are kept in the segment's conventions. They survive edits in Python and the json format. After any other
format, `join` has only the segment's name to go by.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from typing import ClassVar, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from corefio.model import Annotation, Document, Link, Markable, Template


class _Record(BaseModel):
    model_config = ConfigDict(defer_build=True)
    KEY: ClassVar[str]

    @classmethod
    def of(cls, segment: Document) -> Self | None:
        """Returns the segment's record, or None if it has none."""
        with suppress(KeyError, ValidationError):
            return cls.model_validate_json(segment.conventions[cls.KEY])
        return None

    def as_convention(self) -> dict[str, str]:
        return {self.KEY: self.model_dump_json(exclude_defaults=True)}


class SourceIndices(NamedTuple):
    """Where a markable stood in the source: among the markables, which chain it was in, and where in that chain."""

    markable: int
    chain: int
    member: int


class SourceCoreference(_Record):
    """Says that the segment's ids are those of the source. New chains from `with_chains` or a resolver remove it.

    Each number is an index in the source's `markables`, `chains` or `links`, or among the members of a chain.
    """

    KEY: ClassVar[str] = "segment.ids"

    markables: dict[str, SourceIndices] = {}
    chains: dict[str, int] = {}
    links: list[tuple[int, Link]] = []
    added_pointers: list[Link] = []
    """The pointers that replace those whose target lies outside the segment."""
    cut_markables: list[tuple[Markable, str]] = []
    """The markables that no segment holds, with their offsets in the source and their chain's id."""
    cut_links: list[tuple[int, Link]] = []


class SourceLayout(_Record):
    """Says how the segment's text and layers fit into the source."""

    KEY: ClassVar[str] = "segment.layout"

    size: tuple[int, ...] = ()
    """The result of `size_of`. The offsets of this record are valid only while that is unchanged."""
    zero_count: int = 0
    new_from: tuple[int, int, int] = (0, 0, 0)
    """How many sentences, characters and tags at the start repeat the previous segment."""
    closing_tags: int = 0
    """How many tags at the end were added to close elements that go on in the next segment."""
    name_is_stem: bool = False
    layers: dict[str, list[int]] = {}
    """The index of each annotation in the source's layer."""
    cut_annotations: list[tuple[str, int, Annotation]] = []
    templates: list[Template] = []
    """All templates of the source. They are restored if the segments' templates still have their checksums."""
    templates_checksum: str = ""
    losses: dict[str, int] = {}
    """How many things of each kind the cuts took away."""


def size_of(segment: Document) -> tuple[int, ...]:
    return len(segment.sentences), len(segment.tokens), len(segment.text or ""), len(segment.markup)


def checksum(items: Iterable[object], length: int = 6) -> str:
    return sha256(repr(list(items)).encode(errors="replace")).hexdigest()[:length]


def chains_checksum(segment: Document, key: Callable[[str], str]) -> str:
    """Returns a checksum of which mention has which chain id. It leaves out zeros, which many formats lack."""
    mentions = (markable for markable in segment.markables if markable.spans)
    return checksum(sorted({(*segment.bounds(markable), key(segment.chain_of(markable).id)) for markable in mentions}))
