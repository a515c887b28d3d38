"""The resolver `neural`."""

import copy
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from corefio import CorefioError, load_resolver
from corefio.sdk import Batch, BatchResolver, Prediction, TrainableResolver, TrainingData, TrainingReport, evaluate
from corefio_resolvers.neural.model import Model
from corefio_resolvers.neural.settings import NeuralSettings

if TYPE_CHECKING:
    from corefio_resolvers.neural.inference.predictor import Predictor

_MODELS = files("corefio_resolvers.neural") / "models"


class Neural(BatchResolver, TrainableResolver):
    """Finds and links mentions from words alone, in any language, on a frozen pretrained encoder."""

    Settings = NeuralSettings
    settings: NeuralSettings
    links_zeros = True
    bundled_models = {name: _MODELS / f"{name}.model" for name in ("english", "multilingual")}  # noqa: RUF012
    resolving_settings = ("scheme", "int8")
    local_settings = ("encoder", "device", "cache", "start")

    model: Model
    _predictor: "Predictor | None" = None

    def prepare_run(self) -> None:
        if self.settings.scheme is not None:
            self.model.scheme_named(self.settings.scheme)
        _require_extra()
        from corefio_resolvers.neural.encoding.pretrained import checked_device, checked_folder

        checked_device(self.settings.device)
        checked_folder(self.pretrained_encoders[0], self.settings.encoder)

    def resolve_batch(self, batch: Batch) -> Iterator[Prediction]:
        _require_extra()
        from corefio_resolvers.neural.inference.predictor import Predictor

        # `--set` changes the settings of a copy, which must not keep the original's predictor.
        known = self._predictor
        if known is None or known.model is not self.model or known.settings != self.settings:
            known = self._predictor = Predictor(self.model, self.pretrained_encoders[0], self.settings)
        return known.predict(batch)

    def rules(self) -> Iterator[str]:
        selection = self.model.selection
        layers = ", ".join(map(str, selection.layers))
        yield (
            f"encoder {self.pretrained_encoders[0].name}: the states of layers {layers}, "
            f"and {len(selection.channels)} attention weights for each near pair of words"
        )
        for scheme in self.model.schemes:
            language = f" ({', '.join(scheme.languages)})" if scheme.languages else ""
            yield f"scheme {scheme.name}{language}: {'with' if scheme.singletons else 'no'} singletons"

    def fit(self, data: TrainingData) -> TrainingReport:
        _require_extra()
        from corefio_resolvers.neural.training.trainer import Trainer

        start = None
        if self.settings.start is not None:
            loaded = cast(Neural, load_resolver(type(self), self.settings.start))
            start = loaded.model, loaded.pretrained_encoders[0]
        trainer = Trainer(self.settings, data, start)
        self.pretrained_encoders = [trainer.pretrained]
        self.model, report = trainer.run(partial(self._dev_scores, data))
        return report

    def _dev_scores(self, data: TrainingData, model: Model, cache: Path) -> dict[str, float]:
        """The score on each dev corpus, in the scheme of its name if the model has one."""
        from corefio_resolvers.neural.training.texts import by_name

        trial = copy.copy(self)
        trial.model = model
        dev = by_name(data.dev)
        scores = {}
        for name, examples in dev.items():
            scheme = name if any(scheme.name == name for scheme in model.schemes) else self.settings.scheme
            trial.settings = self.settings.model_copy(update={"scheme": scheme, "cache": str(cache)})
            label = "CoNLL F1 on dev" + (f", {name}" if len(dev) > 1 else "")
            scores[label] = evaluate(trial, examples, **data.context.scoring).conll
        return scores

    def state(self) -> Mapping[str, Any]:
        return self.model.model_dump()

    def load_state(self, state: Mapping[str, Any]) -> None:
        if len(self.pretrained_encoders) != 1:
            raise ValueError("it should name one encoder")
        self.model = Model.model_validate(state)

    def versions(self) -> Mapping[str, int]:
        return {"neural": 1}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_predictor"}


def _require_extra() -> None:
    if missing := [package for package in ("torch", "transformers") if find_spec(package) is None]:
        raise CorefioError(
            f"the resolver neural needs {' and '.join(missing)}, which {'are' if missing[1:] else 'is'} not installed",
            'run: pip install torch transformers (or, in a clone of corefio, pip install ".[neural]")',
        )
