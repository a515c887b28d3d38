"""Adapts English verbs to a new subject: it spells out contractions and restores agreement in person and number."""

import re
from collections.abc import Iterator

from corefio.language.function_words import ENGLISH_SUBJECTS, is_regular_past
from corefio.language.names.columns import Columns

_FULL_FORMS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "don't": "doesn't"}
_PLURAL = {"am": "are", "is": "are", "was": "were", "has": "have", "does": "do"}
_ALWAYS_PERFECT = frozenset({"been", "got", "had", "gone", "come", "become", "fallen", "risen"})
_OBJECTS = frozenset({"me", "us", "him", "her", "them", "'em", "em", "thee"})
_FLOATING = frozenset({"all", "both", "each"})
_BEFORE_VERB = _FLOATING | {"not", "n't", "last", "first", "next", "long", "once", "later", "seldom", "therefore"}
_COORDINATORS = frozenset({"and", "but", "or", ","})
_VERBS_IN_LY = frozenset({"apply", "comply", "fly", "imply", "multiply", "rally", "rely", "reply", "supply"})
_GERUND = re.compile("[aeiouy].*ing$")
_REACH_OF_VERB = 4


def verb_changes(subject: int, columns: Columns, *, is_plural: bool, must_agree: bool) -> dict[int, str]:
    """Returns new forms for the verbs of a replaced pronoun. `must_agree` says that person or number changes."""
    following = subject + 1
    changes = {following: _full_form(following, columns)} if columns.at(following) in _FULL_FORMS else {}
    if must_agree:
        for verb in _finite_verbs(subject, columns):
            form = changes.get(verb, columns.lower[verb])
            if (agreeing := _agreeing(verb, form, is_plural, columns)) != form:
                changes[verb] = agreeing
    changes = {word: _cased_like(columns.form[word], form) for word, form in changes.items()}
    spaces = columns.document.tokens.space_after
    if following in changes and spaces and not spaces[subject]:
        changes[following] = " " + changes[following]
    return changes


def can_agree(subject: int, columns: Columns, *, is_plural: bool) -> bool:
    """Returns whether every verb of this pronoun can be made to agree with a third-person name of this number."""
    lower, lexicon = columns.lower[subject], columns.lexicon
    if lower in _OBJECTS or (is_plural and lower in ("we", "you", "they")):
        return True
    verb, end = _next_verb(subject, columns), columns.sentences[columns.sentence[subject]][1]
    if not _FLOATING.isdisjoint(columns.lower[subject + 1 : verb + 2]):
        return False
    if lower == "they" and "themselves" in columns.lower[subject:end]:
        return False
    if columns.has_parse:
        return True
    if is_plural or lower not in ENGLISH_SUBJECTS:
        return False
    before = columns.at(subject - 1)
    if before in lexicon.auxiliaries or before == "n't":
        return True  # In a question the verb stands before the pronoun.
    if lower == "you" and not _is_subject_you(subject, columns):
        return before in lexicon.prepositions or _ends_verb(subject + 1, columns)
    return verb != subject and _are_verbs_clear(verb, end, columns)


def _are_verbs_clear(verb: int, end: int, columns: Columns) -> bool:
    """Returns whether this word is surely a verb, and no later verb of the sentence would have to change with it."""
    form, lexicon = columns.lower[verb], columns.lexicon
    joined = [
        columns.at(_next_verb(word, columns)) for word in range(verb, end - 1) if columns.lower[word] in _COORDINATORS
    ]
    if not _SINGULAR.keys().isdisjoint(joined):
        return False
    is_auxiliary = form in lexicon.auxiliaries or form == "ai"
    if lexicon.is_past(form) or (is_auxiliary and form not in _SINGULAR and form not in ("'m", "'re", "'ve")):
        return True
    may_be_present = (
        word.isalpha() and word not in lexicon.function_words and not lexicon.is_past(word) for word in joined
    )
    # Any word after a pronoun could be an adverb that the lists lack, but an adverb is not followed by "the" or "to".
    is_verb = is_auxiliary or (form not in lexicon.function_words and _ends_verb(verb + 1, columns))
    return is_verb and not any(may_be_present)


