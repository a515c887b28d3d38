"""Converts the ClearNLP dependencies of spaCy's English pipelines to Universal Dependencies."""

from collections.abc import Sequence

from corefio.spacy.ud.english_features import retag
from corefio.spacy.ud.shared_steps import attach_conjuncts_to_first, flatten_name
from corefio.spacy.ud.words import NOMINAL, Word

_RENAMED = {
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "nmod": "compound",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_FIXED = {
    "because of",
    "such as",
    "instead of",
    "rather than",
    "due to",
    "prior to",
    "according to",
    "as of",
    "as for",
    "as to",
    "out of",
    "up to",
    "each other",
}
_PLACE_ADVERBS = {"here", "there", "where", "how", "back", "away", "out", "up", "over", "home"}
_REPORTING = {"say", "tell", "ask", "add", "write", "think", "explain", "reply", "note", "state", "answer", "cry"}
_TAKING_ADDRESSEES = {"tell", "ask", "remind", "allow", "convince", "persuade", "urge", "warn", "teach", "inform"}
_FINITE = ("VBD", "VBP", "VBZ", "MD")


def convert(words: Sequence[Word]) -> None:
    """Converts one tree in place. Relations keep their ClearNLP names until the structure is final."""
    attach_conjuncts_to_first(words)
    phrase_steps = (
        _fix_square_bracket,
        _flatten_person_name,
        _convert_date,
        _convert_currency,
        _convert_fixed_expression,
        _convert_double_preposition,
        _convert_preposition,
    )
    for step in (*phrase_steps, _convert_small_clause, _convert_run_on, _convert_copula, _convert_extraposition):
        for word in words:
            step(word)
    for word, relation in [(word, _universal_relation(word)) for word in words]:
        word.relation = relation
    for word in words:
        retag(word)


def _fix_square_bracket(word: Word) -> None:
    """Makes a square bracket punctuation. The parser and the tagger often take it for a word."""
    if word.form in ("[", "]"):
        if content := [child for child in word.children if any(map(str.isalnum, child.form))]:
            word.swap_with(max(content, key=lambda child: len(child.children)), "punct")
        word.relation = "punct"


def _flatten_person_name(word: Word) -> None:
    if word.entity != "PERSON" or word.relation == "compound":
        return
    compounds = [part for child in word.dependents("compound") for part in (*child.dependents("compound"), child)]
    parts = [part for part in compounds if part.entity == "PERSON" and part.index < word.index]
    if parts:
        flatten_name(word, parts)
    for title in compounds:
        if title.head and title.head.entity == "PERSON" and title.relation == "compound" and not title.entity:
            title.relation = "nmod:desc"


def _convert_date(word: Word) -> None:
    """Makes the day the head of "July 4, 1950". A number after a noun, as in "page 4", is part of a name."""
    if word.upos not in ("NOUN", "PROPN"):
        return
    is_month = word.entity == "DATE" and word.upos == "PROPN"
    numbers = word.dependents("nummod")
    for number in numbers:
        if is_month or number.index > word.index:
            number.relation = "nmod:unmarked" if is_month else "flat"
    if is_month and (day := next((number for number in numbers if len(number.form) <= 2), None)):
        word.swap_with(day, "nmod:unmarked")


def _convert_currency(word: Word) -> None:
    sign = next((child for child in word.dependents("nmod", "quantmod") if child.xpos == "$"), None)
    if sign:
        digits = word.dependents("compound")
        word.swap_with(sign, "nummod")
        for digit in digits:
            digit.attach(word)


def _convert_fixed_expression(word: Word) -> None:
    """Makes the first word of "because of" or "such as" the preposition, whichever the parser chose."""
    for neighbour in list(word.children):
        if neighbour.index == word.index + 1 and f"{word.lower} {neighbour.lower}" in _FIXED:
            for child in list(neighbour.children):
                child.attach(word)
            neighbour.relation = "fixed"
            word.relation = "prep" if word.relation in ("advmod", "amod") else word.relation
        elif neighbour.index == word.index - 1 and f"{neighbour.lower} {word.lower}" in _FIXED:
            word.swap_with(neighbour, "fixed")


def _convert_double_preposition(word: Word) -> None:
    """Lets both prepositions of "from under the bed" depend on the noun."""
    inner = word.dependent("prep", "pcomp")
    is_bare = word.relation == "prep" and not word.dependent("pobj")
    if is_bare and inner and inner.xpos == "IN" and inner.index == word.index + 1:
        word.swap_with(inner, "case")


def _convert_preposition(word: Word) -> None:
    complement = word.dependent("pobj", "pcomp")
    if not complement and word.relation == "prep" and word.xpos == "IN":
        complement = next((child for child in word.dependents("amod", "advmod") if child.index > word.index), None)
    if not complement or word.dependent(*_SUBJECTS):
        return
    is_clause = complement.relation == "pcomp" and complement.upos in ("VERB", "AUX")
    if word.relation in ("prep", "dative", "pcomp"):
        word.relation = "pcomp" if is_clause else "prep"
    for further in word.dependents("pobj", "pcomp"):
        further.relation = "prep" if further.relation == "pobj" else "advcl"
    word.swap_with(complement, "mark" if is_clause else "case")


def _convert_small_clause(word: Word) -> None:
    """Gives the verb of "let them go" or "make it easy" an object and an open complement."""
    subject = word.dependent("nsubj", "nsubjpass")
    if word.relation != "ccomp" or not subject or not word.head or subject.index < word.head.index:
        return
    is_finite = any(verb.xpos in _FINITE for verb in (word, *word.dependents("aux", "auxpass")))
    if not is_finite and not word.dependent("mark") and word.head.upos == "VERB":
        subject.attach(word.head, "dobj")
        word.relation = "oprd"


def _convert_copula(word: Word) -> None:
    if word.lemma != "be" or word.relation in ("aux", "auxpass", "cop"):
        return
    if word.dependent("expl"):
        word.upos = "VERB"
        for subject in word.dependents("attr"):
            subject.relation = "nsubj"
    elif predicate := _predicate(word):
        _mark_clause_dependents(word, predicate)
        word.swap_with(predicate, "cop")


def _predicate(copula: Word) -> Word | None:
    if named := copula.dependents("attr", "acomp"):
        return next((word for word in named if word.xpos == "WP"), named[-1])
    after = [child for child in copula.children if child.index > copula.index]
    places = [child for child in copula.dependents("advmod") if child.lower in _PLACE_ADVERBS]
    return next(iter([child for child in after if child.relation in ("prep", "ccomp", "xcomp")] + places), None)


def _mark_clause_dependents(copula: Word, predicate: Word) -> None:
    """Renames the dependents of the clause, so that they will not look like parts of the predicate's phrase."""
    for child in copula.children:
        if child.relation in _SUBJECTS and predicate.relation in ("ccomp", "xcomp"):
            child.relation = f"{child.relation.removesuffix('pass')}:outer"
        elif child is not predicate:
            child.relation = _adjunct_relation(child, of_noun=False) or child.relation


def _convert_extraposition(word: Word) -> None:
    """Makes the clause the subject of "it is clear that she left", and "it" an expletive."""
    subject = word.dependent("nsubj")
    clauses = [clause for clause in word.dependents("ccomp", "xcomp") if clause.index > word.index]
    if subject and clauses and subject.lower == "it" and word.dependent("cop"):
        subject.relation, clauses[0].relation = "expl", "csubj"


def _convert_run_on(word: Word) -> None:
    """Makes the first of two clauses with no conjunction the head. In ClearNLP the second is the head."""
    first = word.dependent("ccomp")
    if first and first.index < word.index and not word.head and word.lemma not in _REPORTING:
        first.attach(None, word.relation)
        word.attach(first, "parataxis")


def _adjunct_relation(word: Word, *, of_noun: bool) -> str | None:
    """Returns the UD relation of an adjunct, which depends on whether it modifies a noun. None is for other words."""
    names = {"prep": ("obl", "nmod"), "pcomp": ("advcl", "acl"), "npadvmod": ("obl:unmarked", "nmod:unmarked")}
    if word.relation not in names:
        return None
    for_clause, for_noun = names[word.relation]
    return for_noun if of_noun else for_clause


def _universal_relation(word: Word) -> str:
    head = word.head
    if not head:
        return "root"
    match word.relation:
        case "aux" if word.xpos == "TO":
            return "mark"
        case "relcl" if any(child.form == "to" for child in word.dependents("aux")):
            return "acl"
        case "dobj" if head.lemma in _TAKING_ADDRESSEES and head.dependent("ccomp", "xcomp", "oprd"):
            return "iobj"
        case "appos" if "Reflex" in word.features:
            return "nmod:unmarked"
        case "npadvmod" if word.index + 2 == head.index and any(mark.form == "-" for mark in head.children):
            return "compound"
        case "npadvmod" if word.entity == "PERSON":
            return "vocative"
    return _adjunct_relation(word, of_noun=head.upos in (*NOMINAL, "DET")) or _RENAMED.get(word.relation, word.relation)
