"""Counts the entities that several documents share, for an output format that numbers each document's chains anew."""

from typing import NamedTuple

from corefio.corpus.segments.names import SegmentName
from corefio.model import Document, is_about_ids
from corefio.model.losses import Aspect, Losses

_MOST_IDS_KEPT = 100_000
"""This keeps the memory flat. In a larger corpus, an entity is missed if its documents lie far apart."""


class CorpusIds(NamedTuple):
    """The chain ids of one text that count through a corpus. Equal ids are one entity if their `scope` is equal too."""

    text: str
    scope: str
    ids: list[str]


def endangered_ids(document: Document, *, keeps_numbers: bool) -> CorpusIds | None:
    """Returns the document's chain ids if they count through its corpus, unless they are numbers that are kept."""
    if not any(map(is_about_ids, document.conventions)):
        return None
    if keeps_numbers and all(chain.id.isascii() and chain.id.isdecimal() for chain in document.chains):
        return None
    # Only such documents need the module, and importing it would slow down the start of every other conversion.
    from corefio.formats.conllu.entity_ids import source_ids

    source = source_ids(document)
    if source is None or source.field != "eid":
        return None
    # The user asks for the cuts between the segments of one text.
    text = segment.name if (segment := SegmentName.of(document)) else document.name
    # Unrelated files use the same counters, such as e12.
    return CorpusIds(text, source.file if source.ranges else "", source.ids)


class SharedEntities:
    """Remembers in which text each id came first, and counts one loss for each id that another text has too."""

    def __init__(self) -> None:
        self._first_texts: dict[tuple[str, str], str | None] = {}

    def count(self, found: CorpusIds, losses: Losses) -> None:
        if len(self._first_texts) > _MOST_IDS_KEPT:
            self._first_texts.clear()
        for id in found.ids:
            first_text = self._first_texts.setdefault((found.scope, id), found.text)
            if first_text not in (found.text, None):
                losses.add(Aspect.SHARED_ENTITIES, f"{id}, which is also in {first_text}")
                self._first_texts[found.scope, id] = None
