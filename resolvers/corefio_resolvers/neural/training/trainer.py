"""Training from end to end: adapt the encoder, choose what to keep of it, encode, anchor mentions, and fit the head."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch

from corefio import UsageError, sdk
from corefio.sdk import Curve, PretrainedEncoder, TrainingData, TrainingReport
from corefio_resolvers.neural.encoding.cache import EncodingCache
from corefio_resolvers.neural.encoding.word_encoder import WordEncoder
from corefio_resolvers.neural.inference.head_sessions import HeadSessions
from corefio_resolvers.neural.model import NeuralModel
from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.network.weights import new_head, with_weights
from corefio_resolvers.neural.settings import UNLABELLED, NeuralSettings, by_corpus
from corefio_resolvers.neural.training.anchors import anchor_by_frequency, anchor_by_network, lacks_heads
from corefio_resolvers.neural.training.channels import choose_selection
from corefio_resolvers.neural.training.hardware import training_device
from corefio_resolvers.neural.training.loop import TrainingLoop
from corefio_resolvers.neural.training.losses import HeadObjective
from corefio_resolvers.neural.training.teacher import TaughtText, Teacher, sample_of
from corefio_resolvers.neural.training.texts import TrainingText, corpora, labelled_texts, steps, taught_texts
from corefio_resolvers.neural.training.transfer import take_weights
from corefio_resolvers.neural.words import sentence_starts

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
_MOST_TYPES = 24
_STATISTICS_WORDS = 20_000
_WARM_UP_WORDS = 60_000
_WARM_UP_EPOCHS = 2
_TAUGHT_SHARE = 0.3
"""In its earlier epochs the head also gets fresh texts from the teacher, up to this share of the corpora's words."""

TrainedModel = tuple[NeuralModel, PretrainedEncoder]
DevScores = Callable[[NeuralModel, Path], dict[str, float]]
"""Returns a model's score on each dev corpus, and reads the encoder's output from a cache folder."""


