"""Writes a document as the text of its Treebank source, or else with one tree on each line."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from typing import NamedTuple

from corefio.formats.base import ParallelWriter
from corefio.formats.ptb.brackets import SHAPE_ITEM
from corefio.formats.ptb.marks import (
    ABSENT,
    BANNER,
    FLAT,
    LONE_LEAF,
    MARK_START,
    NO_TAG,
    SPELLINGS,
    Key,
    LabelMark,
)
from corefio.formats.ptb.source import SourceTrees
from corefio.formats.toolkit.cells import count_as_lost
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.unnamed import UnnamedDocuments
from corefio.language.treebank_escapes import escape, unescape
from corefio.model import Document, Markable, Tree, Zero, joined
from corefio.model.losses import Aspect, Losses
from corefio.model.tokens import TRACE_TAG

HOLDS = frozenset(
    {
        Aspect.MENTIONS,
        Aspect.SHARED_ENTITIES,
        Aspect.ZERO_MENTIONS,
        Aspect.CROSSING_MENTIONS,
        Aspect.CROSS_SENTENCE_MENTIONS,
        Aspect.GAPS,
        Aspect.DOCUMENTS,
        Aspect.NAME,
        Aspect.WORDS,
        Aspect.TOKENIZATION,
        Aspect.SENTENCES,
        Aspect.TRACES,
        Aspect.XPOS,
        Aspect.TREES,
    }
)

_NOT_IN_A_LEAF = re.compile(r"[\s\0]")
_NOT_IN_A_LABEL = re.compile(rf"\0|{MARK_START.pattern}")


class _TreebankDraft(NamedTuple):
    """The text of a document with its name, and without it if the file's name can give that."""

    name: str
    stem: str
    named: bytes
    unnamed: bytes | None


class TreebankWriter(ParallelWriter):
    """Marks the name of each document on its first tree, unless a plain file is written back as it was."""

    def __init__(self) -> None:
        self._file = UnnamedDocuments()

    def holds_for(self, document: Document) -> frozenset[Aspect] | None:
        return HOLDS | {Aspect.COMMENTS} if SourceTrees.of(document) else None

    def draft(self, document: Document, stem: str, losses: Losses) -> _TreebankDraft:
        source = SourceTrees.of(document)
        texts = _source_texts(document, source, losses) if source else None
        needs_name = not document.sentences or bool(document.part)
        if texts:
            named, unnamed = texts
            needs_name |= document.name != stem and not document.name_is_stem
        else:
            if source:
                count_as_lost(document, Aspect.COMMENTS, losses)
            trees, banner = _TreeWriter(document, losses), _banner(document)
            needs_name |= document.name != stem and (trees.has_marks or not document.name_is_stem)
            named = banner + trees.text(named=True)
            unnamed = None if needs_name else banner + trees.text(named=False)
        return _TreebankDraft(
            document.name, stem, named.encode(), None if needs_name or not unnamed else unnamed.encode()
        )

    def complete(self, draft: _TreebankDraft, losses: Losses) -> bytes:
        return self._file.add(*draft, has_start=False)

    def finish(self) -> bytes:
        return self._file.finish()


def _source_texts(document: Document, source: SourceTrees, losses: Losses) -> tuple[str, str | None] | None:
    """Returns the source's text with the document's mentions: with its name, and without if it had none."""
    text = source.text_if_unchanged(document) or source.with_mentions(_TreeWriter(document, Losses()).mention_marks())
    if text is None:
        return None
    if source.is_named:
        return text, None
    named = source.with_name(text, _name_marks(document))
    return named or _banner(document) + _TreeWriter(document, losses).text(named=True), text


def _name_marks(document: Document) -> list[LabelMark]:
    name = LabelMark(Key.DOC, document.name)
    return [name, LabelMark(Key.PART, str(document.part))] if document.part else [name]


def _banner(document: Document) -> str:
    return "".join(f"{line}\n" for line in document.conventions.get(BANNER, "").splitlines() if line.startswith("*x*"))


@dataclass(slots=True)
class _Constituent:
    """A phrase over the leaves from `first` to `end`. Its label is at the end of the string with the index `item`."""

    item: int
    parent: "_Constituent | None"
    first: int
    end: int = 0
    marks: list[LabelMark] = field(default_factory=list)


