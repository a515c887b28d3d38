"""What the key templates say: of one text, where its fills stand; of all texts, which types and roles there are."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, Self

from corefio.extract.parsed_text import ParsedText
from corefio.extract.scoring import normalized, without_repeats
from corefio.model import Span, Template
from corefio.scoring.results import Result

_RARE_SHARE = 0.01
_MOST_VALUES = 10
_FEWEST_USES_OF_A_VALUE = 2
_LEAST_REACH = 2


class KeyTemplate(NamedTuple):
    """A key template, each of whose entities is the set of its normalized strings."""

    types: list[str]
    entities: dict[str, list[frozenset[str]]]

    def has(self, role: str, string: str) -> bool:
        return any(string in entity for entity in self.entities.get(role, ()))


class Key:
    """A training text's templates. Every occurrence of a key string counts, since few keys say which was meant.

    `fills` has, by their head word and role, the spans that are key strings. `absent` has the role and string of each
    key string that the text lacks.
    """

    def __init__(self, text: ParsedText, templates: Sequence[Template]) -> None:
        self.text, self.originals = text, without_repeats(templates)
        self.templates = [
            KeyTemplate(
                template.type.split(" / "),
                {role: [frozenset(map(normalized, x.strings)) for x in own] for role, own in template.roles.items()},
            )
            for template in self.originals
        ]
        self.types = {type for template in self.templates for type in template.types}
        self.fills: dict[int, dict[str, set[Span]]] = {}
        self.absent: list[tuple[str, str]] = []
        self.types_by_sentence: dict[int, set[str]] = {}
        occurrences = cache(lambda string: list(_occurrences(text, string)))
        for original, template in zip(self.originals, self.templates, strict=True):
            for role, string in ((role, string) for role, filler in original.fills() for string in filler.strings):
                if not occurrences(string):
                    self.absent.append((role, string))
                for span in occurrences(string):
                    self.fills.setdefault(text.head_of(span), {}).setdefault(role, set()).add(span)
                    self.types_by_sentence.setdefault(text.sentence[span.start], set()).update(template.types)

    def has(self, role: str, string: str) -> bool:
        """Whether this normalized string fills the role in any template."""
        return any(template.has(role, string) for template in self.templates)

    def are_one_entity(self, role: str, one: str, other: str) -> bool:
        return any({one, other} <= entity for each in self.templates for entity in each.entities.get(role, ()))


def _occurrences(text: ParsedText, string: str) -> Iterator[Span]:
    """The spans of whole words that spell the string, less the articles and punctuation at their edges."""
    wanted = normalized(string)
    for found in re.finditer(r"\s+".join(map(re.escape, string.split())), text.text, re.IGNORECASE) if wanted else ():
        start = bisect_right(text.offsets, found.start(), key=lambda word: word[1])
        end = bisect_left(text.offsets, found.end(), key=lambda word: word[0])
        words = [word for word in range(start, end) if normalized(text.lower[word])]
        if words and text.string(span := Span(words[0], words[-1] + 1)) == wanted:
            yield span


class Domain(Result):
    """The structure of the templates, as the training keys show it."""

    types: dict[str, list[str]]
    """The roles that each type of template has."""
    roles: list[str]
    """The roles that strings of the text fill."""
    values: dict[str, list[str]]
    """The commonest values of each closed role, which is one whose fills mostly are not in the text."""
    head_tags: list[str]
    """The universal tags of the words that head fills."""
    reach: tuple[int, int]
    """How many words a fill may have before its head, and after it."""

    @classmethod
    def of(cls, keys: Sequence[Key]) -> Self:
        types: dict[str, dict[str, None]] = {}
        strings: dict[str, Counter[str]] = {}
        for template in (template for key in keys for template in key.originals):
            for type in template.type.split(" / "):
                types.setdefault(type, {}).update(dict.fromkeys(template.roles))
            for role, filler in template.fills():
                strings.setdefault(role, Counter()).update(filler.strings)
        absent = Counter(role for key in keys for role, _ in key.absent)
        values = {
            role: [value for value, uses in own.most_common(_MOST_VALUES) if uses >= _FEWEST_USES_OF_A_VALUE]
            for role, own in strings.items()
            if 2 * absent[role] > own.total()
        }
        roles = [role for role in strings if role not in values]
        fills = [
            (key.text.upos[head], head - span.start, span.end - 1 - head)
            for key in keys
            for head, by_role in key.fills.items()
            for role in roles
            for span in by_role.get(role, ())
        ]
        tags = Counter(tag for tag, _, _ in fills)
        return cls(
            types={type: list(own) for type, own in sorted(types.items())},
            roles=roles,
            values=values,
            head_tags=sorted(tag for tag, count in tags.items() if count >= _RARE_SHARE * len(fills)),
            reach=(_usual_most([each[1] for each in fills]), _usual_most([each[2] for each in fills])),
        )


def _usual_most(numbers: list[int]) -> int:
    """The greatest of the numbers, but for a few rare ones."""
    return max([_LEAST_REACH, *sorted(numbers)[: len(numbers) - int(_RARE_SHARE * len(numbers))]])
