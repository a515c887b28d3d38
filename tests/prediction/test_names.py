"""A chain's best name, from words alone."""

import pytest

import corefio
from corefio.language.names import chain_names
from corefio.language.names.chains import chain_name
from corefio.language.names.columns import Columns
from corefio.model import ROOT
from tests.support.bracketed import bracketed
from tests.support.chained import chained

NAMES = {
    "[a LEEDS - Harlow Co] fell. [a It] rose.": "Harlow Co",
    "[a Leeds (Reuters) - Harlow Co] fell. [a It] rose.": "Harlow Co",
    "[a US-China trade] fell. [a It] rose.": "US-China trade",
    "Ask [a Chief Executive Anton Weil]. [a Weil] knows. [a He] does.": "Anton Weil",
    "Ask [a former Secretary of State John Voll]. [a He] knows.": "John Voll",
    "Ask [a the Mayor of New York]. [a He] knows.": "the Mayor of New York",
    "Ask [a Mrs. Bennet]. [a She] knows.": "Mrs. Bennet",
    "Ask [a Dr. Anna Weber]. [a She] knows.": "Anna Weber",
    "[a Biologist Nick Bos] knows. [a He] does.": "Nick Bos",
    "Ask [a a devout Catholic]. [a He] knows.": "a devout Catholic",
    "Ask [a the founders, Wei Zhang and Omar]. [a They] know.": "Wei Zhang and Omar",
    "[a LEEDS], England (AP) - [a The club] won. [a It] rose.": "The club",
    "Ask [a General Motors]. [a It] knows.": "General Motors",
    "[a Countess Ilse of Varn (Ilse Maria; born 1921)] paints. [a She] sings.": "Ilse of Varn",
    "Meet [a Varn (Ilse Maria]). [a She] sings.": "Varn",
    "Meet [a Ida (Idy) Brandt]. [a She] sings.": "Ida Brandt",
    "Meet [a Priya Raman of Norvale Ferries]. [a She] sings.": "Priya Raman",
    "Meet [a Bram Oster, who left]. [a He] sings.": "Bram Oster",
    "Meet [a my colleague Aisha]. [a She] sings.": "Aisha",
    "Meet [a the chairman, James Voll]. [a He] sings.": "James Voll",
    "Meet [a the daughter of Otto]. [a She] sings.": "the daughter of Otto",
    "Meet [a Ida, keeper and painter]. [a She] sings.": "Ida",
    "Meet [a Ida, Tom and Piet]. [a They] sing.": "Ida, Tom and Piet",
    "See [a a farm in Orlitz, Varn]. [a It] thrives.": "a farm in Orlitz",
    "See [a a small, red boat that sank]. [a It] leaks.": "a small, red boat",
    "See [a the mill we sold]. [a It] turns.": "the mill",
    "See [a the Bank of England's] gold. [a It] shines.": "the Bank of England",
    "See [a the World Health Organization (WHO)]. [a WHO] acts. So does [a WHO].": "the World Health Organization",
    "Ask [a the keeper]. [a Maren] knows. [a She] does.": "Maren",
    "We saw [a Klein's hotel]. [a It] was full.": "Klein's hotel",
    "We saw [a Klein's hotel]. He ate at [a Klein's], and slept at [a Klein's].": "Klein's hotel",
    "We saw [a Klein's] hotel. [a He] was out.": "Klein",
    "We saw [a a girl from northern England]. [a She] sat.": "a girl from northern England",
    "We saw [a the Leeds office]. [a It] was full.": "the Leeds office",
    "We saw [a a friend of Ida Brandt]. [a He] sat.": "a friend of Ida Brandt",
    "We saw [a Ida Brandt's brother]. [a He] sat.": "Ida Brandt's brother",
    "We saw [a Hale's assistant, Li Wei]. [a She] sat.": "Li Wei",
    "We saw [a San Diego's Vincent Jackson]. [a He] sat.": "Vincent Jackson",
    "We saw [a President-elect Ida Brandt]. [a She] sat.": "Ida Brandt",
    "We saw [a Englishman Robert Voll]. [a He] sat.": "Robert Voll",
    "[a Our manager] is Greg Hall. [a He] calls.": "Greg Hall",
    "[a Our manager] is not Greg Hall. [a He] calls.": "Our manager",
    "[a Our manager] is Greg Hall's son. [a He] calls.": "Our manager",
    "[a Our manager] is French. [a He] calls.": "Our manager",
    "[a The deadline] is Monday. [a It] holds.": "The deadline",
    "The owner of [a the shop] is Greg Hall. [a It] thrives.": "the shop",
    "See [a Athens]. [a Athens] grew. [a Old Athens] fell.": "Athens",
    "[a Her] boat sank. [a She] swam.": "She",
}


