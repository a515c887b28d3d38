"""Describes a response's errors as the repairs that would turn it into the key (Kummerfeld and Klein, 2013)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pydantic import computed_field

from corefio.language import COARSE_FORMS, CoarseForm
from corefio.language.mention_text import sentence_of
from corefio.model import Span
from corefio.scoring.assignment import best_pairs
from corefio.scoring.matching import Matching
from corefio.scoring.matching.alignment import Placement
from corefio.scoring.matching.differences import mention_difference, quoted
from corefio.scoring.matching.heads import SyntaxHeads
from corefio.scoring.matching.mentions import ScoredMention
from corefio.scoring.matching.spans import length, shared_lengths
from corefio.scoring.mention_forms import MentionForms, best_analysed
from corefio.scoring.results import Result, Score


class ErrorKind(StrEnum):
    """The kinds of repair. A wrong head is an error only under head matching."""

    WRONG_SPAN = "wrong_span"
    EXTRA_MENTION = "extra_mention"
    MISSING_MENTION = "missing_mention"
    EXTRA_ENTITY = "extra_entity"
    MISSING_ENTITY = "missing_entity"
    DIVIDED_ENTITY = "divided_entity"
    CONFLATED_ENTITY = "conflated_entity"
    WRONG_HEAD = "wrong_head"


_DIFFERENCES = {
    ErrorKind.EXTRA_MENTION: "only {response} has {moved}",
    ErrorKind.MISSING_MENTION: "only {key} has {moved}",
    ErrorKind.EXTRA_ENTITY: "only {response} has the chain of {moved}",
    ErrorKind.MISSING_ENTITY: "only {key} has the chain of {moved}",
    ErrorKind.DIVIDED_ENTITY: "{response} keeps {moved} apart from {other}",
    ErrorKind.CONFLATED_ENTITY: "{response} joins {moved} to {other}",
}


class CitedMention(Result):
    """A markable of the key or the response, by its id and its words in that document."""

    id: str
    spans: tuple[Span, ...]
    text: str


class Mistake(Result):
    """One repair, and the mentions on each side that it moves. `form` is the form of the first of them.

    `difference` says in a sentence what differs. For a divided entity, `other` is the first key mention of its
    largest part. For a conflated entity, it is the first key mention of the entity that it is wrongly joined to.
    """

    kind: ErrorKind
    form: CoarseForm
    document: str
    part: int
    key: tuple[CitedMention, ...]
    response: tuple[CitedMention, ...]
    difference: str = ""
    other: CitedMention | None = None


class ErrorAnalysis(Result):
    """The errors, document by document in text order, and the score of the response."""

    score: Score
    errors: tuple[Mistake, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> Mapping[ErrorKind, Mapping[CoarseForm, int]]:
        """The number of errors of each kind, by the form of their first mention."""
        counts = Counter((error.kind, error.form) for error in self.errors)
        forms = [form for form in COARSE_FORMS if form != "unknown" or any(counts[kind, form] for kind in ErrorKind)]
        return {kind: {form: counts[kind, form] for form in forms} for kind in ErrorKind}


def errors_of(matching: Matching) -> list[Mistake]:
    """Lists the errors of one document, in text order."""
    forms = MentionForms(best_analysed([matching.key_side, matching.response_side]))
    document = matching.key_side.document
    return [
        Mistake(
            kind=repair.kind,
            form=forms.form(repair.first),
            document=document.name,
            part=document.part,
            key=tuple(_cited(mention, matching.key_side) for mention in repair.key),
            response=tuple(_cited(mention, matching.response_side) for mention in repair.response),
            difference=difference_of(repair, matching),
            other=None if repair.other is None else _cited(repair.other, matching.key_side),
        )
        for repair in repairs_of(matching, forms)
    ]


@dataclass(frozen=True, slots=True)
class Repair:
    """An error, with the mentions that were scored. The fields are as in `Mistake`."""

    kind: ErrorKind
    key: Sequence[ScoredMention] = ()
    response: Sequence[ScoredMention] = ()
    other: ScoredMention | None = None

    @property
    def first(self) -> ScoredMention:
        return (self.key or self.response)[0]


def repairs_of(matching: Matching, heads: SyntaxHeads) -> list[Repair]:
    """Lists the repairs that one document needs, in text order."""
    return sorted(_repairs(matching, heads), key=lambda repair: repair.first.order())


def _repairs(matching: Matching, heads: SyntaxHeads) -> Iterator[Repair]:
    """Corrects the spans first. Then it divides each chain into parts, by the chain of each mention's partner."""
    corrected = near_misses(*matching.unpaired(), heads)
    for key, response in corrected.items():
        yield Repair(ErrorKind.WRONG_HEAD if key.spans == response.spans else ErrorKind.WRONG_SPAN, [key], [response])
    in_response = matching.pairs | corrected
    in_key = {response: key for key, response in in_response.items()}
    for unpaired, parts in _parts(matching.key, in_response):
        if not parts:
            yield Repair(ErrorKind.MISSING_ENTITY, key=unpaired)
            continue
        yield from (Repair(ErrorKind.MISSING_MENTION, key=[mention]) for mention in unpaired)
        for part in parts[1:]:
            yield Repair(ErrorKind.DIVIDED_ENTITY, part, [in_response[mention] for mention in part], parts[0][0])
    for unpaired, parts in _parts(matching.response, in_key):
        if not parts:
            yield Repair(ErrorKind.EXTRA_ENTITY, response=unpaired)
            continue
        yield from (Repair(ErrorKind.EXTRA_MENTION, response=[mention]) for mention in unpaired)
        for part in parts[1:]:
            yield Repair(ErrorKind.CONFLATED_ENTITY, [in_key[mention] for mention in part], part, in_key[parts[0][0]])


