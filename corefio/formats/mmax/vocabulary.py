"""The meaning of a project's levels and attributes. MMAX lets each corpus choose its own."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import count, pairwise
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from corefio.model import Document, LinkKind, Span
from corefio.model.losses import COLUMN_ASPECTS

VOCABULARY = "mmax.vocabulary"
"""A convention that holds the MmaxVocabulary of the source, as JSON."""
WORD_IDS = "mmax.word_ids"
"""A convention that lists the word ids of the source, separated by spaces, unless they count from word_1."""
SENTENCE_IDS = "mmax.sentence_ids"
"""A convention that lists the sentence ids of the source, in text order and separated by spaces."""
WORD_LAYER = "word_attributes"
"""The layer for those attributes of the words that are not token columns."""
LEVEL = "mmax_level"
"""The attribute that names the level of a markable. A mention keeps it unless it is on the first level of mentions."""
HEADER = "corefio"
"""The element of a project file that holds our ProjectHeader. MMAX2 ignores it."""

TEXT_COLUMNS = tuple(name for name in COLUMN_ASPECTS if name != "head")
GOVERNOR, SPACE_AFTER = "governor", "space_after"
WORD_FIELDS = (*TEXT_COLUMNS, GOVERNOR, SPACE_AFTER)
HEAD, MINIMAL, OPTIONAL = MENTION_FIELDS = ("head_id", "min_ids", "optional")
LABEL = "label"
EMPTY, ROOT_ID, YES, NO = "empty", "root", "yes", "no"
_EMPTY_WORDS = ("", EMPTY, "none", "not_set", "null", "nil", "undefined", "unmarked", "n/a", "-", "_")
NO_VALUE = frozenset(spell(word) for word in _EMPTY_WORDS for spell in (str.lower, str.title, str.upper))
"""The values that mean that a set or pointer is empty."""
SENTENCE_LEVEL = re.compile(r"(sentences?|sents?|s|satz|saetze)(_level)?", re.IGNORECASE)
POINTER_NAMES = {
    LinkKind.ANTECEDENT: "antecedent",
    LinkKind.BRIDGING: "bridging_antecedent",
    LinkKind.SPLIT_ANTECEDENT: "split_antecedents",
    LinkKind.APPOSITION: "apposition",
    LinkKind.PREDICATION: "predication",
    LinkKind.OTHER: "link",
}

_SET_VALUE = re.compile(r"\s*set_?\d", re.IGNORECASE)
_POINTER_VALUE = re.compile(r"\s*([^:;]+:)?markable_\d[\w.]*\s*(;|\Z)")
_LINK_TYPES = {"bridg": LinkKind.BRIDGING, "pred": LinkKind.PREDICATION, "bound": LinkKind.OTHER}


class AttributeKind(StrEnum):
    """The types of attribute that we distinguish. The values are their names in a scheme."""

    SET = "markable_set"
    POINTER = "markable_pointer"
    TEXT = "freetext"


class MmaxVocabulary(BaseModel):
    """The names that a project uses. The defaults are the names that we write.

    `chains` names a set attribute, or one of the `pointers`. Each pointer has the kind and label of its links.
    `link_type` names an attribute whose value can turn an antecedent pointer into another kind of link. `renamed` has
    the fields above that the project calls by another name.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    mention_levels: tuple[str, ...] = Field(default=("coref",), min_length=1)
    sentence_level: str = "sentence"
    sentences_are_layer: bool = False
    chains: str = "coref_class"
    pointers: dict[str, tuple[LinkKind, str]] = {name: (kind, "") for kind, name in POINTER_NAMES.items()}
    link_type: str = ""
    renamed: dict[str, str] = {}

    @classmethod
    def of(cls, document: Document) -> Self | None:
        """Returns the vocabulary of the project that the document came from, if it came from one."""
        try:
            return cls.model_validate_json(document.conventions.get(VOCABULARY, ""))
        except ValidationError:
            return None

    def name(self, field: str) -> str:
        return self.renamed.get(field, field)

    def meaning(self, pointer: str, link_type: str) -> tuple[LinkKind, str]:
        """Returns the kind and label of the links that a pointer makes on a markable with this link type."""
        meaning = self.pointers[pointer]
        if link_type and meaning == (LinkKind.ANTECEDENT, "") and (kind := kind_of_link_type(link_type)):
            return kind, link_type if kind == LinkKind.OTHER else ""
        return meaning


class ProjectHeader(BaseModel):
    """The facts that we add to a project file, so that reading it back needs no guessing."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ser_json_inf_nan="constants")

    version: Literal[1]
    name: str = ""
    part: int = Field(default=0, ge=0)
    language: str | None = None
    metadata: dict[str, JsonValue] = {}
    vocabulary: MmaxVocabulary | None = None


def kind_of_value(value: str) -> AttributeKind:
    if _SET_VALUE.match(value):
        return AttributeKind.SET
    return AttributeKind.POINTER if _POINTER_VALUE.match(value) else AttributeKind.TEXT


def kind_of_link_type(link_type: str) -> LinkKind | None:
    return next((kind for start, kind in _LINK_TYPES.items() if link_type.lower().startswith(start)), None)


def pointer_targets(value: str, level: str) -> list[tuple[str, str]]:
    """Returns the levels and ids in a value such as `markable_1;groups:markable_2`, on a markable of `level`."""
    parts = (target.strip().rpartition(":") for target in value.split(";"))
    return [(named_level or level, id) for named_level, _, id in parts if id not in NO_VALUE]


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def free_ids(prefix: str, taken: Iterable[str]) -> Iterator[str]:
    """Yields unused ids in the form that MMAX2 requires: a word, an underscore and a number."""
    known = set(taken)
    return (id for number in count(1) if (id := f"{prefix}_{number}") not in known)


def sentence_bounds(markables: Iterable[Sequence[Span]], word_count: int) -> list[tuple[int, int]]:
    """Returns sentences that cover every word once, from markables that may overlap or leave words out.

    The widest markable wins, and the words between two markables are a sentence too.
    """
    edges = [0]
    for start, negated_end in sorted((spans[0][0], -spans[-1][1]) for spans in markables):
        edges += [edge for edge in (start, -negated_end) if edge > edges[-1]]
    if edges[-1] < word_count:
        edges.append(word_count)
    return list(pairwise(edges))
