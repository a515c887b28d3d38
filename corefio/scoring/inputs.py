"""How the scorer reads its corpora: a response by its predictions, and neither side for layers that it does not use."""

from collections.abc import Iterable, Iterator, Set
from os import PathLike

from corefio.formats import Aspect, Corpus
from corefio.formats.io.inputs import Documents, as_documents
from corefio.model import Document
from corefio.scoring.settings import Settings

__all__ = ["RESPONSE_OPTIONS", "SYNTAX", "Documents", "as_response", "aspects_for", "each_document", "narrowed"]

RESPONSE_OPTIONS = {"clusters": "predicted"}
"""Reader options for a response. Systems in the e2e line leave the gold in `clusters`, beside their own."""

SYNTAX = frozenset({Aspect.DEPENDENCIES, Aspect.TREES, Aspect.UPOS, Aspect.XPOS})
"""The layers from which heads and forms are found."""
_UNUSED = {
    Aspect.ATTRIBUTES,
    Aspect.LEMMAS,
    Aspect.FEATURES,
    Aspect.ENHANCED_DEPENDENCIES,
    Aspect.MISC,
    Aspect.SPEAKERS,
    Aspect.SENSES,
    Aspect.NAMED_ENTITIES,
    Aspect.ARGUMENTS,
    Aspect.LAYERS,
    Aspect.COMMENTS,
    Aspect.METADATA,
    Aspect.ANTECEDENTS,
    Aspect.BRIDGING,
    Aspect.SPLIT_ANTECEDENTS,
    Aspect.PREDICATION,
    Aspect.OTHER_LINKS,
}


def aspects_for(settings: Settings, *, syntax: bool = False) -> frozenset[Aspect]:
    """What scoring with these settings looks at. `syntax` is for a job that also tells mentions by their form."""
    aspects = frozenset(Aspect) - _UNUSED
    if not syntax and settings.heads != "syntax":
        aspects -= SYNTAX
    return aspects if settings.match == "min" else aspects - {Aspect.MINIMAL_SPANS}


def narrowed(given: Documents, aspects: Set[Aspect]) -> Iterable[Document]:
    """The documents, of which files are read for these aspects alone."""
    documents = as_documents(given)
    return documents.using(aspects) if isinstance(documents, Corpus) else documents


def as_response(given: Documents) -> Iterable[Document]:
    """The documents, of which files are read as a system's output."""
    items = given if isinstance(given, list | tuple) else [given]
    paths = [item for item in items if isinstance(item, str | PathLike)]
    return Corpus(paths, options=RESPONSE_OPTIONS) if len(paths) == len(items) else as_documents(given)


def each_document(given: Documents) -> Iterator[Document]:
    """The documents that were given or named, one at a time."""
    return iter(as_documents(given))
