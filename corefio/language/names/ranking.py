"""Chooses the best among the names of a chain's mentions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from corefio.language.names.candidates import Name, name_in
from corefio.language.names.columns import Columns
from corefio.language.names.referents import Referent
from corefio.model import Markable

_LONGEST_SMALL_WORD = 4
"""In letters. A heading writes short words such as "of" and "with" without a capital."""
_LONGEST_HEADING = 20
_POSSESSIVE_ENDINGS = ("'s", "'")
_COPULAS = frozenset({"is", "was", "are", "were", "am", "be", "been", "'s", "'re", "'m", "become", "became", "as"})


def names_in(mentions: Sequence[Markable], referent: Referent, columns: Columns) -> list[Name]:
    """Returns the name of each mention that has one."""
    names = [name for mention in mentions if (name := name_in(mention, referent, columns))]
    if len(names) < 2:
        return _without_possessors(names, mentions, columns)
    common_nouns = {columns.form[name.head] for name in names if columns.form[name.head].islower()}
    # "The Lighthouse" in a heading is not a proper name if the text goes on to say "the lighthouse".
    names = [name for name in names if not _is_heading(name, common_nouns, columns)]
    names = _without_possessors(names, mentions, columns)
    has_several_proper = sum([name.is_proper for name in names]) > 1
    return _without_modified(names, columns) if has_several_proper and not referent.is_person else names


def best_name(names: Sequence[Name], columns: Columns) -> Name | None:
    """Returns the fullest form of the most frequent proper name, or else the first description that refers."""
    if len(names) < 2:
        return names[0] if names else None
    if proper := [name for name in names if name.is_proper]:
        return _best_proper_name(proper, columns)
    return min(
        names,
        key=lambda name: (is_quantified(name, columns), _only_describes(name, columns), _is_shouted(name, columns)),
    )


def _best_proper_name(names: Sequence[Name], columns: Columns) -> Name:
    if len(names) == 1:
        return names[0]
    keys = [name_key(name, columns) for name in names]
    forms = Counter(keys)
    uses = Counter([word for key in keys for word in key])

    def rank(index: int) -> tuple[bool | int, ...]:
        name, key = names[index], keys[index]
        support = max(map(uses.__getitem__, key), default=0)
        is_titled = columns.lower[name.words[0]] in columns.lexicon.titles
        is_short, is_aside = len(key) < 2, columns.at(name.words[0] - 1) == "("
        return _is_shouted(name, columns), -support, is_short, is_titled and is_short, -forms[key], is_aside, -len(key)

    return names[min(range(len(names)), key=rank)]


def _is_shouted(name: Name, columns: Columns) -> bool:
    return all(columns.form[word].isupper() for word in name.words if columns.lower[word] != "the")


def name_key(name: Name, columns: Columns) -> tuple[str, ...]:
    """Returns the words that distinguish the name, in lower case: the capitalised ones, or a description's head."""
    if not name.is_proper:
        return (columns.lower[name.head],)
    lexicon = columns.lexicon
    words = [columns.lower[word] for word in name.words if not columns.is_punctuation(word)]
    telling = set(words) - lexicon.function_words - lexicon.particles - lexicon.courtesy
    return tuple([word for word in words if word in telling] or words)


def with_title(name: Name) -> Name:
    return replace(name, words=(*name.title, *name.words), title=())


def is_quantified(name: Name, columns: Columns) -> bool:
    """Returns whether the name is like "some ovens", which would mean different ovens if it were repeated."""
    return not name.is_proper and columns.lower[name.words[0]] in columns.lexicon.quantifiers


def spelled(name: Name, columns: Columns, forms: Sequence[str] = ()) -> str:
    """Joins the name's words, or these other forms of them, with the spacing that they have in the text."""
    forms = forms or [columns.form[word] for word in name.words]
    spaces = columns.document.tokens.space_after
    text = forms[0]
    for before, word, form in zip(name.words, name.words[1:], forms[1:], strict=False):
        is_spaced = not spaces or any(spaces[before:word])
        text += f" {form}" if is_spaced else form
    return text


def _without_modified(names: Sequence[Name], columns: Columns) -> list[Name]:
    """Removes a name like "Old Athens", which adds words before a name that came earlier and is more frequent."""
    keys = [name_key(name, columns) if name.is_proper else () for name in names]
    counts, seen, remaining = Counter(keys), set[tuple[str, ...]](), []
    for name, key in zip(names, keys, strict=True):
        if not any(key[start:] in seen and counts[key[start:]] > counts[key] for start in range(1, len(key))):
            remaining.append(name)
        seen.add(key)
    return remaining


def _without_possessors(names: list[Name], mentions: Sequence[Markable], columns: Columns) -> list[Name]:
    """Removes "Klein" where "Klein's" is short for Klein's hotel. In some corpora, "Klein's" is Klein himself."""

    def lost_its_ending(name: Name) -> bool:
        last = name.mention.spans[-1].end - 1
        return name.words[-1] == last - 1 and columns.lower[last] in _POSSESSIVE_ENDINGS

    if not any(map(lost_its_ending, names)):
        return names
    inner_words = (word for mention in mentions for word in mention.words[1:-1])
    possessors = {columns.lower[word - 1] for word in inner_words if columns.lower[word] in _POSSESSIVE_ENDINGS}

    def is_possessor(name: Name) -> bool:
        return columns.lower[name.words[-1]] in possessors or columns.is_of_another_chain(name.words, name.mention)

    return [name for name in names if not (lost_its_ending(name) and is_possessor(name))]


def _only_describes(name: Name, columns: Columns) -> bool:
    """Returns whether the name is like "a doctor" in "she is a doctor", or "city" in "the city council"."""
    if columns.has_parse:
        is_predicate = bool(columns.dependents(name.head, "cop"))
        return is_predicate or columns.deprel[name.head].startswith(("xcomp", "appos", "compound", "amod", "flat"))
    return columns.code == "en" and columns.at(name.words[0] - 1) in _COPULAS


def _is_heading(name: Name, common_nouns: set[str], columns: Columns) -> bool:
    if columns.lower[name.head] not in common_nouns or columns.form[name.head].islower():
        return False
    sentence = columns.document.sentences[columns.document.sentence_index(name.head)]
    forms = columns.form[sentence.start : min(sentence.end, sentence.start + _LONGEST_HEADING)]
    return not any(form.islower() and len(form) > _LONGEST_SMALL_WORD for form in forms)
