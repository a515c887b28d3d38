"""Writes CoNLL-UA that the Universal Anaphora scorer reads."""

import re
from collections import Counter
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO

from corefio.formats import COLUMN_ASPECTS, Aspect, Losses, ParallelWriter, drop, without_wordless_sentences
from corefio.formats.conllua.anaphora_writer import NAME_MARK, AnaphoraWriter
from corefio.formats.conllua.fields import COLUMNS, HEADER, IDS_CONVENTION, NEWDOC, NO_SPACE, PART, SPEAKER
from corefio.formats.toolkit import Nodes, lemmas_less_marks, safe_cells, too_deep, with_type_attribute
from corefio.model import ROOT, TYPE_ATTRIBUTES, Document, Sentence

# The official scorer splits a row at any white space.
_NOT_IN_A_WORD = re.compile(r"[\s\0]|\A\Z")
_NOT_IN_A_CELL = re.compile(r"[\s\0]|\((?=EntityID=)")
_NOT_IN_A_COMMENT = re.compile(r"[\n\r\0]|\A\s|\s\Z")
_TOKEN_COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_TYPE_ATTRIBUTE = "NOM_SEM.Entity_Type"
_CHARACTERS_AT_ONCE = 2**18


class ConlluaWriter(ParallelWriter):
    """The official scorer has one flag for whether closing brackets name their mention, so a file must be consistent.

    The names are needed if mentions cross anywhere. That is known only at the end, so the text waits in a file.
    """

    def __init__(self) -> None:
        self._waiting: IO[str] | None = None
        self._names_closes = False

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A worker only drafts, so its copy needs no state, and an open file could not be sent."""
        return ConlluaWriter, ()

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, bool]:
        """Returns the document's text, and whether its closing brackets must be named."""
        document = _without_deep_mentions(without_wordless_sentences(document, losses), losses)
        is_own = IDS_CONVENTION in document.conventions
        document = with_type_attribute(document, _TYPE_ATTRIBUTE, keep=TYPE_ATTRIBUTES if is_own else ())
        nodes = Nodes(len(document.tokens), document.zeros)
        anaphora = AnaphoraWriter(document, nodes, losses)
        rows = list(map("\t".join, zip(*_word_columns(document, nodes, losses), *anaphora.columns(), strict=True)))
        (name,) = safe_cells([document.full_name], _NOT_IN_A_COMMENT, Aspect.NAME, losses)
        lines = [f"# newdoc id = {name}"]
        if document.part:
            lines.append(f"# corefio.part = {document.part}")
        zero_counts = Counter(zero.sentence for zero in document.zeros)
        end = 0
        for number, sentence in enumerate(document.sentences):
            start, end = end, end + sentence.end - sentence.start + zero_counts[number]
            lines += [*_comments(document, sentence, losses), *rows[start:end], ""]
        return "\n".join(lines) + "\n", anaphora.needs_named_closes

    def complete(self, draft: tuple[str, bool], losses: Losses) -> str:
        text, needs_named_closes = draft
        if self._waiting is None:
            self._waiting = TemporaryFile("w+", encoding="utf-8", newline="\n")  # noqa: SIM115
            self._waiting.write(f"# global.columns = {' '.join(COLUMNS)}\n")
        self._waiting.write(text)
        self._names_closes = self._names_closes or needs_named_closes
        return ""

    def finish(self) -> Iterator[str]:
        waiting, names_closes = self._waiting, self._names_closes
        self._waiting, self._names_closes = None, False
        return iter(()) if waiting is None else _final_text(waiting, names_closes)


def _final_text(waiting: IO[str], names_closes: bool) -> Iterator[str]:
    with waiting:
        waiting.seek(0)
        while lines := waiting.readlines(_CHARACTERS_AT_ONCE):
            # Every second piece is the name in a closing bracket.
            pieces = "".join(lines).split(NAME_MARK)
            yield "".join(pieces if names_closes else pieces[::2])


def _without_deep_mentions(document: Document, losses: Losses) -> Document:
    owners = [markable for markable in document.markables for _ in markable.spans]
    spans = [span for markable in document.markables for span in markable.spans]
    deep = {owners[index].id: owners[index] for index in too_deep(spans)}
    return drop(document, deep.values(), Aspect.MENTIONS, losses)


def _comments(document: Document, sentence: Sentence, losses: Losses) -> Iterator[str]:
    speakers = (document.tokens.speaker or ())[sentence.start : sentence.end] or ("",)
    (speaker,) = safe_cells(speakers[:1], _NOT_IN_A_COMMENT, Aspect.SPEAKERS, losses)
    for other_speaker in filter(speakers[0].__ne__, speakers):
        losses.add(Aspect.SPEAKERS, other_speaker or "nobody, within another's sentence")
    has_speaker_comment = False
    for comment in sentence.comments:
        named_speaker = SPEAKER.match(comment)
        is_reserved = NEWDOC.match(comment) or HEADER.match(comment) or PART.match(comment)
        is_malformed = not comment.startswith("#") or (
            not comment.isprintable() and _NOT_IN_A_COMMENT.search(comment.rstrip(" "))
        )
        if is_reserved or is_malformed or (named_speaker and named_speaker[1].strip() != speaker):
            losses.add(Aspect.COMMENTS, comment)
            continue
        if named_speaker:
            has_speaker_comment = True
        yield comment
    if speaker and not has_speaker_comment:
        yield f"# speaker = {speaker}"


def _word_columns(document: Document, nodes: Nodes, losses: Losses) -> Iterator[list[str]]:
    """Yields CoNLL-U's ten columns. As in the proposal, ID counts through the document and HEAD within the sentence."""
    tokens, zeros = document.tokens, document.zeros
    zero_ids = (f"{zero.position}.{zero.ordinal:d}" for zero in zeros)
    yield nodes.interleaved(list(map(str, range(1, len(tokens) + 1))), zero_ids)
    zero_cells = safe_cells([zero.form or "_" for zero in zeros], _NOT_IN_A_WORD, Aspect.EMPTY_NODES, losses)
    yield nodes.interleaved(safe_cells(tokens.form, _NOT_IN_A_WORD, Aspect.WORDS, losses), zero_cells)
    for name in _TOKEN_COLUMNS:
        aspect = COLUMN_ASPECTS[name]
        cells = _heads(document) if name == "head" else getattr(tokens, name)
        cells = (lemmas_less_marks(tokens, "_") if name == "lemma" else cells) or [""] * len(tokens)
        losses.add(aspect, "_", cells.count("_"))
        cells = safe_cells(cells, _NOT_IN_A_CELL, aspect, losses)
        if name == "misc" and tokens.space_after:
            spacing = zip(cells, tokens.space_after, strict=True)
            cells = [cell if has_space else _with_no_space(cell) for cell, has_space in spacing]
        zero_cells = safe_cells([getattr(zero, name) for zero in zeros], _NOT_IN_A_CELL, Aspect.EMPTY_NODES, losses)
        cells = nodes.interleaved(cells, zero_cells)
        yield cells if all(cells) else [cell or "_" for cell in cells]


def _with_no_space(misc: str) -> str:
    return f"{misc}|{NO_SPACE}" if misc else NO_SPACE


def _heads(document: Document) -> list[str]:
    if not (heads := document.tokens.head):
        return []
    numbers = list(map(str, range(1, max(sentence.end - sentence.start for sentence in document.sentences) + 1)))
    return [
        "" if head is None else "0" if head == ROOT else numbers[head - sentence.start]
        for sentence in document.sentences
        for head in heads[sentence.start : sentence.end]
    ]
