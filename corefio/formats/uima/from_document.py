"""From a document to a CAS.

INCEpTION refuses a TSV file that names a layer which the project lacks. So a document gets DKPro's built-in layers
alone, unless it came from a project with layers of its own, or the user asks for spans and relations.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import compress, pairwise

from corefio.formats import LINK_ASPECTS, Aspect, Losses, describe_link, unknown_name
from corefio.formats.toolkit import WordOffsets, count_as_lost, safe_cells, standoff_text
from corefio.formats.uima import cas as types
from corefio.formats.uima.cas import NAME, Cas, Chains, Layer, Relations
from corefio.formats.uima.labels import kind_of_layer, label_of, meaning
from corefio.formats.uima.mentions import SAYS_CHAIN
from corefio.model import (
    ARGUMENTS,
    END_CUT,
    NAMED_ENTITIES,
    ROOT,
    START_CUT,
    Annotation,
    Document,
    Link,
    LinkKind,
    Markable,
    connected_groups,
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

_COLUMN_ASPECTS = {"xpos": Aspect.XPOS, "upos": Aspect.UPOS, "lemma": Aspect.LEMMAS, "feats": Aspect.FEATURES}
_RESERVED_FEATURES = frozenset(("begin", "end", "sofa", "first", "next", "Governor", "Dependent"))
_ENHANCED = re.compile(r"([0-9]{1,9}):([^|]*)")
_EMPTY = re.compile(r"\A\Z")


def chosen_layout(options: Mapping[str, str] | None) -> str | None:
    """The value of the write option, checked."""
    layout = (options or {}).get("coreference")
    if layout not in (None, "chains", "relations"):
        raise unknown_name("kind of coreference layer", layout or "", ("chains", "relations"))
    return layout


def cas_of(document: Document, layout: str | None, unsafe: re.Pattern[str], losses: Losses) -> Cas:
    """The document's layers. `unsafe` matches the characters that the file cannot hold."""
    if "" in document.tokens.form:
        forms = safe_cells(document.tokens.form, _EMPTY, Aspect.WORDS, losses)
        document = document.replace(tokens=document.tokens.replace(form=forms))
    return _Builder(document, unsafe, losses).cas(layout)


