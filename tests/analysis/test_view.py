"""The page, as headless Chromium shows it with no network."""

import os
import shutil

import pytest

import corefio
from corefio import Markable, Span, Zero
from tests.support.bracketed import bracketed

KEY = "[a Anna ] rang [b [a her ] son ] . [b He ] had left [c the mill ] . Then [a she ] slept ."
RESPONSE = "[a Anna ] rang [b her son ] . [b He ] had left the [c mill ] . Then [b she ] slept ."


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    if not program:
        (pytest.fail if os.environ.get("COREFIO_REQUIRE_TOOLS") == "1" else pytest.skip)("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(offline=True)


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file. The test fails if the page throws, opens a dialog or asks for anything more."""
    path = tmp_path / "view.html"
    events = []

    def record(event):
        if getattr(event, "url", None) != path.as_uri():
            events.append(event)

    def open_page(html):
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    for kind in "pageerror", "dialog", "request":
        tab.on(kind, record)
    yield open_page
    for kind in "pageerror", "dialog", "request":
        tab.remove_listener(kind, record)
    assert events == []


def texts(page, selector):
    return [text.strip() for text in page.locator(selector).all_text_contents()]


def boxes(page, selector=".mention"):
    """Each box's words, and the number that the style sheet draws on it."""
    script = "all => all.map(box => [box.textContent, getComputedStyle(box.firstChild, '::before').content])"
    return [
        (text, number.strip('"').replace("\u2060", "")) for text, number in page.locator(selector).evaluate_all(script)
    ]


def test_mentions_nest_and_carry_their_chains_number(show):
    page = show(corefio.view(bracketed(KEY)).html)
    assert texts(page, ".row p") == ["Anna rang her son .", "He had left the mill .", "Then she slept ."]
    assert boxes(page) == [("Anna", "1"), ("her son", "2"), ("her", "1"), ("He", "2"), ("the mill", "3"), ("she", "1")]
    assert texts(page, ".mention .mention") == ["her"]
    assert texts(page, "#list .name") == ["Anna", "her son", "the mill"]


def test_gapped_and_crossing_mentions_resume_and_a_zero_stands_in_its_place(show):
    plain = bracketed("a man came who sang . fell down old stairs .", zeros=[Zero(1, 0), Zero(6, 1)])
    gapped, zero = Markable("", (Span(0, 2), Span(3, 5)), zeros=(0,)), Markable("", (), zeros=(1,))
    page = show(corefio.view(plain.with_chains([[gapped, zero], [(6, 9)], [(8, 10)]])).html)
    assert texts(page, ".row p") == ["a man came who sang .", "∅ fell down old stairs ."]
    assert [(text.strip(), number) for text, number in boxes(page)] == [
        ("a man", "1"),
        ("who sang", "…1"),
        ("∅", "1"),
        ("fell down old", "2"),
        ("old", "3"),
        ("stairs", "…3"),
    ]


def test_mentions_around_one_gap_nest_alike_on_both_sides_of_it(show):
    outer, inner = (Markable("", (Span(start, 4), Span(5, 6))) for start in (0, 2))
    page = show(corefio.view(bracketed("friends of the school - Westhill").with_chains([[outer], [inner]])).html)
    assert boxes(page, ".mention .mention") == [("the school", "2"), ("Westhill", "…2")]


def test_a_click_follows_a_chain_which_shows_without_colour(show):
    page = show(corefio.view(bracketed(KEY)).html)
    page.get_by_text("Anna").last.click()
    outlined = "all => all.filter(box => getComputedStyle(box).outlineStyle != 'none').map(box => box.textContent)"
    assert page.locator(".mention").evaluate_all(outlined) == ["Anna", "her", "she"]


def test_the_keyboard_alone_walks_a_chain(show):
    page = show(corefio.view(bracketed(KEY)).html)
    for key in "Tab", "Tab", "Tab", "ArrowDown", "Enter":
        page.keyboard.press(key)
    assert texts(page, ".followed") == ["her son", "He"]
    for key in "Tab", "n":
        page.keyboard.press(key)
    assert texts(page, ".current") == texts(page, ".mention:has(> :focus)") == ["He"]
    assert "mention 2 of 2" in page.get_by_role("status").inner_text()
    for key in "Tab", "Enter":
        page.keyboard.press(key)
    assert texts(page, ".followed") == ["the mill"]
    page.keyboard.press("Escape")
    assert texts(page, ".followed") == []


@pytest.mark.parametrize("action", ["hover", "focus"])
def test_attributes_show_on_hover_and_on_focus(show, action):
    mill = Markable("", (Span(0, 2),), head=1, attributes={"etype": "place"})
    page = show(corefio.view(bracketed("the mill stood").with_chains([[mill]])).html)
    getattr(page.locator(".mention .number"), action)()
    assert page.get_by_role("tooltip").is_visible()
    assert {("head", "mill"), ("etype", "place")} < set(
        zip(texts(page, "#tip dt"), texts(page, "#tip dd"), strict=True)
    )


def test_documents_are_chosen_and_entities_found(show):
    page = show(corefio.view([bracketed("[a Ben ] hums", "first"), bracketed(KEY, "second")]).html)
    page.get_by_label("Document").select_option("second")
    page.get_by_label("Find an entity").fill("SHE")
    assert texts(page, "#list .name") == ["Anna"]


def test_a_response_in_other_tokens_stands_beside_the_key_with_its_scores_and_errors(show):
    key, response = bracketed(KEY), bracketed(RESPONSE.replace("slept .", "slept."))
    page = show(corefio.view(key, response).html)
    assert texts(page, ".row:last-child p") == ["Then she slept .", "Then she slept."]
    assert texts(page, "#document-scores td")[2] == "40.00"  # MUC: 1 link of the key's 3 and of the response's 2
    page.get_by_label("Measure").select_option("precision")
    assert texts(page, "#document-scores td")[2] == "50.00"
    assert texts(page, "#kinds output") == ["4", "1", "0", "1", "0", "0", "1", "1"]
    page.get_by_label("Wrong span").check()
    assert texts(page, "#list small") == ["wrong span · given as “mill”"]
    assert texts(page, "[data-error]") == ["mill"]
    page.locator("#list button").click()
    assert texts(page, ".current") == ["the mill", "mill"]


def test_markup_in_any_field_stays_text(show):
    words = ["</script>", "<script>", "alert(1)", "<!--", "<img/src=x>", "&amp;", "{{7*7}}"]
    odd = Markable("", (Span(0, 2),), attributes={"<i>": "<img src=x>"})
    document = bracketed(" ".join(words), name="</option><i>", language='"><i>').with_chains([[odd]])
    page = show(corefio.view(document, document.with_chains([])).html)
    page.locator(".mention .number").hover()
    assert texts(page, ".row p") == [" ".join(words)] * 2
    assert texts(page, "#document option") == ["</option><i>"]
    assert "<img src=x>" in texts(page, "#tip dd")
    assert page.locator("img, i").count() == 0


def test_a_long_text_is_drawn_as_it_is_reached(show):
    page = show(
        corefio.view(bracketed("[a Anna ] left . " + "[b Ben ] waited . " * 2000 + "[a She ] came back .")).html
    )
    assert page.locator(".mention").count() < 500
    assert "She came back" in page.locator("#text").text_content()
    page.locator("#list button", has_text="Anna").click()
    page.keyboard.press("n")
    assert texts(page, ".current") == ["She"]
    assert 0 < page.locator(".current").bounding_box()["y"] < page.viewport_size["height"]


def test_documents_show_themselves_in_a_notebook_each_in_its_own_frame(show):
    page = show(bracketed(KEY)._repr_html_() + bracketed('[a "Ben" ] &amp; </iframe>')._repr_html_())
    first, second = (page.locator("iframe").nth(index).content_frame for index in range(2))
    first.get_by_text("Anna").last.click()
    assert texts(first, ".followed") == ["Anna", "her", "she"]
    assert second.locator(".row p").text_content().strip() == '"Ben" &amp; </iframe>'


def test_no_documents_or_no_words_still_make_a_page(show):
    assert texts(show(corefio.view([], []).html), "#size") == ["There are no documents."]
    assert texts(show(corefio.view(bracketed(""), bracketed("")).html), "#size") == ["0 mentions of 0 entities"]


def test_singletons_can_be_left_out(show):
    assert texts(show(corefio.view(bracketed(KEY), singletons=False).html), "#list .name") == ["Anna", "her son"]


def test_the_command_writes_the_librarys_page(cli, tmp_path):
    corefio.write(bracketed(KEY), tmp_path / "key.conll")
    corefio.write(bracketed(RESPONSE), tmp_path / "response.conllu")
    cli("view", "key.conll", "response.conllu", "-o", "view.html", "--no-singletons")
    page = corefio.view(
        corefio.read(tmp_path / "key.conll"), corefio.read(tmp_path / "response.conllu"), singletons=False
    )
    assert (tmp_path / "view.html").read_text(encoding="utf-8") == page.html


@pytest.mark.parametrize(
    ("destination", "cause"),
    [("key.html", "its own input"), ("response.conll", "not named as HTML"), ("pages/", "not a folder")],
)
def test_the_command_refuses_to_put_the_page_in_the_wrong_place(cli, tmp_path, destination, cause):
    before = {tmp_path / "key.html": "the key", tmp_path / "response.conll": "the response"}
    for path, text in before.items():
        path.write_text(text)
    assert cause in cli("view", "key.html", "-o", destination, code=2).stderr
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before
