"""CoNLL-U's rows and comments. The coreference in MISC is read by `entities`."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import Any

from corefio.formats.conllu import comments
from corefio.formats.conllu.entities import read_coreference
from corefio.formats.conllu.nodes import with_zeros
from corefio.formats.rows import Cells, break_cycles, head_offsets, lemmas_with_marks
from corefio.formats.source import Piece, Report, Source
from corefio.model import Document, MultiwordToken, Sentence, Tokens, Zero

_COLUMNS = 10
_NEWDOC = re.compile(r"#[ \t]*newdoc(?=[ \t]*$|[ \t_]*id[ \t]*=)", re.IGNORECASE | re.MULTILINE)
_OTHER_ID = re.compile(r"(\d{1,9})([-.])(\d{1,9})")
_NO_SPACE = "|SpaceAfter=No|"
_COREFERENCE = re.compile(r"\|(?:Entity|Bridge|SplitAnte|Split)=[^|]*")
_WORD_IDS = [str(number) for number in range(1, 1000)]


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
    table = _Table(piece, report)
    table.read()
    report.check()
    return table.document()


class _Table:
    """One document's lines, sorted into words, zeros, multiword tokens and comments."""

    def __init__(self, piece: Piece, report: Report) -> None:
        self.piece, self.report = piece, report
        self.lines = piece.text.split("\n")
        self.rows: list[str] = []
        self.sentences: list[Sentence] = []
        self.speakers: list[str] = []
        self.zeros: list[tuple[dict[str, Any], str]] = []
        self.multiword: list[tuple[int, int, list[str]]] = []
        self.header: dict[re.Pattern[str], str] = {}
        self.cells = Cells("_")

    def read(self) -> None:
        rows, above, speaker, start = self.rows, [], "", 0
        for index, line in enumerate([*self.lines, ""]):
            if line.partition("\t")[0].isdigit():
                rows.append(line)
            elif not (line := line.strip(" \ufeff")).strip():
                if len(rows) > start:
                    self.sentences.append(Sentence(start, len(rows), tuple(above)))
                    self.speakers += repeat(speaker, len(rows) - start)
                    above, speaker, start = [], "", len(rows)
            elif line[0] != "#":
                self._read_other_row(line, self.piece.line + index, start)
            elif "speaker" in line and (found := comments.SPEAKER.fullmatch(line)):
                speaker = found[1]
                above.append(line)
            elif self.sentences or not self._is_header(line):
                if not ("global" in line and self._is_header(line)):
                    above.append(line)
        if above:
            cause = f"the comment {above[0][:40]!r} has no sentence after it and is left out"
            self.report.warn(self.piece.line_at(self.piece.text.rfind(above[0])), cause, "move it above a sentence")

    def _is_header(self, line: str) -> bool:
        for pattern in (comments.NEWDOC, comments.ENTITY_FIELDS, comments.PART, comments.LANGUAGE):
            if found := pattern.fullmatch(line):
                self.header[pattern] = found[1] or ""
                return True
        return False

    def _read_other_row(self, line: str, number: int, start: int) -> None:
        id = line.partition("\t")[0].strip()
        if id.isdigit():
            self.rows.append(line)
            return
        cells = self._cells_of(line, number)
        found = _OTHER_ID.fullmatch(id)
        if cells is None:
            return
        words_before = len(self.rows) - start
        if not found:
            self.report.error(number, f"the id {id!r} is not like 1, 1-2 or 1.1", "correct the first column")
        elif found[2] == "." and int(found[1]) == words_before:
            names = ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps")
            zero: dict[str, Any] = dict(zip(names, self.cells.column(cells[1:9]), strict=True))
            zero["kind"] = "trace" if zero["xpos"] == comments.TRACE_TAG else "empty"
            zero.update(position=len(self.rows), sentence=len(self.sentences), ordinal=int(found[3]))
            self.zeros.append((zero, cells[9]))
        elif found[2] == "-" and words_before + 1 == int(found[1]) <= int(found[3]):
            if _COREFERENCE.search(f"|{cells[9]}"):
                self.report.error(number, "a multiword token's row has coreference", "move it to the token's words")
            self.multiword.append((len(self.rows), start + int(found[3]), cells))
        else:
            cause = f"the row {id} comes after word {words_before} of its sentence"
            self.report.error(number, cause, "put it in its place, or correct its id")

    def _cells_of(self, line: str, number: int) -> list[str] | None:
        cells = line.split("\t")
        if len(cells) >= _COLUMNS and not "".join(cells[_COLUMNS:]).strip():
            return cells[:_COLUMNS]
        cause = f"the row has {len(cells)} tab-separated column{'s' * (len(cells) > 1)}, not {_COLUMNS}"
        self.report.error(number, cause, "part the ten columns with tabs, and write _ in an empty one")
        return None

    def _columns(self) -> list[list[str]]:
        rows = self.rows
        if set(map(str.count, rows, repeat("\t"))) != {_COLUMNS - 1}:
            rows = ["\t".join(self._cells_of(row, self.line_of(word)) or ()) for word, row in enumerate(rows)]
            self.report.check()
        cells = "\t".join(rows).split("\t") if rows else []
        return [cells[column::_COLUMNS] for column in range(_COLUMNS)]

    def _check_ids(self, ids: list[str]) -> None:
        for sentence in self.sentences:
            own = ids[sentence.start : sentence.end]
            if own != _WORD_IDS[: len(own)]:
                for word, id in enumerate(own, sentence.start):
                    if id.strip().lstrip("0") != str(due := word - sentence.start + 1):
                        remedy = "number the words from 1, with a blank line after each sentence and none inside"
                        self.report.error(self.line_of(word), f"word {due} of the sentence has the id {id}", remedy)
                        break

    def document(self) -> Document:
        ids, forms, lemmas, upos, xpos, feats, heads, relations, deps, misc = self._columns()
        self._check_ids(ids)
        self.report.check()
        offsets = head_offsets(heads, self.sentences, self._bad_head)
        break_cycles(offsets, self._bad_head)
        zeros = [Zero(**zero, misc=_plain_misc(_barred([raw]))[0]) for zero, raw in self.zeros]
        barred = _barred(misc)
        space_after = [_NO_SPACE not in cell for cell in barred]
        multiword = [self._multiword_token(*token, forms, space_after) for token in self.multiword]
        fields = self.header.get(comments.ENTITY_FIELDS) or self.piece.context
        of_nodes = with_zeros(barred, zeros, _barred([raw for _, raw in self.zeros]))
        coreference = read_coreference(of_nodes, len(forms), zeros, fields, self.report, self._line_of_node)
        self.report.check()
        column = self.cells.column
        tokens = Tokens(
            form=Cells().column(forms),
            lemma=lemmas_with_marks(column(lemmas), forms, "_"),
            upos=column(upos),
            xpos=column(xpos),
            feats=column(feats),
            head=tuple(offsets),
            deprel=column(relations),
            deps=column(deps),
            misc=column(_plain_misc(barred, _NO_SPACE)),
            speaker=tuple(self.speakers),
            space_after=tuple(space_after),
        )
        name, part = self.header.get(comments.NEWDOC), int(self.header.get(comments.PART, 0))
        return Document(
            name=(name.removesuffix(f"_{part}") if part and name else name) or self.piece.default_name,
            part=part,
            name_is_stem=not name,
            language=self.header.get(comments.LANGUAGE),
            tokens=tokens,
            sentences=tuple(self.sentences),
            multiword_tokens=tuple(multiword),
            zeros=tuple(zeros),
            conventions={comments.FIELDS_CONVENTION: fields} if fields else {},
            **coreference,
        )

    def _multiword_token(
        self, start: int, end: int, cells: list[str], forms: list[str], space_after: list[bool]
    ) -> MultiwordToken:
        """Its spacing goes to its words: none between those that spell it together."""
        barred = _barred(cells[9:])
        if end > len(forms):
            cause = f"the multiword token {cells[0]} runs past the last word"
            raise self.report.fatal(self.line_of(min(start, len(forms) - 1)) - 1, cause, "correct its range")
        if "".join(forms[start:end]) == cells[1]:
            space_after[start : end - 1] = repeat(False, end - 1 - start)
        space_after[end - 1] &= _NO_SPACE not in barred[0]
        return MultiwordToken(start, end, cells[1], *self.cells.column([cells[5], *_plain_misc(barred, _NO_SPACE)]))

    def _bad_head(self, word: int, cause: str) -> None:
        self.report.error(self.line_of(word), cause, "correct the HEAD column, or write _ in it")

    def line_of(self, word: int) -> int:
        return self._row_lines[0][word] if self.rows else self.piece.line

    def _line_of_node(self, node: int) -> int:
        return self._row_lines[1][node]

    @cached_property
    def _row_lines(self) -> tuple[list[int], list[int]]:
        """Of the words, and of all nodes. Only a message needs them."""
        ids = [
            (line.partition("\t")[0].strip(" \ufeff"), number)
            for number, line in enumerate(self.lines, self.piece.line)
        ]
        return [number for id, number in ids if id.isdigit()], [
            number for id, number in ids if id.replace(".", "").isdigit()
        ]


def _barred(cells: list[str]) -> list[str]:
    """With a bar at each end, every item of MISC can be found as `|Key=`."""
    return [f"|{cell.strip(' ')}|" for cell in cells]


def _plain_misc(barred: list[str], also_out: str = "||") -> list[str]:
    """MISC less the coreference, and less one more item."""
    if not barred:
        return []
    text = _COREFERENCE.sub("", "\n".join(barred)).replace(also_out, "|")
    return [cell[1:-1] if cell != "|_|" else "" for cell in text.split("\n")]
