"""Which words anchor a mention, and where each mention starts and ends (Dobrovolskii 2021)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corefio_resolvers.neural.network.context import WIDTH
from corefio_resolvers.neural.words import Words

FARTHEST = 64
"""A mention's first and last words are fewer than so many words from its anchor."""
IMPOSSIBLE = -1e4
"""The score of what is ruled out. Minus infinity would spoil the gradients."""
_POINTER_WIDTH = 64


class Detector(nn.Module):
    """The logit that each word anchors a mention."""

    def __init__(self, schemes: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(WIDTH, 128)
        self.output = nn.Linear(128, 1 + schemes)

    def forward(self, vectors: Tensor, scheme: int) -> Tensor:
        logits: Tensor = self.output(functional.gelu(self.hidden(vectors)))
        return logits[:, 0] + logits[:, 1 + scheme] - 2


class Pointer(nn.Module):
    """Points from an anchor to one edge of its mention, within the sentence: `direction` is -1 or 1."""

    def __init__(self, direction: int) -> None:
        super().__init__()
        self.direction = direction
        self.anchor = nn.Linear(WIDTH, 2 * _POINTER_WIDTH)
        self.edge = nn.Linear(WIDTH, 3 * _POINTER_WIDTH)
        self.distance = nn.Embedding(FARTHEST, _POINTER_WIDTH)
        self.output = nn.Linear(_POINTER_WIDTH, 1)
        nn.init.normal_(self.distance.weight, std=0.1)

    def forward(self, vectors: Tensor, words: Words, anchors: Tensor) -> Tensor:
        """For each anchor, the log probability of each distance to the edge."""
        sentence = np.pad(words.sentence, FARTHEST, constant_values=-1)
        positions = anchors.cpu().numpy()[:, None] + FARTHEST
        inside = sentence[positions + self.direction * np.arange(FARTHEST)] == sentence[positions]
        row, distance = (torch.as_tensor(each, device=anchors.device) for each in inside.nonzero())
        edge = anchors[row] + self.direction * distance
        own, factor, beyond = self.edge(vectors).chunk(3, 1)
        # The word just outside says as much of an edge as the word inside.
        edges = torch.cat([own + beyond.roll(-self.direction, 0), factor], 1)
        term, factor = edges.index_select(0, edge).chunk(2, 1)
        anchor_term, anchor_factor = self.anchor(vectors[anchors]).index_select(0, row).chunk(2, 1)
        hidden = torch.addcmul(term + anchor_term + self.distance(distance), factor, anchor_factor)
        logits = vectors.new_full((len(anchors), FARTHEST), IMPOSSIBLE)
        return logits.index_put((row, distance), self.output(hidden.relu())[:, 0]).log_softmax(1)
