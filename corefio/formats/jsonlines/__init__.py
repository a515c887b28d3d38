"""A JSON object a document, in the dialects of the resolvers and data sets that use one."""

import re

from corefio.formats import Format
from corefio.formats.jsonlines.clusters import CLUSTERS_OPTION
from corefio.formats.jsonlines.reader import parse, split
from corefio.formats.jsonlines.writer import DIALECT_OPTION, DIALECTS, JsonlinesWriter
from corefio.formats.toolkit import TOKENIZER_OPTIONS, first_keys

_OWN_KEY = re.compile(
    r'\s*+(?:\[\s*+)?\{(?!\s*"format_version").*?'
    r'(?:"(?:doc_key|document_id|cased_words|subtoken_map|clusters|coref_chains)"\s*:|"sentences"\s*:\s*\[\s*\[)',
    re.DOTALL,
)
# Any JSON may have these keys, so they count only in the outer object and with a value that starts so.
_WORDS = {
    "text": ('"',),
    "tokens": ('["',),
    "document": ('["',),
    "sentences": ('[{"part_id"', '[{"words"', '[{"id"', '[{"speaker"'),
}


def _recognises(head: str) -> bool:
    if _OWN_KEY.match(head):
        return True
    keys = first_keys(head)
    if [key for key in keys if key != "clusters_token_offsets"] == ["doc_id", "tokens"] and head.lstrip()[:1] == "[":
        return False  # So starts the JSON of text2text, in which some tokens are zeros.
    has_words = any(keys.get(key, "").startswith(starts) for key, starts in _WORDS.items())
    return has_words and keys.keys().isdisjoint(("format_version", "clusters_text_mentions", "corefs", "templates"))


FORMAT = Format(
    name="jsonlines",
    description="JSON lines: raw texts, e2e-coref, wl-coref, fastcoref, Maverick, AllenNLP",
    suffixes=(".jsonlines", ".jsonl", ".ndjson"),
    holds=DIALECTS["e2e"].holds,
    recognises=_recognises,
    split=split,
    parse=parse,
    options={
        CLUSTERS_OPTION: "the key that holds the chains; `predicted` is predicted_clusters where there is one",
        **TOKENIZER_OPTIONS,
    },
    writer=JsonlinesWriter,
    write_options={DIALECT_OPTION: "e2e (the default), wl-coref, fastcoref, or characters for text and offsets"},
    uses=frozenset(),
)