class _TreeWriter:
    """Writes the trees of a document as a list of strings, and adds marks. Leaves are numbered through the document."""

    def __init__(self, document: Document, losses: Losses) -> None:
        self._document, self._losses = document, losses
        self._spellings = _source_spellings(document)
        self._items: list[str] = []
        self._phrases: list[_Constituent] = []
        self._tops: list[_Constituent] = []
        self._parent_of_leaf: list[_Constituent] = []
        self._word_leaves: list[int] = []
        self._trace_leaves: list[int] = []
        for shape, is_flat in _shapes(document, losses):
            self._add_tree(shape)
            if is_flat:
                self._tops[-1].marks.append(LabelMark(Key.TREE, FLAT if document.sentences else ABSENT))
        for markable in sorted(document.markables, key=document.text_order):
            self._mark(Key.COREF, document.chain_of(markable).id, self._leaves_of(markable))

    @property
    def has_marks(self) -> bool:
        return any(phrase.marks for phrase in self._phrases)

    def mention_marks(self) -> list[list[LabelMark]]:
        """Returns the COREF marks of each phrase, in the order in which the phrases open."""
        return [[mark for mark in phrase.marks if mark.key == Key.COREF] for phrase in self._phrases]

    def text(self, *, named: bool) -> str:
        items = list(self._items)
        if named:
            items[self._tops[0].item] += "".join(map(str, _name_marks(self._document)))
        for phrase in self._phrases:
            if phrase.marks:
                items[phrase.item] += "".join(map(str, phrase.marks))
        return "".join(items)

    def _add_tree(self, shape: str) -> None:
        items, first_phrase = self._items, len(self._phrases)
        above: _Constituent | None = None
        for item in SHAPE_ITEM.findall(shape):
            if item[0] == "(":
                items.append(f" {item}" if above else item)
                above = _Constituent(len(items) - 1, above, len(self._parent_of_leaf))
                self._phrases.append(above)
                continue
            assert above, "a tree opens before all else"
            if item == ")":
                items.append(item)
                above.end, above = len(self._parent_of_leaf), above.parent
            else:
                self._add_leaf(above, is_trace=item == " 0")
        items.append("\n")
        self._tops.append(self._top(shape, self._phrases[first_phrase:]))

    def _top(self, shape: str, phrases: list[_Constituent]) -> _Constituent:
        """Returns the highest phrase that may take marks.

        Other readers strip an outer bracket only if it has no label.
        """
        outer = phrases[0]
        if shape in LONE_LEAF:
            outer.item += 1
        elif shape.startswith("( (") and (phrases[1].first, phrases[1].end) == (outer.first, outer.end):
            phrases[1].parent = None
            return phrases[1]
        return outer

    def _add_leaf(self, parent: _Constituent, *, is_trace: bool) -> None:
        leaf, tokens = len(self._parent_of_leaf), self._document.tokens
        self._parent_of_leaf.append(parent)
        offset = ((leaf - parent.first, leaf - parent.first + 1),)
        if is_trace:
            form, written_tag = self._next_trace().form, TRACE_TAG
            self._trace_leaves.append(leaf)
        else:
            word = len(self._word_leaves)
            form, tag = tokens.form[word], tokens.xpos[word] if tokens.xpos else ""
            written_tag = _written_tag(tag)
            self._word_leaves.append(leaf)
            if tag and (written_tag != tag or tag == NO_TAG):
                parent.marks.append(LabelMark(Key.TAG, tag, offset))
        written = self._spellings.get(form) or _written_word(form)
        if unescape(written) != form:
            parent.marks.append(LabelMark(Key.WORD, form, offset))
        # NLTK takes a backslash for an escape of the bracket after it.
        self._items += (f" ({written_tag}", f" {written} )" if written[-1] == "\\" else f" {written})")

    def _next_trace(self) -> Zero:
        trace = self._document.zeros[len(self._trace_leaves)]
        kept = Zero(len(self._word_leaves), trace.sentence, "trace", trace.ordinal, trace.form, xpos=trace.xpos)
        if trace != kept or trace.xpos not in ("", TRACE_TAG):
            self._losses.add(Aspect.TRACES, f"the fields of {trace.form or 'a trace'} in sentence {trace.sentence + 1}")
        return trace

    def _leaves_of(self, markable: Markable) -> tuple[tuple[int, int], ...]:
        """Returns the leaves of a markable. A trace between its words counts only if the markable lists it."""
        traces = self._trace_leaves
        ranges = [(traces[zero], traces[zero] + 1) for zero in markable.zeros]
        for span in markable.spans:
            start, end = self._word_leaves[span.start], self._word_leaves[span.end - 1] + 1
            inner = traces[bisect_left(traces, start) : bisect_left(traces, end)]
            stretches = zip((start, *(trace + 1 for trace in inner)), (*inner, end), strict=True)
            ranges += [(first, last) for first, last in stretches if first < last]
        return joined(ranges)

    def _mark(self, key: Key, value: str, ranges: tuple[tuple[int, int], ...]) -> None:
        """Puts a mark on the lowest phrase that holds all the leaves, or else on top of their first tree."""
        phrase = self._parent_of_leaf[ranges[0][0]]
        while phrase.parent and phrase.end < ranges[-1][1]:
            phrase = phrase.parent
        is_whole = ranges == ((phrase.first, phrase.end),)
        offsets = () if is_whole else tuple((start - phrase.first, end - phrase.first) for start, end in ranges)
        phrase.marks.append(LabelMark(key, value, offsets))


def _shapes(document: Document, losses: Losses) -> Iterator[tuple[str, bool]]:
    """Yields the tree of each sentence in the model's notation, and whether it is a flat placeholder."""
    if not document.sentences:
        yield "(TOP)", True
    traces = Counter((zero.sentence, zero.position) for zero in document.zeros)
    for number, (sentence, tree) in enumerate(zip(document.sentences, document.trees or repeat(None), strict=False)):
        if tree and (shape := _writable(tree, losses)):
            yield shape, False
        else:
            gaps = (" 0" * traces[number, position] for position in range(sentence.start, sentence.end + 1))
            yield f"(TOP{' *'.join(gaps)})", True


def _writable(tree: Tree, losses: Losses) -> str | None:
    """Returns the tree without any label that looks like a mark, or None if it is too deep to be read again."""
    shape = _NOT_IN_A_LABEL.sub("_", tree.brackets)
    is_too_deep = shape.count("(") > MAX_NESTING and tree.depth > MAX_NESTING
    if is_too_deep or shape != tree.brackets:
        losses.add(Aspect.TREES, tree.brackets)
    return None if is_too_deep else shape


def _source_spellings(document: Document) -> dict[str, str]:
    spellings = document.conventions.get(SPELLINGS, "").split("\n")
    return {unescape(written): written for written in spellings if written == _written_word(written)}


def _written_word(form: str) -> str:
    return _NOT_IN_A_LEAF.sub("_", escape(form)) or "_"


@cache
def _written_tag(tag: str) -> str:
    return NO_TAG if tag == TRACE_TAG else _NOT_IN_A_LABEL.sub("_", _written_word(tag))
