"""What a program can lean on: public names, parameters, flags and `--json` keys.

`python -m tests.support.surface > tests/fixtures/release/NAME.json` records them for a release.
"""

import enum
import inspect
import json
import shlex
import subprocess
import sys
import tempfile
from importlib import import_module

import typer.main
from pydantic.dataclasses import rebuild_dataclass

from corefio.cli.app import COMMANDS, application

PACKAGES = ["corefio", *(f"corefio.{name}" for name in ("model", "formats", "scoring", "sdk", "spacy", "extract"))]
PACKAGES += [f"corefio_resolvers.{name}" for name in ("copa", "cotraining", "neural", "ranker", "relaxation", "sieve")]

# They run in this order, in a folder made by `corefio demo`.
JSON_COMMANDS = [
    "stats sample.conllu",
    "validate sample.conllu sample.conllu",
    "score sample.conllu response.conllu --preset corefud --per-document --errors --bootstrap --samples 20",
    "compare sample.conllu response.conllu sample.conllu",
    "agree sample.conllu response.conllu",
    "train pairwise sample.conllu -o tree.model --dev sample.conllu",
    "explain tree.model sample.conllu",
    "tune pairwise sample.conllu --dev sample.conllu --grid threshold=0.4,0.6",
    "score sample.conllu response.conllu --by form",
    "compare sample.conllu response.conllu sample.conllu sample.sgml",
    "stats sample.conllu --detail",
    "extract score reports-test.jsonl reports-test.jsonl",
    "pronominalization sample.conllu",
    "formats",
    "resolvers",
]


def python_names(packages=PACKAGES):
    """Each public name, and each public member of a class, with its parameters if it can be called."""
    names = {}
    for package in map(import_module, packages):
        for name in package.__all__:
            value = getattr(package, name)
            names[f"{package.__name__}.{name}"] = _parameters(value)
            if inspect.isclass(value):
                for member in _members(value):
                    names[f"{package.__name__}.{name}.{member}"] = _parameters(getattr(value, member, None))
    return names


def _members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("corefio")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def _parameters(value):
    if isinstance(value, enum.EnumType) or not getattr(value, "__module__", "").startswith("corefio"):
        return []
    # pydantic gives a class its signature only when the class is first used.
    if hasattr(value, "__is_pydantic_dataclass__"):
        rebuild_dataclass(value)
    elif hasattr(value, "model_rebuild"):
        value.model_rebuild()
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return []
    return [f"{each.name} {each.kind.name} {'required' if _is_required(each) else 'optional'}" for each in parameters]


def _is_required(parameter):
    return parameter.default is parameter.empty and not parameter.kind.name.startswith("VAR_")


def flags():
    """The spellings of the options of each command."""
    return dict(_flags_under("corefio", typer.main.get_command(application(COMMANDS))))


def _flags_under(name, command):
    spellings = (flag for each in command.params for flag in (*each.opts, *each.secondary_opts))
    yield name, sorted(flag for flag in spellings if flag.startswith("-"))
    for word, below in getattr(command, "commands", {}).items():
        yield from _flags_under(f"{name} {word}", below)


def json_keys(commands=JSON_COMMANDS):
    """The path of each key that each command prints."""
    with tempfile.TemporaryDirectory() as folder:

        def run(line):
            command = [sys.executable, "-m", "corefio", *shlex.split(line)]
            done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
            assert done.returncode == 0, f"{line}\n{done.stderr}"
            return done.stdout

        run("demo -o .")
        return {line: sorted(set(_paths(json.loads(run(f"{line} --json"))))) for line in commands}


def _paths(value, path=""):
    if isinstance(value, dict):
        for key, below in value.items():
            yield f"{path}.{key}"
            yield from _paths(below, f"{path}.{key}")
    elif isinstance(value, list):
        for below in value:
            yield from _paths(below, f"{path}[]")


if __name__ == "__main__":
    sections = {"python": python_names(), "flags": flags(), "json": json_keys()}
    lines = {
        title: ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in section.items())
        for title, section in sections.items()
    }
    print("{" + ",\n".join(f'"{title}": {{\n{text}\n}}' for title, text in lines.items()) + "}")
