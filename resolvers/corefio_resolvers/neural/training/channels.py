"""Chooses the attention heads that already follow coreference (Clark and others 2019)."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from corefio_resolvers.neural.encoding.cache import VERSION
from corefio_resolvers.neural.encoding.encoder import REACH, Encoder
from corefio_resolvers.neural.encoding.selection import Channel, Selection
from corefio_resolvers.neural.encoding.windows import Window
from corefio_resolvers.neural.training.excerpts import Excerpt

_CHANNELS = 48
_SAMPLE_WORDS = 8000
_LONGEST_MENTION = 3


def chosen(encoder: Encoder, corpora: Sequence[Sequence[Excerpt]], cache: Path, digest: str) -> Selection:
    """What to keep of the encoder for these corpora. The choice is cached, since it takes a minute."""
    sample = list(_sample(encoder, corpora))
    path = _cache_file(encoder, sample, cache, digest)
    adapter = TypeAdapter(Selection)
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        temporary = path.with_suffix(f".{os.getpid()}")
        temporary.write_bytes(adapter.dump_json(_choose(encoder, sample)))
        temporary.replace(path)
    return adapter.validate_json(path.read_bytes())


def _sample(encoder: Encoder, corpora: Sequence[Sequence[Excerpt]]) -> Iterator[tuple[Excerpt, Window]]:
    """The first window of a few excerpts of each corpus, no text twice."""
    seen: set[int] = set()
    for corpus in corpora:
        words = 0
        for excerpt in corpus:
            if words >= _SAMPLE_WORDS / len(corpora):
                break
            if excerpt.checksum not in seen:
                seen.add(excerpt.checksum)
                window = next(encoder.windows(excerpt.words, excerpt.sentence_starts))
                words += window.new_words
                yield excerpt, window


def _cache_file(encoder: Encoder, sample: Sequence[tuple[Excerpt, Window]], cache: Path, digest: str) -> Path:
    texts = [(each.checksum, [len(chain) for chain in each.document.chains]) for each, _ in sample]
    identity = repr((VERSION, digest, encoder.depth, encoder.int8, texts))
    return cache / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.json"


def _choose(encoder: Encoder, sample: Sequence[tuple[Excerpt, Window]]) -> Selection:
    """Four evenly spaced layers, and the channels that together best tell coreferent pairs of unlike mentions."""
    layers = tuple(sorted({ceil(encoder.depth * quarter / 4) for quarter in (1, 2, 3, 4)}))
    channels = [
        Channel(layer, head, forward)
        for layer in range(1, encoder.depth + 1)
        for head in range(encoder.heads)
        for forward in (False, True)
    ]
    rows = [np.zeros(len(channels) + 3)]
    for excerpt, window in sample:
        _, attention = encoder.states_and_attention([window], layers, channels)[0]
        rows.extend(_pairs(excerpt, attention))
    best = _forward_selection(np.array(rows), min(_CHANNELS, len(channels)))
    return Selection(layers, tuple(sorted(channels[index] for index in best)))


def _pairs(excerpt: Excerpt, attention: NDArray[np.uint8]) -> Iterator[NDArray[np.float64]]:
    """For each near pair of short mentions: each channel's weight, 1, the log distance, and whether they corefer."""
    document = excerpt.document
    words = [word.lower() for word in excerpt.words]
    mentions = [
        (np.arange(start, end), set(words[start:end]), document.chain_of(markable).id)
        for markable in document.markables
        if markable.spans
        for start, end in [np.subtract(document.bounds(markable), excerpt.start)]
        if start >= 0 and end <= len(attention) and end - start <= _LONGEST_MENTION
    ]
    for later, later_words, later_chain in mentions:
        for earlier, earlier_words, earlier_chain in mentions:
            if earlier[-1] < later[0] and later[-1] - earlier[0] <= REACH and not later_words & earlier_words:
                levels = attention[later[:, None], later[:, None] - earlier - 1].max((0, 1))
                cube_roots = np.exp(levels / 64 - 4)
                yield np.append(cube_roots, [1, np.log(later[0] - earlier[-1]), later_chain == earlier_chain])


def _forward_selection(rows: NDArray[np.float64], count: int) -> Iterable[int]:
    """The columns that, added one at a time, most reduce the squared error of predicting the last.

    The two columns before the last are taken first, so that no channel is chosen only for preferring near words.
    """
    products = rows.T @ rows
    columns = len(products) - 3
    taken: list[int] = []
    for step in range(count + 2):
        gains = products[-1, :columns] ** 2 / (products.diagonal()[:columns] + 1e-6)
        gains[taken[2:] if step >= 2 else []] = -1
        taken.append(columns + step if step < 2 else int(gains.argmax()))
        pivot = products[taken[-1]]
        products = products - np.outer(pivot, pivot) / (pivot[taken[-1]] + 1e-6)
    return taken[2:]