def _parts(
    mentions: Iterable[ScoredMention], partners: Mapping[ScoredMention, ScoredMention]
) -> Iterator[tuple[list[ScoredMention], list[list[ScoredMention]]]]:
    """Yields, for each chain, its mentions that have no partner, and its parts with the largest first."""
    chains: dict[int, dict[int | None, list[ScoredMention]]] = {}
    for mention in sorted(mentions, key=ScoredMention.order):
        other_chain = partner.chain if (partner := partners.get(mention)) else None
        chains.setdefault(mention.chain, {}).setdefault(other_chain, []).append(mention)
    for parts in chains.values():
        unpaired = parts.pop(None, [])
        yield unpaired, sorted(parts.values(), key=len, reverse=True)


def near_misses(
    key: list[ScoredMention], response: list[ScoredMention], heads: SyntaxHeads
) -> dict[ScoredMention, ScoredMention]:
    """Pairs the mentions that have the same head. Without syntax, it is enough that most of their words are shared."""
    weights = {}
    key_spans, response_spans = [mention.spans for mention in key], [mention.spans for mention in response]
    for (row, column), shared in shared_lengths(key_spans, response_spans).items():
        similarity = 2 * shared / (length(key_spans[row]) + length(response_spans[column]))
        has_same_head = heads.head_word(key_spans[row]) == heads.head_word(response_spans[column])
        if has_same_head or (not heads.has_syntax and similarity > 0.5):
            weights[row, column] = similarity
    return {key[row]: response[column] for row, column in best_pairs(weights)}


def _cited(mention: ScoredMention, side: Placement) -> CitedMention:
    markable = mention.markable
    return CitedMention(id=markable.id, spans=markable.spans, text=side.document.text_of(markable))


def difference_of(repair: Repair, matching: Matching) -> str:
    """Says in a sentence what differs."""
    if repair.kind in (ErrorKind.WRONG_SPAN, ErrorKind.WRONG_HEAD):
        return mention_difference(repair.key[0], repair.response[0], matching)
    mentions = repair.key or repair.response
    moved = quoted(mentions[0], matching.key_side if repair.key else matching.response_side)
    other = quoted(repair.other, matching.key_side) if repair.other else ""
    if repair.other and other.casefold() == moved.casefold():
        # Without its sentence, the mention would seem to be joined to itself.
        other = f"another {other}, in sentence {sentence_of(matching.key_side.document, repair.other.markable) + 1}"
    if len(mentions) > 1:
        moved += f" and {len(mentions) - 1:,} more"
    key, response = matching.key_side.role, matching.response_side.role
    return _DIFFERENCES[repair.kind].format(key=key, response=response, moved=moved, other=other)
