"""The accuracy of `neural`'s shipped models: python -m benchmarks.neural [PART...] [--model NAME] [--cache FOLDER]

The parts are english, bias, multilingual and books. Every text is given as words and sentences alone, with no language,
speakers, paragraphs or zeros, unless a row says otherwise. `sieve` on the same words stands beside it.
"""

import warnings
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Any

import corefio
from benchmarks.harness import Result, report, shared
from corefio import Document, Sentence, Tokens

DEV = {
    "frlitbank": "frlitbank/dev",
    "gerdracor": "gerdracor/dev",
    "senticoref": "senticoref/dev",
    "rucor": "rucor/ru_rucor-corefud-dev.conllu",
    "fullstack": "fullstack/dev",
    "ancora": "ancora/es_ancora-corefud-dev.conllu",
    "cdt-da": "cdt-da/dev",
    "cdt-it": "cdt-it/dev",
    "korkor": "korkor/dev",
    "indocoref": "indocoref/dev",
    "openboek": "openboek/conll",
    "democrat": "democrat/dev.conll",
    "pcc": "pcc/conll",
}
_FLOORS = {
    "multilingual": {"mean": 66.9, "ancora": 71, "ancora zero": 70},
    "multilingual-large": {"mean": 70, "ancora": 75, "ancora zero": 73, "cdt-da": 67},
}


def read_key(path: str) -> list[Document]:
    return list(corefio.read(shared() / "corpora" / path))


def words_alone(key: Document) -> Document:
    sentences = tuple(Sentence(sentence.start, sentence.end) for sentence in key.sentences)
    return Document(name=key.name, part=key.part, tokens=Tokens(form=key.tokens.form), sentences=sentences)


def _responses(key: Sequence[Document], model: str, **settings: object) -> tuple[list[Document], list[Document]]:
    """Returns what `neural` and `sieve` make of the words."""
    words = list(map(words_alone, key))
    ours = corefio.resolve(words, corefio.load_resolver("neural", model, settings))
    return list(ours), list(corefio.resolve(words, "sieve"))


def _conll(work: str, key: Sequence[Document], responses: Sequence[list[Document]], **scoring: Any) -> Result:
    floor = scoring.pop("floor", None)
    ours, peer = (
        100 * corefio.score(key, response, **{"singletons": False, **scoring}).conll for response in responses
    )
    return Result(work, "CoNLL F1", f"sieve {peer:.1f}", ours, floor)


def english(model: str, cache: str | None) -> Iterator[Result]:
    key = read_key("ontogum/conllu/dev")
    yield _conll(f"{model}: OntoGUM", key, _responses(key, model, cache=cache), floor=71)
    key = read_key("litbank/conll/dev")
    responses = _responses(key, model, cache=cache, scheme="litbank")
    yield _conll(f"{model}: LitBank, with singletons", key, responses, singletons=True, floor=75)
    key = read_key("gum/conllu/dev")
    responses = _responses(key, model, cache=cache, scheme="gum")
    # GUM records no heads, so those of both sides come from the key's parse.
    yield _conll(f"{model}: GUM, head match", key, responses, match="head", heads="syntax", floor=72)
    yield _conll(f"{model}: GUM, exact match", key, responses)
    key = read_key("gap/dev")
    ours, peer = (corefio.score_gap(key, response) for response in _responses(key, model, cache=cache))
    halves = f"F1; masculine {100 * ours.masculine:.1f}, feminine {100 * ours.feminine:.1f}"
    yield Result(f"{model}: GAP", halves, f"sieve {100 * peer.overall:.1f}", 100 * ours.overall, floor=83)


def bias(model: str, cache: str | None) -> Iterator[Result]:
    for kind in ("type1", "type2"):
        for half in ("pro", "anti"):
            key = read_key(f"winobias/dev/dev_{kind}_{half}_stereotype.v4_auto_conll")
            yield _conll(f"{model}: WinoBias {kind}, {half}", key, _responses(key, model, cache=cache))


def multilingual(model: str, cache: str | None) -> Iterator[Result]:
    floors = _FLOORS.get(model, {})
    rows = []
    for scheme in ("frlitbank", "gerdracor", "senticoref", "rucor", "fullstack"):
        key = read_key(DEV[scheme])
        rows.append(_conll(f"{model}: {scheme}", key, _responses(key, model, cache=cache, scheme=scheme)))
    yield from rows
    average = mean(row.figure for row in rows)
    yield Result(f"{model}: the mean of these", "CoNLL F1", "", average, floors.get("mean"))
    for name in ("ancora", "cdt-da", "cdt-it", "korkor", "indocoref"):
        key = read_key(DEV[name])
        responses = _responses(key, model, cache=cache)
        yield _conll(f"{model}: {name}, head match", key, responses, preset="corefud", floor=floors.get(name))
        if any(document.zeros for document in key):
            zeros = 100 * corefio.score(key, responses[0], preset="corefud").f1("zero")
            yield Result(f"{model}: {name}, predicted zeros", "F1 of zero", "", zeros, floors.get(f"{name} zero"))
    key = read_key(DEV["ancora"])
    whole = corefio.resolve(key, corefio.load_resolver("neural", model, {"cache": cache}))
    responses = list(whole), list(corefio.resolve(key, "sieve"))
    yield _conll(f"{model}: ancora, head match, the file with its zeros", key, responses, preset="corefud")
    key = read_key(DEV["openboek"])
    yield _conll(f"{model}: openboek, in a language never trained on", key, _responses(key, model, cache=cache))


def books(model: str, cache: str | None) -> Iterator[Result]:
    """Measures what the second pass over a long text gains. OntoGUM's texts are too short to get one."""
    corpora = [
        ("frlitbank/dev", model, "frlitbank", 2),
        ("openboek/conll", model, None, 2),
        ("litbank/conll/dev", "english", "litbank", 0),
    ]
    for path, name, scheme, least_gain in corpora:
        key = read_key(path)
        scores = []
        for characters in (True, False):
            settings = {"cache": cache, "scheme": scheme, "characters": characters}
            response = corefio.resolve(map(words_alone, key), corefio.load_resolver("neural", name, settings))
            scores.append(100 * corefio.score(key, response, singletons=scheme == "litbank").conll)
        with_pass, without = scores
        work = f"{name}: points that the second pass gains on {path}"
        yield Result(work, f"{with_pass:.1f}", f"{without:.1f} without it", with_pass - without, floor=least_gain)


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--model", help="a model in place of english or multilingual")
    parser.add_argument("--cache", help="keep the encoder's output in this folder")
    arguments = parser.parse_args()
    parts = {
        "english": english(arguments.model or "english", arguments.cache),
        "bias": bias(arguments.model or "english", arguments.cache),
        "multilingual": multilingual(arguments.model or "multilingual", arguments.cache),
        "books": books(arguments.model or "multilingual", arguments.cache),
    }
    warnings.simplefilter("ignore", corefio.CorefioWarning)  # The sieve warns that it has no parse.
    report(result for name in arguments.parts or parts for result in parts[name])
