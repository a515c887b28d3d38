"""Turns spans into mentions, each with its head, form, agreement, semantic class and role."""

from collections.abc import Iterable
from itertools import pairwise

from corefio.language import Pronoun
from corefio.language.properties import Form, Gender, Kind, Number, Role, SemanticClass
from corefio.language.syntax import Syntax, parse_features
from corefio.language.word_lists import warn_of_missing_lists
from corefio.model import ROOT, Markable, Span
from corefio.sdk.mentions.mention import Mention, Mentions
from corefio.sdk.mentions.nouns import NounProperties
from corefio.sdk.mentions.pronouns import is_expletive, pronoun_at, pronoun_by_features
from corefio.sdk.mentions.specialists import acronym

VERSION = 1
"""Model files record this. Raise it when the candidates or properties change. Word lists have their own versions."""

_ROLES = {
    **dict.fromkeys(("nsubj", "csubj", "expl"), Role.SUBJECT),
    **dict.fromkeys(("obj", "iobj", "dobj"), Role.OBJECT),
    **dict.fromkeys(("nmod:poss", "det:poss", "det"), Role.POSSESSOR),
    **dict.fromkeys(("obl", "nmod"), Role.OBLIQUE),
    **dict.fromkeys(("compound", "amod", "nummod", "flat", "nmod:desc"), Role.MODIFIER),
    "xcomp": Role.PREDICATE,
    "appos": Role.APPOSITIVE,
}
_FORMS_WITHOUT_DETERMINER = {"NOUN": Form.BARE, "NUM": Form.BARE, "SYM": Form.BARE, "PRON": Form.INDEFINITE}
_CONTENT_TAGS = frozenset({"NOUN", "PROPN", "ADJ", "NUM"})
_NAME_RELATIONS = frozenset({"flat", "flat:name", "compound", "amod", "nmod:desc", "nummod"})
_MOST_WORDS_FOR_MODIFIERS = 40


def describe(syntax: Syntax, spans: Iterable[tuple[int, int] | Markable], *, given: bool = False) -> Mentions:
    """Returns the mentions for these `(start, end)` pairs or markables, in text order and without repeats."""
    if not (spans := list(spans)):
        return Mentions((), syntax, given)
    if not syntax.language.code:
        warn_of_missing_lists(syntax.document)
    describer = Describer(syntax)
    found: dict[object, Mention] = {}
    for span in spans:
        if isinstance(span, Markable):
            mention = describer.markable(span)
            found.setdefault((span.spans, span.zeros) if span.zeros or mention.gaps else mention.span, mention)
        elif (key := (span[0], span[1])) not in found:
            found[key] = describer.span(*key)
    return Mentions(sorted(found.values(), key=_text_order), syntax, given)


def _text_order(mention: Mention) -> tuple[int, bool, int, tuple[int, ...]]:
    """Returns a sort key. At the same start, a zero comes first, and then the wider mention."""
    return mention.start, mention.end > mention.start, -mention.end, mention.zeros


