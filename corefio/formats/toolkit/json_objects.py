"""What our json and jsonlines share: a JSON object for each document."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from corefio.formats.toolkit.source import Piece, Report, Source

# A brace that starts a line starts a document, which lets an indented one, as editors and jq leave it, be read too.
_OBJECT_START = re.compile(r"^\ufeff?\{|^[ \t]+\{(?=\"[^\n]*\}[ \t]*$)", re.MULTILINE)
_PLACE = re.compile(r"(.*) at line (\d+) column (\d+)")


def one_a_line(source: Source) -> Iterator[Piece]:
    sections = ((line, text) for line, text in source.sections(_OBJECT_START) if text.strip())
    for number, (line, text) in enumerate(sections, 1):
        yield source.piece(text, line, number)


def json_object(piece: Piece, report: Report) -> dict[str, Any]:
    remedy = "write each document as one JSON object on a line of its own"
    try:
        value = from_json(piece.text.lstrip("\ufeff").rstrip(), allow_inf_nan=False)
    except ValueError as error:
        found = _PLACE.fullmatch(str(error))
        line, fault = (int(found[2]), f"{found[1]} at column {found[3]}") if found else (1, str(error))
        raise report.fatal(piece.line + line - 1, f"this is not JSON: {fault}", remedy) from None
    if not isinstance(value, dict):
        raise report.fatal(piece.line, "this is JSON, but not an object", remedy)
    return value
