"""From a document to CoNLL-UA that the Universal Anaphora scorer reads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from corefio.formats import (
    Aspect,
    Losses,
    ParallelWriter,
    crossing,
    describe,
    describe_link,
    drop,
    without_wordless_sentences,
)
from corefio.formats.conllua.fields import (
    COLUMNS,
    DISCOURSE_DEIXIS,
    HEADER,
    NEWDOC,
    NON_REFERRING,
    PART,
    SPEAKER,
    opening,
    usual_spelling,
)
from corefio.formats.toolkit import Nodes, count_as_lost, lemmas_less_marks, order_brackets, safe_cells, too_deep
from corefio.model import ROOT, Annotation, Document, LinkKind, Markable, Sentence, Span

# The scorer parts a row at any white space.
_NOT_IN_A_WORD = re.compile(r"[\s\0]|\A\Z")
_NOT_IN_A_CELL = re.compile(r"[\s\0]|\((?=EntityID=)")
_NOT_IN_A_COMMENT = re.compile(r"[\n\r\0]|\A\s|\s\Z")
_ASPECTS = {
    "lemma": Aspect.LEMMAS,
    "upos": Aspect.UPOS,
    "xpos": Aspect.XPOS,
    "feats": Aspect.FEATURES,
    "head": Aspect.DEPENDENCIES,
    "deprel": Aspect.DEPENDENCIES,
    "deps": Aspect.ENHANCED_DEPENDENCIES,
    "misc": Aspect.MISC,
}
_RESERVED = ("EntityID", "MarkableID", "Min", "ElementOf")
_OWN_COLUMNS = ("REFERENCE", "NOM_SEM")

_Bracketed = tuple[dict[str, str], Sequence[tuple[int, int]]]
"""A markable's fields, and its runs of nodes."""


class ConlluaWriter(ParallelWriter):
    def __init__(self) -> None:
        self._header = f"# global.columns = {' '.join(COLUMNS)}\n"
        self._is_first = True

    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        document = without_wordless_sentences(document, losses)
        owners = [markable for markable in document.markables for _ in markable.spans]
        deep = {
            owners[at].id: owners[at] for at in too_deep([span for each in document.markables for span in each.spans])
        }
        document = drop(document, deep.values(), Aspect.MENTIONS, losses)
        nodes = Nodes(len(document.tokens), document.zeros)
        anaphora = _Anaphora(document, nodes, losses).columns()
        rows = list(map("\t".join, zip(*_word_columns(document, nodes, losses), *anaphora, strict=True)))
        (name,) = safe_cells([document.full_name], _NOT_IN_A_COMMENT, Aspect.NAME, losses)
        lines = [f"# newdoc id = {name}", *[f"# corefio.part = {document.part}"] * bool(document.part)]
        zeros = Counter(zero.sentence for zero in document.zeros)
        done = 0
        for number, sentence in enumerate(document.sentences):
            first, done = done, done + sentence.end - sentence.start + zeros[number]
            lines += [*_comments(document, sentence, losses), *rows[first:done], ""]
        return "\n".join(lines) + "\n"

    def complete(self, draft: str, losses: Losses) -> str:
        is_first, self._is_first = self._is_first, False
        return self._header * is_first + draft

    def finish(self) -> str:
        self._is_first = True
        return ""


def _comments(document: Document, sentence: Sentence, losses: Losses) -> Iterator[str]:
    speakers = (document.tokens.speaker or ())[sentence.start : sentence.end] or ("",)
    (speaker,) = safe_cells(speakers[:1], _NOT_IN_A_COMMENT, Aspect.SPEAKERS, losses)
    for other in (each for each in speakers if each != speakers[0]):
        losses.add(Aspect.SPEAKERS, other or "nobody, within another's sentence")
    is_said = not speaker
    for comment in sentence.comments:
        said = SPEAKER.match(comment)
        is_ours = any(pattern.match(comment) for pattern in (NEWDOC, HEADER, PART)) or not comment.startswith("#")
        if is_ours or _NOT_IN_A_COMMENT.search(comment.rstrip(" ")) or (said and said[1].strip() != speaker):
            losses.add(Aspect.COMMENTS, comment)
        else:
            is_said |= bool(said)
            yield comment
    yield from [f"# speaker = {speaker}"] * (not is_said)


