"""Explains why a resolver makes each link."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

from corefio.corpus.inputs import Documents
from corefio.model import Document, Markable, Span
from corefio.scoring.results import Result
from corefio.sdk.entry_points import name_of
from corefio.sdk.faults import reporting_errors
from corefio.sdk.mentions.mention import Mention
from corefio.sdk.predictions import Member
from corefio.sdk.resolver import BatchResolver
from corefio.sdk.runtime.answers import Answer, answers
from corefio.sdk.runtime.choice import ChosenResolvers, depends_on_document, prepared
from corefio.sdk.runtime.inputs import batches, source_and_workers
from corefio.sdk.runtime.loader import ResolverLike, load_resolver
from corefio.sdk.runtime.preparation import Annotator, MentionSource, Preparation
from corefio.support.collector import rare_collections
from corefio.support.errors import UsageError
from corefio.support.files import StrPath
from corefio.support.parallel import Workers


class LinkEnd(Result):
    """One end of a link. The offsets count words, with the end exclusive. Sentences are counted from 1."""

    text: str
    start: int
    end: int
    sentence: int


class ExplainedLink(Result):
    """A link, and the reason that the resolver gives for it."""

    anaphor: LinkEnd
    antecedent: LinkEnd
    why: str


class Explanation(Result):
    """The links of one document, in the order of their anaphors.

    Sentences count from 1, and word offsets from 0.
    """

    document: str
    links: list[ExplainedLink]


def explain(
    documents: Documents,
    resolver: ResolverLike | None = None,
    *,
    model: StrPath | None = None,
    settings: Mapping[str, object] | None = None,
    mentions: MentionSource = "predicted",
    attributes: Sequence[str] = (),
    annotate: Annotator | None = None,
    workers: Workers | None = None,
) -> Iterator[Explanation]:
    """Yields, for each document, the links that `resolve` makes with these arguments, and their reasons."""
    source, workers = source_and_workers(documents, workers)
    preparation = Preparation(mentions, attributes, annotate)
    if depends_on_document(resolver, model):
        resolvers = ChosenResolvers(resolver, dict(settings or {}), mentions)
        return workers.map(partial(_explain_with_chosen, resolvers, preparation), source, batch=1)
    ready = prepared(load_resolver(resolver, model, settings), mentions)
    task = partial(_explain_batch, ready, preparation)
    return chain.from_iterable(
        workers.map(task, batches(ready, source, lambda document: len(document.tokens)), batch=1)
    )


def explain_rules(
    resolver: ResolverLike | None = None, *, model: StrPath | None = None, settings: Mapping[str, object] | None = None
) -> list[str]:
    """Returns the rules that a resolver follows, one on each line. The arguments are as for `load_resolver`."""
    loaded = load_resolver(resolver, model, settings)
    with reporting_errors(type(loaded), "listing its rules"):
        return list(map(str, loaded.rules()))


def _explain_with_chosen(resolvers: ChosenResolvers, preparation: Preparation, document: Document) -> Explanation:
    [explanation] = _explain_batch(resolvers.load(resolvers.choose(document)), preparation, [document])
    return explanation


@rare_collections()
def _explain_batch(
    resolver: BatchResolver, preparation: Preparation, documents: Sequence[Document]
) -> list[Explanation]:
    examples = [preparation.blind_example(resolver, preparation.annotated(document)) for document in documents]
    return list(map(_explanation, answers(resolver, examples, wants_reasons=True)))


def _explanation(answer: Answer) -> Explanation:
    resolver_class, name = type(answer.resolver), answer.example.document.full_name
    if answer.prediction.reasons is None:
        remedy = "give its class a method reasons, or give each Prediction its reasons"
        raise UsageError(f"{name_of(resolver_class)} cannot say why it links", remedy)
    with reporting_errors(resolver_class, f"explaining {name}"):
        links = [
            ExplainedLink(anaphor=_link_end(anaphor, answer), antecedent=_link_end(antecedent, answer), why=why)
            for anaphor, antecedent, why in answer.prediction.reasons
        ]
    links.sort(key=lambda link: (link.anaphor.start, -link.anaphor.end))
    return Explanation(document=name, links=links)


def _link_end(member: Member, answer: Answer) -> LinkEnd:
    if isinstance(member, Mention):
        return LinkEnd(text=member.text, start=member.start, end=member.end, sentence=member.sentence + 1)
    document = answer.example.document
    markable = member if isinstance(member, Markable) else Markable("", (Span(*member),))
    if not markable.spans:
        zero = [*document.zeros, *answer.prediction.zeros][markable.zeros[0]]
        return LinkEnd(text=zero.form.strip("_"), start=zero.position, end=zero.position, sentence=zero.sentence + 1)
    start, end = document.bounds(markable)
    return LinkEnd(text=document.text_of(markable), start=start, end=end, sentence=document.sentence_index(start) + 1)
