"""The vote on each mention, attribute and link of a text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from corefio.corpus.inputs import Documents
from corefio.corpus.pairing import DocumentVersions
from corefio.formats.jsonlines import without_stored_chains
from corefio.language.mention_text import text_of
from corefio.model import END_CUT, START_CUT, Chain, Document, Link, LinkKind, Markable
from corefio.model.document import CORPUS_NAME
from corefio.model.history import combined_history
from corefio.model.record import unvalidated, unvalidated_rows
from corefio.scoring.adjudication.chains import MajorityChains
from corefio.scoring.agreement.disagreements import (
    Blocks,
    Disagreement,
    DisagreementKind,
    disagreement_at,
    on_attribute,
    on_mention,
)
from corefio.scoring.agreement.units import AnnotatedText, Unit, merged, texts
from corefio.scoring.matching.projection import MentionProjection
from corefio.scoring.settings import ScoringSettings
from corefio.support.collector import rare_collections
from corefio.support.errors import UsageError, warn
from corefio.support.parallel import Workers

_CUTS = (START_CUT, END_CUT)
_SHAPE = ("spans", "zeros", "head", "head_zero", "minimal", "optional", "type_attribute")
_shape_of = attrgetter(*_SHAPE)
_reading_of = attrgetter("attributes", *_SHAPE)


@dataclass(frozen=True)
class Adjudication:
    """A document with the majority's annotation, and the places in it where the vote was a tie."""

    document: Document
    ties: tuple[Disagreement, ...]


def adjudicate(*annotations: Documents, workers: Workers | None = None) -> Iterator[Adjudication]:
    """Yields each text with the mentions, links and attribute values that more than half of its annotations have.

    The words and the other layers are those of the first annotation that has the text. Where a file holds a system's
    predictions beside gold chains, the predictions vote.

    Formats and tokens may differ between the annotations, but texts that differ are refused. A tie is left out of the
    result, and listed.

    - A mention is kept if most have exactly its words. It is a tie if half have it, or if half or more have it with
      differing edges.
    - A link is kept if most have both mentions in one chain, whatever edges they give them. It is a tie if half or more
      of those who have a mention put it in another chain than it ends up in.
    - An attribute's value is kept if most of those who have the mention, and use that attribute, give it. It is a tie
      if no value has a majority.
    - Bridging and other links are kept if most have them, and are a tie if half do.

    Majorities can contradict each other: most link A to B, most link B to C, and most keep A from C. The links with the
    most votes are then taken first. A link is left out, and listed as a tie, if most annotations oppose more of the
    pairs of mentions that it would join than they support. If the two numbers are equal, it is kept and also listed.
    """
    if len(annotations) < 2:
        raise UsageError("adjudication takes two annotations or more", "name another")
    return (workers or Workers()).map(_adjudicate_text, texts(annotations))


@rare_collections()
def _adjudicate_text(versions: DocumentVersions) -> Adjudication:
    vote = _Vote(AnnotatedText(versions.documents, ScoringSettings(appositions=True))).result()
    history = combined_history(document.history for document in versions.documents if document)
    # A name such as anna= belongs to one annotation, not to the result.
    names = {str(document.metadata.get(CORPUS_NAME)) for document in versions.documents if document}
    metadata = {key: value for key, value in vote.document.metadata.items() if key != CORPUS_NAME or len(names) == 1}
    document = vote.document if metadata == vote.document.metadata else vote.document.replace(metadata=metadata)
    return Adjudication(document.with_history(history).as_prediction(), vote.ties)


