import os
import subprocess
import sys

import pytest

import corefio
from tests.support.reading import chain_texts, saved, story, tabbed

STORY = story("Ida saw her boat", [(0, 1), (2, 3)], [(2, 4)], language="en")
MIXED = "".join(
    f"#begin document ({name});\n0\tIda\t{first}\n1\ther\t(0)\n#end document\n"
    for name, first in [("a", "(0)"), ("b", "(0"), ("c", "(0)"), ("d", "7)")]
)


@pytest.fixture(autouse=True)
def sources(tmp_path):
    corefio.write(STORY, tmp_path / "story.json")
    saved(tmp_path, "mixed.conll", MIXED)


def test_losses_go_to_stderr_with_a_count_and_an_example(cli, tmp_path):
    done = cli("convert", "story.json", "-o", "story.conll")
    assert (done.stdout, "  language: 1, such as 'en' in story\n" in done.stderr) == ("", True)
    assert chain_texts(next(corefio.read(tmp_path / "story.conll"))) == [["Ida", "her"], ["her boat"]]


def test_strict_lists_the_losses_and_writes_nothing(cli, tmp_path):
    assert "language: 1" in cli("convert", "story.json", "-o", "story.conll", "--strict", code=1).stderr
    assert not (tmp_path / "story.conll").exists()


def test_bad_input_is_one_line_with_its_place(cli, tmp_path):
    (line,) = cli("convert", "mixed.conll", "-o", "out.json", code=1).stderr.splitlines()
    assert (line.startswith("mixed.conll:6: "), "; " in line, (tmp_path / "out.json").exists()) == (True, True, False)


def test_skip_invalid_converts_the_sound_documents_and_counts_the_others(cli, tmp_path):
    errors = cli("convert", "mixed.conll", "-o", "out.json", "--skip-invalid").stderr
    assert [document.name for document in corefio.read(tmp_path / "out.json")] == ["a", "c"]
    assert all(part in errors for part in ("mixed.conll:6: ", "mixed.conll:14: ", "Left out 2 invalid documents"))


def test_documents_language_singletons_and_a_file_for_each(cli, tmp_path):
    corefio.write([STORY.replace(name=name) for name in "abc"], tmp_path / "all.json")
    saved(tmp_path, "names.txt", "\ufeffc \r\n\r\na\r\n")
    options = ["--documents", "names.txt", "--language", "de", "--no-singletons"]
    cli("convert", "all.json", "-o", "each/", "--to", "conllu", *options)
    assert sorted(path.name for path in (tmp_path / "each").iterdir()) == ["a.conllu", "c.conllu"]
    assert [(document.language, chain_texts(document)) for document in corefio.read(tmp_path / "each")] == [
        ("de", [["Ida", "her"]])
    ] * 2


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["-o", "out"], "add --to"),
        (["-o", "-", "--to", "mmax"], "a folder"),
        (["-o", "a.json", "-j", "0"], "1 or more"),
    ],
)
def test_wrong_usage_exits_with_2(cli, arguments, remedy):
    assert remedy in cli("convert", "story.json", *arguments, code=2).stderr


def test_a_pipe_carries_documents_and_nothing_else(cli, tmp_path):
    conllu = cli("convert", "-", "-o", "-", "--to", "conllu", input=(tmp_path / "story.json").read_text())
    assert (conllu.stdout.startswith("# newdoc id = story\n"), conllu.stderr) == (True, "")
    assert "\x1b" not in cli("stats", "-", input=conllu.stdout).stdout


@pytest.mark.parametrize("command", [["convert", "story.json", "-o", "-", "--to", "json"], ["formats"]])
def test_a_closed_pipe_ends_quietly(tmp_path, command):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-m", "corefio", *command], cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE, check=False
    )
    os.close(writing)
    assert done.stderr == b""


def test_converting_imports_nothing_heavy(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "corefio", "convert", "story.json", "-o", "story.conllu"]
    imports = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    names = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert names & {"pydantic", "numpy", "scipy", "sklearn"} == {"pydantic"}
    assert "corefio.language.tokenizer" not in names


