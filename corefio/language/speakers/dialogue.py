"""Finds the speaker of each quotation, from the conventions of written dialogue.

In order of trust, the clues are a tag ("said Tom", "she asked"), a self-introduction, a sentence about the speaker in
the same paragraph, and the rule that two people take turns, each turn in a new paragraph.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from corefio.language.plain_text import paragraph_starts
from corefio.language.pronouns import pronouns_of
from corefio.language.properties import Form, Gender, SemanticClass
from corefio.language.quotation_marks import inside_marks, quotations
from corefio.language.speakers.people import People
from corefio.language.syntax import Syntax
from corefio.model import Document, Span

_LONGEST_SUBJECT = 4
_RECENT_PEOPLE = 6
_MOST_PARAGRAPHS_BETWEEN_TURNS = 1
_INTRODUCTION = re.compile(r"\b(?:i ['’]m|i am|my name is|my name ['’]s)$")
_SENTENCE_ENDS = frozenset(".?!…")
_PAUSES = _SENTENCE_ENDS | {","}


class _Subject(NamedTuple):
    """Who a sentence is about: a name, or else only a gender."""

    name: str = ""
    gender: Gender = Gender.MASCULINE_OR_FEMININE
    is_pronoun: bool = False
    is_unnamed: bool = False
    """Whether it is surely nobody who was named before, such as "an old man" or the narrator's "I"."""


_UNNAMED = _Subject(is_unnamed=True)


def quoted_speakers(document: Document) -> Iterator[tuple[Span, str]]:
    """Yields each quotation that is speech, with the name of its speaker or "". A quoted term is not speech."""
    forms = document.tokens.form
    speeches = [
        Span(start, end)
        for start, end in quotations(document)
        if not forms[inside_marks(document, Span(start, end)).end - 1][-1:].isalnum() or forms[end : end + 1] == (",",)
    ]
    if not speeches:
        return
    dialogue, speech_starts = _Dialogue(document, speeches), [speech.start for speech in speeches]
    for start, end in pairwise([*paragraph_starts(document), len(forms)]):
        in_paragraph = speeches[bisect_left(speech_starts, start) : bisect_left(speech_starts, end)]
        yield from zip(in_paragraph, dialogue.read_paragraph(Span(start, end), in_paragraph), strict=True)


