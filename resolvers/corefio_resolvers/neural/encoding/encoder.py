"""Runs the encoder over windows, and keeps for each word its states and its attention to the words before it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AutoModel, AutoTokenizer
from transformers.masking_utils import AttentionMaskInterface, sdpa_mask

from corefio_resolvers.neural.encoding.quantization import quantize, supports_int8
from corefio_resolvers.neural.encoding.selection import Channel, Selection
from corefio_resolvers.neural.encoding.windows import Window, windows

REACH = 128
"""For how many words before it a word keeps attention weights."""
STATE_LEVELS = 20
"""A state is stored in a byte, with so many steps to a standard deviation."""
_LEAST_LOG_WEIGHT = -12.0
_BATCH_PIECES = 640
_CALIBRATION = (
    "When the ferry docked at 6:40, Ms. Okafor told her two sons that they could not keep the dog. “Why not?” one of "
    "them asked. I think you know what it costs (about $900 a year), and so does the city council. Elle a vendu sa "
    "maison. Er kam spät nach Hause. Они уже уехали."
)
"""The text that sets the ranges for 8-bit numbers. Every model depends on it."""


class Encoded(NamedTuple):
    """The encoder's output for a run of words, in bytes.

    `states` is words by layers by width. `attention[i, d - 1]` has the channels' log weights between word `i` and the
    word `d` before it, from 1 to 255; it is 0 where the two shared no window.
    """

    states: NDArray[np.int8]
    attention: NDArray[np.uint8]


def _observed_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """Fused attention, which gives no weights. The observer works out those of the few heads that it wants."""
    scaling = options.get("scaling") or query.shape[-1] ** -0.5
    options["observer"](query, key, attention_mask, scaling)
    output = functional.scaled_dot_product_attention(query, key, value, attention_mask, scale=scaling)
    return output.transpose(1, 2).contiguous(), None


AttentionInterface.register("corefio", _observed_attention)
AttentionMaskInterface.register("corefio", sdpa_mask)


class Encoder:
    """The first `depth` layers of the pretrained model in `folder`."""

    def __init__(self, folder: Path, depth: int, device: torch.device, int8: bool = True) -> None:
        self.device = device
        self.depth = depth
        self.int8 = int8 and supports_int8(device)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._tokenizer = tokenizer.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "<s>" in a user's text is text.
        self._first, self._last = tokenizer.cls_token_id, tokenizer.sep_token_id
        self._padding = tokenizer.pad_token_id
        model = AutoModel.from_pretrained(
            folder, attn_implementation="corefio", use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )
        self.width: int = model.config.hidden_size
        self.heads: int = model.config.num_attention_heads
        self._size = 510 if model.config.max_position_embeddings >= 512 else model.config.max_position_embeddings - 4
        layers = next(module for module in model.modules() if isinstance(module, nn.ModuleList))
        del layers[depth:]
        model.pooler = None
        self._model = model.eval().requires_grad_(False).to(device)
        if self.int8:
            quantize(layers)
        calibration = next(self.windows(_CALIBRATION.split(), [0]))
        states, _ = self.states_and_attention([calibration], range(depth + 1), ())[0]
        self._mean, deviation = states.mean(0), states.std(0)
        self._gain = STATE_LEVELS / np.maximum(deviation, np.median(deviation, axis=1, keepdims=True))

    def windows(self, words: Sequence[str], sentence_starts: Sequence[int]) -> Iterator[Window]:
        return windows(self._tokenizer, words, sentence_starts, self._size)

    def encode(self, windows: Sequence[Window], selection: Selection) -> Iterator[tuple[int, Encoded]]:
        """The output for each window's new words, with the window's index. Short windows are read in batches."""
        layers = list(selection.layers)
        for batch in _batches(windows):
            outputs = self.states_and_attention([windows[i] for i in batch], layers, selection.channels)
            for index, (states, attention) in zip(batch, outputs, strict=True):
                levels = (states - self._mean[layers]) * self._gain[layers]
                yield index, Encoded(levels.round().clip(-127, 127).astype(np.int8), attention)

    @torch.inference_mode()
    def states_and_attention(
        self, windows: Sequence[Window], layers: Sequence[int], channels: Sequence[Channel]
    ) -> list[tuple[NDArray[np.float32], NDArray[np.uint8]]]:
        """For each window of one batch, its words' states as the encoder gives them, and their attention."""
        pieces = torch.full((len(windows), max(len(window.pieces) for window in windows) + 2), self._padding)
        mask = torch.zeros_like(pieces)
        for row, window in enumerate(windows):
            pieces[row, : len(window.pieces) + 2] = torch.tensor([self._first, *window.pieces.tolist(), self._last])
            mask[row, : len(window.pieces) + 2] = 1
        words = [_WordPooling(window, len(channels), self.device) for window in windows]
        output = self._model(
            input_ids=pieces.to(self.device),
            attention_mask=mask.to(self.device),
            output_hidden_states=True,
            observer=_observer(words, channels),
        )
        kept = torch.stack([output.hidden_states[layer] for layer in layers], 2)
        return [
            (pooling.means(states)[window.context :].cpu().numpy(), pooling.attention_bytes())
            for window, pooling, states in zip(windows, words, kept, strict=True)
        ]


