"""The entities as they grow."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from corefio.sdk import Mention, Mentions, Number

Link = tuple[Mention, Mention]
"""An anaphor and its antecedent."""

_CANDIDATES_TRIED = 8


class Entity:
    """A group of mentions, and what they say of it together."""

    __slots__ = ("gender", "members", "modifiers", "number")

    def __init__(self, mention: Mention) -> None:
        self.members = [mention]
        self.number: int = mention.number
        self.gender: int = mention.gender
        self.modifiers = set(mention.modifiers)

    def agrees_with(self, other: "Entity") -> bool:
        number = self.number & other.number
        return bool(number == Number.PLURAL or (number and self.gender & other.gender))


class Entities:
    """The entities, at first one for each mention. `given` says that the mentions are gold."""

    def __init__(self, mentions: Mentions, reach: int) -> None:
        self.syntax = mentions.syntax
        self.given = mentions.given
        self.reach = reach
        self.mentions = [each for each in mentions if mentions.given or not each.is_expletive]
        self.phrases = [each for each in self.mentions if not each.is_pronoun]
        self.of = {mention: Entity(mention) for mention in self.mentions}
        self.by_head = {mention.head: mention for mention in self.mentions if mention.end > mention.start}
        self._anaphors: set[Mention] = set()

    def merge(self, anaphor: Mention, antecedent: Mention) -> bool:
        """Join the two mentions' entities, and say whether they were apart."""
        self._anaphors.add(anaphor)
        kept, gone = self.of[anaphor], self.of[antecedent]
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

    def groups(self) -> list[list[Mention]]:
        return [entity.members for entity in dict.fromkeys(self.of.values())]

    def matches(
        self,
        mentions: Iterable[Mention],
        key: Callable[[Mention], Hashable],
        fits: Callable[[Mention, Mention], bool] = lambda anaphor, antecedent: True,
    ) -> Iterator[Link]:
        """Each mention that has no antecedent yet, with the latest one that has its key and fits it."""
        earlier: defaultdict[Hashable, list[Mention]] = defaultdict(list)
        for mention in mentions:
            alike = earlier[key(mention)]
            for antecedent in () if mention in self._anaphors else alike[: -_CANDIDATES_TRIED - 1 : -1]:
                if not antecedent.contains(mention) and fits(mention, antecedent):
                    yield mention, antecedent
                    break
            alike.append(mention)
