"""CoreNLP's XML, in which `sentence` and `coreference` each name two things."""

from typing import TYPE_CHECKING

from corefio.formats import toolkit
from corefio.formats.corenlp.output import Mention, Output
from corefio.formats.toolkit import Piece, Report

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_COLUMNS = {
    "word": "word",
    "lemma": "lemma",
    "POS": "pos",
    "NER": "ner",
    "Speaker": "speaker",
    "CharacterOffsetBegin": "characterOffsetBegin",
    "CharacterOffsetEnd": "characterOffsetEnd",
}


def output_of_xml(piece: Piece, report: Report) -> Output:
    root = toolkit.parse_xml(piece.data, piece.source.label)
    if len(documents := root.findall("document")) != 1:
        raise report.fatal(root.sourceline, "the root does not hold one document", "give CoreNLP's output unchanged")
    (document,) = documents
    sentences = document.findall("sentences/sentence")
    lists = [sentence.find("tokens") for sentence in sentences]
    output = Output(document.findtext("docId"), [0 if tokens is None else len(tokens) for tokens in lists])
    for tag, key in _COLUMNS.items():
        cells = [each.text or "" for tokens in lists if tokens is not None for each in tokens.iter(tag)]
        if len(cells) not in (0, sum(output.lengths)):
            cells = [token.findtext(tag, "") for tokens in lists if tokens is not None for token in tokens]
        if cells:
            output.columns[key] = cells
    output.parses = [sentence.findtext("parse") for sentence in sentences]
    output.dependencies = [_dependencies(sentence, report) for sentence in sentences]
    if (outer := document.find("coreference")) is not None:
        output.chains = [[_mention(each, report) for each in chain.iterchildren("mention")] for chain in outer]
    return output


def _dependencies(sentence: "Element", report: Report) -> list[tuple[int, int, str]]:
    """Old versions name the element for the kind of dependencies, and new ones its type."""
    basic = next((each for each in sentence if "basic-dependencies" in (each.tag, each.get("type"))), None)
    if basic is None:
        return []
    try:
        words, heads = ([int(each.get("idx", "")) for each in basic.iter(tag)] for tag in ("dependent", "governor"))
        return list(zip(words, heads, [each.get("type", "") for each in basic], strict=True))
    except ValueError:
        cause = "a dependency lacks the idx of its governor or its dependent"
        raise report.fatal(basic.sourceline, cause, "give CoreNLP's output unchanged") from None


def _mention(element: "Element", report: Report) -> Mention:
    given = {child.tag: child.text or "" for child in element}
    try:
        sentence, start, end = (int(given.get(tag, "")) for tag in ("sentence", "start", "end"))
        head = int(given["head"]) if "head" in given else None
    except ValueError:
        cause = "a mention's sentence, start, end or head is not a number"
        raise report.fatal(element.sourceline, cause, "give CoreNLP's output unchanged") from None
    attributes = {"representative": "yes"} if element.get("representative") == "true" else {}
    return Mention(sentence, start, end, head, attributes, element.sourceline)
