"""The fields of an opening bracket in Entity. `# global.Entity` names them, and hyphens separate them."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache, partial
from math import inf
from typing import NamedTuple

from corefio.model import Span, spans_of

ID_FIELDS = ("eid", "GRP")
HEAD, MINSPAN, OTHER = "head", "minspan", "other"
STANDARD_FIELDS = ("eid", "etype", HEAD, OTHER)
"""UD's validator requires every header to start with these fields."""
FIELDS_CONVENTION = "conllu.entity_fields"
"""The value of `global.Entity` in the source."""
IDS_CONVENTION = "conllu.ids"
"""A checksum that stands for the source file, and then the entity ids that the document had there."""

HEADLESS = "corefio.headless"
"""A key in `other`. It says that the mention has no head, and that its head field is filled only because it must be."""
OTHER_MINSPAN = "corefio.minspan"
"""A key in `other`. It holds the minimal span when the header has no field for that."""
SKIPS_ZEROS = "corefio.skips_zeros"
"""An attribute on a mention whose source has a gap for an empty node between two of its words."""

# Other percent codes, as in GUM's Wikipedia titles, are part of the value and stay as they are.
_CODES = {character: f"%{ord(character):02X}" for character in "-(),|\t\n\r\0 %"}
_KEY_CODES = {**_CODES, ":": "%3A"}
_CHARACTERS = {code: character for character, code in _KEY_CODES.items()}
_CODE = re.compile("|".join(_CODES.values()))
_KEY_CODE = re.compile("|".join(_KEY_CODES.values()))
_UNSAFE = re.compile(rf"[-(),|\t\n\r\0 ]|(?={_CODE.pattern})%")
_UNSAFE_IN_KEY = re.compile(rf"[-(),|\t\n\r\0 :]|(?={_KEY_CODE.pattern})%")
_POSITIONS = re.compile(r"[1-9]\d{0,8}(?:,[1-9]\d{0,8})*")
_CACHE_SIZE = 16_384


class EntityFields(NamedTuple):
    """The fields other than the id. `head` counts the nodes of the mention from 1, and `minimal` counts from 0.

    `nodes_needed` is how long the mention must be to hold both. It is infinite if a field is faulty.
    """

    attributes: dict[str, str]
    head: int | None
    minimal: tuple[Span, ...]
    nodes_needed: float
    head_text: str
    minimal_text: str
    has_too_many: bool


@lru_cache(maxsize=1)
def fields_parser(*names: str) -> Callable[[str], EntityFields]:
    """Returns a parser for fields with these names. It has a cache, because most mentions repeat earlier fields."""
    return lru_cache(maxsize=_CACHE_SIZE)(partial(_parse_fields, names))


def _parse_fields(names: tuple[str, ...], text: str) -> EntityFields:
    values = text.split("-")
    if has_too_many := len(values) > len(names) and any(values[len(names) :]):
        names = names or (OTHER,)
        values[len(names) - 1 :] = ["%2D".join(values[len(names) - 1 :])]
    attributes = dict(zip(names, values, strict=False))
    other = attributes.pop(OTHER, "")
    if "%" in text or has_too_many or "" in values:
        attributes = {name: unescape(value) for name, value in attributes.items() if value}
    head_text, minimal_text = attributes.pop(HEAD, ""), attributes.get(MINSPAN, "")
    if minimal := _positions(minimal_text):
        del attributes[MINSPAN]
    if other:
        attributes.update(parse_other(other))
        if attributes.pop(HEADLESS, None) is not None:
            head_text = ""
        if not minimal and (minimal := _positions(attributes.get(OTHER_MINSPAN, ""))):
            minimal_text = attributes.pop(OTHER_MINSPAN)
    head = (int(head_text) or None) if head_text.isdecimal() and len(head_text) < 10 else None
    needed = inf if has_too_many or (head_text and not head) else max(head or 0, minimal[-1][1] if minimal else 0)
    return EntityFields(attributes, head, minimal, needed, head_text, minimal_text, has_too_many)


@lru_cache(maxsize=_CACHE_SIZE)
def _positions(text: str) -> tuple[Span, ...]:
    """Returns the spans of a minspan such as `2,4`, or no spans if the text is not a list of word numbers."""
    return spans_of(int(position) - 1 for position in text.split(",")) if _POSITIONS.fullmatch(text) else ()


def type_field(names: Collection[str]) -> str:
    """Returns the field that holds the entity type in a header without `etype`, as in early releases of GUM, or ""."""
    return "" if "etype" in names else next((name for name in ("entity", "type") if name in names), "")


def unescape(value: str, code: re.Pattern[str] = _CODE) -> str:
    return code.sub(lambda found: _CHARACTERS[found[0]], value) if "%" in value else value


def escape(value: str, unsafe: re.Pattern[str] = _UNSAFE) -> str:
    return unsafe.sub(lambda found: _KEY_CODES[found[0]], value)


def escaped_column(values: list[str]) -> list[str]:
    escaped = {value: escape(value) for value in set(values) if not value.isalnum() and _UNSAFE.search(value)}
    return list(map(escaped.get, values, values)) if escaped else values


def parse_other(text: str) -> dict[str, str]:
    """Returns the attributes in `key:value,key`. A key alone has the value ""."""
    pairs = (item.partition(":") for item in text.split(",") if item)
    return {unescape(key, _KEY_CODE): unescape(value) for key, _, value in pairs}


@lru_cache(maxsize=_CACHE_SIZE)
def format_other(attributes: tuple[tuple[str, str], ...]) -> str:
    """Returns the field `other` with these keys and values. It is cached, as most mentions repeat earlier ones."""
    return ",".join(
        escape(key, _UNSAFE_IN_KEY) + (f":{escape(value)}" if value or not key else "") for key, value in attributes
    )
