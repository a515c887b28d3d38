"""The fields of an opening bracket, which `# global.Entity` names and hyphens part."""

import re
from collections.abc import Mapping

ID_FIELDS = ("eid", "GRP")
HEAD, MINSPAN, OTHER = "head", "minspan", "other"
DEFAULT_FIELDS = "eid-etype-head-other"

# Other percent codes, as in GUM's Wikipedia titles, are part of the value and stay as they are.
_CODES = {character: f"%{ord(character):02X}" for character in "-(),|\t\n\r %"}
_KEY_CODES = {**_CODES, ":": "%3A"}
_CHARACTERS = {code: character for character, code in _KEY_CODES.items()}
_CODE = re.compile("|".join(_CODES.values()))
_KEY_CODE = re.compile("|".join(_KEY_CODES.values()))
_UNSAFE = re.compile(rf"[-(),|\t\n\r ]|(?={_CODE.pattern})%")
_UNSAFE_IN_KEY = re.compile(rf"[-(),|\t\n\r :]|(?={_KEY_CODE.pattern})%")


def unescape(value: str, code: re.Pattern[str] = _CODE) -> str:
    return code.sub(lambda found: _CHARACTERS[found[0]], value) if "%" in value else value


def escape(value: str, unsafe: re.Pattern[str] = _UNSAFE) -> str:
    return unsafe.sub(lambda found: _KEY_CODES[found[0]], value)


def parse_other(text: str) -> dict[str, str]:
    """`key:value,key`, where a bare key has the value ""."""
    pairs = (item.partition(":") for item in text.split(",") if item)
    return {unescape(key, _KEY_CODE): unescape(value) for key, _, value in pairs}


def format_other(attributes: Mapping[str, str]) -> str:
    return ",".join(
        escape(key, _UNSAFE_IN_KEY) + (f":{escape(value)}" if value or not key else "")
        for key, value in attributes.items()
    )
