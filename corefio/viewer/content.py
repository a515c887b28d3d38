"""The data about each document that the page's script reads, as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count

from jinja2.utils import htmlsafe_json_dumps

from corefio.language.names.columns import Columns
from corefio.model import Document
from corefio.scoring import DocumentScore
from corefio.scoring.assignment import best_pairs
from corefio.scoring.error_kinds import Repair, difference_of, repairs_of
from corefio.scoring.matching import Matching
from corefio.scoring.matching.heads import SyntaxHeads
from corefio.scoring.mention_forms import best_analysed
from corefio.scoring.metrics import shown_metrics
from corefio.scoring.results import Scored
from corefio.scoring.scorer import bare_score
from corefio.viewer.identities import Identities, identities_of, shared_numbers
from corefio.viewer.side import Side, renumbered, side

_LONG_ROW = 80
_SENTENCE_ENDS = set(".!?。")


@dataclass(frozen=True, slots=True)
class DocumentContent:
    """One document on the page. `data` is JSON that is safe inside a script element."""

    name: str
    data: str
    summary: Mapping[str, object]
    """The document's row in the overview."""
    has_templates: bool
    scores: Sequence[DocumentScore] = ()
    """The score of each response."""


def shown_alone(document: Document) -> DocumentContent:
    """Returns the content of a document that is shown without a response."""
    rows = list(_row_starts(document))
    sides = [side(Columns(document), rows, _numbers(document))]
    sentences = _sentence_numbers(document, rows)
    data = {"language": document.language, "sentences": sentences, "sides": sides, "comparisons": []}
    return DocumentContent(document.full_name, _json(data), _size(document), bool(document.templates))


def compared(matchings: Sequence[Matching]) -> DocumentContent:
    """Returns the content of one document of the key, given its matching with each response."""
    key = matchings[0].key_side.document
    rows = list(_row_starts(key))
    identities = [identities_of(matching, among_several=len(matchings) > 1) for matching in matchings]
    sides = _sides(matchings, rows, identities)
    scores = list(map(bare_score, matchings))
    repairs = [
        repairs_of(matching, SyntaxHeads(best_analysed([matching.key_side, matching.response_side])))
        for matching in matchings
    ]
    comparisons = [
        {
            "figures": figures(scores[index]),
            "errors": [_error(repair, matching) for repair in repairs[index]],
            "identities": identities[index],
        }
        for index, matching in enumerate(matchings)
    ]
    summary = {
        **_size(key),
        "conll": [score.conll for score in scores],
        "errors": [Counter([repair.kind for repair in of_response]) for of_response in repairs],
    }
    sentences = _sentence_numbers(key, rows)
    data = {"language": key.language, "sentences": sentences, "sides": sides, "comparisons": comparisons}
    return DocumentContent(key.full_name, _json(data), summary, any(drawn["templates"] for drawn in sides), scores)


def _sides(matchings: Sequence[Matching], rows: list[int], identities: Sequence[Identities]) -> list[Side]:
    """Returns the key's side, and then that of each response."""
    columns = Columns(matchings[0].key_side.document)
    key_numbers = _numbers(columns.document)
    key = side(columns, rows, key_numbers, {mention.markable.id for mention in matchings[0].key})
    responses = [
        side(
            columns.for_annotation(matching.response_side.document),
            _level_rows(rows, matching),
            _response_numbers(matching, key_numbers),
            {mention.markable.id for mention in matching.response},
        )
        for matching in matchings
    ]
    if len(responses) > 1:
        responses = list(map(renumbered, responses, shared_numbers(responses, identities, len(key_numbers) + 1)))
    for response in responses:
        if response["items"] == key["items"]:
            del response["items"]  # The script then shows the key's, and the page is much smaller.
    return [key, *responses]


def figures(score: Scored) -> dict[str, Mapping[str, float]]:
    """Returns the F1, recall and precision of each metric that the page shows."""
    metrics = shown_metrics(score.metrics).items()
    by_metric = {
        name: {"f1": counts.f1, "recall": counts.recall, "precision": counts.precision} for name, counts in metrics
    }
    return {"conll": {"f1": score.conll}, **by_metric}


def _size(document: Document) -> dict[str, int]:
    size = {"words": len(document.tokens), "mentions": len(document.markables), "entities": len(document.chains)}
    return {**size, "templates": len(document.templates)}


def _error(repair: Repair, matching: Matching) -> dict[str, object]:
    mentions = [[mention.markable.id for mention in of_side] for of_side in (repair.key, repair.response)]
    other = {"other": repair.other.markable.id} if repair.other else {}
    return {"kind": repair.kind, "detail": difference_of(repair, matching), "mentions": mentions, **other}


def _row_starts(document: Document) -> Iterator[int]:
    """Yields the first word of each row. A row is a sentence, but a very long one is cut at its full stops."""
    yield 0
    for sentence in document.sentences:
        if 0 < sentence.start < sentence.end:
            yield sentence.start
        if sentence.end - sentence.start > 2 * _LONG_ROW:
            start = sentence.start
            for word in range(sentence.start + 1, sentence.end):
                if document.tokens.form[word - 1] in _SENTENCE_ENDS or word - start >= _LONG_ROW:
                    yield (start := word)


def _sentence_numbers(document: Document, rows: list[int]) -> list[int]:
    """Returns the number of each row's sentence, as the errors cite it."""
    return [document.sentence_index(word) + 1 for word in rows] if len(document.tokens) else []


def _level_rows(key_rows: list[int], matching: Matching) -> list[int]:
    """Returns where the response's rows start, so that they line up with the key's even if the tokens differ."""
    matching_words = (matching.response_side.words_at(matching.key_side.of_word(word)) for word in key_rows[1:])
    return list(accumulate((words[0] if words else 0 for words in matching_words), max, initial=0))


def _numbers(document: Document) -> dict[int, int]:
    """Numbers the chains by their first mentions. Singletons come last, so that the other numbers stay short."""
    chains = document.chains
    places = {markable.id: document.text_order(markable) for markable in document.markables}
    firsts = [(len(chain.members) == 1, min(map(places.__getitem__, chain.members))) for chain in chains]
    return {index: number for number, index in enumerate(sorted(range(len(chains)), key=firsts.__getitem__), 1)}


def _response_numbers(matching: Matching, key_numbers: Mapping[int, int]) -> dict[int, int]:
    """Gives each response chain the number, and so the colour, of the key chain that CEAF-m pairs it with."""
    taken = {response: key_numbers[key] for key, response in best_pairs(matching.overlaps().shared)}
    unused = count(len(key_numbers) + 1)
    return {index: taken.get(index) or next(unused) for index in _numbers(matching.response_side.document)}


def _json(data: object) -> str:
    return htmlsafe_json_dumps(data, json.dumps, ensure_ascii=False, check_circular=False, separators=(",", ":"))
