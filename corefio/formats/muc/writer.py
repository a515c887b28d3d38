"""Writes a document as MUC's SGML."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import inf
from operator import itemgetter

from corefio.formats.base import ParallelWriter
from corefio.formats.losses.reduction import crossing, drop
from corefio.formats.muc import frame, minimal, spellings, tags
from corefio.formats.muc.losses import count_losses
from corefio.formats.muc.mentions import KEPT_IDS, MIN_SPELLING
from corefio.formats.muc.reader import ANNOTATION_TAGS
from corefio.formats.toolkit.enamex import entity_elements
from corefio.formats.toolkit.entity_types import with_type_attribute
from corefio.formats.toolkit.layout import made_text, own_text
from corefio.formats.toolkit.pointers import single_pointers
from corefio.formats.toolkit.sgml import TAG, WORD, Element, Spelled, decode, escape, tags_by_token, to_sgml_names
from corefio.formats.toolkit.sgml_documents import DOC_END, DOC_START
from corefio.language.spacing import squeezed
from corefio.language.tokenizer import TokenizedText, sentences_at
from corefio.model import ENTITY_TYPE, NAMED_ENTITIES, TYPE_ATTRIBUTES, Document, Markup
from corefio.model.losses import Aspect, Losses

_RESERVED = ("ID", "TYPE", "REF", "MIN", "STATUS", "STAT")
_BREAKS_A_VALUE = re.compile(r'["<\0\r]')


class MucWriter(ParallelWriter):
    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        document = with_type_attribute(document, ENTITY_TYPE, keep=TYPE_ATTRIBUTES)
        crossed = crossing(markable.spans[0] for markable in document.markables)
        document = drop(document, [document.markables[index] for index in crossed], Aspect.CROSSING_MENTIONS, losses)
        page = own_text(document, losses)
        markup = _writable_markup(document) if page else []
        page = page or _generated_text(document)
        elements = [*_mentions(document, page), *entity_elements(document.layers.get(NAMED_ENTITIES, ()))]
        if not markup:
            sentences = (sentence for sentence in document.sentences if sentence.start < sentence.end)
            elements[:0] = [Element(sentence.start, sentence.end, "s", {}) for sentence in sentences]
        body = _body(document, page, markup, [*elements, *_word_elements(page, markup, elements)])
        body = tags.as_in_source(body, document.conventions)
        if not markup:
            body = frame.BODY_START + body + frame.BODY_END
        if not DOC_START.match(body):
            body = frame.start(document.name, document.part) + body
        if not (markup and DOC_END.fullmatch(markup[-1].tag)):
            body += frame.END
        count_losses(document, page, body, losses)
        return body + "\n"


def _generated_text(document: Document) -> TokenizedText:
    """Returns a text for a document that has none. Tags separate the sentences, so a line ends only at a space."""
    spaces = document.tokens.space_after
    line_ends = [sentence.end for sentence in document.sentences if not spaces or spaces[sentence.end - 1]]
    if len(line_ends) < len(document.sentences):
        bare = Document(name=document.name, tokens=document.tokens.replace(head=None, start=None, end=None))
        document = bare.replace(sentences=sentences_at(line_ends, len(document.tokens)))
    return made_text(document)


def _writable_markup(document: Document) -> list[Markup]:
    """Returns the markup that would be read back as markup, with a DOCNO that gives the document's name."""
    markup = []
    for index, item in enumerate(document.markup):
        found = TAG.match(item.tag + " ")
        is_tag = found and found[0] == item.tag and (found[2] or "").upper() not in ANNOTATION_TAGS
        opens_late = DOC_START.search(item.tag, 0 if index or item.offset else 1)
        closes_early = DOC_END.search(item.tag) and not (
            DOC_END.fullmatch(item.tag) and item is document.markup[-1] and item.offset == len(document.text or "")
        )
        if is_tag and not (opens_late or closes_early or "\0" in item.tag or "\r" in item.tag):
            markup.append(item)
    named = frame.name_in("".join(item.tag for item in markup))
    if markup and DOC_START.match(markup[0].tag) and named != (document.name, document.part):
        markup = [item for item in markup if not (item.tag.upper().startswith("<DOCNO") and frame.name_in(item.tag))]
        markup.insert(1, Markup(0, frame.name_field(document.name, document.part)))
    return markup


