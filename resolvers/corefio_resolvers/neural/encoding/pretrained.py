"""Finds a pretrained encoder in a folder or on the hub, checks its weights, and loads it once a process."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path

import torch
import transformers
from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache

from corefio import CorefioError, UsageError
from corefio.sdk import PretrainedEncoder, weights_digest
from corefio_resolvers.neural.encoding.encoder import Encoder

_NEEDED = ("config.json", "model.safetensors", "tokenizer.json")
_FILES = [*_NEEDED, "tokenizer_config.json", "special_tokens_map.json"]


def identified(name: str) -> PretrainedEncoder:
    """The encoder of this hub name or folder, fetched if need be."""
    return PretrainedEncoder(str(Path(name).resolve()) if Path(name).is_dir() else name, _digest(folder_of(name)))


def checked_folder(expected: PretrainedEncoder, name: str | None) -> Path:
    """The folder of the encoder that a model was trained on. `name` is where the user says that it is."""
    folder = folder_of(name or expected.name)
    if _digest(folder) != expected.digest:
        raise CorefioError(
            f"{name or expected.name} has other weights than the model was trained on",
            f"give a folder with that model's {expected.name} as --set encoder=FOLDER",
        )
    return folder


def folder_of(name: str) -> Path:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _fetched(name)
    if missing := [file for file in _NEEDED if not (folder / file).is_file()]:
        remedy = f"give a hub name or a folder that has {', '.join(_NEEDED)} as --set encoder=FOLDER"
        raise CorefioError(f"the encoder {name} has no {missing[0]}", remedy)
    return folder


def layer_count(folder: Path) -> int:
    with _reading(folder):
        return int(transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).num_hidden_layers)


@lru_cache(maxsize=2)
def loaded(folder: Path, depth: int, device: str, int8: bool) -> Encoder:
    with _reading(folder):
        return Encoder(folder, depth, checked_device(device), int8)


@cache
def checked_device(name: str) -> torch.device:
    try:
        torch.ones(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        remedy = "give cpu, or a GPU that this torch was built for, such as cuda or mps"
        raise UsageError(f"torch cannot use the device {name!r}", remedy) from error
    return torch.device(name)


def _digest(folder: Path) -> str:
    weights = folder / "model.safetensors"
    return _file_digest(weights, weights.stat().st_mtime_ns)


@cache
def _file_digest(path: Path, modified: int) -> str:
    return weights_digest([path])


def _fetched(name: str) -> Path:
    """The hub's copy on this machine. The hub is asked only if there is none."""
    try:
        found = [try_to_load_from_cache(name, file) for file in _NEEDED]
        if all(isinstance(path, str) for path in found):
            return Path(str(found[0])).parent
        with _quiet():
            hf_hub_download(name, "config.json")  # Where this fails, the error is the only line.
            print(f"Fetching the encoder {name}, which is needed only once", file=sys.stderr)
            return Path(str(snapshot_download(name, allow_patterns=_FILES)))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's, and OSError.
        raise CorefioError(
            f"the encoder {name} is not on this machine, and could not be fetched ({type(error).__name__})",
            f"check the name and the network, or give a folder with its {', '.join(_NEEDED)} as --set encoder=FOLDER",
        ) from error


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()
    try:
        with _quiet():
            yield
    except CorefioError:
        raise
    except Exception as error:  # A stranger's files can fail anywhere in transformers.
        cause = f"{folder} cannot be used as an encoder ({type(error).__name__}: {str(error).partition(chr(10))[0]})"
        raise CorefioError(cause, "give one of BERT's kind, such as FacebookAI/xlm-roberta-base") from error
    finally:
        if bars:
            transformers.logging.enable_progress_bar()


@contextmanager
def _quiet() -> Iterator[None]:
    """Without the libraries' remarks on unused weights, retries and tokens, which a user cannot act on."""
    loggers = [logging.getLogger(name) for name in ("transformers", "huggingface_hub")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
