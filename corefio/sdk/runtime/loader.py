"""Makes a resolver that is ready to run from a name, a model file, or both."""

import copy
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from corefio.sdk.entry_points import name_of, registered
from corefio.sdk.faults import reporting_errors
from corefio.sdk.resolver import BatchResolver, TrainableResolver
from corefio.sdk.runtime.declarations import check_class
from corefio.sdk.runtime.registry import import_resolver
from corefio.sdk.settings import PRESET, checked_settings
from corefio.sdk.storage.model_files import RETRAIN, ModelFile, read_model
from corefio.support.errors import CorefioError, UsageError
from corefio.support.files import StrPath

ResolverLike = str | type[BatchResolver] | BatchResolver
NEURAL = "neural"
DEFAULT_RESOLVER = "ranker"


def load_resolver(
    resolver: ResolverLike | None = None, model: StrPath | None = None, settings: Mapping[str, object] | None = None
) -> BatchResolver:
    """Returns a resolver that is ready to run. With no arguments, that is the bundled English ranker.

    `resolver` is a name, a class or an instance. `model` is a file, or the name of a bundled model. In a trained
    resolver, `settings` may change only the settings that training did not depend on.
    """
    settings = settings or {}
    if isinstance(resolver, BatchResolver) and model is None:
        if isinstance(resolver, TrainableResolver) and resolver.trained_on is None:
            return load_resolver(type(resolver), None, {**resolver.settings.model_dump(exclude_unset=True), **settings})
        return with_settings(resolver, settings)
    resolver_class, file = _class_and_model(resolver, model)
    if not issubclass(resolver_class, TrainableResolver):
        if file:
            cause = f"{name_of(resolver_class)} is not trained, so it takes no model"
            raise UsageError(cause, "leave out --model or --resolver")
        return _instantiate(resolver_class, settings)
    if file is None:
        default_model = resolver_class.bundled_model or next(iter(resolver_class.bundled_models.values()), None)
        if default_model is None:
            name = resolver if isinstance(resolver, str) else name_of(resolver_class)
            remedy = f"run: corefio train {name} CORPUS -o FILE, and then give --model FILE"
            raise UsageError(f"{name_of(resolver_class)} needs a trained model", remedy)
        file = read_model(default_model)
    return with_settings(_from_model_file(resolver_class, file), settings)


def class_of(resolver: ResolverLike) -> type[BatchResolver]:
    """Returns the class of a resolver, after checking how it is declared."""
    if isinstance(resolver, str):
        resolver = import_resolver(resolver)
    resolver_class = resolver if isinstance(resolver, type) else type(resolver)
    if not issubclass(resolver_class, BatchResolver):
        cause = f"{resolver_class.__name__} is not a resolver"
        raise UsageError(cause, "give a name, or a subclass of corefio.sdk.Resolver")
    check_class(resolver_class)
    return resolver_class


def _instantiate(resolver_class: type[BatchResolver], settings: Mapping[str, Any]) -> BatchResolver:
    with reporting_errors(resolver_class, "starting"):
        # The settings are checked first, so that an unknown one is not blamed on the class's own __init__.
        checked = checked_settings(resolver_class.Settings, resolver_class.presets, settings)
        resolver = resolver_class(**settings)
        vars(resolver).setdefault("settings", checked)
        resolver.features  # noqa: B018 - an unknown feature should stop the run before anything is read
    return resolver


def untrained(resolver: ResolverLike, settings: Mapping[str, object] | None = None) -> BatchResolver:
    """Returns a new, untrained resolver. If `resolver` is an instance, its settings are the starting point."""
    inherited = resolver.settings.model_dump(exclude_unset=True) if isinstance(resolver, BatchResolver) else {}
    return _instantiate(class_of(resolver), {**inherited, **(settings or {})})


