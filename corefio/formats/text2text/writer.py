"""Writes a document as a line of bracketed text, or as an object of the JSON form."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from corefio.formats import Aspect, Losses, ParallelWriter, crossing, describe, unknown_name
from corefio.formats.text2text.reader import ITEMS, RELATION, ZERO, ZEROS_CONVENTION
from corefio.formats.toolkit import Nodes, count_lost_name, safe_cells, too_deep
from corefio.language import Syntax
from corefio.model import Document, Markable, Zero

LAYOUT_OPTION = "layout"
HOLDS = frozenset(
    {
        Aspect.MENTIONS,
        Aspect.ZERO_MENTIONS,
        Aspect.CROSS_SENTENCE_MENTIONS,
        Aspect.DOCUMENTS,
        Aspect.WORDS,
        Aspect.TOKENIZATION,
        Aspect.EMPTY_NODES,
    }
)

_NOT_IN_JSON = re.compile(r" |\A#(?=#)")
_NOT_IN_TEXT = re.compile(
    rf"[ \0\t-\r\x1c-\x1e\x85\u2028\u2029]|\A(?:#(?=#)|\ufeff|\s*\Z)|\|(?={ITEMS.pattern}\Z|.*(?:\[e[0-9]|e[0-9]+\]))"
)
_PARENT = re.compile(r"(?:^|\|)([0-9]{1,9}):([^|]*)")

_Run = tuple[int, int]


class Text2TextWriter(ParallelWriter):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        layout = (options or {}).get(LAYOUT_OPTION, "text")
        if layout not in ("text", "json"):
            raise unknown_name("layout of text2text", layout, ("text", "json"))
        self._is_json, self._is_first = layout == "json", True
        self.suffix = ".json" if self._is_json else ".txt"

    def holds_for(self, document: Document) -> frozenset[Aspect]:
        if not document.markables and ZEROS_CONVENTION not in document.conventions:
            # A text without mentions is a prompt. Finding its zeros is part of the task, so they are not shown.
            return HOLDS - {Aspect.EMPTY_NODES}
        return HOLDS | {Aspect.GAPS}  # `draft` cuts a gapped mention down to the piece with its head.

    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        if len(document.sentences) > 1:
            losses.add(Aspect.SENTENCES, document.text_of((0, document.sentences[0].end)), len(document.sentences))
        document = _with_head_pieces(document, losses)
        unsafe = _NOT_IN_JSON if self._is_json else _NOT_IN_TEXT
        zeros, new_indices = _after_their_parents(document, losses)
        nodes = Nodes(len(document.tokens), zeros)
        # An empty word needs a placeholder, but a zero without a form is its mark alone.
        forms = iter(safe_cells([zero.form for zero in zeros if zero.form], unsafe, Aspect.EMPTY_NODES, losses))
        words = safe_cells(document.tokens.form, unsafe, Aspect.WORDS, losses)
        tokens = nodes.interleaved(words, (ZERO + next(forms) if zero.form else ZERO for zero in zeros))
        runs = {
            markable.id: _run(document, markable, nodes, zeros, new_indices, losses) for markable in document.markables
        }
        chains = sorted(([runs[id] for id in chain.members] for chain in document.chains), key=_first_mention)
        if self._is_json:
            if document.part:
                losses.add(Aspect.NAME, document.full_name)
            return _as_json(document.full_name, tokens, chains)
        count_lost_name(document, stem, losses)
        if not tokens:
            losses.add(Aspect.DOCUMENTS, "a document with no words")
            return ""
        return _as_text(tokens, _writable_mentions(tokens, chains, losses))

    def complete(self, draft: str, losses: Losses) -> str:
        is_first, self._is_first = self._is_first, False
        return ("[\n" if is_first else ",\n") + draft if self._is_json else draft

    def finish(self) -> str:
        is_empty, self._is_first = self._is_first, True
        return ("[]\n" if is_empty else "\n]\n") if self._is_json else ""


def _first_mention(chain: Sequence[_Run]) -> _Run:
    return min((start, -end) for start, end in chain)


def _with_head_pieces(document: Document, losses: Losses) -> Document:
    """Returns the document with each gapped mention cut to the piece with its head, as CRAC's converter does."""
    gapped = [markable for markable in document.markables if len(markable.spans) > 1]
    if not gapped:
        return document
    losses.add(Aspect.GAPS, " … ".join(map(document.text_of, gapped[0].spans)), len(gapped))
    syntax, pieces = Syntax(document), {}
    for markable in gapped:
        if markable.head_zero is not None:
            position = document.zeros[markable.head_zero].position
            spans = [span for span in markable.spans if span.start <= position <= span.end]
        else:
            head = syntax.head_among(markable.words) if markable.head is None else markable.head
            spans = [span for span in markable.spans if span.start <= head < span.end]
        zeros = markable.zeros if spans else (markable.head_zero,)
        pieces[markable.id] = markable.replace(spans=spans, zeros=zeros, minimal=())
    return document.replace(markables=[pieces.get(markable.id, markable) for markable in document.markables])


