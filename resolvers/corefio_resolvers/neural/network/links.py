"""Ranks each mention's antecedents: a cheap score keeps a few, and a small network ranks them against "new"."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefio_resolvers.neural.network.context import WIDTH
from corefio_resolvers.neural.network.mentions import Mentions
from corefio_resolvers.neural.network.spans import IMPOSSIBLE

_ANTECEDENTS = 20
_HIDDEN = 160
_PRODUCT = 96
_FARTHEST_WORDS = 1500
"""Greater distances count as this, since training sees few of them."""
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 15, 23, 40, 80, 160, 400)
_CATEGORIES = (*[len(_DISTANCES) + 1] * 3, 6, 8, 24, 4, 16, 4)
_MATCHES = 6


class Ranking(NamedTuple):
    """For each anaphor, the rows of its likeliest `antecedents`, and `scores` for "new" and then for each of them."""

    antecedents: Tensor
    scores: Tensor
    coarse: Tensor
    """The cheap score of every pair."""


class Linker(nn.Module):
    def __init__(self, layers: int, channels: int, dropout: float) -> None:
        super().__init__()
        self._similarities = layers + 2 + 5
        cues = self._similarities + 5
        self.anaphor = nn.Linear(WIDTH, 2 * _PRODUCT + _HIDDEN + cues + 1)
        self.antecedent = nn.Linear(WIDTH, 2 * _PRODUCT + _HIDDEN + 1)
        self.cue_weights = nn.Parameter(torch.zeros(cues))
        self.attention = nn.Parameter(torch.zeros(channels))
        self.pair = nn.Linear(_PRODUCT + cues + 2 * channels + _MATCHES + sum(_CATEGORIES) + 2, _HIDDEN)
        self.hidden = nn.Linear(_HIDDEN, _HIDDEN // 2)
        self.rivals = nn.Linear(_HIDDEN, _HIDDEN // 2)
        self.output = nn.Linear(_HIDDEN // 2, 1)
        self.new = nn.Sequential(nn.Linear(WIDTH + _HIDDEN, 64), nn.GELU(), nn.Linear(64, 1))
        self.dropout = nn.Dropout(dropout)

    def forward(self, anaphors: Mentions, earlier: Mentions, attention: Tensor) -> Ranking:
        """`earlier` has all that may be an antecedent, the anaphors among them. `attention` is the anaphors' own."""
        mine = self.anaphor(anaphors.vector).split([_PRODUCT, _PRODUCT, _HIDDEN, len(self.cue_weights), 1], 1)
        theirs = self.antecedent(earlier.vector).split([_PRODUCT, _PRODUCT, _HIDDEN, 1], 1)
        distance = anaphors.anchor[:, None] - earlier.anchor
        allowed = (anaphors.number[:, None] > earlier.number) & (anaphors.text[:, None] == earlier.text)
        # Row 0 is for pairs that are too far apart to have attention weights.
        weights = functional.pad(attention, (0, 0, 1, 0)).float().div_(255)
        slot = distance * ((distance > 0) & (distance < weights.shape[1]))
        cues = _cues(anaphors, earlier, distance)
        coarse = (
            mine[0] @ theirs[0].T / _PRODUCT**0.5
            + (4 * (mine[3] + self.cue_weights)[:, None] @ cues)[:, 0]
            + (weights.square() @ (4 * self.attention)).gather(1, slot)
            + (mine[4] + theirs[3].T - 3)
        ).masked_fill(~allowed, IMPOSSIBLE)
        kept, best = coarse.topk(min(_ANTECEDENTS, coarse.shape[1]))
        possible = allowed.gather(1, best)
        rows = torch.arange(len(best), device=best.device)[:, None]
        weights = weights[rows, slot.gather(1, best)]
        fixed = [cues[rows, :, best], 2 * weights, 3 * weights**4, _matches(anaphors, earlier, best)]
        relative = kept.detach()[..., None].clamp(min=-20)
        fixed += [_categories(anaphors, earlier, best), relative / 5, (relative - relative[:, :1]) / 5]
        product = mine[1][:, None] * functional.embedding(best, theirs[1])
        size = product.shape[2]
        hidden = functional.linear(torch.cat(fixed, 2), self.pair.weight[:, size:], self.pair.bias)
        hidden = hidden + functional.linear(product, self.pair.weight[:, :size])
        hidden = (hidden + mine[2][:, None] + functional.embedding(best, theirs[2])).relu()
        # Each pair is judged beside the others, weighed by the cheap score.
        rivals = self.dropout(((relative[..., 0] / 2).softmax(1) * possible)[:, None] @ hidden)[:, 0]
        fine = self.output((self.hidden(hidden) + self.rivals(rivals)[:, None]).relu())[..., 0]
        new = self.new(torch.cat([anaphors.vector, rivals], 1))
        return Ranking(best, torch.cat([new, (fine + kept / 2).masked_fill(~possible, IMPOSSIBLE)], 1), coarse)


