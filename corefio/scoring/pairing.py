"""Which documents of several corpora are the same one. Corpora stream, in whatever order they come."""

import pickle
import re
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, zip_longest
from os import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import IO

from corefio.errors import UsageError, warn
from corefio.model import Document
from corefio.text.alignment import MismatchError

Documents = Document | Iterable[Document]

_SHELF_IN_MEMORY = 16 * 2**20
_NAMES_IN_AN_ERROR = 3
_PART_SUFFIX = re.compile(r"_0*(\d+)$")


@dataclass(frozen=True, slots=True)
class Group:
    """One document as each corpus has it, or None. `number` is its place in the first corpus; the rest come after."""

    number: int
    documents: tuple[Document | None, ...]

    @property
    def first(self) -> Document:
        return next(document for document in self.documents if document is not None)


@dataclass(frozen=True, slots=True)
class Pair:
    """A document of the key, its place there, and what each response has for it, by what messages call that."""

    number: int
    key: Document
    responses: Mapping[str, Document | None]


def pairs(key: Documents, *responses: Documents) -> Iterator[Pair]:
    """Every document of the key, with a warning for each that a response lacks or has beyond them."""
    roles = ["the response"] if len(responses) == 1 else [f"response {letter}" for letter in "AB"]
    for group in groups([key, *responses]):
        first, *others = group.documents
        for role, other in zip(roles, others, strict=True):
            if first is None and other is not None:
                warn(f"{role} has an extra document, {other.full_name}, which the key lacks", "it is ignored")
            elif first is not None and other is None:
                warn(f"the document {first.full_name} is missing from {role}", "it counts as having no mentions")
        if first is not None:
            yield Pair(group.number, first, dict(zip(roles, others, strict=True)))


def groups(corpora: Sequence[Documents]) -> Iterator[Group]:
    """The documents by name and part; then as `name_part`; then, those that only their file names, in order."""
    numbers = count()
    found: Iterator[Group] = (Group(next(numbers), (document,)) for document in each_document(corpora[0]))
    for width, corpus in enumerate(corpora[1:], 1):
        found = _joined(found, each_document(corpus), width, numbers)
    return found


def each_document(documents: Documents) -> Iterator[Document]:
    is_one = isinstance(documents, Document) or not isinstance(documents, Iterable)
    for document in [documents] if is_one else documents:
        if not isinstance(document, Document):
            remedy = "read files with corefio.read, and score plain clusters with corefio.score_clusters"
            raise UsageError(f"scoring takes documents, and got a {type(document).__name__}", remedy)
        yield document


@dataclass(frozen=True, slots=True, eq=False)
class _Ticket:
    """What pairing needs to know of a document that is on the shelf."""

    offset: int
    name: str
    is_stem: bool
    text: int

    def loose_name(self) -> str:
        """As jsonlines has it: the part after the name, padded or not, and in Democrat a colon for a slash."""
        return _PART_SUFFIX.sub(r"_\1", self.name).removesuffix("_0").replace(":", "/")


class _Waiting:
    """One side's documents whose partner has not come yet, set aside in a file."""

    def __init__(self, shelf: IO[bytes]) -> None:
        self._shelf = shelf
        self._by_name: dict[tuple[str, int], deque[_Ticket]] = {}
        self.tickets: dict[_Ticket, None] = {}

    def put(self, group: Group) -> None:
        document = group.first
        offset = self._shelf.seek(0, SEEK_END)
        pickle.dump(group, self._shelf)
        ticket = _Ticket(offset, document.full_name, document.name_is_stem, hash("".join(document.tokens.form)))
        self._by_name.setdefault(_name(group), deque()).append(ticket)
        self.tickets[ticket] = None

    def has_namesake(self, group: Group) -> bool:
        return bool(self._by_name.get(_name(group)))

    def take_namesake(self, group: Group) -> Group:
        return self.take(self._by_name[_name(group)].popleft())

    def take(self, ticket: _Ticket) -> Group:
        del self.tickets[ticket]
        self._shelf.seek(ticket.offset)
        group: Group = pickle.load(self._shelf)
        return group


def _joined(known: Iterator[Group], added: Iterator[Document], width: int, numbers: Iterator[int]) -> Iterator[Group]:
    with SpooledTemporaryFile(_SHELF_IN_MEMORY) as shelf:
        left, right = _Waiting(shelf), _Waiting(shelf)
        any_paired = False
        for one, other in _matches(known, (Group(0, (document,)) for document in added), left, right):
            any_paired = True
            yield Group(one.number, one.documents + other.documents)
        if left.tickets and right.tickets and not any_paired:
            raise MismatchError(
                f"no document pairs up: one side has {_names(left)}, and the other {_names(right)}",
                "give the documents the same names on both sides",
            )
        for group in map(left.take, list(left.tickets)):
            yield Group(group.number, (*group.documents, None))
        for group in map(right.take, list(right.tickets)):
            yield Group(next(numbers), (None,) * width + group.documents)


def _matches(
    ones: Iterator[Group], others: Iterator[Group], left: _Waiting, right: _Waiting
) -> Iterator[tuple[Group, Group]]:
    for one, other in zip_longest(ones, others):
        if one and right.has_namesake(one):
            yield one, right.take_namesake(one)
            one = None
        if other and left.has_namesake(other):
            yield left.take_namesake(other), other
            other = None
        if one and other and _name(one) == _name(other):
            yield one, other
            continue
        for group, waiting in ((one, left), (other, right)):
            if group:
                waiting.put(group)
    for rule in (_by_loose_name, _stems_in_order, _stems_by_text):
        for ticket, partner in rule(list(left.tickets), list(right.tickets)):
            yield left.take(ticket), right.take(partner)


_Tickets = Iterable[tuple[_Ticket, _Ticket]]


def _by_loose_name(left: list[_Ticket], right: list[_Ticket]) -> _Tickets:
    return _by(_Ticket.loose_name, left, right)


def _stems_in_order(left: list[_Ticket], right: list[_Ticket]) -> _Tickets:
    left, right = ([ticket for ticket in side if ticket.is_stem] for side in (left, right))
    return zip(left, right, strict=True) if len(left) == len(right) else ()


def _stems_by_text(left: list[_Ticket], right: list[_Ticket]) -> _Tickets:
    """A document that has no name of its own can still be known by its text, however that is cut into words."""
    return [pair for pair in _by(lambda ticket: ticket.text, left, right) if pair[0].is_stem or pair[1].is_stem]


def _by(mark: Callable[[_Ticket], Hashable], left: list[_Ticket], right: list[_Ticket]) -> _Tickets:
    marked: dict[Hashable, deque[_Ticket]] = {}
    for ticket in right:
        marked.setdefault(mark(ticket), deque()).append(ticket)
    return [(ticket, found.popleft()) for ticket in left if (found := marked.get(mark(ticket)))]


def _name(group: Group) -> tuple[str, int]:
    return group.first.name, group.first.part


def _names(waiting: _Waiting) -> str:
    names = [ticket.name for ticket in waiting.tickets]
    return ", ".join(names[:_NAMES_IN_AN_ERROR]) + ", …" * (len(names) > _NAMES_IN_AN_ERROR)
