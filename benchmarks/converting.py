"""Converting beside udapi, and starting up beside the bare import of our two frameworks."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Result, corefio, python, race, report, shared, udapi_round_trip


def results() -> Iterator[Result]:
    gum = shared() / "corpora/gum/conllu/train"
    with TemporaryDirectory() as scratch:
        output = Path(scratch, "output.conllu")
        ours, udapi = race(corefio("convert", gum, "-o", output), udapi_round_trip(gum, output), rounds=5)
        yield Result(
            "GUM train, CoNLL-U to CoNLL-U", str(ours), f"udapi {udapi}", udapi.seconds / ours.seconds, floor=4
        )
        sample = files("corefio.sample")
        starts = {
            "corefio --help": corefio("--help"),
            "convert a small CoNLL-U file": corefio("convert", f"{sample}/sample.conllu", "-o", f"{scratch}/a.conll"),
            "convert a small MUC file": corefio("convert", f"{sample}/sample.sgml", "-o", output),
        }
        bare, *runs = race(python("import pydantic, typer"), *starts.values(), rounds=9)
    for work, run in zip(starts, runs, strict=True):
        yield Result(work, str(run), f"import pydantic, typer {bare}", run.seconds / bare.seconds, ceiling=4)


if __name__ == "__main__":
    report(results())
