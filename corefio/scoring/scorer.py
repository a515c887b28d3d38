"""Scores each document of a response against the key, and adds the scores up."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Generic, TypeVar

from corefio.corpus.inputs import Documents
from corefio.corpus.pairing import DocumentPair, pairs
from corefio.model import Document
from corefio.scoring.inputs import unscored_annotation
from corefio.scoring.matching import ROLES, Matching, match, match_documents
from corefio.scoring.metrics import all_metrics
from corefio.scoring.results import DocumentDetails, DocumentScore, Score, total
from corefio.scoring.settings import ScoringSettings, common_signature
from corefio.support.errors import warn
from corefio.support.parallel import Workers

_Value = TypeVar("_Value")


def map_matchings(
    function: Callable[[Matching], _Value],
    key: Documents,
    responses: Sequence[Documents],
    settings: ScoringSettings,
    workers: Workers | None,
    roles: Sequence[str] = ROLES,
) -> list[list[_Value]]:
    """Matches each response with each document of the key, and applies `function` to every matching.

    The result has a list for each response, in the key's order. `roles` are what messages call the key and then each
    response.
    """
    by_document = map_by_document(partial(_of_each, function), key, responses, settings, workers, roles)
    return [[values[index] for values in by_document] for index in range(len(responses))]


def map_by_document(
    function: Callable[[Sequence[Matching]], _Value],
    key: Documents,
    responses: Sequence[Documents],
    settings: ScoringSettings,
    workers: Workers | None,
    roles: Sequence[str] = ROLES,
) -> list[_Value]:
    """Works as `map_matchings` does, but applies `function` once to all the matchings of a document."""
    key_role, *response_roles = roles
    paired = pairs(key, key_role, dict(zip(response_roles, responses, strict=True)))
    in_any_order = (workers or Workers()).map(partial(_outcome, function, settings, key_role), paired)
    outcomes = sorted(in_any_order, key=attrgetter("number"))
    for index, role in enumerate(response_roles):
        key_has_mentions = any(outcome.key_mentions[index] for outcome in outcomes)
        if key_has_mentions and not any(outcome.response_mentions[index] for outcome in outcomes):
            kind = "mentions" if settings.singletons else "mentions outside singletons"
            cause = f"{role} has no {kind}, though {key_role} has some, so every score is 0"
            warn(cause, "check that it is the resolver's output, and see how it is read with corefio validate")
    return [outcome.value for outcome in outcomes]


def bare_score(matching: Matching) -> DocumentScore:
    """Computes every metric of one document."""
    document, signature = matching.key_side.document, matching.settings.signature
    return DocumentScore(name=document.name, part=document.part, metrics=all_metrics(matching), signature=signature)


def document_score(matching: Matching) -> DocumentScore:
    """Computes every metric of one document, and the details that a report needs."""
    document, settings = matching.key_side.document, matching.settings
    key_singletons = response_singletons = 0
    if settings.singletons:
        key_singletons, response_singletons = (
            len(matching.all_key.singletons()),
            len(matching.all_response.singletons()),
        )
    without_singletons = None
    if (key_singletons == 0) != (response_singletons == 0):
        sides = matching.key_side, matching.response_side, matching.all_key, matching.all_response
        without_singletons = all_metrics(match(*sides, settings.with_singletons(False)))
    details = DocumentDetails(
        key_singletons=key_singletons,
        response_singletons=response_singletons,
        without_singletons=without_singletons,
        unscored=unscored_annotation(document, settings),
    )
    return bare_score(matching).model_copy(update={"details": details})


def corpus_score(documents: Iterable[DocumentScore], settings: ScoringSettings) -> Score:
    """Returns the micro-average of the documents' scores. With no documents, every count is 0."""
    documents = tuple(documents)
    # Each document chooses where its heads come from, and one without mentions has nothing to go by.
    signatures = [document.signature for document in documents if document.key_mentions]
    signature = common_signature(signatures or [settings.signature])
    documents = tuple(
        document if document.signature == signature else document.model_copy(update={"signature": signature})
        for document in documents
    )
    addends = documents or [document_score(match_documents(Document(name="empty"), None, settings))]
    return Score(signature=signature, metrics=total([document.metrics for document in addends]), documents=documents)


@dataclass(frozen=True)
class _Outcome(Generic[_Value]):
    """The value of one document, and how many mentions were scored in its matching with each response."""

    number: int
    value: _Value
    key_mentions: list[int]
    response_mentions: list[int]


def _outcome(
    function: Callable[[Sequence[Matching]], _Value], settings: ScoringSettings, key_role: str, pair: DocumentPair
) -> _Outcome[_Value]:
    matchings = [
        match_documents(pair.key, response, settings, (key_role, role)) for role, response in pair.responses.items()
    ]
    key_mentions = [len(matching.key) for matching in matchings]
    return _Outcome(pair.number, function(matchings), key_mentions, [len(matching.response) for matching in matchings])


def _of_each(function: Callable[[Matching], _Value], matchings: Sequence[Matching]) -> list[_Value]:
    return list(map(function, matchings))
