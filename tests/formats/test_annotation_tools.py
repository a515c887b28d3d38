"""The exports of doccano, Prodigy and Label Studio."""

import json
from unicodedata import normalize

import pytest

import corefio
from corefio import LinkKind
from corefio.formats import Aspect
from corefio.formats.jsonlines import without_stored_chains
from tests.support.reading import chain_texts, read_quietly, refusal, saved, written

TEXT = "Sefa planted a quince. She cut its bark."
SPANS = [(0, 4, "PER"), (13, 21, "PLANT"), (23, 26, "PER"), (31, 34, "MENTION"), (31, 39, "PLANT")]
RELATIONS = [(2, 0, "coref"), (1, 3, "coref"), (4, 1, "bridging")]
CHAINS = [["Sefa", "She"], ["a quince", "its"], ["its bark"]]
TOKENS = [(0, 4), (5, 12), (13, 14), (15, 21), (21, 22), (23, 26), (27, 30), (31, 34), (35, 39), (39, 40)]


def doccano(text=TEXT, spans=SPANS, relations=RELATIONS):
    return {
        "id": 4,
        "text": text,
        "entities": [
            {"id": 70 + index, "label": label, "start_offset": start, "end_offset": end}
            for index, (start, end, label) in enumerate(spans)
        ],
        "relations": [
            {"id": 50 + index, "from_id": 70 + source, "to_id": 70 + target, "type": label}
            for index, (source, target, label) in enumerate(relations)
        ],
        "Comments": [],
    }


def prodigy(relations=RELATIONS):
    starts, ends = zip(*TOKENS, strict=True)
    spans = [
        {"start": start, "end": end, "token_start": starts.index(start), "token_end": ends.index(end), "label": label}
        for start, end, label in SPANS
    ]
    return {
        "text": TEXT,
        "_task_hash": -7,
        "tokens": [{"text": TEXT[start:end], "start": start, "end": end} for start, end in TOKENS],
        "spans": spans[:3] + spans[4:],  # A relation may join a token that is in no span.
        "relations": [
            {"head": spans[head]["token_end"], "child": spans[child]["token_end"], "color": "#c5bdf4", "label": label}
            | {"head_span": spans[head], "child_span": spans[child]}
            for head, child, label in relations
        ],
        "answer": "accept",
    }


def label_studio(relations=RELATIONS):
    regions = [
        {"id": f"r{index}", "from_name": "kind", "to_name": "story", "type": "labels", "origin": "manual"}
        | {"value": {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}}
        for index, (start, end, label) in enumerate(SPANS)
    ]
    arrows = [
        {"from_id": f"r{target}", "to_id": f"r{source}", "type": "relation", "direction": "left", "labels": [label]}
        for source, target, label in relations
    ]
    choice = {"from_name": "quality", "to_name": "story", "type": "choices", "value": {"choices": ["good"]}}
    annotation = {"id": 9, "completed_by": 1, "result": [*regions, *arrows, choice], "was_cancelled": False}
    return {"id": 4, "annotations": [annotation], "predictions": [], "data": {"title": "Fruit", "body": TEXT}}


def export(folder, record):
    is_array = "data" in record
    return saved(folder, "export.json" if is_array else "export.jsonl", json.dumps([record] if is_array else record))


TOOLS = pytest.mark.parametrize("tool", [doccano, prodigy, label_studio])


@TOOLS
def test_spans_are_mentions_and_relations_make_chains(tmp_path, tool):
    (document,) = read_quietly(export(tmp_path, tool()))
    assert sorted(chain_texts(document)) == CHAINS
    (bridge,) = (link for link in document.links if link.kind == LinkKind.BRIDGING)
    assert [document.text_of(document.markable(id)) for id in (bridge.source, bridge.target)] == [
        "its bark",
        "a quince",
    ]
    types = {document.text_of(markable): markable.type for markable in document.markables}
    assert (types["Sefa"], types["its"]) == ("PER", "")


@TOOLS
def test_an_export_is_written_as_it_was(tmp_path, tool):
    path = export(tmp_path, tool())
    text, losses = written(read_quietly(path), tmp_path, "again.jsonl")
    assert (json.loads(text), losses) == (json.loads(path.read_bytes()), {})


@TOOLS
def test_new_chains_are_written_in_the_tool_s_layout(tmp_path, tool):
    (document,) = read_quietly(export(tmp_path, tool()))
    written(without_stored_chains(document).with_predicted_chains([[(0, 1), (7, 8)]]), tmp_path, "again.jsonl")
    (again,) = read_quietly(tmp_path / "again.jsonl")
    assert chain_texts(again) == [["Sefa", "its"]]
    assert again.conventions["jsonlines.dialect"] == document.conventions["jsonlines.dialect"]


@TOOLS
def test_a_relation_with_no_telling_name_needs_the_user_s_word(tmp_path, tool):
    path = export(tmp_path, tool(relations=[(2, 0, "points to")]))
    with pytest.warns(corefio.CorefioWarning, match="identity=points to"):
        assert max(map(len, next(corefio.read(path)).chains)) == 1
    assert ["Sefa", "She"] in chain_texts(read_quietly(path, options={"identity": "Points to"})[0])


@pytest.mark.parametrize("shift", [2, 3])
def test_doccano_s_offsets_may_count_characters_or_utf_16_units(tmp_path, shift):
    record = doccano("😀 " + TEXT, [(start + shift, end + shift, label) for start, end, label in SPANS])
    assert sorted(chain_texts(read_quietly(export(tmp_path, record))[0])) == CHAINS


