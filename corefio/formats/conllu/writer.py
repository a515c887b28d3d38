"""CoNLL-U's rows and comments. The coreference in MISC is written by `brackets`."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from corefio.formats.base import Writer
from corefio.formats.conllu import comments
from corefio.formats.conllu.brackets import Brackets, tangled
from corefio.formats.conllu.layout import EntityIds, fields_for
from corefio.formats.conllu.nodes import Nodes
from corefio.formats.fitting import drop, without_wordless_sentences
from corefio.formats.inventory import sentence_id
from corefio.formats.losses import Aspect, Losses
from corefio.formats.plain_text import sentence_text
from corefio.formats.rows import lemmas_less_marks
from corefio.model import ROOT, Document, Sentence, Zero

_BREAKS = re.compile(r"[\t\n\r\0]")
_LINE_BREAKS = re.compile(r"[\n\r\0]")
_RESERVED_MISC = re.compile(r"(?:^|\|)(?:(?:Entity|Bridge|SplitAnte|Split)=[^|]*|SpaceAfter=No(?![^|]))")
_NO_SPACE = "SpaceAfter=No"
_HEADERS = (comments.NEWDOC, comments.ENTITY_FIELDS, comments.PART, comments.LANGUAGE)


class ConlluWriter(Writer):
    def __init__(self) -> None:
        self._ids = EntityIds()
        self._fields: list[str] = []

    def render(self, document: Document, stem: str, losses: Losses) -> str:
        if not document.tokens:
            losses.add(Aspect.DOCUMENTS, "a document with no words")
            return ""
        document = without_wordless_sentences(document, losses)
        nodes = Nodes(len(document.tokens), document.zeros)
        pieces = {markable.id: nodes.pieces(markable) for markable in document.markables}
        document = drop(document, tangled(document, pieces), Aspect.CROSSING_MENTIONS, losses)
        header = _header(document, losses)
        if document.markables or (not self._fields and comments.FIELDS_CONVENTION in document.conventions):
            self._fields = fields_for(document, self._fields)
        if self._fields:
            header.insert(1, f"# global.Entity = {'-'.join(self._fields)}")
        items = Brackets(document, nodes, self._fields, self._ids.for_document(document), losses).items(pieces)
        return "\n".join(chain(header, _Rows(document, nodes, items, losses).lines(), [""]))

    def finish(self) -> str:
        self._fields = []
        return ""


def _header(document: Document, losses: Losses) -> list[str]:
    lines = [f"# newdoc id = {_comment_value(document.full_name, Aspect.NAME, losses) or '_'}"]
    if document.part:
        lines.append(f"# corefio.part = {document.part}")
    if document.language and (language := _comment_value(document.language, Aspect.LANGUAGE, losses)):
        lines.append(f"# corefio.language = {language}")
    return lines


def _comment_value(value: str, kind: Aspect, losses: Losses) -> str:
    written = _LINE_BREAKS.sub(" ", value).strip()
    if written != value:
        losses.add(kind, value)
    return written


class _Rows:
    def __init__(self, document: Document, nodes: Nodes, items: dict[int, list[str]], losses: Losses) -> None:
        self.document, self.nodes, self.items, self.losses = document, nodes, items, losses

    def lines(self) -> list[str]:
        document = self.document
        space_after = list(document.tokens.space_after or [True] * len(document.tokens))
        range_rows = self._range_rows(space_after)
        rows = self._word_rows(space_after)
        for word, row in range_rows.items():
            rows[word] = f"{row}\n{rows[word]}"
        for (sentence, position), zero_rows in self._zero_rows().items():
            if position == document.sentences[sentence].start:
                rows[position] = "\n".join([*zero_rows, rows[position]])
            else:
                rows[position - 1] = "\n".join([rows[position - 1], *zero_rows])
        lines: list[str] = []
        for number, sentence in enumerate(document.sentences, 1):
            lines += self._comments(sentence, number)
            lines += rows[sentence.start : sentence.end]
            lines.append("")
        return lines

    def _word_rows(self, space_after: list[bool]) -> list[str]:
        tokens, sentences = self.document.tokens, self.document.sentences
        numbers = list(map(str, range(max(sentence.end - sentence.start for sentence in sentences) + 1)))
        ids: list[str] = []
        heads: list[str] = []
        for sentence in sentences:
            before = sentence.start - 1
            ids += numbers[1 : sentence.end - before]
            own = (
                tokens.head[sentence.start : sentence.end] if tokens.head else [None] * (sentence.end - sentence.start)
            )
            heads += ["_" if head is None else "0" if head == ROOT else numbers[head - before] for head in own]
        columns = (
            ids,
            self._forms(),
            self._column(lemmas_less_marks(tokens, "_"), Aspect.LEMMAS),
            self._column(tokens.upos, Aspect.UPOS),
            self._column(tokens.xpos, Aspect.XPOS),
            self._column(tokens.feats, Aspect.FEATURES),
            heads,
            self._column(tokens.deprel, Aspect.DEPENDENCIES),
            self._column(tokens.deps, Aspect.ENHANCED_DEPENDENCIES),
            self._misc(space_after),
        )
        return list(map("\t".join, zip(*columns, strict=True)))

    def _forms(self) -> Sequence[str]:
        forms = self.document.tokens.form
        self.losses.add(Aspect.WORDS, "an empty word", forms.count(""))
        return self._column(forms, Aspect.WORDS, underscore_is_text=True)

    def _column(self, cells: Sequence[str] | None, kind: Aspect, *, underscore_is_text: bool = False) -> Sequence[str]:
        if cells is None:
            return ["_"] * len(self.document.tokens)
        distinct = set(cells)
        if "_" in distinct and not underscore_is_text:
            self.losses.add(kind, "_", cells.count("_"))
        if _BREAKS.search("".join(distinct)):
            cells = [self._cell(cell, kind) for cell in cells]
        return [cell or "_" for cell in cells] if "" in distinct else cells

    def _cell(self, text: str, kind: Aspect) -> str:
        if _BREAKS.search(text):
            self.losses.add(kind, text)
        return _BREAKS.sub(" ", text) or "_"

    def _plain_misc(self, text: str, kind: Aspect) -> str:
        """Less what the reader would take for coreference or spacing."""
        written = _RESERVED_MISC.sub("", _BREAKS.sub(" ", text).strip(" ")).strip("|")
        if written != text or text == "_":
            self.losses.add(kind, text)
        return written

    def _misc(self, space_after: list[bool]) -> list[str]:
        cells = list(self.document.tokens.misc or [""] * len(space_after))
        text = f"|{'|'.join(set(cells) - {''})}|"
        if any(odd in text for odd in ("Entity=", "Bridge=", "Split", _NO_SPACE, "| ", " |", "|_|")) or _BREAKS.search(
            text
        ):
            cells = [self._plain_misc(cell, Aspect.MISC) for cell in cells]
        word_at = self.nodes.word_at
        for node, items in self.items.items():
            if (word := word_at[node]) >= 0:
                cells[word] = _with_items(cells[word], items)
        return [
            (cell or "_") if space else _with_items(cell, [_NO_SPACE]) if cell else _NO_SPACE
            for cell, space in zip(cells, space_after, strict=True)
        ]

    def _range_rows(self, space_after: list[bool]) -> dict[int, str]:
        """By first word. A token's row takes over the spacing that it implies for its words."""
        rows, document = {}, self.document
        for token in document.multiword_tokens:
            first = token.start - document.sentences[document.sentence_index(token.start)].start + 1
            misc = token.misc and self._plain_misc(token.misc, Aspect.MULTIWORD_TOKENS)
            misc = misc if space_after[token.end - 1] else _with_items(misc, [_NO_SPACE])
            space_after[token.end - 1] = True
            if "".join(document.tokens.form[token.start : token.end]) == token.form:
                space_after[token.start : token.end] = [True] * (token.end - token.start)
            form, feats = (self._cell(text, Aspect.MULTIWORD_TOKENS) for text in (token.form, token.feats))
            rows[token.start] = (
                f"{first}-{first + token.end - token.start - 1}\t{form}\t_\t_\t_\t{feats}\t_\t_\t_\t{misc or '_'}"
            )
        return rows

    def _zero_rows(self) -> dict[tuple[int, int], list[str]]:
        rows: dict[tuple[int, int], list[str]] = defaultdict(list)
        ordinals: dict[tuple[int, int], int] = {}
        for zero, node in zip(self.document.zeros, self.nodes.of_zero, strict=True):
            place = (zero.sentence, zero.position)
            ordinals[place] = max(zero.ordinal, ordinals.get(place, 0) + 1)
            word = zero.position - self.document.sentences[zero.sentence].start
            rows[place].append("\t".join([f"{word}.{ordinals[place]}", *self._zero_cells(zero, node)]))
        return rows

    def _zero_cells(self, zero: Zero, node: int) -> list[str]:
        kind = Aspect.TRACES if zero.kind == "trace" else Aspect.EMPTY_NODES
        xpos = comments.TRACE_TAG if zero.kind == "trace" else zero.xpos
        cells = (zero.form, zero.lemma, zero.upos, xpos, zero.feats, zero.head, zero.deprel, zero.deps)
        misc = _with_items(_BREAKS.sub(" ", zero.misc), self.items.get(node, []))
        return [*(self._cell(cell, kind) for cell in cells), misc or "_"]

    def _comments(self, sentence: Sentence, number: int) -> list[str]:
        document = self.document
        lines = [line for line in sentence.comments if self._is_safe(line)]
        keys = {line[1:20].partition("=")[0].strip() for line in lines}
        if "sent_id" not in keys:
            lines.append(f"# sent_id = {sentence_id(document, number)}")
        if document.tokens.speaker:
            speakers = document.tokens.speaker[sentence.start : sentence.end]
            self.losses.add(Aspect.SPEAKERS, speakers[-1], len(speakers) - speakers.count(speakers[0]))
            speaker = _comment_value(speakers[0], Aspect.SPEAKERS, self.losses)
            if speaker != "".join(
                [found[1] for line in lines if "speaker" in line and (found := comments.SPEAKER.fullmatch(line))][-1:]
            ):
                lines = [line for line in lines if not comments.SPEAKER.fullmatch(line)]
                lines += [f"# speaker = {speaker}"] * bool(speaker)
        if "text" not in keys:
            lines.append(f"# text = {_BREAKS.sub(' ', sentence_text(document, sentence))}")
        return lines

    def _is_safe(self, comment: str) -> bool:
        """Not if it would read back as a row, or as a word about the whole document."""
        is_header = comment[1:].lstrip()[:6].lower() in ("newdoc", "global", "corefi") and any(
            header.fullmatch(comment) for header in _HEADERS
        )
        if comment[:1] == "#" and not is_header and not _LINE_BREAKS.search(comment):
            return True
        self.losses.add(Aspect.COMMENTS, comment)
        return False


def _with_items(misc: str, items: list[str]) -> str:
    """Treebanks keep MISC in alphabetical order, so each item goes back where it came from."""
    if not misc and len(items) == 1:
        return items[0]
    parts = misc.split("|") if misc else []
    for item in items:
        insort(parts, item, key=str.lower)
    return "|".join(parts)
