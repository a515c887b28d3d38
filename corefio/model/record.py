"""What the model's small classes share."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, Field
from functools import cache
from itertools import repeat, starmap
from operator import attrgetter
from typing import Any, ClassVar, Protocol, TypeVar

from pydantic import ConfigDict, TypeAdapter

# A command builds only the validators that it uses, which keeps start-up short.
RECORD = ConfigDict(extra="forbid", defer_build=True)


class _Dataclass(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]


_Record = TypeVar("_Record", bound=_Dataclass)


def unvalidated(kind: type[_Record], count: int, /, **columns: Iterable[object]) -> tuple[_Record, ...]:
    """Makes `count` records from a column for each field, several times as fast as their constructor would.

    Nothing is checked or converted, so this is for a reader whose grammar has given each cell its exact type.
    """
    records = tuple(map(object.__new__, repeat(kind, count)))
    for name, field in kind.__dataclass_fields__.items():
        if name in columns or field.default is field.default_factory is MISSING:
            cells = columns[name]
        elif field.default_factory is MISSING:
            cells = repeat(field.default)
        else:
            cells = starmap(field.default_factory, repeat(()))
        # This calls the slot's own setter, which a frozen class does not block.
        deque(starmap(getattr(kind, name).__set__, zip(records, cells, strict=False)), maxlen=0)
    return records


def unvalidated_rows(
    kind: type[_Record], names: Sequence[str], rows: Iterable[Sequence[object]]
) -> tuple[_Record, ...]:
    """Makes a record of each row, which has the values of the fields `names`. As in `unvalidated`, none is checked."""
    columns = list(zip(*rows, strict=True))
    return unvalidated(kind, len(columns[0]), **dict(zip(names, columns, strict=True))) if columns else ()


def unvalidated_copy(record: _Record, /, **changes: object) -> _Record:
    """Returns a copy with these fields changed. As in `unvalidated`, each value must have its exact type."""
    copy, set_field = object.__new__(type(record)), object.__setattr__
    for name in record.__dataclass_fields__:
        set_field(copy, name, changes[name] if name in changes else getattr(record, name))
    return copy


def unvalidated_copies(records: Sequence[_Record], /, **columns: Iterable[object]) -> tuple[_Record, ...]:
    """Returns an `unvalidated_copy` of each record, but faster. `columns` has the new values of each changed field."""
    if not records:
        return ()
    kind = type(records[0])
    unchanged = {name: map(attrgetter(name), records) for name in kind.__dataclass_fields__}
    return unvalidated(kind, len(records), **{**unchanged, **columns})


def validated_copy(record: _Record, changes: Mapping[str, object]) -> _Record:
    """Returns a copy with these fields changed. It validates only the changes, unlike `dataclasses.replace`."""
    return unvalidated_copy(record, **{name: _validator(type(record), name)(value) for name, value in changes.items()})


@cache
def _validator(kind: type[_Dataclass], name: str) -> Callable[[object], object]:
    if name not in kind.__dataclass_fields__:
        raise TypeError(f"a {kind.__name__} has no field {name!r}")
    annotation: Any = kind.__dataclass_fields__[name].type
    return TypeAdapter(annotation).validator.validate_python
