"""The models in the package, on the real encoders."""

from importlib.resources import files

import pytest

import corefio
from tests.support.bracketed import bracketed
from tests.support.reading import chain_texts


@pytest.mark.parametrize("name", ["english", "multilingual"])
def test_a_model_is_under_15_megabytes(name):
    assert len(files("corefio_resolvers.neural").joinpath(f"models/{name}.model").read_bytes()) < 15_000_000


@pytest.mark.parametrize(
    ("language", "text", "scheme"),
    [
        ("fr", "", "frlitbank"),
        ("de-AT", "", "gerdracor"),
        ("es", "", "gum"),
        (None, "Он сказал , что она не придёт , и мы пошли в дом .", "rucor"),
        (None, "Elle a vendu la maison de son père , et il ne le sait pas .", "frlitbank"),
        (None, "Kissa istui matolla ja katseli ulos ikkunasta .", "gum"),
    ],
)
def test_multilingual_picks_a_scheme_by_language(language, text, scheme):
    model = corefio.load_resolver("neural", "multilingual").model
    assert model.schemes[model.scheme_for(bracketed(text, language=language))].name == scheme


def test_english(extra):
    """One test, so that one process loads the encoder."""
    key = list(corefio.read(files("corefio.sample") / "sample.conllu"))
    assert corefio.score(key, corefio.resolve(key, "neural"), singletons=False).conll > 0.75

    short = corefio.predict(
        ["Maren bought a kite. She flew it.", "", "Harlow Co grew fast. The company hired ten cooks."]
    )
    assert [each.strings for each in short] == [
        [["Maren", "She"], ["a kite", "it"]],
        [],
        [["Harlow Co", "The company"]],
    ]

    with_singletons = corefio.predict("Maren bought a kite in Oslo. She flew it.", settings={"scheme": "gum"})
    assert ["Oslo"] in with_singletons.strings

    turns = corefio.predict("I sold my boat.\nI kept my car.", speakers=["Ida", "Tom"])
    assert turns.clusters == [[(0, 1), (7, 9)], [(16, 17), (23, 25)]]


def test_multilingual(extra):
    chains = chain_texts(corefio.predict("Marie a quitté l'école. Elle est partie avec son frère.").document)
    assert ["Marie", "Elle", "son"] in chains
    assert any(chain[0].endswith("école") for chain in chains)
