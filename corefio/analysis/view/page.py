"""The page around the documents' data."""

from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Unpack

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from corefio.analysis.view.content import Content, compared, figures, shown_alone
from corefio.files import StrPath, whole_file
from corefio.model import Document
from corefio.parallel import Workers
from corefio.scoring import ErrorKind, Options
from corefio.scoring.metrics import LABELS
from corefio.scoring.pairing import Documents, each_document
from corefio.scoring.scorer import corpus_score, map_matchings
from corefio.scoring.settings import Settings


@dataclass(frozen=True)
class Page:
    """A whole HTML file that needs no network. In a notebook it shows itself."""

    html: str = field(repr=False)
    documents: int

    def save(self, destination: StrPath) -> None:
        with whole_file(destination) as stream:
            stream.write(self.html.encode())

    def _repr_html_(self) -> str:
        # A frame keeps the page's style, ids and keys apart from the notebook's and from other cells'.
        style = "width:100%;height:32rem;border:1px solid #8886;border-radius:6px;resize:vertical"
        source = escape(self.html)
        return f'<iframe title="Coreference" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'


def view(
    key: Documents, response: Documents | None = None, *, workers: Workers | None = None, **options: Unpack[Options]
) -> Page:
    """The chains of documents; with a response, both side by side. The keywords are those of `score`."""
    settings = Settings.of(**options)
    if response is None:
        documents = each_document(key)
        shown = documents if settings.singletons else map(Document.without_singletons, documents)
        return _page(list((workers or Workers()).map(shown_alone, shown)))
    (contents,) = map_matchings(compared, key, [response], settings, workers)
    score = corpus_score((content.score for content in contents if content.score), settings)
    return _page(contents, {"figures": figures(score), "signature": score.signature})


def notebook_html(document: Document) -> str:
    return view(document)._repr_html_()


def _page(contents: list[Content], corpus: dict[str, object] | None = None) -> Page:
    html = _template().render(documents=contents, corpus=corpus, labels=LABELS, kinds=list(ErrorKind))
    return Page(html, len(contents))


@cache
def _template() -> Template:
    loader = PackageLoader("corefio.analysis.view")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template("page.html")
