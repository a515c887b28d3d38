import json

import pytest

import corefio
from corefio import Markable
from corefio.formats import Aspect
from corefio.formats.jsonlines import without_stored_chains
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
    return saved(folder, "story.jsonlines", "".join(json.dumps(line) + "\n" for line in objects))


@pytest.mark.parametrize("dialect", [END_TO_END, WORD_PIECES, WORD_LEVEL])
def test_each_dialect_gives_the_same_document(tmp_path, dialect):
    (document,) = read_quietly(lines(tmp_path, dialect))
    assert (document.name, document.part) == ("nw/ferry", 2)
    assert [document.text_of((part.start, part.end)) for part in document.sentences] == ["Ida Brandt waved", "She left"]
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
    line, losses = in_dialect(read_quietly(path), tmp_path, "e2e")
    assert (line["sentences"], line["ner"], line["pronouns"]) == ([words[:3], words[3:]], [[0, 1, "PER"]], [[3, 3]])
    assert losses == {Aspect.METADATA}


def test_python_s_nan_is_read_and_kept(tmp_path):
    path = saved(tmp_path, "nan.jsonlines", '{"doc_key":"a","sentences":[["Ida"]],"clusters":[],"score":NaN}\n')
    assert '"score": NaN' in written(read_quietly(path), tmp_path, "again.jsonlines")[0]


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_an_array_of_documents_is_read(tmp_path, indent):
    path = saved(tmp_path, "array.json", json.dumps([END_TO_END, WORD_LEVEL], indent=indent))
    assert list(map(chain_texts, read_quietly(path))) == [[["Ida Brandt", "She"]]] * 2


def test_a_long_array_is_read_across_blocks_and_a_fault_in_it_has_its_line(tmp_path):
    items = [json.dumps(END_TO_END | {"note": "}]," * 40_000})] * 5
    assert len(read_quietly(saved(tmp_path, "long.json", "[\n" + ",\n".join(items) + "\n]"))) == 5
    assert refusal(saved(tmp_path, "cut.json", "[\n" + ",\n".join(items))) == [(6, "the JSON array never ends")]
    assert refusal(saved(tmp_path, "bad.json", "[\n" + ",\n".join([*items, "{oops}"]) + "]"))[0][0] == 7


WORDS = ["Ida", "Brandt", "waved", "She", "left"]
TEXT = "Ida Brandt waved\nShe left"
OUTPUTS = {
    "fastcoref": {"text": TEXT, "clusters": [[[0, 10], None, [17, 20]]], "clusters_strings": [["Ida Brandt", "She"]]},
    "fastcoref given words": {
        "text": WORDS,
        "clusters": [[[0, 2], [3, 4]]],
        "clusters_strings": [[WORDS[:2], ["She"]]],
    },
    "fastcoref's data": {"tokens": WORDS, "speakers": [["Tom"] * 3, ["-"] * 2], "clusters": [[[0, 1], [3, 3]]]},
    "Maverick": {
        "tokens": WORDS,
        "clusters_token_offsets": [[[0, 1], [3, 3]]],
        "clusters_char_offsets": [[[0, 9], [17, 19]]],
        "clusters_token_text": [["Ida Brandt", "She"]],
        "clusters_char_text": None,
    },
    "Maverick's characters": {"text": TEXT, "clusters_char_offsets": [[[0, 9], [17, 19]]]},
    "AllenNLP": {"document": WORDS, "clusters": [[[0, 1], [3, 3]]]},
    "indiscrim": {
        "id": "ferry",
        "text": TEXT,
        "sentences": [
            {"id": 1, "speaker": None, "tokens": [{"id": id, "text": word} for id, word in enumerate(words, 1)]}
            for words in (WORDS[:3], WORDS[3:])
        ],
        "coref_chains": [[[0, 0, 1], [1, 0, 0]]],
        "genre": None,
    },
}


@pytest.mark.parametrize("system", OUTPUTS)
def test_other_programs_records_are_told_from_their_content(tmp_path, system):
    (document,) = read_quietly(saved(tmp_path, "output", json.dumps(OUTPUTS[system])))
    assert (list(document.tokens.form), chain_texts(document)) == (WORDS, [["Ida Brandt", "She"]])
    assert not document.metadata


