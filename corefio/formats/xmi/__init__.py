"""UIMA's XMI, with DKPro's types or an INCEpTION project's own."""

import re

from corefio.formats import Aspect, Format
from corefio.formats.toolkit import TOKENIZER_OPTIONS, Piece, Report
from corefio.formats.uima.elements import COREF_ANNOTATOR, Elements, is_xmi
from corefio.formats.uima.from_document import HOLDS, WRITE_OPTIONS
from corefio.formats.uima.mentions import OPTIONS, find_mentions
from corefio.formats.uima.to_document import document_of
from corefio.formats.xmi.archive import is_archive, split
from corefio.formats.xmi.writer import OUR_COLLECTION, XmiWriter
from corefio.model import Document


def _parse(piece: Piece, report: Report) -> Document:
    """Other programs put the annotator, or a whole play, in documentId, so it names only a document that we wrote."""
    elements = Elements(piece, report)
    cas = elements.cas()
    naming = {}
    if elements.about("collectionId") == OUR_COLLECTION and (name := elements.about("documentId")):
        part = re.fullmatch("_([0-9]{1,9})", (elements.about("documentTitle") or "").removeprefix(name))
        naming = {"name": name, "part": int(part[1]) if part else 0, "name_is_stem": False}
    return document_of(cas, find_mentions(cas, piece.source.options, report), piece, report, **naming)


FORMAT = Format(
    name="xmi",
    description="UIMA XMI, from INCEpTION or DKPro",
    suffixes=(".xmi",),
    holds=HOLDS | {Aspect.NAME, Aspect.LANGUAGE},
    recognises=lambda head: is_xmi(head) and COREF_ANNOTATOR not in head,
    recognises_bytes=is_archive,
    companions=(".xml",),
    split=split,
    parse=_parse,
    options={**OPTIONS, **TOKENIZER_OPTIONS},
    writer=XmiWriter,
    write_options=WRITE_OPTIONS,
    uses=frozenset(),
    one_document_a_file=True,
)
