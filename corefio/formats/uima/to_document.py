"""From a CAS to a document."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise, repeat
from operator import le, lt, ne
from typing import Any

from corefio.formats.toolkit import Piece, Report, WordOffsets, break_cycles, markable_ids, tokenized
from corefio.formats.uima.cas import (
    DEPENDENCY,
    ENHANCED_CONVENTION,
    LAYER_CONVENTION,
    NAMED_ENTITY,
    WORD_FEATURES,
    Cas,
    Layer,
    Relations,
    short_name,
)
from corefio.formats.uima.mentions import Mentions
from corefio.model import NAMED_ENTITIES, ROOT, Document, Sentence, Tokens

_EXPORT_FOLDERS = ("annotation", "curation")


def document_of(cas: Cas, mentions: Mentions, piece: Piece, report: Report, **fields: Any) -> Document:
    """The document with these mentions. `fields` are further ones of its own, such as its name."""
    conventions, sentences = dict(mentions.conventions), None
    if len(cas.tokens):
        starts, ends = _in_order(cas.tokens, report)
    else:
        edges = [*cas.sentences.starts, *(edge for each in mentions.stretches for piece in each for edge in piece)]
        found = tokenized(cas.text, edges, piece.source.options, cas.language)
        starts, ends, sentences = found["tokens"].start or (), found["tokens"].end or (), found["sentences"]
        conventions |= found["conventions"]
    if len(cas.sentences) or sentences is None:
        breaks = sorted({0, len(starts), *map(bisect_left, repeat(starts), cas.sentences.starts)})
        sentences = [Sentence(start, end) for start, end in pairwise(breaks)]
    words = WordOffsets(starts, ends)
    columns = _word_columns(cas, starts, sentences, report)
    if "deps" in columns:
        conventions[ENHANCED_CONVENTION] = "read"
    layers = {}
    for layer in cas.spans:
        is_wanted = layer is not mentions.layer and layer.type not in WORD_FEATURES
        if is_wanted and (annotations := _annotations(layer, words)):
            name = NAMED_ENTITIES if layer.type == NAMED_ENTITY else short_name(layer.type)
            name = layer.type if name in layers else name
            layers[name], conventions[LAYER_CONVENTION + name] = annotations, layer.type
    tokens = Tokens(
        form=tuple([cas.text[start:end] for start, end in zip(starts, ends, strict=True)]),
        space_after=tuple(map(ne, ends, [*starts[1:], -1])),
        start=tuple(starts),
        end=tuple(ends),
        **columns,
    )
    return Document(
        **{**_name(piece), **fields, **_coreference(mentions, words, report)},
        language=cas.language,
        text=cas.text,
        tokens=tokens,
        sentences=tuple(sentences),
        layers=layers,  # type: ignore[arg-type]  # pydantic makes the annotations.
        conventions=conventions,
    )


def _name(piece: Piece) -> dict[str, Any]:
    """An exported project has `annotation/DOCUMENT/ANNOTATOR.tsv`, so there the folder gives the name.

    XMI that was unpacked from its archive may lie one folder deeper.
    """
    for folder in piece.source.path.absolute().parents[:2]:
        if folder.parent.name in _EXPORT_FOLDERS and folder.suffix and piece.number == 1:
            return {"name": piece.source.beside(folder).stem}
    return {"name": piece.default_name, "name_is_stem": True}


def _in_order(tokens: Layer, report: Report) -> tuple[Sequence[int], Sequence[int]]:
    """The tokens' offsets in text order, less empty tokens and those that overlap an earlier one."""
    if all(map(lt, tokens.starts, tokens.ends)) and all(map(le, tokens.ends, tokens.starts[1:])):
        return tokens.starts, tokens.ends
    starts, ends, left_out = [], [0], []
    for start, end, index in sorted(zip(tokens.starts, tokens.ends, range(len(tokens)), strict=True)):
        if ends[-1] <= start < end:
            starts.append(start)
            ends.append(end)
        else:
            left_out.append(index)
    if left_out:
        cause = f"{len(left_out)} of the tokens are empty or overlap another, and are left out"
        report.warn(tokens.line_of(left_out[0]), cause, "correct their offsets")
    return starts, ends[1:]


