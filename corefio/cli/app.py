"""The `corefio` command."""

from pkgutil import resolve_name
from typing import Annotated

import typer

from corefio._version import __version__
from corefio.cli.running import run

# Each module imports the library inside its command, so that `--help` and a small job start at once.
_COMMANDS = {
    "Corpora": ["convert", "validate", "stats", "merge", "annotate"],
    "Scoring": ["score", "compare", "agree", "view"],
    "Resolving": ["resolve", "train", "tune", "explain"],
    "More": ["pronominalization", "formats", "resolvers", "demo"],
}

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"corefio {__version__}")
        raise typer.Exit


@app.callback()
def _corefio(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Convert, resolve and score coreference. To see it all on a small sample, run: corefio demo"""


for _names in _COMMANDS.values():
    for _name in _names:
        try:
            app.command()(resolve_name(f"corefio.cli.{_name}:{_name}"))
        except ModuleNotFoundError:
            continue


def main() -> None:
    run(app)
