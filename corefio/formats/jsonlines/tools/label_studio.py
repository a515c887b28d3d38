"""Label Studio's JSON export of text tasks with labelled regions and relations."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from pydantic import BaseModel

from corefio.formats import Losses
from corefio.formats.jsonlines import conventions
from corefio.formats.jsonlines.tools.base import Export, Tool, ToolRelation, ToolSpan, is_list_of_objects
from corefio.formats.toolkit import Piece, Report
from corefio.model import Document

ANNOTATOR_OPTION = "annotator"

# Versions before 1.0 call annotations completions.
_RESULT_LISTS = ("annotations", "completions", "predictions")


class _RegionValue(BaseModel, defer_build=True, coerce_numbers_to_str=True):
    start: int
    end: int
    text: str | None = None
    labels: list[str] = []


class _Region(BaseModel, defer_build=True, coerce_numbers_to_str=True):
    id: str | None = None
    value: _RegionValue


class _RegionRelation(BaseModel, defer_build=True, coerce_numbers_to_str=True):
    from_id: str
    to_id: str
    direction: str = "right"
    labels: list[str] | None = None


def _recognises(fields: dict[str, Any]) -> bool:
    has_results = any(is_list_of_objects(fields.get(key), "result") for key in _RESULT_LISTS)
    return has_results and isinstance(fields.get("data"), dict) and "text" not in fields


def _read(fields: dict[str, Any], piece: Piece, report: Report) -> Export:
    spans: list[ToolSpan] = []
    relations, index = [], ""
    if chosen := _choose_annotation(fields, piece, report):
        key, number = chosen
        annotation, index = fields[key][number], f"{key} {number}"
        items, annotation["result"] = annotation["result"] or [], []
        if not is_list_of_objects(items):
            raise report.fatal(piece.line, "an annotation's result is not a list of objects", "export the task again")
        for item in items:
            if item.get("type") == "labels":
                region = _Region.model_validate(item)
                value, id = region.value, region.id or f"region-{len(spans) + 1}"
                spans.append(ToolSpan(id, value.start, value.end, "|".join(value.labels), value.text, item))
            elif item.get("type") == "relation":
                relation = _RegionRelation.model_validate(item)
                source, target = relation.from_id, relation.to_id
                if relation.direction == "left":
                    source, target = target, source
                relations.append(ToolRelation(source, target, "|".join(relation.labels or ()), item))
            else:
                annotation["result"].append(item)
        if unread := [item["type"] for item in annotation["result"] if str(item.get("type")).endswith("labels")]:
            cause = f"the regions of the type {unread[0]} are only kept as metadata"
            report.warn(piece.line, cause, "if they are mentions, mark them with the tag Labels on a Text")
    text_key = _text_key(fields["data"], spans, piece, report)
    spelling = {conventions.TEXT_KEY: text_key, conventions.ANNOTATION_INDEX: index}
    return Export(fields["data"].pop(text_key), spans, relations, conventions=spelling)


def _choose_annotation(fields: dict[str, Any], piece: Piece, report: Report) -> tuple[str, int] | None:
    """Returns the key and the index of the annotation to read. A model's prediction is read only if there is none."""
    wanted = piece.source.options.get(ANNOTATOR_OPTION)
    for key in _RESULT_LISTS:
        if not is_list_of_objects(fields.get(key), "result"):
            continue
        usable = {index: item for index, item in enumerate(fields[key]) if not item.get("was_cancelled")}
        if wanted:
            usable = {index: item for index, item in usable.items() if wanted in _annotator_names(item)}
        usable = {index: item for index, item in usable.items() if item.get("ground_truth")} or usable
        if len(usable) > 1:
            names = ", ".join(dict.fromkeys(_annotator_names(item)[0] for item in usable.values()))
            cause = f"the task has {len(usable)} {key}, by {names}; the first is read, and the rest are metadata"
            report.warn(piece.line, cause, f"to choose one, add --read-option {ANNOTATOR_OPTION}=ID")
        if usable:
            return key, min(usable)
    if wanted:
        report.warn(piece.line, f"{wanted} has not annotated this task, so it has no mentions", "check completed_by")
    return None


def _annotator_names(annotation: dict[str, Any]) -> list[str]:
    author = annotation.get("completed_by", annotation.get("model_version"))
    return [str(author.get("id")), str(author.get("email"))] if isinstance(author, dict) else [str(author)]


def _text_key(data: dict[str, Any], spans: list[ToolSpan], piece: Piece, report: Report) -> str:
    """Returns the key of `data` that holds the annotated text. Each project chooses its own name for it."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if not texts:
        raise report.fatal(piece.line, "this Label Studio task has no text in its data", "export a text project")

    def evidence(key: str) -> tuple[int, bool, int]:
        quoted_there = [span for span in spans[:20] if span.quote and span.quote in texts[key]]
        return len(quoted_there), key == "text", len(texts[key])

    return max(texts, key=evidence)


def without_other_annotations(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a task's metadata without the annotations, drafts and predictions that are stored in it."""
    return {key: [] if key in (*_RESULT_LISTS, "drafts") else value for key, value in metadata.items()}


def _write(export: Export, document: Document, losses: Losses) -> dict[str, Any]:
    text_key = document.conventions.get(conventions.TEXT_KEY, "text")
    # `from_name` and `to_name` are the names of tags in the project's labelling configuration.
    example = next((span.item for span in export.spans if span.item), {})
    tags = {"from_name": example.get("from_name", "label"), "to_name": example.get("to_name", "text")}
    result = [_region_item(span, tags) for span in export.spans]
    result += [relation.item or _relation_item(relation) for relation in export.relations]
    key, _, index = document.conventions.get(conventions.ANNOTATION_INDEX, "").partition(" ")
    annotations: Any = deepcopy(document.metadata.get(key or "annotations") or [])
    if index and int(index) < len(annotations):
        annotations[int(index)]["result"][:0] = result
    elif result:
        annotations.insert(0, {"result": result})
    data: Any = document.metadata.get("data") or {}
    return {key or "annotations": annotations, "data": {text_key: export.text, **data}}


def _region_item(span: ToolSpan, tags: dict[str, Any]) -> dict[str, Any]:
    labels = span.label.split("|") if span.label else []
    if span.item:
        return span.item | {"value": span.item["value"] | {"labels": labels}}
    value = {"start": span.start, "end": span.end, "text": span.quote, "labels": labels}
    return {"id": span.id, **tags, "type": "labels", "value": value}


def _relation_item(relation: ToolRelation) -> dict[str, Any]:
    ends = {"from_id": relation.source, "to_id": relation.target}
    return {**ends, "type": "relation", "direction": "right", "labels": [relation.label] if relation.label else []}


LABEL_STUDIO = Tool("label-studio", "Label Studio", _recognises, _read, _write)
