"""The filter: whether an entity belongs in any template of its text."""

from collections.abc import Mapping, Sequence

from corefio.extract.learners.stages import ANY, Stages
from corefio.extract.parsed_text import ParsedText
from corefio.extract.wrap_up.consolidation import Entity
from corefio.extract.wrap_up.topics import Passage, Topics
from corefio.extract.wrap_up.wording import is_fill, suggest_types, weigh_words

FILTER = "filter"

_LEAST_PROBABILITY = 0.04
_MOST_RIVALS = 40


def filtered(stages: Stages, entities: Sequence[Entity], topics: Topics) -> dict[ParsedText, list[Entity]]:
    """The entities of each text that may fill a role, the best first, each with its probability."""
    weigh_words(stages, entities)
    rivals = _by_text(entities)
    answers = stages.decide(FILTER, stages.judge, entities, lambda each: _features(each, rivals, topics), is_fill)
    for entity, answer in zip(entities, answers, strict=True):
        entity.probability = answer[ANY]
    kept = [entity for entity in entities if entity.probability >= _LEAST_PROBABILITY]
    suggest_types(stages, kept)
    return _by_text(sorted(kept, key=lambda each: -each.probability))


def _by_text(entities: Sequence[Entity]) -> dict[ParsedText, list[Entity]]:
    by_text: dict[ParsedText, list[Entity]] = {}
    for entity in entities:
        by_text.setdefault(entity.text, []).append(entity)
    return by_text


def _features(entity: Entity, rivals: Mapping[ParsedText, Sequence[Entity]], topics: Topics) -> dict[str, float]:
    text, frame, words = entity.text, entity.frames[0], set(entity.string.split())
    others = [each for each in rivals[text][:_MOST_RIVALS] if each is not entity]
    same_role = [each for each in others if each.role == entity.role]
    other_roles = [each for each in others if each.role != entity.role]
    sentences = [topics[Passage(text, number)][ANY] for number in entity.sentences]
    own_sentence = text.sentence[frame.instance.word]
    return {
        f"role is {entity.role}": 1,
        "best frame": frame.probability,
        "words of the entity": entity.by_words,
        "all frames": sum(each.probability for each in entity.frames),
        "frames": len(entity.frames),
        "strings": 1 + len(entity.merges),
        "evidence": max(each.weight for each in entity.frames),
        "definition": max(source.definition[entity.role] for each in entity.frames for source in each.sources),
        "string fills the role elsewhere": frame.string_counts,
        "has a chain": bool(entity.chains),
        "words": len(words),
        "first sentence": min(entity.sentences),
        "share of the text before it": min(entity.sentences) / len(text.sentences),
        "sentences of the text": len(text.sentences),
        "text reports an event": topics[Passage(text)][ANY],
        "a sentence of it reports an event": max(sentences),
        "its best sentence reports an event": topics[Passage(text, own_sentence)][ANY],
        "better entities of the role": sum(each.weight > entity.weight for each in same_role),
        "lead over the role's others": entity.weight - _best(same_role),
        "all others of the role": sum(each.weight for each in same_role),
        "best of the role with its words": _best([x for x in same_role if words.intersection(x.string.split())]),
        "best of the role in its sentence": _best([x for x in same_role if own_sentence in x.sentences]),
        "best of another role with its head": _best([x for x in other_roles if x.heads & entity.heads]),
        "best of another role in its sentence": _best([x for x in other_roles if own_sentence in x.sentences]),
    }


def _best(entities: Sequence[Entity]) -> float:
    return max((entity.weight for entity in entities), default=0)
