"""score, compare and agree, as a user runs them."""

import json

import pytest

import corefio
from tests.support.bracketed import bracketed

KEY = "[a Anna ] said [a she ] and [a her ] son left [b the mill ] ."
RESPONSE = "[a Anna ] said [a she ] and her [c son ] left [b the mill ] ."


@pytest.fixture(autouse=True)
def _files(tmp_path):
    for text, name in (KEY, "key.conll"), (RESPONSE, "response.jsonlines"):
        corefio.write([bracketed(text, f"d{number}") for number in range(10)], tmp_path / name)


def rows(done):
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


def test_score_prints_its_tables_and_signature(cli):
    done = cli(
        "score", "key.conll", "response.jsonlines", "--per-document", "--errors", "--bootstrap", "--no-singletons"
    )
    assert "MUC 50.00 100.00 66.67 66.67 to 66.67" in rows(done)
    assert "missing mention 0 0 10 0 0 10" in rows(done)
    assert sum(row.startswith("d9 80.00 66.67 ") for row in rows(done)) == 1
    assert rows(done)[-1].endswith("|match:exact|singletons:no|heads:recorded|samples:10000|seed:0")
    assert done.stderr == ""


def test_score_json_has_the_promised_keys_and_unrounded_fractions(cli):
    report = json.loads(cli("score", "key.conll", "response.jsonlines", "--json").stdout)
    assert list(report) == ["signature", "conll", "metrics"]
    assert list(report["metrics"]) == ["mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea", "mor", "zero"]
    assert all({"recall", "precision", "f1"} < set(counts) for counts in report["metrics"].values())
    assert report["metrics"]["muc"] == {
        "recall_numerator": 10,
        "recall_denominator": 20,
        "precision_numerator": 10,
        "precision_denominator": 10,
        "recall": 0.5,
        "precision": 1,
        "f1": 2 / 3,
    }


def test_several_jobs_give_the_same_full_report(cli):
    arguments = "score", "key.conll", "response.jsonlines", "--json", "--per-document", "--errors", "--bootstrap"
    output = cli(*arguments).stdout
    assert cli(*arguments, "--jobs", 2).stdout == output
    assert list(json.loads(output))[3:] == ["intervals", "documents", "error_summary", "errors"]


def test_a_responses_predicted_clusters_are_scored_not_the_gold_beside_them(cli, tmp_path):
    line = {"doc_key": "d", "sentences": [["a", "b", "c"]], "clusters": [[[0, 0], [1, 1]]]}
    (tmp_path / "both.jsonlines").write_text(json.dumps(line | {"predicted_clusters": [[[0, 0], [2, 2]]]}))
    assert "MUC 0.00 0.00 0.00" in rows(cli("score", "both.jsonlines", "both.jsonlines"))


def test_another_text_is_refused_in_the_name_of_its_file(cli, tmp_path):
    corefio.write(bracketed("Anna left .", "d0"), tmp_path / "other.conll")
    done = cli("score", "key.conll", "other.conll", code=1)
    assert done.stderr.startswith("other.conll: the texts of d0 differ: the key has 'said' (word 2")
    assert done.stdout == ""


def test_a_key_with_no_mentions_is_pointed_out(cli, tmp_path):
    corefio.write(bracketed("Anna left ."), tmp_path / "bare.conll")
    assert cli("score", "bare.conll", "bare.conll").stderr.startswith("bare.conll: warning: the key has no mentions")


def test_only_one_side_can_be_piped(cli):
    assert "only once" in cli("score", "-", "-", code=2, input="").stderr


def test_compare_gives_a_verdict(cli):
    done = cli("compare", "key.conll", "response.jsonlines", "key.conll")
    assert any(row.startswith("MUC 66.67 100.00 -33.33 -33.33 to -33.33 ") for row in rows(done))
    assert "B is ahead" in done.stdout
    assert "significant in both tests" in done.stdout


def test_compare_json(cli):
    report = json.loads(cli("compare", "key.conll", "key.conll", "key.conll", "--json").stdout)
    interval = {"low": 0, "high": 0}
    assert report["conll"] == {
        "a": 1,
        "b": 1,
        "difference": 0,
        "interval": interval,
        "p_bootstrap": 1,
        "p_randomisation": 1,
    }


def test_agree_has_a_column_for_each_two_annotations(cli):
    sources = "key.conll", "response.jsonlines", "key.conll"
    assert "MUC F1 66.67 100.00 66.67" in rows(cli("agree", *sources))
    report = json.loads(cli("agree", *sources, "--json").stdout)
    assert list(report) == ["signature", "documents", "alpha", "pairs"]
    assert report["pairs"][1]["alpha"] == 1 > report["alpha"]
