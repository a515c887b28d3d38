import json
from itertools import groupby
from typing import Annotated

from typer import Option

from corefio.cli.commands.extract.options import Spacy
from corefio.cli.options import AsJson, Reading, Sources, reads
from corefio.cli.printing import note, print_table


@reads
def entities(
    reading: Reading,
    sources: Sources,
    spacy: Spacy = None,
    resolver: Annotated[
        str | None,
        Option(metavar="NAME", help="The resolver, or none for the documents' own chains.  [default: ranker]"),
    ] = None,
    model: Annotated[str | None, Option("--model", metavar="MODEL", help="The resolver's model.")] = None,
    as_json: AsJson = False,
) -> None:
    """List each named person and organisation once, with its aliases, descriptions and place. It needs no training.

    Example: corefio extract entities story.txt --spacy en_core_web_sm
    """
    from corefio import extract

    found = extract.entities(reading.corpus(sources), spacy=spacy, resolver=resolver, model=model)
    if as_json:
        print(json.dumps({"entities": [each.model_dump() for each in found]}, indent=2))
        return
    tables = 0
    for tables, (document, own) in enumerate(groupby(found, lambda each: each.document), 1):
        rows = [[x.type, x.name, "; ".join(x.aliases), "; ".join(x.descriptions), x.place or ""] for x in own]
        print(end="\n" * (tables > 1))
        print_table(["type", "name", "aliases", "descriptions", "place"], rows, title=document, text_columns=5)
    if not tables:
        note("No person or organisation is named.")
