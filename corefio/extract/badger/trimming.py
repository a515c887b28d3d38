"""Decides where a fill starts and ends, given its head word. A whole buffer is usually longer than the key string."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import product

from corefio.extract.keys import TextKey
from corefio.extract.learners.linear import Linear
from corefio.extract.learners.stages import ANY, Stages
from corefio.extract.learners.tree import TreeClassifier
from corefio.extract.parsed_text import ParsedText
from corefio.extract.scoring import normalized
from corefio.model import Span

Head = tuple[ParsedText, int]

_EDGES_KEPT = 3
_SHARE_OF_ALL_ROLES = 0.3
"""The weight of the classifier for all roles, beside the classifier for one role, which may have seen few fills."""


@dataclass(frozen=True, slots=True)
class _EdgeQuestion:
    """Asks whether `word` is the first word (if `step` is -1) or the last (if it is 1) of the fill around `head`."""

    text: ParsedText
    head: int
    word: int
    step: int


def likely_spans(stages: Stages, heads: Mapping[Head, Sequence[str]]) -> dict[tuple[Head, str], dict[Span, float]]:
    """Returns the likeliest spans, with their probabilities, for each head and each of its roles."""
    words_before, words_after = stages.domain.reach
    starts = _likely_edges(stages, heads, "first word", step=-1, reach=words_before)
    ends = _likely_edges(stages, heads, "last word", step=1, reach=words_after)
    return {
        head_and_role: {
            Span(first, last + 1): first_share * last_share
            for (first, first_share), (last, last_share) in product(starts[head_and_role], ends[head_and_role])
        }
        for head_and_role in starts
    }


def _likely_edges(
    stages: Stages, heads: Mapping[Head, Sequence[str]], name: str, step: int, reach: int
) -> dict[tuple[Head, str], list[tuple[int, float]]]:
    """Returns the likeliest first words or last words, with their probabilities, for each head and role."""
    edges = {head: list(_edges(*head, step, reach)) for head in heads}
    questions = [edge for head_edges in edges.values() for edge in head_edges]
    learner, labels = Linear if stages.is_statistical else TreeClassifier, [ANY, *stages.domain.roles]
    answers = iter(stages.decide(name, learner, questions, _features, _answers, labels))
    likely = {}
    for head, head_edges in edges.items():
        by_word = {edge.word: next(answers) for edge in head_edges}
        for role in heads[head]:
            odds = {
                word: _odds(answer[ANY]) ** _SHARE_OF_ALL_ROLES * _odds(answer[role]) ** (1 - _SHARE_OF_ALL_ROLES)
                for word, answer in by_word.items()
            }
            total = sum(odds.values())
            likely[head, role] = [(word, odds[word] / total) for word in nlargest(_EDGES_KEPT, odds, odds.__getitem__)]
    return likely


def _odds(probability: float) -> float:
    return (probability + 1e-3) / (1 + 1e-3 - probability)


def _edges(text: ParsedText, head: int, step: int, reach: int) -> Iterator[_EdgeQuestion]:
    """Yields the possible edges on one side of a head, without the articles and punctuation that the metric ignores."""
    sentence = range(*text.sentences[text.sentence[head]])
    for word in range(head, head + step * (reach + 1), step):
        if word == head or (word in sentence and normalized(text.lower[word])):
            yield _EdgeQuestion(text, head, word, step)


def _answers(edge: _EdgeQuestion, key: TextKey) -> dict[str, bool]:
    answers = {
        role: any(edge.word == (span.start if edge.step < 0 else span.end - 1) for span in spans)
        for role, spans in key.fills.get(edge.head, {}).items()
    }
    return {**answers, ANY: any(answers.values())} if answers else {}


def _features(edge: _EdgeQuestion) -> Iterator[str]:
    text, head, word, step = edge.text, edge.head, edge.word, edge.step
    sentence = range(*text.sentences[text.sentence[head]])
    taken = range(head + step, word + step, step)
    beyond, further = (index if index in sentence else None for index in (word + step, word + 2 * step))
    tag, next_tag = text.xpos[word], "none" if beyond is None else text.xpos[beyond]
    next_word = "" if beyond is None else text.lower[beyond]
    yield from (f"{len(taken)} words out", f"edge is '{text.lower[word]}'", f"edge is {tag}")
    yield from (f"next is '{next_word}'", f"next is {next_tag}", f"{tag} and then {next_tag}")
    yield f"next are '{next_word} {'' if further is None else text.lower[further]}'"
    yield f"next are '{next_word}' and {'none' if further is None else text.xpos[further]}"
    yield f"edge is {text.deprel[word]}" if taken else f"the head alone, and next is {next_tag}"
    yield f"head '{text.lemma[head]}' {'with more' if taken else 'alone'}"
    yield f"'{text.lower[word]}' and then '{next_word}'"
    inside = range(min(head, word), max(head, word) + 1)
    loose = [
        taken_word for taken_word in taken if text.head[taken_word] not in inside and text.upos[taken_word] != "PUNCT"
    ]
    yield f"takes {min(len(loose), 2)} words that depend on others"
    for inner in taken:
        yield f"takes {text.upos[inner]}"
        if text.head[inner] == head:
            yield f"takes the head's {text.deprel[inner]}"
        if text.upos[inner] in ("ADP", "CCONJ", "PUNCT", "DET"):
            yield f"takes '{text.lower[inner]}'"
    for inner in inside:
        for child in text.children[inner]:
            if (child - word) * step > 0:
                yield f"leaves {'the head' if inner == head else 'a word'} without its {text.deprel[child]}"
    if beyond is not None:
        governor = " of a word inside" if text.head[beyond] in inside else ""
        yield f"next is {text.deprel[beyond]}{governor}"
        if word in text.named_entity:
            yield "cuts a name" if beyond in range(*text.named_entity[word][1]) else "ends a name"
        if text.offsets[min(word, beyond)][1] == text.offsets[max(word, beyond)][0]:
            yield f"no space before the next {next_tag}"
