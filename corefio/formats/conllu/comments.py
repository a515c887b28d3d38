"""The comments that say something about the document rather than annotate a sentence."""

import re

NEWDOC = re.compile(r"#\s*newdoc(?:[\s_]*id\s*=\s*(.*?))?\s*", re.IGNORECASE)
ENTITY_FIELDS = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)\s*", re.IGNORECASE)
SPEAKER = re.compile(r"#\s*speaker\s*=\s*(.*?)\s*")
# CoNLL-U has no word for these two, so we lend it ours.
PART = re.compile(r"# corefio\.part = (\d{1,9})\s*")
LANGUAGE = re.compile(r"# corefio\.language = (.+?)\s*")
HEADERS = (NEWDOC, ENTITY_FIELDS, PART, LANGUAGE)

FIELDS_CONVENTION = "conllu.entity_fields"
TRACE_TAG = "-NONE-"