def test_an_indiscrim_zero_takes_a_position_and_misc_gives_no_chain_away(tmp_path):
    tokens = [
        {"id": 1.0, "text": "Vino", "head": 0, "misc": "Entity=(e1)|Gloss=came"},
        {"id": 1.1, "text": "_", "head": None, "misc": "Entity=(e2)"},
        {"id": 2.0, "text": "ayer", "head": 1, "misc": "_"},
    ]
    record = {"id": "nw/x/part_2", "sentences": [{"tokens": tokens}], "coref_chains": [[[0, 1, 1], [0, 2, 2]]]}
    (document,) = read_quietly(lines(tmp_path, record))
    assert (document.name, document.part, document.tokens.head) == ("nw/x", 2, (-1, 0))
    assert [(markable.words, markable.zeros) for markable in document.markables] == [([], (0,)), ([1], ())]
    assert (document.tokens.misc, document.zeros[0].misc) == (("Gloss=came", ""), "")


_FIRST = {
    "part_id": 0,
    "words": ["Ida", "waved"],
    "pos_tags": [25, 41],
    "parse_tree": "(TOP(S(NP (NNP Ida) )(VP (VBD waved) )))",
    "named_entities": [1, 0],
    "speaker": "Tom",
    "srl_frames": [{"verb": "waved", "frames": ["B-ARG0", "B-V"]}],
    "coref_spans": [[7, 0, 0]],
}
_SECOND = {"part_id": 0, "words": ["She", "left"], "parse_tree": None, "coref_spans": [[7, 0, 0]]}
ONTONOTES = {"document_id": "nw/x", "sentences": [_FIRST, _SECOND, _SECOND | {"part_id": 1}]}


def test_an_ontonotes_record_is_a_document_for_each_part(tmp_path):
    first, second = read_quietly(lines(tmp_path, ONTONOTES))
    assert [(part.name, part.part, chain_texts(part)) for part in (first, second)] == [
        ("nw/x", 0, [["Ida", "She"]]),
        ("nw/x", 1, [["She"]]),
    ]
    assert (first.tokens.xpos[:2], first.trees[0].brackets) == (("NNP", "VBD"), "(TOP (S (NP *) (VP *)))")
    assert [item.label for layer in first.layers.values() for item in layer] == ["PERSON", "ARG0", "V"]


def in_dialect(documents, folder, dialect):
    losses = corefio.write(documents, folder / "out.jsonl", options={"dialect": dialect})
    return json.loads((folder / "out.jsonl").read_bytes()), {loss.kind for loss in losses}


@pytest.mark.parametrize("text", ["", " \n", "😀 Ida\r\n\r\nleft\u00a0 \u200b.", "\ufeffIda\0\u2028x", "a , b ."])
def test_a_text_and_its_other_keys_come_back_as_they_were(tmp_path, text):
    line = {"id": 7, "text": text, "tokens": 3, "sentences": 1, "speakers": ["A"], "part_id": 2, "ner": [[0, 1]]}
    line |= {"document_id": None, "language": "en", "cluster_id": 4}
    assert in_dialect(read_quietly(lines(tmp_path, line)), tmp_path, "characters") == (line | {"clusters": []}, set())


def test_offsets_count_characters_whatever_stands_before_them(tmp_path):
    text = "😀😀\r\nOslo-based Ida  left. She ran."
    (document,) = read_quietly(lines(tmp_path, {"text": text, "clusters": [[[4, 8]], [[15, 18], [26, 29]]]}))
    assert chain_texts(document) == [["Oslo"], ["Ida", "She"]]
    line, losses = in_dialect(document, tmp_path, "characters")
    assert (line, losses) == ({"text": text, "clusters": [[[4, 8]], [[15, 18], [26, 29]]]}, set())


def test_quoted_mentions_settle_how_offsets_were_counted(tmp_path):
    line = {"text": "😀 Ida left", "clusters": [[[3, 6]]], "clusters_strings": [["Ida"]]}
    assert chain_texts(read_quietly(lines(tmp_path, line))[0]) == [["Ida"]]
    assert "do not give clusters_strings" in refusal(lines(tmp_path, line | {"clusters": [[[2, 4]]]}))[0][1]


def test_inclusive_ends_in_a_text_are_not_read_in_silence(tmp_path):
    with pytest.warns(corefio.CorefioWarning, match="inside a word, such as 'Ida Brand'"):
        list(corefio.read(lines(tmp_path, {"text": TEXT, "clusters": [[[0, 9], [17, 19]]]})))


def test_half_an_emoji_keeps_its_place(tmp_path):
    with pytest.warns(corefio.CorefioWarning, match="surrogate"):
        (document,) = corefio.read(lines(tmp_path, {"text": "\ud83d 😀 \\ud83d Ida", "clusters": [[[11, 14]]]}))
    assert (document.text, chain_texts(document)) == ("\ufffd 😀 \\ud83d Ida", [["Ida"]])


@pytest.mark.parametrize("turn", [[17, 25, "Tom"], {"start": 17, "end": 25, "speaker": "Tom"}])
def test_a_text_may_have_speakers_and_a_language(tmp_path, turn):
    (document,) = read_quietly(lines(tmp_path, {"id": "a_1", "text": TEXT, "speakers": [turn], "language": "en"}))
    assert (document.name, document.language, document.tokens.speaker) == ("a_1", "en", ("", "", "", "Tom", "Tom"))


