"""Anchors for the mentions of a corpus that has neither syntax nor heads."""

from collections.abc import Sequence

import torch

from corefio_resolvers.neural.encoding.cache import Cache
from corefio_resolvers.neural.network.context import joined_passage
from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.training.labels import UNKNOWN, Label, assign_anchors, rare_words_first
from corefio_resolvers.neural.training.texts import Text


def lacks_heads(text: Text) -> bool:
    return any(_without_head(labels) for labels in text.labels.values())


def anchor_by_frequency(text: Text) -> None:
    common = text.words.common.tolist()
    for labels in text.labels.values():
        waiting = _without_head(labels)
        assign_anchors(waiting, [rare_words_first(label, common) for label in waiting], _taken(labels))


@torch.inference_mode()
def anchor_by_network(text: Text, head: Head, teacher: int | None, cache: Cache) -> None:
    """Take the words that a trained head finds likeliest: in the scheme `teacher`, or else in each label's own."""
    passage = joined_passage(text.words, [cache.read(window) for window in text.windows], head.words.mean.device)
    shared = head.words(passage)
    for own, labels in text.labels.items():
        if waiting := _without_head(labels):
            scheme = own if teacher is None else teacher
            vectors = head.words.for_scheme(shared, scheme)
            bounds = [(label.start, label.end) for label in waiting]
            scores = head.anchors(vectors, text.words, head.detector(vectors, scheme), bounds)
            orders = [each.argsort(descending=True, stable=True) for each in scores]
            preferences = [(label.start + order).tolist() for label, order in zip(waiting, orders, strict=True)]
            assign_anchors(waiting, preferences, _taken(labels))


def _without_head(labels: Sequence[Label]) -> list[Label]:
    return [label for label in labels if label.head == UNKNOWN and not label.zero]


def _taken(labels: Sequence[Label]) -> list[int]:
    return [label.anchor for label in labels if label.head != UNKNOWN]
