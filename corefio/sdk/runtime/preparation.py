"""From a document as it was read to what a resolver gets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Literal, TypeVar

from corefio.errors import CorefioError, UsageError, unknown_name, warn
from corefio.files import StrPath
from corefio.formats import Corpus
from corefio.model import APPOSITION_ONLY, NAMED_ENTITIES, Document
from corefio.parallel import Workers
from corefio.sdk.mentions.description import describe
from corefio.sdk.mentions.mention import Mentions
from corefio.sdk.resolver import Layer, Resolver
from corefio.sdk.runtime.blind_copy import blind, gold_spans
from corefio.sdk.runtime.faults import blaming
from corefio.sdk.syntax import Syntax
from corefio.sdk.training.examples import Example

Documents = Document | Iterable[Document] | StrPath
MentionSource = Literal["gold", "predicted"]
Annotator = Callable[[Document], Document]

_Result = TypeVar("_Result")
_SPACY = "add --spacy MODEL, such as en_core_web_sm"
_LAYERS: dict[Layer, tuple[Callable[[Syntax], object], str]] = {
    "tags": (lambda syntax: syntax.document.tokens.upos or syntax.document.tokens.xpos, _SPACY),
    "syntax": (lambda syntax: syntax.source in ("dependencies", "trees"), _SPACY),
    "dependencies": (lambda syntax: syntax.source == "dependencies", _SPACY),
    "trees": (lambda syntax: syntax.document.trees, "add Treebank files with corefio merge"),
    "named entities": (lambda syntax: syntax.document.layers.get(NAMED_ENTITIES), f"{_SPACY}, or --named-entities"),
    "speakers": (lambda syntax: syntax.document.tokens.speaker, "use a corpus that records them"),
}


@dataclass(frozen=True)
class Preparation:
    """Which mentions a resolver gets, with which annotated `attributes`, after `annotate` has added its layers."""

    mentions: MentionSource = "predicted"
    attributes: Sequence[str] = ()
    annotate: Annotator | None = None

    def __post_init__(self) -> None:
        if self.mentions not in ("gold", "predicted"):
            raise unknown_name("source of mentions", self.mentions, ("gold", "predicted"))
        if isinstance(self.attributes, str):
            raise UsageError("attributes takes a list of names", f"write attributes=[{self.attributes!r}]")
        if self.attributes and self.mentions != "gold":
            raise UsageError("annotated attributes belong to gold mentions", "add --mentions gold")

    def annotated(self, document: Document) -> Document:
        return self.annotate(document) if self.annotate else document

    def mentions_of(self, resolver: Resolver, document: Document) -> Mentions:
        """Of an annotated document. Their `syntax.document` is the blind one."""
        syntax = Syntax(blind(document))
        _check_layers(resolver, syntax)
        _check_language(resolver, syntax)
        if self.mentions == "gold":
            self._check_gold(document)
            return describe(syntax, gold_spans(document, self.attributes), given=True)
        if syntax.source in ("tags", "words") and len(syntax):
            warn(f"the text has no parse, so mentions are guessed from its {syntax.source}", f"for better, {_SPACY}")
        return _predicted(resolver, syntax)

    def example(self, resolver: Resolver, document: Document) -> Example:
        document = self.annotated(document)
        mentions = self.mentions_of(resolver, document)
        chains = (
            [document.bounds(each) for each in document.members(chain) if APPOSITION_ONLY not in each.attributes]
            for chain in document.chains
        )
        # In text order, so that nothing learned depends on how a file happened to number its chains.
        return Example(mentions.syntax.document, mentions, sorted(filter(None, chains)))

    def unlabelled_example(self, resolver: Resolver, document: Document) -> Example:
        """With gold mentions where they are asked for and the text has them, and never with chains."""
        document = self.annotated(document)
        mentions = (self if document.markables else Preparation()).mentions_of(resolver, document)
        return Example(mentions.syntax.document, mentions)

    def _check_gold(self, document: Document) -> None:
        if not document.markables:
            warn("a document has no annotated mentions for --mentions gold to pass", "leave that out to predict them")
        for name in self.attributes:
            if document.markables and not any(name in markable.attributes for markable in document.markables):
                warn(f"in some documents no mention has the attribute {name}", "check its name")


def over(function: Callable[[Document], _Result], documents: Documents, workers: Workers | None) -> Iterator[_Result]:
    """`function` of each document. A `Corpus` brings its own workers, which then parse as well."""
    if isinstance(documents, str | PathLike):
        return Corpus(documents, workers=workers).map(function)
    if isinstance(documents, Corpus) and workers is None:
        return documents.map(function)
    items = [documents] if isinstance(documents, Document) else documents
    return (workers or Workers()).map(function, map(_checked_document, items))


def _checked_document(item: object) -> Document:
    if not isinstance(item, Document):
        raise UsageError(f"a {type(item).__name__} is not a document", "read files with corefio.read")
    return item


def as_seen_by(resolver: Resolver, examples: Sequence[Example]) -> Sequence[Example]:
    """The examples with this resolver's own candidates, which may depend on its settings and on what it learned."""
    if type(resolver).candidates is Resolver.candidates:
        return examples
    return [
        each if each.mentions.given else each.with_mentions(_predicted(resolver, each.mentions.syntax, each.mentions))
        for each in examples
    ]


def _predicted(resolver: Resolver, syntax: Syntax, known: Mentions | None = None) -> Mentions:
    """`known` is given back if it has just the right spans, which saves describing them again."""
    with blaming(type(resolver), f"finding the mentions of {syntax.document.full_name}"):
        spans = list(resolver.candidates(syntax))
        are_plain = all(isinstance(span, tuple) for span in spans)
        if known is not None and are_plain and {*spans} == {each.span for each in known}:
            return known
        return describe(syntax, spans)


def _check_language(resolver: Resolver, syntax: Syntax) -> None:
    known, code = getattr(resolver, "languages", ()), syntax.language.code
    if known and code not in known and len(syntax):
        cause = f"the model was trained on {' and '.join(known)}, and a document is in {code or 'another language'}"
        warn(cause, "train a model on that language, or use --resolver sieve")


def _check_layers(resolver: Resolver, syntax: Syntax) -> None:
    for layer in resolver.needs:
        has, remedy = _LAYERS[layer]
        if len(syntax) and not has(syntax):
            raise CorefioError(
                f"{type(resolver).__name__} needs {layer}, which {syntax.document.full_name} lacks", remedy
            )
