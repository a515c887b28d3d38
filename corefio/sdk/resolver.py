"""What a resolver's author subclasses."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from importlib.resources.abc import Traversable
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import BaseModel

from corefio.files import StrPath
from corefio.model import Document, Markable
from corefio.sdk.features import Feature, FeatureSet
from corefio.sdk.mentions import description
from corefio.sdk.mentions.candidates import candidate_spans
from corefio.sdk.mentions.mention import Mention, Mentions
from corefio.sdk.settings import Settings, checked_settings
from corefio.sdk.syntax import Syntax
from corefio.sdk.training.examples import TrainingData, TrainingReport

Groups = Iterable[Iterable[Mention | tuple[int, int]]]
Layer = Literal["tags", "syntax", "dependencies", "trees", "named entities", "speakers"]


class Reason(NamedTuple):
    """Why `anaphor` was linked to `antecedent`."""

    anaphor: Mention
    antecedent: Mention
    why: str


class Resolver(ABC):
    """Groups the mentions of a document into entities. Only `resolve` must be written."""

    Settings: ClassVar[type[BaseModel]] = Settings
    """A pydantic class, which `--set` and `--grid` fill and check. The values are in `self.settings`."""
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {}
    """Named groups of settings, chosen with `--set preset=NAME`."""
    default_grid: ClassVar[Mapping[str, Sequence[object]]] = {}
    """The values that `tune` tries when it is given none."""
    needs: ClassVar[Sequence[Layer]] = ()
    """Layers without which a document is refused. "syntax" is dependencies or trees."""
    own_features: ClassVar[Sequence[Feature]] = ()
    """Features that the setting `features` may name beside the built-in ones."""
    feature_sets: ClassVar[Mapping[str, Sequence[Feature]]] = {}
    """Further sets of features by name. They stay when a subclass brings its `own_features`."""

    settings: Any

    def __init__(self, **settings: object) -> None:
        self.settings = checked_settings(self.Settings, self.presets, settings)

    @abstractmethod
    def resolve(self, document: Document, mentions: Mentions) -> Groups:
        """The entities, as groups of these mentions or of any `(start, end)` pairs. What is in none is not written."""

    def candidates(self, syntax: Syntax) -> Iterable[tuple[int, int] | Markable]:
        """The spans that become `mentions` when gold ones are not given."""
        return candidate_spans(syntax)

    def rules(self) -> Iterable[str]:
        """What the resolver goes by, as lines for `corefio explain`."""
        return ()

    def reasons(self, document: Document, mentions: Mentions) -> Iterable[Reason] | None:
        """Why `resolve` makes each link, for `corefio explain`; None if it cannot tell."""
        return None

    @cached_property
    def features(self) -> FeatureSet:
        """The features and sets of features that the setting `features` names."""
        return FeatureSet(getattr(self.settings, "features", ()), self.own_features, self.feature_sets)


class TrainableResolver(Resolver):
    """A resolver that learns. What it learned is plain data, which a model file holds."""

    resolving_settings: ClassVar[Sequence[str]] = ()
    """Settings that `fit` does not depend on: `--set` may change them in a model, and `tune` trains once for all."""
    bundled_model: ClassVar[Traversable | None] = None
    """The model file to use when none is named."""
    uses_unlabelled: ClassVar[bool] = False

    trained_on: Literal["gold", "predicted"] | None = None
    """The mentions that it was trained with; None until it is trained or loaded."""
    languages: Sequence[str] = ()
    """The codes of the known languages that it was trained on."""
    report: TrainingReport | None = None
    """Of the training, if that took place in this process."""

    @abstractmethod
    def fit(self, data: TrainingData) -> TrainingReport | None:
        """Learn, and perhaps report. The same data and settings should give the same state."""

    @abstractmethod
    def state(self) -> Mapping[str, Any]:
        """What was learned: numbers, strings, None and numeric numpy arrays, in lists and dicts with string keys."""

    @abstractmethod
    def load_state(self, state: Mapping[str, Any]) -> None:
        """Take up what `state` gave. It comes from a file: raise ValueError if it cannot be right."""

    def versions(self) -> Mapping[str, int]:
        """The version of all that the state depends on. A model that recorded others is refused."""
        return {"mentions": description.VERSION, **self.features.versions}

    def save(self, path: StrPath) -> None:
        """Write the model file."""
        from corefio.sdk.storage.model_files import save_model

        save_model(self, path)
