"""A text for documents that have only words."""

from bisect import bisect_left

from corefio.model import Document, Sentence


def running_text(document: Document) -> tuple[str, list[tuple[int, int]]]:
    """The words with their spacing, a sentence a line, and each word's character offsets."""
    forms, space_after = document.tokens.form, document.tokens.space_after
    parts: list[str] = []
    offsets: list[tuple[int, int]] = []
    length = 0
    for sentence in document.sentences:
        for word in range(sentence.start, sentence.end):
            gap = "\n" if word + 1 == sentence.end else " " if space_after is None or space_after[word] else ""
            parts.append(forms[word] + gap)
            offsets.append((length, length + len(forms[word])))
            length += len(parts[-1])
    return "".join(parts), offsets


def sentence_text(document: Document, sentence: Sentence) -> str:
    """The sentence as it stood on the page, with multiword tokens in place of their words."""
    tokens = document.multiword_tokens
    first, last = (bisect_left(tokens, edge, key=lambda token: token.start) for edge in (sentence.start, sentence.end))
    forms = list(document.tokens.form[sentence.start : sentence.end])
    spaces = list((document.tokens.space_after or ())[sentence.start : sentence.end]) or [True] * len(forms)
    for token in reversed(tokens[first:last]):
        start, end = token.start - sentence.start, token.end - sentence.start
        forms[start:end], spaces[start:end] = [token.form], [spaces[end - 1]]
    return "".join(form + " " if space else form for form, space in zip(forms, spaces, strict=True)).strip()
