"""The model built without validation, which costs as much as the reading itself.

Only for our own readers of the largest corpora, whose grammar has checked the same facts already. Values must have
the exact types of their fields. The fuzz tests validate what such a reader returns.
"""

import dataclasses
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, TypeVar

from corefio.model.span import Span
from corefio.model.tokens import Tokens

_Record = TypeVar("_Record")


def records(kind: type[_Record], count: int, **columns: Iterable[Any]) -> tuple[_Record, ...]:
    """`count` slotted dataclasses, filled a field at a time. A field with no column has its default."""
    made = tuple(map(object.__new__, repeat(kind, count)))
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        values = columns[field.name] if field.name in columns else repeat(field.default)
        deque(map(getattr(kind, field.name).__set__, made, values), maxlen=0)
    return made


def spans(starts: Iterable[int], ends: Iterable[int]) -> Iterator[Span]:
    return map(tuple.__new__, repeat(Span), zip(starts, ends, strict=True))


def tokens(**columns: tuple[Any, ...] | None) -> Tokens:
    (made,) = records(Tokens, 1, **{name: [column] for name, column in columns.items()})
    made.__post_init__()
    return made
