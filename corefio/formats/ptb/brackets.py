"""Splits bracketed text into leaves and the shapes of trees.

Valid text is taken apart by a few passes of string methods. Only text that fails them is read bracket by bracket, to
report where it is wrong.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, pairwise, repeat

from corefio.formats.ptb.marks import MARK_START, NO_TAG
from corefio.formats.toolkit.limits import MAX_NESTING
from corefio.formats.toolkit.source import Piece, Report
from corefio.model.tokens import TRACE_TAG

# A no-break space inside a word is part of that word. Anywhere else it is indentation.
_WORD = r"[^\s()]++(?:[\xa0\u2007\u202f]++[^\s()]++)*+"
_LEAF = re.compile(rf"\(\s*+([^\s()]++)\s++({_WORD})\s*+\)")
_ITEM = re.compile(rf"(?P<leaf>{_LEAF.pattern})|(?P<open>\(\s*+[^\s()]*+)|(?P<close>\))|(?P<word>{_WORD})")
_ONLY_PHRASES = re.compile(r"(?:[\s)\0]++|\(\s*+[^\s()\0]*+)*+")
_EMPTY_BRACKET = re.compile(r"\(\s*+[^\s()]*+\s*+\)")
_OUTER_BRACKET_AT_MARGIN = re.compile(r"\n\((?:ROOT|TOP)?\s*+\(")
_COMMENT = r"(?:\*x\*|[#;%<]).*+"
_COMMENT_LINE = re.compile(rf"^[ \t]*+({_COMMENT})", re.MULTILINE)
_UNTAGGED_START = r"\([A-Z][A-Z0-9=$-]*+\s++(?:\([^()]++\)\s*+\)|[^\s()])"
_FIRST_TREE = re.compile(
    rf"(?:\s++|{_COMMENT})*+"
    rf"(?:(?:\(\s*+[^\s()]*+\s*+)+(?:{_LEAF.pattern}|{_UNTAGGED_START})|\([^\s()]*{MARK_START.pattern})"
)
_DEPTH_CHANGE = {"(": 1, ")": -1}
_BRACKETED_WORD = re.compile(r"\(([^()]++)\)")
_ONE_BRACKETED_WORD = re.compile(r"\([^\s():]++\)")
_UNTAGGED_TRACE = re.compile(r"\*(?:[A-Z?]+\*)?(?:-\d+)?")
LABEL = re.compile(r"\(\s*+([^\s()]*+)")
SHAPE_ITEM = re.compile(r"\([^ ()]*+|\)| [*0]")
_SAMPLE_LENGTH = 2000
_ID_TAG = "ID"


@dataclass
class Forest:
    """Trees in the model's notation, the tags and words of their leaves, and the comment lines before each tree."""

    shapes: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    comments: dict[int, list[str]] = field(default_factory=dict)


def starts_with_tree(head: str) -> bool:
    return bool(_FIRST_TREE.match(head))


def has_tree(text: str) -> bool:
    return bool(_COMMENT_LINE.sub("", text).strip())


def scan(piece: Piece, report: Report) -> Forest:
    forest = Forest()
    has_bracketed_words = _has_bracketed_words(piece.text)
    if has_bracketed_words:
        cause = "each word has brackets of its own, as in (NN (word)), and is read without them"
        report.warn(piece.line, cause, "write each word as (TAG word)")
    for _, stretch, comment in _between_comments(piece):
        count = len(forest.shapes)
        if has_bracketed_words:
            stretch = replace(stretch, text=_without_word_brackets(stretch.text))
        if not _add_trees(forest, stretch.text):
            _add_trees(forest, _with_all_words_tagged(stretch, report))
        _warn_of_likely_mistakes(stretch, len(forest.shapes) - count, report)
        if comment:
            forest.comments.setdefault(len(forest.shapes), []).append(comment)
    report.check()
    if has_bracketed_words:
        forest.words = [word.replace("\xa0", " ") for word in forest.words]
    if _ID_TAG in forest.tags:
        _take_sentence_ids(forest)
    return forest


