"""What is chosen or found is marked in the list and in the text, and a link to it shows the same."""

from urllib.parse import urldefrag

import pytest

import corefio
from corefio import Filler, Phrase, Template
from corefio.language.plain_text import document_from_text
from tests.support.bracketed import bracketed
from tests.support.chained import chained
from tests.support.pages import KEY, RESPONSE, go_back, highlighted, is_in_view, texts

CHOSEN = "#list [aria-current]"


@pytest.fixture(scope="module")
def long_html():
    """The last of 321 errors lies beyond what the list and the text draw at first."""
    key = "".join(f"[{number} Ben{number} ] waited . " for number in range(320)) + "[a the mill ] fell ."
    response = "".join(f"Ben{number} waited . " for number in range(320)) + "the [a mill ] fell ."
    return corefio.view(bracketed(key), bracketed(response)).html


@pytest.fixture(scope="module")
def templates_html():
    document = document_from_text("Nothing happened.\n\n" * 200 + "Rebels burned the mill. Troops held the bridge.")
    fills = {"arson": {"agent": "Rebels", "target": "the mill"}, "siege": {"agent": "Troops", "target": "a fort"}}
    templates = [
        Template(kind, {role: (Filler((Phrase(words),)),) for role, words in roles.items()})
        for kind, roles in fills.items()
    ]
    return corefio.view(document.replace(templates=templates)).html


def by_link(show, html, page, **window):
    return show(html, "#" + urldefrag(page.url).fragment, **window)


@pytest.mark.parametrize("width", [1280, 320])
def test_a_link_to_an_error_shows_both_its_halves_and_its_entry(show, long_html, width):
    page = show(long_html)
    page.get_by_label("Wrong span").check()
    page.locator("#list button").click()
    page.get_by_label("All kinds").check()
    page = by_link(show, long_html, page, width=width)
    assert texts(page, ".current") == ["the mill", "mill"]
    assert texts(page, f"{CHOSEN} small") == ['wrong span · the response lacks "the"']
    assert is_in_view(page, ".current") and is_in_view(page, CHOSEN)


def test_the_chosen_error_is_marked_until_it_is_left(show):
    page = show(corefio.view(bracketed(KEY), bracketed(RESPONSE), bracketed(KEY.replace("[c the", "the [c"))).html)
    first, second = page.locator("#list button").all()[:2]
    first.click()
    second.click()
    assert texts(page, CHOSEN) == [second.text_content()]
    page.mouse.move(600, 600)
    background = "node => getComputedStyle(node).backgroundColor"
    assert first.evaluate(background) != second.evaluate(background)
    go_back(page)
    assert texts(page, CHOSEN) == [first.text_content()]
    page.locator("#with").select_option("2")
    assert texts(page, CHOSEN) == texts(page, ".current") == []


def test_a_link_to_a_template_or_a_fill_marks_its_words(show, templates_html):
    for entry, words in ("arson", ["Rebels", "the mill"]), ("Troops", ["Troops"]):
        page = show(templates_html)
        page.locator("#list button", has_text=entry).click()
        page = by_link(show, templates_html, page)
        assert highlighted(page, "fill") == words and entry in texts(page, CHOSEN)[0]
        assert is_in_view(page, ".row p:has-text('Rebels')")
    page.keyboard.press("Escape")
    assert highlighted(page, "fill") == texts(page, CHOSEN) == []
    page.locator("#list button", has_text="a fort").click()
    assert texts(page, "#status") == ["target is not in the text"]


def test_a_link_to_a_search_shows_its_matches_and_the_one_that_was_reached(show, long_html):
    page = show(long_html, "#list=0")
    page.get_by_label("Find an entity").fill("Ben31")
    page.locator("#list button", has_text="Ben319").click()
    page = by_link(show, long_html, page)
    assert texts(page, ".current") == texts(page, f"{CHOSEN} .name") == ["Ben319"]
    assert texts(page, ".found") == ["Ben31", *(f"Ben31{digit}" for digit in range(10))]
    assert is_in_view(page, ".current") and is_in_view(page, CHOSEN)
    assert is_in_view(show(long_html, "#list=0&find=mill"), ".found")


def test_chinese_is_found_without_the_spaces_between_its_words(show, fixtures):
    page = show(corefio.view(fixtures / "view/chinese.conll").html)
    for typed in "北京大学", "京大", "北京 大学":
        page.get_by_label("Find an entity").fill(typed)
        assert texts(page, "#list .name") == texts(page, ".found") == ["北京 大学"]


def test_words_are_found_as_people_type_them(show):
    story = "[a Klein ’s hotel ] had [b a do n't list ] , [c Zoë ] , [d her boat ] , [e x - ray ( s ) ] ."
    page = show(corefio.view(bracketed(story)).html)
    expected = {
        "klein's  h": ["Klein ’s hotel"],
        "don't": ["a do n't list"],
        "ZOE": ["Zoë"],
        "x-ray (": ["x - ray ( s )"],
        "herb": [],
        "[\\": [],
    }
    for typed, found in expected.items():
        page.get_by_label("Find an entity").fill(typed)
        assert texts(page, ".found") == found


def test_a_listed_name_is_found_though_no_mention_spells_it(show):
    page = show(corefio.view(chained("Meet [a Ida (Idy) Brandt] and [b Tom]. [a She] paints.")).html)
    page.get_by_label("Find an entity").fill("Ida Brandt")
    assert (texts(page, "#list .name"), texts(page, ".found")) == (["Ida Brandt"], ["Ida (Idy) Brandt", "She"])


def test_every_name_that_is_listed_for_a_gum_document_is_found(show, corpora):
    page = show(corefio.view(corpora / "gum/conllu/dev/GUM_bio_byron.conllu").html)
    not_found = """search => {
        const names = () => [...document.querySelectorAll("#list .name")].map((name) => name.textContent);
        return names().filter((name) => {
            search.value = name;
            search.dispatchEvent(new Event("input"));
            return !names().includes(name) || !document.querySelector(".found");
        });
    }"""
    assert len(texts(page, "#list .name")) > 100
    assert page.locator("#search").evaluate(not_found) == []


def test_errors_are_searched_by_their_words_and_their_chains_names(show):
    page = show(corefio.view(bracketed(KEY), bracketed(RESPONSE)).html)
    page.get_by_label("Find an error").fill("mill")
    assert texts(page, "#kinds output")[:2] == ["1", "1"] and texts(page, ".found") == ["the mill", "mill"]
    page.keyboard.press("Enter")
    assert texts(page, ".current") == ["the mill", "mill"]
    page.get_by_label("Find an error").fill("Anna")
    assert texts(page, "#list .name") == ["her", "she", "she"]


def test_fills_are_searched_and_stand_under_their_template(show, templates_html):
    page = show(templates_html)
    page.get_by_label("Find a fill").fill("troop")
    assert texts(page, "#list button") == ["siege", "agentTroops"]
    assert highlighted(page, "found") == ["Troops"] and is_in_view(page, ".row p:has-text('Troops')")
