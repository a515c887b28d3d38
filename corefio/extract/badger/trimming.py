"""Trimming: where a fill starts and ends, given its head. A buffer is wider than a key string."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import product

from corefio.extract.keys import Key
from corefio.extract.learners.linear import Linear
from corefio.extract.learners.stages import ANY, Stages
from corefio.extract.learners.tree import Tree
from corefio.extract.parsed_text import ParsedText
from corefio.extract.scoring import normalized
from corefio.model import Span

Head = tuple[ParsedText, int]

_EDGES_KEPT = 3
_SHARE_OF_ALL_ROLES = 0.3
"""How much the classifier of all roles counts beside a role's own, which may have seen few fills."""


@dataclass(frozen=True, slots=True)
class _Edge:
    """The question whether `word` is the first word (`step` -1) or the last (`step` 1) of the fill around `head`."""

    text: ParsedText
    head: int
    word: int
    step: int


def likely_spans(stages: Stages, heads: Mapping[Head, Sequence[str]]) -> dict[tuple[Head, str], dict[Span, float]]:
    """For each head and each of its roles, the likeliest spans with their probabilities."""
    starts, ends = (_likely_edges(stages, heads, name, step) for name, step in (("first word", -1), ("last word", 1)))
    return {
        place: {Span(first, last + 1): one * other for (first, one), (last, other) in product(own, ends[place])}
        for place, own in starts.items()
    }


def _likely_edges(
    stages: Stages, heads: Mapping[Head, Sequence[str]], name: str, step: int
) -> dict[tuple[Head, str], list[tuple[int, float]]]:
    reach = stages.domain.reach[step > 0]
    edges = {head: list(_edges(*head, step, reach)) for head in heads}
    questions = [edge for own in edges.values() for edge in own]
    learner, labels = Linear if stages.is_statistical else Tree, [ANY, *stages.domain.roles]
    answers = iter(stages.decide(name, learner, questions, _features, _answers, labels))
    likely = {}
    for head, own in edges.items():
        found = {edge.word: next(answers) for edge in own}
        for role in heads[head]:
            odds = {
                word: _odds(each[ANY]) ** _SHARE_OF_ALL_ROLES * _odds(each[role]) ** (1 - _SHARE_OF_ALL_ROLES)
                for word, each in found.items()
            }
            total = sum(odds.values())
            likely[head, role] = [(word, odds[word] / total) for word in nlargest(_EDGES_KEPT, odds, odds.__getitem__)]
    return likely


def _odds(probability: float) -> float:
    return (probability + 1e-3) / (1 + 1e-3 - probability)


def _edges(text: ParsedText, head: int, step: int, reach: int) -> Iterator[_Edge]:
    """The metric ignores articles and punctuation, so neither is an edge."""
    sentence = range(*text.sentences[text.sentence[head]])
    for word in range(head, head + step * (reach + 1), step):
        if word == head or (word in sentence and normalized(text.lower[word])):
            yield _Edge(text, head, word, step)


def _answers(edge: _Edge, key: Key) -> dict[str, bool]:
    answers = {
        role: any(edge.word == (span.start if edge.step < 0 else span.end - 1) for span in spans)
        for role, spans in key.fills.get(edge.head, {}).items()
    }
    return {**answers, ANY: any(answers.values())} if answers else {}


def _features(edge: _Edge) -> Iterator[str]:
    text, head, word, step = edge.text, edge.head, edge.word, edge.step
    sentence = range(*text.sentences[text.sentence[head]])
    taken = range(head + step, word + step, step)
    beyond, further = (each if each in sentence else None for each in (word + step, word + 2 * step))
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
    loose = [each for each in taken if text.head[each] not in inside and text.upos[each] != "PUNCT"]
    yield f"takes {min(len(loose), 2)} words that depend on others"
    for each in taken:
        yield f"takes {text.upos[each]}"
        if text.head[each] == head:
            yield f"takes the head's {text.deprel[each]}"
        if text.upos[each] in ("ADP", "CCONJ", "PUNCT", "DET"):
            yield f"takes '{text.lower[each]}'"
    for each in inside:
        for child in text.children[each]:
            if (child - word) * step > 0:
                yield f"leaves {'the head' if each == head else 'a word'} without its {text.deprel[child]}"
    if beyond is not None:
        yield f"next is {text.deprel[beyond]}{' of a word inside' * (text.head[beyond] in inside)}"
        if word in text.named_entity:
            yield "cuts a name" if beyond in range(*text.named_entity[word][1]) else "ends a name"
        if text.offsets[min(word, beyond)][1] == text.offsets[max(word, beyond)][0]:
            yield f"no space before the next {next_tag}"
