"""Which earlier mentions each mention is compared with: a bounded number, so that cost grows in line with length."""

import numpy as np

from corefio.sdk import Form, Kind, Number, SemanticClass
from corefio_resolvers.ranker.arrays import Array, Occurrences, firsts, mixed, ranges
from corefio_resolvers.ranker.lexicon import HE, HEARER, SHE, SPEAKER, SPEAKERS, THEY
from corefio_resolvers.ranker.profiles import Profiles

_NEAR_PRONOUN = 22
_NEAR_DEFINITE = 14
_NEAR_OTHER = 5
_NEAR_GIVEN = 22


def candidate_pairs(profiles: Profiles) -> tuple[Array, Array]:
    """Anaphors in ascending order, and their candidate antecedents."""
    form, family, index = profiles["form"], profiles.family, profiles.index
    definite = form <= Form.DEMONSTRATIVE
    third_person = (profiles["kind"] == Kind.PRONOUN) & (profiles["person"] == 3)
    reach = np.select([third_person, definite | (family > 0)], [_NEAR_PRONOUN, _NEAR_DEFINITE], _NEAR_OTHER)
    if profiles.detection is None:
        # Given mentions are a third as many, and each is likelier to refer back.
        reach = np.maximum(reach, _NEAR_GIVEN)
    found = [ranges(np.maximum(index - reach, 0), index), *_sharing_words(profiles), *_of_fitting_kind(profiles)]
    keys = np.sort(np.concatenate([(anaphor << 32) + antecedent for anaphor, antecedent in found]))
    keys = keys[firsts(keys)]
    return keys >> 32, keys & 0xFFFFFFFF


def _matching(asked: Array, offered: Array, most: int) -> tuple[Array, Array]:
    """Each mention with the last few that offer the code that it asks for. Codes come in rows; 0 is none."""
    asked, offered = np.atleast_2d(asked), np.atleast_2d(offered)
    askers = asked.nonzero()[1]
    owners, antecedents = Occurrences(offered[offered != 0], offered.nonzero()[1]).before(
        asked[asked != 0], askers, most
    )
    return askers[owners], antecedents


def _sharing_words(profiles: Profiles) -> list[tuple[Array, Array]]:
    words, head, phrase = profiles.words, profiles.spans.head, profiles.family == 0
    meaning, aliases = words.meaning, profiles.aliases * phrase
    neighbour = meaning[head - 1] * (words.proper[head - 1] & (profiles.spans.start < head))
    keys = [
        (profiles.bare, 3),
        (profiles.core, 2),
        (profiles["acronym"], 2),
        (words.stem[head] * phrase, 3),
        (mixed(profiles.family, words.speaker[head]) * ~phrase, 3),
        (mixed(profiles.family, profiles.dialogue.quoted[head]) * ~phrase, 7),
    ]
    return [
        _matching(aliases, aliases, 6),
        _matching(aliases[0], neighbour, 2),
        _matching(profiles.voice_alias * (profiles.family == SPEAKER), profiles.aliases, 2),
        _matching(words.letters[head], profiles.initials, 2),
        _matching(profiles.initials, words.letters[head], 1),
        *(_matching(key, key, most) for key, most in keys),
    ]


def _of_fitting_kind(profiles: Profiles) -> list[tuple[Array, Array]]:
    words, head, family = profiles.words, profiles.spans.head, profiles.family
    kind, semantic_class = profiles["kind"], profiles["semantic_class"]
    definite = profiles["form"] <= Form.DEMONSTRATIVE
    plural = profiles["number"] == Number.PLURAL
    person = (semantic_class == SemanticClass.PERSON) & (family == 0) & ~plural
    talker = (family == SPEAKER) | (family == HEARER)
    he_or_she = (family == HE) | (family == SHE)
    name = kind == Kind.NAME
    return [
        _matching(he_or_she | talker, person, 5),
        _matching(he_or_she | talker | definite, name, 3),
        _matching(talker | (person & definite), talker, 4),
        _matching(talker | (person & definite), he_or_she, 2),
        _matching((family == THEY) | (family == SPEAKERS) | (plural & definite), plural & (family == 0), 5),
        _matching(semantic_class * definite, semantic_class * (family == 0), 4),
        _matching(semantic_class * definite, semantic_class * name, 2),
        _matching(words.sort[head] * definite, words.sort[head], 3),
        _matching(words.sort[head] * definite, words.sort[head] * name, 2),
        _matching(words.speaker[head] * (family == SPEAKER), profiles.speaker_names, 2),
        _matching(profiles.speaker_names, words.speaker[head] * (family == SPEAKER), 2),
    ]
