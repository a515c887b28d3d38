"""Reads one TEXT part as a document."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from corefio.formats.ontonotes import docno, leaves
from corefio.formats.ontonotes.mentions import OntoNotesMentions
from corefio.formats.ontonotes.parts import within_doc
from corefio.formats.toolkit.enamex import read_entities
from corefio.formats.toolkit.sgml import WORD, Scan, decode
from corefio.formats.toolkit.sgml_documents import count_outside, pass_over
from corefio.formats.toolkit.source import Piece, Report
from corefio.model import NAMED_ENTITIES, Document, Sentence, Span, Tokens, Zero
from corefio.model.losses import Aspect
from corefio.model.tokens import TRACE_TAG

TRACE_TYPE = "TRACE"

_KNOWN_TAGS = frozenset(
    {""} | {slash + name for name in ("DOC", "TEXT", "COREF", "ENAMEX", WORD) for slash in ("", "/")}
)


def parse(piece: Piece, report: Report) -> Document:
    doc_tag, are_traces = json.loads(piece.context)
    text = within_doc(piece.text)
    count_outside((piece.data or "") + pass_over(piece, len(text)), report)
    scan = Scan(text, piece.line, report)
    scan.report_broken_tags(("COREF", "TEXT", "ENAMEX"))
    _warn_of_odd_tags(scan)
    if are_traces is None and _is_file_of_names(piece, scan):
        are_traces = [False] * leaves.count_ambiguous(text)
    reader = _LeafReader(scan, are_traces)
    entities = read_entities(scan, reader.words_before_tags()) if "ENAMEX" in scan.names else []
    mentions = OntoNotesMentions(scan, reader.extent)
    stated = _only_attribute(Scan(doc_tag, piece.line, report), "DOCNO", "") if doc_tag else ""
    name, tail, language = docno.name_tail_and_language(stated)
    part = _part(scan)
    report.check()
    forms, spellings = reader.words_and_spellings()
    conventions = {docno.TAIL: tail, leaves.SPELLINGS: " ".join(spellings), **mentions.apposition_ids}
    if reader.has_bare_nulls():
        conventions[leaves.BARE_NULLS] = "bare"
    return Document(
        name=name or piece.default_name,
        part=part,
        name_is_stem=not name,
        language=language,
        tokens=Tokens(form=forms),
        sentences=tuple(reader.sentences()),
        zeros=tuple(reader.zeros()),
        markables=tuple(mentions.markables),
        chains=tuple(mentions.chains()),
        links=tuple(mentions.links),
        layers={NAMED_ENTITIES: tuple(entities)} if entities else {},
        conventions={key: value for key, value in conventions.items() if value},
    )


def _is_file_of_names(piece: Piece, scan: Scan) -> bool:
    """Returns whether this is a .name file. Such a file has no traces, so a `0` in it is a number."""
    return "COREF" not in scan.names and ("ENAMEX" in scan.names or piece.source.suffix == ".name")


def _part(scan: Scan) -> int:
    if scan.names[:1] != ["TEXT"]:
        return 0
    if "/TEXT" not in scan.names:
        scan.report.warn(scan.line(0), "this TEXT has no </TEXT>", "check that the file is not cut short")
    number = _only_attribute(scan, "PARTNO", "0").strip()
    if number.isdecimal() and len(number) < 19:
        return int(number)
    scan.report.error(scan.line(0), f'PARTNO="{number[:20]}" is not a number', 'write it as PARTNO="000"')
    return 0


def _only_attribute(scan: Scan, name: str, default: str) -> str:
    """Returns one attribute of the first tag, and records its other attributes as passed over."""
    attributes = scan.attributes(0)
    value = attributes.pop(name, default)
    for item in attributes.items():
        scan.report.passed_over(Aspect.METADATA, "=".join(item))
    return value


def _warn_of_odd_tags(scan: Scan) -> None:
    unknown = [tag for tag, name in enumerate(scan.names) if name not in _KNOWN_TAGS]
    if unknown:
        tag = min(unknown, key=lambda tag: scan.names[tag].startswith("/"))
        remedy = "if it is a word, write < and > as -LAB- and -RAB-"
        scan.report.warn(scan.line(tag), f"{scan.tags[tag][:60]} and other unknown tags are passed over", remedy)
        scan.report.passed_over(Aspect.MARKUP, scan.tags[tag], len(unknown))
    if comments := [tag for tag in scan.tags if tag.startswith("<!--")]:
        scan.report.passed_over(Aspect.COMMENTS, comments[0], len(comments))


class _LeafReader:
    """Finds the leaves of a part, both words and traces, as they are spelled.

    `_before` counts those before each tag.
    """

    def __init__(self, scan: Scan, are_traces: Sequence[bool] | None) -> None:
        self._scan = scan
        self._leaves: list[str] = []
        self._before: list[int] = []
        self._exact: dict[int, bool] = {}
        """Whether each leaf that a W element marks is a trace."""
        line_ends = {0}
        marked = dict(scan.elements(WORD))
        for number, text in enumerate(scan.texts):
            if number - 1 in marked:
                self._add_exact(scan, number - 1, marked[number - 1])
            else:
                first, *others = text.split("\n")
                self._leaves += leaves.LEAF.findall(first)
                for line in others:
                    line_ends.add(len(self._leaves))
                    self._leaves += leaves.LEAF.findall(line)
            self._before.append(len(self._leaves))
        self._line_ends = sorted(line_ends | {len(self._leaves)})
        self._traces = self._find_traces(are_traces, line_ends)
        self._warn_of_no_break_spaces()

    def words_and_spellings(self) -> tuple[tuple[str, ...], list[str]]:
        """Returns the words, and the leaves that we would spell differently."""
        meanings = {leaf: leaves.word(leaf) for leaf in set(self._leaves) if not leaf.isalnum()}
        unusual = {leaf for leaf, form in meanings.items() if leaves.spelling(form) != leaf}
        unusual.difference_update(self._leaves[leaf] for leaf in (*self._traces, *self._exact))
        forms = list(map(meanings.get, self._leaves, self._leaves))
        for leaf in self._exact:
            forms[leaf] = decode(self._leaves[leaf])
        between_traces = pairwise((-1, *self._traces, len(forms)))
        return tuple(form for start, end in between_traces for form in forms[start + 1 : end]), sorted(unusual)

    def words_before_tags(self) -> list[int]:
        return [leaf - bisect_left(self._traces, leaf) for leaf in self._before]

    def has_bare_nulls(self) -> bool:
        return any(self._leaves[leaf] == leaves.NULL and leaf not in self._exact for leaf in self._traces)

    def sentences(self) -> Iterator[Sentence]:
        ends = (end - bisect_left(self._traces, end) for end in self._line_ends)
        return (Sentence(start, end) for start, end in pairwise(ends))

    def zeros(self) -> Iterator[Zero]:
        for number, leaf in enumerate(self._traces):
            sentence = bisect_left(self._line_ends, leaf + 1) - 1
            yield Zero(leaf - number, sentence, "trace", form=decode(self._leaves[leaf]), xpos=TRACE_TAG)

    def extent(self, start_tag: int, end_tag: int) -> tuple[tuple[Span, ...], tuple[int, ...]]:
        """Returns the words and the traces between two tags."""
        start, end = self._before[start_tag], self._before[end_tag]
        first, last = bisect_left(self._traces, start), bisect_left(self._traces, end)
        spans = (Span(start - first, end - last),) if start - first < end - last else ()
        return spans, tuple(range(first, last))

    def _add_exact(self, scan: Scan, start_tag: int, end_tag: int) -> None:
        if end_tag != start_tag + 1:
            scan.report.error(
                scan.line(start_tag), f"this {WORD} holds a tag", "leave one word in it, and nothing else"
            )
        self._exact[len(self._leaves)] = scan.attributes(start_tag).get("TYPE") == TRACE_TYPE
        self._leaves.append(scan.texts[start_tag + 1])

    def _find_traces(self, are_traces: Sequence[bool] | None, line_ends: set[int]) -> list[int]:
        spellings = {leaf for leaf in set(self._leaves) if leaves.TRACE.fullmatch(leaf)}
        found = {index: leaf for index, leaf in enumerate(self._leaves) if leaf in spellings or leaf == leaves.NULL}
        ambiguous = [index for index, leaf in found.items() if leaf in leaves.AMBIGUOUS]
        if are_traces is not None and len(are_traces) == len(ambiguous):
            decided = dict(zip(ambiguous, are_traces, strict=True))
        else:
            nulls = (index for index in ambiguous if found[index] == leaves.NULL and index not in self._exact)
            decided = {index: self._seems_a_trace(index, line_ends) for index in nulls}
            if guessed := [index for index, is_trace in decided.items() if is_trace]:
                cause = f"the 0 here is guessed to be a trace, not a number ({len(guessed):,} in this part)"
                self._scan.report.warn(self._line(guessed[0]), cause, "to be sure, keep the .parse file beside this")
        verdicts = dict.fromkeys(found, True) | decided | self._exact
        return sorted(index for index, is_trace in verdicts.items() if is_trace)

    def _warn_of_no_break_spaces(self) -> None:
        """Warns of the first no-break space. Text from the web has them between words, which they would join."""
        for index, leaf in enumerate(self._leaves):
            if leaves.NO_BREAK_SPACE in leaf and index not in self._exact:
                cause = f"{leaf[:40]!r} holds a no-break space, and is read as one word"
                self._scan.report.warn(
                    self._line(index), cause, f"separate words with plain spaces, or put <{WORD}> around it"
                )
                return

    def _line(self, leaf: int) -> int:
        number = bisect_right(self._before, leaf)
        earlier = leaf - (self._before[number - 1] if number else 0)
        found = next(islice(leaves.LEAF.finditer(self._scan.texts[number]), earlier, None))
        return self._scan.line_in_text(number, found.start())

    def _seems_a_trace(self, index: int, line_ends: set[int]) -> bool:
        before = "" if index in line_ends else self._leaves[index - 1]
        after = "" if index + 1 in line_ends or index + 1 == len(self._leaves) else self._leaves[index + 1]
        return leaves.seems_a_trace(before, after)