class _Builder:
    def __init__(self, document: Document, unsafe: re.Pattern[str], losses: Losses) -> None:
        self.document, self.unsafe, self.losses = document, unsafe, losses
        page = standoff_text(document, losses, unsafe)
        self.text, self.words = page.text, WordOffsets(page.starts, page.ends)
        self.tokens = Layer(types.TOKEN, page.starts, page.ends)

    def cas(self, layout: str | None) -> Cas:
        document, words = self.document, self.words
        sentences = [each for each in document.sentences if each.start < each.end]
        self.losses.add(Aspect.SENTENCES, "a sentence with no words", len(document.sentences) - len(sentences))
        starts, ends = (
            [words.starts[each.start] for each in sentences],
            [words.ends[each.end - 1] for each in sentences],
        )
        cas = Cas(self.text, self.tokens, Layer(types.SENTENCE, starts, ends), language=document.language)
        dependencies = self._dependencies()
        cas.spans += self._word_layers(set(dependencies.sources) | set(dependencies.targets))
        cas.spans += self._other_layers()
        cas.relations += [dependencies] * bool(dependencies.sources)
        if layout == "relations" or (layout is None and self._own_type(types.MENTION_CONVENTION)):
            relations = self._relations()
            cas.spans.append(relations.base)
            cas.relations.append(relations)
        else:
            cas.chains.append(self._chains(self._own_type(types.CHAIN_CONVENTION) if layout is None else None))
        return cas

    def _own_type(self, convention: str) -> str | None:
        parts = self.document.conventions.get(convention, "").split(".")
        return ".".join(parts) if len(parts) > 1 and all(map(NAME.fullmatch, parts)) else None

    def _word_layers(self, attached: set[int]) -> list[Layer]:
        """INCEpTION draws a dependency between tags, so the words in `attached` get one even if it is empty."""
        layers, count = [], len(self.tokens)
        for type, features in types.WORD_FEATURES.items():
            columns = {
                feature: self._cells(getattr(self.document.tokens, name) or ("",) * count, _COLUMN_ASPECTS[name])
                for feature, name in features.items()
            }
            rows = enumerate(zip(*columns.values(), strict=True))
            if any(has := [any(cells) or (type == types.POS and word in attached) for word, cells in rows]):
                starts, ends = (list(compress(edges, has)) for edges in (self.words.starts, self.words.ends))
                layers.append(Layer(type, starts, ends, {name: list(compress(columns[name], has)) for name in columns}))
        return layers

    def _dependencies(self) -> Relations:
        tokens, blank = self.document.tokens, ("",) * len(self.tokens)
        labels = self._cells(tokens.deprel or blank, Aspect.DEPENDENCIES)
        rows = []
        for word, (head, label) in enumerate(zip(tokens.head or [None] * len(blank), labels, strict=True)):
            if head is not None:
                rows.append((word if head == ROOT else head, word, label, "basic"))
            elif label:
                self.losses.add(Aspect.DEPENDENCIES, f"{tokens.form[word]} ({label})")
        if types.ENHANCED_CONVENTION in self.document.conventions:
            rows += self._enhanced(self._cells(tokens.deps or blank, Aspect.ENHANCED_DEPENDENCIES))
        else:
            count_as_lost(self.document, Aspect.ENHANCED_DEPENDENCIES, self.losses)
        sources, targets, names, flavours = zip(*rows, strict=True) if rows else ((), (), (), ())
        return Relations(types.DEPENDENCY, self.tokens, sources, targets, {"DependencyType": names, "flavor": flavours})

    def _enhanced(self, cells: Sequence[str]) -> list[tuple[int, int, str, str]]:
        rows = []
        for sentence in self.document.sentences:
            for word in range(sentence.start, sentence.end):
                for item in filter(None, cells[word].split("|")):
                    if (found := _ENHANCED.fullmatch(item)) and (
                        head := int(found[1])
                    ) <= sentence.end - sentence.start:
                        rows.append((sentence.start + head - 1 if head else word, word, found[2], "enhanced"))
                    else:
                        self.losses.add(Aspect.ENHANCED_DEPENDENCIES, item)
        return rows

    def _other_layers(self) -> list[Layer]:
        layers = []
        for name, annotations in self.document.layers.items():
            is_names = name == NAMED_ENTITIES
            aspect = Aspect.NAMED_ENTITIES if is_names else Aspect.LAYERS
            type = types.NAMED_ENTITY if is_names else self._own_type(types.LAYER_CONVENTION + name)
            kept = [each for each in annotations if type and len(each.spans) == 1]
            if len(kept) < len(annotations) and name != ARGUMENTS:
                self.losses.add(aspect, name, len(annotations) - len(kept))
            if type and kept:
                layer = self._layer(type, kept, {"identifier": "identifier"} if is_names else None, aspect)
                if is_names or any(each.label for each in kept):
                    layer.features = {**layer.features, "value": self._cells([each.label for each in kept], aspect)}
                layers.append(layer)
        return layers

    def _chains(self, own_type: str | None) -> Chains:
        document = self.document
        for aspect in LINK_ASPECTS.values():
            count_as_lost(document, aspect, self.losses)
        features = {attribute: feature for feature, attribute in types.LINK_FEATURES.items()}
        links = self._layer(own_type or types.COREFERENCE_LINK, document.markables, features, Aspect.ATTRIBUTES)
        links.features = {name: links.features.get(name, [""] * len(links)) for name in types.LINK_FEATURES}
        index = {markable.id: index for index, markable in enumerate(document.markables)}
        return Chains(links, [[index[id] for id in chain.members] for chain in document.chains])

    def _relations(self) -> Relations:
        document = self.document
        type = self._own_type(types.MENTION_CONVENTION) or "webanno.custom.Referent"
        spans = self._layer(type, document.markables, None, Aspect.ATTRIBUTES)
        index = {markable.id: index for index, markable in enumerate(document.markables)}
        links = self._links()
        own = self._own_type(types.RELATION_CONVENTION)
        # A reader tells by the layer's name that a link with any label is coreference.
        type = own if own and kind_of_layer(types.short_name(own)) == LinkKind.ANTECEDENT else "webanno.custom.Coref"
        feature = document.conventions.get(types.LABEL_CONVENTION, "type") if type == own else "type"
        labels = list(map(label_of, links))
        features = {feature if _is_feature(feature) else "type": labels} if feature or any(labels) else {}
        sources, targets = [index[link.source] for link in links], [index[link.target] for link in links]
        return Relations(type, spans, sources, targets, features)

    def _links(self) -> list[Link]:
        """The links that read back, and as many pointers to the previous mention as hold each chain together."""
        document, links = self.document, []
        for link in document.links:
            one, other = (document.chain_of(document.markable(id)) for id in (link.source, link.target))
            reads_back = meaning(label_of(link), LinkKind.ANTECEDENT) == (link.kind, link.label)
            if reads_back and not self.unsafe.search(link.label) and (one is other or link.kind != LinkKind.ANTECEDENT):
                links.append(link)
            else:
                self.losses.add(LINK_ASPECTS[link.kind], describe_link(document, link))
        chains = [[markable.id for markable in document.members(chain)] for chain in document.chains]
        pointers = [(link.source, link.target) for link in links if link.kind == LinkKind.ANTECEDENT]
        firsts = {group[0] for group in connected_groups((id for chain in chains for id in chain), pointers)}
        pairs = (pair for chain in chains for pair in pairwise(chain))
        return links + [Link(LinkKind.ANTECEDENT, later, earlier) for earlier, later in pairs if later in firsts]

    def _layer(
        self, type: str, items: Sequence[Markable | Annotation], features: Mapping[str, str] | None, aspect: Aspect
    ) -> Layer:
        """`features` gives the feature for each attribute that the type has. With None, it has any."""
        stretches = list(map(self.words.stretch, items))
        columns: dict[str, list[str]] = {}
        for index, (item, stretch) in enumerate(zip(items, stretches, strict=True)):
            cuts = self.words.place([stretch])[1] if item.attributes else {}
            for name, value in item.attributes.items():
                if name in (START_CUT, END_CUT):
                    is_kept = cuts.get(name) == value
                else:
                    feature = features.get(name) if features else name if _is_feature(name) else None
                    if is_kept := bool(feature and value and not self.unsafe.search(value)):
                        if feature not in columns:
                            columns[feature or ""] = [""] * len(items)
                        columns[feature or ""][index] = value
                self.losses.add(aspect, f"{name}={value}", not is_kept)
        return Layer(type, [start for start, _ in stretches], [end for _, end in stretches], columns)

    def _cells(self, cells: Sequence[str], aspect: Aspect) -> Sequence[str]:
        return safe_cells(cells, self.unsafe, aspect, self.losses)


@lru_cache(maxsize=256)
def _is_feature(name: str) -> bool:
    """A name that says which chain a span is in would join chains when it is read."""
    is_free = name not in _RESERVED_FEATURES and not name.startswith(("BT_", "ROLE_", "xml"))
    return bool(NAME.fullmatch(name)) and is_free and not SAYS_CHAIN.fullmatch(name)
