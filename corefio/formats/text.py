"""Plain text. Each file is one document, and our tokenizer finds its words and sentences."""

import re
from bisect import bisect_left

from corefio.formats.base import Format, ParallelWriter
from corefio.formats.toolkit.cells import count_lost_name
from corefio.formats.toolkit.layout import plain_page, read_text
from corefio.formats.toolkit.readback import read_back, report_changes
from corefio.language import markup_of
from corefio.language.plain_text import TEXT_OPTIONS, prose_words
from corefio.model import Document, Sentence, Tokens
from corefio.model.losses import Aspect, Losses

__all__ = ["FORMAT"]

_CARRIAGE_RETURN = re.compile(r"\r\n?")


class TextWriter(ParallelWriter):
    """Writes the text of each document. A blank line separates documents that share a file."""

    def __init__(self) -> None:
        self._separator: str | None = None

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, str]:
        count_lost_name(document, stem, losses)
        document = _as_prose(_with_multiword_tokens(document, losses), losses)
        text, carriage_returns = _CARRIAGE_RETURN.subn("\n", plain_page(document, losses).text)
        if carriage_returns and document.text is not None:
            losses.add(Aspect.TEXT, "line ends with a carriage return")
        checked = (Aspect.WORDS, Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING)
        report_changes(document, read_back(document, text, read_text), checked, losses)
        return document.full_name, text

    def complete(self, draft: tuple[str, str], losses: Losses) -> str:
        name, text = draft
        if self._separator is not None:
            losses.add(Aspect.DOCUMENTS, name)
        separator, self._separator = self._separator or "", "\n" if text.endswith("\n") else "\n\n"
        return separator + text

    def finish(self) -> str:
        self._separator = None
        return ""


def _with_multiword_tokens(document: Document, losses: Losses) -> Document:
    """Returns the document with each multiword token, such as "del", in place of its words, "de el"."""
    tokens = document.tokens
    fused = [
        token for token in document.multiword_tokens if token.form != "".join(tokens.form[token.start : token.end])
    ]
    if document.text is not None or not fused:
        return document
    forms = dict(enumerate(tokens.form))
    for token in fused:
        losses.add(Aspect.WORDS, " ".join(tokens.form[token.start : token.end]), token.end - token.start)
        forms[token.end - 1] = token.form
        for word in range(token.start, token.end - 1):
            del forms[word]
    kept = list(forms)
    spaces = tokens.space_after and tuple(map(tokens.space_after.__getitem__, kept))
    surface = Tokens(form=tuple(forms.values()), space_after=spaces)
    sentences = (
        Sentence(bisect_left(kept, sentence.start), bisect_left(kept, sentence.end)) for sentence in document.sentences
    )
    return Document(name=document.name, tokens=surface, sentences=tuple(sentences))


def _as_prose(document: Document, losses: Losses) -> Document:
    """Returns a Markdown or HTML document with its prose as its text."""
    if markup_of(document) not in ("markdown", "html"):
        return document
    losses.add(Aspect.TEXT, f"the {markup_of(document)} markup")
    text, starts, ends = prose_words(document)
    return document.replace(text=text, tokens=document.tokens.replace(start=starts, end=ends), conventions={})


FORMAT = Format(
    name="text",
    description="plain text",
    suffixes=(".txt", ".text"),
    holds=frozenset({Aspect.WORDS, Aspect.SPACING, Aspect.TEXT}),
    last_resort=True,
    parse=read_text,
    writer=TextWriter,
    uses=frozenset(),
    options=TEXT_OPTIONS,
)