class _Vote:
    def __init__(self, text: AnnotatedText) -> None:
        self._text = text
        self._voters = len(text.sides)
        self._base = text.sides[min(text.sides)]
        self._projections = {annotator: MentionProjection(side, self._base) for annotator, side in text.sides.items()}
        self._attributes_used = {annotator: text.attributes_of(annotator) for annotator in text.sides}
        self._has_cuts = any(not names.isdisjoint(_CUTS) for names in self._attributes_used.values())
        self._ties: list[Disagreement] = []
        self._units: list[Unit] = []
        """The mentions that won their vote. The markable of each has the same index in `_markables`."""
        rows = filter(None, map(self._vote_on_mention, text.units_with_variants()))
        self._markables = unvalidated_rows(Markable, ("id", "attributes", *_SHAPE), rows)
        self._index_of = {mention: index for index, unit in enumerate(self._units) for mention in unit.values()}

    def result(self) -> Adjudication:
        chains = self._chains()
        links = list(self._links({id: chain.id for chain in chains for id in chain.members}))
        markables = sorted(self._markables, key=self._base.document.text_order)
        # This also forgets that the ids came from a file, so that the new ids join no chains across documents.
        unannotated = without_stored_chains(self._base.document).with_predicted_chains([])
        document = unannotated.replace(markables=markables, chains=chains, links=links)
        return Adjudication(document, tuple(sorted(self._ties, key=lambda tie: tie.word)))

    def _vote_on_mention(self, variants: Sequence[Unit]) -> tuple[object, ...] | None:
        """Returns the id, attributes and shape of the mention, if it wins.

        An annotator who gives the winning mention other boundaries still votes on its links and attributes.
        """
        unit = merged(variants)
        winner = max(variants, key=len) if len(variants) > 1 else unit
        if 2 * len(winner) <= self._voters:
            if 2 * len(unit) >= self._voters:
                self._ties.append(on_mention(self._text, variants))
            return None
        projected = [self._projections[annotator].markable(mention) for annotator, mention in winner.items()]
        if not (markables := list(filter(None, projected))):
            cause = f"{self._base.role} lacks a zero of {self._base.document.full_name} that most annotations mark"
            warn(cause, "the mention is left out; name an annotation that has the zeros first")
            return None
        self._units.append(unit)
        reading, *others = map(_reading_of, markables)
        # Most mentions are the same for all who have them, and need no further vote.
        if len(markables) == len(unit) and others.count(reading) == len(others) and not self._has_cuts:
            return f"m{len(self._units)}", dict(reading[0]), *reading[1:]
        return f"m{len(self._units)}", self._agreed_attributes(unit) | self._cuts(winner), *_agreed_shape(markables)

    def _cuts(self, winner: Unit) -> dict[str, str]:
        """Returns the attributes that cut a mention's words. They are valid only for the base document's words."""
        annotator = min(winner)
        if not self._projections[annotator].is_identity:
            return {}
        return {name: value for name, value in winner[annotator].markable.attributes.items() if name in _CUTS}

    def _agreed_attributes(self, unit: Unit) -> dict[str, str]:
        """An annotator who uses an attribute nowhere in the text has no vote on it."""
        first, *others = [mention.markable.attributes for mention in unit.values()]
        if others.count(first) == len(others):
            return {name: value for name, value in first.items() if name not in _CUTS}
        readings = {annotator: mention.markable.attributes for annotator, mention in unit.items()}
        agreed = {}
        for name in dict.fromkeys(name for attributes in readings.values() for name in attributes if name not in _CUTS):
            values = Counter(
                readings[annotator].get(name) for annotator in readings if name in self._attributes_used[annotator]
            )
            ((value, votes),) = values.most_common(1)
            if 2 * votes <= values.total():
                self._ties.append(on_attribute(self._text, unit, name))
            elif value is not None:
                agreed[name] = value
        return agreed

    def _chains(self) -> Sequence[Chain]:
        blocks = Blocks(self._text, self._units)
        majority = MajorityChains(blocks, self._voters)
        self._ties += map(blocks.on_link, sorted(majority.tied))
        members = []
        for chain in majority.chains:
            indices = sorted([self._index_of[unit[min(unit)]] for block in chain for unit in blocks.units[block]])
            members.append(tuple([self._markables[index].id for index in indices]))
        ids = [f"e{number}" for number in range(1, len(members) + 1)]
        return unvalidated(Chain, len(members), id=ids, members=members)

    def _links(self, chain_of: dict[str, str]) -> Iterator[Link]:
        """Votes on bridging and other links. A pointer to an antecedent is kept only if it stays within its chain."""
        votes: dict[tuple[LinkKind, int, int, str], set[int]] = {}
        for annotator, side in self._text.sides.items():
            if not side.document.links:
                continue
            index_of = {mention.markable.id: self._index_of.get(mention) for mention in self._text.mentions[annotator]}
            for link in side.document.links:
                source, target = index_of.get(link.source), index_of.get(link.target)
                if source is not None and target is not None:
                    votes.setdefault((link.kind, source, target, link.label), set()).add(annotator)
        for (kind, source, target, label), voters in votes.items():
            link = Link(kind, self._markables[source].id, self._markables[target].id, label)
            is_pointer = kind is LinkKind.ANTECEDENT
            if 2 * len(voters) > self._voters and (not is_pointer or chain_of[link.source] == chain_of[link.target]):
                yield link
            elif 2 * len(voters) == self._voters and not is_pointer:
                self._ties.append(self._tie_on_link(link, self._units[source], self._markables[target], voters))

    def _tie_on_link(self, link: Link, source: Unit, target: Markable, voters: set[int]) -> Disagreement:
        name = f"{link.kind.replace('_', ' ')} {link.label}".strip() + f' to "{text_of(self._base.document, target)}"'
        readings = {annotator: name if annotator in voters else f"no {name}" for annotator in source}
        return disagreement_at(self._text, DisagreementKind.LINK, source, readings)


def _agreed_shape(markables: Sequence[Markable]) -> tuple[object, ...]:
    """The head, the minimal spans and the optional status are voted on together, by those who record any of them."""
    shapes: list[tuple[object, ...]] = list(map(_shape_of, list(filter(_has_details, markables)) or markables))
    return max(shapes, key=shapes.count)


def _has_details(markable: Markable) -> bool:
    return markable.has_head or bool(markable.minimal) or markable.optional
