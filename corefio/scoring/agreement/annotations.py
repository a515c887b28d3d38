"""Agreement between annotations of the same texts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Unpack

from corefio.corpus.inputs import Documents
from corefio.corpus.pairing import DocumentVersions
from corefio.scoring.agreement.alpha import Coincidences
from corefio.scoring.agreement.disagreements import Disagreement, disagreements_in
from corefio.scoring.agreement.kappa import CrossTable, attribute_table, confusion_matrix, kappa, span_table, word_table
from corefio.scoring.agreement.units import AnnotatedText, role, texts
from corefio.scoring.inputs import annotation_aspects, narrowed
from corefio.scoring.matching import ScoredMention
from corefio.scoring.results import DocumentScore, Result, Scored
from corefio.scoring.scorer import bare_score, corpus_score
from corefio.scoring.settings import ScoringOptions, ScoringSettings, common_signature
from corefio.support.collector import rare_collections
from corefio.support.errors import CorefioError, UsageError, unknown_name, warn
from corefio.support.parallel import Workers


class PairAgreement(Scored):
    """The agreement of the annotations with the indices `a` and `b`. A figure is None if there is nothing to count.

    In `metrics`, `a` is the key. `confusion` counts the mentions by attribute, by `a`'s value and then by `b`'s.

    - `alpha` is Krippendorff's α with the MASI distance (Passonneau, 2006), over the mentions that at least two
      annotations have. A mention's label is the set of mentions in its chain.
    - `mention_kappa` is Cohen's κ on whether each run of words within a sentence is a mention. Nearly all are not, so
      it is close to the F1 of mentions.
    - `word_kappa` is Cohen's κ on whether each word is in a mention.
    - `attribute_kappa` is Cohen's κ on each attribute, over the mentions that both have. To lack it is a value too.
    """

    a: int
    b: int
    documents: int
    alpha: float | None
    mention_kappa: float | None
    word_kappa: float | None
    attribute_kappa: Mapping[str, float | None]
    confusion: Mapping[str, Mapping[str, Mapping[str, int]]] = {}


class DocumentAgreement(Result):
    """The agreement on one document, between the annotations that have it."""

    name: str
    part: int
    alpha: float | None
    pairs: tuple[PairAgreement, ...]


class Agreement(Result):
    """Krippendorff's α over all annotations, the agreement of each pair, and the details that were asked for."""

    signature: str
    documents: int
    alpha: float | None
    pairs: tuple[PairAgreement, ...]
    per_document: tuple[DocumentAgreement, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()


@rare_collections()
def agree(
    *annotations: Documents,
    attributes: Iterable[str] = (),
    per_document: bool = False,
    disagreements: bool = False,
    workers: Workers | None = None,
    **options: Unpack[ScoringOptions],
) -> Agreement:
    """Computes α over chains, κ on mentions and on the named attributes, and every metric for each two annotations.

    A document counts for the annotations that have it. `per_document` and `disagreements` fill in those fields. The
    other keywords are those of `score`, but the default preset is always "conll".
    """
    if len(annotations) < 2:
        raise UsageError("agreement takes two annotations or more", "name another")
    settings = ScoringSettings.of(**options)
    names = [attributes] if isinstance(attributes, str) else list(attributes)
    if not (names or disagreements):
        annotations = tuple(narrowed(annotation, annotation_aspects(settings)) for annotation in annotations)
    shared = (versions for versions in texts(annotations) if len(list(filter(None, versions.documents))) > 1)
    tallies = (workers or Workers()).map(partial(_tally, settings, names, disagreements), shared)
    documents = sorted(tallies, key=lambda document: document.number)
    _check_attributes(names, {used for document in documents for used in document.attributes}, len(annotations))
    by_pair = {pair: _PairTally() for pair in combinations(range(len(annotations)), 2)}
    for document in documents:
        for pair, tally in document.by_pair.items():
            by_pair[pair].add(tally)
    return Agreement(
        signature=common_signature(
            [score.signature for tally in by_pair.values() for score in tally.scores] or [settings.signature]
        ),
        documents=len(documents),
        alpha=sum((document.coincidences for document in documents), Coincidences()).alpha,
        pairs=tuple(tally.result(*pair, names, settings) for pair, tally in by_pair.items()),
        per_document=tuple(document.result(names, settings) for document in documents) if per_document else (),
        disagreements=tuple(found for document in documents for found in document.disagreements),
    )


@dataclass
class _PairTally:
    """The counts for two annotations, over one document or many."""

    coincidences: Coincidences = field(default_factory=Coincidences)
    scores: list[DocumentScore] = field(default_factory=list)
    spans: CrossTable = field(default_factory=Counter)
    words: CrossTable = field(default_factory=Counter)
    attributes: dict[str, CrossTable] = field(default_factory=dict)

    def add(self, more: "_PairTally") -> None:
        self.coincidences += more.coincidences
        self.scores += more.scores
        self.spans += more.spans
        self.words += more.words
        for name, table in more.attributes.items():
            self.attributes.setdefault(name, Counter()).update(table)

    def result(self, a: int, b: int, attributes: Sequence[str], settings: ScoringSettings) -> PairAgreement:
        tables = {name: self.attributes.get(name, Counter()) for name in attributes}
        return PairAgreement(
            a=a,
            b=b,
            documents=len(self.scores),
            metrics=corpus_score(self.scores, settings).metrics,
            alpha=self.coincidences.alpha,
            mention_kappa=kappa(self.spans),
            word_kappa=kappa(self.words),
            attribute_kappa={name: kappa(table) for name, table in tables.items()},
            confusion={name: confusion_matrix(table) for name, table in tables.items()},
        )


@dataclass
class _DocumentTallies:
    number: int
    name: str
    part: int
    coincidences: Coincidences
    by_pair: dict[tuple[int, int], _PairTally]
    disagreements: list[Disagreement]
    attributes: set[tuple[int, str]]
    """Each annotator's index, with each attribute that the annotator uses."""

    def result(self, attributes: Sequence[str], settings: ScoringSettings) -> DocumentAgreement:
        pairs = tuple(tally.result(*pair, attributes, settings) for pair, tally in self.by_pair.items())
        return DocumentAgreement(name=self.name, part=self.part, alpha=self.coincidences.alpha, pairs=pairs)


def _tally(
    settings: ScoringSettings, attributes: Sequence[str], lists_disagreements: bool, versions: DocumentVersions
) -> _DocumentTallies:
    text = AnnotatedText(versions.documents, settings)
    labels = _Labels(text)
    by_pair = {
        pair: _PairTally(
            labels.coincidences(matching.pairs.items()),
            [bare_score(matching)],
            span_table(matching),
            word_table(matching),
            {name: attribute_table(matching, name) for name in attributes},
        )
        for pair, matching in text.matchings.items()
    }
    of_all = next(iter(by_pair.values())) if len(by_pair) == 1 else None
    return _DocumentTallies(
        number=versions.number,
        name=versions.first.name,
        part=versions.first.part,
        coincidences=of_all.coincidences if of_all else labels.coincidences(unit.values() for unit in text.units()),
        by_pair=by_pair,
        disagreements=disagreements_in(text, attributes) if lists_disagreements else [],
        attributes={(annotator, name) for annotator in text.sides for name in text.attributes_of(annotator)},
    )


class _Labels:
    """The label of each mention of a text, from which α is computed."""

    def __init__(self, text: AnnotatedText) -> None:
        labels = {
            mention: mention.chain * text.count + annotator
            for annotator, mentions in text.mentions.items()
            for mention in mentions
        }
        self._label_of, self._sizes = labels.__getitem__, Counter(labels.values())

    def coincidences(self, units: Iterable[Iterable[ScoredMention]]) -> Coincidences:
        return Coincidences.of([tuple(map(self._label_of, unit)) for unit in units], self._sizes)


def _check_attributes(names: Sequence[str], used: set[tuple[int, str]], annotations: int) -> None:
    known = {name for _, name in used}
    for name in names:
        if not known:
            raise CorefioError(f"no mention has {name!r}, or any other attribute", "use a format that holds them")
        if name not in known:
            raise unknown_name("attribute", name, sorted(known))
        if lacking := [role(annotator) for annotator in range(annotations) if (annotator, name) not in used]:
            cause = f"no mention of {' or '.join(lacking)} has the attribute {name!r}, so κ on it says nothing there"
            warn(cause, "check that its format holds attributes, and how it spells the name")
