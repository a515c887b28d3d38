"""Candidates and their properties, from each layer that a document may have."""

import pytest

from corefio import Document, Markable, Span, Tokens, Tree, Zero, sdk
from tests.support.bracketed import bracketed
from tests.support.parsed import candidates, gold_mentions, parsed

PARSED = parsed(
    "Mary/PROPN/2/nsubj sold/VERB/0/root her/PRON/5/nmod:poss old/ADJ/5/amod car/NOUN/2/obj to/ADP/8/case "
    "the/DET/8/det friends/NOUN/2/obl of/ADP/11/case a/DET/11/det doctor/NOUN/8/nmod ./PUNCT/2/punct"
)
WORDS = Document(name="story", language="en", tokens=Tokens(PARSED.tokens.form))
TAGGED = WORDS.replace(tokens=WORDS.tokens.replace(xpos="NNP VBD PRP$ JJ NN TO DT NNS IN DT NN .".split()))  # noqa: SIM905
TREED = TAGGED.replace(trees=[Tree("(S (NP-SBJ *) (VP * (NP * * *) (PP * (NP (NP * *) (PP * (NP * *))))) *)")])


def described(mentions, *names):
    return {mention.text: " ".join(str(getattr(mention, name)) for name in names) for mention in mentions}


@pytest.mark.parametrize(
    ("document", "source"), [(PARSED, "dependencies"), (TREED, "trees"), (TAGGED, "tags"), (WORDS, "words")]
)
def test_every_layer_gives_the_same_mentions_of_a_plain_sentence(document, source):
    mentions = candidates(document)
    assert mentions.syntax.source == source
    assert described(mentions, "head", "form", "number", "gender", "role") == {
        "Mary": "0 name singular feminine subject",
        "her old car": "4 definite singular neuter object",
        "her": "2 possessive_pronoun singular feminine possessor",
        "the friends of a doctor": "7 definite plural masculine_or_feminine oblique",
        "a doctor": "10 indefinite singular masculine_or_feminine oblique",
    }


def test_dependencies_that_are_not_universal_give_way_to_trees():
    tokens = TREED.tokens.replace(head=PARSED.tokens.head, deprel=[*PARSED.tokens.deprel[:-1], "pobj"])
    assert sdk.Syntax(TREED.replace(tokens=tokens)).source == "trees"


def test_a_predicate_noun_leaves_out_its_clause():
    document = parsed("She/PRON/5/nsubj is/AUX/5/cop now/ADV/5/advmod a/DET/5/det nurse/NOUN/0/root ./PUNCT/5/punct")
    assert described(candidates(document), "role") == {"She": "subject", "a nurse": "predicate"}


def test_a_coordination_is_a_plural_beside_its_members():
    document = parsed("Mary/PROPN/4/nsubj and/CCONJ/3/cc John/PROPN/1/conj left/VERB/0/root")
    assert described(candidates(document), "number") == {
        "Mary and John": "plural",
        "Mary": "singular",
        "John": "singular",
    }


def test_variants_offer_a_phrase_with_and_without_its_appositive():
    document = parsed(
        "Keats/PROPN/6/nsubj ,/PUNCT/4/punct a/DET/4/det poet/NOUN/1/appos ,/PUNCT/4/punct died/VERB/0/root"
    )
    assert [mention.text for mention in candidates(document)] == ["Keats , a poet", "a poet"]
    assert [mention.text for mention in candidates(document, variants=True)] == ["Keats , a poet", "Keats", "a poet"]
    assert candidates(document)[0].semantic_class == sdk.SemanticClass.PERSON


def test_gold_spans_are_described_from_bare_words():
    text = "[a Mrs. Okoro ] met [b the old soldiers of [c Paris ] ] . [a Okoro ] thanked [b them ] ."
    assert described(gold_mentions(bracketed(text)), "head_word", "form", "number", "gender", "semantic_class") == {
        "Mrs. Okoro": "okoro name singular feminine person",
        "the old soldiers of Paris": "soldiers definite plural masculine_or_feminine person",
        "Paris": "paris name singular neuter location",
        "Okoro": "okoro name singular feminine person",
        "them": "them personal_pronoun plural unknown unknown",
    }


