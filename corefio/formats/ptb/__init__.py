"""Penn Treebank brackets, with chains as marks on the labels of phrases."""

from corefio.formats.base import Format
from corefio.formats.losses.account import Aspect
from corefio.formats.ptb.brackets import starts_with_tree
from corefio.formats.ptb.reader import parse, split
from corefio.formats.ptb.writer import TreebankWriter

__all__ = ["FORMAT"]

FORMAT = Format(
    name="ptb",
    description="Penn Treebank brackets, with chains in the labels",
    suffixes=(".ptb", ".mrg", ".tree", ".trees", ".parse", ".penn"),
    holds=frozenset(
        {
            Aspect.MENTIONS,
            Aspect.ZERO_MENTIONS,
            Aspect.CROSSING_MENTIONS,
            Aspect.CROSS_SENTENCE_MENTIONS,
            Aspect.GAPS,
            Aspect.DOCUMENTS,
            Aspect.NAME,
            Aspect.WORDS,
            Aspect.TOKENIZATION,
            Aspect.SENTENCES,
            Aspect.TRACES,
            Aspect.XPOS,
            Aspect.TREES,
        }
    ),
    recognises=starts_with_tree,
    yields_to={".parse": ".coref"},  # OntoNotes gives a document in several files.
    split=split,
    parse=parse,
    writer=TreebankWriter,
    uses=frozenset(),
)
