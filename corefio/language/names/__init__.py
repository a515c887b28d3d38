"""Finds the best name of each chain. Tags and a parse are used if the document has them, but are not needed."""

from corefio.language.names.chains import chain_name
from corefio.language.names.columns import Columns
from corefio.model import Document

__all__ = ["chain_names"]


def chain_names(document: Document) -> dict[str, str]:
    """Returns the best name of each chain, by the chain's id.

    The best name is the fullest proper name without titles. If there is none, it is the first noun phrase without its
    relative clauses and appositions, or else the first mention. A chain that has only zeros gets the name "".
    """
    columns = Columns(document)
    return {chain.id: chain_name(chain, columns) for chain in document.chains}
