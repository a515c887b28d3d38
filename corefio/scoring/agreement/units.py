"""Lines up the mentions of several annotations of one text. An annotator is the index of an annotation, from 0."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from corefio.corpus.inputs import Documents, as_response
from corefio.corpus.pairing import DocumentVersions, groups
from corefio.model import Document
from corefio.model.anaphora import with_deixis_as_chains
from corefio.scoring.error_kinds import near_misses
from corefio.scoring.matching import ScoredMention, match
from corefio.scoring.matching.alignment import align
from corefio.scoring.matching.heads import SyntaxHeads, choose_heads
from corefio.scoring.matching.mentions import mentions_of
from corefio.scoring.mention_forms import best_analysed
from corefio.scoring.settings import ScoringSettings
from corefio.support.errors import warn

Unit = dict[int, ScoredMention]
"""One mention as each annotator has it. An annotator who lacks the mention has no entry."""

_Partners = Mapping[ScoredMention, ScoredMention]


class AnnotatedText:
    """The annotations of one text, and the matching between each two. A document that is None is left out."""

    def __init__(self, documents: Sequence[Document | None], settings: ScoringSettings) -> None:
        annotators = [annotator for annotator, document in enumerate(documents) if document is not None]
        present = [document for document in documents if document is not None]
        if settings.anaphora == "ua-deixis":
            present = list(map(with_deixis_as_chains, present))
        settings = replace(settings, heads=choose_heads(present[0], present[1:], settings))
        sides = align(present, list(map(role, annotators)), require_same_text=True)
        self.count = len(documents)
        self.sides = dict(zip(annotators, sides, strict=True))
        # Each annotation serves as the key for the later ones.
        all_mentions = {annotator: mentions_of(side, sides[0], settings) for annotator, side in self.sides.items()}
        self.mentions = {annotator: side.counted(settings.singletons) for annotator, side in all_mentions.items()}
        self.matchings = {
            (a, b): match(self.sides[a], self.sides[b], all_mentions[a], all_mentions[b], settings)
            for a, b in combinations(annotators, 2)
        }

    def attributes_of(self, annotator: int) -> set[str]:
        """Returns the names of the attributes that the annotator uses."""
        return set[str]().union(*[markable.attributes for markable in self.sides[annotator].document.markables])

    def units(self) -> list[Unit]:
        """Returns a unit for each mention that any annotator has."""
        return _units(self.mentions, [matching.pairs for matching in self.matchings.values()])

    def units_with_variants(self) -> list[list[Unit]]:
        """Returns the units in text order. Units that are one mention with different boundaries share a list."""
        units = sorted(self.units(), key=lambda unit: unit[min(unit)].order())
        heads = SyntaxHeads(best_analysed(self.sides.values()))
        variant_lists = [[unit] for unit in units]
        incomplete = [variants for variants in variant_lists if len(variants[0]) < len(self.sides)]
        variants_of = {mention: variants for variants in incomplete for mention in variants[0].values()}
        for matching in self.matchings.values():
            for earlier, later in near_misses(*matching.unpaired(), heads).items():
                variants, added = variants_of.get(earlier), variants_of.get(later)
                if variants and added and merged(variants).keys().isdisjoint(merged(added)):
                    variants += added
                    variants_of.update(dict.fromkeys(merged(added).values(), variants))
                    added.clear()
        return list(filter(None, variant_lists))


def merged(units: Sequence[Unit]) -> Unit:
    """Combines the units of different annotators into one."""
    if len(units) == 1:
        return units[0]
    return {annotator: mention for unit in units for annotator, mention in unit.items()}


def role(annotator: int) -> str:
    """Returns what messages call this annotator's work."""
    return f"annotation {annotator + 1}"


def texts(annotations: Sequence[Documents]) -> Iterator[DocumentVersions]:
    """Yields each text as the annotations have it, and warns if some of them lack it.

    Where a file holds a system's predictions beside gold chains, the predictions are its annotation.
    """
    for versions in groups(list(map(as_response, annotations))):
        if lacking := [role(annotator) for annotator, document in enumerate(versions.documents) if document is None]:
            cause = f"the document {versions.first.full_name} is missing from {' and '.join(lacking)}"
            warn(cause, "it counts only between annotations that have it")
        yield versions


def _units(mentions: Mapping[int, Sequence[ScoredMention]], pairings: Iterable[_Partners]) -> list[Unit]:
    """Puts each mention into the unit of its partner in the earliest annotation that has a partner for it."""
    partners: dict[ScoredMention, list[ScoredMention]] = {}
    for pairs in pairings:
        for earlier, later in pairs.items():
            partners.setdefault(later, []).append(earlier)
    units: list[Unit] = []
    unit_of: dict[ScoredMention, Unit] = {}
    for annotator in mentions:
        for mention in mentions[annotator]:
            for partner in partners.get(mention, ()):
                if annotator not in (unit := unit_of[partner]):
                    break
            else:
                units.append(unit := {})
            unit[annotator], unit_of[mention] = mention, unit
    return units
