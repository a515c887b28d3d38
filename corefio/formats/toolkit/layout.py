"""The text that an untokenised format writes for a document."""

import re

from corefio.formats.losses.account import Aspect, Losses
from corefio.model import Document
from corefio.text.running_text import running_text
from corefio.text.tokenizer import Words

_UNREADABLE = re.compile(r"\0|\A\ufeff")


def own_text(document: Document, losses: Losses) -> Words | None:
    """The document's text, if that is its words and white space. Any other would read back as other words."""
    text, tokens = document.text, document.tokens
    if text is None:
        return None
    starts, ends = list(tokens.start or ()), list(tokens.end or ())
    forms = tuple(text[start:end] for start, end in zip(starts, ends, strict=True))
    between = "".join(text[end:start] for end, start in zip([0, *ends], [*starts, len(text)], strict=True))
    if forms == tokens.form and not between.strip():
        return Words(text, starts, ends)
    losses.add(Aspect.TEXT, text.strip())
    return None


def made_text(document: Document) -> Words:
    text, offsets = running_text(document)
    return Words(text, [start for start, _ in offsets], [end for _, end in offsets])


def plain_page(document: Document, losses: Losses) -> Words:
    """For a format with no escapes. Readers refuse a NUL and drop a leading BOM, so those are replaced."""
    page = own_text(document, losses) or made_text(document)
    text = _UNREADABLE.sub("\ufffd", page.text)
    if text != page.text:
        for start, end in zip(page.starts, page.ends, strict=True):
            losses.add(Aspect.WORDS, page.text[start:end], text[start:end] != page.text[start:end])
    return Words(text, page.starts, page.ends)
