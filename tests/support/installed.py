"""Tests of an optional package skip without it, unless COREFIO_REQUIRE_TOOLS=1 makes them fail."""

import os
from importlib.util import find_spec

import pytest


def require(package):
    if not find_spec(package):
        reason = f"{package} is not installed"
        if os.environ.get("COREFIO_REQUIRE_TOOLS") == "1":
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)
    return package
