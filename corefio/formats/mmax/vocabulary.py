"""Which of a project's levels and attributes mean what. MMAX leaves that to each corpus."""

import re
from collections.abc import Container
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from corefio.formats.mmax.files.schemes import Kind
from corefio.model import Document, LinkKind

VOCABULARY = "mmax.vocabulary"
"""Convention: the source's Vocabulary, as JSON."""
WORD_IDS = "mmax.word_ids"
"""Convention: the source's word ids, parted by spaces, unless they count from word_1."""
SENTENCE_IDS = "mmax.sentence_ids"
"""Convention: the ids of the source's sentences, in text order and parted by spaces."""
WORD_LAYER = "word_attributes"
"""The layer of what a project's words carry beyond the token columns."""
LEVEL = "mmax_level"
"""The attribute that names a markable's level. A mention keeps it if that is not the first level of mentions."""
HEADER = "corefio"
"""The element of a project file that holds our Header. MMAX2 passes over it."""

TEXT_COLUMNS = ("lemma", "upos", "xpos", "feats", "deprel", "deps", "misc", "speaker", "frameset", "sense")
GOVERNOR, SPACE_AFTER = "governor", "space_after"
WORD_FIELDS = (*TEXT_COLUMNS, GOVERNOR, SPACE_AFTER)
HEAD, MINIMAL, OPTIONAL = MENTION_FIELDS = ("head_id", "min_ids", "optional")
LABEL = "label"
EMPTY, ROOT_ID, YES, NO = "empty", "root", "yes", "no"
_NOTHINGS = ("", EMPTY, "none", "not_set", "null", "nil", "undefined", "unmarked", "n/a", "-", "_")
NO_VALUE = frozenset(spell(word) for word in _NOTHINGS for spell in (str.lower, str.title, str.upper))
"""What a set or pointer holds when it holds nothing."""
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


class Vocabulary(BaseModel):
    """The defaults are what we write.

    `chains` names a set, or one of the `pointers`, each of which gives a link's kind and label. `link_type` names an
    attribute whose value can say that an antecedent pointer is some other link. `renamed` holds the fields above that
    go by another name.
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
        """The vocabulary of the project that the document came from, if it came from one."""
        try:
            return cls.model_validate_json(document.conventions.get(VOCABULARY, ""))
        except ValidationError:
            return None

    def name(self, field: str) -> str:
        return self.renamed.get(field, field)

    def meaning(self, pointer: str, link_type: str) -> tuple[LinkKind, str]:
        """The kind and label of the links that a pointer makes, on a markable of this link type."""
        meaning = self.pointers[pointer]
        if link_type and meaning == (LinkKind.ANTECEDENT, "") and (kind := kind_of_link_type(link_type)):
            return kind, link_type if kind == LinkKind.OTHER else ""
        return meaning


class Header(BaseModel):
    """What we add to a project file, so that nothing has to be guessed in reading it back."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ser_json_inf_nan="constants")

    version: Literal[1]
    name: str = ""
    part: int = Field(default=0, ge=0)
    language: str | None = None
    metadata: dict[str, JsonValue] = {}
    vocabulary: Vocabulary | None = None


def kind_of_value(value: str) -> Kind:
    return Kind.SET if _SET_VALUE.match(value) else Kind.POINTER if _POINTER_VALUE.match(value) else Kind.TEXT


def kind_of_link_type(link_type: str) -> LinkKind | None:
    return next((kind for start, kind in _LINK_TYPES.items() if link_type.lower().startswith(start)), None)


def pointer_targets(value: str, level: str) -> list[tuple[str, str]]:
    """The levels and ids in `markable_1;groups:markable_2`, on a markable of `level`."""
    parts = (target.strip().rpartition(":") for target in value.split(";"))
    return [(other or level, id) for other, _, id in parts if id not in NO_VALUE]


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name
