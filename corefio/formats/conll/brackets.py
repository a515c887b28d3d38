"""The three kinds of bracket column, read and written: coreference, labelled spans and parse bits."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from corefio.formats.toolkit.brackets import Bracket, PairedBrackets, order_brackets, pair_brackets
from corefio.formats.toolkit.source import Report
from corefio.model import Tree

BLANK = frozenset(("", "-", "_"))
_COREFERENCE_ITEM = re.compile(r"(\(?)([^()|]+)(\)?)|[()]")
_SPAN_ITEM = re.compile(r"\(([^()*|]*)|\)")
_TREE_ITEM = re.compile(r"\([^\s()]*|\)| \*")

LabelledSpan = tuple[int, int, str]


class UnbalancedError(ValueError):
    """The brackets of a column go wrong at the cell `place`."""

    def __init__(self, place: int) -> None:
        self.place = place


@lru_cache(maxsize=4096)
def coreference_brackets(cell: str) -> tuple[Bracket, ...] | None:
    """The cell's brackets, or None if it is not coreference. A bare number marks a word inside a mention."""
    items = [(opens, label.strip(), "", closes) for opens, label, closes in _COREFERENCE_ITEM.findall(cell)]
    brackets = tuple(item for item in items if item[0] or item[3] or item[1] not in ("-", "_"))
    is_sound = all(
        label and "*" not in label and (opens or closes or label.isdecimal()) for opens, label, _, closes in brackets
    )
    return brackets if is_sound else None


def read_mentions(cells: Sequence[str], lines: Sequence[int], report: Report) -> PairedBrackets:
    """The mentions in a column of coreference, whose rows are on these lines."""
    filled = [(word, coreference_brackets(cell)) for word, cell in enumerate(cells) if cell not in BLANK]
    for word in [word for word, brackets in filled if brackets is None]:
        remedy = (
            "write brackets such as (4, 4) or (4), or -; or name the column with --read-option columns=coreference:N"
        )
        report.error(lines[word], f"{cells[word]!r} is not coreference", remedy)
    mentions = pair_brackets([(word, brackets) for word, brackets in filled if brackets])
    mentions.check(report, lines.__getitem__)
    return mentions


def coreference_cells(spans: Sequence[tuple[int, int]], labels: Sequence[str], length: int) -> list[str]:
    """The column of these mentions: opens from the widest, then one-word mentions, then closes from the narrowest."""
    order, cells = order_brackets(spans), ["-"] * length
    for word in order.positions:
        items = [f"({labels[index]}" for index in order.opening.get(word, ())]
        items += [f"({labels[index]})" for index in order.single.get(word, ())]
        items += [f"{labels[index]})" for index in order.closing.get(word, ())]
        cells[word] = "|".join(items)
    return cells


def read_spans(cells: Sequence[str]) -> list[LabelledSpan]:
    """The spans that `(X*`, `*)` and `(X)` mark. SemEval closes with `X)`."""
    spans: list[LabelledSpan] = []
    stack: list[int] = []
    for word, cell in enumerate(cells):
        for item in _SPAN_ITEM.finditer(cell) if len(cell) > 1 else ():
            if item[0] != ")":
                stack.append(len(spans))
                spans.append((word, word, item[1]))
            elif stack:
                start, _, label = spans[stack[-1]]
                spans[stack.pop()] = (start, word + 1, label)
            else:
                raise UnbalancedError(word)
    if stack:
        raise UnbalancedError(spans[stack[0]][0])
    return spans


def span_cells(spans: Iterable[LabelledSpan], length: int, *, bare_single_words: bool = False) -> list[str]:
    opens, closes = [""] * length, [""] * length
    for start, end, label in sorted(spans, key=_widest_first):
        opens[start] += f"({label}"
        closes[end - 1] += ")"
    star = "" if bare_single_words else "*"
    return [
        f"{opened}{star if opened and len(closed) == opened.count('(') else '*'}{closed}"
        for opened, closed in zip(opens, closes, strict=True)
    ]


def read_tree(bits: Sequence[str]) -> Tree | None:
    """The sentence's tree, with an outer bracket if it has none. Bits that make no tree raise ValueError."""
    brackets = "".join(bits).replace("(", " (").replace("*", " *").lstrip()
    if "(" not in brackets and ")" not in brackets:
        return None
    if any(bit.count("*") != 1 for bit in bits):
        raise ValueError("each word needs one *")
    try:
        return Tree(brackets)
    except ValueError:
        return Tree(f"( {brackets})")


def flat_bits(length: int) -> list[str]:
    """What stands for no tree. Other programs parse the column, and fail on a bare `*`."""
    return ["(TOP*)"] if length == 1 else ["(TOP*", *"*" * (length - 2), "*)"]


def parse_bits(tree: Tree) -> list[str]:
    """The tree as a cell for each word. An unlabelled outer bracket is CoNLL's TOP."""
    bits = [""]
    for item in _TREE_ITEM.findall(re.sub(r"^\( ", "(TOP ", tree.brackets)):
        if item == ")" and not bits[-1] and len(bits) > 1:
            bits[-2] += item
        elif item == " *":
            bits[-1] += "*"
            bits.append("")
        else:
            bits[-1] += item
    rest = bits.pop()
    return [*bits[:-1], bits[-1] + rest]


def _widest_first(span: LabelledSpan) -> tuple[int, int]:
    return span[0], -span[1]
