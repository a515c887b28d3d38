"""Turns a table of cells into a document."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from corefio.formats.conll.brackets import (
    BLANK,
    LabelledSpan,
    UnbalancedError,
    flat_bits,
    read_mentions,
    read_spans,
    read_tree,
)
from corefio.formats.conll.kinds import Column
from corefio.formats.conll.layouts import COLUMNS_OPTION, LAST, find_layout
from corefio.formats.conll.table import BEGIN, SPACE_MARK, ConllTable, break_sentences, name_and_part, read_table
from corefio.formats.toolkit.brackets import PairedBrackets
from corefio.formats.toolkit.columns import (
    Cells,
    break_cycles,
    chains_of,
    head_offsets,
    lemmas_with_marks,
    markable_ids,
    spans_from,
    tokens_of,
)
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.readback import LastRead
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.language.treebank_escapes import unescape
from corefio.model import (
    ARGUMENTS,
    ENTITY_TYPE,
    NAMED_ENTITIES,
    Annotation,
    Document,
    Markable,
    MultiwordToken,
    Sentence,
    Span,
    Tokens,
    Tree,
    joined,
)
from corefio.model.losses import COLUMN_ASPECTS, Aspect
from corefio.model.record import unvalidated

HEADER_CONVENTION = "conll.header"
SPELLINGS_CONVENTION = "conll.spellings"
PARTS_CONVENTION = "conll.parts"
"""The part column of each sentence, separated by spaces. It is recorded only if it differs from the header."""
SPACES_CONVENTION = "conll.spaces"
"""Present if a file in the standard layout had spaces within its cells."""
SOURCE_CONVENTION = "conll.source"
"""The lines that the document was read from, so that they can be written back as they were."""
COLUMNS_CONVENTION = "conll.columns"
"""The read option `columns`, if the user gave it. The source cannot be read again without it."""
LABEL = "label"
"""The attribute that repeats the label of a mention's chain, if that is not a number."""

_ROW = re.compile(r"^[ \t\ufeff]*[^#\s\ufeff]", re.MULTILINE)
_COMMENT = re.compile(r"^#(?![ \t]*(?:begin|end)[ \t]+document).*", re.MULTILINE | re.IGNORECASE)
_GUM_LABEL = re.compile(r"(person|place|organization|object|event|time|substance|animal|plant|abstract|quantity)-\d")
_PIECE_LABEL = re.compile(r"\d+[a-z]*")
_SAYS_NOTHING = BLANK | {"*"}
LAST_READ: "LastRead[tuple[TableReader, Document]]" = LastRead()


def split(source: Source) -> Iterator[Piece]:
    """Yields a piece for each document. Comments before the first one belong to it."""
    line, number, above = 1, 0, ""
    for _, section in source.sections(BEGIN, newline=""):
        text = above + _with_plain_line_ends(section)
        if BEGIN.search(text) or _ROW.search(text):
            number += 1
            yield source.piece(text, line, number)
            line, above = line + text.count("\n"), ""
        else:
            above = text


def _with_plain_line_ends(text: str) -> str:
    """Returns the text with LF at its line ends. Where lines end in LF, a lone CR is a space between columns."""
    if "\r" not in text:
        return text
    return re.sub("\r+\n", "\n", text) if "\n" in text else text.replace("\r", "\n")


def parse(piece: Piece, report: Report) -> Document:
    table = read_table(piece, report)
    report.check()
    name, part = name_and_part(table.header or "")
    reader = TableReader(table, piece, report) if table.lines else None
    fields = reader.fields(part) if reader else {"conventions": {}}
    fields["conventions"][HEADER_CONVENTION] = table.header or ""
    if not reader and (comments := _COMMENT.findall(piece.text)):
        report.passed_over(Aspect.COMMENTS, comments[0], len(comments))
    document = Document(name=name or piece.default_name, part=part, name_is_stem=not name, **fields)
    if reader and SOURCE_CONVENTION in document.conventions:
        LAST_READ.put((piece.text, piece.source.options.get(COLUMNS_OPTION, "")), (reader, document))
    return document