def label_spans(piece: Piece) -> list[tuple[int, int]]:
    """Returns where the label of each phrase is in the text. For a tree of one leaf, that is the tag of the leaf."""
    spans: list[tuple[int, int]] = []
    has_bracketed_words = _has_bracketed_words(piece.text)
    for offset, stretch, _ in _between_comments(piece):
        text = _without_word_brackets(stretch.text) if has_bracketed_words else stretch.text
        items = list(_ITEM.finditer(text))
        is_untagged, depth = _is_untagged(items), 0
        for index, item in enumerate(items):
            if item["close"]:
                depth -= 1
            elif item["open"] or (item["leaf"] and is_untagged):
                following = [later.lastgroup for later in items[index + 1 : index + 3]]
                is_lone_leaf = not depth and item[0].strip() == "(" and following == ["leaf", "close"]
                label = LABEL.match(text, items[index + 1].start() if is_lone_leaf else item.start())
                assert label, "a phrase and a leaf both start with a bracket"
                spans.append((offset + label.start(1), offset + label.end(1)))
                if item["open"]:
                    depth += 1
    return spans


def _has_bracketed_words(text: str) -> bool:
    """Returns whether words are written as `(NN (word))`, as in the Indonesian Treebank."""
    sample = _COMMENT_LINE.sub("", text[:_SAMPLE_LENGTH])
    return len(_ONE_BRACKETED_WORD.findall(sample)) > max(len(_LEAF.findall(sample)), 1)


def _without_word_brackets(text: str) -> str:
    """Replaces the brackets around words by spaces, and spaces in words by no-break ones. No offset changes."""
    return _BRACKETED_WORD.sub(lambda found: " {} ".format(re.sub(r"(?<=\S) (?=\S)", "\xa0", found[1])), text)


def _take_sentence_ids(forest: Forest) -> None:
    """Turns each `(ID name)` that ends a tree, as in the Penn historical corpora, into the sentence's id."""
    end, id_leaves = 0, set()
    for number, shape in enumerate(forest.shapes):
        end += shape.count(" *") + shape.count(" 0")
        if shape.startswith("( ") and shape.endswith(" *)") and shape != "( *)" and forest.tags[end - 1] == _ID_TAG:
            forest.shapes[number] = shape.removesuffix(" *)") + ")"
            forest.comments.setdefault(number, []).append(f"# sent_id = {forest.words[end - 1]}")
            id_leaves.add(end - 1)
    forest.tags = [tag for leaf, tag in enumerate(forest.tags) if leaf not in id_leaves]
    forest.words = [word for leaf, word in enumerate(forest.words) if leaf not in id_leaves]


def _between_comments(piece: Piece) -> Iterator[tuple[int, Piece, str]]:
    """Yields each stretch of trees with its offset and the comment line that ends it.

    No line in a tree is a comment.
    """
    text, line = piece.text, piece.line
    start = counted = depth = 0
    for found in _COMMENT_LINE.finditer(text):
        depth += text.count("(", counted, found.start()) - text.count(")", counted, found.start())
        counted = found.start()
        if depth <= 0:
            yield start, piece.source.piece(text[start:counted], line), found[1].rstrip()
            line += text.count("\n", start, counted)
            start = counted = found.end()
            depth = 0
    yield start, piece.source.piece(text[start:], line), ""


def _add_trees(forest: Forest, text: str) -> bool:
    """Adds the trees in the text and returns True. If the text is invalid or a word lacks a tag, only returns False."""
    parts = _LEAF.split(text)
    tags, phrases = parts[1::3], "\0".join(parts[::3])
    if not _ONLY_PHRASES.fullmatch(phrases):
        return False
    between = "".join(phrases.split()).replace("(", " (").split("\0")
    leaves = [" 0" if tag == TRACE_TAG else " *" for tag in tags]
    shapes = "".join(chain.from_iterable(zip(between, (*leaves, ""), strict=True)))
    depths = list(accumulate(map(_DEPTH_CHANGE.get, shapes, repeat(0))))
    if depths and (depths[-1] or min(depths) < 0 or max(depths) > MAX_NESTING):
        return False
    start = 1
    while start < len(shapes):
        end = depths.index(0, start) + 1
        # A leaf that stands alone is a sentence, and the model needs a bracket around it.
        forest.shapes.append(shapes[start:end] if end - start > 1 else f"( {shapes[start]})")
        start = end + 1
    forest.tags += tags
    forest.words += parts[2::3]
    return True


