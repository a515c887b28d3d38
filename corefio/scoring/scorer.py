"""Scoring a response against a key."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import itemgetter
from typing import TypeVar, Unpack

from corefio.model import Document
from corefio.parallel import Workers
from corefio.scoring.matching import Matching, match_documents
from corefio.scoring.metrics import all_metrics
from corefio.scoring.pairing import Documents, Pair, pairs
from corefio.scoring.results import DocumentScore, Score, total
from corefio.scoring.settings import Options, Settings

_Result = TypeVar("_Result")


def score(key: Documents, response: Documents, *, workers: Workers | None = None, **options: Unpack[Options]) -> Score:
    """Every metric for a response, over the corpus and for each document.

    `preset` is "conll" (exact match, with singletons) or "corefud" (head match, without). `match` ("exact", "head",
    "partial" or "min"), `singletons` and `heads` ("recorded" or "syntax") override it.
    """
    settings = Settings.of(**options)
    (documents,) = map_matchings(document_score, key, [response], settings, workers)
    return corpus_score(documents, settings)


def map_matchings(
    function: Callable[[Matching], _Result],
    key: Documents,
    responses: Sequence[Documents],
    settings: Settings,
    workers: Workers | None,
) -> list[list[_Result]]:
    """For each response, `function` of its matching with each document of the key, in the key's order."""
    done = (workers or Workers()).map(partial(_of_pair, function, settings), pairs(key, *responses))
    in_order = [results for _, results in sorted(done, key=itemgetter(0))]
    return [[results[index] for results in in_order] for index in range(len(responses))]


def document_score(matching: Matching) -> DocumentScore:
    document = matching.key_side.document
    return DocumentScore(name=document.name, part=document.part, metrics=all_metrics(matching))


def corpus_score(documents: Iterable[DocumentScore], settings: Settings) -> Score:
    documents = tuple(documents)
    each = documents or [document_score(match_documents(Document(name="nothing"), None, settings))]
    return Score(signature=settings.signature, metrics=total(one.metrics for one in each), documents=documents)


def _of_pair(function: Callable[[Matching], _Result], settings: Settings, pair: Pair) -> tuple[int, list[_Result]]:
    matchings = (match_documents(pair.key, response, settings, role) for role, response in pair.responses.items())
    return pair.number, [function(match) for match in matchings]
