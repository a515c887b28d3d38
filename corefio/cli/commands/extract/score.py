from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from corefio.cli.options import AsJson, Reading, reads
from corefio.cli.printing import counted, print_table

if TYPE_CHECKING:
    from corefio.extract import TemplateScore


@reads
def score(
    reading: Reading,
    key: Annotated[str, Argument(metavar="KEY", help="The right templates: a file or a folder.")],
    response: Annotated[str, Argument(metavar="RESPONSE", help="A system's templates for the same documents.")],
    as_json: AsJson = False,
) -> None:
    """Score templates by CEAF-REE, for each role and in total. --from and --read-option are about the key.

    Example: corefio extract score key.jsonl response.jsonl
    """
    from corefio import extract

    result = extract.score(reading.corpus(key), replace(reading, from_format=None, read_option=None).corpus(response))
    if as_json:
        print(result.model_dump_json(indent=2))
    else:
        print_score(result, counted(result.documents, "document"))
        print(result.signature)


def print_score(result: "TemplateScore", title: str) -> None:
    rows = [
        [
            role,
            *(f"{100 * figure:.2f}" for figure in (each.recall, each.precision, each.f1)),
            f"{each.key_found:,} / {each.key_items:,}",
            f"{each.response_right:,} / {each.response_items:,}",
        ]
        for role, each in result.metrics.items()
    ]
    print_table(["role", "recall", "precision", "F1", "found in key", "right in response"], rows, title=title)
