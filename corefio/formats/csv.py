"""The format `csv`: a row for each mention."""

import csv
from io import StringIO
from itertools import chain
from typing import Any

from corefio.formats import Aspect, Format, Losses, ParallelWriter
from corefio.model import Document

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def spreadsheet_text(cell: str) -> str:
    """Returns the cell, with an apostrophe before it if a spreadsheet would run it as a formula."""
    if cell[:1].isalnum():
        return cell
    return f"'{cell}" if cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS) else cell


class _CsvWriter(ParallelWriter):
    """Collects the rows until the file ends, because the header must name the attributes of all mentions."""

    def __init__(self) -> None:
        self._rows: list[dict[str, Any]] = []

    def draft(self, document: Document, stem: str, losses: Losses) -> list[dict[str, Any]]:
        from corefio.language.mention_columns import mention_cells

        rows = list(mention_cells(document))
        cells = set(chain.from_iterable(map(dict.values, rows)))
        formulas = {cell for cell in cells if isinstance(cell, str) and spreadsheet_text(cell) != cell}
        for row in rows:
            if not formulas.isdisjoint(row.values()):
                row |= {name: spreadsheet_text(str(cell)) for name, cell in row.items() if cell in formulas}
        return rows

    def complete(self, draft: list[dict[str, Any]], losses: Losses) -> str:
        self._rows += draft
        return ""

    def finish(self) -> str:
        from corefio.language.mention_columns import columns_of

        rows, self._rows, text = self._rows, [], StringIO()
        columns = columns_of(rows)
        writer = csv.writer(text)
        writer.writerow(map(spreadsheet_text, columns))
        writer.writerows(map(row.get, columns) for row in rows)
        return text.getvalue()


FORMAT = Format(
    name="csv",
    description="a row for each mention, with its chain, form, attributes and context",
    suffixes=(".csv",),
    holds=frozenset(
        {
            Aspect.MENTIONS,
            Aspect.SHARED_ENTITIES,
            Aspect.ZERO_MENTIONS,
            Aspect.CROSSING_MENTIONS,
            Aspect.CROSS_SENTENCE_MENTIONS,
            Aspect.APPOSITION_MARKABLES,
            Aspect.GAPS,
            Aspect.HEADS,
            Aspect.ATTRIBUTES,
            Aspect.DOCUMENTS,
            Aspect.NAME,
            Aspect.EMPTY_NODES,
            Aspect.TRACES,
            Aspect.SPEAKERS,
        }
    ),
    writer=_CsvWriter,
    uses=frozenset(Aspect) - {Aspect.MINIMAL_SPANS, Aspect.ENHANCED_DEPENDENCIES, Aspect.MISC},
)
