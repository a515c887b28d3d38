"""From a name, a model file or both to a resolver that is ready to run."""

import copy
from collections.abc import Mapping
from typing import Any

from corefio.errors import CorefioError, UsageError
from corefio.files import StrPath
from corefio.sdk.resolver import Resolver, TrainableResolver
from corefio.sdk.runtime.declarations import check_class
from corefio.sdk.runtime.faults import blaming
from corefio.sdk.runtime.registry import name_of, registered, resolver_class
from corefio.sdk.settings import PRESET, checked_settings
from corefio.sdk.storage.model_files import ModelFile, read_model

ResolverLike = str | type[Resolver] | Resolver
DEFAULT_RESOLVER = "ranker"


def load_resolver(
    resolver: ResolverLike | None = None, model: StrPath | None = None, settings: Mapping[str, object] | None = None
) -> Resolver:
    """A resolver by name, class or instance, with what `model` holds; given neither, the bundled English ranker.

    Of a trained resolver, `settings` may change only those that training did not depend on.
    """
    settings = settings or {}
    if isinstance(resolver, Resolver) and model is None:
        if isinstance(resolver, TrainableResolver) and resolver.trained_on is None:
            return load_resolver(type(resolver), None, {**resolver.settings.model_dump(exclude_unset=True), **settings})
        return with_settings(resolver, settings)
    file = None if model is None else read_model(model)
    kind = class_of(resolver or (_registered_name(file) if file else DEFAULT_RESOLVER))
    if not issubclass(kind, TrainableResolver):
        if file:
            raise UsageError(f"{name_of(kind)} is not trained, so it takes no model", "leave out --model or --resolver")
        return instance(kind, settings)
    if file is None and kind.bundled_model is None:
        name = resolver if isinstance(resolver, str) else name_of(kind)
        remedy = f"run: corefio train {name} CORPUS -o FILE, and then give --model FILE"
        raise UsageError(f"{name_of(kind)} needs a trained model", remedy)
    return with_settings(_trained(kind, file), settings)


def class_of(resolver: ResolverLike) -> type[Resolver]:
    if isinstance(resolver, str):
        resolver = resolver_class(resolver)
    kind = resolver if isinstance(resolver, type) else type(resolver)
    if not issubclass(kind, Resolver):
        raise UsageError(f"{kind.__name__} is not a resolver", "give a name, or a subclass of corefio.sdk.Resolver")
    check_class(kind)
    return kind


def instance(kind: type[Resolver], settings: Mapping[str, Any]) -> Resolver:
    with blaming(kind, "starting"):
        # Checked first, so that the fault of an unknown setting is not laid on a class with its own __init__.
        checked = checked_settings(kind.Settings, kind.presets, settings)
        resolver = kind(**settings)
        vars(resolver).setdefault("settings", checked)
        resolver.features  # noqa: B018 - an unknown feature should stop a run before any reading
    return resolver


def with_settings(resolver: Resolver, changes: Mapping[str, object]) -> Resolver:
    """A copy that shares what was learned."""
    if not changes:
        return resolver
    current = resolver.settings.model_dump()
    if not isinstance(resolver, TrainableResolver):
        return instance(type(resolver), {**resolver.settings.model_dump(exclude_unset=True), **changes})
    preset = resolver.presets.get(str(changes.get(PRESET)), {})
    changed = copy.copy(resolver)
    changed.settings = checked_settings(resolver.Settings, resolver.presets, {**current, **preset, **changes})
    for name, value in changed.settings.model_dump().items():
        if value != current[name] and name not in resolver.resolving_settings:
            free = ", ".join(resolver.resolving_settings) or "none"
            raise UsageError(
                f"{name} was fixed when the model was trained", f"train again; settings that can change: {free}"
            )
    return changed


def _registered_name(file: ModelFile) -> str:
    """A model file never chooses the code to run, beyond what is installed as a resolver."""
    name = file.manifest.resolver
    if name not in registered():
        cause = f"this model is for {name}, which is not a registered resolver"
        raise CorefioError(cause, "name its class too, as --resolver FILE.py:CLASS or MODULE:CLASS", file.label)
    return name


def _trained(kind: type[TrainableResolver], file: ModelFile | None) -> TrainableResolver:
    if file is None:
        assert kind.bundled_model is not None, "checked by the caller"
        file = read_model(kind.bundled_model)
    ancestors = [each for each in kind.__mro__ if issubclass(each, TrainableResolver)]
    recorded = {file.manifest.resolver, file.manifest.class_name}
    if all(recorded.isdisjoint((each.__name__, name_of(each))) for each in ancestors):
        cause = f"this model is for {file.manifest.resolver}, not {name_of(kind)}"
        raise CorefioError(cause, "name the resolver that it was trained with", file.label)
    try:
        resolver = instance(kind, file.manifest.settings)
    except UsageError as error:
        problem = error.problems[0]
        raise CorefioError(f"the model's settings do not fit: {problem.cause}", "train it again", file.label) from error
    assert isinstance(resolver, TrainableResolver)
    file.load_into(resolver)
    return resolver
