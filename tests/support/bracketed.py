"""Small documents from one line of text, in which `[a the [b old ] mill ]` marks mentions of the chains a and b."""

from itertools import pairwise

from hypothesis import strategies as st

from corefio import Document, Sentence, Tokens

SPANS = [(start, end) for start in range(5) for end in range(start + 1, min(start + 4, 7))]


def bracketed(text, name="story", **fields):
    """A full stop ends a sentence. Further keywords are fields of the document or columns of its tokens."""
    words, chains, opened = [], {}, []
    for item in text.split():
        if item.startswith("["):
            opened.append((chains.setdefault(item, []), len(words)))
        elif item == "]":
            chain, start = opened.pop()
            chain.append((start, len(words)))
        else:
            words.append(item)
    breaks = sorted({0, len(words), *(number for number, word in enumerate(words, 1) if word == ".")})
    columns = {column: fields.pop(column) for column in list(fields) if column not in Document.model_fields}
    sentences = [Sentence(*span) for span in pairwise(breaks)]
    document = Document(name=name, tokens=Tokens(form=words, **columns), sentences=sentences, **fields)
    return document.with_chains(chains.values())


def of_clusters(clusters, name="story", length=12):
    """Mentions given as `(start, end)` or as markables, over words that do not matter."""
    return Document(name=name, tokens=Tokens(form=["w"] * length)).with_chains(clusters)


@st.composite
def partitions(draw):
    """Chains as sets of spans, which may nest and cross."""
    chain_of = draw(st.dictionaries(st.sampled_from(SPANS), st.integers(0, 5)))
    return [{span for span in chain_of if chain_of[span] == chain} for chain in set(chain_of.values())]
