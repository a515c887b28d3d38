"""OntoNotes' `.coref` files: tokenised text with traces, a sentence a line, in which ID names the chain."""

import re

from corefio.formats.base import Format
from corefio.formats.losses.account import Aspect
from corefio.formats.ontonotes.parts import split
from corefio.formats.ontonotes.reader import parse
from corefio.formats.ontonotes.writer import OntoNotesWriter

__all__ = ["FORMAT"]

FORMAT = Format(
    name="ontonotes",
    description="OntoNotes .coref SGML",
    suffixes=(".coref",),
    holds=frozenset(
        {
            Aspect.MENTIONS,
            Aspect.ZERO_MENTIONS,
            Aspect.CROSS_SENTENCE_MENTIONS,
            Aspect.APPOSITION_MARKABLES,
            Aspect.ATTRIBUTES,
            Aspect.APPOSITION,
            Aspect.DOCUMENTS,
            Aspect.NAME,
            Aspect.LANGUAGE,
            Aspect.WORDS,
            Aspect.TOKENIZATION,
            Aspect.SENTENCES,
            Aspect.TRACES,
        }
    ),
    # The .name files beside them have the same DOC, but neither parts nor mentions.
    recognises=re.compile(
        r"\s*+(?:<[?!][^<>]*+>\s*+)*+<DOC\s++DOCNO\s*+=.*?<(?:TEXT|COREF)\b", re.IGNORECASE | re.DOTALL
    ).match,
    split=split,
    parse=parse,
    writer=OntoNotesWriter,
)
