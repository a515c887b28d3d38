"""The text that an untokenised format writes for a document."""

from corefio.formats.plain_text import running_text
from corefio.formats.tokenizing import Words
from corefio.model import Document


def own_text(document: Document) -> Words | None:
    """The document's text, if that is its words and white space. Any other would read back as other words."""
    text, tokens = document.text, document.tokens
    if text is None:
        return None
    starts, ends = list(tokens.start or ()), list(tokens.end or ())
    forms = tuple(text[start:end] for start, end in zip(starts, ends, strict=True))
    between = "".join(text[end:start] for end, start in zip([0, *ends], [*starts, len(text)], strict=True))
    return Words(text, starts, ends) if forms == tokens.form and not between.strip() else None


def made_text(document: Document) -> Words:
    text, offsets = running_text(document)
    return Words(text, [start for start, _ in offsets], [end for _, end in offsets])


def plain_page(document: Document) -> Words:
    """For a format with no escapes. Readers refuse a NUL and drop a leading BOM, so those are replaced."""
    page = own_text(document) or made_text(document)
    page.text = page.text.replace("\0", "\ufffd")
    if page.text.startswith("\ufeff"):
        page.text = "\ufffd" + page.text[1:]
    return page
