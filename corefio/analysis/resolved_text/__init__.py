"""The format `resolved-text`: the text with each pronoun replaced by its chain's best name. It is only written."""

from collections.abc import Mapping

from corefio.formats import Aspect, Format, Losses, Writer
from corefio.formats.losses.inventory import describe
from corefio.formats.toolkit.layout import own_text
from corefio.model import Document, Tokens
from corefio.text.running_text import sentence_text

__all__ = ["FORMAT"]


class _ResolvedTextWriter(Writer):
    """A blank line stands between documents."""

    def __init__(self) -> None:
        self._separator = ""

    def render(self, document: Document, stem: str, losses: Losses) -> str:
        # Here, since the table of formats imports this module, and describing mentions needs numpy.
        from corefio.analysis.resolved_text.replacing import replacements

        new_words = replacements(document) if document.markables else {}
        unwritten = [markable for markable in document.markables if new_words.keys().isdisjoint(markable.words)]
        if unwritten:
            losses.add(Aspect.MENTIONS, describe(document, unwritten[0]), len(unwritten))
        separator, self._separator = self._separator, "\n"
        if separator:
            losses.add(Aspect.DOCUMENTS, document.full_name)
        text = _edited_text(document, new_words, losses)
        return separator + text + "\n" * (not text.endswith("\n"))

    def finish(self) -> str:
        self._separator = ""
        return ""


def _edited_text(document: Document, new_words: Mapping[int, str], losses: Losses) -> str:
    """The document's own text, with its layout; if it has none, a sentence a line."""
    page = own_text(document, losses)
    if page is None:
        return _edited_sentences(document, new_words)
    parts, done = [], 0
    for word in sorted(new_words):
        parts += [page.text[done : page.starts[word]], new_words[word]]
        done = page.ends[word]
    return "".join([*parts, page.text[done:]])


def _edited_sentences(document: Document, new_words: Mapping[int, str]) -> str:
    tokens = document.tokens
    edited = Document(
        name=document.name,
        tokens=Tokens(
            form=tuple(new_words.get(word, form) for word, form in enumerate(tokens.form)),
            space_after=tokens.space_after,
        ),
        sentences=document.sentences,
        multiword_tokens=tuple(
            token for token in document.multiword_tokens if new_words.keys().isdisjoint(range(token.start, token.end))
        ),
    )
    return "".join(sentence_text(edited, sentence) + "\n" for sentence in edited.sentences)


FORMAT = Format(
    name="resolved-text",
    description="the text with each pronoun replaced by its chain's best name",
    suffixes=(".txt",),
    # What the writer needs to see. It counts the mentions that leave no mark on the text as lost.
    holds=frozenset(
        {
            Aspect.MENTIONS,
            Aspect.GAPS,
            Aspect.CROSS_SENTENCE_MENTIONS,
            Aspect.APPOSITION_MARKABLES,
            Aspect.SPACING,
            Aspect.TEXT,
            Aspect.MULTIWORD_TOKENS,
        }
    ),
    writer=_ResolvedTextWriter,
)
