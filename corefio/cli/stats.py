import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from corefio.cli.options import AsJson, Reading, Sources, reads
from corefio.cli.printing import print_table, progress

if TYPE_CHECKING:
    from corefio import Document, Statistics

_ALWAYS_SHOWN = ("documents", "sentences", "tokens", "markables", "chains", "singletons")


@reads
def stats(
    reading: Reading,
    sources: Sources,
    per_document: Annotated[bool, Option("--per-document", help="Also give each document's counts.")] = False,
    as_json: AsJson = False,
) -> None:
    """Count the documents, words, mentions and chains of a corpus.

    Example: corefio stats corpus/dev
    """
    from corefio import Statistics

    total, each = Statistics(), []
    for name, counts in progress(reading.corpus(sources).map(_named_counts), "Counting"):
        total += counts
        if per_document:
            each.append({"name": name, **asdict(counts)})
    if as_json:
        print(json.dumps(asdict(total) | ({"per_document": each} if per_document else {}), indent=2))
    elif per_document:
        rows = [*each, {"name": "all", **asdict(total)}]
        cells = ([row["name"], *(f"{row[key]:,}" for key in _ALWAYS_SHOWN[1:])] for row in rows)
        print_table(["document", *_ALWAYS_SHOWN[1:]], cells)
    else:
        shown = {key: count for key, count in asdict(total).items() if count or key in _ALWAYS_SHOWN}
        print_table(["what", "count"], ([key.replace("_", " "), f"{count:,}"] for key, count in shown.items()))


def _named_counts(document: "Document") -> tuple[str, "Statistics"]:
    from corefio import statistics

    return document.full_name, statistics(document)
