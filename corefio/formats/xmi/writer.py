"""Writes a document as XMI."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, repeat

from corefio.formats import Aspect, Losses, ParallelWriter
from corefio.formats.toolkit import Utf16Offsets, safe_cells
from corefio.formats.uima import cas as types
from corefio.formats.uima.cas import Cas, Chains, Layer, Relations
from corefio.formats.uima.from_document import HOLDS, cas_of, chosen_layout, further_aspects
from corefio.formats.xmi.type_system import IDENTIFIERS, Types, built_in_types, chain_type, type_system, types_in
from corefio.model import ENTITY_TYPE, Document

OUR_COLLECTION = "corefio"
"""The `collectionId` of the files that corefio writes."""
IDENTIFIERS_CONVENTION = "xmi.identifiers"
"""The title and the ids that another program gave the document, as a JSON object."""

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile(f"[{''.join(_ENTITIES)}]")
_TOKEN_FEATURES = {types.POS: "pos", types.LEMMA: "lemma", types.MORPHOLOGY: "morph"}
_SOFA = 1


class XmiWriter(ParallelWriter):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        self._layout = chosen_layout(options)
        self._types = built_in_types()

    def holds_for(self, document: Document) -> frozenset[Aspect]:
        return HOLDS | {Aspect.NAME, Aspect.LANGUAGE} | further_aspects(document)

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, Types]:
        cas = cas_of(document, self._layout, _NOT_IN_XML, losses)
        (name,) = safe_cells([document.name], _NOT_IN_XML, Aspect.NAME, losses)
        (language,) = safe_cells([cas.language or "x-unspecified"], _NOT_IN_XML, Aspect.LANGUAGE, losses)
        title = name + document.full_name.removeprefix(document.name)
        identifiers = {"documentTitle": title, "documentId": name, "collectionId": OUR_COLLECTION}
        is_named_by_file = not document.part and (document.name_is_stem or document.name == stem)
        if IDENTIFIERS_CONVENTION in document.conventions and is_named_by_file:
            source = json.loads(document.conventions[IDENTIFIERS_CONVENTION])
            identifiers = {key: _NOT_IN_XML.sub("\ufffd", source[key]) for key in IDENTIFIERS if key in source}
        return _XmiFile(cas, {"language": language, **identifiers}).text(), types_in(cas)

    def complete(self, draft: tuple[str, Types], losses: Losses) -> str:
        for name, (supertype, features) in draft[1].items():
            self._types.setdefault(name, (supertype, {}))[1].update(features)
        return draft[0]

    def companions(self) -> Mapping[str, str]:
        return {"TypeSystem.xml": type_system(self._types)}


class _XmiFile:
    """Builds the elements of one file, and numbers them in order."""

    def __init__(self, cas: Cas, metadata: Mapping[str, str]) -> None:
        self.cas, self.units = cas, Utf16Offsets(cas.text)
        self.lines: list[str] = []
        self.ids: list[str] = []
        self.prefixes: dict[str, str] = {}
        self.word_offsets = self._offsets(cas.tokens)
        self._add(Layer(types.METADATA, [0], [len(cas.text)], {name: [value] for name, value in metadata.items()}))
        self._add(cas.sentences)
        ids = {layer.type: self._add(layer) for layer in cas.spans}
        pointers = {}
        for layer in (layer for layer in cas.spans if layer.type in _TOKEN_FEATURES):
            column = ids[layer.type]
            if layer.starts != cas.tokens.starts:
                by_start = dict(zip(layer.starts, column, strict=True))
                column = list(map(by_start.get, cas.tokens.starts, repeat("")))
            pointers[_TOKEN_FEATURES[layer.type]] = column
        ids[types.TOKEN] = self._add(cas.tokens, pointers)
        for chains in cas.chains:
            self._add_chains(chains)
        for relations in cas.relations:
            self._add_relations(relations, ids[relations.base.type])

    def _add_chains(self, chains: Chains) -> None:
        link_ids = self._next_ids(len(chains.links))
        next_ids = [""] * len(link_ids)
        for index, next_index in (pair for members in chains.members for pair in pairwise(members)):
            next_ids[index] = link_ids[next_index]
        self._add(chains.links, {"next": next_ids})
        first_links = [f' first="{link_ids[members[0]]}"' for members in chains.members]
        self._add_elements(chain_type(chains.links.type), [first_links])

    def _add_relations(self, relations: Relations, base_ids: Sequence[str]) -> None:
        """Adds a relation layer. Each relation gets the offsets of its target."""
        starts = [relations.base.starts[target] for target in relations.targets]
        ends = [relations.base.ends[target] for target in relations.targets]
        pointers = {
            "Governor": [base_ids[source] for source in relations.sources],
            "Dependent": [base_ids[target] for target in relations.targets],
        }
        self._add(Layer(relations.type, starts, ends, relations.features), pointers)

    def _next_ids(self, count: int) -> list[str]:
        first = _SOFA + len(self.lines) + 1
        return [f"{id}" for id in range(first, first + count)]

    def _add(self, layer: Layer, pointers: Mapping[str, Sequence[str]] | None = None) -> list[str]:
        """Adds the layer's annotations and returns their ids."""
        tokens = self.cas.tokens
        is_on_every_word = layer.starts == tokens.starts and layer.ends == tokens.ends
        columns = [self.word_offsets if is_on_every_word else self._offsets(layer)]
        for name, values in layer.features.items():
            # An empty entity type is written too. It tells a reader that no other feature is the entity type.
            empty = f' {name}=""' if name == ENTITY_TYPE else ""
            texts = {value: f' {name}="{_escaped(value)}"' if value else empty for value in set(values)}
            columns.append(list(map(texts.__getitem__, values)))
        columns += ([f' {name}="{id}"' if id else "" for id in ids] for name, ids in (pointers or {}).items())
        return self._add_elements(layer.type, columns)

    def _offsets(self, layer: Layer) -> list[str]:
        offsets = zip(self.units.to_units(layer.starts), self.units.to_units(layer.ends), strict=True)
        return [f' begin="{start}" end="{end}"' for start, end in offsets]

    def _add_elements(self, type: str, columns: Sequence[Sequence[str]]) -> list[str]:
        """Adds an element for each row of the columns, whose cells are attributes. Returns the ids."""
        package, _, name = type.rpartition(".")
        tag = f"{self.prefixes.setdefault(package, f'type{len(self.prefixes)}')}:{name}"
        ids = self._next_ids(len(columns[0]))
        self.ids += ids
        opening, sofa = repeat(f'  <{tag} xmi:id="'), repeat(f'" sofa="{_SOFA}"')
        self.lines += map("".join, zip(opening, ids, sofa, *columns, repeat("/>"), strict=False))
        return ids

    def text(self) -> str:
        """Returns the file's text. The view lists every element, because UIMA indexes only those that it lists."""
        namespaces = {"xmi": "http://www.omg.org/XMI", "cas": "http:///uima/cas.ecore"}
        namespaces |= {prefix: f"http:///{name.replace('.', '/')}.ecore" for name, prefix in self.prefixes.items()}
        declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in namespaces.items())
        members = " ".join(self.ids)
        sofa = f'xmi:id="{_SOFA}" sofaNum="1" sofaID="_InitialView" mimeType="text"'
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<xmi:XMI {declared} xmi:version="2.0">',
            '  <cas:NULL xmi:id="0"/>',
            *self.lines,
            f'  <cas:Sofa {sofa} sofaString="{_escaped(self.cas.text)}"/>',
            f'  <cas:View sofa="{_SOFA}" members="{members}"/>',
            "</xmi:XMI>\n",
        ]
        return "\n".join(lines)


def _escaped(value: str) -> str:
    return value if value.isalnum() else _SPECIAL.sub(lambda found: _ENTITIES[found[0]], value)
