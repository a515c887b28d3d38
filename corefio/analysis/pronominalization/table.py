"""The factor table, which has one row for each referring expression of a corpus."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import TypedDict

from corefio.analysis.pronominalization.entities import UNKNOWN
from corefio.analysis.pronominalization.expressions import Expression, StudiedText, text_of
from corefio.corpus.inputs import Documents
from corefio.formats.csv import spreadsheet_text
from corefio.model import Document
from corefio.sdk.runtime.inputs import map_documents
from corefio.sdk.runtime.preparation import Annotator
from corefio.support.errors import UsageError
from corefio.support.files import StrPath, whole_file
from corefio.support.parallel import Workers

FACTORS: dict[str, Callable[[Expression], str | int | None]] = {
    "Agree": attrgetter("agree"),
    "Syn": attrgetter("syn"),
    "SynAnte": attrgetter("syn_ante"),
    "Class": attrgetter("semantic_class"),
    "FormAnte": attrgetter("form_ante"),
    "Dist": attrgetter("dist"),
    "Dist4": attrgetter("dist4"),
    "Par": attrgetter("par"),
    "Ambig": attrgetter("ambig"),
}
_FROM_SYNTAX = ("Syn", "SynAnte", "Par")
_GENRE_COMMENT = re.compile(r"#\s*(?:meta::|newdoc )?genre\s*=\s*(\S.*?)\s*", re.IGNORECASE)
_GUM_OR_ONTONOTES_NAME = re.compile(r"^(?:GUM|GENTLE|AMALGUM)_([^_]+)_|^([a-z]{2})/")


@dataclass(frozen=True)
class FactorTable:
    """The referring expressions of a corpus. `study` analyses them, and `write_csv` saves them."""

    texts: Sequence[StudiedText]

    def write_csv(self, destination: StrPath) -> None:
        """Writes the table as CSV, with a row for each expression.

        The columns are `document`, `genre`, `sentence`, `unit`, `entity`, `text`, `form`, `pronoun` (0 or 1) and the
        factors. A missing value is NA, and text that looks like a spreadsheet formula gets an apostrophe before it.
        """
        factors = [name for name in FACTORS if name not in self.left_out]
        table = io.StringIO()
        writer = csv.writer(table)
        writer.writerow(["document", "genre", "sentence", "unit", "entity", "text", "form", "pronoun", *factors])
        for text, expression in self._rows():
            location = (text.name, text.genre, expression.sentence, expression.unit, expression.entity)
            values = (FACTORS[name](expression) for name in factors)
            writer.writerow(
                map(_cell, (*location, expression.text, expression.form, int(expression.is_pronoun), *values))
            )
        with whole_file(destination) as stream:
            stream.write(table.getvalue().encode())

    def _rows(self) -> Iterator[tuple[StudiedText, Expression]]:
        return ((text, expression) for text in self.texts for expression in text.expressions)

    @cached_property
    def left_out(self) -> Mapping[str, str]:
        """The factors that the corpus cannot provide, each with the reason."""
        expressions = [expression for _, expression in self._rows()]
        reasons = {}
        if 2 * sum(expression.syn == UNKNOWN for expression in expressions) > len(expressions):
            reasons = dict.fromkeys(_FROM_SYNTAX, "the corpus has no trees or dependencies, which --spacy MODEL adds")
        if 2 * sum(expression.semantic_class == UNKNOWN for expression in expressions) > len(expressions):
            reasons["Class"] = "most mentions have no annotated class; if they do, name it with --class-attribute"
        constant = (name for name, value_of in FACTORS.items() if len(set(map(value_of, expressions))) == 1)
        return dict.fromkeys(constant, "it has one value throughout") | reasons


class TableOptions(TypedDict, total=False):
    """The keywords of `factor_table`."""

    class_attribute: str | None
    genre_pattern: str | None
    third_person: bool
    annotate: Annotator | None
    workers: Workers | None


def factor_table(
    documents: Documents,
    *,
    class_attribute: str | None = None,
    genre_pattern: str | None = None,
    third_person: bool = False,
    annotate: Annotator | None = None,
    workers: Workers | None = None,
) -> FactorTable:
    """Computes the factors of each annotated mention.

    `class_attribute` names the attribute that holds the factor Class. `genre_pattern` finds the genre in a document's
    name. `third_person` leaves out entities of the first and second person. `annotate` is applied to each document
    first, for example to parse it.

    Zeros are left out and counted. A major clause unit is a main clause with its subordinate clauses and any
    coordinated clause that has no subject. Units come from dependencies, or else from trees; with neither, a sentence
    is one unit. These rules keep the outcome out of the factors:

    - Agree belongs to the entity, and is the same for all its mentions. "She" has a gender and "the doctor" none, so in
      the third person pronouns are ignored for it. Number comes from the nouns and names. English gender comes from
      their titles, given names and nouns such as "queen"; other people are "unknown", and things are neuter. Only an
      entity with nothing but pronouns takes its number, and any grammatical gender, from them.
    - Person has no other source than pronouns. An entity is of the first or second person if most of its pronouns are.
    - Class is annotated, and never guessed from the words. It gets the paper's name where it has one, such as Person,
      Group or PhysObj. Of LitBank's `PRON_PER`, only `PER` is used.
    - A possessor's Syn is "other", since some treebanks keep that relation for pronouns.
    """
    pattern = compiled_pattern(genre_pattern) if genre_pattern else None

    def read(document: Document) -> StudiedText:
        text = text_of(annotate(document) if annotate else document, genre_of(document, pattern), class_attribute)
        if not third_person:
            return text
        return replace(text, expressions=[row for row in text.expressions if row.agree.startswith("3")])

    return FactorTable(list(map_documents(read, documents, workers)))


def _cell(value: str | int | None) -> str | int:
    if value is None:
        return "NA"
    return spreadsheet_text(value) if isinstance(value, str) else value


def compiled_pattern(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise UsageError(
            f"the genre pattern {pattern} is not a regular expression ({error})", "try '^[^_]+'"
        ) from error


def genre_of(document: Document, pattern: re.Pattern[str] | None) -> str | None:
    """Returns what `pattern`, or its group, finds in the document's name.

    Without a pattern, returns the genre that the document records, or that a name of GUM or OntoNotes shows.
    """
    if pattern is None and (recorded := _recorded_genre(document)):
        return recorded
    found = (pattern or _GUM_OR_ONTONOTES_NAME).search(document.name)
    return (found[found.lastindex or 0] or None) if found else None


def _recorded_genre(document: Document) -> str | None:
    comments = (comment for sentence in document.sentences[:1] for comment in sentence.comments)
    found = next(filter(None, map(_GENRE_COMMENT.fullmatch, comments)), None)
    return found[1] if found else str(document.metadata.get("genre") or "") or None
