"""The fields of an opening bracket, which `# global.Entity` names and hyphens part."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from math import inf
from typing import NamedTuple

from corefio.model import Span, spans_of

ID_FIELDS = ("eid", "GRP")
HEAD, MINSPAN, OTHER = "head", "minspan", "other"
DEFAULT_FIELDS = "eid-etype-head-other"
HEADLESS = "corefio.headless"
"""An attribute on a mention whose head field is only there because udapi cannot read it without one."""

# Other percent codes, as in GUM's Wikipedia titles, are part of the value and stay as they are.
_CODES = {character: f"%{ord(character):02X}" for character in "-(),|\t\n\r %"}
_KEY_CODES = {**_CODES, ":": "%3A"}
_CHARACTERS = {code: character for character, code in _KEY_CODES.items()}
_CODE = re.compile("|".join(_CODES.values()))
_KEY_CODE = re.compile("|".join(_KEY_CODES.values()))
_UNSAFE = re.compile(rf"[-(),|\t\n\r ]|(?={_CODE.pattern})%")
_UNSAFE_IN_KEY = re.compile(rf"[-(),|\t\n\r :]|(?={_KEY_CODE.pattern})%")
_POSITIONS = re.compile(r"[1-9]\d{0,8}(?:,[1-9]\d{0,8})*")
_TAILS_KEPT = 4096


class Tail(NamedTuple):
    """The fields beside the id. `head` counts the mention's nodes from 1, and `minimal` from 0.

    `reach` is how many nodes the mention needs for those two; it is infinite if a field is faulty.
    """

    attributes: dict[str, str]
    head: int | None
    minimal: tuple[Span, ...]
    reach: float
    head_text: str
    minimal_text: str
    overflows: bool


@lru_cache(maxsize=1)
def tail_reader(*names: str) -> Callable[[str], Tail]:
    """Most tails have been seen before, so the reader remembers them."""
    return lru_cache(maxsize=_TAILS_KEPT)(partial(_read_tail, names))


def _read_tail(names: tuple[str, ...], text: str) -> Tail:
    values = text.split("-")
    if overflows := len(values) > len(names) and any(values[len(names) :]):
        names = names or (OTHER,)
        values[len(names) - 1 :] = ["%2D".join(values[len(names) - 1 :])]
    attributes = dict(zip(names, values, strict=False))
    other = attributes.pop(OTHER, "")
    if "%" in text or overflows or "" in values:
        attributes = {name: unescape(value) for name, value in attributes.items() if value}
    head_text, minimal_text = attributes.pop(HEAD, ""), attributes.get(MINSPAN, "")
    head = (head_text.isdecimal() and len(head_text) < 10 and int(head_text)) or None
    if minimal := _positions(minimal_text):
        del attributes[MINSPAN]
    if other:
        attributes.update(parse_other(other))
    reach = inf if overflows or (head_text and not head) else max(head or 0, minimal[-1][1] if minimal else 0)
    return tuple.__new__(Tail, (attributes, head, minimal, reach, head_text, minimal_text, overflows))


@lru_cache(maxsize=_TAILS_KEPT)
def _positions(text: str) -> tuple[Span, ...]:
    """GUM's minspan, unless it is something other than numbers of words."""
    return spans_of(int(position) - 1 for position in text.split(",")) if _POSITIONS.fullmatch(text) else ()


def unescape(value: str, code: re.Pattern[str] = _CODE) -> str:
    return code.sub(lambda found: _CHARACTERS[found[0]], value) if "%" in value else value


def escape(value: str, unsafe: re.Pattern[str] = _UNSAFE) -> str:
    return unsafe.sub(lambda found: _KEY_CODES[found[0]], value)


def escaped_column(values: list[str]) -> list[str]:
    escaped = {value: escape(value) for value in set(values) if _UNSAFE.search(value)}
    return list(map(escaped.get, values, values)) if escaped else values


def parse_other(text: str) -> dict[str, str]:
    """`key:value,key`, where a bare key has the value ""."""
    pairs = (item.partition(":") for item in text.split(",") if item)
    return {unescape(key, _KEY_CODE): unescape(value) for key, _, value in pairs}


def format_other(attributes: Mapping[str, str]) -> str:
    return ",".join(
        escape(key, _UNSAFE_IN_KEY) + (f":{escape(value)}" if value or not key else "")
        for key, value in attributes.items()
    )
