"""Chains in a `Doc`: a span group for each, named as spaCy's own coreference component names them."""

import re
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

CHAIN_PREFIX = "coref_clusters"


def chain_keys(doc: Doc, prefix: str) -> list[str]:
    """The names of the span groups that are chains: `PREFIX_1`, `PREFIX_2` and so on."""
    return [key for key in doc.spans if re.fullmatch(rf"{re.escape(prefix)}_\d+", key)]


def put_chains(doc: Doc, chains: Iterable[Sequence[Span]], prefix: str) -> None:
    """Replace the chains of `doc` with those of these that are not empty."""
    for key in chain_keys(doc, prefix):
        del doc.spans[key]
    for number, chain in enumerate(filter(None, chains), 1):
        doc.spans[f"{prefix}_{number}"] = chain
