"""Reads the trees of a Treebank file, and the marks on their labels, as a document."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, compress

from corefio.formats.ptb.brackets import LABEL, SHAPE_ITEM, Forest, has_tree, scan
from corefio.formats.ptb.marks import (
    ABSENT,
    BANNER,
    FLAT,
    MARK_START,
    NO_TAG,
    SOURCE,
    SPELLINGS,
    Key,
    LabelMark,
    split_label,
)
from corefio.formats.toolkit.readback import LastRead
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.language.treebank_escapes import escape, unescape
from corefio.model import Chain, Document, Markable, Sentence, Tokens, Tree, Zero, joined
from corefio.model.losses import Aspect
from corefio.model.tokens import TRACE_TAG

_DOCUMENT_START = re.compile(rf"^[\ufeff \t(]*\([^\s()]*-{Key.DOC}:", re.MULTILINE)
_MARKS_ON_LONE_LEAF = re.compile(rf"^\( \(([^\s()]+?)(?={MARK_START.pattern})([^\s()]++) ", re.MULTILINE)
_ONE_LEAF_REST = re.compile(r"[^\s()]++ ?\)\)")
LAST_READ: LastRead[Document] = LastRead()


def split(source: Source) -> Iterator[Piece]:
    """Yields the whole file as one document, unless marks name several."""
    number, opening = 0, ""
    for line, text in source.sections(_DOCUMENT_START):
        if number or has_tree(text):
            number += 1
            yield source.piece(opening + text, line - opening.count("\n"), number)
            opening = ""
        else:
            opening = text


def parse(piece: Piece, report: Report) -> Document:
    # Files that were joined with `cat` have their byte order marks between trees.
    text = source_text = piece.text.replace("\ufeff(", "(")
    is_marked = bool(MARK_START.search(text))
    if is_marked:
        text = _MARKS_ON_LONE_LEAF.sub(_moved_to_outer_bracket, text)
    reader = _TreeReader(scan(piece.source.piece(text, piece.line), report), piece, report)
    if is_marked:
        reader.take_marks()
    if not piece.wants(Aspect.TREES):
        return reader.document("")
    document = reader.document(source_text)
    LAST_READ.put(source_text, document)
    return document


def _moved_to_outer_bracket(found: re.Match[str]) -> str:
    """Moves the marks of a tree of one leaf to its outer bracket. Having no phrase, it carries them on its tag."""
    return f"({found[2]} ({found[1]} " if _ONE_LEAF_REST.match(found.string, found.end()) else found[0]


class _TreeReader:
    """Builds one document. Its leaves, both words and traces, are numbered through the document."""

    def __init__(self, forest: Forest, piece: Piece, report: Report) -> None:
        self._forest, self._piece, self._report = forest, piece, report
        self._traces = [leaf for leaf, tag in enumerate(forest.tags) if tag == TRACE_TAG]
        # Working on the distinct words is faster, and lets equal words share their memory.
        self._meanings = {word: unescape(word) for word in dict.fromkeys(forest.words)}
        self._forms = list(map(self._meanings.__getitem__, forest.words))
        tags = {tag: tag for tag in set(forest.tags)} | {NO_TAG: ""}
        self._tags = list(map(tags.__getitem__, forest.tags))
        self._name, self._part = "", 0
        self._placeholders: dict[int, str] = {}
        self._mentions: list[tuple[list[tuple[int, int]], str]] = []
        self._uses: Counter[str] = Counter()
        """The number of uses of each marked label so far, to find its line."""

    def take_marks(self) -> None:
        leaf = 0
        for number, shape in enumerate(self._forest.shapes):
            items = SHAPE_ITEM.findall(shape)
            opened: list[tuple[int, int]] = []
            for index, item in enumerate(items):
                if item[0] == "(":
                    opened.append((index, leaf))
                elif item != ")":
                    leaf += 1
                else:
                    opening, first = opened.pop()
                    label = items[opening][1:]
                    items[opening] = " (" + (
                        self._take_label_marks(label, number, first, leaf) if ":" in label else label
                    )
            self._forest.shapes[number] = "".join(items)[1:]
        if marked := next(filter(MARK_START.search, dict.fromkeys(self._forest.tags)), None):
            self._error(marked, "is on a word", "move its marks to a phrase above, with @START:END")
        self._report.check()

    def _take_label_marks(self, label: str, tree: int, first: int, end: int) -> str:
        self._uses[label] += 1
        try:
            plain, marks = split_label(label)
        except ValueError:
            self._error(label, "has a misspelled mark", "end the label with marks such as -COREF:e1 or -COREF:e1@0:2")
            return label
        for mark in marks:
            ranges = [(first + start, first + stop) for start, stop in mark.ranges] or [(first, end)]
            if mark.key in (Key.DOC, Key.PART, Key.TREE):
                self._take_heading(mark, tree, label)
            elif not all(start < stop <= len(self._forms) for start, stop in ranges):
                self._error(label, "marks leaves that the document does not have", "correct the range after @")
            elif mark.key == Key.COREF:
                self._mentions.append((ranges, mark.value))
            elif mark.key == Key.WORD:
                # The leaf is only a placeholder for the word, so its spelling is not recorded.
                self._forms[ranges[0][0]], self._forest.words[ranges[0][0]] = mark.value, ""
            else:
                self._tags[ranges[0][0]] = mark.value
        return plain

    def _take_heading(self, mark: LabelMark, tree: int, label: str) -> None:
        if mark.key == Key.TREE and mark.value in (FLAT, ABSENT):
            self._placeholders[tree] = mark.value
        elif mark.key != Key.TREE and tree:
            self._error(label, "opens a document in the middle of one", "put it on the line where its tree starts")
        elif mark.key == Key.DOC:
            self._name = mark.value
        elif mark.key == Key.PART and re.fullmatch("[0-9]{1,18}", mark.value):
            self._part = int(mark.value)
        else:
            self._error(label, f"has an unknown value of {mark.key}", "write -PART:1 or -TREE:flat")

    def _error(self, label: str, fault: str, remedy: str) -> None:
        offsets = self._label_offsets.get(label)
        offset = offsets[: self._uses[label] or 1][-1] if offsets else max(self._piece.text.find(label), 0)
        self._report.error(self._piece.line_at(offset), f"the label {label[:60]!r} {fault}", remedy)

    @cached_property
    def _label_offsets(self) -> dict[str, list[int]]:
        offsets: dict[str, list[int]] = {}
        for found in LABEL.finditer(self._piece.text):
            offsets.setdefault(found[1], []).append(found.start())
        return offsets

    def document(self, source_text: str) -> Document:
        shapes = [] if self._placeholders.get(0) == ABSENT and len(self._forest.shapes) == 1 else self._forest.shapes
        if not shapes and (comments := list(chain.from_iterable(self._forest.comments.values()))):
            self._report.passed_over(Aspect.COMMENTS, comments[0], len(comments))
        is_word = [tag != TRACE_TAG for tag in self._forest.tags]
        sentences, zeros = self._sentences_and_zeros(shapes)
        markables, chains = self._coreference()
        return Document(
            name=self._name or self._piece.default_name,
            name_is_stem=not self._name,
            part=self._part,
            tokens=Tokens(form=tuple(compress(self._forms, is_word)), xpos=tuple(compress(self._tags, is_word))),
            sentences=sentences,
            zeros=zeros,
            trees=tuple(None if number in self._placeholders else Tree(shape) for number, shape in enumerate(shapes)),
            markables=markables,
            chains=chains,
            conventions=self._conventions(source_text),
        )

    def _sentences_and_zeros(self, shapes: list[str]) -> tuple[tuple[Sentence, ...], tuple[Zero, ...]]:
        sentences: list[Sentence] = []
        zeros: list[Zero] = []
        end = 0
        for number, shape in enumerate(shapes):
            start, end = end, end + shape.count(" *")
            sentences.append(Sentence(start, end, self._comments(number, number + 1 == len(shapes))))
            for leaf in self._traces[len(zeros) : len(zeros) + shape.count(" 0")]:
                zeros.append(Zero(leaf - len(zeros), number, "trace", form=self._forms[leaf], xpos=TRACE_TAG))
        return tuple(sentences), tuple(zeros)

    def _comments(self, tree: int, is_last: bool) -> tuple[str, ...]:
        comments = self._forest.comments
        if not comments:
            return ()
        lines = comments.get(tree, []) + (comments.get(tree + 1, []) if is_last else [])
        return tuple(line if line[0] == "#" else f"# {line}" for line in lines if tree or not _is_banner(line))

    def _coreference(self) -> tuple[tuple[Markable, ...], tuple[Chain, ...]]:
        markables = []
        members: dict[str, list[str]] = {}
        self._mentions.sort(key=lambda mention: (mention[0][0][0], -mention[0][-1][1]))
        for count, (ranges, chain_id) in enumerate(self._mentions, 1):
            words: list[tuple[int, int]] = []
            zeros: list[int] = []
            for start, end in joined(ranges):
                first, last = bisect_left(self._traces, start), bisect_left(self._traces, end)
                zeros.extend(range(first, last))
                if start - first < end - last:
                    words.append((start - first, end - last))
            markables.append(Markable(f"m{count}", joined(words), tuple(zeros)))
            members.setdefault(chain_id, []).append(f"m{count}")
        return tuple(markables), tuple(Chain(id, tuple(ids)) for id, ids in members.items())

    def _conventions(self, source_text: str) -> dict[str, str]:
        escaped = [word for word, form in self._meanings.items() if word != form and word != escape(form)]
        conventions = {
            SOURCE: source_text,
            BANNER: "\n".join(filter(_is_banner, self._forest.comments.get(0, ()))),
            SPELLINGS: "\n".join(filter(set(self._forest.words).__contains__, escaped)) if escaped else "",
        }
        return {key: value for key, value in conventions.items() if value}


def _is_banner(line: str) -> bool:
    return line.startswith("*x*")