@pytest.mark.parametrize(("text", "name"), NAMES.items(), ids=NAMES.values())
def test_english(text, name):
    assert chain_names(chained(text)) == {"e1": name}


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        (None, "[a Hij] is er niet. [a Hij] is [a de heer Phileas Fogg], en [a hij] wacht.", "Phileas Fogg"),
        (None, "[a Elle] dort. [a La servante, qui est là], dit qu'[a elle] rêve.", "La servante"),
        ("de", "[a Er] kam. [a Der Lehrer] ging. Man rief [a Peter Voll].", "Peter Voll"),
        ("de", "Man sah [a die Chefin]. [a Sie] heißt Katrin Vogel und lacht.", "Katrin Vogel"),
        ("fi", "[a Hän] tuli. Nyt [a hän] lauloi. Sitten [a opettaja] lähti.", "opettaja"),
        ("fi", "[a Anna] tuli. Sitten [a opettaja] lähti.", "Anna"),
    ],
)
def test_a_pronoun_is_no_name_in_other_languages(language, text, name):
    assert chain_names(chained(text, language)) == {"e1": name}


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "He ate at [a [b Klein ] 's ] .", "Klein 's"),
        ("ru", "Это [a новая книга [b Анны Орловой ] ] .", "новая книга Анны Орловой"),
        ("ru", "Это [a наша соседка Анна Орлова ] .", "Анна Орлова"),
    ],
)
def test_the_mention_of_another_entity_is_not_the_name(language, text, name):
    assert chain_names(bracketed(text, language=language))["e1"] == name


@pytest.mark.parametrize(
    ("language", "words", "heads", "relations", "name"),
    [
        ("ru", "новая книга Анны Орловой", [1, ROOT, 1, 2], "amod root nmod flat", "новая книга Анны Орловой"),
        ("ru", "новая соседка Анна Орлова", [1, ROOT, 1, 2], "amod root appos flat", "Анна Орлова"),
        (
            "en",
            "the Leeds – York Railway",
            [4, 4, 3, 4, ROOT],
            "det compound punct compound root",
            "the Leeds – York Railway",
        ),
    ],
)
def test_a_parse_tells_a_modifier_from_a_name(language, words, heads, relations, name):
    tags = ["PROPN" if word.istitle() else "NOUN" if word.isalpha() else "PUNCT" for word in words.split()]
    document = bracketed(f"[a {words} ]", language=language, head=heads, deprel=relations.split(), upos=tags)
    assert chain_names(document) == {"e1": name}


def test_a_german_name_after_a_noun():
    document = chained("[a Ihr Vorgänger Markus Lindner] geht. [a Er] lacht.", "de")
    document = document.with_chains([[mention.with_type("person") for mention in document.markables]])
    assert list(chain_names(document).values()) == ["Markus Lindner"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[a la vecina Ana Soler ] llegó . [a Ella ] habló .", "Ana Soler"),
        ("[a la vecina [b Ana Soler ] ] llegó . [a Ella ] habló .", "la vecina Ana Soler"),
        ("[a la vecina Eva Soler ] llegó . [a Ella ] habló .", "Eva Soler"),
    ],
)
def test_another_annotation_is_named_by_its_own_chains_and_words(text, name):
    first = Columns(bracketed("[a la vecina Ana Soler ] llegó . [a Ella ] habló .", language="es"))
    assert chain_name(first.document.chains[0], first) == "Ana Soler"
    other = bracketed(text, language="es")
    assert chain_name(other.chains[0], first.for_annotation(other)) == name


def test_the_hero_of_a_dutch_novel(corpora):
    (document,) = corefio.read(next((corpora / "openboek/conll").glob("Verne*")))
    assert chain_names(document)[max(document.chains, key=len).id] == "Phileas Fogg"
