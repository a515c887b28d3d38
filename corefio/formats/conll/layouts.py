"""Finds the role of each column, from the contents of the columns or from the user's option."""

from collections.abc import Mapping
from dataclasses import dataclass

from corefio.formats.conll.kinds import Column
from corefio.formats.conll.table import ConllTable
from corefio.formats.toolkit.source import Report
from corefio.model.losses import COLUMN_ASPECTS
from corefio.support.errors import CorefioError, UsageError, unknown_name

COLUMNS_OPTION = "columns"
LAST = -1
"""Stands for the last column. Its index differs between sentences when each predicate has a column."""
_ROLES = ("word", "coreference", *COLUMN_ASPECTS, "tree", "entities", "arguments")

# The well-known orders of columns. Each role has its distances from the word column: gold first, then predicted.
_Roles = Mapping[str, tuple[int, ...]]
_SYNTAX: _Roles = {"xpos": (1,), "tree": (2,)}
_STANDARD: _Roles = {
    **_SYNTAX,
    "lemma": (3,),
    "frameset": (4,),
    "sense": (5,),
    "speaker": (6,),
    "entities": (7,),
    "arguments": (8,),
}
_PARSER: _Roles = {"lemma": (1,), "upos": (2,), "xpos": (3,), "feats": (4,), "head": (5,), "deprel": (6,), "deps": (7,)}
_UD: _Roles = {**_PARSER, "misc": (8,)}
_DEMOCRAT: _Roles = {**_UD, "speaker": (9,), "entities": (11,)}
_SEMEVAL: _Roles = {
    "lemma": (1, 2),
    "xpos": (3, 4),
    "feats": (5, 6),
    "head": (7, 8),
    "deprel": (9, 10),
    "entities": (11, 12),
    "frameset": (13, 14),
}


@dataclass(frozen=True)
class ColumnLayout:
    """The roles of the columns, which are counted from 0.

    `roles` gives the columns to try for each role, in order. `name` is the name of the well-known order, if any. From
    the column of `arguments` on, there is one column for each predicate of the sentence.
    """

    word: int
    coreference: int | None
    roles: _Roles
    name: str

    @property
    def is_standard(self) -> bool:
        return self.name == "CoNLL-2012"

    def __str__(self) -> str:
        if self.coreference is None:
            where = "no column"
        elif self.coreference == LAST:
            where = "the last column"
        else:
            where = f"column {self.coreference + 1}"
        roles = f"word in column {self.word + 1}, coreference in {where}"
        return f"{self.name}: {roles}" if self.name else roles


def find_layout(table: ConllTable, option: str, report: Report) -> ColumnLayout:
    """Returns the layout of the table. Roles that `option` names take priority over the detected ones."""
    return _LayoutFinder(table, _given_roles(option), report).layout()


def _given_roles(option: str) -> dict[str, int]:
    given = {}
    for item in filter(None, option.lower().replace(" ", "").split(",")):
        role, _, number = item.partition(":")
        if not (number == "last" or (number.isdecimal() and len(number) < 10 and int(number))):
            remedy = f"count from 1, as in {COLUMNS_OPTION}=word:4,coreference:last"
            raise UsageError(f"{item!r} is not a role and the number of its column", remedy)
        if role not in _ROLES:
            raise unknown_name("role of a column", role, _ROLES)
        given[role] = LAST if number == "last" else int(number) - 1
    return given


