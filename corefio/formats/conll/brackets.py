"""The three kinds of bracket column, read and written: coreference, labelled spans and parse bits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from corefio.formats.toolkit.limits import MAX_NESTING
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
def _coreference_items(cell: str) -> list[tuple[str, str, str]]:
    items = ((opens, label.strip(), closes) for opens, label, closes in _COREFERENCE_ITEM.findall(cell))
    return [(opens, label, closes) for opens, label, closes in items if opens or closes or label not in ("-", "_")]


def read_mentions(cells: Sequence[str], lines: Sequence[int], report: Report) -> list[LabelledSpan]:
    """In the order in which they open. Items are read left to right, with a stack for each chain."""
    mentions: list[LabelledSpan] = []
    stacks: dict[str, list[int]] = defaultdict(list)
    depth = 0
    for word, cell in [(word, cell) for word, cell in enumerate(cells) if cell not in BLANK]:
        for opens, label, closes in _coreference_items(cell):
            if not label or "*" in label or not (opens or closes or label.isdecimal()):
                remedy = "end each row with brackets such as (4, 4) or (4), or with -"
                report.error(lines[word], f"the last column, {cell!r}, is not coreference", remedy)
                break
            if opens:
                if not closes:
                    stacks[label].append(len(mentions))
                    depth += 1
                mentions.append((word, word + 1, label))
            elif not stacks[label]:
                cause = f"no mention of chain {label} is open here"
                report.error(lines[word], cause, f"add ({label} to its first word, or remove this item")
            elif closes:  # else a bare number, which some corpora put on a mention's inner words
                place = stacks[label].pop()
                mentions[place] = (mentions[place][0], word + 1, label)
                depth -= 1
        if depth > MAX_NESTING:
            raise report.fatal(lines[word], f"more than {MAX_NESTING} mentions are open at once", "close each mention")
    for label, places in stacks.items():
        for place in places:
            cause = f"a mention of chain {label} opens here and never closes"
            report.error(lines[mentions[place][0]], cause, f"add {label}) to its last word")
    return mentions


def coreference_cells(mentions: Iterable[LabelledSpan], length: int) -> list[str]:
    """Opens from the widest, then one-word mentions, then closes from the narrowest."""
    opens: dict[int, list[str]] = defaultdict(list)
    closes: dict[int, list[str]] = defaultdict(list)
    for start, end, label in sorted(mentions, key=_widest_first):
        if end - start == 1:
            opens[start].append(f"({label})")
        else:
            opens[start].append(f"({label}")
            closes[end - 1].append(f"{label})")
    cells = ["-"] * length
    for word in opens.keys() | closes.keys():
        cells[word] = "|".join([*opens.get(word, ()), *reversed(closes.get(word, ()))])
    return cells


def read_spans(cells: Sequence[str]) -> list[LabelledSpan]:
    """`(X*`, `*)` and `(X)`; SemEval closes with `X)`."""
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
    """Several phrases side by side get an outer bracket. Raises ValueError if the bits make no tree."""
    brackets = "".join(bits).replace("(", " (").replace("*", " *").lstrip()
    if "(" not in brackets and ")" not in brackets:
        return None
    if any(bit.count("*") != 1 for bit in bits):
        raise ValueError("each word needs one *")
    try:
        return Tree(brackets)
    except ValueError:
        return Tree(f"( {brackets})")


def parse_bits(tree: Tree) -> list[str]:
    """An unlabelled outer bracket is CoNLL's TOP."""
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
