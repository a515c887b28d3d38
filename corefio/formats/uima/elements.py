"""The elements of an XMI file, by their type, and the CAS that they make."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from operator import itemgetter, le, not_
from typing import Any

from corefio.formats import toolkit
from corefio.formats.toolkit import Piece, Report, Source, Utf16Offsets
from corefio.formats.uima import cas as types
from corefio.formats.uima.cas import Cas, Chains, Layer, Relations

Element = dict[str, str]
"""An element's attributes."""

ID = "{http://www.omg.org/XMI}id"
COREF_ANNOTATOR = "ims/coref/annotator/api"
"""What is in the namespaces of CorefAnnotator's types."""

# Each of these packages has a subtype for each tag.
_SUPERTYPES = {type.rpartition(".")[0]: type for type in (types.POS, types.DEPENDENCY, types.NAMED_ENTITY)}
_SUPERTYPES[types.DKPRO + "lexmorph.type.pos.tweet"] = types.POS
_BOOKKEEPING = re.compile(r"^(?:uima)?\.|^\{|\.metadata\.type\.|\.webanno\.api\.type\.|\.inception\.|\.xml\.type\.")
_NO_FEATURES = frozenset((ID, "sofa", "begin", "end", "next", "Governor", "Dependent", "parent", "children"))
_CONTROL_REFERENCE = re.compile(rb"&#(?:0*+([1-8]|1[124-9]|2[0-9]|3[01])|x0*+([1-8bcef]|1[0-9a-f]));", re.IGNORECASE)
_PRIVATE_USE = 0xF700


def is_xmi(head: str) -> bool:
    """Whether a file that starts so is UIMA's XMI."""
    return "http:///uima/cas.ecore" in head and bool(re.match(r"(?:\s|<[?!][^>]*+>)*+<(?:\w+:)?XMI\s", head))


def whole_file(source: Source) -> Iterator[Piece]:
    """One piece with the file's bytes, since XML names its own encoding."""
    yield source.piece("", data=source.data())


