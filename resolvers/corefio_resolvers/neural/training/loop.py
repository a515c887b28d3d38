"""Gradient descent, which a checkpoint lets stop and go on to the very same result."""

import copy
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.training.losses import Objective
from corefio_resolvers.neural.training.texts import Text, steps

_WARM_UP = 0.06
_WEIGHT_DECAY = 0.1
_AVERAGED_SHARE = 0.08
_SECONDS_BETWEEN_CHECKPOINTS = 60


class Loop:
    """AdamW in one cycle. `average` is the head with a moving average of the weights, which is what a model keeps."""

    def __init__(
        self, objective: Objective, texts: Sequence[Text], epochs: int, learning_rate: float, seed: int
    ) -> None:
        self.average: Head = copy.deepcopy(objective.head).eval()
        self.done = 0
        self.history: list[dict[str, float]] = []
        """The figures of each finished epoch."""
        generator = random.Random(seed)
        self._steps = [(epoch, step) for epoch in range(1, epochs + 1) for step in steps(texts, generator)]
        self._objective, self._learning_rate, self._seed = objective, learning_rate, seed
        self._optimizer = torch.optim.AdamW(
            objective.parameters(), betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
        )
        self._loss = self._words = 0.0

    def run(
        self,
        on_step: Callable[[int, int, int], object],
        on_epoch: Callable[[int, float], dict[str, float]] = lambda epoch, loss: {},
        checkpoint: Path | None = None,
        links: bool = True,
    ) -> None:
        """`on_step` is told the epoch, and the steps done and in all. `on_epoch` gets the loss, and gives figures."""
        saved = time.monotonic()
        self._objective.train()
        while self.done < len(self._steps):
            epoch, step = self._steps[self.done]
            self._take(step, links)
            self.done += 1
            on_step(epoch, self.done, len(self._steps))
            ends_epoch = self.done == len(self._steps) or self._steps[self.done][0] != epoch
            if ends_epoch:
                self.history.append(on_epoch(epoch, 1000 * self._loss / self._words))
                self._loss = self._words = 0.0
            if checkpoint and (ends_epoch or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS):
                self._save(checkpoint)
                saved = time.monotonic()

    def restore(self, checkpoint: Path) -> None:
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        self._objective.load_state_dict(state["objective"])
        self.average.load_state_dict(state["average"])
        self._optimizer.load_state_dict(state["optimizer"])
        self.done, self.history, self._loss, self._words = state["progress"]

    def _save(self, checkpoint: Path) -> None:
        state = {
            "objective": self._objective.state_dict(),
            "average": self.average.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "progress": [self.done, self.history, self._loss, self._words],
        }
        torch.save(state, checkpoint.with_suffix(".partial"))
        checkpoint.with_suffix(".partial").replace(checkpoint)

    def _take(self, step: Sequence[Text], links: bool) -> None:
        # Each step has its own seed, so a checkpoint needs no generator's state.
        generator = random.Random(f"{self._seed}:{self.done}")
        torch.manual_seed(generator.getrandbits(32))
        share = (self.done + 0.5) / len(self._steps)
        for group in self._optimizer.param_groups:
            group["lr"] = self._learning_rate * min(share / _WARM_UP, (1.05 - share) / (1.05 - _WARM_UP))
        loss = self._objective(step, generator, links)
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._objective.parameters(), 1.0, foreach=True)
        self._optimizer.step()
        weight = min(1, 1 / (_AVERAGED_SHARE * (self.done + 1)))
        with torch.no_grad():
            for mean, latest in zip(self.average.parameters(), self._objective.head.parameters(), strict=True):
                mean.lerp_(latest, weight)
        self._loss += loss.item()
        self._words += sum(map(len, step))
