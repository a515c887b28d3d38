"""The values that scorer.pl, coval and corefud-scorer gave."""

import json
from functools import cache

import pytest

import corefio

pytestmark = pytest.mark.filterwarnings("ignore::corefio.CorefioWarning")


def keywords(flags):
    options = {"singletons": False} if "--no-singletons" in flags else {}
    valued = [flag for flag in flags if flag != "--no-singletons"]
    return options | {flag.removeprefix("--"): value for flag, value in zip(valued[::2], valued[1::2], strict=True)}


@pytest.mark.parametrize("folder", ["reference", "corefud", "edge", "real"])
def test_every_official_value_is_met(shared, folder):
    root = shared / "scoring" / folder
    read = cache(lambda name: list(corefio.read(root / name)))
    cases = json.loads((root / "expected.json").read_text(encoding="utf-8"))
    misses = []
    for case in cases:
        result = corefio.score(read(case["key"]), read(case["response"]), **keywords(case["options"]))
        figures = [("conll", result.conll, case["conll"])] if "conll" in case else []
        for name, values in case["metrics"].items():
            figures += [(f"{name} {part}", getattr(result.metrics[name], part), values[part]) for part in values]
        misses += [(case["response"], *case["options"], *each) for each in figures if abs(each[1] - each[2]) > 1e-9]
    assert cases
    assert misses == []
