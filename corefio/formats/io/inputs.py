"""What the library's functions accept in place of documents."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike

from corefio.errors import UsageError
from corefio.files import StrPath
from corefio.formats.io.corpus import Corpus
from corefio.formats.io.produced import Produced
from corefio.model import Document
from corefio.parallel import Workers

Documents = Document | StrPath | Iterable[Document | StrPath]
"""A document, the path of a file or folder, or many of either."""


def as_documents(given: Documents, workers: Workers | None = None) -> Iterable[Document]:
    """The documents that were given or named. Paths give a Corpus with these `workers`, and a Corpus stays itself."""
    if isinstance(given, Corpus | Produced):
        return given
    if isinstance(given, Document):
        return [given]
    if isinstance(given, str | PathLike):
        return Corpus(given, workers=workers)
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise _refusal(given)
    if isinstance(given, Sequence):
        if len(documents := [each for each in given if isinstance(each, Document)]) == len(given):
            return documents
        if len(paths := [each for each in given if isinstance(each, str | PathLike)]) == len(given):
            return Corpus(paths, workers=workers)
    return _each(given, workers)


def _each(items: Iterable[Document | StrPath], workers: Workers | None) -> Iterator[Document]:
    for item in items:
        if isinstance(item, Document):
            yield item
        elif isinstance(item, str | PathLike):
            yield from Corpus(item, workers=workers)
        else:
            raise _refusal(item)


def _refusal(given: object) -> UsageError:
    return UsageError(f"expected documents, and got {type(given).__name__}", "give a Document, a path, or many of them")
