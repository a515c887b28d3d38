"""Decides which types of template a text has (infer), which entities they hold (link), and how many copies (split)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from corefio.extract.keys import TextKey
from corefio.extract.learners.stages import ANY, Stages
from corefio.extract.parsed_text import ParsedText
from corefio.extract.wrap_up.consolidation import CandidateEntity, EntityPair
from corefio.extract.wrap_up.topics import Passage, Topics

INFER, LINK, SPLIT, DEFAULT = "infer", "link", "split", "default"

_LEAST_PROBABILITY = 0.05
_LEAST_LINK_TO_SPLIT = 0.2
_MOST_TO_SPLIT = 12
_MOST_RIVALS = 40


@dataclass(eq=False)
class CandidateEvent:
    """A template of one type that a text may have.

    `links` holds the probability that an entity fills its role, assuming that the event exists. `apart` holds the
    probability that two linked entities are in different templates of the type. `values` holds the probability of each
    value of a closed role.
    """

    text: ParsedText
    type: str
    probability: float = 0.0
    links: dict[CandidateEntity, float] = field(default_factory=dict)
    apart: dict[EntityPair, float] = field(default_factory=dict)
    values: dict[tuple[str, str], float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class LinkQuestion:
    """Asks whether an entity fills its role in an event."""

    event: CandidateEvent
    entity: CandidateEntity

    @property
    def text(self) -> ParsedText:
        return self.event.text


@dataclass(frozen=True, slots=True)
class SplitQuestion:
    """Asks whether two entities of an event are in different templates of its type."""

    event: CandidateEvent
    pair: EntityPair

    @property
    def text(self) -> ParsedText:
        return self.event.text


def events(
    stages: Stages,
    texts: Sequence[ParsedText],
    entities: Mapping[ParsedText, Sequence[CandidateEntity]],
    topics: Topics,
) -> list[CandidateEvent]:
    """Returns the events that the texts may report, with their links."""
    possible = [CandidateEvent(text, type) for text in texts if len(text) for type in stages.domain.types]
    answers = stages.decide(
        INFER,
        stages.judge,
        possible,
        lambda event: _event_features(event, entities.get(event.text, ()), topics),
        lambda event, key: {ANY: event.type in key.types},
    )
    for event, answer in zip(possible, answers, strict=True):
        event.probability = answer[ANY]
    likely = [event for event in possible if event.probability >= _LEAST_PROBABILITY]
    roles = stages.domain.types
    links = [
        LinkQuestion(event, entity)
        for event in likely
        for entity in entities.get(event.text, ())
        if entity.role in roles[event.type]
    ]
    answers = stages.decide(LINK, stages.judge, links, lambda link: _link_features(link, entities, topics), _is_linked)
    for link, answer in zip(links, answers, strict=True):
        link.event.links[link.entity] = answer[ANY]
    splits = [
        SplitQuestion(event, EntityPair(*pair)) for event in likely for pair in combinations(_well_linked(event), 2)
    ]
    answers = stages.decide(SPLIT, stages.judge, splits, _split_features, _are_apart)
    for split, answer in zip(splits, answers, strict=True):
        split.event.apart[split.pair] = answer[ANY]
    return likely


def _event_features(event: CandidateEvent, entities: Sequence[CandidateEntity], topics: Topics) -> dict[str, float]:
    text, type = event.text, event.type
    whole, sentences = topics[Passage(text)], [topics[Passage(text, number)] for number in range(len(text.sentences))]
    type_scores = sorted((sentence[type] for sentence in sentences), reverse=True)
    rivals = [label for label in whole if label not in (ANY, type)]
    features = {
        f"type is {type}": 1,
        "words of the text": whole[type],
        "words of the text, for any type": whole[ANY],
        "words of the text, for another type": max(map(whole.__getitem__, rivals), default=0),
        "best sentence": type_scores[0],
        "three best sentences": sum(type_scores[:3]),
        "first sentence": sentences[0][type],
        "first sentence, for any type": sentences[0][ANY],
        "best sentence, for any type": max(sentence[ANY] for sentence in sentences),
        "lead over other types": type_scores[0]
        - max((sentence[rival] for sentence in sentences for rival in rivals), default=0),
        "sentences": len(sentences),
        "all entities": sum(entity.probability for entity in entities),
        "entities in its sentences": sum(entity.probability * _share(entity, type, topics) for entity in entities),
        "entities that suggest the type": sum(entity.probability * entity.types[type] for entity in entities),
        "best entity for the type": max((entity.probability * entity.types[type] for entity in entities), default=0),
    }
    return features | {f"best {entity.role}": entity.probability for entity in reversed(entities)}


def _share(entity: CandidateEntity, type: str, topics: Topics) -> float:
    """Returns the share of this type among all types that the entity's sentences suggest."""
    sentences = [topics[Passage(entity.text, number)] for number in sorted(entity.sentences)]
    return sum(sentence[type] for sentence in sentences) / (
        1e-6 + sum(sum(sentence.values()) - sentence[ANY] for sentence in sentences)
    )


