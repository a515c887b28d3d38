"""The metrics from the table of overlaps equal the papers' definitions, written out over plain sets."""

from itertools import combinations
from random import Random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

import corefio
from corefio.scoring.assignment import best_pairs, official_pairs
from tests.support.bracketed import of_clusters, partitions


def ratio(numerator, denominator):
    return numerator / denominator if denominator else 0


def harmonic(recall, precision):
    return ratio(2 * recall * precision, recall + precision)


def every(chains):
    return set().union(*chains)


def best_total(rows, columns, likeness):
    if not rows or not columns:
        return 0
    matrix = [[likeness(row, column) for column in columns] for row in rows]
    return sum(matrix[row][column] for row, column in zip(*linear_sum_assignment(matrix, maximize=True), strict=True))


def mentions(key, response):
    return len(every(key) & every(response)), len(every(key))


def muc(key, response):
    def parts(chain):
        return sum(bool(chain & other) for other in response) + len(chain - every(response))

    return sum(len(chain) - parts(chain) for chain in key), sum(len(chain) - 1 for chain in key)


def bcub(key, response):
    def credit(mention, chain):
        return len(chain & next((other for other in response if mention in other), set())) / len(chain)

    return sum(credit(mention, chain) for chain in key for mention in chain), len(every(key))


def ceafm(key, response):
    return best_total(key, response, lambda one, other: len(one & other)), len(every(key))


def ceafe(key, response):
    return best_total(key, response, lambda one, other: 2 * len(one & other) / (len(one) + len(other))), len(key)


def lea(key, response):
    def links(chain):
        return set(combinations(sorted(chain), 2)) or {(mention, mention) for mention in chain}

    found = every(map(links, response))
    return sum(len(chain) * len(links(chain) & found) / len(links(chain)) for chain in key), len(every(key))


def mor(key, response):
    ours, theirs = ([set(range(*span)) for span in every(side)] for side in (key, response))
    return best_total(ours, theirs, lambda one, other: len(one & other)), sum(map(len, ours))


def links_and_non_links(corpus):
    def pairs(groups):
        return {(number, pair) for number, group in groups for pair in combinations(sorted(group), 2)}

    links = pairs((number, chain) for number, chains in enumerate(corpus) for chain in chains)
    return links, pairs(enumerate(map(every, corpus))) - links


def blanc(keys, responses):
    halves = zip(links_and_non_links(keys), links_and_non_links(responses), strict=True)
    found = [
        (len(ours & theirs) / len(ours), ratio(len(ours & theirs), len(theirs))) for ours, theirs in halves if ours
    ]
    return [mean(each) for each in zip(*((*half, harmonic(*half)) for half in found), strict=True)] or [0, 0, 0]


def textbook(keys, responses):
    def micro_average(metric, ours, theirs):
        return ratio(*map(sum, zip(*map(metric, ours, theirs), strict=True)))

    figures = {"blanc": blanc(keys, responses)}
    for metric in (mentions, muc, bcub, ceafm, ceafe, lea, mor):
        recall, precision = micro_average(metric, keys, responses), micro_average(metric, responses, keys)
        figures[metric.__name__] = [recall, precision, harmonic(recall, precision)]
    return figures


@pytest.mark.parametrize("singletons", [True, False])
@given(corpus=st.lists(st.tuples(partitions(), partitions()), min_size=1, max_size=3))
def test_documents_and_plain_clusters_score_as_the_textbook_says(corpus, singletons):
    sides = list(zip(*corpus, strict=True))
    counted = [[[chain for chain in chains if singletons or len(chain) > 1] for chains in side] for side in sides]
    expected = textbook(*counted)
    documents = [[of_clusters(chains, f"d{number}") for number, chains in enumerate(side)] for side in sides]
    of_documents = corefio.score(*documents, singletons=singletons)
    of_lists = sum(corefio.score_clusters(*pair, singletons=singletons) for pair in corpus)
    for result, names in (of_documents, set(expected)), (of_lists, set(expected) - {"mor"}):
        for name in names:
            counts = result.metrics[name]
            assert [counts.recall, counts.precision, counts.f1] == pytest.approx(expected[name], abs=1e-12), name
        assert result.conll == pytest.approx(mean(expected[name][2] for name in ("muc", "bcub", "ceafe")))


@given(st.randoms(use_true_random=False), st.integers(1, 25), st.integers(1, 25))
def test_the_sparse_assignment_is_as_good_as_scipys(random, rows, columns):
    cells = [(random.randrange(rows), random.randrange(columns)) for _ in range(2 * (rows + columns))]
    weights = {cell: random.randint(1, 9) / 7 for cell in cells}
    best = best_total(range(rows), range(columns), lambda *cell: weights.get(cell, 0))
    for pairs in best_pairs(weights), official_pairs(weights, rows, columns):
        assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == len(pairs)
        assert sum(weights[pair] for pair in pairs) == pytest.approx(best)


@pytest.mark.parametrize("largest, count", [(6, 1500), (30, 300), (140, 10)])
def test_ties_fall_as_in_scipy(largest, count):
    random = Random(largest)
    for _ in range(count):
        rows, columns = random.randint(1, largest), random.randint(1, largest)
        cells = [(random.randrange(rows), random.randrange(columns)) for _ in range(random.randint(1, 3 * largest))]
        weights = {cell: random.choice([1, 1, 1, 1 / 2, 1 / 3, 2 / 3, 0.1, 0.2, 0.3]) for cell in cells}
        matrix = [[weights.get((row, column), 0) for column in range(columns)] for row in range(rows)]
        chosen = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
        assert official_pairs(weights, rows, columns) == [pair for pair in chosen if pair in weights]
