"""Reads the elements of an XMI file, groups them by their type, and builds the CAS from them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from operator import itemgetter, le, not_
from typing import Any

from corefio.formats import Aspect, toolkit
from corefio.formats.toolkit import MAX_XMI_BYTES, Piece, Report, Source, Utf16Offsets
from corefio.formats.uima import cas as types
from corefio.formats.uima.cas import Cas, Chains, Layer, Relations

Element = dict[str, str]
"""An element's attributes."""

ID = "{http://www.omg.org/XMI}id"
COREF_ANNOTATOR = "ims/coref/annotator/api"
"""This string is in the namespaces of CorefAnnotator's types."""

# Each of these packages has a subtype for each tag.
_SUPERTYPES = {type.rpartition(".")[0]: type for type in (types.POS, types.DEPENDENCY, types.NAMED_ENTITY)}
_SUPERTYPES[types.DKPRO + "lexmorph.type.pos.tweet"] = types.POS
_BOOKKEEPING = re.compile(r"^(?:uima)?\.|^\{|\.metadata\.type\.|\.webanno\.api\.type\.|\.inception\.|\.xml\.type\.")
_STRUCTURAL_FEATURES = frozenset((ID, "sofa", "begin", "end", "next", "Governor", "Dependent", "parent", "children"))
# These point to annotations that are read as layers of their own, or are the tool's bookkeeping.
_TOKEN_POINTERS = frozenset(("pos", "lemma", "stem", "morph", "form", "order"))
_CONTROL_REFERENCE = re.compile(rb"&#(?:0*+([1-8]|1[124-9]|2[0-9]|3[01])|x0*+([1-8bcef]|1[0-9a-f]));", re.IGNORECASE)
_PRIVATE_USE = 0xF700
_MOST_BYTES_FOR_A_TREE = 50_000_000


def is_xmi(head: str) -> bool:
    """Tells whether a file that starts with this text is UIMA's XMI."""
    return "http:///uima/cas.ecore" in head and bool(re.match(r"(?:\s|<[?!][^>]*+>)*+<(?:\w+:)?XMI\s", head))


def whole_file(source: Source) -> Iterator[Piece]:
    """Yields one piece with the file's bytes, since XML names its own encoding."""
    yield source.piece("", data=source.data(MAX_XMI_BYTES))


