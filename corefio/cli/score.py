import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from corefio.cli import scoring_options as shared
from corefio.cli.options import AsJson, Reading, reads
from corefio.cli.printing import counted, print_table, progress
from corefio.cli.scoring_options import percent
from corefio.errors import warn

if TYPE_CHECKING:
    from corefio.scoring import ErrorAnalysis, Intervals, Score


@reads
def score(
    reading: Reading,
    key: shared.Key,
    response: Annotated[str, Argument(metavar="RESPONSE", help="The annotation to score, in any format.")],
    preset: shared.Preset = shared.PresetName.CONLL,
    match: shared.Match = None,
    singletons: shared.Singletons = None,
    heads: shared.Heads = shared.HeadsName.RECORDED,
    per_document: Annotated[bool, Option("--per-document", help="Also give each document's scores.")] = False,
    errors: Annotated[bool, Option("--errors", help="Count the errors by kind; with --json, list them too.")] = False,
    bootstrap: Annotated[bool, Option("--bootstrap", help="Give a confidence interval for each F1.")] = False,
    samples: shared.Samples = 10_000,
    seed: shared.Seed = 0,
    confidence: shared.Confidence = 0.95,
    as_json: AsJson = False,
    key_format: shared.KeyFormat = None,
    response_format: shared.ResponseFormat = None,
) -> None:
    """Score a response against a key, with every official metric at once.

    Example: corefio score key.conll response.conll --no-singletons
    """
    from corefio import scoring

    gold, system = shared.corpora(reading, key, [response], key_format, response_format)
    sides = progress(gold, "Scoring"), system
    options = shared.options(preset, match, singletons, heads)
    with shared.mismatches_placed_in(response):
        analysis = scoring.analyse_errors(*sides, workers=reading.workers, **options) if errors else None
        result = analysis.score if analysis else scoring.score(*sides, workers=reading.workers, **options)
    mentions = result.metrics["mentions"]
    if isinstance(mentions, scoring.Counts) and not mentions.recall_denominator:
        warn("the key has no mentions that count, so every score is 0", "check that it is annotated", key)
    intervals = scoring.bootstrap(result, samples=samples, seed=seed, confidence=confidence) if bootstrap else None
    if as_json:
        _print_json(result, per_document, intervals, analysis)
        return
    if per_document:
        _print_documents(result)
    if analysis:
        _print_errors(analysis)
    print_score(result, intervals)


def print_score(result: "Score", intervals: "Intervals | None" = None) -> None:
    from corefio.scoring.metrics import LABELS, shown_metrics

    header = ["metric", "recall", "precision", "F1"]
    rows = {
        name: [LABELS[name], percent(counts.recall), percent(counts.precision), percent(counts.f1)]
        for name, counts in shown_metrics(result.metrics).items()
    }
    rows["conll"] = [LABELS["conll"], "", "", percent(result.conll)]
    if intervals:
        header.append(f"{100 * intervals.confidence:g}% interval")
        for name, row in rows.items():
            row.append(f"{percent(intervals.f1[name].low)} to {percent(intervals.f1[name].high)}")
    print_table(header, rows.values())
    print(f"\n{counted(len(result.documents), 'document')}, {(intervals or result).signature}")


def _print_documents(result: "Score") -> None:
    from corefio.scoring.metrics import LABELS, shown_metrics

    names = [*shown_metrics(result.metrics), "conll"]
    rows = [
        [f"{each.name}_{each.part}" if each.part else each.name, *(percent(each.f1(name)) for name in names)]
        for each in result.documents
    ]
    print_table(["F1 of document", *(LABELS[name] for name in names)], rows)
    print()


def _print_errors(analysis: "ErrorAnalysis") -> None:
    from corefio.scoring import Form

    rows = [
        [kind.replace("_", " "), *(f"{count:,}" for count in (*by_form.values(), sum(by_form.values())))]
        for kind, by_form in analysis.summary.items()
    ]
    print_table(["error", *Form, "all"], rows)
    print()


def _print_json(
    result: "Score", per_document: bool, intervals: "Intervals | None", analysis: "ErrorAnalysis | None"
) -> None:
    report: dict[str, Any] = {"signature": result.signature, "conll": result.conll, "metrics": result.metrics}
    if intervals:
        report["intervals"] = intervals
    if per_document:
        report["documents"] = result.documents
    if analysis:
        report |= {"error_summary": analysis.summary, "errors": analysis.errors}
    print(json.dumps(report, indent=2, default=lambda model: model.model_dump(mode="json")))
