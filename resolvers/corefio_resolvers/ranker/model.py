"""All that the ranker has learned."""

from dataclasses import dataclass

from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.committee import ItemCommittee, LinkCommittee
from corefio_resolvers.ranker.dialogue import Dialogue
from corefio_resolvers.ranker.profiles import Profiles
from corefio_resolvers.ranker.spans import Edges
from corefio_resolvers.ranker.stages import Candidates, Links
from corefio_resolvers.ranker.symbols import hashed

_FIRST_SHARE = 0.15
# Long shots are worth learning from, but are seldom linked: resolving without them is a quarter quicker.
_DETECTION_MARGIN = 1.0
_SHORTLIST_MARGINS = {"found": 1.6, "given": 0}


@dataclass(frozen=True)
class Finder:
    boundaries: ItemCommittee
    detector: ItemCommittee

    def mentions(self, dialogue: Dialogue) -> Profiles:
        edges = Edges(dialogue.words)
        candidates = Candidates.of(dialogue, edges.best(self.boundaries.scores(hashed(edges.symbols()))))
        return candidates.likely(self.detector.scores(candidates.hashes), _DETECTION_MARGIN)


@dataclass(frozen=True)
class Model:
    """There is a second pass for "given" mentions and, unless it was trained on those alone, one for "found" ones."""

    finder: Finder | None
    first_pass: LinkCommittee
    second_passes: dict[str, LinkCommittee]

    def second_pass(self, profiles: Profiles) -> LinkCommittee:
        return self.second_passes[profiles.source]

    def links(self, profiles: Profiles) -> tuple[Links, Array]:
        """The plausible links, and their scores: log-odds against the anaphor's starting a new entity."""
        links = Links.of(profiles)
        links, first = links.shortlisted(self.first_pass.scores(links), _SHORTLIST_MARGINS[profiles.source])
        return links, _FIRST_SHARE * first + (1 - _FIRST_SHARE) * self.second_pass(profiles).scores(links)


@dataclass(frozen=True)
class Decisions:
    """The plausible links with their probabilities, and each mention's antecedent (or -1) and entity."""

    links: Links
    probability: Array
    antecedents: Array
    entities: Array
