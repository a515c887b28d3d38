"""Finds the vocabulary of a project from its schemes, its names and its values."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from corefio.formats.mmax.reader.project import Level, Project
from corefio.formats.mmax.vocabulary import (
    NO_VALUE,
    SENTENCE_LEVEL,
    WORD_FIELDS,
    AttributeKind,
    MmaxVocabulary,
    free_name,
    kind_of_link_type,
    kind_of_value,
    pointer_targets,
)
from corefio.formats.toolkit.source import Report
from corefio.model import LinkKind

LEVELS_OPTION, CHAINS_OPTION, SENTENCES_OPTION = "level", "chain-attribute", "sentence-level"

_COREFERENCE_LEVEL = re.compile("[ck]oref|anaph|mention|primmark", re.IGNORECASE)
_SURE_LEVEL = re.compile("[ck]oref", re.IGNORECASE)
_MENTION_LEVEL = re.compile("markables?|nps?|phrases?|entit(y|ies)", re.IGNORECASE)
_UNIT_LEVEL = re.compile("utterances?|turns?", re.IGNORECASE)
_CHAIN_SET = re.compile(
    r"([ck]oref[a-z]*|chain|cluster|entity|mention)[_-]?(class|set|chain|group|cluster)(_?id)?"
    r"|([ck]oref|chain|cluster)_?id|chain|cluster|member",
    re.IGNORECASE,
)
_SET_IF_NUMBERED = re.compile(r"[ck]oref[a-z]*|(entity|referent|set)(_?id)?", re.IGNORECASE)
_NUMBERED = re.compile(r"[a-z]*[_-]?\d+", re.IGNORECASE)
_IDENTITY = re.compile("[ck]oref|ante[cz]|anaph|ident|chain|^(ante|ref|refers_to|pointer)$", re.IGNORECASE)
_NOT_IDENTITY = {
    LinkKind.BRIDGING: re.compile("bridg|related|assoc|part_?of", re.IGNORECASE),
    LinkKind.SPLIT_ANTECEDENT: re.compile("split|multiple|plural|aggreg", re.IGNORECASE),
    LinkKind.APPOSITION: re.compile("appos", re.IGNORECASE),
    LinkKind.PREDICATION: re.compile("predic|copula", re.IGNORECASE),
    LinkKind.OTHER: re.compile("near|quasi|segment|deixis|bound|ambig|_2$", re.IGNORECASE),
}
# In the Potsdam scheme these levels hold mentions too, even if no pointer of this document reaches them.
_COMPANION_LEVELS = {"primmark": ("secmark", "groups")}
_LINK_TYPE_NAMES = ("type", "relation", "rel")
_COLUMN_NAMES = {
    "lemma": ("lemma", "base"),
    "upos": ("upos",),
    "xpos": ("xpos", "pos", "ctag"),
    "speaker": ("speaker",),
}


class _LevelRelation(NamedTuple):
    """A set or pointer attribute of a level. It `is_used` if a markable of this document has a value for it."""

    level: str
    name: str
    kind: AttributeKind
    is_used: bool

    @property
    def is_named_as_chains(self) -> bool:
        return bool(_IDENTITY.search(self.name) or _CHAIN_SET.fullmatch(self.name))

    @property
    def link_kind(self) -> LinkKind | None:
        """Returns the kind of link that the name of the attribute suggests, unless that is identity."""
        return next((kind for kind, name in _NOT_IDENTITY.items() if name.search(self.name)), None)

    @property
    def is_likely(self) -> bool:
        return self.is_named_as_chains or bool(_COREFERENCE_LEVEL.search(self.level))

    def likelihood(self) -> tuple[bool, ...]:
        """Returns a sort key for how likely it is to hold the chains. Beside a set, a pointer may be bridging."""
        is_named, is_set = self.is_named_as_chains, self.kind == AttributeKind.SET
        on_named_level = bool(_COREFERENCE_LEVEL.search(self.level))
        is_in_use = self.is_used and (is_named or is_set)
        return self.is_likely, on_named_level, is_in_use, is_set, is_named, self.is_used


def vocabulary_of(project: Project, options: Mapping[str, str], report: Report) -> MmaxVocabulary:
    """Returns the vocabulary in our header, unless an option overrides it, or else the one that fits best."""
    if project.header and options.keys().isdisjoint((LEVELS_OPTION, CHAINS_OPTION, SENTENCES_OPTION)):
        return project.header.vocabulary or MmaxVocabulary()
    return _VocabularyFinder(project, options, report).vocabulary()


def warn_of_missing_mentions(project: Project, vocabulary: MmaxVocabulary, report: Report) -> None:
    """Warns if the document has no mentions because the file of its coreference level is missing."""
    if report.has_warned or not project.levels.keys().isdisjoint(vocabulary.mention_levels):
        return
    if level := next(filter(_COREFERENCE_LEVEL.search, project.missing_levels), None):
        cause = f"there are no mentions, because the level {level!r} has no file {project.missing_levels[level]}"
        report.warn(1, cause, "if this document was annotated, restore that file")


class _VocabularyFinder:
    def __init__(self, project: Project, options: Mapping[str, str], report: Report) -> None:
        self._project, self._levels, self._options, self._report = project, project.levels, options, report
        self._relations = [relation for level in self._levels.values() for relation in _relations(level)]
        self._chosen = self._named_levels(LEVELS_OPTION)
        self._sentences = self._sentence_level()

    def vocabulary(self) -> MmaxVocabulary:
        chains = self._chains()
        levels = self._mention_levels(chains)
        pointers = self._pointers(chains, levels)
        names = {name for level in levels if level in self._levels for name in self._levels[level].names}
        if names and not chains and CHAINS_OPTION not in self._options:
            remedy = f"if one of {', '.join(sorted(names))} does, give --read-option {CHAINS_OPTION}=NAME"
            self._report.warn(1, f"no attribute of the level {levels[0]!r} seems to make chains", remedy)
        ours = (self._project.header.vocabulary or MmaxVocabulary()) if self._project.header else None
        return MmaxVocabulary(
            mention_levels=levels,
            sentence_level=free_name(self._sentences, levels),
            sentences_are_layer=any(self._sentences in self._reached(relation) for relation in self._relations),
            chains=chains.name if chains else free_name("coref_class", names),
            pointers=pointers,
            link_type=self._link_type(levels) if len(pointers) == 1 else "",
            renamed=ours.renamed if ours else _column_names(self._project),
        )

    def _named_levels(self, option: str) -> list[str]:
        """Returns the levels that an option names. A document may lack some of them, but not all."""
        known = {name.lower(): name for name in self._levels}
        wanted = [name.strip().lower() for name in self._options.get(option, "").split(",") if name.strip()]
        if wanted and known.keys().isdisjoint(wanted):
            cause = f"the document has no level {self._options[option]!r}"
            raise self._report.fatal(1, cause, f"give --read-option {option}= one of {', '.join(self._levels)}")
        return list(dict.fromkeys(known[name] for name in wanted if name in known))

    def _sentence_level(self) -> str:
        filled = [name for name, level in self._levels.items() if level.ids and name not in self._chosen]
        likely = [*filter(SENTENCE_LEVEL.fullmatch, filled), *(name for name in filled if "sentence" in name.lower())]
        return (*self._named_levels(SENTENCES_OPTION), *likely, *filter(_UNIT_LEVEL.fullmatch, filled), "sentence")[0]

    def _chains(self) -> _LevelRelation | None:
        levels = self._chosen or [name for name in self._levels if name != self._sentences]
        if wanted := self._options.get(CHAINS_OPTION):
            candidates = self._named_relations(wanted, levels)
        else:
            candidates = [
                relation for relation in self._relations if relation.level in levels and not relation.link_kind
            ]
            # A document without chains may have sets of another kind, which must not be taken for chains.
            if any(map(_SURE_LEVEL.search, levels)):
                candidates = [relation for relation in candidates if relation.is_likely]
        if not candidates:
            return None
        highest = max(relation.likelihood() for relation in candidates)
        best, *rivals = (relation for relation in candidates if relation.likelihood() == highest)
        if not self._chosen and any(rival.level != best.level for rival in rivals):
            self._refuse("level", LEVELS_OPTION, [relation.level for relation in (best, *rivals)])
        if best.is_used and any(rival.name != best.name for rival in rivals):
            self._refuse("attribute", CHAINS_OPTION, [relation.name for relation in (best, *rivals)])
        if not wanted and self._is_doubtful(best, candidates):
            what = "set" if best.kind == AttributeKind.SET else "pointer"
            cause = f"took the {what} {best.name!r} on the level {best.level!r} for coreference"
            self._report.warn(1, cause, f"confirm or change that with --read-option {CHAINS_OPTION}=NAME")
        return best

    def _is_doubtful(self, best: _LevelRelation, candidates: list[_LevelRelation]) -> bool:
        """Returns whether another attribute has a more likely name, or only its type suggests this pointer."""
        if not best.is_named_as_chains and any(relation.is_named_as_chains for relation in candidates):
            return True
        if self._chosen or _COREFERENCE_LEVEL.search(best.level):
            return False
        return any(map(_SURE_LEVEL.search, self._levels)) or (
            best.kind == AttributeKind.POINTER and not best.is_named_as_chains
        )

    def _named_relations(self, wanted: str, levels: list[str]) -> list[_LevelRelation]:
        """Returns the relations with the name that the user gave. Each is a set, unless it is known to be a pointer."""
        on_levels = [relation for relation in self._relations if relation.level in levels]
        known = [relation for relation in on_levels if relation.name.lower() == wanted.lower()]
        names = [(level, name) for level in levels for name in self._levels[level].names]
        found = known or [
            _LevelRelation(level, name, AttributeKind.SET, True)
            for level, name in names
            if name.lower() == wanted.lower()
        ]
        if not found and any(self._levels[level].ids for level in levels):
            remedy = f"the markables have {', '.join(sorted({name for _, name in names})) or 'no attributes'}"
            self._report.warn(1, f"no markable has the attribute {wanted!r}, so there are no chains", remedy)
        return found

    def _refuse(self, what: str, option: str, names: list[str]) -> None:
        names = list(dict.fromkeys(names))
        cause = f"the coreference could be in more than one {what}: {', '.join(names)}"
        raise self._report.fatal(1, cause, f"choose one, as with --read-option {option}={names[0]}")

    def _mention_levels(self, chains: _LevelRelation | None) -> tuple[str, ...]:
        if self._chosen:
            return tuple(self._chosen)
        first = chains.level if chains else self._level_without_chains()
        reached = {*_COMPANION_LEVELS.get(first.lower(), ()), *(self._reached(chains) if chains else ())}
        return first, *(name for name in self._levels if name in reached and name not in (first, self._sentences))

    def _level_without_chains(self) -> str:
        candidates = [name for name in self._levels if name != self._sentences]
        with_links = list(dict.fromkeys(relation.level for relation in self._relations if relation.level in candidates))
        likely = [*filter(_COREFERENCE_LEVEL.search, candidates)] or [*filter(_MENTION_LEVEL.fullmatch, candidates)]
        likely = likely or with_links
        if len(likely) > 1:
            self._refuse("level", LEVELS_OPTION, likely)
        if not likely and any(self._levels[name].ids for name in candidates):
            remedy = f"to read mentions, give --read-option {LEVELS_OPTION}= one of {', '.join(candidates)}"
            self._report.warn(1, "no level holds coreference", remedy)
        return likely[0] if likely else free_name("coref", self._levels)

    def _reached(self, relation: _LevelRelation) -> set[str]:
        """Returns the other levels that a pointer reaches, or may reach according to its scheme."""
        if relation.kind != AttributeKind.POINTER:
            return set()
        level = self._levels[relation.level]
        declared = level.scheme.get(relation.name.lower())
        values = (value for value in level.values(relation.name) if ":" in value)
        found = {target for value in values for target, _ in pointer_targets(value, level.name)}
        return found.union(declared.targets if declared else ()).intersection(self._levels) - {level.name}

    def _pointers(self, chains: _LevelRelation | None, levels: tuple[str, ...]) -> dict[str, tuple[LinkKind, str]]:
        """Returns the pointers between mentions. A pointer that reaches any other level stays an attribute."""
        pointers = {chains.name: (LinkKind.ANTECEDENT, "")} if chains and chains.kind == AttributeKind.POINTER else {}
        for relation in self._relations:
            if relation.kind != AttributeKind.POINTER or relation.level not in levels or relation.name in pointers:
                continue
            if not relation.is_used or self._reached(relation).issubset(levels):
                kind = relation.link_kind or (LinkKind.ANTECEDENT if relation.is_named_as_chains else LinkKind.OTHER)
                needs_label = kind == LinkKind.OTHER or (kind, "") in pointers.values()
                pointers[relation.name] = (kind, relation.name if needs_label else "")
        return pointers

    def _link_type(self, levels: tuple[str, ...]) -> str:
        """Returns the attribute that distinguishes the relations, if one pointer is used for all of them."""
        first = self._levels[levels[0]]
        names = (name for name in first.names if name.lower() in _LINK_TYPE_NAMES)
        return next((name for name in names if any(map(kind_of_link_type, set(first.values(name))))), "")


def _relations(level: Level) -> Iterator[_LevelRelation]:
    """Yields the sets and pointers of a level. Those that we added to its scheme count only if they are used."""
    spellings = {
        key: key
        for key, attribute in level.scheme.items()
        if attribute.kind != AttributeKind.TEXT and not attribute.is_ours
    }
    for key, name in (spellings | {name.lower(): name for name in level.names}).items():
        declared = level.scheme.get(key)
        if declared and declared.kind == AttributeKind.TEXT and not _CHAIN_SET.fullmatch(name):
            continue
        value = next((value for value in level.values(name) if value.strip() not in NO_VALUE), "")
        kind = (
            declared.kind if declared and declared.kind != AttributeKind.TEXT else _undeclared_kind(level, name, value)
        )
        if kind != AttributeKind.TEXT:
            yield _LevelRelation(level.name, name, kind, bool(value))


def _undeclared_kind(level: Level, name: str, value: str) -> AttributeKind:
    if (kind := kind_of_value(value)) != AttributeKind.TEXT:
        return kind
    if _CHAIN_SET.fullmatch(name):
        return AttributeKind.SET
    if _SET_IF_NUMBERED.fullmatch(name) and _NUMBERED.fullmatch(value) and value not in level.ids:
        return AttributeKind.SET
    if not _IDENTITY.search(name):
        return AttributeKind.TEXT
    is_pointer = value.partition(";")[0] in level.ids if value else "empty" in level.values(name)
    return AttributeKind.POINTER if is_pointer else AttributeKind.TEXT


def _column_names(project: Project) -> dict[str, str]:
    """Returns the attribute of the words that holds each token column. A numeric `pos` is a position, not a tag."""
    words = project.words
    if not words.names:
        return {}
    renamed = {}
    for field in WORD_FIELDS:
        names = (name for name in _COLUMN_NAMES.get(field, ()) if name in words.names)
        found = (name for name in names if not "".join(words.column(name)).isdigit())
        if (name := next(found, free_name(field, words.names))) != field:
            renamed[field] = name
    return renamed