def test_each_dialect_is_written_with_its_own_keys_and_ends(tmp_path):
    document = story("Ida Brandt waved / She left", [(0, 2), (3, 4)])
    assert in_dialect(document, tmp_path, "fastcoref") == (
        {"doc_key": "story_0", "tokens": WORDS, "clusters": [[[0, 1], [3, 3]]]},
        {Aspect.SENTENCES},
    )
    line, losses = in_dialect(document, tmp_path, "wl-coref")
    assert (line["sent_id"], line["span_clusters"], losses) == ([0, 0, 0, 1, 1], [[[0, 2], [3, 4]]], set())
    line, _ = in_dialect(document, tmp_path, "characters")
    assert line == {"id": "story", "text": TEXT + "\n", "clusters": [[[0, 10], [17, 20]]]}
    with pytest.raises(corefio.UsageError, match="did you mean characters"):
        in_dialect(document, tmp_path, "character")


SOURCES = {
    **{name: line for name, line in OUTPUTS.items() if name not in ("fastcoref", "fastcoref's data", "indiscrim")},
    "e2e with no speakers or name": {"clusters": [[[0, 1], [3, 3]]], "sentences": END_TO_END["sentences"]},
    "e2e with predictions alone": {"doc_key": "a", "sentences": [WORDS], "predicted_clusters": [[[0, 1], [3, 3]]]},
    "e2e with no chains": {"doc_key": "a_0", "sentences": [WORDS]},
    "word pieces": WORD_PIECES | {"ner": [[1, 3, "PER"]]},
    "wl-coref": WORD_LEVEL | {"pos": ["X"] * 5, "head": [2, 0, None, 4, None], "ner": [[0, 2, "PER"]]},
    "wl-coref, spelled otherwise": WORD_LEVEL | {"document_id": 7, "part_id": ["002"] * 5, "speaker": [None] * 5},
    "PreCo": {"id": "dev_1", "sentences": END_TO_END["sentences"], "mention_clusters": [[[0, 0, 2], [1, 0, 1]]]},
    "flat tokens": {"doc_key": "a", "tokens": WORDS, "speakers": ["Tom"] * 5, "clusters": [[[0, 1], [3, 3]]]},
    "raw text": {"source": "mail", "text": TEXT},
    "UTF-16": {"text": "😀 Ida left", "clusters": [[[3, 6]]], "clusters_strings": [["Ida"]]},
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_line_keeps_its_dialect_and_its_keys(tmp_path, source):
    text, losses = written(read_quietly(lines(tmp_path, SOURCES[source])), tmp_path, "again.jsonl")
    assert (text, losses) == (json.dumps(SOURCES[source], ensure_ascii=False) + "\n", {})


@pytest.mark.parametrize("record", [OUTPUTS["indiscrim"], ONTONOTES])
def test_a_data_set_s_records_keep_their_layout(tmp_path, record):
    documents = read_quietly(lines(tmp_path, record))
    text, losses = written(documents, tmp_path, "again.jsonl")
    assert (read_quietly(tmp_path / "again.jsonl"), losses) == (documents, {})
    assert record["sentences"][0].keys() <= json.loads(text.splitlines()[0])["sentences"][0].keys()


def test_new_chains_are_written_in_the_source_s_counting(tmp_path):
    (document,) = read_quietly(lines(tmp_path, WORD_PIECES))
    text, _ = written(document.with_chains([[(1, 2), (4, 5)]]), tmp_path, "again.jsonl")
    assert json.loads(text)["clusters"] == [[[2, 3], [8, 8]]]


def test_quotes_of_old_chains_are_not_written_beside_new_ones(tmp_path):
    (document,) = read_quietly(lines(tmp_path, OUTPUTS["Maverick"]))
    text, losses = written(document.with_chains([[(2, 3), (4, 5)]]), tmp_path, "again.jsonl")
    assert json.loads(text) == {"tokens": WORDS, "clusters_token_offsets": [[[2, 2], [4, 4]]]}
    assert Aspect.METADATA in losses


def test_chains_that_an_option_chose_are_the_ones_that_read_back(tmp_path):
    path = lines(tmp_path, END_TO_END | {"predicted_clusters": [[[2, 2], [4, 4]]]})
    written(read_quietly(path, options={"clusters": "predicted"}), tmp_path, "again.jsonl")
    assert chain_texts(read_quietly(tmp_path / "again.jsonl")[0]) == [["waved", "left"]]


def test_stored_chains_can_be_removed_before_new_ones_are_added(tmp_path):
    path = lines(tmp_path, WORD_LEVEL | {"word_clusters": [[1, 3]], "predicted_clusters": [], "genre": "nw"})
    (document,) = read_quietly(path, options={"clusters": "span_clusters"})
    assert without_stored_chains(document).metadata == {"genre": "nw"}


@pytest.mark.parametrize(
    "users_keys",
    [
        {"tokens": ["ida", "wave"]},
        {"tokens": ["Ida", "Brandt", "waved", "She", "left"]},
        {"tokens": ["w"] * 100},
        {"sentences": [[0, 16], [17, 25]]},
        {"sentences": ["Ida Brandt waved", "She left"]},
        {"sentences": [["ida"], ["she"]]},
        {"sentences": [{"tokens": [{"text": "Ida"}]}]},
        {"sentences": [{"words": ["Ida"]}]},
        {"sentences": [{"index": 0}]},
        {"document": ["report", "2021"]},
        {"templates": []},
    ],
)
@pytest.mark.parametrize("text", [TEXT, "北京大学很大它很好"])
def test_a_user_s_own_keys_do_not_replace_the_text(tmp_path, users_keys, text):
    line = {"id": "a", "text": text, **users_keys}
    (document,) = read_quietly(lines(tmp_path, line))
    assert (document.text, document.metadata) == (text, {"id": "a", **users_keys})
    resolved = document.with_chains([[(0, 1), (3, 4)]])
    output, losses = written(resolved, tmp_path, "out.jsonl")
    assert (json.loads(output).items() >= line.items(), losses) == (True, {})
    assert chain_texts(read_quietly(tmp_path / "out.jsonl")[0]) == chain_texts(resolved)


@pytest.mark.parametrize("words", [{"tokens": WORDS}, {"sentences": END_TO_END["sentences"]}])
def test_chains_that_count_words_are_read_so_beside_a_text(tmp_path, words):
    (document,) = read_quietly(lines(tmp_path, {"text": TEXT, **words, "clusters": [[[0, 1], [3, 3]]]}))
    assert chain_texts(document) == [["Ida Brandt", "She"]]


@pytest.mark.parametrize("ending", [".", ". Then"])
def test_offsets_from_javascript_are_read_and_written_in_utf_16_units(tmp_path, ending):
    line = {"text": "😀 Ida bought a boat. She painted it" + ending, "clusters": [[[3, 6], [22, 25]], [[14, 20]]]}
    with pytest.warns(corefio.CorefioWarning, match="UTF-16"):
        (document,) = corefio.read(lines(tmp_path, line))
    assert chain_texts(document) == [["Ida", "She"], ["a boat"]]
    assert json.loads(written(document, tmp_path, "again.jsonl")[0]) == line


@pytest.mark.parametrize(
    ("dialect", "key", "name"), [("e2e", "doc_key", "nw/a_0"), ("wl-coref", "document_id", "nw/a")]
)
def test_names_can_get_the_genre_that_trainers_look_up(tmp_path, dialect, key, name):
    documents = [story("Ida", name="a"), story("Ida", name="bc/b")]
    assert not corefio.write(documents, tmp_path / "out.jsonl", options={"dialect": dialect, "genre": "nw"})
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    assert (first[key], second[key][:4]) == (name, "bc/b")


def test_a_segment_does_not_keep_spans_that_count_in_the_whole_document(tmp_path):
    line = {"doc_key": "a_0", "sentences": [["Ida", "left"], ["We", "ran"]], "ner": [[0, 0, "PER"]], "topic": "x"}
    segments = list(corefio.segment(saved(tmp_path, "in.jsonl", json.dumps(line)), max_words=2))
    text, losses = written(segments, tmp_path, "out.jsonl")
    assert [json.loads(part).keys() - {"doc_key", "sentences"} for part in text.splitlines()] == [{"topic"}] * 2
    assert losses == {Aspect.METADATA: 2}
    assert json.loads(written(corefio.join(segments), tmp_path, "joined.jsonl")[0]) == line


@pytest.mark.parametrize(
    "turns", [{"speakers": [[0, 7, "Ann"], [8, 14, "Bo"]]}, {"speaker": "Ann", "speakers": [[8, 14, "Bo"]]}]
)
def test_each_segment_of_a_text_keeps_its_own_speakers(tmp_path, turns):
    path = saved(tmp_path, "in.jsonl", json.dumps({"id": "talk", "text": "I left. I ran.", **turns}))
    assert written(corefio.segment(path, max_words=3), tmp_path, "out.jsonl")[1] == {}
    assert [part.tokens.speaker for part in corefio.read(tmp_path / "out.jsonl")] == [("Ann",) * 3, ("Bo",) * 3]
