"""Runs an encoder whose layers are not BERT's, such as MPNet or ModernBERT, in transformers and in float32."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers.masking_utils import AttentionMaskInterface, sdpa_mask

from corefio.sdk.encoders.weights import Floats

_FORBIDDEN = -1e4
"""The logit of a piece that another may not attend to."""


def load_transformer(folder: Path, **options: Any) -> Any:
    """Returns the frozen network in this folder. No code that comes with it is run."""
    with _quiet():
        model = transformers.AutoModel.from_pretrained(
            folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32, **options
        )
    model.pooler = None
    return model.eval().requires_grad_(False)


class TransformersNetwork:
    def __init__(self, folder: Path, device: str) -> None:
        model = load_transformer(folder)
        with _quiet():
            model.set_attn_implementation("corefio")  # A kind with attention code of its own ignores this.
        self._model = model.to(device)

    def prepare(self) -> None:
        """Does nothing, because there is no graph to cache."""

    @torch.inference_mode()
    def run(self, pieces: NDArray[np.int64], outputs: Sequence[str]) -> Sequence[Floats]:
        ids = torch.as_tensor(pieces, device=self._model.device)
        observed: list[tuple[Tensor, Tensor]] = []
        result = self._model(ids, attention_mask=torch.ones_like(ids), output_hidden_states=True, observed=observed)
        values = {f"states.{layer}": states for layer, states in enumerate(result.hidden_states)}
        for layer in range(1, len(result.hidden_states)):
            pair = observed[layer - 1] if observed else _no_attention(ids, self._model.config.num_attention_heads)
            values[f"queries.{layer}"], values[f"keys.{layer}"] = pair
        return [values[name].cpu().numpy() for name in outputs]

    def parameters(self) -> Iterator[Floats]:
        return (weights.cpu().numpy() for _, weights in sorted(self._model.named_parameters()))


def _observed_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """Attends as usual, and notes queries and keys whose product is the logits."""
    scaling = options.get("scaling") or query.shape[-1] ** -0.5
    # Some layers see only near pieces. So a query also holds its row of the mask, and a key picks its own cell of that.
    length = query.shape[2]
    mask_rows = query.new_zeros((*query.shape[:3], length))
    if attention_mask is not None:
        mask_rows = mask_rows.masked_fill(~attention_mask, _FORBIDDEN)
    own_cells = torch.eye(length, device=key.device).expand_as(mask_rows)
    options["observed"].append((torch.cat([query * scaling, mask_rows], 3), torch.cat([key, own_cells], 3)))
    output = functional.scaled_dot_product_attention(query, key, value, attention_mask, scale=scaling)
    return output.transpose(1, 2).contiguous(), None


def _no_attention(ids: Tensor, heads: int) -> tuple[Tensor, Tensor]:
    """For a kind that does not show its attention, returns queries and keys that give no weight to any word."""
    queries = torch.ones((len(ids), heads, ids.shape[1], 1))
    keys = torch.full_like(queries, _FORBIDDEN)
    keys[:, :, 0] = 0  # This is the marker for the start.
    return queries, keys


@contextmanager
def _quiet() -> Iterator[None]:
    """Hides the progress bar and the remarks on unused weights, which a user cannot act on."""
    settings: Any = transformers.logging
    verbosity, had_bars = settings.get_verbosity(), settings.is_progress_bar_enabled()
    settings.set_verbosity(logging.ERROR)
    settings.disable_progress_bar()
    try:
        yield
    finally:
        settings.set_verbosity(verbosity)
        if had_bars:
            settings.enable_progress_bar()


transformers.AttentionInterface.register("corefio", _observed_attention)
AttentionMaskInterface.register("corefio", sdpa_mask)