class _LayoutFinder:
    def __init__(self, table: ConllTable, given: dict[str, int], report: Report) -> None:
        self.table, self.report, self.columns = table, report, table.columns
        self.last = len(self.columns) - 1
        if role := next((role for role, index in given.items() if index > self.last), None):
            cause = f"the option puts the {role} in column {given[role] + 1}, but rows have {self.last + 1} columns"
            raise report.fatal(table.lines[0], cause, f"correct --read-option {COLUMNS_OPTION}")
        self.given = {role: self.last if index == LAST else index for role, index in given.items()}

    def layout(self) -> ColumnLayout:
        word = self.given["word"] if "word" in self.given else self._word()
        coreference = self.given["coreference"] if "coreference" in self.given else self._coreference(word)
        coreference = LAST if coreference == self.last else coreference
        name, distances = self._known_order(word, coreference)
        if not distances and "word" not in self.given:
            self._refuse_tags_as_words(word)
        roles = {
            role: tuple(word + distance for distance in role_distances if word + distance not in self.given.values())
            for role, role_distances in distances.items()
        }
        roles.update({role: (index,) for role, index in self.given.items() if role not in ("word", "coreference")})
        layout = ColumnLayout(word, coreference, roles, name)
        if coreference == LAST and self.table.last_column.is_blank and "coreference" not in self.given:
            self._warn_of_other_notation(layout)
        return layout

    def _known_order(self, word: int, coreference: int | None) -> tuple[str, _Roles]:
        """Returns the well-known order that the columns fit. Cells alone cannot show a lemma apart from a speaker."""
        columns, columns_after = self.columns, self.last - word
        if self._follows_part_and_number(word) and columns_after >= 8:
            if coreference == LAST:
                return "CoNLL-2012", _STANDARD
            return "", _SYNTAX if columns[word + 2].has_span_bits else {}
        if word != 1 or not columns[0].is_number or coreference != LAST:
            return "", {}
        if columns_after >= 15 and columns[8].is_head and columns[9].is_head and not columns[6].is_number:
            return "SemEval-2010", _SEMEVAL
        if columns_after >= 8 and columns[6].is_head:
            return "CoNLL-U's columns", {8: _PARSER, 13: _DEMOCRAT}.get(columns_after, _UD)
        return "", {}

    def _follows_part_and_number(self, word: int) -> bool:
        """Returns whether the columns before `word` are a document name, a part number and a word number."""
        return 3 <= word < self.last and all(column.is_number for column in self.columns[word - 2 : word])

    def _word(self) -> int:
        """Returns the first column of text, unless that holds tags and the word belongs in an earlier column."""
        columns = self.columns[: self.last]
        if self._ends_in_words():
            return self.last
        if len(columns) <= 1:
            return 0
        name_width = max(self.table.named_columns, 1)
        if self._follows_part_and_number(name_width + 2) and self._starts_as_standard(name_width + 2):
            return name_width + 2
        text_columns = [
            index for index, column in enumerate(columns) if index >= self.table.named_columns and _may_be_words(column)
        ]
        before = columns[: text_columns[0]] if text_columns else columns
        counters = [index for index, column in enumerate(before) if column.counts_words]
        numbers = counters or [index for index, column in enumerate(before) if column.is_number or column.is_id][-1:]
        after_number = next((index + 1 for index in reversed(numbers) if index + 1 < len(columns)), None)
        if not text_columns:
            return self._word_without_text(after_number)
        if after_number is None:
            return self._first_text_column(text_columns)
        is_withheld = columns[after_number].is_placeholder and columns[text_columns[0]].is_tag
        return (
            after_number
            if is_withheld or (len(self.table.lines) < 3 and columns[text_columns[0]].is_tag)
            else text_columns[0]
        )

    def _ends_in_words(self) -> bool:
        """Returns whether the only text is in the last column, after the coreference."""
        *before, last = self.columns
        return (
            not last.has_chain_brackets
            and last.is_text
            and not any(map(_may_be_words, before))
            and any(column.has_chain_brackets for column in before)
        )

    def _refuse_tags_as_words(self, word: int) -> None:
        """Raises an error if the chosen column looks like tags, and a later one, which is no lemma, varies more."""
        chosen = self.columns[word]
        if not (chosen.is_tag and chosen.is_text):
            return
        for index in range(word + 1, self.last + 1):
            later = self.columns[index]
            is_rival = len(later.values) > len(chosen.values) and _may_be_words(later)
            if is_rival and not (later.is_tag or later.repeats(chosen) or index in self.given.values()):
                raise self._ambiguity_error("word", word, index)

    def _warn_of_other_notation(self, layout: ColumnLayout) -> None:
        """Warns if a document has no mentions, but a column without a role gives numbers to some words."""
        known = {layout.word, *(index for indices in layout.roles.values() for index in indices)}
        for index, column in enumerate(self.columns[: self.last]):
            if index not in known and (row := column.first_numbered_label) is not None:
                found = f"{column.cells[row]!r} in column {index + 1}"
                cause = f"no mentions are read, though {found} looks like coreference"
                option = f"--read-option {COLUMNS_OPTION}=coreference:last"
                remedy = f"write it as (4, 4) or (4); if it is something else, {option} ends this warning"
                self.report.warn(self.table.lines[row], cause, remedy)
                return

    def _starts_as_standard(self, word: int) -> bool:
        """Returns whether the fourth column is the word, as in CoNLL-2012, even if it is masked or all numbers."""
        columns = self.columns
        if not self.table.named_columns and columns[0].is_text:
            return False
        if columns[word].is_text or not any(map(_may_be_words, columns[word + 1 : self.last])):
            return True
        if word + 2 < self.last and columns[word + 2].has_span_bits:
            return True
        is_index = columns[word].is_number or columns[word].is_id
        return not is_index and (self.last - word >= 8 or columns[word + 1].is_tag)

    def _word_without_text(self, after_number: int | None) -> int:
        """Returns the column of words that are masked or too few to vary. They follow their number, or the name."""
        columns = self.columns
        if after_number is not None and not (columns[after_number].is_placeholder and not columns[0].is_number):
            return after_number
        unnamed = range(min(self.table.named_columns, self.last - 1), self.last)
        varying = [index for index in unnamed if not columns[index].is_number and not columns[index].is_placeholder]
        return varying[-1] if varying else after_number or unnamed[-1]

    def _first_text_column(self, text_columns: list[int]) -> int:
        """Returns the first column of text. Raises an error unless the others are lemmas or tags of some kind."""
        first, *later_columns = (self.columns[index] for index in text_columns)
        is_numbered = text_columns[0] + 1 < self.last and self.columns[text_columns[0] + 1].is_number
        for index, later in zip(text_columns[1:], later_columns, strict=True):
            is_as_varied = 4 * len(later.values) > 3 * len(first.values)
            if not (is_numbered or later.is_tag or later.repeats(first)) and (is_as_varied or first.is_tag):
                raise self._ambiguity_error("word", text_columns[0], index)
        return text_columns[0]

    def _coreference(self, word: int) -> int | None:
        """Returns the column whose brackets carry chain numbers. By convention it is the last."""
        last, line = self.table.last_column, self.table.lines[0]
        candidates = [
            index
            for index, column in enumerate(self.columns[: self.last])
            if index != word and column.has_chain_brackets and list(column.cells) != list(last.cells)
        ]
        candidates = [index for index in candidates if not self.columns[index].repeats(self.columns[word])]
        if not candidates:
            return self._last_or_none(word)
        if last.has_chain_brackets:
            if not self._known_order(word, LAST)[0]:
                raise self._ambiguity_error("coreference", candidates[0], self.last)
            cause = f"column {candidates[0] + 1} looks like coreference too, but the last is read"
            self.report.warn(line, cause, _remedy("coreference", candidates[0], self.last))
            return LAST
        if len(candidates) > 1:
            raise self._ambiguity_error("coreference", *candidates[:2])
        if last.is_blank:
            cause = f"the last column is empty, so the coreference is read from column {candidates[0] + 1}"
            self.report.warn(line, cause, _remedy("coreference", candidates[0], self.last))
        return candidates[0]

    def _last_or_none(self, word: int) -> int | None:
        """Returns LAST, or None if the document has no mentions and its last column holds something else."""
        last = self.table.last_column
        is_other = not last.has_brackets and last.values.isdisjoint(("", "-", "_")) and not last.is_number
        if is_other and self.last > max(word, 1):
            cause = f"no mentions are read: no column has their brackets, and the last holds {last.cells[0]!r}"
            remedy = f"if the file has chains, name their column, as in --read-option {COLUMNS_OPTION}=coreference:11"
            self.report.warn(self.table.lines[0], cause, remedy)
            return None
        return LAST

    def _ambiguity_error(self, role: str, first: int, second: int) -> CorefioError:
        cause = f"either column {first + 1} or column {second + 1} could hold the {role}"
        return self.report.fatal(self.table.lines[0], cause, _remedy(role, first, second))


def _may_be_words(column: Column) -> bool:
    return column.is_text and not column.has_chain_brackets


def _remedy(role: str, first: int, second: int) -> str:
    return f"choose with --read-option {COLUMNS_OPTION}={role}:{first + 1} or {COLUMNS_OPTION}={role}:{second + 1}"
