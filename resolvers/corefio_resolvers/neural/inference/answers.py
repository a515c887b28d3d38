"""Linked candidates as a prediction, with heads, types, confidences and reasons."""

from collections.abc import Iterator, Sequence

from corefio import Document, Markable
from corefio.sdk import CONFIDENCE, ENTITY_TYPE, Prediction, Reason
from corefio_resolvers.neural.inference.entities import Candidate


def prediction(
    document: Document, candidates: Sequence[Candidate], types: Sequence[str], *, singletons: bool, reasons: bool
) -> Prediction:
    groups = []
    for entity in dict.fromkeys(each.entity for each in candidates):
        mentions = entity.mentions
        if len(mentions) == 1 and not (singletons and mentions[0].probability > 0.5):
            continue
        kind = {ENTITY_TYPE: types[int(entity.types.argmax())]} if types else {}
        groups.append([_with(each.markable, {**kind, CONFIDENCE: f"{each.confidence:.2f}"}) for each in mentions])
    return Prediction(groups, reasons=list(_reasons(document, candidates)) if reasons else None)


def _with(markable: Markable, attributes: dict[str, str]) -> Markable:
    return markable.replace(attributes={**attributes, **markable.attributes})


def _reasons(document: Document, candidates: Sequence[Candidate]) -> Iterator[Reason]:
    for mention in candidates:
        if mention.antecedent is None:
            continue
        why = f"probability {mention.confidence:.2f}, against {mention.new:.2f} for a new entity"
        if mention.rival and mention.rival[1] >= 0.005:
            why += f" and {mention.rival[1]:.2f} for {document.text_of(mention.rival[0].markable) or 'a zero'!r}"
        shared = _in_common(document, mention, mention.antecedent)
        yield Reason(mention.markable, mention.antecedent.markable, "; ".join([why, *shared]))


def _in_common(document: Document, anaphor: Candidate, antecedent: Candidate) -> Iterator[str]:
    """What a reader can check of all that the network saw."""
    one, other = anaphor.markable, antecedent.markable
    if one.head is None or other.head is None:
        return
    if document.text_of(one).lower() == document.text_of(other).lower():
        yield "same words"
    elif document.tokens.form[one.head].lower() == document.tokens.form[other.head].lower():
        yield "same head"
    if anaphor.speaker and anaphor.speaker == antecedent.speaker:
        yield "same speaker"