class _Dialogue:
    """Reads a text paragraph by paragraph, and remembers who spoke and who was mentioned."""

    def __init__(self, document: Document, speeches: list[Span]) -> None:
        self._document = document
        self._syntax = Syntax(document, guess=False)
        self._quoted = {word for speech in speeches for word in range(*speech)}
        self._people = People(self._syntax, self._quoted)
        self._pronouns = pronouns_of(self._syntax.code)
        # The narration resumes after a quotation, so a clause may start there as well as with a sentence.
        starts = {start for start, _ in self._syntax.sentences} | {speech.end for speech in speeches}
        self._clause_starts = sorted(starts - self._quoted)
        self._recent_people: list[str] = []
        self._known_speakers: set[str] = set()
        self._turns: list[str] = []
        self._addressee = ""
        self._is_speech_open = False
        self._paragraphs_since_turn = 0

    def read_paragraph(self, paragraph: Span, speeches: list[Span]) -> list[str]:
        """Returns the speaker of each speech in the paragraph."""
        speakers: list[str] = []
        tags: list[_Subject | None] = []
        position = paragraph.start
        for speech, following in pairwise([*speeches, Span(paragraph.end, paragraph.end)]):
            before, after = Span(position, speech.start), Span(speech.end, following.start)
            tags.append(self._tag(before, after))
            speakers.append(self._speaker(speech, tags[-1], before, after, speakers))
            self._remember(speakers[-1])
            position = speech.end
        self._read_narration(Span(position, paragraph.end))
        # A later clue, such as "I'm Hobb", also names the speaker of the earlier speeches in the paragraph.
        if len(names := set(speakers) - {""}) == 1 and len(set(tags) - {None}) <= 1 and _UNNAMED not in tags:
            speakers = [*names] * len(speakers)
        for speaker, tag in zip(speakers, tags, strict=True):
            if speaker and tag and tag.is_pronoun:
                self._people.learn_gender(speaker, tag.gender)
        self._record_turn(speeches, speakers)
        return speakers

    def _speaker(
        self, speech: Span, tag: _Subject | None, before: Span, after: Span, earlier_speakers: list[str]
    ) -> str:
        subjects_before = self._read_narration(before)
        if tag and tag.name:
            return tag.name
        if name := self._self_introduction(speech):
            return name
        # "he" continues the subject of the sentences before it.
        actor = next((subject for subject in reversed(subjects_before) if not subject.is_pronoun), None)
        clue = tag or next(reversed(subjects_before), None)
        if actor and (clue is None or (clue.is_pronoun and clue.gender & actor.gender)):
            clue = actor
        if earlier_speakers and not (tag and tag.is_unnamed):
            previous = earlier_speakers[-1]
            if clue is None or (not clue.name and clue.gender & self._people.gender(previous)):
                return previous
        if clue is None and (self._paragraphs_since_turn > 0 or not self._is_speech_open):
            clue = next(iter(self._subjects(after)), None)
        if clue and (clue.name or clue.is_unnamed):
            return clue.name
        return self._likely_speaker(speech, clue, starts_paragraph=not earlier_speakers and before.start == before.end)

    def _likely_speaker(self, speech: Span, clue: _Subject | None, *, starts_paragraph: bool) -> str:
        """Returns the speaker by the order of the turns, or else the latest person who has the clue's gender."""
        is_reply = bool(self._turns) and self._paragraphs_since_turn == 0
        if is_reply and self._is_speech_open:
            return self._turns[-1]
        excluded = {self._addressee_of(speech)}
        if is_reply and starts_paragraph:
            excluded.add(self._turns[-1])
        candidates = [self._addressee, *self._turns[-2:-1]] if is_reply else []
        if clue and clue.gender != Gender.MASCULINE_OR_FEMININE:
            # A person of unknown gender may be "she" if they have spoken, but "the woman" is more often somebody new.
            latest_first = [
                name
                for name in reversed(self._recent_people)
                if self._people.gender(name) == clue.gender or (clue.is_pronoun and name in self._known_speakers)
            ]
            candidates += sorted(latest_first, key=lambda name: name not in self._known_speakers)
        gender = clue.gender if clue else Gender.MASCULINE_OR_FEMININE
        fitting = (name for name in candidates if name and name not in excluded and gender & self._people.gender(name))
        return next(fitting, "")

    def _tag(self, before: Span, after: Span) -> _Subject | None:
        """Returns the subject of the clause that reports a speech, which stands just after or before it."""
        return self._tag_after(after) or self._tag_before(before)

    def _tag_after(self, narration: Span) -> _Subject | None:
        lower, verbs = self._syntax.lower, self._people.speech_verbs
        start, end = narration
        if start + 1 >= end:
            return None
        last_mark = lower[start - 2]
        if lower[start] == ",":
            start, last_mark = start + 1, ","
        if lower[start] in verbs and lower[start] != "told" and start + 1 < end:
            return self._subject(start + 1, end, is_speaking=True) or _UNNAMED
        clause = _words_before_pause(lower, start, min(start + _LONGEST_SUBJECT + 1, end))
        if last_mark != "." and not verbs.isdisjoint(clause[1:]):
            return self._subject(start, end, is_speaking=True) or _UNNAMED
        # If the sentence goes on after the speech, any verb reports it: "he guessed".
        if last_mark == "," or self._syntax.form[start].islower():
            subject = self._subject(start, end, is_speaking=self._starts_with_full_name(start, end))
            # A name that we do not recognise is still not that of anybody else.
            return subject or (_UNNAMED if self._syntax.form[start].istitle() else None)
        return None

    def _tag_before(self, narration: Span) -> _Subject | None:
        lower = self._syntax.lower
        start, end = narration
        if start == end or lower[end - 1] in _SENTENCE_ENDS:
            return None
        verb = end - 2
        if verb > start and lower[end - 1] in (",", ":") and lower[verb] in self._people.speech_verbs:
            name = self._people.name_until(start, verb)
            if subject := self._subject(name.start if name else verb - 1, verb, is_speaking=True):
                return subject
        # The speech is inside a sentence, as in "Ida Brandt, the mayor, said in a letter: …".
        clause_start = self._clause_starts[bisect_left(self._clause_starts, end) - 1]
        follows_speech = clause_start - 1 in self._quoted and not self._syntax.form[clause_start].istitle()
        start = max(start, clause_start)
        return self._subject(start, end, is_speaking=self._starts_with_full_name(start, end)) or (
            None if follows_speech else _UNNAMED
        )

    def _starts_with_full_name(self, start: int, end: int) -> bool:
        name = self._people.name_from(start, end)
        return name is not None and name.end - name.start > 1

    def _read_narration(self, narration: Span) -> list[_Subject]:
        """Remembers the people whom some narration names, its subjects last, and returns the subjects."""
        subjects = self._subjects(narration)
        for name in [*self._people.named_in(narration), *(subject.name for subject in subjects)]:
            self._remember(name)
        return subjects

    def _subjects(self, narration: Span) -> list[_Subject]:
        """Returns the people with whom the sentences of some narration start."""
        first, last = bisect_left(self._clause_starts, narration.start), bisect_left(self._clause_starts, narration.end)
        subjects = (self._subject(start, narration.end) for start in self._clause_starts[first:last])
        return [subject for subject in subjects if subject]

    def _subject(self, start: int, end: int, *, is_speaking: bool = False) -> _Subject | None:
        """Returns the person whom the words at `start` stand for, or None if they stand for no person."""
        people, language, lower = self._people, self._syntax.language, self._syntax.lower
        if span := people.name_from(start, end):
            name = people.full_name(span)
            is_label = lower[span.end : span.end + 1] == [":"] and span.end + 1 < end
            is_person = is_speaking or people.is_person(name) or people.acts(span)
            return _Subject(name, people.gender(name)) if is_person and not is_label else None
        pronoun = self._pronouns.get(lower[start])
        if pronoun and pronoun.form == Form.PERSONAL_PRONOUN and "Nom" in pronoun.cases:
            if pronoun.gender in (Gender.MASCULINE, Gender.FEMININE):
                return _Subject(gender=pronoun.gender, is_pronoun=True)
            return _UNNAMED if pronoun.person == 1 or is_speaking else None
        for word in _words_before_pause(lower, start, min(start + _LONGEST_SUBJECT, end)):
            if language.classes.get(word) == SemanticClass.PERSON:
                # "His sister" may be somebody who was named, but "an old man" is new.
                is_known = language.determiners.get(lower[start]) == Form.DEFINITE or pronoun is not None
                return _Subject(gender=people.gender(word), is_unnamed=not is_known)
        return None

    def _self_introduction(self, speech: Span) -> str:
        """Returns the name in "I'm Captain Hobb"."""
        syntax = self._syntax
        for word in range(speech.start + 3, speech.end):
            if syntax.form[word].istitle() and _INTRODUCTION.search(" ".join(syntax.lower[word - 3 : word])):
                span = self._people.name_from(word, speech.end)
                if span and self._people.is_person(name := self._people.full_name(span)):
                    return name
        return ""

    def _addressee_of(self, speech: Span) -> str:
        """Returns the name in "I did, Martin." or "Martin, come here"."""
        forms = self._syntax.form
        for word in range(speech.start + 1, speech.end - 1):
            if word == speech.start + 1 or forms[word - 1] == ",":
                span = self._people.name_from(word, speech.end - 1)
                if span and forms[span.end] in _PAUSES and self._people.is_person(name := self._people.full_name(span)):
                    return name
        return ""

    def _remember(self, name: str) -> None:
        if name:
            others = [person for person in self._recent_people if person != name]
            self._recent_people = [*others, name][-_RECENT_PEOPLE:]

    def _record_turn(self, speeches: list[Span], speakers: list[str]) -> None:
        if not speeches:
            self._paragraphs_since_turn += 1
            if self._paragraphs_since_turn > _MOST_PARAGRAPHS_BETWEEN_TURNS:
                self._turns = []
            return
        if not (self._is_speech_open and self._turns):
            self._turns = [*self._turns[-1:], speakers[-1]]
        self._known_speakers.update(speakers)
        # Only somebody who is present can be addressed and answer.
        addressee = self._addressee_of(speeches[-1])
        self._addressee = addressee if addressee in self._recent_people else ""
        self._is_speech_open = inside_marks(self._document, speeches[-1]).end == speeches[-1].end
        self._paragraphs_since_turn = 0


def _words_before_pause(lower: Sequence[str], start: int, end: int) -> list[str]:
    """Returns the words from `start` to `end`, stopping at the first punctuation."""
    return list(takewhile(lambda word: word not in _PAUSES, lower[start:end]))
