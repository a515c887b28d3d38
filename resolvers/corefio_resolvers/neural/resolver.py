"""The resolver `neural`."""

import copy
import threading
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from corefio import UsageError, load_resolver, sdk
from corefio.sdk import Batch, BatchResolver, Prediction, TrainableResolver, TrainingData, TrainingReport
from corefio_resolvers.neural.model import NeuralModel
from corefio_resolvers.neural.settings import NeuralSettings

if TYPE_CHECKING:
    from corefio_resolvers.neural.inference.predictor import Predictor

_MODELS = files("corefio_resolvers.neural") / "models"
_BUNDLED = ("english", "english-small", "multilingual", "multilingual-large")
_STARTING = threading.Lock()


class Neural(TrainableResolver, BatchResolver):
    """Finds and links mentions from words alone, in any language, on top of a pretrained encoder."""

    Settings = NeuralSettings
    settings: NeuralSettings
    links_zeros = True
    uses_unlabelled = True
    batch_documents = 400
    bundled_models = {name: _MODELS / f"{name}.model" for name in _BUNDLED}  # noqa: RUF012
    resolving_settings = ("scheme", "zeros", "characters", "int8")
    local_settings = ("encoder", "device", "cache", "start", "teacher")

    model: NeuralModel
    _predictor: "Predictor | None" = None

    def load_encoder(self) -> "sdk.Encoder":
        """Returns the model's encoder with its adapter. A process loads it once."""
        settings, model = self.settings, self.model
        return sdk.load_encoder(
            self.pretrained_encoders[0],
            copy=settings.encoder,
            depth=max(model.selection.layers),
            adapter=model.adapter,
            int8=settings.int8,
            device=settings.device,
        )

    def prepare_run(self) -> None:
        if self.settings.scheme is not None:
            self.model.scheme_named(self.settings.scheme)
        if self._current_predictor() is None:
            self.load_encoder().prepare()

    def resolve_batch(self, batch: Batch) -> Iterator[Prediction]:
        from corefio_resolvers.neural.inference.predictor import Predictor

        with _STARTING:
            self._predictor = self._current_predictor() or Predictor(self.model, self.load_encoder(), self.settings)
        return self._predictor.predict(batch)

    def _current_predictor(self) -> "Predictor | None":
        """`--set` changes the settings of a copy of the resolver, which must not use the original's predictor."""
        predictor = self._predictor
        if predictor and predictor.model is self.model and predictor.settings == self.settings:
            return predictor
        return None

    def rules(self) -> Iterator[str]:
        selection = self.model.selection
        layers = ", ".join(map(str, selection.layers))
        adapted = ", adapted" if self.model.adapter else ""
        yield (
            f"encoder {self.pretrained_encoders[0].name}{adapted}: the states of layers {layers}, "
            f"and {len(selection.channels)} attention weights for each near pair of words"
        )
        for scheme in self.model.schemes:
            language = f" ({', '.join(scheme.languages)})" if scheme.languages else ""
            zeros = f"; zeros as {', '.join(scheme.zero_relations)}" if scheme.zero_relations else ""
            yield f"scheme {scheme.name}{language}: {'with' if scheme.singletons else 'no'} singletons{zeros}"

    def fit(self, data: TrainingData) -> TrainingReport:
        has_unlabelled = next(iter(data.unlabelled), None) is not None
        if has_unlabelled and self.settings.teacher is None:
            raise UsageError("--unlabelled needs a model to label the texts", "name one, as in --set teacher=english")
        if self.settings.teacher is not None and not has_unlabelled:
            raise UsageError("the teacher has no texts to label", "give some as --unlabelled TEXTS")
        sdk.require_extra("training neural", "neural", "torch", "transformers")
        from corefio_resolvers.neural.training.trainer import NeuralTrainer

        trainer = NeuralTrainer(
            self.settings, data, self._loaded(self.settings.start), self._loaded(self.settings.teacher)
        )
        self.pretrained_encoders = [trainer.pretrained]
        self.model, report = trainer.run(partial(self._dev_scores, data, trainer.encoding_device))
        return report

    def _loaded(self, model: str | None) -> "tuple[NeuralModel, sdk.PretrainedEncoder] | None":
        if model is None:
            return None
        resolver = cast(Neural, load_resolver(type(self), model))
        return resolver.model, resolver.pretrained_encoders[0]

    def _dev_scores(self, data: TrainingData, device: str, model: NeuralModel, cache: Path) -> dict[str, float]:
        """Returns the score on each dev corpus, in the scheme of the same name if the model has one."""
        from corefio_resolvers.neural.training.texts import by_name

        trial = copy.copy(self)
        trial.model = model
        dev = by_name(data.dev)
        scores = {}
        for name, examples in dev.items():
            scheme = name if any(scheme.name == name for scheme in model.schemes) else self.settings.scheme
            trial.settings = self.settings.model_copy(update={"scheme": scheme, "cache": str(cache), "device": device})
            label = f"CoNLL F1 on dev, {name}" if len(dev) > 1 else "CoNLL F1 on dev"
            scores[label] = sdk.evaluate(trial, examples, **data.context.scoring).conll
        return scores

    def state(self) -> Mapping[str, Any]:
        return self.model.model_dump()

    def load_state(self, state: Mapping[str, Any]) -> None:
        if len(self.pretrained_encoders) != 1:
            raise ValueError("it should name one encoder")
        self.model = NeuralModel.model_validate(state)

    def versions(self) -> Mapping[str, int]:
        return {"neural": 1}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_predictor"}
