"""The models in the package, on the real encoders."""

import json
from importlib.resources import files
from itertools import accumulate, pairwise

import pytest

import corefio
from corefio.language import document_language
from tests.support.bracketed import bracketed
from tests.support.encoders import stories
from tests.support.installed import require_encoder
from tests.support.reading import chain_texts


@pytest.mark.parametrize("name", ["english", "english-small", "multilingual", "multilingual-large"])
def test_a_model_is_under_15_megabytes_and_pins_its_encoder(name):
    assert len(files("corefio_resolvers.neural").joinpath(f"models/{name}.model").read_bytes()) < 15_000_000
    assert len(corefio.load_resolver(model=name).pretrained_encoders[0].revision) == 40


@pytest.mark.parametrize(
    ("language", "text", "scheme"),
    [
        ("es-MX", "", "ancora"),
        ("ca", "", "ancora"),
        ("Hungarian", "", "korkor"),
        ("dan", "", "cdt-da"),
        ("it", "", "cdt-it"),
        ("id", "", "indocoref"),
        ("de", "", "gum"),
        (None, "Он сказал , что она не придёт , и мы пошли в дом .", "rucor"),
        (None, "Elle a vendu la maison de son père , et il ne le sait pas .", "gum"),
        (None, "Kissa istui matolla ja katseli ulos ikkunasta .", "gum"),
    ],
)
@pytest.mark.parametrize("name", ["multilingual", "multilingual-large"])
def test_a_multilingual_model_picks_a_scheme_by_language(name, language, text, scheme):
    model = corefio.load_resolver("neural", name).model
    assert model.schemes[model.scheme_for(document_language(bracketed(text, language=language)))].name == scheme


def check_recorded_answers(fixtures):
    """The answers are those of release 0.1.0, which ran on torch. Rounding may change a close decision."""
    records = map(json.loads, (fixtures / "neural/answers.jsonl").read_text(encoding="utf-8").splitlines())
    key = []
    for number, record in enumerate(records):
        ends = accumulate(len(sentence.split()) for sentence in record["sentences"])
        document = corefio.Document(
            name=f"text{number}",
            language=record["language"],
            tokens=corefio.Tokens(form=" ".join(record["sentences"]).split()),
            sentences=[corefio.Sentence(start, end) for start, end in pairwise([0, *ends])],
        )
        key.append(document.with_chains(record["chains"]))
    assert corefio.score(key, corefio.resolve(key, "neural", model="english")).conll > 0.93


def test_a_model_file_of_version_2_still_resolves(fixtures):
    key = list(stories(10, seed=2))
    resolver = corefio.load_resolver(model=fixtures / "neural/neural-2.model")
    assert corefio.score(key, corefio.resolve(key, resolver)).conll > 0.9


def test_fetch_prepares_a_model_to_run_offline(cli, fixtures, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    model = fixtures / "neural/neural-2.model"
    assert "now runs offline, on sentence-transformers/all-MiniLM-L6-v2" in cli("fetch", model).stderr
    assert len(list(tmp_path.glob("home/assets/corefio/graphs/*.zip"))) == 1
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (key,) = stories(1)
    corefio.write(key, tmp_path / "key.conll")
    cli("resolve", "key.conll", "-o", "response.conll", "--model", model)
    assert chain_texts(next(corefio.read(tmp_path / "response.conll"))) == chain_texts(key)


def test_english(fixtures):
    """One test, so that one process loads the encoder."""
    require_encoder("english")
    check_recorded_answers(fixtures)
    key = list(corefio.read(files("corefio.sample") / "sample.conllu"))
    assert corefio.score(key, corefio.resolve(key, "neural"), singletons=False).conll > 0.75

    short = corefio.predict(
        ["Maren bought a kite. She flew it.", "", "Harlow Co grew fast. The company hired ten cooks."]
    )
    assert [result.strings for result in short] == [
        [["Maren", "She"], ["a kite", "it"]],
        [],
        [["Harlow Co", "The company"]],
    ]

    with_singletons = corefio.predict("Maren bought a kite in Oslo. She flew it.", settings={"scheme": "gum"})
    assert ["Oslo"] in with_singletons.strings

    turns = corefio.predict("I sold my boat.\nI kept my car.", speakers=["Ida", "Tom"])
    assert turns.clusters == [[(0, 1), (7, 9)], [(16, 17), (23, 25)]]


def test_english_small():
    require_encoder("english-small")
    key = list(corefio.read(files("corefio.sample") / "sample.conllu"))
    assert corefio.score(key, corefio.resolve(key, "neural", model="english-small"), singletons=False).conll > 0.7
    result = corefio.predict("Maren bought a kite. She flew it.", model="english-small")
    assert result.strings == [["Maren", "She"], ["a kite", "it"]]
    small, large = (corefio.load_resolver(model=name).model for name in ("english-small", "english"))
    assert [scheme.name for scheme in small.schemes] == [scheme.name for scheme in large.schemes]


def linked(text, **options):
    return [chain for chain in corefio.predict(text, **options).strings if len(chain) > 1]


def test_multilingual():
    """One test, so that one process loads the encoder."""
    require_encoder("multilingual")
    french = "Le gouvernement a présenté une loi. Elle interdit les voitures. Anne a acheté un vélo et l'a peint."
    assert linked(french) == [["une loi", "Elle"], ["un vélo", "l'"]]
    german = "Anna Weber hat ein Fahrrad gekauft. Sie hat es rot lackiert."
    assert linked(german) == [["Anna Weber", "Sie"], ["ein Fahrrad", "es"]]
    russian = "Анна купила лодку у своего соседа. Он долго чинил её."
    assert linked(russian) == [["Анна", "своего"], ["лодку", "её"], ["своего соседа", "Он"]]
    danish = "Mette købte en båd. Hun malede den blå, og hendes bror hjalp hende."
    assert ["Mette", "Hun", "hendes", "hende"] in linked(danish)
    finnish = "Liisa osti veneen. Hän maalasi sen siniseksi."
    assert linked(finnish) == [["Liisa", "Hän"], ["veneen", "sen"]]

    spanish = "Carmen Vidal compró un barco. Lo pintó de azul. Después llamó a su hermano."
    result = corefio.predict(spanish)
    assert result.strings == [["Carmen Vidal", "su"], ["un barco", "Lo"]]
    zeros = [(spanish[slice(*zero.parent)], zero.relation, zero.cluster) for zero in result.zeros]
    assert zeros == [("pintó", "nsubj", 0), ("llamó", "nsubj", 0)]


def test_multilingual_large():
    require_encoder("multilingual-large")
    result = corefio.predict("Carmen Vidal compró un barco. Lo pintó de azul.", model="multilingual-large")
    assert result.strings == [["Carmen Vidal"], ["un barco", "Lo"]]
    assert [(zero.relation, zero.cluster) for zero in result.zeros] == [("nsubj", 0)]
