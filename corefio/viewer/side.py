"""The data of one annotation, which is one side (column) of the page: its items, mentions and entities.

An item is a word, or a zero that belongs to a mention. A run is a range of items.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from operator import add
from typing import Any

from corefio.language.mention_text import ZERO_SIGN, text_of
from corefio.language.names.chains import chain_name
from corefio.language.names.columns import Columns
from corefio.model import Chain, Document, Link, LinkKind, Markable, Phrase, Template, joined

Side = dict[str, list[Any]]


def side(columns: Columns, rows: list[int], numbers: Mapping[int, int], scored: Container[str] | None = None) -> Side:
    """Returns the JSON of one annotation. `rows` are the words that start rows, and `numbers` number the chains."""
    document = columns.document
    items = _PageItems(document)
    number_of = {id: numbers[index] for index, chain in enumerate(document.chains) for id in chain.members}
    links: dict[str, list[Link]] = {}
    for link in document.links:
        links.setdefault(link.source, []).append(link)
    mentions = [
        {
            "id": markable.id,
            "entity": number_of[markable.id],
            "runs": items.runs(markable),
            "details": _details(document, markable, links.get(markable.id, ()), scored),
        }
        for markable in sorted(document.markables, key=document.text_order)
    ]
    entities = [
        {"number": numbers[index], "id": chain.id, "name": _label_of(chain, columns)}
        for index, chain in enumerate(document.chains)
    ]
    return {
        "items": items.texts(),
        "rows": items.row_starts(rows),
        "mentions": mentions,
        "entities": entities,
        "templates": [_template(template, items) for template in document.templates],
    }


def renumbered(side: Side, numbers: Mapping[int, int]) -> Side:
    """Returns a copy in which the chains that are in `numbers` have their new numbers."""
    changed = {old: new for old, new in numbers.items() if old != new}

    def updated(rows: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
        return [{**row, key: changed[row[key]]} if row[key] in changed else row for row in rows]

    return {**side, "mentions": updated(side["mentions"], "entity"), "entities": updated(side["entities"], "number")}


def _label_of(chain: Chain, columns: Columns) -> str:
    """Returns the chain's name. A singleton is listed by its own words."""
    if len(chain.members) == 1:
        return text_of(columns.document, columns.document.markable(chain.members[0]))
    return chain_name(chain, columns) or ZERO_SIGN


class _PageItems:
    """A document's words and shown zeros in one sequence."""

    def __init__(self, document: Document) -> None:
        self._document = document
        with_zeros = [markable for markable in document.markables if markable.zeros]
        self._zeros = sorted({zero for markable in with_zeros for zero in _shown_zeros(document, markable)})
        self._positions = [document.zeros[zero].position for zero in self._zeros]

    def texts(self) -> list[str]:
        """Returns the text of each item, with the space that follows it."""
        tokens = self._document.tokens
        spaces = [" " if has_space else "" for has_space in tokens.space_after or [True] * len(tokens)]
        words, texts, done = list(map(add, tokens.form, spaces)), [], 0
        for position in self._positions:
            texts += [*words[done:position], ZERO_SIGN + (spaces[position - 1] if position else " ")]
            done = position
        return texts + words[done:]

    def runs(self, markable: Markable) -> tuple[tuple[int, int], ...]:
        if not self._zeros:
            return markable.spans
        words = [(self._of_word(start), self._of_word(end - 1) + 1) for start, end in markable.spans]
        if len(words) == 1 and not markable.zeros:
            return tuple(words)
        zeros = map(self._of_zero, _shown_zeros(self._document, markable))
        return joined([*words, *((item, item + 1) for item in zeros)])

    def phrase_runs(self, phrase: Phrase) -> list[tuple[int, int]]:
        """Returns the runs of a template's phrase. A string without offsets is shown where it first occurs."""
        text = self._document.text or ""
        pieces = phrase.offsets
        if not pieces and (match := re.search(rf"(?<!\w){re.escape(phrase.text)}(?!\w)", text, re.IGNORECASE)):
            pieces = (match.span(),)
        runs = []
        for offsets in pieces:
            # A piece that is only white space has no words, and raises ValueError.
            with suppress(ValueError):
                start, end = self._document.span_at(*offsets)
                runs.append((self._of_word(start), self._of_word(end - 1) + 1))
        return runs

    def row_starts(self, words: list[int]) -> list[int]:
        """Converts the words that start rows into items. A zero at the start of a sentence goes into that row."""
        zeros = map(self._document.zeros.__getitem__, self._zeros)
        opening = Counter(
            zero.position for zero in zeros if zero.position == self._document.sentences[zero.sentence].start
        )
        return [self._of_word(word) - opening[word] for word in words]

    def _of_word(self, word: int) -> int:
        return word + bisect_right(self._positions, word)

    def _of_zero(self, zero: int) -> int:
        return self._document.zeros[zero].position + bisect_left(self._zeros, zero)


def _template(template: Template, items: _PageItems) -> dict[str, object]:
    triggers = [("trigger", (template.trigger,))] if template.trigger else []
    fills = [(_label(role, filler.optional), filler.mentions) for role, filler in template.fills()]
    return {
        "type": _label(template.type, template.optional),
        "fills": [
            {
                "role": role,
                "strings": [phrase.text for phrase in phrases],
                "runs": [run for phrase in phrases for run in items.phrase_runs(phrase)],
            }
            for role, phrases in triggers + fills
        ],
    }


def _label(name: str, is_optional: bool) -> str:
    return f"{name} (optional)" if is_optional else name


def _shown_zeros(document: Document, markable: Markable) -> list[int]:
    """Returns the markable's zeros, without those that only happen to lie among its words, like elided verbs."""
    return [
        zero
        for zero in markable.zeros
        if zero == markable.head_zero
        or not any(start < document.zeros[zero].position < end for start, end in markable.spans)
    ]


def _details(
    document: Document, markable: Markable, links: Iterable[Link], scored: Container[str] | None
) -> list[tuple[str, str]]:
    """Returns the rows of a mention's tooltip, each as a name and a value."""
    tokens, spans, rows = document.tokens, markable.spans, []
    if markable.head is not None and spans[-1].end - spans[0].start > 1:
        rows.append(("head", tokens.form[markable.head]))
    if spans and tokens.speaker and (speaker := tokens.speaker[spans[0].start]):
        rows.append(("speaker", speaker))
    for index in markable.zeros:
        zero = document.zeros[index]
        rows.append(("zero", " ".join(filter(None, (zero.form, zero.deps, zero.feats))) or zero.kind))
    for minimal in markable.minimal:
        rows.append(("minimal", " … ".join(map(document.text_of, minimal))))
    if markable.optional:
        rows.append(("optional", "yes"))
    rows += markable.attributes.items()
    for link in links:
        kind = "" if link.kind is LinkKind.OTHER else link.kind.replace("_", " ")
        target = text_of(document, document.markable(link.target))
        rows.append((f"{kind} {link.label}".strip() or "link", f"→ {target}"))
    if scored is not None and markable.id not in scored:
        rows.append(("scored", "no"))
    return rows
