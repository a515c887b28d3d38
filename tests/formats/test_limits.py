"""Input past a limit is refused before it fills the memory, and the cost of reading grows in line with the input."""

import json

import pytest

import corefio
from corefio.formats.toolkit import Source
from tests.support.reading import read_quietly, refusal, saved

LINE = {"doc_key": "a", "sentences": [["Ida", "left", "."]], "clusters": [], "note": "\U0001f600 " * 5000}


@pytest.fixture
def small_limit(monkeypatch):
    for module in ("toolkit.source", "toolkit.json_objects"):
        monkeypatch.setattr(f"corefio.formats.{module}.MAX_DOCUMENT_CHARACTERS", 300_000)


def test_an_array_on_one_line_may_be_longer_than_a_document(tmp_path, small_limit):
    path = saved(tmp_path, "array.json", json.dumps([LINE] * 20))
    assert path.stat().st_size > 1_000_000
    assert len(read_quietly(path)) == 20


def test_one_item_of_an_array_may_not(tmp_path, small_limit):
    path = saved(tmp_path, "array.json", json.dumps([LINE, LINE | {"note": "x" * 900_000}]))
    assert refusal(path) == [(1, "a document is longer than the limit of 300,000 characters")]


@pytest.mark.parametrize(
    ("limit", "name", "text"),
    [
        ("MAX_TEXT_CHARACTERS", "a.txt", "Ida left."),
        ("MAX_TEXT_CHARACTERS", "a.jsonl", '{"text": "Ida left."}'),
        ("MAX_WORDS", "a.txt", "Ida left."),
        ("MAX_WORDS", "a.jsonl", '{"sentences": [["Ida", "left", "."]]}'),
    ],
)
def test_a_long_text_is_refused_with_its_file_and_line(tmp_path, monkeypatch, limit, name, text):
    monkeypatch.setattr(f"corefio.language.limits.{limit}", 2)
    with pytest.raises(corefio.CorefioError, match=f"{name}:1: .* the limit of 2"):
        list(corefio.read(saved(tmp_path, name, text)))


@pytest.mark.parametrize("use_dictionary", [False, True])
def test_a_long_parquet_row_is_refused(tmp_path, monkeypatch, use_dictionary):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pa.table({"text": ["a" * 5000] * 16}), tmp_path / "a.parquet", use_dictionary=use_dictionary)
    monkeypatch.setattr("corefio.formats.parquet.reader.MAX_DOCUMENT_CHARACTERS", 4000)
    assert refusal(tmp_path / "a.parquet") == [(1, "a row is longer than the limit of 4,000 bytes")]


def test_each_file_of_a_muc4_folder_is_opened_a_fixed_number_of_times(tmp_path, monkeypatch):
    opened = []
    open_file = Source._open
    monkeypatch.setattr(Source, "_open", lambda source: opened.append(source) or open_file(source))

    def openings(count):
        (folder := tmp_path / str(count)).mkdir()
        for name in (f"DEV-MUC3-{number:04}" for number in range(count)):
            saved(folder, f"text-{name}", f"{name} (NOSC)\n\nIT RAINED.\n")
            saved(folder, f"key-{name}", f"0.  MESSAGE: ID  {name}\n1.  MESSAGE: TEMPLATE  *\n")
        opened.clear()
        assert len(read_quietly(folder)) == count
        return len(opened)

    assert openings(20) == 10 * openings(2)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.conll", "#begin document a\n0\tIda\t(1\n1\tleft\t-\n2\t.\t-\n#end document\n"),
        ("a.txt", "Ida|[e1 left .\n"),
    ],
)
def test_too_many_words_are_refused_before_the_brackets_are_parsed(tmp_path, monkeypatch, name, text):
    monkeypatch.setattr("corefio.language.limits.MAX_WORDS", 2)
    assert refusal(saved(tmp_path, name, text)) == [(1, "the document has more words than the limit of 2")]
