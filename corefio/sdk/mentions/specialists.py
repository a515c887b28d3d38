"""The string specialists of the UMass MUC-6 system: patterns and small lists that find names, times and numbers.

They run in this order: money, percentages, times and dates; organisations; persons; places. A word that one has claimed
is not available to the later ones. A name that none claimed takes the class of a noun that describes it, or of a longer
name that it shortens, or finally the class that the words beside it suggest.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse, repeat

from corefio.language.properties import SemanticClass
from corefio.language.syntax import Syntax
from corefio.model import NAMED_ENTITIES, ROOT, Annotation, Document, Span

_NamedEntity = tuple[int, int, SemanticClass]

# Each word becomes one letter, so that a pattern over words is a regular expression. The letters come from these
# word lists, and from the shapes below: y is a year, d a day, t a time, D a date, P a percentage, M an amount of money,
# s a currency sign, and n any other number.
_WORD_LISTS = {"currencies": "c", "percent_words": "%", "months": "m", "weekdays": "w", "clock_words": "k"}
_SHAPES = re.compile(
    r"(?P<y>(1[0-9]|20)\d\ds?)|(?P<d>(0?[1-9]|[12]\d|3[01])(st|nd|rd|th|\.)?)|(?P<t>\d\d?:\d\d(:\d\d)?)"
    r"|(?P<D>\d\d?[/.]\d\d?[/.]\d{2,4}|\d{4}-\d\d-\d\d)|(?P<P>[\d.,]+%)|(?P<M>[a-z]{0,2}[$€£¥][\d.,]+)"
    r"|(?P<s>[a-z]{0,2}[$€£¥])|(?P<n>\d[\d.,/]*)"
)
_PATTERNS = (
    (SemanticClass.MONEY, re.compile(r"s[ydn]{1,4}|M[ydn]?|[ydn]{1,4}(c|s(?![ydn]))")),
    (SemanticClass.PERCENT, re.compile(r"[ydn]{1,4}%|P")),
    (SemanticClass.TIME, re.compile(r"[td]k{1,2}|t")),
    (SemanticClass.DATE, re.compile(r"(w,?)?(dm(,?y)?|md(,?y)?|m(,?y)?)|[wyD]")),
)
_NAMED = (SemanticClass.PERSON, SemanticClass.ORGANIZATION, SemanticClass.LOCATION)
_CORPUS_LABELS = {
    **{str(kind).upper(): kind for kind in SemanticClass},
    **dict.fromkeys(("PER", "PERS"), SemanticClass.PERSON),
    **dict.fromkeys(("ORG", "ORGANISATION"), SemanticClass.ORGANIZATION),
    **dict.fromkeys(("LOC", "GPE", "FAC", "PLACE"), SemanticClass.LOCATION),
    **dict.fromkeys(("PRODUCT", "WORK_OF_ART"), SemanticClass.OBJECT),
    **dict.fromkeys(("EVENT", "LAW", "LANGUAGE"), SemanticClass.ABSTRACT),
}


def with_named_entities(document: Document) -> Document:
    """Returns the document with the named entities that the specialists find, unless it already has some."""
    if document.layers.get(NAMED_ENTITIES):
        return document
    found = [Annotation((Span(start, end),), kind.name) for start, end, kind in find_entities(Syntax(document))]
    return document.replace(layers={**document.layers, NAMED_ENTITIES: found}) if found else document


def entity_classes(syntax: Syntax) -> dict[int, SemanticClass]:
    """Returns the class of each word in a named entity, from the document's own layer or else from the specialists."""
    return {word: kind for start, end, kind in named_entities_of(syntax) for word in range(start, end)}


def named_entities_of(syntax: Syntax) -> list[_NamedEntity]:
    """Returns the named entities of the document's own layer, or else those that the specialists find."""
    entities = [
        (start, end, kind)
        for entity in syntax.document.layers.get(NAMED_ENTITIES, ())
        if (kind := _CORPUS_LABELS.get(entity.label.upper()))
        for start, end in entity.spans
    ]
    return entities or find_entities(syntax)


