"""One text with its templates on each line, in the layout in which Du, Rush and Cardie (2021) published MUC-4."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corefio.formats.base import Format, ParallelWriter
from corefio.formats.toolkit.json_objects import first_keys, json_object, split_json
from corefio.formats.toolkit.layout import plain_page
from corefio.formats.toolkit.readback import read_back, report_changes
from corefio.formats.toolkit.source import Piece, Report
from corefio.language import tokenizer
from corefio.language.plain_text import text_fields
from corefio.model import Document, Filler, Phrase, Template
from corefio.model.losses import Aspect, Losses

_NAME, _TEXT, _TEMPLATES, _TYPE = "docid", "doctext", "templates", "incident_type"
_FORMAT_KEYS = (_NAME, _TEXT, _TEMPLATES)
_KEYS_CONVENTION = "templates.keys"
"""The keys of the source's line in their order, as a JSON list."""
_NUMBER_CONVENTION = "templates.numbered"
"""Present if the source's docid was a number."""
_LAYOUT = f'write a template as {{"{_TYPE}": "sale", "Seller": [[["Ida", 0], ["she", 19]]]}}'


def _recognises(head: str) -> bool:
    """Beside a raw `text`, a key `templates` is the user's own data."""
    keys = first_keys(head)
    has_templates = keys.get(_TEMPLATES, "").startswith(("[{", "[]")) and keys.keys().isdisjoint(("text", "doc_key"))
    return "format_version" not in keys and (_TEXT in keys or has_templates)


def _parse(piece: Piece, report: Report) -> Document:
    fields = json_object(piece, report)
    conventions = {_KEYS_CONVENTION: json.dumps(list(fields))}
    name, text, listed = (fields.pop(key, None) for key in _FORMAT_KEYS)
    if text is None and listed is None:
        cause = f"this object has neither {_TEXT} nor {_TEMPLATES}"
        raise report.fatal(piece.line, cause, "add one, or name another format with --from")
    if not (isinstance(name, str | int | None) and isinstance(text, str | None) and isinstance(listed, list | None)):
        cause = f"{_NAME} and {_TEXT} must be strings, and {_TEMPLATES} a list"
        raise report.fatal(piece.line, cause, "correct them")
    try:
        templates = list(map(_template, listed or ()))
    except ValueError as error:
        raise report.fatal(piece.line, str(error), _LAYOUT) from None
    is_nameless = name in (None, "")
    phrases = (phrase for template in templates for phrase in template.phrases())
    if misplaced := [phrase for phrase in phrases if phrase.offsets and not phrase.fits(text)]:
        report.passed_over(Aspect.TEMPLATE_DETAILS, f"the offset of {misplaced[0].text}", len(misplaced))
        if text is not None:
            cause = f"the text does not have {misplaced[0].text[:60]!r} at its offset, so it is kept as a bare string"
            report.warn(piece.line, cause, "correct the offset, or write null for it")
        templates = [template.for_text(text) for template in templates]
    if type(name) is int:
        conventions[_NUMBER_CONVENTION] = "yes"
    words = {} if text is None else text_fields(text, None, "none", (), piece.source.options)
    conventions = words.pop("conventions", {}) | conventions
    return Document(
        name=piece.default_name if is_nameless else str(name),
        name_is_stem=is_nameless,
        templates=tuple(templates),
        metadata=fields,
        conventions=conventions,
        **words,
    )


def _template(fields: object) -> Template:
    if not isinstance(fields, dict) or not isinstance(type := fields.pop(_TYPE, None), str):
        raise ValueError(f"a template is not an object with a string for its {_TYPE}")
    attributes = {name: value for name, value in fields.items() if isinstance(value, str)}
    roles = {role: _fillers(role, value) for role, value in fields.items() if role not in attributes}
    return Template(type, roles, attributes=attributes)


def _fillers(role: str, entities: object) -> tuple[Filler, ...]:
    if not (isinstance(entities, list) and all(isinstance(entity, list) and entity for entity in entities)):
        raise ValueError(f"the role {role} is not a list of entities, each a list of one or more mentions")
    return tuple(Filler(tuple(_phrase(role, mention) for mention in entity)) for entity in entities)


