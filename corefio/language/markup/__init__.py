"""Finds the prose in Markdown, HTML, mail and wrapped text, and remembers where each character came from."""

from functools import lru_cache
from pkgutil import resolve_name

from corefio.language.markup.prose import Prose
from corefio.model import Document
from corefio.support.errors import unknown_name

__all__ = ["MARKUP", "Prose", "find_prose", "markup_of"]

MARKUP = "markup"
"""The name of the read option, and the key in `conventions` under which a document records the markup of its text."""

_FINDERS = {
    "markdown": "corefio.language.markup.markdown:markdown_prose",
    "html": "corefio.language.markup.html:html_prose",
    "mail": "corefio.language.markup.mail:mail_prose",
    "text": "corefio.language.markup.mail:wrapped_prose",
    "none": "corefio.language.markup.prose:unchanged_prose",
}


@lru_cache(maxsize=2)  # Paragraphs, speakers and edits all ask for the prose of the same document.
def find_prose(source: str, markup: str) -> Prose:
    """Returns the prose of a text that has this markup."""
    if markup not in _FINDERS:
        raise unknown_name("markup", markup, _FINDERS)
    prose: Prose = resolve_name(_FINDERS[markup])(source)
    return prose


def markup_of(document: Document) -> str | None:
    """Returns the markup of the document's text, or None if the text is nothing but its words and white space."""
    return document.conventions.get(MARKUP) if document.text is not None else None
