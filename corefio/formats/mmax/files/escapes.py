"""Escapes any text for XML. A character that XML forbids becomes `_x0001_`, which we undo only in our own projects."""

import re
import sys
from functools import lru_cache

_ESCAPE = re.compile("_x([0-9A-F]{4,6})_")
_ESCAPE_IN_BYTES = re.compile(_ESCAPE.pattern.encode())
_LOOK_ALIKE = "_(?=x[0-9A-F]{4})"
_NOTHING = "_x110000_"
_NOT_IN_TEXT = re.compile(rf"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|{_LOOK_ALIKE}")
# A reader strips the white space around a word, so white space that belongs to the word is escaped.
_AT_THE_EDGE = re.compile(r"\A[ \t\r\n]|[ \t\r\n]\Z")
_IN_CONTENT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})
_IN_VALUE = _IN_CONTENT | {ord('"'): "&quot;"}
_NEEDS_CARE = re.compile(rf'[\x00-\x1f&<>"\ufffe\uffff]|{_LOOK_ALIKE}')
_LETTERS = "A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u0131\u0410-\u044f"
_NOT_IN_NAME = re.compile(rf"[^{_LETTERS}0-9.-]|\A[0-9.-]|\A(?=(?:id|span|mmax_level|xmlns)\Z).|{_LOOK_ALIKE}")


def legal(text: str) -> str:
    """Returns the text with only characters that XML allows."""
    return _NOT_IN_TEXT.sub(_spelled, text)


def as_value(text: str) -> str:
    """Returns the text as it is written between the quotes of an attribute."""
    return text if text.isalnum() or not _NEEDS_CARE.search(text) else legal(text).translate(_IN_VALUE)


def as_content(text: str) -> str:
    if text.isalnum() or not (" " in text or _NEEDS_CARE.search(text)):
        return text
    return _AT_THE_EDGE.sub(_spelled, legal(text)).translate(_IN_CONTENT)


@lru_cache(maxsize=4096)
def as_name(name: str) -> str:
    """Returns an attribute name that XML allows and MMAX does not reserve."""
    return _NOT_IN_NAME.sub(_spelled, name) or _NOTHING


def has_escape(file: bytes) -> bool:
    return bool(_ESCAPE_IN_BYTES.search(file))


def restored(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "_x" in text else text


def _spelled(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"


def _character(found: re.Match[str]) -> str:
    code = int(found[1], 16)
    return chr(code) if code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else ""
