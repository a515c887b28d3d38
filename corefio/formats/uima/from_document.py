"""Converts a document to a CAS.

INCEpTION refuses a TSV file that names a layer which the project lacks. So a document gets only DKPro's built-in
layers, unless it came from a project with layers of its own, or the user asks for spans and relations.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress

from corefio.formats import COLUMN_ASPECTS, LINK_ASPECTS, Aspect, Losses, describe_link, unknown_name
from corefio.formats.toolkit import (
    WordOffsets,
    count_as_lost,
    kind_of_relation,
    relation_label,
    relation_meaning,
    safe_cells,
    standoff_text,
    with_chain_pointers,
)
from corefio.formats.uima import cas as types
from corefio.formats.uima.cas import NAME, Cas, Chains, Layer, Relations
from corefio.formats.uima.mentions import CHAIN_FEATURE, type_feature
from corefio.model import (
    ARGUMENTS,
    END_CUT,
    ENTITY_TYPE,
    NAMED_ENTITIES,
    ROOT,
    START_CUT,
    Annotation,
    Document,
    Link,
    LinkKind,
    Markable,
    Zero,
)

WRITE_OPTIONS = {"coreference": "`chains` for a chain layer; `relations` for spans with their attributes and links"}
HOLDS = frozenset(
    {
        *(Aspect.MENTIONS, Aspect.CROSSING_MENTIONS, Aspect.CROSS_SENTENCE_MENTIONS, Aspect.ATTRIBUTES),
        *LINK_ASPECTS.values(),
        *(Aspect.DOCUMENTS, Aspect.WORDS, Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING, Aspect.TEXT),
        *(Aspect.LEMMAS, Aspect.UPOS, Aspect.XPOS, Aspect.FEATURES, Aspect.DEPENDENCIES),
        *(Aspect.ENHANCED_DEPENDENCIES, Aspect.NAMED_ENTITIES, Aspect.LAYERS),
    }
)

_RESERVED_FEATURES = frozenset(("begin", "end", "sofa", "first", "next", "Governor", "Dependent"))
_ENHANCED_DEPENDENCY = re.compile(r"([0-9]{1,9}):([^|]*)")
_EMPTY = re.compile(r"\A\Z")

_FeatureOf = Callable[[Markable | Annotation, str], str | None]
"""Returns the feature that holds an attribute of an item, or None if the layer has no such feature."""


def chosen_layout(options: Mapping[str, str] | None) -> str | None:
    """Returns the value of the write option `coreference`, after checking it."""
    layout = (options or {}).get("coreference")
    if layout not in (None, "chains", "relations"):
        raise unknown_name("kind of coreference layer", layout or "", ("chains", "relations"))
    return layout


def further_aspects(document: Document) -> set[Aspect]:
    """Returns what a CAS holds of this document beyond HOLDS: the zeros and sentence ids that a UIMA file gave it."""
    aspects = set()
    if document.conventions.keys() & {types.CHAIN_CONVENTION, types.MENTION_CONVENTION} and _has_plain_zeros(document):
        aspects |= {Aspect.ZERO_MENTIONS, Aspect.EMPTY_NODES}
    if any(_sentence_ids(document)):
        aspects.add(Aspect.COMMENTS)
    return aspects


def _has_plain_zeros(document: Document) -> bool:
    """Tells whether each zero is a whole mention and has no annotation of its own, like a span of no width."""
    mentions = [markable for markable in document.markables if markable.zeros]
    if any(markable.spans or len(markable.zeros) > 1 for markable in mentions):
        return False
    are_mentions = sorted(markable.zeros[0] for markable in mentions) == list(range(len(document.zeros)))
    are_bare = all(zero == Zero(zero.position, zero.sentence, ordinal=zero.ordinal) for zero in document.zeros)
    return are_mentions and are_bare and all(sentence.start < sentence.end for sentence in document.sentences)


def _sentence_ids(document: Document) -> list[str]:
    """Returns the ids of the sentences that have words, if they came from a CAS and there are no other comments."""
    if types.SENTENCE_IDS_CONVENTION not in document.conventions:
        return []
    ids = []
    for sentence in document.sentences:
        match sentence.comments:
            case ():
                id = ""
            case (comment,) if comment.startswith(types.SENTENCE_ID_COMMENT) and comment.isprintable():
                id = comment.removeprefix(types.SENTENCE_ID_COMMENT)
            case _:
                return []
        if sentence.start < sentence.end:
            ids.append(id)
    return ids


def cas_of(document: Document, layout: str | None, unsafe: re.Pattern[str], losses: Losses) -> Cas:
    """Returns the document as a CAS. `unsafe` matches the characters that the file cannot hold."""
    if "" in document.tokens.form:
        forms = safe_cells(document.tokens.form, _EMPTY, Aspect.WORDS, losses)
        document = document.replace(tokens=document.tokens.replace(form=forms))
    return _CasBuilder(document, unsafe, losses).cas(layout)


class _CasBuilder:
    def __init__(self, document: Document, unsafe: re.Pattern[str], losses: Losses) -> None:
        self.document, self.unsafe, self.losses = document, unsafe, losses
        page = standoff_text(document, losses, unsafe)
        self.text, self.words = page.text, WordOffsets(page.starts, page.ends)
        self.tokens = Layer(types.TOKEN, page.starts, page.ends)
        self.index_of = {markable.id: index for index, markable in enumerate(document.markables)}

    def cas(self, layout: str | None) -> Cas:
        cas = Cas(self.text, self.tokens, self._sentences(), language=self.document.language)
        dependencies = self._dependencies()
        cas.spans += self._word_layers(set(dependencies.sources) | set(dependencies.targets))
        cas.spans += self._other_layers()
        if dependencies.sources:
            cas.relations.append(dependencies)
        if layout == "relations" or (layout is None and self._source_type(types.MENTION_CONVENTION)):
            relations = self._relations()
            cas.spans.append(relations.base)
            cas.relations.append(relations)
        else:
            cas.chains.append(self._chains(self._source_type(types.CHAIN_CONVENTION) if layout is None else None))
        return cas

    def _source_type(self, convention: str) -> str | None:
        """Returns the name of a type in the project that the document came from, if that name is valid."""
        parts = self.document.conventions.get(convention, "").split(".")
        return ".".join(parts) if len(parts) > 1 and all(map(NAME.fullmatch, parts)) else None

    def _sentences(self) -> Layer:
        sentences = [sentence for sentence in self.document.sentences if sentence.start < sentence.end]
        self.losses.add(Aspect.SENTENCES, "a sentence with no words", len(self.document.sentences) - len(sentences))
        starts = [self.words.starts[sentence.start] for sentence in sentences]
        ends = [self.words.ends[sentence.end - 1] for sentence in sentences]
        ids = _sentence_ids(self.document)
        return Layer(types.SENTENCE, starts, ends, {"id": ids} if any(ids) else {})

    def _word_layers(self, attached: set[int]) -> list[Layer]:
        """INCEpTION draws a dependency between two tags, so each word in `attached` gets a tag even if it is empty."""
        layers, blank = [], ("",) * len(self.tokens)
        for type, features in types.WORD_FEATURES.items():
            columns = {
                feature: self._safe(getattr(self.document.tokens, name) or blank, COLUMN_ASPECTS[name])
                for feature, name in features.items()
            }
            if blank and any(map(all, columns.values())):
                layers.append(Layer(type, self.words.starts, self.words.ends, columns))
                continue
            is_annotated = list(map(any, zip(*columns.values(), strict=True)))
            if type == types.POS:
                is_annotated = [has_tag or word in attached for word, has_tag in enumerate(is_annotated)]
            if any(is_annotated):
                starts, ends = (list(compress(edges, is_annotated)) for edges in (self.words.starts, self.words.ends))
                columns = {feature: list(compress(column, is_annotated)) for feature, column in columns.items()}
                layers.append(Layer(type, starts, ends, columns))
        return layers

    def _dependencies(self) -> Relations:
        tokens, blank = self.document.tokens, ("",) * len(self.tokens)
        labels = self._safe(tokens.deprel or blank, Aspect.DEPENDENCIES)
        rows = []
        for word, (head, label) in enumerate(zip(tokens.head or [None] * len(blank), labels, strict=True)):
            if head is not None:
                rows.append((word if head == ROOT else head, word, label, "basic"))
            elif label:
                self.losses.add(Aspect.DEPENDENCIES, f"{tokens.form[word]} ({label})")
        if types.ENHANCED_CONVENTION in self.document.conventions:
            rows += self._enhanced_dependencies(self._safe(tokens.deps or blank, Aspect.ENHANCED_DEPENDENCIES))
        else:
            count_as_lost(self.document, Aspect.ENHANCED_DEPENDENCIES, self.losses)
        sources, targets, names, flavours = zip(*rows, strict=True) if rows else ((), (), (), ())
        return Relations(types.DEPENDENCY, self.tokens, sources, targets, {"DependencyType": names, "flavor": flavours})

    def _enhanced_dependencies(self, cells: Sequence[str]) -> list[tuple[int, int, str, str]]:
        rows = []
        for sentence in self.document.sentences:
            for word in range(sentence.start, sentence.end):
                for item in filter(None, cells[word].split("|")):
                    found = _ENHANCED_DEPENDENCY.fullmatch(item)
                    if found and (head := int(found[1])) <= sentence.end - sentence.start:
                        rows.append((sentence.start + head - 1 if head else word, word, found[2], "enhanced"))
                    else:
                        self.losses.add(Aspect.ENHANCED_DEPENDENCIES, item)
        return rows

    def _other_layers(self) -> list[Layer]:
        layers = []
        for name, annotations in self.document.layers.items():
            is_names = name == NAMED_ENTITIES
            aspect = Aspect.NAMED_ENTITIES if is_names else Aspect.LAYERS
            type = types.NAMED_ENTITY if is_names else self._source_type(types.LAYER_CONVENTION + name)
            writable = [annotation for annotation in annotations if type and len(annotation.spans) == 1]
            if len(writable) < len(annotations) and name != ARGUMENTS:
                self.losses.add(aspect, name, len(annotations) - len(writable))
            if type and writable:
                layer = self._layer(type, writable, _named_entity_feature if is_names else _any_feature, aspect)
                labels = [annotation.label for annotation in writable]
                if is_names or any(labels):
                    layer.features = {**layer.features, "value": self._safe(labels, aspect)}
                layers.append(layer)
        return layers

    def _chains(self, source_type: str | None) -> Chains:
        document = self.document
        layer = self._layer(source_type or types.COREFERENCE_LINK, document.markables, _link_feature, Aspect.ATTRIBUTES)
        features = {name: list(layer.features.get(name, [""] * len(layer))) for name in types.LINK_FEATURES}
        layer.features, labels = features, features["referenceRelation"]
        members = [[self.index_of[id] for id in chain.members] for chain in document.chains]
        for index in (index for chain in members for index in chain[:-1] if labels[index]):
            if relation_meaning(labels[index], LinkKind.ANTECEDENT)[0] != LinkKind.ANTECEDENT:
                self.losses.add(Aspect.ATTRIBUTES, f"relation={labels[index]}")  # A reader would divide the chain here.
                labels[index] = ""
        count_as_lost(document, Aspect.ANTECEDENTS, self.losses)
        lost = [link for link in document.links if link.kind != LinkKind.ANTECEDENT]
        if source_type:
            members, lost = self._join_chains(members, lost, layer, labels)
        for link in lost:
            self.losses.add(LINK_ASPECTS[link.kind], describe_link(document, link))
        return Chains(layer, members)

    def _join_chains(
        self, chains: list[list[int]], links: list[Link], layer: Layer, labels: list[str]
    ) -> tuple[list[list[int]], list[Link]]:
        """Writes links as labelled arcs from the end of one chain to the start of another, as the source had them.

        Returns the joined chains, and the links that have no such place.
        """
        by_first, by_last = {chain[0]: chain for chain in chains}, {chain[-1]: chain for chain in chains}
        lost = []
        for link in links:
            anaphor, antecedent = self.index_of[link.source], self.index_of[link.target]
            label = link.label if self._reads_back(link, link.label) else relation_label(link)
            is_writable = self._reads_back(link, label) and layer.starts[antecedent] < layer.starts[anaphor]
            for last, first in ((antecedent, anaphor), (anaphor, antecedent)):
                before, after = by_last.get(last), by_first.get(first)
                if is_writable and before and after and before is not after and not labels[last]:
                    labels[last] = label
                    before += by_first.pop(first)
                    by_last[before[-1]] = by_last.pop(last)
                    break
            else:
                lost.append(link)
        return list(by_first.values()), lost

    def _reads_back(self, link: Link, label: str) -> bool:
        return relation_meaning(label, LinkKind.ANTECEDENT) == (link.kind, link.label) and not self.unsafe.search(label)

    def _relations(self) -> Relations:
        spans, links = self._mention_spans(), self._links()
        source_type = self._source_type(types.RELATION_CONVENTION)
        # A reader knows from the layer's name that a relation with any label is coreference.
        if source_type and kind_of_relation(types.short_name(source_type)) == LinkKind.ANTECEDENT:
            type, feature = source_type, self.document.conventions.get(types.LABEL_CONVENTION, "type")
        else:
            type, feature = "webanno.custom.Coref", "type"
        labels = list(map(relation_label, links))
        features = {feature if _is_feature(feature) else "type": labels} if feature or any(labels) else {}
        sources = [self.index_of[link.source] for link in links]
        targets = [self.index_of[link.target] for link in links]
        return Relations(type, spans, sources, targets, features)

    def _mention_spans(self) -> Layer:
        """Returns the mentions as a span layer, with the entity types in the feature where a reader looks for them."""
        type = self._source_type(types.MENTION_CONVENTION) or "webanno.custom.Referent"
        markables = self.document.markables
        names = dict.fromkeys(name for markable in markables for name in markable.attributes)
        read_as_type = type_feature(Layer(type, (), (), dict.fromkeys(names, ())))
        if all(markable.type == markable.attributes.get(read_as_type, "") for markable in markables):
            return self._layer(type, markables, _any_feature, Aspect.ATTRIBUTES)
        # A reader prefers this feature to any other, even if it is empty.
        markables = tuple(markable.with_type(markable.type, ENTITY_TYPE) for markable in markables)
        layer = self._layer(type, markables, _any_feature, Aspect.ATTRIBUTES)
        return replace(layer, features={ENTITY_TYPE: [""] * len(layer), **layer.features})

    def _links(self) -> list[Link]:
        """Returns the links that will read back unchanged, and the pointers that connect each chain."""
        document, links = self.document, []
        for link in document.links:
            source_chain, target_chain = (document.chain_of(document.markable(id)) for id in (link.source, link.target))
            would_join_chains = link.kind == LinkKind.ANTECEDENT and source_chain is not target_chain
            if self._reads_back(link, relation_label(link)) and not would_join_chains:
                links.append(link)
            else:
                self.losses.add(LINK_ASPECTS[link.kind], describe_link(document, link))
        return with_chain_pointers(document, links)

    def _layer(
        self, type: str, items: Sequence[Markable | Annotation], feature_of: _FeatureOf, aspect: Aspect
    ) -> Layer:
        """Returns the items as a layer. An attribute that has no feature is a loss of this aspect."""
        stretches = list(map(self._stretch, items))
        columns: dict[str, list[str]] = defaultdict(lambda: [""] * len(items))
        lost = []
        for index, (item, stretch) in enumerate(zip(items, stretches, strict=True)):
            for name, value in item.attributes.items():
                if name in (START_CUT, END_CUT):
                    if item.spans and self.words.place([stretch])[1].get(name) == value:
                        continue
                elif (feature := feature_of(item, name)) and value and not self.unsafe.search(value):
                    columns[feature][index] = value
                    continue
                lost.append((name, value))
        if lost:
            self.losses.add(aspect, "=".join(lost[0]), len(lost))
        return Layer(type, [start for start, _ in stretches], [end for _, end in stretches], dict(columns))

    def _stretch(self, item: Markable | Annotation) -> tuple[int, int]:
        """Returns the item's characters. A zero has no width, and stands at the end of the word before it."""
        if item.spans or isinstance(item, Annotation):
            return self.words.stretch(item)
        zero = self.document.zeros[item.zeros[0]]
        starts_sentence = zero.position == self.document.sentences[zero.sentence].start
        offset = self.words.starts[zero.position] if starts_sentence else self.words.ends[zero.position - 1]
        return offset, offset

    def _safe(self, cells: Sequence[str], aspect: Aspect) -> Sequence[str]:
        return safe_cells(cells, self.unsafe, aspect, self.losses)


def _any_feature(item: Markable | Annotation, attribute: str) -> str | None:
    return attribute if _is_feature(attribute) else None


def _named_entity_feature(item: Markable | Annotation, attribute: str) -> str | None:
    return attribute if attribute == "identifier" else None


def _link_feature(item: Markable | Annotation, attribute: str) -> str | None:
    if isinstance(item, Markable) and attribute == item.find_type_attribute():
        return "referenceType"
    return "referenceRelation" if attribute == "relation" else None


@lru_cache(maxsize=256)
def _is_feature(name: str) -> bool:
    """Tells whether a feature may have this name. A name such as `chain` would join chains when the file is read."""
    is_free = name not in _RESERVED_FEATURES and not name.startswith(("BT_", "ROLE_", "xml"))
    return bool(NAME.fullmatch(name)) and is_free and not CHAIN_FEATURE.fullmatch(name)