def _phrase(role: str, mention: object) -> Phrase:
    match mention:
        case [str(text), int(start)] if start >= 0 and text:
            return Phrase(text, ((start, start + len(text)),))
        case str(text) | [str(text)] | [str(text), None | int()]:
            return Phrase(text)
    raise ValueError(f"a mention in the role {role} is neither a string nor a string with its offset")


class _TemplatesWriter(ParallelWriter):
    def draft(self, document: Document, stem: str, losses: Losses) -> str:
        if document.part:
            losses.add(Aspect.NAME, document.full_name)
        fields: dict[str, Any] = {_NAME: document.full_name}
        if document.text is not None or document.tokens:
            fields[_TEXT] = plain_page(document, losses).text
        fields[_TEMPLATES] = [_fields(template, fields.get(_TEXT), losses) for template in document.templates]
        for key, value in document.metadata.items():
            if key in _FORMAT_KEYS:
                losses.add(Aspect.METADATA, key)
            else:
                fields[key] = value
        line = json.dumps(_as_in_source(fields, document), ensure_ascii=False) + "\n"
        checked = (Aspect.WORDS, Aspect.TOKENIZATION, Aspect.SENTENCES, Aspect.SPACING)
        report_changes(document, read_back(document, line, _parse), checked, losses)
        return line


def _as_in_source(fields: dict[str, Any], document: Document) -> dict[str, Any]:
    """Returns the keys in the order of the document's source, without empty keys that the source lacked."""
    if _KEYS_CONVENTION not in document.conventions:
        return fields
    keys = json.loads(document.conventions[_KEYS_CONVENTION])
    fields = {key: fields[key] for key in keys if key in fields} | fields
    if _NUMBER_CONVENTION in document.conventions and re.fullmatch("0|[1-9][0-9]{0,17}", fields[_NAME]):
        fields[_NAME] = int(fields[_NAME])
    if _NAME not in keys and document.name_is_stem:
        del fields[_NAME]
    if _TEMPLATES not in keys and not document.templates:
        del fields[_TEMPLATES]
    return fields


def _fields(template: Template, text: str | None, losses: Losses) -> dict[str, Any]:
    for detail in _details(template, text):
        losses.add(Aspect.TEMPLATE_DETAILS, detail)
    roles = {
        role: [[[mention.text, _offset(mention, text)] for mention in filler.mentions] for filler in fillers]
        for role, fillers in template.roles.items()
    }
    slots = {name: value for name, value in {**template.attributes, **roles}.items() if name != _TYPE}
    return {_TYPE: template.type, **slots}


def _offset(mention: Phrase, text: str | None) -> int | None:
    return mention.offsets[0][0] if len(mention.offsets) == 1 and mention.fits(text) else None


def _details(template: Template, text: str | None) -> Iterator[str]:
    """Yields a description of each detail of the template that this layout cannot hold."""
    if template.optional:
        yield f"that a template of {template.type} is optional"
    if template.trigger:
        yield f"the trigger {template.trigger.text}"
    if template.id:
        yield f"the id {template.id}"
    yield from (f"the attribute {name}" for name in template.attributes if name == _TYPE or name in template.roles)
    for role, filler in template.fills():
        name = filler.strings[0]
        if role == _TYPE:
            yield f"the role {role}"
        if filler.optional:
            yield f"that {name} is optional"
        if filler.tied_to or filler.template:
            yield f"the tie of {name} to {filler.template or filler.tied_to[0]}"
        without_offset = (mention for mention in filler.mentions if mention.offsets and _offset(mention, text) is None)
        yield from (f"the offsets of {mention.text}" for mention in without_offset)


FORMAT = Format(
    name="templates",
    description="one text with its templates on each line, as JSON",
    suffixes=(".jsonl",),
    holds=frozenset(
        {Aspect.TEMPLATES, Aspect.DOCUMENTS, Aspect.NAME, Aspect.WORDS, Aspect.SPACING, Aspect.TEXT, Aspect.METADATA}
    ),
    recognises=_recognises,
    split=split_json,
    parse=_parse,
    options=tokenizer.OPTIONS,
    writer=_TemplatesWriter,
    uses=frozenset(),
)
