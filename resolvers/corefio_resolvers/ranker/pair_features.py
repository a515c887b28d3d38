"""What is measured on a pair of mentions. Throughout, `i` holds anaphors and `j` their candidate antecedents."""

import numpy as np

from corefio.sdk import Kind, Role, SemanticClass
from corefio_resolvers.ranker.arrays import Array, mixed, running
from corefio_resolvers.ranker.lexicon import HEARER, SPEAKER
from corefio_resolvers.ranker.measurements import Features, Graded
from corefio_resolvers.ranker.profiles import Profiles

_FEW = (1, 2, 3, 5)


def first_features(profiles: Profiles, i: Array, j: Array) -> Features:
    """For every pair."""
    groups = (_distance, _wording, _agreement, _structure, _talk)
    return {name: values for group in groups for name, values in group(profiles, i, j).items()}


def closer_features(profiles: Profiles, i: Array, j: Array) -> Features:
    """For the pairs that survive the first pass."""
    return _modifiers(profiles, i, j) | _context(profiles, i, j)


def same(column: Array, i: Array, j: Array) -> Array:
    """Equal, and not blank."""
    own = column[i]
    equal: Array = (own == column[j]) & (own != 0)
    return equal


def shared(one: Array, other: Array) -> Array:
    """How many words two signatures have in common. It may be too many, but never too few."""
    counts: Array = np.minimum(*np.bitwise_count(one & other))
    return counts


def _both(signatures: Array, i: Array, j: Array) -> tuple[Array, Array]:
    return signatures.take(i, axis=1), signatures.take(j, axis=1)


def _beyond(one: Array, other: Array) -> Array:
    """How many words of one signature the other lacks."""
    counts: Array = np.maximum(*np.bitwise_count(one & ~other))
    return counts


def _between(flags: Array, i: Array, j: Array) -> Array:
    sums = running(flags)
    counts: Array = sums[i] - sums[1:][j]
    return counts


def _alike_between(column: Array, i: Array, j: Array) -> tuple[Array, Array]:
    """How many mentions between the two have the anaphor's value, and how many the antecedent's."""
    order = np.argsort(column, kind="stable")
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    equal = column[i] == column[j]
    previous, following = np.full(len(order), -1), np.full(len(order), len(order))
    linked = column[order[1:]] == column[order[:-1]]
    previous[order[1:][linked]], following[order[:-1][linked]] = order[:-1][linked], order[1:][linked]
    steps = rank[i] - rank[j] - 1
    return np.where(equal, steps, previous[i] > j), np.where(equal, steps, following[j] < i)


def _distance(profiles: Profiles, i: Array, j: Array) -> Features:
    words, spans = profiles.words, profiles.spans
    sentence = words.sentence[spans.head]
    like_anaphor, like_antecedent = _alike_between(profiles.lemma, i, j)
    agreeing, _ = _alike_between(mixed(profiles["number"], profiles["person"]), i, j)
    return {
        "sentences apart": Graded(sentence[i] - sentence[j], (1, 2, 3, 4, 6, 10, 20)),
        "mentions apart": Graded(i - j, (2, 3, 4, 6, 9, 14, 24, 60)),
        "words apart": Graded(spans.start[i] - spans.end[j], (1, 2, 3, 5, 9, 16, 30, 60, 120, 255)),
        "mentions between with the anaphor's head": Graded(like_anaphor, _FEW),
        "mentions between with the antecedent's head": Graded(like_antecedent, (1,)),
        "mentions between of the anaphor's number": Graded(agreeing, _FEW),
        "subjects between": Graded(_between(profiles["role"] == Role.SUBJECT, i, j), (1, 2, 3)),
    }


def _wording(profiles: Profiles, i: Array, j: Array) -> Features:
    words, head = profiles.words, profiles.spans.head
    phrase = profiles.family == 0
    anaphor, antecedent = _both(profiles.all_words, i, j)
    anaphor_head, antecedent_head = _both(profiles.head_words, i, j)
    anaphor_apposed, antecedent_apposed = _both(profiles.apposed, i, j)
    return {
        "same text": same(profiles.text, i, j),
        "same content words": same(profiles.bare * phrase, i, j),
        "same words up to the head": same(profiles.core * phrase, i, j),
        "same head word": same(words.word[head] * phrase, i, j),
        "same head lemma": same(profiles.lemma * phrase, i, j),
        "same head or a synonym": same(words.meaning[head] * phrase, i, j),
        "same start of head": same(words.stem[head] * phrase, i, j),
        "same pronoun": same(profiles.family, i, j),
        "same name": same(profiles["name"], i, j),
        "same last name": same(words.lemma[profiles.last_name] * (profiles["kind"] == Kind.NAME), i, j),
        "same first name": same(profiles["first_name"], i, j),
        "same initials": same(profiles["acronym"], i, j),
        "words in common": Graded(shared(anaphor, antecedent), (1, 2, 3)),
        "words only in the anaphor": Graded(_beyond(anaphor, antecedent), (1, 2, 4)),
        "words only in the antecedent": Graded(_beyond(antecedent, anaphor), (1, 2, 4)),
        "anaphor's head in the antecedent": shared(anaphor_head, antecedent) > 0,
        "antecedent's head in the anaphor": shared(antecedent_head, anaphor) > 0,
        "head matches an appositive": shared(anaphor_head, antecedent_apposed)
        + shared(antecedent_head, anaphor_apposed)
        > 0,
    }


