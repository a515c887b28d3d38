"""Scores one response or several in a single pass over the key, as a whole and by group."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from corefio.corpus.document_groups import DocumentGroups
from corefio.corpus.inputs import Documents, as_documents, as_response
from corefio.model import Document
from corefio.model.document import CORPUS_NAME
from corefio.scoring.across_documents import DocumentMentions, JoinedCorpus, warn_of_local_ids
from corefio.scoring.error_kinds import Mistake, errors_of
from corefio.scoring.inputs import key_aspects, narrowed, response_aspects, settings_for
from corefio.scoring.matching import ROLES, Matching
from corefio.scoring.mention_groups import final_labels, grouped_unit, label_mentions, mention_group_scores
from corefio.scoring.metrics.shares import counts_by_group
from corefio.scoring.results import DocumentScore, Metrics, Score
from corefio.scoring.scorer import bare_score, corpus_score, document_score, map_matchings
from corefio.scoring.settings import ScoringOptions, ScoringSettings
from corefio.support.collector import rare_collections
from corefio.support.errors import UsageError
from corefio.support.parallel import Workers

Progress = Callable[[Iterable[Document]], Iterable[Document]]
"""A function that the key's documents pass through, such as a progress bar."""


@dataclass(frozen=True)
class ScoredResponse:
    """The score of a response. `groups` and `errors` are empty unless they were asked for."""

    score: Score
    groups: Mapping[str, Score] = field(default_factory=dict)
    errors: Sequence[Mistake] = ()


@rare_collections()
def score_responses(
    key: Documents,
    responses: Mapping[str, Documents],
    options: ScoringOptions,
    *,
    by: str | None = None,
    errors: bool = False,
    across_documents: bool = False,
    details: bool = True,
    workers: Workers | None = None,
    progress: Progress = iter,
) -> list[ScoredResponse]:
    """Scores each named response. The arguments are those of `score_report`.

    Without `details`, the scores may lack what only a report shows, such as the score without singletons.
    """
    requested = replace(ScoringSettings.of(**options), across_documents=across_documents)
    if errors and across_documents:
        raise UsageError("errors are analysed within each document", "drop --errors or --across-documents")
    mentions_by = by if by and grouped_unit(by) == "mentions" else None
    document_groups = DocumentGroups(by, ["form", "distance", "length"]) if by and not mentions_by else None
    # Errors and most groupings need more than the chains, so for them every layer is read.
    reads_everything = errors or by == CORPUS_NAME or mentions_by not in (None, "distance", "length")

    key = as_documents(key) if reads_everything else narrowed(key, key_aspects(requested))
    if document_groups:
        key = document_groups.watch(key)
    settings, key = settings_for(key, options, allow_ua=not across_documents)
    systems = [as_response(response) for response in responses.values()]
    if not reads_everything:
        systems = [narrowed(system, response_aspects(settings)) for system in systems]
    roles = ROLES if len(responses) == 1 else [ROLES[0], *(f"response {name}" for name in responses)]

    if across_documents:
        settings = replace(settings, across_documents=True)
        # What is a singleton in its document may belong to a longer chain in the corpus.
        collect, per_document = partial(DocumentMentions.of, mentions_by), settings.with_singletons(True)
        collected = map_matchings(collect, progress(key), systems, per_document, workers, roles)
        warn_of_local_ids(roles[0], [document.key.chain_ids for document in collected[0]])
        for role, documents in zip(roles[1:], collected, strict=True):
            warn_of_local_ids(role, [document.response.chain_ids for document in documents])
        members = document_groups.members() if document_groups else {}
        return [_score_joined(documents, settings, mentions_by, members) for documents in collected]

    score = partial(_score_document, document_score if details else bare_score, mentions_by, errors)
    scored = map_matchings(score, progress(key), systems, settings, workers, roles)
    members = document_groups.members() if document_groups else {}
    return [_add_up(documents, settings, mentions_by, members) for documents in scored]


@dataclass(frozen=True)
class _ScoredDocument:
    score: DocumentScore
    group_counts: Mapping[str, Metrics]
    errors: Sequence[Mistake]


def _score_document(
    score: Callable[[Matching], DocumentScore], mentions_by: str | None, with_errors: bool, matching: Matching
) -> _ScoredDocument:
    group_counts: Mapping[str, Metrics] = {}
    if mentions_by:
        labels = final_labels(mentions_by, label_mentions(mentions_by, matching), matching)
        group_counts = counts_by_group(matching, labels)
    return _ScoredDocument(score(matching), group_counts, errors_of(matching) if with_errors else ())


def _add_up(
    documents: Sequence[_ScoredDocument],
    settings: ScoringSettings,
    mentions_by: str | None,
    members: Mapping[str, Sequence[int]],
) -> ScoredResponse:
    whole = corpus_score((document.score for document in documents), settings)
    if mentions_by:
        groups = mention_group_scores(mentions_by, whole, [document.group_counts for document in documents])
    else:
        groups = {
            name: corpus_score((documents[number].score for number in numbers), settings)
            for name, numbers in members.items()
        }
    return ScoredResponse(whole, groups, [error for document in documents for error in document.errors])


def _score_joined(
    documents: Sequence[DocumentMentions],
    settings: ScoringSettings,
    mentions_by: str | None,
    members: Mapping[str, Sequence[int]],
) -> ScoredResponse:
    corpus = JoinedCorpus(documents, settings)
    whole = corpus.score()
    if mentions_by:
        return ScoredResponse(whole, mention_group_scores(mentions_by, whole, corpus.group_counts(mentions_by)))
    groups = {
        name: JoinedCorpus([documents[number] for number in numbers], settings).score()
        for name, numbers in members.items()
    }
    return ScoredResponse(whole, groups)
