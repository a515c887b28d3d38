"""CoNLL-UA in its exploded form: CoNLL-U's ten columns, then one for each of Universal Anaphora's layers."""

import re

from corefio.formats import Aspect, Format
from corefio.formats.conllua.reader import parse, split
from corefio.formats.conllua.writer import ConlluaWriter

_OWN_MARK = re.compile(r"^#\s*+global\.columns\s*+=.*\bIDENTITY\b|^[0-9].*?\s\(EntityID=", re.MULTILINE | re.IGNORECASE)

FORMAT = Format(
    name="conllua",
    description="Universal Anaphora's exploded CoNLL-UA",
    suffixes=(".conllua",),
    holds=frozenset(
        {
            *(Aspect.MENTIONS, Aspect.ZERO_MENTIONS, Aspect.CROSSING_MENTIONS, Aspect.CROSS_SENTENCE_MENTIONS),
            *(Aspect.GAPS, Aspect.MINIMAL_SPANS, Aspect.ATTRIBUTES, Aspect.BRIDGING, Aspect.SPLIT_ANTECEDENTS),
            *(Aspect.DOCUMENTS, Aspect.NAME, Aspect.WORDS, Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING),
            *(Aspect.EMPTY_NODES, Aspect.LEMMAS, Aspect.UPOS, Aspect.XPOS, Aspect.FEATURES, Aspect.DEPENDENCIES),
            *(Aspect.ENHANCED_DEPENDENCIES, Aspect.MISC, Aspect.SPEAKERS, Aspect.LAYERS, Aspect.COMMENTS),
        }
    ),
    recognises=lambda head: head.lstrip().startswith(("#", "0", "1")) and _OWN_MARK.search(head),
    split=split,
    parse=parse,
    writer=ConlluaWriter,
    uses=frozenset(),
)