def test_bare_words_keep_an_acronym_a_date_and_a_sum_whole():
    mentions = candidates(bracketed("GM paid him $ 2 million on July 1 ."))
    assert described(mentions, "kind") == {"GM": "name", "him": "pronoun", "$ 2 million": "nominal", "July 1": "name"}


@pytest.mark.parametrize(("text", "expected"), [("It is clear that we won .", True), ("It fell off the roof .", False)])
def test_an_it_that_refers_to_nothing_is_told_without_a_parse(text, expected):
    assert candidates(bracketed(text))[0].is_expletive == expected


@pytest.mark.parametrize("tags", [None, "ART NN VVFIN PPOSAT NN KON PPER VVFIN $."])
def test_german_has_grammatical_gender(tags):
    document = bracketed("Die Regierung lobte ihren Minister und er lachte .", xpos=tags and tags.split())
    mentions = candidates(document)
    assert mentions.syntax.language.code == "de"
    assert described(mentions, "form", "gender") == {
        "Die Regierung": "definite feminine",
        "ihren Minister": "definite masculine",
        "ihren": "possessive_pronoun feminine",
        "er": "personal_pronoun masculine",
    }


@pytest.mark.filterwarnings("ignore:.*no word lists")
def test_another_language_is_described_by_its_features_and_its_zeros_are_candidates():
    document = parsed(
        "Vio/VERB/0/root la/DET/3/det/Definite=Def casa/NOUN/1/obj/Gender=Fem|Number=Sing", language="es"
    ).replace(zeros=[Zero(0, 0, upos="PRON", feats="Number=Plur|Person=1")])
    assert described(candidates(document), "form", "person", "number", "gender") == {
        "": "personal_pronoun 1 plural unknown",
        "la casa": "definite 3 singular feminine",
    }


def test_a_mention_takes_in_the_partner_of_its_quotation_mark_only_from_its_own_sentence():
    phrase = 'Blue/PROPN/{0}/compound "/PUNCT/{0}/punct song/NOUN/0/root'
    assert candidates(parsed('"/PUNCT/4/punct ' + phrase.format(4)))[0].text == '" Blue " song'
    assert candidates(parsed('Go/VERB/0/root "/PUNCT/1/punct', phrase.format(3)))[0].text == 'Blue " song'


def test_a_quotation_knows_who_says_it():
    first, second = candidates(bracketed('" I won , " Mary said .'))
    assert (first.quotation, first.quoted_speaker, second.quotation) == (1, second.head, 0)


def test_a_mention_with_a_gap_keeps_it():
    [mention] = sdk.describe(sdk.Syntax(PARSED), [Markable("", (Span(2, 3), Span(4, 5)))])
    assert (mention.text, mention.head, mention.spans) == ("her car", 4, ((2, 3), (4, 5)))


@pytest.mark.parametrize("noun", ["Keats", "Keats , a poet"])
def test_the_filter_learns_where_a_corpus_puts_the_edges(noun):
    sentence = "Keats/PROPN/6/nsubj ,/PUNCT/4/punct a/DET/4/det poet/NOUN/1/appos ,/PUNCT/4/punct died/VERB/0/root"
    document = parsed(*[sentence] * 10)
    mentions = candidates(document, variants=True)
    key = [[mention.span for mention in mentions if mention.text == noun]]
    learned = sdk.MentionFilter.fit([sdk.Example(document, mentions, key)])
    assert [mention.text for mention in learned.apply(mentions, 0.5)] == [noun] * 10


def test_filtered_training_data_keeps_its_checkpoint(tmp_path):
    example = sdk.Example(PARSED, candidates(PARSED), [[Span(0, 1), Span(2, 3)]])
    data = sdk.TrainingData([example], [example], context=sdk.TrainingContext(checkpoint=tmp_path))
    _, filtered = sdk.MentionFilter.fit_and_apply(data, 0.5)
    assert filtered.context.checkpoint == tmp_path