def find_entities(syntax: Syntax) -> list[_NamedEntity]:
    letters = _letters(syntax)
    found: list[_NamedEntity] = []
    for start, end in syntax.sentences:
        sentence = letters[start:end]
        if not sentence.strip(" ,"):
            continue
        for kind, pattern in _PATTERNS:
            found += [(start + match.start(), start + match.end(), kind) for match in pattern.finditer(sentence)]
            sentence = pattern.sub(lambda match: " " * len(match[0]), sentence)
    claimed = {word for start, end, _ in found for word in range(start, end)}
    names = [_classify_name(syntax, start, end) for start, end in _names(syntax, claimed)]
    return sorted([*found, *_with_short_names(syntax, names)])


def _letters(syntax: Syntax) -> str:
    letters = {word: letter for name, letter in _WORD_LISTS.items() for word in syntax.language.words(name)}
    letters.update({word: "n" for word, tag in syntax.language.tags.items() if tag == "NUM"} | {",": ","})
    with_other_signs = filterfalse(str.isalpha, set(syntax.lower))
    letters.update({word: shape.lastgroup or " " for word in with_other_signs if (shape := _SHAPES.fullmatch(word))})
    # "may" and "march" are months only with a capital, and not as verbs.
    return "".join(
        [
            " " if letter == "m" and (syntax.form[word].islower() or syntax.upos[word] in ("AUX", "VERB")) else letter
            for word, letter in enumerate(map(letters.get, syntax.lower, repeat(" ")))
        ]
    )


def _names(syntax: Syntax, claimed: set[int]) -> Iterator[tuple[int, int]]:
    """Yields each run of proper nouns, with a capitalised adjective before it and words such as "of" inside it."""
    language, lower, upos = syntax.language, syntax.lower, syntax.upos
    end = 0
    for start in [word for word, tag in enumerate(upos) if tag == "PROPN" and word not in claimed]:
        if start < end:
            continue
        first, last = syntax.sentences[syntax.sentence[start]]
        follows_adjective = start > max(first, end) and upos[start - 1] == "ADJ" and syntax.form[start - 1].istitle()
        # At the start of a sentence the capital says nothing, so only a listed adjective counts there.
        if follows_adjective and (start - 1 > first or lower[start - 1] in language.tags):
            start -= 1
        end = start + 1
        while end < last and end not in claimed:
            if upos[end] == "PROPN":
                end += 1
            elif (
                end + 1 < last
                and upos[end + 1] == "PROPN"
                and end + 1 not in claimed
                and _joins_name_parts(syntax, end)
            ):
                end += 2
            else:
                break
        yield start, end


def _joins_name_parts(syntax: Syntax, word: int) -> bool:
    language, lower = syntax.language, syntax.lower
    if lower[word] == ",":
        return lower[word + 1] in language.words("company_endings")
    if lower[word] in language.tags and lower[word] != "&" and lower[word] in language.words("name_joiners"):
        is_institution = language.classes.get(lower[word - 1]) in (SemanticClass.ORGANIZATION, SemanticClass.LOCATION)
        return is_institution or lower[word - 1] in language.words("given_names")
    return lower[word] == "-" or lower[word] in language.words("name_joiners")


def _classify_name(syntax: Syntax, start: int, end: int) -> _NamedEntity:
    """Returns the name as an entity, with the class that its own words and its title show."""
    language, words = syntax.language, syntax.lower[start:end]
    classes = [language.classes.get(word) for word in words]
    has_ending = words[-1] in language.words("company_endings") or words[-1] in language.words("organization_words")
    if SemanticClass.ORGANIZATION in classes[-3:] or has_ending:
        return start, end, SemanticClass.ORGANIZATION
    starts_as_place = classes[0] == SemanticClass.LOCATION or words[0] in language.words("place_starters")
    is_place = classes[-1] == SemanticClass.LOCATION or (starts_as_place and len(words) > 1)
    if not is_place and (person_start := _start_of_person(syntax, start, words)) is not None:
        return person_start, end, SemanticClass.PERSON
    if is_place or words[-1] in language.words("places"):
        return start, end, SemanticClass.LOCATION
    return start, end, _described_as(syntax, syntax.head_of(start, end))


