"""Trains the stages one after another. Each learns from the previous stage's answers for texts that it has not seen."""

import math
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from corefio.sdk import NO_ENTITY, Example, Mentions, Syntax, describe
from corefio_resolvers.ranker.arrays import Array
from corefio_resolvers.ranker.features.dialogue import DialogueColumns
from corefio_resolvers.ranker.features.mention_columns import MentionColumns
from corefio_resolvers.ranker.features.spans import BoundaryOptions, SpanArrays
from corefio_resolvers.ranker.features.word_columns import WordColumns
from corefio_resolvers.ranker.model import ItemEnsemble, LinkEnsemble, MentionFinder, RankerModel
from corefio_resolvers.ranker.network.networks import ItemNetwork, ItemPairs, Items, NumpyNetwork, PairNetwork
from corefio_resolvers.ranker.network.optimiser import DataSet, TrainingBatch, train
from corefio_resolvers.ranker.network.vocabulary import Vocabulary, hashed
from corefio_resolvers.ranker.pipeline import CandidateLinks, CandidateSpans
from corefio_resolvers.ranker.settings import RankerSettings

_FOLDS = 3
_FINE_TUNING_RATE_FACTOR = 0.4
_ENOUGH_TEXTS = 40
_LEAST_TEXTS = 7
_ITEM_WIDTH = 32
_FIRST_PASS_WIDTH = 48
_ITEMS_IN_BATCH = 600
_ANAPHORS_IN_BATCH = 256

_Network = TypeVar("_Network", ItemNetwork, PairNetwork)
_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False)
class TextVersion:
    """One version of a training text. Versions differ in their parse, or in whether the speakers are known."""

    text: int
    dialogue: DialogueColumns
    key: Mentions
    entities: Array

    @classmethod
    def of(cls, text: int, example: Example, syntax: Syntax) -> "TextVersion":
        if example.mentions.given and syntax is example.mentions.syntax:
            key = example.mentions
        else:
            key = describe(
                syntax, (span for chain in example.key for span in chain if span.end > span.start), given=True
            )
        return cls(text, DialogueColumns(WordColumns(syntax)), key, example.with_mentions(key).entities)

    def entities_of(self, spans: SpanArrays) -> Array:
        """Returns the entity of the key mention with the same span or, if there is none, with the same anchor."""
        words, key = self.dialogue.words, SpanArrays.of(self.key)
        by_anchor = np.full(2 * words.count, NO_ENTITY)
        by_anchor[key.anchors(words)] = self.entities
        by_span = dict(zip(key.pairs(), self.entities.tolist(), strict=True))
        return np.array(list(map(by_span.get, spans.pairs(), by_anchor[spans.anchors(words)].tolist())), np.intp)


def versions_of(examples: Iterable[Example]) -> list[TextVersion]:
    """Groups documents with the same words as versions of one text. A text with speakers gets one without too."""
    texts: dict[tuple[str, ...], int] = {}
    versions = []
    for example in examples:
        document = example.document
        if not document.tokens:
            continue
        text = texts.setdefault(document.tokens.form, len(texts))
        versions.append(TextVersion.of(text, example, example.mentions.syntax))
        if document.tokens.speaker:
            silent = document.replace(tokens=document.tokens.replace(speaker=None))
            versions.append(TextVersion.of(text, example, Syntax(silent)))
    return versions


