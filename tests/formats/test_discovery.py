import gzip

import pytest

import corefio
from tests.support.reading import chain_texts, read_quietly, refusal, saved, story
from tests.support.round_trip import READ_AND_WRITTEN

STORY = story("Zoë fired her kiln . / It cracked .", [(0, 1), (2, 3)], [(2, 4), (5, 6)])
CHAINS = [["Zoë", "her"], ["her kiln", "It"]]
IN_ONE_FILE = [format for format in READ_AND_WRITTEN if format not in ("brat", "mmax", "text")]


def names(documents):
    return [document.full_name for document in documents]


@pytest.mark.parametrize("format", IN_ONE_FILE)
def test_content_tells_the_format_whatever_the_name(tmp_path, format):
    for name in ("data", "data.txt", "DATA.CONLL"):
        corefio.write(STORY, tmp_path / name, format)
        assert list(map(chain_texts, read_quietly(tmp_path / name))) == [CHAINS]


@pytest.mark.parametrize("format", IN_ONE_FILE)
def test_a_file_saved_on_windows_or_gzipped_reads_the_same(tmp_path, format):
    corefio.write(STORY, tmp_path / "clean", format)
    text = (tmp_path / "clean").read_text(encoding="utf-8")
    windows = saved(tmp_path, "windows", "\ufeff" + text.replace("\n", "\r\n"))
    corefio.write(STORY, tmp_path / "packed.gz", format)
    assert gzip.decompress((tmp_path / "packed.gz").read_bytes()).decode() == text
    assert read_quietly(windows) == read_quietly(tmp_path / "packed.gz") == read_quietly(tmp_path / "clean")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    path = tmp_path / "story.conll"
    corefio.write(STORY, path)
    path.write_bytes(path.read_text(encoding="utf-8").encode(encoding))
    with pytest.raises(corefio.CorefioError, match=r"story.conll:\d: .*--encoding"):
        read_quietly(path)
    assert chain_texts(read_quietly(path, encoding=encoding)[0]) == CHAINS


def test_damaged_gzip_is_refused(tmp_path):
    corefio.write(STORY, tmp_path / "story.conll.gz")
    (tmp_path / "story.conll.gz").write_bytes((tmp_path / "story.conll.gz").read_bytes()[:-9])
    assert "gzip data is damaged" in refusal(tmp_path / "story.conll.gz")[0][1]


def test_a_folder_is_searched_in_sorted_order_and_what_is_passed_over_is_counted(tmp_path):
    for name in ("b.conllu", "a/z.sgml", "c.json", ".hidden/d.json"):
        corefio.write(STORY.replace(name=name[0]), tmp_path / name)
    saved(tmp_path, "README.txt", "Three stories.")
    saved(tmp_path, "c.json.bak", (tmp_path / "c.json").read_text(encoding="utf-8"))
    with pytest.warns(corefio.CorefioWarning, match="passed over 2 of its files, such as README.txt"):
        assert names(corefio.read(tmp_path)) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("full", "lesser", "format"), [("x.v4_gold_conll", "x.v4_gold_skel", "conll"), ("x.coref", "x.parse", "ptb")]
)
def test_ontonotes_gives_a_document_once_though_it_has_it_in_two_files(tmp_path, full, lesser, format):
    corefio.write(STORY.replace(name="lesser"), tmp_path / lesser, format)
    assert names(read_quietly(tmp_path)) == ["lesser"]
    corefio.write(STORY, tmp_path / full)
    with pytest.warns(corefio.CorefioWarning, match=f"passed over 1 of its files, such as {lesser}"):
        assert names(corefio.read(tmp_path)) == ["story"]


def test_files_that_differ_only_in_suffix_are_not_counted_twice_in_silence(tmp_path):
    for name in ("ca.train", "ca.test"):
        corefio.write(STORY, tmp_path / name, "conll")
    assert len(read_quietly(tmp_path)) == 2
    for name in ("x.v4_gold_conll", "x.v4_auto_conll"):
        corefio.write(STORY, tmp_path / name)
    with pytest.warns(corefio.CorefioWarning, match="both x.v4_auto_conll and x.v4_gold_conll are read"):
        assert len(list(corefio.read(tmp_path))) == 4


def test_trees_inside_a_doc_are_not_taken_for_muc(tmp_path):
    text = "<DOC>\n<DOCID>X1</DOCID>\n<S ID=1>\n( (IP (NP (NR 上海)) (VP (VV 开发))) )\n</S>\n</DOC>\n"
    assert read_quietly(saved(tmp_path, "chtb_0001.nw", text))[0].tokens.form == ("上海", "开发")


def test_plain_text_is_read_when_there_is_nothing_else(tmp_path):
    saved(tmp_path, "note.txt", "It cracked.")
    assert [each.tokens.form for each in read_quietly(tmp_path)] == [("It", "cracked", ".")]


def test_nothing_to_read_is_never_a_quiet_success(tmp_path):
    assert "no file of a known format" in refusal(tmp_path)[0][1]
    assert "no such file" in refusal(tmp_path / "absent.conll")[0][1]
    with pytest.warns(corefio.CorefioWarning, match="holds no document"):
        assert list(corefio.read(saved(tmp_path, "empty.conll", ""))) == []


def test_documents_are_selected_by_name_and_the_missing_ones_named(tmp_path):
    corefio.write([STORY, STORY.replace(part=1), STORY.replace(name="other")], tmp_path / "all.conll")
    assert names(read_quietly(tmp_path, documents=["story"])) == ["story", "story_1"]
    with pytest.warns(corefio.CorefioWarning, match="not found: absent"):
        assert names(corefio.read(tmp_path, documents=["story_1", "absent"])) == ["story_1"]


def test_reading_streams(tmp_path):
    corefio.write(STORY, tmp_path / "story.conll")
    path = saved(
        tmp_path,
        "story.conll",
        (tmp_path / "story.conll").read_text("utf-8") + "#begin document (b)\n0 a (1\n#end document",
    )
    documents = corefio.read(path)
    assert chain_texts(next(documents)) == CHAINS
    with pytest.raises(corefio.CorefioError):
        next(documents)


def test_an_unknown_format_is_answered_with_the_known_ones(tmp_path):
    with pytest.raises(corefio.UsageError, match=r"did you mean conllu\? choose from conll, "):
        corefio.write(STORY, tmp_path / "story", "conll-u")