def _word_columns(document: Document, nodes: Nodes, losses: Losses) -> Iterator[list[str]]:
    """ID runs through the document, but heads count within the sentence, as in the proposal's examples."""
    tokens, zeros = document.tokens, document.zeros
    yield nodes.interleaved(list(map(str, range(1, len(tokens) + 1))), (f"{z.position}.{z.ordinal:d}" for z in zeros))
    of_zeros = safe_cells([zero.form or "_" for zero in zeros], _NOT_IN_A_WORD, Aspect.EMPTY_NODES, losses)
    yield nodes.interleaved(safe_cells(tokens.form, _NOT_IN_A_WORD, Aspect.WORDS, losses), of_zeros)
    for name, aspect in _ASPECTS.items():
        cells = _heads(document) if name == "head" else getattr(tokens, name)
        cells = (lemmas_less_marks(tokens, "_") if name == "lemma" else cells) or [""] * len(tokens)
        losses.add(aspect, "_", cells.count("_"))
        cells = safe_cells(cells, _NOT_IN_A_CELL, aspect, losses)
        if name == "misc" and tokens.space_after:
            spaced = zip(cells, tokens.space_after, strict=True)
            cells = [cell if space else f"{cell}|SpaceAfter=No" if cell else "SpaceAfter=No" for cell, space in spaced]
        of_zeros = safe_cells([getattr(zero, name) for zero in zeros], _NOT_IN_A_CELL, Aspect.EMPTY_NODES, losses)
        yield [cell or "_" for cell in nodes.interleaved(cells, of_zeros)]


def _heads(document: Document) -> list[str]:
    heads = document.tokens.head or ()
    return [
        "" if head is None else "0" if head == ROOT else str(head - sentence.start + 1)
        for sentence in document.sentences
        for head in heads[sentence.start : sentence.end]
    ]


