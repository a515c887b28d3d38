"""Builds the HTML page from the data of the documents."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from html import escape
from itertools import chain
from os import PathLike, fspath
from typing import TYPE_CHECKING, Unpack

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from corefio.corpus.document_groups import short_names
from corefio.corpus.inputs import Documents, as_documents, as_response
from corefio.model import Document
from corefio.scoring import ErrorKind, ScoringOptions
from corefio.scoring.inputs import settings_for
from corefio.scoring.matching import ROLES
from corefio.scoring.metrics import LABELS
from corefio.scoring.scorer import corpus_score, map_by_document
from corefio.scoring.settings import ScoringSettings
from corefio.support.collector import rare_collections
from corefio.support.errors import CorefioWarning, UsageError
from corefio.support.files import StrPath, whole_file
from corefio.support.parallel import Workers
from corefio.support.streams import with_repeat_numbers
from corefio.viewer.content import compared, figures, shown_alone

if TYPE_CHECKING:
    from corefio.sdk.runtime.choice import ResolverChoice


@dataclass(frozen=True)
class Page:
    """A complete HTML file that needs no network. A notebook displays it in a frame."""

    html: str = field(repr=False)
    documents: int

    def save(self, destination: StrPath) -> None:
        """Writes the page to a file."""
        with whole_file(destination) as stream:
            stream.write(self.html.encode())

    def _repr_html_(self) -> str:
        # A frame keeps the page's style, ids and keys apart from the notebook's and from other cells'.
        style = "width:100%;height:32rem;border:1px solid #8886;border-radius:6px;resize:vertical"
        source = escape(self.html)
        return f'<iframe title="Coreference" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'


@rare_collections()
def view(
    key: Documents,
    response: Documents | None = None,
    *more_responses: Documents,
    names: Sequence[str] | None = None,
    workers: Workers | None = None,
    on_choice: Callable[["ResolverChoice"], object] | None = None,
    **options: Unpack[ScoringOptions],
) -> Page:
    """Returns a page that shows the chains of documents.

    Responses, or other annotators' files, are shown beside the key and are each compared with it. `names` gives a
    heading for the key and then for each response. The other keywords are those of `score`.

    Texts that come alone and have no annotation are resolved first, as by `resolve`, which also explains `on_choice`.
    """
    settings = ScoringSettings.of(**options)
    responses = [source for source in (response, *more_responses) if source is not None]
    own_names = _distinct(_file_names([key, *responses]) if names is None else names)
    names = own_names or ["Key", *_distinct(["Response"] * len(responses))]
    if len(names) != 1 + len(responses):
        raise UsageError(f"there are {len(names)} names for {1 + len(responses)} annotations", "give one for each")
    with _noting_warnings() as noted:
        if not responses:
            documents = _with_chains(as_documents(key), workers, on_choice)
            shown = documents if settings.singletons else map(Document.without_singletons, documents)
            contents, scores = list((workers or Workers()).map(shown_alone, shown)), []
        else:
            settings, key = settings_for(key, options)
            roles = names if own_names or len(responses) > 1 else list(ROLES)
            contents = map_by_document(compared, key, list(map(as_response, responses)), settings, workers, roles)
            scores = [
                corpus_score((content.scores[index] for content in contents), settings)
                for index in range(len(responses))
            ]
    labels = _distinct([content.name for content in contents])
    html = _template().render(
        documents=contents,
        document_labels=labels,
        names=names,
        has_templates=any(content.has_templates for content in contents),
        warnings=list(dict.fromkeys(noted)),
        metric_labels=LABELS,
        signature=scores[0].signature if scores else settings.signature,
        corpus={
            "names": names,
            "kinds": list(ErrorKind),
            "figures": list(map(figures, scores)),
            "documents": [{"label": label, **content.summary} for label, content in zip(labels, contents, strict=True)],
        },
    )
    return Page(html, len(contents))


def notebook_html(document: Document) -> str:
    """Draws the document as it is. Showing a value in a notebook must not run a resolver."""
    return view(document.as_prediction())._repr_html_()


def _with_chains(
    documents: Iterable[Document], workers: Workers | None, on_choice: Callable[["ResolverChoice"], object] | None
) -> Iterable[Document]:
    """Resolves the documents, unless any of them is annotated or is a resolver's response already."""
    remaining = iter(documents)
    unannotated: list[Document] = []
    for document in remaining:
        if document.markables or document.templates or document.history.is_prediction:
            return chain(unannotated, [document], remaining)
        unannotated.append(document)
    if not any(len(document.tokens) for document in unannotated):
        return unannotated
    # The SDK brings numpy, which a page of annotated documents does not need.
    from corefio.sdk.runtime.runner import resolve

    return resolve(unannotated, workers=workers, on_choice=on_choice)


def _file_names(sources: Sequence[Documents]) -> list[str]:
    """Returns short names for the sources if all of them are paths, and otherwise an empty list."""
    paths = [fspath(source) for source in sources if isinstance(source, str | PathLike)]
    return short_names(paths) if len(paths) == len(sources) else []


def _distinct(names: Sequence[str]) -> list[str]:
    """Makes the names distinct by adding a number to each repeated one."""
    return [name if number == 1 else f"{name} ({number})" for name, number in with_repeat_numbers(names)]


@contextmanager
def _noting_warnings() -> Iterator[list[str]]:
    """Collects our warnings for the page. They still reach the user as usual."""
    noted: list[str] = []
    try:
        with warnings.catch_warnings(record=True, action="always", category=CorefioWarning) as caught:
            yield noted
    finally:
        for warning in caught:
            if isinstance(warning.message, CorefioWarning):
                noted.append(str(warning.message).replace("warning: ", "", 1))
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)


@cache
def _template() -> Template:
    loader = PackageLoader("corefio.viewer")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("page.html")