class TableReader:
    def __init__(self, table: ConllTable, piece: Piece, report: Report) -> None:
        self.table, self.piece, self.report, self.columns = table, piece, report, table.columns
        self.layout = find_layout(table, piece.source.options.get(COLUMNS_OPTION, ""), report)
        report.layout = str(self.layout)
        break_sentences(table, self.layout.word)
        # A file without coreference has had its warning, and a header would not help it.
        if table.header is None and self.layout.coreference is not None:
            cause = "there is no #begin document, so the rows are read as one document"
            report.warn(piece.line, cause, "add that line")
        cells = () if self.layout.coreference is None else self.columns[self.layout.coreference].cells
        self.mentions = read_mentions(cells, table.lines, report)
        report.check()

    def _wants(self, aspect: Aspect) -> bool:
        """Returns whether to build a layer. A layer that the job does not use is still built to count its loss."""
        return self.piece.wants(aspect) or self.report.unread is not None

    def fields(self, part: int) -> dict[str, Any]:
        table, layout = self.table, self.layout
        words = self.columns[layout.word]
        escaped = {word: plain for word in words.values if (plain := unescape(word)) != word}
        forms = Cells()
        forms.update(escaped)
        conventions = {PARTS_CONVENTION: self._parts(part)}
        if escaped:
            conventions[SPELLINGS_CONVENTION] = json.dumps({plain: word for word, plain in sorted(escaped.items())})
        if layout.is_standard and self._has_spaces():
            conventions[SPACES_CONVENTION] = "kept"
        if self.piece.source.uses is None or self.report.unread is not None:  # The job may write the document.
            conventions[SOURCE_CONVENTION] = self.piece.text
            conventions[COLUMNS_CONVENTION] = self.piece.source.options.get(COLUMNS_OPTION, "")
        layers = {
            NAMED_ENTITIES: self._entities() if self._wants(Aspect.NAMED_ENTITIES) else [],
            ARGUMENTS: self._arguments() if self._wants(Aspect.ARGUMENTS) else [],
        }
        return {
            "tokens": self._tokens(forms.column(words.cells) if len(self.columns) > 1 else ("_",) * len(table.lines)),
            "sentences": table.sentences,
            "multiword_tokens": self._multiword_tokens(),
            "trees": self._trees() if self._wants(Aspect.TREES) else (),
            "layers": {name: annotations for name, annotations in layers.items() if annotations},
            "conventions": {key: value for key, value in conventions.items() if value},
            **_coreference(self.mentions),
        }

    def _has_spaces(self) -> bool:
        columns = self.columns[self.layout.word : -1]
        return SPACE_MARK not in self.piece.text and any(" " in "".join(column.values) for column in columns)

    @cached_property
    def _part_column(self) -> int | None:
        """Returns the index of the part column, if rows start with name, part, number and word."""
        index = self.layout.word - 2
        if index < 1 or not (self.columns[index].is_number and self.columns[index + 1].is_number):
            return None
        if any(len(column.values) > 1 for column in self.columns[:index]):
            return None
        column = self.columns[index]
        if len(column.values) == 1:
            return index
        cells_by_sentence = (column.cells[sentence.start : sentence.end] for sentence in self.table.sentences)
        return index if all(len(set(cells)) == 1 for cells in cells_by_sentence) else None

    def _parts(self, part: int) -> str:
        """Returns the part column if it differs from the header. It may hold OntoNotes' -1, or sentence numbers."""
        if self._part_column is None or set(map(int, self.columns[self._part_column].values)) == {part}:
            return ""
        sentences = self.table.sentences
        cells = [self.columns[self._part_column].cells[sentence.start] for sentence in sentences]
        if set(cells) != {"-1"} and not (len(cells) > 1 and self._numbers_sentences(self._part_column)):
            first = next(index for index, cell in enumerate(cells) if int(cell) != part)
            cause = f"the part column says {cells[first]}, but the rows are read as part {part}, as the header says"
            remedy = "start each part with its own `#begin document (NAME); part N`"
            self.report.warn(self.table.lines[sentences[first].start], cause, remedy)
        return " ".join(cells)

    def _numbers_sentences(self, index: int) -> bool:
        column = self.columns[index]
        if not column.is_number:
            return False
        numbers = [
            number for number, sentence in enumerate(self.table.sentences) for _ in range(sentence.start, sentence.end)
        ]
        return len({int(cell) - number for cell, number in zip(column.cells, numbers, strict=True)}) == 1

    def _filled_column(self, role: str) -> int | None:
        return next((index for index in self.layout.roles.get(role, ()) if not self.columns[index].is_blank), None)

    def _bracket_column(self, role: str) -> int | None:
        """Returns the column of this role if it has brackets. Some corpora have tags such as `B-PER` there instead."""
        return next((index for index in self.layout.roles.get(role, ()) if self.columns[index].has_brackets), None)

    def _tokens(self, forms: tuple[str, ...]) -> Tokens:
        chosen = {name: self._filled_column(name) for name in COLUMN_ASPECTS}
        cells = Cells(*BLANK)
        columns: dict[str, Any] = {
            name: cells.column(self.columns[index].cells)
            for name, index in chosen.items()
            if index is not None and self._wants(COLUMN_ASPECTS[name])
        }
        if "lemma" in columns:
            columns["lemma"] = lemmas_with_marks(columns["lemma"], forms, "-_")
        if "head" in columns:
            columns["head"] = head_offsets(columns["head"], self.table.sentences, self._bad_head)
            break_cycles(columns["head"], self._bad_head)
        if self._wants(Aspect.MISC):
            used = {*chosen.values(), self._bracket_column("tree"), self._bracket_column("entities"), self._part_column}
            columns["misc"] = self._misc(columns.get("misc"), {*used, self.layout.word, self.layout.coreference})
        return tokens_of(form=forms, **columns)

    def _misc(self, misc: Sequence[str] | None, used: set[int | None]) -> Sequence[str] | None:
        """Returns MISC with an item for each column without a role, so that it is kept or reported as lost."""
        stop = -1 if self.layout.coreference == LAST else None
        candidates = (index for index in range(self.table.width)[:stop] if index not in used)
        unknown = [
            index for index in candidates if self._has_information(index) and not self._is_argument_column(index)
        ]
        if not unknown:
            return misc
        column = []
        for cell, row in zip(misc or [""] * len(self.table.rows), self.table.rows, strict=True):
            width = len(row[:stop])
            filled = [index for index in unknown if index < width and row[index] not in _SAYS_NOTHING]
            items = [f"Column{index + 1}={row[index].replace('|', '%7C')}" for index in filled]
            column.append("|".join([cell, *items] if cell else items))
        return column

    def _has_information(self, index: int) -> bool:
        """Returns whether a column holds more than blanks, a copy of its neighbour, a name or a counter."""
        if index >= len(self.columns) - 1:
            return True
        column = self.columns[index]
        if column.values <= _SAYS_NOTHING or (index and column.cells == self.columns[index - 1].cells):
            return False
        if index > self.layout.word and self.layout.word:
            return True
        is_name = index < self.layout.word and len(column.values) == 1
        is_word_number = (index == self.layout.word - 1 and column.is_number) or column.counts_words
        return not (is_name or is_word_number or self._numbers_sentences(index))

    def _is_argument_column(self, index: int) -> bool:
        first = self.layout.roles.get("arguments")
        cells = (row[index] for row in self.table.rows if index + 1 < len(row))
        return bool(first and index >= first[0]) and Column(list(cells), ()).has_brackets

    def _multiword_tokens(self) -> list[MultiwordToken]:
        tokens = []
        for start, row in self.table.ranges.items():
            first, last = map(int, row[0].split("-"))
            if len(row) > 2 and row[-1] not in BLANK:
                line = self.table.lines[min(start, len(self.table.lines) - 1)] - 1
                self.report.error(line, "a multiword token's row has coreference", "move it to the token's words")
            if others := [cell for cell in row[2:-1] if cell not in _SAYS_NOTHING and not cell.isdecimal()]:
                self.report.passed_over(Aspect.MULTIWORD_TOKENS, f"{others[0]} in the row of {row[1]}")
            tokens.append(MultiwordToken(start, start + last - first + 1, "".join(row[1:2])))
        return tokens

    def _trees(self) -> list[Tree | None]:
        """Returns the trees. A flat `(TOP*` … `*)` means no tree, except for a single word in a parsed document."""
        if (index := self._bracket_column("tree")) is None:
            return []
        all_bits = [list(self.columns[index].cells[sentence.start : sentence.end]) for sentence in self.table.sentences]
        if all(bits == flat_bits(len(bits)) for bits in all_bits):
            return []
        return [
            None if len(bits) > 1 and bits == flat_bits(len(bits)) else self._tree(bits, sentence)
            for bits, sentence in zip(all_bits, self.table.sentences, strict=True)
        ]

    def _tree(self, bits: Sequence[str], sentence: Sentence) -> Tree | None:
        line = self.table.lines[min(sentence.start, len(self.table.lines) - 1)]
        try:
            tree = read_tree(bits)
        except ValueError:
            self.report.warn(
                line, "this sentence's parse bits do not form a tree, so they are left out", "balance the brackets"
            )
            self.report.passed_over(Aspect.TREES, "".join(bits))
            return None
        if tree and tree.brackets.count("(") > MAX_NESTING and tree.depth > MAX_NESTING:
            raise self.report.fatal(line, f"the tree is nested more than {MAX_NESTING} deep", "flatten it")
        return tree

    def _entities(self) -> list[Annotation]:
        index = self._bracket_column("entities")
        spans = [] if index is None else self._spans(self.columns[index].cells, 0, Aspect.NAMED_ENTITIES)
        return [Annotation((Span(start, end),), label) for start, end, label in spans]

    def _arguments(self) -> list[Annotation]:
        if not (roles := self.layout.roles.get("arguments")):
            return []
        first = roles[0]
        if self.table.width == len(self.columns) and all(
            column.values <= _SAYS_NOTHING for column in self.columns[first:-1]
        ):
            return []
        return [
            Annotation((Span(start, end),), label, attributes={"predicate": str(predicate)})
            for sentence in self.table.sentences
            for predicate, cells in enumerate(
                zip(*(row[first:-1] for row in self.table.rows[sentence.start : sentence.end]), strict=False)
            )
            for start, end, label in self._spans(cells, sentence.start, Aspect.ARGUMENTS)
        ]

    def _spans(self, cells: Sequence[str], offset: int, what: Aspect) -> list[LabelledSpan]:
        try:
            return [(offset + start, offset + end, label) for start, end, label in read_spans(cells)]
        except UnbalancedError as error:
            cause = f"the brackets of {what} do not balance, so that column is left out"
            self.report.warn(self.table.lines[offset + error.row], cause, "write (X* and *), or (X) for one word")
            self.report.passed_over(what, cells[error.row], "".join(cells).count("(") or 1)
            return []

    def _bad_head(self, word: int, cause: str) -> None:
        self.report.warn(self.table.lines[word], f"{cause}; it is left out", "correct the head column")
        self.report.passed_over(Aspect.DEPENDENCIES, cause)


