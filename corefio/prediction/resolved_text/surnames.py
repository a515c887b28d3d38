"""Finds out whether a word belongs to the names of several entities, as a family's name does."""

from collections import defaultdict
from functools import cached_property

from corefio.language.names.chains import members_with_words, named_chain
from corefio.language.names.columns import Columns
from corefio.language.names.ranking import name_key
from corefio.model import Chain


class Surnames:
    """Finding a chain's name is slow, so this looks only at the chains in the sentences that have the word."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._is_shared: dict[str, bool] = {}
        self._keys: dict[str, tuple[str, ...]] = {}

    def is_shared(self, word: str) -> bool:
        """Returns whether two different proper names of chains have this word, which is in lower case."""
        if word not in self._is_shared:
            nearby = (chain for sentence in self._sentences_by_word[word] for chain in self._chains[sentence])
            self._is_shared[word] = sum(word in key for key in set(map(self._key, nearby))) > 1
        return self._is_shared[word]

    def _key(self, chain: Chain) -> tuple[str, ...]:
        """Returns the telling words of the chain's best name, if that is a proper name."""
        if chain.id not in self._keys:
            name = named_chain(chain.id, members_with_words(chain, self._columns), self._columns).best
            self._keys[chain.id] = name_key(name, self._columns) if name and name.is_proper else ()
        return self._keys[chain.id]

    @cached_property
    def _sentences_by_word(self) -> dict[str, set[int]]:
        sentences = defaultdict(set)
        for word, sentence in zip(self._columns.lower, self._columns.sentence, strict=True):
            sentences[word].add(sentence)
        return sentences

    @cached_property
    def _chains(self) -> dict[int, list[Chain]]:
        """The chains that are mentioned in each sentence."""
        document, sentence_of = self._columns.document, self._columns.sentence
        chains = defaultdict(list)
        for markable in document.markables:
            for start, end in markable.spans:
                for sentence in range(sentence_of[start], sentence_of[end - 1] + 1):
                    chains[sentence].append(document.chain_of(markable))
        return chains
