"""The symbols that describe one span, to the detector and to the linker."""

import numpy as np

from corefio.sdk import text_hash
from corefio_resolvers.ranker.arrays import Array, Occurrences, among, magnitude, mixed
from corefio_resolvers.ranker.dialogue import Dialogue
from corefio_resolvers.ranker.lexicon import HE, IT, SHE, THEY
from corefio_resolvers.ranker.profiles import Profiles, Wording
from corefio_resolvers.ranker.symbols import Symbols
from corefio_resolvers.ranker.words import relation_bits

_SUBJECT = text_hash("nsubj")
_REACH = 1500
_DETECTION_LEVELS = (-3, -2, -1, 0, 1, 2, 3)


def span_symbols(wording: Wording, dialogue: Dialogue) -> Symbols:
    return _inside(wording) | _around(wording) | _syntax(wording) | _recurrence(wording) | _setting(wording, dialogue)


def mention_symbols(profiles: Profiles) -> Symbols:
    """Those of the span, with the SDK's properties and the detector's opinion."""
    symbols = span_symbols(profiles, profiles.dialogue)
    symbols |= {name: profiles[name] for name in ("form", "number", "gender", "semantic_class", "role")}
    symbols["class and kind"] = mixed(profiles["semantic_class"], profiles["kind"], profiles["number"])
    symbols["names a speaker"] = profiles.speaker_names > 0
    for level in _DETECTION_LEVELS:
        given = np.full(len(profiles), 2)
        symbols[f"detection {level}"] = given if profiles.detection is None else profiles.detection > level
    return symbols


def _kind(wording: Wording) -> Array:
    """A pronoun's family, or else the head's part of speech."""
    return np.where(wording.family > 0, wording.family, wording.words.upos[wording.spans.head])


def _inside(wording: Wording) -> Symbols:
    words, start, end, head = wording.words, wording.spans.start, wording.spans.end, wording.spans.head
    determiner, below = wording.determiner, words.dependents[head]
    article = np.where(words.content[determiner], 1, words.word[determiner])
    return {
        "kind": _kind(wording),
        "head": np.where(words.content[head], words.lemma[head], words.word[head]),
        "head tag": words.tag[head],
        "head field": words.field[head],
        "head suffix": np.where(words.content[head], words.suffix[head], 0),
        "head shape": mixed(words.shape[head], head == words.sentence_start[head], words.proper[head]),
        "determiner": article,
        "determiner and tag": mixed(words.tag[determiner], among(words.word[determiner], "a an"), words.tag[head]),
        "first word": np.where(start < head, words.word[start], 0),
        "first tag": np.where(start < head, words.tag[start], 0),
        "last tag": np.where(end - 1 > head, words.tag[end - 1], 0),
        "modifier": np.where(start < head, words.lemma[words.dependent(among(words.relation, "amod"))[head]], 0),
        "before head": magnitude(head - start),
        "after head": magnitude(end - 1 - head),
        "coordinated": mixed(wording.coordinated, below & relation_bits("conj")),
        "premodifiers": below & relation_bits("amod nummod compound flat"),
        "postmodifiers": below & relation_bits("nmod acl appos"),
        "apposed field": mixed(words.field[wording.apposition], words.upos[wording.apposition]),
    }


def _around(wording: Wording) -> Symbols:
    words, start, end = wording.words, wording.spans.start, wording.spans.end
    first, last = words.sentence_start[start], words.sentence_end[start]
    before, earlier = (np.where(start - step < first, -1, start - step) for step in (1, 2))
    after, later = (np.where(end + step >= last, -1, end + step) for step in (0, 1))
    return {
        "word before": words.word[before],
        "word after": words.word[after],
        "tag before": words.tag[before],
        "tag after": words.tag[after],
        "second tag before": words.tag[earlier],
        "second tag after": words.tag[later],
        "pronoun and word after": np.where(
            words.content[wording.spans.head], 0, mixed(wording.text, words.word[after])
        ),
        "words before": magnitude(start - first),
        "words after": magnitude(last - end),
    }


