"""The limits on one document. A word takes several hundred bytes of memory while it is read and written."""

from corefio.support.errors import CorefioError

MAX_TEXT_CHARACTERS = 15_000_000
MAX_WORDS = 3_000_000


def check_text_length(text: str) -> None:
    """Refuses a raw text that is longer than the limit."""
    if len(text) > MAX_TEXT_CHARACTERS:
        cause = f"the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters"
        raise CorefioError(cause, "divide it into several documents")


def check_word_count(count: int) -> None:
    """Refuses a document that has more words than the limit."""
    if count > MAX_WORDS:
        raise CorefioError(f"the document has more words than the limit of {MAX_WORDS:,}", "divide it into several")
