"""What a response got wrong, as the repairs that would turn it into the key (Kummerfeld and Klein, 2013)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Unpack

from pydantic import computed_field

from corefio.model import Document, Span
from corefio.parallel import Workers
from corefio.scoring.alignment import Placement
from corefio.scoring.assignment import best_pairs
from corefio.scoring.forms import Form, form_of
from corefio.scoring.heads import HeadFinder, has_syntax
from corefio.scoring.matching import Matching
from corefio.scoring.mentions import Mention
from corefio.scoring.pairing import Documents
from corefio.scoring.results import DocumentScore, Report, Score
from corefio.scoring.scorer import corpus_score, document_score, map_matchings
from corefio.scoring.settings import Options, Settings
from corefio.scoring.stretches import length, shared_lengths


class ErrorKind(StrEnum):
    WRONG_SPAN = "wrong_span"
    EXTRA_MENTION = "extra_mention"
    MISSING_MENTION = "missing_mention"
    EXTRA_ENTITY = "extra_entity"
    MISSING_ENTITY = "missing_entity"
    DIVIDED_ENTITY = "divided_entity"
    CONFLATED_ENTITY = "conflated_entity"


class Cited(Report):
    """A markable of the key or the response, by its id and its words in that document."""

    id: str
    spans: tuple[Span, ...]
    text: str


class Mistake(Report):
    """One repair, and the mentions on each side that it moves. `form` is that of the first of them."""

    kind: ErrorKind
    form: Form
    document: str
    part: int
    key: tuple[Cited, ...]
    response: tuple[Cited, ...]


class ErrorAnalysis(Report):
    """The errors, document by document in text order, and the score that they add up to."""

    score: Score
    errors: tuple[Mistake, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> Mapping[ErrorKind, Mapping[Form, int]]:
        counts = Counter((error.kind, error.form) for error in self.errors)
        return {kind: {form: counts[kind, form] for form in Form} for kind in ErrorKind}


def analyse_errors(
    key: Documents, response: Documents, *, workers: Workers | None = None, **options: Unpack[Options]
) -> ErrorAnalysis:
    """Every error of a response, by kind and by the form of its mention. The keywords are those of `score`."""
    settings = Settings.of(**options)
    (results,) = map_matchings(_score_and_errors, key, [response], settings, workers)
    score = corpus_score((score for score, _ in results), settings)
    return ErrorAnalysis(score=score, errors=tuple(error for _, errors in results for error in errors))


def errors_of(matching: Matching) -> list[Mistake]:
    describer = _Describer(matching)
    repairs = sorted(_repairs(matching, describer), key=lambda repair: (repair[1] or repair[2])[0].order())
    return [describer.mistake(*repair) for repair in repairs]


def _score_and_errors(matching: Matching) -> tuple[DocumentScore, list[Mistake]]:
    return document_score(matching), errors_of(matching)


class _Describer:
    """Mentions of either side, seen through whichever document has the richer annotation."""

    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self._side = max(matching.key_side, matching.response_side, key=lambda side: _richness(side.document))
        self._finder = HeadFinder(self._side.document)
        self.knows_heads = has_syntax(self._side.document)

    def head(self, mention: Mention) -> int | None:
        words = self._side.words_at(mention.spans)
        return self._finder.head(words) if words else None

    def form(self, mention: Mention) -> Form:
        head = self.head(mention)
        if head is None or mention.markable.head_zero is not None:
            return Form.ZERO
        return form_of(self._side.document, self._side.words_at(mention.spans), head)

    def mistake(self, kind: ErrorKind, key: Sequence[Mention], response: Sequence[Mention]) -> Mistake:
        document = self._matching.key_side.document
        return Mistake(
            kind=kind,
            form=self.form((key or response)[0]),
            document=document.name,
            part=document.part,
            key=_cited(key, self._matching.key_side),
            response=_cited(response, self._matching.response_side),
        )


_Repair = tuple[ErrorKind, list[Mention], list[Mention]]


def _repairs(matching: Matching, describer: _Describer) -> Iterator[_Repair]:
    """Spans are corrected first. Then each chain falls into parts, by the chain that its mentions' partners are in."""
    corrected = _near_misses(*matching.unpaired(), describer)
    yield from ((ErrorKind.WRONG_SPAN, [key], [response]) for key, response in corrected.items())
    in_response = matching.pairs | corrected
    in_key = {response: key for key, response in in_response.items()}
    for alone, strays, is_found in _parts(matching.key, in_response):
        if not is_found:
            yield ErrorKind.MISSING_ENTITY, alone, []
            continue
        yield from ((ErrorKind.MISSING_MENTION, [mention], []) for mention in alone)
        yield from ((ErrorKind.DIVIDED_ENTITY, part, [in_response[each] for each in part]) for part in strays)
    for alone, strays, is_found in _parts(matching.response, in_key):
        if not is_found:
            yield ErrorKind.EXTRA_ENTITY, [], alone
            continue
        yield from ((ErrorKind.EXTRA_MENTION, [], [mention]) for mention in alone)
        yield from ((ErrorKind.CONFLATED_ENTITY, [in_key[each] for each in part], part) for part in strays)


def _parts(
    mentions: Iterable[Mention], partners: Mapping[Mention, Mention]
) -> Iterator[tuple[list[Mention], list[list[Mention]], bool]]:
    """For each chain: its mentions with no partner, its parts but for the largest, and whether it has a part at all."""
    chains: dict[int, dict[int | None, list[Mention]]] = {}
    for mention in sorted(mentions, key=Mention.order):
        other_chain = partners[mention].chain if mention in partners else None
        chains.setdefault(mention.chain, {}).setdefault(other_chain, []).append(mention)
    for parts in chains.values():
        alone = parts.pop(None, [])
        yield alone, sorted(parts.values(), key=len, reverse=True)[1:], bool(parts)


def _near_misses(key: list[Mention], response: list[Mention], describer: _Describer) -> dict[Mention, Mention]:
    """Mentions with the same head. Without syntax, the last word stands in, and sharing most words is enough too."""
    weights = {}
    for (row, column), shared in shared_lengths(
        [each.spans for each in key], [each.spans for each in response]
    ).items():
        likeness = 2 * shared / (length(key[row].spans) + length(response[column].spans))
        if describer.head(key[row]) == describer.head(response[column]) or (
            not describer.knows_heads and likeness > 0.5
        ):
            weights[row, column] = likeness
    return {key[row]: response[column] for row, column in best_pairs(weights)}


def _richness(document: Document) -> tuple[bool, bool]:
    return has_syntax(document), bool(document.tokens.upos or document.tokens.xpos)


def _cited(mentions: Iterable[Mention], side: Placement) -> tuple[Cited, ...]:
    markables = (mention.markable for mention in mentions)
    return tuple(Cited(id=each.id, spans=each.spans, text=side.document.text_of(each)) for each in markables)
