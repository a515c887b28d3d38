"""The layers of one text from several files, aligned by characters where their words differ."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from corefio.analysis.merging.alignment import Alignment
from corefio.analysis.merging.layers import with_layers
from corefio.errors import CorefioError, UsageError, warn
from corefio.formats import Losses
from corefio.model import Document
from corefio.scoring.pairing import Documents, each_document, groups

__all__ = ["merge"]


def merge(base: Documents, *others: Documents, labels: Sequence[str] = ()) -> Iterator[Document]:
    """Each document of `base`, with the layers that it lacks from the first of `others` to have them.

    The words and sentences are those of the first side with trees or dependencies, or else of `base`. Whatever cannot
    be carried over to them is a warning; texts that differ are an error. `labels` are what messages call the sides.
    """
    if not others:
        raise UsageError("there is nothing to merge", "give the base and at least one other side")
    roles = labels or ["the base", *(f"side {number}" for number in range(2, len(others) + 2))]
    if len(roles) != len(others) + 1:
        raise UsageError(f"there are {len(roles)} labels for {len(others) + 1} sides", "give one for each")
    return (_merged(documents, roles) for documents in _paired([base, *others], roles))


def _paired(sides: Sequence[Documents], roles: Sequence[str]) -> Iterator[list[Document]]:
    """As for scoring, except that one document a side needs no common name."""
    streams = list(map(each_document, sides))
    firsts = [list(islice(stream, 2)) for stream in streams]
    if all(len(first) == 1 for first in firsts):
        yield [first[0] for first in firsts]
        return
    for group in groups([chain(first, stream) for first, stream in zip(firsts, streams, strict=True)]):
        lacking = [role for role, document in zip(roles, group.documents, strict=True) if document is None]
        if not lacking:
            yield [document for document in group.documents if document is not None]
        elif group.documents[0] is None:
            warn(f"{group.first.full_name} is not in {roles[0]}, and is left out", "check the documents' names")
        else:
            remedy = "give it the same name on each side, or leave it out with --documents"
            raise CorefioError(f"the document {group.first.full_name} is not in {lacking[0]}", remedy)


def _merged(documents: Sequence[Document], roles: Sequence[str]) -> Document:
    base = documents[0]
    frame = next((side for side, each in enumerate(documents) if each.trees or each.tokens.head), 0)
    annotated = [side for side, each in enumerate(documents) if each.markables]
    for side in annotated[1:]:
        cause = f"the chains of {roles[side]} are left out, since {roles[annotated[0]]} has its own"
        warn(cause, "name first the side whose chains you want")
    sides = [each.with_chains(()) if side in annotated[1:] else each for side, each in enumerate(documents)]
    merged = sides[frame]
    for side, other in enumerate(sides):
        if side != frame:
            losses = Losses()
            losses.document = base.full_name
            merged = with_layers(merged, other, Alignment(merged, other, (roles[frame], roles[side])), losses)
            for loss in losses:
                warn(f"not carried over from {roles[side]}: {loss}", f"they do not fit the words of {roles[frame]}")
    return merged.replace(name=base.name, part=base.part, name_is_stem=base.name_is_stem)
