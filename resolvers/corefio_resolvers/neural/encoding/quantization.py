"""Linear layers in 8-bit integers, which a processor multiplies two to three times as fast as floats."""

import torch
from torch import Tensor, nn

_WEIGHT_LEVELS = 63
"""Weights have seven bits, since AVX2 adds two products in 16 bits and eight would overflow."""
_INPUT_LEVELS = 127


def supports_int8(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


class Int8Linear(nn.Module):
    """Stands in for a linear layer. The first input that it sees calibrates it.

    A few channels of an encoder's states are far larger than the rest, and would use up the 8 bits. So channels are
    centred and evened out, and the weights make up for it (Xiao and others 2023). Each row of the input has a scale
    of its own, so a text's result does not depend on what it is batched with.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._linear: nn.Linear | None = linear

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        if self._linear is not None:
            self._calibrate(self._linear, rows)
            self._linear = None
        rows = torch.addcmul(self._shift, rows, self._gain)
        scale = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-6) / _INPUT_LEVELS
        # Through int32, since torch has no vector code for floats to bytes.
        levels = rows.div_(scale).add_(128.5).to(torch.int32).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128, self._weights, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, product, scale, out=product).reshape(*inputs.shape[:-1], -1)

    def _calibrate(self, linear: nn.Linear, rows: Tensor) -> None:
        centre = rows.mean(0)
        spread = rows.std(0)
        self._gain = (spread.median() / spread.clamp(min=spread.median().clamp(min=1e-6))).sqrt()
        self._shift = -centre * self._gain
        self._bias = linear(centre)
        weights = linear.weight / self._gain
        self._scales = torch.maximum(weights.amax(1), -weights.amin(1)).clamp(min=1e-9) / _WEIGHT_LEVELS
        self._zeros = torch.zeros(len(weights), dtype=torch.long)
        levels = weights.div_(self._scales[:, None]).round_().to(torch.int8)
        self._weights = torch.ops.onednn.qlinear_prepack(levels, None)


def quantize(module: nn.Module) -> None:
    """Replace every linear layer inside `module`."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, Int8Linear(child))
        else:
            quantize(child)