PARSED = tabbed("""
    # newdoc id = z
    # global.Entity = eid-etype
    # sent_id = z-1
    # text = The cook left
    # note = SECRET
    1 The the DET _ _ 2 det 2:det Entity=(e1-SECRET
    2 cook cook NOUN _ _ 3 nsubj 3:SECRET Entity=e1)
    3 left leave VERB _ _ 0 root 0:root Antecedent=SECRET
""")


def test_a_blind_copy_keeps_the_parse_and_sentence_ids_and_nothing_that_tells_the_chains(cli, tmp_path):
    saved(tmp_path, "key.conllu", PARSED)
    text = cli("convert", "key.conllu", "--no-chains", "-o", "-", "--to", "json").stdout
    (blind,) = corefio.read(saved(tmp_path, "blind.json", text))
    assert ("SECRET" in text, blind.markables, blind.tokens.head) == (False, (), (1, 2, -1))
    assert blind.sentences[0].comments == ("# sent_id = z-1", "# text = The cook left")


def test_missing_heads_are_warned_of_and_recorded_on_request(cli, tmp_path):
    saved(tmp_path, "key.conllu", PARSED)
    assert "--heads syntax" in cli("convert", "key.conllu", "-o", "out.conllu").stderr
    corefio.write(story("The cook left", [(0, 2)], name="z"), tmp_path / "response.jsonlines")
    done = cli("merge", "response.jsonlines", "key.conllu", "-o", "out.conllu", "--heads", "syntax")
    (merged,) = corefio.read(tmp_path / "out.conllu")
    assert (merged.markables[0].head, "--heads" in done.stderr) == (1, False)
    done = cli("convert", "story.json", "key.conllu", "-o", "out.conllu", "--heads", "syntax")
    assert "1 document has no parse" in done.stderr
    assert [document.markables[0].head for document in corefio.read(tmp_path / "out.conllu")] == [None, 1]


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdin")
def test_the_list_of_documents_may_be_a_pipe(cli):
    done = cli("convert", "story.json", "-o", "-", "--to", "text", "--documents", "/dev/stdin", input="sto*\n")
    assert done.stdout == "Ida saw her boat\n"


def test_a_pattern_selects_documents_with_no_list(cli, tmp_path):
    corefio.write([story(name, name=name) for name in ("news_1", "tale_1", "news_2")], tmp_path / "all.json")
    cli("convert", "all.json", "-o", "some.json", "--documents", "news_*")
    assert [document.name for document in corefio.read(tmp_path / "some.json")] == ["news_1", "news_2"]
    assert "none of the selected" in cli("stats", "all.json", "--documents", "poem_*", code=1).stderr
    cli("convert", "all.json", "-o", "one.json", "--documents", "tale_1")
    assert [document.name for document in corefio.read(tmp_path / "one.json")] == ["tale_1"]


def test_a_legacy_console_encoding_stops_nothing(cli, tmp_path, monkeypatch):
    corefio.write(story("Ida", name="Ида"), tmp_path / "a.json")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "Ида" in cli("stats", "a.json", "--per-document").stdout


@pytest.mark.parametrize(("error", "cause"), [("MemoryError", "memory"), ("OSError(28, 'Full')", "(Full); free")])
def test_what_the_system_refuses_is_one_line(error, cause):
    code = f"from corefio.cli.running import run\ndef fail(): raise {error}\nrun(fail)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (1, 1, True)


def test_an_input_in_which_no_document_is_found_is_not_emptied(cli, tmp_path):
    path = saved(tmp_path, "notes.conll", "# My notes\n")
    assert "no document was found in it" in cli("convert", "notes.conll", "-o", "notes.conll", code=1).stderr
    assert path.read_text() == "# My notes\n"


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
@pytest.mark.parametrize(
    "command", ["adjudicate story.json story.json story.json --to conll -o loop", "view loop -o view.html"]
)
def test_a_loop_of_links_is_a_plain_error(cli, tmp_path, command):
    (tmp_path / "loop").symlink_to("loop")
    assert cli(*command.split(), code=1).stderr.startswith("loop: ")
