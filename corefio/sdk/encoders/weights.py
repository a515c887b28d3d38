"""The weights of a pretrained encoder, read from its safetensors file."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from corefio.sdk.encoders.hub import WEIGHTS_FILE

Floats = NDArray[np.float32]
Adapter = Mapping[str, NDArray[Any]]
"""Changes to the weights. An array under a weight's name is added to it, and so is `NAME.up` times `NAME.down`."""

_WORD_TABLE = "embeddings.word_embeddings.weight"


class EncoderWeights:
    """The weights in float32, with the adapter added, by their names in transformers. Each is read when it is used."""

    def __init__(self, folder: Path, adapter: Adapter) -> None:
        self.folder, self._adapter = folder, adapter
        with self._opened() as file:
            stored = list(file.keys())
            if any(file.get_slice(name).get_dtype() == "BF16" for name in stored):
                import ml_dtypes  # noqa: F401 - This lets numpy read bfloat16, and takes most of a second.
        # A file that was saved with a task's layers has a prefix such as "roberta." on the encoder's own weights.
        prefixes = (name.removesuffix(_WORD_TABLE) for name in stored if name.endswith(_WORD_TABLE))
        prefix = min(prefixes, key=len, default="")
        self._stored_names = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): name
            for name in stored
            if name.startswith(prefix)
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored_names)

    def __getitem__(self, name: str) -> Floats:
        with self._opened() as file:
            weights: Floats = file.get_tensor(self._stored_names[name]).astype(np.float32, copy=False)
        if name in self._adapter:
            weights = weights + self._adapter[name].astype(np.float32)
        if f"{name}.up" in self._adapter:
            up, down = (self._adapter[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            weights = weights + up @ down
        return weights

    def word_embeddings(self, pieces: NDArray[np.int64]) -> Floats:
        """Returns the rows of these pieces. The table is too large to hold, or to keep mapped into memory."""
        start, row, row_count = self._word_table
        if pieces.max() >= row_count:
            raise ValueError("its tokenizer has more pieces than its weights")
        distinct, positions = np.unique(pieces.ravel(), return_inverse=True)
        rows = np.empty((len(distinct), row.size), row.dtype)
        with (self.folder / WEIGHTS_FILE).open("rb", buffering=0) as file:
            for piece, row_bytes in zip(distinct.tolist(), rows.view(np.uint8), strict=True):
                file.seek(start + piece * row.nbytes)
                file.readinto(row_bytes)
        return rows.astype(np.float32)[positions].reshape(*pieces.shape, -1)

    @cached_property
    def _word_table(self) -> tuple[int, NDArray[Any], int]:
        """The offset of the word embeddings in the file, which the library hides, their first row, and their number."""
        name = self._stored_names[_WORD_TABLE]
        with (self.folder / WEIGHTS_FILE).open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            start = file.tell() + header[name]["data_offsets"][0]
        with self._opened() as tensors:
            return start, tensors.get_slice(name)[0:1], header[name]["shape"][0]

    def _opened(self) -> Any:
        """Maps the file anew for each use, so that the pages which were read do not stay in this process's memory."""
        return safe_open(self.folder / WEIGHTS_FILE, "np")
