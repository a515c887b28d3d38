"""Training a resolver."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING

from corefio.errors import CorefioError, UsageError, warn
from corefio.parallel import Workers
from corefio.sdk.resolver import Resolver, TrainableResolver
from corefio.sdk.runtime.faults import blaming, fault
from corefio.sdk.runtime.loader import ResolverLike, class_of, instance
from corefio.sdk.runtime.preparation import Annotator, Documents, MentionSource, Preparation, as_seen_by, over
from corefio.sdk.runtime.registry import name_of
from corefio.sdk.runtime.runner import checked_groups
from corefio.sdk.training.examples import Example, TrainingData, TrainingReport

if TYPE_CHECKING:
    from corefio.scoring import Score


def train(
    resolver: ResolverLike,
    documents: Documents,
    *,
    dev: Documents | None = None,
    unlabelled: Documents | None = None,
    settings: Mapping[str, object] | None = None,
    mentions: MentionSource = "predicted",
    attributes: Sequence[str] = (),
    annotate: Annotator | None = None,
    workers: Workers | None = None,
) -> TrainableResolver:
    """A new resolver trained on the documents' chains. Pass it to `resolve`, `save` it, or read its `report`.

    The resolver may tune itself on `dev`, and the report gives its score there. Chains in `unlabelled` are never seen.
    """
    learner = fresh(resolver, settings)
    if not isinstance(learner, TrainableResolver):
        name = name_of(type(learner))
        if hasattr(learner, "fit"):
            raise UsageError(f"{name} has fit, but is not trainable", "subclass corefio.sdk.TrainableResolver")
        raise UsageError(f"{name} needs no training", "use it with corefio resolve --resolver")
    preparation = Preparation(mentions, attributes, annotate)
    data = training_data(learner, preparation, documents, dev, unlabelled, workers)
    report = fit(learner, data)
    facts: dict[str, int | float | str] = {
        "documents": len(data),
        "words": sum(len(example.document.tokens) for example in data),
        **({"unlabelled documents": len(data.unlabelled)} if data.unlabelled else {}),
        **report.facts,
    }
    if data.dev:
        facts["CoNLL F1 on dev, no singletons"] = evaluate(learner, as_seen_by(learner, data.dev)).conll
    learner.report = TrainingReport(facts=facts, curves=report.curves)
    return learner


def evaluate(resolver: Resolver, examples: Iterable[Example], *, singletons: bool = False) -> "Score":
    """The resolver's score on one or more examples, by exact match."""
    scores = [each.score(checked_groups(resolver, each.mentions), singletons=singletons) for each in examples]
    if not scores:
        raise UsageError("there are no examples to score on", "give some, such as with --dev")
    total: Score = reduce(operator.add, scores)
    return total


def fresh(resolver: ResolverLike, settings: Mapping[str, object] | None) -> Resolver:
    """An untrained instance, with the settings of the one given, if one is."""
    own = resolver.settings.model_dump(exclude_unset=True) if isinstance(resolver, Resolver) else {}
    return instance(class_of(resolver), {**own, **(settings or {})})


def training_data(
    resolver: Resolver,
    preparation: Preparation,
    documents: Documents,
    dev: Documents | None,
    unlabelled: Documents | None,
    workers: Workers | None,
) -> TrainingData:
    if unlabelled is not None and not getattr(resolver, "uses_unlabelled", False):
        cause = f"{name_of(type(resolver))} learns nothing from unlabelled text"
        raise UsageError(cause, "leave out --unlabelled, or use cotraining")

    def labelled(source: Documents, purpose: str) -> list[Example]:
        examples = list(over(partial(preparation.example, resolver), source, workers))
        if not any(len(chain) > 1 for example in examples for chain in example.key):
            raise CorefioError(f"the {purpose} documents have no chain of two mentions", "give an annotated corpus")
        return examples

    training = labelled(documents, "training")
    held_out = [] if dev is None else labelled(dev, "development")
    if isinstance(resolver, TrainableResolver):
        _check_apart(training, held_out)
    plain = () if unlabelled is None else over(partial(preparation.unlabelled_example, resolver), unlabelled, workers)
    return TrainingData(training, held_out, list(plain))


def _check_apart(training: Sequence[Example], held_out: Sequence[Example]) -> None:
    seen = {(each.document.full_name, each.document.tokens.form) for each in training}
    for document in (each.document for each in held_out):
        if (document.full_name, document.tokens.form) in seen:
            cause = f"{document.full_name} is both trained on and scored on, so the score will be too high"
            warn(cause, "keep the documents of --dev out of the training corpus")
            return


def fit(resolver: TrainableResolver, data: TrainingData) -> TrainingReport:
    with blaming(type(resolver), "training"):
        report: object = resolver.fit(data)
    if report is not None and report is not resolver and not isinstance(report, TrainingReport):
        raise fault(type(resolver), "fit", f"returned a {type(report).__name__}", "return a TrainingReport or nothing")
    resolver.trained_on = "gold" if data.given else "predicted"
    resolver.languages = sorted({example.mentions.syntax.language.code for example in data} - {""})
    return report if isinstance(report, TrainingReport) else TrainingReport()
