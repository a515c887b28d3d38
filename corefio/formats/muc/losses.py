"""Counts what a document loses in MUC's SGML, beyond the aspects that the format lacks as a whole."""

from corefio.formats.muc import minimal
from corefio.formats.muc.reader import parse
from corefio.formats.toolkit.entity_types import keeps_type_attribute
from corefio.formats.toolkit.readback import has_visible_edges, read_back, report_changes
from corefio.formats.toolkit.sgml import nest_too_deeply
from corefio.language.tokenizer import TokenizedText
from corefio.model import NAMED_ENTITIES, Document, LinkKind
from corefio.model.descriptions import describe
from corefio.model.losses import Aspect, Losses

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
    """Returns whether the text is made from the words, and has no tags but those of sentences, words and mentions."""
    return document.text is None and not document.layers.get(NAMED_ENTITIES) and has_visible_edges(document)


def _has_plain_mentions(document: Document, page: TokenizedText) -> bool:
    """Returns whether the mentions have no pointers, differ in span, and are within the reader's limits."""
    markables = document.markables
    spans = {markable.spans[0] for markable in markables}
    if len(spans) < len(markables) or nest_too_deeply(spans):
        return False
    if "|" in page.text or any(len(markable.minimal) > 1 for markable in markables):
        return False
    has_pointers = any(link.kind == LinkKind.ANTECEDENT for link in document.links)
    return not has_pointers and all(
        _ATTRIBUTES_WITH_A_MEANING.isdisjoint(markable.attributes) and keeps_type_attribute(markable)
        for markable in markables
    )
