"""Reads a CoNLL-U file as documents."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from operator import attrgetter
from typing import Any

from corefio.formats.conllu import comments
from corefio.formats.conllu.entity_fields import FIELDS_CONVENTION, IDS_CONVENTION
from corefio.formats.conllu.mentions import EntityMentions
from corefio.formats.conllu.misc import (
    COREFERENCE_KEYS,
    ENTITY,
    LINK_KINDS,
    MISC_CONVENTION,
    NO_SPACE,
    STANZA_CHAINS,
    Items,
    has_items,
    take_items,
    with_stanza_key,
)
from corefio.formats.conllu.notations import Notation, read_entities, read_stanza_chains, unknown_notation
from corefio.formats.conllu.table import ConlluTable, ZeroRow
from corefio.formats.toolkit.brackets import PairedBrackets
from corefio.formats.toolkit.columns import break_cycles, head_offsets, lemmas_with_marks, tokens_of
from corefio.formats.toolkit.nodes import Nodes
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.model import Document, MultiwordToken, Zero
from corefio.model.losses import Aspect, Losses
from corefio.model.record import unvalidated
from corefio.model.tokens import TRACE_TAG
from corefio.support.errors import unknown_name

NOTATION_OPTION = "notation"

_NEWDOC = re.compile(r"#[ \t]*newdoc(?=[ \t]*$|[ \t_]*id[ \t]*=)", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(rf"\ufeff*+(?!{_NEWDOC.pattern})#", _NEWDOC.flags)
_CONTENT = re.compile(r"[^\s\ufeff]")
_ZERO_FIELDS = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps")
_TEXT_COLUMNS = {
    "lemma": (2, Aspect.LEMMAS),
    "upos": (3, Aspect.UPOS),
    "xpos": (4, Aspect.XPOS),
    "feats": (5, Aspect.FEATURES),
    "deps": (8, Aspect.ENHANCED_DEPENDENCIES),
}


def split(source: Source) -> Iterator[Piece]:
    """Cuts the file at each `# newdoc`. The comments just above it go with it, and `global.Entity` stays in force.

    The data of each piece is a checksum of the first document, which shows the writer which documents share their ids.
    """
    number, fields, above, checksum = 0, "", "", 0
    held: Piece | None = None
    for line, section in source.sections(_NEWDOC):
        if held:
            yield held
            held = None
        line -= above.count("\n")
        text, above = _cut_last_comments(above + section)
        if _CONTENT.search(text):
            number += 1
            checksum = checksum or zlib.crc32(text.encode(errors="replace"))
            held = source.piece(text, line, number, fields, data=checksum)
            if not above:  # Otherwise the comments at its end are its own if no document follows.
                yield held
                held = None
            declared = comments.ENTITY_FIELDS.search(text)
            fields = declared[1] if declared else fields
        else:
            above = text + above
    if held:
        yield replace(held, text=held.text + above)
    elif _NEWDOC.search(above):
        yield source.piece(above, line, number + 1, fields)


def _cut_last_comments(text: str) -> tuple[str, str]:
    """Splits the text before the comments that end it."""
    cut = len(text)
    while cut and _COMMENT.match(text, start := text.rfind("\n", 0, cut - 1) + 1):
        cut = start
    return text[:cut], text[cut:]


def parse(piece: Piece, report: Report) -> Document:
    """Returns the document. It skips the model's validation, because parsing has checked the same facts."""
    table = ConlluTable(piece, report)
    header = table.header.get(comments.ENTITY_FIELDS) or piece.context
    keys = _coreference_keys(table, piece, report)
    misc, items = take_items(table.columns[9], *keys, NO_SPACE)
    zero_misc, zero_items = take_items((zero.cells[9] for zero in table.zeros), *keys)
    zeros = _zeros(table.zeros, zero_misc)
    nodes = Nodes(len(misc), zeros)
    space_after = [True] * len(misc)
    for word, _ in items[NO_SPACE]:
        space_after[word] = False
    multiword = _multiword_tokens(table, space_after, report)
    columns = _token_columns(table, misc, piece, report)
    by_node = {key: nodes.merged(items[key], zero_items[key]) for key in keys}
    paired, notation = _brackets(by_node, header, table, misc, report)
    report.layout = notation.description
    mentions = EntityMentions(paired, notation, nodes, report, table.line_of_node)
    name, part = table.header.get(comments.NEWDOC), int(table.header.get(comments.PART, 0))
    chains = mentions.chains()
    conventions = {FIELDS_CONVENTION: header} if header or paired.labels else {}
    # Other notations are rewritten as CorefUD's, so nothing of their spelling is kept.
    if not paired.labels or (header and ENTITY in keys and not notation.id_index):
        conventions[IDS_CONVENTION] = " ".join([f"{piece.data or 0:08x}", *map(attrgetter("id"), chains)])
        conventions[comments.OPENING_CONVENTION] = json.dumps(table.opening, ensure_ascii=False)
        if piece.wants(Aspect.MISC) and (paired.labels or items[NO_SPACE]):
            conventions[MISC_CONVENTION] = "\t".join([*table.columns[9], *(zero.cells[9] for zero in table.zeros)])
    document = Document.model_construct(
        name=(name.removesuffix(f"_{part}") if part and name else name) or piece.default_name,
        part=part,
        name_is_stem=not name,
        language=table.header.get(comments.LANGUAGE),
        tokens=tokens_of(**columns, speaker=table.speakers, space_after=space_after),
        sentences=table.sentences,
        multiword_tokens=multiword,
        zeros=zeros,
        markables=mentions.markables(piece),
        chains=chains,
        links=mentions.links({key: by_node[key] for key in LINK_KINDS if key in by_node}),
        layers={},
        metadata={},
        conventions=conventions,
    )
    if report.unread is not None:
        mentions.count_unread(document, report.unread)
    return document