def _word_columns(cas: Cas, starts: Sequence[int], sentences: Sequence[Sentence], report: Report) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for layer in cas.spans:
        for feature, name in WORD_FEATURES.get(layer.type, {}).items():
            if any(values := layer.features.get(feature, ())):
                by_start = {} if layer.starts == starts else dict(zip(layer.starts, values, strict=True))
                columns[name] = list(map(by_start.get, starts, repeat(""))) if by_start else values
    for relations in cas.relations:
        if relations.type == DEPENDENCY:
            columns |= _dependencies(relations, starts, sentences, report)
    return columns


def _dependencies(
    relations: Relations, starts: Sequence[int], sentences: Sequence[Sentence], report: Report
) -> dict[str, Any]:
    """A root is its own governor. Relations of the flavour `enhanced` are CoNLL-U's DEPS."""
    word_of = list(map(dict(zip(starts, range(len(starts)), strict=True)).get, relations.base.starts))
    first_of = [each.start for each in sentences for _ in range(each.start, each.end)]
    heads: list[int | None] = [None] * len(starts)
    labels, enhanced, astray = [""] * len(starts), [""] * len(starts), []
    blank = [""] * len(relations.sources)
    rows = zip(
        map(word_of.__getitem__, relations.sources),
        map(word_of.__getitem__, relations.targets),
        relations.features.get("DependencyType", blank),
        relations.features.get("flavor", blank),
        strict=True,
    )
    for index, (head, word, label, flavour) in enumerate(rows):
        if head is None or word is None or first_of[head] != first_of[word]:
            astray.append(index)
        elif flavour == "enhanced":
            enhanced[word] += f"|{0 if head == word else head - first_of[word] + 1}:{label}"
        elif heads[word] is None:
            heads[word], labels[word] = ROOT if head == word else head, label
        else:
            astray.append(index)
    if astray:
        cause = f"{len(astray)} of the dependencies leave their sentence or give a second head, and are left out"
        report.warn(relations.line_of(astray[0]), cause, "give each word one governor in its own sentence")
    break_cycles(heads, lambda word, cause: report.warn(None, f"at word {word + 1}, {cause}", "they are left out"))
    return {"head": heads, "deprel": labels} | ({"deps": [cell[1:] for cell in enhanced]} if any(enhanced) else {})


def _annotations(layer: Layer, words: WordOffsets) -> list[dict[str, Any]]:
    placed = words.place_all(list(zip(zip(layer.starts, layer.ends, strict=True))))
    return [
        {"spans": spans, "label": attributes.pop("value", ""), "attributes": attributes | cuts}
        for (spans, cuts), attributes in zip(placed, layer.attributes(), strict=True)
        if spans
    ]


def _coreference(mentions: Mentions, words: WordOffsets, report: Report) -> dict[str, Any]:
    """The markables and the chains in text order, as fields: pydantic makes many at once faster than one by one."""
    placed = words.place_all(mentions.stretches)
    order = sorted([(spans[0][0], -spans[-1][1], index) for index, (spans, _) in enumerate(placed) if spans])
    rank = {index: number for number, (_, _, index) in enumerate(order)}
    ids = dict(zip(rank, markable_ids(len(rank)), strict=True))
    groups = mentions.chains
    if len(ids) < len(placed):
        for index in sorted(set(range(len(placed))) - ids.keys()):
            report.warn(mentions.line_of(index), "a mention holds no word and is left out", "correct its offsets")
        groups = list(filter(None, ([index for index in chain if index in ids] for chain in groups)))
    groups = sorted(groups, key=lambda group: min(map(rank.__getitem__, group)))
    return {
        "markables": [
            {"id": id, "spans": placed[index][0], "attributes": {**mentions.attributes[index], **placed[index][1]}}
            for index, id in ids.items()
        ],
        "chains": [{"id": f"e{at}", "members": list(map(ids.get, group))} for at, group in enumerate(groups, 1)],
        "links": [
            {"kind": kind, "source": ids[source], "target": ids[target], "label": label}
            for kind, source, target, label in mentions.links
            if source in ids and target in ids
        ],
    }
