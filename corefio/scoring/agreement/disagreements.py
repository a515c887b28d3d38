"""Finds the places where annotations of one text differ, each with its context and every annotator's reading."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

from corefio.language.mention_text import context_of, sentence_of, text_of
from corefio.scoring.agreement.units import AnnotatedText, Unit, merged
from corefio.scoring.assignment import best_pairs
from corefio.scoring.matching.differences import head_text, quoted
from corefio.scoring.results import Result

_NO_MENTION = "no mention"


class DisagreementKind(StrEnum):
    """What annotations differ on: whether there is a mention, its boundaries or head, its chain, or an attribute.

    A difference of SPAN is between mentions that share their head or, without syntax, their last word or most of their
    words. For LINK, chains are paired as in CEAF, and mentions that move together are listed once.
    """

    MENTION = "mention"
    SPAN = "span"
    LINK = "link"
    ATTRIBUTE = "attribute"


class Disagreement(Result):
    """A mention on which annotations differ, with the words `before` and `after` it.

    `sentence` and `word` count from 1 through the document. `readings` says how each annotation treats the mention,
    and has None for one that lacks the document. `ids` has each annotation's markable id for it, or None.
    """

    kind: DisagreementKind
    document: str
    part: int
    sentence: int
    word: int
    before: str
    text: str
    after: str
    readings: tuple[str | None, ...]
    ids: tuple[str | None, ...]


def disagreements_in(text: AnnotatedText, attributes: Sequence[str]) -> list[Disagreement]:
    """Lists the disagreements on mentions, on links and on the named attributes, in text order."""
    variant_lists = text.units_with_variants()
    units = list(map(merged, variant_lists))
    blocks = Blocks(text, units)
    found = [on_mention(text, variants) for variants in variant_lists if len(variants[0]) < len(text.sides)]
    found += map(blocks.on_link, blocks.disputed())
    found += [
        on_attribute(text, unit, name)
        for name in attributes
        for unit in units
        if len({mention.markable.attributes.get(name, "") for mention in unit.values()}) > 1
    ]
    return sorted(found, key=lambda disagreement: disagreement.word)


def on_mention(text: AnnotatedText, variants: Sequence[Unit]) -> Disagreement:
    """Describes a mention that some annotations lack, or have with other boundaries."""
    unit = merged(variants)
    readings = {annotator: quoted(mention, text.sides[annotator]) for annotator, mention in unit.items()}
    if len({mention.spans for mention in unit.values()}) < len(variants):
        # Some variants have the same words, so only their heads show how they differ.
        for annotator, mention in unit.items():
            readings[annotator] += f", head {head_text(mention, text.sides[annotator])}"
    return disagreement_at(
        text, DisagreementKind.SPAN if len(variants) > 1 else DisagreementKind.MENTION, unit, readings
    )


def on_attribute(text: AnnotatedText, unit: Unit, name: str) -> Disagreement:
    """Describes the different values that a mention's attribute has."""
    values = {annotator: mention.markable.attributes.get(name) for annotator, mention in unit.items()}
    readings = {annotator: f"{name}={value}" if value else f"no {name}" for annotator, value in values.items()}
    return disagreement_at(text, DisagreementKind.ATTRIBUTE, unit, readings)


def disagreement_at(
    text: AnnotatedText, kind: DisagreementKind, unit: Unit, readings: Mapping[int, str]
) -> Disagreement:
    """Builds the disagreement at a unit from the `readings` of the annotators who have that unit."""
    document, markable = text.sides[min(unit)].document, unit[min(unit)].markable
    before, after = context_of(document, markable)
    all_readings = {**dict.fromkeys(text.sides, _NO_MENTION), **readings}
    return Disagreement(
        kind=kind,
        document=document.name,
        part=document.part,
        sentence=sentence_of(document, markable) + 1,
        word=document.bounds(markable).start + 1,
        before=before,
        text=text_of(document, markable),
        after=after,
        readings=tuple(map(all_readings.get, range(text.count))),
        ids=tuple(unit[annotator].markable.id if annotator in unit else None for annotator in range(text.count)),
    )


class Blocks:
    """Groups units into blocks. An annotator has all of a block in one chain, or has none of it.

    So there is no dispute within a block. Blocks are numbered in text order. `chains` has, for each block, its chain by
    annotator. `in_chain` has, for an annotator and a chain, its blocks with the largest first.
    """

    def __init__(self, text: AnnotatedText, units: Sequence[Unit]) -> None:
        self._text = text
        by_chains: dict[tuple[tuple[int, int], ...], list[Unit]] = {}
        for unit in units:
            chains = sorted([(annotator, mention.chain) for annotator, mention in unit.items()])
            by_chains.setdefault(tuple(chains), []).append(unit)
        self.units = list(by_chains.values())
        self.chains = list(map(dict, by_chains))
        self.sizes = list(map(len, self.units))
        self.largest_first = sorted(range(len(self.units)), key=self.sizes.__getitem__, reverse=True)
        self.in_chain: dict[tuple[int, int], list[int]] = {}
        for block in self.largest_first:
            for chain in self.chains[block].items():
                self.in_chain.setdefault(chain, []).append(block)

    def disputed(self) -> list[int]:
        """Lists the blocks that two annotators have in chains that CEAF would not pair with each other."""
        return sorted({block for pair in self._text.matchings for block in self._disputed_between(*pair)})

    def on_link(self, block: int) -> Disagreement:
        """Describes the disagreement on a block's chain, at the block's first mention."""
        first, *followers = self.units[block]
        ending = f", and likewise {len(followers):,} more" if followers else ""
        readings = {annotator: self._chain_reading(block, annotator) + ending for annotator in first}
        return disagreement_at(self._text, DisagreementKind.LINK, first, readings)

    def _chain_reading(self, block: int, annotator: int) -> str:
        companions = (number for number in self.in_chain[annotator, self.chains[block][annotator]] if number != block)
        if (largest := next(companions, None)) is None:
            return "a chain of its own"
        mention, side = self.units[largest][0][annotator], self._text.sides[annotator]
        return f"with {quoted(mention, side)} of sentence {sentence_of(side.document, mention.markable) + 1}"

    def _disputed_between(self, a: int, b: int) -> Iterator[int]:
        shared = {block: (chains[a], chains[b]) for block, chains in enumerate(self.chains) if {a, b} <= chains.keys()}
        weights: dict[tuple[int, int], float] = {}
        for block, pair in shared.items():
            # Of two equal parts the earlier weighs a little more, so that the anaphor is listed and not its antecedent.
            bonus = 0.01 / (10 + block)
            weights[pair] = weights.get(pair, bonus) + len(self.units[block])
        paired = set(best_pairs(weights))
        return (block for block, pair in shared.items() if pair not in paired)
