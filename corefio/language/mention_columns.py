"""The mention table: a row for each mention, with its chain, offsets, head, form, antecedent and attributes."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields

from corefio.language.forms import CoarseForm, FormFinder
from corefio.language.mention_text import context_of, sentence_of, text_of
from corefio.language.syntax import Syntax, has_syntax
from corefio.model import Document, Link, LinkKind, Markable
from corefio.model.document import CORPUS_NAME, corpus_name

Cell = str | int | None
Cells = dict[str, Cell]

_IDENTITY = "identity"
# GUM records in the attribute `link` how a mention is tied to the one before it in its chain.
_RELATION_OF_GUM_LINK = {"appos": LinkKind.APPOSITION.value, "pred": LinkKind.PREDICATION.value}


@dataclass
class MentionRow:
    """The columns that every mention has. Offsets count from 0 through the document, and their ends are exclusive."""

    document: str
    part: int
    chain: str
    chain_length: int
    mention: str
    text: str
    form: CoarseForm
    head: str
    sentence: int
    start: int
    end: int
    start_char: int | None
    end_char: int | None
    words: int
    gaps: int
    distance_sentences: int | None
    distance_words: int | None
    speaker: str
    before: str
    after: str
    type: str
    lemma: str
    upos: str
    deprel: str
    antecedent: str
    """The id of the mention that this one refers back to. Split antecedents are separated by spaces."""
    relation: str


COLUMNS = [field.name for field in fields(MentionRow)]
"""The columns of the mention table that every mention has."""
_COMMON_NAMES = frozenset(COLUMNS)


def mention_column(document: Document, name: str) -> dict[str, Cell]:
    """Returns one column of the mention table, by the id of each markable.

    A name that is not in `COLUMNS` is an attribute's. The cell is None for a markable that lacks the attribute.
    """
    if name == "type":
        return {markable.id: markable.type for markable in document.markables}
    if name == "form":
        syntax = Syntax(document, guess=False)
        forms, in_order = FormFinder(syntax), sorted(document.markables, key=document.text_order)
        return {markable.id: _form(forms, markable.words, syntax.head_of_markable(markable)) for markable in in_order}
    if name in COLUMNS:
        return {markable.id: getattr(row, name) for row, markable in mention_rows(document)}
    corpus = _corpus_cell(document)
    return {markable.id: {**corpus, **_attribute_cells(markable)}.get(name) for markable in document.markables}


def mention_cells(document: Document) -> Iterator[Cells]:
    """Yields the cells of each mention by their column, attributes included."""
    corpus = _corpus_cell(document)
    for row, markable in mention_rows(document):
        yield {**vars(row), **corpus, **_attribute_cells(markable)}


def columns_of(rows: Iterable[Iterable[str]]) -> list[str]:
    """Returns the common columns, and then the attributes in the order in which they first occur."""
    return list(dict.fromkeys(itertools.chain(COLUMNS, *rows)))


def mention_rows(document: Document) -> Iterator[tuple[MentionRow, Markable]]:
    """Yields the row of each markable together with the markable, in text order."""
    syntax, tokens = Syntax(document, guess=False), document.tokens
    forms = FormFinder(syntax)
    links_by_source: dict[str, list[Link]] = {}
    for link in document.links:
        links_by_source.setdefault(link.source, []).append(link)
    latest_by_chain: dict[str, MentionRow] = {}
    for markable in sorted(document.markables, key=document.text_order):
        chain, (start, end), words = document.chain_of(markable), document.bounds(markable), markable.words
        previous, sentence = latest_by_chain.get(chain.id), sentence_of(document, markable)
        head = syntax.head_of_markable(markable)
        head_form, lemma, upos, deprel = _head_cells(syntax, markable, head)
        antecedent, relation = _antecedent(markable, previous, links_by_source.get(markable.id, ()))
        before, after = context_of(document, markable)
        row = MentionRow(
            document=document.name,
            part=document.part,
            chain=chain.id,
            chain_length=len(chain.members),
            mention=markable.id,
            text=text_of(document, markable),
            form=_form(forms, words, head),
            head=head_form,
            sentence=sentence,
            start=start,
            end=end,
            start_char=tokens.start[start] if tokens.start and words else None,
            end_char=tokens.end[end - 1] if tokens.end and words else None,
            words=len(words),
            gaps=max(len(markable.spans) - 1, 0),
            distance_sentences=sentence - previous.sentence if previous else None,
            distance_words=start - previous.start if previous else None,
            speaker=syntax.speaker[start] if words else "",
            before=before,
            after=after,
            type=markable.type,
            lemma=lemma,
            upos=upos,
            deprel=deprel,
            antecedent=antecedent,
            relation=relation,
        )
        latest_by_chain[chain.id] = row
        yield row, markable


def _form(forms: FormFinder, words: Sequence[int], head: int | None) -> CoarseForm:
    return "zero" if head is None else forms.form(words, head)


def _corpus_cell(document: Document) -> Cells:
    """Returns the column `corpus`, which only a document from a named corpus has."""
    name = corpus_name(document)
    return {} if name is None else {CORPUS_NAME: name}


def _attribute_cells(markable: Markable) -> Mapping[str, Cell]:
    """Returns the attributes by their column, which is `attribute_NAME` if a common column has the attribute's name."""
    if _COMMON_NAMES.isdisjoint(markable.attributes):
        return markable.attributes
    cells: Cells = {}
    for name, value in markable.attributes.items():
        if name not in _COMMON_NAMES:
            cells[name] = value
        elif not (name == "type" and value == markable.type):
            cells[f"attribute_{name}"] = value
    return cells


def _head_cells(syntax: Syntax, markable: Markable, head: int | None) -> tuple[str, str, str, str]:
    """Returns the head's spelling, lemma, tag and relation. They are blank if the head could only be guessed."""
    document = syntax.document
    if head is None:
        zero = document.zeros[markable.zeros[0] if markable.head_zero is None else markable.head_zero]
        return "", zero.lemma, zero.upos, zero.deprel or zero.deps.partition("|")[0].partition(":")[2]
    if markable.head is None and len(markable.words) > 1 and not has_syntax(document):
        return "", "", "", ""
    lemmas = document.tokens.lemma
    return syntax.form[head], lemmas[head] if lemmas else "", syntax.upos[head], syntax.deprel[head]


def _antecedent(markable: Markable, previous: MentionRow | None, links: Sequence[Link]) -> tuple[str, str]:
    """Returns the antecedent's id and the relation to it.

    A link such as bridging comes first, since the column `chain` shows identity anyway. Next is the antecedent that the
    corpus points at, and last the previous mention of the chain.
    """
    for link in links:
        if link.kind != LinkKind.ANTECEDENT:
            targets = (parallel.target for parallel in links if parallel.kind == link.kind)
            return " ".join(targets), link.label if link.kind == LinkKind.OTHER and link.label else link.kind.value
    if links:
        return links[0].target, _IDENTITY
    if previous is None:
        return "", ""
    return previous.mention, _RELATION_OF_GUM_LINK.get(markable.attributes.get("link", ""), _IDENTITY)
