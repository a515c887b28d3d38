"""The whole head, and the steps that training and resolving share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefio_resolvers.neural.network.context import WIDTH, Passage, WordVectors
from corefio_resolvers.neural.network.links import Linker
from corefio_resolvers.neural.network.mentions import Mentions, Spans, describe_mentions, members
from corefio_resolvers.neural.network.spans import FARTHEST, Detector, Pointer
from corefio_resolvers.neural.words import Words

_LEAST_LOGIT = -3.5
_MOST_CANDIDATES = 0.4
_LENGTHS = (2, 3, 4, 6, 10, 20)
_DROPOUT = 0.2


class Head(nn.Module):
    """A mention's anchor is its head, except that a coordination's is its conjunction (D'Oosterlinck and others 2023).

    So `head_word` points from the anchor back to the head.
    """

    def __init__(self, layers: int, width: int, channels: int, vocabulary: int, schemes: int, types: int) -> None:
        super().__init__()
        self.words = WordVectors(layers * width, vocabulary, schemes, _DROPOUT)
        self.detector = Detector(schemes)
        self.start, self.end = Pointer(-1), Pointer(1)
        self.head_word = Pointer(-1)
        self.types = nn.Linear(WIDTH, types + 1)
        self.anchor = nn.Linear(WIDTH + 32 + 1, WIDTH)
        self.extent = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.length = nn.Embedding(len(_LENGTHS) + 2, WIDTH)
        self.task = nn.Embedding(schemes + 1, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.dropout = nn.Dropout(_DROPOUT)
        self.linker = Linker(layers, channels, _DROPOUT)
        for embedding in (self.length, self.task):
            nn.init.normal_(embedding.weight, std=0.2)

    def candidates(self, logits: Tensor) -> Tensor:
        """Which words are likely enough anchors to be offered for linking."""
        least = logits.topk(min(len(logits), 8 + int(_MOST_CANDIDATES * len(logits)))).values[-1]
        return logits >= least.clamp(min=_LEAST_LOGIT)

    def spans(self, vectors: Tensor, words: Words, anchors: Tensor) -> tuple[Spans, Tensor, Tensor]:
        """The likeliest span of each anchor, and the log probabilities of the distances to its start and its end."""
        before, after = self.start(vectors, words, anchors), self.end(vectors, words, anchors)
        zero = torch.zeros_like(anchors, dtype=torch.bool)
        return Spans(anchors, anchors - before.argmax(1), anchors + after.argmax(1) + 1, zero), before, after

    def anchors(self, vectors: Tensor, words: Words, logits: Tensor, bounds: Sequence[tuple[int, int]]) -> list[Tensor]:
        """For spans that are given, how well each of their words would do as the anchor."""
        start, end = torch.tensor(bounds, device=vectors.device).T
        inside, _ = members(Spans(start, start, end, start))
        distinct, row = inside.unique(return_inverse=True)
        _, before, after = self.spans(vectors, words, distinct)
        start, end = (edge.repeat_interleave(end - start) for edge in (start, end))
        edges = before[row, (inside - start).clamp(max=FARTHEST - 1)].clamp(min=-12)
        edges += after[row, (end - 1 - inside).clamp(max=FARTHEST - 1)].clamp(min=-12)
        scores = functional.logsigmoid(logits[inside]) + edges / 2
        return list(scores.split([last - first for first, last in bounds]))

    def mentions(
        self, passage: Passage, vectors: Tensor, logits: Tensor, spans: Spans, scheme: int, given: bool
    ) -> Mentions:
        """`given` tells the linker that every candidate is a true mention."""
        device = vectors.device
        common = self.words.common(torch.as_tensor(passage.words.common, device=device)[spans.anchor])
        certainty = torch.where(spans.zero | given, 1, logits[spans.anchor].detach().clamp(-5, 5) / 5)
        inside, offsets = members(spans)
        extent = torch.cat([vectors[spans.start], functional.embedding_bag(inside, vectors, offsets)], 1)
        length = torch.bucketize(spans.end - spans.start, torch.tensor(_LENGTHS, device=device), right=True)
        hidden = (
            self.anchor(torch.cat([vectors[spans.anchor], common, certainty[:, None]], 1))
            + self.extent(extent)
            + self.length(torch.where(spans.zero, len(_LENGTHS) + 1, length))
            + (self.task.weight[1 + scheme] + given * self.task.weight[0])
        )
        vector = self.dropout(self.norm(vectors[spans.anchor] + functional.gelu(hidden)))
        return describe_mentions(passage, spans, vector, self.words)
