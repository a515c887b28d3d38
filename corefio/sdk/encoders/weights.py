"""The weights of a pretrained encoder, read from its safetensors file."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from corefio.sdk.encoders.hub import WEIGHTS_FILE

Floats = NDArray[np.float32]
Adapter = Mapping[str, NDArray[Any]]
"""Changes to the weights. An array under a weight's name is added to it, and so is `NAME.up` times `NAME.down`."""


class EncoderWeights:
    """The weights in float32, with the adapter added, by their names in transformers. Each is read when it is used."""

    def __init__(self, folder: Path, adapter: Adapter) -> None:
        self.folder, self._path, self._adapter = folder, folder / WEIGHTS_FILE, adapter
        self._file = cast(Any, safe_open(self._path, "np"))  # Only some versions of the library have types.
        stored = list(self._file.keys())
        if any(self._file.get_slice(name).get_dtype() == "BF16" for name in stored):
            import ml_dtypes  # noqa: F401 - This lets numpy read bfloat16, and takes most of a second.
        table = "embeddings.word_embeddings.weight"
        # A file that was saved with a task's layers has a prefix such as "roberta." on the encoder's own weights.
        prefix = min((name.removesuffix(table) for name in stored if name.endswith(table)), key=len, default="")
        self._stored_names = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): name
            for name in stored
            if name.startswith(prefix)
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored_names)

    def __getitem__(self, name: str) -> Floats:
        # The file is mapped anew, so that the pages which were read do not stay in this process's memory.
        with safe_open(self._path, "np") as file:
            weights: Floats = file.get_tensor(self._stored_names[name]).astype(np.float32, copy=False)
        if name in self._adapter:
            weights = weights + self._adapter[name].astype(np.float32)
        if f"{name}.up" in self._adapter:
            up, down = (self._adapter[f"{name}.{part}"].astype(np.float32) for part in ("up", "down"))
            weights = weights + up @ down
        return weights

    def rows(self, name: str, indices: NDArray[np.int64]) -> Floats:
        """Returns some rows of a table that is too large to read whole."""
        table = self._file.get_slice(self._stored_names[name])
        distinct, positions = np.unique(indices.ravel(), return_inverse=True)
        rows = np.concatenate([table[index : index + 1] for index in distinct.tolist()], dtype=np.float32)
        return rows[positions].reshape(*indices.shape, -1)
