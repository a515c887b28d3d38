"""The `corefio` pipeline component: `nlp.add_pipe("corefio")` puts chains in `doc.spans`.

spaCy imports this module whenever anyone makes a pipeline, so the rest of corefio is imported only on use.
"""

from collections.abc import Mapping
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

CHAIN_PREFIX = "coref_clusters"


class Coreference:
    """Resolves a parsed `Doc`, and makes each chain a span group: `PREFIX_1`, `PREFIX_2` and so on."""

    def __init__(self, resolver: str | None, model: str | None, settings: Mapping[str, Any], prefix: str) -> None:
        from corefio import load_resolver

        self.resolver = load_resolver(resolver, model, settings)
        self.prefix = prefix

    def __call__(self, doc: Doc) -> Doc:
        from corefio import resolve
        from corefio.spacy.conversion import from_spacy, put_chains

        (resolved,) = resolve(from_spacy(doc, prefix=self.prefix), self.resolver)
        put_chains(resolved, doc, [token.i for token in doc if not token.is_space], self.prefix)
        return doc


@Language.factory(
    "corefio",
    default_config={"resolver": None, "model": None, "settings": {}, "prefix": CHAIN_PREFIX},
    requires=["token.dep", "token.head", "token.pos"],
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language, name: str, resolver: str | None, model: str | None, settings: dict[str, Any], prefix: str
) -> Coreference:
    return Coreference(resolver, model, settings, prefix)
