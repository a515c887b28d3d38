"""The syntax view, with the clues about spelling that finding names needs."""

from collections.abc import Callable, Sequence, Set
from copy import copy
from functools import cached_property, wraps
from operator import attrgetter
from typing import Any, TypeVar

from corefio.language.function_words import lexicon_of
from corefio.language.markup import markup_of
from corefio.language.syntax import Syntax
from corefio.language.syntax.heads import is_punctuation
from corefio.language.text_layout import TextLayout
from corefio.model import ROOT, Document, Markable, Span

_INSIDE_A_SENTENCE = frozenset({",", ";", "(", "–", "—", "-", "--", "&", "/", "'", "’", ")", "%", "$"})
_all_but_coreference = attrgetter("language", "text", "tokens", "sentences", "trees")

_Value = TypeVar("_Value")


class Columns(Syntax):
    """The syntax of a document, with nothing guessed, and what the spelling of its words says about names.

    Tags and a parse help where the document has them, and are never needed.
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document, guess=False)
        self.lexicon = lexicon_of(self.code)
        self.has_parse = self.source == "dependencies"
        if not self.has_parse:
            # The rules for names would misread the relations of a scheme other than Universal Dependencies.
            self.head, self.deprel = [ROOT] * len(self), [""] * len(self)
        self._sentence_starts = {start for start, _ in self.sentences}
        self._heads: dict[tuple[int, ...], int] = {}
        self.remembered: dict[object, Any] = {}

    def for_annotation(self, document: Document) -> "Columns":
        """Returns the columns of another annotation. If the words and parse are the same, work on them is shared."""
        is_same_text = _all_but_coreference(document) == _all_but_coreference(self.document)
        if not is_same_text or markup_of(document) != markup_of(self.document):
            return Columns(document)
        shared = copy(self)
        shared.document = document
        vars(shared).pop("_markables_by_spans", None)
        return shared

    @cached_property
    def lower(self) -> Sequence[str]:
        """The words in lower case, with straight apostrophes."""
        return [form.lower().replace("’", "'") for form in self.form]

    @cached_property
    def verbatim(self) -> Set[int]:
        """The words of code and URLs, which never enter a name."""
        return TextLayout(self.document).verbatim

    def at(self, word: int) -> str:
        """Returns the word in lower case, or "" beyond either end of the text."""
        return self.lower[word] if 0 <= word < len(self.lower) else ""

    def is_punctuation(self, word: int) -> bool:
        return not 0 <= word < len(self.lower) or self.lower[word] in self._punctuation

    def head_among(self, words: Sequence[int]) -> int:
        """Returns the head of these words. It is remembered, because many rules ask about the same phrase."""
        if (key := tuple(words)) not in self._heads:
            self._heads[key] = super().head_among(words)
        return self._heads[key]

    def is_pronoun(self, word: int) -> bool:
        """Returns whether the word, as a mention by itself, is a pronoun."""
        if self.upos[word]:
            return self.upos[word] in ("PRON", "DET")
        lower = self.lower[word].lstrip("-")
        is_acronym = self.form[word] in ("US", "WHO", "IT") and not self.form[word - 1].isupper()
        return (lower in self.lexicon.pronouns or lower in self.lexicon.determiners) and not is_acronym

    def opens_sentence(self, word: int) -> bool:
        """Returns whether the word starts a sentence or a quotation, where any word would have a capital."""
        if word in self._sentence_starts:
            return True
        if self.form[word - 1] in _INSIDE_A_SENTENCE:
            return word - 1 in self._sentence_starts
        return self.is_punctuation(word - 1)

    def has_own_capital(self, word: int, *, is_person: bool = False) -> bool:
        """Returns whether the word would have its capital in the middle of a sentence too."""
        form, lower, tag = self.form[word], self.lower[word], self.upos[word]
        if form == lower or not any(map(str.isupper, form)):
            return False
        if not self.opens_sentence(word) or form[1:] != form[1:].lower() or tag == "PROPN":
            return True
        if lower in self.lexicon.function_words and form != "I" and not (is_person and lower in ("will", "may")):
            return False
        if self.language.capitalises_nouns:
            return tag in ("", "NOUN")
        if tag:
            lemma = self.document.tokens[word].lemma
            return lemma[:1].isupper() or (tag == "ADJ" and "PROPN" in self.upos[word + 1 : word + 2])
        return self._seems_name(word, is_person)

    def is_known_name(self, word: int) -> bool:
        """Returns whether the word is a listed name, or has a capital in the middle of some sentence."""
        form, lower, lists = self.form[word], self.lower[word], self.language.words
        is_listed = lower in lists("given_names") or lower in lists("places")
        return not form.islower() and (is_listed or form in self._forms_inside_sentences)

    def occurs_in_lower_case(self, word: int) -> bool:
        """Returns whether the text has this word in lower case in the middle of a sentence."""
        return self.form[word].lower() in self._forms_inside_sentences

    def is_of_another_chain(self, words: Sequence[int], mention: Markable) -> bool:
        """Returns whether exactly these words are a mention, and in another chain than this mention."""
        inner = self._markables_by_spans.get((Span(words[0], words[-1] + 1),))
        return inner is not None and self.document.chain_of(inner) is not self.document.chain_of(mention)

    @cached_property
    def _markables_by_spans(self) -> dict[tuple[Span, ...], Markable]:
        return {markable.spans: markable for markable in self.document.markables}

    def _seems_name(self, word: int, is_person: bool) -> bool:
        lower, language = self.lower[word], self.language
        is_known, is_common_word = self.is_known_name(word), self.occurs_in_lower_case(word)
        if "".join(self.form[word + 1 : word + 2]).istitle():
            # "New" is a part of "New York", but "Poor" is none of "Poor Ida".
            return is_known or not is_common_word or (self.code == "en" and not is_person)
        is_common = lower in language.tags or bool(language.class_of(lower))
        return is_person or (not is_common_word and (is_known or not is_common))

    @cached_property
    def _punctuation(self) -> set[str]:
        return {form for form in set(self.lower) if not form.isalnum() and is_punctuation(form)}

    @cached_property
    def _forms_inside_sentences(self) -> set[str]:
        return {form for word, form in enumerate(self.form) if not self.opens_sentence(word)}


def remembered(rule: Callable[[Markable, Columns], _Value]) -> Callable[[Markable, Columns], _Value]:
    """Makes a rule that looks only at a mention's words run once for those words, in all annotations of the text."""

    @wraps(rule)
    def remembering(mention: Markable, columns: Columns) -> _Value:
        if (key := (rule, mention.spans)) not in columns.remembered:
            columns.remembered[key] = rule(mention, columns)
        value: _Value = columns.remembered[key]
        return value

    return remembering
