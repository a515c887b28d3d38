"""Training the stages in turn. Each learns from what the one before says of texts that it has not seen."""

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
from corefio_resolvers.ranker.ensembles import ItemEnsemble, LinkEnsemble
from corefio_resolvers.ranker.features.dialogue import Dialogue
from corefio_resolvers.ranker.features.mention_columns import MentionColumns
from corefio_resolvers.ranker.features.spans import Edges, Spans
from corefio_resolvers.ranker.features.word_columns import WordColumns
from corefio_resolvers.ranker.model import MentionDetector, Model
from corefio_resolvers.ranker.network.networks import ItemNetwork, ItemPairs, Items, Network, PairNetwork
from corefio_resolvers.ranker.network.optimiser import Batch, DataSet, train
from corefio_resolvers.ranker.network.vocabulary import Vocabulary, hashed
from corefio_resolvers.ranker.pipeline import Candidates, Links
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
class Version:
    """One analysis of a text: with or without its speakers, under one parse or another."""

    text: int
    dialogue: Dialogue
    key: Mentions
    entities: Array

    @classmethod
    def of(cls, text: int, example: Example, syntax: Syntax) -> "Version":
        if example.mentions.given and syntax is example.mentions.syntax:
            key = example.mentions
        else:
            key = describe(
                syntax, (span for chain in example.key for span in chain if span.end > span.start), given=True
            )
        return cls(text, Dialogue(WordColumns(syntax)), key, example.with_mentions(key).entities)

    def entities_of(self, spans: Spans) -> Array:
        """The entity of the key's mention with that span or, failing that, with that anchor."""
        words, key = self.dialogue.words, Spans.of(self.key)
        by_anchor = np.full(2 * words.count, NO_ENTITY)
        by_anchor[key.anchors(words)] = self.entities
        by_span = dict(zip(key.pairs(), self.entities.tolist(), strict=True))
        return np.array(list(map(by_span.get, spans.pairs(), by_anchor[spans.anchors(words)].tolist())), np.intp)


def versions_of(examples: Iterable[Example]) -> list[Version]:
    """Documents with the same words are versions of one text. One with speakers is also seen without them."""
    texts: dict[tuple[str, ...], int] = {}
    versions = []
    for example in examples:
        document = example.document
        if not document.tokens:
            continue
        text = texts.setdefault(document.tokens.form, len(texts))
        versions.append(Version.of(text, example, example.mentions.syntax))
        if document.tokens.speaker:
            silent = document.replace(tokens=document.tokens.replace(speaker=None))
            versions.append(Version.of(text, example, Syntax(silent)))
    return versions


