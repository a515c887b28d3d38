"""The stages in their order, which is the same in training and in filling."""

from collections.abc import Sequence

from corefio.extract.badger.case_frames import case_frames
from corefio.extract.learners.stages import Stages
from corefio.extract.parsed_text import ParsedText
from corefio.extract.wrap_up.consolidation import entities
from corefio.extract.wrap_up.defaults import add_defaults
from corefio.extract.wrap_up.events import Event, events
from corefio.extract.wrap_up.filtering import filtered
from corefio.extract.wrap_up.topics import topics


def likely_events(stages: Stages, texts: Sequence[ParsedText]) -> dict[ParsedText, list[Event]]:
    """The events that each text may report, with the probabilities of all their parts."""
    consolidated = entities(stages, case_frames(stages, texts))
    suggested = topics(stages, texts)
    found = events(stages, texts, filtered(stages, consolidated, suggested), suggested)
    add_defaults(stages, found)
    by_text: dict[ParsedText, list[Event]] = {text: [] for text in texts}
    for event in found:
        by_text[event.text].append(event)
    return by_text
