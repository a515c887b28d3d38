"""Reads and writes the SGML tags of MUC and OntoNotes.

This is not XML: names may be in either case, values need no quotes, and `&` may stand alone.
"""

import re
import sys
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache
from html.entities import name2codepoint
from itertools import accumulate, starmap
from typing import NamedTuple

from corefio.formats.toolkit.brackets import too_deep
from corefio.formats.toolkit.escapes import hex_escaped, hex_unescaped
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.source import Report

__all__ = ["Element", "Scan", "decode", "escape", "start_tag", "tags_by_token"]

WORD = "W"
"""The one element that corefio adds to both formats. It surrounds a word that a reader would otherwise change."""

# A quoted value stops at whatever could start a tag, so that an unclosed quote costs one short scan.
_QUOTED = r"""  "(?:[^"<]++|<(?![A-Za-z/]))*+"  |  '(?:[^'<]++|<(?![A-Za-z/]))*+'  """
TAG = re.compile(
    rf"""(<(?: (?i:DOC(?:NO|ID)) (?:\s[^<>]*+)?> [^<]*+ </(?i:DOC(?:NO|ID))\s*+>   # a name is not part of the text
             | (/?[A-Za-z][\w.-]*+) ((?: \s (?:[^<>"']++ | {_QUOTED})*+ | / )?) >
             | !--.*?(?:-->|\Z)
             | [!?][A-Za-z][^<>]*+>
    ))""",
    re.VERBOSE | re.DOTALL,
)
ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,9}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});", re.ASCII)
UNSAFE = re.compile(r"[&<>\x00-\x08\x0b-\x1f]")

_UNSAFE_IN_VALUE = re.compile(r'[&<>"\x00-\x1f]')
_ATTRIBUTE = re.compile(r"""([A-Za-z_][\w.:-]*+)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s"']++)|(\S+)""")
_TIDY_NAME = re.compile(r" ([A-Z][A-Z_]*+)=")
_PLAIN_NAME = re.compile(r"(?!x\.)[a-z][a-z0-9_.-]*")
_NOT_PLAIN = re.compile(r"[^a-z0-9_.-]")
_BUILT_IN = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_ESCAPES = {character: f"&{name};" for name, character in _BUILT_IN.items()}


def decode(text: str) -> str:
    """Replaces known entities by their characters. Unknown entities, such as `&MD;`, stay as they are."""
    return ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[0][1:-1]
    if name.lower() in _BUILT_IN:
        return _BUILT_IN[name.lower()]
    if name[0] != "#":
        code = name2codepoint.get(name)
    elif name[1] in "xX":
        code = int(name[2:], 16)
    else:
        code = int(name[1:])
    return entity[0] if code is None or code > sys.maxunicode or 0xD800 <= code <= 0xDFFF else chr(code)


def escape(text: str, unsafe: re.Pattern[str] = UNSAFE) -> str:
    """Replaces each character that could be mistaken for markup by an entity."""
    return unsafe.sub(_entity, text)


def _entity(character: re.Match[str]) -> str:
    return _ESCAPES.get(character[0]) or f"&#{ord(character[0])};"


def escape_value(text: str) -> str:
    """Escapes a text so that it can stand between the double quotes of an attribute."""
    return escape(text, _UNSAFE_IN_VALUE)


class Spelled(str):
    """An attribute's value exactly as a file spells it. It must not be escaped again."""


def start_tag(name: str, attributes: Mapping[str, str]) -> str:
    """Returns a start tag with these attributes. Their values are escaped."""
    return f"<{name}{''.join(starmap(_attribute, attributes.items()))}>"


@lru_cache(maxsize=4096, typed=True)
def _attribute(name: str, value: str) -> str:
    return f' {name}="{value if isinstance(value, Spelled) else escape_value(value)}"'


def to_sgml_names(attributes: Mapping[str, str], reserved: Collection[str]) -> dict[str, str]:
    """Returns the attributes with their names in upper case.

    A name that SGML cannot spell, or that is `reserved` by the format, is escaped and gets the prefix `X.`.
    """
    reserved_names = tuple(reserved)
    return {_sgml_name(name, reserved_names): value for name, value in attributes.items()}


@lru_cache(maxsize=256)
def _sgml_name(name: str, reserved: tuple[str, ...]) -> str:
    if _PLAIN_NAME.fullmatch(name) and name.upper() not in reserved:
        return name.upper()
    return f"X.{hex_escaped(name, _NOT_PLAIN).upper()}"


def from_sgml_names(attributes: Mapping[str, str]) -> dict[str, str]:
    """Reverses `to_sgml_names`."""
    return dict(zip(map(_model_name, attributes), attributes.values(), strict=True))


@lru_cache(maxsize=256)
def _model_name(name: str) -> str:
    return hex_unescaped(name[2:].lower()) if name.startswith("X.") else name.lower()


@lru_cache(maxsize=256)
def _tidy_names(*around_values: str) -> tuple[str, ...]:
    """Returns the attribute names of a tag that is written exactly like ` ID="1" REF="2"`, and () for any other tag.

    A corpus has only a few combinations of names, so caching them makes reading fast.
    """
    names = tuple(found[1] for part in around_values if (found := _TIDY_NAME.fullmatch(part)))
    return names if len(set(names)) == len(around_values) - 1 and not around_values[-1] else ()


