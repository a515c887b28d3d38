"""Rules for those who speak and are spoken to."""

from collections.abc import Iterator

from corefio.sdk import Mention, Number
from corefio_resolvers.sieve.entities import Entities, Link


def speakers(entities: Entities) -> Iterator[Link]:
    """One speaker's "I" is one person, and so are their "we" and their "you"."""
    participants = [each for each in entities.mentions if each.person < 3]
    yield from entities.matches(participants, lambda each: (_voice(entities, each), each.person, _is_speaker(each)))


def quoted_speaker(entities: Entities) -> Iterator[Link]:
    """The "I" of a quotation is whoever says it."""
    for mention in filter(_is_speaker, entities.mentions):
        speaker = entities.by_head.get(mention.quoted_speaker)
        if speaker and speaker.number != Number.PLURAL:
            yield mention, speaker


def addressee(entities: Entities) -> Iterator[Link]:
    """Where the corpus records two speakers, the "you" of one is the "I" of the other."""
    unquoted = [each for each in entities.mentions if each.speaker and not each.quotation]
    selves = {each.speaker: each for each in reversed(unquoted) if _is_speaker(each)}
    if len({each.speaker for each in unquoted}) == len(selves) == 2:
        other = dict(zip(selves, reversed(selves.values()), strict=True))
        yield from ((each, other[each.speaker]) for each in unquoted if each.person == 2)


def _is_speaker(mention: Mention) -> bool:
    return mention.person == 1 and mention.number == Number.SINGULAR


def _voice(entities: Entities, mention: Mention) -> object:
    """What the mentions of one speaker share."""
    if not mention.quotation:
        return mention.speaker
    speaker = entities.by_head.get(mention.quoted_speaker)
    return (mention.speaker, speaker.head_word) if speaker else mention.quotation