def with_settings(resolver: BatchResolver, changes: Mapping[str, object]) -> BatchResolver:
    """Returns a copy of the resolver with these settings changed. The copy shares what was learned."""
    if not changes:
        return resolver
    if not isinstance(resolver, TrainableResolver):
        return untrained(resolver, changes)
    current = resolver.settings.model_dump()
    preset = resolver.presets.get(str(changes.get(PRESET)), {})
    changeable = dict.fromkeys([*resolver.resolving_settings, *resolver.local_settings])
    changed = copy.copy(resolver)
    changed.settings = checked_settings(resolver.Settings, resolver.presets, {**current, **preset, **changes})
    for name, value in changed.settings.model_dump().items():
        if value != current[name] and name not in changeable:
            raise UsageError(
                f"{name} was fixed when the model was trained",
                f"train again; settings that can change: {', '.join(changeable) or 'none'}",
            )
    return changed


def _class_and_model(
    resolver: ResolverLike | None, model: StrPath | None
) -> tuple[type[BatchResolver], ModelFile | None]:
    if model is None:
        return class_of(resolver or DEFAULT_RESOLVER), None
    if isinstance(model, str) and re.fullmatch(r"[\w-]+", model) and not Path(model).is_file():
        known_names: list[str] = []
        classes = [class_of(resolver)] if resolver else _installed_classes()
        for resolver_class in classes:
            bundled = getattr(resolver_class, "bundled_models", {})
            if model in bundled:
                return resolver_class, read_model(bundled[model])
            known_names += bundled
        if known_names:
            remedy = f"check the path, or name a bundled model: {', '.join(known_names)}"
            raise CorefioError("there is no such model file", remedy, model)
    file = read_model(model)
    return class_of(resolver or _registered_name(file)), file


def _installed_classes() -> Iterator[type[BatchResolver]]:
    """Imports the resolvers one by one. `neural` comes first, since most named models are its own."""
    for name in sorted(registered(), key=lambda name: name != NEURAL):
        with suppress(CorefioError):  # `corefio resolvers` reports the ones that cannot be imported.
            yield class_of(name)


def _registered_name(file: ModelFile) -> str:
    """Returns the resolver that a model file names. It must be installed, so that a file cannot choose other code."""
    name = file.manifest.resolver
    if name not in registered():
        cause = f"this model is for {name}, which is not a registered resolver"
        raise CorefioError(cause, "name its class too, as --resolver FILE.py:CLASS or MODULE:CLASS", file.label)
    return name


def _from_model_file(resolver_class: type[TrainableResolver], file: ModelFile) -> TrainableResolver:
    manifest = file.manifest
    ancestors = [ancestor for ancestor in resolver_class.__mro__ if issubclass(ancestor, TrainableResolver)]
    names = {name for ancestor in ancestors for name in (ancestor.__name__, name_of(ancestor))}
    if manifest.resolver not in names and manifest.class_name not in names:
        cause = f"this model is for {manifest.resolver}, not {name_of(resolver_class)}"
        raise CorefioError(cause, "name the resolver that it was trained with", file.label)
    try:
        resolver = _instantiate(resolver_class, manifest.settings)
    except UsageError as error:
        problem = error.problems[0]
        raise CorefioError(f"the model's settings do not fit: {problem.cause}", "train it again", file.label) from error
    assert isinstance(resolver, TrainableResolver)
    _restore_state(resolver, file)
    return resolver


def _restore_state(resolver: TrainableResolver, file: ModelFile) -> None:
    manifest = file.manifest
    resolver.languages, resolver.pretrained_encoders = manifest.languages, manifest.encoders
    if change := manifest.first_change(resolver.versions()):
        raise CorefioError(change, f"{RETRAIN}, or use corefio {manifest.corefio_version}", file.label)
    with reporting_errors(type(resolver), "loading the model"):
        try:
            resolver.load_state(file.state)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
            cause = f"{type(resolver).__name__} cannot use what this model holds ({type(error).__name__}: {error})"
            raise CorefioError(cause, RETRAIN, file.label) from error
    resolver.trained_on = manifest.mentions


def fetch(model: StrPath = "english") -> list[str]:
    """Fetches and prepares the encoders of a model, so that it later runs with no network. Returns their names.

    `model` is the name of a bundled model, or a model file.
    """
    resolver = load_resolver(model=model)
    assert isinstance(resolver, TrainableResolver), "only a trainable resolver takes a model"
    resolver.prepare_run()
    return [encoder.name for encoder in resolver.pretrained_encoders]
