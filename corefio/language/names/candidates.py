"""Finds the name in one mention: a proper name without its titles, or else a short description."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from corefio.language.names import phrases
from corefio.language.names.columns import Columns, remembered
from corefio.language.names.referents import Referent, pronoun_word
from corefio.language.properties import SemanticClass
from corefio.model import Markable

_LONGEST_DESCRIPTION = 7
"""In words. A longer noun phrase loses what follows its head."""
_NUMERALS = frozenset({"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "jr", "jr.", "sr", "sr."})


@dataclass(frozen=True)
class Name:
    """The `words` of a mention that can replace a pronoun. `title` holds the words of a title that was removed."""

    mention: Markable
    words: tuple[int, ...]
    head: int
    is_proper: bool = False
    is_coordination: bool = False
    title: tuple[int, ...] = ()
    is_predicate: bool = False
    """Whether the words are not in the mention but follow it, as in "our manager is Greg Hall"."""


class _Phrase(NamedTuple):
    """What a mention's own words show. `core` is empty unless they are a noun phrase."""

    whole: Sequence[int]
    core: Sequence[int]
    has_capital: bool
    is_coordination: bool


def name_in(mention: Markable, referent: Referent, columns: Columns) -> Name | None:
    """Returns the mention's name. Pronouns, verbs and clauses have none."""
    if not (phrase := _phrase(mention, columns)):
        return None
    whole, core, has_capital, is_coordination = phrase
    if is_coordination and (columns.has_parse or _may_be_several(whole, referent, columns)):
        return _coordination(mention, phrases.core(whole, columns, is_list=True), columns)
    if not core:
        return None
    name = has_capital and (
        _name_after_german_noun(mention, core, referent, columns)
        or _proper_name(mention, core, referent, columns)
        or _name_in_apposition(mention, whole, core, referent, columns)
    )
    return name or _description(mention, core, referent, columns)


@remembered
def _phrase(mention: Markable, columns: Columns) -> _Phrase | None:
    if pronoun_word(mention, columns) is not None or not (whole := phrases.phrase_words(mention, columns)):
        return None
    if phrases.is_in_dateline(mention, columns) or not columns.verbatim.isdisjoint(whole):
        return None
    core = phrases.core(whole, columns)
    is_noun_phrase = bool(core) and phrases.is_noun_phrase(whole if columns.has_parse else core, columns)
    text = "".join(columns.form[whole[0] : whole[-1] + 1])
    return _Phrase(whole, core if is_noun_phrase else (), not text.islower(), phrases.is_coordination(whole, columns))


def _may_be_several(words: Sequence[int], referent: Referent, columns: Columns) -> bool:
    """Without a parse, the referent tells "Ida and Tom" from "Ida, keeper and painter" and from "Hale & Sons"."""
    is_firm = referent.entity_type == "organization" and "&" in [columns.form[word] for word in words]
    return not (referent.is_singular or is_firm)


def _coordination(mention: Markable, words: Sequence[int], columns: Columns) -> Name | None:
    """Returns "Ida and Tom" for that phrase and for "the founders, Ida and Tom". No part may be left out."""
    links = {*columns.lexicon.conjunctions, ","}
    forms = [columns.lower[word] for word in words]
    if links.isdisjoint(forms) or (columns.has_parse and columns.upos[columns.head_among(words)] == "VERB"):
        return None
    are_names = [columns.has_own_capital(word) or columns.lower[word] in links for word in words]
    comma = forms.index(",") if "," in forms else 0
    if comma and not are_names[comma - 1] and forms[comma - 1].endswith("s") and all(are_names[comma:]):
        words, are_names = words[comma + 1 :], are_names[comma + 1 :]
    return Name(mention, tuple(words), words[-1], all(are_names), is_coordination=True)


def _proper_name(mention: Markable, words: Sequence[int], referent: Referent, columns: Columns) -> Name | None:
    """Returns the name that the phrase starts with, after any article: "Ida Brandt", "the Bank of England"."""
    has_article = columns.lower[words[0]] in columns.lexicon.definite and len(words) > 1
    start = 1 if has_article else 0
    name = _capitalised_run(words[start:], referent, columns)
    rest = words[start + len(name) :]
    if not name or (rest and columns.lower[rest[0]] not in columns.lexicon.prepositions):
        return None
    if columns.language.capitalises_nouns and not _is_german_name(name, has_article, columns):
        return None
    if len(name) == 1 and not referent.is_singular and may_be_common_plural(name[0], columns):
        return None
    untitled = name if referent.is_thing else _without_titles(name, referent, columns)
    if untitled != name:
        title = tuple(words[: words.index(untitled[0])])
        return Name(mention, tuple(untitled), _last_of_first_part(untitled, columns), True, title=title)
    # "The Frenchman" and "the Duke of Varn" describe a person, whatever their capitals.
    is_description = has_article and referent.is_one_person
    name_words = tuple(words[: start + len(name)])
    return Name(mention, name_words, _last_of_first_part(name, columns), is_proper=not is_description)


