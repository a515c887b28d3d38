"""From MUC's SGML to a document: the text, its words and sentences, and the tags that give it structure."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, islice, pairwise

from corefio.errors import CorefioError, warn
from corefio.formats.muc import entities, frame, spellings
from corefio.formats.muc.mentions import Mentions
from corefio.formats.toolkit.sgml import TAG, WORD, Scan, decode
from corefio.formats.toolkit.source import Piece, Report, Source
from corefio.model import NAMED_ENTITIES, Document, Markup
from corefio.text.tokenizer import GUESSED, Words, sentences_at

ANNOTATION_TAGS = frozenset(slash + name for name in ("COREF", WORD, *entities.ELEMENTS) for slash in ("", "/"))
DOC_START = re.compile(r"<DOC(?=[\s>])", re.IGNORECASE)
DOC_END = re.compile(r"</DOC\s*+>", re.IGNORECASE)

_WORD_TAGS = (WORD, f"/{WORD}")
_INLINE_TAGS = frozenset({""} | {slash + name for name in ("A", "B", "I", "U", "EM") for slash in ("", "/")})
_LOOKS_LIKE_WORDS = re.compile(r"\W*+\w[^=]*+")
_HAS_MENTIONS = re.compile(r"<COREF\b", re.IGNORECASE)


def split(source: Source) -> Iterator[Piece]:
    """A piece for each DOC. A file with no DOC is one document."""
    sections = source.sections(DOC_START)
    first = list(islice(sections, 2))
    if first and not DOC_START.match(first[0][1]):
        if len(first) == 1 and first[0][1].strip():
            yield source.piece(first[0][1])
            return
        _pass_over(source.piece(first.pop(0)[1]), 0)
    for number, (line, text) in enumerate(chain(first, sections), 1):
        yield source.piece(text, line, number)


def parse(piece: Piece, report: Report) -> Document:
    source, line = _document_source(piece, report), piece.line
    named = frame.name_in(source)
    if named and source.startswith(header := frame.start(*named)) and source.endswith(frame.END):
        source, line = source[len(header) : -len(frame.END)], line + header.count("\n")
    scan = Scan(source, line, report)
    scan.report_broken_tags(("COREF", *entities.ELEMENTS))
    structure = [tag for tag, name in enumerate(scan.names) if name not in ANNOTATION_TAGS]
    raw_texts = scan.texts
    is_made = frame.is_made_body(source, scan, structure)
    if is_made:
        raw_texts = ["", "", raw_texts[2][1:], *raw_texts[3:-2], "", ""]
    texts = list(map(decode, raw_texts)) if "&" in source else raw_texts
    offsets = list(accumulate(map(len, texts[:-1])))
    words, positions = _words(scan, "".join(texts), offsets)
    tokens = words.tokens()
    mentions = Mentions(scan, positions, words, tokens.form)
    names = entities.read_entities(scan, positions)
    chains, links = mentions.chains_and_links()
    sentences = sentences_at(_sentence_starts(scan, structure, words, offsets, positions), len(tokens))
    report.check()
    return Document.model_construct(
        name=named[0] if named else piece.default_name,
        part=named[1] if named else 0,
        name_is_stem=not named,
        tokens=tokens,
        sentences=sentences,
        text=words.text,
        markup=() if is_made else tuple(Markup(offsets[tag], scan.tags[tag]) for tag in structure),
        markables=mentions.markables,
        chains=chains,
        links=links,
        metadata={},
        layers={NAMED_ENTITIES: tuple(names)} if names else {},
        conventions=({} if is_made else GUESSED) | mentions.conventions | spellings.record(raw_texts, offsets),
    )


def _document_source(piece: Piece, report: Report) -> str:
    if end := DOC_END.search(piece.text):
        _pass_over(piece, end.end())
        return piece.text[: end.end()]
    if DOC_START.match(piece.text):
        report.warn(piece.line, "this DOC has no </DOC>", "check that the file is not cut short")
    return piece.text


def _pass_over(piece: Piece, start: int) -> None:
    """What stands outside every DOC belongs to no document."""
    outside = piece.text[start:]
    if found := _HAS_MENTIONS.search(outside):
        line = piece.line_at(start + found.start())
        raise CorefioError("this COREF is outside every DOC", "put <DOC> before its text", piece.source.label, line)
    if TAG.sub("", outside).strip():
        line = piece.line_at(len(piece.text) - len(outside.lstrip()))
        warn("text outside every DOC is passed over", "to read it, move it into one", piece.source.label, line)


def _words(scan: Scan, text: str, offsets: list[int]) -> tuple[Words, list[int]]:
    """The words, which break at every tag, and the number of them before each tag."""
    words = Words.of(text)
    marked = scan.elements(WORD)
    words.cut_at_annotation([at for at, name in zip(offsets, scan.names, strict=True) if name not in _WORD_TAGS])
    if marked:
        words.cut(offsets[tag] for tags in marked for tag in tags)
    for (_, end), (start, _) in pairwise(marked):
        if start < end:
            raise scan.report.fatal(scan.line(start), f"a {WORD} is inside another", "keep one for each word")
    words.fix((offsets[start], offsets[end]) for start, end in marked)
    ends = words.ends
    positions = [bisect_right(ends, offset) for offset in offsets]
    # Offsets cannot tell on which side of an empty word a tag stands, but the order of tags can.
    if empty := [end for start, end in marked if offsets[start] == offsets[end]]:
        empty_offsets = [offsets[tag] for tag in empty]
        for tag, offset in enumerate(offsets):
            positions[tag] -= bisect_right(empty_offsets, offset) - bisect_left(empty, tag + 1)
    return words, positions


def _sentence_starts(
    scan: Scan, structure: list[int], words: Words, offsets: list[int], positions: list[int]
) -> Iterator[int]:
    """An `<s>` is a sentence. Elsewhere every field and paragraph starts one, and punctuation tells the rest."""
    in_sentence, done = False, 0
    for tag in structure:
        name = scan.names[tag]
        if name not in ("S", "P") and _LOOKS_LIKE_WORDS.fullmatch(scan.bodies[tag] or ""):
            scan.report.warn(
                scan.line(tag), f"{scan.tags[tag][:60]} is read as a tag", "if it is text, write < as &lt;"
            )
        if name in _INLINE_TAGS or (in_sentence and name not in ("S", "/S", "P", "/P", "/TXT", "/TEXT")):
            continue
        if not in_sentence and offsets[tag] > done + 1:
            yield from words.sentence_starts(done, offsets[tag])
        yield positions[tag]
        in_sentence, done = name == "S", offsets[tag]
    if not in_sentence:
        yield from words.sentence_starts(done, len(words.text))