class Scan:
    """A text that is split at its tags. Tags are numbered: tag `n` stands between `texts[n]` and `texts[n + 1]`.

    `names` are in upper case, and an end tag's name starts with `/`. A comment, a declaration and a whole DOCNO or
    DOCID element have the name "".
    """

    def __init__(self, text: str, first_line: int, report: Report) -> None:
        self._parts = TAG.split(text)
        self._first_line = first_line
        self.report = report
        self._has_broken_tags = False
        self.has_lost_tags = False
        """Whether a tag was broken or never closed. If so, a pointer to a missing ID needs no error of its own."""
        self.texts: list[str] = self._parts[0::4]
        self.tags: list[str] = self._parts[1::4]
        self.names: list[str] = [name.upper() if name else "" for name in self._parts[2::4]]
        self._kinds = set(self.names)
        self.bodies: list[str] = self._parts[3::4]
        if self.tags and not self.tags[-1].endswith("-->") and self.tags[-1].startswith("<!--"):
            raise report.fatal(self.line(len(self.tags) - 1), "this comment never ends", "close it with -->")

    def line(self, tag: int) -> int:
        """Returns the line of the file on which this tag starts."""
        return self._lines[4 * tag + 1]

    def line_in_text(self, number: int, offset: int) -> int:
        """Returns the line of the file on which this character of `texts[number]` stands."""
        return self._lines[4 * number] + self.texts[number].count("\n", 0, offset)

    def attributes(self, tag: int) -> dict[str, str]:
        """Returns the tag's attributes by their names in upper case, with entities decoded."""
        parts = self.bodies[tag].split('"')
        if len(parts) % 2 and (names := _tidy_names(*parts[::2])) and "&" not in self.bodies[tag]:
            return dict(zip(names, parts[1::2], strict=True))
        return {name: decode(value) for name, value in self.spelled_attributes(tag).items()}

    def spelled_attributes(self, tag: int) -> dict[str, str]:
        """Returns the tag's attributes by their names in upper case, with entities as they are written."""
        attributes: dict[str, str] = {}
        for name, value, junk in _ATTRIBUTE.findall(self.bodies[tag]):
            if junk or name.upper() in attributes:
                fault = f"{junk[:40]} is not NAME=VALUE" if junk else f"{name} is given twice"
                remedy = "correct it, and write a quote inside a value as &quot;"
                self.report.error(self.line(tag), f"in this {self.names[tag]} tag, {fault}", remedy)
                break
            attributes[name.upper()] = value[1:-1] if value[0] in "\"'" else value
        return attributes

    def elements(self, name: str) -> list[tuple[int, int]]:
        """Returns the start tag and the end tag of each element of this name, in the order in which they start.

        Elements of one name must nest, but they may cross elements of other names.
        """
        wanted = {name, "/" + name}
        if self._kinds.isdisjoint(wanted):
            return []
        pairs: list[tuple[int, int]] = []
        open_tags: list[int] = []
        for tag in [tag for tag, tag_name in enumerate(self.names) if tag_name in wanted]:
            if self.names[tag] == name:
                open_tags.append(tag)
                if len(open_tags) > MAX_NESTING:
                    cause = f"more than {MAX_NESTING} {name} elements are open at once"
                    raise self.report.fatal(self.line(tag), cause, f"close each with </{name}>")
            elif open_tags:
                pairs.append((open_tags.pop(), tag))
            elif not self._has_broken_tags:
                self.report.error(self.line(tag), f"</{name}> closes nothing", "remove it, or add its start tag")
        if not self._has_broken_tags:
            for tag in open_tags:
                self.report.error(self.line(tag), f"{self.tags[tag][:60]} is never closed", f"add </{name}>")
        self.has_lost_tags |= bool(open_tags)
        return sorted(pairs)

    def report_broken_tags(self, names: Iterable[str]) -> None:
        """Reports an error for any text that starts like a tag of these names, so that it is not read as words."""
        if "<" not in "".join(self.texts):
            return
        broken = re.compile(rf"<\s*+/?\s*+(?:{'|'.join(names)})\b", re.IGNORECASE)
        for number, text in enumerate(self.texts):
            for found in broken.finditer(text):
                cause = f"the tag {text[found.start() : found.start() + 40].splitlines()[0]} is broken"
                self.report.error(self.line_in_text(number, found.start()), cause, "check its quotes and its >")
                self._has_broken_tags = self.has_lost_tags = True

    @cached_property
    def _lines(self) -> list[int]:
        # Of every four parts, the first two are a text and a whole tag. The other two repeat parts of that tag.
        breaks = (part.count("\n") if index % 4 < 2 else 0 for index, part in enumerate(self._parts))
        return list(accumulate(breaks, initial=self._first_line))


class Element(NamedTuple):
    """An element that is to be written around the tokens from `start` to `end`."""

    start: int
    end: int
    name: str
    attributes: Mapping[str, str]


def nest_too_deeply(spans: Iterable[tuple[int, int]]) -> bool:
    """Returns whether `Scan` would refuse elements of one name around these tokens."""
    # Unlike a bracket, an element is still open on its last token.
    return bool(too_deep([(start, end + 1) for start, end in spans]))


def tags_by_token(elements: Iterable[Element]) -> tuple[dict[int, str], dict[int, str]]:
    """Returns the tags before and after each token. If elements cover the same tokens, the first is outermost."""
    before: dict[int, str] = {}
    after: dict[int, str] = {}
    for start, end, name, attributes in sorted(elements, key=lambda element: (element.start, -element.end)):
        before[start] = before.get(start, "") + start_tag(name, attributes)
        after[end - 1] = f"</{name}>" + after.get(end - 1, "")
    return before, after
