"""Training from end to end: choose what to keep of the encoder, encode, anchor the mentions, and fit the head."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import cached_assets_path

from corefio import UsageError
from corefio.sdk import ENTITY_TYPE, Curve, PretrainedEncoder, TrainingData, TrainingReport
from corefio_resolvers.neural.encoding import pretrained
from corefio_resolvers.neural.encoding.cache import Cache
from corefio_resolvers.neural.encoding.windows import Window
from corefio_resolvers.neural.model import Model
from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.network.weights import new_head, with_weights
from corefio_resolvers.neural.settings import NeuralSettings
from corefio_resolvers.neural.training import channels
from corefio_resolvers.neural.training.anchors import anchor_by_frequency, anchor_by_network, lacks_heads
from corefio_resolvers.neural.training.loop import Loop
from corefio_resolvers.neural.training.losses import Objective
from corefio_resolvers.neural.training.texts import Text, corpora, labelled_texts
from corefio_resolvers.neural.training.transfer import take_weights
from corefio_resolvers.neural.words import sentence_starts

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
_MOST_TYPES = 24
_STATISTICS_WORDS = 20_000
_WARM_UP_WORDS = 60_000
_WARM_UP_EPOCHS = 2

DevScores = Callable[[Model, Path], dict[str, float]]
"""Gives a model's score on each dev corpus, reading the encoder's output from a cache folder."""


class Trainer:
    """`start` is the model to go on from, with the encoder that it was trained on."""

    def __init__(
        self, settings: NeuralSettings, data: TrainingData, start: tuple[Model, PretrainedEncoder] | None
    ) -> None:
        self._settings, self._data, self._context = settings, data, data.context
        self._corpora = corpora(data.examples, settings)
        self._complete = [corpus for corpus in self._corpora if not corpus.is_partial]
        self._start = None if start is None else start[0]
        pretrained.checked_device(settings.device)
        if start is None:
            self.pretrained = pretrained.identified(settings.encoder or DEFAULT_ENCODER)
            folder = pretrained.folder_of(self.pretrained.name)
            most = pretrained.layer_count(folder)
            depth = settings.layers or max(1, round(0.75 * most))
            if depth > most:
                raise UsageError(f"the encoder has only {most} layers", f"give --set layers={most} or fewer")
        else:
            self.pretrained, depth = start[1], max(start[0].selection.layers)
            folder = pretrained.checked_folder(self.pretrained, settings.encoder)
            if settings.layers not in (None, depth):
                raise UsageError(f"the model {settings.start} reads {depth} layers", "leave out --set layers")
        self._encoder = pretrained.loaded(folder, depth, settings.device, settings.int8)
        self._cache_folder = Path(settings.cache or cached_assets_path("corefio", "neural", "encoded")).expanduser()

    def run(self, dev_scores: DevScores) -> tuple[Model, TrainingReport]:
        model = self._untrained_model()
        cache = Cache(self._cache_folder, self._encoder, self.pretrained.digest, model.selection)
        texts = labelled_texts(self._corpora, self._encoder, model.word_ids)
        self._encode(texts, cache)
        # The caller's own random numbers go on as if there had been no training.
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self._settings.seed)
            head = self._first_head(model, texts, cache)
            objective = Objective(head, texts, model.entity_types, cache, self._data.given).to(self._encoder.device)
            self._anchor(model, objective, texts, cache)
            epochs = self._settings.epochs
            loop = Loop(objective, texts, epochs, self._settings.learning_rate, self._settings.seed)

            def on_epoch(epoch: int, loss: float) -> dict[str, float]:
                self._context.progress("Scoring on dev")
                scores = dev_scores(with_weights(model, loop.average), self._cache_folder)
                shown = "".join(f"; {name} {100 * score:.1f}" for name, score in scores.items())
                self._context.log(f"epoch {epoch} of {epochs}: loss {loss:.3f}{shown}")
                return {"loss": loss, **scores}

            checkpoint = self._resumed(loop, "head.pt")
            if loop.done:
                self._context.log(f"Going on from step {loop.done:,} of the checkpoint")
            loop.run(
                lambda epoch, done, total: self._context.progress(f"Epoch {epoch} of {epochs}", done, total),
                on_epoch,
                checkpoint,
            )
        return with_weights(model, loop.average), self._report(model, texts, loop.history)

    def _untrained_model(self) -> Model:
        if self._start is None:
            self._context.progress("Choosing attention heads")
            by_name = [corpus.excerpts for corpus in sorted(self._complete, key=lambda corpus: corpus.name)]
            selection = channels.chosen(self._encoder, by_name, self._cache_folder, self.pretrained.digest)
        else:
            selection = self._start.selection
        schemes = tuple(corpus.scheme() for corpus in self._complete)
        types = Counter(
            markable.attributes.get(ENTITY_TYPE, "") for example in self._data for markable in example.gold.markables
        )
        del types[""]
        vocabulary = {word for scheme in schemes for word in scheme.common_words}
        if self._start is not None:  # A small corpus lacks words that the head relies on, such as some pronouns.
            vocabulary.update(self._start.vocabulary)
        return Model(
            selection=selection,
            width=self._encoder.width,
            schemes=schemes,
            vocabulary=tuple(sorted(vocabulary)),
            entity_types=tuple(sorted(dict(types.most_common(_MOST_TYPES)))),
        )

    def _encode(self, texts: Sequence[Text], cache: Cache) -> None:
        windows: list[Window] = [window for text in texts for window in text.windows]
        for example in self._data.dev:
            windows += self._encoder.windows(example.document.tokens.form, sentence_starts(example.document))
        done, total = 0, sum(window.new_words for window in windows)

        def advance(words: int) -> None:
            nonlocal done
            done += words
            self._context.progress("Encoding words", done, total)

        self._context.log(f"The encoder's output for {total:,} words is kept in {cache.folder}")
        cache.fill(windows, advance)

    def _first_head(self, model: Model, texts: Sequence[Text], cache: Cache) -> Head:
        head = new_head(model)
        if self._start is not None:
            names = [scheme.name for scheme in self._start.schemes]
            sources = [
                names.index(corpus.name) if corpus.name in names else self._start.scheme_for(corpus.examples[0].gold)
                for corpus in self._complete
            ]
            take_weights(head, model, self._start, sources)
            return head
        sample = _spread(texts, _STATISTICS_WORDS)
        states = np.concatenate([cache.read(window).states for text in sample for window in text.windows])
        columns = torch.from_numpy(states).flatten(1).float()
        head.words.mean.copy_(columns.mean(0))
        head.words.deviation.copy_(columns.std(0, correction=0).clamp(min=1))
        return head

    def _anchor(self, model: Model, objective: Objective, texts: Sequence[Text], cache: Cache) -> None:
        """Anchor the mentions that have no head. A head that has learned from syntax does it best."""
        waiting = [text for text in texts if lacks_heads(text)]
        parsed = [text for text in texts if not lacks_heads(text) and any(text.labels.values())]
        teachers = [number for number, scheme in enumerate(model.schemes) if scheme.has_syntax]
        if not waiting or not (self._start or (teachers and parsed)):
            for text in waiting:
                anchor_by_frequency(text)
            return
        head, teacher = objective.head.eval(), None
        if self._start is None:
            settings = self._settings
            loop = Loop(
                objective, _spread(parsed, _WARM_UP_WORDS), _WARM_UP_EPOCHS, settings.learning_rate, settings.seed
            )
            loop.run(
                lambda epoch, done, total: self._context.progress("Learning the heads of mentions", done, total),
                checkpoint=self._resumed(loop, "anchors.pt"),
                links=False,
            )
            head, teacher = loop.average, max(teachers, key=lambda number: model.schemes[number].singletons)
        for done, text in enumerate(waiting):
            self._context.progress("Finding the heads of mentions", done, len(waiting))
            anchor_by_network(text, head, teacher, cache)

    def _resumed(self, loop: Loop, name: str) -> Path | None:
        """The loop's checkpoint file. If there is one already, the loop is put where it stopped."""
        if self._context.checkpoint is None:
            return None
        path = self._context.checkpoint / name
        if path.exists():
            loop.restore(path)
        return path

    def _report(self, model: Model, texts: Sequence[Text], history: Sequence[dict[str, float]]) -> TrainingReport:
        series = {name: [epoch[name] for epoch in history] for name in history[-1]}
        epochs = [float(epoch) for epoch in range(1, len(history) + 1)]
        losses = {"loss": series.pop("loss")}
        curves = [Curve(title="Training loss", x_label="epoch", y_label="loss for each word", x=epochs, series=losses)]
        if series:
            curves.append(Curve(title="Score on dev", x_label="epoch", y_label="CoNLL F1", x=epochs, series=series))
        facts: dict[str, int | float | str] = {
            "encoder": f"{self.pretrained.name}, {self._encoder.depth} layers",
            "schemes": ", ".join(scheme.name for scheme in model.schemes),
            "words in each epoch": sum(map(len, texts)),
            **{name: scores[-1] for name, scores in series.items()},
        }
        return TrainingReport(facts=facts, curves=curves)


def _spread(texts: Sequence[Text], words: int) -> list[Text]:
    """Texts from all over the list, with about so many words in all."""
    total = sum(map(len, texts))
    ends = accumulate(len(text) * min(1, words / total) for text in texts)
    chosen: list[Text] = []
    taken = 0
    for text, end in zip(texts, ends, strict=True):
        if taken <= end:
            chosen.append(text)
            taken += len(text)
    return chosen
