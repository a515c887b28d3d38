"""Key and response in other tokens, spellings and formats."""

from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

import corefio
from corefio import CorefioError, CorefioWarning, Document, Markable, Span, Tokens, Zero
from corefio.model import END_CUT, MultiwordToken
from tests.support.bracketed import bracketed

pytestmark = pytest.mark.filterwarnings("error::corefio.CorefioWarning")


def mentions(key, response):
    counts = corefio.score(key, response).metrics["mentions"]
    return counts.recall_numerator, counts.recall_denominator, counts.precision_denominator


def test_as_many_words_pair_by_position_with_a_warning_if_they_differ():
    with pytest.warns(CorefioWarning, match="first at word 2, where the key has 'saw' and the response 'met'"):
        assert mentions(bracketed("[a Anna ] saw [b Ben ]"), bracketed("[a Anna ] met [b Ben ]")) == (2, 2, 2)


def test_other_tokens_align_by_characters():
    key = bracketed("[a Anna ] 's [b well - known dog ] bit [a her ] .")
    response = bracketed("[a Anna's ] [b well-known dog ] bit [a her ] .")
    assert mentions(key, response) == (2, 3, 3)


def test_an_untokenised_file_aligns_by_characters_though_its_words_are_as_many():
    text = "re-run Anna cannot"
    tokens = Tokens.from_text(text, [(0, 3), (3, 6), (7, 11), (12, 18)])
    untokenised = Document(name="story", text=text, tokens=tokens).with_chains([[(2, 3)]])
    assert mentions(untokenised, bracketed("re-run [a Anna ] can not")) == (1, 1, 1)


def test_treebank_spellings_and_composed_letters_are_the_same_text():
    key = bracketed("`` [a Zoe\u0308 -LRB- 9 -RRB- ] '' left .")
    assert mentions(key, bracketed("“ [a Zoë (9) ] ” left.")) == (1, 1, 1)


def test_a_multiword_token_meets_its_surface_form():
    key = bracketed("casa de el [a rey ] .", multiword_tokens=[MultiwordToken(1, 3, "del")])
    assert mentions(key, bracketed("casa del [a rey ] .")) == (1, 1, 1)


def test_a_mention_that_ends_inside_a_word_meets_the_word_cut_there():
    key = bracketed("Paris-based firms").with_chains([[Markable("", (Span(0, 1),), attributes={END_CUT: "6"})]])
    assert mentions(key, bracketed("[a Paris ] - based firms")) == (1, 1, 1)


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ("Anna saw a cat.", r"the key has 'dog' \(word 4, .*the response has 'cat\.' \(word 4"),
        ("Anna saw a", r"the key has 'dog' .*the response has nothing more \(after 'Anna saw a'\)"),
    ],
)
def test_another_text_is_refused_with_the_first_difference(response, message):
    with pytest.raises(CorefioError, match=message):
        corefio.score(bracketed("Anna saw a dog ."), bracketed(response))


def test_a_side_with_no_room_for_empty_nodes_misses_only_the_mentions_that_are_zeros():
    response = bracketed("[a the red one ] fell")
    around, alone = Markable("", (Span(0, 3),), zeros=(0,)), Markable("", (), zeros=(1,))
    key = response.replace(zeros=[Zero(2, 0), Zero(3, 0)]).with_chains([[around, alone]])
    assert mentions(key, response) == (1, 2, 1)


chains = st.dictionaries(st.tuples(st.integers(0, 5), st.integers(1, 3)), st.integers(0, 2)).map(
    lambda found: [[(at, at + size) for at, size in found if found[at, size] == chain] for chain in range(3)]
)


@given(chains, chains.filter(any), st.sets(st.integers(0, 7), min_size=1))
def test_cutting_the_responses_words_in_two_changes_no_score_over_chains(key, response, cut):
    words = [f"w{number}" for number in range(8)]
    pieces = [piece for number, word in enumerate(words) for piece in (word if number in cut else [word])]
    moved = [[[edge + sum(word < edge for word in cut) for edge in span] for span in chain] for chain in response]
    whole = Document(name="d", tokens=Tokens(form=words))
    plain = corefio.score(whole.with_chains(key), whole.with_chains(response)).metrics
    aligned = corefio.score(whole.with_chains(key), Document(name="d", tokens=Tokens(form=pieces)).with_chains(moved))
    assert {**aligned.metrics, "mor": None} == {**plain, "mor": None}


@pytest.mark.parametrize("format", ["muc", "ptb", "conll", "mmax", "conllu", "jsonlines", "json", "ontonotes", "brat"])
def test_every_format_scores_in_full_against_the_muc_sample(format, tmp_path):
    sample = files("corefio.sample")
    corefio.write(corefio.read(sample / "sample.conllu"), tmp_path, format=format)
    result = corefio.score(corefio.read(sample / "sample.sgml"), corefio.read(tmp_path))
    assert len(result.documents) == 3
    assert (result.conll, result.f1("mentions")) == (1, 1)
