"""Any string as a type, an attribute's name or its value, none of which may hold a space."""

import re

from corefio.formats.toolkit.escapes import hex_escaped

_NOT_IN_A_NAME = re.compile(r"[^\w-]")
# Beside white space, what annotation.conf would take for its own syntax.
_NOT_IN_A_VALUE = re.compile(r"[\s\0,|<>]")


def as_name(text: str) -> str:
    return hex_escaped(text, _NOT_IN_A_NAME)


def as_value(text: str) -> str:
    return hex_escaped(text, _NOT_IN_A_VALUE)
