"""One document's lines, sorted into words, zeros, multiword tokens and comments."""

import re
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from corefio.formats.conllu import comments
from corefio.formats.losses.account import Aspect
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import Sentence
from corefio.model.record import unvalidated

TRACE_TAG = "-NONE-"
"""The XPOS that tells a trace from another empty node."""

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


class Table:
    """A document's rows. `columns` are the ten of the words' rows; a faulty row is reported and mended."""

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
        self._read()
        kept = self._comments if piece.wants(Aspect.COMMENTS) or report.unread is not None else repeat(())
        self.sentences = unvalidated(Sentence, len(self._comments), start=self._ends, end=self._ends[1:], comments=kept)
        self.columns = self._columns()

    def _read(self) -> None:
        """Go through the lines that are not plain rows of words. Those between them are set aside in one string."""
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
                may_be_headers = not self._comments or "global" in text
                above += [line for line in lines if not self._is_header(line)] if may_be_headers else lines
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
            if len(own := row.split("\t")) != _COLUMNS:
                self._mend(own, self.line_of(word))
            cells += own
        self._check_ids(cells[::_COLUMNS])
        return [cells[column::_COLUMNS] for column in range(_COLUMNS)]

    def _is_header(self, line: str) -> bool:
        for pattern in comments.HEADERS:
            if found := pattern.fullmatch(line):
                self.header[pattern] = found[1] or ""
                return True
        return False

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

    def _read_other_row(self, cells: list[str], line: int) -> None:
        words, id = self._word_count, cells[0].strip()
        is_whole = self._mend(cells, line)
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

    def _mend(self, cells: list[str], line: int) -> bool:
        """Make the row ten cells, and say whether it was whole: stray tabs at its end are no fault."""
        if len(cells) >= _COLUMNS and not "".join(cells[_COLUMNS:]).strip():
            del cells[_COLUMNS:]
            return True
        cause = f"the row has {len(cells)} tab-separated column{'s' * (len(cells) > 1)}, not {_COLUMNS}"
        self._report.error(line, cause, "part the ten columns with tabs, and write _ in an empty one")
        cells[1:] = ["_"] * (_COLUMNS - 2) + [cells[-1] if len(cells) > 1 else "_"]
        return False

    def _check_ids(self, ids: list[str]) -> None:
        """Stop at wrong ids, since heads and brackets count by them."""
        is_sound = True
        for sentence in self.sentences:
            for due, id in enumerate(ids[sentence.start : sentence.end], 1):
                if id.strip().lstrip("0") != str(due):
                    remedy = "number the words from 1, with a blank line after each sentence and none inside"
                    line = self.line_of(sentence.start + due - 1)
                    self._report.error(line, f"word {due} of the sentence has the id {id}", remedy)
                    is_sound = False
                    break
        if not is_sound:
            self._report.check()

    def line_of(self, word: int) -> int:
        return self._row_lines[0][word]

    def line_of_node(self, node: int) -> int:
        return self._row_lines[1][node]

    @cached_property
    def _row_lines(self) -> tuple[list[int], list[int]]:
        """The line numbers of the words, and of all nodes. Only a message needs them."""
        ids = [line.strip(" \ufeff").partition("\t")[0].strip() for line in self._piece.text.split("\n")]
        words = [number for number, id in enumerate(ids, self._piece.line) if id.isdigit()]
        return words, sorted(words + [zero.line for zero in self.zeros])
