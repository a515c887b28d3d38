"""The document: everything that any format can say about one text."""

import dataclasses
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationInfo, model_validator

from corefio import _hooks
from corefio.model import edits, validation
from corefio.model.coreference import Chain, Link, Markable
from corefio.model.history import History
from corefio.model.layers import Annotation, Markup
from corefio.model.losses import Loss, Losses
from corefio.model.slicing import Slicer
from corefio.model.span import Span
from corefio.model.templates import Template, check_templates
from corefio.model.tokens import MultiwordToken, Sentence, Tokens, Zero
from corefio.model.trees import Tree

CORPUS_NAME = "corpus"
"""The key in a document's metadata for the name of a source that was given as NAME=PATH."""

# The history is stored beside the fields, as a cached property is, so pydantic neither compares nor saves it.
_HISTORY = "_history"
_NO_HISTORY = History()
_WORD_FIELDS = frozenset({"tokens", "sentences", "text", "markup", "multiword_tokens"})
_TEXT_FIELDS = _WORD_FIELDS | {"zeros", "trees"}
_COREFERENCE_FIELDS = frozenset({"markables", "chains", "links"})


class _ChangedFields(frozenset[str]):
    """The validation context of a copy. The checks that concern only other fields need not run again."""


class Document(BaseModel):
    """One text and its annotation. A document is immutable, so every edit returns a new one.

    The sentences cover the words without gaps or overlaps. If none are given, all words form one sentence. If a `text`
    is given without words, it is tokenized as in `from_text`. `trees` is empty, or has an entry for each sentence.
    `metadata` is other content of the source file. `conventions` only records how the source spelled things, so that
    its own format can spell them in the same way again. Its keys start with the format's name.

    Offsets count words from 0 through the whole document, with the end exclusive, so they are the same in every format.
    The constructor and `replace` raise pydantic's `ValidationError` for what cannot be true, such as a span outside the
    text. The edits take a markable or a chain, or its id, and raise `UsageError` for a wrong argument.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ser_json_inf_nan="constants")

    name: str = Field(min_length=1)
    """The name that the file gives, or else the file's stem, in which case `name_is_stem` is true."""
    part: int = Field(default=0, ge=0)
    name_is_stem: bool = False
    language: str | None = None
    tokens: Tokens = Field(default_factory=Tokens)
    sentences: tuple[Sentence, ...] = ()
    text: str | None = None
    """The source text, if the format has one. `markup` holds its structural tags."""
    markup: tuple[Markup, ...] = ()
    multiword_tokens: tuple[MultiwordToken, ...] = ()
    zeros: tuple[Zero, ...] = ()
    """The empty nodes and traces, which stand between words."""
    trees: tuple[Tree | None, ...] = ()
    markables: tuple[Markable, ...] = ()
    """The mentions. Each is in exactly one of the `chains`."""
    chains: tuple[Chain, ...] = ()
    links: tuple[Link, ...] = ()
    """Antecedent pointers as they were annotated, bridging, split antecedents, apposition and predication."""
    layers: Mapping[str, tuple[Annotation, ...]] = Field(default_factory=dict)
    """Other spans by the name of their layer: named entities, predicate arguments, further MMAX levels and so on."""
    templates: tuple[Template, ...] = ()
    """The events that the text reports. They outlast a change of the chains."""
    metadata: Mapping[str, JsonValue] = Field(default_factory=dict)
    conventions: Mapping[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _complete_and_check(self, info: ValidationInfo) -> Self:
        changed = info.context if isinstance(info.context, _ChangedFields) else _TEXT_FIELDS
        if changed & _WORD_FIELDS:
            self._complete_and_check_words()
        if changed & _TEXT_FIELDS:
            if not any(self.trees):
                self.__dict__["trees"] = ()
            validation.check_zeros_and_trees(self.zeros, self.trees, self.sentences)
        if changed & (_TEXT_FIELDS | _COREFERENCE_FIELDS):
            validation.check_markables(self.markables, len(self.tokens), len(self.zeros))
            validation.check_chains_and_links(self.markables, self.chains, self.links)
        validation.check_layers(self.layers, len(self.tokens))
        check_templates(self.templates, self.text)
        return self

    def _complete_and_check_words(self) -> None:
        if self.text and not self.text.isspace() and not (self.tokens or self.sentences):
            tokenized = Document.from_text(self.text, language=self.language)
            conventions = {**tokenized.conventions, **self.conventions}
            self.__dict__.update(tokens=tokenized.tokens, sentences=tokenized.sentences, conventions=conventions)
        if not self.sentences and self.tokens:
            self.__dict__["sentences"] = (Sentence(0, len(self.tokens)),)
        validation.check_sentences(self.sentences, self.tokens, self.multiword_tokens)
        validation.check_text(self.text, self.tokens, self.markup)

    @classmethod
    def from_text(cls, text: str, name: str = "text", *, language: str | None = None) -> "Document":
        """Makes a document from plain text, with the words and sentences that the rule-based tokenizer finds."""
        document: Document = _hooks.document_from_text(text, name, language)
        return document

    def replace(self, **changes: Any) -> Self:
        """Returns a validated copy with these fields changed.

        If the text changes, a template's phrases that no longer stand in it lose their offsets and keep their strings.
        """
        if "text" in changes and "templates" not in changes:
            changes["templates"] = [template.for_text(changes["text"]) for template in self.templates]
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        changed = self.model_validate(fields | changes, context=_ChangedFields(changes))
        changed.__dict__[_HISTORY] = self.history
        return changed

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Returns a copy with the fields in `update` changed. It is validated, as by `replace`."""
        # Pydantic's version would skip validation, and would copy the cached lookups to the changed document.
        return (super().model_copy(deep=True) if deep else self).replace(**(update or {}))

    @property
    def history(self) -> History:
        """Where the document came from. Copies keep the history; it is not saved, and `==` ignores it."""
        history: History = self.__dict__.get(_HISTORY, _NO_HISTORY)
        return history

    @property
    def losses(self) -> tuple[Loss, ...]:
        """What the reader passed over and what edits had to remove. `write` reports these with its own losses."""
        return self.history.losses

    def with_history(self, history: History) -> Self:
        """Returns the same content with another history."""
        changed = copy(self)
        changed.__dict__[_HISTORY] = history
        return changed

    def with_losses(self, losses: Iterable[Loss]) -> Self:
        """Returns the same content with these losses added to its history."""
        added = tuple(losses)
        if not added:
            return self
        totals = Losses(document=self.full_name)
        totals.update((*self.losses, *added))
        return self.with_history(dataclasses.replace(self.history, losses=tuple(totals)))

    def as_prediction(self) -> Self:
        """Marks the chains or templates as a system's output, which `write` never puts over annotated input."""
        return self.with_history(dataclasses.replace(self.history, is_derived=True, is_prediction=True))

    def with_chains(self, chains: Iterable[Iterable[Markable | tuple[int, int]]]) -> Self:
        """Returns a copy whose chains are these groups of markables or `(start, end)` pairs.

        The document's own markables keep their ids and the links between them. The others get new ids, in text order.
        """
        return edits.with_chains(self, chains)

    def with_predicted_chains(self, chains: Iterable[Iterable[Markable | tuple[int, int]]]) -> Self:
        """Returns a copy with a system's chains in place of its own. No id or link of the old chains is kept."""
        return edits.with_new_chains(self, chains).as_prediction()

    def move(self, markable: Markable | str, to: Chain | str | None = None) -> Self:
        """Returns a copy in which the markable is in the chain `to`, or in a chain of its own if that is None.

        An antecedent pointer follows its mention into the new chain. A pointer whose target has left goes to that
        target's own antecedent.
        """
        return edits.move(self, markable, to)

    def merge_chains(self, chain: Chain | str, other: Chain | str) -> Self:
        """Returns a copy in which the members of `other` have joined `chain`, which keeps its id."""
        return edits.merge_chains(self, chain, other)

    def add_markable(self, markable: Markable | tuple[int, int], to: Chain | str | None = None) -> Self:
        """Returns a copy with a new markable in the chain `to`, or in a chain of its own if that is None.

        `markable` is a `Markable`, or `(start, end)` in words.
        """
        return edits.add_markable(self, markable, to)

    def keep_markables(self, predicate: Callable[[Markable], object]) -> Self:
        """Returns a copy with only the markables for which `predicate` is true. The links of the others are losses."""
        return edits.keep_markables(self, predicate)

    def without_markables(self, ids: Iterable[str]) -> Self:
        """Returns a copy without the markables that have these ids. Their links are losses."""
        removed = set(ids)
        return self.keep_markables(lambda markable: markable.id not in removed) if removed else self

    def without_singletons(self) -> Self:
        """Returns a copy without the chains of one mention. Their links are losses."""
        return self.without_markables(chain.members[0] for chain in self.chains if len(chain) == 1)

    def slice(self, first: int, last: int) -> "Document":
        """Returns the sentences from `first` up to, but not including, `last`, with all their annotation.

        A mention, link or annotation that lies partly outside these sentences is a loss.
        """
        return Slicer(self).slice(first, last)

    @property
    def full_name(self) -> str:
        """The name, followed by the part number unless that is 0."""
        return f"{self.name}_{self.part}" if self.part else self.name

    def markable(self, id: str) -> Markable:
        """Returns the markable with this id."""
        return self._markables_by_id[id]

    def members(self, chain: Chain) -> list[Markable]:
        """Returns the chain's markables in text order."""
        if len(chain.members) == 1:
            return [self._markables_by_id[chain.members[0]]]
        return sorted(map(self._markables_by_id.__getitem__, chain.members), key=self.text_order)

    def chain_of(self, markable: Markable) -> Chain:
        """Returns the chain that holds the markable."""
        return self._chains_by_member[markable.id]

    def bounds(self, markable: Markable) -> Span:
        """Returns the span from the markable's first word to its last. If it has only zeros, the span is empty."""
        if len(markable.spans) == 1:
            return markable.spans[0]
        if markable.spans:
            return Span(markable.spans[0].start, markable.spans[-1].end)
        position = self.zeros[markable.zeros[0]].position
        return Span(position, position)

    def text_order(self, markable: Markable) -> tuple[int, bool, int]:
        """Returns a sort key: by first word, with wider markables first and a zero before the word after it."""
        if markable.spans:
            return markable.spans[0][0], True, -markable.spans[-1][1]
        return self.zeros[markable.zeros[0]].position, False, markable.zeros[0]

    def text_of(self, item: Markable | Annotation | tuple[int, int]) -> str:
        """Returns the words with their spacing. The pieces around a gap are joined by a space."""
        if not isinstance(item, tuple):
            return " ".join(map(self.text_of, item.spans))
        (start, end), tokens = item, self.tokens
        forms = tokens.form[start:end]
        if tokens.space_after is None or len(forms) < 2 or all(spaces := tokens.space_after[start : end - 1]):
            return " ".join(forms)
        spaced = [form + " " if has_space else form for form, has_space in zip(forms[:-1], spaces, strict=False)]
        return "".join(spaced) + forms[-1]

    def span_at(self, start: int, end: int) -> Span:
        """Returns the span of the words that overlap the characters `text[start:end]`.

        A word that overlaps them only in part is included. Raises ValueError if the document has no text, if the
        offsets lie outside it, or if they cover no part of any word.
        """
        if self.text is None:
            raise ValueError(f"the document {self.full_name} has no text, so no character offsets; give word offsets")
        if not 0 <= start <= end <= len(self.text):
            raise ValueError(f"the characters {start} to {end} are not in the text, which has {len(self.text)}")
        span = Span(bisect_right(self.tokens.end or (), start), bisect_left(self.tokens.start or (), end))
        if start == end or span.start >= span.end:
            raise ValueError(f"the characters {start} to {end} touch no word")
        return span

    def sentence_index(self, word: int) -> int:
        """Returns the index of the sentence that holds this word."""
        return bisect_right(self._sentence_ends, word)

    def _repr_html_(self) -> str:
        return _hooks.notebook_html(self)

    def __eq__(self, other: object) -> bool:
        """Compares the content. `conventions` only record spelling, so they do not count."""
        if not isinstance(other, Document):
            return NotImplemented
        return all(
            getattr(self, name) == getattr(other, name) for name in Document.model_fields if name != "conventions"
        )

    def __repr__(self) -> str:
        return f"<Document {self.full_name!r}: {len(self.tokens)} words, {len(self.markables)} markables>"

    __str__ = __repr__

    @cached_property
    def _markables_by_id(self) -> dict[str, Markable]:
        return {markable.id: markable for markable in self.markables}

    @cached_property
    def _chains_by_member(self) -> dict[str, Chain]:
        return {id: chain for chain in self.chains for id in chain.members}

    @cached_property
    def _sentence_ends(self) -> list[int]:
        return [sentence.end for sentence in self.sentences]


def corpus_name(document: Document) -> str | None:
    """Returns the NAME under which the document's corpus was given as NAME=PATH, in this run or an earlier one."""
    name = document.metadata.get(CORPUS_NAME)
    return name if isinstance(name, str) else None
