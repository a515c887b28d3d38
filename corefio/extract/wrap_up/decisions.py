"""From the probabilities of the stages to templates, by thresholds that are set on the training texts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from corefio.extract.keys import Key
from corefio.extract.parsed_text import ParsedText
from corefio.extract.scoring import TemplateScore, score_templates
from corefio.extract.wrap_up.consolidation import Entity, Pair
from corefio.extract.wrap_up.events import Event
from corefio.model import Filler, Phrase, Template
from corefio.scoring.results import Result

_TRIED = {"fill": (0.17, 0.21, 0.25, 0.29, 0.33, 0.38), "template": (0.2, 0.3, 0.4, 0.5), "split": (0.5, 0.65, 1.0)}


class Thresholds(Result):
    """The least probabilities at which something is written. In theory, what is right half as often as F1 raises it."""

    fill: float = 0.25
    """For a fill: that of its template times that of its link."""
    template: float = 0.3
    """For a template's type, to which each fill adds what it has above its own threshold."""
    split: float = 0.65
    """For two entities to start a copy of their template each."""


class Filled(NamedTuple):
    """A template that is to be written."""

    event: Event
    entities: list[Entity]
    values: list[tuple[str, str]]

    def template(self, roles: Sequence[str]) -> Template:
        """The template with all these roles. Each entity is listed once, by one string."""
        fillers: dict[str, list[Filler]] = {role: [] for role in roles}
        for entity in sorted(self.entities, key=lambda each: each.frames[0].span):
            fillers[entity.role].append(Filler((entity.phrase,)))
        for role, value in self.values:
            fillers[role].append(Filler((Phrase(value),)))
        return Template(self.event.type, {role: tuple(own) for role, own in fillers.items()})


def filled(events: Sequence[Event], thresholds: Thresholds, copies: int) -> Iterator[Filled]:
    """The templates of one text's events, the surest first."""
    for event in sorted(events, key=lambda each: -each.probability):
        margins = {each: event.probability * link - thresholds.fill for each, link in event.links.items()}
        entities = sorted((each for each in margins if margins[each] >= 0), key=lambda each: -margins[each])
        if event.probability + sum(map(margins.__getitem__, entities)) >= thresholds.template:
            values = [value for value, share in event.values.items() if event.probability * share >= thresholds.fill]
            yield from (Filled(event, own, values) for own in _copies(event, entities, thresholds.split, copies))


def _copies(event: Event, entities: list[Entity], threshold: float, most: int) -> list[list[Entity]]:
    """Entities that are apart from each other start a copy each. Any other is shared by those it is not apart from."""

    def apart(one: Entity, other: Entity) -> float:
        return event.apart.get(Pair(one, other), event.apart.get(Pair(other, one), 0))

    seeds: list[Entity] = []
    for entity in entities:
        if len(seeds) < most and all(apart(seed, entity) > threshold for seed in seeds):
            seeds.append(entity)
    if len(seeds) < 2:
        return [entities]
    limits = {each: max(1 - threshold, min(apart(seed, each) for seed in seeds)) for each in entities}
    return [[each for each in entities if apart(seed, each) <= limits[each]] for seed in seeds]


def tuned(
    events: Mapping[ParsedText, Sequence[Event]], keys: Sequence[Key], roles: Mapping[str, Sequence[str]], copies: int
) -> tuple[Thresholds, TemplateScore]:
    """The thresholds that do best on these texts, each set in turn, and their score."""

    def score(thresholds: Thresholds) -> TemplateScore:
        responses = (filled(events[key.text], thresholds, copies) for key in keys)
        templates = ([each.template(roles[each.event.type]) for each in own] for own in responses)
        return score_templates(zip((key.originals for key in keys), templates, strict=True))

    best = Thresholds(), score(Thresholds())
    for name, values in _TRIED.items():
        others = [best[0].model_copy(update={name: value}) for value in values if value != getattr(best[0], name)]
        best = max([best, *((each, score(each)) for each in others)], key=lambda each: each[1].f1)
    return best
