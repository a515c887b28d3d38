"""Collects the mentions of each chain with the names that they offer."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefio.language.names.candidates import Name
from corefio.language.names.columns import Columns
from corefio.language.names.predicates import predicate_name
from corefio.language.names.ranking import best_name, names_in, spelled
from corefio.language.names.referents import Referent
from corefio.model import Chain, Markable

_SHORTEST_NOUN = 5
"""In letters. In a language with no word lists, a shorter word that occurs in lower case may be a pronoun."""


@dataclass(frozen=True)
class NamedChain:
    """A chain's mentions that have words, what they show about the referent, and their names."""

    id: str
    mentions: Sequence[Markable]
    referent: Referent
    names: Sequence[Name]
    best: Name | None

    def spelled_name(self, columns: Columns) -> str:
        """Returns the best name, or else the first mention. A possessive, or the end of "let's", comes last."""
        if self.best:
            return spelled(self.best, columns)
        texts = map(columns.document.text_of, self.mentions)
        return min(texts, key=lambda text: text.lower() in columns.lexicon.possessives or text.startswith(("'", "’")))


def named_chains(columns: Columns) -> list[NamedChain]:
    """Returns the document's chains in order, without those that have only zeros."""
    members = {chain.id: members_with_words(chain, columns) for chain in columns.document.chains}
    return [named_chain(id, mentions, columns) for id, mentions in members.items() if mentions]


def chain_name(chain: Chain, columns: Columns) -> str:
    """Returns the chain's best name, or "" if it has only zeros."""
    mentions = members_with_words(chain, columns)
    return named_chain(chain.id, mentions, columns).spelled_name(columns) if mentions else ""


def named_chain(id: str, mentions: Sequence[Markable], columns: Columns) -> NamedChain:
    """Finds the names of one chain. If no mention has a proper name, one may follow a verb such as "is"."""
    referent = Referent.of(mentions, columns)
    names = names_in(mentions, referent, columns)
    if not columns.lexicon.pronouns:
        names = [name for name in names if len(name.words) > 1 or not _may_be_pronoun(name.head, columns)]
    if not any(name.is_proper for name in names):
        names += [name for mention in mentions if (name := predicate_name(mention, referent, columns))][:1]
    return NamedChain(id, mentions, referent, names, best_name(names, columns))


def members_with_words(chain: Chain, columns: Columns) -> list[Markable]:
    """Returns the chain's mentions, without those that are only zeros."""
    return [mention for mention in columns.document.members(chain) if mention.spans]


def _may_be_pronoun(word: int, columns: Columns) -> bool:
    is_short = len(columns.form[word]) < _SHORTEST_NOUN and not columns.upos[word]
    return is_short and not columns.is_known_name(word) and columns.occurs_in_lower_case(word)
