"""Running a resolver: blind the document, describe its mentions, resolve, check, and give the rest back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

from corefio.errors import CorefioError, warn
from corefio.files import StrPath
from corefio.model import Document, Markable, Span
from corefio.parallel import Workers
from corefio.sdk.mentions.mention import Mention, Mentions
from corefio.sdk.mentions.specialists import with_named_entities
from corefio.sdk.resolver import Resolver
from corefio.sdk.runtime.faults import blaming, fault
from corefio.sdk.runtime.loader import ResolverLike, load_resolver
from corefio.sdk.runtime.preparation import Annotator, Documents, MentionSource, Preparation, over

_SHAPE = "return groups of mentions, such as a list of lists"


def resolve(
    documents: Documents,
    resolver: ResolverLike | None = None,
    *,
    model: StrPath | None = None,
    settings: Mapping[str, object] | None = None,
    mentions: MentionSource = "predicted",
    attributes: Sequence[str] = (),
    annotate: Annotator | None = None,
    named_entities: bool = False,
    heads: bool = True,
    workers: Workers | None = None,
) -> Iterator[Document]:
    """The documents with the resolver's chains in place of their own coreference, one at a time.

    `resolver`, `model` and `settings` are as for `load_resolver`. `attributes` names the annotated attributes that gold
    mentions keep. `annotate` first adds layers, as `corefio.spacy.Annotator` does. `named_entities` gives documents
    that have none those of the string specialists. `heads` records each mention's head, where there is a parse.
    """
    ready = load_resolver(resolver, model, settings)
    check_mention_source(ready, mentions)
    task = _Resolving(ready, Preparation(mentions, attributes, annotate), named_entities, heads)
    return over(task, documents, workers)


def check_mention_source(resolver: Resolver, mentions: MentionSource) -> None:
    if mentions == "predicted" and getattr(resolver, "trained_on", None) == "gold":
        warn(
            "the model was trained on gold mentions, and will link too many of the predicted ones",
            "add --mentions gold, or train without it",
        )


@dataclass(frozen=True)
class _Resolving:
    resolver: Resolver
    preparation: Preparation
    named_entities: bool
    heads: bool

    def __call__(self, document: Document) -> Document:
        document = self.preparation.annotated(document)
        if self.named_entities:
            document = with_named_entities(document)
        mentions = self.preparation.mentions_of(self.resolver, document)
        heads = self.heads and mentions.syntax.source in ("dependencies", "trees")
        groups = checked_groups(self.resolver, mentions)
        return document.with_chains([[_markable(member, mentions, heads) for member in group] for group in groups])


def checked_groups(resolver: Resolver, mentions: Mentions) -> list[list[Mention | Span]]:
    """What the resolver answers, if that is groups with no mention twice and none outside the text."""
    document = mentions.syntax.document
    with blaming(type(resolver), f"resolving {document.full_name}"):
        answer = resolver.resolve(document, mentions)
        if isinstance(answer, Mapping | str) or not isinstance(answer, Iterable):
            remedy = "return its .values()" if isinstance(answer, Mapping) else _SHAPE
            raise _wrong(resolver, document, "None" if answer is None else f"a {type(answer).__name__}", remedy)
        groups = [_members(resolver, document, group) for group in answer]
    seen: set[object] = set()
    for member in (member for group in groups for member in group):
        start, end = bounds = member.span if isinstance(member, Mention) else member
        gaps, zeros = (member.gaps, member.zeros) if isinstance(member, Mention) else ((), ())
        if not (0 <= start <= end - (not zeros) and end <= len(document.tokens)):
            raise _wrong(
                resolver, document, f"the span ({start}, {end})", "keep spans within the text, the end exclusive"
            )
        if (bounds, gaps, zeros) in seen:
            what = f"the mention {document.text_of(bounds)!r} ({start}, {end}) twice"
            raise _wrong(resolver, document, what, "put each mention in one group, once")
        seen.add((bounds, gaps, zeros))
    return [group for group in groups if group]


def _members(resolver: Resolver, document: Document, group: object) -> list[Mention | Span]:
    if not isinstance(group, Iterable):
        raise _wrong(resolver, document, f"{group!r} in place of a group", _SHAPE)
    members: list[Mention | Span] = []
    for member in group:
        if isinstance(member, Mention):
            members.append(member)
        elif isinstance(member, tuple | list) and len(member) == 2 and all(isinstance(n, Integral) for n in member):
            members.append(Span(int(member[0]), int(member[1])))
        else:
            raise _wrong(resolver, document, f"{member!r:.60} in place of a mention or a (start, end) pair", _SHAPE)
    return members


def _wrong(resolver: Resolver, document: Document, what: str, remedy: str) -> CorefioError:
    return fault(type(resolver), "resolve", f"returned {what} for {document.full_name}", remedy)


def _markable(member: Mention | Span, mentions: Mentions, with_head: bool) -> Markable:
    if not isinstance(member, Mention):
        return Markable("", (member,), head=mentions.syntax.head_of(*member) if with_head else None)
    if member.start == member.end:
        return Markable("", (), member.zeros, head_zero=member.zeros[0] if with_head else None)
    has_head = with_head and member.start <= member.head < member.end
    return Markable("", member.spans, member.zeros, member.head if has_head else None)
