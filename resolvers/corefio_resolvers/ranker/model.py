"""The ranker's model: the mention detector and the two passes over pairs."""

from dataclasses import dataclass

from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.ensembles import ItemEnsemble, LinkEnsemble
from corefio_resolvers.ranker.features.dialogue import Dialogue
from corefio_resolvers.ranker.features.mention_columns import MentionColumns
from corefio_resolvers.ranker.features.spans import Edges
from corefio_resolvers.ranker.network.vocabulary import hashed
from corefio_resolvers.ranker.pipeline import Candidates, Links

_FIRST_SHARE = 0.15
# Long shots are worth learning from, but are seldom linked: resolving without them is a quarter quicker.
_DETECTION_MARGIN = 1.0
_SHORTLIST_MARGINS = {"found": 1.6, "given": 0}


@dataclass(frozen=True)
class MentionDetector:
    boundaries: ItemEnsemble
    detector: ItemEnsemble

    def mentions(self, dialogue: Dialogue) -> MentionColumns:
        edges = Edges(dialogue.words)
        candidates = Candidates.of(dialogue, edges.best(self.boundaries.scores(hashed(edges.features()))))
        return candidates.likely(self.detector.scores(candidates.hashes), _DETECTION_MARGIN)


@dataclass(frozen=True)
class Model:
    """There is a second pass for "given" mentions and, unless it was trained on those alone, one for "found" ones."""

    finder: MentionDetector | None
    first_pass: LinkEnsemble
    second_passes: dict[str, LinkEnsemble]

    def second_pass(self, columns: MentionColumns) -> LinkEnsemble:
        return self.second_passes[columns.source]

    def links(self, columns: MentionColumns) -> tuple[Links, Array]:
        """The plausible links, and their scores: log-odds against the anaphor's starting a new entity."""
        links = Links.of(columns)
        links, first = links.shortlisted(self.first_pass.scores(links), _SHORTLIST_MARGINS[columns.source])
        return links, _FIRST_SHARE * first + (1 - _FIRST_SHARE) * self.second_pass(columns).scores(links)


@dataclass(frozen=True)
class Decisions:
    """The plausible links with their probabilities, and each mention's antecedent (or -1) and entity."""

    links: Links
    probability: Array
    antecedents: Array
    entities: Array
