"""The ranker resolver, which connects the model to the SDK."""

from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from corefio import CorefioError
from corefio.model import Document
from corefio.sdk import Groups, Mention, Mentions, Reason, Syntax, TrainableResolver, TrainingData, TrainingReport
from corefio_resolvers.ranker.explanations import reasons, summary
from corefio_resolvers.ranker.features.dialogue import DialogueColumns
from corefio_resolvers.ranker.features.draft_entities import link
from corefio_resolvers.ranker.features.mention_columns import MentionColumns
from corefio_resolvers.ranker.features.word_columns import WordColumns
from corefio_resolvers.ranker.model import LinkDecisions, RankerModel
from corefio_resolvers.ranker.network.optimiser import probabilities
from corefio_resolvers.ranker.settings import RankerSettings
from corefio_resolvers.ranker.singleton_prior import with_singleton_prior
from corefio_resolvers.ranker.state import model_of, state_of
from corefio_resolvers.ranker.training import RankerTrainer

VERSION = 3
"""Raise this with any change to the features, the candidates or the lexicon, and rebuild the shipped model."""

_SINGLETON_SHARE = 0.05
# The metrics give partial credit for a mention in the wrong chain, but none for a missing mention.
_CAUTION_WITH_FOUND_MENTIONS = 0.6


class Ranker(TrainableResolver):
    """Mention ranking by small neural networks, with learned mention detection. Comes with an English model.

    Each mention chooses one earlier mention or a new entity, by a softmax over its candidates. The networks are written
    in numpy, and work in four stages:

    - Boundaries. Every dependent of a possible head offers an edge, and a network learns which the corpus takes: with
      or without appositions, relative clauses and possessive markers.
    - Detection drops the spans that are very unlikely to be mentions.
    - A first pass scores a bounded set of antecedents for each mention, keeps up to twelve, and drafts the entities.
    - A second pass ranks those with closer measurements, and with what the draft says of each entity. A mention joins
      the entity whose mentions have the most probability between them.

    Detection and the first pass are cross-trained, so that later stages learn from the errors made on unseen text. A
    corpus of fewer than 40 texts gets more passes than `epochs`.

    Trained on a corpus with singletons, the ranker writes those too. Trained on one without, it takes each gold mention
    to be in some chain, unless over a quarter of them seem alone. A model that is trained with predicted mentions
    serves for gold ones as well.

    `explain` gives each link's probability, and the three measurements without which its log odds would fall most.
    """

    Settings = RankerSettings
    resolving_settings = ("caution", "singletons")
    bundled_model = files(__package__).joinpath("english.model")

    settings: RankerSettings
    _model: RankerModel
    _finds_singletons: bool

    def candidates(self, syntax: Syntax) -> Iterable[tuple[int, int]]:
        """Proposes nothing, because the ranker finds its own mentions while it resolves."""
        return ()

    def fit(self, data: TrainingData) -> TrainingReport:
        model = RankerTrainer(data, self.settings).model(
            finds_mentions=not data.given, check_size=data.context.check_size
        )
        singleton_share = np.mean([len(chain) == 1 for example in data for chain in example.key])
        self.load_state({**state_of(model), "finds_singletons": bool(singleton_share > _SINGLETON_SHARE)})
        return TrainingReport()

    def state(self) -> Mapping[str, Any]:
        return {**state_of(self._model), "finds_singletons": self._finds_singletons}

    def load_state(self, state: Mapping[str, Any]) -> None:
        self._model, self._finds_singletons = model_of(state), bool(state["finds_singletons"])

    def versions(self) -> Mapping[str, int]:
        return {**super().versions(), "ranker": VERSION}

    def resolve(self, document: Document, mentions: Mentions) -> Groups:
        if not document.tokens:
            return []
        decisions = self._decisions(mentions)
        columns, entities = decisions.links.columns, decisions.entities
        is_in_output = np.bincount(entities)[entities] > 1
        if columns.detection is not None and self.settings.singletons and self._finds_singletons:
            is_in_output |= columns.detection > 0
        groups: dict[int, list[Mention]] = {}
        for index in np.flatnonzero(is_in_output).tolist():
            groups.setdefault(entities[index], []).append(columns.mentions[index])
        return groups.values()

    def rules(self) -> Iterable[str]:
        return summary(self._model)

    def reasons(self, document: Document, mentions: Mentions) -> Iterable[Reason]:
        return reasons(self._model, self._decisions(mentions)) if document.tokens else ()

    def _decisions(self, mentions: Mentions) -> LinkDecisions:
        columns = self._columns(mentions)
        links, scores = self._model.links(columns)
        if mentions.given and not self._finds_singletons:
            scores = with_singleton_prior(len(columns), links.i, links.j, scores)
        caution = self.settings.caution * (1 if mentions.given else _CAUTION_WITH_FOUND_MENTIONS)
        probability = probabilities(scores, links.i)
        return LinkDecisions(links, probability, *link(len(columns), links.i, links.j, probability, caution))

    def _columns(self, mentions: Mentions) -> MentionColumns:
        dialogue = DialogueColumns(WordColumns(mentions.syntax))
        if mentions.given:
            return MentionColumns(dialogue, mentions, None)
        if self._model.finder is None:
            cause = "this ranker was trained on gold mentions, so it has not learned to find any"
            raise CorefioError(cause, "add --mentions gold, or train without it")
        return self._model.finder.mentions(dialogue)
