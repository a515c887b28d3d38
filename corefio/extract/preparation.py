"""From a document as it was read to a parsed text with a resolver's chains."""

from dataclasses import dataclass
from typing import Self

from corefio.errors import CorefioError
from corefio.extract.parsed_text import ParsedText
from corefio.model import Document
from corefio.sdk.resolver import Resolver
from corefio.sdk.runtime.runner import ready_resolver, resolve


@dataclass(frozen=True)
class Preparation:
    """Parses with the spaCy pipeline `spacy` where a document has no dependencies, and then finds its chains."""

    spacy: str | None
    resolver: Resolver | None

    @classmethod
    def of(cls, spacy: str | None, resolver: str | None, model: str | None) -> Self:
        return cls(spacy, ready_resolver(resolver, model, None, "predicted") if resolver or model else None)

    def __call__(self, document: Document) -> ParsedText:
        return ParsedText(self.resolved(self.parsed(document)))

    def parsed(self, document: Document) -> Document:
        if document.tokens.head or not document.tokens:
            return document
        if self.spacy is None:
            cause = f"extraction needs dependencies, which {document.full_name} lacks"
            raise CorefioError(cause, "add --spacy MODEL, such as en_core_web_sm")
        from corefio.spacy import Annotator

        return Annotator(self.spacy)(document)

    def resolved(self, document: Document) -> Document:
        """The document with the resolver's chains in place of its own, and without its templates."""
        blind = document.with_chains([]).replace(templates=())
        return next(resolve([blind], self.resolver)) if self.resolver and blind.tokens else blind
