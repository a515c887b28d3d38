"""The page, as a headless browser shows it with no network."""

import re
import zlib
from fnmatch import fnmatch

import pytest

import corefio
from corefio import Filler, Markable, Phrase, Span, Template, Zero
from tests.support.bracketed import bracketed
from tests.support.pages import KEY, RESPONSE, boxes, highlighted, settle, texts


def test_mentions_nest_and_carry_their_chains_number(show):
    page = show(corefio.view(bracketed(KEY)).html)
    assert texts(page, ".row p") == ["Anna rang her son .", "He had left the mill .", "Then she slept ."]
    assert boxes(page) == [("Anna", "1"), ("her son", "2"), ("her", "1"), ("He", "2"), ("the mill", "3"), ("she", "1")]
    assert texts(page, ".mention .mention") == ["her"]
    assert texts(page, "#list .name") == ["Anna", "her son", "the mill"]


def test_a_chain_is_listed_by_its_name_and_a_singleton_by_its_words(show):
    document = bracketed("[a Ida , who paints ] , sold [b a boat that leaks ] . [a She ] left .")
    assert texts(show(corefio.view(document).html), "#list .name") == ["Ida", "a boat that leaks"]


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
    settle(page)
    assert page.get_by_role("tooltip").is_visible()
    assert {("head", "mill"), ("etype", "place")} < set(
        zip(texts(page, "#tip dt"), texts(page, "#tip dd"), strict=True)
    )


def test_documents_are_chosen_and_entities_found(show):
    page = show(corefio.view([bracketed("[a Ben ] hums", "first"), bracketed(KEY, "second")]).html)
    page.get_by_label("Document", exact=True).select_option("second")
    page.get_by_label("Find an entity").fill("SHE")
    assert texts(page, "#list .name") == ["Anna"]


def test_a_response_in_other_tokens_stands_beside_the_key_with_its_scores_and_errors(show):
    key, response = bracketed(KEY), bracketed(RESPONSE.replace("slept .", "slept."))
    page = show(corefio.view(key, response).html)
    assert texts(page, ".row:last-child p") == ["Then she slept .", "Then she slept."]
    assert texts(page, "#document-scores td")[2] == "40.00"  # MUC: 1 link of the key's 3 and of the response's 2
    page.get_by_label("Measure").select_option("precision")
    assert texts(page, "#document-scores td")[2] == "50.00"
    assert texts(page, "#kinds output") == ["4", "1", "0", "1", "0", "0", "1", "1", "0"]
    page.get_by_label("Wrong span").check()
    assert texts(page, "#list small") == ['wrong span · the response lacks "the"']
    assert texts(page, "[data-error]") == ["mill"]
    page.locator("#list button").click()
    assert texts(page, ".current") == ["the mill", "mill"]


def test_markup_in_any_field_stays_text(show):
    words = ["</script>", "<script>", "alert(1)", "<!--", "<img/src=x>", "&amp;", "{{7*7}}"]
    odd = Markable("", (Span(0, 2),), attributes={"<i>": "<img src=x>"})
    document = bracketed(" ".join(words), name="</option><i>", language='"><i>').with_chains([[odd]])
    page = show(corefio.view(document, document.with_chains([[(2, 3)]])).html)
    page.locator(".mention .number").first.hover()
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
    assert texts(show(corefio.view(bracketed(""), bracketed("")).html), "#size") == ["0 mentions of 0 entities in Key"]


def test_singletons_can_be_left_out(show):
    assert texts(show(corefio.view(bracketed(KEY), singletons=False).html), "#list .name") == ["Anna", "her son"]


def test_the_command_writes_the_librarys_page(cli, tmp_path):
    corefio.write(bracketed(KEY), tmp_path / "key.conll")
    corefio.write(bracketed(RESPONSE), tmp_path / "response.conllu")
    cli("view", "key.conll", "response.conllu", "-o", "view.html", "--no-singletons")
    page = corefio.view(tmp_path / "key.conll", tmp_path / "response.conllu", singletons=False)
    assert (tmp_path / "view.html").read_text(encoding="utf-8") == page.html


