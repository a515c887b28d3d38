"""The standard columns of CoNLL-2012, parted by tabs."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import repeat

from corefio.formats.base import Writer
from corefio.formats.conll.brackets import BLANK, LabelledSpan, coreference_cells, parse_bits, span_cells
from corefio.formats.conll.reader import HEADER_CONVENTION, SPELLINGS_CONVENTION, name_and_part
from corefio.formats.conll.table import BEGIN
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.reduction import crossing, drop, without_wordless_sentences
from corefio.formats.toolkit.columns import lemmas_less_marks
from corefio.model import ARGUMENTS, NAMED_ENTITIES, Annotation, Document, Markable, Tree
from corefio.text.treebank_escapes import escape, unescape

_BREAKS = re.compile(r"[\t\n\r\0]")
_LABEL = re.compile(r"[^\s()*|\0]+")
_PREDICATE_NUMBER = re.compile(r"0|[1-9]\d{0,2}", re.ASCII)
_STARRED_LABEL = re.compile(r"(?<=[^ ])\*")


class ConllWriter(Writer):
    def render(self, document: Document, stem: str, losses: Losses) -> str:
        document = without_wordless_sentences(document, losses)
        document = drop(document, _tangled(document), Aspect.CROSSING_MENTIONS, losses)
        name = _cleaned(document.name).strip()
        header = f"({name}); part {document.part:03}"
        if name_and_part(header)[0] != document.name:
            losses.add(Aspect.NAME, document.name)
        first_column = re.sub(r"\s|^[#\ufeff]|^$", "_", name)
        lines = [f"#begin document {header}", *_rows(document, first_column, losses), "#end document", ""]
        return "\n".join(lines)


def _tangled(document: Document) -> Iterator[Markable]:
    """Brackets of one chain share a stack, so its crossing mentions would read back as other spans."""
    for chain in document.chains:
        members = [
            markable
            for markable in map(document.markable, chain.members)
            if markable.spans[0][1] - markable.spans[0][0] > 1
        ]
        if len(members) > 1:
            yield from (members[place] for place in crossing(markable.spans[0] for markable in members))


def _rows(document: Document, name: str, losses: Losses) -> Iterator[str]:
    tokens, length = document.tokens, len(document.tokens)
    columns = [
        _words(document, losses),
        _column(tokens.xpos, length, Aspect.XPOS, losses),
        _parse_column(document, losses),
        _column(lemmas_less_marks(tokens, "-_"), length, Aspect.LEMMAS, losses),
        _column(tokens.frameset, length, Aspect.SENSES, losses),
        _column(tokens.sense, length, Aspect.SENSES, losses),
        _column(tokens.speaker, length, Aspect.SPEAKERS, losses),
        _entity_column(document, losses),
    ]
    middles = list(map("\t".join, zip(*columns, strict=True)))
    coreference = coreference_cells(_mentions(document), length)
    predicates = _predicates(document, losses)
    start_of_row = f"{name}\t{document.part}"
    for place, sentence in enumerate(document.sentences):
        start, end = sentence.start, sentence.end
        own = predicates.get(place, {})
        arguments = [span_cells(own.get(number, ()), end - start) for number in range(max(own, default=-1) + 1)]
        numbers = map(str, range(end - start))
        yield from map(
            "\t".join, zip(repeat(start_of_row), numbers, middles[start:end], *arguments, coreference[start:end])
        )
        yield ""


def _mentions(document: Document) -> Iterator[LabelledSpan]:
    keeps_numbers = all(chain.id.isascii() and chain.id.isdecimal() for chain in document.chains)
    labels = {
        id: chain.id if keeps_numbers else str(number)
        for number, chain in enumerate(document.chains)
        for id in chain.members
    }
    return ((*markable.spans[0], labels[markable.id]) for markable in document.markables)


def _cleaned(text: str) -> str:
    return BEGIN.sub(lambda found: f"#_{found[0][1:]}", _BREAKS.sub(" ", text)).strip(" ")


def _words(document: Document, losses: Losses) -> list[str]:
    """Spelled as in the CoNLL file that they came from; else escaped only where a tree is to be rebuilt around them."""
    forms = document.tokens.form
    spellings = {form: _cleaned(form) for form in dict.fromkeys(forms)}
    if HEADER_CONVENTION in document.conventions:
        spellings.update(_own_spellings(document))
    elif document.trees:
        spellings = {form: escape(word) for form, word in spellings.items()}
    changed = {form for form, word in spellings.items() if unescape(word) != form}
    for form in filter(changed.__contains__, forms) if changed else ():
        losses.add(Aspect.WORDS, form)
    return list(map(spellings.__getitem__, forms))


def _own_spellings(document: Document) -> dict[str, str]:
    try:
        return {form: _cleaned(word) for form, word in json.loads(document.conventions[SPELLINGS_CONVENTION]).items()}
    except (KeyError, ValueError, AttributeError, TypeError):
        return {}


def _column(cells: Sequence[str] | None, length: int, kind: Aspect, losses: Losses) -> list[str]:
    if cells is None:
        return ["-"] * length
    spellings = {cell: _cleaned(cell) or "-" for cell in set(cells)}
    changed = {cell for cell, written in spellings.items() if cell and (written != cell or written in BLANK)}
    for cell in filter(changed.__contains__, cells) if changed else ():
        losses.add(kind, cell)
    return list(map(spellings.__getitem__, cells))


def _parse_column(document: Document, losses: Losses) -> list[str]:
    bits = ["*"] * len(document.tokens)
    for tree, sentence in zip(document.trees, document.sentences, strict=False):
        if tree:
            written = _STARRED_LABEL.sub("_", tree.brackets).replace("\0", "_")
            if written != tree.brackets:
                losses.add(Aspect.TREES, tree.brackets)
            bits[sentence.start : sentence.end] = parse_bits(tree if written == tree.brackets else Tree(written))
    return bits


def _entity_column(document: Document, losses: Losses) -> list[str]:
    entities = _writable(document, document.layers.get(NAMED_ENTITIES, ()), Aspect.NAMED_ENTITIES, losses)
    return (
        span_cells(entities, len(document.tokens), bare_single_words=True) if entities else ["*"] * len(document.tokens)
    )


def _predicates(document: Document, losses: Losses) -> dict[int, dict[int, list[LabelledSpan]]]:
    """The arguments by sentence and predicate, their words counted within the sentence."""
    groups = defaultdict(list)
    for argument in document.layers.get(ARGUMENTS, ()):
        number = argument.attributes.get("predicate", "")
        if _PREDICATE_NUMBER.fullmatch(number):
            groups[document.sentence_index(argument.spans[0].start), int(number)].append(argument)
        else:
            losses.add(Aspect.ARGUMENTS, f"{argument.label}: {document.text_of(argument)}")
    predicates: dict[int, dict[int, list[LabelledSpan]]] = defaultdict(dict)
    for (sentence, predicate), arguments in groups.items():
        offset = document.sentences[sentence].start
        spans = _writable(document, arguments, Aspect.ARGUMENTS, losses)
        predicates[sentence][predicate] = [(start - offset, end - offset, label) for start, end, label in spans]
    return predicates


def _writable(
    document: Document, annotations: Sequence[Annotation], kind: Aspect, losses: Losses
) -> list[LabelledSpan]:
    """Those that one column holds: unbroken, within a sentence, nested, and plainly labelled."""
    sound = [
        annotation
        for annotation in annotations
        if len(annotation.spans) == 1
        and _LABEL.fullmatch(annotation.label)
        and annotation.spans[0].end <= document.sentences[document.sentence_index(annotation.spans[0].start)].end
    ]
    left_out = set(crossing(annotation.spans[0] for annotation in sound))
    kept = [annotation for place, annotation in enumerate(sound) if place not in left_out]
    whole = {id(annotation) for annotation in kept if len(annotation.attributes) == (kind == Aspect.ARGUMENTS)}
    for annotation in annotations:
        if id(annotation) not in whole:
            losses.add(kind, f"{annotation.label}: {document.text_of(annotation)}")
    return [(*annotation.spans[0], annotation.label) for annotation in kept]
