"""The accuracy, time and memory of `neural`'s shipped models: python -m benchmarks.neural [PART...] [--cache FOLDER]

The parts are english, bias, multilingual, time and novel. Every text is given as words and sentences alone, with no
language, speakers, paragraphs or zeros, unless a row says otherwise. `sieve` on the same words stands beside it.
"""

import warnings
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import corefio
from benchmarks import harness
from benchmarks.harness import Result, python, report, run, shared
from corefio import Document, Sentence, Tokens

_LANGUAGES = {
    "frlitbank": "frlitbank/dev",
    "gerdracor": "gerdracor/dev",
    "senticoref": "senticoref/dev",
    "rucor": "rucor/ru_rucor-corefud-dev.conllu",
    "fullstack": "fullstack/dev",
}
_NOVEL_WORDS = 100_000
_PLAIN_PASS = """
import sys, torch, transformers, corefio
name = corefio.load_resolver("neural", sys.argv[1]).pretrained_encoders[0].name
tokenizer, model = transformers.AutoTokenizer.from_pretrained(name), transformers.AutoModel.from_pretrained(name).eval()
with torch.inference_mode():
    for document in corefio.read(sys.argv[2]):
        pieces = tokenizer(" ".join(document.tokens.form), add_special_tokens=False)["input_ids"]
        for start in range(0, len(pieces), 510):
            model(torch.tensor([[tokenizer.cls_token_id, *pieces[start : start + 510], tokenizer.sep_token_id]]))
"""


def _key(path: str) -> list[Document]:
    return list(corefio.read(shared() / "corpora" / path))


def _words_alone(key: Document) -> Document:
    sentences = tuple(Sentence(each.start, each.end) for each in key.sentences)
    return Document(name=key.name, part=key.part, tokens=Tokens(form=key.tokens.form), sentences=sentences)


def _responses(key: Sequence[Document], model: str, **settings: object) -> tuple[list[Document], list[Document]]:
    """What `neural` and `sieve` make of the words."""
    words = list(map(_words_alone, key))
    ours = corefio.resolve(words, corefio.load_resolver("neural", model, settings))
    return list(ours), list(corefio.resolve(words, "sieve"))


def _conll(work: str, key: Sequence[Document], responses: Sequence[list[Document]], **scoring: Any) -> Result:
    floor = scoring.pop("floor", None)
    ours, peer = (100 * corefio.score(key, each, **{"singletons": False, **scoring}).conll for each in responses)
    return Result(work, "CoNLL F1", f"sieve {peer:.1f}", ours, floor)


def english(cache: str | None) -> Iterator[Result]:
    key = _key("ontogum/conllu/dev")
    yield _conll("english: OntoGUM", key, _responses(key, "english", cache=cache), floor=71)
    key = _key("litbank/conll/dev")
    responses = _responses(key, "english", cache=cache, scheme="litbank")
    yield _conll("english: LitBank, with singletons", key, responses, singletons=True, floor=75)
    key = _key("gum/conllu/dev")
    responses = _responses(key, "english", cache=cache, scheme="gum")
    # GUM records no heads, so those of both sides come from the key's parse.
    yield _conll("english: GUM, head match", key, responses, match="head", heads="syntax", floor=72)
    yield _conll("english: GUM, exact match", key, responses)
    key = _key("gap/dev")
    ours, peer = (corefio.score_gap(key, each) for each in _responses(key, "english", cache=cache))
    halves = f"F1; masculine {100 * ours.masculine:.1f}, feminine {100 * ours.feminine:.1f}"
    yield Result("english: GAP", halves, f"sieve {100 * peer.overall:.1f}", 100 * ours.overall, floor=83)


def bias(cache: str | None) -> Iterator[Result]:
    for kind in ("type1", "type2"):
        for half in ("pro", "anti"):
            key = _key(f"winobias/dev/dev_{kind}_{half}_stereotype.v4_auto_conll")
            yield _conll(f"english: WinoBias {kind}, {half}", key, _responses(key, "english", cache=cache))


