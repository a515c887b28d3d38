"""Language codes, detection, and the table of pronouns."""

import tomllib
from importlib.resources import files

import pytest

from corefio import Document
from corefio.language import Form, Gender, Number, detect_language, document_language, language_code, pronouns_of
from corefio.language import detection as detection_module


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("fr", ["fr", "FR", "fra", "fre", "French", "français", "francais", "fr-CA", "fr_FR.UTF-8", "French-Democrat"]),
        ("de", ["deu", "ger", " German ", "Deutsch", "allemand"]),
        ("en", ["eng", "en-GB", "American English"]),
        ("zh", ["zho", "cmn", "Mandarin", "中文", "zh-Hant"]),
        ("no", ["nb", "nob", "nn", "Norwegian"]),
        ("lv", ["lav", "lvs", "latviešu"]),
        ("ang", ["ang", "Old English", "Old_English"]),
        ("qqqq", ["Qqqq"]),
        ("", ["", "und"]),
    ],
)
def test_every_spelling_of_a_language_gives_one_code(code, spellings):
    assert [language_code(spelling) for spelling in spellings] == [code] * len(spellings)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Anna kam. Sie lachte.", "de"),
        ("Mary met a man in a bar.", "en"),
        ("Tom met Anna.", "en"),
        ("Ida sang.", "en"),
        ("Yamazaki", "en"),
        ("", "en"),
        ("Il dort.", "fr"),
        ("Il a vu The Wall hier et il l'a aimé.", "fr"),
        ("Jan kwam. Hij lachte.", "nl"),
        ("Él llegó.", "es"),
        ("Он пришёл.", "ru"),
        ("他来了。", "zh"),
        ("彼は来た。", "ja"),
        ("Kissa istui matolla ja se katseli ulos ikkunasta.", "fi"),
        ("EL PRESIDENTE DIJO QUE ÉL NO IRÁ A LA CIUDAD.", "es"),
        ("Sie lachte \ud83d und ging nach Hause.", "de"),
    ],
)
def test_detection(text, code):
    assert detect_language(text) == code


def test_plain_english_does_not_load_the_detector(monkeypatch):
    monkeypatch.delattr(detection_module, "_detector")
    assert detect_language("Maren bought a kite. She flew it.") == "en"


def test_a_stated_language_outranks_detection():
    assert document_language(Document.from_text("Anna kam. Sie lachte.")) == "de"
    assert document_language(Document.from_text("Anna kam. Sie lachte.", language="Dutch")) == "nl"


def test_pronouns():
    him, ihm, les = pronouns_of("en")["him"], pronouns_of("German")["ihm"], pronouns_of("fra")["les"]
    assert him[:5] == (Form.PERSONAL_PRONOUN, 3, Number.SINGULAR, Gender.MASCULINE, {"Acc"})
    assert (ihm.gender, ihm.cases, ihm.is_clitic) == (Gender.MASCULINE_OR_NEUTER, {"Dat"}, False)
    assert (les.number, les.is_clitic, les.is_ambiguous) == (Number.PLURAL, True, True)
    assert not pronouns_of("fi")


def test_no_pronoun_is_listed_twice_and_every_case_is_known():
    tables = tomllib.loads(files("corefio.language").joinpath("pronouns.toml").read_text("utf-8"))
    for code, table in tables.items():
        assert sorted(" ".join(table.values()).split()) == sorted(pronouns_of(code))
        assert all(
            pronoun.cases <= {"Nom", "Acc", "Dat", "Gen", "Ins", "Loc"} for pronoun in pronouns_of(code).values()
        )


def test_a_long_text_has_the_language_of_most_of_its_words():
    english = "Harbour news, weekly edition, printed on recycled paper by our own press. " * 3
    spanish = (
        "La capitana vendió ayer su barco a un vecino del puerto, porque ya no quería salir a pescar de noche. "
        "Sus hijos viven lejos y ninguno piensa volver al pueblo antes del próximo verano. "
    )
    assert detect_language(english + spanish * 9) == "es"