class NeuralTrainer:
    """`start` is the model to go on from, and `teacher` is the model that labels the unlabelled texts."""

    def __init__(
        self, settings: NeuralSettings, data: TrainingData, start: TrainedModel | None, teacher: TrainedModel | None
    ) -> None:
        self._settings, self._data, self._context, self._teacher = settings, data, data.context, teacher
        self._corpora = corpora(data.examples, settings)
        self._complete = [corpus for corpus in self._corpora if not corpus.is_partial]
        self._device = training_device(settings.device)
        self.encoding_device = (
            settings.device if settings.device.partition(":")[0] in sdk.available_devices() else "cpu"
        )
        if self.encoding_device != settings.device:
            self._context.log(f"The encoder runs on the CPU, because this ONNX Runtime has no {settings.device}")
        self._cache_folder = Path(settings.cache or sdk.encoder_cache_folder() / "encoded").expanduser()
        self._start: NeuralModel | None = None
        if start is None:
            self.pretrained = sdk.identify_encoder(settings.encoder or DEFAULT_ENCODER)
            all_layers = sdk.load_encoder(self.pretrained).depth
            self._depth = settings.layers or max(1, round(0.75 * all_layers))
        else:
            self._start, self.pretrained = start
            self._depth = max(self._start.selection.layers)
            if settings.layers not in (None, self._depth):
                raise UsageError(f"the model {settings.start} reads {self._depth} layers", "leave out --set layers")
        self._adapter = self._start.adapter if self._start else {}
        self._encoder = self._loaded_encoder()

    def run(self, dev_scores: DevScores) -> tuple[NeuralModel, TrainingReport]:
        # The caller's own random numbers go on as if there had been no training.
        with torch.random.fork_rng(devices=[]):
            taught = self._adapt(self._teacher) if self._teacher else []
            model = self._untrained_model()
            cache = EncodingCache(self._cache_folder, self._encoder, model.selection)
            texts = labelled_texts(self._corpora, self._encoder, model.word_ids)
            epochs = self._texts_by_epoch(model, texts, taught)
            self._encode([text for epoch_texts in epochs for text in epoch_texts], cache)
            torch.manual_seed(self._settings.seed)
            head = self._first_head(model, texts, cache)
            objective = HeadObjective(head, texts, model, cache, self._data.given).to(self._device)
            self._anchor(model, objective, texts, cache)
            loop = self._loop(objective, epochs, "head.pt")
            if loop.done:
                self._context.log(f"Going on from step {loop.done:,} of the checkpoint")

            def on_epoch(epoch: int, loss: float) -> dict[str, float]:
                self._context.progress("Scoring on dev")
                scores = dev_scores(with_weights(model, head, loop.average), self._cache_folder)
                shown = "".join(f"; {name} {100 * score:.1f}" for name, score in scores.items())
                self._context.log(f"epoch {epoch} of {len(epochs)}: loss {loss:.3f}{shown}")
                return {"loss": loss, **scores}

            loop.run(
                lambda epoch, done, total: self._context.progress(f"Epoch {epoch} of {len(epochs)}", done, total),
                on_epoch,
            )
        return with_weights(model, head, loop.average), self._report(model, texts, taught, loop.history)

    def _loaded_encoder(self) -> WordEncoder:
        settings = self._settings
        encoder = sdk.load_encoder(
            self.pretrained,
            copy=settings.encoder if self._start else None,
            depth=self._depth,
            adapter=self._adapter,
            int8=settings.int8,
            device=self.encoding_device,
        )
        return WordEncoder(encoder)

    def _adapt(self, teacher: TrainedModel) -> list[TaughtText]:
        """Has the teacher label the unlabelled texts, adapts the encoder to those labels, and returns them."""
        from corefio_resolvers.neural.training.adaptation import adapted

        settings, (model, pretrained) = self._settings, teacher
        if settings.adapter_epochs:
            self._encoder.encoder.layer_names(0)  # An encoder that cannot be adapted is refused before the long work.
        limit = by_corpus(settings.max_words).get(UNLABELLED)
        unlabelled = (example.document for example in self._data.unlabelled)
        documents = sample_of(unlabelled, int(limit[-1]) if limit else None)
        depth = max(model.selection.layers)
        teacher_encoder = sdk.load_encoder(pretrained, depth=depth, adapter=model.adapter, device=self.encoding_device)
        labeller = Teacher(model, teacher_encoder, self._cache_folder)
        taught = labeller.labelled(documents, self._context)
        if settings.adapter_epochs:
            rows = [
                corpus.blind(excerpt) for corpus in self._corpora if corpus.is_partial for excerpt in corpus.excerpts
            ]
            taught_rows = labeller.labelled(rows, self._context) if rows else []
            self._adapter = adapted(
                self._encoder.encoder, self._adapter, taught, taught_rows, self._corpora, settings, self._context
            )
            self._encoder = self._loaded_encoder()
        return taught

    def _untrained_model(self) -> NeuralModel:
        if self._start is None:
            self._context.progress("Choosing attention heads")
            by_name = [corpus.excerpts for corpus in sorted(self._complete, key=lambda corpus: corpus.name)]
            selection = choose_selection(self._encoder, by_name, self._settings.channels, self._cache_folder)
        else:
            selection = self._start.selection
        types = Counter(markable.type for example in self._data for markable in example.gold.markables)
        del types[""]
        vocabulary = {word for corpus in self._complete for word in corpus.common_words()}
        if self._start is not None:  # A small corpus lacks words that the head relies on, such as some pronouns.
            vocabulary.update(self._start.vocabulary)
        return NeuralModel(
            selection=selection,
            width=self._encoder.encoder.architecture.width,
            schemes=tuple(corpus.scheme() for corpus in self._complete),
            vocabulary=tuple(sorted(vocabulary)),
            entity_types=tuple(sorted(dict(types.most_common(_MOST_TYPES)))),
            adapter=self._adapter,
        )

    def _texts_by_epoch(
        self, model: NeuralModel, texts: Sequence[TrainingText], taught: Sequence[TaughtText]
    ) -> list[list[TrainingText]]:
        """Every epoch has the corpora. The last third has nothing else, because the teacher's labels have mistakes."""
        epochs = [list(texts) for _ in range(self._settings.epochs)]
        fresh = taught_texts(taught, [scheme.name for scheme in model.schemes], self._encoder, model.word_ids)
        for epoch_texts in epochs[: round(len(epochs) * 2 / 3)]:
            words_left = _TAUGHT_SHARE * sum(map(len, texts))
            while words_left > 0 and (text := next(fresh, None)):
                epoch_texts.append(text)
                words_left -= len(text)
        return epochs

    def _encode(self, texts: Sequence[TrainingText], cache: EncodingCache) -> None:
        windows = list({id(window): window for text in texts for window in text.windows}.values())
        for example in self._data.dev:
            windows += self._encoder.windows(example.document.tokens.form, sentence_starts(example.document))
        done, total = 0, sum(window.new_words for window in windows)

        def advance(words: int) -> None:
            nonlocal done
            done += words
            self._context.progress("Encoding words", done, total)

        self._context.log(f"The encoder's output for {total:,} words is kept in {cache.folder}")
        cache.fill(windows, advance)

    def _first_head(self, model: NeuralModel, texts: Sequence[TrainingText], cache: EncodingCache) -> Head:
        head = new_head(model)
        if self._start is not None:
            take_weights(head, model, self._start)
            return head
        sample = _spread(texts, _STATISTICS_WORDS)
        states = np.concatenate([cache.read(window).states for text in sample for window in text.windows])
        columns = torch.from_numpy(states).flatten(1).float()
        head.words.mean.copy_(columns.mean(0))
        head.words.deviation.copy_(columns.std(0, correction=0).clamp(min=1))
        return head

    def _anchor(
        self, model: NeuralModel, objective: HeadObjective, texts: Sequence[TrainingText], cache: EncodingCache
    ) -> None:
        """Anchors the mentions that have no head. A network that has learned from syntax does that best."""
        waiting = [text for text in texts if lacks_heads(text)]
        parsed = [text for text in texts if not lacks_heads(text) and any(text.labels.values())]
        parsed_schemes = [number for number, scheme in enumerate(model.schemes) if scheme.has_syntax]
        if not waiting or not (self._start or (parsed_schemes and parsed)):
            for text in waiting:
                anchor_by_frequency(text)
            return
        average, parsed_scheme = {}, None
        if self._start is None:
            loop = self._loop(objective, [_spread(parsed, _WARM_UP_WORDS)] * _WARM_UP_EPOCHS, "anchors.pt")
            objective.learns_links = False
            loop.run(lambda epoch, done, total: self._context.progress("Learning the heads of mentions", done, total))
            objective.learns_links = True
            average = loop.average
            parsed_scheme = max(parsed_schemes, key=lambda number: model.schemes[number].singletons)
        head = HeadSessions(with_weights(model, objective.head, average).weights)
        for done, text in enumerate(waiting):
            self._context.progress("Finding the heads of mentions", done, len(waiting))
            anchor_by_network(text, head, parsed_scheme, cache)

    def _loop(self, objective: HeadObjective, epochs: Sequence[Sequence[TrainingText]], name: str) -> TrainingLoop:
        """Returns the loop over these epochs. If the checkpoint has a file of this name, it goes on from there."""
        settings = self._settings
        generator = random.Random(settings.seed)
        loop = TrainingLoop(
            objective, [steps(texts, generator) for texts in epochs], settings.learning_rate, settings.seed
        )
        loop.use_checkpoint(self._context.checkpoint, name)
        return loop

    def _report(
        self,
        model: NeuralModel,
        texts: Sequence[TrainingText],
        taught: Sequence[TaughtText],
        history: Sequence[dict[str, float]],
    ) -> TrainingReport:
        series = {name: [epoch[name] for epoch in history] for name in history[-1]}
        epochs = [float(epoch) for epoch in range(1, len(history) + 1)]
        losses = {"loss": series.pop("loss")}
        curves = [Curve(title="Training loss", x_label="epoch", y_label="loss for each word", x=epochs, series=losses)]
        if series:
            curves.append(Curve(title="Score on dev", x_label="epoch", y_label="CoNLL F1", x=epochs, series=series))
        facts: dict[str, int | float | str] = {
            "encoder": f"{self.pretrained.name}, {self._depth} layers",
            "schemes": ", ".join(scheme.name for scheme in model.schemes),
            "words in each epoch": sum(map(len, texts)),
        }
        if taught:
            facts["words that the teacher labelled"] = sum(len(text.document.tokens) for text in taught)
        return TrainingReport(facts=facts | {name: scores[-1] for name, scores in series.items()}, curves=curves)


def _spread(texts: Sequence[TrainingText], words: int) -> list[TrainingText]:
    """Returns texts from all over the list, with about this many words in all."""
    total = sum(map(len, texts))
    quotas = accumulate(len(text) * min(1, words / total) for text in texts)
    chosen: list[TrainingText] = []
    taken = 0
    for text, quota in zip(texts, quotas, strict=True):
        if taken <= quota:
            chosen.append(text)
            taken += len(text)
    return chosen