def label_attributes(label: str) -> dict[str, str]:
    """Returns the attributes that a chain's label gives its mentions. GUM's labels start with the entity type."""
    found = _GUM_LABEL.match(label)
    return {LABEL: label, ENTITY_TYPE: found[1]} if found else {LABEL: label}


def _coreference(mentions: PairedBrackets) -> dict[str, Any]:
    """Returns the markables and chains. A label that is not a number, such as GUM's, becomes an attribute."""
    labels, ids = mentions.labels, markable_ids(len(mentions.labels))
    spans: list[tuple[Span, ...]] = list(zip(spans_from(mentions.starts, mentions.ends)))
    distinct = set(labels)
    if not all(map(str.isdecimal, distinct)) and all(map(_PIECE_LABEL.fullmatch, distinct)):
        labels, spans = _joined_pieces(labels, spans)
        ids = ids[: len(labels)]
    attributes = [{} if label.isdecimal() else label_attributes(label) for label in labels]
    markables = unvalidated(Markable, len(ids), id=ids, spans=spans, attributes=attributes)
    return {"markables": markables, "chains": chains_of(labels, ids)}


def _joined_pieces(labels: Sequence[str], spans: Sequence[Sequence[Span]]) -> tuple[list[str], list[tuple[Span, ...]]]:
    """Returns the mentions in CRAFT's notation, where all pieces labelled `1a` are one mention of chain 1."""
    pieces: dict[tuple[str, int], list[tuple[int, int]]] = {}
    for index, (label, mention_spans) in enumerate(zip(labels, spans, strict=True)):
        pieces.setdefault((label, index if label.isdecimal() else -1), []).extend(mention_spans)
    return [label.rstrip(ascii_lowercase) for label, _ in pieces], list(map(joined, pieces.values()))
