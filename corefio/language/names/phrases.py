"""Finds the core of a noun phrase: a mention without its dateline, appositions and relative clauses."""

from collections.abc import Sequence
from itertools import takewhile

from corefio.language.function_words import ENGLISH_SUBJECTS, is_regular_past
from corefio.language.names.columns import Columns
from corefio.model import Markable

_QUOTES = frozenset({'"', "“", "”", "„", "``", "''", "«", "»", "‘"})
_OPENING_BRACKETS = frozenset({"(", "-LRB-", "["})
_CLOSING_BRACKETS = frozenset({")", "-RRB-", "]"})
_DASHES = frozenset({"-", "--", "–", "—"})
_BREAKS = frozenset({",", "--", "–", "—", ":", ";", "<", "|", "?", "!"}) | _OPENING_BRACKETS | _CLOSING_BRACKETS
_ASIDES = ("appos", "acl", "advcl", "parataxis", "ccomp", "advmod", "discourse")
_OF_CLAUSES = ("nsubj", "csubj", "cop", "aux", "mark")
_SIGNS = frozenset("$£€#@")
_NOUN_TAGS = frozenset({"", "NOUN", "PROPN", "NUM", "SYM", "ADJ", "X"})
_LONGEST_MENTION_READ = 40
_LONGEST_DATELINE = 8


def phrase_words(mention: Markable, columns: Columns) -> list[int]:
    """Returns the mention's words without quotation marks, a dateline, a leading preposition or a final "'s"."""
    form, deprel, words = columns.form, columns.deprel, mention.words[:_LONGEST_MENTION_READ]
    words = [word for word in words if form[word] not in _QUOTES and deprel[word] != "discourse"]
    if len(words) > 2:
        words = _without_nickname(words[_dateline_length(words, columns) :], columns)
    while len(words) > 1 and _is_outside_phrase(words[0], columns):
        del words[0]
    return trimmed(words, columns)


def is_in_dateline(mention: Markable, columns: Columns) -> bool:
    """Returns whether the mention is in a dateline, as "LEEDS" is in "LEEDS, England (AP) - Harlow Co said"."""
    document = columns.document
    sentence = document.sentences[document.sentence_index(mention.spans[0].start)]
    if mention.spans[-1].end > sentence.start + _LONGEST_DATELINE:
        return False
    length = _dateline_length(range(sentence.start, sentence.end), columns)
    if mention.spans[-1].end > sentence.start + length:
        return False
    return not any(columns.form[word].islower() for word in range(sentence.start, sentence.start + length))


def trimmed(words: Sequence[int], columns: Columns) -> list[int]:
    """Removes punctuation, a possessive ending and linking words from the end of the words."""
    remaining = list(words)
    while remaining and (
        columns.is_punctuation(remaining[-1]) or (len(remaining) > 1 and _dangles(remaining[-1], columns))
    ):
        if columns.form[remaining[-1]] in ("%", "+", "#") and len(remaining) > 1:
            break
        remaining.pop()
    return remaining


def _dangles(word: int, columns: Columns) -> bool:
    lower, lexicon = columns.lower[word], columns.lexicon
    return lower in lexicon.prepositions or lower in lexicon.conjunctions or lower in ("'s", "the")


def is_coordination(words: Sequence[int], columns: Columns) -> bool:
    """Returns whether the phrase is like "Ida and Tom"."""
    if len(words) == 1:
        return False
    if columns.has_parse:
        return any(child in words for child in columns.dependents(columns.head_among(words), "conj"))
    lexicon = columns.lexicon
    if lexicon.conjunctions.isdisjoint([columns.lower[word] for word in words]):
        return False
    ends = lexicon.prepositions | lexicon.relatives | _OPENING_BRACKETS
    first_part = list(takewhile(lambda word: columns.lower[word] not in ends, words))
    return any(columns.lower[word] in lexicon.conjunctions for word in first_part[1:])


def is_noun_phrase(words: Sequence[int], columns: Columns) -> bool:
    """Returns whether the phrase has a noun as its head. Chains also hold verbs and clauses, which are not names."""
    if columns.has_parse:
        head = columns.head_among(words)
        is_clause = any(child in words for child in columns.dependents(head, *_OF_CLAUSES))
        return not is_clause and columns.upos[head] in _NOUN_TAGS
    lexicon, first = columns.lexicon, columns.lower[words[0]]
    if all(map(columns.is_pronoun, words)) or (len(words) == 1 and columns.upos[words[0]] not in _NOUN_TAGS):
        return False
    if columns.has_own_capital(words[0], is_person=True) and first != "i":
        # "Accustomed to rain" and "Doing the dishes" have their capitals only from their place.
        is_verb = _looks_like_verb(first, columns) or (first.endswith("ing") and columns.code == "en")
        following = columns.at(words[0] + 1)
        goes_on = following in lexicon.prepositions or following in lexicon.determiners
        return not (is_verb and goes_on and columns.opens_sentence(words[0]) and not columns.is_known_name(words[0]))
    if first not in lexicon.determiners and (first in lexicon.relatives or first in lexicon.pronouns):
        return False
    forms = [columns.lower[word] for word in words]
    has_object = len(words) > 1 and first not in lexicon.determiners and forms[1] in lexicon.determiners
    has_verb = any(form in lexicon.auxiliaries for form in forms[1:-1]) or forms[-1] in ("is", "are", "was", "were")
    return not (has_object or has_verb or (len(words) == 1 and _looks_like_verb(first, columns)))


