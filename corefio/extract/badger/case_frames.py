"""Case frames: the phrases that definitions, or the tagger, propose for each role."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from corefio.extract.badger.constraints import (
    ORGANIZATION,
    PERSON,
    classes,
    constraints,
    tagger_features,
    vector_features,
)
from corefio.extract.badger.segments import Instance, instances
from corefio.extract.badger.trimming import Head, likely_spans
from corefio.extract.keys import Key
from corefio.extract.learners.crystal import Dictionary
from corefio.extract.learners.linear import Linear
from corefio.extract.learners.signatures import Signatures
from corefio.extract.learners.stages import ANY, Stages
from corefio.extract.parsed_text import ParsedText
from corefio.model import Span

HEADS, DEFINITIONS, TAGGER, VECTORS = "head words", "definitions", "tagger", "vectors"
STRINGS, TRIM = "strings", "trim"

_LEAST_EVIDENCE = 0.03
_LEAST_EVIDENCE_FOR_VECTORS = 0.008
_LEAST_SHARE_OF_SPAN = 0.1
_LEAST_PROBABILITY = 0.02


@dataclass(eq=False, slots=True)
class CaseFrame:
    """A phrase for a role. `sources` are the instances that propose it, each with the share that it gives this span."""

    text: ParsedText
    role: str
    span: Span
    string: str
    sources: dict[Instance, float] = field(default_factory=dict)
    string_counts: float = 0.0
    probability: float = 0.0

    @property
    def instance(self) -> Instance:
        """The instance that speaks most for the phrase."""
        return max(self.sources, key=lambda each: each.evidence[self.role] * self.sources[each])

    @property
    def weight(self) -> float:
        return sum(each.evidence[self.role] * share for each, share in self.sources.items())


def case_frames(stages: Stages, texts: Sequence[ParsedText]) -> list[CaseFrame]:
    """The case frames of the texts. Those of one role do not overlap."""
    found = [instance for text in texts for instance in instances(text, stages.domain.head_tags)]
    _weigh(stages, found)
    frames = _proposed(stages, found)
    counts = stages.decide(STRINGS, Signatures, frames, lambda each: [f"{each.role} '{each.string}'"], _is_right)
    for frame, count in zip(frames, counts, strict=True):
        frame.string_counts = count[ANY]
    evidence = {(each.text, each.word): each.evidence for each in found}
    trimmed = stages.decide(TRIM, stages.judge, frames, lambda each: _features(each, evidence), _is_right)
    for frame, answer in zip(frames, trimmed, strict=True):
        frame.probability = answer[ANY]
    return list(_without_overlaps(frames))


def _weigh(stages: Stages, found: Sequence[Instance]) -> None:
    """Give each instance its evidence for each role."""
    roles = stages.domain.roles

    def answers(instance: Instance, key: Key) -> dict[str, bool]:
        """A text with no templates may well report such events, out of the task's scope, so it teaches nothing."""
        filled = key.fills.get(instance.referent, ())
        return {role: role in filled for role in roles} if key.templates else {}

    counts = stages.decide(HEADS, Signatures, found, lambda each: [each.text.lemma[each.referent]], answers, roles)
    for instance, count in zip(found, counts, strict=True):
        instance.head_counts = count
    if stages.settings.dictionary == "two":
        named = [{PERSON, ORGANIZATION}.intersection(classes(each.text, each.referent)) for each in found]
        definitions = [dict.fromkeys(roles, 0.5 * bool(each)) for each in named]
    else:
        definitions = stages.decide(DEFINITIONS, Dictionary, found, constraints, answers, roles)
    tags = stages.decide(TAGGER, Linear, found, tagger_features, answers, roles) if stages.is_statistical else None
    for instance, definition, evidence in zip(found, definitions, tags or definitions, strict=True):
        instance.definition, instance.evidence = definition, evidence
    if stages.settings.encoder:
        possible = [each for each in found if max(each.evidence.values()) >= _LEAST_EVIDENCE_FOR_VECTORS]
        revised = stages.decide(VECTORS, Linear, possible, vector_features, answers, roles)
        for instance, evidence in zip(possible, revised, strict=True):
            instance.evidence = evidence


def _proposed(stages: Stages, found: Sequence[Instance]) -> list[CaseFrame]:
    """A frame for each likely span of each likely instance."""
    likely = [(each, role) for each in found for role, weight in each.evidence.items() if weight >= _LEAST_EVIDENCE]
    heads: dict[Head, list[str]] = {}
    for instance, role in likely:
        heads.setdefault((instance.text, instance.referent), []).append(role)
    spans = likely_spans(stages, heads)
    frames: dict[tuple[ParsedText, str, Span], CaseFrame] = {}
    for instance, role in likely:
        text = instance.text
        own = spans[(text, instance.referent), role]
        least = max(own.values()) * min(1, max(_LEAST_SHARE_OF_SPAN, _LEAST_EVIDENCE / instance.evidence[role]))
        for span, share in own.items():
            if share >= least and (string := text.string(span)):
                frames.setdefault((text, role, span), CaseFrame(text, role, span, string)).sources[instance] = share
    return list(frames.values())


def _is_right(frame: CaseFrame, key: Key) -> dict[str, bool]:
    return {ANY: key.has(frame.role, frame.string)} if key.templates else {}


def _features(frame: CaseFrame, evidence: Mapping[tuple[ParsedText, int], Mapping[str, float]]) -> dict[str, float]:
    text, role, instance, (start, end) = frame.text, frame.role, frame.instance, frame.span

    def most(words: range, roles: Sequence[str]) -> float:
        weights = (evidence.get((text, word)) for word in words if word != instance.word)
        return max((each[role] for each in weights if each for role in roles), default=0)

    others = [each for each in instance.evidence if each != role]
    return {
        f"role is {role}": 1,
        "weight": frame.weight,
        "evidence": instance.evidence[role],
        "definition": max(each.definition[role] for each in frame.sources),
        "share of its head's spans": frame.sources[instance],
        "string fills the role elsewhere": frame.string_counts,
        "head fills the role elsewhere": instance.head_counts[role],
        "evidence for another role": max(map(instance.evidence.__getitem__, others), default=0),
        "evidence of its other words": most(range(start, end), [role]),
        "evidence of its other words for another role": most(range(start, end), others),
        "evidence just before": most(range(start - 2, start), [role]),
        "evidence just after": most(range(end, end + 3), [role]),
        "words": end - start,
        "is a whole name": text.named_entity.get(instance.referent, (None, None))[1] == frame.span,
        "head is a proper noun": text.upos[instance.referent] == "PROPN",
    }


def _without_overlaps(frames: Sequence[CaseFrame]) -> Iterator[CaseFrame]:
    taken: set[tuple[ParsedText, str, int]] = set()
    for frame in sorted(frames, key=lambda each: (-each.probability, -each.weight)):
        words = [(frame.text, frame.role, word) for word in range(*frame.span)]
        if frame.probability >= _LEAST_PROBABILITY and taken.isdisjoint(words):
            taken.update(words)
            yield frame
