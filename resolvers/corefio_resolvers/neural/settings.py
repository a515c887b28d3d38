"""The settings of `neural`."""

import re

from pydantic import Field, field_validator

from corefio.language import language_code
from corefio.sdk import Names, Settings

UNLABELLED = "unlabelled"
"""The name by which `max_words` limits the texts of `--unlabelled`."""


class NeuralSettings(Settings):
    scheme: str | None = None
    """The corpus whose annotation to imitate. By default, the model's first that is in the text's language."""
    zeros: bool = True
    """Whether to predict dropped pronouns, in a scheme that has them. A file's own zeros are used either way."""
    characters: bool = True
    """Whether a text of more than 2,000 words is linked a second time, so that each named character is one chain."""
    encoder: str | None = None
    """A hub name or a folder: the encoder to train on (by default xlm-roberta-base), or a copy of the model's own."""
    device: str = "cpu"
    """Where to compute, such as cpu, cuda or mps. To resolve on cuda, install onnxruntime-gpu."""
    int8: bool = True
    """Whether the CPU runs the encoder in 8-bit integers, which is more than twice as fast."""
    cache: str | None = None
    """A folder for the encoder's output, about 10 kB a word. Training always keeps one, by default beside the hub's."""
    start: str | None = None
    """A model to go on training: the name of a bundled one, such as english, or a file."""
    teacher: str | None = None
    """A model that labels the texts of --unlabelled, to which the encoder is then adapted. It is named as start is."""
    adapter_epochs: int = Field(default=1, ge=0)
    """How often adapting goes through all texts, before a last pass over the corpora. With 0, it does not adapt."""
    adapted_layers: int | None = Field(default=None, ge=1)
    """How many of the encoder's layers to adapt, from the top. By default, all that are run."""
    channels: int = Field(default=48, ge=1, le=256)
    """How many attention weights to keep for each near pair of words. Fewer are faster."""
    layers: int | None = Field(default=None, ge=1)
    """How many of the encoder's layers to run. By default, three quarters."""
    epochs: int = Field(default=10, ge=1)
    """How often the head's training goes through the corpora."""
    learning_rate: float = Field(default=0.002, gt=0, le=1)
    """The highest learning rate, which training rises to and falls from."""
    max_words: Names = ()
    """The most words to train on: N for every corpus, or NAME:N for one, such as unlabelled:N. By default, all."""
    languages: Names = ()
    """The languages that a scheme serves, if not its corpus's: CODE for every corpus, or NAME:CODE for one.

    A corpus may be named several times, with its own language first.
    """
    seed: int = Field(default=0, ge=0, lt=2**31)
    """The seed of the first weights, the order of texts, and dropout."""

    @field_validator("max_words", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        return str(value) if isinstance(value, int) else value

    @field_validator("max_words")
    @classmethod
    def _are_limits(cls, limits: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"(.+:)?[1-9][0-9]*", limit) for limit in limits):
            raise ValueError("give a number such as 50000, or NAME:NUMBER for each corpus, joined by +")
        return limits

    @field_validator("languages")
    @classmethod
    def _are_codes(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        entries = [
            (name + colon, language_code(language))
            for name, colon, language in (code.rpartition(":") for code in codes)
        ]
        if not all(re.fullmatch(r"[a-z]{2,3}", code) for _, code in entries):
            raise ValueError("give a code such as fr, or NAME:CODE for each corpus, joined by +")
        return tuple(name + code for name, code in entries)


def by_corpus(entries: Names) -> dict[str, list[str]]:
    """Returns the values of NAME:VALUE entries by corpus. An entry with no name is under "", and is for all others."""
    values: dict[str, list[str]] = {}
    for name, _, value in (entry.rpartition(":") for entry in entries):
        values.setdefault(name, []).append(value)
    return values
