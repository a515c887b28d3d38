"""Writing the fields that follow the id in an opening bracket, a field at a time for all mentions."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, repeat

from corefio.formats.conllu.fields import HEAD, MINSPAN, OTHER, escaped_column, format_other
from corefio.formats.conllu.layout import has_other
from corefio.formats.conllu.nodes import Nodes, Pieces
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.inventory import describe
from corefio.model import Document, Markable


def tails(document: Document, pieces: list[Pieces], nodes: Nodes, fields: list[str], losses: Losses) -> list[str]:
    """For each markable, its fields, each behind its hyphen."""
    markables = document.markables
    attributes = [markable.attributes for markable in markables]
    columns: list[Iterable[str]] = [repeat("", len(markables))]
    for name in fields:
        if name == HEAD:
            columns.append(_heads(markables, pieces, nodes))
        elif name == OTHER:
            named = set(fields) - {HEAD, OTHER}
            columns.append([_other(each, named) if has_other(each, named) else "" for each in markables])
        else:
            values = escaped_column([own.get(name, "") for own in attributes])
            columns.append(_minimal(document, values, pieces, nodes, losses) if name == MINSPAN else values)
    return list(map(str.rstrip, map("-".join, zip(*columns, strict=True)), repeat("-")))


def _other(markable: Markable, named: set[str]) -> str:
    fielded = named - {MINSPAN} if markable.minimal else named
    return format_other(
        {name: value for name, value in markable.attributes.items() if not value or name not in fielded}
    )


def _heads(markables: Sequence[Markable], pieces: list[Pieces], nodes: Nodes) -> list[str]:
    of_word = nodes.of_word
    return [
        f"{of_word[markable.head] - own[0][0] + 1}"
        if markable.head is not None and len(own) == 1
        else _head(markable, own, nodes)
        for markable, own in zip(markables, pieces, strict=True)
    ]


def _head(markable: Markable, pieces: Pieces, nodes: Nodes) -> str:
    if markable.head is not None:
        return _position(nodes.of_word[markable.head], pieces)
    return "" if markable.head_zero is None else _position(nodes.of_zero[markable.head_zero], pieces)


def _minimal(document: Document, values: list[str], pieces: list[Pieces], nodes: Nodes, losses: Losses) -> list[str]:
    """`values` are those of an attribute of that name, which stand where there is no minimal span."""
    for place, markable in enumerate(document.markables):
        minimal = markable.minimal
        if not minimal:
            values[place] = values[place].replace("%2C", ",")
            continue
        if len(minimal) > 1:
            losses.add(Aspect.MINIMAL_SPANS, f"alternatives in: {describe(document, markable)}")
        if len(minimal[0]) == len(markable.spans) == 1 and not markable.zeros:
            first = markable.spans[0][0]
            values[place] = _numbers(minimal[0][0][0] - first, minimal[0][0][1] - first)
        else:
            words = [word for start, end in minimal[0] for word in range(start, end)]
            values[place] = ",".join([_position(nodes.of_word[word], pieces[place]) for word in words])
    return values


@lru_cache(maxsize=256)
def _numbers(start: int, end: int) -> str:
    return ",".join(map(str, range(start + 1, end + 1)))


def _position(node: int, pieces: Pieces) -> str:
    """From 1, over all the mention's pieces."""
    gaps = sum(start - end for (_, end), (start, _) in pairwise(pieces) if start <= node) if len(pieces) > 1 else 0
    return str(node - pieces[0][0] - gaps + 1)
