"""e2e-coref's jsonlines, with its word-piece and wl-coref dialects."""

import re

from corefio.formats.base import Format
from corefio.formats.jsonlines.clusters import CLUSTERS_OPTION
from corefio.formats.jsonlines.reader import parse
from corefio.formats.jsonlines.writer import JsonlinesWriter
from corefio.formats.losses.account import Aspect
from corefio.formats.toolkit.json_objects import one_a_line

_OWN_KEY = r'"(?:doc_key|document_id|cased_words|subtoken_map|clusters)"\s*:|"sentences"\s*:\s*\[\s*\['

FORMAT = Format(
    name="jsonlines",
    description="e2e-coref's jsonlines; reads the word-piece and wl-coref dialects too",
    suffixes=(".jsonlines", ".jsonl"),
    holds=frozenset(
        {
            Aspect.MENTIONS,
            Aspect.CROSSING_MENTIONS,
            Aspect.CROSS_SENTENCE_MENTIONS,
            Aspect.DOCUMENTS,
            Aspect.NAME,
            Aspect.WORDS,
            Aspect.TOKENIZATION,
            Aspect.SENTENCES,
            Aspect.SPEAKERS,
            Aspect.METADATA,
        }
    ),
    recognises=re.compile(rf'\s*\{{(?!\s*"format_version").*?(?:{_OWN_KEY})', re.DOTALL).match,
    split=one_a_line,
    parse=parse,
    writer=JsonlinesWriter,
    options={CLUSTERS_OPTION: "the key that holds the chains; `predicted` is predicted_clusters where there is one"},
)
