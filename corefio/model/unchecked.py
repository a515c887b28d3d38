"""The model built without validation, which costs as much as the reading itself.

Only for our own readers of the largest corpora, whose grammar has checked the same facts already. Values must have
the exact types of their fields. The fuzz tests validate what such a reader returns.
"""

import dataclasses
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from itertools import islice, repeat
from typing import Any, TypeVar, cast

from corefio.model.span import Span
from corefio.model.tokens import Tokens

_Record = TypeVar("_Record")


def records(kind: type[_Record], count: int, **columns: Iterable[Any]) -> tuple[_Record, ...]:
    """`count` frozen slotted dataclasses, from a column for each field. A field with no column has its default."""
    twin, defaults = _unfrozen_twin(cast(Hashable, kind))
    values = [columns[name] if name in columns else repeat(default) for name, default in defaults.items()]
    made = tuple(islice(map(twin, *values), count))
    deque(map(setattr, made, repeat("__class__"), repeat(kind)), maxlen=0)
    return made


@cache
def _unfrozen_twin(kind: Any) -> tuple[type, dict[str, Any]]:
    """A class with the same slots, which are filled several times faster than frozen ones; and their defaults."""
    defaults = {field.name: field.default for field in dataclasses.fields(kind)}
    return dataclasses.make_dataclass(kind.__name__, defaults, slots=True, repr=False, eq=False), defaults


def spans(starts: Iterable[int], ends: Iterable[int]) -> Iterator[Span]:
    return map(tuple.__new__, repeat(Span), zip(starts, ends, strict=True))


def tokens(**columns: tuple[Any, ...] | None) -> Tokens:
    (made,) = records(Tokens, 1, **{name: [column] for name, column in columns.items()})
    made.__post_init__()
    return made
