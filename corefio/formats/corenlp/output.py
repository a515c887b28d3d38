"""Holds what CoreNLP says about a text, whether it came as JSON or as XML, and converts that to a document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, chain
from operator import ne
from typing import Any, NamedTuple

from corefio.formats import Aspect
from corefio.formats.toolkit import (
    Piece,
    Report,
    break_cycles,
    leave_out_head,
    parsed_tree,
    sentences_of,
    tagged_spans,
    unescaped_words,
)
from corefio.model import ENTITY_TYPE, NAMED_ENTITIES, ROOT, Chain, Document, Markable, Sentence, Span, Tokens, Tree


class CoreNlpMention(NamedTuple):
    """Sentences, and words within a sentence, count from 1. The end is exclusive."""

    sentence: int
    start: int
    end: int
    head: int | None
    attributes: Mapping[str, str]
    line: int | None


@dataclass
class CoreNlpOutput:
    """`columns` run through the whole document, and have the JSON's names. A dependency is (word, head, label)."""

    name: str | None = None
    lengths: list[int] = field(default_factory=list)
    columns: dict[str, Sequence[Any]] = field(default_factory=dict)
    parses: list[str | None] = field(default_factory=list)
    dependencies: list[Sequence[tuple[int, int, str]]] = field(default_factory=list)
    chains: list[list[CoreNlpMention]] | None = None


def count_unread(names: Iterable[str], report: Report) -> None:
    """Counts as lost the annotation under these keys or tags, such as sentiment or enhanced dependencies."""
    for name in names:
        report.passed_over(Aspect.ENHANCED_DEPENDENCIES if "dependencies" in name.lower() else Aspect.LAYERS, name)


def document_of(output: CoreNlpOutput, piece: Piece, report: Report) -> Document:
    sentences = sentences_of(output.lengths)
    columns = output.columns
    forms = unescaped_words(columns.get("word", [""] * sum(output.lengths)))
    if originals := columns.get("originalText"):
        forms = [original or form for original, form in zip(originals, forms, strict=True)]
    if "" in forms:
        raise report.fatal(piece.line, f"token {forms.index('') + 1} has no word", "give CoreNLP's output unchanged")
    text, offset_columns = _text(forms, columns)
    tokens = Tokens(
        form=tuple(forms),
        lemma=tuple(unescaped_words(columns["lemma"])) if "lemma" in columns else None,
        xpos=columns.get("pos"),  # type: ignore[arg-type]
        speaker=columns.get("speaker"),  # type: ignore[arg-type]
        **offset_columns,
        **_dependencies(output, sentences, piece, report),
    )
    tags = columns.get("ner", ())
    names = [
        name for sentence in sentences for name in tagged_spans(tags[sentence.start : sentence.end], sentence.start)
    ]
    if output.chains is None and piece.number == 1:
        report.warn(piece.line, "there are no chains in this output", "if it should have some, add the annotator coref")
    return Document(
        name=(output.name or piece.default_name).removesuffix(".txt") or piece.default_name,
        name_is_stem=not output.name,
        text=text,
        tokens=tokens,
        sentences=tuple(sentences),
        trees=tuple(
            _tree(parse, sentence, piece, report) for parse, sentence in zip(output.parses, sentences, strict=True)
        ),
        layers={NAMED_ENTITIES: tuple(names)} if names else {},
        **_coreference(output.chains or [], sentences, report),
    )


def _text(forms: list[str], columns: Mapping[str, Sequence[Any]]) -> tuple[str | None, dict[str, Any]]:
    """Returns the text, if the tokens say what stood between them, and the columns of offsets and spacing."""
    if "after" in columns and "originalText" in columns:
        parts = [columns.get("before", [""])[0], *chain.from_iterable(zip(forms, columns["after"], strict=True))]
        edges = list(accumulate(map(len, parts)))
        spaces = [*map(bool, columns["after"][:-1]), True]
        return "".join(parts), {"start": edges[0:-1:2], "end": edges[1::2], "space_after": spaces}
    starts, ends = columns.get("characterOffsetBegin"), columns.get("characterOffsetEnd")
    return None, {"space_after": list(map(ne, ends, [*starts[1:], None]))} if starts and ends else {}


def _dependencies(output: CoreNlpOutput, sentences: list[Sentence], piece: Piece, report: Report) -> dict[str, Any]:
    fault = partial(leave_out_head, report, piece.line)
    heads: list[int | None] = [None] * sum(output.lengths)
    labels = [""] * len(heads)
    for sentence, length, dependencies in zip(sentences, output.lengths, output.dependencies, strict=True):
        before = sentence.start - 1
        for word, head, label in dependencies:
            if 0 < word <= length and 0 <= head <= length:
                heads[before + word], labels[before + word] = before + head if head else ROOT, label
            else:
                fault(sentence.start, "a dependency leaves the sentence")
    break_cycles(heads, fault)
    return {"head": heads, "deprel": labels}


def _tree(parse: str | None, sentence: Sentence, piece: Piece, report: Report) -> Tree | None:
    """Returns the tree, if any. A sentence that was too long for the parser has a note in place of its tree."""
    if not (parse and parse.lstrip().startswith("(")):
        return None
    if not (found := parsed_tree(parse, sentence.end - sentence.start)):
        cause = f"the parse of the sentence from word {sentence.start + 1} does not fit its words"
        report.warn(piece.line, cause, "it is left out")
        report.passed_over(Aspect.TREES, parse)
    return found[0] if found else None


def _text_order(mention: CoreNlpMention) -> tuple[int, int, int]:
    return mention.sentence, mention.start, -mention.end


def _coreference(chains: list[list[CoreNlpMention]], sentences: list[Sentence], report: Report) -> dict[str, Any]:
    markables: list[Markable] = []
    numbered: list[Chain] = []
    for mentions in filter(None, chains):
        first = len(markables)
        for number, start, end, head, attributes, line in sorted(mentions, key=_text_order):
            sentence = sentences[number - 1] if 0 < number <= len(sentences) else Sentence(0, 0)
            before = sentence.start - 1
            if not sentence.start <= before + start < before + end <= sentence.end:
                cause = f"the mention from {start} to {end} is not within sentence {number}"
                report.error(line, cause, "count sentences and their words from 1, with the end exclusive")
                continue
            word = before + head if head is not None and start <= head < end else None
            span = Span(before + start, before + end)
            id = f"m{len(markables) + 1}"
            # CoreNLP's attribute `type` is the mention's form, such as PROPER, and not an entity type.
            type_attribute = ENTITY_TYPE if "type" in attributes else ""
            markables.append(Markable(id, (span,), head=word, attributes=attributes, type_attribute=type_attribute))
        numbered.append(Chain(f"e{len(numbered) + 1}", tuple(markable.id for markable in markables[first:])))
    report.check()
    return {"markables": markables, "chains": numbered}