def _link_features(
    link: LinkQuestion, entities: Mapping[ParsedText, Sequence[CandidateEntity]], topics: Topics
) -> dict[str, float]:
    text, type, entity = link.text, link.event.type, link.entity
    whole, share = topics[Passage(text)], _share(entity, type, topics)
    rivals = [rival for rival in entities[text][:_MOST_RIVALS] if rival.role == entity.role and rival is not entity]
    return {
        f"{entity.role} of {type}": 1,
        f"role is {entity.role}": 1,
        f"type is {type}": 1,
        "entity": entity.probability,
        "entity, in sentences of the type": entity.probability * share,
        "words around the entity": entity.types[type],
        "entity, by the words around it": entity.probability * entity.types[type],
        "event": link.event.probability,
        "share of the type in its sentences": share,
        "its best sentence for the type": max(topics[Passage(text, number)][type] for number in entity.sentences),
        "words of the text, for other types": sum(whole.values()) - whole[ANY] - whole[type],
        "lead over the role's others": entity.probability - max((rival.probability for rival in rivals), default=0),
        "first sentence": min(entity.sentences),
    }


def _templates_with(entity: CandidateEntity, type: str, key: TextKey) -> set[int]:
    """Returns the numbers of the key templates of this type that hold the entity."""
    numbered = enumerate(key.templates)
    return {
        number for number, template in numbered if type in template.types and template.has(entity.role, entity.string)
    }


def _is_linked(link: LinkQuestion, key: TextKey) -> dict[str, bool]:
    return {ANY: bool(_templates_with(link.entity, link.event.type, key))} if link.event.type in key.types else {}


def _well_linked(event: CandidateEvent) -> list[CandidateEntity]:
    ranked = sorted(event.links, key=lambda entity: -event.links[entity])
    return [entity for entity in ranked[:_MOST_TO_SPLIT] if event.links[entity] >= _LEAST_LINK_TO_SPLIT]


def _are_apart(split: SplitQuestion, key: TextKey) -> dict[str, bool]:
    first_templates, second_templates = (
        _templates_with(entity, split.event.type, key) for entity in (split.pair.first, split.pair.second)
    )
    return {ANY: first_templates.isdisjoint(second_templates)} if first_templates and second_templates else {}


def _split_features(split: SplitQuestion) -> dict[str, float]:
    text, first, second = split.text, split.pair.first, split.pair.second
    earlier, later = sorted(entity.frames[0].instance.word for entity in (first, second))
    return {
        f"roles are {' and '.join(sorted((first.role, second.role)))}": 1,
        f"type is {split.event.type}": 1,
        "same role": first.role == second.role,
        "fewest sentences apart": min(
            abs(number - other_number) for number in first.sentences for other_number in second.sentences
        ),
        "sentences apart": text.sentence[later] - text.sentence[earlier],
        "words apart": later - earlier,
        "conjoined": text.head[later] == earlier and text.deprel[later] == "conj",
        "same governor": text.head[earlier] == text.head[later],
        "the later one's first sentence": max(min(first.sentences), min(second.sentences)),
        "most frames": max(len(first.frames), len(second.frames)),
        "fewest frames": min(len(first.frames), len(second.frames)),
        "links made": sum(split.event.links.values()),
        "sentences of the text": len(text.sentences),
    }
