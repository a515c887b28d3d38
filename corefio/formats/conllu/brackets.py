"""Writing CorefUD's Entity, Bridge and SplitAnte."""

from collections import defaultdict
from collections.abc import Iterator

from corefio.formats.conllu.entities import link_ends
from corefio.formats.conllu.fields import HEADLESS, escape
from corefio.formats.conllu.nodes import Nodes, Pieces
from corefio.formats.conllu.tails import tails
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.inventory import describe_link
from corefio.formats.losses.reduction import crossing, drop
from corefio.model import Document, LinkKind, Markable

_Place = tuple[int, int, int, int]
"""A piece's first node and its negated end, its markable's place, and its number among that one's pieces."""
_LINK_KEYS = {LinkKind.BRIDGING: "Bridge", LinkKind.SPLIT_ANTECEDENT: "SplitAnte"}
_LINK_ASPECTS = {LinkKind.BRIDGING: Aspect.BRIDGING, LinkKind.SPLIT_ANTECEDENT: Aspect.SPLIT_ANTECEDENTS}


def bracketable(document: Document, nodes: Nodes, losses: Losses) -> Document:
    """The document with mentions that both we and udapi read back as they are."""
    pieces = {
        markable.id: own
        for markable, own in zip(document.markables, nodes.pieces(document.markables), strict=True)
        if own[-1][1] - own[0][0] > 1
    }
    if ends_in_one_node := {id for id, own in pieces.items() if len(own) > 1 and own[-1][1] - own[-1][0] == 1}:
        markables = [_with_head(each) if each.id in ends_in_one_node else each for each in document.markables]
        document = document.replace(markables=markables)
    return drop(document, _tangled(document, pieces), Aspect.CROSSING_MENTIONS, losses)


def _with_head(markable: Markable) -> Markable:
    """udapi fails on a gapped mention whose last piece is one node, unless it has a head. This one is marked unreal."""
    if markable.head is not None or markable.head_zero is not None:
        return markable
    head = {"head": markable.spans[0].start} if markable.spans else {"head_zero": markable.zeros[0]}
    return markable.replace(**head, attributes={**markable.attributes, HEADLESS: ""})


def _tangled(document: Document, pieces: dict[str, Pieces]) -> list[Markable]:
    """The mentions that would read back as others, since brackets of one entity share a stack."""
    left_out: dict[str, None] = {}
    for chain in document.chains:
        if len(chain.members) > 1 and len(ids := [id for id in chain.members if id in pieces]) > 1:
            left_out.update(dict.fromkeys(_tangled_in_chain(ids, pieces)))
    return [document.markable(id) for id in left_out]


def _tangled_in_chain(ids: list[str], pieces: dict[str, Pieces]) -> Iterator[str]:
    edges = [edge for id in ids for piece in pieces[id] for edge in piece]
    if len(edges) == 2 * len(ids) and edges == sorted(edges):
        return
    # One mention may open on the node where another closes, as closes are written first: hence the last node.
    long = [(start, end - 1, id) for id in ids for start, end in pieces[id] if end - start > 1]
    yield from (long[place][2] for place in crossing(piece[:2] for piece in long))
    reach = 0
    for start, end, id in sorted((pieces[id][0][0], pieces[id][-1][1], id) for id in ids if len(pieces[id]) > 1):
        if start < reach:
            yield id
        else:
            reach = end


class Brackets:
    """What coreference adds to the MISC of each node: `entities` has its Entity item, and `links` any others."""

    def __init__(self, document: Document, nodes: Nodes, fields: list[str], ids: list[str], losses: Losses) -> None:
        self._document, self._losses = document, losses
        self._entity_of = {
            member: id for chain, id in zip(document.chains, ids, strict=True) for member in chain.members
        }
        pieces = nodes.pieces(document.markables)
        ordered = sorted(
            [
                (start, -end, place, number)
                for place, own in enumerate(pieces)
                for number, (start, end) in enumerate(own, 1)
            ]
        )
        self.entities = self._entities(ordered, pieces, tails(document, pieces, nodes, fields[1:], losses))
        self.links: dict[int, list[str]] = defaultdict(list)
        if document.links:
            self._add_links(ordered, pieces)

    def _entities(self, ordered: list[_Place], pieces: list[Pieces], tails: list[str]) -> dict[int, str]:
        labels = [self._entity_of[markable.id] for markable in self._document.markables]
        opens: dict[int, str] = {}
        closes: dict[int, str] = {}
        for start, negated_end, place, number in ordered:
            label, last = labels[place], ~negated_end
            if len(pieces[place]) > 1:
                label += f"[{number}/{len(pieces[place])}]"
            # Longer mentions open first and close last. Closes precede opens, since `(e2e1)` could not be parsed;
            # a one-word mention follows the opens if there are any, and else precedes the closes.
            if start != last:
                opens[start] = f"{opens.get(start, '')}({label}{tails[place]}"
                closes[last] = f"{label}){closes.get(last, '')}"
            elif start in opens or start not in closes:
                opens[start] = f"{opens.get(start, '')}({label}{tails[place]})"
            else:
                closes[start] = _after_one_word_mentions(closes[start], f"({label}{tails[place]})")
        return {node: f"Entity={closes.get(node, '')}{opens.get(node, '')}" for node in opens | closes}

    def _add_links(self, ordered: list[_Place], pieces: list[Pieces]) -> None:
        markables, entity_of = self._document.markables, self._entity_of
        links = [link for link in self._document.links if link.kind in _LINK_KEYS]
        linked = {entity_of[id] for link in links for id in (link.source, link.target)}
        starts, members = defaultdict(list), defaultdict(list)
        pieces_of = {}
        for node, _, place, number in ordered:
            if number == 1 and (entity := entity_of[markables[place].id]) in linked:
                starts[entity].append(node)
                members[entity].append(pieces[place])
                pieces_of[markables[place].id] = pieces[place]
        values = defaultdict(list)
        for link in links:
            node, source, target = pieces_of[link.source][0][0], entity_of[link.source], entity_of[link.target]
            label = link.label if link.kind == LinkKind.BRIDGING else ""
            ends = link_ends(starts[source], starts[target], node)
            read_back = (members[source][ends[0]], members[target][ends[1]], label)
            if source == target or read_back != (pieces_of[link.source], pieces_of[link.target], link.label):
                self._losses.add(_LINK_ASPECTS[link.kind], describe_link(self._document, link))
            if source != target:
                values[node, _LINK_KEYS[link.kind]].append(f"{target}<{source}" + (label and f":{escape(label)}"))
        for (node, key), own in values.items():
            self.links[node].append(f"{key}={','.join(own)}")


def _after_one_word_mentions(closes: str, bracket: str) -> str:
    place = closes.index(")", closes.rindex("(")) + 1 if "(" in closes else 0
    return closes[:place] + bracket + closes[place:]