def test_a_relation_to_a_missing_span_is_a_loss(tmp_path):
    with pytest.warns(corefio.CorefioWarning, match="does not join two spans"):
        (document,) = corefio.read(export(tmp_path, doccano(relations=[(2, 9, "coref")])))
    assert [loss.kind for loss in document.losses] == [Aspect.ANTECEDENTS]


def test_a_span_that_quotes_other_words_is_refused(tmp_path):
    task = label_studio()
    task["annotations"][0]["result"][0]["value"]["text"] = "Odile"
    assert "quotes 'Odile'" in refusal(export(tmp_path, task))[0][1]


def test_a_rejected_prodigy_task_has_no_mentions(tmp_path):
    with pytest.warns(corefio.CorefioWarning, match="'reject'"):
        (document,) = corefio.read(export(tmp_path, prodigy() | {"answer": "reject"}))
    assert not document.markables
    assert json.loads(written(document, tmp_path, "again.jsonl")[0]) == prodigy() | {"answer": "reject"}


def test_one_of_a_task_s_annotations_is_read(tmp_path):
    task = label_studio()
    (second,) = label_studio(relations=[(2, 1, "coref")])["annotations"]
    task["annotations"] = [second | {"was_cancelled": True}, *task["annotations"], second | {"completed_by": 2}]
    with pytest.warns(corefio.CorefioWarning, match="2 annotations, by 1, 2"):
        assert sorted(chain_texts(next(corefio.read(export(tmp_path, task))))) == CHAINS
    assert ["a quince", "She"] in chain_texts(read_quietly(export(tmp_path, task), options={"annotator": "2"})[0])


@pytest.mark.parametrize("tokens", [["Sefa", "planted"], 9])
def test_a_users_own_tokens_beside_empty_spans_and_relations_are_no_export(tmp_path, tokens):
    own_keys = {"tokens": tokens, "spans": [], "relations": []}
    (document,) = read_quietly(saved(tmp_path, "texts.jsonl", json.dumps({"text": TEXT} | own_keys)))
    assert (document.text, document.metadata) == (TEXT, own_keys)


@pytest.mark.parametrize(
    ("spans", "remedy"),
    [
        ({"label": [[0, 4, "PER"]]}, "doccano"),
        ({"entities": [{"id": 1, "label": "PER", "start_offset": 0, "end_offset": 4}]}, "doccano"),
        ({"kind": [{"start": 0, "end": 4, "text": "Sefa", "labels": ["PER"]}]}, "JSON-MIN"),
        ({"spans": [{"start": 0, "end": 4, "token_start": 0, "token_end": 0, "label": "PER"}]}, "Prodigy"),
    ],
)
def test_an_export_without_relations_gets_a_warning(tmp_path, spans, remedy):
    with pytest.warns(corefio.CorefioWarning, match=f"no mentions are read.*{remedy}"):
        (document,) = corefio.read(export(tmp_path, {"text": TEXT, **spans}))
    assert (document.markables, document.metadata) == ((), spans)


def test_label_studio_s_other_kinds_of_region_get_a_warning(tmp_path):
    task = label_studio(relations=[])
    task["annotations"][0]["result"][0]["type"] = "hypertextlabels"
    with pytest.warns(corefio.CorefioWarning, match="hypertextlabels"):
        list(corefio.read(export(tmp_path, task)))


@pytest.mark.parametrize("is_doccano", [True, False])
@pytest.mark.parametrize(("counted", "saved_as", "spans"), [("NFC", "NFD", (3, 12, 16)), ("NFD", "NFC", (4, 15, 19))])
def test_offsets_survive_a_change_of_the_accents(tmp_path, is_doccano, counted, saved_as, spans):
    text, (end, next_start, next_end) = normalize(saved_as, "Zoé a rêvé. Elle rit."), spans
    record = {"text": text, "clusters": [[[0, end], [next_start, next_end]]]}
    if is_doccano:
        record = doccano(text, [(0, end, "PER"), (next_start, next_end, "PER")], [(1, 0, "coref")])
    with pytest.warns(corefio.CorefioWarning, match=counted):
        (document,) = corefio.read(export(tmp_path, record))
    assert chain_texts(document) == [[normalize(counted, "Zoé"), "Elle"]]


def test_a_span_that_ends_in_a_space_leaves_the_accents_alone(tmp_path):
    (document,) = read_quietly(export(tmp_path, doccano("Zo\xe9 rit.", [(0, 4, "PER")], [])))
    assert document.text == "Zo\xe9 rit."


def test_an_export_keeps_its_doc_key(tmp_path):
    record = doccano() | {"doc_key": "fruit"}
    assert json.loads(written(read_quietly(export(tmp_path, record)), tmp_path, "out.jsonl")[0]) == record


@pytest.mark.parametrize("tool", [doccano, prodigy, label_studio])
def test_a_slice_of_an_export_has_no_offsets_of_the_whole_text(tmp_path, tool):
    (document,) = read_quietly(export(tmp_path, tool()))
    text, _ = written(document.slice(1, 2), tmp_path, "out.jsonl")
    assert chain_texts(read_quietly(tmp_path / "out.jsonl")[0]) == [["She"], ["its bark"], ["its"]]
    assert "quince" not in text
