"""The kinds of content that a document can lose, and the account of what it has lost."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from corefio.model.coreference import LinkKind
from corefio.support.errors import one_line

Step = Literal["reading", "editing", "writing"]
"""When a loss happened: a reader passed over it, an edit had to remove it, or the output format cannot hold it."""

_STEPS: tuple[Step, ...] = ("reading", "editing", "writing")
_EXAMPLE_LENGTH = 60


class Aspect(StrEnum):
    """Something that a document may have and a format may lack. Each aspect is a kind of loss."""

    MENTIONS = "mentions"
    ZERO_MENTIONS = "zero mentions"
    CROSSING_MENTIONS = "crossing mentions"
    CROSS_SENTENCE_MENTIONS = "mentions across sentences"
    APPOSITION_MARKABLES = "apposition-only markables"
    GAPS = "gaps in mentions"
    HEADS = "mention heads"
    MINIMAL_SPANS = "minimal spans"
    OPTIONAL_STATUS = "optional status"
    ATTRIBUTES = "mention attributes"
    ANTECEDENTS = "antecedent pointers"
    BRIDGING = "bridging links"
    SPLIT_ANTECEDENTS = "split antecedents"
    APPOSITION = "apposition links"
    PREDICATION = "predication links"
    OTHER_LINKS = "other links"
    SHARED_ENTITIES = "entities across documents"
    TEMPLATES = "templates"
    TEMPLATE_DETAILS = "details of templates"
    DOCUMENTS = "document boundaries"
    NAME = "document names"
    LANGUAGE = "language"
    WORDS = "spelling of words"
    TOKENIZATION = "word boundaries"
    SENTENCES = "sentence boundaries"
    SPACING = "spacing"
    TEXT = "source text layout"
    MARKUP = "markup"
    MULTIWORD_TOKENS = "multiword tokens"
    EMPTY_NODES = "empty nodes"
    TRACES = "traces"
    LEMMAS = "lemmas"
    UPOS = "universal tags"
    XPOS = "treebank tags"
    FEATURES = "morphological features"
    DEPENDENCIES = "dependencies"
    ENHANCED_DEPENDENCIES = "enhanced dependencies"
    MISC = "MISC fields"
    TREES = "trees"
    SPEAKERS = "speakers"
    SENSES = "framesets and senses"
    NAMED_ENTITIES = "named entities"
    ARGUMENTS = "predicate arguments"
    LAYERS = "other layers"
    COMMENTS = "comments"
    METADATA = "metadata"


COLUMN_ASPECTS = {
    "lemma": Aspect.LEMMAS,
    "upos": Aspect.UPOS,
    "xpos": Aspect.XPOS,
    "feats": Aspect.FEATURES,
    "head": Aspect.DEPENDENCIES,
    "deprel": Aspect.DEPENDENCIES,
    "deps": Aspect.ENHANCED_DEPENDENCIES,
    "misc": Aspect.MISC,
    "speaker": Aspect.SPEAKERS,
    "frameset": Aspect.SENSES,
    "sense": Aspect.SENSES,
}
"""The aspect that each column of annotation in `Tokens` belongs to."""
ASPECT_COLUMNS = {
    aspect: tuple(name for name in COLUMN_ASPECTS if COLUMN_ASPECTS[name] == aspect)
    for aspect in COLUMN_ASPECTS.values()
}
"""The columns of each of those aspects."""
ZERO_ASPECTS = {"empty": Aspect.EMPTY_NODES, "trace": Aspect.TRACES}
"""The aspect that each kind of zero belongs to."""
LINK_ASPECTS = {
    LinkKind.ANTECEDENT: Aspect.ANTECEDENTS,
    LinkKind.BRIDGING: Aspect.BRIDGING,
    LinkKind.SPLIT_ANTECEDENT: Aspect.SPLIT_ANTECEDENTS,
    LinkKind.APPOSITION: Aspect.APPOSITION,
    LinkKind.PREDICATION: Aspect.PREDICATION,
    LinkKind.OTHER: Aspect.OTHER_LINKS,
}
"""The aspect that a format must hold in order to keep each kind of link."""


@dataclass(frozen=True, slots=True)
class Loss:
    """`count` things of one `kind` were lost or changed in one `step`. The first was `example`, in `document`.

    The step is "reading" for what a reader passed over, such as a second view in XMI. It is "editing" for what an edit
    had to remove, such as the links of a dropped singleton, and "writing" for what the output format cannot hold.
    """

    kind: Aspect
    count: int
    example: str
    document: str
    step: Step = "writing"

    def __str__(self) -> str:
        return one_line(f"{self.kind}: {self.count:,}, such as {self.example!r} in {self.document}")


class Losses:
    """Adds up losses by step and kind. `add` counts them for `step`, and names `document` in their example."""

    def __init__(self, step: Step = "writing", document: str = "") -> None:
        self.step = step
        self.document = document
        self._counts: dict[tuple[Step, Aspect], int] = {}
        self._examples: dict[tuple[Step, Aspect], tuple[str, str]] = {}
        """The first example of each loss, with the name of its document."""

    def add(self, kind: Aspect, example: str, count: int = 1) -> None:
        """Counts `count` lost things of this kind. Only the first example of each kind is kept."""
        if not count:
            return
        if len(example) > _EXAMPLE_LENGTH:
            example = example[: _EXAMPLE_LENGTH - 1] + "…"
        self._count((self.step, kind), count, example, self.document)

    def update(self, losses: Iterable[Loss]) -> None:
        """Adds losses that were counted elsewhere. A loss that names no document is given the current one."""
        for loss in losses:
            self._count((loss.step, loss.kind), loss.count, loss.example, loss.document or self.document)

    def __iter__(self) -> Iterator[Loss]:
        """Yields the losses step by step. Within a step, those that touch the chains come first."""
        keys = sorted(self._counts, key=lambda key: (_STEPS.index(key[0]), _ASPECT_ORDER[key[1]]))
        return (Loss(kind, self._counts[step, kind], *self._examples[step, kind], step) for step, kind in keys)

    def _count(self, key: tuple[Step, Aspect], count: int, example: str, document: str) -> None:
        if key in self._counts:
            self._counts[key] += count
        else:
            self._counts[key], self._examples[key] = count, (example, document)


_ASPECT_ORDER = {aspect: index for index, aspect in enumerate(Aspect)}