class _Anaphora:
    """The five columns after CoNLL-U's."""

    def __init__(self, document: Document, nodes: Nodes, losses: Losses) -> None:
        self.document, self.nodes, self.losses = document, nodes, losses
        self.cells: dict[str, dict[int, str]] = {name: defaultdict(str) for name in COLUMNS[-5:]}
        self.entities = {id: str(number) for number, chain in enumerate(document.chains, 1) for id in chain.members}
        pieces = {markable.id: self._pieces(markable) for markable in document.markables}
        # In the order in which a reader meets them.
        self.pieces = dict(sorted(pieces.items(), key=lambda each: (each[1][0][0], -each[1][0][1])))
        self.ids = {id: f"markable_{number}" for number, id in enumerate(self.pieces, 1)}

    def columns(self) -> list[list[str]]:
        document, layers = self.document, dict(self.document.layers)
        groups = self._links()
        identity = [self._mention(document.markable(id), groups[id]) for id in self.pieces]
        for number, each in enumerate(layers.pop(NON_REFERRING, ()), 1):
            ids = {"EntityID": f"{len(document.chains) + number}-Pseudo", "MarkableID": f"markable_{len(identity) + 1}"}
            identity.append(self._annotation(each, ids))
        deixis = [
            self._annotation(each, {"EntityID": each.label or f"{number}-DD", "MarkableID": f"dd_markable_{number}"})
            for number, each in enumerate(layers.pop(DISCOURSE_DEIXIS, ()), 1)
        ]
        if layers:
            count_as_lost(document.model_copy(update={"layers": layers}), Aspect.LAYERS, self.losses)
        self._add_brackets("IDENTITY", identity)
        self._add_brackets("DISCOURSE_DEIXIS", deixis)
        return [[cells.get(node, "_") for node in range(len(self.nodes))] for cells in self.cells.values()]

    def _runs(self, spans: Sequence[Span]) -> list[tuple[int, int]]:
        return [(self.nodes.of_word[start], self.nodes.of_word[end - 1] + 1) for start, end in spans]

    def _pieces(self, markable: Markable) -> list[tuple[int, int]]:
        """The scorer lets no longer mention start or end on a zero."""
        alone = (self.nodes.of_zero[zero] for zero in markable.zeros)
        pieces = self._runs(markable.spans) or [(node, node + 1) for node in alone]
        if self.nodes.of_zero and self.nodes.members(pieces)[1] != markable.zeros:
            self.losses.add(Aspect.ZERO_MENTIONS, f"a zero in or near: {describe(self.document, markable)}")
        return pieces

    def _links(self) -> dict[str, list[str]]:
        """Fill the column BRIDGING, and return the entities of which each mention is an element."""
        firsts = {self.entities[id]: id for id in reversed(self.pieces)}
        groups: dict[str, list[str]] = defaultdict(list)
        for link in self.document.links:
            if link.kind == LinkKind.SPLIT_ANTECEDENT:
                groups[link.target].append(entity := self.entities[link.source])
                if link.label or self.pieces[firsts[entity]] != self.pieces[link.source]:
                    self.losses.add(Aspect.SPLIT_ANTECEDENTS, describe_link(self.document, link))
            elif link.kind == LinkKind.BRIDGING:
                fields = {"MarkableID": self.ids[link.source], **({"Rel": link.label} if link.label else {})}
                fields |= {"MentionAnchor": self.ids[link.target], "EntityAnchor": self.entities[link.target]}
                self.cells["BRIDGING"][self.pieces[link.source][0][0]] += opening(fields) + ")"
        return groups

    def _mention(self, markable: Markable, groups: list[str]) -> _Bracketed:
        fields = {"EntityID": self.entities[markable.id], "MarkableID": self.ids[markable.id]}
        if markable.minimal:
            first, after = markable.minimal[0][0].start, markable.minimal[0][-1].end
            fields["Min"] = str(after) if first + 1 == after else f"{first + 1},{after}"
            between = sum(max(min(end, after) - max(start, first), 0) for start, end in markable.spans)
            if len(markable.minimal) > 1 or between > sum(end - start for start, end in markable.minimal[0]):
                self.losses.add(Aspect.MINIMAL_SPANS, describe(self.document, markable))
        pieces = self.pieces[markable.id]
        self._add_attributes(markable, fields, pieces[0][0], _RESERVED, Aspect.ATTRIBUTES)
        return fields | ({"ElementOf": ",".join(groups)} if groups else {}), pieces

    def _annotation(self, annotation: Annotation, fields: dict[str, str]) -> _Bracketed:
        pieces = self._runs(annotation.spans)
        self._add_attributes(annotation, fields, pieces[0][0], _RESERVED[:2], Aspect.LAYERS)
        return fields, pieces

    def _add_attributes(
        self, item: Markable | Annotation, fields: dict[str, str], node: int, reserved: Sequence[str], aspect: Aspect
    ) -> None:
        elsewhere: dict[str, dict[str, str]] = {}
        for name, value in item.attributes.items():
            column, _, key = name.partition(".")
            if column in _OWN_COLUMNS and key != "MarkableID" and not fields["MarkableID"].startswith("dd_"):
                elsewhere.setdefault(column, {"MarkableID": fields["MarkableID"]})[key] = value
            elif name in reserved or usual_spelling(name.replace("%", "%25")) != name:
                self.losses.add(aspect, f"{name}={value}")
            else:
                fields[name] = value
        for column, own in elsewhere.items():
            self.cells[column][node] += opening(own) + ")"

    def _add_brackets(self, column: str, markables: Sequence[_Bracketed]) -> None:
        """Closes come first in a cell. If any two pieces cross, each close names its markable."""
        runs = [run for _, pieces in markables for run in pieces]
        fields = [own for own, pieces in markables for _ in pieces]
        order, are_named = order_brackets(runs), bool(crossing(runs))
        for node in order.positions:
            closes = [fields[at]["MarkableID"] * are_named + ")" for at in order.closing.get(node, ())]
            opens = [opening(fields[at]) for at in order.opening.get(node, ())]
            singles = [opening(fields[at]) + ")" for at in order.single.get(node, ())]
            self.cells[column][node] = "".join([*closes, *opens, *singles])
