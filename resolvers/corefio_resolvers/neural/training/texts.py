"""The training data: corpora as schemes, excerpts as labelled texts, and texts packed into steps."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePath

from corefio import CorefioError, UsageError
from corefio.sdk import Example
from corefio_resolvers.neural.encoding.encoder import Encoder
from corefio_resolvers.neural.encoding.windows import Window
from corefio_resolvers.neural.model import Scheme, language_code, word_counts
from corefio_resolvers.neural.settings import NeuralSettings, by_corpus
from corefio_resolvers.neural.training.excerpts import Excerpt, crops, excerpts
from corefio_resolvers.neural.training.labels import (
    Label,
    document_labels,
    excerpt_labels,
    has_usable_syntax,
    is_partial,
)
from corefio_resolvers.neural.words import Words, describe_words

_COMMON_WORDS = 150
_STEP_WORDS = 600
_MOST_SCHEMES = 16


@dataclass
class Corpus:
    name: str
    examples: Sequence[Example]
    excerpts: list[Excerpt]
    language: str
    """The code that the user gave, if any."""

    @property
    def is_partial(self) -> bool:
        return is_partial(self.examples[0].gold)

    def scheme(self) -> Scheme:
        documents = [example.gold for example in self.examples]
        words = word_counts([word for excerpt in self.excerpts for word in excerpt.words])
        common = dict(words.most_common(_COMMON_WORDS))
        sizes = Counter(len(chain) == 1 for document in documents for chain in document.chains)
        return Scheme(
            name=self.name,
            # Corpora that mark no singletons still have a few, by mistake or where a text was cut.
            singletons=sizes[True] > 0.1 * sizes.total(),
            has_syntax=all(has_usable_syntax(document) for document in documents),
            languages=tuple(sorted({self.language or language_code(document) for document in documents} - {""})),
            common_words=tuple(common),
            coverage=sum(common.values()) / words.total() if words else 1,
        )


@dataclass
class Text:
    """An excerpt as the head is trained on it. Corpora that annotate the same words share one."""

    words: Words
    windows: list[Window]
    tags: list[tuple[str, str]]
    """Each word's tag and relation, if the corpus has them. The head learns them on the side."""
    partial: bool
    labels: dict[int, list[Label]] = field(default_factory=dict)
    """The mentions by the number of each scheme."""

    def __len__(self) -> int:
        return len(self.words.form)


def corpora(examples: Sequence[Example], settings: NeuralSettings) -> list[Corpus]:
    limits, languages = by_corpus(settings.max_words), by_corpus(settings.languages)
    grouped = by_name(examples)
    if unknown := sorted({*limits, *languages} - {"", *grouped}):
        raise UsageError(f"the settings name {unknown[0]}, which is no corpus", f"choose from {', '.join(grouped)}")
    found = []
    for name, own in grouped.items():
        limit = limits.get(name, limits.get(""))
        parts = excerpts((each.gold for each in own), None if limit is None else int(limit))
        found.append(Corpus(name, own, parts, languages.get(name, languages.get("", ""))))
    if all(corpus.is_partial for corpus in found):
        cause = "GAP marks only three mentions in a text, which is too few to learn mentions from"
        raise CorefioError(cause, "train on a fully annotated corpus beside it")
    return found


def by_name(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """The examples under the short names of their corpora."""
    names = scheme_names([example.corpus for example in examples])
    grouped: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        grouped[names[example.corpus]].append(example)
    return grouped


def scheme_names(sources: Sequence[str]) -> dict[str, str]:
    """A short name for each source: of a path, the first part that tells it from the others."""
    paths = {source: PurePath(source) for source in sources}
    if len(paths) > _MOST_SCHEMES:  # They are the files of a corpus, and not each a corpus.
        paths = {source: path.parent for source, path in paths.items()}
    long = [path.parts for path in set(paths.values()) if len(path.parts) > 1]
    folders = zip(*(parts[:-1] for parts in long), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    rests = {source: path.parts[shared:] if len(path.parts) > 1 else path.parts for source, path in paths.items()}
    short = {rest: rest[0].partition(".")[0] if rest else "default" for rest in rests.values()}
    counts = Counter(short.values())
    return {
        source: short[rest] if short[rest] and counts[short[rest]] == 1 else "/".join(rest)
        for source, rest in rests.items()
    }


def labelled_texts(corpus_list: Sequence[Corpus], encoder: Encoder, word_ids: Mapping[str, int]) -> list[Text]:
    """The texts of all corpora. A corpus that is only partly annotated trains the first scheme."""
    texts: dict[tuple[object, ...], Text] = {}
    schemes = [corpus.name for corpus in corpus_list if not corpus.is_partial]
    for corpus in corpus_list:
        scheme = 0 if corpus.is_partial else schemes.index(corpus.name)
        blind = {id(example.gold): example.document for example in corpus.examples}
        copies: Counter[tuple[str, ...]] = Counter()
        for whole in corpus.excerpts:
            words, labels = describe_words(blind[id(whole.document)], word_ids), document_labels(whole.document)
            for excerpt in [whole, *([] if corpus.is_partial else crops(whole))]:
                copies[excerpt.words] += 1
                key = excerpt.words, copies[excerpt.words], corpus.is_partial and corpus.name
                if key not in texts:
                    windows = list(encoder.windows(excerpt.words, excerpt.sentence_starts))
                    own = words.part(excerpt.start, excerpt.end)
                    texts[key] = Text(own, windows, _tags(excerpt), corpus.is_partial)
                texts[key].labels[scheme] = excerpt_labels(labels, excerpt)
    return list(texts.values())


def steps(texts: Sequence[Text], generator: random.Random) -> list[list[Text]]:
    """The texts in a random order, short ones of the same schemes packed together."""
    kinds: dict[object, list[Text]] = defaultdict(list)
    for text in generator.sample(texts, len(texts)):
        kinds[tuple(text.labels), text.partial, len(text) >= _STEP_WORDS / 2].append(text)
    packed = [step for kind in kinds.values() for step in _packed(kind)]
    return generator.sample(packed, len(packed))


def _packed(texts: Sequence[Text]) -> Iterator[list[Text]]:
    step: list[Text] = []
    for text in texts:
        if step and sum(map(len, step)) + len(text) > 1.5 * _STEP_WORDS:
            yield step
            step = []
        step.append(text)
    yield step


def _tags(excerpt: Excerpt) -> list[tuple[str, str]]:
    tokens = excerpt.document.tokens
    blank = ("",) * len(tokens)
    tags, relations = (column[excerpt.start : excerpt.end] for column in (tokens.upos or blank, tokens.deprel or blank))
    return list(zip(tags, relations, strict=True))