class RankerTrainer:
    def __init__(self, examples: Iterable[Example], settings: RankerSettings) -> None:
        self._versions = versions_of(examples)
        self._texts = 1 + max(version.text for version in self._versions)
        self._settings = settings
        self._random = np.random.default_rng(settings.seed)

    def model(self, *, finds_mentions: bool, check_size: Callable[[int], object]) -> RankerModel:
        cases = [(version, MentionColumns(version.dialogue, version.key, None)) for version in self._versions]
        finder = None
        if finds_mentions:
            finder, found_mentions = self._finder()
            cases += zip(self._versions, found_mentions, strict=True)
        owners, links = [version for version, _ in cases], [CandidateLinks.of(columns) for _, columns in cases]
        vocabulary = self._vocabulary(owners, [case_links.hashes for case_links in links])
        second_passes = 2 if finds_mentions else 1
        check_size(second_passes * self._second_pass_bytes(vocabulary, links[0]))
        first, links = self._first_pass(vocabulary, owners, links)
        return RankerModel(finder, first, self._second_passes(vocabulary, owners, links))

    def _second_pass_bytes(self, vocabulary: Vocabulary, sample: CandidateLinks) -> int:
        """Returns the least size of a second pass, at one byte per weight. No setting makes another stage large."""
        shapes = PairNetwork.shapes(len(vocabulary), len(sample.pair_inputs.steps), self._settings.width)
        return self._settings.networks * sum(map(math.prod, shapes.values()))

    def _finder(self) -> tuple[MentionFinder, list[MentionColumns]]:
        """Trains the mention detector. Also returns the mentions that it finds in each version, when held out."""
        versions = self._versions
        edges = [BoundaryOptions(version.dialogue.words) for version in versions]
        hashes = [hashed(options.features()) for options in edges]
        boundaries = self._boundaries(edges, hashes)
        candidates = [
            CandidateSpans.of(version.dialogue, options.best(boundaries.scores(features)))
            for version, options, features in zip(versions, edges, hashes, strict=True)
        ]
        vocabulary = self._vocabulary(versions, [spans.hashes for spans in candidates])
        batches = [
            _item_batches(
                vocabulary.numbers(spans.hashes), np.arange(len(spans.spans)), version.entities_of(spans.spans) >= 0
            )
            for version, spans in zip(versions, candidates, strict=True)
        ]
        networks = self._cross_trained(
            lambda: self._item_network(vocabulary), self._by_text(versions, batches), self._epochs(3 / 8)
        )
        found = [
            spans.likely(ItemEnsemble(vocabulary, [networks[version.text % len(networks)]]).scores(spans.hashes))
            for version, spans in zip(versions, candidates, strict=True)
        ]
        return MentionFinder(boundaries, ItemEnsemble(vocabulary, networks)), found

    def _boundaries(self, edges: Sequence[BoundaryOptions], hashes: Sequence[Array]) -> ItemEnsemble:
        vocabulary = self._vocabulary(self._versions, hashes)
        batches = []
        for version, options, features in zip(self._versions, edges, hashes, strict=True):
            known, right = options.judged(SpanArrays.of(version.key))
            batches.append(
                _item_batches(vocabulary.numbers(features[known]), options.groups[options.open][known], right[known])
            )
        network = self._item_network(vocabulary)
        train(network, self._by_text(self._versions, batches), self._epochs(3 / 4), self._random)
        return ItemEnsemble(vocabulary, [network])

    def _first_pass(
        self, vocabulary: Vocabulary, owners: Sequence[TextVersion], links: Sequence[CandidateLinks]
    ) -> tuple[LinkEnsemble, list[CandidateLinks]]:
        data_set = self._by_text(owners, map(partial(_link_batches, vocabulary), owners, links))
        networks = self._cross_trained(
            lambda: self._pair_network(vocabulary, links[0], _FIRST_PASS_WIDTH), data_set, self._epochs(1 / 2)
        )
        by_fold = [LinkEnsemble(vocabulary, [network]) for network in networks]
        shortlists = [
            all_links.shortlisted(by_fold[version.text % len(by_fold)].scores(all_links))[0]
            for version, all_links in zip(owners, links, strict=True)
        ]
        # Only one network is kept. The second pass learned from one at a time, so all three would only be slower.
        return LinkEnsemble(vocabulary, networks[:1]), shortlists

    def _second_passes(
        self, vocabulary: Vocabulary, owners: Sequence[TextVersion], links: Sequence[CandidateLinks]
    ) -> dict[str, LinkEnsemble]:
        """Trains each network on gold and found mentions together, and then fine-tunes a copy for each source."""
        batches = list(map(partial(_link_batches, vocabulary), owners, links))
        networks = [
            self._pair_network(vocabulary, links[0], self._settings.width) for _ in range(self._settings.networks)
        ]
        for network in networks:
            train(network, self._by_text(owners, batches), self._epochs(3 / 4), self._random)
        ensembles = {}
        for source in sorted({shortlist.columns.source for shortlist in links}):
            is_of_source = [shortlist.columns.source == source for shortlist in links]
            data_set = self._by_text(list(compress(owners, is_of_source)), compress(batches, is_of_source))
            ensembles[source] = LinkEnsemble(vocabulary, deepcopy(networks))
            for network in ensembles[source].networks:
                train(network, data_set, self._epochs(1 / 4), self._random, _FINE_TUNING_RATE_FACTOR)
        return ensembles

    def _cross_trained(self, new: Callable[[], _Network], data_set: DataSet[Any], epochs: int) -> list[_Network]:
        """Trains one network for each fold. Network k never sees the texts whose number modulo the folds is k.

        If there are too few texts, one network sees them all.
        """
        folds = _FOLDS if len(data_set) >= _FOLDS else 1
        networks = [new() for _ in range(folds)]
        for fold, network in enumerate(networks):
            seen = [text for number, text in enumerate(data_set) if folds == 1 or number % folds != fold]
            train(network, seen, epochs, self._random)
        return networks

    def _epochs(self, share: float) -> int:
        """Returns this share of the epochs. A small corpus gets more, or the networks would hardly learn anything."""
        return math.ceil(share * self._settings.epochs * max(1, (_ENOUGH_TEXTS / self._texts) ** 0.5))

    def _by_text(self, owners: Sequence[TextVersion], values: Iterable[_Value]) -> list[list[_Value]]:
        by_text: list[list[_Value]] = [[] for _ in range(self._texts)]
        for version, value in zip(owners, values, strict=True):
            by_text[version.text].append(value)
        return by_text

    def _vocabulary(self, owners: Sequence[TextVersion], hashes: Iterable[Array]) -> Vocabulary:
        return Vocabulary.common_to(self._by_text(owners, hashes), _LEAST_TEXTS)

    def _item_network(self, vocabulary: Vocabulary) -> ItemNetwork:
        return ItemNetwork(NumpyNetwork.initial(ItemNetwork.shapes(len(vocabulary), _ITEM_WIDTH), self._random))

    def _pair_network(self, vocabulary: Vocabulary, sample: CandidateLinks, width: int) -> PairNetwork:
        shapes = PairNetwork.shapes(len(vocabulary), len(sample.pair_inputs.steps), width)
        return PairNetwork(NumpyNetwork.initial(shapes, self._random))


def _item_batches(features: Array, groups: Array, right: Array) -> list[TrainingBatch[Items]]:
    """Cuts the items into batches without dividing a group."""
    cuts = np.unique([*np.searchsorted(groups, groups[::_ITEMS_IN_BATCH]), len(groups)]).tolist()
    stretches = map(slice, cuts, cuts[1:])
    return [
        TrainingBatch(Items(features[stretch]), groups[stretch] - groups[stretch.start], right[stretch])
        for stretch in stretches
    ]


def _link_batches(
    vocabulary: Vocabulary, version: TextVersion, links: CandidateLinks
) -> list[TrainingBatch[ItemPairs]]:
    is_gold = links.columns.source == "given"
    entities = version.entities if is_gold else version.entities_of(links.columns.spans)
    right = (entities[links.i] == entities[links.j]) & (entities[links.i] != NO_ENTITY)
    stretches = links.batches(vocabulary, _ANAPHORS_IN_BATCH)
    return [TrainingBatch(pairs, pairs.anaphor, right[stretch]) for stretch, pairs in stretches]
