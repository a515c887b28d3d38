import pytest
from pydantic import ValidationError

from corefio.model import Document, Filler, Phrase, Template, Tokens

TEXT = "Ida sold it"
WORDS = Tokens.from_text(TEXT, [(0, 3), (4, 8), (9, 11)])
SALE = Template("sale", {"Seller": [Filler([Phrase("Ida", [(0, 3)])])], "Goods": [Filler([Phrase("it", [(9, 11)])])]})


def story(*templates):
    return Document(name="story", text=TEXT, tokens=WORDS, templates=templates)


def test_templates_outlast_a_change_of_chains():
    assert story(SALE).with_chains([[(0, 1), (2, 3)]]).without_markables(["m1"]).templates == (SALE,)


def test_what_a_new_text_lacks_becomes_a_bare_string():
    (changed,) = story(SALE).replace(text="Eva sold it").templates
    assert list(changed.phrases()) == [Phrase("Ida"), Phrase("it", [(9, 11)])]
    (bare,) = story(SALE).replace(text=None, tokens=Tokens(form=WORDS.form)).templates
    assert list(bare.phrases()) == [Phrase("Ida"), Phrase("it")]


@pytest.mark.parametrize(
    ("templates", "cause"),
    [
        ([Template("sale", {"Seller": [Filler([Phrase("Ida", [(1, 4)])])]})], "does not have 'Ida'"),
        ([Template("sale", trigger=Phrase("it", [(9, 12)]))], "does not have 'it'"),
        ([Template("sale", {"Seller": [Filler([])]})], "no mentions"),
        ([Template("sale", {"Cause": [Filler([Phrase("x")], template="E9")]})], "unknown template E9"),
        ([Template("sale", id="1"), Template("gift", id="1")], "same id"),
    ],
)
def test_templates_that_cannot_be_true_are_refused(templates, cause):
    with pytest.raises(ValidationError, match=cause):
        story(*templates)
