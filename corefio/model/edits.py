"""The edits of a document's markables and chains. `Document` offers each of them as a method.

Every edit works out the new markables and chains, and passes them to `with_coreference`, which updates the links.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, TypeVar

from pydantic import ValidationError

from corefio.model.coreference import Chain, Markable, is_about_ids
from corefio.model.descriptions import describe, describe_link
from corefio.model.losses import LINK_ASPECTS, Losses
from corefio.model.pointers import Pointers
from corefio.model.span import Span
from corefio.model.validation import check_markables
from corefio.support.errors import UsageError

if TYPE_CHECKING:
    from corefio.model.document import Document

_Document = TypeVar("_Document", bound="Document")
_Groups = Iterable[Iterable[Markable | tuple[int, int]]]
_NUMBERED_ID = re.compile(r"(.*?)([0-9]{1,18})", re.DOTALL)


def with_coreference(document: _Document, markables: Sequence[Markable], chains: Sequence[Chain]) -> _Document:
    """Returns the document with these markables and chains. Links that cannot stay are recorded as losses."""
    if not document.links:
        return document.replace(markables=markables, chains=chains)
    text_order = {markable.id: document.text_order(markable) for markable in markables}
    links, lost = Pointers(document.chains, document.links).repair(document.links, chains, text_order.__getitem__)
    losses = Losses("editing")
    for link in lost:
        losses.add(LINK_ASPECTS[link.kind], describe_link(document, link))
    return document.replace(markables=markables, chains=chains, links=links).with_losses(losses)


def move(document: _Document, markable: Markable | str, to: Chain | str | None) -> _Document:
    markable = _own_markable(document, markable)
    source = document.chain_of(markable)
    target = None if to is None else _own_chain(document, to)
    if target == source or (target is None and len(source) == 1):
        return document
    remaining = Chain(source.id, tuple(member for member in source.members if member != markable.id))
    chains = [remaining if chain.id == source.id else chain for chain in document.chains]
    chains = _chains_with(document, chains, markable, target)
    return with_coreference(document, document.markables, [chain for chain in chains if chain.members])


def merge_chains(document: _Document, chain: Chain | str, other: Chain | str) -> _Document:
    chain, other = _own_chain(document, chain), _own_chain(document, other)
    if chain == other:
        return document
    members = sorted(chain.members + other.members, key=lambda id: document.text_order(document.markable(id)))
    merged = Chain(chain.id, tuple(members))
    chains = [merged if old.id == chain.id else old for old in document.chains if old.id != other.id]
    return with_coreference(document, document.markables, chains)


def add_markable(document: _Document, markable: Markable | tuple[int, int], to: Chain | str | None) -> _Document:
    target = None if to is None else _own_chain(document, to)
    with _as_usage_error(document, "a Markable or a pair of whole numbers"):
        added = _as_markable(markable)
        if not added.id or any(old.id == added.id for old in document.markables):
            added = added.replace(id=next(_new_markable_ids(document)))
        check_markables([added], len(document.tokens), len(document.zeros))
    if any((old.spans, old.zeros) == (added.spans, added.zeros) for old in document.markables):
        cause = f"{describe(document, added)!r} is already a markable of {document.full_name}"
        raise UsageError(cause, "use move to put it into another chain")
    markables = _inserted_in_text_order(document, document.markables, [added])
    return with_coreference(document, markables, _chains_with(document, document.chains, added, target))


def keep_markables(document: _Document, predicate: Callable[[Markable], object]) -> _Document:
    if not callable(predicate):
        cause = f"keep_markables needs a function, and got {type(predicate).__name__}"
        raise UsageError(cause, "give a test such as lambda markable: markable.type == 'person'")
    markables = list(filter(predicate, document.markables))
    if len(markables) == len(document.markables):
        return document
    retained = {markable.id for markable in markables}
    chains = []
    for chain in document.chains:
        if retained.issuperset(chain.members):
            chains.append(chain)
        elif members := tuple(filter(retained.__contains__, chain.members)):
            chains.append(Chain(chain.id, members))
    return with_coreference(document, markables, chains)


def with_new_chains(document: _Document, groups: _Groups) -> _Document:
    """Returns the document with these groups as its only coreference. All ids are new, and count in text order."""
    members = [(_as_markable(member), number) for number, group in enumerate(groups) for member in group]
    members.sort(key=lambda member: document.text_order(member[0]))
    markables = [markable.replace(id=f"m{number}") for number, (markable, _) in enumerate(members, 1)]
    ids_by_group: dict[int, list[str]] = {}
    for markable, (_, group_number) in zip(markables, members, strict=True):
        ids_by_group.setdefault(group_number, []).append(markable.id)
    chains = [Chain(f"e{number}", tuple(ids)) for number, ids in enumerate(ids_by_group.values(), 1)]
    conventions = {key: value for key, value in document.conventions.items() if not is_about_ids(key)}
    return document.replace(markables=markables, chains=chains, links=(), conventions=conventions)


def with_chains(document: _Document, chains: _Groups) -> _Document:
    # The caller's own generators run first, so that their errors are not taken for wrong arguments.
    given = [list(group) if isinstance(group, Iterable) else group for group in chains]
    with _as_usage_error(document, "each chain as a list of Markables or of pairs of whole numbers"):
        groups = [list(map(_as_markable, group)) for group in given if group != []]
        for group in groups:
            check_markables(group, len(document.tokens), len(document.zeros))
    unclaimed = {markable.id: markable for markable in document.markables}
    retained: dict[str, Markable] = {}
    strangers: list[tuple[list[Markable], int]] = []
    for group in groups:
        for index, markable in enumerate(group):
            if markable.id in unclaimed and _overlap(markable, unclaimed[markable.id]):
                retained[unclaimed.pop(markable.id).id] = markable
            else:
                strangers.append((group, index))
    if not retained:
        return with_new_chains(document, groups)

    strangers.sort(key=lambda stranger: document.text_order(stranger[0][stranger[1]]))
    for (group, index), id in zip(strangers, _new_markable_ids(document), strict=False):
        group[index] = group[index].replace(id=id)
    markables = _inserted_in_text_order(
        document,
        [retained[markable.id] for markable in document.markables if markable.id in retained],
        [group[index] for group, index in strangers],
    )
    return with_coreference(document, markables, _chains_with_old_ids(document, groups))


def new_ids(taken: Iterable[str], default_prefix: str) -> Iterator[str]:
    """Yields ids that look like the last numbered id in `taken`, and count on from the highest number there."""
    prefix, highest = default_prefix, 0
    for id in taken:
        if numbered := _NUMBERED_ID.fullmatch(id):
            prefix, highest = numbered[1], max(highest, int(numbered[2]))
    return (f"{prefix}{number}" for number in count(highest + 1))


def _new_markable_ids(document: "Document") -> Iterator[str]:
    # Some formats number the markables and the annotations of other layers in one series.
    layer_ids = {annotation.id for layer in document.layers.values() for annotation in layer}
    return (id for id in new_ids((markable.id for markable in document.markables), "m") if id not in layer_ids)


def _chains_with_old_ids(document: "Document", groups: Sequence[Sequence[Markable]]) -> list[Chain]:
    """Makes a chain of each group. An old chain's id and position go to the group that has most of its members."""
    old_chain = {member: chain.id for chain in document.chains for member in chain.members}
    shared = Counter(
        (old_chain[markable.id], number)
        for number, group in enumerate(groups)
        for markable in group
        if markable.id in old_chain
    )
    heirs: dict[str, list[Markable]] = {}
    remaining = {number: sorted(group, key=document.text_order) for number, group in enumerate(groups)}
    for (id, number), _ in shared.most_common():
        if id not in heirs and number in remaining:
            heirs[id] = remaining.pop(number)
    chains = []
    for chain in document.chains:
        if chain.id in heirs:
            members = tuple(markable.id for markable in heirs[chain.id])
            chains.append(chain if set(members) == set(chain.members) else Chain(chain.id, members))
    ids = new_ids((chain.id for chain in document.chains), "e")
    for group in sorted(remaining.values(), key=lambda group: document.text_order(group[0])):
        chains.append(Chain(next(ids), tuple(markable.id for markable in group)))
    return chains


