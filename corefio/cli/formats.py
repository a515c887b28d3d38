import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from corefio.cli.options import AsJson
from corefio.cli.printing import print_table

if TYPE_CHECKING:
    from corefio.formats import Format


def formats(
    names: Annotated[list[str] | None, Argument(metavar="NAME", help="Show only these formats.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the formats, and what each can hold.

    Example: corefio formats conll conllu
    """
    from corefio.formats import Aspect
    from corefio.formats.table import all_formats, format_named

    chosen = list(map(format_named, names) if names else all_formats())
    if as_json:
        print(json.dumps([_described(format) for format in chosen], indent=2))
        return
    rows = ([each.name, _uses(each), " ".join(each.suffixes[:2]), each.description] for each in chosen)
    print_table(["format", "use", "suffixes", "what"], rows, text_columns=4)
    print()
    holds = ([aspect, *("yes" if aspect in each.holds else "-" for each in chosen)] for aspect in Aspect)
    print_table(["holds", *(each.name for each in chosen)], holds, compact=True)
    if options := [[name, each.name, what] for each in chosen for name, what in each.options.items()]:
        print()
        print_table(["--read-option", "format", "what it names"], options, text_columns=3)


def _uses(format: "Format") -> str:
    return ", ".join(use for use, step in (("read", format.parse), ("write", format.writer)) if step)


def _described(format: "Format") -> dict[str, Any]:
    return {
        "name": format.name,
        "description": format.description,
        "suffixes": format.suffixes,
        "read": bool(format.parse),
        "write": bool(format.writer),
        "holds": sorted(format.holds),
        "options": dict(format.options),
    }
