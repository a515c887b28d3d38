"""One fill of a slot: its alternatives, whether it is optional, and the fill that it is tied to."""

import re

from corefio.model import Filler, Phrase

_STRING = r'"(?:[^"\\]|\\.)*"'
_PART = re.compile(rf"{_STRING}|.")
# A place has colons too, but only a tie has a string, or the dash for no string, after its colon.
_TIE = re.compile(rf'((?:{_STRING}|[^"])*?)\s*:\s*(-|[^":]*".*)')
_NO_STRING = "-"


def filler_of(fill: str, text: str) -> Filler:
    """The entity that a line of a key writes. A quoted string is placed where `text` first has it."""
    is_optional = fill.startswith("?")
    fill = fill.removeprefix("?").strip()
    fill, tied = found.groups() if (found := _TIE.fullmatch(fill)) else (fill, "")
    mentions = [_placed(_unquoted(each), text) if '"' in each else Phrase(each) for each in alternatives(fill)]
    ties = [string for each in alternatives(tied) if (string := _unquoted(each)) != _NO_STRING]
    return Filler(tuple(mentions) or (Phrase(fill),), is_optional, tuple(ties))


def alternatives(fill: str) -> list[str]:
    """The fill cut at each slash that is outside strings and brackets, less the brackets that only group."""
    found, depth = [""], 0
    for part in _PART.findall(fill):
        depth += (part == "(") - (part == ")")
        if part == "/" and depth <= 0:
            found.append("")
        else:
            found[-1] += part
    stripped = [each.strip() for each in found if each.strip()]
    return [inner for each in stripped for inner in (alternatives(each[1:-1]) if _is_group(each) else [each])]


def _is_group(fill: str) -> bool:
    return fill.startswith("(") and fill.endswith(")")


def _unquoted(string: str) -> str:
    """The string less its quotation marks, of which a few keys lack one."""
    return re.sub(r'\\(.)|"', lambda found: found[1] or "", string).strip()


def _placed(string: str, text: str) -> Phrase:
    found = re.search(rf"(?<!\w){re.escape(string)}(?!\w)", text) if string and string in text else None
    return Phrase(string, (found.span(),) if found else ())
