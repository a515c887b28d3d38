"""Contextual word vectors from a pretrained encoder."""

import hashlib
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from corefio import sdk

Vectors = NDArray[np.float16]
"""A row for each word."""

_MOST_WORDS = 100
"""A longer sentence is read in parts."""


@cache
def load_vectorizer(name: str) -> "WordVectorizer":
    """Returns the vectorizer for the encoder with this hub name or folder. A process loads it once."""
    return WordVectorizer(sdk.load_encoder(sdk.identify_encoder(name), int8=False))


class WordVectorizer:
    def __init__(self, encoder: "sdk.Encoder") -> None:
        self._encoder = encoder

    @cached_property
    def digest(self) -> str:
        """The SHA-256 digest of the weights that the vectors depend on, as extractor files record it."""
        digest = hashlib.sha256()
        for weights in self._encoder.parameters():
            digest.update(weights.tobytes())
        return digest.hexdigest()

    def vectors(self, sentences: Sequence[Sequence[str]]) -> Vectors:
        """Returns, for each word, the mean of its pieces' last states, scaled to a variance of 1."""
        encoder = self._encoder
        parts = [
            words[start : start + _MOST_WORDS] for words in sentences for start in range(0, len(words), _MOST_WORDS)
        ]
        # The space makes a byte-level tokenizer read each word as it would in running text.
        spaced = [[f" {word}" for word in part] for part in parts]
        tokenized = encoder.tokenizer.encode_batch(spaced, is_pretokenized=True, add_special_tokens=False)
        first_words = np.cumsum([0, *map(len, parts)])
        sums = np.zeros((first_words[-1], encoder.architecture.width), np.float32)
        texts, output = [pieces.ids[: encoder.max_pieces] for pieces in tokenized], f"states.{encoder.depth}"
        for index, outputs in encoder.run(texts, [output]):
            words = np.array(tokenized[index].word_ids[: encoder.max_pieces], np.int64)
            np.add.at(sums, first_words[index] + words, outputs[output][1:-1])
        scaled: Vectors = (sums / np.maximum(sums.std(axis=1, keepdims=True), 1e-6)).astype(np.float16)
        return scaled
