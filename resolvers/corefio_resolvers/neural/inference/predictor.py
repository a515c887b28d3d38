"""Runs the encoder and the head over a batch of documents, a passage at a time."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import torch

from corefio import Document
from corefio.sdk import Batch, Prediction, PretrainedEncoder
from corefio_resolvers.neural.encoding import pretrained
from corefio_resolvers.neural.encoding.cache import Cache
from corefio_resolvers.neural.encoding.encoder import Encoded
from corefio_resolvers.neural.encoding.windows import Window
from corefio_resolvers.neural.inference.answers import prediction
from corefio_resolvers.neural.inference.candidates import Found, anchored, local_bounds, predicted, supplied
from corefio_resolvers.neural.inference.entities import Candidate, link, remembered
from corefio_resolvers.neural.inference.first_person import self_references
from corefio_resolvers.neural.model import Model
from corefio_resolvers.neural.network.context import Passage, joined_passage
from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.network.mentions import Mentions, Spans
from corefio_resolvers.neural.network.weights import trained_head
from corefio_resolvers.neural.settings import NeuralSettings
from corefio_resolvers.neural.words import describe_words, sentence_starts

_PASSAGE_WORDS = 2000
_MARGIN = 60
"""So many words of the passage before are read again, lest a passage look like the start of a text."""


class Predictor:
    def __init__(self, model: Model, encoder: PretrainedEncoder, settings: NeuralSettings) -> None:
        self.model, self.settings = model, settings
        self._scheme = None if settings.scheme is None else model.scheme_named(settings.scheme)
        folder = pretrained.checked_folder(encoder, settings.encoder)
        self._encoder = pretrained.loaded(folder, max(model.selection.layers), settings.device, settings.int8)
        self._head = trained_head(model, self._encoder.device)
        self._word_ids = model.word_ids
        self._cache = None
        if settings.cache is not None:
            self._cache = Cache(Path(settings.cache).expanduser(), self._encoder, encoder.digest, model.selection)

    def predict(self, batch: Batch) -> Iterator[Prediction]:
        windows = [list(self._encoder.windows(each.tokens.form, sentence_starts(each))) for each in batch]
        encoded = self._encoded(chain.from_iterable(windows))
        for document, own in zip(batch, windows, strict=True):
            guessed = self.model.scheme_for(document)
            scheme = guessed if self._scheme is None else self._scheme
            reader = _Reader(self._head, document, scheme, self.model.schemes[guessed].languages, batch.given)
            for passage, origin, first in self._passages(document, own, encoded):
                reader.read(passage, origin, first)
            singletons = batch.given or self.model.schemes[scheme].singletons
            types = self.model.entity_types
            yield prediction(document, reader.candidates, types, singletons=singletons, reasons=batch.wants_reasons)

    def _encoded(self, windows: Iterable[Window]) -> Iterator[Encoded]:
        """The output for each window in turn. Those of several short texts are computed together."""
        for group in _runs(windows):
            if self._cache is None:
                outputs = dict(self._encoder.encode(group, self.model.selection))
                yield from (outputs.pop(index) for index in range(len(group)))
            else:
                self._cache.fill(group)
                yield from map(self._cache.read, group)

    def _passages(
        self, document: Document, windows: Sequence[Window], encoded: Iterator[Encoded]
    ) -> Iterator[tuple[Passage, int, int]]:
        """Each passage, where it starts in the document, and how many of its words are margin."""
        if not windows:
            return
        words = describe_words(document, self._word_ids)
        done = 0
        margin: list[Encoded] = []
        for run in _runs(windows):
            parts = [*margin, *(next(encoded) for _ in run)]
            first = sum(len(each.states) for each in margin)
            end = done + sum(window.new_words for window in run)
            yield joined_passage(words.part(done - first, end), parts, self._encoder.device), done - first, first
            done, margin = end, [Encoded(parts[-1].states[-_MARGIN:], parts[-1].attention[-_MARGIN:])]


def _runs(windows: Iterable[Window]) -> Iterator[list[Window]]:
    run: list[Window] = []
    words = 0
    for window in windows:
        run.append(window)
        words += window.new_words
        if words >= _PASSAGE_WORDS:
            yield run
            run, words = [], 0
    if run:
        yield run


class _Reader:
    """Finds and links the mentions of one document, and carries its entities from each passage to the next."""

    def __init__(self, head: Head, document: Document, scheme: int, languages: tuple[str, ...], given: bool) -> None:
        self.candidates: list[Candidate] = []
        self._head, self._scheme, self._given = head, scheme, given
        self._supplied = supplied(document, given) if document.tokens else []
        self._speakers = self_references(document, languages)
        self._earlier: list[Candidate] = []
        self._memory: list[Mentions] = []

    @torch.inference_mode()
    def read(self, passage: Passage, origin: int, first: int) -> None:
        head, words = self._head, passage.words
        shared = head.words(passage)
        vectors = head.words.for_scheme(shared, self._scheme)
        logits = head.detector(vectors, self._scheme)
        edges = (bisect_left(self._supplied, origin + at, key=lambda each: each.anchor) for at in (first, len(logits)))
        found = anchored(head, vectors, words, logits, self._supplied[slice(*edges)], origin)
        if not self._given:
            found += predicted(head, vectors, words, logits, first, origin)
        if not found:
            return
        found.sort(key=lambda each: (each.anchor, len(each.markable.words)))
        rows = [(each.anchor - origin, *local_bounds(each, origin, len(logits))) for each in found]
        anchor, start, end = torch.tensor(rows, device=logits.device).T
        spans = Spans(
            anchor, start, end, torch.tensor([not each.markable.spans for each in found], device=logits.device)
        )
        mentions = head.mentions(passage, vectors, logits, spans, self._scheme, self._given)
        mentions = mentions.moved(origin, len(self.candidates))
        earlier = Mentions.joined([*self._memory, mentions])
        ranking = head.linker(mentions, earlier, passage.attention[anchor])
        types = head.types(shared[anchor])[:, 1:].softmax(1) * ~spans.zero[:, None]
        new = [
            Candidate(each.markable, number, each.probability, kinds, words.common[row[0]] > 0, self._speaker(each))
            for number, (each, row, kinds) in enumerate(
                zip(found, rows, types.cpu().numpy(), strict=True), len(self.candidates)
            )
        ]
        self.candidates += new
        pool = self._earlier + new
        probabilities = ranking.scores.softmax(1).tolist()
        for mention, antecedents, (none, *others) in zip(new, ranking.antecedents.tolist(), probabilities, strict=True):
            link(mention, [pool[row] for row in antecedents], others, none)
        kept = remembered(pool)
        self._earlier = [pool[row] for row in kept]
        self._memory = [earlier.take(torch.tensor(kept, dtype=torch.long, device=logits.device))]

    def _speaker(self, found: Found) -> str:
        words = found.markable.words
        return self._speakers[words[0]] if len(words) == 1 else ""
