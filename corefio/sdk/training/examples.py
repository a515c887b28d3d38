"""What a resolver learns from, and what it reports of having learned."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from corefio.model import Document, Span
from corefio.sdk.arrays import Integers
from corefio.sdk.mentions.mention import Mention, Mentions

if TYPE_CHECKING:
    from corefio.scoring import Score

NO_ENTITY = -1


@dataclass(frozen=True, eq=False)
class Example:
    """A document and its mentions just as `resolve` would get them, and beside them the answer.

    `key` holds the annotated chains, singletons too, as the outer bounds of their mentions. Unlabelled, it is empty.
    """

    document: Document
    mentions: Mentions
    key: Sequence[Sequence[Span]] = ()

    @cached_property
    def entities(self) -> Integers:
        """For each mention, the place in `key` of its chain, or NO_ENTITY."""
        chain_of = {span: number for number, chain in enumerate(self.key) for span in chain}
        return np.array([chain_of.get(mention.span, NO_ENTITY) for mention in self.mentions], np.int64)

    def with_mentions(self, mentions: Mentions) -> Self:
        return replace(self, mentions=mentions)

    def score(self, groups: Iterable[Iterable[Mention | tuple[int, int]]], *, singletons: bool = False) -> "Score":
        """The score of a response, by exact match and less the zeros. Scores add up with `+`."""
        from corefio.scoring import score_clusters

        response = [[each.span if isinstance(each, Mention) else Span(*each) for each in group] for group in groups]
        return score_clusters(_once_each(self.key), _once_each(response), singletons=singletons)


def _once_each(chains: Sequence[Sequence[Span]]) -> list[list[Span]]:
    """Less the zeros. Mentions that differ only in gaps or zeros have one span, which stays in its first chain."""
    first = {span: number for number, chain in reversed(list(enumerate(chains))) for span in chain}
    kept = (
        [span for span in dict.fromkeys(chain) if first[span] == number and span.end > span.start]
        for number, chain in enumerate(chains)
    )
    return list(filter(None, kept))


@dataclass(frozen=True)
class TrainingData:
    """The labelled examples, which iterating gives; those of `--dev`; and those of `--unlabelled`."""

    examples: Sequence[Example]
    dev: Sequence[Example] = ()
    unlabelled: Sequence[Example] = ()

    @property
    def given(self) -> bool:
        """Whether the mentions are gold."""
        return any(example.mentions.given for example in self.examples)

    def map(self, function: Callable[[Example], Example]) -> "TrainingData":
        return TrainingData(*(list(map(function, each)) for each in (self.examples, self.dev, self.unlabelled)))

    def __iter__(self) -> Iterator[Example]:
        return iter(self.examples)

    def __len__(self) -> int:
        return len(self.examples)


class Curve(BaseModel):
    """Named series of figures over one axis, such as pair F1 and its baseline over rounds."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    title: str
    x_label: str
    y_label: str
    x: list[float]
    series: dict[str, list[float]]


class TrainingReport(BaseModel):
    """What `corefio train` prints, gives with `--json`, and draws with `--plot`."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    facts: dict[str, int | float | str] = Field(default_factory=dict)
    curves: list[Curve] = Field(default_factory=list)