def multilingual(cache: str | None) -> Iterator[Result]:
    rows = []
    for name, path in _LANGUAGES.items():
        key = _key(path)
        rows.append(_conll(f"multilingual: {name}", key, _responses(key, "multilingual", cache=cache)))
    yield from rows
    yield Result("multilingual: the mean of these", "CoNLL F1", "", mean(row.figure for row in rows), floor=58)
    key = _key("ancora/es_ancora-corefud-dev.conllu")
    responses = _responses(key, "multilingual", cache=cache)
    yield _conll("multilingual: ancora, head match", key, responses, match="head", floor=50)
    whole = corefio.resolve(key, corefio.load_resolver("neural", "multilingual", {"cache": cache}))
    responses = list(whole), list(corefio.resolve(key, "sieve"))
    yield _conll("multilingual: ancora, head match, the file with its zeros", key, responses, preset="corefud")


def time(every: int) -> Iterator[Result]:
    """Whole processes, each loading its encoder. The plain pass has windows that do not overlap."""
    with TemporaryDirectory() as scratch:
        documents = list(map(_words_alone, _key("ontogum/conllu/dev")))[::every]
        words, count = Path(scratch, "words.json"), sum(len(each.tokens) for each in documents)
        corefio.write(documents, words)
        for model in ("english", "multilingual"):
            ours, plain = run(_resolving(words, model)), run(python(_PLAIN_PASS, model, words))
            work = f"{model}: CPU time for {count:,} words of OntoGUM, beside a plain pass"
            cells = (f"{each.cpu_seconds:.0f} s, {each.megabytes:.0f} MB" for each in (ours, plain))
            yield Result(work, *cells, ours.cpu_seconds / plain.cpu_seconds, ceiling=1)


def novel(model: str) -> Iterator[Result]:
    """LitBank's extracts, one after another, as one text."""
    sentences = [
        document.tokens.form[each.start : each.end]
        for document in _key("litbank/conll/train")
        for each in document.sentences
    ]
    runs = []
    with TemporaryDirectory() as scratch:
        for size in (_NOVEL_WORDS // 10, _NOVEL_WORDS):
            corefio.write(_joined(sentences, size), Path(scratch, "novel.json"))
            runs.append(run(_resolving(Path(scratch, "novel.json"), model)))
    tenth, whole = runs
    yield Result(f"{model}: GB for one text of {_NOVEL_WORDS:,} words", "", "", whole.megabytes / 1024, ceiling=3)
    cells = (f"{each.cpu_seconds:.0f} s" for each in (whole, tenth))
    yield Result(f"{model}: its CPU time, beside a tenth's", *cells, whole.cpu_seconds / tenth.cpu_seconds, ceiling=11)


def _joined(sentences: Sequence[Sequence[str]], size: int) -> Document:
    words: list[str] = []
    edges = [0]
    for sentence in sentences:
        if len(words) < size:
            words += sentence
            edges.append(len(words))
    return Document(name="novel", tokens=Tokens(form=words), sentences=[Sentence(*each) for each in pairwise(edges)])


def _resolving(words: Path, model: str) -> harness.Command:
    output = words.with_name("response.json")
    return harness.corefio("resolve", words, "-o", output, "--resolver", "neural", "--model", model)


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--cache", help="keep the encoder's output here; time and novel never do")
    parser.add_argument("--every", type=int, default=1, help="time only every so many documents")
    parser.add_argument("--novel-model", default="english")
    arguments = parser.parse_args()
    parts: dict[str, Callable[[], Iterator[Result]]] = {
        "english": lambda: english(arguments.cache),
        "bias": lambda: bias(arguments.cache),
        "multilingual": lambda: multilingual(arguments.cache),
        "time": lambda: time(arguments.every),
        "novel": lambda: novel(arguments.novel_model),
    }
    warnings.simplefilter("ignore", corefio.CorefioWarning)  # The sieve misses its parse.
    report(result for name in arguments.parts or parts for result in parts[name]())
