"""Workers, and readers that build only the layers in use, change nothing: one whole reading is the oracle."""

import warnings
from importlib.resources import files

import pytest
from pydantic import TypeAdapter

import corefio
from corefio.formats.table import all_formats
from tests.support.generated import generated
from tests.support.reading import read_quietly, saved

WRITTEN = [format.name for format in all_formats() if format.writer]
SAMPLE = files("corefio.sample").joinpath("sample.conllu").read_text("utf-8")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Documents with every layer, in the two formats whose readers leave layers out. The names repeat."""
    folder = tmp_path_factory.mktemp("sources")
    sample = read_quietly(saved(folder, "sample.conllu", SAMPLE))
    for format in ("conllu", "conll"):
        corefio.write([*sample, *map(generated, range(25)), *sample], folder / f"all.{format}")
    return [folder / "all.conllu", folder / "all.conll"]


def written(documents, folder, format, *, in_one_file=False):
    folder.mkdir()
    with warnings.catch_warnings(action="ignore", category=corefio.CorefioWarning):
        losses = corefio.write(documents, folder / "all" if in_one_file else f"{folder}/", format)
    return losses, {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("format", WRITTEN)
def test_every_format_gets_the_bytes_and_losses_of_a_whole_reading(sources, tmp_path, format):
    in_one_file = format not in ("brat", "mmax", "webanno", "xmi")
    whole = written(read_quietly(sources), tmp_path / "whole", format, in_one_file=in_one_file)
    assert whole[1]
    for jobs in (1, 2):
        corpus = corefio.Corpus(sources, workers=corefio.Workers(jobs))
        assert written(corpus, tmp_path / str(jobs), format, in_one_file=in_one_file) == whole


def test_what_a_reader_builds_unvalidated_is_what_validation_would_make(sources):
    for document in read_quietly(sources):
        for name in ("tokens", "sentences", "multiword_tokens", "zeros", "markables", "chains"):
            built, adapter = getattr(document, name), TypeAdapter(corefio.Document.model_fields[name].annotation)
            validated = adapter.validate_json(adapter.dump_json(built, warnings="error"))
            assert built == validated
            assert name == "tokens" or repr(built) == repr(validated)  # A span equals a bare tuple.


def rows(*endings):
    lines = (f"{number}\tword\t_\t_\t_\t_\t{ending}\n" for number, ending in enumerate(endings, 1))
    return f"# newdoc id = a\n# global.Entity = eid-etype-head-other\n{''.join(lines)}\n"


@pytest.mark.parametrize(
    ("misc", "cause"),
    [("Entity=(e1-x-1", "never closes"), ("Entity=e1)", "was not opened"), ("Entity=(e1[1/2]-x-1)", "lacks a piece")],
)
def test_an_error_in_the_coreference_is_found_whatever_is_left_out(tmp_path, misc, cause):
    path = saved(tmp_path, "a.conllu", rows("0\troot\t_\t_", f"1\tdep\t_\t{misc}"))
    with pytest.raises(corefio.CorefioError, match=rf"a\.conllu:4: .*{cause}"):
        corefio.score(path, path)
    with pytest.raises(corefio.CorefioError, match=rf"a\.conllu:4: .*{cause}"):
        corefio.write(path, tmp_path / "a.jsonlines")


@pytest.mark.parametrize(
    ("endings", "columns"), [(["0\troot\t_", "1\tdep\t_\t_\t_"], 9), (["0\troot\t_\t_\tmore", "1\tdep\t_\t_"], 11)]
)
def test_scoring_refuses_a_row_of_another_width(tmp_path, endings, columns):
    path = saved(tmp_path, "a.conllu", rows(*endings))
    with pytest.raises(corefio.CorefioError, match=rf"a\.conllu:3: the row has {columns} "):
        corefio.score(path, path)


def test_validate_reads_a_layer_that_the_target_does_not_use(tmp_path):
    path = saved(tmp_path, "a.conllu", rows("0\troot\t_\t_", "9\tdep\t_\t_"))
    (loss,) = corefio.write(path, tmp_path / "a.jsonlines")
    assert (loss.kind, loss.count) == ("dependencies", 2)
    (problem,) = corefio.validate(path).problems
    assert "a.conllu:4: the head '9'" in str(problem)
