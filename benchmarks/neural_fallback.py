"""Which scheme suits a language that was never trained on: python -m benchmarks.neural_fallback [--cache FOLDER]

Small heads are trained, each without two of the languages, which are then resolved in each of its schemes. Dutch, and
French and German prose, have no training corpus, so the shipped model resolves those. The score is CoNLL F1 without
singletons, by head match where the key has heads, and otherwise by exact match. Those three keys mark
singletons, so they are also scored with them.
"""

import warnings
from argparse import ArgumentParser
from collections.abc import Collection, Mapping
from itertools import starmap
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import corefio
from benchmarks.harness import shared
from benchmarks.neural import DEV, read_key, words_alone
from corefio.cli.printing import print_table

# These are the corpora that mark entities of every kind.
_TRAIN = {
    "gum": "gum/conllu/train",
    "ancora": "ancora-train/ancora-train.conllu.gz",
    "cdt-da": "cdt-da/train",
    "cdt-it": "cdt-it/train",
    "fullstack": "fullstack/train",
    "korkor": "korkor/train",
    "rucor": "rucor/train",
}
_FOLDS = [("ancora", "cdt-da"), ("cdt-it", "rucor"), ("korkor", "fullstack")]
_NEVER_TRAINED = ["openboek", "democrat", "pcc"]
_DEV_WORDS = 10_000


def _trained_without(left_out: Collection[str], cache: str, path: Path) -> Path:
    corpora = {name: shared() / "corpora" / train for name, train in _TRAIN.items() if name not in left_out}
    # With the shipped model's attention heads, all folds share one run of the encoder.
    selection = corefio.load_resolver("neural", "multilingual").model.selection
    with patch("corefio_resolvers.neural.training.trainer.choose_selection", return_value=selection):
        corefio.train("neural", corpora, settings={"cache": cache, "max_words": 17_000, "epochs": 5}).save(path)
    return path


def _scores(
    model: str | Path, corpus: str, schemes: Collection[str], cache: str, singletons: bool = False
) -> dict[str, float]:
    key: list[corefio.Document] = []
    for document in read_key(DEV[corpus]):
        if sum(len(taken.tokens) for taken in key) < _DEV_WORDS:
            key.append(document)
    match = "head" if any(markable.head is not None for markable in key[0].markables) else "exact"
    scores = {}
    for scheme in schemes:
        resolver = corefio.load_resolver("neural", model, {"cache": cache, "scheme": scheme})
        response = corefio.resolve(map(words_alone, key), resolver)
        scores[scheme] = 100 * corefio.score(key, response, match=match, singletons=singletons).conll
    return scores


def _row(name: str, scores: Mapping[str, float]) -> list[str]:
    return [name, *(f"{scores[scheme]:.1f}" if scheme in scores else "" for scheme in _TRAIN)]


def main(cache: str, folder: Path) -> None:
    scores = {corpus: _scores("multilingual", corpus, _TRAIN, cache) for corpus in _NEVER_TRAINED}
    for left_out in _FOLDS:
        model = _trained_without(left_out, cache, folder / f"without-{left_out[0]}.model")
        schemes = [scheme for scheme in _TRAIN if scheme not in left_out]
        scores |= {corpus: _scores(model, corpus, schemes, cache) for corpus in left_out}
    gains = {name: mean(row[name] - row["gum"] for row in scores.values() if name in row) for name in _TRAIN}
    rows = [*starmap(_row, scores.items()), _row("mean gain over gum", gains)]
    for corpus in _NEVER_TRAINED:
        rows.append(_row(f"{corpus}, with singletons", _scores("multilingual", corpus, _TRAIN, cache, singletons=True)))
    print_table(["left out", *_TRAIN], rows)


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--cache", help="keep the encoder's output in this folder")
    warnings.simplefilter("ignore", corefio.CorefioWarning)
    with TemporaryDirectory() as temporary:
        main(parser.parse_args().cache or temporary, Path(temporary))
