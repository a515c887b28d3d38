"""The part of writing that runs in the process that reads a document, which may be a worker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from corefio.corpus.pending import PackedDocument, PendingDocuments
from corefio.corpus.reading import Corpus, ReadResult, results
from corefio.corpus.shared_entities import CorpusIds, endangered_ids
from corefio.corpus.stems import safe_stem
from corefio.formats.base import FolderWriter, Format, ParallelFolderWriter, ParallelWriter, Writer
from corefio.formats.losses.reduction import fit
from corefio.model import Document
from corefio.model.history import History
from corefio.model.losses import Aspect, Loss, Losses
from corefio.support.collector import rare_collections


@dataclass(frozen=True)
class Draft:
    """A document that is being written.

    `content` is a parallel writer's draft, or else the document fitted to the format. `origin` can give the document
    again, in case the draft has to be made a second time.
    """

    name: str
    stem: str
    suffix: str | None
    content: Any
    losses: tuple[Loss, ...]
    history: History
    endangered_ids: CorpusIds | None
    origin: PackedDocument | ReadResult[Any] | None = None


class Drafter:
    """Makes drafts for one writer. `stem` is that of the output file, or None if each document gets its own."""

    def __init__(self, format: Format, writer: Writer | FolderWriter, stem: str | None) -> None:
        writer_holds = writer.holds if isinstance(writer, Writer) else None
        self._holds = format.holds if writer_holds is None else writer_holds
        self._uses = None if format.uses is None else format.uses | self._holds
        self._writer = writer if isinstance(writer, ParallelWriter | ParallelFolderWriter) else None
        self._stem = stem
        self._holds_shared_entities = Aspect.SHARED_ENTITIES in self._holds
        self._keeps_chain_numbers = format.keeps_chain_numbers
        self._wrong_guesses = 0

    @property
    def renders(self) -> bool:
        """Whether `completed` returns the writer's output, rather than a document that must still be rendered."""
        return self._writer is not None

    def drafts(self, documents: Iterable[Document]) -> Iterator[Draft]:
        if isinstance(documents, PendingDocuments):
            return documents.map(self._draft_with_origin)
        if not isinstance(documents, Corpus):
            return map(self._draft_with_origin, documents)
        corpus = documents if self._uses is None else documents.using(self._uses)
        # A wrong guess shows that the workers' copies of the writer are out of date, and would go on guessing wrong.
        drafted = results(corpus, self._draft, count_unread=True, version=lambda: self._wrong_guesses)
        return (replace(result.value, origin=result) for result in drafted)

    def completed(self, draft: Draft, stem: str, losses: Losses) -> Any:
        """Returns a parallel writer's output, or else the fitted document, and counts the losses so far."""
        losses.document = draft.name
        origin = draft.origin
        if isinstance(origin, ReadResult):
            losses.update(origin.unread)
        if self._writer is None:
            content = draft.content
        elif stem != draft.stem or (content := self._writer.complete(draft.content, losses)) is None:
            if stem == draft.stem:
                self._wrong_guesses += 1
            assert origin is not None, "`drafts` gives every draft an origin"
            document = origin.document()
            losses.update(document.losses)
            return self._writer.render(self._fit(document, losses), stem, losses)
        losses.update(draft.losses)
        return content

    def _draft_with_origin(self, document: Document) -> Draft:
        draft = self._draft(document)
        return draft if self._writer is None else replace(draft, origin=PackedDocument(document))

    @rare_collections()
    def _draft(self, document: Document) -> Draft:
        losses = Losses()
        losses.update(document.losses)
        stem = safe_stem(document.full_name) if self._stem is None else self._stem
        fitted = self._fit(document, losses)
        content = self._writer.draft(fitted, stem, losses) if self._writer else fitted
        ids = None if self._holds_shared_entities else endangered_ids(fitted, keeps_numbers=self._keeps_chain_numbers)
        suffix = self._writer.suffix_for(document) if isinstance(self._writer, ParallelWriter) else None
        return Draft(document.full_name, stem, suffix, content, tuple(losses), document.history, ids)

    def _fit(self, document: Document, losses: Losses) -> Document:
        holds = self._writer.holds_for(document) if isinstance(self._writer, ParallelWriter) else None
        return fit(document, self._holds if holds is None else holds, losses)
