"""WebAnno TSV 3, which WebAnno and INCEpTION import and export."""

import re

from corefio.formats import Format
from corefio.formats.uima.from_document import HOLDS, WRITE_OPTIONS
from corefio.formats.uima.mentions import OPTIONS
from corefio.formats.webanno.reader import parse, split
from corefio.formats.webanno.writer import WebannoWriter

FORMAT = Format(
    name="webanno",
    description="WebAnno and INCEpTION TSV 3",
    suffixes=(".tsv",),
    holds=HOLDS,
    recognises=re.compile(r"\s*+#\s*+FORMAT\s*+=\s*+WebAnno\s++TSV\s++3", re.IGNORECASE).match,
    split=split,
    parse=parse,
    options=OPTIONS,
    writer=WebannoWriter,
    write_options=WRITE_OPTIONS,
    uses=frozenset(),
    one_document_a_file=True,
)