class XmiElements:
    """The elements of one file.

    `by_type` holds those that belong to the main text and have not been deleted. The subtypes of DKPro's tags count as
    their supertype. `members` holds the ids that the view lists, and is empty if the file lists none.
    """

    def __init__(self, piece: Piece, report: Report) -> None:
        self._report = report
        self._known_offsets: list[tuple[list[str], list[int]]] = []
        data, controls = _as_xml_1_0(piece.data)
        self._data, self._label = data, piece.source.label
        self.by_type: dict[str, list[Element]] = defaultdict(list)
        by_tag = toolkit.attributes_by_tag(data, self._label)
        self.child_tags = {tag: len(elements) for tag, elements in by_tag.items() if not tag.startswith("{")}
        """The number of elements with each tag that has no namespace. XMI writes a list of strings as such children."""
        for tag, elements in by_tag.items():
            self.by_type[_type_of(tag)] += elements
        self._all_by_type = dict(self.by_type)
        sofa = self._choose_sofa()
        views = (view for view in self.by_type.get("uima.cas.View", ()) if view.get("sofa") in (None, sofa.get(ID)))
        self.members = {id for view in views for id in view.get("members", "").split()}
        self._remove_deleted()
        self.text = sofa["sofaString"].translate(controls) if controls else sofa["sofaString"]
        self._units = Utf16Offsets(self.text)

    def _choose_sofa(self) -> Element:
        """Returns the element that holds the main text, and removes the annotations of other views."""
        sofas = self.by_type.pop("uima.cas.Sofa", [])
        with_text = [sofa for sofa in sofas if "sofaString" in sofa]
        if not with_text:
            raise self._report.fatal(1, "there is no Sofa with a text", "export the document as UIMA CAS XMI")
        main = next((sofa for sofa in with_text if sofa.get("sofaID") == "_InitialView"), with_text[0])
        if len(with_text) > 1:
            cause = f"of {len(with_text)} views, only {main.get('sofaID')} is read"
            self._report.warn(self.line(main), cause, "export each view to a file of its own")
        for sofa in sofas:
            if sofa is not main and sofa.keys() & {"sofaString", "sofaArray", "sofaURI"}:
                self._report.passed_over(Aspect.LAYERS, f"the view {sofa.get('sofaID')}")
        if len(sofas) > 1:
            for type, elements in self.by_type.items():
                self.by_type[type] = [element for element in elements if element.get("sofa") in (None, main.get(ID))]
        return main

    def _remove_deleted(self) -> None:
        """Removes the annotations that the view does not list. A deleted one stays in the file if it is pointed to.

        Scripts often list only the chains and not their links, so a type of which the view lists nothing is kept.
        """
        for type, elements in self.by_type.items():
            if self.members and elements and "sofa" in elements[0]:
                ids = _column(elements, ID)
                if not (self.members.issuperset(ids) or self.members.isdisjoint(ids)):
                    self.by_type[type] = list(compress(elements, map(self.members.__contains__, ids)))

    def find(self, id: str | None) -> tuple[str, Element]:
        """Returns the type and the attributes of the element with this id. Both are empty if there is none."""
        return self._by_id.get(id) or ("", {})

    def line(self, element: Element) -> int | None:
        """Returns the line on which the element stands. The first call parses the file again."""
        return found.sourceline if (found := self._tree.get(element.get(ID))) is not None else 1

    def children(self, element: Element, tag: str) -> list[str]:
        """Returns the texts of the element's children that have this tag."""
        found = self._tree.get(element.get(ID)) if tag in self.child_tags else None
        return [] if found is None else [child.text or "" for child in found.iterchildren(tag)]

    @cached_property
    def _by_id(self) -> dict[str | None, tuple[str, Element]]:
        typed = ((type, element) for type, elements in self._all_by_type.items() for element in elements)
        return {element[ID]: (type, element) for type, element in typed if ID in element}

    @cached_property
    def _tree(self) -> dict[str | None, Any]:
        """The parsed elements by their ids. A very large file gives none, as its tree would fill the memory."""
        if len(self._data) > _MOST_BYTES_FOR_A_TREE:
            return {}
        return {element.get(ID, ""): element for element in toolkit.parse_xml(self._data, self._label)}

    def _lines(self, elements: Sequence[Element]) -> Callable[[int], int | None]:
        return lambda index: self.line(elements[index]) if elements else None

    def document_feature(self, feature: str) -> str | None:
        """Returns a feature of the document as a whole, such as its language."""
        described = [*self.by_type.get(types.METADATA, ()), *self.by_type.get("uima.tcas.DocumentAnnotation", ())]
        return next(filter(None, (element.get(feature) for element in described)), None)

    def layer(self, type: str, features: Collection[str] | None = None) -> Layer:
        """Returns the annotations of this type with these features, or with all the features that they have."""
        elements = self.by_type.get(type, [])
        starts, ends = (self._offsets(elements, name) for name in ("begin", "end"))
        if not (all(map(le, starts, ends)) and min(starts, default=0) >= 0 and max(ends, default=0) <= len(self.text)):
            for element, start, end in zip(elements, starts, ends, strict=True):
                if not 0 <= start <= end <= len(self.text):
                    cause = f"the offsets of this {types.short_name(type)} run backwards or leave the text"
                    self._report.error(self.line(element), cause, "count UTF-16 units of sofaString, from 0")
            self._report.check()
        return Layer(type, starts, ends, self._features(elements, features), self._lines(elements))

    def cas(self, skipped_types: Collection[str] = ()) -> Cas:
        """Returns the CAS with the layers of all types except `skipped_types`, which the caller reads itself."""
        language = self.document_feature("language")
        cas = Cas(self.text, self.layer(types.TOKEN, ()), self.layer(types.SENTENCE, ("id",)))
        cas.language = None if language == "x-unspecified" else language
        found = {type: elements for type, elements in self.by_type.items() if elements and type not in skipped_types}
        self._count_unread(found)
        found = {type: elements for type, elements in found.items() if not _BOOKKEEPING.search(type)}
        for type in (types.TOKEN, types.SENTENCE):
            found.pop(type, None)
        without_offsets = [element for elements in found.values() if "end" not in elements[0] for element in elements]
        first_links = [element["first"] for element in without_offsets if element.get("first")]
        relation_types = [type for type, elements in found.items() if elements[0].get("Governor")]
        for type, elements in found.items():
            if type in relation_types or "end" not in elements[0]:
                continue
            if type in types.WORD_FEATURES:
                cas.spans.append(self.layer(type, types.WORD_FEATURES[type]))
            elif chains := self._chains(type, first_links):
                cas.chains.append(chains)
            else:
                cas.spans.append(self.layer(type))
        for type in relation_types:
            cas.relations += self._relations(type, [cas.tokens, *cas.spans])
        return cas

    def _count_unread(self, by_type: dict[str, list[Element]]) -> None:
        """Counts as lost the annotation that a CAS has no place for. The tool's own bookkeeping is not annotation."""
        passed_over = self._report.passed_over
        for type, elements in by_type.items():
            if type in (types.POS, types.LEMMA, types.DEPENDENCY):
                continue
            name, features = types.short_name(type), set[str]().union(*elements)
            if ".xml.type." in type:
                passed_over(Aspect.MARKUP, name, len(elements))
            elif name == "MetaDataStringField":
                passed_over(Aspect.METADATA, elements[0].get("key", name), len(elements))
            elif _BOOKKEEPING.search(type):
                continue
            elif type == types.TOKEN:
                for feature in sorted(features - _STRUCTURAL_FEATURES - _TOKEN_POINTERS):
                    passed_over(Aspect.MISC, f"the feature {feature} of tokens", len(elements))
            elif type == types.MORPHOLOGY:
                unread = [
                    element for element in elements if "value" not in element and element.keys() - _STRUCTURAL_FEATURES
                ]
                passed_over(Aspect.FEATURES, "morphological features that are not in `value`", len(unread))
            elif "children" in features:
                passed_over(Aspect.TREES, f"the parents and children of {name}", len(elements))
            elif "end" not in elements[0] and features.isdisjoint(("first", "Governor")) and features - {ID, "sofa"}:
                passed_over(Aspect.LAYERS, f"{name}, which is on no words", len(elements))

    def _offsets(self, elements: Sequence[Element], name: str) -> list[int]:
        cells = _column(elements, name, "0")
        # The tags, lemmas and dependencies of a file usually have the offsets of its tokens.
        if known := next((offsets for same, offsets in self._known_offsets if same == cells), None):
            return known
        try:
            offsets = self._units.to_characters(map(int, cells))
        except ValueError:
            line = next((self.line(element) for element in elements if not element.get(name, "0").isdecimal()), None)
            raise self._report.fatal(line, f"{name} is not a number", "write an offset there") from None
        self._known_offsets.append((cells, offsets))
        return offsets

    def _features(self, elements: Sequence[Element], names: Collection[str] | None) -> dict[str, list[str]]:
        """Returns these features. Without `names`, it returns all features except those that point to elements."""
        if names is not None:
            return {name: _column(elements, name) for name in names}
        columns = {}
        for name in sorted(set().union(*elements) - _STRUCTURAL_FEATURES):
            column = _column(elements, name)
            first_value = next(filter(None, column), "").partition(" ")[0]
            if first_value.isdigit() and "target" in (slot := self.find(first_value)[1]) and "end" not in slot:
                remedy = "if it holds coreference, annotate that as relations"
                self._report.warn(self.line(slot), f"the link feature {name} is not read", remedy)
            else:
                columns[name] = column
        return columns

    def _chains(self, type: str, first_links: Sequence[str]) -> Chains | None:
        """Returns the chains, if these annotations are links. A link that no chain reaches starts a new chain."""
        elements = self.by_type[type]
        index_of = {element.get(ID): index for index, element in enumerate(elements)}
        starts = [index_of[id] for id in first_links if id in index_of]
        if not starts and type != types.COREFERENCE_LINK:
            return None
        next_ids = _column(elements, "next", "0")
        pointed_at = set(next_ids)
        starts += [index for id, index in index_of.items() if id not in pointed_at]
        members, seen = [], set()
        for start in [*starts, *range(len(elements))]:
            chain, index = [], start
            while index not in seen:
                chain.append(index)
                seen.add(index)
                next_id = next_ids[index]
                if next_id != "0" and (next_id not in index_of or index_of[next_id] in seen):
                    cause = "next names no link, or a link that is already in a chain, so the chain ends here"
                    self._report.warn(self.line(elements[index]), cause, "correct it")
                index = index_of.get(next_id, index)
            if chain:
                members.append(chain)
        return Chains(self.layer(type), members)

    def _relations(self, type: str, layers: Sequence[Layer]) -> Iterator[Relations]:
        """Yields a relation layer for each of these layers whose annotations the relations of this type join."""
        remaining = self.by_type[type]
        is_dependency = type == types.DEPENDENCY
        bases = layers[:1] if is_dependency else layers
        for layer in bases:
            index_of = dict(zip(_column(self.by_type.get(layer.type, ()), ID), count(), strict=False))
            sources, targets = (_column(remaining, end, "-") for end in ("Governor", "Dependent"))
            elements, remaining = remaining, []
            if not index_of.keys() >= {*sources, *targets}:
                joins = [
                    source in index_of and target in index_of for source, target in zip(sources, targets, strict=True)
                ]
                remaining = list(compress(elements, map(not_, joins)))
                elements = list(compress(elements, joins))
                sources, targets = (list(compress(ids, joins)) for ids in (sources, targets))
            if elements:
                features = self._features(elements, ("DependencyType", "flavor") if is_dependency else None)
                governors, dependents = ([index_of[id] for id in ids] for ids in (sources, targets))
                yield Relations(type, layer, governors, dependents, features, self._lines(elements))
        if remaining:
            name = types.short_name(type)
            cause = f"{len(remaining)} of the relations {name} do not join annotations of one layer"
            self._report.warn(self.line(remaining[0]), cause, "they are left out; correct Governor and Dependent")
            self._report.passed_over(Aspect.DEPENDENCIES if is_dependency else Aspect.OTHER_LINKS, name, len(remaining))


