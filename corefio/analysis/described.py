"""A document's own chains, with the properties that the SDK works out for mentions."""

from corefio.model import Markable
from corefio.sdk import Mention, Syntax, describe


def described_chains(syntax: Syntax) -> dict[str, list[Mention]]:
    """The mentions of each chain by its id, in text order. Zeros are left out, and so is a chain of zeros alone."""
    document = syntax.document
    spoken = [Markable("", markable.spans) for markable in document.markables if markable.spans]
    by_spans = {mention.spans: mention for mention in describe(syntax, spoken, given=True)}
    chains = {
        chain.id: [by_spans[spans] for spans in dict.fromkeys(each.spans for each in document.members(chain)) if spans]
        for chain in document.chains
    }
    return {id: mentions for id, mentions in chains.items() if mentions}
