import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from corefio import CorefioError, Document, UsageError, sdk
from tests.support.bracketed import bracketed
from tests.support.parsed import candidates, gold_mentions, parsed


def between_first_and_last(name, mentions):
    return sdk.FEATURES[name](sdk.candidate_pairs(mentions))[-1]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("alias", "We sued [a General Motors Corp. ] and [a GM ] paid", True),
        ("alias", "We saw [a Ida Brandt ] and [a Ms. Brandt ]", True),
        ("alias", "We saw [a Ida Brandt ] and [b Tom Brandt ]", False),
        ("alias", "We sued [a General Motors ] and [b Global Metals ]", False),
        ("same_string", "[a A boat ] is [a the boat ]", True),
        ("same_text", "[a A boat ] is [a the boat ]", False),
        ("same_head", "[a the red boat ] and [b the boat of kings ]", True),
        ("substring", "[a the red boat ] and [a red boat ]", True),
        ("substring", "[a the boat ] and [b he ]", False),
        ("sentence_distance", "[a Mary ] left . Rain fell . Time passed . [a She ] slept", 3),
        ("sentence_band", "[a Mary ] left . Rain fell . Time passed . [a She ] slept", 2),
        ("word_distance", "[a Mary ] said that [a she ] slept", 2),
        ("mention_distance", "[a Mary ] told [b John ] that [a she ] slept", 2),
        ("number_agreement", "[a the boats ] and [b it ]", -1),
        ("gender_agreement", "[a Mary ] and [a she ]", 1),
        ("gender_agreement", "[a Mary ] and [b he ]", -1),
        ("gender_agreement", "[a the zorb ] and [b he ]", 0),
        ("class_agreement", "[a the doctor ] and [b the car ]", -1),
        ("anaphor_is_definite", "[a A boat ] is [a the boat ]", True),
        ("anaphor_is_demonstrative", "[a A boat ] is [a this boat ]", True),
        # From "kitten" to "sitting" is three edits.
        ("antecedent_similarity", "[a kitten ] and [b sitting ]", 100 * 3 / 6),
        ("anaphor_similarity", "[a kitten ] and [b sitting ]", 100 * 4 / 7),
        ("most_recent_compatible_subject", "[a Mary ] left . [b John ] slept . [a She ] sang", True),
        ("most_recent_compatible_subject", "[a Mary ] left . [b Anna ] slept . [a She ] sang", False),
        ("most_recent_compatible_subject", "[a Mary ] left . [b Anna ] sang", False),
        ("person_is_role", "[a Mr. James ] is stepping down as [a chairman ]", True),
        ("person_is_role", "[a Mr. James ] is talking to [b the chairman ]", False),
        ("anaphor_adds_modifiers", "[a the boat ] and [b the old white boat ]", 2),
        ("anaphor_drops_modifiers", "[a the boat ] and [b the old white boat ]", 0),
        ("closer_with_same_head", "[a a boat ] , [b a boat ] , [c a car ] and [a the boat ]", 1),
        ("closer_that_agree", "[a Mary ] told [b John ] and [c Anna ] that [a she ] slept", 1),
        ("speaker_of_pronoun", '" [a I ] won , " [a Mary ] said', True),
    ],
)
def test_a_feature_on_a_case_worked_out(name, text, expected):
    assert between_first_and_last(name, gold_mentions(bracketed(text, language="en"))) == pytest.approx(expected)


def test_apposition():
    document = parsed("Keats/PROPN/0/root ,/PUNCT/4/punct a/DET/4/det poet/NOUN/1/appos")
    assert between_first_and_last("apposition", candidates(document))


def test_the_sets_have_the_papers_sizes():
    assert [len(sdk.FeatureSet(name)) for name in ("resolve", "soon", "muller")] == [10, 12, 16]


def test_a_feature_of_a_pair_does_not_depend_on_the_other_pairs(sample):
    features, pairs = sdk.FeatureSet("all"), sdk.candidate_pairs(candidates(sample[0]))
    assert np.array_equal(features.matrix(pairs)[5::7], features.matrix(pairs.select(slice(5, None, 7))))
    assert features.matrix(sdk.candidate_pairs(candidates(Document(name="empty")))).shape == (0, len(features.columns))


@sdk.feature(version=3, values=sdk.Kind)
def kind(pairs):
    return pairs.of_anaphor("kind")


def test_own_features_join_the_others_and_any_can_be_left_out():
    features = sdk.FeatureSet(["soon", "own", "-soon", "alias"], [kind])
    assert features.versions == {"kind": 3, "alias": 1}
    assert features.columns == ["kind=name", "kind=nominal", "kind=pronoun", "alias"]
    pairs = sdk.candidate_pairs(gold_mentions(bracketed("[a Mary ] said [a she ] slept")))
    assert features.matrix(pairs).tolist() == [[0, 0, 1, 0]]
    with pytest.raises(UsageError, match="did you mean alias"):
        sdk.FeatureSet(["alais"])


@pytest.mark.parametrize("function", [lambda pairs: True, lambda pairs: np.full(len(pairs), np.nan)])
def test_a_feature_without_a_number_for_each_pair_is_reported_at_its_definition(sample, function):
    with pytest.raises(CorefioError, match=r"test_features\.py:\d+: the feature lazy gave"):
        sdk.Feature("lazy", function)(sdk.candidate_pairs(candidates(sample[0])))


def test_two_bounds_on_a_column_read_as_a_range():
    tree = sdk.DecisionTree.fit(np.array([[1], [3], [3], [5]]), [False, True, True, False])
    assert "2 < distance <= 4 (2 of 2 corefer)" in [rule.describe(["distance"]) for rule in tree.rules()]


@pytest.mark.parametrize("matrix", [[[np.nan], [1]], [[1]], [1, 2]])
def test_a_tree_refuses_a_matrix_that_does_not_fit(matrix):
    with pytest.raises(ValueError, match="finite numbers, with one label"):
        sdk.DecisionTree.fit(np.array(matrix), [True, False])


def test_shrinking_draws_a_leaf_towards_its_parent_by_the_size_of_the_split():
    tree = sdk.DecisionTree.fit(np.array([[0.0]] * 9 + [[1.0]] * 4), [False] * 9 + [True] * 4)
    root, leaves = 4.5 / 14, np.array([0.5 / 10, 4.5 / 5])
    assert tree.shrunk_shares(0) == pytest.approx([root, *leaves])
    assert tree.shrunk_shares(1) == pytest.approx([root, *(root + leaves) / 2])


def test_the_stored_tree_and_its_rules_agree_with_scikit_learn():
    chance = np.random.default_rng(0)
    matrix = np.column_stack([chance.random((400, 3)), chance.random(400) > 0.5]).astype(np.float32)
    labels = matrix[:, 0] + matrix[:, 3] * matrix[:, 1] > chance.random(400) + 0.3
    tree = sdk.DecisionTree.from_state(sdk.DecisionTree.fit(matrix, labels, min_leaf=9).state(), 4)
    oracle = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=9, random_state=0).fit(matrix, labels)
    assert np.array_equal(tree.leaves(matrix), oracle.apply(matrix))
    for rule in tree.rules():
        matching = np.all([condition.holds(matrix) for condition in rule.conditions], axis=0)
        assert np.array_equal(matching, oracle.apply(matrix) == rule.leaf)
        assert (rule.positives, rule.negatives) == (labels[matching].sum(), (~labels[matching]).sum())
