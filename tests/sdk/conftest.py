import sys
import textwrap
from importlib.resources import files

import pytest

import corefio
from corefio.cli.app import application
from tests.support.parsed import sample_documents


@pytest.fixture(scope="session")
def sample():
    return sample_documents()


@pytest.fixture(scope="session")
def pairwise(sample):
    return corefio.train("pairwise", sample, settings={"min_leaf": 2}, mentions="gold")


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes a user's file into an empty working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")

    return write


@pytest.fixture
def command(save, capsys):
    """Runs a command in this process, beside sample.conllu, and gives what it printed."""
    save("sample.conllu", (files("corefio.sample") / "sample.conllu").read_text("utf-8"))

    def run(line):
        application(line.split()[:1])(line.split(), standalone_mode=False)
        return capsys.readouterr().out

    return run