def _coreference_keys(table: ConlluTable, piece: Piece, report: Report) -> tuple[str, ...]:
    """Returns the keys of MISC that hold the coreference. If Stanza has run on an annotated file, the user chooses."""
    chosen = piece.source.options.get(NOTATION_OPTION)
    if chosen not in (None, "entity", "stanza"):
        raise unknown_name("notation", chosen or "", ("entity", "stanza"))
    if chosen == "stanza" or ENTITY not in piece.text:
        table.columns[9] = with_stanza_key(table.columns[9])
    cells = [*table.columns[9], *(zero.cells[9] for zero in table.zeros)]
    if chosen or not has_items(cells, STANZA_CHAINS):
        return (STANZA_CHAINS,) if chosen == "stanza" else COREFERENCE_KEYS
    if not has_items(cells, ENTITY):
        return (STANZA_CHAINS,)
    cause = "MISC has both Entity and Stanza's coref_chains, and the mentions are read from Entity"
    remedy = f"choose with --read-option {NOTATION_OPTION}=entity or {NOTATION_OPTION}=stanza"
    report.warn(piece.line_at(piece.text.find(STANZA_CHAINS)), cause, remedy)
    return COREFERENCE_KEYS


def _brackets(
    items: dict[str, Items], header: str, table: ConlluTable, misc: Sequence[str], report: Report
) -> tuple[PairedBrackets, Notation]:
    if items.get(ENTITY):
        return read_entities(items[ENTITY], header, report, table.line_of_node)
    if items.get(STANZA_CHAINS):
        return read_stanza_chains(items[STANZA_CHAINS], report, table.line_of_node)
    if found := unknown_notation(misc) or unknown_notation(table.columns[8]):
        cause = f"no mentions are read, though {found[1]!r} looks like coreference in an unknown notation"
        remedy = "rewrite it as CorefUD's Entity" if "=" in found[1] else "read such brackets with --from conll"
        report.warn(table.line_of(found[0]), cause, remedy)
    return PairedBrackets(), Notation("", ())


