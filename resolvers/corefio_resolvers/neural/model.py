"""What a trained `neural` consists of, as the plain data that a model file holds."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from corefio import Document, UsageError
from corefio_resolvers.neural.encoding.selection import Selection
from corefio_resolvers.neural.words import normalised

_SAMPLE = 2000
_LEAST_FAMILIARITY = 0.62
_AS_FAMILIAR = 0.85


class Scheme(BaseModel):
    """The way that one corpus is annotated, and what tells a text in its language."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: str
    singletons: bool
    has_syntax: bool
    languages: tuple[str, ...]
    """The codes that its documents stated."""
    common_words: tuple[str, ...]
    coverage: float = Field(gt=0)
    """The share of its own words that are among the `common_words`."""

    def familiarity(self, words: Counter[str]) -> float:
        """About 1 for a text in the scheme's language, and far less for one in another."""
        return sum(words[word] for word in self.common_words) / max(1, words.total()) / self.coverage


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, arbitrary_types_allowed=True)

    selection: Selection
    width: int = Field(gt=0)
    """The size of one of the encoder's states."""
    schemes: tuple[Scheme, ...] = Field(min_length=1)
    vocabulary: tuple[str, ...]
    entity_types: tuple[str, ...]
    weights: dict[str, np.ndarray[Any, Any]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if not self.selection.layers or min(self.selection.layers) < 1:
            raise ValueError("the encoder's layers count from 1")
        if not all(np.isfinite(each).all() for each in self.weights.values()):
            raise ValueError("a weight is not a finite number")
        return self

    @property
    def word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary, 1)}

    def scheme_named(self, name: str) -> int:
        names = [scheme.name for scheme in self.schemes]
        if name not in names:
            raise UsageError(f"this model has no scheme named {name!r}", f"choose from {', '.join(names)}")
        return names.index(name)

    def scheme_for(self, document: Document) -> int:
        """The first scheme in the document's language, stated or told from its words, or else the first of all."""
        stated = language_code(document)
        if stated and all(scheme.languages for scheme in self.schemes):
            return next((number for number, scheme in enumerate(self.schemes) if stated in scheme.languages), 0)
        words = word_counts(document.tokens.form[:_SAMPLE])
        familiarity = [scheme.familiarity(words) for scheme in self.schemes]
        least = max(_LEAST_FAMILIARITY, _AS_FAMILIAR * max(familiarity))
        best = next((number for number, each in enumerate(familiarity) if each >= least), 0)
        languages = self.schemes[best].languages
        return next(
            (number for number, each in enumerate(self.schemes) if languages and each.languages == languages), best
        )


def word_counts(forms: Sequence[str]) -> Counter[str]:
    """How often each word occurs, less numbers and punctuation."""
    return Counter(normalised(form) for form in forms if form[:1].isalpha())


def language_code(document: Document) -> str:
    return (document.language or "").lower().replace("_", "-").partition("-")[0]
