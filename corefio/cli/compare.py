from typing import TYPE_CHECKING, Annotated

from typer import Argument

from corefio.cli import scoring_options as shared
from corefio.cli.options import AsJson, Reading, reads
from corefio.cli.printing import counted, print_table, progress
from corefio.cli.scoring_options import percent

if TYPE_CHECKING:
    from corefio.scoring import Comparison, Difference


@reads
def compare(
    reading: Reading,
    key: shared.Key,
    a: Annotated[str, Argument(metavar="A", help="One response.")],
    b: Annotated[str, Argument(metavar="B", help="Another.")],
    preset: shared.Preset = shared.PresetName.CONLL,
    match: shared.Match = None,
    singletons: shared.Singletons = None,
    heads: shared.Heads = shared.HeadsName.RECORDED,
    samples: shared.Samples = 10_000,
    seed: shared.Seed = 0,
    confidence: shared.Confidence = 0.95,
    as_json: AsJson = False,
    key_format: shared.KeyFormat = None,
    response_format: shared.ResponseFormat = None,
) -> None:
    """Test whether one response is better than another, by paired bootstrap and approximate randomisation.

    Example: corefio compare key.conll new.conll old.conll
    """
    from corefio import scoring

    gold, one, other = shared.corpora(reading, key, [a, b], key_format, response_format)
    result = scoring.compare(
        progress(gold, "Scoring"),
        one,
        other,
        samples=samples,
        seed=seed,
        confidence=confidence,
        workers=reading.workers,
        **shared.options(preset, match, singletons, heads),
    )
    if as_json:
        print(result.model_dump_json(indent=2))
    else:
        _print_comparison(result)


def _print_comparison(result: "Comparison") -> None:
    from corefio.scoring.metrics import LABELS

    shown = {name: each for name, each in result.metrics.items() if name != "zero" or each.a or each.b}
    header = ["F1", "A", "B", "A − B", f"{100 * result.confidence:g}% interval", "p, bootstrap", "p, randomisation"]
    print_table(header, [[LABELS[name], *_cells(each)] for name, each in {**shown, "conll": result.conll}.items()])
    print(f"\n{_verdict(result.conll, 1 - result.confidence)}")
    print(f"{counted(result.documents, 'document')}, {result.signature}")


def _cells(each: "Difference") -> list[str]:
    interval = f"{100 * each.interval.low:+.2f} to {100 * each.interval.high:+.2f}"
    p_values = (f"{p:.4f}" if p >= 0.00005 else f"{p:.0e}" for p in (each.p_bootstrap, each.p_randomisation))
    return [percent(each.a), percent(each.b), f"{100 * each.difference:+.2f}", interval, *p_values]


def _verdict(conll: "Difference", level: float) -> str:
    if not conll.difference:
        return "A and B have the same CoNLL score."
    lead = f"{'A' if conll.difference > 0 else 'B'} is ahead by {percent(abs(conll.difference))} CoNLL points"
    if max(conll.p_bootstrap, conll.p_randomisation) < level:
        return f"{lead}, which is significant in both tests (p < {level:.2g})."
    return f"{lead}, which may be chance (p ≥ {level:.2g} in one test or both)."