def _chains_with(document: "Document", chains: Sequence[Chain], markable: Markable, to: Chain | None) -> list[Chain]:
    """Returns the chains with the markable added to `to`, or with a new chain for it."""
    if to is None:
        return [*chains, Chain(next(new_ids((chain.id for chain in chains), "e")), (markable.id,))]
    members = _inserted_in_text_order(document, list(map(document.markable, to.members)), [markable])
    grown = Chain(to.id, tuple(member.id for member in members))
    return [grown if chain.id == to.id else chain for chain in chains]


def _inserted_in_text_order(document: "Document", old: Sequence[Markable], new: Sequence[Markable]) -> list[Markable]:
    """Puts each new markable before the first old one that follows it in the text. The old ones keep their order."""
    waiting = sorted(new, key=document.text_order)[::-1]
    markables = []
    for markable in old:
        while waiting and document.text_order(waiting[-1]) < document.text_order(markable):
            markables.append(waiting.pop())
        markables.append(markable)
    return markables + waiting[::-1]


def _overlap(first: Markable, second: Markable) -> bool:
    """Tells whether two markables share a word or a zero. An equal id is not enough: documents reuse each other's."""
    return (
        first is second
        or not set(first.zeros).isdisjoint(second.zeros)
        or any(start < other.end and other.start < end for start, end in first.spans for other in second.spans)
    )


