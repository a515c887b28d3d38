"""Reunites the chains and links of a document's segments."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from corefio.corpus.segments.names import SegmentName
from corefio.corpus.segments.records import SourceCoreference, SourceIndices, SourceLayout, chains_checksum
from corefio.model import Chain, Document, Link, LinkKind, Markable, connected_groups
from corefio.model.coreference import chain_number
from corefio.model.edits import new_ids

_UNKNOWN = float("inf")
"""The index in the source of something that was not in the source. It sorts last."""


@dataclass(eq=False)
class _JoinedMarkable:
    """A markable of the whole document. Two segments have the same one if it lies in their overlap."""

    markable: Markable
    source_indices: SourceIndices | None
    chains: list["_ChainPiece"] = field(default_factory=list)


@dataclass(frozen=True)
class _ChainPiece:
    """A chain of one segment. The pieces of a source chain are all equal: they have no `segment` number."""

    key: str
    segment: int | None = None
    id: str = field(default="", compare=False)
    source_index: float = field(default=_UNKNOWN, compare=False)


class JoinedChains:
    """Collects the coreference of a document's segments, in order. `whole` is that document without coreference."""

    def __init__(self, whole: Document, *, restores_markables: bool) -> None:
        self._whole = whole
        self._restores_markables = restores_markables
        self._mentions: dict[Hashable, _JoinedMarkable] = {}
        self._by_source_id: dict[str, _JoinedMarkable] = {}
        self._links: dict[Hashable, tuple[float, Link, _JoinedMarkable, _JoinedMarkable]] = {}
        self._cut: SourceCoreference | None = None
        self.has_source_ids = True
        """Whether every segment still has the chain ids of the source."""
        self.restores_all = True
        """Whether all that the cuts took away comes back. It is known after `result`."""

    def add(self, segment: Document, name: SegmentName, markables: Iterable[Markable]) -> None:
        """Adds a segment. `markables` are its markables with the offsets of the whole document."""
        record = SourceCoreference.of(segment)
        if name.number == 1:
            self._cut = record
        pieces = self._chain_pieces(segment, name, record)
        repeats: Counter[Hashable] = Counter()
        by_id = {}
        # Sorting by chain puts two markables on the same words into the same order in both segments of an overlap.
        for markable in sorted(markables, key=lambda markable: pieces[segment.chain_of(markable).id].key):
            extent = markable.spans, markable.zeros
            repeats[extent] += 1
            indices = record.markables.get(markable.id) if record else None
            mention = self._by_source_id.get(markable.id) if indices else None
            mention = mention or self._mentions.setdefault(
                (extent, repeats[extent]), _JoinedMarkable(markable, indices)
            )
            mention.chains.append(pieces[segment.chain_of(markable).id])
            by_id[markable.id] = mention
            if indices:
                self._by_source_id[markable.id] = mention

        source_links: dict[Link, list[float]] = {}
        record = record or SourceCoreference()
        for source_index, link in record.links:
            source_links.setdefault(link, []).append(source_index)
        added_pointers = set(record.added_pointers)
        for link in segment.links:
            if link not in added_pointers:
                for index in source_links.get(link, [_UNKNOWN]):
                    self._add_link(index, link, by_id[link.source], by_id[link.target])

    def result(self) -> tuple[list[Markable], list[Chain], list[Link]]:
        """Returns the markables, chains and links of the whole document."""
        self._restore_markables()
        mentions = sorted(self._mentions.values(), key=lambda mention: self._whole.text_order(mention.markable))
        pieces = {piece: piece for mention in reversed(mentions) for piece in mention.chains}
        groups = connected_groups(
            (piece for mention in mentions for piece in mention.chains),
            ((mention.chains[0], piece) for mention in mentions for piece in mention.chains[1:]),
        )
        group_of = {piece: number for number, group in enumerate(groups) for piece in group}
        members: list[list[_JoinedMarkable]] = [[] for _ in groups]
        for mention in mentions:
            members[group_of[mention.chains[0]]].append(mention)
        self._restore_links(group_of)

        # A chain takes its id and its position from its first piece that was in the source.
        leaders = [min((pieces[piece] for piece in group), key=_source_first) for group in groups]
        ids = _distinct_ids(
            [mention.markable.id for mention in mentions], [bool(mention.source_indices) for mention in mentions], "m"
        )
        id_of = dict(zip(mentions, ids, strict=True))
        chain_ids = _distinct_ids([piece.id for piece in leaders], [piece.segment is None for piece in leaders], "e")
        chains = [
            Chain(chain_ids[number], tuple(id_of[mention] for mention in _in_source_order(members[number], "member")))
            for number in sorted(range(len(groups)), key=lambda number: leaders[number].source_index)
        ]
        links = [
            replace(link, source=id_of[source], target=id_of[target])
            for _, link, source, target in sorted(self._links.values(), key=lambda entry: entry[0])
        ]
        markables = [mention.markable.replace(id=id_of[mention]) for mention in _in_source_order(mentions, "markable")]
        return markables, chains, links

    def _chain_pieces(
        self, segment: Document, name: SegmentName, record: SourceCoreference | None
    ) -> dict[str, _ChainPiece]:
        """Returns a piece for each chain id. It is a piece of a source chain only if the id is surely the source's."""
        pieces = {chain.id: _ChainPiece(chain.id, name.number, chain.id) for chain in segment.chains}
        if record:
            return pieces | {id: _ChainPiece(id, None, id, index) for id, index in record.chains.items()}
        # If the other record is still there, no format has removed this one: the chains were replaced.
        if not (segment.history.is_prediction or SourceLayout.KEY in segment.conventions):
            for key in (chain_number, str):
                if chains_checksum(segment, key) == name.checksum and len(set(map(key, pieces))) == len(pieces):
                    return {id: _ChainPiece(key(id), None, id) for id in pieces}
        if pieces:
            self.has_source_ids = False
        return pieces

    def _add_link(self, index: float, link: Link, source: _JoinedMarkable, target: _JoinedMarkable) -> None:
        self._links.setdefault((index, link.kind, source, target, link.label), (index, link, source, target))

    def _restore_markables(self) -> None:
        if not (self._cut and self._restores_markables):
            self.restores_all = False
            return
        for markable, chain_id in self._cut.cut_markables:
            piece = _ChainPiece(chain_id, None, chain_id, self._cut.chains[chain_id])
            mention = _JoinedMarkable(markable, self._cut.markables[markable.id], [piece])
            self._mentions[markable.id] = self._by_source_id[markable.id] = mention

    def _restore_links(self, group_of: dict[_ChainPiece, int]) -> None:
        """Restores the links between segments, unless an edit has removed an end or moved it out of the chain."""
        if self._cut is None:
            return
        for index, link in self._cut.cut_links:
            source, target = self._by_source_id.get(link.source), self._by_source_id.get(link.target)
            if not (source and target and source.source_indices and target.source_indices):
                self.restores_all = False
                continue
            was_in_one_chain = source.source_indices.chain == target.source_indices.chain
            was_pointer = link.kind == LinkKind.ANTECEDENT and was_in_one_chain
            if not was_pointer or group_of[source.chains[0]] == group_of[target.chains[0]]:
                self._add_link(index, link, source, target)


