"""Counts what a document loses in MUC's SGML, beyond the aspects that the format lacks as a whole."""

from corefio.formats.muc import minimal
from corefio.formats.muc.reader import parse
from corefio.formats.toolkit.brackets import too_deep
from corefio.formats.toolkit.entity_types import type_attribute_among
from corefio.formats.toolkit.readback import read_back, report_changes
from corefio.language.tokenizer import TokenizedText
from corefio.model import NAMED_ENTITIES, Document, LinkKind, Markable
from corefio.model.descriptions import describe
from corefio.model.losses import Aspect, Losses
from corefio.model.record import unvalidated_copy

_CHECKED = (
    Aspect.MINIMAL_SPANS,
    Aspect.ATTRIBUTES,
    Aspect.ANTECEDENTS,
    Aspect.SENTENCES,
    Aspect.SPACING,
    Aspect.MARKUP,
    Aspect.NAMED_ENTITIES,
)
_ATTRIBUTES_WITH_A_MEANING = frozenset({"TYPE", "MIN", "STATUS"})


def count_losses(document: Document, page: TokenizedText, written: str, losses: Losses) -> None:
    """Counts what would not be read back from `written`, which is the document's SGML on the text `page`.

    Reading back costs as much as writing. A plain document needs none of it, since only two things can change there.
    """
    if not (_has_plain_text(document) and _has_plain_mentions(document, page)):
        report_changes(document, read_back(document, written, parse), _CHECKED, losses)
        return
    forms = document.tokens.form
    if not document.tokens[-1].space_after:
        losses.add(Aspect.SPACING, forms[-1])
    moved = []
    for markable in document.markables:
        if markable.minimal:
            start, end = markable.spans[0]
            if minimal.located(minimal.spelled(markable.minimal, page), forms[start:end], start) != markable.minimal:
                moved.append(markable)
    if moved:
        losses.add(Aspect.MINIMAL_SPANS, describe(document, moved[0]), len(moved))


def _has_plain_text(document: Document) -> bool:
    """Returns whether the text is made from the words, and every word and sentence in it has visible edges."""
    forms = document.tokens.form
    if document.text is not None or not forms or document.layers.get(NAMED_ENTITIES):
        return False
    has_empty_sentence = any(sentence.start == sentence.end for sentence in document.sentences)
    return not has_empty_sentence and all(forms) and tuple(map(str.strip, forms)) == forms


def _has_plain_mentions(document: Document, page: TokenizedText) -> bool:
    """Returns whether the mentions have no pointers, differ in span, and are within the reader's limits."""
    markables = document.markables
    spans = {markable.spans[0] for markable in markables}
    # Unlike a bracket, an element is still open on its last word.
    if len(spans) < len(markables) or too_deep([(start, end + 1) for start, end in spans]):
        return False
    if "|" in page.text or any(len(markable.minimal) > 1 for markable in markables):
        return False
    has_pointers = any(link.kind == LinkKind.ANTECEDENT for link in document.links)
    return not has_pointers and all(map(_has_plain_attributes, markables))


def _has_plain_attributes(markable: Markable) -> bool:
    """Returns whether the reader takes each attribute as it stands, and the same one for the entity type."""
    if not _ATTRIBUTES_WITH_A_MEANING.isdisjoint(markable.attributes):
        return False
    read_name = type_attribute_among(markable.attributes)
    return (
        read_name == markable.type_attribute
        or unvalidated_copy(markable, type_attribute=read_name).find_type_attribute() == markable.find_type_attribute()
    )
