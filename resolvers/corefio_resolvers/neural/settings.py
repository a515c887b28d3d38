"""The settings of `neural`."""

import re

from pydantic import Field, field_validator

from corefio.sdk import Names, Settings


class NeuralSettings(Settings):
    scheme: str | None = None
    """The corpus whose annotation to imitate. By default, the model's first that is in the text's language."""
    encoder: str | None = None
    """A hub name or a folder: the encoder to train on (by default xlm-roberta-base), or a copy of the model's own."""
    device: str = "cpu"
    """Where torch computes, such as cpu, cuda or mps."""
    int8: bool = True
    """Whether an x86 processor runs the encoder in 8-bit integers, which is about twice as fast."""
    cache: str | None = None
    """A folder for the encoder's output, about 10 kB a word. Training always keeps one, by default beside the hub's."""
    start: str | None = None
    """A model to go on training: english, multilingual or a file."""
    layers: int | None = Field(default=None, ge=1)
    """How many of the encoder's layers to run. By default, three quarters."""
    epochs: int = Field(default=10, ge=1)
    """How often training goes through the corpora."""
    learning_rate: float = Field(default=0.002, gt=0, le=1)
    """The highest learning rate, which training rises to and falls from."""
    max_words: Names = ()
    """The most words to train on: N for every corpus, or NAME:N for one. By default, all."""
    languages: Names = ()
    """The language of corpora that state none: CODE for every corpus, or NAME:CODE for one."""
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
        if not all(re.fullmatch(r"(.+:)?[a-z]{2,3}", code) for code in codes):
            raise ValueError("give a code such as fr, or NAME:CODE for each corpus, joined by +")
        return codes


def by_corpus(entries: Names) -> dict[str, str]:
    """The values of NAME:VALUE entries by the name of their corpus. One with no name is under "", for all others."""
    return {name: value for name, _, value in (entry.rpartition(":") for entry in entries)}
