"""The limits on input. A reader refuses input that exceeds one. Real corpora stay far below them.

The sizes are chosen so that a document within them can be converted in 4 GB of memory. `language.limits` has two more,
for the length of a raw text and the number of words.
"""

MAX_NESTING = 500
"""The number of brackets or tags that may be open at the same time."""
MAX_DOCUMENT_CHARACTERS = 100_000_000
"""The length of one document as it is written in its file. A file may hold any number of documents."""
MAX_XMI_BYTES = 300_000_000
"""The size of an XMI file. That format takes about 25 bytes for each character of its text."""
MAX_PROBLEMS = 1000
"""The number of errors in one document after which the reader stops."""
