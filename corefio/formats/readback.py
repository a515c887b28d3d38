"""Finding a writer's finer losses by reading what it wrote."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from corefio.errors import CorefioWarning
from corefio.formats.inventory import INVENTORY
from corefio.formats.losses import Aspect, Losses
from corefio.formats.source import Piece, Report, Source
from corefio.model import Document


def read_back(document: Document, text: str, parse: Callable[[Piece, Report], Document]) -> Document:
    with warnings.catch_warnings(action="ignore", category=CorefioWarning):
        return parse(Source(Path("-"), document.full_name).piece(text), Report(document.full_name))


def report_changes(before: Document, after: Document, aspects: Iterable[Aspect], losses: Losses) -> None:
    for aspect in aspects:
        if examples := INVENTORY.get(aspect):
            for example in Counter(examples(before)) - Counter(examples(after)):
                losses.add(aspect, example)
