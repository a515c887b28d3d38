"""CoNLL-U's rows and comments. The coreference in MISC is read by `entities`."""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

from corefio.formats.conllu import comments
from corefio.formats.conllu.entities import read_coreference
from corefio.formats.conllu.misc import Misc
from corefio.formats.conllu.nodes import Nodes
from corefio.formats.conllu.table import Table, ZeroRow
from corefio.formats.toolkit.columns import break_cycles, head_offsets, lemmas_with_marks
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.model import Document, MultiwordToken, Zero, unchecked

_NEWDOC = re.compile(r"#[ \t]*newdoc(?=[ \t]*$|[ \t_]*id[ \t]*=)", re.IGNORECASE | re.MULTILINE)
_ZERO_FIELDS = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps")


def split(source: Source) -> Iterator[Piece]:
    """Cut at each `# newdoc`. The comments just above it belong to its sentence, and `global.Entity` holds on."""
    number, fields, above = 0, "", ""
    for line, section in source.sections(_NEWDOC):
        line -= above.count("\n")
        text, above = _less_last_comments(above + section)
        if text.strip():
            number += 1
            yield source.piece(text, line, number, fields)
            declared = comments.ENTITY_FIELDS.search(text)
            fields = declared[1] if declared else fields
        else:
            above = text + above
    if _NEWDOC.search(above):
        yield source.piece(above, line, number + 1, fields)


def _less_last_comments(text: str) -> tuple[str, str]:
    cut = len(text)
    while cut and text[start := text.rfind("\n", 0, cut - 1) + 1] == "#" and not _NEWDOC.match(text, start):
        cut = start
    return text[:cut], text[cut:]


def parse(piece: Piece, report: Report) -> Document:
    table = Table(piece, report)
    fields = table.header.get(comments.ENTITY_FIELDS) or piece.context
    _, forms, lemmas, upos, xpos, feats, heads, relations, deps, cells = table.columns
    misc, zero_misc = Misc(cells), Misc(zero.cells[9] for zero in table.zeros)
    entities, links = misc.take_entities(), misc.take_links()
    zero_entities, zero_links = zero_misc.take_entities(), zero_misc.take_links()
    zeros = tuple(map(_zero, table.zeros, zero_misc.rest()))
    nodes = Nodes(len(forms), zeros)
    space_after = [True] * len(forms)
    for word in misc.take_no_space():
        space_after[word] = False
    multiword = _multiword_tokens(table, space_after, report)
    offsets = _heads(heads, table, report)
    entities, links = nodes.merged(entities, zero_entities), nodes.merged(links, zero_links)
    coreference = read_coreference(entities, links, nodes, fields, report, table.line_of_node)
    tokens = unchecked.tokens(
        form=tuple(forms),
        lemma=lemmas_with_marks(_column(lemmas), forms, "_"),
        upos=_column(upos),
        xpos=_column(xpos),
        feats=_column(feats),
        head=offsets,
        deprel=_column(relations),
        deps=_column(deps),
        misc=misc.rest(),
        speaker=tuple(table.speakers),
        space_after=tuple(space_after),
    )
    name, part = table.header.get(comments.NEWDOC), int(table.header.get(comments.PART, 0))
    return Document.model_construct(
        name=(name.removesuffix(f"_{part}") if part and name else name) or piece.default_name,
        part=part,
        name_is_stem=not name,
        language=table.header.get(comments.LANGUAGE),
        tokens=tokens,
        sentences=table.sentences,
        multiword_tokens=multiword,
        zeros=zeros,
        layers={},
        metadata={},
        conventions={comments.FIELDS_CONVENTION: fields} if fields else {},
        **coreference,
    )


def _column(cells: list[str]) -> tuple[str, ...]:
    return tuple([cell if cell != "_" else "" for cell in cells])


def _heads(cells: Sequence[str], table: Table, report: Report) -> tuple[int | None, ...]:
    def fault(word: int, cause: str) -> None:
        report.error(table.line_of(word), cause, "correct the HEAD column, or write _ in it")

    if cells.count("_") == len(cells):
        return (None,) * len(cells)
    offsets = head_offsets(cells, table.sentences, fault)
    break_cycles(offsets, fault)
    return tuple(offsets)


def _zero(row: ZeroRow, misc: str) -> Zero:
    fields: dict[str, Any] = dict(zip(_ZERO_FIELDS, _column(row.cells[1:9]), strict=True))
    fields["kind"] = "trace" if fields["xpos"] == comments.TRACE_TAG else "empty"
    return Zero(row.position, row.sentence, ordinal=row.ordinal, misc=misc, **fields)


def _multiword_tokens(table: Table, space_after: list[bool], report: Report) -> tuple[MultiwordToken, ...]:
    """A token's spacing goes to its words: none between those that spell it together."""
    rows, forms = table.ranges, table.columns[1]
    misc = Misc(row.cells[9] for row in rows)
    for place, _ in misc.take_entities() + misc.take_links():
        report.error(rows[place].line, "a multiword token's row has coreference", "move it to the token's words")
    for place in misc.take_no_space():
        space_after[rows[place].end - 1] = False
    for start, end, _, cells in rows:
        if "".join(forms[start:end]) == cells[1]:
            space_after[start : end - 1] = repeat(False, end - 1 - start)
    return unchecked.records(
        MultiwordToken,
        len(rows),
        start=[row.start for row in rows],
        end=[row.end for row in rows],
        form=[row.cells[1] for row in rows],
        feats=_column([row.cells[5] for row in rows]),
        misc=misc.rest(),
    )
