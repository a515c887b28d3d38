"""Whether a mention is a name, a pronoun or a noun phrase, as far as its document tells."""

from enum import StrEnum

from corefio.model import Document


class Form(StrEnum):
    NAME = "name"
    NOMINAL = "nominal"
    PRONOUN = "pronoun"
    ZERO = "zero"
    OTHER = "other"


# Universal tags, then the Treebank's and the German STTS.
_TAGS = {
    Form.NAME: "PROPN NNP NNPS NE",
    Form.NOMINAL: "NOUN NUM SYM NN NNS CD CARD",
    Form.PRONOUN: "PRON DET PRP PRP$ WP WP$ WDT DT PPER PPOSAT PPOSS PRF PDS PIS PRELS PRELAT",
}
_FORM_OF_TAG = {tag: form for form, tags in _TAGS.items() for tag in tags.split()}
_ENGLISH_PRONOUNS = (
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee thy "
    "he him his himself she her hers herself it its itself they them their theirs themselves this that these those"
)
_GERMAN_PRONOUNS = "ich mich mir du dich dir er ihn ihm sie ihr ihnen es wir uns euch sich"
_GERMAN_POSSESSIVES = [
    stem + ending
    for stem in ("mein", "dein", "sein", "ihr", "unser", "eur")
    for ending in ("", "e", "em", "en", "er", "es")
]
_PRONOUNS = {*_ENGLISH_PRONOUNS.split(), *_GERMAN_PRONOUNS.split(), *_GERMAN_POSSESSIVES}


def form_of(document: Document, words: list[int], head: int) -> Form:
    """By the head's tag. Without tags: an English or German pronoun, or a name if every word is capitalised."""
    token = document.tokens[head]
    if form := _FORM_OF_TAG.get(token.upos or token.xpos):
        return form
    if len(words) == 1 and token.form.lower() in _PRONOUNS:
        return Form.PRONOUN
    if token.upos or token.xpos:
        return Form.OTHER
    initials = [initial for word in words if (initial := document.tokens.form[word][:1]).isalpha()]
    return Form.NAME if initials and all(map(str.isupper, initials)) else Form.NOMINAL
