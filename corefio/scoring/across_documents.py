"""Scores a corpus as one document, in which chains with equal ids are one entity.

Only the mentions are kept, not the documents. Each document's positions are moved behind those of the one before.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from corefio.model import connected_groups
from corefio.scoring.inputs import unscored_annotation
from corefio.scoring.matching import Matching, MentionPairs, ScoredMention, SideMentions, pair_mentions
from corefio.scoring.matching.spans import shifted
from corefio.scoring.mention_groups import Labels, final_labels, label_mentions
from corefio.scoring.metrics import identity_metrics
from corefio.scoring.metrics.mor import overlap_ratio
from corefio.scoring.metrics.set_alignment import BLANC_HALVES
from corefio.scoring.metrics.shares import SHARED_METRICS, counts_by_group
from corefio.scoring.metrics.zero import count_outcomes, zero_outcomes
from corefio.scoring.results import BlancCounts, Counts, DocumentDetails, DocumentScore, Metrics, Score
from corefio.scoring.settings import ScoringSettings, common_signature
from corefio.support.errors import warn

_FEWEST_NUMBERED_DOCUMENTS = 3


@dataclass(frozen=True, slots=True)
class _SideOfDocument:
    mentions: list[ScoredMention]
    chain_ids: list[str]


@dataclass(frozen=True, slots=True)
class DocumentMentions:
    """What is kept of one document until the whole corpus has been read."""

    name: str
    part: int
    settings: ScoringSettings
    key: _SideOfDocument
    response: _SideOfDocument
    labels: Labels
    unscored: Mapping[str, int]

    @classmethod
    def of(cls, by: str | None, matching: Matching) -> "DocumentMentions":
        """Takes the mentions from a matching. `by` names the groups of mentions, if there are any."""
        key, response = (
            _SideOfDocument([*side.mentions, *side.repeats], [chain.id for chain in placement.document.chains])
            for side, placement in (
                (matching.all_key, matching.key_side),
                (matching.all_response, matching.response_side),
            )
        )
        document, settings = matching.key_side.document, matching.settings
        labels = label_mentions(by, matching) if by else {}
        return cls(
            document.name, document.part, settings, key, response, labels, unscored_annotation(document, settings)
        )


class JoinedCorpus:
    """The mentions of several documents, paired as those of one document would be."""

    def __init__(self, documents: Sequence[DocumentMentions], settings: ScoringSettings) -> None:
        self._documents, self._settings = documents, settings
        self._document_of: dict[ScoredMention, int] = {}
        self._labels: Labels = {}
        self._offsets = [0]
        for document in documents:
            ends = (mention.spans[-1][1] for mention in (*document.key.mentions, *document.response.mentions))
            self._offsets.append(self._offsets[-1] + max(ends, default=0) + 1)
        key = self._join([document.key for document in documents])
        response = self._join([document.response for document in documents])
        self._paired = pair_mentions(key, response, settings)

    def score(self) -> Score:
        """Returns the score of the whole. Each of its `documents` has the share that its own mentions earn."""
        paired, count = self._paired, len(self._documents)
        signatures = [
            document.settings.with_singletons(self._settings.singletons).signature
            for document in self._documents
            if document.key.mentions
        ]
        signature = common_signature(signatures or [self._settings.signature])
        key_singletons, response_singletons = self._singletons(paired.all_key), self._singletons(paired.all_response)
        without_singletons: Sequence[Metrics | None] = [None] * count
        if bool(key_singletons) != bool(response_singletons):
            without_singletons = self._shares_of_documents(paired.with_singletons(False))
        topics, shares = self._topics(), self._shares_of_documents(paired)
        documents = tuple(
            DocumentScore(
                name=document.name,
                part=document.part,
                signature=signature,
                metrics=shares[number],
                details=DocumentDetails(
                    key_singletons=key_singletons[number],
                    response_singletons=response_singletons[number],
                    without_singletons=without_singletons[number],
                    unscored=document.unscored,
                    topic=topics[number],
                ),
            )
            for number, document in enumerate(self._documents)
        )
        return Score(signature=signature, metrics=identity_metrics(paired), documents=documents)

    def group_counts(self, by: str) -> list[dict[str, Metrics]]:
        """Returns, for each document, the counts of each group of its mentions."""
        labels = final_labels(by, self._labels, self._paired)
        group_of = {mention: (self._document_of[mention], label) for mention, label in labels.items()}
        by_document: list[dict[str, Metrics]] = [{} for _ in self._documents]
        for (number, label), metrics in counts_by_group(self._paired, group_of).items():
            by_document[number][label] = metrics
        return by_document

    def _join(self, sides: Sequence[_SideOfDocument]) -> SideMentions:
        chain_numbers: dict[str, int] = {}
        mentions = []
        for number, side in enumerate(sides):
            chains = [chain_numbers.setdefault(id, len(chain_numbers)) for id in side.chain_ids]
            labels = self._documents[number].labels
            for mention in side.mentions:
                moved = _moved(mention, chains[mention.chain], self._offsets[number])
                mentions.append(moved)
                self._document_of[moved] = number
                if labels:
                    self._labels[moved] = labels[mention]
        # A repeated span stays in the chain that starts first in the corpus.
        return SideMentions.of(sorted(mentions, key=attrgetter("chain")), self._settings)

    def _singletons(self, side: SideMentions) -> Counter[int]:
        """Counts the singletons that are scored, by document."""
        return (
            Counter(map(self._document_of.__getitem__, side.singletons())) if self._settings.singletons else Counter()
        )

    def _shares_of_documents(self, paired: MentionPairs) -> list[Metrics]:
        names = (*SHARED_METRICS, *BLANC_HALVES)
        by_document, no_counts = counts_by_group(paired, self._document_of, names), dict.fromkeys(names, Counts())
        outcomes = zero_outcomes(paired)
        shares: list[Metrics] = []
        for number, (key, response) in enumerate(
            zip(self._divide(paired.key), self._divide(paired.response), strict=True)
        ):
            counts = by_document.get(number, no_counts)
            shares.append(
                {
                    **{name: counts[name] for name in SHARED_METRICS[:-1]},
                    "blanc": BlancCounts(links=counts["links"], non_links=counts["non_links"]),
                    "lea": counts["lea"],
                    "mor": overlap_ratio(key, response, paired),
                    "zero": count_outcomes(outcomes[mention] for mention in (*key, *response) if mention in outcomes),
                }
            )
        return shares

    def _divide(self, mentions: Sequence[ScoredMention]) -> list[list[ScoredMention]]:
        by_document: list[list[ScoredMention]] = [[] for _ in self._documents]
        for mention in mentions:
            by_document[self._document_of[mention]].append(mention)
        return by_document

    def _topics(self) -> dict[int, int]:
        """Numbers the groups of documents that the key's chains connect."""
        first_document: dict[int, int] = {}
        connections = [
            (self._document_of[mention], first_document.setdefault(mention.chain, self._document_of[mention]))
            for mention in self._paired.all_key.mentions
        ]
        groups = connected_groups(range(len(self._documents)), connections)
        return {number: topic for topic, numbers in enumerate(groups) for number in numbers}


def warn_of_local_ids(role: str, chain_ids: Sequence[Sequence[str]]) -> None:
    """Warns if every document numbers its chains from the start, as formats that store no ids do."""
    annotated = [ids for ids in chain_ids if ids]
    longest = max(annotated, key=len, default=[])
    restarts = len(longest) > 1 and all(ids == longest[: len(ids)] for ids in annotated)
    if restarts and len(annotated) >= _FEWEST_NUMBERED_DOCUMENTS:
        warn(
            f"every document of {role} numbers its chains {', '.join(longest[:2])} and so on, and chains with equal "
            "ids are now one entity",
            "check that the ids hold across documents; CoNLL-U and json keep such ids",
        )


def _moved(mention: ScoredMention, chain: int, offset: int) -> ScoredMention:
    dependencies = mention.dependencies
    if dependencies:
        dependencies = frozenset(((offset, parent), relation) for parent, relation in dependencies)
    minimal = mention.minimal and [shifted(spans, offset) for spans in mention.minimal]
    spans, head = shifted(mention.spans, offset), shifted(mention.head, offset)
    return ScoredMention(mention.markable, chain, spans, dependencies, head, minimal)
