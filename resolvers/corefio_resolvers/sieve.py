"""Ordered rules, the most precise first, each building on the entities that the earlier ones made.

After the idea of Stanford's multi-pass sieve; the rules are our own. It needs no training.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from corefio import Document, sdk
from corefio.sdk import Form, Mention, Mentions, Role

Link = tuple[Mention, Mention]
"""An anaphor and its antecedent."""

_CANDIDATES_TRIED = 8
_MENTIONS_BACK = 60
_SALIENCE_OF_ROLE = {
    Role.SUBJECT: 3.0,
    Role.OBJECT: 1.6,
    Role.POSSESSOR: 1.6,
    Role.OBLIQUE: 0.4,
    Role.PREDICATE: 0.4,
    Role.MODIFIER: -3.0,
    Role.APPOSITIVE: -3,
}


class Entity:
    """A growing group of mentions, and what they say of it together."""

    __slots__ = ("gender", "members", "modifiers", "number")

    def __init__(self, mention: Mention) -> None:
        self.members = [mention]
        self.number: int = mention.number
        self.gender: int = mention.gender
        self.modifiers = set(mention.modifiers)


class Entities:
    def __init__(self, mentions: Mentions, reach: int) -> None:
        self.syntax = mentions.syntax
        self.given = mentions.given
        self.reach = reach
        self.mentions = [each for each in mentions if mentions.given or not each.is_expletive]
        self.of = {mention: Entity(mention) for mention in self.mentions}

    def merge(self, one: Mention, other: Mention) -> bool:
        kept, gone = self.of[one], self.of[other]
        if kept is gone:
            return False
        if len(kept.members) < len(gone.members):
            kept, gone = gone, kept
        kept.members += gone.members
        kept.modifiers |= gone.modifiers
        kept.number = kept.number & gone.number or kept.number
        kept.gender = kept.gender & gone.gender or kept.gender
        for member in gone.members:
            self.of[member] = kept
        return True


def _by_key(
    mentions: Iterable[Mention], key: Callable[[Mention], Hashable], fits: Callable[[Mention, Mention], bool]
) -> Iterator[Link]:
    """Each mention with the latest one that has its key and fits it."""
    earlier: defaultdict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        alike = earlier[key(mention)]
        for antecedent in alike[: -_CANDIDATES_TRIED - 1 : -1]:
            if not antecedent.contains(mention) and fits(mention, antecedent):
                yield mention, antecedent
                break
        alike.append(mention)


def speakers(entities: Entities) -> Iterator[Link]:
    participants = [each for each in entities.mentions if each.person < 3]
    yield from _by_key(
        participants, lambda m: (m.speaker, m.quotation, m.person, m.number if m.person == 1 else 0), lambda a, b: True
    )


def same_string(entities: Entities) -> Iterator[Link]:
    phrases = [each for each in entities.mentions if not each.is_pronoun]
    yield from _by_key(phrases, lambda m: m.string, lambda a, b: entities.given or a.form <= Form.DEMONSTRATIVE)


RULES = {"speakers": speakers, "same_string": same_string}


class Sieve(sdk.Resolver):
    """Ordered high-precision rules; needs no training."""

    def resolve(self, document: Document, mentions: Mentions) -> sdk.Groups:
        entities = Entities(mentions, 3)
        for rule in RULES.values():
            for link in rule(entities):
                entities.merge(*link)
        return [entity.members for entity in dict.fromkeys(entities.of.values()) if len(entity.members) > 1]
