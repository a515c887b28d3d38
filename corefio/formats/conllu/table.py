"""Sorts the lines of one document into words, zeros, multiword tokens and comments."""

import re
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from corefio.formats.conllu import comments
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import Sentence
from corefio.model.losses import Aspect
from corefio.model.record import unvalidated

_COLUMNS = 10
_OTHER_LINES = re.compile(r"\n(?![0-9]++\t)(#.*+(?:\n#.*+)*+|.*+)")
_OTHER_ID = re.compile(r"(\d{1,9})([-.])(\d{1,9})")
_WORD_IDS = [str(number) for number in range(1, 1000)]


class ZeroRow(NamedTuple):
    position: int
    sentence: int
    ordinal: int
    line: int
    cells: list[str]


class RangeRow(NamedTuple):
    start: int
    end: int
    line: int
    cells: list[str]


class ConlluTable:
    """The rows of a document. `columns` has the ten columns of the words. A faulty row is reported and repaired."""

    def __init__(self, piece: Piece, report: Report) -> None:
        self._piece, self._report = piece, report
        self._word_rows: list[str] = []
        self._word_count = 0
        self._ends = [0]
        self._comments: list[tuple[str, ...]] = []
        self.speakers: list[str] = []
        self.zeros: list[ZeroRow] = []
        self.ranges: list[RangeRow] = []
        self.header: dict[re.Pattern[str], str] = {}
        self.opening: list[tuple[int, str]] = []
        """The `newdoc` and `global.Entity` lines above the first sentence, each with its index among the comments."""
        self._read()
        kept = self._comments if piece.wants(Aspect.COMMENTS) or report.unread is not None else repeat(())
        self.sentences = unvalidated(Sentence, len(self._comments), start=self._ends, end=self._ends[1:], comments=kept)
        self.columns = self._columns()

    def _read(self) -> None:
        """Handles each line that is not a plain row of a word. Each run of plain rows is kept as one string."""
        parts = _OTHER_LINES.split(f"\n{self._piece.text}\n")
        above: list[str] = []
        number = self._piece.line - 1
        for rows, text in zip(parts[::2], parts[1::2], strict=False):
            if rows:
                self._word_rows.append(rows)
                self._word_count += (count := rows.count("\n"))
                number += count
            number += 1
            text = text.strip(" \ufeff")
            if text[:1] == "#":
                lines = text.split("\n")
                if " \n" in text or "\ufeff" in text:
                    lines = [line.rstrip(" \ufeff") for line in lines]
                number += len(lines) - 1
                if not self._comments or "global" in text:
                    self._take_headers(lines, above)
                else:
                    above += lines
            elif text.strip():
                self._read_other_row(text.split("\t"), number)
            elif self._word_count > self._ends[-1]:
                self._end_sentence(above)
                above = []
        self._check_nothing_left(above)

    def _columns(self) -> list[list[str]]:
        rows = "".join(self._word_rows)
        cells = rows.replace("\n", "\t").split("\t")
        ids: list[str] = []
        for sentence in self.sentences:
            ids += _WORD_IDS[: sentence.end - sentence.start]
        if len(cells) == 1 + _COLUMNS * self._word_count and cells[1::_COLUMNS] == ids:
            return [ids, *(cells[column::_COLUMNS] for column in range(2, _COLUMNS + 1))]
        cells = []
        for word, row in enumerate(rows.split("\n")[1:]):
            if len(row_cells := row.split("\t")) != _COLUMNS:
                self._repair(row_cells, self.line_of(word))
            cells += row_cells
        self._check_ids(cells[::_COLUMNS])
        return [cells[column::_COLUMNS] for column in range(_COLUMNS)]

    def _take_headers(self, lines: list[str], above: list[str]) -> None:
        """Records the lines that are about the whole document, and adds the others to `above`."""
        for line in lines:
            found = next(filter(None, (pattern.fullmatch(line) for pattern in comments.HEADERS)), None)
            if not found:
                above.append(line)
                continue
            self.header[found.re] = found[1] or ""
            if not self._comments and found.re in (comments.NEWDOC, comments.ENTITY_FIELDS):
                self.opening.append((len(above) + len(self.opening), line))

    def _end_sentence(self, above: list[str]) -> None:
        end = self._word_count
        if self.ranges and self.ranges[-1].end > end:
            row = self.ranges.pop()
            self._report.error(row.line, f"the multiword token {row.cells[0]} runs past its sentence", "correct its id")
        named = [found[1] for line in above if "speaker" in line and (found := comments.SPEAKER.fullmatch(line))]
        self.speakers += repeat(named[-1] if named else "", end - self._ends[-1])
        self._ends.append(end)
        self._comments.append(tuple(above))

    def _check_nothing_left(self, above: list[str]) -> None:
        piece, words, sentences = self._piece, self._word_count, len(self._comments)
        if (self.zeros and self.zeros[-1].sentence == sentences) or (self.ranges and self.ranges[-1].end > words):
            line = piece.line_at(len(piece.text.rstrip()))
            raise self._report.fatal(line, "the last sentence has no words", "add them, or remove its other rows")
        if above:
            cause = f"the comment {above[0][:40]!r} has no sentence after it and is left out"
            self._report.warn(piece.line_at(piece.text.rfind(above[0])), cause, "move it above a sentence")
            self._report.passed_over(Aspect.COMMENTS, above[0], len(above))

    def _read_other_row(self, cells: list[str], line: int) -> None:
        words, id = self._word_count, cells[0].strip()
        is_whole = self._repair(cells, line)
        if id.isdigit():
            self._word_rows.append("\n" + "\t".join(cells))
            self._word_count += 1
            return
        found = _OTHER_ID.fullmatch(id)
        words_before = words - self._ends[-1]
        if not found:
            if is_whole:
                self._report.error(line, f"the id {id!r} is not like 1, 1-2 or 1.1", "correct the first column")
        elif found[2] == "." and int(found[1]) == words_before:
            self.zeros.append(ZeroRow(words, len(self._comments), int(found[3]), line, cells))
        elif found[2] == "." or not words_before + 1 == int(found[1]) <= int(found[3]):
            cause = f"the row {id} comes after word {words_before} of its sentence"
            self._report.error(line, cause, "put it in its place, or correct its id")
        elif self.ranges and self.ranges[-1].end > words:
            self._report.error(line, f"the multiword token {id} overlaps the one before", "correct its id")
        else:
            self.ranges.append(RangeRow(words, self._ends[-1] + int(found[3]), line, cells))

    def _repair(self, cells: list[str], line: int) -> bool:
        """Gives the row ten cells, and returns whether it was complete. Stray tabs at its end are not an error."""
        if len(cells) >= _COLUMNS and not "".join(cells[_COLUMNS:]).strip():
            del cells[_COLUMNS:]
            return True
        noun = "column" if len(cells) == 1 else "columns"
        cause = f"the row has {len(cells)} tab-separated {noun}, not {_COLUMNS}"
        self._report.error(line, cause, "separate the ten columns with tabs, and write _ in an empty one")
        cells[1:] = ["_"] * (_COLUMNS - 2) + [cells[-1] if len(cells) > 1 else "_"]
        return False

    def _check_ids(self, ids: list[str]) -> None:
        """Raises an error if word ids are wrong, because heads and brackets depend on them."""
        is_valid = True
        for sentence in self.sentences:
            for expected, id in enumerate(ids[sentence.start : sentence.end], 1):
                if id.strip().lstrip("0") != str(expected):
                    remedy = "number the words from 1, with a blank line after each sentence and none inside"
                    line = self.line_of(sentence.start + expected - 1)
                    self._report.error(line, f"word {expected} of the sentence has the id {id}", remedy)
                    is_valid = False
                    break
        if not is_valid:
            self._report.check()

    def line_of(self, word: int) -> int:
        return self._row_lines[0][word]

    def line_of_node(self, node: int) -> int:
        return self._row_lines[1][node]

    @cached_property
    def _row_lines(self) -> tuple[list[int], list[int]]:
        """Returns the line numbers of the words, and those of all nodes. Only messages need them."""
        ids = [line.strip(" \ufeff").partition("\t")[0].strip() for line in self._piece.text.split("\n")]
        words = [number for number, id in enumerate(ids, self._piece.line) if id.isdigit()]
        return words, sorted(words + [zero.line for zero in self.zeros])
