"""A stored model answers as it did in the release that wrote it.

The answers were recorded with 25cf996. They hold the ranker's odds, since it hashes its features' names and counts on
their order: a reworded feature changes a stored model without any error.
"""

import json

import pytest

import corefio

MODELS = ["copa-1", "cotraining-1", "pairwise-1", "relaxation-1", "ranker-1", "shipped"]


def answers(fixtures, name, mentions):
    model = None if name == "shipped" else fixtures / f"models/{name}.model"
    resolver = corefio.load_resolver(model=model)
    documents = list(corefio.read(fixtures / "models/texts.json"))
    chains = [
        [[list(document.bounds(each)) for each in document.members(chain)] for chain in document.chains]
        for document in corefio.resolve(documents, resolver, mentions=mentions)
    ]
    explained = corefio.explain(documents, resolver, mentions=mentions) if name in ("ranker-1", "shipped") else ()
    return {"chains": chains, "odds": [link.why.split(";")[0] for each in explained for link in each.links]}


@pytest.mark.filterwarnings("ignore::corefio.CorefioWarning")
@pytest.mark.parametrize("mentions", ["gold", "predicted"])
@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_gives_its_recorded_answers(fixtures, name, mentions):
    recorded = json.loads((fixtures / "models/answers.json").read_text(encoding="utf-8"))
    assert answers(fixtures, name, mentions) == recorded[f"{name} {mentions}"]


def test_the_shipped_model_keeps_its_accuracy(corpora):
    key = list(corefio.read(corpora / "ontogum/conllu/dev"))
    # The release scored 67.0.
    assert corefio.score(key, corefio.resolve(key), singletons=False).conll >= 0.669
