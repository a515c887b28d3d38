"""Events: which types of template a text has (infer), which entities they have (link), and how many copies (split)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from corefio.extract.keys import Key
from corefio.extract.learners.stages import ANY, Stages
from corefio.extract.parsed_text import ParsedText
from corefio.extract.wrap_up.consolidation import Entity, Pair
from corefio.extract.wrap_up.topics import Passage, Topics

INFER, LINK, SPLIT, DEFAULT = "infer", "link", "split", "default"

_LEAST_PROBABILITY = 0.05
_LEAST_LINK_TO_SPLIT = 0.2
_MOST_TO_SPLIT = 12


@dataclass(eq=False)
class Event:
    """A template of one type that a text may have.

    `links` has the probability that an entity fills its role if the event is there; `apart`, that two such entities
    are in different templates of the type; `values`, that a closed role has a value.
    """

    text: ParsedText
    type: str
    probability: float = 0.0
    links: dict[Entity, float] = field(default_factory=dict)
    apart: dict[Pair, float] = field(default_factory=dict)
    values: dict[tuple[str, str], float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Link:
    event: Event
    entity: Entity

    @property
    def text(self) -> ParsedText:
        return self.event.text


@dataclass(frozen=True, slots=True)
class Split:
    event: Event
    pair: Pair

    @property
    def text(self) -> ParsedText:
        return self.event.text


def events(
    stages: Stages, texts: Sequence[ParsedText], entities: Mapping[ParsedText, Sequence[Entity]], topics: Topics
) -> list[Event]:
    """The events that the texts may report, with their links."""
    possible = [Event(text, type) for text in texts if len(text) for type in stages.domain.types]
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
    links = [Link(event, x) for event in likely for x in entities.get(event.text, ()) if x.role in roles[event.type]]
    answers = stages.decide(LINK, stages.judge, links, lambda each: _link_features(each, entities, topics), _is_linked)
    for link, answer in zip(links, answers, strict=True):
        link.event.links[link.entity] = answer[ANY]
    splits = [Split(event, Pair(*pair)) for event in likely for pair in combinations(_well_linked(event), 2)]
    answers = stages.decide(SPLIT, stages.judge, splits, _split_features, _are_apart)
    for split, answer in zip(splits, answers, strict=True):
        split.event.apart[split.pair] = answer[ANY]
    return likely


def _event_features(event: Event, entities: Sequence[Entity], topics: Topics) -> dict[str, float]:
    text, type = event.text, event.type
    whole, sentences = topics[Passage(text)], [topics[Passage(text, each)] for each in range(len(text.sentences))]
    own = sorted((each[type] for each in sentences), reverse=True)
    rivals = [label for label in whole if label not in (ANY, type)]
    features = {
        f"type is {type}": 1,
        "words of the text": whole[type],
        "words of the text, for any type": whole[ANY],
        "words of the text, for another type": max(map(whole.__getitem__, rivals), default=0),
        "best sentence": own[0],
        "three best sentences": sum(own[:3]),
        "first sentence": sentences[0][type],
        "first sentence, for any type": sentences[0][ANY],
        "best sentence, for any type": max(each[ANY] for each in sentences),
        "lead over other types": own[0] - max((each[rival] for each in sentences for rival in rivals), default=0),
        "sentences": len(sentences),
        "all entities": sum(entity.probability for entity in entities),
        "entities in its sentences": sum(entity.probability * _share(entity, type, topics) for entity in entities),
        "entities that suggest the type": sum(entity.probability * entity.types[type] for entity in entities),
        "best entity for the type": max((entity.probability * entity.types[type] for entity in entities), default=0),
    }
    return features | {f"best {entity.role}": entity.probability for entity in reversed(entities)}


def _share(entity: Entity, type: str, topics: Topics) -> float:
    """How much of what the entity's sentences suggest is this type."""
    sentences = [topics[Passage(entity.text, number)] for number in sorted(entity.sentences)]
    return sum(each[type] for each in sentences) / (1e-6 + sum(sum(each.values()) - each[ANY] for each in sentences))


def _link_features(link: Link, entities: Mapping[ParsedText, Sequence[Entity]], topics: Topics) -> dict[str, float]:
    text, type, entity = link.text, link.event.type, link.entity
    whole, share = topics[Passage(text)], _share(entity, type, topics)
    rivals = [each for each in entities[text][:40] if each.role == entity.role and each is not entity]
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
        "lead over the role's others": entity.probability - max((each.probability for each in rivals), default=0),
        "first sentence": min(entity.sentences),
    }


def _templates_with(entity: Entity, type: str, key: Key) -> set[int]:
    numbered = enumerate(key.templates)
    return {number for number, each in numbered if type in each.types and each.has(entity.role, entity.string)}


def _is_linked(link: Link, key: Key) -> dict[str, bool]:
    return {ANY: bool(_templates_with(link.entity, link.event.type, key))} if link.event.type in key.types else {}


def _well_linked(event: Event) -> list[Entity]:
    ranked = sorted(event.links, key=lambda entity: -event.links[entity])
    return [entity for entity in ranked[:_MOST_TO_SPLIT] if event.links[entity] >= _LEAST_LINK_TO_SPLIT]


def _are_apart(split: Split, key: Key) -> dict[str, bool]:
    one, other = (_templates_with(each, split.event.type, key) for each in (split.pair.one, split.pair.other))
    return {ANY: one.isdisjoint(other)} if one and other else {}


def _split_features(split: Split) -> dict[str, float]:
    text, one, other = split.text, split.pair.one, split.pair.other
    first, second = sorted(each.frames[0].instance.word for each in (one, other))
    return {
        f"roles are {' and '.join(sorted((one.role, other.role)))}": 1,
        f"type is {split.event.type}": 1,
        "same role": one.role == other.role,
        "fewest sentences apart": min(abs(a - b) for a in one.sentences for b in other.sentences),
        "sentences apart": text.sentence[second] - text.sentence[first],
        "words apart": second - first,
        "conjoined": text.head[second] == first and text.deprel[second] == "conj",
        "same governor": text.head[first] == text.head[second],
        "the later one's first sentence": max(min(one.sentences), min(other.sentences)),
        "most frames": max(len(one.frames), len(other.frames)),
        "fewest frames": min(len(one.frames), len(other.frames)),
        "links made": sum(split.event.links.values()),
        "sentences of the text": len(text.sentences),
    }
