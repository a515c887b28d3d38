"""Finds the name that each mention of a chain surely refers to, by the probabilities that the resolver gave."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from corefio.language.names.candidates import Name
from corefio.language.names.columns import Columns
from corefio.language.names.ranking import best_name, name_key
from corefio.model import Markable
from corefio.sdk.predictions import CONFIDENCE, NAME_PROBABILITIES

_PREFERENCE_FOR_PROPER_NAME = 0.15
_ENTRY = re.compile(r"(-?\d+):(\d(?:\.\d+)?)")


def sure_names(
    mentions: Sequence[Markable], names: Sequence[Name], min_confidence: float, columns: Columns
) -> Iterator[tuple[Markable, Name]]:
    """Yields each mention that surely refers to one of the chain's names, with that name.

    `neural` gives the probability that a mention and a name corefer. The likeliest name is chosen, or a proper name
    that is nearly as likely. With any other resolver, every link between the mention and the name must be sure.
    """
    best = best_name(names, columns)
    by_mention: dict[str, list[Name]] = defaultdict(list)
    for name in names:
        by_mention[name.mention.id].append(name)
    by_start = {name.mention.spans[0].start: name for name in names}

    @cache
    def fullest_form(key: tuple[str, ...]) -> Name | None:
        return best if best and best.is_proper and set(key) < set(name_key(best, columns)) else None

    for run in _sure_runs(mentions, min_confidence):
        names_in_run = [name for mention in run for name in by_mention[mention.id]]
        nearby = best if names_in_run == names else best_name(names_in_run, columns)
        for mention in run:
            chosen = nearby
            if min_confidence and NAME_PROBABILITIES in mention.attributes and not (nearby and nearby.is_predicate):
                chosen = _likeliest_name(mention, by_start, min_confidence)
            if chosen:
                yield mention, (chosen.is_proper and fullest_form(name_key(chosen, columns))) or chosen


def has_probabilities(mention: Markable) -> bool:
    """Returns whether a resolver said how sure it is of the mention. Otherwise no `min_confidence` affects it."""
    return CONFIDENCE in mention.attributes or NAME_PROBABILITIES in mention.attributes


def confidence(mention: Markable) -> float | None:
    """Returns the resolver's confidence in the mention, if it gave one. A corpus may use the attribute differently."""
    try:
        return float(mention.attributes[CONFIDENCE])
    except (KeyError, ValueError):
        return None


def _likeliest_name(mention: Markable, by_start: Mapping[int, Name], min_confidence: float) -> Name | None:
    """Returns the likeliest of the names that the resolver lists for the mention. A proper name has a head start."""
    scores = {}
    for distance, probability in _ENTRY.findall(mention.attributes[NAME_PROBABILITIES]):
        name = by_start.get(mention.spans[0].start - int(distance))
        if name and float(probability) >= min_confidence:
            scores[name] = float(probability) + (_PREFERENCE_FOR_PROPER_NAME if name.is_proper else 0)
    return max(scores, key=scores.__getitem__, default=None)


def _sure_runs(mentions: Sequence[Markable], min_confidence: float) -> list[list[Markable]]:
    """Cuts the chain before each doubtful link. A link with no confidence, such as an annotator's, counts as sure."""
    runs: list[list[Markable]] = []
    for mention in mentions:
        value = confidence(mention)
        if not runs or (value is not None and value < min_confidence):
            runs.append([])
        runs[-1].append(mention)
    return runs
