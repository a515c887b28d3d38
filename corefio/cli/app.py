"""The `corefio` command."""

import sys
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Annotated

import typer

from corefio._version import __version__
from corefio.cli.running import run

# Each command has a module of the same name. It imports the library only when it runs, so `--help` starts at once.
COMMANDS = {
    "demo": "Try corefio on a small sample.",
    "convert": "Convert, filter, cut or join a corpus, and report any losses.",
    "validate": "List every problem in a corpus.",
    "stats": "Count documents, words, mentions and chains.",
    "merge": "Join the layers of one text from several files.",
    "split": "Divide a corpus into parts, such as train, dev and test.",
    "annotate": "Add tags and parses with spaCy.",
    "score": "Score a response against a key.",
    "compare": "Test which responses are best.",
    "agree": "Measure the agreement between annotations.",
    "adjudicate": "Make one annotation from several, by majority.",
    "view": "Show chains and errors in one HTML file.",
    "resolve": "Find the chains of documents.",
    "fetch": "Download a model's encoder ahead of time.",
    "train": "Train a resolver, and write its model.",
    "tune": "Search for a resolver's best settings.",
    "explain": "Show a model's rules, and why it made each link.",
    "extract": "Learn to fill templates from texts.",
    "pronominalization": "Study what makes an expression a pronoun.",
    "formats": "List the formats, and what each can hold.",
    "resolvers": "List the resolvers, and what each needs.",
}


def application(commands: Iterable[str]) -> typer.Typer:
    """Builds the typer application with these commands. Leaving out the others makes it start faster."""
    app = typer.Typer(
        name="corefio",
        callback=_corefio,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name in commands:
        command = resolve_name(f"corefio.cli.commands.{name}:{name}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, short_help=COMMANDS[name])
        else:
            app.command(short_help=COMMANDS[name])(command)
    return app


def main() -> None:
    named = COMMANDS.keys() & sys.argv[1:2]
    run(lambda: application(named or COMMANDS)())


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"corefio {__version__}")
        raise typer.Exit


def _corefio(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Convert, resolve and score coreference. To try it on a small sample, run: corefio demo"""
