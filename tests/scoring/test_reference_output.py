"""The stand-in for scorer.pl."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import corefio
from corefio import CorefioError, UsageError
from corefio.scoring.reference_output import reference_lines
from tests.support.bracketed import of_clusters

pytestmark = pytest.mark.filterwarnings("ignore::corefio.CorefioWarning")

FIGURE = r"\([0-9.]+ / [0-9.]+\) ([0-9.]+)%"
SCORE_LINE = rf"Coreference: Recall: {FIGURE}\tPrecision: {FIGURE}\tF1: ([0-9.]+)%"


def chain(length, name="story"):
    return of_clusters([[(at, at + 1) for at in range(length)]], name, length=101)


@pytest.mark.parametrize("case", ["TC-A-4", "TC-B-1", "TC-N-3"])
@pytest.mark.parametrize("arguments", ["all", "all.none", "muc", "muc.none"])
def test_the_output_is_the_reference_scorers_but_for_its_path(shared, case, arguments):
    root = shared / "scoring/reference"
    metric, _, name = arguments.partition(".")
    sides = corefio.read(root / f"{case[:4]}.key"), corefio.read(root / f"{case}.response")
    version, *lines = reference_lines(metric, *sides, name or None)
    assert version.startswith("version: 8.01 ")
    assert lines == (root / f"stdout/{case}.{arguments}.txt").read_text().splitlines()[1:]


def test_percentages_are_cut_in_floating_point():
    lines = reference_lines("muc", [chain(101)], [chain(58)], "none")
    assert lines[-2] == "Coreference: Recall: (57 / 100) 56.99%\tPrecision: (57 / 57) 100%\tF1: 72.61%"


def test_a_name_selects_one_document():
    key, response = [chain(3, "a"), chain(3, "b")], [chain(3, "a"), chain(2, "b")]
    lines = reference_lines("muc", key, response, "(b); part 000")
    assert re.fullmatch(SCORE_LINE, lines[-2]).groups() == ("50", "100", "66.66")
    with pytest.raises(CorefioError, match="no document 'c'"):
        reference_lines("muc", key, response, "c")


def test_blanc_has_a_line_for_each_half():
    key, response = of_clusters([[(0, 1), (1, 2)], [(2, 3)]]), of_clusters([[(0, 1), (1, 2), (2, 3)]])
    assert reference_lines("blanc", [key], [response], "none")[-6::2] == [
        "Coreference links: Recall: (1 / 1) 100%\tPrecision: (1 / 3) 33.33%\tF1: 50%",
        "Non-coreference links: Recall: (0 / 2) 0%\tPrecision: (0 / 0) 0%\tF1: 0%",
        "BLANC: Recall: (0.5 / 1) 50%\tPrecision: (0.166666666666667 / 1) 16.66%\tF1: 25%",
    ]


def test_an_unknown_metric_is_wrong_usage():
    with pytest.raises(UsageError, match="choose from muc"):
        reference_lines("lea", [], [], None)


def test_a_training_script_finds_its_line_in_the_commands_output(tmp_path):
    corefio.write(chain(5), tmp_path / "key.conll")
    corefio.write(chain(2), tmp_path / "response.conll")
    command = [Path(sys.executable).with_name("corefio-scorer"), "muc", "key.conll", "response.conll", "none"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert re.search(SCORE_LINE, done.stdout).groups() == ("25", "100", "40")
    assert done.stderr == ""