class Elements:
    """`by_type` has the root's children that are on the main text. Subtypes of DKPro's tags count as their type."""

    def __init__(self, piece: Piece, report: Report) -> None:
        self._report = report
        data, controls = _as_xml_1_0(piece.data)
        self._data, self._label = data, piece.source.label
        self.by_type: dict[str, list[Element]] = defaultdict(list)
        by_tag = toolkit.attributes_by_tag(data, self._label)
        self._has_children = not all(tag.startswith("{") for tag in by_tag)
        for tag, elements in by_tag.items():
            self.by_type[_type_of(tag)] += elements
        sofas = [each for each in self.by_type.pop("uima.cas.Sofa", ()) if "sofaString" in each]
        if not sofas:
            raise report.fatal(1, "there is no Sofa with a text", "export the document as UIMA CAS XMI")
        sofa = next((each for each in sofas if each.get("sofaID") == "_InitialView"), sofas[0])
        if len(sofas) > 1:
            report.warn(
                self.line(sofa), f"of {len(sofas)} views, only {sofa.get('sofaID')} is read", "export each apart"
            )
            for elements in self.by_type.values():
                elements[:] = [each for each in elements if each.get("sofa") in (None, sofa.get(ID))]
        self.text = sofa.get("sofaString", "").translate(controls) if controls else sofa.get("sofaString", "")
        self._units = Utf16Offsets(self.text)

    def find(self, id: str | None) -> tuple[str, Element]:
        """The type and the attributes of the element with this id. Both are empty if there is none."""
        return self._by_id.get(id) or ("", {})

    def line(self, element: Element) -> int | None:
        """The line on which the element stands. The first call parses the file again."""
        return found.sourceline if (found := self._tree.get(element.get(ID))) is not None else 1

    def children(self, element: Element, tag: str) -> list[str]:
        """The texts of the element's children, which is how XMI writes a list of strings."""
        found = self._tree.get(element.get(ID)) if self._has_children else None
        return [] if found is None else [child.text or "" for child in found.iterchildren(tag)]

    @cached_property
    def _by_id(self) -> dict[str | None, tuple[str, Element]]:
        return {each[ID]: (type, each) for type, elements in self.by_type.items() for each in elements if ID in each}

    @cached_property
    def _tree(self) -> dict[str | None, Any]:
        return {element.get(ID, ""): element for element in toolkit.parse_xml(self._data, self._label)}

    def _lines(self, elements: Sequence[Element]) -> Callable[[int], int | None]:
        return lambda index: self.line(elements[index]) if elements else None

    def about(self, feature: str) -> str | None:
        """A feature of the document as a whole."""
        described = [*self.by_type.get(types.METADATA, ()), *self.by_type.get("uima.tcas.DocumentAnnotation", ())]
        return next(filter(None, (each.get(feature) for each in described)), None)

    def layer(self, type: str, features: Collection[str] | None = None) -> Layer:
        """The annotations of this type with these features, or with all that they have."""
        elements = self.by_type.get(type, [])
        starts, ends = (self._offsets(elements, name) for name in ("begin", "end"))
        if not (all(map(le, starts, ends)) and min(starts, default=0) >= 0 and max(ends, default=0) <= len(self.text)):
            for element, start, end in zip(elements, starts, ends, strict=True):
                if not 0 <= start <= end <= len(self.text):
                    cause = f"the offsets of this {types.short_name(type)} run backwards or leave the text"
                    self._report.error(self.line(element), cause, "count UTF-16 units of sofaString, from 0")
            self._report.check()
        return Layer(type, starts, ends, self._features(elements, features), self._lines(elements))

    def cas(self, passed_over: Collection[str] = ()) -> Cas:
        """The layers of all types but these."""
        language = self.about("language")
        cas = Cas(self.text, self.layer(types.TOKEN, ()), self.layer(types.SENTENCE, ()))
        cas.language = None if language == "x-unspecified" else language
        found = {type: each for type, each in self.by_type.items() if each and not _BOOKKEEPING.search(type)}
        for type in (types.TOKEN, types.SENTENCE, *passed_over):
            found.pop(type, None)
        heads = [element for each in found.values() if each[0].get("end") is None for element in each]
        firsts = [element.get("first", "") for element in heads if element.get("first")]
        for type, elements in found.items():
            if elements[0].get("Governor") or elements[0].get("end") is None:
                continue
            if type in types.WORD_FEATURES:
                cas.spans.append(self.layer(type, types.WORD_FEATURES[type]))
            elif chains := self._chains(type, firsts):
                cas.chains.append(chains)
            else:
                cas.spans.append(self.layer(type))
        for type in (type for type, elements in found.items() if elements[0].get("Governor")):
            cas.relations += self._relations(type, [cas.tokens, *cas.spans])
        return cas

    def _offsets(self, elements: Sequence[Element], name: str) -> list[int]:
        try:
            return self._units.to_characters(map(int, _column(elements, name, "0")))
        except ValueError:
            line = next((self.line(each) for each in elements if not each.get(name, "0").isdecimal()), None)
            raise self._report.fatal(line, f"{name} is not a number", "write an offset there") from None

    def _features(self, elements: Sequence[Element], names: Collection[str] | None) -> dict[str, list[str]]:
        """These features, or all but those that point to other elements."""
        found = sorted(set().union(*elements) - _NO_FEATURES) if names is None else names
        columns = {name: _column(elements, name) for name in found}
        for name in found if names is None else ():
            first = next(filter(None, columns[name]), "").partition(" ")[0]
            if first.isdigit() and "target" in (slot := self.find(first)[1]) and "end" not in slot:
                remedy = "if it holds coreference, annotate that as relations"
                self._report.warn(self.line(slot), f"the link feature {name} is not read", remedy)
                del columns[name]
        return columns

    def _chains(self, type: str, firsts: Sequence[str]) -> Chains | None:
        """The chains, if these annotations are links. One that no chain reaches starts a chain of its own."""
        elements = self.by_type[type]
        index = {element.get(ID): at for at, element in enumerate(elements)}
        starts = [index[first] for first in firsts if first in index]
        if not starts and type != types.COREFERENCE_LINK:
            return None
        following = _column(elements, "next", "0")
        pointed_at = set(following)
        starts += [at for id, at in index.items() if id not in pointed_at]
        members, seen = [], set()
        for start in [*starts, *range(len(elements))]:
            chain, at = [], start
            while at not in seen:
                chain.append(at)
                seen.add(at)
                if following[at] != "0" and (following[at] not in index or index[following[at]] in seen):
                    cause = "next names no link, or one that is in a chain already, so the chain ends here"
                    self._report.warn(self.line(elements[at]), cause, "correct it")
                at = index.get(following[at], at)
            members += [chain] * bool(chain)
        return Chains(self.layer(type), members)

    def _relations(self, type: str, layers: Sequence[Layer]) -> Iterator[Relations]:
        """A relation layer for each of the layers whose annotations these relations join."""
        remaining = self.by_type[type]
        for layer in layers[:1] if type == types.DEPENDENCY else layers:
            index = dict(zip(_column(self.by_type.get(layer.type, ()), ID), count(), strict=False))
            sources, targets = (_column(remaining, end, "-") for end in ("Governor", "Dependent"))
            elements, remaining = remaining, []
            if not index.keys() >= {*sources, *targets}:
                joins = [one in index and other in index for one, other in zip(sources, targets, strict=True)]
                remaining = list(compress(elements, map(not_, joins)))
                elements = list(compress(elements, joins))
                sources, targets = (list(compress(ids, joins)) for ids in (sources, targets))
            if elements:
                features = self._features(elements, ("DependencyType", "flavor") if type == types.DEPENDENCY else None)
                governors, dependents = ([index[id] for id in ids] for ids in (sources, targets))
                yield Relations(type, layer, governors, dependents, features, self._lines(elements))
        if remaining:
            cause = f"{len(remaining)} of the relations {types.short_name(type)} do not join annotations of one layer"
            self._report.warn(self.line(remaining[0]), cause, "they are left out; correct Governor and Dependent")


def _column(elements: Sequence[Element], name: str, default: str = "") -> list[str]:
    """One attribute of each element."""
    try:
        return list(map(itemgetter(name), elements))
    except KeyError:
        return [element.get(name, default) for element in elements]


def _type_of(tag: str) -> str:
    """`{http:///a/b.ecore}C` is the type `a.b.C`."""
    namespace, _, name = tag.rpartition("}")
    package = namespace.removeprefix("{http:///").removesuffix(".ecore").replace("/", ".")
    return _SUPERTYPES.get(package) or f"{package}.{name}"


def _as_xml_1_0(data: bytes) -> tuple[bytes, dict[int, int]]:
    """XML 1.1, which INCEpTION can export and lxml does not read, allows control characters. They are swapped out."""
    controls: dict[int, int] = {}
    if not re.match(rb"""[^>]{0,30}version\s*=\s*["']1\.1""", data):
        return data, controls

    def swapped(found: re.Match[bytes]) -> bytes:
        code = int(found[1]) if found[1] else int(found[2], 16)
        controls[_PRIVATE_USE + code] = code
        return b"&#%d;" % (_PRIVATE_USE + code)

    return _CONTROL_REFERENCE.sub(swapped, data.replace(b"1.1", b"1.0", 1)), controls
