"""One annotation as the page draws it: items (words, and the zeros that are in mentions), mentions and entities."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from corefio.model import Chain, Document, Link, LinkKind, Markable, joined
from corefio.scoring import Form
from corefio.scoring.forms import form_of
from corefio.scoring.heads import HeadFinder

_ZERO = "∅"
_MENTIONS_TO_NAME_FROM = 50
_FORMS_TO_NAME_BY = [Form.NAME, Form.NOMINAL, Form.OTHER, Form.PRONOUN]


def side(
    document: Document, rows: list[int], numbers: Mapping[int, int], scored: Container[str] | None = None
) -> dict[str, object]:
    """`rows` are the words at which rows start, and `numbers` what the chains are called, by their index."""
    items = _Items(document)
    finder = HeadFinder(document)
    number_of = {id: numbers[index] for index, chain in enumerate(document.chains) for id in chain.members}
    links: dict[str, list[Link]] = {}
    for link in document.links:
        links.setdefault(link.source, []).append(link)
    mentions = [
        {
            "id": markable.id,
            "entity": number_of[markable.id],
            "runs": items.runs(markable),
            "details": list(_details(document, markable, links.get(markable.id, []), scored)),
        }
        for markable in sorted(document.markables, key=document.text_order)
    ]
    entities = [
        {"number": numbers[index], "id": chain.id, "name": _name(document, chain, finder)}
        for index, chain in enumerate(document.chains)
    ]
    return {"items": items.texts(), "rows": items.row_starts(rows), "mentions": mentions, "entities": entities}


class _Items:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._zeros = sorted({zero for markable in document.markables for zero in _telling_zeros(document, markable)})
        self._positions = [document.zeros[zero].position for zero in self._zeros]

    def texts(self) -> list[str]:
        """Each with the space that follows it."""
        tokens = self._document.tokens
        spaces = tokens.space_after or [True] * len(tokens)
        words = [(word, 1, form + " " * spaces[word]) for word, form in enumerate(tokens.form)]
        zeros = [(position, 0, _ZERO + " " * (not position or spaces[position - 1])) for position in self._positions]
        return [text for *_, text in sorted(zeros + words, key=lambda item: item[:2])]

    def runs(self, markable: Markable) -> tuple[tuple[int, int], ...]:
        words = [(self._of_word(start), self._of_word(end - 1) + 1) for start, end in markable.spans]
        zeros = map(self._of_zero, _telling_zeros(self._document, markable))
        return joined([*words, *((item, item + 1) for item in zeros)])

    def row_starts(self, words: list[int]) -> list[int]:
        """A zero that opens a sentence goes with the row that follows it."""
        zeros = map(self._document.zeros.__getitem__, self._zeros)
        opening = Counter(
            zero.position for zero in zeros if zero.position == self._document.sentences[zero.sentence].start
        )
        return [self._of_word(word) - opening[word] for word in words]

    def _of_word(self, word: int) -> int:
        return word + bisect_right(self._positions, word)

    def _of_zero(self, zero: int) -> int:
        return self._document.zeros[zero].position + bisect_left(self._zeros, zero)


def _telling_zeros(document: Document, markable: Markable) -> list[int]:
    """Less those that merely lie among its words, as elided copies do in enhanced dependencies."""
    return [
        zero
        for zero in markable.zeros
        if zero == markable.head_zero
        or not any(start < document.zeros[zero].position < end for start, end in markable.spans)
    ]


def _details(
    document: Document, markable: Markable, links: list[Link], scored: Container[str] | None
) -> Iterator[tuple[str, str]]:
    if markable.head is not None and len(markable.words) > 1:
        yield "head", document.tokens.form[markable.head]
    if markable.spans and (speaker := document.tokens[markable.spans[0].start].speaker):
        yield "speaker", speaker
    for zero in map(document.zeros.__getitem__, markable.zeros):
        yield "zero", " ".join(filter(None, (zero.form, zero.deps, zero.feats))) or zero.kind
    for spans in markable.minimal:
        yield "minimal", " … ".join(map(document.text_of, spans))
    if markable.optional:
        yield "optional", "yes"
    yield from markable.attributes.items()
    for link in links:
        kind = "" if link.kind is LinkKind.OTHER else link.kind.replace("_", " ")
        yield f"{kind} {link.label}".strip() or "link", "→ " + _text(document, document.markable(link.target))
    if scored is not None and markable.id not in scored:
        yield "scored", "no"


def _name(document: Document, chain: Chain, finder: HeadFinder) -> str:
    """Its most frequent name, else noun phrase, else pronoun; of equals, the first."""
    members = [markable for markable in document.members(chain) if markable.spans][:_MENTIONS_TO_NAME_FROM]
    if len(members) < 2:
        return _text(document, members[0]) if members else _ZERO
    texts = Counter(
        (_FORMS_TO_NAME_BY.index(form_of(document, each.words, finder.head(each.words))), _text(document, each))
        for each in members
    )
    return min(texts, key=lambda each: (each[0], -texts[each]))[1]


def _text(document: Document, markable: Markable) -> str:
    return " … ".join(map(document.text_of, markable.spans)) or _ZERO
