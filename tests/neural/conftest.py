import pytest

import corefio
from tests.support.encoders import stories, tiny_encoder
from tests.support.installed import require


@pytest.fixture(scope="session")
def extra():
    require("torch")
    require("transformers")


@pytest.fixture(scope="session")
def encoder(extra, tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def settings(encoder, tmp_path):
    return {"encoder": str(encoder), "cache": str(tmp_path / "cache"), "epochs": 2}


@pytest.fixture(scope="session")
def trained(encoder, tmp_path_factory):
    """A model of two schemes for the same stories, of which `all` marks singletons."""
    corpora = {"chains": list(stories(60)), "all": list(stories(60, singletons=True))}
    settings = {"encoder": str(encoder), "cache": str(tmp_path_factory.mktemp("cache")), "epochs": 30}
    path = tmp_path_factory.mktemp("model") / "stories.model"
    corefio.train("neural", corpora, settings=settings).save(path)
    return path