def _name_after_german_noun(
    mention: Markable, words: Sequence[int], referent: Referent, columns: Columns
) -> Name | None:
    """Returns the full name that ends "ihr Vorgänger Markus Lindner", where the common noun has a capital too."""
    if not (columns.language.capitalises_nouns and referent.is_person) or columns.upos[words[0]]:
        return None
    capitalised = list(takewhile(lambda word: columns.form[word][0].isupper(), reversed(words[1:])))[::-1]
    is_name = columns.lower[words[0]] in columns.lexicon.determiners and len(capitalised) > 2
    return Name(mention, tuple(capitalised[1:]), words[-1], is_proper=True) if is_name else None


def _name_in_apposition(
    mention: Markable, whole: Sequence[int], core: Sequence[int], referent: Referent, columns: Columns
) -> Name | None:
    """Returns the name that ends "her brother James", "dear Hannah" or "the chairman, James Voll"."""
    lexicon = columns.lexicon
    rest = whole[len(core) :]
    if len(rest) > 1 and columns.lower[rest[0]] in (",", "named", "called"):
        # After "a farm in Orlitz", a comma and a name go on with the address.
        is_address = columns.form[core[-1]][:1].isupper() and not referent.is_person
        words = [] if is_address else phrases.core(rest[1:], columns)
    else:
        words = list(takewhile(lambda word: _is_name_word(word, referent, columns), reversed(core)))[::-1]
        while words and not columns.has_own_capital(words[0], is_person=referent.is_one_person):
            del words[0]
        if not words:
            return None
        before = columns.at(words[0] - 1)
        is_listed = before in lexicon.function_words or before in lexicon.particles
        is_object = is_listed or before.endswith("ing") or before == "-"
        # "The new Golf" is not an apposition, and in German every noun has a capital.
        is_noun = len(core) - len(words) > 1 or referent.is_person
        has_preposition = any(columns.lower[word] in lexicon.prepositions for word in core)
        if is_object or not is_noun or (has_preposition and not referent.is_person):
            return None
        # Nor is "a devout Catholic".
        is_kind = len(words) == 1 and columns.lower[core[0]] in lexicon.indefinite
        if is_kind or (not referent.is_person and before in columns.language.tags):
            return None
        # In "children in mainland Australia", the name belongs to the preposition.
        if has_preposition and len(words) == 1 and columns.lower[words[0]] not in columns.language.words("given_names"):
            return None
    name = _proper_name(mention, words, referent, columns) if words else None
    if not (name and name.is_proper and name.words[-1] == words[-1]):
        return None
    return None if _is_modifier(words, whole, mention, columns) else name


def _is_modifier(name: Sequence[int], whole: Sequence[int], mention: Markable, columns: Columns) -> bool:
    """Returns whether a name after the noun is that of something else, like the genitive in "убийство Анны"."""
    if not columns.has_parse:
        # English would need a preposition there. Elsewhere, only the other mentions can tell.
        return columns.code != "en" and columns.is_of_another_chain(name, mention)
    word = columns.head_among(name)
    while columns.head[word] in whole:
        if columns.deprel[word].startswith(("nmod", "obl", "conj")):
            return True
        word = columns.head[word]
    return False


def _description(mention: Markable, words: Sequence[int], referent: Referent, columns: Columns) -> Name | None:
    head = columns.head_among(words)
    # "The man with his dog" cannot replace that "his".
    if len(words) > _LONGEST_DESCRIPTION or any(word > head and word in referent.pronouns for word in words):
        words = words[: words.index(head) + 1]
    return None if columns.is_pronoun(head) else Name(mention, tuple(words), head)


