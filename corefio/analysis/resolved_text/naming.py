"""A chain's best name: which mention gives it, and which of that mention's words."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from corefio.sdk import Form, Kind, Mention, Role, Syntax

_LONGEST_DESCRIPTION = 7
"""In words. A longer noun phrase loses what follows its head."""
_LONGEST_SMALL_WORD = 4
"""In letters. A title leaves the likes of "of" and "with" without a capital."""
_ASIDES = frozenset({"appos", "acl", "advcl", "parataxis", "ccomp", "advmod", "discourse"})
_OF_CLAUSES = ("nsubj", "csubj", "cop", "aux", "mark")
_BREAKS = frozenset(
    {",", "(", "-LRB-", "[", "--", "–", "—", ":", ";", "who", "whom", "whose", "which", "that", "where"}
)
_INDEFINITE_ARTICLES = frozenset({"a", "an", "ein", "eine", "einer", "eines", "einem", "einen"})
_QUOTES = frozenset({'"', "“", "”", "„", "``", "''", "«", "»", "‘"})
_NOT_AT_EDGES = frozenset({"PUNCT", "ADP", "CCONJ", "SCONJ", "ADV"})


@dataclass(frozen=True)
class Name:
    """The `words` of a mention that can stand in for a pronoun."""

    mention: Mention
    words: Sequence[int]


def best_name(mentions: Sequence[Mention], syntax: Syntax) -> Name | None:
    """The fullest proper name, or else the first noun phrase that refers. Pronouns and clauses name nothing."""
    pronouns = {mention.head for mention in mentions if mention.is_pronoun}
    phrases = (_name_within(each, syntax) for each in mentions if _is_noun_phrase(each, syntax))
    names = [Name(each, _core(each, pronouns, syntax)) for each in phrases]
    common_nouns = {syntax.form[name.mention.head] for name in names if syntax.form[name.mention.head].islower()}
    # "The Lighthouse" in a title is no proper name if the text goes on to say "the lighthouse".
    names = [name for name in names if not _is_titled(name, common_nouns, syntax)]
    return min(names, key=lambda name: _rank(name, syntax), default=None)


def _is_titled(name: Name, common_nouns: Set[str], syntax: Syntax) -> bool:
    head = name.mention.head
    start, end = syntax.sentences[syntax.sentence[head]]
    has_title_case = not any(form.islower() and len(form) > _LONGEST_SMALL_WORD for form in syntax.form[start:end])
    return has_title_case and syntax.lower[head] != syntax.form[head] and syntax.lower[head] in common_nouns


def _is_noun_phrase(mention: Mention, syntax: Syntax) -> bool:
    tag = syntax.upos[mention.head]
    inside = (child for child in syntax.children[mention.head] if mention.start <= child < mention.end)
    if any(syntax.deprel[child].startswith(_OF_CLAUSES) for child in inside):
        return False
    if tag in ("PRON", "DET"):
        return mention.is_coordination
    return mention.kind != Kind.PRONOUN and mention.form != Form.OTHER


def _name_within(mention: Mention, syntax: Syntax) -> Mention:
    """ "James", of "her brother James" or "the chairman, James"; of most mentions, the whole."""
    after = (child for child in syntax.children[mention.head] if mention.head < child < mention.end)
    names = (child for child in after if syntax.deprel[child] == "appos" and syntax.upos[child] == "PROPN")
    if mention.kind != Kind.NOMINAL or mention.is_coordination or mention.gaps or (head := next(names, None)) is None:
        return mention
    start, end = max(mention.head + 1, syntax.extents[0][head]), min(mention.end, syntax.extents[1][head])
    name = " ".join(syntax.lower[word] for word in range(start, end) if syntax.upos[word] == "PROPN")
    return replace(mention, start=start, end=end, head=head, kind=Kind.NAME, form=Form.NAME, name=name)


def _rank(name: Name, syntax: Syntax) -> tuple[bool | int, ...]:
    mention = name.mention
    is_proper = mention.kind == Kind.NAME
    # "A doctor" in "she is a doctor" describes; "the city" in "the city council" has lost its article.
    is_poor = not is_proper and mention.role in (Role.PREDICATE, Role.APPOSITIVE, Role.MODIFIER)
    # "An oven" can be made "the oven", but "some ovens" would be other ovens each time.
    is_quantified = mention.form == Form.INDEFINITE and syntax.lower[name.words[0]] not in _INDEFINITE_ARTICLES
    is_shouted = all(syntax.form[word].isupper() for word in name.words)
    is_heading = not is_proper and len(name.words) > 1 and syntax.form[mention.head][:1].isupper()
    return not is_proper, is_poor, is_quantified, -len(mention.name.split()), is_shouted, is_heading, mention.start


def _core(mention: Mention, pronouns: Set[int], syntax: Syntax) -> list[int]:
    """Less appositions, relative clauses, a preposition, a possessive ending and quotation marks.

    `pronouns` are the chain's own: "the man with his dog" cannot stand in for that "his".
    """
    end = mention.end if mention.is_coordination else _first_aside(mention, syntax)
    if end - mention.start > _LONGEST_DESCRIPTION and mention.kind == Kind.NOMINAL and not mention.is_coordination:
        end = mention.head + 1
    if not pronouns.isdisjoint(range(mention.head + 1, end)):
        end = mention.head + 1
    words = [word for span in mention.spans for word in range(*span) if word < end]
    words = [word for word in words if word == mention.head or not _is_noise(word, syntax)]
    markers = syntax.language.words("possessive_markers")
    while words[-1] > mention.head and (syntax.upos[words[-1]] in _NOT_AT_EDGES or syntax.lower[words[-1]] in markers):
        words.pop()
    # German "im" is an article as well as a preposition.
    while words[0] < mention.head and _is_loose(words[0], syntax):
        words.pop(0)
    # As "dear" in "dear Hannah".
    while words[0] < mention.head and mention.kind == Kind.NAME and _is_epithet(words[0], syntax):
        words.pop(0)
    return words


def _is_noise(word: int, syntax: Syntax) -> bool:
    return syntax.form[word] in _QUOTES or syntax.deprel[word] == "discourse"


def _is_epithet(word: int, syntax: Syntax) -> bool:
    return syntax.upos[word] == "ADJ" and syntax.form[word].islower()


def _is_loose(word: int, syntax: Syntax) -> bool:
    is_adverb_of_adjective = syntax.upos[word] == "ADV" and syntax.upos[word + 1] in ("ADJ", "VERB")
    is_article = syntax.lower[word] in syntax.language.determiners
    return syntax.upos[word] in _NOT_AT_EDGES and not is_article and not is_adverb_of_adjective


def _first_aside(mention: Mention, syntax: Syntax) -> int:
    after = range(mention.head + 1, mention.end)
    asides = [
        syntax.extents[0][word]
        for word in after
        if syntax.head[word] == mention.head and _is_aside(word, mention, syntax)
    ]
    breaks = [word for word in after if syntax.lower[word] in _BREAKS or syntax.form[word] in _BREAKS]
    return max(mention.head + 1, min([mention.end, *asides, *breaks]))


def _is_aside(word: int, mention: Mention, syntax: Syntax) -> bool:
    """A name right after the head, as in "Minister Ziegler", is a part of the phrase."""
    is_close_name = word == mention.head + 1 and syntax.upos[word] == "PROPN"
    return syntax.deprel[word].partition(":")[0] in _ASIDES and not is_close_name
