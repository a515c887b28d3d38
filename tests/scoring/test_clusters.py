"""The scorer for training loops. Its figures are checked in test_textbook.py."""

import numpy as np
import pytest

import corefio
from corefio import CorefioWarning, UsageError, score_clusters

KEY = [[(0, 0), (1, 1), (2, 2)], [(3, 3), (4, 4), (5, 5), (6, 6)]]
RESPONSE = [[(0, 0), (1, 1)], [(2, 2), (3, 3)], [(5, 5), (6, 6), (7, 7), (8, 8)]]


def test_an_example_worked_out():
    metrics = score_clusters(KEY, RESPONSE).metrics
    assert (metrics["muc"].recall, metrics["muc"].precision) == (2 / 5, 2 / 5)
    assert metrics["bcub"].recall == pytest.approx((4 / 3 + 1 / 3 + 1 / 4 + 4 / 4) / 7)
    assert metrics["ceafe"].precision == pytest.approx((4 / 5 + 4 / 8) / 3)


def test_lists_arrays_and_generators_are_alike():
    as_lists = [[list(span) for span in cluster] for cluster in KEY]
    assert score_clusters(as_lists, map(np.array, RESPONSE)) == score_clusters(KEY, RESPONSE)


def test_batches_add_their_counts_not_their_ratios():
    total = score_clusters(KEY, RESPONSE)
    total += score_clusters([[(0, 1), (2, 3)]], [[(0, 1), (2, 3)]])
    assert total.metrics["muc"].recall == 3 / 6
    assert len(total.documents) == 2


def test_scores_with_other_settings_do_not_add():
    with pytest.raises(UsageError, match="same settings"):
        score_clusters(KEY, KEY) + score_clusters(KEY, KEY, singletons=False)


def test_a_repeated_span_stays_in_its_first_cluster():
    with pytest.warns(CorefioWarning, match="the response repeats a span"):
        assert score_clusters(KEY, [KEY[0], [(0, 0), *KEY[1]]]).conll == 1


@pytest.mark.parametrize("wrong", [[KEY, KEY], KEY[0], [[(0, 1, 2)]]])
def test_another_nesting_is_explained(wrong):
    with pytest.raises(UsageError, match="the key is not a list of clusters"):
        score_clusters(wrong, KEY)


def test_a_score_comes_back_from_its_json():
    result = score_clusters(KEY, RESPONSE)
    assert corefio.Score.model_validate_json(result.model_dump_json()) == result
