"""A pretrained encoder in torch, with trainable low-rank changes to its linear layers (Hu and others 2022)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from corefio.sdk import Encoder
from corefio_resolvers.neural.training.hardware import has_bfloat16

_RANK = 48


class _LowRankLinear(nn.Module):
    """A linear layer whose frozen weight has `up` times `down` added to it. Its bias is trained as it is."""

    def __init__(self, linear: nn.Linear, precision: torch.dtype) -> None:
        super().__init__()
        self.weight = nn.Parameter(linear.weight.to(precision), requires_grad=False)
        self.bias = linear.bias
        self.down = nn.Parameter(torch.randn(_RANK, linear.in_features) / linear.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(linear.out_features, _RANK))
        self.last_output: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.weight.dtype)
        change = functional.linear(functional.linear(inputs, self.down), self.up, self.bias)
        self.last_output = functional.linear(inputs, self.weight) + change
        return self.last_output


class AdaptableEncoder(nn.Module):
    """The layers that `encoder` runs, of which the top `layers` can be trained. `start` is an earlier adapter."""

    def __init__(self, encoder: Encoder, layers: int, start: Mapping[str, NDArray[Any]], device: torch.device) -> None:
        super().__init__()
        self._encoder, self._start = encoder, start
        self._precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        # The fused attention is the faster one in float32 only.
        self.model = encoder.in_torch(attn_implementation="eager" if self._precision == torch.bfloat16 else "sdpa")
        self._pretrained: dict[str, Tensor] = {}
        """The biases and norms that are trained, as they were before any adapting."""
        for index in range(encoder.depth):
            for name in encoder.layer_names(index):
                self._prepare_part(name, is_trained=index >= encoder.depth - layers or f"{name}.bias" in start)

    @property
    def pretrained_weights(self) -> list[str]:
        """The names of the trained weights that do not start from nothing."""
        return [f"model.{name}" for name in self._pretrained]

    def forward(self, pieces: NDArray[np.int64]) -> Tensor:
        """Returns the last layer's states for the pieces of one text, with the two markers around them."""
        marked = torch.as_tensor(self._encoder.with_markers(pieces[None]), device=self.model.device)
        with torch.autocast(marked.device.type, torch.bfloat16, enabled=self._precision == torch.bfloat16):
            return self.model(marked).last_hidden_state[0].float()

    def queries_and_keys(self, layer: int, head: int) -> Sequence[Tensor]:
        """Returns what one attention head computed for the latest text. `layer` is a trained one, from 1."""
        names, heads = self._encoder.layer_names(layer - 1), self._encoder.architecture.heads
        outputs = (self.model.get_submodule(name).last_output[0] for name in (names.query, names.key))
        return [output.unflatten(1, (heads, -1))[:, head].float() for output in outputs]

    def adapter(self, weights: Mapping[str, Tensor]) -> dict[str, NDArray[Any]]:
        """Returns the changes to the pretrained weights in 16 bits, given the trained weights by their names here."""
        adapter = {}
        for full_name, weight in weights.items():
            name = full_name.removeprefix("model.")
            part, _, kind = name.rpartition(".")
            if name in self._pretrained:
                adapter[name] = weight.cpu() - self._pretrained[name]
            else:
                adapter[f"{part}.weight.{kind}"] = weight.cpu()
        return {name: change.numpy().astype(np.float16) for name, change in adapter.items()}

    def _prepare_part(self, name: str, is_trained: bool) -> None:
        part = self.model.get_submodule(name)
        if not is_trained:
            if isinstance(part, nn.Linear):
                part.to(self._precision)
            return
        if isinstance(part, nn.Linear):
            part = _LowRankLinear(part, self._precision)
            self.model.set_submodule(name, part)
            for kind in ("up", "down"):
                if f"{name}.weight.{kind}" in self._start:
                    getattr(part, kind).data = torch.tensor(self._start[f"{name}.weight.{kind}"]).float()
        trained_in_full = ["bias"] if isinstance(part, _LowRankLinear) else ["weight", "bias"]
        for kind in trained_in_full:
            weight = getattr(part, kind)
            self._pretrained[f"{name}.{kind}"] = weight.detach().clone()
            weight.data = weight.data + torch.tensor(self._start.get(f"{name}.{kind}", 0.0)).float()
            weight.requires_grad_(True)