def _ends_verb(word: int, columns: Columns) -> bool:
    """Returns whether this word shows that the word before it is not followed by a verb."""
    lower, lexicon = columns.at(word), columns.lexicon
    return columns.is_punctuation(word) or (lower in lexicon.function_words and lower not in lexicon.auxiliaries)


def _next_verb(word: int, columns: Columns) -> int:
    """Returns the first word after this one that is not an adverb."""
    reach = range(word + 1, min(word + _REACH_OF_VERB, len(columns)))
    return next((following for following in reach if not _is_adverb(following, columns)), word)


def _is_adverb(word: int, columns: Columns) -> bool:
    if columns.upos[word]:
        return columns.upos[word] in ("ADV", "PART")
    lower = columns.lower[word]
    ends_in_ly = lower.endswith("ly") and lower not in _VERBS_IN_LY
    return lower in _BEFORE_VERB or columns.language.tags.get(lower) == "ADV" or ends_in_ly


def _full_form(word: int, columns: Columns) -> str:
    """Spells out a contraction. "'s" is "has" before words such as "been", and "'d" is "had" before a participle."""
    short, verb = columns.lower[word], _next_verb(word, columns)
    form, tag, lexicon = columns.lower[verb], columns.xpos[verb], columns.lexicon
    is_participle = tag in ("VBN", "VBD") if tag else is_regular_past(form) or form in lexicon.participles
    if short == "'d":
        return "had" if (is_participle and (tag or form not in ("come", "put", "run"))) or form == "better" else "would"
    has_object = columns.at(verb + 1) in lexicon.determiners or columns.at(verb + 1) in columns.language.pronouns
    is_perfect = columns.deprel[word] == "aux" if columns.has_parse else has_object and form not in ("called", "named")
    means_has = short == "'s" and (form in _ALWAYS_PERFECT or (is_participle and is_perfect))
    return "has" if means_has else _FULL_FORMS[short]


def _finite_verbs(subject: int, columns: Columns) -> Iterator[int]:
    """Yields the verbs that agree with the subject, including those of coordinated clauses that share it."""
    if not columns.has_parse:
        pronoun, verb, before = columns.lower[subject], _next_verb(subject, columns), columns.at(subject - 1)
        if before in _SINGULAR.keys() | {"n't"} and pronoun in ENGLISH_SUBJECTS:
            yield subject - 2 if before == "n't" else subject - 1  # a question: "do you", "aren't they"
        elif before in columns.lexicon.auxiliaries or verb == subject:
            return
        elif pronoun in ENGLISH_SUBJECTS and (pronoun != "you" or _is_subject_you(subject, columns)):
            yield verb
    elif columns.deprel[subject].startswith("nsubj") and not columns.dependents(subject, "conj"):
        main = columns.head[subject]
        joined = [verb for verb in columns.dependents(main, "conj") if not columns.dependents(verb, "nsubj", "expl")]
        for clause in (main, *joined):
            verbs = [clause, *columns.dependents(clause, "aux", "cop")]
            yield min(verbs, key=lambda word: (columns.upos[word] not in ("VERB", "AUX"), word))


def _is_subject_you(word: int, columns: Columns) -> bool:
    starts_clause = columns.language.tags.get(columns.at(word - 1)) in ("SCONJ", "CCONJ")
    return starts_clause or columns.is_punctuation(word - 1) or columns.at(word + 1) in columns.lexicon.auxiliaries


def _agreeing(verb: int, form: str, is_plural: bool, columns: Columns) -> str:
    tag, lexicon = columns.xpos[verb], columns.lexicon
    # "Ain't" serves every person.
    if tag == "VB" or form == "ai":
        return form
    if is_plural:
        lemma = columns.document.tokens[verb].lemma.lower()
        return _PLURAL.get(form, lemma if tag == "VBZ" and lemma else form)
    if tag:
        is_present = tag == "VBP" and columns.upos[verb] != "AUX"
    else:
        is_present = not (lexicon.is_past(form) or form in lexicon.function_words or _GERUND.search(form))
    if form in _SINGULAR or not is_present or not form.isalpha():
        return _SINGULAR.get(form, form)
    return re.sub(r"(?<=[^aeiou])y$", "ie", form) + ("es" if form.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def _cased_like(model: str, form: str) -> str:
    return form.upper() if model.isupper() else form.capitalize() if model[0].isupper() else form
