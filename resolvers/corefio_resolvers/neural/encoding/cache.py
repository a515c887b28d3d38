"""The encoder's output on disk, a file for each window."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from corefio_resolvers.neural.encoding.encoder import REACH, Encoded, Encoder
from corefio_resolvers.neural.encoding.selection import Selection
from corefio_resolvers.neural.encoding.windows import Window

VERSION = 1
"""Raised whenever the encoder's output for the same pieces changes."""


class Cache:
    """Encodes each window once. A file is named by all that its content depends on, so none is ever stale."""

    def __init__(self, folder: Path, encoder: Encoder, digest: str, selection: Selection) -> None:
        channels = [tuple(map(int, channel)) for channel in selection.channels]
        identity = repr((VERSION, digest.removeprefix("sha256:"), encoder.int8, list(selection.layers), channels))
        self.folder = folder / hashlib.sha256(identity.encode()).hexdigest()[:16]
        self.folder.mkdir(parents=True, exist_ok=True)
        self._encoder = encoder
        self._selection = selection

    def fill(self, windows: Sequence[Window], advance: Callable[[int], object] = lambda words: None) -> None:
        """Encode the windows that have no file yet. `advance` is told of each one's words."""
        missing = list({path: window for window in windows if not (path := self._path(window)).exists()}.values())
        advance(sum(window.new_words for window in windows) - sum(window.new_words for window in missing))
        for index, (states, attention) in self._encoder.encode(missing, self._selection):
            path, words = self._path(missing[index]), len(states)
            temporary = path.with_suffix(f".{os.getpid()}.npy")
            np.save(temporary, np.hstack([states.view(np.uint8).reshape(words, -1), attention.reshape(words, -1)]))
            temporary.replace(path)
            advance(words)

    def read(self, window: Window) -> Encoded:
        """The output for a window that `fill` was given. It is mapped into memory, so only what is used is read."""
        rows = np.load(self._path(window), mmap_mode="r")
        split = rows.shape[1] - REACH * len(self._selection.channels)
        return Encoded(
            rows[:, :split].view(np.int8).reshape(len(rows), len(self._selection.layers), -1),
            rows[:, split:].reshape(len(rows), REACH, -1),
        )

    def _path(self, window: Window) -> Path:
        content = np.concatenate([[window.context, len(window.pieces)], window.pieces, window.starts, window.ends])
        return self.folder / f"{hashlib.sha256(content.astype('<i8').tobytes()).hexdigest()[:24]}.npy"
