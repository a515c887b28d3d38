"""Every metric on LitBank train beside scorch, and as one document; and on AnCora dev beside our first release."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Result, corefio, python, race, report, run, shared

# Its two conversions and its scoring share one process, which spares scorch two start-ups.
_SCORCH = """
import sys, tempfile, scorch.conll, scorch.main
with tempfile.TemporaryDirectory() as key, tempfile.TemporaryDirectory() as response:
    scorch.conll.main_entry_point([sys.argv[1], key])
    scorch.conll.main_entry_point([sys.argv[2], response])
    scorch.main.main_entry_point([key, response])
"""
_RELEASE = "25cf996"
_FROM_FOLDER = "import sys; sys.path.insert(0, sys.argv.pop(1)); from corefio.cli.app import main; main()"
_CHAINS_PER_TEXT = 10_000


def results(rounds: int = 5) -> Iterator[Result]:
    yield from _litbank(rounds)
    yield _ancora(2 * rounds)


def _litbank(rounds: int) -> Iterator[Result]:
    with TemporaryDirectory() as scratch:
        key, response = _key_and_response(Path(scratch))
        ours, scorch, joined = race(
            corefio("score", key, response),
            python(_SCORCH, key, response),
            corefio("score", _as_one_document(key), _as_one_document(response)),
            rounds=rounds,
        )
    yield Result("score LitBank train", str(ours), f"scorch {scorch}", scorch.seconds / ours.seconds, floor=3.5)
    work = "score it as one document"
    yield Result(f"{work}: time over the above", str(joined), str(ours), joined.seconds / ours.seconds, ceiling=2)
    yield Result(f"{work}: MB", str(joined), "", joined.megabytes, ceiling=400)


def _ancora(rounds: int) -> Result:
    """The release comes from this clone's history. The first round compiles its bytecode."""
    key = shared() / "corpora/ancora/es_ancora-corefud-dev.conllu"
    with TemporaryDirectory() as scratch:
        response, release = Path(scratch, "response.conllu"), Path(scratch, "release.zip")
        _perturb(key, response)
        subprocess.run(
            ["git", "archive", "-o", release, _RELEASE, "corefio"], cwd=Path(__file__).parents[1], check=True
        )
        shutil.unpack_archive(release, scratch)
        arguments = ("score", key, response, "--preset", "corefud")
        ours, before = race(corefio(*arguments), python(_FROM_FOLDER, scratch, *arguments), rounds=rounds)
    work = "score AnCora dev with --preset corefud"
    return Result(work, str(ours), f"{_RELEASE} {before}", before.seconds / ours.seconds, floor=2)


def _perturb(key: Path, response: Path) -> None:
    run([sys.executable, shared() / "scoring/perturb.py", key, response, "--seed", "1"])


def _key_and_response(folder: Path) -> tuple[Path, Path]:
    key, response = folder / "key.conll", folder / "response.conll"
    texts = sorted((shared() / "corpora/litbank/conll/train").glob("*.conll"))
    key.write_bytes(b"".join(text.read_bytes() for text in texts))
    _perturb(key, response)
    return key, response


def _as_one_document(path: Path) -> Path:
    """Each text keeps its own chains. Joined as lines, so that the reader meets the same columns as before."""
    joined = path.with_stem(f"{path.stem}-joined")
    with path.open(encoding="utf-8") as lines, joined.open("w", encoding="utf-8") as output:
        print("#begin document (novel); part 0", file=output)
        offset = 0
        for line in lines:
            if line.startswith("#"):
                offset += _CHAINS_PER_TEXT * line.startswith("#end")
            elif not line.strip():
                output.write(line)
            else:
                cells, _, brackets = line.rpartition("\t")
                output.write(f"{cells}\t{_renumbered(brackets, offset)}")
        print("#end document", file=output)
    return joined


def _renumbered(brackets: str, offset: int) -> str:
    return re.sub(r"\d+", lambda number: str(int(number[0]) + offset), brackets)


if __name__ == "__main__":
    report(results())
