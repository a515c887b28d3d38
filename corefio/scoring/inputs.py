"""Prepares the key and the responses: reads only the layers that are needed, and chooses the preset that fits a key."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain

from corefio.corpus.inputs import Documents, as_documents
from corefio.corpus.reading import Corpus
from corefio.formats import Aspect
from corefio.model import Document, LinkKind
from corefio.model.anaphora import DISCOURSE_DEIXIS, NON_REFERRING, non_referring_links
from corefio.scoring.matching.heads import is_parsed
from corefio.scoring.settings import Preset, ScoringOptions, ScoringSettings

BRIDGING_LINKS = "bridging links"
SPLIT_ANTECEDENTS = "split antecedents"
NON_REFERRING_EXPRESSIONS = "non-referring expressions"
DEIXIS_MENTIONS = "mentions of discourse deixis"
MUC_MARKS = "MIN and OPT marks"
OPTION_THAT_SCORES = {
    BRIDGING_LINKS: "--preset ua",
    SPLIT_ANTECEDENTS: "--preset ua",
    NON_REFERRING_EXPRESSIONS: "--preset ua",
    DEIXIS_MENTIONS: "--preset ua-deixis",
    MUC_MARKS: "--match min",
}

_WORDS_TO_INSPECT = 50_000
_SYNTAX = {Aspect.DEPENDENCIES, Aspect.TREES, Aspect.UPOS, Aspect.XPOS}
_ANAPHORA = {Aspect.BRIDGING, Aspect.SPLIT_ANTECEDENTS, Aspect.LAYERS}
_NEVER_SCORED = {
    Aspect.ATTRIBUTES,
    Aspect.LEMMAS,
    Aspect.FEATURES,
    Aspect.ENHANCED_DEPENDENCIES,
    Aspect.MISC,
    Aspect.SPEAKERS,
    Aspect.SENSES,
    Aspect.NAMED_ENTITIES,
    Aspect.ARGUMENTS,
    Aspect.COMMENTS,
    Aspect.METADATA,
    Aspect.ANTECEDENTS,
    Aspect.PREDICATION,
    Aspect.OTHER_LINKS,
}


def key_aspects(settings: ScoringSettings) -> frozenset[Aspect]:
    """Returns what must be read of a key, to score with these settings or to choose another preset for it."""
    aspects = frozenset(Aspect) - _NEVER_SCORED
    may_use_syntax = settings.heads == "syntax" or (settings.match in ("head", "partial") and not settings.heads)
    return aspects if may_use_syntax else (aspects - _SYNTAX) | {Aspect.DEPENDENCIES}


def response_aspects(settings: ScoringSettings) -> frozenset[Aspect]:
    """Returns what must be read of a response."""
    aspects = frozenset(Aspect) - _NEVER_SCORED - _SYNTAX - {Aspect.MINIMAL_SPANS}
    return aspects - _ANAPHORA if settings.anaphora == "identity" else aspects


def annotation_aspects(settings: ScoringSettings) -> frozenset[Aspect]:
    """Returns what must be read of an annotation that serves both as a key and as a response."""
    return response_aspects(settings) if settings.match == "exact" else key_aspects(settings)


def narrowed(source: Documents, aspects: Set[Aspect]) -> Iterable[Document]:
    """Returns the documents. If they come from files, the readers may skip all but these aspects."""
    documents = as_documents(source)
    return documents.using(aspects) if isinstance(documents, Corpus) else documents


def settings_for(
    key: Documents, options: ScoringOptions, *, allow_ua: bool = True
) -> tuple[ScoringSettings, Iterator[Document]]:
    """Returns the settings with which to score against a key, and the key's documents again.

    If the options name no preset, the key's first annotated document decides. Universal Anaphora's layers or its file
    format give "ua", MUC's MIN or OPT give "muc", and anything else gives "conll".
    """
    remaining = iter(as_documents(key))
    inspected: list[Document] = []
    preset = options.get("preset")
    if not preset:
        words = 0
        for document in remaining:
            inspected.append(document)
            words += len(document.tokens) + 1
            if words >= _WORDS_TO_INSPECT or _shows_its_scheme(document):
                break
        preset = _preset_of(inspected, allow_ua)
    settings = ScoringSettings.of(preset, options.get("match"), options.get("singletons"), options.get("heads"))
    # Through `iter`, the list is freed as soon as its documents have been used.
    return settings, chain(iter(inspected), remaining)


def unscored_annotation(key: Document, settings: ScoringSettings) -> Mapping[str, int]:
    """Counts, by kind, what the key annotates and these settings do not score."""
    if settings.anaphora == "ua-deixis":
        return {}
    counts = {DEIXIS_MENTIONS: len(key.layers.get(DISCOURSE_DEIXIS, ()))}
    if settings.anaphora == "identity":
        kinds = [link.kind for link in key.links]
        counts[BRIDGING_LINKS] = kinds.count(LinkKind.BRIDGING) + len(list(non_referring_links(key)))
        counts[SPLIT_ANTECEDENTS] = kinds.count(LinkKind.SPLIT_ANTECEDENT)
        counts[NON_REFERRING_EXPRESSIONS] = len(key.layers.get(NON_REFERRING, ()))
    if settings.match == "exact":
        counts[MUC_MARKS] = _count_muc_marks(key)
    return {kind: count for kind, count in counts.items() if count}


def _shows_its_scheme(document: Document) -> bool:
    """Any annotated document does, except untokenised text such as MUC's SGML in which no MIN has come yet."""
    return bool(document.markables) and (document.text is None or _count_muc_marks(document) > 0)


def _is_universal_anaphora(document: Document) -> bool:
    is_from_conllua = any(origin.format == "conllua" for origin in document.history.origins)
    return is_from_conllua or any(document.layers.get(name) for name in (NON_REFERRING, DISCOURSE_DEIXIS))


def _preset_of(documents: list[Document], allow_ua: bool) -> Preset:
    if any(map(_is_universal_anaphora, documents)):
        return "ua" if allow_ua else "conll"
    return "muc" if any(map(_count_muc_marks, documents)) else "conll"


def _count_muc_marks(document: Document) -> int:
    """Counts the mentions that are optional or have a minimal span to be matched by.

    A dependency treebank such as GUM records minimal spans to describe its mentions, and is not scored by them. A MUC
    file that was parsed afterwards still has its markup.
    """
    marked = [markable for markable in document.markables if markable.minimal or markable.optional]
    if marked and document.tokens.head and is_parsed(document) and not document.markup:
        return sum(1 for markable in marked if markable.optional)
    return len(marked)