def _as_markable(member: Markable | tuple[int, int]) -> Markable:
    return member if isinstance(member, Markable) else Markable("", (Span(*member),))


def _own_markable(document: "Document", argument: object) -> Markable:
    """Returns the document's current version of a markable, which may be given by its id."""
    if not isinstance(argument, Markable | str):
        raise UsageError(
            f"expected a markable, and got {type(argument).__name__}", "give one of `markables`, or its id"
        )
    id = argument if isinstance(argument, str) else argument.id
    found = next((markable for markable in document.markables if markable.id == id), None)
    if found is None or (isinstance(argument, Markable) and not _overlap(argument, found)):
        cause = f"the markable {id!r} is not in {document.full_name}"
        raise UsageError(cause, "give one of this document's `markables`; add_markable adds a new one")
    return found


def _own_chain(document: "Document", argument: object) -> Chain:
    """Returns the document's current version of a chain, which may be given by its id."""
    if not isinstance(argument, Chain | str):
        remedy = "give one of `chains` or its id; chain_of(markable) returns a markable's chain"
        raise UsageError(f"expected a chain, and got {type(argument).__name__}", remedy)
    id = argument if isinstance(argument, str) else argument.id
    found = next((chain for chain in document.chains if chain.id == id), None)
    if found is None or (isinstance(argument, Chain) and set(argument.members).isdisjoint(found.members)):
        raise UsageError(f"the chain {id!r} is not in {document.full_name}", "give one of this document's `chains`")
    return found


@contextmanager
def _as_usage_error(document: "Document", expected: str) -> Iterator[None]:
    remedy = f"give (start, end) in words, with 0 <= start < end <= {len(document.tokens)}; span_at takes characters"
    try:
        yield
    except (TypeError, ValidationError):
        raise UsageError(f"expected {expected}", remedy) from None
    except ValueError as error:
        cause = str(error).replace("markable  ", "a markable ")  # A new markable has no id yet.
        raise UsageError(f"this does not fit {document.full_name}: {cause}", remedy) from None
