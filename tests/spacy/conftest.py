import pytest

from tests.support.installed import require


@pytest.fixture(scope="session")
def spacy():
    return __import__(require("spacy"))


@pytest.fixture(scope="session")
def english(spacy):
    return require("en_core_web_sm")


@pytest.fixture(scope="session")
def german(spacy):
    return require("de_core_news_sm")
