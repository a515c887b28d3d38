"""From a document to XMI."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise, repeat

from corefio.formats import Aspect, Losses, ParallelWriter
from corefio.formats.toolkit import Utf16Offsets, safe_cells
from corefio.formats.uima import cas as types
from corefio.formats.uima.cas import Cas, Layer
from corefio.formats.uima.from_document import cas_of, chosen_layout
from corefio.formats.xmi.type_system import Types, built_in_types, chain_type, type_system, types_in
from corefio.model import Document

OUR_COLLECTION = "corefio"
"""The `collectionId` of the files that we write."""

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile(f"[{''.join(_ENTITIES)}]")
_TOKEN_FEATURES = {types.POS: "pos", types.LEMMA: "lemma", types.MORPHOLOGY: "morph"}
_SOFA = 1


class XmiWriter(ParallelWriter):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        self._layout = chosen_layout(options)
        self._types = built_in_types()

    def draft(self, document: Document, stem: str, losses: Losses) -> tuple[str, Types]:
        cas = cas_of(document, self._layout, _NOT_IN_XML, losses)
        (name,) = safe_cells([document.name], _NOT_IN_XML, Aspect.NAME, losses)
        (language,) = safe_cells([cas.language or "x-unspecified"], _NOT_IN_XML, Aspect.LANGUAGE, losses)
        title = name + document.full_name.removeprefix(document.name)
        about = {"language": language, "documentTitle": title, "documentId": name, "collectionId": OUR_COLLECTION}
        return _File(cas, about).text(), types_in(cas)

    def complete(self, draft: tuple[str, Types], losses: Losses) -> str:
        for name, (supertype, features) in draft[1].items():
            self._types.setdefault(name, (supertype, {}))[1].update(features)
        return draft[0]

    def companions(self) -> Mapping[str, str]:
        return {"TypeSystem.xml": type_system(self._types)}


class _File:
    """The elements of one file. Each has the id that follows the last one's."""

    def __init__(self, cas: Cas, about: Mapping[str, str]) -> None:
        self.cas, self.units, self.escaped = cas, Utf16Offsets(cas.text), cache(_escaped)
        self.lines: list[str] = []
        self.prefixes: dict[str, str] = {}
        self._add(Layer(types.METADATA, [0], [len(cas.text)], {name: [value] for name, value in about.items()}))
        self._add(cas.sentences)
        ids = {layer.type: self._add(layer) for layer in cas.spans}
        pointers = {}
        for layer in (each for each in cas.spans if each.type in _TOKEN_FEATURES):
            by_start = dict(zip(layer.starts, ids[layer.type], strict=True))
            pointers[_TOKEN_FEATURES[layer.type]] = list(map(by_start.get, cas.tokens.starts, repeat("")))
        ids[types.TOKEN] = self._add(cas.tokens, pointers)
        for chains in cas.chains:
            own = self._next_ids(len(chains.links))
            following = dict(pair for members in chains.members for pair in pairwise(members))
            self._add(chains.links, {"next": [own[following[at]] if at in following else "" for at in range(len(own))]})
            self._add_elements(chain_type(chains.links.type), [f' first="{own[each[0]]}"' for each in chains.members])
        for each in cas.relations:
            starts, ends = ([edges[at] for at in each.targets] for edges in (each.base.starts, each.base.ends))
            sources, targets = ([ids[each.base.type][at] for at in side] for side in (each.sources, each.targets))
            self._add(Layer(each.type, starts, ends, each.features), {"Governor": sources, "Dependent": targets})

    def _next_ids(self, count: int) -> list[str]:
        first = _SOFA + len(self.lines) + 1
        return list(map(str, range(first, first + count)))

    def _add(self, layer: Layer, pointers: Mapping[str, Sequence[str]] | None = None) -> list[str]:
        """Add the layer's annotations, and return their ids."""
        offsets = zip(self.units.to_units(layer.starts), self.units.to_units(layer.ends), strict=True)
        columns = [[f' begin="{start}" end="{end}"' for start, end in offsets]]
        for name, values in layer.features.items():
            columns.append([value and f' {name}="{self.escaped(value)}"' for value in values])
        columns += ([id and f' {name}="{id}"' for id in ids] for name, ids in (pointers or {}).items())
        return self._add_elements(layer.type, list(map("".join, zip(*columns, strict=True))))

    def _add_elements(self, type: str, attributes: Sequence[str]) -> list[str]:
        package, _, name = type.rpartition(".")
        tag = f"{self.prefixes.setdefault(package, f'type{len(self.prefixes)}')}:{name}"
        ids = self._next_ids(len(attributes))
        self.lines += (f'  <{tag} xmi:id="{id}" sofa="{_SOFA}"{own}/>' for id, own in zip(ids, attributes, strict=True))
        return ids

    def text(self) -> str:
        """UIMA indexes only what the view lists."""
        namespaces = {"xmi": "http://www.omg.org/XMI", "cas": "http:///uima/cas.ecore"}
        namespaces |= {prefix: f"http:///{name.replace('.', '/')}.ecore" for name, prefix in self.prefixes.items()}
        declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in namespaces.items())
        members = " ".join(map(str, range(_SOFA + 1, _SOFA + len(self.lines) + 1)))
        sofa = f'xmi:id="{_SOFA}" sofaNum="1" sofaID="_InitialView" mimeType="text"'
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<xmi:XMI {declared} xmi:version="2.0">',
            '  <cas:NULL xmi:id="0"/>',
            *self.lines,
            f'  <cas:Sofa {sofa} sofaString="{_escaped(self.cas.text)}"/>',
            f'  <cas:View sofa="{_SOFA}" members="{members}"/>',
            "</xmi:XMI>",
        ]
        return "\n".join(lines) + "\n"


def _escaped(value: str) -> str:
    return _SPECIAL.sub(lambda found: _ENTITIES[found[0]], value)
