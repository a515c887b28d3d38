"""From a table of cells to a document."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from corefio.formats.conll.brackets import BLANK, LabelledSpan, UnbalancedError, read_mentions, read_spans, read_tree
from corefio.formats.conll.layouts import Layout, find_layout
from corefio.formats.conll.table import BEGIN, Table, read_table
from corefio.formats.toolkit.columns import (
    Cells,
    break_cycles,
    chains_of,
    head_offsets,
    lemmas_with_marks,
    markable_ids,
)
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.model import (
    ARGUMENTS,
    NAMED_ENTITIES,
    Annotation,
    Document,
    Markable,
    MultiwordToken,
    Sentence,
    Span,
    Tokens,
    Tree,
    unchecked,
)
from corefio.text.treebank_escapes import unescape

HEADER_CONVENTION = "conll.header"
SPELLINGS_CONVENTION = "conll.spellings"

_HEADER = re.compile(
    r"\((.*)\)\s*(?:;\s*)?(?:part\s*(\d{1,9})|[^()]*)|(.*?)\s*(?:;\s*(?:part\s*(\d{1,9}))?)?", re.IGNORECASE
)
_ROW = re.compile(r"^[ \t\ufeff]*[^#\s\ufeff]", re.MULTILINE)
_LONGEST_HEADER = 2000
_SILENT = BLANK | {"*"}


def split(source: Source) -> Iterator[Piece]:
    sections = ((line, text) for line, text in source.sections(BEGIN) if BEGIN.match(text) or _ROW.search(text))
    for number, (line, text) in enumerate(sections, 1):
        yield source.piece(text, line, number)


def name_and_part(header: str) -> tuple[str, int]:
    """From what follows `#begin document`. The name is "" if the header gives none of use."""
    found = _HEADER.fullmatch(header.strip()) if len(header) < _LONGEST_HEADER else None
    name, part = (found[1] or found[3] or "", int(found[2] or found[4] or 0)) if found else (header, 0)
    return name.strip() if name.strip("_ ") else "", part


def parse(piece: Piece, report: Report) -> Document:
    table = read_table(piece, report)
    report.check()
    name, part = name_and_part(table.header or "")
    fields = _Columns(table, report).fields() if table.rows else {"conventions": {}}
    fields["conventions"][HEADER_CONVENTION] = table.header or ""
    return Document(name=name or piece.default_name, part=part, name_is_stem=not name, **fields)


class _Columns:
    def __init__(self, table: Table, report: Report) -> None:
        self.table, self.report = table, report
        self.columns: list[tuple[str, ...]] = list(zip(*table.rows, strict=False))
        self.layout: Layout = find_layout(table, self.columns, report)
        self.cells = Cells(*BLANK)
        self.parse_bit = self._bracket_column(self.layout.parse_bit)
        self.entities = next(filter(None, map(self._bracket_column, self.layout.entities)), None)

    def fields(self) -> dict[str, Any]:
        table, layout = self.table, self.layout
        mentions = read_mentions([row[-1] for row in table.rows], table.lines, self.report)
        self.report.check()
        written = self.columns[layout.word] if len(self.columns) > 1 else ("_",) * len(table.rows)
        escaped = {word: plain for word in set(written) if (plain := unescape(word)) != word}
        forms = Cells()
        forms.update(escaped)
        spellings = {plain: word for word, plain in sorted(escaped.items())}
        layers = {NAMED_ENTITIES: self._entities(), ARGUMENTS: self._arguments()}
        return {
            "tokens": self._tokens(forms.column(written)),
            "sentences": table.sentences,
            "multiword_tokens": self._multiword_tokens(),
            "trees": [self._tree(sentence) for sentence in table.sentences] if self.parse_bit else (),
            "layers": {name: annotations for name, annotations in layers.items() if annotations},
            "conventions": {SPELLINGS_CONVENTION: json.dumps(spellings)} if spellings else {},
            **_coreference(mentions),
        }

    def _has(self, place: int) -> bool:
        """Whether the column says anything."""
        return not _SILENT.issuperset(self.columns[place])

    def _bracket_column(self, place: int | None) -> int | None:
        """The place, if the column has brackets. A look-alike may have something else there, such as `B-PER`."""
        return place if place is not None and _has_brackets(set(self.columns[place])) else None

    def _tokens(self, forms: tuple[str, ...]) -> Tokens:
        chosen = {}
        for name, places in self.layout.columns.items():
            if filled := [place for place in places if not BLANK.issuperset(self.columns[place])]:
                chosen[name] = filled[0]
        columns: dict[str, Any] = {name: self.cells.column(self.columns[place]) for name, place in chosen.items()}
        if "lemma" in columns:
            columns["lemma"] = lemmas_with_marks(columns["lemma"], forms, "-_")
        if "head" in columns:
            columns["head"] = head_offsets(columns["head"], self.table.sentences, self._bad_head)
            break_cycles(columns["head"], self._bad_head)
        columns["misc"] = self._misc(columns.get("misc"), {*chosen.values(), self.parse_bit, self.entities})
        return Tokens(form=forms, **columns)

    def _misc(self, misc: Sequence[str] | None, used: set[int | None]) -> Sequence[str] | None:
        """Columns that mean nothing to us go into MISC, so that they are carried along or reported as lost."""
        rows, columns = self.table.rows, self.columns
        unread = [place for place in range(self.layout.word + 1, max(map(len, rows)) - 1) if place not in used]
        unread = [at for at in unread if at >= len(columns) or (self._has(at) and columns[at] != columns[at - 1])]
        unread = [place for place in unread if not self._is_argument_column(place)]
        if not unread:
            return misc
        return [
            "|".join(
                [own] * bool(own)
                + [
                    f"Column{place + 1}={row[place].replace('|', '%7C')}"
                    for place in unread
                    if place < len(row) - 1 and row[place] not in _SILENT
                ]
            )
            for own, row in zip(misc or [""] * len(rows), rows, strict=True)
        ]

    def _is_argument_column(self, place: int) -> bool:
        first, rows = self.layout.arguments, self.table.rows
        return (
            first is not None and place >= first and _has_brackets(row[place] for row in rows if place + 1 < len(row))
        )

    def _multiword_tokens(self) -> list[MultiwordToken]:
        tokens = []
        for start, row in self.table.ranges.items():
            first, last = map(int, row[0].split("-"))
            if len(row) > 2 and row[-1] not in BLANK:
                line = self.table.lines[min(start, len(self.table.lines) - 1)] - 1
                self.report.error(line, "a multiword token's row has coreference", "move it to the token's words")
            tokens.append(MultiwordToken(start, start + last - first + 1, "".join(row[1:2])))
        return tokens

    def _tree(self, sentence: Sentence) -> Tree | None:
        bits = self.columns[self.parse_bit or 0][sentence.start : sentence.end]
        line = self.table.lines[min(sentence.start, len(self.table.lines) - 1)]
        try:
            tree = read_tree(bits)
        except ValueError:
            self.report.warn(line, "this sentence's parse bits make no tree, and are left out", "balance the brackets")
            return None
        if tree and tree.brackets.count("(") > MAX_NESTING and tree.depth > MAX_NESTING:
            raise self.report.fatal(line, f"the tree is nested more than {MAX_NESTING} deep", "flatten it")
        return tree

    def _entities(self) -> list[Annotation]:
        spans = self._spans(self.columns[self.entities], 0, "named entities") if self.entities else []
        return [Annotation((Span(start, end),), label) for start, end, label in spans]

    def _arguments(self) -> list[Annotation]:
        first, rows = self.layout.arguments, self.table.rows
        if first is None or (
            max(map(len, rows)) == len(self.columns) and not any(map(self._has, range(first, len(self.columns) - 1)))
        ):
            return []
        return [
            Annotation((Span(start, end),), label, attributes={"predicate": str(predicate)})
            for sentence in self.table.sentences
            for predicate, cells in enumerate(
                zip(*(row[first:-1] for row in rows[sentence.start : sentence.end]), strict=False)
            )
            for start, end, label in self._spans(cells, sentence.start, "a predicate's arguments")
        ]

    def _spans(self, cells: Sequence[str], offset: int, what: str) -> list[LabelledSpan]:
        try:
            return [(offset + start, offset + end, label) for start, end, label in read_spans(cells)]
        except UnbalancedError as error:
            cause = f"the brackets of {what} do not balance, so that column is left out"
            self.report.warn(self.table.lines[offset + error.place], cause, "write (X* and *), or (X) for one word")
            return []

    def _bad_head(self, word: int, cause: str) -> None:
        self.report.warn(self.table.lines[word], f"{cause}; it is left out", "correct the head column")


def _has_brackets(cells: Iterable[str]) -> bool:
    return any(len(cell) > 1 and ("(" in cell or ")" in cell) for cell in cells)


def _coreference(mentions: list[LabelledSpan]) -> dict[str, Any]:
    """A label that is more than a number says something, such as GUM's entity type, so it is kept as an attribute."""
    starts, ends, labels = zip(*mentions, strict=True) if mentions else ((), (), ())
    ids = markable_ids(len(mentions))
    attributes = [{} if label.isdecimal() else {"label": label} for label in labels]
    spans = zip(unchecked.spans(starts, ends))
    markables = unchecked.records(Markable, len(ids), id=ids, spans=spans, attributes=attributes)
    return {"markables": markables, "chains": chains_of(labels, ids)}
