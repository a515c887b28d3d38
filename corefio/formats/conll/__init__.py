"""CoNLL-2011 and -2012, and their look-alikes: a word a row, with coreference in the last column."""

import re

from corefio.formats.base import Format
from corefio.formats.conll.reader import parse, split
from corefio.formats.conll.writer import ConllWriter
from corefio.formats.losses.account import Aspect

FORMAT = Format(
    name="conll",
    description="CoNLL-2011/2012, and look-alikes: SemEval-2010, LitBank, GUM, Democrat",
    suffixes=(".conll", ".gold_conll", ".v4_gold_conll", ".auto_conll", ".v4_auto_conll"),
    holds=frozenset(
        {
            Aspect.MENTIONS,
            Aspect.CROSS_SENTENCE_MENTIONS,
            Aspect.DOCUMENTS,
            Aspect.NAME,
            Aspect.WORDS,
            Aspect.TOKENIZATION,
            Aspect.SENTENCES,
            Aspect.LEMMAS,
            Aspect.XPOS,
            Aspect.TREES,
            Aspect.SPEAKERS,
            Aspect.SENSES,
            Aspect.NAMED_ENTITIES,
            Aspect.ARGUMENTS,
        }
    ),
    recognises=re.compile(r"\s*+(?:#.*+\s++)*?#\s*begin\s+document", re.IGNORECASE).match,
    split=split,
    parse=parse,
    writer=ConllWriter,
)
