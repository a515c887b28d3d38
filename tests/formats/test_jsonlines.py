import json

import pytest

import corefio
from corefio import Markable
from corefio.formats import Aspect
from tests.support.reading import chain_texts, read_quietly, refusal, saved, story, written

END_TO_END = {
    "doc_key": "nw/ferry_2",
    "sentences": [["Ida", "Brandt", "waved"], ["She", "left"]],
    "speakers": [["Tom", "Tom", "Tom"], ["-", "-"]],
    "clusters": [[[0, 1], [3, 3]]],
    "genre": "nw",
}
WORD_PIECES = {
    "doc_key": "nw/ferry_2",
    "sentences": [["[CLS]", "Ida", "Bran", "##dt", "waved", "[SEP]"], ["[CLS]", "She", "left", "[SEP]"]],
    "subtoken_map": [0, 0, 1, 1, 2, 2, 2, 3, 4, 4],
    "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1, 1, 2],
    "clusters": [[[1, 3], [7, 7]]],
}
WORD_LEVEL = {
    "document_id": "nw/ferry",
    "part_id": 2,
    "cased_words": ["Ida", "Brandt", "waved", "She", "left"],
    "sent_id": [0, 0, 0, 1, 1],
    "span_clusters": [[[0, 2], [3, 4]]],
}


def lines(folder, *objects):
    return saved(folder, "story.jsonlines", "".join(json.dumps(each) + "\n" for each in objects))


@pytest.mark.parametrize("dialect", [END_TO_END, WORD_PIECES, WORD_LEVEL])
def test_each_dialect_gives_the_same_document(tmp_path, dialect):
    (document,) = read_quietly(lines(tmp_path, dialect))
    assert (document.name, document.part) == ("nw/ferry", 2)
    assert [document.text_of((each.start, each.end)) for each in document.sentences] == ["Ida Brandt waved", "She left"]
    assert chain_texts(document) == [["Ida Brandt", "She"]]


def test_a_line_is_written_as_it_was(tmp_path):
    text, losses = written(read_quietly(lines(tmp_path, END_TO_END)), tmp_path, "again.jsonlines")
    assert (json.loads(text), losses) == (END_TO_END, {})


def test_a_gapped_mention_is_written_as_its_bounds(tmp_path):
    text, losses = written(story("a b c d", [Markable("", [(0, 1), (2, 3)])]), tmp_path, "gap.jsonlines")
    assert (json.loads(text)["clusters"], losses) == ([[[0, 2]]], {Aspect.GAPS: 1})


def test_predictions_beside_gold_are_read_only_on_request(tmp_path):
    path = lines(tmp_path, {**END_TO_END, "predicted_clusters": [[[2, 2], [4, 4]]]})
    with pytest.warns(corefio.CorefioWarning, match="--read-option clusters=predicted"):
        assert chain_texts(next(corefio.read(path))) == [["Ida Brandt", "She"]]
    assert chain_texts(read_quietly(path, options={"clusters": "predicted"})[0]) == [["waved", "left"]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"clusters": [[[3, 5]]]}, "not within the document's 5 tokens"),
        ({"clusters": [[[2, 1]]]}, "not within"),
        ({"clusters": [[[0.5, 1]]]}, "not a list of lists"),
        ({"speakers": [["Tom"]]}, "differ in length"),
    ],
)
def test_a_fault_is_placed_on_its_line(tmp_path, change, cause):
    ((line, found),) = refusal(lines(tmp_path, END_TO_END, END_TO_END | change))
    assert (line, cause in found) == (2, True), found


def test_preco_counts_within_sentences(tmp_path):
    preco = {"id": "dev_1", "sentences": END_TO_END["sentences"], "mention_clusters": [[[0, 0, 2], [1, 0, 1]]]}
    (document,) = read_quietly(lines(tmp_path, preco))
    assert (document.name, chain_texts(document)) == ("dev_1", [["Ida Brandt", "She"]])
    assert "not within its sentence" in refusal(lines(tmp_path, preco | {"mention_clusters": [[[0, 2, 4]]]}))[0][1]


def test_chains_under_an_unknown_key_are_not_passed_over_in_silence(tmp_path):
    path = lines(tmp_path, {"sentences": [["Ida", "She"]], "coref_chains": [[[0, 0], [1, 1]]]})
    with pytest.warns(corefio.CorefioWarning, match="--read-option clusters=coref_chains"):
        assert chain_texts(next(corefio.read(path))) == []
    assert chain_texts(read_quietly(path, options={"clusters": "coref_chains"})[0]) == [["Ida", "She"]]


@pytest.mark.parametrize("part", ["002", [2] * 5])
def test_a_part_may_be_quoted_or_given_for_each_word(tmp_path, part):
    assert read_quietly(lines(tmp_path, WORD_LEVEL | {"part_id": part})) == read_quietly(lines(tmp_path, WORD_LEVEL))


def test_word_pieces_are_written_as_words_with_their_other_spans_counted_anew(tmp_path):
    words = ["IDA", "BRANDT", "waved", "She", "left"]
    path = lines(tmp_path, WORD_PIECES | {"tokens": words, "ner": [[1, 3, "PER"]], "pronouns": [[7, 7]]})
    text, losses = written(read_quietly(path), tmp_path, "words.jsonlines")
    line = json.loads(text)
    assert (line["sentences"], line["ner"], line["pronouns"]) == ([words[:3], words[3:]], [[0, 1, "PER"]], [[3, 3]])
    assert losses == {Aspect.METADATA: 1}
