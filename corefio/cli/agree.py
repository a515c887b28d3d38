from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from corefio.cli import scoring_options as shared
from corefio.cli.options import AsJson, Reading, reads
from corefio.cli.printing import counted, print_table, progress
from corefio.cli.scoring_options import percent
from corefio.errors import one_line

if TYPE_CHECKING:
    from corefio.scoring import Agreement


@reads
def agree(
    reading: Reading,
    annotations: Annotated[list[str], Argument(metavar="A B...", help="Two or more annotations of the same texts.")],
    attribute: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also give κ on this attribute of mentions. May be repeated.")
    ] = None,
    preset: shared.Preset = shared.PresetName.CONLL,
    match: shared.Match = None,
    singletons: shared.Singletons = None,
    heads: shared.Heads = shared.HeadsName.RECORDED,
    as_json: AsJson = False,
) -> None:
    """Measure how well annotations agree: Krippendorff's α, Cohen's κ and the metrics between each two.

    Example: corefio agree anna/ ben/ --attribute np_form
    """
    from corefio import scoring

    shared.check_one_pipe(annotations)
    first, *others = map(reading.corpus, annotations)
    options = shared.options(preset, match, singletons, heads)
    result = scoring.agree(
        progress(first, "Comparing"), *others, attributes=attribute or (), workers=reading.workers, **options
    )
    if as_json:
        print(result.model_dump_json(indent=2))
    else:
        _print_agreement(result, annotations)


def _print_agreement(result: "Agreement", sources: list[str]) -> None:
    from corefio.scoring.metrics import LABELS, shown_metrics

    names = [name for name in LABELS if any(name in shown_metrics(pair.metrics) for pair in result.pairs)]
    columns = [
        {
            "documents": f"{pair.documents:,}",
            "α on chains (MASI)": _coefficient(pair.alpha),
            "κ on mention spans": _coefficient(pair.mention_kappa),
            "κ on words in mentions": _coefficient(pair.word_kappa),
            **{f"κ on {name}": _coefficient(value) for name, value in pair.attribute_kappa.items()},
            **{f"{LABELS[name]} F1": percent(pair.f1(name)) for name in (*names, "conll")},
        }
        for pair in result.pairs
    ]
    for number, source in enumerate(sources, 1):
        print(f"{number}: {one_line(source)}")
    print()
    header = ["", *(f"{pair.a + 1} and {pair.b + 1}" for pair in result.pairs)]
    print_table(header, [[label, *(column[label] for column in columns)] for label in columns[0]])
    print()
    if len(sources) > 2:
        print(f"Krippendorff's α over all {len(sources)} annotations: {_coefficient(result.alpha)}")
    print(f"{counted(result.documents, 'document')}, {result.signature}")


def _coefficient(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
