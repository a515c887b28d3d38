"""Converting ten times the documents, and a document ten times as long; and converting and resolving on two cores.

With the argument `jobs`, only converting on two cores is measured.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import corefio as library
from benchmarks.harness import Result, Run, corefio, python, race, report, shared
from corefio import Document, Sentence

_FORMATS = ("conllu", "conll", "muc", "ptb", "mmax", "jsonlines", "json", "ontonotes", "brat")
_IN_FOLDERS = ("mmax", "brat")
_COMMAND_WITH_OWN_CPU_TIME = """
import time
from corefio.cli.app import main
try:
    main()
finally:
    print(time.process_time())
"""


def results() -> Iterator[Result]:
    corpora = shared() / "corpora"
    documents = list(library.read(corpora / "gum/conllu/dev"))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for place, ending in (("one file", ".conllu"), ("many files", "/")):
            few, many = _converting(folder, "conllu", ending, _copies(documents, 2), _copies(documents, 20))
            work = f"ten times the documents in {place}"
            yield Result(f"{work}: time", str(many), str(few), many.seconds / few.seconds, ceiling=11)
            yield Result(f"{work}: memory", str(many), str(few), many.megabytes / few.megabytes, ceiling=1.3)
        lengths = [[as_one_document(documents[:20] * times)] for times in (1, 10)]
        for format in _FORMATS:
            short, long = _converting(folder, format, "/" if format in _IN_FOLDERS else "", *lengths)
            work = f"a {format} document ten times as long: time"
            yield Result(work, str(long), str(short), long.seconds / short.seconds, ceiling=12)
        yield _two_jobs(corpora / "ontogum/conllu/train", folder)
    yield from converting_in_two_jobs()


def converting_in_two_jobs() -> Iterator[Result]:
    """Four copies of GUM train, about 700,000 tokens, in one file of CoNLL-U."""
    documents = list(library.read(shared() / "corpora/gum/conllu/train"))
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source.conllu")
        library.write(_copies(documents, 4), source)
        for format in ("conllu", "conll", "jsonlines"):
            outputs = [Path(scratch, f"{jobs}.{format}") for jobs in (1, 2)]
            arguments = (("convert", source, "-o", path, "--jobs", path.stem) for path in outputs)
            one, two = race(*(python(_COMMAND_WITH_OWN_CPU_TIME, *each) for each in arguments))
            _check_same_bytes(outputs)
            work = f"convert GUM to {format} with --jobs 2"
            yield Result(work, str(two), f"one job {one}", one.seconds / two.seconds, floor=1.6)
            main, total = float(two.output), two.cpu_seconds
            yield Result(f"{work}: the main process", f"{main:.2f} CPU s", f"of {total:.2f}", main / total, ceiling=0.1)


def as_one_document(documents: Sequence[Document]) -> Document:
    """Their words, tags, dependencies and chains, one after another."""
    columns: dict[str, list[object]] = {name: [] for name in ("form", "lemma", "upos", "xpos", "feats", "deprel")}
    heads, sentences, chains = [], [], []
    for document in documents:
        offset = len(heads)
        for name, cells in columns.items():
            cells += getattr(document.tokens, name)
        heads += (head if head < 0 else head + offset for head in document.tokens.head)
        sentences += (Sentence(each.start + offset, each.end + offset) for each in document.sentences)
        bounds = (map(document.bounds, document.members(chain)) for chain in document.chains)
        chains += ([(start + offset, end + offset) for start, end in each if start < end] for each in bounds)
    return Document(name="novel", tokens=library.Tokens(head=heads, **columns), sentences=sentences).with_chains(chains)


def _copies(documents: Sequence[Document], times: int) -> Iterator[Document]:
    return (each.replace(name=f"{each.name}-{number}") for number in range(times) for each in documents)


def _converting(folder: Path, format: str, ending: str, *corpora: Iterator[Document] | list[Document]) -> list[Run]:
    """Each corpus from the format to the same format."""
    with TemporaryDirectory(dir=folder) as scratch:
        commands = []
        for number, documents in enumerate(corpora):
            source, output = (f"{scratch}/{name}{number}{ending}" for name in ("source", "output"))
            library.write(documents, source, format)
            commands.append(corefio("convert", source, "-o", output, "--to", format))
        return race(*commands, rounds=2)


def _two_jobs(source: Path, folder: Path) -> Result:
    outputs = [folder / f"{jobs}.conllu" for jobs in (1, 2)]
    one, two = race(*(corefio("resolve", source, "-o", path, "--jobs", path.stem) for path in outputs))
    _check_same_bytes(outputs)
    return Result(
        "resolve OntoGUM train with --jobs 2", str(two), f"one job {one}", one.seconds / two.seconds, floor=1.6
    )


def _check_same_bytes(outputs: Sequence[Path]) -> None:
    if outputs[0].read_bytes() != outputs[1].read_bytes():
        raise SystemExit("--jobs 2 wrote other bytes than --jobs 1")


if __name__ == "__main__":
    report(converting_in_two_jobs() if sys.argv[1:] == ["jobs"] else results())