def _mentions(document: Document, page: TokenizedText) -> Iterator[Element]:
    markables = sorted(document.markables, key=document.text_order)
    ids = {markable.id: markable.id for markable in markables}
    if not all(id.isdigit() or (KEPT_IDS in document.conventions and id and id == id.strip()) for id in ids):
        ids = {id: str(number) for number, id in enumerate(ids, 1)}
    antecedents = single_pointers(document, document.links)
    for markable in markables:
        attributes = dict(markable.attributes)
        written = {"ID": ids[markable.id]}
        if attributes.get("TYPE", "IDENT").strip().upper() != "IDENT":
            written["TYPE"] = attributes.pop("TYPE")
        if markable.id in antecedents:
            written |= {"TYPE": written.get("TYPE", "IDENT"), "REF": ids[antecedents[markable.id]]}
        minimal_value = minimal.spelled(markable.minimal, page)
        if "MIN" in attributes or minimal_value.strip():
            minimal_value = attributes.pop("MIN", minimal_value)
            written["MIN"] = _as_written(minimal_value, document.conventions.get(MIN_SPELLING + markable.id))
        if markable.optional:
            written["STATUS"] = "OPT"
        elif attributes.get("STATUS", "OPT").strip().upper() != "OPT":
            written["STATUS"] = attributes.pop("STATUS")
        yield Element(*markable.spans[0], "COREF", written | to_sgml_names(attributes, _RESERVED))


def _as_written(value: str, written: str | None) -> str:
    """Returns MIN as the source spelled it, if it is unchanged. Other programs search the raw text for the raw MIN."""
    if written is None or squeezed(decode(written)) != squeezed(value):
        return value
    return decode(written) if _BREAKS_A_VALUE.search(written) else Spelled(written)


def _word_elements(page: TokenizedText, markup: Sequence[Markup], elements: Sequence[Element]) -> list[Element]:
    """Returns a W element for each word that the tokeniser would not find."""
    guess = TokenizedText.of(page.text)
    edges = (edge for element in elements for edge in (page.starts[element.start], page.ends[element.end - 1]))
    guess.cut_at_annotation([*edges, *(item.offset for item in markup)])
    if guess.starts == page.starts and guess.ends == page.ends:
        return []
    found = set(zip(guess.starts, guess.ends, strict=True))
    missed = {word: span for word, span in enumerate(zip(page.starts, page.ends, strict=True)) if span not in found}
    # Tags split words, so the tags around the hyphen of "well-known" also mark its neighbours.
    marks = {word for word, (start, end) in missed.items() if not page.text[start:end].isalnum()}
    guess.cut(edge for word in marks for edge in missed[word])
    found = set(zip(guess.starts, guess.ends, strict=True))
    return [Element(word, word + 1, WORD, {}) for word, span in missed.items() if word in marks or span not in found]


def _body(document: Document, page: TokenizedText, markup: Sequence[Markup], elements: Sequence[Element]) -> str:
    before, after = tags_by_token(elements)
    # Each insertion is an offset, a rank among those at that offset, a text, and how many characters it replaces.
    insertions: list[tuple[int, float, str, int]] = [
        *((item.offset, 3 * bisect_left(page.starts, item.offset), item.tag, 0) for item in markup),
        *((page.starts[word], 3 * word + 1, text, 0) for word, text in before.items()),
        *((page.ends[word], 3 * word + 2, text, 0) for word, text in after.items()),
        *((offset, inf, spelling, 1) for offset, spelling in spellings.recorded(document.conventions, page.text)),
    ]
    if markup and DOC_END.fullmatch(markup[-1].tag):
        insertions[len(markup) - 1] = (markup[-1].offset, inf, markup[-1].tag, 0)
    parts: list[str] = []
    done = 0
    for offset, _, written, width in sorted(insertions, key=itemgetter(0, 1)):
        parts += escape(page.text[done:offset]), written
        done = offset + width
    return "".join(parts) + escape(page.text[done:])
