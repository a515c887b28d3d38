import pytest
from pydantic import ValidationError

from corefio import Tree

RAISING = Tree("(TOP (S (NP-SBJ-1 *) (VP * (S (NP-SBJ 0) (VP * *)))))")


def test_nodes_cover_words_and_a_trace_covers_none():
    phrases = [(node.label, node.start, node.end) for node in RAISING.root(10).walk() if not node.is_leaf]
    assert phrases == [
        ("TOP", 10, 14),
        ("S", 10, 14),
        ("NP-SBJ-1", 10, 11),
        ("VP", 11, 14),
        ("S", 12, 14),
        ("NP-SBJ", 12, 12),
        ("VP", 12, 14),
    ]
    assert (RAISING.word_count, RAISING.trace_count, RAISING.depth) == (4, 1, 5)


@pytest.mark.parametrize(
    ("label", "parts"),
    [
        ("NP-SBJ-1", ("NP", ("SBJ",), 1)),
        ("PP-LOC-PRD=2", ("PP", ("LOC", "PRD"), None)),
        ("NP-3=2", ("NP", (), 3)),
        ("-LRB-", ("-LRB-", (), None)),
    ],
)
def test_a_label_has_a_category_functions_and_an_index(label, parts):
    node = Tree(f"({label} *)").root()
    assert (node.category, node.functions, node.index) == parts


def test_a_phrase_of_traces_alone_goes_with_them():
    assert RAISING.without_traces() == Tree("(TOP (S (NP-SBJ-1 *) (VP * (S (VP * *)))))")
    assert Tree("(S (NP 0))").without_traces() is None


@pytest.mark.parametrize("brackets", ["", "(S *", "(S *))", "(S *) (S *)", "(S word)"])
def test_only_one_balanced_tree_is_a_tree(brackets):
    with pytest.raises(ValidationError, match="is not one tree"):
        Tree(brackets)
