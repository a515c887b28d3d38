"""Candidate mentions, with all that comparing two of them needs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefio_resolvers.neural.network.context import Passage, WordVectors
from corefio_resolvers.neural.words import CAPITALISED, CAPITALS, PUNCTUATION, Words

_COMPARED_WIDTH = 320
_BAG = 192


class Spans(NamedTuple):
    """Word offsets, the end exclusive. A zero stands on the word that it depends on."""

    anchor: Tensor
    start: Tensor
    end: Tensor
    zero: Tensor

    def take(self, index: Tensor) -> Self:
        return type(self)._make(column[index] for column in self)


class Mentions(NamedTuple):
    """A row for each mention, in the order of their anchors. Mentions of different passages can be compared."""

    anchor: Tensor
    start: Tensor
    end: Tensor
    number: Tensor
    """How many candidates of the text come before it."""
    vector: Tensor
    """What the head has learned to say of it."""
    states: Tensor
    """Unit vectors: its anchor in each of the encoder's layers, and all its words in the first and the last."""
    bags: Tensor
    """Hashed unit vectors: its rarer words, its names, the letter trigrams of its anchor, and its anchor."""
    form: Tensor
    stem: Tensor
    string: Tensor
    initials: Tensor
    letters: Tensor
    """The anchor read as the initials of some name."""
    sentence: Tensor
    paragraph: Tensor
    quotation: Tensor
    quoted: Tensor
    speaker: Tensor
    speaker_names: Tensor
    turn: Tensor
    text: Tensor

    def take(self, index: Tensor) -> Self:
        return type(self)._make(column[index] for column in self)

    def moved(self, words: int, mentions: int) -> Self:
        """The same mentions, counted from so many words and mentions earlier in the text."""
        anchor, start, end = self.anchor + words, self.start + words, self.end + words
        return self._replace(anchor=anchor, start=start, end=end, number=self.number + mentions)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls._make(torch.cat(columns) for columns in zip(*parts, strict=True))


def members(spans: Spans) -> tuple[Tensor, Tensor]:
    """All the mentions' words in a row, and where each mention's begin among them."""
    lengths = spans.end - spans.start
    offsets = lengths.cumsum(0) - lengths
    owner = torch.repeat_interleave(lengths)
    return torch.arange(len(owner), device=owner.device) + (spans.start - offsets)[owner], offsets


def describe_mentions(passage: Passage, spans: Spans, vector: Tensor, scaling: WordVectors) -> Mentions:
    words, device = passage.words, vector.device
    anchors = spans.anchor.cpu().numpy()
    overt = ~spans.zero.cpu().numpy()
    bounds = list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))
    forms, initials = words.form.tolist(), (words.initial * (words.shape == CAPITALISED)).tolist()
    columns = {
        "form": words.form[anchors] * overt,
        "stem": words.stem[anchors] * overt,
        "string": np.array([hash(tuple(forms[start:end])) for start, end in bounds]) * overt,
        "initials": np.array([hash(tuple(filter(None, initials[start:end]))) for start, end in bounds]),
        "letters": words.letters[anchors],
        **{name: getattr(words, name)[anchors] for name in Mentions._fields[Mentions._fields.index("sentence") :]},
    }
    return Mentions(
        anchor=spans.anchor,
        start=spans.start,
        end=spans.end,
        number=torch.arange(len(anchors), device=device),
        vector=vector,
        states=_states(passage, spans, scaling),
        bags=_bags(words, spans),
        **{name: torch.as_tensor(column, device=device) for name, column in columns.items()},
    )


def _states(passage: Passage, spans: Spans, scaling: WordVectors) -> Tensor:
    shape = passage.states.shape[1:]
    mean, deviation = (each.view(shape)[:, :_COMPARED_WIDTH] for each in (scaling.mean, scaling.deviation))
    states = passage.states[:, :, :_COMPARED_WIDTH].float().sub_(mean).div_(deviation)
    words, offsets = members(spans)
    whole = [functional.embedding_bag(words, states[:, layer], offsets) for layer in (0, -1)]
    return functional.normalize(torch.cat([states[spans.anchor], torch.stack(whole, 1)], 1), dim=2)


def _bags(words: Words, spans: Spans) -> Tensor:
    inside = members(spans)[0].cpu().numpy()
    anchors, rows = spans.anchor.cpu().numpy(), np.arange(len(spans.anchor))
    owner = np.repeat(rows, (spans.end - spans.start).cpu().numpy())
    rare = words.common[inside] == 0
    named = rare & np.isin(words.shape[inside], (CAPITALISED, CAPITALS))
    trigrams = words.trigrams[anchors]
    entries = [
        (owner, words.form[inside], np.where(rare & (words.shape[inside] != PUNCTUATION), 1, 0.15)),
        (owner, words.stem[inside], named),
        (rows[:, None], trigrams, trigrams != 0),
        (rows, words.form[anchors], 1),
    ]
    bags = np.zeros((len(rows), len(entries), _BAG), np.float32)
    for kind, (row, hashes, weights) in enumerate(entries):
        signs = hashes // _BAG % 2 * 2 - 1  # So that collisions cancel out on average.
        np.add.at(bags[:, kind], (row, hashes % _BAG), (signs * weights).astype(np.float32))
    return functional.normalize(torch.as_tensor(bags, device=spans.zero.device), dim=2) * ~spans.zero[:, None, None]
