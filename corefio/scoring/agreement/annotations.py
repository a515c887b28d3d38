"""Agreement between annotations of the same texts."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Unpack

from corefio.errors import CorefioError, UsageError, unknown_name, warn
from corefio.parallel import Workers
from corefio.scoring.agreement.alpha import Coincidences
from corefio.scoring.agreement.kappa import Table, attribute_table, kappa, span_table, word_table
from corefio.scoring.matching import Matching, match
from corefio.scoring.matching.alignment import align
from corefio.scoring.matching.mentions import ScoredMention, mentions_of
from corefio.scoring.pairing import Documents, Group, groups
from corefio.scoring.results import DocumentScore, Result, Scored
from corefio.scoring.scorer import corpus_score, document_score
from corefio.scoring.settings import Options, Settings


class PairAgreement(Scored):
    """Two annotations, by their places from 0. In `metrics`, `a` is the key. A figure is None with nothing to count."""

    a: int
    b: int
    documents: int
    alpha: float | None
    mention_kappa: float | None
    word_kappa: float | None
    attribute_kappa: Mapping[str, float | None]


class Agreement(Result):
    """Krippendorff's α over all the annotations, and each two of them side by side."""

    signature: str
    documents: int
    alpha: float | None
    pairs: tuple[PairAgreement, ...]


def agree(
    *annotations: Documents, attributes: Iterable[str] = (), workers: Workers | None = None, **options: Unpack[Options]
) -> Agreement:
    """α over chains, κ on mentions and on the named attributes, and every metric. Other keywords are those of `score`.

    A document counts for those annotations that have it.
    """
    if len(annotations) < 2:
        raise UsageError("agreement takes two annotations or more", "name another")
    settings = Settings.of(**options)
    names = [attributes] if isinstance(attributes, str) else list(attributes)
    overall = _Tally()
    by_pair = {pair: _Tally() for pair in combinations(range(len(annotations)), 2)}
    known: set[tuple[int, str]] = set()
    count = 0
    for tallies in (workers or Workers()).map(partial(_tally, settings, names), _shared(groups(annotations))):
        count += 1
        overall.coincidences += tallies.coincidences
        known |= tallies.attributes
        for pair, tally in tallies.by_pair.items():
            by_pair[pair].add(tally)
    _check_attributes(names, known, len(annotations))
    pairs = tuple(tally.result(*pair, names, settings) for pair, tally in by_pair.items())
    return Agreement(signature=settings.signature, documents=count, alpha=overall.coincidences.alpha, pairs=pairs)


@dataclass
class _Tally:
    """What two annotations add up to, over one document or many."""

    coincidences: Coincidences = field(default_factory=Coincidences)
    scores: list[DocumentScore] = field(default_factory=list)
    spans: Table = field(default_factory=Counter)
    words: Table = field(default_factory=Counter)
    attributes: dict[str, Table] = field(default_factory=dict)

    def add(self, other: "_Tally") -> None:
        self.coincidences += other.coincidences
        self.scores += other.scores
        self.spans += other.spans
        self.words += other.words
        for name, table in other.attributes.items():
            self.attributes.setdefault(name, Counter()).update(table)

    def result(self, a: int, b: int, attributes: Sequence[str], settings: Settings) -> PairAgreement:
        return PairAgreement(
            a=a,
            b=b,
            documents=len(self.scores),
            metrics=corpus_score(self.scores, settings).metrics,
            alpha=self.coincidences.alpha,
            mention_kappa=kappa(self.spans),
            word_kappa=kappa(self.words),
            attribute_kappa={name: kappa(self.attributes.get(name, Counter())) for name in attributes},
        )


@dataclass
class _DocumentTallies:
    coincidences: Coincidences
    by_pair: dict[tuple[int, int], _Tally]
    attributes: set[tuple[int, str]]
    """Each annotation's place, with each attribute that it uses."""


def _shared(found: Iterator[Group]) -> Iterator[Group]:
    for group in found:
        lacking = [_role(index) for index, document in enumerate(group.documents) if document is None]
        if lacking:
            cause = f"the document {group.first.full_name} is missing from {' and '.join(lacking)}"
            warn(cause, "it counts only between annotations that have it")
        if len(group.documents) - len(lacking) > 1:
            yield group


def _tally(settings: Settings, attributes: Sequence[str], group: Group) -> _DocumentTallies:
    present = {index: document for index, document in enumerate(group.documents) if document is not None}
    placements = align(list(present.values()), [_role(index) for index in present])
    sides = dict(zip(present, placements, strict=True))
    mentions = {index: mentions_of(side, placements[0], settings) for index, side in sides.items()}
    matchings = {
        (a, b): match(Matching(sides[a], sides[b], list(mentions[a]), mentions[b], settings))
        for a, b in combinations(present, 2)
    }
    by_pair = {
        pair: _Tally(
            _coincidences([mentions[index] for index in pair], [matching]),
            [document_score(matching)],
            span_table(matching),
            word_table(matching),
            {name: attribute_table(matching, name) for name in attributes},
        )
        for pair, matching in matchings.items()
    }
    known = {(index, name) for index, side in present.items() for each in side.markables for name in each.attributes}
    return _DocumentTallies(_coincidences(list(mentions.values()), matchings.values()), by_pair, known)


def _coincidences(sides: Sequence[list[ScoredMention]], matchings: Iterable[Matching]) -> Coincidences:
    """A mention is the same unit as its partner in the earliest annotation that has one for it."""
    partners: dict[ScoredMention, list[ScoredMention]] = {}
    for matching in matchings:
        for earlier, later in matching.pairs.items():
            partners.setdefault(later, []).append(earlier)
    unit_of: dict[ScoredMention, ScoredMention] = {}
    annotations = []
    for mentions in sides:
        chain_of: dict[Hashable, int] = {}
        for mention in mentions:
            units = (unit_of[partner] for partner in partners.get(mention, ()))
            unit_of[mention] = next((unit for unit in units if unit not in chain_of), mention)
            chain_of[unit_of[mention]] = mention.chain
        annotations.append(chain_of)
    return Coincidences.of(annotations)


def _check_attributes(names: Sequence[str], used: set[tuple[int, str]], annotations: int) -> None:
    known = {name for _, name in used}
    for name in names:
        if not known:
            raise CorefioError(f"no mention has {name!r}, or any other attribute", "use a format that holds them")
        if name not in known:
            raise unknown_name("attribute", name, sorted(known))
        if lacking := [_role(index) for index in range(annotations) if (index, name) not in used]:
            cause = f"no mention of {' or '.join(lacking)} has the attribute {name!r}, so κ on it says nothing there"
            warn(cause, "check that its format holds attributes, and how it spells the name")


def _role(index: int) -> str:
    return f"annotation {index + 1}"
