"""A pretrained encoder that is ready to run. A process loads each one once, however many threads ask for it."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from corefio.sdk.encoders.architecture import BertArchitecture, LayerNames, read_architecture, reading_encoder
from corefio.sdk.encoders.hub import encoder_folder
from corefio.sdk.encoders.onnx_network import OnnxNetwork
from corefio.sdk.encoders.runtime import check_device
from corefio.sdk.encoders.weights import Adapter, EncoderWeights, Floats
from corefio.sdk.storage.encoders import PretrainedEncoder
from corefio.support.errors import UsageError, require_extra

CALIBRATION_TEXT = (
    "When the ferry docked at 6:40, Ms. Okafor told her two sons that they could not keep the dog. “Why not?” one of "
    "them asked. I think you know what it costs (about $900 a year), and so does the city council. Elle a vendu sa "
    "maison. Er kam spät nach Hause. Они уже уехали."
)
"""The text that sets the ranges of 8-bit numbers. Every trained model depends on it."""

_GRAPH_VERSION = 1
"""This is raised whenever the graph changes, so that no cached one is used."""
_BATCH_PIECES = 512
_MOST_LOADED = 3
_LOADING = threading.Lock()
_loaded: dict[tuple[object, ...], "Encoder"] = {}


Pieces = Sequence[int] | NDArray[np.int64]


class _Network(Protocol):
    """An encoder's layers. `run` takes texts by pieces, with their markers."""

    def prepare(self) -> None: ...

    def run(self, pieces: NDArray[np.int64], outputs: Sequence[str]) -> Sequence[Floats]: ...

    def parameters(self) -> Iterator[Floats]: ...


def load_encoder(
    pretrained: PretrainedEncoder,
    *,
    copy: str | None = None,
    depth: int | None = None,
    adapter: Adapter | None = None,
    int8: bool = True,
    device: str = "cpu",
) -> "Encoder":
    """Returns the first `depth` layers of an encoder, which is fetched if need be.

    `copy` is a folder or hub name to use in place of the recorded one. `int8` applies to the CPU only.
    """
    check_device(device)
    adapter, int8 = adapter or {}, int8 and device == "cpu"
    adapter_digest = hashlib.sha256()
    for name, array in sorted(adapter.items()):
        adapter_digest.update(name.encode() + array.tobytes())
    with _LOADING:
        folder = encoder_folder(pretrained, copy)
        weights_identity = f"{pretrained.digest} {adapter_digest.hexdigest()}"
        key = folder, weights_identity, depth, int8, device
        encoder = _loaded.pop(key, None) or Encoder(folder, weights_identity, depth, adapter, int8, device)
        _loaded[key] = encoder
        if len(_loaded) > _MOST_LOADED:
            del _loaded[next(iter(_loaded))]
        return encoder


class Encoder:
    """A tokenizer and the layers of a network. No code that comes with the weights is run. Use `load_encoder`."""

    def __init__(
        self, folder: Path, weights_identity: str, depth: int | None, adapter: Adapter, int8: bool, device: str
    ) -> None:
        self.folder = folder
        self.architecture = read_architecture(folder)
        self.depth = depth or self.architecture.layers
        if self.depth > self.architecture.layers:
            most = self.architecture.layers
            raise UsageError(f"the encoder has only {most} layers", f"give --set layers={most} or fewer")
        positions = self.architecture.max_position_embeddings
        self.max_pieces = 510 if positions >= 512 else positions - 4
        """The most pieces that a text may have."""
        with reading_encoder(folder):
            tokenizer_json = (folder / "tokenizer.json").read_bytes()
            self.tokenizer = Tokenizer.from_buffer(tokenizer_json)
            self.tokenizer.no_truncation()
            self.tokenizer.no_padding()
            self.tokenizer.encode_special_tokens = True  # "<s>" in a user's text is ordinary text.
            self._first_piece, self._last_piece = self.tokenizer.encode("").ids
        settings = repr((_GRAPH_VERSION, weights_identity, self.depth, int8, self.architecture))
        self.identity = hashlib.sha256(settings.encode() + tokenizer_json).hexdigest()[:32]
        """A digest of everything that the output depends on."""
        with reading_encoder(folder):
            self._network = self._new_network(adapter, int8, device)

    def prepare(self) -> None:
        """Builds the graph and caches it on disk, so that later processes start at once."""
        self._network.prepare()

    def parameters(self) -> Iterator[Floats]:
        """Yields the weights that the last layer's states depend on, in the order of their names."""
        return self._network.parameters()

    def run(self, texts: Sequence[Pieces], outputs: Sequence[str]) -> Iterator[tuple[int, dict[str, Floats]]]:
        """Encodes the pieces of texts, and yields each text's index with the wanted outputs, in any order.

        `states.N` is the output of layer N, or for 0 the embeddings, as pieces by width. `queries.N` and `keys.N` are
        heads by pieces by size, and their product is that layer's attention logits. All have a piece more at each end,
        for the encoder's markers.
        """
        for batch in _batches(texts):
            pieces = np.array([texts[index] for index in batch], np.int64)
            values = self._network.run(self.with_markers(pieces), outputs)
            for row, index in enumerate(batch):
                yield index, {name: value[row] for name, value in zip(outputs, values, strict=True)}

    def layer_names(self, index: int) -> LayerNames:
        """Returns the names of the parts that an adapter may change, in the layer with this index, from 0."""
        if not isinstance(self.architecture, BertArchitecture):
            cause = f"an encoder of the kind {self.architecture.kind} cannot be adapted"
            raise UsageError(cause, "give one with BERT's layers, or --set adapter_epochs=0")
        return self.architecture.layer_names(index)

    def in_torch(self, **options: Any) -> Any:
        """Returns the same layers as a frozen model of transformers, loaded with `options` and no adapter."""
        from corefio.sdk.encoders.transformers_network import load_transformer

        return load_transformer(self.folder, num_hidden_layers=self.depth, **options)

    def with_markers(self, pieces: NDArray[np.int64]) -> NDArray[np.int64]:
        """Returns texts by pieces, with the encoder's markers for the start and the end around each text."""
        return np.pad(pieces, ((0, 0), (1, 1)), constant_values=((0, 0), (self._first_piece, self._last_piece)))

    def _new_network(self, adapter: Adapter, int8: bool, device: str) -> _Network:
        if not isinstance(self.architecture, BertArchitecture):
            require_extra(f"an encoder of the kind {self.architecture.kind}", "neural", "torch", "transformers")
            from corefio.sdk.encoders.transformers_network import TransformersNetwork

            return TransformersNetwork(self.folder, device)
        calibration = None
        if int8:
            pieces = self.tokenizer.encode(CALIBRATION_TEXT, add_special_tokens=False).ids[: self.max_pieces]
            calibration = self.with_markers(np.array([pieces]))
        weights = EncoderWeights(self.folder, adapter)
        return OnnxNetwork(self.architecture, weights, self.depth, calibration, device, self.identity)


def _batches(texts: Sequence[Pieces]) -> Iterator[list[int]]:
    """Groups the indices of texts of equal length. With no padding, a text's result never depends on its batch."""
    by_length: dict[int, list[int]] = defaultdict(list)
    for index, pieces in enumerate(texts):
        by_length[len(pieces)].append(index)
    for length, indices in by_length.items():
        size = max(1, _BATCH_PIECES // (length + 2))
        for first in range(0, len(indices), size):
            yield indices[first : first + size]
