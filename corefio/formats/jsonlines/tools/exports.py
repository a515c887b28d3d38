"""Converts between a document and the spans and relations of any annotation tool."""

import json
import re
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from corefio.formats import LINK_ASPECTS, Aspect, Losses, describe_link
from corefio.formats.jsonlines import conventions
from corefio.formats.jsonlines.names import doc_key, language_in, name_in
from corefio.formats.jsonlines.offsets import (
    HOW_TO_COUNT,
    as_annotated,
    check_bounds,
    detect_offsets,
    from_units,
    misquoted,
    word_span,
)
from corefio.formats.jsonlines.tools.base import Export, Tool, ToolRelation, ToolSpan
from corefio.formats.jsonlines.tools.doccano import DOCCANO
from corefio.formats.jsonlines.tools.label_studio import LABEL_STUDIO
from corefio.formats.jsonlines.tools.prodigy import PRODIGY
from corefio.formats.toolkit import (
    Piece,
    Report,
    Utf16Offsets,
    WordOffsets,
    describe_chain_relations,
    identity_labels,
    relation_label,
    relation_meaning,
    standoff_text,
    tokenized,
    warn_of_plain_link,
    with_chain_pointers,
)
from corefio.model import Chain, Document, Link, LinkKind, Markable, Sentence, Tokens, connected_groups

TOOLS = {tool.name: tool for tool in (DOCCANO, PRODIGY, LABEL_STUDIO)}
HOLDS = frozenset({Aspect.ATTRIBUTES, *LINK_ASPECTS.values()})

_LABEL = "label"
"""The attribute that holds a span's label."""
_NEW_SPAN_LABEL, _NEW_RELATION_LABEL = "MENTION", "coref"
_NOT_AN_ENTITY_TYPE = re.compile(r"mention|markable|entity|span|np|pron\w*|[ck]o-?ref\w*|anaph\w*|antecedent", re.I)


def tool_of(fields: dict[str, Any]) -> Tool | None:
    """Returns the tool that exported this record, if any."""
    return next((tool for tool in TOOLS.values() if tool.recognises(fields)), None)


def read_export(tool: Tool, fields: dict[str, Any], piece: Piece, report: Report) -> dict[str, Any]:
    """Returns the fields of the Document. Each span is a mention, and the relations of identity make the chains."""
    export = tool.read(fields, piece, report)
    text, quotes = export.text, [span.quote for span in export.spans]
    mentions: list[tuple[int, ...]] = [(span.start, span.end) for span in export.spans]
    if not any(quotes):
        text = export.text = as_annotated(text, mentions, piece, report)
    offsets = detect_offsets(text, mentions, quotes, tool.offsets)
    if offsets == conventions.UTF_16:
        mentions = from_units(text, mentions)
    check_bounds(text, mentions, piece, report)
    for quote, marked in misquoted(text, mentions, quotes):
        report.error(piece.line, f"a span quotes {quote[:60]!r}, but the text there is {marked[:60]!r}", HOW_TO_COUNT)
    report.check()
    edges = set(chain.from_iterable(mentions))
    content = tokenized(text, edges, piece.source.options, language_in(fields))
    _use_tool_words(content, export, edges)
    words = WordOffsets(content["tokens"].start or (), content["tokens"].end or ())
    markables: dict[str, Markable] = {}
    span_items = {}
    for span, mention in zip(export.spans, mentions, strict=True):
        if span.id in markables:  # Label Studio repeats a region for each set of labels that it has.
            report.passed_over(Aspect.ATTRIBUTES, f"the further label {span.label}")
        elif found := word_span(mention, words, piece, report):
            type_attribute = "" if _NOT_AN_ENTITY_TYPE.fullmatch(span.label) else _LABEL
            attributes = {_LABEL: span.label} if span.label else {}
            markables[span.id] = Markable(span.id, (found,), attributes=attributes, type_attribute=type_attribute)
            span_items[span.id] = [words.stretch(markables[span.id]), span.start, span.end, span.item]
    links = _read_links(export.relations, markables, piece, report)
    chain_labels = [relation.label for link, relation in links if link.kind == LinkKind.ANTECEDENT]
    report.layout = f"{tool.title}'s export, {describe_chain_relations(chain_labels)}"
    pointers = [(link.source, link.target) for link, _ in links if link.kind == LinkKind.ANTECEDENT]
    in_text_order = sorted(markables, key=lambda id: (markables[id].spans[0].start, -markables[id].spans[0].end))
    groups = connected_groups(in_text_order, pointers)
    items = {
        "spans": span_items,
        "relations": [[_key(link), relation.label, relation.item] for link, relation in links],
    }
    content["conventions"] |= export.conventions
    content["conventions"] |= {conventions.RAW_TEXT: "raw", conventions.OFFSETS: offsets}
    content["conventions"][conventions.TOOL_ITEMS] = json.dumps(items)
    return content | {
        "markables": list(markables.values()),
        "chains": [Chain(f"e{number}", tuple(group)) for number, group in enumerate(groups, 1)],
        "links": [link for link, _ in links],
    }


