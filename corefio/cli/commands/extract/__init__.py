"""`corefio extract` and its commands."""

import typer

from corefio.cli.commands.extract import curve, entities, explain, fill, score, train

extract = typer.Typer(
    help="Learn to fill templates from texts: who did what to whom.\n\n"
    "Example: corefio extract train reports-train.jsonl -o reports.model --spacy en_core_web_sm",
    no_args_is_help=True,
    rich_markup_mode=None,
)
extract.command(short_help="Train an extractor on texts with key templates.")(train.train)
extract.command(short_help="Fill templates from new texts.")(fill.fill)
extract.command(short_help="Score templates against a key.")(score.score)
extract.command(short_help="Show an extractor's rules, and why it made each fill.")(explain.explain)
extract.command(short_help="Measure how the score grows with the training texts.")(curve.curve)
extract.command(short_help="List each person and organisation, with no training.")(entities.entities)
