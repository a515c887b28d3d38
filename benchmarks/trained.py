"""Models trained on OntoGUM as `benchmarks.accuracy` trains them, which several benchmarks can share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import move
from tempfile import TemporaryDirectory

from benchmarks.accuracy import Trial

MODELS_HELP = "keep the trained models here, and use those that are here already"


@contextmanager
def model_folder(kept: Path | None) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        folder = kept or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        yield folder


def trained_model(resolver: str, mentions: str, folder: Path) -> Path:
    model = folder / f"{resolver}-ontogum-{mentions}.model"
    if not model.exists():
        with TemporaryDirectory() as scratch:
            arguments, _ = Trial(resolver, "ontogum", mentions, (), Path(scratch)).trained()
            move(arguments[arguments.index("--model") + 1], model)
    return model
