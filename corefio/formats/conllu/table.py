"""One document's lines, sorted into words, zeros, multiword tokens and comments."""

import re
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

from corefio.formats.conllu import comments
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import Sentence, unchecked

_COLUMNS = 10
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
    """`columns` are the ten of the words' rows. A faulty row is reported and mended, so that reading goes on."""

    def __init__(self, piece: Piece, report: Report) -> None:
        self._piece, self._report = piece, report
        self._lines = piece.text.split("\n")
        self._cells: list[str] = []
        self._ends = [0]
        self._comments: list[tuple[str, ...]] = []
        self.speakers: list[str] = []
        self.zeros: list[ZeroRow] = []
        self.ranges: list[RangeRow] = []
        self.header: dict[re.Pattern[str], str] = {}
        self._read()
        self.columns = [self._cells[column::_COLUMNS] for column in range(_COLUMNS)]
        self.sentences = unchecked.records(
            Sentence, len(self._comments), start=self._ends, end=self._ends[1:], comments=self._comments
        )
        self._check_ids()

    @property
    def _word_count(self) -> int:
        return len(self._cells) // _COLUMNS

    def _read(self) -> None:
        of_words, speaker = self._cells, ""
        above: list[str] = []
        for number, line in enumerate([*self._lines, ""], self._piece.line):
            if not "0" < line < ":":  # The quickest test for a line that starts with no digit.
                line = line.strip(" \ufeff")
                if line[:1] == "#":
                    if "speaker" in line and (found := comments.SPEAKER.fullmatch(line)):
                        speaker = found[1]
                    elif (not self._comments or "global" in line) and self._is_header(line):
                        continue
                    above.append(line)
                    continue
                if not line.strip():
                    if self._word_count > self._ends[-1]:
                        self._end_sentence(above, speaker)
                        above, speaker = [], ""
                    continue
            cells = line.split("\t")
            if len(cells) == _COLUMNS and cells[0].isdigit():
                of_words += cells
            else:
                self._read_other_row(cells, number)
        self._check_nothing_left(above)

    def _is_header(self, line: str) -> bool:
        for pattern in comments.HEADERS:
            if found := pattern.fullmatch(line):
                self.header[pattern] = found[1] or ""
                return True
        return False

    def _end_sentence(self, above: list[str], speaker: str) -> None:
        end = self._word_count
        if self.ranges and self.ranges[-1].end > end:
            row = self.ranges.pop()
            self._report.error(row.line, f"the multiword token {row.cells[0]} runs past its sentence", "correct its id")
        self.speakers += repeat(speaker, end - self._ends[-1])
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
            self._cells += cells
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

    def _check_ids(self) -> None:
        """Heads and brackets count by the ids, so there is no going on without them."""
        is_sound = True
        for sentence in self.sentences:
            own = self.columns[0][sentence.start : sentence.end]
            if own == _WORD_IDS[: len(own)]:
                continue
            for due, id in enumerate(own, 1):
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
        """Of the words, and of all nodes. Only a message needs them."""
        ids = [line.strip(" \ufeff").partition("\t")[0].strip() for line in self._lines]
        words = [number for number, id in enumerate(ids, self._piece.line) if id.isdigit()]
        return words, sorted(words + [zero.line for zero in self.zeros])
