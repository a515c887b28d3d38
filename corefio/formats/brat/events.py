"""brat's events as templates, and templates as events."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corefio.formats.brat.lines import Event, Lines
from corefio.formats.brat.names import as_name
from corefio.formats.brat.written_lines import WrittenLines
from corefio.formats.losses.account import Aspect, Losses
from corefio.formats.toolkit.escapes import hex_unescaped
from corefio.formats.toolkit.source import Report
from corefio.model import Filler, Phrase, Template

FILL_TYPE = "Template_fill"
"""The type of a T line that fills a role and is no mention of a chain."""
TRIGGER = "Template_trigger"
"""The attribute of an event whose trigger is no mention (`Unmarked`), or is there only for brat's sake (`Absent`)."""
_ALIAS = "_alias"
"""What ends the name of an argument that is a further mention of the role's last entity."""

_EVENT_ID = re.compile(r"E\d+")


def templates_of(lines: Lines, text: str, report: Report) -> list[Template]:
    """A template for each event. The offsets of the T lines must have been checked."""
    phrases = {
        bound.id: Phrase.at(text, *stretches)
        for bound in lines.bounds
        if (stretches := [(start, end) for start, end in bound.stretches if start < end])
    }
    events = [event for event in lines.events if event.trigger in phrases]
    triggers = {event.id: phrases[event.trigger] for event in events}
    attributes: dict[str, dict[str, str]] = {id: {} for id in triggers}
    for _, target, name, value in lines.remarks:
        if (own := attributes.get(target)) is not None:
            own[name] = f"{own[name]}|{value}" if name in own else value
    fillers = {id: Filler((phrase,)) for id, phrase in phrases.items()}
    fillers |= {id: Filler((phrase,), template=id) for id, phrase in triggers.items()}
    templates = []
    for event in events:
        trigger = None if attributes[event.id].pop(TRIGGER, "") == "Absent" else triggers[event.id]
        roles = _roles(event, fillers, report)
        templates.append(Template(hex_unescaped(event.type), roles, False, event.id, trigger, attributes[event.id]))
    return templates


def only_in_templates(lines: Lines) -> set[str]:
    """The ids of the T lines that were written for an event's sake alone, and of which nothing more is said."""
    marked = {remark.target for remark in lines.remarks if remark.name == TRIGGER}
    ids = {bound.id for bound in lines.bounds if bound.type == FILL_TYPE}
    ids.update(event.trigger for event in lines.events if event.id in marked)
    related = (lines.stands_for.get(id, id) for relation in lines.relations for id in relation.ids)
    return ids.difference(related, (remark.target for remark in lines.remarks))


def _roles(event: Event, fillers: dict[str, Filler], report: Report) -> dict[str, tuple[Filler, ...]]:
    names = {name for name, _ in event.arguments}
    roles: dict[str, tuple[Filler, ...]] = {}
    for name, id in event.arguments:
        if id not in fillers:
            cause = f"{id or name} names no mention or event, so it fills no role"
            report.warn(event.line, cause, "write each argument as Role:T1")
            continue
        # brat numbers a role that is filled again: Theme, Theme2.
        role = hex_unescaped(plain if (plain := name.rstrip("0123456789")) in names else name)
        if role.endswith(_ALIAS) and (role := role.removesuffix(_ALIAS)) in roles:
            *others, last = roles[role]
            roles[role] = (*others, replace(last, mentions=last.mentions + fillers[id].mentions))
        else:
            roles[role] = (*roles.get(role, ()), fillers[id])
    return roles


def write_events(templates: Sequence[Template], lines: WrittenLines, losses: Losses) -> None:
    """Add an event for each template, and a T line for each of its phrases that no mention has."""
    keeps_ids = all(_EVENT_ID.fullmatch(template.id) for template in templates)
    ids = [template.id if keeps_ids else f"E{number}" for number, template in enumerate(templates, 1)]
    renamed = {template.id: id for template, id in zip(templates, ids, strict=True) if template.id}
    for template, id in zip(templates, ids, strict=True):
        for detail in _details(template, id, lines):
            losses.add(Aspect.TEMPLATE_DETAILS, detail)
        placed = (pieces for phrase in template.phrases() if (pieces := lines.pieces(phrase.offsets)))
        if not (anchor := next(placed, None) or lines.first_word()):
            losses.add(Aspect.TEMPLATES, str(template))
            continue
        type = as_name(template.type or "_")
        has_trigger = bool(template.trigger and lines.pieces(template.trigger.offsets))
        mention = lines.mention_at(anchor, type) if has_trigger else None
        trigger = mention or lines.add_bound(type, anchor)
        lines.add(" ".join([f"{id}\t{type}:{trigger}", *_arguments(template, renamed, lines)]))
        if not mention:
            lines.add_attribute(id, TRIGGER, "Unmarked" if has_trigger else "Absent")
        for name, value in template.attributes.items():
            lines.add_attribute(id, name, value)


def _arguments(template: Template, renamed: dict[str, str], lines: WrittenLines) -> Iterator[str]:
    uses: Counter[str] = Counter()
    for role, filler in template.fills():
        placed = [pieces for mention in filler.mentions if (pieces := lines.pieces(mention.offsets))]
        ids = [renamed[filler.template]] if filler.template else [lines.bound_at(each, FILL_TYPE) for each in placed]
        for number, id in enumerate(ids):
            name = as_name(role or "_") + _ALIAS * (number > 0)
            uses[name] += 1
            yield f"{name}{uses[name] if uses[name] > 1 else ''}:{id}"


def _details(template: Template, id: str, lines: WrittenLines) -> Iterator[str]:
    """What the template says that an event has no place for."""
    if template.optional:
        yield f"that a template of {template.type} is optional"
    if template.id not in ("", id):
        yield f"the id {template.id}"
    for role, filler in template.fills():
        if filler.optional:
            yield f"that {filler.strings[0]} is optional"
        if filler.tied_to:
            yield f"the tie of {filler.strings[0]} to {filler.tied_to[0]}"
        is_numbered = role[-1:].isdigit() and (len(template.roles[role]) > 1 or role[:-1] in template.roles)
        if not role or is_numbered or role.endswith(_ALIAS):
            yield f"the name of the role {role}"
    yield from (f"the bare string {each.text}" for each in template.phrases() if not lines.pieces(each.offsets))