def _token_columns(table: ConlluTable, misc: list[str], piece: Piece, report: Report) -> dict[str, Any]:
    """Returns the columns that the job uses. If the job writes a file, the other columns are counted as lost."""
    forms, unread = table.columns[1], report.unread
    columns: dict[str, Any] = {"form": tuple(forms)}
    for name, (index, aspect) in _TEXT_COLUMNS.items():
        cells = table.columns[index]
        # The lemma of the word `_` may be `_`. Only building the column shows whether it is.
        if piece.wants(aspect) or (name == "lemma" and unread is not None and "_" in forms):
            columns[name] = _column(cells)
        elif unread is not None:
            _count(cells, aspect, unread)
    if "lemma" in columns:
        columns["lemma"] = lemmas_with_marks(columns["lemma"], forms, "_")
    if piece.wants(Aspect.MISC):
        columns["misc"] = tuple(misc)
    elif unread is not None:
        unread.add(Aspect.MISC, next(filter(None, misc), ""), len(misc) - misc.count(""))
    relations = table.columns[7]
    if piece.wants(Aspect.DEPENDENCIES) or (unread is not None and ("_" in relations or "" in relations)):
        columns.update(head=_heads(table.columns[6], table, report), deprel=_column(relations))
    elif unread is not None and forms:
        unread.add(Aspect.DEPENDENCIES, f"{forms[0]} ({relations[0]})", len(forms))
    return columns


def _column(cells: list[str]) -> tuple[str, ...]:
    return tuple([cell if cell != "_" else "" for cell in cells] if "_" in cells else cells)


def _count(cells: list[str], aspect: Aspect, losses: Losses) -> None:
    if count := len(cells) - cells.count("_") - (0 if all(cells) else cells.count("")):
        losses.add(aspect, next(cell for cell in cells if cell not in ("", "_")), count)


def _heads(cells: Sequence[str], table: ConlluTable, report: Report) -> tuple[int | None, ...]:
    def fault(word: int, cause: str) -> None:
        report.error(table.line_of(word), cause, "correct the HEAD column, or write _ in it")

    if cells.count("_") == len(cells):
        return (None,) * len(cells)
    offsets = head_offsets(cells, table.sentences, fault)
    break_cycles(offsets, fault)
    return tuple(offsets)


def _zeros(rows: Sequence[ZeroRow], misc: Sequence[str]) -> tuple[Zero, ...]:
    if not rows:
        return ()
    positions, sentences, ordinals, _, cells = zip(*rows, strict=True)
    fields = {name: _column([row[index] for row in cells]) for index, name in enumerate(_ZERO_FIELDS, 1)}
    kinds = ["trace" if tag == TRACE_TAG else "empty" for tag in fields["xpos"]]
    location = {"position": positions, "sentence": sentences, "ordinal": ordinals}
    return unvalidated(Zero, len(rows), kind=kinds, misc=misc, **location, **fields)


def _multiword_tokens(table: ConlluTable, space_after: list[bool], report: Report) -> tuple[MultiwordToken, ...]:
    """Returns the multiword tokens, and sets the spacing of their words. Words that spell the token get no spaces."""
    rows, forms = table.ranges, table.columns[1]
    misc, items = take_items((row.cells[9] for row in rows), *COREFERENCE_KEYS, NO_SPACE)
    for index, _ in (item for key in COREFERENCE_KEYS for item in items[key]):
        report.error(rows[index].line, "a multiword token's row has coreference", "move it to the token's words")
    for index, _ in items[NO_SPACE]:
        space_after[rows[index].end - 1] = False
    for start, end, _, cells in rows:
        if others := {*cells[2:5], *cells[6:9]} - {"_", ""}:
            report.passed_over(Aspect.MULTIWORD_TOKENS, f"{min(others)} in the row of {cells[1]}")
        if "".join(forms[start:end]) == cells[1]:
            space_after[start : end - 1] = repeat(False, end - 1 - start)
    return unvalidated(
        MultiwordToken,
        len(rows),
        start=[row.start for row in rows],
        end=[row.end for row in rows],
        form=[row.cells[1] for row in rows],
        feats=_column([row.cells[5] for row in rows]),
        misc=misc,
    )
