"""From what a caller passes as documents to a function of each, or to batches of them."""

import copy
import os
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from typing import TypeVar

from corefio.errors import UsageError
from corefio.files import StrPath
from corefio.formats import Corpus
from corefio.model import Document
from corefio.parallel import Workers
from corefio.sdk.resolver import BatchResolver, Resolver

Documents = Document | Iterable[Document] | StrPath

_SUFFIX = re.compile(r"\.[A-Za-z]\w+$")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def over(function: Callable[[Document], _Result], documents: Documents, workers: Workers | None) -> Iterator[_Result]:
    """`function` of each document. A `Corpus` brings its own workers, which then parse as well."""
    source, workers = source_and_workers(documents, workers)
    if isinstance(source, Corpus):
        source._workers = workers
        return source.map(function)
    return workers.map(function, source)


def source_and_workers(documents: Documents, workers: Workers | None) -> tuple[Iterable[Document], Workers]:
    """The documents, to be read in this process, and the workers that the caller or a `Corpus` chose."""
    if isinstance(documents, str | PathLike):
        return Corpus(_checked_path(documents)), workers or Workers()
    if isinstance(documents, Corpus):
        source = copy.copy(documents)
        source._workers = Workers()
        return source, workers or documents._workers
    return _each_document(documents), workers or Workers()


def _each_document(documents: Document | Iterable[Document]) -> Iterator[Document]:
    is_one = isinstance(documents, Document) or not isinstance(documents, Iterable)
    for item in [documents] if is_one else documents:
        if isinstance(item, str | PathLike):
            yield from Corpus(_checked_path(item))
        elif isinstance(item, Document):
            yield item
        else:
            raise UsageError(f"a {type(item).__name__} is not a document", "give documents, or paths of files")


def _checked_path(path: StrPath) -> StrPath:
    """The path, unless it names no file and reads like a text."""
    if isinstance(path, str) and len(path.split()) != 1 and not os.path.lexists(path):
        looks_like_path = "\n" not in path and (os.path.isdir(os.path.dirname(path)) or _SUFFIX.search(path))
        if not looks_like_path:
            cause = f"there is no file or folder named {textwrap.shorten(path[:200], 50, placeholder='…')!r}"
            raise UsageError(cause, "give a path or documents; corefio.predict takes text")
    return path


def batches(resolver: Resolver, items: Iterable[_Item], words: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """The items in batches of the size that the resolver asks for. On the upper level, each comes alone."""
    if not isinstance(resolver, BatchResolver):
        yield from ([item] for item in items)
        return
    batch: list[_Item] = []
    size = 0
    for item in items:
        if batch and size + words(item) > resolver.batch_words:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += words(item)
        if len(batch) >= resolver.batch_documents or size >= resolver.batch_words:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
