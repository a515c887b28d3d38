"""Running a resolver: blind the documents, ask about them in batches, and give the rest of each document back."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from corefio.errors import CorefioError, UsageError, warn
from corefio.files import StrPath
from corefio.model import Document
from corefio.parallel import Workers
from corefio.sdk.mentions.specialists import with_named_entities
from corefio.sdk.resolver import BatchResolver, Resolver
from corefio.sdk.runtime.answers import answers, prepare_run
from corefio.sdk.runtime.checkpoints import FinishedDocuments, checkpoint_folder, model_digest
from corefio.sdk.runtime.inputs import Documents, batches, over, source_and_workers
from corefio.sdk.runtime.loader import ResolverLike, load_resolver
from corefio.sdk.runtime.preparation import Annotator, MentionSource, Preparation
from corefio.sdk.runtime.responses import response
from corefio.sdk.runtime.tally import Tally

_ONE_BATCH_AT_A_TIME = threading.RLock()


def resolve(
    documents: Documents,
    resolver: ResolverLike | None = None,
    *,
    model: StrPath | None = None,
    settings: Mapping[str, object] | None = None,
    mentions: MentionSource = "predicted",
    attributes: Sequence[str] = (),
    annotate: Annotator | None = None,
    named_entities: bool = False,
    heads: bool = True,
    workers: Workers | None = None,
    checkpoint: StrPath | None = None,
    on_invalid: Callable[[CorefioError], object] | None = None,
) -> Iterator[Document]:
    """The documents with the resolver's chains in place of their own coreference, one at a time.

    `resolver`, `model` and `settings` are as for `load_resolver`. `attributes` names the annotated attributes that gold
    mentions keep. `annotate` first adds layers, as `corefio.spacy.Annotator` does. `named_entities` gives documents
    that have none those of the string specialists. `heads` records each mention's head, where there is a parse.
    The folder `checkpoint` keeps finished documents for a later run. Given `on_invalid`, a document on which the
    resolver fails is handed to it as an error and left out; otherwise that raises.
    """
    source, workers = source_and_workers(documents, workers)
    ready = ready_resolver(resolver, model, settings, mentions)
    preparation = Preparation(mentions, attributes, annotate)
    task = _Task(ready, preparation, named_entities, heads, goes_on=on_invalid is not None)
    if checkpoint is not None:
        layers = [annotate is not None, str(getattr(annotate, "model", "")), named_entities]
        run = {"command": "resolve", "model": model_digest(ready), "choice of layers": layers}
        folder = checkpoint_folder(checkpoint, ready, preparation, {**run, "choice of heads": heads})
        outcomes = _with_checkpoint(task, source, workers, FinishedDocuments(folder))
    elif isinstance(ready, BatchResolver):
        outcomes = _in_batches(task, source, workers)
    else:
        outcomes = over(task.outcome, source, workers)
    return _responses(outcomes, Tally(ready), on_invalid)


def ready_resolver(
    resolver: ResolverLike | None, model: StrPath | None, settings: Mapping[str, object] | None, mentions: MentionSource
) -> Resolver:
    """The resolver, loaded and prepared for a run on these mentions."""
    ready = load_resolver(resolver, model, settings)
    if mentions == "predicted" and getattr(ready, "trained_on", None) == "gold":
        warn(
            "the model was trained on gold mentions, and will link too many of the predicted ones",
            "add --mentions gold, or train without it",
        )
    prepare_run(ready)
    return ready


class _Resolved(NamedTuple):
    response: Document
    mended: Mapping[str, int]


_Outcome = _Resolved | CorefioError


@dataclass(frozen=True)
class _Task:
    """The work on one batch, which may be sent to a worker. A failure is returned, so that what came before is kept."""

    resolver: Resolver
    preparation: Preparation
    named_entities: bool
    heads: bool
    goes_on: bool

    def outcome(self, document: Document) -> _Outcome:
        [outcome] = self.outcomes([document])
        return outcome

    def outcome_list(self, documents: Sequence[Document]) -> list[_Outcome]:
        # The threads of a Dask worker share one resolver, and an encoder or its tokenizer may not bear that.
        with _ONE_BATCH_AT_A_TIME if isinstance(self.resolver, BatchResolver) else nullcontext():
            return list(self.outcomes(documents))

    def outcomes(self, documents: Sequence[Document]) -> Iterator[_Outcome]:
        done = 0
        try:
            annotated = list(map(self._annotated, documents))
            examples = [self.preparation.blind_example(self.resolver, each) for each in annotated]
            for document, answer in zip(annotated, answers(self.resolver, examples), strict=True):
                yield _Resolved(response(document, answer, heads=self.heads), answer.prediction.mended)
                done += 1
        except UsageError:
            raise
        except CorefioError as error:
            if self.goes_on and len(documents) - done > 1:
                # Any of the rest may be at fault, so each is tried alone.
                yield from map(self.outcome, documents[done:])
            else:
                yield error

    def _annotated(self, document: Document) -> Document:
        document = self.preparation.annotated(document)
        return with_named_entities(document) if self.named_entities else document


def _in_batches(task: _Task, documents: Iterable[Document], workers: Workers) -> Iterator[_Outcome]:
    each_batch = batches(task.resolver, documents, lambda document: len(document.tokens))
    for outcomes in _map_batches(task, each_batch, workers):
        yield from outcomes


def _with_checkpoint(
    task: _Task, documents: Iterable[Document], workers: Workers, finished: FinishedDocuments
) -> Iterator[_Outcome]:
    """The outcome for each document in order. Only those that are not finished go to the resolver."""
    waiting: deque[list[tuple[Document, Document | None]]] = deque()

    def unfinished_batches() -> Iterator[list[Document]]:
        pairs = ((document, finished.response_to(document)) for document in documents)
        for batch in batches(task.resolver, pairs, lambda pair: len(pair[0].tokens)):
            waiting.append(batch)
            yield [document for document, stored in batch if stored is None]

    for outcomes in map(iter, _map_batches(task, unfinished_batches(), workers)):
        for document, stored in waiting.popleft():
            outcome = next(outcomes) if stored is None else _Resolved(stored, {})
            if stored is None and isinstance(outcome, _Resolved):
                finished.keep(document, outcome.response)
            yield outcome


def _map_batches(task: _Task, each_batch: Iterable[list[Document]], workers: Workers) -> Iterator[Iterable[_Outcome]]:
    """The outcomes of each batch. In this process they come one by one, so that each can be kept at once."""
    if workers == Workers():
        return map(task.outcomes, each_batch)
    return workers.map(task.outcome_list, each_batch, batch=1)


def _responses(
    outcomes: Iterable[_Outcome], tally: Tally, on_invalid: Callable[[CorefioError], object] | None
) -> Iterator[Document]:
    for outcome in outcomes:
        if isinstance(outcome, _Resolved):
            tally.add(*outcome)
            yield outcome.response
        elif on_invalid is None:
            raise outcome
        else:
            on_invalid(outcome)
    tally.warn()