def _agreement(profiles: Profiles, i: Array, j: Array) -> Features:
    number, gender, semantic_class = (
        profiles[name].astype(np.uint8) for name in ("number", "gender", "semantic_class")
    )
    known = semantic_class != SemanticClass.UNKNOWN
    return {
        "same number": number[i] == number[j],
        "numbers clash": number[i] & number[j] == 0,
        "same gender": gender[i] == gender[j],
        "genders clash": gender[i] & gender[j] == 0,
        "same person": same(profiles["person"], i, j),
        "same class": same(semantic_class, i, j),
        "classes differ": known[i] & known[j] & (semantic_class[i] != semantic_class[j]),
        "same field of meaning": same(profiles.words.field[profiles.spans.head], i, j),
    }


def _structure(profiles: Profiles, i: Array, j: Array) -> Features:
    words, spans, head = profiles.words, profiles.spans, profiles.spans.head
    parent, clause = words.parent[head], words.predicate[words.parent[head]]
    above = words.subject[words.parent[clause]]
    own, other = head[i], head[j]
    return {
        "inside the antecedent": spans.end[i] <= spans.end[j],
        "one head": own == other,
        "same parent": same(parent + 1, i, j),
        "same clause": same(clause + 1, i, j),
        "antecedent governs": parent[i] == other,
        "anaphor governs": parent[j] == own,
        "antecedent is the clause's subject": words.subject[head][i] == other,
        "antecedent is the subject above": above[i] == other,
        "anaphor is the subject above": (above[j] == own) | (words.subject[head][j] == own),
        "same relation": same(words.label[head], i, j),
        "same governing word": same(words.lemma[parent], i, j),
    }


def _talk(profiles: Profiles, i: Array, j: Array) -> Features:
    words, dialogue, head = profiles.words, profiles.dialogue, profiles.spans.head
    speaker, turn, voice, actor = (
        each[head] for each in (words.speaker, dialogue.turn, dialogue.voice, dialogue.actor)
    )
    voice_name = np.where(words.family[voice] > 0, words.family[voice], words.lemma[voice])
    talker = (profiles.family == SPEAKER) | (profiles.family == HEARER)

    def passed(sums: Array) -> Array:
        reached = sums[head + 1]
        counts: Array = reached[i] - reached[j]
        return counts

    quotations, changes = passed(np.append(0, dialogue.turns_begun)), passed(dialogue.changes)
    return {
        "same speaker": same(speaker, i, j),
        "other speaker": speaker[i] != speaker[j],
        "changes of speaker": Graded(changes, (1, 2, 3)),
        "names the other's speaker": (speaker[i] != 0)
        & ((profiles.speaker_names[j] == speaker[i]) | (profiles.speaker_names[i] == speaker[j])),
        "same quotation": same(turn, i, j),
        "quotations begun between": Graded(quotations, (1, 2, 3, 4)),
        "antecedent speaks the quotation": voice[i] == head[j],
        "anaphor speaks the quotation": voice[j] == head[i],
        "antecedent acts before the quotation": actor[i] == head[j],
        "named like the quotation's speaker": (voice_name[i] == profiles.lemma[j])
        | (voice_name[j] == profiles.lemma[i]),
        "quotations of one speaker": same(voice_name, i, j),
        "questions between": Graded(passed(dialogue.questions), (1, 2, 3)),
        "responses between": Graded(passed(dialogue.responses), (1, 2, 4)),
        "addresses between": Graded(passed(dialogue.addresses), (1, 2)),
        "I or you between": Graded(_between(talker, i, j), (1, 2, 4)),
    }


def _modifiers(profiles: Profiles, i: Array, j: Array) -> Features:
    features: Features = {}
    anaphor, antecedent = _both(profiles.all_words, i, j)
    for name in ("modifiers", "complements", "numbers", "names"):
        own, other = _both(getattr(profiles, name), i, j)
        features[f"{name} in common"] = shared(own, other) > 0
        features[f"{name} only in the anaphor"] = _beyond(own, antecedent) > 0
        features[f"{name} only in the antecedent"] = _beyond(other, anaphor) > 0
    words, determiner = profiles.words, profiles.determiner
    features["same determiner"] = words.word[determiner][i] == words.word[determiner][j]
    features["same possessor"] = same(words.family[determiner], i, j)
    features["same capitals"] = same(words.shape[profiles.spans.head] + 1, i, j)
    return features


def _context(profiles: Profiles, i: Array, j: Array) -> Features:
    words, spans, head = profiles.words, profiles.spans, profiles.spans.head
    parent = words.parent[head]
    around_anaphor, around_antecedent = _both(profiles.sentence_words, i, j)
    same_text, _ = _alike_between(profiles.bare, i, j)
    return {
        "words in common around them": Graded(shared(around_anaphor, around_antecedent), (1, 2, 3)),
        "anaphor's words around the antecedent": shared(profiles.modifiers.take(i, axis=1), around_antecedent) > 0,
        "same word before": same(words.word[spans.start - 1], i, j),
        "same word after": same(words.word[spans.end], i, j),
        "same role": same(profiles["role"] + 1, i, j),
        "same governing word and relation": same(mixed(words.lemma[parent], words.relation[head]), i, j),
        "antecedent's clause governs": words.parent[parent][i] == parent[j],
        "anaphor's clause governs": words.parent[parent][j] == parent[i],
        "mentions between with the anaphor's words": Graded(same_text, (1, 2)),
        "names between": Graded(_between(profiles["kind"] == Kind.NAME, i, j), (1, 2, 4)),
        "persons between": Graded(
            _between((profiles["semantic_class"] == SemanticClass.PERSON) & (profiles.family == 0), i, j), (1, 2, 4)
        ),
    }