def _syntax(wording: Wording) -> Symbols:
    words, head = wording.words, wording.spans.head
    parent, label, kind = words.parent[head], words.label[head], _kind(wording)
    beside, own = words.dependents[parent], words.dependents[head]
    clause = words.predicate[parent]
    return {
        "label": label,
        "label and kind": mixed(label, kind),
        "label and parent's tag": mixed(label, words.tag[parent]),
        "preposition": words.word[words.preposition[head]],
        "parent": words.lemma[parent],
        "parent and relation": mixed(words.lemma[parent], words.relation[head]),
        "parent's field": mixed(words.field[parent], words.relation[head]),
        "parent's label": words.label[parent],
        "parent's capital": mixed(words.proper[parent], words.capitalised[parent], words.relation[head]),
        "parent's clauses": mixed(beside & relation_bits("ccomp xcomp csubj advcl"), words.relation[head] == _SUBJECT),
        "parent's arguments": beside & relation_bits("nsubj obj cop aux expl"),
        "parent's marker": words.word[words.preposition[parent]],
        "own clause": own & relation_bits("nsubj cop obj ccomp"),
        "clause's label": words.relation[clause],
        "clause's subject": np.where(words.subject[head] == head, 1, words.family[words.subject[head]] + 2),
        "auxiliary": words.lemma[words.dependent(among(words.relation, "aux"))[clause]],
        "negated": words.dependent(among(words.lemma, "not never n't"))[clause] >= 0,
        "root's tag": mixed(words.tag[words.root[head]], words.subject[words.root[head]] >= 0),
    }


def _recurrence(wording: Wording) -> Symbols:
    """Evidence from the rest of the document: the same words again, or a pronoun soon after."""
    words, spans = wording.words, wording.spans
    index, proper = np.arange(len(spans)), words.proper[spans.head]
    symbols: Symbols = {}
    for name, values in {"text": wording.bare, "core": wording.core, "head": wording.lemma}.items():
        occurrences = Occurrences(values, spans.head)
        low, high = np.maximum(spans.head - _REACH, 0), spans.head + _REACH
        earlier, later = occurrences.count(values, low, spans.head), occurrences.count(values, spans.head + 1, high)
        symbols[f"{name} earlier"] = mixed(np.minimum(magnitude(earlier), 4), proper, wording.family > 0)
        symbols[f"{name} later"] = mixed(np.minimum(magnitude(later), 4), proper, wording.family > 0)
    definite = among(words.word[wording.determiner], "the this that these those")
    definites = Occurrences(words.meaning[spans.head][definite], index[definite])
    symbols["definite later"] = mixed(np.minimum(definites.count(words.meaning[spans.head], index + 1), 2), definite)
    stems = Occurrences(words.stem[spans.head][definite], index[definite])
    symbols["stem later"] = mixed(stems.count(words.stem[spans.head], index + 1, index + 60) > 0, _kind(wording))
    anywhere = Occurrences(words.meaning)
    symbols["last name elsewhere"] = mixed(np.minimum(anywhere.count(words.meaning[wording.last_name]), 4), proper)
    pointing = among(words.word, "this that") & among(words.upos, "PRON")
    pronouns = {"it": words.family == IT, "they": words.family == THEY, "that": pointing}
    pronouns["he or she"] = (words.family == HE) | (words.family == SHE)
    for name, flags in pronouns.items():
        following = words.following(flags, spans.end)
        gap = np.where(following < words.count, words.sentence[following] - words.sentence[spans.head], 2)
        symbols[f"{name} follows"] = np.where(gap < 2, mixed(gap, words.tag[spans.head]), 0)
        symbols[f"words until {name}"] = np.where(gap < 2, magnitude(following - spans.end), 9)
    return symbols


def _setting(wording: Wording, dialogue: Dialogue) -> Symbols:
    words, head = wording.words, wording.spans.head
    return {
        "sentence number": np.minimum(magnitude(words.sentence[head]), 4),
        "question": dialogue.asking[head],
        "quoted": mixed(dialogue.quoted[head], dialogue.voice[head] >= 0),
        "speaker known": mixed(words.speaker[head] > 0, wording.family),
        **{f"{name} around": level for name, level in dialogue.style(head).items()},
    }