def _use_tool_words(content: dict[str, Any], export: Export, edges: set[int]) -> None:
    """Replaces the guessed words by the tool's own, if those cover the text and fit the mentions."""
    text = export.text
    offsets = [(start, end) for start, end in export.words if text[start:end].strip()]
    words = WordOffsets.found_in(text, (text[start:end] for start, end in offsets)) if offsets else None
    if words is None or not edges <= {*words.starts, *words.ends}:
        return
    sentence_offsets = {content["tokens"].start[sentence.start] for sentence in content["sentences"]}
    firsts = [word for word, start in enumerate(words.starts) if word == 0 or start in sentence_offsets]
    content["tokens"] = Tokens.from_text(text, list(zip(words.starts, words.ends, strict=True)))
    content["sentences"] = [Sentence(start, end) for start, end in pairwise([*firsts, len(offsets)])]
    content["conventions"] = {}


def _read_links(
    relations: list[ToolRelation], markables: dict[str, Markable], piece: Piece, report: Report
) -> list[tuple[Link, ToolRelation]]:
    """Returns the link of each relation. A relation without a label means identity."""
    identity = identity_labels(piece.source.options)
    links = []
    for relation in relations:
        source, target = relation.source, relation.target
        kind, label = relation_meaning(relation.label, None if relation.label else LinkKind.ANTECEDENT, identity)
        if source not in markables or target not in markables or source == target:
            cause = f"the relation from {source} to {target} does not join two spans, and is left out"
            report.warn(piece.line, cause, "correct its ids")
            report.passed_over(LINK_ASPECTS[kind], f"{source} -> {target}")
            continue
        if kind == LinkKind.ANTECEDENT:
            label = ""
            # Annotators draw identity in either direction, but a pointer starts at the later mention.
            if markables[source].spans[0].start < markables[target].spans[0].start:
                source, target = target, source
        links.append((Link(kind, source, target, label), relation))
    kinds = {link.kind for link, _ in links}
    if identity is None and LinkKind.OTHER in kinds and LinkKind.ANTECEDENT not in kinds:
        label = next(relation.label for link, relation in links if link.kind == LinkKind.OTHER)
        warn_of_plain_link(label, piece.line, report)
    return links


def _key(link: Link) -> str:
    return json.dumps([link.kind, link.source, link.target, link.label])


def export_line(tool: Tool, document: Document, losses: Losses) -> dict[str, Any]:
    """Returns the keys of the tool's record. A span or relation that has not changed is written as it was read."""
    page = standoff_text(document, losses)
    stored = json.loads(document.conventions.get(conventions.TOOL_ITEMS, '{"spans": {}, "relations": []}'))
    spans = _spans_to_write(document, page.text, WordOffsets(page.starts, page.ends), stored["spans"], losses)
    unchanged_ids = {span.id for span in spans if span.item}
    relations = [
        relation if {relation.source, relation.target} <= unchanged_ids else replace(relation, item={})
        for relation in _relations_to_write(document, stored["relations"], losses)
    ]
    fields = tool.write(Export(page.text, spans, relations), document, losses)
    if document.part or not (document.name_is_stem or name_in(document.metadata) == document.name):
        fields["doc_key"] = doc_key(document, losses)
    return fields


def _spans_to_write(
    document: Document, text: str, words: WordOffsets, stored: dict[str, Any], losses: Losses
) -> list[ToolSpan]:
    units = Utf16Offsets(text if document.conventions.get(conventions.OFFSETS) == conventions.UTF_16 else "")
    spans = []
    for markable in document.markables:
        label_attribute = markable.find_type_attribute() or _LABEL
        for name, value in markable.attributes.items():
            if name != label_attribute:
                losses.add(Aspect.ATTRIBUTES, f"{name}={value}")
        start, end = words.stretch(markable)
        quote, label = text[start:end], markable.attributes.get(label_attribute, "")
        if markable.id in stored and stored[markable.id][0] == [start, end]:
            _, start, end, item = stored[markable.id]
            spans.append(ToolSpan(markable.id, start, end, label, quote, item))
        else:
            start, end = units.to_units((start, end))
            spans.append(ToolSpan(markable.id, start, end, label or _NEW_SPAN_LABEL, quote))
    return spans


def _relations_to_write(document: Document, stored: list[Any], losses: Losses) -> list[ToolRelation]:
    """Returns a relation for each link, and further relations that connect the mentions of each chain."""
    originals = {key: (label, item) for key, label, item in stored}
    identity_label = next(
        (label for key, label, _ in stored if json.loads(key)[0] == LinkKind.ANTECEDENT), _NEW_RELATION_LABEL
    )
    links = []
    for link in document.links:
        source_chain, target_chain = (document.chain_of(document.markable(id)) for id in (link.source, link.target))
        if link.kind == LinkKind.ANTECEDENT and (link.label or source_chain is not target_chain):
            losses.add(Aspect.ANTECEDENTS, describe_link(document, link))
        else:
            links.append(link)
    relations = []
    for link in with_chain_pointers(document, links):
        label, item = originals.get(_key(link), (relation_label(link) or identity_label, {}))
        relations.append(ToolRelation(link.source, link.target, label, item))
    return relations
