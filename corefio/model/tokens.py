"""Words, stored as columns, and the sentences, multiword tokens and zeros around them."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, Self, overload

from pydantic.dataclasses import dataclass

from corefio.model.record import RECORD

ROOT = -1
"""The `head` of a word that depends on no other."""

TRACE_TAG = "-NONE-"
"""The Penn Treebank's tag for a trace."""

_Column = tuple[str, ...] | None


@dataclass(frozen=True, slots=True, config=RECORD)
class Tokens:
    """The words of a document, a column for each layer. An absent layer is None, and an absent cell is "".

    `head` holds offsets through the document, ROOT, or None if unknown. `start` and `end` are character offsets into
    the document's text. `feats`, `deps` and `misc` are raw CoNLL-U; `misc` holds neither coreference nor SpaceAfter.
    Without `space_after`, a space follows every word.
    """

    form: tuple[str, ...] = ()
    lemma: _Column = None
    upos: _Column = None
    xpos: _Column = None
    feats: _Column = None
    head: tuple[int | None, ...] | None = None
    deprel: _Column = None
    deps: _Column = None
    misc: _Column = None
    speaker: _Column = None
    frameset: _Column = None
    sense: _Column = None
    space_after: tuple[bool, ...] | None = None
    start: tuple[int, ...] | None = None
    end: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if (self.start is None) != (self.end is None):
            raise ValueError("character offsets need both a start and an end column")
        for name, blank in BLANK_CELLS.items():
            column = getattr(self, name)
            if column is None:
                continue
            if len(column) != len(self.form):
                raise ValueError(f"the column {name} has {len(column)} cells for {len(self.form)} words")
            if not column or (column[0] == blank and column.count(blank) == len(column)):
                object.__setattr__(self, name, None)

    @classmethod
    def from_text(cls, text: str, offsets: Sequence[tuple[int, int]]) -> Self:
        """Makes the words that stand at these character offsets, with their spacing."""
        starts = tuple(start for start, _ in offsets)
        ends = tuple(end for _, end in offsets)
        return cls(
            form=tuple(text[start:end] for start, end in offsets),
            space_after=tuple(end != following for end, following in zip(ends, (*starts[1:], None), strict=False)),
            start=starts,
            end=ends,
        )

    def replace(self, **columns: Iterable[object] | None) -> Self:
        """Returns a copy with these columns changed."""
        return dataclasses.replace(self, **columns)  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.form)

    def __iter__(self) -> Iterator["Token"]:
        return (Token(self, index) for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> "Token": ...
    @overload
    def __getitem__(self, index: slice) -> list["Token"]: ...
    def __getitem__(self, index: int | slice) -> "Token | list[Token]":
        chosen = range(len(self))[index]
        return Token(self, chosen) if isinstance(chosen, int) else [Token(self, word) for word in chosen]


BLANK_CELLS: dict[str, object] = {
    **{field.name: "" for field in dataclasses.fields(Tokens) if field.name != "form"},
    "head": None,
    "space_after": True,
}
"""The cell that says nothing, for each column that may be absent."""


class _Cell:
    """A descriptor that reads a word's cell from the column with the attribute's name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, token: "Token", owner: type) -> str:
        if token is None:
            return self
        column: _Column = getattr(token.tokens, self._name)
        return column[token.index] if column else ""


class Token:
    """A view of one word. For work over many words, read the columns themselves."""

    __slots__ = ("index", "tokens")

    form = _Cell()
    lemma = _Cell()
    upos = _Cell()
    xpos = _Cell()
    feats = _Cell()
    deprel = _Cell()
    deps = _Cell()
    misc = _Cell()
    speaker = _Cell()
    frameset = _Cell()
    sense = _Cell()

    def __init__(self, tokens: Tokens, index: int) -> None:
        self.tokens = tokens
        self.index = index

    @property
    def head(self) -> int | None:
        """The offset of the word that this one depends on. It is ROOT for a root, and None if it is unknown."""
        return self.tokens.head[self.index] if self.tokens.head else None

    @property
    def space_after(self) -> bool:
        """Whether white space follows the word."""
        return self.tokens.space_after[self.index] if self.tokens.space_after else True

    @property
    def features(self) -> dict[str, str]:
        """The FEATS cell as a dictionary."""
        from conllu.parser import parse_dict_value

        return {name: value or "" for name, value in (parse_dict_value(self.feats) or {}).items()}

    def __repr__(self) -> str:
        return f"Token({self.index}, {self.form!r})"


@dataclass(frozen=True, slots=True, config=RECORD)
class Sentence:
    """A span of words with an exclusive end. `comments` are CoNLL-U's comment lines, each with its `#`."""

    start: int
    end: int
    comments: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, config=RECORD)
class MultiwordToken:
    """A surface form that stands for the words from `start` to `end`, as Spanish "del" does for "de el"."""

    start: int
    end: int
    form: str
    feats: str = ""
    misc: str = ""


@dataclass(frozen=True, slots=True, config=RECORD)
class Zero:
    """An empty node or a trace. It is not a word: it stands in `sentence`, after `position` words of the document.

    `ordinal` is the number after the dot in an empty node's CoNLL-U id. The text fields are raw CoNLL-U cells.
    """

    position: int
    sentence: int
    kind: Literal["empty", "trace"] = "empty"
    ordinal: int = 1
    form: str = ""
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    feats: str = ""
    head: str = ""
    deprel: str = ""
    deps: str = ""
    misc: str = ""
