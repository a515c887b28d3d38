"""α against NLTK's, and κ against scikit-learn's on the items listed one by one."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import masi_distance
from sklearn.metrics import cohen_kappa_score

import corefio
from corefio import CorefioWarning, Markable, Span, UsageError
from corefio.scoring.agreement.alpha import Coincidences
from tests.support.bracketed import bracketed, of_clusters

# Word 0 is always a mention, so that there is something to compare.
annotations = st.dictionaries(st.integers(1, 6), st.integers(0, 2)).map(
    lambda found: [[(at, at + 1) for at, label in {0: 0, **found}.items() if label == chain] for chain in range(3)]
)


def nltk_alpha(corpus, coders):
    rows = [
        (coder, f"{number} {span}", frozenset((number, member) for member in chain))
        for number, document in enumerate(corpus)
        for coder in coders
        for chain in document[coder]
        for span in chain
    ]
    return AnnotationTask(rows, masi_distance).alpha()


@given(st.lists(st.tuples(annotations, annotations, annotations), min_size=1, max_size=2))
def test_alpha_is_nltks(corpus):
    sides = [[of_clusters(chains[coder], f"d{number}") for number, chains in enumerate(corpus)] for coder in range(3)]
    result = corefio.agree(*sides)
    assert result.alpha == pytest.approx(nltk_alpha(corpus, range(3)))
    assert [(pair.a, pair.b) for pair in result.pairs] == [(0, 1), (0, 2), (1, 2)]
    for pair in result.pairs:
        assert pair.alpha == pytest.approx(nltk_alpha(corpus, (pair.a, pair.b)))
        assert pair.metrics == corefio.score(sides[pair.a], sides[pair.b]).metrics


def test_kappa_on_spans_and_on_words():
    one = bracketed("[a The [b mill ] wheel ] broke . [c Anna ] mended [a it ] today .")
    other = bracketed("The [a mill wheel ] broke . [c Anna ] mended [a it ] [d today ] .")
    (pair,) = corefio.agree(one, other).pairs
    runs = [run for sentence in one.sentences for run in combinations(range(sentence.start, sentence.end + 1), 2)]
    spans = [[run in {markable.spans[0] for markable in side.markables} for run in runs] for side in (one, other)]
    words = [
        [any(word in markable.words for markable in side.markables) for word in range(10)] for side in (one, other)
    ]
    assert pair.mention_kappa == pytest.approx(cohen_kappa_score(*spans))
    assert pair.word_kappa == pytest.approx(cohen_kappa_score(*words))


def test_alpha_is_the_same_to_the_last_digit_in_whatever_order_mentions_come():
    random = Random(0)
    units = [tuple(12 * annotator + random.randrange(12) for annotator in range(4)) for _ in range(100)]
    units += [unit[: random.randrange(2, 4)] for unit in units * 3]
    sizes = Counter(label for unit in units for label in unit)
    assert len({Coincidences.of(random.sample(units, len(units)), sizes) for _ in range(5)}) == 1


def with_forms(forms):
    attributes = [{"form": form} if form != "-" else {} for form in forms]
    return of_clusters([[Markable("", (Span(at, at + 1),), attributes=values)] for at, values in enumerate(attributes)])


def test_kappa_on_an_attribute_counts_the_mentions_that_both_have():
    (pair,) = corefio.agree(with_forms("nnppdd-"), with_forms("npppd--nn"), attributes=["form"]).pairs
    assert pair.attribute_kappa == {"form": pytest.approx(cohen_kappa_score(list("nnppdd-"), list("npppd--")))}


def test_a_misspelled_attribute_is_answered_with_the_known_ones():
    with pytest.raises(UsageError, match="did you mean form"):
        corefio.agree(with_forms("np"), with_forms("np"), attributes=["from"])


def test_an_annotation_that_never_uses_the_attribute_is_pointed_out():
    with pytest.warns(CorefioWarning, match="no mention of annotation 2 has the attribute 'form'"):
        corefio.agree(with_forms("np"), with_forms("--"), attributes=["form"])


def test_annotations_in_other_tokens_agree_in_full():
    result = corefio.agree(
        bracketed("[a Jo - Ann ] hid [a her ] [b hat ]"), bracketed("[a Jo-Ann ] hid [a her ] [b hat ]")
    )
    assert (result.alpha, result.pairs[0].mention_kappa, result.pairs[0].conll) == (1, 1, 1)


def test_with_no_mention_in_common_alpha_is_undefined():
    assert corefio.agree(bracketed("[a Anna ] sings"), bracketed("Anna [a sings ]")).alpha is None


def test_a_document_counts_between_the_annotations_that_have_it():
    both = [bracketed("[a Anna ] sings", "anna"), bracketed("[a Ben ] hums", "ben")]
    with pytest.warns(CorefioWarning, match="ben is missing from annotation 1"):
        result = corefio.agree(both[:1], both, both)
    assert [pair.documents for pair in result.pairs] == [1, 1, 2]


def test_one_annotation_is_too_few():
    with pytest.raises(UsageError, match="two annotations"):
        corefio.agree(bracketed("Anna"))