class _WordPooling:
    """Turns what the encoder computes for one window's pieces into values for its words."""

    def __init__(self, window: Window, channels: int, device: torch.device) -> None:
        starts, ends = (torch.from_numpy(edge + 1).to(device) for edge in (window.starts, window.ends))
        self._lengths = ends - starts
        self._word = torch.repeat_interleave(self._lengths)
        self._piece = torch.arange(len(self._word), device=device) + (ends - self._lengths.cumsum(0))[self._word]
        self._later = torch.arange(window.context, len(starts), device=device)[:, None]
        earlier = self._later - torch.arange(1, REACH + 1, device=device)
        self._shared = earlier >= 0
        self._earlier = earlier.clamp(min=0)
        self._weights = torch.zeros((channels, window.new_words, REACH), device=device)

    def sums(self, values: Tensor) -> Tensor:
        totals = values.new_zeros((len(self._lengths), *values.shape[1:]))
        return totals.index_add_(0, self._word, values.index_select(0, self._piece))

    def means(self, values: Tensor) -> Tensor:
        return self.sums(values) / self._lengths.view(-1, *[1] * (values.dim() - 1))

    def record(self, slot: int, forward: bool, query: Tensor, key: Tensor, mask: Tensor | None) -> None:
        """Keep one head's weights: those of a word's mean query, summed over the other word's pieces."""
        logits = key @ self.means(query).T
        if mask is not None:
            logits.masked_fill_(~mask.expand(len(key), -1)[self._piece[self._lengths.cumsum(0) - 1]].T, -torch.inf)
        weights = self.sums(logits.softmax(0))
        self._weights[slot] = weights[self._later, self._earlier] if forward else weights[self._earlier, self._later]

    def attention_bytes(self) -> NDArray[np.uint8]:
        logs = self._weights.clamp_(1e-9, 1).log_().clamp_(min=_LEAST_LOG_WEIGHT)
        levels = logs.mul_(-254 / _LEAST_LOG_WEIGHT).add_(255.5).mul_(self._shared).to(torch.uint8)
        return levels.permute(1, 2, 0).contiguous().cpu().numpy()


def _observer(words: Sequence[_WordPooling], channels: Sequence[Channel]) -> Callable[..., None]:
    """A function for the attention of each layer to call in turn."""
    layer = 0

    def observe(query: Tensor, key: Tensor, mask: Tensor | None, scaling: float) -> None:
        nonlocal layer
        layer += 1
        for slot, channel in enumerate(channels):
            if channel.layer != layer:
                continue
            for row, pooling in enumerate(words):
                allowed = None if mask is None else mask[row, 0]
                pooling.record(
                    slot, channel.forward, query[row, channel.head] * scaling, key[row, channel.head], allowed
                )

    return observe


def _batches(windows: Sequence[Window]) -> Iterator[list[int]]:
    """The indices of windows of like length, as many at a time as make one full window or so."""
    batch: list[int] = []
    for index in sorted(range(len(windows)), key=lambda index: len(windows[index].pieces)):
        if batch and (len(batch) + 1) * len(windows[index].pieces) > _BATCH_PIECES:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
