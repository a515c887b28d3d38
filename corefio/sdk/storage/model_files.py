"""Model files: a zip of `manifest.json` and one `.npy` file for each array. They hold data, never code."""

import math
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from io import BytesIO
from pathlib import Path
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from corefio._version import __version__
from corefio.errors import CorefioError
from corefio.files import StrPath, whole_file
from corefio.sdk.resolver import TrainableResolver
from corefio.sdk.runtime.faults import blaming, fault
from corefio.sdk.runtime.registry import name_of

FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_ARRAY = "$array"
_NUMERIC_KINDS = "biuf"
_MOST_BYTES = 1 << 30
_JSON_GROWTH = 16  # as Python objects
_RETRAIN = "train it again with corefio train"


class _Header(BaseModel):
    model_config = ConfigDict(defer_build=True, ser_json_inf_nan="constants")

    format: Literal["corefio-model"]
    format_version: int


class Manifest(_Header):
    corefio_version: str
    resolver: str
    class_name: str = ""
    mentions: Literal["gold", "predicted"]
    languages: tuple[str, ...] = ()
    settings: dict[str, JsonValue]
    features: dict[str, int]
    state: dict[str, JsonValue]


@dataclass(frozen=True)
class ModelFile:
    label: str
    manifest: Manifest
    state: Mapping[str, Any]

    def load_into(self, resolver: TrainableResolver) -> None:
        recorded, current = self.manifest.features, resolver.versions()
        for name in {**recorded, **current}:
            if recorded.get(name) != current.get(name):
                then, now = (f"version {each[name]}" if name in each else "none" for each in (recorded, current))
                cause = f"the feature {name} has changed since this model was trained ({then} then, {now} now)"
                raise CorefioError(cause, f"{_RETRAIN}, or use corefio {self.manifest.corefio_version}", self.label)
        with blaming(type(resolver), "loading the model"):
            try:
                resolver.load_state(self.state)
            except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
                cause = f"{type(resolver).__name__} cannot use what this model holds ({type(error).__name__}: {error})"
                raise CorefioError(cause, _RETRAIN, self.label) from error
        resolver.trained_on, resolver.languages = self.manifest.mentions, self.manifest.languages


def save_model(resolver: TrainableResolver, path: StrPath) -> None:
    """The same state gives the same bytes."""
    if resolver.trained_on is None:
        raise CorefioError(f"{type(resolver).__name__} has not been trained", "save what corefio.train returns")
    arrays: dict[str, NDArray[Any]] = {}
    with blaming(type(resolver), "saving the model"):
        state = resolver.state()
    try:
        manifest = Manifest(
            format="corefio-model",
            format_version=FORMAT_VERSION,
            corefio_version=__version__,
            resolver=name_of(type(resolver)),
            class_name=type(resolver).__name__,
            mentions=resolver.trained_on,
            languages=tuple(resolver.languages),
            settings=_recorded_settings(resolver),
            features=dict(resolver.versions()),
            state=_packed(state if isinstance(state, Mapping) else {None: state}, arrays),
        )
    except TypeError as error:
        remedy = "give a dict of numbers, strings, lists, dicts with string keys and numeric arrays"
        raise fault(type(resolver), "state", f"gave {error}, which is not plain data", remedy) from None
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        archive.writestr(_entry(_MANIFEST), manifest.model_dump_json(indent=1))
        for name, array in arrays.items():
            with archive.open(_entry(name), "w") as stream:
                np.save(stream, array, allow_pickle=False)
        _check_size(archive, str(path))
    with whole_file(path) as output:
        output.write(buffer.getvalue())


def _recorded_settings(resolver: TrainableResolver) -> dict[str, Any]:
    """With each feature by name, so that the model still loads when a set of features has grown."""
    settings: dict[str, Any] = resolver.settings.model_dump(mode="json")
    if isinstance(settings.get("features"), list):
        settings["features"] = resolver.features.names
    return settings


def read_model(path: StrPath | Traversable) -> ModelFile:
    label = str(path)
    file = path if isinstance(path, Traversable) else Path(path)
    if not file.is_file():
        raise CorefioError("there is no such model file", "check the path, or make one with corefio train", label)
    with _as_damage(label), file.open("rb") as stream, ZipFile(stream) as archive:
        _check_size(archive, label)
        text = _member(archive, _MANIFEST)
        if (version := _Header.model_validate_json(text).format_version) != FORMAT_VERSION:
            cause = f"this model has format version {version}, and this corefio reads version {FORMAT_VERSION}"
            raise CorefioError(cause, "upgrade corefio", label)
        manifest = Manifest.model_validate_json(text)
        arrays = {name: _array(_member(archive, name)) for name in set(archive.namelist()) if name.endswith(".npy")}
        return ModelFile(label, manifest, _unpacked(manifest.state, arrays))


@contextmanager
def _as_damage(label: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, KeyError, ValueError, TypeError, EOFError, OSError, RuntimeError, zlib.error) as error:
        detail = error.args[0] if isinstance(error, KeyError) else error
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            detail = " ".join(map(str, (_MANIFEST, *first["loc"][:2]))) + f": {first['msg']}"
        raise CorefioError(f"this is not a corefio model, or it is damaged ({detail})", _RETRAIN, label) from error


def _check_size(archive: ZipFile, label: str) -> None:
    sizes = (each.file_size * (_JSON_GROWTH if each.filename == _MANIFEST else 1) for each in archive.infolist())
    if sum(sizes) > _MOST_BYTES:
        cause = "this model would take more than a gigabyte of memory"
        raise CorefioError(cause, "check where the file came from; keep a large state in numpy arrays", label)


def _member(archive: ZipFile, name: str) -> bytes:
    """No more is unpacked than the size declared, which zipfile can promise of deflate alone."""
    entry = archive.getinfo(name)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("it is compressed by a method other than deflate")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name)  # dated 1980, whenever it is written
    entry.compress_type = ZIP_DEFLATED
    entry.external_attr = 0o644 << 16
    return entry


def _packed(value: Any, arrays: dict[str, NDArray[Any]]) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in _NUMERIC_KINDS:
        name = f"arrays/{len(arrays)}.npy"
        arrays[name] = value
        return {_ARRAY: name}
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) and key != _ARRAY for key in value):
            raise TypeError("something other than a dict with string keys")
        return {key: _packed(each, arrays) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_packed(each, arrays) for each in value]
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"an array of {value.dtype}" if isinstance(value, np.ndarray) else f"a {type(value).__name__}")


def _unpacked(value: Any, arrays: Mapping[str, NDArray[Any]]) -> Any:
    if isinstance(value, dict):
        return (
            arrays[value[_ARRAY]] if _ARRAY in value else {key: _unpacked(each, arrays) for key, each in value.items()}
        )
    return [_unpacked(each, arrays) for each in value] if isinstance(value, list) else value


def _array(data: bytes) -> NDArray[Any]:
    """The header is checked against the bytes that are there before any memory is set aside for it."""
    stream = BytesIO(data)
    npy.read_magic(stream)
    try:
        shape, _, dtype = npy.read_array_header_1_0(stream)
    except Exception as error:  # numpy lets the errors of Python's tokenizer and parser through
        raise ValueError("an array has no valid header") from error
    if dtype.kind not in _NUMERIC_KINDS or math.prod(shape) * dtype.itemsize != len(data) - stream.tell():
        raise ValueError("an array is not numeric, or not of the size that it declares")
    array: NDArray[Any] = np.load(BytesIO(data), allow_pickle=False)
    return array
