import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and official scorers' results, which is not part of the repository."""
    folder = os.environ.get("COREFIO_SHARED")
    if not folder:
        pytest.skip("set COREFIO_SHARED to the folder of public corpora and scorer fixtures")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def corpora(shared):
    return shared / "corpora"


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent / "fixtures"


@pytest.fixture
def cli(tmp_path):
    """Runs `corefio ARGUMENTS` as a process in an empty folder, and checks its exit code."""

    def run(*arguments, code=0, input=None):
        command = [sys.executable, "-m", "corefio", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, input=input, capture_output=True, encoding="utf-8", check=False)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    return run
