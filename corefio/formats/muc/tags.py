"""Records the annotation tags that a file spelled differently from us, so that unchanged ones are written back."""

import json
import re
from collections.abc import Hashable, Mapping

from corefio.formats.toolkit.enamex import ELEMENTS
from corefio.formats.toolkit.sgml import TAG, Scan
from corefio.formats.toolkit.source import Report
from corefio.support.errors import CorefioError

_CONVENTION = "muc.tags.source"
_NAMES = ("COREF", *ELEMENTS)
_OUR_SPELLING = re.compile(
    r'<[A-Z]+X TYPE="\w*">|<COREF ID="\w+"(?: TYPE="IDENT" REF="\w+")?(?: MIN="[^"]+")?(?: STATUS="OPT")?>'
)


def record(scan: Scan) -> dict[str, str]:
    """Returns the convention that lists the start and end tags with another case, quoting, spacing or order."""
    tags = scan.tags
    unusual = [
        (tags[start], tags[end])
        for name in _NAMES
        for start, end in scan.elements(name)
        if tags[end] != f"</{name}>" or not _OUR_SPELLING.fullmatch(tags[start])
    ]
    return {_CONVENTION: json.dumps(unusual, ensure_ascii=False)} if unusual else {}


def as_in_source(body: str, conventions: Mapping[str, str]) -> str:
    """Returns the SGML with the tags of each element spelled as the source spelled those of the same meaning."""
    try:
        source_ends = {str(start): str(end) for start, end in json.loads(conventions[_CONVENTION])}
    except (KeyError, TypeError, ValueError):
        return body
    # Working out a tag's meaning is slow, and needless where we have written the source's very tag.
    written = {found[0] for found in TAG.finditer(body)}
    spellings = {_meaning(start): start for start in source_ends if start not in written}
    spellings.pop(None, None)
    end_tags: dict[str, list[str]] = {name: [] for name in _NAMES}

    def spelled(found: re.Match[str]) -> str:
        name = found[2] or ""
        if name in end_tags:
            start = spellings.get(_meaning(found[0]), found[0]) if spellings else found[0]
            end = source_ends.get(start, "")
            end_tags[name].append(end if re.fullmatch(rf"</{name}\s*>", end, re.IGNORECASE) else f"</{name}>")
            return start
        return end_tags[name[1:]].pop() if name.startswith("/") and end_tags.get(name[1:]) else found[0]

    return TAG.sub(spelled, body)


def _meaning(tag: str) -> Hashable:
    """Returns a value that is equal for start tags that are read alike, and None for any other text."""
    found = TAG.fullmatch(tag)
    if not found or (found[2] or "").upper() not in _NAMES or "\0" in tag or "\r" in tag:
        return None
    report = Report("")
    attributes = Scan(tag, 1, report).attributes(0)
    try:
        report.check()
    except CorefioError:
        return None
    if "STAT" in attributes:
        attributes.setdefault("STATUS", attributes.pop("STAT"))
    for name, usual in (("TYPE", "IDENT"), ("STATUS", "OPT")):
        if attributes.get(name, "").strip().upper() == usual:
            attributes[name] = usual
    if found[2].upper() == "COREF":
        attributes.setdefault("TYPE", "IDENT")
    return found[2].upper(), frozenset(attributes.items())
