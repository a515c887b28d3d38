import numpy as np
import pytest

import corefio
from corefio.sdk import check_resolver
from tests.support.encoders import stories

pytestmark = pytest.mark.usefixtures("extra")


class StoppedError(BaseException):
    pass


def same_weights(one, other):
    return all(np.array_equal(array, other.model.weights[name]) for name, array in one.model.weights.items())


def test_it_keeps_the_promises_of_the_sdk(settings):
    check_resolver("neural", settings=settings)


def test_the_smallest_real_encoder_learns_from_the_command_line(cli, tmp_path):
    corefio.write(stories(60), tmp_path / "train.conll")
    corefio.write(stories(10, seed=1), tmp_path / "dev.conll")
    settings = ["encoder=sentence-transformers/all-MiniLM-L6-v2", "cache=cache", "epochs=25"]
    done = cli(
        "train", "neural", "train.conll", "--dev", "dev.conll", "-o", "m.model", *(f"--set={s}" for s in settings)
    )
    lines = [line for line in done.stderr.splitlines() if line.startswith("epoch")]
    assert len(lines) == 25
    assert "CoNLL F1 on dev" in lines[0]
    resolver = corefio.load_resolver(model=tmp_path / "m.model")
    key = list(stories(10, seed=2))
    assert corefio.score(key, corefio.resolve(key, resolver)).conll > 0.9


def test_a_stopped_run_goes_on_to_the_same_model(settings, tmp_path):
    def stop(line):
        if line.startswith("epoch 2"):
            raise StoppedError

    corpus, settings, log = list(stories(20)), settings | {"epochs": 3}, []
    with pytest.raises(StoppedError):
        corefio.train("neural", corpus, settings=settings, checkpoint=tmp_path / "run", on_log=stop)
    resumed = corefio.train("neural", corpus, settings=settings, checkpoint=tmp_path / "run", on_log=log.append)
    assert [line[:7] for line in log if line.startswith("epoch")] == ["epoch 2", "epoch 3"]
    assert same_weights(resumed, corefio.train("neural", corpus, settings=settings))
    assert not same_weights(resumed, corefio.train("neural", corpus, settings=settings | {"seed": 1}))


def test_a_second_run_reads_the_cache_and_not_the_encoder(settings, monkeypatch):
    corpus = list(stories(10))
    first = corefio.train("neural", corpus, settings=settings)
    monkeypatch.setattr("corefio.sdk.encoders.onnx_network.OnnxNetwork._session", None)
    assert same_weights(first, corefio.train("neural", corpus, settings=settings))


def test_a_cut_checkpoint_is_named(settings, tmp_path):
    corpus = list(stories(3))
    corefio.train("neural", corpus, settings=settings, checkpoint=tmp_path / "run")
    (path,) = (tmp_path / "run").rglob("head.pt")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(corefio.CorefioError, match=r"head\.pt: this file of the checkpoint is damaged"):
        corefio.train("neural", corpus, settings=settings, checkpoint=tmp_path / "run")


def test_many_short_documents_need_few_open_files(settings):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        resolver = corefio.train("neural", list(stories(400)), settings=settings | {"epochs": 1})
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert resolver.report.facts["words in each epoch"] == 400 * 16


def test_training_goes_on_from_a_model(trained, settings):
    key, few = list(stories(10, seed=1)), list(stories(3, seed=2))
    settings |= {"epochs": 1, "learning_rate": 0.0001}
    fresh, started = (corefio.train("neural", few, settings=settings | more) for more in ({}, {"start": str(trained)}))
    assert corefio.score(key, corefio.resolve(key, started)).conll > 0.9
    assert corefio.score(key, corefio.resolve(key, fresh)).conll < 0.5


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"layers": 3}, "only 2 layers"),
        ({"max_words": "other:100"}, "other, which is no corpus"),
        ({"max_words": "many"}, "give a number"),
        ({"device": "abacus"}, "cannot use the device"),
    ],
)
def test_a_wrong_setting_is_named(settings, more, message):
    with pytest.raises(corefio.CorefioError, match=message):
        corefio.train("neural", list(stories(2)), settings=settings | more)


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        (["data/gum/train", "data/litbank/train"], ["gum", "litbank"]),
        (["data/a.conllu", "data/b.conllu"], ["a", "b"]),
        (["news", "data/fiction.conll"], ["news", "fiction"]),
        (["x/one/train", "x/one/more", "x/two/train"], ["one/train", "one/more", "two"]),
    ],
)
def test_a_scheme_is_named_by_what_tells_its_path_from_the_others(sources, names):
    from corefio_resolvers.neural.training.texts import scheme_names

    assert list(scheme_names(sources).values()) == names


def test_a_scheme_can_serve_several_languages(settings):
    corpora = {"first": list(stories(3)), "second": list(stories(3, seed=1))}
    languages = "second:es+second:Catalan"
    model = corefio.train("neural", corpora, settings=settings | {"epochs": 1, "languages": languages}).model
    assert [scheme.languages for scheme in model.schemes] == [("en",), ("es", "ca")]
    assert [model.scheme_for(code) for code in ("ca", "es", "fi")] == [1, 1, 0]
