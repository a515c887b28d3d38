import os
from importlib.util import find_spec

import pytest


def _require(package):
    if not find_spec(package):
        (pytest.fail if os.environ.get("COREFIO_REQUIRE_TOOLS") == "1" else pytest.skip)(f"{package} is not installed")
    return package


@pytest.fixture(scope="session")
def spacy():
    return __import__(_require("spacy"))


@pytest.fixture(scope="session")
def english(spacy):
    return _require("en_core_web_sm")


@pytest.fixture(scope="session")
def german(spacy):
    return _require("de_core_news_sm")
