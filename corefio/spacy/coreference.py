"""The `corefio` pipeline component: it puts chains in `doc.spans`, and the resolved text in `doc._.resolved_text`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc

from corefio.language.plain_text import document_from_text
from corefio.model import Document
from corefio.prediction.resolved_text.editor import resolved_text
from corefio.prediction.resolved_text.options import ReplacementOptions
from corefio.prediction.result import Resolution
from corefio.sdk import BatchResolver, Resolver, TrainableResolver
from corefio.sdk.runtime.choice import depends_on_document, kept_resolver
from corefio.sdk.runtime.loader import load_resolver
from corefio.sdk.runtime.runner import resolve
from corefio.spacy.annotator import LoadedAnnotator
from corefio.spacy.conversion import from_spacy
from corefio.spacy.pipeline import ANY_LANGUAGE, parser_labels
from corefio.spacy.span_groups import chain_keys, put_chains, span_at
from corefio.support.errors import CorefioError
from corefio.support.files import StrPath

_MODEL_FILE = "resolver.model"


class CoreferenceComponent:
    """Resolves the text of a `Doc` as `corefio resolve` would, and makes each chain a span group."""

    def __init__(
        self,
        nlp: Language,
        resolver: str | None,
        model: str | None,
        settings: Mapping[str, Any],
        prefix: str,
        options: Mapping[str, Any],
    ) -> None:
        self.prefix = prefix
        self._nlp, self._name, self._model, self._settings = nlp, resolver, model, settings
        self._options = ReplacementOptions.of(options)
        self._language = None if nlp.lang == ANY_LANGUAGE else nlp.lang
        # spaCy builds a saved pipeline before it reads the saved model, and the original model file may be gone.
        with suppress(CorefioError) if model else nullcontext():
            self.resolver  # noqa: B018 - it loads now, so that a wrong name is refused at once

    @cached_property
    def resolver(self) -> BatchResolver | None:
        """The resolver, or None if `resolve` chooses a bundled model for each text."""
        if depends_on_document(self._name, self._model):
            return None
        return kept_resolver(self._name, self._model, self._settings)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        stream = iter(docs)
        while batch := list(islice(stream, batch_size)):
            documents = list(map(self._document, batch))
            if self.resolver is None:
                responses = resolve(documents, self._name, settings=self._settings, names=True)
            else:
                responses = resolve(documents, self.resolver, names=True)
            for doc, response in zip(batch, responses, strict=True):
                self._annotate(doc, Resolution(doc.text, response))
                yield doc

    def to_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if isinstance(self.resolver, TrainableResolver):
            self.resolver.save(Path(path) / _MODEL_FILE)

    def from_disk(self, path: StrPath, *, exclude: Iterable[str] = ()) -> Self:
        if (file := Path(path) / _MODEL_FILE).exists():
            self.resolver = load_resolver(self._name, file, self._settings)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            return b"".join(file.read_bytes() for file in Path(folder).glob(_MODEL_FILE))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            if data:
                (Path(folder) / _MODEL_FILE).write_bytes(data)
            return self.from_disk(folder)

    def _document(self, doc: Doc) -> Document:
        """Returns the document that the command would make of this text, parsed if the resolver uses a parse."""
        document = document_from_text(doc.text, "document", language=self._language)
        if self.resolver is None or not (isinstance(self.resolver, Resolver) or self.resolver.needs):
            return document
        if parser_labels(self._nlp):
            # The text is parsed again, because white space tokens and curly quotes mislead the parser.
            return LoadedAnnotator("the pipeline", nlp=self._nlp)(document)
        if doc.has_annotation("POS") or doc.has_annotation("DEP"):
            return from_spacy(doc, prefix=self.prefix)
        return document

    def _annotate(self, doc: Doc, result: Resolution) -> None:
        put_chains(doc, ([span_at(doc, *mention) for mention in chain] for chain in result.clusters), self.prefix)
        for key, name, confidences in zip(chain_keys(doc, self.prefix), result.names, result.confidences, strict=True):
            doc.spans[key].attrs.update(name=name, confidences=confidences)
        doc._.resolved_text = resolved_text(result.document, self._options)


if not Doc.has_extension("resolved_text"):
    Doc.set_extension("resolved_text", default=None)
