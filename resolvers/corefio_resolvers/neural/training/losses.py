"""The loss of one training step."""

import random
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefio_resolvers.neural.encoding.cache import Cache
from corefio_resolvers.neural.network.context import WIDTH, Passage, joined_passage
from corefio_resolvers.neural.network.head import Head
from corefio_resolvers.neural.network.links import Ranking
from corefio_resolvers.neural.network.mentions import Spans
from corefio_resolvers.neural.network.spans import FARTHEST, IMPOSSIBLE
from corefio_resolvers.neural.training.labels import UNKNOWN, Label
from corefio_resolvers.neural.training.texts import Text
from corefio_resolvers.neural.words import Words

# In what share of steps the head is trained for each of these cases.
_NO_SPEAKERS = 0.5
_NO_PARAGRAPHS = 0.5
_GIVEN_MENTIONS = 0.1
_DROPPED_SUBJECTS = 0.15

_SIDE_WEIGHT = 0.1
_COARSE_WEIGHT = 0.3
_PARTIAL_WEIGHT = 3.0


class Objective(nn.Module):
    """The head, and beside it the layers for side tasks, which no model keeps."""

    def __init__(
        self, head: Head, texts: Sequence[Text], entity_types: Sequence[str], cache: Cache, given: bool
    ) -> None:
        super().__init__()
        self.head = head
        columns = zip(*{tags for text in texts for tags in text.tags}, strict=True)
        self._tags = [{tag: number for number, tag in enumerate(sorted({"", *column}))} for column in columns]
        self.taggers = nn.ModuleList(nn.Linear(WIDTH, len(tags)) for tags in self._tags)
        self._types = {name: number for number, name in enumerate(entity_types, 1)}
        self._cache, self._given = cache, given

    def forward(self, step: Sequence[Text], generator: random.Random, links: bool = True) -> Tensor:
        """The loss for each thousand words. Without `links`, only mentions are learned."""
        words = Words.joined([_with_less_known(text.words, generator) for text in step])
        encoded = [self._cache.read(window) for text in step for window in text.windows]
        passage = joined_passage(words, encoded, self.head.words.mean.device)
        shared = self.head.words(passage)
        loss = _SIDE_WEIGHT * self._tag_loss(shared, [tags for text in step for tags in text.tags])
        for scheme in step[0].labels:
            labels = _joined_labels(step, scheme)
            typed = [label for label in labels if label.entity_type in self._types and not label.zero]
            targets = _column([self._types[label.entity_type] for label in typed], shared)
            types = self.head.types(shared[_column([label.anchor for label in typed], shared)])
            loss = loss + 3 * _SIDE_WEIGHT * functional.cross_entropy(types, targets, reduction="sum")
            vectors = self.head.words.for_scheme(shared, scheme)
            if step[0].partial:
                loss = loss + self._partial_loss(passage, vectors, scheme, labels)
            else:
                loss = loss + self._scheme_loss(passage, vectors, scheme, labels, generator, links)
        return loss / 1000

    def _tag_loss(self, shared: Tensor, tags: Sequence[tuple[str, str]]) -> Tensor:
        loss = shared[:0].sum()
        for column, numbers, tagger in zip(zip(*tags, strict=True), self._tags, self.taggers, strict=True):
            if any(column):
                targets = _column([numbers[tag] for tag in column], shared)
                loss = loss + functional.cross_entropy(tagger(shared), targets, ignore_index=0, reduction="sum")
        return loss

    def _scheme_loss(
        self, passage: Passage, vectors: Tensor, scheme: int, labels: list[Label], generator: random.Random, links: bool
    ) -> Tensor:
        head = self.head
        overt = [label for label in labels if not label.zero]
        anchor, start, end, head_word = (
            _column([getattr(each, name) for each in overt], vectors) for name in _POSITIONS
        )
        logits = head.detector(vectors, scheme)
        is_anchor = torch.zeros_like(logits).index_fill_(0, anchor, 1)
        loss = functional.binary_cross_entropy_with_logits(logits, is_anchor, reduction="sum")
        given = self._given or generator.random() < _GIVEN_MENTIONS
        offered = is_anchor > 0 if given or not links else head.candidates(logits) | (is_anchor > 0)
        spans, before, after = head.spans(vectors, passage.words, offered.nonzero()[:, 0])
        rows = torch.searchsorted(spans.anchor, anchor)
        loss = loss + _pointer_loss(before[rows], anchor - start) + _pointer_loss(after[rows], end - 1 - anchor)
        headed = head_word != UNKNOWN
        if headed.any():
            distances = head.head_word(vectors, passage.words, anchor[headed])
            loss = loss + _SIDE_WEIGHT * _pointer_loss(distances, (anchor - head_word)[headed])
        if not links:
            return loss
        if given:
            spans = spans._replace(start=spans.start.index_put((rows,), start), end=spans.end.index_put((rows,), end))
        entity = torch.full_like(spans.anchor, UNKNOWN).index_put(
            (rows,), _column([each.entity for each in overt], rows)
        )
        zeros = [label for label in labels if label.zero]
        if not zeros and generator.random() < _DROPPED_SUBJECTS:
            dropped = [label for label in overt if label.verb != UNKNOWN and generator.random() < 0.6]
            kept = ~torch.isin(spans.anchor, _column([label.anchor for label in dropped], rows))
            spans, entity = spans.take(kept), entity[kept]
            zeros = [replace(label, anchor=label.verb) for label in dropped]
        spans, entity = _with_zeros(spans, entity, zeros)
        if len(entity) == 0:
            return loss
        return loss + _link_loss(self._ranking(passage, vectors, logits, spans, scheme, given), entity)

    def _partial_loss(self, passage: Passage, vectors: Tensor, scheme: int, labels: Sequence[Label]) -> Tensor:
        """Only whether each pronoun ends up with each of its two names counts, by whatever links."""
        logits = self.head.detector(vectors, scheme)
        offered = self.head.candidates(logits).index_fill_(0, _column([each.anchor for each in labels], logits), True)
        with torch.no_grad():
            spans, _, _ = self.head.spans(vectors, passage.words, offered.nonzero()[:, 0])
        together = _same_entity(self._ranking(passage, vectors, logits, spans, scheme, False))
        text = passage.words.text
        pronouns = {text[label.anchor]: label for label in labels if label.role == "pronoun"}
        loss = logits[:0].sum()
        for name in labels:
            if name.role != "pronoun" and (pronoun := pronouns.get(text[name.anchor])):
                inside = (spans.anchor >= name.start) & (spans.anchor < name.end)
                probability = together[spans.anchor == pronoun.anchor][:, inside].max().clamp(0, 1)
                if name.entity == pronoun.entity:
                    loss = loss - functional.logsigmoid(logits[[name.anchor, pronoun.anchor]]).sum() / _PARTIAL_WEIGHT
                loss = loss - (0.005 + (probability if name.entity == pronoun.entity else 1 - probability)).log()
        return _PARTIAL_WEIGHT * loss

    def _ranking(
        self, passage: Passage, vectors: Tensor, logits: Tensor, spans: Spans, scheme: int, given: bool
    ) -> Ranking:
        mentions = self.head.mentions(passage, vectors, logits, spans, scheme, given)
        return self.head.linker(mentions, mentions, passage.attention[spans.anchor])


