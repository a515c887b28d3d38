"""Which words become what: each pronoun its chain's name, with the capitals of its new place."""

from collections.abc import Iterator
from itertools import pairwise

from corefio.analysis.described import described_chains
from corefio.analysis.resolved_text.english import English
from corefio.analysis.resolved_text.german import German
from corefio.analysis.resolved_text.grammar import Grammar
from corefio.analysis.resolved_text.naming import Name, best_name
from corefio.model import Document
from corefio.sdk import Form, Mention, Syntax

_GRAMMARS: dict[str, type[Grammar]] = {"en": English, "de": German}
_RELATIVE_TAGS = ("WDT", "WP", "WP$", "PRELS", "PRELAT")
_DEEPEST_NESTING = 3
"""In "his mother" the pronoun is replaced too, and so on to this depth."""


def replacements(document: Document) -> dict[int, str]:
    """The new form of each word that changes."""
    return dict(_Replacer(Syntax(document)).changes())


class _Replacer:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._grammar = _GRAMMARS.get(syntax.language.code, Grammar)(syntax)
        self._named: dict[int, tuple[Name, Mention]] = {}
        for mentions in described_chains(syntax).values():
            if name := best_name(mentions, syntax):
                pronouns = (
                    each for each in mentions if self._is_replaceable(each) and self._grammar.replaces(name, each)
                )
                self._named.update((pronoun.head, (name, pronoun)) for pronoun in pronouns)

    def changes(self) -> Iterator[tuple[int, str]]:
        for word, (name, pronoun) in self._named.items():
            yield word, self._with_capitals(self._phrase(name, pronoun, ()), word)
            yield from self._grammar.other_changes(name, pronoun).items()

    def _is_replaceable(self, mention: Mention) -> bool:
        """A pronoun that stands alone, but for a preposition; not "those who came", nor a relative pronoun."""
        syntax, word = self._syntax, mention.head
        others = (each for each in range(mention.start, mention.end) if each != word)
        if not mention.is_pronoun or any(syntax.upos[each] not in ("ADP", "PUNCT") for each in others):
            return False
        # GUM links the "it" of "it is wise to wait" with the clause.
        if syntax.deprel[word].startswith("expl"):
            return False
        is_relative = syntax.features[word].get("PronType") == "Rel" or syntax.xpos[word] in _RELATIVE_TAGS
        if mention.form == Form.DEMONSTRATIVE_PRONOUN and syntax.source == "words" and mention.start:
            is_relative = syntax.form[mention.start - 1] == "," or syntax.upos[mention.start - 1] in ("NOUN", "PROPN")
        return not is_relative

    def _phrase(self, name: Name, pronoun: Mention, within: tuple[Name, ...]) -> str:
        within = (*within, name)
        forms = [self._word_of_name(word, within) for word in name.words]
        if name.words[0] not in self._named and self._is_capital_by_place(name.words[0]):
            forms[0] = forms[0].lower()
        *others, last = self._grammar.inflected(forms, name, pronoun)
        spaces = self._syntax.document.tokens.space_after
        gaps = (" " * (not spaces or any(spaces[word:following])) for word, following in pairwise(name.words))
        return "".join(form + gap for form, gap in zip(others, gaps, strict=False)) + last

    def _word_of_name(self, word: int, within: tuple[Name, ...]) -> str:
        if word in self._named and self._named[word][0] not in within and len(within) < _DEEPEST_NESTING:
            return self._phrase(*self._named[word], within)
        return self._syntax.form[word]

    def _is_capital_by_place(self, word: int) -> bool:
        syntax = self._syntax
        form, tag = syntax.form[word], syntax.upos[word]
        if form == "I" or form[1:] != form[1:].lower() or not self._opens(word):
            return False
        if syntax.lower[word] in syntax.language.determiners:
            return True
        if tag == "PROPN" or (tag == "NOUN" and syntax.language.capitalises_nouns):
            return False
        # As in "American farmers" and "New York", unless the lemma says otherwise.
        lemma = syntax.document.tokens[word].lemma
        return not (lemma[:1].isupper() or (tag == "ADJ" and syntax.upos[word + 1 : word + 2] == ["PROPN"]))

    def _opens(self, word: int) -> bool:
        """Whether it starts a sentence or a quotation."""
        syntax = self._syntax
        if not word or syntax.sentence[word - 1] != syntax.sentence[word]:
            return True
        return not any(map(str.isalnum, syntax.form[word - 1])) and syntax.form[word - 1] not in ",;(–—--&/"

    def _with_capitals(self, phrase: str, word: int) -> str:
        pronoun = self._syntax.form[word]
        if pronoun.isupper() and len(pronoun) > 1:
            return phrase.upper()
        # A name such as "iPhone" keeps its small letter.
        is_capital = pronoun[0].isupper() and self._opens(word) and not phrase[1:2].isupper()
        return phrase[0].upper() + phrase[1:] if is_capital else phrase
