"""The options that the commands of `extract` share."""

from typing import Annotated

from typer import Option

Spacy = Annotated[
    str | None,
    Option("--spacy", metavar="MODEL", help="The spaCy pipeline that parses documents that have no dependencies."),
]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="A setting, such as preset=umass, tolerance, min_coverage, resolver or encoder; see docs/extraction.md",
    ),
]
