"""Our own format: one document a line, with a format version. It loses nothing."""

import json
import re
from typing import Any

from corefio.formats.base import Format, ParallelWriter
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.toolkit.json_objects import json_object, split_json
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import Document

VERSION = 2
"""Version 2 added templates. A document of version 1 is one that has none."""
_VERSION_KEY = "format_version"


def _parse(piece: Piece, report: Report) -> Document:
    fields = json_object(piece, report)
    version = fields.pop(_VERSION_KEY, None)
    if type(version) is not int or version < 1:
        cause = f"there is no {_VERSION_KEY}, so this is not corefio's json"
        raise report.fatal(piece.line, cause, "for e2e-coref's or wl-coref's JSON, add --from jsonlines")
    if version > VERSION:
        cause = f"the format version is {version}, and this release reads up to {VERSION}"
        raise report.fatal(piece.line, cause, "upgrade corefio")
    return Document.model_validate(fields)


class _JsonWriter(ParallelWriter):
    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        return f'{{"{_VERSION_KEY}":{VERSION},{document.model_dump_json(exclude_defaults=True)[1:]}\n'


def schema() -> str:
    """The text of schemas/document.schema.json."""
    described: dict[str, Any] = Document.model_json_schema()
    described["properties"] = {_VERSION_KEY: {"enum": list(range(1, VERSION + 1))}, **described["properties"]}
    described["required"].insert(0, _VERSION_KEY)
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **described}, indent=2) + "\n"


FORMAT = Format(
    name="json",
    description="corefio's own: one document a line, losing nothing",
    suffixes=(".json",),
    holds=frozenset(Aspect),
    recognises=re.compile(rf'\s*\{{.*?"{_VERSION_KEY}"\s*:', re.DOTALL).match,
    split=split_json,
    parse=_parse,
    writer=_JsonWriter,
)
