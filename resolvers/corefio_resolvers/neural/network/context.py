"""A vector for each word, from the encoder's states and the words around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corefio_resolvers.neural.encoding.encoder import Encoded
from corefio_resolvers.neural.words import SHAPES, Words, changes

WIDTH = 256
_BLOCK = 16
_KEPT_BLOCKS = 0.6


class Passage(NamedTuple):
    """A run of words with the encoder's output for them: all that the head reads at once."""

    words: Words
    states: Tensor
    attention: Tensor


class WordVectors(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, states: int, vocabulary: int, schemes: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(states))
        self.register_buffer("deviation", torch.ones(states))
        self.projection = nn.Parameter(torch.randn(states, WIDTH) * 0.02)
        self.common = nn.Embedding(vocabulary + 1, 32)
        self.surface = nn.Linear(32 + SHAPES + 5, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.recurrent = nn.LSTM(WIDTH, WIDTH // 2, bidirectional=True)
        self.scheme = nn.Embedding(schemes, WIDTH)
        self.inner = nn.Linear(WIDTH, WIDTH)
        self.outer = nn.Linear(WIDTH, WIDTH)
        self.scheme_norm = nn.LayerNorm(WIDTH)
        self.dropout = nn.Dropout(dropout)
        nn.init.normal_(self.scheme.weight, std=0.3)

    def forward(self, passage: Passage) -> Tensor:
        """The vectors that all schemes share."""
        words, device = passage.words, self.mean.device
        edges = [changes(column) for column in (words.sentence, words.paragraph, words.turn, words.text)]
        flags = np.column_stack([np.eye(SHAPES)[words.shape], *edges, words.quoted])
        common = self.common(torch.as_tensor(words.common, device=device))
        surface = self.surface(torch.cat([common, torch.as_tensor(flags, dtype=torch.float32, device=device)], 1))
        vectors: Tensor = self.dropout(self.norm(self._projected(passage.states.flatten(1)) + surface))
        return vectors + self.recurrent(vectors)[0]

    def for_scheme(self, shared: Tensor, scheme: int) -> Tensor:
        hidden = functional.gelu(self.inner(shared) + self.scheme.weight[scheme])
        return self.dropout(self.scheme_norm(shared + self.outer(hidden)))

    def _projected(self, states: Tensor) -> Tensor:
        mean, deviation, weights = self.mean, self.deviation, self.projection
        if self.training and len(mean) % _BLOCK == 0:
            # Dropout of the same columns for every word, which also spares their share of the work.
            blocks = len(mean) // _BLOCK
            kept = torch.randperm(blocks)[: round(blocks * _KEPT_BLOCKS)].to(mean.device)
            states = states.unflatten(1, (blocks, _BLOCK)).index_select(1, kept).flatten(1)
            mean, deviation, weights = (
                each.unflatten(0, (blocks, _BLOCK)).index_select(0, kept).flatten(0, 1)
                for each in (mean, deviation * _KEPT_BLOCKS, weights)
            )
        return states.float().sub_(mean).div_(deviation) @ weights


def joined_passage(words: Words, parts: Sequence[Encoded], device: torch.device) -> Passage:
    states, attention = (torch.from_numpy(np.concatenate(each)).to(device) for each in zip(*parts, strict=True))
    return Passage(words, states, attention)
