import json

import pytest

import corefio
from corefio import UsageError
from corefio.model import connected_groups


def test_train_then_explain_then_resolve(command):
    report = json.loads(command("train pairwise sample.conllu -o my.model --mentions gold --set min-leaf=3 --json"))
    assert (report["facts"]["documents"], report["settings"]["min_leaf"]) == (3, 3)
    rules = command("explain my.model").splitlines()
    assert len(rules) == report["facts"]["leaves"] > 1

    explained = json.loads(command("explain my.model sample.conllu --mentions gold --json"))["documents"]
    command("resolve sample.conllu -o out.json --model my.model --mentions gold")
    for explanation, response in zip(explained, corefio.read("out.json"), strict=True):
        links = explanation["links"]
        assert links and all(any(rule.endswith(link["why"]) for rule in rules) for link in links)
        ends = [[(link[end]["start"], link[end]["end"]) for end in ("anaphor", "antecedent")] for link in links]
        groups = connected_groups(sorted({end for both in ends for end in both}), ends)
        chains = [[response.bounds(each) for each in response.members(chain)] for chain in response.chains]
        assert set(map(frozenset, groups)) == set(map(frozenset, chains))


def test_explain_names_the_rule_of_the_sieve(command):
    lines = command("explain sieve sample.conllu").splitlines()
    place = next(place for place, line in enumerate(lines) if line.startswith('"Ms. Brandt" (sentence 5'))
    assert '-> "Ida Brandt" (sentence 3' in lines[place] and lines[place + 1].strip() == "alias"


def test_resolvers_lists_them_with_their_settings(command):
    training = {each["name"]: each["training"] for each in json.loads(command("resolvers --json"))}
    assert training.items() >= {"sieve": "none", "pairwise": "needed", "ranker": "bundled"}.items()
    assert {"sampling=all", "preset=soon"} <= set(command("resolvers pairwise").split())


@pytest.mark.parametrize(
    ("options", "message"),
    [("-o -", "one zip file"), ("-o m --plot curve.bmp", "kind of picture"), ("-o m --set filters=odd", "nested")],
)
def test_train_refuses_before_it_reads(command, options, message):
    with pytest.raises(UsageError, match=message):
        command(f"train pairwise no-such-corpus {options}")


def test_a_failure_midway_is_one_line_and_harms_no_file(command, save, cli, tmp_path):
    save("out.conllu", "precious")
    save(
        "mine.py",
        """
        from corefio.sdk import Resolver

        class Mine(Resolver):
            def resolve(self, document, mentions):
                return {"ferry": []}[document.name]
        """,
    )
    done = cli("resolve", "sample.conllu", "-o", "out.conllu", "--resolver", "mine.py:Mine", code=1)
    assert done.stderr == "mine.py:5: KeyError while resolving bakery: 'bakery'; correct the resolver's code\n"
    assert (tmp_path / "out.conllu").read_text() == "precious"
