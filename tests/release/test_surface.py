"""A program written against a release keeps working. Each file in `fixtures/release` records one release."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support import surface

RECORDS = sorted((Path(__file__).parents[1] / "fixtures/release").glob("*.json"))


@pytest.fixture(params=RECORDS, ids=lambda path: path.stem)
def release(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


def breaks(released, present):
    """What would stop a call that suited the released parameters."""
    old, new = ([tuple(each.split()) for each in parameters] for parameters in (released, present))
    by_name = {name: (place, kind, need) for place, (name, kind, need) in enumerate(new)}
    for place, (name, kind, need) in enumerate(old):
        now_place, now_kind, now_need = by_name.pop(name, (None, None, None))
        if now_kind is None:
            yield f"{name} is gone"
        elif kind.startswith("POSITIONAL") and (now_place != place or not now_kind.startswith("POSITIONAL")):
            yield f"{name} has moved"
        elif "KEYWORD" in kind and "KEYWORD" not in now_kind:
            yield f"{name} can no longer be named"
        elif (need, now_need) == ("optional", "required"):
            yield f"{name} is now required"
    yield from (f"{name} is new and required" for name, (_, _, need) in by_name.items() if need == "required")


@pytest.mark.parametrize(
    ("present", "expected"),
    [
        (["a POSITIONAL_OR_KEYWORD optional", "b KEYWORD_ONLY optional"], []),
        ([], ["a is gone"]),
        (["b POSITIONAL_OR_KEYWORD optional", "a POSITIONAL_OR_KEYWORD optional"], ["a has moved"]),
        (["a POSITIONAL_ONLY optional"], ["a can no longer be named"]),
        (["a POSITIONAL_OR_KEYWORD required"], ["a is now required"]),
        (["a POSITIONAL_OR_KEYWORD optional", "b KEYWORD_ONLY required"], ["b is new and required"]),
    ],
)
def test_each_kind_of_break_is_seen(present, expected):
    assert list(breaks(["a POSITIONAL_OR_KEYWORD optional"], present)) == expected


def test_public_names_and_parameters_stay(release):
    absent = () if find_spec("spacy") else ("corefio.spacy",)
    present = surface.python_names([package for package in surface.PACKAGES if package not in absent])
    released = {name: parameters for name, parameters in release["python"].items() if not name.startswith(absent)}
    assert [name for name in released if name not in present] == []
    assert [f"{name}: {fault}" for name in released for fault in breaks(released[name], present[name])] == []


def test_commands_and_flags_stay(release):
    present = surface.flags()
    assert [
        (name, flag) for name, flags in release["flags"].items() for flag in flags if flag not in present[name]
    ] == []


def test_json_keys_stay(release):
    present = surface.json_keys(release["json"])
    assert [(line, key) for line, keys in release["json"].items() for key in keys if key not in present[line]] == []
