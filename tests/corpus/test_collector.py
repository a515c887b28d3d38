"""Reading collects garbage rarely, and leaves the program's own setting as it was."""

import gc

import pytest

import corefio


@pytest.mark.parametrize(("own", "while_reading"), [(700, 200_000), (0, 0), (900_000, 900_000)])
def test_the_threshold_is_raised_only_while_a_document_is_read(own, while_reading, tmp_path):
    (tmp_path / "story.txt").write_text("Ida left.")
    usual = gc.get_threshold()
    gc.set_threshold(own)
    try:
        thresholds = corefio.Corpus(tmp_path).map(lambda document: gc.get_threshold()[0])
        assert (next(thresholds), gc.get_threshold()) == (while_reading, (own, *usual[1:]))
    finally:
        gc.set_threshold(*usual)
