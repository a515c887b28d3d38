"""CoNLL-U's rows. The coreference in MISC is written by `brackets`, and the comments by `commenting`."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Sequence

from corefio.formats.base import Writer
from corefio.formats.conllu import comments
from corefio.formats.conllu.brackets import Brackets, bracketable
from corefio.formats.conllu.commenting import document_header, sentence_comments
from corefio.formats.conllu.layout import EntityIds, fields_for
from corefio.formats.conllu.misc import NO_SPACE
from corefio.formats.conllu.nodes import Nodes
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.losses.reduction import without_wordless_sentences
from corefio.formats.toolkit.columns import lemmas_less_marks
from corefio.model import ROOT, Document, Zero

_BREAKS = re.compile(r"[\t\n\r\0]")
_ODD_MISC = re.compile(r"\|(?:Entity=|Bridge=|Split|SpaceAfter=No| |_\|)")
_RESERVED_MISC = re.compile(r"(?:^|\|)(?:(?:Entity|Bridge|SplitAnte|Split)=[^|]*|SpaceAfter=No(?![^|]))")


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
        document = bracketable(document, nodes, losses)
        header = document_header(document, losses)
        if document.markables or (not self._fields and comments.FIELDS_CONVENTION in document.conventions):
            self._fields = fields_for(document, self._fields)
        if self._fields:
            header.insert(1, f"# global.Entity = {'-'.join(self._fields)}")
        brackets = Brackets(document, nodes, self._fields, self._ids.for_document(document), losses)
        return "\n".join([*header, *_Rows(document, nodes, brackets, losses).lines(), ""])

    def finish(self) -> str:
        self._fields = []
        return ""


class _Rows:
    def __init__(self, document: Document, nodes: Nodes, brackets: Brackets, losses: Losses) -> None:
        self.document, self.nodes, self.brackets, self.losses = document, nodes, brackets, losses

    def lines(self) -> list[str]:
        document = self.document
        space_after = list(document.tokens.space_after or [True] * len(document.tokens))
        range_rows = self._range_rows(space_after)
        rows = self._word_rows(space_after)
        for word, row in range_rows.items():
            rows[word] = f"{row}\n{rows[word]}"
        for (number, position), zero_rows in self._zero_rows().items():
            if position == document.sentences[number].start:
                rows[position] = "\n".join([*zero_rows, rows[position]])
            else:
                rows[position - 1] = "\n".join([rows[position - 1], *zero_rows])
        lines: list[str] = []
        for sentence, above in zip(document.sentences, sentence_comments(document, self.losses), strict=True):
            lines += above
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
        text = "".join(cells)
        if "_" in text and not underscore_is_text:
            self.losses.add(kind, "_", cells.count("_"))
        if _has_breaks(text):
            return [self._cell(cell, kind) for cell in cells]
        return cells if all(cells) else [cell or "_" for cell in cells]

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
        text = f"|{'|'.join(filter(None, cells))}|"
        if _has_breaks(text) or _ODD_MISC.search(text) or " |" in text:
            cells = [self._plain_misc(cell, Aspect.MISC) for cell in cells]
        word_at = self.nodes.word_at
        for node, item in self.brackets.entities.items():
            if (word := word_at[node]) >= 0:
                cell = cells[word]
                cells[word] = item if not cell else f"{item}|{cell}" if "F" < cell < "[" else _with_items(cell, [item])
        for node, items in self.brackets.links.items():
            if (word := word_at[node]) >= 0:
                cells[word] = _with_items(cells[word], items)
        return [
            (cell or "_") if space else _with_items(cell, [NO_SPACE]) if cell else NO_SPACE
            for cell, space in zip(cells, space_after, strict=True)
        ]

    def _range_rows(self, space_after: list[bool]) -> dict[int, str]:
        """By first word. A token's row takes over the spacing that it implies for its words."""
        rows, document = {}, self.document
        for token in document.multiword_tokens:
            first = token.start - document.sentences[document.sentence_index(token.start)].start + 1
            misc = token.misc and self._plain_misc(token.misc, Aspect.MULTIWORD_TOKENS)
            misc = misc if space_after[token.end - 1] else _with_items(misc, [NO_SPACE])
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
        items = [self.brackets.entities[node], *self.brackets.links[node]] if node in self.brackets.entities else []
        misc = _with_items(_BREAKS.sub(" ", zero.misc), items)
        return [*(self._cell(cell, kind) for cell in cells), misc or "_"]


def _with_items(misc: str, items: Sequence[str]) -> str:
    """Treebanks keep MISC in alphabetical order, so each item goes back where it came from."""
    parts = misc.split("|") if misc else []
    for item in items:
        insort(parts, item, key=str.lower)
    return "|".join(parts)


def _has_breaks(text: str) -> bool:
    return "\t" in text or "\n" in text or "\r" in text or "\0" in text
