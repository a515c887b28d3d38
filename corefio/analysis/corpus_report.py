"""Counts a corpus as a whole, by group and by document, in one pass over its files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from corefio.analysis.statistics import Statistics, statistics
from corefio.corpus.document_groups import DocumentGroups
from corefio.corpus.inputs import Documents, as_documents
from corefio.corpus.reading import Corpus
from corefio.model import Document
from corefio.support.errors import UsageError
from corefio.support.files import StrPath

if TYPE_CHECKING:
    from corefio.analysis.corpus_detail import Detail


@dataclass(frozen=True)
class CorpusFigures:
    """The counts of some documents. `detail` is None unless it was asked for."""

    counts: Statistics
    detail: "Detail | None"

    def as_json(self, with_detail: bool) -> dict[str, Any]:
        if with_detail and self.detail:
            return {**asdict(self.counts), "detail": self.detail.report()}
        return asdict(self.counts)


@dataclass(frozen=True)
class CorpusReport:
    """The figures of the whole corpus and of each group, and the name and the counts of each document."""

    whole: CorpusFigures
    groups: Mapping[str, CorpusFigures]
    documents: Sequence[tuple[str, Statistics]]

    def plot(self, path: StrPath) -> None:
        """Draws the detail of each group, or of the whole corpus if there are no groups, into an image file."""
        from corefio.analysis.corpus_detail import plot_detail

        if self.whole.detail is None:
            raise UsageError("the report has no detail to plot", "make it with corpus_report(..., detail=True)")
        parts = self.groups or {"all": self.whole}
        plot_detail({name: figures.detail for name, figures in parts.items() if figures.detail}, path)


def corpus_report(
    documents: Documents,
    *,
    detail: bool = False,
    by: str | None = None,
    progress: Callable[[Iterable[Any]], Iterable[Any]] = iter,
) -> CorpusReport:
    """Counts a corpus. `detail` adds lengths, distances, forms and attributes.

    `by` is "file", or a regular expression whose first group, found in a document's name, gives its group. One item for
    each document passes through `progress`.
    """
    grouping = DocumentGroups(by) if by else None
    documents = grouping.watch(documents) if grouping else as_documents(documents)
    count = partial(_count, detail)
    counted = list(progress(documents.map(count) if isinstance(documents, Corpus) else map(count, documents)))
    figures = [document_figures for _, document_figures in counted]
    members = grouping.members() if grouping else {}
    return CorpusReport(
        whole=_total(figures, detail),
        groups={name: _total([figures[index] for index in indices], detail) for name, indices in members.items()},
        documents=[(name, document_figures.counts) for name, document_figures in counted],
    )


def _count(with_detail: bool, document: Document) -> tuple[str, CorpusFigures]:
    if not with_detail:
        return document.full_name, CorpusFigures(statistics(document), None)
    from corefio.analysis.corpus_detail import detail_of

    return document.full_name, CorpusFigures(statistics(document), detail_of(document))


def _total(addends: Sequence[CorpusFigures], with_detail: bool) -> CorpusFigures:
    counts = sum((figures.counts for figures in addends), Statistics())
    if not with_detail:
        return CorpusFigures(counts, None)
    from corefio.analysis.corpus_detail import Detail

    detail = Detail()
    for figures in addends:
        detail.add(figures.detail or Detail())
    return CorpusFigures(counts, detail)
