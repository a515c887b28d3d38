"""What holds of an instance: the constraints of CRYSTAL's definitions, and the further features of the tagger."""

import math
import re
from collections.abc import Iterator
from functools import cache

from corefio.extract.badger.segments import Instance, buffer_name, buffers, voice
from corefio.extract.parsed_text import ParsedText

PERSON, ORGANIZATION, LOCATION = "person", "organization", "location"
CLASS_OF_ENTITY = {
    **dict.fromkeys(("PERSON", "PER"), PERSON),
    **dict.fromkeys(("ORGANIZATION", "ORG"), ORGANIZATION),
    **dict.fromkeys(("LOCATION", "LOC", "GPE"), LOCATION),
}

_MODIFIERS = ("amod", "compound", "flat", "nmod:poss", "nmod:desc")
_OTHER_BUFFERS = ("nsubj", "nsubj:pass", "obj", "obl", "obl:agent")
_HOW_OFTEN = (("at times", 0.08), ("often", 0.2), ("mostly", 0.4))
_WINDOW = 4
_VECTOR_LENGTH = 3


def classes(text: ParsedText, word: int) -> Iterator[str]:
    """A word's semantic classes: by its named entity, and by the language's lists of nouns and names."""
    if word in text.named_entity:
        label, _ = text.named_entity[word]
        yield from (f"{label} name", CLASS_OF_ENTITY.get(label, "name"))
    if text.upos[word] in ("NOUN", "PROPN") and (found := text.language.class_of(text.lemma[word])):
        yield found.name.lower()
    for words, name in (("titles", "title"), ("given_names", "given name"), ("places", "location")):
        if text.lower[word] in text.language.words(words):
            yield name


def constraints(instance: Instance) -> Iterator[str]:
    """Each constraint that the instance meets, with the more general ones above it."""
    text, head = instance.text, instance.referent
    yield f"head is '{text.lemma[head]}'"
    yield f"head is {text.upos[head]}"
    yield from (f"class is {each}" for each in classes(text, head))
    for role, share in instance.head_counts.items():
        yield from (f"head {how_often} fills {role}" for how_often, least in _HOW_OFTEN if share >= least)
    for child in text.children_by(head, *_MODIFIERS, "appos"):
        yield f"modifier '{text.lemma[child]}'"
        yield from (f"modifier of class {each}" for each in classes(text, child))
    for name, governor in buffers(text, instance.word):
        kind, lemma = voice(text, governor), text.lemma[governor]
        yield from (f"{name} of {kind} '{lemma}'", f"{name} of {kind}", f"governor is '{lemma}'")
        if kind == "noun":
            for outer, verb in buffers(text, governor):
                yield f"within {outer} of {voice(text, verb)} '{text.lemma[verb]}'"
            yield from (f"governor of class {each}" for each in classes(text, governor))
        for other in text.children_by(governor, *_OTHER_BUFFERS):
            if other != instance.word:
                yield f"segment's {buffer_name(text, other)} is '{text.lemma[other]}'"


def tagger_features(instance: Instance) -> Iterator[str]:
    """The constraints, and the words around the instance, which hold where the parse is wrong."""
    text, word, head = instance.text, instance.word, instance.referent
    yield from constraints(instance)
    lower = text.lower[head]
    yield from (f"word is '{text.lower[word]}'", f"tag is {text.xpos[word]}", f"relation is {text.deprel[word]}")
    yield from (f"ends in '{lower[-2:]}'", f"ends in '{lower[-3:]}'", f"ends in '{lower[-5:]}'")
    yield from (f"starts with '{lower[:4]}'", f"shape is {shape(text.form[head])}")
    start, end = text.sentences[text.sentence[word]]
    before = ["", "", *text.lower[max(start, word - _WINDOW) : word]]
    after = [*text.lower[word + 1 : min(end, word + 1 + _WINDOW)], "", ""]
    yield from (f"after '{before[-1]}'", f"after '{before[-2]} {before[-1]}'")
    yield from (f"before '{after[0]}'", f"before '{after[0]} {after[1]}'")
    yield from (f"soon after '{each}'" for each in before[2:-1])
    yield from (f"soon before '{each}'" for each in after[1:-2])
    yield f"after {text.xpos[word - 1] if word > start else ''}"
    yield f"before {text.xpos[word + 1] if word + 1 < end else ''}"
    for child in text.children[word]:
        yield f"has {text.deprel[child]}"
        if text.deprel[child] in ("det", "nmod", "conj"):
            yield f"has {text.deprel[child]} '{text.lemma[child]}'"
    if text.deprel[word] in ("conj", "appos"):
        yield f"{text.deprel[word]} of '{text.lemma[text.head[word]]}'"
    yield f"sentence {min(text.sentence[word], 8).bit_length()} (in doublings)"


def vector_features(instance: Instance) -> dict[str, float]:
    """The encoder's vector of the word, and the log odds that the tagger gave each role."""
    assert instance.text.vectors is not None, "an extractor with an encoder has it read each text"
    vector = instance.text.vectors[instance.word].astype(float)
    features = dict(zip(_dimensions(len(vector)), (vector * _VECTOR_LENGTH / len(vector) ** 0.5).tolist(), strict=True))
    for role, evidence in instance.evidence.items():
        features[f"tagger for {role}"] = (math.log(max(evidence, 1e-4) / max(1 - evidence, 1e-4)) + 4) / 2
    return features


@cache
def _dimensions(count: int) -> list[str]:
    return [f"dimension {number}" for number in range(count)]


def shape(form: str) -> str:
    """The word's pattern of capitals, small letters and digits, such as `Xx` or `0-x`."""
    pattern = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in form)
    return re.sub(r"(.)\1+", r"\1", pattern)
