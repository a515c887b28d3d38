"""stats --detail, the table of mentions, and split."""

import csv
import json
from collections import Counter

import pytest

import corefio
from corefio import Document, Markable, Span, Tokens, UsageError, Zero
from tests.support.bracketed import bracketed

STORY = "[a Anna ] left [b the old mill ] . [a She ] sold [b it ] . [c Years ] passed . [a She ] wept"
SHARES = {"train": 8, "dev": 1, "test": 1}


def named(names):
    return [bracketed(STORY, name) for name in names]


def names(parts):
    return {part: sorted(document.full_name for document in documents) for part, documents in parts.items()}


def test_detail_gives_lengths_distances_and_forms_by_group(cli, tmp_path):
    corefio.write([*named(["x_1", "x_2"]), bracketed("[a Rain ] fell", "y_1")], tmp_path / "corpus.conll")
    report = json.loads(cli("stats", "corpus.conll", "--detail", "--by", "(.)_", "--json", "--plot", "p.svg").stdout)
    detail = report["groups"]["x"]["detail"]
    assert detail["chain_length"]["counts"] == {"1": 2, "2": 2, "3": 2}
    assert detail["mention_length"]["mean"] == 8 / 6
    assert detail["distance_sentences"]["counts"] == {"1": 4, "2": 2}
    assert detail["distance_words"]["counts"] == {"6": 4, "7": 2}
    assert (detail["forms"]["pronoun"], report["detail"]["chain_length"]["bins"]["1"], report["documents"]) == (6, 3, 3)
    assert (tmp_path / "p.svg").read_text().count("legend_1") == 1
    table = cli("stats", "corpus.conll", "--detail", "--by", "(.)_", "--table", "csv").stdout.splitlines()
    assert {"what,x,y,all", "form: pronoun (%),50.0,0.0,46.2", "words since the previous mention: max,7,,7"} < set(
        table
    )


def test_a_report_with_no_detail_has_nothing_to_plot(tmp_path):
    with pytest.raises(UsageError, match="detail=True"):
        corefio.corpus_report(named(["x"])).plot(tmp_path / "p.svg")


def test_a_mentions_row_has_its_chain_place_head_form_and_context():
    row = corefio.mention_table(bracketed(STORY)).query("text == 'it'").iloc[0]
    assert row[["chain_length", "form", "head", "sentence", "start", "end"]].tolist() == [2, "pronoun", "it", 1, 8, 9]
    assert row[["before", "after"]].tolist() == ["Anna left the old mill . She sold", ". Years passed . She wept"]


def test_gaps_zeros_and_characters_are_in_the_rows():
    text = "Ana  vino y comió"
    tokens = Tokens.from_text(text, [(0, 3), (5, 9), (10, 11), (12, 17)])
    mentions = [Markable("", (Span(1, 2), Span(3, 4)), head=3), Markable("", (), zeros=(0,))]
    document = Document(name="d", text=text, tokens=tokens, zeros=[Zero(3, 0)]).with_chains([mentions])
    table = corefio.mention_table(document)
    assert table[["text", "head", "gaps"]].to_numpy().tolist() == [["vino … comió", "comió", 1], ["∅", "", 0]]
    assert (table.start_char[0], table.end_char[0], table.form[1]) == (5, 17, "zero")


def test_csv_has_the_tables_columns_with_every_documents_attributes_and_no_formulas(tmp_path):
    second = bracketed("-1 [a =SUM(A1) ] +x", "@d")
    second = second.replace(markables=[second.markables[0].replace(attributes={"=type": 'a,"b"\nc', "form": "np"})])
    documents = [bracketed(STORY), second]
    corefio.write(documents, tmp_path / "mentions.csv")
    with (tmp_path / "mentions.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    table = corefio.mention_table(documents)
    assert [name.lstrip("'") for name in rows[0]] == list(table.columns)
    cells = [rows[-1][name] for name in ("document", "before", "text", "after", "'=type", "attribute_form")]
    assert cells == ["'@d", "'-1", "'=SUM(A1)", "'+x", 'a,"b"\nc', "np"]
    assert (len(rows), table.text.iloc[-1]) == (7, "=SUM(A1)")


def test_a_split_is_a_partition_that_the_seed_fixes_in_any_order():
    documents = named(f"d{number:02}" for number in range(20))
    parts = names(corefio.split(documents, SHARES, seed=1))
    assert [len(part) for part in parts.values()] == [16, 2, 2]
    assert sorted(name for part in parts.values() for name in part) == [document.name for document in documents]
    assert parts == names(corefio.split(documents[::-1], SHARES, seed=1)) != names(corefio.split(documents, SHARES))


@pytest.mark.parametrize("seed", range(5))
def test_each_group_keeps_its_share_and_small_groups_add_up_to_theirs(seed):
    sizes = {"big": 20, **dict.fromkeys("abcdefghijklmno", 2)}
    documents = named(f"{group}_{number}" for group, size in sizes.items() for number in range(size))
    parts = corefio.split(documents, SHARES, seed=seed, by="(.+)_")
    assert [len(part) for part in parts.values()] == [40, 5, 5]
    assert [Counter(document.name[:3] for document in part)["big"] for part in parts.values()] == [16, 2, 2]


def test_the_parts_of_a_text_stay_together_and_an_empty_part_is_refused():
    documents = [bracketed(STORY, "novel", part=part) for part in range(9)]
    with pytest.raises(corefio.CorefioError, match=r"too few texts \(1\) for dev"):
        corefio.split(documents, SHARES)


@pytest.mark.parametrize("share", [0, -1, float("nan")])
def test_a_share_is_above_zero(share):
    with pytest.raises(UsageError, match="share above 0"):
        corefio.split([], {"train": share})


def test_split_writes_the_inputs_format_and_harms_nothing(cli, tmp_path):
    corefio.write(named("abcd"), tmp_path / "train.conll")
    assert "replace this input" in cli("split", "train.conll", "-o", ".", "--parts", "train=3,test=1", code=1).stderr
    cli("split", "train.conll", "-o", "out", "--parts", "a=0.75,b=0.25")
    assert [len(list(corefio.read(tmp_path / f"out/{part}.conll"))) for part in "ab"] == [3, 1]
    cli("split", "train.conll", "-o", "out", "--parts", "a=1,b=1", "--to", "brat")
    assert len(list(corefio.read(tmp_path / "out/b"))) == 2
    assert (
        "in two parts" in cli("split", "train.conll", "-o", "out", "--parts", "a=1,b=1", "--to", "brat", code=1).stderr
    )
    assert "cannot name a file" in cli("split", "train.conll", "-o", "out", "--parts", "../a=1", code=2).stderr
