"""The words by which speakers name themselves."""

from corefio import Document
from corefio_resolvers.neural.model import language_code
from corefio_resolvers.neural.words import normalised

_SINGULAR = {
    "ca": "jo em m' mi meu meva meus meves",
    "cs": "já mě mne mi mně mnou můj moje má mé",
    "de": "ich mich mir mein meine meiner meines meinem meinen",
    "en": "i me my mine myself",
    "es": "yo me mí mi mis mío mía míos mías conmigo",
    "fr": "je j' me m' moi moi-même mon ma mes",
    "it": "io me mi mio mia miei mie",
    "lv": "es man mani manis manī mans mana manu manā manas manam manai",
    "nl": "ik me mij mijn mezelf mijzelf",
    "pl": "ja mnie mi mną mój moja moje",
    "pt": "eu me mim meu minha meus minhas comigo",
    "ru": "я меня мне мной мною мой моя моё мое мои моего моей моему моим моих мою моём моем",
    "sl": "jaz mene me meni mi mano menoj moj moja moje mojo mojega",
}
_OTHERWISE = frozenset(["es", "man", "ja", "ma", "mana", "mano"])
"""These mean something else in a neighbouring language, so they count only where the language is known."""


def self_references(document: Document, languages: tuple[str, ...]) -> list[str]:
    """For each word, its speaker if it is "I", "me", "my" or the like, and otherwise "".

    `languages` are those that the text seems to be in, which serve if it states none.
    """
    if not document.tokens.speaker:
        return [""] * len(document.tokens)
    codes = [language_code(document)] if document.language else languages
    words = {word for code in codes for word in _SINGULAR.get(code, "").split()}
    if not document.language:
        words |= set(" ".join(_SINGULAR.values()).split()) - _OTHERWISE
    return [
        speaker if speaker != "-" and normalised(form) in words else ""
        for form, speaker in zip(document.tokens.form, document.tokens.speaker, strict=True)
    ]
