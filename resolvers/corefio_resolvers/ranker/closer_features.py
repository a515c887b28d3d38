"""What is measured only on the pairs that survive the first pass, of anaphors `i` and antecedents `j`."""

import numpy as np

from corefio.sdk import Form, Kind, Number, Role, SemanticClass
from corefio_resolvers.ranker.arrays import Array, Occurrences, among, mixed, running
from corefio_resolvers.ranker.comparing import alike_between, between, beyond, both, same, shared
from corefio_resolvers.ranker.lexicon import HE, HEARER, IT, SHE, SPEAKER, THEY
from corefio_resolvers.ranker.measurements import Features, Graded
from corefio_resolvers.ranker.profiles import Profiles


def closer_features(profiles: Profiles, i: Array, j: Array) -> Features:
    groups = (_kinds, _modifiers, _context, _rivals)
    return {name: values for group in groups for name, values in group(profiles, i, j).items()}


def _kinds(profiles: Profiles, i: Array, j: Array) -> Features:
    """The symbols say this too, but training drops some of those at random."""
    words, head, form, family = profiles.words, profiles.spans.head, profiles["form"], profiles.family
    kinds = {
        "a name": form == Form.NAME,
        "definite": form == Form.DEFINITE,
        "demonstrative": (form == Form.DEMONSTRATIVE) | (form == Form.DEMONSTRATIVE_PRONOUN),
        "indefinite": (form == Form.INDEFINITE) | (form == Form.BARE),
        "a clause": form == Form.OTHER,
        "a pronoun": form >= Form.PERSONAL_PRONOUN,
        "I": family == SPEAKER,
        "you": family == HEARER,
        "he or she": (family == HE) | (family == SHE),
        "it": family == IT,
        "they": family == THEY,
        "plural": profiles["number"] == Number.PLURAL,
        "a person": (profiles["semantic_class"] == SemanticClass.PERSON) & (family == 0),
        "a group": among(words.sort[head], "group organisation"),
        "a subject": profiles["role"] == Role.SUBJECT,
        "a predicate": profiles["role"] == Role.PREDICATE,
        "another's name": np.isin(head, words.other_name),
        "a modifier": profiles.modifying,
    }
    return {
        f"{side} is {name}": flags[at]
        for name, flags in kinds.items()
        for side, at in (("anaphor", i), ("antecedent", j))
    }


def _rivals(profiles: Profiles, i: Array, j: Array) -> Features:
    """What stands between the two that the anaphor could take instead."""
    words, head, lemma = profiles.words, profiles.spans.head, profiles.lemma
    fresh = ~profiles.definite & ~profiles.modifying
    verbs = running(among(words.upos, "VERB") | among(words.relation, "cop"))
    role = fresh & (among(words.word[words.preposition[head]], "as") | among(words.relation[head], "xcomp vocative"))
    number = profiles["number"]
    likely = (profiles["person"] == 3) & (profiles["form"] != Form.OTHER) & ~profiles.modifying
    if profiles.detection is not None:
        likely &= profiles.detection > -1

    def alike(column: Array, flags: Array) -> Array:
        return Occurrences(column[flags], profiles.index[flags]).count(column[i], j + 1, i)

    return {
        "indefinites between with the anaphor's head": Graded(alike(lemma, fresh), (1, 2)),
        "definites between with the anaphor's head": Graded(alike(lemma, profiles.definite), (1, 2)),
        "likely mentions between that agree": Graded(alike(number, likely), (1, 2, 3, 5)),
        "subjects between that agree": Graded(alike(number, likely & (profiles["role"] == Role.SUBJECT)), (1, 2)),
        "mentions between of the anaphor's field": Graded(alike(words.sort[head], words.sort[head] > 0), (1, 3)),
        "roles between": Graded(between(role, i, j), (1,)),
        "verbs between": Graded(verbs[head[i]] - verbs[head[j] + 1], (1, 2, 3, 5)),
        "antecedent is higher": words.depth[head[j]] < words.depth[head[i]],
    }


def _modifiers(profiles: Profiles, i: Array, j: Array) -> Features:
    features: Features = {}
    anaphor, antecedent = both(profiles.all_words, i, j)
    for name in ("modifiers", "complements", "numbers", "names"):
        own, other = both(getattr(profiles, name), i, j)
        features[f"{name} in common"] = shared(own, other) > 0
        features[f"{name} only in the anaphor"] = beyond(own, antecedent) > 0
        features[f"{name} only in the antecedent"] = beyond(other, anaphor) > 0
    words, determiner = profiles.words, profiles.determiner
    features["same determiner"] = words.word[determiner][i] == words.word[determiner][j]
    owner = words.owner[profiles.spans.head]
    features["same owner's word"] = same(words.lemma[owner], i, j)
    features["same possessor"] = same(words.family[determiner], i, j)
    features["same capitals"] = same(words.shape[profiles.spans.head] + 1, i, j)
    return features


def _context(profiles: Profiles, i: Array, j: Array) -> Features:
    words, spans, head = profiles.words, profiles.spans, profiles.spans.head
    parent = words.parent[head]
    around_anaphor, around_antecedent = both(profiles.sentence_words, i, j)
    same_text, _ = alike_between(profiles.bare, i, j)
    return {
        "words in common around them": Graded(shared(around_anaphor, around_antecedent), (1, 2, 3)),
        "anaphor's words around the antecedent": shared(profiles.modifiers.take(i, axis=1), around_antecedent) > 0,
        "same word before": same(words.word[spans.start - 1], i, j),
        "same word after": same(words.word[spans.end], i, j),
        "same preposition": same(words.word[words.preposition[head]], i, j),
        "same governing word's field": same(words.field[parent], i, j),
        "anaphor names the antecedent's governor": words.stem[head][i] == words.stem[parent][j],
        "antecedent names the anaphor's governor": words.stem[head][j] == words.stem[parent][i],
        "same first word": same(words.word[spans.start], i, j),
        "same role": same(profiles["role"] + 1, i, j),
        "same governing word and relation": same(mixed(words.lemma[parent], words.relation[head]), i, j),
        "antecedent's clause governs": words.parent[parent][i] == parent[j],
        "anaphor's clause governs": words.parent[parent][j] == parent[i],
        "mentions between with the anaphor's words": Graded(same_text, (1, 2)),
        "names between": Graded(between(profiles["kind"] == Kind.NAME, i, j), (1, 2, 4)),
        "persons between": Graded(
            between((profiles["semantic_class"] == SemanticClass.PERSON) & (profiles.family == 0), i, j), (1, 2, 4)
        ),
    }