def _with_all_words_tagged(piece: Piece, report: Report) -> str:
    """Returns the text with a placeholder tag on each word that has none. Any other fault is an error."""
    opened: list[int] = []
    bare_words: list[re.Match[str]] = []
    stray_line_end = -1
    items = list(_ITEM.finditer(piece.text))
    for item in items:
        if item["open"]:
            opened.append(item.start())
            if len(opened) > MAX_NESTING:
                cause = f"brackets nest deeper than the limit of {MAX_NESTING}"
                raise report.fatal(piece.line_at(item.start()), cause, "close them, or flatten the tree")
        elif item["close"] and opened:
            opened.pop()
        elif item["word"] and opened:
            bare_words.append(item)
        elif not item["leaf"] and item.start() > stray_line_end:
            line_end = piece.text.find("\n", item.start())
            stray_line_end = len(piece.text) if line_end < 0 else line_end
            _report_stray(item[0], piece.line_at(item.start()), report)
    for start in opened[:1] + [start for start in opened[1:] if piece.text[start - 1] == "\n"]:
        report.error(piece.line_at(start), "the tree that opens here never closes", "add the missing ')'")
    report.check()
    cause = f"the word {bare_words[0][0][:40]!r} has no bracket of its own, so it gets no tag"
    report.warn(piece.line_at(bare_words[0].start()), cause, "write each word as (TAG word), without spaces in it")
    if _is_untagged(items):
        return _ITEM.sub(_as_untagged, piece.text)
    bare = {word.start() for word in bare_words}
    return _ITEM.sub(lambda item: f"({NO_TAG} {item[0]})" if item.start() in bare else item[0], piece.text)


def _is_untagged(items: Sequence[re.Match[str]]) -> bool:
    """Returns whether most words lack a tag, as in the Treebank's .prd files. Then `(NP it)` is a phrase."""
    kinds = Counter(item.lastgroup for item in items)
    return kinds["word"] > max(kinds["leaf"], 2)


def _as_untagged(item: re.Match[str]) -> str:
    leaf = _LEAF.fullmatch(item[0]) if item["leaf"] else None
    if not (leaf or item["word"]):
        return item[0]
    word = leaf[2] if leaf else item[0]
    tagged = f"({TRACE_TAG if _UNTAGGED_TRACE.fullmatch(word) else NO_TAG} {word})"
    return f"({leaf[1]} {tagged})" if leaf else tagged


def _report_stray(text: str, line: int, report: Report) -> None:
    if text == ")":
        report.error(line, "a ')' closes no bracket", "remove it, or add the missing '(' before it")
    else:
        report.error(line, f"{text[:40]!r} stands outside any tree", "remove it, or start its line with #")


def _warn_of_likely_mistakes(piece: Piece, tree_count: int, report: Report) -> None:
    """Warns of brackets that balance but probably do not say what the author meant."""
    text = piece.text
    empty = next((found for found in _EMPTY_BRACKET.finditer(text) if not MARK_START.search(found[0])), None)
    if empty:
        cause = f"the bracket {empty[0][:40]!r} holds no word"
        report.warn(piece.line_at(empty.start()), cause, "if it should, write (TAG word)")
    outer = [found.start() for found in _OUTER_BRACKET_AT_MARGIN.finditer("\n" + text)]
    if len(outer) <= tree_count:
        return
    for start, end in pairwise(outer):
        if text.count("(", start, end) > text.count(")", start, end):
            cause = "the tree that opens here seems to include the next tree"
            report.warn(piece.line_at(start), cause, "check for a missing ')' here and an extra one later")
            return
