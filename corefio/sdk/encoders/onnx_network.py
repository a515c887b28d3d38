"""Runs an encoder that has BERT's layers on ONNX Runtime. Its graph is built once, and cached on disk."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from zipfile import BadZipFile, ZipFile

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from corefio.sdk.encoders.architecture import BertArchitecture, reading_encoder
from corefio.sdk.encoders.hub import encoder_cache_folder
from corefio.sdk.encoders.runtime import new_session
from corefio.sdk.encoders.weights import EncoderWeights, Floats
from corefio.support.errors import CorefioError
from corefio.support.files import whole_file

_GRAPH_MEMBER = "encoder.onnx"
_BUILDING = threading.Lock()


class OnnxNetwork:
    """The first `depth` layers. `identity` names the cached graph.

    Given the pieces of a `calibration` text to set the ranges by, it multiplies in 8-bit integers.
    """

    def __init__(
        self,
        architecture: BertArchitecture,
        weights: EncoderWeights,
        depth: int,
        calibration: NDArray[np.int64] | None,
        device: str,
        identity: str,
    ) -> None:
        self._architecture, self._weights, self._depth = architecture, weights, depth
        self._calibration, self._device = calibration, device
        self._positions = weights["embeddings.position_embeddings.weight"][architecture.first_position :]
        if architecture.kind != "distilbert":
            self._positions = self._positions + weights["embeddings.token_type_embeddings.weight"][0]
        self._graph_file = encoder_cache_folder() / "graphs" / f"{identity}.zip"
        self._sessions: dict[int, InferenceSession] = {}

    def prepare(self) -> None:
        with _BUILDING:
            if not self._graph_file.exists() and not self._sessions:
                self._graph()

    def run(self, pieces: NDArray[np.int64], outputs: Sequence[str]) -> Sequence[Floats]:
        return self._session().run(outputs, {"embeddings": self._embeddings(pieces)})

    def parameters(self) -> Iterator[Floats]:
        for name in sorted(self._weights):
            if name.startswith(("embeddings.", "encoder.", "transformer.")) and name.endswith((".weight", ".bias")):
                yield self._weights[name]

    def _embeddings(self, pieces: NDArray[np.int64]) -> Floats:
        with reading_encoder(self._weights.folder):
            return self._weights.word_embeddings(pieces) + self._positions[: pieces.shape[1]]

    def _session(self) -> InferenceSession:
        # A forked worker inherits a session without its threads, so each process needs its own.
        with _BUILDING:
            if os.getpid() not in self._sessions:
                self._sessions[os.getpid()] = new_session(self._graph(), self._device)
            return self._sessions[os.getpid()]

    def _graph(self) -> bytes:
        """Returns the cached graph, or builds it if there is none or its checksum is wrong."""
        with ExitStack() as stack:
            with suppress(OSError):  # Other processes wait for this one's graph, unless the cache is read-only.
                stack.enter_context(FileLock(self._graph_file.with_suffix(".lock")))
            with suppress(OSError, BadZipFile, KeyError, EOFError), ZipFile(self._graph_file) as archive:
                return archive.read(_GRAPH_MEMBER)
            graph = self._built_graph()
            with suppress(CorefioError), whole_file(self._graph_file) as stream, ZipFile(stream, "w") as archive:
                archive.writestr(_GRAPH_MEMBER, graph)
            return graph

    def _built_graph(self) -> bytes:
        from corefio.sdk.encoders.graph import encoder_graph

        sample = None if self._calibration is None else self._embeddings(self._calibration)
        with reading_encoder(self._weights.folder):
            return encoder_graph(self._architecture, self._weights, self._depth, sample)