@pytest.mark.parametrize(
    ("destination", "cause", "code"),
    [("key.html", "its own input", 1), ("response.conll", "not named as HTML", 2), ("pages/", "not a folder", 2)],
)
def test_the_command_refuses_to_put_the_page_in_the_wrong_place(cli, tmp_path, destination, cause, code):
    before = {tmp_path / "key.html": "the key", tmp_path / "response.conll": "the response"}
    for path, text in before.items():
        path.write_text(text)
    assert cause in cli("view", "key.html", "-o", destination, code=code).stderr
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before


def test_a_sentence_runs_as_most_of_its_words_do(show):
    hebrew = (
        "[a Google ] קנתה את [b iPhone 12 שלו ] ו [c Apple ] [a Google ] היום . שלום said the old [d דני בן ] man ."
    )
    page = show(corefio.view(bracketed(hebrew)).html)
    assert page.locator(".row p").evaluate_all("all => all.map(row => row.dir)") == ["rtl", "ltr"]
    lefts = page.locator(".row:first-child .mention").evaluate_all("all => all.map(box => box.offsetLeft)")
    google, iphone, apple, last = lefts
    # "Apple Google" is one run from left to right, as it is in the plain sentence.
    assert google > iphone > last > apple


def test_an_entity_is_called_by_its_name_though_pronouns_are_commoner(show):
    story = "[a Hij ] las . Toen kwam [a Phileas Fogg ] . En [a hij ] zat . En [a hij ] at . En [a hij ] sliep ."
    assert texts(show(corefio.view(bracketed(story, language="nl")).html), "#list .name") == ["Phileas Fogg"]


@pytest.mark.parametrize(
    ("path", "document", "mention", "name"),
    [
        ("litbank/conll/train/160_*", "160*", "Klein 's hotel", "Klein 's hotel"),
        ("rucor/*dev.conllu", "63", "убийство Анны Политковской", "этого ужасного преступления"),
        ("rucor/*dev.conllu", "63", "Союза журналистов РФ", "Союза журналистов РФ"),
    ],
)
def test_an_entity_is_not_called_after_a_possessor_or_a_modifier(show, corpora, path, document, mention, name):
    documents = corefio.read(next(corpora.glob(path)))
    page = show(corefio.view(next(read for read in documents if fnmatch(read.name, document))).html)
    page.get_by_label("Find an entity").fill(mention)
    assert texts(page, "#list .name") == [name]


def test_a_search_goes_to_the_match_and_enter_to_each_in_turn(show):
    story = "Then [a Anna ] left . " + "[b Ben ] waited . " * 400 + "[a The widow ] wept . [c A widower ] came ."
    page = show(corefio.view(bracketed(story)).html)
    page.get_by_label("Find an entity").fill("widow")
    assert 0 < page.locator(".mention", has_text="The widow").bounding_box()["y"] < page.viewport_size["height"]
    for expected in "The widow", "A widower", "The widow":
        page.keyboard.press("Enter")
        assert texts(page, ".current") == [expected]
    page.locator("#stop").click()
    page.locator("#list button", has_text="Anna").click()
    assert texts(page, ".current") == ["The widow"]


def test_a_key_leads_from_the_text_back_to_the_list(show):
    page = show(corefio.view(bracketed(KEY)).html)
    page.locator("#list button", has_text="her son").click()
    page.keyboard.press("Tab")
    assert texts(page, ".mention:has(> :focus)") == ["her son"]
    page.keyboard.press("l")
    assert texts(page, "#list :focus .name") == ["her son"]