def _highest_parent(document: Document, zero: Zero) -> tuple[int, str]:
    """Returns the position just after the zero's parent, and the relation. Of several parents the highest counts."""
    sentence, heads = document.sentences[zero.sentence], document.tokens.head

    def depth(position: int) -> int:
        word: int | None = position - 1
        steps = 0
        while heads and word is not None and word >= sentence.start:
            word, steps = heads[word], steps + 1
        return steps

    found = _PARENT.findall(zero.deps)
    parents = [(min(sentence.start + int(number), sentence.end), relation) for number, relation in found]
    return min(parents, key=lambda parent: depth(parent[0]), default=(zero.position, RELATION))


def _after_their_parents(document: Document, losses: Losses) -> tuple[list[Zero], dict[int, int]]:
    """Returns the zeros moved to their parents, and the new index of each. Only their form and parent are written."""
    moved = []
    for zero in document.zeros:
        position, relation = _highest_parent(document, zero)
        moved.append(zero if position == zero.position else replace(zero, position=position))
        has_more = zero.lemma or zero.upos or zero.xpos or zero.feats or zero.misc or relation != RELATION
        if has_more or "|" in zero.deps or moved[-1] is not zero:
            losses.add(Aspect.EMPTY_NODES, f"the place, tags or relation of a zero in sentence {zero.sentence + 1}")
    order = sorted(range(len(moved)), key=lambda old: moved[old].position)
    return [moved[old] for old in order], {old: new for new, old in enumerate(order)}


def _run(
    document: Document, markable: Markable, nodes: Nodes, zeros: list[Zero], new_indices: dict[int, int], losses: Losses
) -> _Run:
    """Returns the tokens of a mention. It is a loss if they no longer have the mention's zeros in their places."""
    start, end = nodes.run(markable.spans, map(new_indices.__getitem__, markable.zeros))
    inside = [zeros[zero].position for zero in nodes.members([(start, end)])[1]] if zeros else []
    if inside != [document.zeros[zero].position for zero in markable.zeros]:
        losses.add(Aspect.ZERO_MENTIONS, f"a zero moves to its parent, in or near: {describe(document, markable)}")
    return start, end


def _writable_mentions(tokens: Sequence[str], chains: list[list[_Run]], losses: Losses) -> list[tuple[int, _Run]]:
    """Returns each mention with its chain number, except those whose brackets would not be read back correctly."""
    mentions = []
    for number, chain in enumerate(chains, 1):
        left_out = set(crossing(chain)) if len(chain) > 1 else set()
        for index in left_out:
            losses.add(Aspect.CROSSING_MENTIONS, " ".join(tokens[slice(*chain[index])]))
        mentions += [(number, run) for index, run in enumerate(chain) if index not in left_out]
    left_out = set(too_deep([run for _, run in mentions]))
    losses.add(Aspect.MENTIONS, "a mention nested too deep", len(left_out))
    return [mention for index, mention in enumerate(mentions) if index not in left_out]


def _as_text(tokens: list[str], mentions: Sequence[tuple[int, _Run]]) -> str:
    """Returns the line. The items of a token are sorted as strings, as the shared task sorts them."""
    items: dict[int, list[str]] = defaultdict(list)
    for number, (start, end) in mentions:
        if start + 1 == end:
            items[start].append(f"[e{number}]")
        else:
            items[start].append(f"[e{number}")
            items[end - 1].append(f"e{number}]")
    for position, token_items in items.items():
        tokens[position] += "|" + ",".join(sorted(token_items))
    return " ".join(tokens) + "\n"


def _as_json(name: str, tokens: list[str], chains: list[list[_Run]]) -> str:
    fields = {
        "doc_id": name,
        "tokens": tokens,
        "clusters_token_offsets": [[(start, end - 1) for start, end in chain] for chain in chains],
        "clusters_text_mentions": [[" ".join(tokens[start:end]) for start, end in chain] for chain in chains],
    }
    return json.dumps(fields, ensure_ascii=False)