@torch.no_grad()
def _cues(anaphors: Mentions, earlier: Mentions, distance: Tensor) -> Tensor:
    """What is cheap to know of every pair, as anaphors by cues by antecedents."""
    mine, theirs = anaphors.bags.unbind(1), earlier.bags.unbind(1)
    vectors = [
        *zip(anaphors.states.unbind(1), earlier.states.unbind(1), strict=True),
        *zip(mine[:3], theirs[:3], strict=True),
        (mine[3], theirs[0]),
        (mine[0], theirs[3]),
    ]
    far = distance.clamp(0, _FARTHEST_WORDS).float()
    speaker = anaphors.speaker[:, None]
    known = (speaker != 0) & (earlier.speaker != 0)
    others = [
        far.log1p() / 4 - 1,
        (-far / 30).exp(),
        (anaphors.form[:, None] == earlier.form).float(),
        known * ((speaker == earlier.speaker).float() - 0.5),
        (anaphors.quoted[:, None] == earlier.quoted).float() - 1,
    ]
    return torch.stack([*(one @ other.T for one, other in vectors), *others], 1)


def _matches(anaphors: Mentions, earlier: Mentions, best: Tensor) -> Tensor:
    def equal(mine: Tensor, theirs: Tensor) -> Tensor:
        return (mine[:, None] == theirs[best]) & (mine[:, None] != 0)

    matches = [
        equal(anaphors.string, earlier.string),
        equal(anaphors.stem, earlier.stem),
        equal(anaphors.letters, earlier.initials) | equal(anaphors.initials, earlier.letters),
        equal(anaphors.speaker_names[:, 0], earlier.form) | equal(anaphors.speaker_names[:, 1], earlier.form),
        equal(anaphors.form, earlier.speaker_names[:, 0]) | equal(anaphors.form, earlier.speaker_names[:, 1]),
        anaphors.start[:, None] - earlier.end[best] < 2,
    ]
    return torch.stack(matches, 2).float()


def _categories(anaphors: Mentions, earlier: Mentions, best: Tensor) -> Tensor:
    """One-hot distances, nesting, and how the two stand to paragraphs, turns and quotations."""

    def gap(name: str) -> Tensor:
        return getattr(anaphors, name)[:, None] - getattr(earlier, name)[best]

    def known(name: str) -> Tensor:
        return (getattr(anaphors, name)[:, None] != 0) & (getattr(earlier, name)[best] != 0)

    edges = torch.tensor(_DISTANCES, device=best.device)
    same_form = anaphors.form[:, None] == earlier.form[best]
    # How many of the kept antecedents are nearer and end in the same word: the latest "he" counts most.
    later = earlier.number[best][:, None] > earlier.number[best][:, :, None]
    repeats = (later & (earlier.form[best][:, None] == earlier.form[best][:, :, None])).sum(2)
    categories = [
        *(torch.bucketize(gap(name), edges, right=True) for name in ("anchor", "number", "sentence")),
        known("paragraph") * (1 + gap("paragraph").clamp(0, 4)),
        known("speaker") * (1 + gap("turn").clamp(0, 2) + 3 * (gap("speaker") == 0)),
        12 * anaphors.quoted[:, None] + 6 * earlier.quoted[best] + gap("quotation").clamp(0, 5),
        ((gap("start") >= 0) & (gap("end") <= 0)) + 2 * ((gap("start") <= 0) & (gap("end") >= 0)),
        8 * same_form + later.sum(2).clamp(max=7),
        repeats.clamp(max=3),
    ]
    offsets = torch.tensor((0, *_CATEGORIES[:-1]), device=best.device).cumsum(0)
    one_hot = torch.zeros((*best.shape, sum(_CATEGORIES)), device=best.device)
    return one_hot.scatter_(2, torch.stack(categories, 2) + offsets, 1.0)
