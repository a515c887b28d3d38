import pytest

import corefio
from corefio import Phrase
from tests.support.reading import read_quietly, refusal, saved

TEXTS = """DEV-MUC3-0001 (NOSC)

   ULM, 3 MAY 89 (RADIO) -- [TEXT] THE "BLUE HERON" GANG BURNED THE OLD
MILL TODAY.

   THE MILLER, IDA BERG, WAS NOT HURT.

DEV-MUC3-0002 (NOSC)

   ULM, 4 MAY 89 -- [TEXT] IT RAINED.
"""
KEY = r"""; an invented key
0.  MESSAGE: ID                     DEV-MUC3-0001 (NOSC)
1.  MESSAGE: TEMPLATE               1 (OPTIONAL)
3.  INCIDENT: LOCATION              SWABIA: ULM (CITY)
4.  INCIDENT: TYPE                  ARSON / ATTACK
6.  INCIDENT: INSTRUMENT ID         *
9.  PERP: INDIVIDUAL ID             -
10. PERP: ORGANIZATION ID           "\"BLUE HERON\" GANG" / "GANG"
12. PHYS TGT: ID                    "OLD MILL"
                                    ? "SHED"
18. HUM TGT: NAME                   "IDA BERG"
23. HUM TGT: EFFECT OF INCIDENT     NO INJURY: "IDA BERG"

0.  MESSAGE: ID                     DEV-MUC3-0002 (NOSC)
1.  MESSAGE: TEMPLATE               *
4.  INCIDENT: TYPE                  *
"""


@pytest.fixture
def folder(tmp_path):
    saved(tmp_path, "texts", TEXTS)
    saved(tmp_path, "key", KEY)
    return tmp_path


def strings(template):
    return {role: [filler.strings for filler in fillers] for role, fillers in template.roles.items()}


def test_a_text_is_unwrapped_and_parted_from_its_dateline(folder):
    first, second = read_quietly(folder / "texts")
    assert first.text == 'THE "BLUE HERON" GANG BURNED THE OLD MILL TODAY.\n\nTHE MILLER, IDA BERG, WAS NOT HURT.'
    assert first.metadata == {"dateline": "ULM, 3 MAY 89 (RADIO) -- [TEXT]"}
    assert (second.name, second.text, second.templates) == ("DEV-MUC3-0002", "IT RAINED.", ())


def test_slots_alternatives_optional_fills_and_ties(folder):
    (template,) = read_quietly(folder / "texts")[0].templates
    assert (template.type, template.optional) == ("ARSON / ATTACK", True)
    assert strings(template) == {
        "INCIDENT: LOCATION": [["SWABIA: ULM (CITY)"]],
        "PERP: INDIVIDUAL ID": [],
        "PERP: ORGANIZATION ID": [['"BLUE HERON" GANG', "GANG"]],
        "PHYS TGT: ID": [["OLD MILL"], ["SHED"]],
        "HUM TGT: NAME": [["IDA BERG"]],
        "HUM TGT: EFFECT OF INCIDENT": [["NO INJURY"]],
    }
    mill, shed = template.roles["PHYS TGT: ID"]
    assert (mill.mentions, mill.optional) == ((Phrase("OLD MILL", ((33, 41),)),), False)
    assert (shed.mentions, shed.optional) == ((Phrase("SHED"),), True)
    assert template.roles["HUM TGT: EFFECT OF INCIDENT"][0].tied_to == ("IDA BERG",)


def test_the_texts_the_key_and_their_folder_give_the_same(folder):
    assert read_quietly(folder) == read_quietly(folder / "key") == read_quietly(folder / "texts")


def test_windows_line_ends_change_nothing(folder):
    expected = read_quietly(folder)
    for name, text in (("texts", TEXTS), ("key", KEY)):
        saved(folder, name, "\ufeff" + text.replace("\n", "\r\n"))
    assert read_quietly(folder) == expected


def test_no_break_spaces_in_a_key_are_spaces(folder):
    expected = read_quietly(folder)
    saved(folder, "key", KEY.replace("   ", " \u00a0 "))
    assert read_quietly(folder) == expected


def test_the_published_slots_have_their_published_names(folder):
    (template,) = read_quietly(folder, options={"slots": "published"})[0].templates
    assert (template.type, list(template.roles)) == (
        "arson / attack",
        ["PerpInd", "PerpOrg", "Target", "Victim", "Weapon"],
    )
    assert strings(template)["Victim"] == [["IDA BERG"]]


def test_a_line_that_is_no_slot_is_refused_with_its_number(folder):
    saved(folder, "key", KEY.replace("18. HUM", "HUM"))
    assert [number for number, _ in refusal(folder / "texts")] == [11]


def test_a_text_that_the_key_lacks_is_a_warning(folder):
    saved(folder, "key", KEY.partition("\n\n")[0])
    with pytest.warns(corefio.CorefioWarning, match="no key has DEV-MUC3-0002"):
        list(corefio.read(folder / "texts"))


def test_the_original_dev_keys_have_the_victims_of_the_published_ones(corpora):
    def victims(path, **how):
        return {
            (document.name, string.lower())
            for document in corefio.read(corpora / "muc4" / path, **how)
            for template in document.templates
            for filler in template.roles["Victim"]
            for string in filler.strings
        }

    published, original = victims("json/dev.jsonl"), victims("original/dev", options={"slots": "published"})
    assert len(published & original) > 0.95 * len(published) > 0
