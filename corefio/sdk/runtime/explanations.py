"""Why a resolver made each link."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Self

from corefio.errors import UsageError
from corefio.files import StrPath
from corefio.model import Document
from corefio.parallel import Workers
from corefio.scoring.results import Report
from corefio.sdk.mentions.mention import Mention
from corefio.sdk.resolver import Resolver
from corefio.sdk.runtime.faults import blaming
from corefio.sdk.runtime.loader import ResolverLike, load_resolver
from corefio.sdk.runtime.preparation import Annotator, Documents, MentionSource, Preparation, over
from corefio.sdk.runtime.registry import name_of
from corefio.sdk.runtime.runner import check_mention_source


class LinkEnd(Report):
    """A mention: word offsets with the end exclusive, and the number of its sentence from 1."""

    text: str
    start: int
    end: int
    sentence: int

    @classmethod
    def of(cls, mention: Mention) -> Self:
        return cls(text=mention.text, start=mention.start, end=mention.end, sentence=mention.sentence + 1)


class ExplainedLink(Report):
    anaphor: LinkEnd
    antecedent: LinkEnd
    why: str


class Explanation(Report):
    """The links of one document, in the order of their anaphors."""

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
    """For each document, the links that `resolve` makes with these arguments, and why."""
    ready = load_resolver(resolver, model, settings)
    check_mention_source(ready, mentions)
    return over(partial(_explained, ready, Preparation(mentions, attributes, annotate)), documents, workers)


def rules_of(resolver: Resolver) -> list[str]:
    with blaming(type(resolver), "listing its rules"):
        return list(map(str, resolver.rules()))


def _explained(resolver: Resolver, preparation: Preparation, document: Document) -> Explanation:
    mentions = preparation.mentions_of(resolver, preparation.annotated(document))
    with blaming(type(resolver), f"explaining {document.full_name}"):
        reasons = resolver.reasons(mentions.syntax.document, mentions)
        if reasons is None:
            raise UsageError(f"{name_of(type(resolver))} cannot say why it links", "give its class a method reasons")
        links = [
            ExplainedLink(anaphor=LinkEnd.of(anaphor), antecedent=LinkEnd.of(antecedent), why=why)
            for anaphor, antecedent, why in reasons
        ]
    links.sort(key=lambda link: (link.anaphor.start, -link.anaphor.end))
    return Explanation(document=document.full_name, links=links)
