"""The training data: corpora as schemes, excerpts as labelled texts, and texts packed into steps."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath
from typing import TypeVar

from corefio import CorefioError, Document, UsageError
from corefio.language import document_language
from corefio.sdk import Example
from corefio_resolvers.neural.encoding.windows import Window
from corefio_resolvers.neural.encoding.word_encoder import WordEncoder
from corefio_resolvers.neural.model import Scheme
from corefio_resolvers.neural.settings import UNLABELLED, NeuralSettings, by_corpus
from corefio_resolvers.neural.training.excerpts import Excerpt, crops, excerpts
from corefio_resolvers.neural.training.labels import (
    Label,
    document_labels,
    has_usable_syntax,
    is_partial,
    labels_between,
)
from corefio_resolvers.neural.training.teacher import TaughtText
from corefio_resolvers.neural.words import Words, describe_words, normalised
from corefio_resolvers.neural.zeros import zero_attachment

_COMMON_WORDS = 150
_STEP_WORDS = 900
_MOST_SCHEMES = 16
_FEWEST_ZEROS = 10

_Text = TypeVar("_Text", bound=Sized)


@dataclass
class TrainingCorpus:
    name: str
    examples: Sequence[Example]
    excerpts: list[Excerpt]
    languages: Sequence[str]
    """The codes that the user gave, if any."""

    @property
    def is_partial(self) -> bool:
        return is_partial(self.examples[0].gold)

    @cached_property
    def _blind_copies(self) -> dict[int, Document]:
        return {id(example.gold): example.document for example in self.examples}

    def blind(self, excerpt: Excerpt) -> Document:
        """Returns the excerpt's whole document as a resolver sees it."""
        return self._blind_copies[id(excerpt.document)]

    def scheme(self) -> Scheme:
        documents = [example.gold for example in self.examples]
        sizes = Counter(len(chain) == 1 for document in documents for chain in document.chains)
        return Scheme(
            name=self.name,
            # Corpora that mark no singletons still have a few, by mistake or where a text was cut.
            singletons=sizes[True] > 0.1 * sizes.total(),
            has_syntax=all(has_usable_syntax(document) for document in documents),
            languages=tuple(self.languages) or _usual_languages(documents),
            zero_relations=_usual_zero_relations(documents),
        )

    def common_words(self) -> list[str]:
        """Returns its commonest words, apart from numbers and punctuation."""
        words = Counter(normalised(word) for excerpt in self.excerpts for word in excerpt.words if word[:1].isalpha())
        return [word for word, _ in words.most_common(_COMMON_WORDS)]


@dataclass
class TrainingText:
    """An excerpt as the head is trained on it. Corpora that annotate the same words share one."""

    words: Words
    windows: list[Window]
    tags: list[tuple[str, str]]
    """Each word's tag and relation, if the corpus has them. The head learns them on the side."""
    is_partial: bool
    labels: dict[int, list[Label]] = field(default_factory=dict)
    """The mentions by the number of each scheme."""

    def __len__(self) -> int:
        return len(self.words.form)


def _usual_languages(documents: Sequence[Document]) -> tuple[str, ...]:
    """Returns the languages of a tenth of the documents or more. A rarer one is probably a mistake in detecting it."""
    counts = Counter(map(document_language, documents))
    return tuple(sorted(code for code, count in counts.items() if code and count >= len(documents) / 10))


def _usual_zero_relations(documents: Sequence[Document]) -> tuple[str, ...]:
    """Returns the relations of the zeros in chains, apart from those that are too rare to learn."""
    counts = Counter(
        zero_attachment(document, markable.zeros[0])[1]
        for document in documents
        for markable in document.markables
        if not markable.spans
    )
    least = max(_FEWEST_ZEROS, counts.total() / 50)
    return tuple(sorted(relation for relation, count in counts.items() if relation and count >= least))


def corpora(examples: Sequence[Example], settings: NeuralSettings) -> list[TrainingCorpus]:
    limits, languages = by_corpus(settings.max_words), by_corpus(settings.languages)
    grouped = by_name(examples)
    if unknown := sorted({*limits, *languages} - {"", UNLABELLED, *grouped}):
        raise UsageError(f"the settings name {unknown[0]}, which is no corpus", f"choose from {', '.join(grouped)}")
    corpus_list = []
    for name, corpus_examples in grouped.items():
        limit = limits.get(name, limits.get(""))
        parts = excerpts((example.gold for example in corpus_examples), int(limit[-1]) if limit else None)
        corpus_list.append(TrainingCorpus(name, corpus_examples, parts, languages.get(name, languages.get("", []))))
    if all(corpus.is_partial for corpus in corpus_list):
        cause = "GAP marks only three mentions in a text, which is too few to learn mentions from"
        raise CorefioError(cause, "train on a fully annotated corpus beside it")
    return corpus_list


