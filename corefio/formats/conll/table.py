"""One document's lines as rows of cells, in sentences."""

import re
from dataclasses import dataclass, field

from corefio.formats.toolkit.source import Piece, Report
from corefio.model import Sentence

BEGIN = re.compile(r"#[ \t]*begin[ \t]+document", re.IGNORECASE)
_END = re.compile(r"#\s*end\s+document", re.IGNORECASE)
_NUMBERED_BRACKETS = re.compile(r"[-_]|[\d()|]*[()][\d()|]*|\d+(?:\|\d+)*")
_PADDING = re.compile(r" (?:[\t\n]|(?<=[\t\n] ))")
_RANGE = re.compile(r"\d{1,9}-\d{1,9}")


@dataclass
class Table:
    """`lines` has each row's line number. `ranges` are the rows of multiword tokens, by the word that follows."""

    header: str | None = None
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    ranges: dict[int, list[str]] = field(default_factory=dict)


def read_table(piece: Piece, report: Report) -> Table:
    table = Table()
    rows, lines = table.rows, table.lines
    comments: list[str] = []
    start, end_line = 0, None
    text = piece.text
    if _PADDING.search(text):
        text = "\n".join(map(_less_padding, text.split("\n")))
    for number, line in enumerate([*text.split("\n"), ""], piece.line):
        cells = line.split("\t")
        if len(cells) > 1 and "#" < line < "\ufeff" and line[0] != "#":
            rows.append(cells)
            lines.append(number)
        elif not (line := line.lstrip(" \ufeff")).strip() or _END.match(line):
            if len(rows) > start:
                table.sentences.append(Sentence(start, len(rows), tuple(comments)))
                comments, start = [], len(rows)
            end_line = end_line or (number if line.strip() else None)
        elif found := BEGIN.match(line):
            table.header = line[found.end() :].rstrip("\t").removeprefix(" ")
        elif line[0] == "#" and not line.rstrip().count("\t"):
            comments.append(line.rstrip(" "))
        else:
            rows.append(cells if len(cells) > 1 else [cell for cell in line.split(" ") if cell])
            lines.append(number)
    _check_ends(table, end_line, piece, report)
    _set_ranges_aside(table)
    _even_out(table, report)
    return table


def _less_padding(line: str) -> str:
    """The header stays as it is, since scorer.pl echoes it to the character."""
    return line if BEGIN.match(line) else "\t".join(cell.strip(" ") for cell in line.split("\t"))


def _check_ends(table: Table, end_line: int | None, piece: Piece, report: Report) -> None:
    if end_line and table.lines and table.lines[-1] > end_line:
        stray = next(line for line in table.lines if line > end_line)
        raise report.fatal(stray, "this row follows #end document", "put #begin document above it")
    if table.header is None:
        report.warn(piece.line, "there is no #begin document, so the rows are read as one document", "add that line")
    elif end_line is None:
        last = table.lines[-1] if table.lines else piece.line
        report.warn(last, "there is no #end document", "check that the file is whole, and add that line")


def _set_ranges_aside(table: Table) -> None:
    """Where the first column numbers the words, as in CoNLL-U, a row `5-6` is not a word."""
    first_cells = {row[0] for row in table.rows}
    ranges = set(filter(_RANGE.fullmatch, first_cells))
    if not (ranges and "1" in first_cells):
        return
    rows, lines, sentences = table.rows, table.lines, table.sentences
    table.rows, table.lines, table.sentences = [], [], []
    for sentence in sentences:
        start = len(table.rows)
        for place in range(sentence.start, sentence.end):
            if rows[place][0] in ranges:
                table.ranges[len(table.rows)] = rows[place]
            else:
                table.rows.append(rows[place])
                table.lines.append(lines[place])
        table.sentences.append(Sentence(start, len(table.rows), sentence.comments))


def _even_out(table: Table, report: Report) -> None:
    """Make the last cell of every row its coreference.

    An empty last cell is LitBank's way of saying no mention, and also what a stray tab leaves. It is stray if the
    cell before it is plainly coreference, which in LitBank's layout is `_`: either way there is no mention.
    """
    rows = table.rows
    widths = set(map(len, rows))
    if len(widths) == 1 and any(row[-1] for row in rows):
        return
    for sentence in table.sentences:
        own = rows[sentence.start : sentence.end]
        while own and all(len(row) > 2 and not row[-1] for row in own) and _has_stray_tabs(own):
            for row in own:
                row.pop()
        if len(set(map(len, own))) > 1:
            _even_out_sentence(own, table.lines[sentence.start : sentence.end], report)


def _has_stray_tabs(rows: list[list[str]]) -> bool:
    return all(not row[-2] or ((row[-2][-1] in "-_)" or row[-2][0] == "(") and "*" not in row[-2]) for row in rows)


def _even_out_sentence(rows: list[list[str]], lines: list[int], report: Report) -> None:
    filled = [len("\t".join(row).rstrip("\t").split("\t")) for row in rows]
    width = max(filled)
    marks_no_mention = any(row[width - 1 : width] in (["-"], ["_"]) for row in rows)
    is_ragged = [
        count < width - 1 or (count < width and marks_no_mention and len(row) < width)
        for count, row in zip(filled, rows, strict=True)
    ]
    usual = max(set(filled), key=filled.count)
    for row, count, line, ragged in zip(rows, filled, lines, is_ragged, strict=True):
        ends_in_mention = _NUMBERED_BRACKETS.fullmatch(row[count - 1]) and row[count - 1][0] not in "-_"
        if not (ragged or (count < width and len(row) < width and ends_in_mention and count > 3)):
            row[:] = [*row, ""][:width]
        elif count < 4 or not _NUMBERED_BRACKETS.fullmatch(row[count - 1]):
            report.error(line, f"the row has {count} columns, and others of its sentence {width}", "add those missing")
        else:
            del row[count:]
    odd = [(line, len(row)) for row, line in zip(rows, lines, strict=True) if len(row) != usual]
    if len(set(map(len, rows))) > 1:
        cause = f"the row has {odd[0][1]} columns, and others of its sentence {usual}; its last is read as coreference"
        report.warn(odd[0][0], cause, "give each row of a sentence the same columns")