def test_a_tap_shows_attributes(show, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright sends no touch events to Firefox")
    mill = Markable("", (Span(0, 2),), attributes={"etype": "place"})
    page = show(corefio.view(bracketed("the mill stood").with_chains([[mill]])).html)
    page.locator(".mention").tap()
    assert page.get_by_role("tooltip").is_visible() and "place" in texts(page, "#tip dd")


def test_printing_gives_the_whole_document(show):
    page = show(corefio.view(bracketed("[b Ben ] waited . " * 300)).html)
    assert page.locator(".mention").count() < 300
    # A row is about a centimetre high, so 300 take more than ten sheets.
    pdf = page.pdf(format="A4")
    packed = re.findall(rb"/ObjStm.*?stream\r?\n(.*?)endstream", pdf, re.DOTALL)
    objects = b"".join([pdf, *map(zlib.decompress, packed)])
    assert len(re.findall(rb"/Type /Page\b", objects)) > 10
    assert page.locator(".mention").count() == 300


def test_the_terminals_warnings_show_on_the_page_too(show):
    key = [bracketed(KEY, "mill"), bracketed(KEY, "<b>lost")]
    with pytest.warns(corefio.CorefioWarning, match="<b>lost is missing"):
        page = show(corefio.view(key, key[:1]).html)
    assert "the document <b>lost is missing" in page.locator("#warnings summary").inner_text()


def test_an_error_of_the_head_names_both_heads(show):
    def headed(head):
        return bracketed("the mill fell . it").with_chains([[Markable("", (Span(0, 2),), head=head), (4, 5)]])

    page = show(corefio.view(headed(0), headed(1), preset="corefud").html)
    assert texts(page, "#list small") == ['wrong head · the head is "the" in the key and "mill" in the response']


def test_three_annotators_stand_under_their_names_and_each_is_compared_with_the_first(show, cli, tmp_path):
    annotations = {
        "anna": "[a Ida ] sold [b it ] as [a she ] left town .",
        "ben": "[a Ida ] sold [b it ] as [a she ] left [c town ] .",
        "cara": "[a Ida ] [c sold ] it as [a she ] left town .",
    }
    for name, text in annotations.items():
        corefio.write(bracketed(text), tmp_path / f"{name}.conllu")
    page = show(cli("view", "anna.conllu", "ben.conllu", "cara.conllu", "-o", "-").stdout)
    assert texts(page, ".heading h2") == ["anna", "ben", "cara"]
    assert [box for box in boxes(page) if box[0] in ("town", "sold")] == [("town", "3"), ("sold", "4")]
    assert texts(page, "#list small") == ['extra entity · only ben has the chain of "town"']
    page.get_by_label("Compare anna with").select_option("cara")
    assert texts(page, "[data-error]") == ["it", "sold"]


def test_names_must_be_as_many_as_the_annotations():
    with pytest.raises(corefio.UsageError, match="1 names for 2 annotations"):
        corefio.view(bracketed(KEY), bracketed(KEY), names=["anna"])


def test_templates_are_listed_and_lead_to_their_fills(show, tmp_path):
    text = "Rebels struck.\nThe old mill burned."
    (tmp_path / "raid.txt").write_text(text)
    roles = {"target": (Filler((Phrase.at(text, (19, 27)),)),), "<i>agent": (Filler((Phrase("REBELS"),)),)}
    [document] = corefio.read(tmp_path / "raid.txt")
    page = show(corefio.view(document.replace(templates=[Template("arson", roles)])).html)
    assert texts(page, "#size")[0].endswith("1 template")
    assert texts(page, "#list button") == ["arson", "targetold mill", "<i>agentREBELS"]
    page.locator("#list button").first.click()
    assert highlighted(page, "fill") == ["old mill", "Rebels"]
    page.locator("#list button").last.click()
    assert highlighted(page, "fill") == ["Rebels"]


def test_the_page_is_scored_by_the_keys_own_scheme_as_score_does(tmp_path):
    text = '<DOC><DOCNO>a</DOCNO><TEXT>{} grew . <COREF ID="2" REF="1">It</COREF> hired .</TEXT></DOC>'
    (tmp_path / "key.sgml").write_text(text.format('<COREF ID="1" MIN="mill">The old mill</COREF>'))
    (tmp_path / "response.sgml").write_text(text.format('The <COREF ID="1">old mill</COREF>'))

    def conll(**options):
        page = corefio.view(tmp_path / "key.sgml", tmp_path / "response.sgml", **options)
        return float(re.search(r'"conll": \{"f1": ([\d.]+)', page.html)[1])

    # "old mill" holds the key's minimal string, so it is right by MUC's rules and wrong by exact match.
    assert conll() == 1
    assert conll(preset="conll") < 0.5
