"""All that the ranker has learned."""

from dataclasses import dataclass

from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.committee import ItemCommittee, LinkCommittee
from corefio_resolvers.ranker.dialogue import Dialogue
from corefio_resolvers.ranker.learning import probabilities
from corefio_resolvers.ranker.profiles import Profiles
from corefio_resolvers.ranker.spans import Edges
from corefio_resolvers.ranker.stages import Candidates, Links
from corefio_resolvers.ranker.symbols import hashed


@dataclass(frozen=True)
class Finder:
    boundaries: ItemCommittee
    detector: ItemCommittee

    def mentions(self, dialogue: Dialogue) -> Profiles:
        edges = Edges(dialogue.words)
        candidates = Candidates.of(dialogue, edges.best(self.boundaries.scores(hashed(edges.symbols()))))
        return candidates.likely(self.detector.scores(candidates.hashes))


@dataclass(frozen=True)
class Model:
    """One that was trained on gold mentions has no `finder`."""

    finder: Finder | None
    first_pass: LinkCommittee
    second_pass: LinkCommittee

    def links(self, profiles: Profiles) -> tuple[Links, Array]:
        """The plausible links, and their probabilities."""
        links = Links.of(profiles)
        links = links.shortlisted(self.first_pass.scores(links))
        return links, probabilities(self.second_pass.scores(links), links.i)
