"""Cutting a file into its parts, each a document."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from corefio.errors import CorefioError
from corefio.formats.ontonotes.leaves import count_doubtful, verdicts_of_trees
from corefio.formats.toolkit.sgml import TAG
from corefio.formats.toolkit.source import Piece, Source, plain_name

_START = re.compile(r"<(?:DOC|TEXT)(?=[\s>])", re.IGNORECASE)
_DOC_TAG = re.compile(r"<DOC[\s>]", re.IGNORECASE)
_DOC_END = re.compile(r"</DOC\s*+>", re.IGNORECASE)


def split(source: Source) -> Iterator[Piece]:
    """A piece for each TEXT, or DOC with none. Its context has the DOC tag, and the trees' verdicts on `0` and `*`."""
    are_traces = _from_trees(source)
    doc_tag, number = "", 0
    for line, text in source.sections(_START):
        if _DOC_TAG.match(text):
            if not (found := TAG.match(text)):
                raise CorefioError("this DOC tag is broken", "check its quotes and its >", source.label, line)
            doc_tag = found[0]
            source.piece(doc_tag, line).check_decoded()
        if text[:5].upper() == "<TEXT" or TAG.sub("", text).strip():
            number += 1
            flags = list(islice(are_traces, count_doubtful(text))) if are_traces else None
            yield source.piece(text, line, number, json.dumps([doc_tag, flags]))
        if _DOC_END.search(text):
            doc_tag = ""


def _from_trees(source: Source) -> Iterator[bool] | None:
    """Only the .parse file tells the trace `0` from the number. One of another text is of no use."""
    path = plain_name(source.path).with_suffix(".parse")
    if path == source.path or not path.is_file():
        return None
    flags = verdicts_of_trees(source.beside(path).text())
    return iter(flags) if len(flags) == sum(count_doubtful(text) for _, text in source.sections(_START)) else None