def _column(elements: Sequence[Element], name: str, default: str = "") -> list[str]:
    """Returns one attribute of each element."""
    try:
        return list(map(itemgetter(name), elements))
    except KeyError:
        return [element.get(name, default) for element in elements]


def _type_of(tag: str) -> str:
    """Returns the type of a tag. For example, `{http:///a/b.ecore}C` has the type `a.b.C`."""
    namespace, _, name = tag.rpartition("}")
    package = namespace.removeprefix("{http:///").removesuffix(".ecore").replace("/", ".")
    return _SUPERTYPES.get(package) or f"{package}.{name}"


def _as_xml_1_0(data: bytes) -> tuple[bytes, dict[int, int]]:
    """Converts XML 1.1, which INCEpTION can export, to XML 1.0, which lxml reads.

    XML 1.1 allows control characters. They are replaced by private-use characters, which the returned table restores.
    """
    controls: dict[int, int] = {}
    if not re.match(rb"""[^>]{0,30}version\s*=\s*["']1\.1""", data):
        return data, controls

    def replacement(found: re.Match[bytes]) -> bytes:
        code = int(found[1]) if found[1] else int(found[2], 16)
        controls[_PRIVATE_USE + code] = code
        return b"&#%d;" % (_PRIVATE_USE + code)

    return _CONTROL_REFERENCE.sub(replacement, data.replace(b"1.1", b"1.0", 1)), controls
