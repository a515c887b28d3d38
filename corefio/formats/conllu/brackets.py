"""Writes CorefUD's Entity, Bridge and SplitAnte."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from corefio.formats.conllu.entity_fields import SKIPS_ZEROS, escape
from corefio.formats.conllu.mentions import link_ends
from corefio.formats.conllu.misc import ENTITY, LINK_KEYS
from corefio.formats.losses.reduction import crossing, drop
from corefio.formats.toolkit.brackets import order_brackets, too_deep
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.nodes import Nodes, Pieces
from corefio.model import Document, LinkKind, Markable, joined
from corefio.model.descriptions import describe, describe_link
from corefio.model.losses import LINK_ASPECTS, Aspect, Losses


def mention_pieces(document: Document, nodes: Nodes) -> list[Pieces]:
    """Returns each markable's unbroken runs of nodes. Only SKIPS_ZEROS makes an empty node inside a span a gap."""
    if not document.zeros:
        return [markable.spans for markable in document.markables]
    return [_pieces(markable, nodes) for markable in document.markables]


def count_enclosed_zeros(document: Document, nodes: Nodes, losses: Losses) -> None:
    """Counts the mentions that run over a zero that they do not hold. Each will be read back with that zero in it."""
    if not document.zeros:
        return
    for markable in document.markables:
        for start, end in markable.spans:
            # The node of a word is its index plus the number of zeros before it.
            enclosed = range(nodes.of_word[start] - start, nodes.of_word[end - 1] - (end - 1))
            if enclosed and SKIPS_ZEROS not in markable.attributes and not set(enclosed).issubset(markable.zeros):
                losses.add(Aspect.ZERO_MENTIONS, f"a zero is added to: {describe(document, markable)}")
                break


def _pieces(markable: Markable, nodes: Nodes) -> Pieces:
    if SKIPS_ZEROS in markable.attributes:
        return nodes.pieces([markable])[0]
    if len(markable.spans) == 1 and not markable.zeros:
        start, end = markable.spans[0]
        return ((nodes.of_word[start], nodes.of_word[end - 1] + 1),)
    runs = [(nodes.of_word[start], nodes.of_word[end - 1] + 1) for start, end in markable.spans]
    runs += [(nodes.of_zero[zero], nodes.of_zero[zero] + 1) for zero in markable.zeros]
    return tuple(runs) if len(runs) == 1 else joined(runs)


def without_unwritable_mentions(document: Document, all_pieces: Sequence[Pieces], losses: Losses) -> Document:
    """Returns the document without the mentions that we or udapi would not read back correctly."""
    pieces = {
        markable.id: runs
        for markable, runs in zip(document.markables, all_pieces, strict=True)
        if runs[-1][1] - runs[0][0] > 1
    }
    unwritable = _unwritable_mentions(document, pieces)
    document = drop(document, unwritable, Aspect.CROSSING_MENTIONS, losses)
    for markable in unwritable:
        del pieces[markable.id]
    if len(pieces) > MAX_NESTING and (deep := too_deep([(runs[0][0], runs[-1][1]) for runs in pieces.values()])):
        ids = list(pieces)
        document = drop(document, [document.markable(ids[index]) for index in deep], Aspect.MENTIONS, losses)
    return document


def _unwritable_mentions(document: Document, pieces: dict[str, Pieces]) -> list[Markable]:
    """Returns the mentions that would be read back as other spans, because an entity's brackets share one stack."""
    left_out: dict[str, None] = {}
    for chain in document.chains:
        if len(chain.members) > 1 and len(ids := [id for id in chain.members if id in pieces]) > 1:
            left_out.update(dict.fromkeys(_unwritable_in_chain(ids, pieces)))
    return [document.markable(id) for id in left_out]


def _unwritable_in_chain(ids: list[str], pieces: dict[str, Pieces]) -> Iterator[str]:
    edges = [edge for id in ids for piece in pieces[id] for edge in piece]
    if len(edges) == 2 * len(ids) and edges == sorted(edges):
        return
    # A mention may open on the node where another closes, because closing brackets are written first. So the last node
    # is left out of the test.
    long = [(start, end - 1, id) for id in ids for start, end in pieces[id] if end - start > 1]
    yield from (long[index][2] for index in crossing(piece[:2] for piece in long))
    reach = 0
    for start, end, id in sorted((pieces[id][0][0], pieces[id][-1][1], id) for id in ids if len(pieces[id]) > 1):
        if start < reach:
            yield id
        else:
            reach = end


def entity_items(pieces: Sequence[Pieces], entities: Sequence[str], fields: Sequence[str]) -> dict[int, str]:
    """Returns the Entity item of each node that has one, given the pieces, entity and other fields of each mention."""
    spans = [piece for runs in pieces for piece in runs]
    if len(spans) > len(pieces):
        fields = [text for text, runs in zip(fields, pieces, strict=True) for _ in runs]
        entities = [
            f"{entity}[{number}/{len(runs)}]" if len(runs) > 1 else entity
            for entity, runs in zip(entities, pieces, strict=True)
            for number in range(1, len(runs) + 1)
        ]
    order = order_brackets(spans)
    # Closing brackets come before opening ones, because `(e2e1)` could not be parsed. A one-word mention follows the
    # opening brackets if there are any. Otherwise it comes before the closing ones.
    items: dict[int, str] = {}
    for node, indices in order.closing.items():
        for index in indices:
            items[node] = f"{items.get(node, '')}{entities[index]})"
    for node, indices in order.opening.items():
        for index in indices:
            items[node] = f"{items.get(node, '')}({entities[index]}{fields[index]}"
    for node, indices in order.single.items():
        text = ""
        for index in indices:
            text += f"({entities[index]}{fields[index]})"
        items[node] = items[node] + text if node in order.opening else text + items.get(node, "")
    return {node: ENTITY + text for node, text in items.items()}


def link_items(
    document: Document, pieces: Sequence[Pieces], entities: Sequence[str], losses: Losses
) -> dict[int, list[str]]:
    """Returns the Bridge and SplitAnte items by node. They name entities, and stand on the anaphor's first node."""
    links = [link for link in document.links if link.kind in LINK_KEYS]
    if not links:
        return {}
    index_of = {markable.id: index for index, markable in enumerate(document.markables)}
    members: dict[str, list[Pieces]] = {
        entities[index_of[id]]: [] for link in links for id in (link.source, link.target)
    }
    for entity, runs in zip(entities, pieces, strict=True):
        if entity in members:
            members[entity].append(runs)
    for mentions in members.values():
        mentions.sort(key=lambda runs: (runs[0][0], -runs[0][1]))
    starts = {entity: [runs[0][0] for runs in mentions] for entity, mentions in members.items()}
    values = defaultdict(list)
    for link in links:
        anaphor, antecedent = pieces[index_of[link.source]], pieces[index_of[link.target]]
        node, source, target = anaphor[0][0], entities[index_of[link.source]], entities[index_of[link.target]]
        label = link.label if link.kind == LinkKind.BRIDGING else ""
        ends = link_ends(starts[source], starts[target], node)
        read_back = (members[source][ends[0]], members[target][ends[1]], label)
        if source == target or read_back != (anaphor, antecedent, link.label):
            losses.add(LINK_ASPECTS[link.kind], describe_link(document, link))
        if source != target:
            values[node, LINK_KEYS[link.kind]].append(f"{target}<{source}" + (label and f":{escape(label)}"))
    items = defaultdict(list)
    for (node, key), texts in values.items():
        items[node].append(key + ",".join(texts))
    return items