class Describer:
    """Describes the mentions of one document. Making one takes a pass over the whole text, so keep it."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._language = syntax.language
        self._nouns = NounProperties(syntax)
        self._quotations = {
            word: (number, quotation.speaker)
            for number, quotation in enumerate(syntax.quotations, 1)
            for word in range(quotation.start, quotation.end)
        }
        self._possessive_markers = self._language.words("possessive_markers")

    def markable(self, markable: Markable) -> Mention:
        if markable.spans:
            mention = self.span(markable.spans[0][0], markable.spans[-1][1], markable.head)
            mention.head_is_given = markable.head is not None
            mention.gaps = tuple(Span(before[1], after[0]) for before, after in pairwise(markable.spans))
            if mention.gaps:
                mention.text = self._syntax.document.text_of(markable)
                if any(start <= mention.head < end for start, end in mention.gaps):
                    mention.head = self._syntax.head_of(*markable.spans[0])
        else:
            mention = self._zero(markable.zeros[0])
        mention.zeros, mention.attributes = markable.zeros, markable.attributes
        return mention

    def span(self, start: int, end: int, head: int | None = None) -> Mention:
        syntax = self._syntax
        if not 0 <= start < end <= len(syntax):
            raise ValueError(f"the span ({start}, {end}) is not within the {len(syntax)} words of the text")
        if head is None:
            head = syntax.head_of(start, end)
        dependents = [child for child in syntax.children[head] if start <= child < end]
        is_coordination = "conj" in map(syntax.deprel.__getitem__, dependents)
        pronoun = None if is_coordination else pronoun_at(syntax, head, end - start)
        form = pronoun.form if pronoun else self._form(start, head, dependents)
        mention = Mention(
            start,
            end,
            head,
            syntax.sentence[head],
            syntax.document.text_of((start, end)),
            form,
            form.kind,
            3,
            Number.UNKNOWN,
            Gender.UNKNOWN,
            SemanticClass.UNKNOWN,
            self._role(head, start, end),
            syntax.speaker[head],
            self._string(start, end),
            syntax.lower[head] if pronoun else syntax.lemma[head],
            is_coordination=is_coordination,
        )
        if head in self._quotations:
            mention.quotation, mention.quoted_speaker = self._quotations[head]
        if pronoun:
            self._fill_pronoun(mention, pronoun)
        else:
            self._fill_phrase(mention, dependents)
        return mention

    def _zero(self, index: int) -> Mention:
        syntax, zero = self._syntax, self._syntax.document.zeros[index]
        last = syntax.document.sentences[zero.sentence].end - 1
        word = max(0, min(zero.position, last))
        pronoun = pronoun_by_features(parse_features(zero.feats), Form.PERSONAL_PRONOUN)
        text = zero.form.strip("_")
        return Mention(
            start=zero.position,
            end=zero.position,
            head=word,
            sentence=syntax.sentence[word],
            text=text,
            form=pronoun.form,
            kind=Kind.PRONOUN,
            person=pronoun.person,
            number=pronoun.number,
            gender=pronoun.gender,
            semantic_class=SemanticClass.UNKNOWN,
            role=Role.SUBJECT,
            speaker=syntax.speaker[word],
            string=text.lower(),
            head_word=text.lower(),
        )

    def _fill_pronoun(self, mention: Mention, pronoun: Pronoun) -> None:
        mention.person, mention.number, mention.gender = pronoun.person, pronoun.number, pronoun.gender
        is_human = pronoun.gender <= Gender.MASCULINE_OR_FEMININE and not self._language.grammatical_gender
        if is_human or pronoun.person < 3:
            mention.semantic_class = SemanticClass.PERSON
        mention.is_expletive = is_expletive(self._syntax, mention.head)

    def _form(self, start: int, head: int, dependents: list[int]) -> Form:
        syntax = self._syntax
        tag = syntax.upos[head]
        if tag == "PROPN" or (tag == "NOUN" and any(map(self._is_name_after_title, dependents))):
            return Form.NAME
        if determined := self._language.determiners.get(syntax.lower[start]):
            return determined
        form = _FORMS_WITHOUT_DETERMINER.get(tag, Form.OTHER)
        for child in dependents:
            relation, features = syntax.deprel[child], syntax.features[child]
            if relation.endswith(":poss") or features.get("Definite") == "Def" or "Poss" in features:
                return Form.DEFINITE
            if relation == "det" and features.get("PronType") == "Dem":
                return Form.DEMONSTRATIVE
            if relation in ("det", "nummod"):
                form = self._language.determiners.get(syntax.lower[child], Form.INDEFINITE)
        return Form.DEFINITE if syntax.features[head].get("Definite") == "Def" else form

    def _is_name_after_title(self, word: int) -> bool:
        return self._syntax.upos[word] == "PROPN" and self._syntax.deprel[word].startswith("flat")

    def _role(self, head: int, start: int, end: int) -> Role:
        syntax = self._syntax
        for child in syntax.children[head]:
            if syntax.deprel[child] == "cop" and not start <= child < end:
                return Role.PREDICATE
        if syntax.deprel[head] == "conj" and syntax.head[head] != ROOT:
            head = syntax.head[head]
        relation = syntax.deprel[head]
        return _ROLES[relation] if relation in _ROLES else _ROLES.get(relation.partition(":")[0], Role.OTHER)

    def _string(self, start: int, end: int) -> str:
        lower, upos = self._syntax.lower, self._syntax.upos
        if end - start == 1:
            return lower[start]
        while end - start > 1 and (
            upos[start] in ("DET", "PUNCT", "ADP") or lower[start] in self._language.determiners
        ):
            start += 1
        if end - start > 1 and lower[end - 1] in self._possessive_markers:
            end -= 1
        return " ".join([lower[word] for word in range(start, end) if upos[word] != "PUNCT"]) or lower[start]

    def _fill_phrase(self, mention: Mention, dependents: list[int]) -> None:
        syntax, head = self._syntax, mention.head
        core_words = self._fill_name(mention, dependents) if mention.kind == Kind.NAME else [head]
        if mention.end - mention.start > 1:
            lower, upos = syntax.lower, syntax.upos
            words = range(mention.start, min(mention.end, mention.start + _MOST_WORDS_FOR_MODIFIERS))
            content = {lower[word] for word in words if upos[word] in _CONTENT_TAGS and word != head}
            content.update(map(lower.__getitem__, core_words))
            mention.modifiers = frozenset(content - {lower[core_words[-1]], mention.head_word})
        mention.semantic_class = self._nouns.semantic_class(mention, core_words[-1])
        mention.number = Number.PLURAL if mention.is_coordination else self._nouns.number(head)
        mention.gender = self._nouns.gender(mention, core_words)

    def _fill_name(self, mention: Mention, dependents: list[int]) -> list[int]:
        """Fills in the name and its acronym, and returns the words of the name, including titles."""
        syntax, lists = self._syntax, self._language.words
        parts = [child for child in dependents if syntax.deprel[child] in _NAME_RELATIONS]
        start = max(mention.start, min([mention.head, *(syntax.extents[0][part] for part in parts)]))
        end = 1 + max([mention.head, *(part for part in parts if syntax.upos[part] == "PROPN")])
        words = [word for word in range(start, end) if word == mention.head or not syntax.form[word].islower()]
        words = [word for word in words if syntax.upos[word] != "PUNCT"] or [mention.head]
        name_words = [syntax.lower[word] for word in words]
        # The first word of "General Motors" is not a title.
        dropped = lists("company_endings" if self._nouns.is_in_name_of_thing(words[-1]) else "titles")
        name_words = [word for word in name_words if word not in dropped] or name_words
        mention.name, mention.first_name, mention.head_word = " ".join(name_words), name_words[0], name_words[-1]
        is_extended = end < mention.end and syntax.lower[end] in lists("name_joiners")
        mention.acronym = acronym(syntax, start, mention.end if is_extended else end)
        return words