def core(words: Sequence[int], columns: Columns, *, is_list: bool = False) -> list[int]:
    """Returns the words before the first aside, such as an apposition. In a list, a comma does not start one."""
    if len(words) == 1:
        return trimmed(words, columns)
    end = 1
    while end < len(words) and not _starts_aside(words, end, columns, is_list):
        end += 1
    if columns.has_parse and not is_list:
        head = columns.head_among(words)
        for child in columns.dependents(head, *_ASIDES):
            # A name right after the head, as in "Minister Ziegler", is a part of the phrase.
            if child > head and child in words and not (child == head + 1 and columns.upos[child] == "PROPN"):
                end = min(end, max(_phrase_start(child, words, columns), words.index(head) + 1))
    return trimmed(words[:end], columns)


def _phrase_start(top: int, words: Sequence[int], columns: Columns) -> int:
    """Returns the index in `words` at which the phrase headed by `top` begins."""
    while earlier := [child for child in columns.dependents(top, "") if child < top and child in words]:
        top = earlier[0]
    return words.index(top)


def _dateline_length(words: Sequence[int], columns: Columns) -> int:
    """Counts the words of a dateline, as in "LEEDS - Harlow Co" or "Leeds (Reuters) - Harlow Co"."""
    for index, word in enumerate(words[:_LONGEST_DATELINE]):
        if columns.form[word] in _DASHES and 0 < index < len(words) - 1 and _stands_apart(word, columns):
            is_place = columns.form[words[0]].isupper() or columns.form[word - 1] in _CLOSING_BRACKETS
            return index + 1 if is_place and columns.form[word + 1][:1].isupper() else 0
    return 0


def _stands_apart(dash: int, columns: Columns) -> bool:
    """Returns whether the mark is a dash rather than a hyphen. Without spacing, the word before it decides."""
    spaces, before = columns.document.tokens.space_after, columns.form[dash - 1]
    if columns.form[dash] != "-":
        return True
    return spaces[dash] and spaces[dash - 1] if spaces else before == ")" or (before.isupper() and len(before) > 3)


def _without_nickname(words: list[int], columns: Columns) -> list[int]:
    """Removes a bracket in the middle of a name, as in "Ida (Idy) Brandt"."""
    forms = [columns.form[word] for word in words]
    if _OPENING_BRACKETS.isdisjoint(forms):
        return words
    start = next(index for index, form in enumerate(forms) if form in _OPENING_BRACKETS)
    end = next((index for index in range(start, len(forms) - 1) if forms[index] in _CLOSING_BRACKETS), None)
    if end is None or not start or not forms[end + 1].isalpha() or forms[end + 1] in columns.lexicon.function_words:
        return words
    return words[:start] + words[end + 1 :]


def _is_outside_phrase(word: int, columns: Columns) -> bool:
    lower, lexicon = columns.lower[word], columns.lexicon
    # German "im" is an article as well as a preposition, and English "to" may start a clause.
    if lower in lexicon.determiners or (lower == "to" and not columns.upos[word]) or lower in _SIGNS:
        return False
    is_listed = lower in lexicon.prepositions or lower in lexicon.conjunctions
    is_linking = is_listed or columns.upos[word] in ("ADP", "CCONJ", "SCONJ")
    is_adverb = columns.upos[word] == "ADV" and columns.upos[word + 1] not in ("ADJ", "VERB")
    return columns.is_punctuation(word) or is_adverb or (is_linking and not columns.has_own_capital(word))


def _starts_aside(words: Sequence[int], index: int, columns: Columns, is_list: bool) -> bool:
    word, lexicon = words[index], columns.lexicon
    form, lower = columns.form[word], columns.lower[word]
    if form == ",":
        is_relative = columns.at(word + 1) in lexicon.relatives
        return is_relative or not (is_list or _separates_adjectives(words, index, columns))
    if form == "–" and columns.deprel[columns.head[word]] == "compound" and word < columns.head_among(words):
        # As in "the Leeds – York road".
        return False
    if form in _BREAKS or (form == "-" and _stands_apart(word, columns)):
        return True
    if lower in lexicon.relatives and form.islower() and columns.at(word - 1) not in lexicon.prepositions:
        return True
    if columns.has_parse or columns.code != "en":
        return False
    before, after = columns.at(word - 1), columns.at(word + 1)
    if before in lexicon.function_words or before in ("-", "'s"):
        return False
    # "The mill we sold", "a plan to sell", "the man named Tom", "a boy riding a horse".
    if lower in ENGLISH_SUBJECTS or (lower == "to" and after not in lexicon.determiners):
        return before != "," and (form != "I" or not columns.form[word - 1].istitle())
    if lower.endswith("ing") and form.islower():
        return after in lexicon.determiners and word != words[-1]
    if lower.endswith("ly") and (after.endswith("ing") or _looks_like_verb(after, columns)):
        return index > 1 and before != ","
    has_more = word != words[-1] and (after in lexicon.function_words or lower in ("named", "called"))
    return has_more and _looks_like_verb(form, columns)


def _separates_adjectives(words: Sequence[int], index: int, columns: Columns) -> bool:
    """Returns whether the comma is like that of "a small, red boat"."""
    word = words[index]
    if columns.has_parse:
        return word < columns.head_among(words)
    before, after = columns.form[word - 1], columns.at(word + 1)
    if columns.code != "en" or index + 2 >= len(words) or index > 2 or not before.islower():
        return False
    is_plain = columns.form[word + 1].islower() and after not in columns.lexicon.function_words
    starts_clause = after.endswith(("ing", "ly")) or _looks_like_verb(after, columns)
    return is_plain and not starts_clause and not columns.language.class_of(before)


def _looks_like_verb(form: str, columns: Columns) -> bool:
    is_regular = is_regular_past(form) and len(form) > 4 and columns.code == "en"
    return form.islower() and (is_regular or form in columns.lexicon.participles or form in columns.lexicon.past_tenses)