def _source_first(piece: _ChainPiece) -> tuple[bool, float]:
    return piece.segment is not None, piece.source_index


def _in_source_order(mentions: Sequence[_JoinedMarkable], which_index: str) -> Sequence[_JoinedMarkable]:
    """Sorts the mentions by one of their source indices, if all have them. Otherwise they stay in text order."""
    indices = [getattr(mention.source_indices, which_index) for mention in mentions if mention.source_indices]
    if len(set(indices)) < len(mentions):
        return mentions
    return [mention for _, mention in sorted(zip(indices, mentions, strict=True), key=lambda pair: pair[0])]


def _distinct_ids(ids: Sequence[str], are_from_source: Sequence[bool], prefix: str) -> list[str]:
    """Returns the ids with the repeated ones replaced. If none is from the source, a repeat renumbers them all."""
    if len(set(ids)) == len(ids):
        return list(ids)
    if not any(are_from_source):
        return [f"{prefix}{number}" for number in range(1, len(ids) + 1)]
    distinct, taken, fresh = list(ids), set(), new_ids(ids, prefix)
    for index in sorted(range(len(ids)), key=lambda index: not are_from_source[index]):
        if ids[index] in taken:
            distinct[index] = next(fresh)
        taken.add(distinct[index])
    return distinct
