"""Made-up ClearNLP and TIGER parses, and the trees that the UD guidelines give the same sentences. Needs no spaCy."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefio.spacy.ud import Word, to_universal

UPOS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NE",
    "PRON": "PRP PRP$ WP WDT EX PPER PRELS",
    "DET": "DT ART PPOSAT",
    "ADJ": "JJ ADJA ADJD",
    "ADV": "RB ADV",
    "ADP": "IN APPR APPRART",
    "VERB": "VB VBD VBG VBN VBZ VVFIN VVPP VVINF",
    "AUX": "MD VAFIN VAPP VMFIN",
    "CCONJ": "CC KON",
    "PART": "TO POS PTKZU",
    "NUM": "CD",
    "SYM": "$",
    "PUNCT": ". $.",
}
UPOS_OF = {xpos: upos for upos, tags in UPOS.items() for xpos in tags.split()}
LEMMAS = {"is": "be", "was": "be", "said": "say", "told": "tell", "ist": "sein", "wurde": "werden"}
CLEARNLP = """acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj csubjpass
dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj poss preconj
predet prep prt punct quantmod relcl xcomp"""
TIGER = """ac adc ag ams app avc cc cd cj cm cp cvc da dep dm ep ju mnr mo ng nk nmc oa oc og op par pd pg ph pm pnc
punct rc re rs sb sbp svp uc vo"""
UNIVERSAL = """acl advcl advmod amod appos aux case cc ccomp compound conj cop csubj dep det discourse expl fixed flat
iobj mark nmod nsubj nummod obj obl parataxis punct root vocative xcomp"""


def parsed(notation):
    """Words as FORM/TAG/HEAD/RELATION, and then /ENTITY if there is one. Heads count from 1."""
    rows = [[*item.split("/"), ""] for item in notation.split()]
    words = [
        Word(index, form, LEMMAS.get(form, form.lower()), UPOS_OF[tag], tag, {}, relation, entity)
        for index, (form, tag, _, relation, entity, *_) in enumerate(rows)
    ]
    for word, row in zip(words, rows, strict=True):
        word.attach(words[int(row[2]) - 1] if int(row[2]) else None)
    return words


def converted(notation, language):
    words = parsed(notation)
    to_universal(words, language, ["ROOT"])
    return " ".join(f"{word.head.form if word.head else ''}>{word.relation}" for word in words)


ENGLISH = {
    "preposition": (
        "She/PRP/2/nsubj sat/VBD/0/ROOT on/IN/2/prep top/NN/3/pobj of/IN/4/prep it/PRP/5/pobj ././2/punct",
        "sat>nsubj >root top>case sat>obl it>case top>nmod sat>punct",
    ),
    "copula, with an adjunct of the clause": (
        "In/IN/4/prep town/NN/1/pobj he/PRP/4/nsubj is/VBZ/0/ROOT a/DT/6/det doctor/NN/4/attr",
        "town>case doctor>obl doctor>nsubj doctor>cop doctor>det >root",
    ),
    "copula of place": (
        "He/PRP/2/nsubj is/VBZ/0/ROOT in/IN/2/prep town/NN/3/pobj",
        "town>nsubj town>cop town>case >root",
    ),
    "existential": ("There/EX/2/expl is/VBZ/0/ROOT hope/NN/2/attr", "is>expl >root is>nsubj"),
    "extraposition": (
        "It/PRP/2/nsubj is/VBZ/0/ROOT clear/JJ/2/acomp that/IN/6/mark she/PRP/6/nsubj left/VBD/2/ccomp",
        "clear>expl clear>cop >root left>mark left>nsubj clear>csubj",
    ),
    "coordination": (
        "cats/NNS/0/ROOT ,/./1/punct dogs/NNS/1/conj and/CC/3/cc hens/NNS/3/conj",
        ">root dogs>punct cats>conj hens>cc cats>conj",
    ),
    "passive": (
        "It/PRP/3/nsubjpass was/VBD/3/auxpass sold/VBN/0/ROOT by/IN/3/agent us/PRP/4/pobj",
        "sold>nsubj:pass sold>aux:pass >root us>case sold>obl:agent",
    ),
    "name with a title, as a possessor": (
        "Dr./NNP/3/compound Ida/NNP/3/compound/PERSON Brandt/NNP/5/poss/PERSON 's/POS/3/case boat/NN/0/ROOT",
        "Ida>nmod:desc boat>nmod:poss Ida>flat Ida>case >root",
    ),
    "relative clause": (
        "boats/NNS/0/ROOT that/WDT/4/dobj we/PRP/4/nsubj sold/VBD/1/relcl",
        ">root sold>obj sold>nsubj boats>acl:relcl",
    ),
    "small clause": ("Let/VB/0/ROOT them/PRP/3/nsubj go/VB/1/ccomp", ">root Let>obj Let>xcomp"),
    "addressee": (
        "I/PRP/2/nsubj told/VBD/0/ROOT him/PRP/2/dobj to/TO/5/aux go/VB/2/xcomp",
        "told>nsubj >root told>iobj go>mark told>xcomp",
    ),
    "preposition before a clause": (
        "Win/VB/0/ROOT by/IN/1/prep trying/VBG/2/pcomp",
        ">root trying>mark Win>advcl",
    ),
    "fixed expression": (
        "Stop/VB/0/ROOT because/IN/1/prep of/IN/2/pcomp rain/NN/2/pobj",
        ">root rain>case because>fixed Stop>obl",
    ),
    "two prepositions": (
        "Come/VB/0/ROOT from/IN/1/prep behind/IN/2/prep it/PRP/3/pobj",
        ">root it>case it>case Come>obl",
    ),
    "money": (
        "Pay/VB/0/ROOT $/$/4/quantmod 4/CD/4/compound million/CD/1/dobj",
        ">root Pay>obj million>compound $>nummod",
    ),
    "date": (
        "on/IN/0/ROOT July/NNP/1/pobj/DATE 4/CD/2/nummod/DATE",
        "4>case 4>nmod:unmarked >root",
    ),
    "clauses side by side": (
        "I/PRP/2/nsubj came/VBD/5/ccomp ;/./5/punct she/PRP/5/nsubj left/VBD/0/ROOT",
        "came>nsubj >root left>punct left>nsubj came>parataxis",
    ),
    "reported speech": (
        "I/PRP/2/nsubj came/VBD/5/ccomp ,/./5/punct she/PRP/5/nsubj said/VBD/0/ROOT",
        "came>nsubj said>ccomp came>punct said>nsubj >root",
    ),
    "paired marks": (
        "Ida/NNP/5/nsubj (/./1/punct captain/NN/1/appos )/./5/punct left/VBD/0/ROOT",
        "left>nsubj captain>punct Ida>appos captain>punct >root",
    ),
}
GERMAN = {
    "preposition": (
        "Sie/PPER/2/sb sitzt/VVFIN/0/ROOT in/APPR/2/mo der/ART/6/nk alten/ADJA/6/nk Falle/NN/3/nk",
        "sitzt>nsubj >root Falle>case Falle>det Falle>amod sitzt>obl",
    ),
    "auxiliary": (
        "Er/PPER/2/sb hat/VAFIN/0/ROOT ihr/PPER/6/da sein/PPOSAT/5/nk Boot/NN/6/oa geliehen/VVPP/2/oc",
        "geliehen>nsubj geliehen>aux geliehen>obl:arg Boot>det:poss geliehen>obj >root",
    ),
    "passive": (
        "Es/PPER/2/sb wurde/VAFIN/0/ROOT von/APPR/5/sbp uns/PPER/3/nk gebaut/VVPP/2/oc",
        "gebaut>nsubj:pass gebaut>aux:pass uns>case gebaut>obl:agent >root",
    ),
    "copula and name": (
        "Ida/NE/2/pnc Brandt/NE/3/sb ist/VAFIN/0/ROOT Ärztin/NN/3/pd",
        "Ärztin>nsubj Ida>flat Ärztin>cop >root",
    ),
    "coordination": ("Hund/NN/0/ROOT und/KON/1/cd Katze/NN/2/cj", ">root Katze>cc Hund>conj"),
    "genitives": (
        "Idas/NE/2/ag Bild/NN/0/ROOT der/ART/4/nk Stadt/NN/2/ag",
        "Bild>nmod:poss >root Stadt>det Bild>nmod",
    ),
    "relative clause": (
        "Leute/NN/0/ROOT ,/$./1/punct die/PRELS/4/sb gehen/VVFIN/1/rc",
        ">root gehen>punct gehen>nsubj Leute>acl:relcl",
    ),
    "placeholder": (
        "Es/PPER/2/sb ist/VAFIN/0/ROOT schön/ADJD/2/pd zu/PTKZU/5/pm gehen/VVINF/1/re",
        "schön>expl schön>cop >root gehen>mark schön>csubj",
    ),
}


@pytest.mark.parametrize(("notation", "expected"), ENGLISH.values(), ids=ENGLISH)
def test_english(notation, expected):
    assert converted(notation, "en") == expected


@pytest.mark.parametrize(("notation", "expected"), GERMAN.values(), ids=GERMAN)
def test_german(notation, expected):
    assert converted(notation, "de") == expected


def test_english_tags_and_features_follow_the_new_tree():
    words = parsed("It/PRP/2/nsubj is/VBZ/0/ROOT her/PRP$/4/poss boat/NN/2/attr that/WDT/6/nsubj sank/VBD/4/relcl")
    to_universal(words, "en", ["ROOT"])
    assert words[1].upos == "AUX"
    assert words[0].features == {"Case": "Nom", "PronType": "Prs"}
    assert words[2].features == {"Case": "Gen", "Poss": "Yes", "PronType": "Prs"}
    assert words[4].features == {"PronType": "Rel"}


def test_german_sie_has_a_number_only_as_a_subject():
    subject, _, other = words = parsed("Sie/PPER/2/sb sehen/VVFIN/0/ROOT sie/PPER/2/oa")
    subject.features["Number"] = other.features["Number"] = "Plur"
    to_universal(words, "de", ["ROOT"])
    assert (subject.features, other.features) == ({"Number": "Plur"}, {})


@pytest.mark.parametrize(("language", "labels"), [("en", ["ROOT", "obl"]), ("fr", ["ROOT"])])
def test_a_parser_of_universal_dependencies_is_left_alone(language, labels):
    words = parsed("top/NN/0/ROOT of/IN/3/case it/PRP/1/nmod")
    to_universal(words, language, labels)
    assert [word.relation for word in words] == ["root", "case", "nmod"]


@st.composite
def any_parse(draw, labels):
    forms = st.sampled_from(["is", "it", "of", "because", "(", ")", "[", ",", "4", "es", "ist", "wurde", "to", "x"])
    order = draw(st.permutations(range(1, draw(st.integers(1, 8)) + 1)))
    items = {}
    for count, place in enumerate(order):
        head, label = (draw(st.sampled_from(order[:count])), draw(st.sampled_from(labels))) if count else (0, "ROOT")
        tag, entity = draw(st.sampled_from(list(UPOS_OF))), draw(st.sampled_from(["", "PERSON", "DATE"]))
        items[place] = f"{draw(forms)}/{tag}/{head}/{label}/{entity}"
    return " ".join(items[place] for place in sorted(items))


@pytest.mark.parametrize(("language", "labels"), [("en", CLEARNLP), ("de", TIGER)], ids=["en", "de"])
@settings(max_examples=100)
@given(data=st.data())
def test_any_parse_becomes_one_tree_of_universal_relations(language, labels, data):
    words = parsed(data.draw(any_parse(labels.split())))
    to_universal(words, language, ["ROOT"])
    (root,) = (word for word in words if not word.head)
    reached = [root]
    for word in reached:
        reached += word.children
    assert sorted(word.index for word in reached) == list(range(len(words)))
    assert [word for word in words if word.relation == "root"] == [root]
    assert {word.relation.partition(":")[0] for word in words} <= set(UNIVERSAL.split())