def _start_of_person(syntax: Syntax, start: int, words: Sequence[str]) -> int | None:
    """Returns where a person's name starts, if a title, a given name or an initial shows that this is a person."""
    language = syntax.language
    for position in reversed(range(max(start, 1), start + len(words))):
        if syntax.lower[position - 1] in language.words("titles"):
            return position
    for index, word in enumerate(words):
        is_initial = len(word) == 2 and word[1] == "." and index + 1 < len(words)
        if is_initial:
            return start
        if word in language.words("given_names"):
            return start + index
    return None


def _described_as(syntax: Syntax, head: int) -> SemanticClass:
    """Returns a name's class from a noun that describes it ("the poet Keats", "Ulm is a city"), or from "who"."""
    language, deprel = syntax.language, syntax.deprel
    nouns = [child for child in syntax.children[head] if deprel[child] in ("appos", "nmod:desc")]
    if (governor := syntax.head[head]) != ROOT:
        is_copular = deprel[head] == "nsubj" and any(deprel[child] == "cop" for child in syntax.children[governor])
        if is_copular or deprel[head] == "appos":
            nouns.append(governor)
    for noun in nouns:
        if syntax.upos[noun] == "NOUN" and (found := language.class_of(syntax.lemma[noun])) in _NAMED:
            return found
    clauses = (child for child in syntax.children[head] if deprel[child] == "acl:relcl")
    words = (syntax.lower[word] for clause in clauses for word in syntax.children[clause])
    has_who = not language.words("personal_relatives").isdisjoint(words)
    return SemanticClass.PERSON if has_who else SemanticClass.UNKNOWN


def _suggested(syntax: Syntax, start: int, end: int) -> SemanticClass:
    """Returns the class that the words beside a name suggest. These are often misleading."""
    words = syntax.language.words
    before = syntax.lower[start - 1] if start else ""
    after = syntax.lower[end] if end < len(syntax) else ""
    if after in words("speech_verbs") and before not in syntax.language.determiners:
        return SemanticClass.PERSON
    ends_phrase = after not in words("possessive_markers") and "NOUN" not in syntax.upos[end : end + 1]
    return SemanticClass.LOCATION if before in words("place_prepositions") and ends_phrase else SemanticClass.UNKNOWN


def _with_short_names(syntax: Syntax, names: list[_NamedEntity]) -> Iterator[_NamedEntity]:
    """Yields the names that have a class. One without a class takes that of a name which it shortens."""
    known: dict[str, SemanticClass] = {}
    suggestions = ((start, end, _suggested(syntax, start, end)) for start, end, kind in names if not kind)
    for start, end, kind in (*names, *suggestions):
        words = syntax.lower[start:end]
        if kind:
            short = [words[0], words[-1]] if kind == SemanticClass.PERSON else []
            if kind == SemanticClass.ORGANIZATION and words[0] not in syntax.language.words("places"):
                short = [words[0]]
            for name in (" ".join(words), acronym(syntax, start, end), *short):
                known.setdefault(name, kind)
    for start, end, kind in names:
        if found := kind or known.get(" ".join(syntax.lower[start:end])):
            yield start, end, found
        elif known.get(syntax.lower[end - 1]) == SemanticClass.PERSON:
            yield start, end, SemanticClass.PERSON


def acronym(syntax: Syntax, start: int, end: int) -> str:
    """Returns a name's acronym, such as "gm" for both "General Motors Corp." and "G.M.", or "" if it has none."""
    endings = syntax.language.words("company_endings")
    words = [form for form in syntax.form[start:end] if form[:1].isupper() and form.lower() not in endings]
    if len(words) == 1:
        return words[0].replace(".", "").lower() if words[0].isupper() and len(words[0]) > 1 else ""
    return "".join(word[0] for word in words).lower()
