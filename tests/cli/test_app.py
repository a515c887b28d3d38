import re
import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

import corefio
from corefio.cli.app import COMMANDS, application


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(command):
    shown = CliRunner().invoke(application([command]), [command, "--help"]).output
    assert re.search(rf"Examples?:\s+corefio {command}\b", shown), shown


def test_the_version_is_that_of_the_package(cli):
    assert cli("--version").stdout == f"corefio {version('corefio')}\n"


def test_the_shell_completes_commands_and_options(monkeypatch):
    def completions(*words):
        monkeypatch.setenv("_COREFIO_COMPLETE", "complete_bash")
        monkeypatch.setenv("COMP_WORDS", " ".join(["corefio", *words]))
        monkeypatch.setenv("COMP_CWORD", str(len(words)))
        code = "import sys; from corefio.cli.app import main; sys.argv = ['corefio']; main()"
        return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()

    assert (completions("conv"), completions("convert", "--str")) == (["convert"], ["--strict"])


def test_the_demo_converts_resolves_and_scores(cli, tmp_path):
    assert "CoNLL" in cli("demo", "-o", "kept").stdout
    key = list(corefio.read(tmp_path / "kept/sample.sgml"))
    for name in ("sample.mrg", "sample.conll", "mmax"):
        assert corefio.score(key, corefio.read(tmp_path / "kept" / name)).conll == 1
    assert corefio.score(key, corefio.read(tmp_path / "kept/response.conllu")).conll > 0.5


def test_the_demo_replaces_no_file_of_the_user(cli, tmp_path):
    (tmp_path / "sample.conll").write_text("mine")
    assert "would replace this file" in cli("demo", "-o", ".", code=1).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("sample.conll", "mine")]
