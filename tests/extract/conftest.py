import os
from importlib import import_module
from importlib.util import find_spec

import pytest


def _require(package):
    if not find_spec(package):
        (pytest.fail if os.environ.get("COREFIO_REQUIRE_TOOLS") == "1" else pytest.skip)(f"{package} is not installed")
    return package


@pytest.fixture(scope="session")
def english():
    return _require("en_core_web_sm")


@pytest.fixture(scope="session")
def transformers():
    return import_module(_require("transformers"))