def _capitalised_run(words: Sequence[int], referent: Referent, columns: Columns) -> list[int]:
    """Returns the capitalised words at the start, with the function words between them."""
    if not words or not columns.has_own_capital(words[0], is_person=referent.is_one_person):
        return []
    lexicon = columns.lexicon
    joiners = lexicon.genitives | lexicon.conjunctions | {"the", "'s", "."}
    run = list(takewhile(lambda word: _is_name_word(word, referent, columns) or columns.lower[word] in joiners, words))
    # "Priya Raman of Norvale" has a full name before the "of", unlike "Ilse of Varn" and "the Bank of England".
    for index, word in enumerate(run):
        if referent.is_person and columns.lower[word] in ("of", "for"):
            is_full = sum(columns.lower[earlier] not in lexicon.titles for earlier in run[:index]) > 1
            if is_full and columns.lower[run[index - 1]] not in lexicon.titles:
                return run[:index]
    while not (columns.form[run[-1]][:1].isdigit() or columns.form[run[-1]] != columns.form[run[-1]].lower()):
        run.pop()
    return run


def _is_name_word(word: int, referent: Referent, columns: Columns) -> bool:
    form = columns.form[word]
    is_joining = (
        form in columns.lexicon.particles or form in ("-", "–") or form[:1].isdigit() or form[:2] in ("d'", "d’")
    )
    is_in_title = form == "of" and columns.form[word - 1].istitle() and columns.at(word - 1) in columns.lexicon.titles
    return is_joining or is_in_title or columns.has_own_capital(word, is_person=referent.is_one_person)


def _without_titles(name: Sequence[int], referent: Referent, columns: Columns) -> list[int]:
    """Removes the words up to the last title. "Mrs. Bennet" keeps hers, since "Bennet" would be her husband."""
    lexicon, lower = columns.lexicon, [columns.lower[word] for word in name]
    first_part = list(takewhile(lambda form: form not in lexicon.genitives, lower))
    titles = [index for index, form in enumerate(first_part[:-1]) if form in lexicon.titles]
    # As in "Biologist Nick Bos". Before one word, "Baker" or "Major" may be a first name.
    titles += [index for index, form in enumerate(first_part[:-2]) if _is_occupation(form, columns)]
    if referent.is_person:
        # As in "Comedian Ellen Voll" and "San Diego's Jackson".
        titles += [index for index in range(len(first_part) - 1) if _precedes_name(first_part, index, columns)]
    start = max(titles, default=-1) + 1
    if first_part and first_part[-1] in lexicon.titles and len(first_part) < len(name):
        # "Secretary of State John Kerry" has a name at its end, and "Mayor of New York" has none.
        first_names = columns.language.words("given_names")
        start = next((index for index in range(len(first_part) + 2, len(name) - 1) if lower[index] in first_names), 0)
    is_institution = columns.language.class_of(lower[-1]) or lower[-1] in columns.language.words("organization_words")
    if not start or columns.is_punctuation(name[start]) or (is_institution and not referent.is_person):
        return list(name)
    is_surname_alone = sum(form not in _NUMERALS and form not in lexicon.particles for form in lower[start:]) == 1
    if is_surname_alone and lower[start - 1] in lexicon.courtesy:
        start -= 1
    return list(name[start:])


def _precedes_name(forms: Sequence[str], index: int, columns: Columns) -> bool:
    """Returns whether this word of a person's name is a possessive ending, or a description before a first name."""
    form, first_names = forms[index], columns.language.words("given_names")
    if form in ("'s", "'") or form.endswith("s'"):
        return True
    if form.endswith("-elect"):
        return True
    describes = columns.language.class_of(form) == SemanticClass.PERSON
    return describes and form not in first_names and forms[index + 1] in first_names and index + 2 < len(forms)


def _is_occupation(lower: str, columns: Columns) -> bool:
    language = columns.language
    is_listed = language.classes.get(lower) == SemanticClass.PERSON or lower.endswith(("logist", "entist", "nalist"))
    return is_listed and lower not in language.words("given_names")


def _last_of_first_part(name: Sequence[int], columns: Columns) -> int:
    """Returns the most telling word of a name: "Brandt" in "Ida Brandt", "Bank" in "Bank of England"."""
    first_part = list(takewhile(lambda word: columns.lower[word] not in ("of", "for"), name))
    return (first_part or name)[-1]


def _is_german_name(name: Sequence[int], has_article: bool, columns: Columns) -> bool:
    if columns.upos[name[-1]]:
        return columns.upos[name[-1]] == "PROPN"
    return not has_article or (len(name) > 1 and all(columns.form[word][:1].isupper() for word in name))


def may_be_common_plural(word: int, columns: Columns) -> bool:
    """Returns whether the word is like "Otters" at the start of a sentence, which looks the same as "James"."""
    is_unknown = not columns.upos[word] and columns.opens_sentence(word) and not columns.is_known_name(word)
    is_plural = columns.form[word].istitle() and columns.language.has_ending(columns.lower[word], "plural")
    return is_unknown and is_plural