_POSITIONS = ("anchor", "start", "end", "head")


def _column(values: Sequence[int], beside: Tensor) -> Tensor:
    return torch.tensor(values, dtype=torch.long, device=beside.device)


def _with_less_known(words: Words, generator: random.Random) -> Words:
    """Many files have neither speakers nor paragraphs, so the head must do without."""
    words = words.without_speakers() if generator.random() < _NO_SPEAKERS else words
    return words.without_paragraphs() if generator.random() < _NO_PARAGRAPHS else words


def _joined_labels(step: Sequence[Text], scheme: int) -> list[Label]:
    labels: list[Label] = []
    words = entities = 0
    for text in step:
        labels += (label.moved(words, entities) for label in text.labels[scheme] if label.anchor != UNKNOWN)
        words += len(text)
        entities += 1 + max((label.entity for label in text.labels[scheme]), default=0)
    return labels


def _with_zeros(spans: Spans, entity: Tensor, zeros: Sequence[Label]) -> tuple[Spans, Tensor]:
    anchor = _column([label.anchor for label in zeros], entity)
    own = Spans(anchor, anchor, anchor + 1, torch.ones_like(anchor, dtype=torch.bool))
    spans = Spans._make(torch.cat(columns) for columns in zip(own, spans, strict=True))
    order = spans.anchor.argsort(stable=True)
    return spans.take(order), torch.cat([_column([label.entity for label in zeros], entity), entity])[order]


def _pointer_loss(log_probabilities: Tensor, distance: Tensor) -> Tensor:
    """The loss of those edges that a pointer can reach."""
    right = log_probabilities.gather(1, distance.clamp(0, FARTHEST - 1)[:, None])[:, 0]
    return -right[(distance >= 0) & (distance < FARTHEST) & (right > IMPOSSIBLE / 2)].sum()


def _link_loss(ranking: Ranking, entity: Tensor) -> Tensor:
    """The marginal likelihood of the right antecedents, at both stages."""
    right = ((entity[:, None] == entity) & (entity != UNKNOWN)).tril(-1)
    coarse = functional.pad(ranking.coarse, (1, 0))
    return _marginal(ranking.scores, right.gather(1, ranking.antecedents)) + _COARSE_WEIGHT * _marginal(coarse, right)


def _marginal(scores: Tensor, right: Tensor) -> Tensor:
    right = torch.cat([~right.any(1, keepdim=True), right], 1)
    # Softmax has a fast path for what is ruled out, which logsumexp lacks.
    return -((scores.softmax(1) * right).sum(1) + 1e-12).log().sum()


def _same_entity(ranking: Ranking) -> Tensor:
    """For each pair of mentions, about the probability that their links lead back to one first mention."""
    probabilities = ranking.scores.softmax(1)
    links = torch.zeros_like(ranking.coarse).scatter(1, ranking.antecedents, probabilities[:, 1:])
    new = probabilities[:, 0]
    # reach[i, j] is the probability that the links from i pass through j.
    identity = torch.eye(len(links), device=links.device)
    reach = torch.linalg.solve_triangular(identity - links, identity, upper=False)
    first = reach * new
    return torch.maximum(first @ first.T, torch.maximum(reach, reach.T))
