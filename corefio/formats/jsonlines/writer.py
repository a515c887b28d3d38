"""Writing e2e-coref's dialect: words, with ends inclusive."""

import json

from corefio.formats.base import Writer
from corefio.formats.jsonlines.reader import KEY_CONVENTION, NO_SPEAKER_CONVENTION, PIECES_CONVENTION, name_and_part
from corefio.formats.losses.account import Aspect, Losses
from corefio.model import Document

# Any of these among the metadata would make the line read back as something else.
_RESERVED_KEYS = frozenset(("doc_key", "sentences", "speakers", "clusters", "cased_words", "subtoken_map"))
# Programs that split lines as Python's str.splitlines does would cut at these.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class JsonlinesWriter(Writer):
    def render(self, document: Document, stem: str, losses: Losses) -> str:
        forms = document.tokens.form
        speakers = _speakers(document, losses)
        for key in sorted(_RESERVED_KEYS.intersection(document.metadata)):
            losses.add(Aspect.METADATA, key)
        if PIECES_CONVENTION in document.conventions:
            losses.add(Aspect.METADATA, "subtoken_map, as word pieces are written as words")
        fields = {
            "doc_key": _doc_key(document, losses),
            "sentences": [forms[sentence.start : sentence.end] for sentence in document.sentences],
            "speakers": [speakers[sentence.start : sentence.end] for sentence in document.sentences],
            "clusters": [
                [(start, end - 1) for id in chain.members for start, end in document.markable(id).spans]
                for chain in document.chains
            ],
            **{key: value for key, value in document.metadata.items() if key not in _RESERVED_KEYS},
        }
        line = json.dumps(fields, ensure_ascii=False)
        return (line.translate(_LINE_ENDS) if any(chr(code) in line for code in _LINE_ENDS) else line) + "\n"


def _doc_key(document: Document, losses: Losses) -> str:
    own = document.conventions.get(KEY_CONVENTION, "")
    if name_and_part(own) == (document.name, document.part):
        return own
    key = f"{document.name}_{document.part}"
    if name_and_part(key) != (document.name, document.part):
        losses.add(Aspect.NAME, key)
    return key


def _speakers(document: Document, losses: Losses) -> list[str]:
    nobody = "_" if document.conventions.get(NO_SPEAKER_CONVENTION) == "_" else "-"
    speakers = document.tokens.speaker or ("",) * len(document.tokens)
    for mark in ("-", "_", "[SPL]"):
        losses.add(Aspect.SPEAKERS, mark, speakers.count(mark))
    return [speaker or nobody for speaker in speakers]