class Trainer:
    def __init__(self, examples: Iterable[Example], settings: RankerSettings) -> None:
        self._versions = versions_of(examples)
        self._texts = 1 + max(version.text for version in self._versions)
        self._settings = settings
        self._random = np.random.default_rng(settings.seed)

    def model(self, *, finds_mentions: bool, check_size: Callable[[int], object]) -> Model:
        cases = [(version, MentionColumns(version.dialogue, version.key, None)) for version in self._versions]
        finder = None
        if finds_mentions:
            finder, found = self._finder()
            cases += zip(self._versions, found, strict=True)
        owners, links = [version for version, _ in cases], [Links.of(columns) for _, columns in cases]
        vocabulary = self._vocabulary(owners, [each.hashes for each in links])
        check_size((1 + finds_mentions) * self._second_pass_bytes(vocabulary, links[0]))
        first, links = self._first_pass(vocabulary, owners, links)
        return Model(finder, first, self._second_passes(vocabulary, owners, links))

    def _second_pass_bytes(self, vocabulary: Vocabulary, sample: Links) -> int:
        """The least that a second pass takes, at a byte a weight. The settings can make no other stage large."""
        shapes = PairNetwork.shapes(len(vocabulary), len(sample.pair_inputs.steps), self._settings.width)
        return self._settings.networks * sum(map(math.prod, shapes.values()))

    def _finder(self) -> tuple[MentionDetector, list[MentionColumns]]:
        versions = self._versions
        edges = [Edges(version.dialogue.words) for version in versions]
        hashes = [hashed(each.features()) for each in edges]
        boundaries = self._boundaries(edges, hashes)
        candidates = [
            Candidates.of(version.dialogue, each.best(boundaries.scores(features)))
            for version, each, features in zip(versions, edges, hashes, strict=True)
        ]
        vocabulary = self._vocabulary(versions, [each.hashes for each in candidates])
        batches = [
            _item_batches(
                vocabulary.numbers(each.hashes), np.arange(len(each.spans)), version.entities_of(each.spans) >= 0
            )
            for version, each in zip(versions, candidates, strict=True)
        ]
        networks = self._cross_trained(
            lambda: self._item_network(vocabulary), self._by_text(versions, batches), self._epochs(3 / 8)
        )
        found = [
            each.likely(ItemEnsemble(vocabulary, [networks[version.text % len(networks)]]).scores(each.hashes))
            for version, each in zip(versions, candidates, strict=True)
        ]
        return MentionDetector(boundaries, ItemEnsemble(vocabulary, networks)), found

    def _boundaries(self, edges: Sequence[Edges], hashes: Sequence[Array]) -> ItemEnsemble:
        vocabulary = self._vocabulary(self._versions, hashes)
        batches = []
        for version, each, features in zip(self._versions, edges, hashes, strict=True):
            known, right = each.judged(Spans.of(version.key))
            batches.append(
                _item_batches(vocabulary.numbers(features[known]), each.groups[each.open][known], right[known])
            )
        network = self._item_network(vocabulary)
        train(network, self._by_text(self._versions, batches), self._epochs(3 / 4), self._random)
        return ItemEnsemble(vocabulary, [network])

    def _first_pass(
        self, vocabulary: Vocabulary, owners: Sequence[Version], links: Sequence[Links]
    ) -> tuple[LinkEnsemble, list[Links]]:
        data_set = self._by_text(owners, map(partial(_link_batches, vocabulary), owners, links))
        networks = self._cross_trained(
            lambda: self._pair_network(vocabulary, links[0], _FIRST_PASS_WIDTH), data_set, self._epochs(1 / 2)
        )
        shortlists = [
            each.shortlisted(LinkEnsemble(vocabulary, [networks[version.text % len(networks)]]).scores(each))[0]
            for version, each in zip(owners, links, strict=True)
        ]
        # All three together would be slower, and no help to a second pass that has learned from one at a time.
        return LinkEnsemble(vocabulary, networks[:1]), shortlists

    def _second_passes(
        self, vocabulary: Vocabulary, owners: Sequence[Version], links: Sequence[Links]
    ) -> dict[str, LinkEnsemble]:
        """Each network learns from given and found mentions together, and then a copy of it from either alone."""
        batches = list(map(partial(_link_batches, vocabulary), owners, links))
        networks = [
            self._pair_network(vocabulary, links[0], self._settings.width) for _ in range(self._settings.networks)
        ]
        for network in networks:
            train(network, self._by_text(owners, batches), self._epochs(3 / 4), self._random)
        ensembles = {}
        for source in sorted({each.columns.source for each in links}):
            own = [each.columns.source == source for each in links]
            data_set = self._by_text(list(compress(owners, own)), compress(batches, own))
            ensembles[source] = LinkEnsemble(vocabulary, deepcopy(networks))
            for network in ensembles[source].networks:
                train(network, data_set, self._epochs(1 / 4), self._random, _FINE_TUNING_RATE_FACTOR)
        return ensembles

    def _cross_trained(self, new: Callable[[], _Network], data_set: DataSet[Any], epochs: int) -> list[_Network]:
        """Network k never sees the texts whose number is k modulo the folds, unless there are too few to spare any."""
        folds = _FOLDS if len(data_set) >= _FOLDS else 1
        networks = [new() for _ in range(folds)]
        for fold, network in enumerate(networks):
            seen = [text for number, text in enumerate(data_set) if folds == 1 or number % folds != fold]
            train(network, seen, epochs, self._random)
        return networks

    def _epochs(self, share: float) -> int:
        """A small corpus is gone through more often, or the networks would hardly leave their random start."""
        return math.ceil(share * self._settings.epochs * max(1, (_ENOUGH_TEXTS / self._texts) ** 0.5))

    def _by_text(self, owners: Sequence[Version], values: Iterable[_Value]) -> list[list[_Value]]:
        by_text: list[list[_Value]] = [[] for _ in range(self._texts)]
        for version, value in zip(owners, values, strict=True):
            by_text[version.text].append(value)
        return by_text

    def _vocabulary(self, owners: Sequence[Version], hashes: Iterable[Array]) -> Vocabulary:
        return Vocabulary.common_to(self._by_text(owners, hashes), _LEAST_TEXTS)

    def _item_network(self, vocabulary: Vocabulary) -> ItemNetwork:
        return ItemNetwork(Network.initial(ItemNetwork.shapes(len(vocabulary), _ITEM_WIDTH), self._random))

    def _pair_network(self, vocabulary: Vocabulary, sample: Links, width: int) -> PairNetwork:
        shapes = PairNetwork.shapes(len(vocabulary), len(sample.pair_inputs.steps), width)
        return PairNetwork(Network.initial(shapes, self._random))


def _item_batches(features: Array, groups: Array, right: Array) -> list[Batch[Items]]:
    """Stretches of whole groups."""
    cuts = np.unique([*np.searchsorted(groups, groups[::_ITEMS_IN_BATCH]), len(groups)]).tolist()
    stretches = map(slice, cuts, cuts[1:])
    return [Batch(Items(features[each]), groups[each] - groups[each.start], right[each]) for each in stretches]


def _link_batches(vocabulary: Vocabulary, version: Version, links: Links) -> list[Batch[ItemPairs]]:
    given = links.columns.source == "given"
    entities = version.entities if given else version.entities_of(links.columns.spans)
    right = (entities[links.i] == entities[links.j]) & (entities[links.i] != NO_ENTITY)
    stretches = links.batches(vocabulary, _ANAPHORS_IN_BATCH)
    return [Batch(pairs, pairs.anaphor, right[stretch]) for stretch, pairs in stretches]