def by_name(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """Returns the examples under the short names of their corpora."""
    names = scheme_names([example.corpus for example in examples])
    grouped: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        grouped[names[example.corpus]].append(example)
    return grouped


def scheme_names(sources: Sequence[str]) -> dict[str, str]:
    """Returns a short name for each source. That of a path is the first part in which it differs from the others."""
    paths = {source: PurePath(source) for source in sources}
    if len(paths) > _MOST_SCHEMES:  # These must be the files of one corpus.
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


def labelled_texts(
    corpus_list: Sequence[TrainingCorpus], encoder: WordEncoder, word_ids: Mapping[str, int]
) -> list[TrainingText]:
    """Returns the texts of all corpora. A corpus that is only partly annotated trains the first scheme."""
    texts: dict[tuple[object, ...], TrainingText] = {}
    schemes = [corpus.name for corpus in corpus_list if not corpus.is_partial]
    for corpus in corpus_list:
        scheme = 0 if corpus.is_partial else schemes.index(corpus.name)
        copies: Counter[tuple[str, ...]] = Counter()
        # A long document has many excerpts, and is described only once.
        described: dict[int, tuple[Words, list[Label]]] = {}
        for whole in corpus.excerpts:
            if id(whole.document) not in described:
                described[id(whole.document)] = (
                    describe_words(corpus.blind(whole), word_ids),
                    document_labels(whole.document),
                )
            words, labels = described[id(whole.document)]
            parts = [whole] if corpus.is_partial else [whole, *crops(whole)]
            for excerpt in parts:
                copies[excerpt.words] += 1
                key = excerpt.words, copies[excerpt.words], corpus.is_partial and corpus.name
                if key not in texts:
                    windows = list(encoder.windows(excerpt.words, excerpt.sentence_starts))
                    excerpt_words = words.part(excerpt.start, excerpt.end)
                    texts[key] = TrainingText(excerpt_words, windows, _tags(excerpt), corpus.is_partial)
                texts[key].labels[scheme] = labels_between(labels, excerpt.start, excerpt.end)
    return list(texts.values())


def taught_texts(
    taught: Iterable[TaughtText], schemes: Sequence[str], encoder: WordEncoder, word_ids: Mapping[str, int]
) -> Iterator[TrainingText]:
    """Yields what a teacher has labelled in any of these schemes."""
    for document, labels in taught:
        shared_schemes = {number: labels[name] for number, name in enumerate(schemes) if name in labels}
        if not shared_schemes:
            continue
        words = describe_words(document, word_ids)
        for excerpt in excerpts([document]):
            windows = list(encoder.windows(excerpt.words, excerpt.sentence_starts))
            inside = {
                number: labels_between(labels, excerpt.start, excerpt.end) for number, labels in shared_schemes.items()
            }
            tags = [("", "")] * len(excerpt.words)
            yield TrainingText(words.part(excerpt.start, excerpt.end), windows, tags, False, inside)


def steps(texts: Sequence[TrainingText], generator: random.Random) -> list[list[TrainingText]]:
    """Returns the texts in a random order, with short ones of the same schemes packed together."""
    kinds: dict[object, list[TrainingText]] = defaultdict(list)
    for text in generator.sample(texts, len(texts)):
        kinds[tuple(text.labels), text.is_partial, len(text) >= _STEP_WORDS / 3].append(text)
    all_steps = [step for kind in kinds.values() for step in packed(kind, _STEP_WORDS)]
    return generator.sample(all_steps, len(all_steps))


def packed(texts: Iterable[_Text], most_words: int) -> Iterator[list[_Text]]:
    """Groups consecutive texts up to this many words. A longer text comes alone."""
    group: list[_Text] = []
    words = 0
    for text in texts:
        if group and words + len(text) > most_words:
            yield group
            group, words = [], 0
        group.append(text)
        words += len(text)
    if group:
        yield group


def _tags(excerpt: Excerpt) -> list[tuple[str, str]]:
    tokens = excerpt.document.tokens
    blank = ("",) * len(tokens)
    tags, relations = (column[excerpt.start : excerpt.end] for column in (tokens.upos or blank, tokens.deprel or blank))
    return list(zip(tags, relations, strict=True))
