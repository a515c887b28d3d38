"""Decides which anaphors can be replaced, and by which name."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from corefio.language import Form, quotations, speakers_in_text
from corefio.language.names.candidates import Name
from corefio.language.names.chains import named_chain
from corefio.language.names.ranking import name_key, with_title
from corefio.language.names.referents import Referent, pronoun_word
from corefio.model import Chain, Markable, Span
from corefio.prediction.resolved_text.grammar import Anaphor, Grammar
from corefio.prediction.resolved_text.options import ReplacementOptions
from corefio.prediction.resolved_text.sure_links import has_probabilities, sure_names
from corefio.prediction.resolved_text.surnames import Surnames

_LONGEST_DEFINITE_PHRASE = 4
_CONFIDENCE_IF_RISKY = 0.9
"""The probability that a link needs where models tend to err, as when it passes over a nearer subject that fits."""


class Substitute(NamedTuple):
    """A name that can replace an anaphor."""

    anaphor: Anaphor
    name: Name


class Occurrence(NamedTuple):
    """A mention of the chain with this index. `name` is what the mention itself says, and is None for a pronoun."""

    span: Span
    chain: int
    name: Name | None
    substitute: Substitute | None


class Selection:
    """Holds the mentions of the chains with anaphors in text order, each with the name that is allowed in its place."""

    def __init__(self, grammar: Grammar, options: ReplacementOptions) -> None:
        self._grammar, self._options, self._columns = grammar, options, grammar.columns
        self.quotations = quotations(self._columns.document)
        self._quotation_at = {word: span for span in self.quotations for word in range(*span)}
        self._surnames = Surnames(self._columns)
        occurrences = [
            found
            for index, chain in enumerate(self._columns.document.chains)
            for found in self._occurrences(index, chain)
        ]
        self.occurrences = sorted(occurrences, key=lambda occurrence: occurrence.span)
        substitutes = (occurrence.substitute for occurrence in occurrences if occurrence.substitute)
        self.pronouns = {found.anaphor.word: found for found in substitutes if found.anaphor.is_pronoun}
        """The substitute of each pronoun, by its word. It also serves for a pronoun inside another name."""

    def allows(self, substitute: Substitute) -> bool:
        """Returns whether the options allow a replacement at this position."""
        anaphor, options = substitute.anaphor, self._options
        if anaphor.word in self._quotation_at and not options.quotations:
            return False
        return (options.idioms or not self._grammar.is_idiom(anaphor)) and self._can_move(substitute)

    def _occurrences(self, index: int, members: Chain) -> Iterator[Occurrence]:
        """Yields the chain's mentions, unless none could be replaced. So most chains never need their names."""
        if len(members) < 2:
            return
        grammar, options, columns = self._grammar, self._options, self._columns
        markables = columns.document.members(members)
        worded, dropped = [markable for markable in markables if markable.spans], self._dropped_subjects(markables)
        if not (worded and (dropped or options.definite_phrases or any(map(self._is_replaceable_pronoun, worded)))):
            return
        chain = named_chain(members.id, worded, columns)
        mentions = sorted([*worded, *dropped], key=lambda mention: mention.spans[0].start)
        if len(mentions) < 2:
            return
        names = [name for name in chain.names if grammar.is_name(name)]
        names = [name for name in names if options.doubtful or grammar.is_safe_name(name)]
        min_confidence = 0 if options.doubtful else options.min_confidence
        sure = very_sure = {mention.id: name for mention, name in sure_names(mentions, names, min_confidence, columns)}
        if any(map(has_probabilities, mentions)):
            surest = sure_names(mentions, names, _CONFIDENCE_IF_RISKY, columns)
            very_sure = {mention.id: name for mention, name in surest}
        spoken = {name.mention.id: name for name in chain.names}
        for previous, mention in zip([mentions[0], *mentions], mentions, strict=False):
            substitute, name = None, sure.get(mention.id)
            # "He is Tom" must not become "Tom is Tom".
            if name and not (name.is_predicate and name.mention is mention):
                anaphor = dropped.get(mention) or self._anaphor(mention, spoken.get(mention.id), name)
                is_contested = anaphor and self._is_contested(anaphor, previous, very_sure.get(mention.id))
                if anaphor and self._suits(name, anaphor, chain.referent) and (options.doubtful or not is_contested):
                    substitute = Substitute(anaphor, self._unambiguous(name))
            yield Occurrence(
                Span(mention.spans[0].start, mention.spans[-1].end), index, spoken.get(mention.id), substitute
            )

    def _is_replaceable_pronoun(self, mention: Markable) -> bool:
        word = pronoun_word(mention, self._columns)
        anaphor = None if word is None else self._grammar.pronoun(word)
        return anaphor is not None and self._allows_person(anaphor)

    def _allows_person(self, anaphor: Anaphor) -> bool:
        return anaphor.person == 3 or self._options.first_and_second_person

    def _is_contested(self, anaphor: Anaphor, previous: Markable, very_sure: Name | None) -> bool:
        """Returns whether the link is risky and has no `very_sure` name. `previous` is the chain's mention before."""
        if anaphor.form == Form.DEFINITE:
            # A modifier often marks another thing of the same kind, as in "the wholesale business".
            return anaphor.span.end - anaphor.span.start > 2 and not (very_sure and very_sure.is_proper)
        return not very_sure and self._grammar.has_rival(anaphor, previous.spans[-1])

    def _dropped_subjects(self, markables: Sequence[Markable]) -> dict[Markable, Anaphor]:
        """Returns a mention for each zero that a name can fill. It stands on the word that will follow the name."""
        document = self._columns.document
        zeros = (markable for markable in markables if not markable.spans)
        anaphors = ((zero, self._grammar.dropped_subject(document.zeros[zero.zeros[0]])) for zero in zeros)
        return {
            Markable(zero.id, (anaphor.span,), attributes=zero.attributes): anaphor
            for zero, anaphor in anaphors
            if anaphor
        }

    def _unambiguous(self, name: Name) -> Name:
        """Keeps the title of "Dr. Voll" if "Voll" could be someone else."""
        key = name_key(name, self._columns)
        return with_title(name) if name.title and len(key) == 1 and self._surnames.is_shared(key[0]) else name

    def _anaphor(self, mention: Markable, description: Name | None, name: Name) -> Anaphor | None:
        columns = self._columns
        if (word := pronoun_word(mention, columns)) is not None:
            # GUM links the "it" of "it is wise to wait" with the clause.
            return None if columns.deprel[word].startswith("expl") else self._grammar.pronoun(word)
        if not (self._options.definite_phrases and name.is_proper and description and not description.is_proper):
            return None
        words = description.words
        has_more = any(columns.lower[word] not in ("'s", "'") for word in mention.words if word not in words)
        is_whole = not has_more and description.head == words[-1] == words[0] + len(words) - 1
        is_definite = columns.lower[words[0]] in columns.lexicon.definite and not description.is_coordination
        is_short = len(words) <= _LONGEST_DEFINITE_PHRASE
        return Anaphor(Span(words[0], words[-1] + 1), Form.DEFINITE) if is_whole and is_definite and is_short else None

    def _suits(self, name: Name, anaphor: Anaphor, referent: Referent) -> bool:
        if not self._allows_person(anaphor):
            return False
        if not (self._grammar.can_replace(name, anaphor) and self._suits_speaker(name, anaphor)):
            return False
        return self._options.doubtful or self._grammar.agrees(name, anaphor, referent)

    def _suits_speaker(self, name: Name, anaphor: Anaphor) -> bool:
        """Allows a speaker's name for that speaker's "I", but not for that speaker's "you" or "she"."""
        key = set(name_key(name, self._columns))
        speaker = self._speakers[anaphor.word]
        is_exempt = not name.is_proper or name.is_coordination or (anaphor.person == 3 and self._options.doubtful)
        if not speaker or is_exempt or key.isdisjoint(self._words_of_speakers):
            return True
        return key.isdisjoint(speaker.lower().split()) == (anaphor.person > 1)

    def _can_move(self, substitute: Substitute) -> bool:
        """Returns whether a pronoun inside the name, as in "my husband", would mean the same in the new position."""
        anaphor, name = substitute
        if self._options.doubtful or name.is_proper:
            return True
        for word in name.words:
            inner = self._grammar.pronouns.get(self._columns.lower[word])
            if not inner or (
                inner.form != Form.POSSESSIVE_PRONOUN
                and self._columns.lower[word] not in self._columns.lexicon.possessives
            ):
                continue
            if word in self.pronouns and self._grammar.is_inline(self.pronouns[word].anaphor):
                continue
            voices = {(self._speakers[index], self._quotation_at.get(index)) for index in (word, anaphor.word)}
            if inner.person == 3 or len(voices) > 1:
                return False
        return True

    @cached_property
    def _speakers(self) -> Sequence[str]:
        document = self._columns.document
        return document.tokens.speaker or speakers_in_text(document) or [""] * len(self._columns)

    @cached_property
    def _words_of_speakers(self) -> set[str]:
        return {word for speaker in set(self._speakers) for word in speaker.lower().split()}
