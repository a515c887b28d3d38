"""The relations whose instances are hyperedges. The paper names the kinds of relation; this list is our own."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from corefio.sdk import FEATURES, Form, Gender, Kind, Mentions, Number, Pairs, Role
from corefio_resolvers._arrays import Booleans, Integers

VERSION = 1
FEATURES_USED = (
    "agrees",
    "alias",
    "anaphor_adds_modifiers",
    "apposition",
    "closer_that_agree",
    "closer_with_same_head",
    "nested",
    "predication",
    "same_governor",
    "same_head",
    "same_speaker",
    "sentence_distance",
    "speaker_of_pronoun",
)
DISTANCES = ("0", "1", "2", "3 or 4", "5 or more")
"""Bands of distance between two mentions, counted in sentences or in closer candidates."""

_BAND_STARTS = (1, 2, 3, 5)


def _same(attribute: str, *forms: Form) -> Callable[[Mentions], Integers]:
    """Returns a relation that groups the mentions of these forms by an attribute."""

    def keys(mentions: Mentions) -> Integers:
        is_chosen = np.isin(mentions.array("form"), forms)
        return np.where(is_chosen, mentions.array(attribute), 0)

    return keys


def _participant(person: int, *numbers: Number) -> Callable[[Mentions], Integers]:
    """Returns a relation that groups the pronouns of one speaker. Quoted pronouns form a group of their own."""

    def keys(mentions: Mentions) -> Integers:
        is_chosen = (mentions.array("person") == person) & np.isin(mentions.array("number"), numbers)
        voice = 2 * mentions.array("speaker") + np.where(mentions.array("quotation") > 0, 2, 1)
        return np.where(is_chosen, voice, 0)

    return keys


def _gendered_pronoun(mentions: Mentions) -> Integers:
    gender = mentions.array("gender")
    is_third = (mentions.array("kind") == Kind.PRONOUN) & (mentions.array("person") == 3)
    return np.where(is_third & (gender <= Gender.FEMININE), gender, 0)


GROUP_RELATIONS: Mapping[str, Callable[[Mentions], Integers]] = {
    "same_name": _same("name", Form.NAME),
    "same_last_name": _same("head_word", Form.NAME),
    "same_string": _same("string", Form.NAME, Form.DEFINITE, Form.DEMONSTRATIVE, Form.BARE),
    "same_definite_head": _same("head_word", Form.DEFINITE, Form.DEMONSTRATIVE),
    "speaker_i": _participant(1, Number.SINGULAR),
    "speaker_we": _participant(1, Number.PLURAL, Number.UNKNOWN),
    "speaker_you": _participant(2, *Number),
    "he_or_she": _gendered_pronoun,
}
"""Each relation gives every mention a key. The mentions that share a key other than 0 form one hyperedge."""


def pair_relations(pairs: Pairs) -> dict[str, tuple[Booleans, Integers]]:
    """Returns, for each binary relation, which pairs it holds for and the index of their band in `DISTANCES`."""
    value: dict[str, Any] = {name: FEATURES[name](pairs) for name in FEATURES_USED}
    antecedent_kind, anaphor_kind = pairs.both("kind")
    is_apart = ~value["nested"]
    is_bound = value["same_governor"] & (pairs.of_anaphor("form") != Form.REFLEXIVE_PRONOUN)
    is_third = pairs.of_anaphor("person") == 3
    agrees = value["agrees"] & is_apart & ~is_bound & (anaphor_kind == Kind.PRONOUN) & is_third
    is_pronoun, is_subject = antecedent_kind == Kind.PRONOUN, pairs.of_antecedent("role") == Role.SUBJECT
    same_head = value["same_head"] & value["agrees"] & is_apart & (anaphor_kind != Kind.PRONOUN)
    adds_modifiers = value["anaphor_adds_modifiers"] > 0
    by_agreement = np.digitize(value["closer_that_agree"] + value["sentence_distance"] // 2, _BAND_STARTS)
    by_head = np.digitize(value["closer_with_same_head"], _BAND_STARTS)
    by_sentence = np.digitize(value["sentence_distance"], _BAND_STARTS)
    return {
        "agreement_with_pronoun": (agrees & is_pronoun, by_agreement),
        "agreement_with_subject": (agrees & ~is_pronoun & is_subject, by_agreement),
        "agreement": (agrees & ~is_pronoun & ~is_subject, by_agreement),
        "same_participant": (value["agrees"] & ~is_third & value["same_speaker"], by_agreement),
        "same_head": (same_head & ~adds_modifiers, by_head),
        "same_head_other_modifiers": (same_head & adds_modifiers, by_head),
        "alias": (value["alias"] & ~value["same_head"] & is_apart, by_sentence),
        "apposition": (value["apposition"], by_sentence),
        "predication": (value["predication"], by_sentence),
        "quoted_speaker": (value["speaker_of_pronoun"], by_sentence),
    }


PAIR_RELATIONS = (
    "agreement_with_pronoun",
    "agreement_with_subject",
    "agreement",
    "same_participant",
    "same_head",
    "same_head_other_modifiers",
    "alias",
    "apposition",
    "predication",
    "quoted_speaker",
)
