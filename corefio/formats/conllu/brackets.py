"""Writing CorefUD's Entity, Bridge and SplitAnte."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from corefio.formats.conllu.entities import link_ends
from corefio.formats.conllu.fields import HEAD, MINSPAN, OTHER, escape, format_other
from corefio.formats.conllu.layout import has_other
from corefio.formats.conllu.nodes import Nodes
from corefio.formats.fitting import crossing
from corefio.formats.inventory import describe, describe_link
from corefio.formats.losses import Aspect, Losses
from corefio.model import Document, LinkKind, Markable

_Pieces = Sequence[tuple[int, int]]
_LINK_KEYS = {LinkKind.BRIDGING: "Bridge", LinkKind.SPLIT_ANTECEDENT: "SplitAnte"}
_LINK_ASPECTS = {LinkKind.BRIDGING: Aspect.BRIDGING, LinkKind.SPLIT_ANTECEDENT: Aspect.SPLIT_ANTECEDENTS}


def tangled(document: Document, pieces: dict[str, _Pieces]) -> list[Markable]:
    """The mentions that would read back as others, since brackets of one entity share a stack."""
    left_out: dict[str, None] = {}
    for chain in document.chains:
        if len(chain.members) == 1:
            continue
        # One mention may open on the node where another closes, as closes are written first: hence the last node.
        long = [(start, end - 1, id) for id in chain.members for start, end in pieces[id] if end - start > 1]
        if len(long) > 1:
            left_out.update((long[place][2], None) for place in crossing(piece[:2] for piece in long))
        gapped = sorted((pieces[id][0][0], pieces[id][-1][1], id) for id in chain.members if len(pieces[id]) > 1)
        reach = 0
        for start, end, id in gapped:
            if start < reach:
                left_out[id] = None
            else:
                reach = end
    return [document.markable(id) for id in left_out]


class Brackets:
    """The items that coreference adds to the MISC of each node."""

    def __init__(self, document: Document, nodes: Nodes, fields: list[str], ids: list[str], losses: Losses) -> None:
        self._document, self._nodes, self._losses = document, nodes, losses
        self._fields = fields[1:]
        self._named = set(self._fields) - {HEAD, OTHER}
        self._entity_of = {
            member: id for chain, id in zip(document.chains, ids, strict=True) for member in chain.members
        }
        self._escape = cache(escape)

    def items(self, pieces: dict[str, _Pieces]) -> dict[int, list[str]]:
        ordered = sorted(
            (start, -end, place, number)
            for place, markable in enumerate(self._document.markables)
            for number, (start, end) in enumerate(pieces[markable.id], 1)
        )
        markables = self._document.markables
        opens: dict[int, str] = {}
        closes: dict[int, str] = {}
        for start, negated_end, place, number in ordered:
            markable, last = markables[place], -negated_end - 1
            own = pieces[markable.id]
            label = self._entity_of[markable.id]
            if len(own) > 1:
                label += f"[{number}/{len(own)}]"
            opening = f"({label}{self._values(markable, own)}"
            # Longer mentions open first and close last. Closes precede opens, since `(e2e1)` could not be parsed;
            # a one-word mention follows the opens if there are any, and else precedes the closes.
            if start != last:
                opens[start] = opens.get(start, "") + opening
                closes[last] = f"{label}){closes.get(last, '')}"
            elif start in opens or start not in closes:
                opens[start] = f"{opens.get(start, '')}{opening})"
            else:
                closes[start] = _after_one_word_mentions(closes[start], f"{opening})")
        items = {node: [f"Entity={closes.get(node, '')}{opens.get(node, '')}"] for node in opens.keys() | closes.keys()}
        if self._document.links:
            openings = [(start, markables[place].id) for start, _, place, number in ordered if number == 1]
            self._add_links(items, openings, pieces)
        return items

    def _values(self, markable: Markable, pieces: _Pieces) -> str:
        """The fields after the id, each behind its hyphen."""
        attributes, head, minimal = markable.attributes, markable.head, markable.minimal
        if not (attributes or minimal or head is not None or markable.head_zero is not None):
            return ""
        escaped = self._escape
        values = {name: escaped(value) for name, value in attributes.items()}
        if OTHER in self._fields:
            is_own = self._is_own_field
            other = has_other(markable, self._named)
            values[OTHER] = (
                format_other({k: v for k, v in attributes.items() if not is_own(k, markable)}) if other else ""
            )
        if minimal:
            words = (word for start, end in minimal[0] for word in range(start, end))
            values[MINSPAN] = ",".join([_position(self._nodes.of_word[word], pieces) for word in words])
            if len(minimal) > 1:
                self._losses.add(Aspect.MINIMAL_SPANS, f"alternatives in: {describe(self._document, markable)}")
        elif MINSPAN in values:
            values[MINSPAN] = values[MINSPAN].replace("%2C", ",")
        if head is not None:
            values[HEAD] = _position(self._nodes.of_word[head], pieces)
        else:
            zero = markable.head_zero
            values[HEAD] = "" if zero is None else _position(self._nodes.of_zero[zero], pieces)
        return f"-{'-'.join([values.get(name, '') for name in self._fields])}".rstrip("-")

    def _is_own_field(self, name: str, markable: Markable) -> bool:
        return name in self._named and bool(markable.attributes[name]) and not (name == MINSPAN and markable.minimal)

    def _add_links(
        self, items: dict[int, list[str]], openings: list[tuple[int, str]], pieces: dict[str, _Pieces]
    ) -> None:
        starts, members = defaultdict(list), defaultdict(list)
        for node, id in openings:
            starts[self._entity_of[id]].append(node)
            members[self._entity_of[id]].append(id)
        start_of = {id: node for node, id in openings}
        values = defaultdict(list)
        for link in self._document.links:
            if link.kind not in _LINK_KEYS:
                continue
            node, source, target = start_of[link.source], self._entity_of[link.source], self._entity_of[link.target]
            label = link.label if link.kind == LinkKind.BRIDGING else ""
            ends = link_ends(starts[source], starts[target], node)
            read_back = (pieces[members[source][ends[0]]], pieces[members[target][ends[1]]], label)
            if source == target or read_back != (pieces[link.source], pieces[link.target], link.label):
                self._losses.add(_LINK_ASPECTS[link.kind], describe_link(self._document, link))
            if source != target:
                values[node, _LINK_KEYS[link.kind]].append(f"{target}<{source}" + (label and f":{escape(label)}"))
        for (node, key), links in values.items():
            items[node].append(f"{key}={','.join(links)}")


def _after_one_word_mentions(closes: str, bracket: str) -> str:
    place = closes.index(")", closes.rindex("(")) + 1 if "(" in closes else 0
    return closes[:place] + bracket + closes[place:]


def _position(node: int, pieces: _Pieces) -> str:
    """From 1, over all the mention's pieces."""
    gaps = sum(start - end for (_, end), (start, _) in pairwise(pieces) if start <= node) if len(pieces) > 1 else 0
    return str(node - pieces[0][0] - gaps + 1)
